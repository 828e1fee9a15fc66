//! A test of one value: `= Total`, `IN a b`, `~ ^x` or `>= 10`.

use std::cmp::Ordering;
use std::fmt;

use regex::{Regex, RegexBuilder};

use super::arguments::Arguments;
use super::words::{Word, spell_name, spell_pattern};
use crate::base::error::{Error, Result};
use crate::base::text::cut;
use crate::table::{Pool, TextMap, Value};
use crate::values::period::outline;
use crate::values::{Number, is_iso_date, is_numeric, trim};

pub(crate) const SIGNS: &[&str] = &[
    "=", "!=", "IN", "LIKE", "IS", "~", "!~", "<", "<=", ">", ">=",
];

/// The most memory that one compiled pattern may take.
const PATTERN_SIZE: usize = 10 << 20;

#[derive(Debug, Clone)]
pub(crate) struct Test {
    sign: &'static str,
    /// As they were typed.
    operands: Vec<String>,
    rule: Rule,
}

#[derive(Debug, Clone)]
enum Rule {
    /// Trimmed and sorted.
    Among(Vec<String>),
    /// An outline.
    Like(String),
    /// `IS NUMBER`.
    Numeric,
    Pattern(Regex),
    Number(Number),
    Date(String),
}

impl Arguments<'_> {
    /// A test. A list of values ends at a bare `AND` or `OR`.
    pub(crate) fn test(&mut self) -> Result<Test> {
        const WHAT: &str =
            "a test: =, !=, IN, LIKE, IS, ~, !~, <, <=, > or >=, with a space on each side";
        let word = self.word(WHAT)?;
        let sign = *SIGNS
            .iter()
            .find(|sign| word.is(sign))
            .ok_or_else(|| self.expected(WHAT, word))?;
        if sign == "IS" {
            return self.is_number();
        }
        let first = self.literal(&format!("a value after {sign}"))?;
        if is_connective(first) {
            let hint = format!(
                "quote it if it is the value, as in \"{}\"; for an empty cell, write EMPTY",
                first.raw
            );
            return Err(self
                .expected(&format!("a value after {sign}"), first)
                .with_hint(hint));
        }
        let mut operands = vec![first.value().into_owned()];
        while sign == "IN" && !self.is_done()? && !self.peek()?.is_some_and(is_connective) {
            operands.push(self.literal("a value")?.value().into());
        }
        let bound = trim(&operands[0]);
        let rule = match sign {
            "=" | "!=" | "IN" => {
                let mut values: Vec<String> =
                    operands.iter().map(|value| trim(value).into()).collect();
                values.sort();
                Rule::Among(values)
            }
            "LIKE" => Rule::Like(outline(&bound)),
            "~" | "!~" => Rule::Pattern(compile(&operands[0])?),
            _ if is_iso_date(&bound) => Rule::Date(bound.into()),
            _ => Rule::Number(Number::parse(&bound).ok_or_else(|| {
                self.expected(
                    &format!("a plain number or a date such as 2026-12-25 after {sign}"),
                    first,
                )
            })?),
        };
        Ok(Test {
            sign,
            operands,
            rule,
        })
    }

    /// The rest of `IS NUMBER`.
    fn is_number(&mut self) -> Result<Test> {
        const WHAT: &str = "NUMBER after IS";
        let word = self.literal(WHAT)?;
        if !word.is("NUMBER") {
            let error = self.expected(WHAT, word);
            return Err(error.with_hint("to compare with a value, use =, as in = EMPTY"));
        }
        Ok(Test {
            sign: "IS",
            operands: vec![word.value().into_owned()],
            rule: Rule::Numeric,
        })
    }

    /// A regular expression.
    pub(crate) fn pattern(&mut self) -> Result<Regex> {
        compile(&self.literal("a pattern")?.value())
    }
}

fn is_connective(word: Word) -> bool {
    word.is("and") || word.is("or")
}

pub(crate) fn compile(pattern: &str) -> Result<Regex> {
    if pattern.is_empty() {
        return Err(Error::new("the pattern is empty")
            .with_hint("for empty cells, use = EMPTY or REPLACE EMPTY"));
    }
    RegexBuilder::new(pattern).size_limit(PATTERN_SIZE).build().map_err(|error| {
        let reason = match &error {
            regex::Error::Syntax(report) => report.rsplit("error: ").next().unwrap_or_default(),
            _ => "it needs more memory than the limit of 10 MiB",
        };
        Error::new(format!("`{}` is not a pattern: {reason}", cut(pattern, 60)))
            .with_hint(r"put \ before ( ) [ ] . * + ? to mean the character itself; `help patterns` has more")
    })
}

impl Test {
    /// The empty text is an empty cell.
    pub(crate) fn passes(&self, text: &str) -> bool {
        let order = match &self.rule {
            Rule::Among(values) => {
                let text = trim(text);
                return values
                    .binary_search_by(|value| value.as_str().cmp(&text))
                    .is_ok()
                    != (self.sign == "!=");
            }
            Rule::Like(wanted) => return outline(text) == *wanted,
            Rule::Numeric => return is_numeric(text),
            Rule::Pattern(pattern) => return pattern.is_match(text) == (self.sign == "~"),
            Rule::Number(bound) => Number::parse(&trim(text)).map(|number| number.cmp(bound)),
            Rule::Date(bound) => Some(trim(text))
                .filter(|text| is_iso_date(text))
                .map(|date| (*date).cmp(bound)),
        };
        match order {
            Some(Ordering::Less) => self.sign.starts_with('<'),
            Some(Ordering::Equal) => self.sign.ends_with('='),
            Some(Ordering::Greater) => self.sign.starts_with('>'),
            None => false,
        }
    }

    /// The edit that makes values of the kind that it compares, if it is an order test.
    pub(super) fn converter(&self) -> Option<&'static str> {
        match self.rule {
            Rule::Number(_) => Some("NUMBER"),
            Rule::Date(_) => Some("DATE"),
            _ => None,
        }
    }

    /// The test for values of `pool`, which tries each distinct one only once.
    pub(crate) fn on<'a>(&'a self, pool: &'a Pool) -> impl FnMut(Value) -> bool + 'a {
        let (mut known, empty_passes) = (TextMap::new(pool), self.passes(""));
        move |value| match value {
            Some(text) => *known.get_or_insert_with(text, || self.passes(pool.texts().get(text))),
            None => empty_passes,
        }
    }
}

impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.sign)?;
        for operand in &self.operands {
            match self.rule {
                Rule::Pattern(_) => write!(f, " {}", spell_pattern(operand))?,
                _ => write!(f, " {}", spell_name(operand))?,
            }
        }
        Ok(())
    }
}
