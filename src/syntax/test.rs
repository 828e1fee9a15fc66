//! A test of one cell: `= Total`, `IN a b`, `~ ^x`, `>= 10` or `IS BOLD`.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;

use regex::{Regex, RegexBuilder};

use super::arguments::Arguments;
use super::bound::Bound;
use super::by_letter::ByLetter;
use super::quality::{Quality, look_doubt, look_warning};
use super::scale::{Measure, Scale};
use super::survey::TypedNumbers;
use super::words::{Word, spell_name, spell_pattern};
use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::error::{Error, Result};
use crate::base::text::{brief, cut};
use crate::table::{Cell, Content, EditError, Look, Meter, Pool, Rect, Table, TextMap, Value};
use crate::values::period::outline;
use crate::values::{Number, compose, trim};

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
    rule: TestRule,
}

#[derive(Debug, Clone)]
enum TestRule {
    /// Trimmed, composed and sorted.
    Among(Vec<String>),
    /// An outline.
    Like(String),
    Is(Quality),
    IsNot(Quality),
    Pattern(Regex),
    Order(Bound),
    ByLetter(ByLetter),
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
            "=" | "!=" | "IN" => TestRule::Among(sorted(&operands, comparable)),
            "LIKE" => TestRule::Like(outline(&comparable(&bound))),
            "~" | "!~" => TestRule::Pattern(compile(&compose(operands[0].as_str().into()))?),
            _ => TestRule::Order(Bound::parse(&bound).ok_or_else(|| {
                self.expected(
                    &format!("a number, a time or a date such as 2026-12-25 after {sign}"),
                    first,
                )
            })?),
        };
        Ok(Test::new(sign, operands, rule))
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
        Ok(match is_negated {
            true => Test::new("IS", vec!["NOT".into(), name], TestRule::IsNot(quality)),
            false => Test::new("IS", vec![name], TestRule::Is(quality)),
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

/// A text as `=` compares it.
fn comparable(text: &str) -> Cow<'_, str> {
    compose(trim(text))
}

fn sorted(values: &[String], form: fn(&str) -> Cow<'_, str>) -> Vec<String> {
    let mut values: Vec<String> = values.iter().map(|value| form(value).into()).collect();
    values.sort();
    values
}

/// A doubt if a pattern has `\<` or `\>`, which Python and others take for the sign itself, and the
/// table has that sign.
pub(crate) fn pattern_doubt(pattern: &Regex, table: &Table) -> Option<Doubt> {
    let mut characters = pattern.as_str().chars();
    while characters.any(|c| c == '\\') {
        let (sign, edge) = match characters.next()? {
            '<' => ('<', "start"),
            '>' => ('>', "end"),
            _ => continue,
        };
        let texts = table.pool().texts();
        let mut values = table.values(table.used().rect()?);
        let Some((piece, text)) = values.find(|&(_, text)| texts.get(text).contains(sign)) else {
            continue;
        };
        let cause = format!(
            "in a pattern, \\{sign} means the {edge} of a word, and not the sign in {} {}",
            piece.top_left(),
            brief(texts.get(text))
        );
        let remedy =
            format!("for the sign, write {sign} alone; for the {edge} of a word, \\b{{{edge}}}");
        return Some(
            Doubt::new(DoubtKind::Backslash, cause, remedy)
                .guessing(format!("it means the {edge} of a word")),
        );
    }
    None
}

impl Test {
    fn new(sign: &'static str, operands: Vec<String>, rule: TestRule) -> Test {
        Test {
            sign,
            operands,
            rule,
        }
    }

    pub(super) fn pattern(&self) -> Option<&Regex> {
        match &self.rule {
            TestRule::Pattern(pattern) => Some(pattern),
            _ => None,
        }
    }

    pub(super) fn bound(&self) -> Option<&Bound> {
        match &self.rule {
            TestRule::Order(bound) => Some(bound),
            _ => None,
        }
    }

    /// A doubt for `IN a, b`, which seeks the value `a,`, unless a cell does hold that.
    pub(super) fn comma_doubt(&self, table: &Table) -> Option<Doubt> {
        let (_, before_last) = self.operands.split_last()?;
        let first = before_last.first()?;
        if !before_last.iter().all(|value| value.ends_with(',')) {
            return None;
        }
        let (texts, wanted) = (table.pool().texts(), comparable(first));
        let mut values = table.values(table.used().rect()?);
        if values.any(|(_, text)| comparable(texts.get(text)) == wanted) {
            return None;
        }
        let cause = format!(
            "after IN, the comma is part of {}, which no cell holds",
            brief(first)
        );
        let remedy = "put only spaces between the values, as in IN Seoul \"Jeju Do\"";
        Some(
            Doubt::new(DoubtKind::CommaInValue, cause, remedy)
                .about(first)
                .guessing("each value is sought with its comma"),
        )
    }

    /// Makes it go by the rules of a step that an earlier release stored.
    pub(super) fn go_by_letter(&mut self) {
        let first = trim(&self.operands[0]);
        let rule = match &self.rule {
            TestRule::Among(_) => Some(ByLetter::Among(sorted(&self.operands, trim))),
            TestRule::Like(_) => Some(ByLetter::Like(outline(&first))),
            TestRule::Pattern(_) => compile(&self.operands[0]).ok().map(ByLetter::Pattern),
            TestRule::Order(Bound::Date(_)) => Some(ByLetter::Date(first.into())),
            TestRule::Order(Bound::Amount(..)) => Number::parse(&first).map(ByLetter::Number),
            TestRule::Is(_) | TestRule::IsNot(_) | TestRule::ByLetter(_) => None,
        };
        if let Some(rule) = rule {
            self.rule = TestRule::ByLetter(rule);
        }
    }

    /// For a cell with no look, in no column. The empty text is an empty cell.
    pub(crate) fn passes(&self, text: &str) -> bool {
        self.passes_with(text, Look::default(), &Scale::default())
    }

    fn passes_with(&self, text: &str, look: Look, scale: &Scale) -> bool {
        let has_digit = |text: &str| text.bytes().any(|byte| byte.is_ascii_digit());
        let is_found = match &self.rule {
            TestRule::Among(values) => {
                let text = comparable(text);
                values.binary_search_by(|it| it.as_str().cmp(&text)).is_ok()
            }
            // An outline has a 0 for each number, and most cells of a table are numbers.
            TestRule::Like(wanted) if !wanted.contains('0') && has_digit(text) => false,
            TestRule::Like(wanted) => outline(&compose(text.into())) == *wanted,
            TestRule::Is(quality) => quality.holds(text, look),
            TestRule::IsNot(quality) => !quality.holds(text, look),
            TestRule::Pattern(pattern) => {
                pattern.is_match(text)
                    || matches!(compose(text.into()), Cow::Owned(whole) if pattern.is_match(&whole))
            }
            TestRule::Order(bound) => self.admits(bound.compare(&trim(text), scale)),
            TestRule::ByLetter(rule) if self.is_of_order() => self.admits(rule.compare(text)),
            TestRule::ByLetter(rule) => rule.finds(text),
        };
        is_found != self.sign.starts_with('!')
    }

    /// Whether a value passes, given how it compares with the bound.
    fn admits(&self, order: Option<Ordering>) -> bool {
        match order {
            Some(Ordering::Less) => self.sign.starts_with('<'),
            Some(Ordering::Equal) => self.sign.ends_with('='),
            Some(Ordering::Greater) => self.sign.starts_with('>'),
            None => false,
        }
    }

    fn is_of_look(&self) -> bool {
        matches!(self.rule, TestRule::Is(quality) | TestRule::IsNot(quality) if quality.is_of_look())
    }

    /// Whether cells with the same value may differ in it, so that [`Test::on_cells`] has to be used.
    pub(crate) fn needs_cells(&self, table: &Table) -> bool {
        self.is_of_look() && table.has_look()
    }

    /// For a test that only the look can answer, what it does in a table that has none. `IS INDENTED` is
    /// not one of those, since leading spaces count too.
    fn outcome_without_look(&self) -> Option<String> {
        match self.rule {
            TestRule::Is(Quality::Indented) | TestRule::IsNot(Quality::Indented) => None,
            _ if !self.is_of_look() => None,
            TestRule::Is(_) => Some(format!("{self} holds for no cell")),
            _ => Some(format!("{self} holds for every cell")),
        }
    }

    /// Whether only the look can answer it, and the table has one.
    pub(super) fn goes_by_look(&self, table: &Table) -> bool {
        table.has_look() && self.outcome_without_look().is_some()
    }

    /// A doubt if it is a test of the look, and the table is of a kind that never has one.
    pub(super) fn look_doubt(&self, table: &Table) -> Option<Doubt> {
        look_doubt(table, &self.outcome_without_look()?)
    }

    /// A warning if it is a test of the look, and the table's workbook had none.
    pub(crate) fn lacks_look(&self, table: &Table) -> Option<String> {
        look_warning(table, &self.outcome_without_look()?)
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
        let (texts, scale) = (table.pool().texts(), Scale::default());
        for column in area.columns() {
            meter.add(column.area())?;
            let contents = table.column(column.cols.first, column.rows);
            for (cell, content) in column.cells().zip(contents) {
                visit(
                    cell,
                    self.passes_with(texts.of(content.value), table.look(cell), &scale),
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

    /// As [`Test::on`], for the cells that `scale` was made for.
    pub(super) fn on_contents<'a>(
        &'a self,
        table: &'a Table,
        scale: &'a Scale,
    ) -> impl FnMut(Content) -> bool + 'a {
        let (pool, typed) = (table.pool(), TypedNumbers::of(table));
        let mut known = TextMap::new(pool);
        move |content| {
            let Some(id) = content.value else {
                return self.passes("");
            };
            if scale.has_decimal_comma()
                && let Some(bound) = self.bound()
                && let Some(number) = typed.number(content, pool.texts().get(id))
            {
                return self.admits(bound.compare_measure(&Measure::Number(number), scale));
            }
            let passes = || self.passes_with(pool.texts().get(id), Look::default(), scale);
            *known.get_or_insert_with(id, passes)
        }
    }
}

/// The tests that a recipe makes, and what it asks of those that were typed.
impl Test {
    /// `=` for one value, and `IN` for several.
    pub(crate) fn among(values: impl IntoIterator<Item = impl Into<String>>) -> Test {
        let operands: Vec<String> = values.into_iter().map(Into::into).collect();
        let values = sorted(&operands, comparable);
        let sign = if values.len() == 1 { "=" } else { "IN" };
        Test::new(sign, operands, TestRule::Among(values))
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
        let rule = TestRule::Like(outline(&comparable(value)));
        Test::new("LIKE", vec![value.into()], rule)
    }

    /// `None` if it is no pattern.
    pub(crate) fn matching(pattern: &str) -> Option<Test> {
        let rule = TestRule::Pattern(compile(&compose(pattern.into())).ok()?);
        Some(Test::new("~", vec![pattern.into()], rule))
    }

    pub(crate) fn lacking(pattern: &str) -> Option<Test> {
        Some(Test {
            sign: "!~",
            ..Test::matching(pattern)?
        })
    }

    fn is(quality: Quality) -> Test {
        let name = Quality::NAMES[quality as usize];
        Test::new("IS", vec![name.into()], TestRule::Is(quality))
    }

    pub(crate) fn number() -> Test {
        Test::is(Quality::Number)
    }

    pub(crate) fn figure() -> Test {
        Test::is(Quality::Figure)
    }

    pub(crate) fn bold() -> Test {
        Test::is(Quality::Bold)
    }

    /// Its value, if it is an `=`.
    pub(crate) fn equal_to(&self) -> Option<&str> {
        (self.sign == "=").then(|| self.operands[0].as_str())
    }

    /// Whether it compares numbers or dates, as `>` does.
    pub(crate) fn is_of_order(&self) -> bool {
        self.sign.starts_with(['<', '>'])
    }

    pub(crate) fn is_pattern(&self) -> bool {
        self.sign.ends_with('~')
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
            match self.is_pattern() {
                true => write!(f, " {}", spell_pattern(operand))?,
                false => write!(f, " {}", spell_name(operand))?,
            }
        }
        Ok(())
    }
}
