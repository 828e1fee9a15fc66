//! A test of one cell: `= Total`, `IN a b`, `~ ^x`, `>= 10` or `IS BOLD`.

use std::cmp::Ordering;
use std::fmt;

use regex::{Regex, RegexBuilder};

use super::arguments::Arguments;
use super::quality::Quality;
use super::words::{Word, spell_name, spell_pattern};
use crate::base::error::{Error, Result};
use crate::base::text::cut;
use crate::table::{Cell, EditError, Look, Meter, Pool, Rect, Table, TextMap, Value};
use crate::values::period::outline;
use crate::values::{Number, is_iso_date, trim};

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
    Is(Quality),
    IsNot(Quality),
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
            return self.quality();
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

    /// What follows `IS`.
    fn quality(&mut self) -> Result<Test> {
        const WHAT: &str =
            "NUMBER, FIGURE, DATE, BOLD, ITALIC, STRUCK, FILLED or INDENTED after IS";
        let is_negated = self.keyword("NOT")?;
        let word = self.literal(WHAT)?;
        let Some(index) = Quality::NAMES.iter().position(|name| word.is(name)) else {
            let sign = if is_negated { "!=" } else { "=" };
            let hint = format!("to compare with a value, use {sign}, as in {sign} EMPTY");
            return Err(self.expected(WHAT, word).with_hint(hint));
        };
        let (quality, name) = (Quality::ALL[index], word.value().into_owned());
        let (rule, operands) = match is_negated {
            true => (Rule::IsNot(quality), vec!["NOT".into(), name]),
            false => (Rule::Is(quality), vec![name]),
        };
        Ok(Test {
            sign: "IS",
            operands,
            rule,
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

/// A warning if a pattern has `\<` or `\>`, which Python and others take for the sign itself.
pub(crate) fn pattern_doubt(pattern: &Regex) -> Option<String> {
    let mut characters = pattern.as_str().chars();
    while characters.any(|c| c == '\\') {
        let (sign, edge) = match characters.next()? {
            '<' => ('<', "start"),
            '>' => ('>', "end"),
            _ => continue,
        };
        return Some(format!(
            "in a pattern, \\{sign} means the {edge} of a word; for the sign itself, write {sign} without the backslash"
        ));
    }
    None
}

impl Test {
    /// See [`pattern_doubt`].
    pub(crate) fn pattern_doubt(&self) -> Option<String> {
        match &self.rule {
            Rule::Pattern(pattern) => pattern_doubt(pattern),
            _ => None,
        }
    }

    /// For a cell with no look. The empty text is an empty cell.
    pub(crate) fn passes(&self, text: &str) -> bool {
        self.passes_with(text, Look::default())
    }

    fn passes_with(&self, text: &str, look: Look) -> bool {
        let has_digit = |text: &str| text.bytes().any(|byte| byte.is_ascii_digit());
        let order = match &self.rule {
            Rule::Among(values) => {
                let text = trim(text);
                return values
                    .binary_search_by(|value| value.as_str().cmp(&text))
                    .is_ok()
                    != (self.sign == "!=");
            }
            // An outline has a 0 for each number, and most cells of a table are numbers.
            Rule::Like(wanted) if !wanted.contains('0') && has_digit(text) => return false,
            Rule::Like(wanted) => return outline(text) == *wanted,
            Rule::Is(quality) => return quality.holds(text, look),
            Rule::IsNot(quality) => return !quality.holds(text, look),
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

    fn is_of_look(&self) -> bool {
        matches!(self.rule, Rule::Is(quality) | Rule::IsNot(quality) if quality.is_of_look())
    }

    /// Whether cells with the same value may differ in it, so that [`Test::on_cells`] has to be used.
    pub(crate) fn needs_cells(&self, table: &Table) -> bool {
        self.is_of_look() && table.has_look()
    }

    /// A warning if it is a test of the look, and the table has none.
    pub(crate) fn lacks_look(&self, table: &Table) -> Option<String> {
        let outcome = match self.rule {
            _ if !self.is_of_look() => return None,
            Rule::Is(Quality::Indented) | Rule::IsNot(Quality::Indented) => {
                "goes only by white space at the start of a value"
            }
            Rule::Is(_) => "holds for no cell",
            _ => "holds for every cell",
        };
        table.without_look(&format!("{self} {outcome}"))
    }

    /// Tells `visit` of each cell of `area` whether it passes.
    pub(crate) fn on_cells(
        &self,
        table: &Table,
        area: Rect,
        meter: &mut Meter,
        mut visit: impl FnMut(Cell, bool),
    ) -> std::result::Result<(), EditError> {
        EditError::check_cells(area.area())?;
        let texts = table.pool().texts();
        for column in area.columns() {
            meter.add(column.area())?;
            let contents = table.column(column.cols.first, column.rows);
            for (cell, content) in column.cells().zip(contents) {
                visit(
                    cell,
                    self.passes_with(texts.of(content.value), table.look(cell)),
                );
            }
        }
        Ok(())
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

/// The tests that a recipe makes, and what it asks of those that were typed.
impl Test {
    /// `=` for one value, and `IN` for several.
    pub(crate) fn among(values: impl IntoIterator<Item = impl Into<String>>) -> Test {
        let operands: Vec<String> = values.into_iter().map(Into::into).collect();
        let mut values: Vec<String> = operands.iter().map(|it| trim(it).into()).collect();
        values.sort();
        let (sign, rule) = (
            if values.len() == 1 { "=" } else { "IN" },
            Rule::Among(values),
        );
        Test {
            sign,
            operands,
            rule,
        }
    }

    pub(crate) fn other_than(value: &str) -> Test {
        Test {
            sign: "!=",
            ..Test::among([value])
        }
    }

    pub(crate) fn filled() -> Test {
        Test::other_than("")
    }

    pub(crate) fn like(value: &str) -> Test {
        let (operands, rule) = (vec![value.into()], Rule::Like(outline(&trim(value))));
        Test {
            sign: "LIKE",
            operands,
            rule,
        }
    }

    /// `None` if it is no pattern.
    pub(crate) fn matching(pattern: &str) -> Option<Test> {
        let (operands, rule) = (vec![pattern.into()], Rule::Pattern(compile(pattern).ok()?));
        Some(Test {
            sign: "~",
            operands,
            rule,
        })
    }

    pub(crate) fn lacking(pattern: &str) -> Option<Test> {
        Some(Test {
            sign: "!~",
            ..Test::matching(pattern)?
        })
    }

    pub(crate) fn number() -> Test {
        let (operands, rule) = (vec!["NUMBER".into()], Rule::Is(Quality::Number));
        Test {
            sign: "IS",
            operands,
            rule,
        }
    }

    pub(crate) fn bold() -> Test {
        let (operands, rule) = (vec!["BOLD".into()], Rule::Is(Quality::Bold));
        Test {
            sign: "IS",
            operands,
            rule,
        }
    }

    /// Its value, if it is an `=`.
    pub(crate) fn equal_to(&self) -> Option<&str> {
        (self.sign == "=").then(|| self.operands[0].as_str())
    }

    /// Whether it compares numbers or dates, as `>` does.
    pub(crate) fn is_of_order(&self) -> bool {
        matches!(self.rule, Rule::Number(_) | Rule::Date(_))
    }

    pub(crate) fn is_pattern(&self) -> bool {
        matches!(self.rule, Rule::Pattern(_))
    }

    /// Whether it says what a cell's text is, and an empty cell does not pass.
    pub(crate) fn is_of_label(&self) -> bool {
        ["=", "IN", "LIKE", "~"].contains(&self.sign) && !self.passes("")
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
