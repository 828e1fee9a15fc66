//! Working an expression out, for a batch of rows at a time.
//!
//! Every text is built at the end of one buffer, and a number of ordinary length takes no memory
//! of its own, so a row costs no allocation.

use std::fmt::Write;

use regex::CaptureLocations;

use super::facts::{Facts, matched_part};
use super::inputs::Inputs;
use super::refusal::{Fault, Problem};
use crate::syntax::{Aspect, Case, ExprNode, Expression, Operator};
use crate::table::{Cell, Content, EditError, Meter, Span, Table, TextBatch};
use crate::values::{Decimal, NoDecimal, ShortDecimal, is_accent, trim};

pub(super) struct Evaluator<'a> {
    expression: &'a Expression,
    table: &'a Table,
    inputs: &'a Inputs,
    facts: &'a Facts,
    /// Scratch space for each of its patterns.
    groups: Vec<CaptureLocations>,
    /// How many nodes the expression has, which is the work for one row.
    size: u64,
}

/// The row that is being worked out.
#[derive(Clone, Copy)]
struct CurrentRow<'t> {
    number: u32,
    /// The texts of each of the expression's columns in the batch, and this row's index in them.
    columns: &'t [Vec<&'t str>],
    index: usize,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(
        expression: &'a Expression,
        table: &'a Table,
        inputs: &'a Inputs,
        facts: &'a Facts,
    ) -> Evaluator<'a> {
        let mut size = inputs.cols.len() as u64;
        expression.root.walk(&mut |_| size += 1);
        let patterns = expression.patterns.iter();
        Evaluator {
            expression,
            table,
            inputs,
            facts,
            groups: patterns
                .map(|pattern| pattern.capture_locations())
                .collect(),
            size,
        }
    }

    /// Those of `rows` whose result is not empty, and their results. There must be at least one row,
    /// and they must ascend. `keyword` is what a hint adds a condition with.
    pub(super) fn texts_of(
        &mut self,
        rows: &[u32],
        keyword: &str,
        meter: &mut Meter,
    ) -> Result<(Vec<u32>, TextBatch), EditError> {
        let (table, expression) = (self.table, self.expression);
        let texts = table.pool().texts();
        let span = Span::between(rows[0], rows[rows.len() - 1]);
        let read = |contents: Vec<Content>| {
            let value = |row: &u32| contents[(row - span.first) as usize].value;
            texts.of_all(rows.iter().map(value)).collect()
        };
        let block = table.block(self.inputs.cols.iter().copied(), span);
        let columns: Vec<Vec<&str>> = block.into_iter().map(read).collect();
        let mut filled = Vec::with_capacity(rows.len());
        let (mut results, mut text) = (TextBatch::with_room(rows.len(), 0), String::new());
        for (index, &number) in rows.iter().enumerate() {
            meter.add(self.size)?;
            let row = CurrentRow {
                number,
                columns: &columns,
                index,
            };
            text.clear();
            self.push_text(&expression.root, row, &mut text)
                .and_then(|()| check_length(&expression.root, &text))
                .map_err(|fault| {
                    fault.refusal(expression, table, &self.inputs.cols, number, keyword)
                })?;
            if !text.is_empty() {
                filled.push(number);
                results.push(&text);
            }
        }
        Ok((filled, results))
    }

    /// Appends the node's value as text.
    fn push_text(
        &mut self,
        node: &'a ExprNode,
        row: CurrentRow,
        out: &mut String,
    ) -> Result<(), Fault<'a>> {
        let start = out.len();
        match node {
            ExprNode::Empty => {}
            ExprNode::Text(text) => out.push_str(text),
            ExprNode::Column(column) => out.push_str(row.columns[*column][row.index]),
            ExprNode::Fact(index) => out.push_str(&self.facts.texts[*index]),
            ExprNode::Look(aspect, column) => self.push_look(*aspect, row, *column, out),
            ExprNode::Brackets(inner) => self.push_text(inner, row, out)?,
            ExprNode::Join(parts) => {
                for part in parts {
                    self.push_text(part, row, out)?;
                    check_length(node, &out[start..])?;
                }
            }
            ExprNode::Case(case, text) => {
                self.push_text(text, row, out)?;
                change_case(*case, out, start);
            }
            ExprNode::Match(text, index) => {
                self.push_text(text, row, out)?;
                let pattern = &self.expression.patterns[*index];
                let part = matched_part(pattern, &mut self.groups[*index], &out[start..]);
                out.truncate(start + part.end);
                out.drain(start..start + part.start);
            }
            ExprNode::Number(..)
            | ExprNode::Signed(..)
            | ExprNode::Arithmetic(..)
            | ExprNode::Round(..)
            | ExprNode::Sum(_)
            | ExprNode::Span(_) => {
                if let Some(number) = short_number(node, row) {
                    number.push_to(out);
                } else if let Some(number) = self.number(node, row, out)? {
                    number.push_to(out);
                }
            }
        }
        Ok(())
    }

    fn push_look(&self, aspect: Aspect, row: CurrentRow, column: usize, out: &mut String) {
        let cell = Cell {
            row: row.number,
            col: self.inputs.cols[column],
        };
        // Writing to a string cannot fail.
        let _ = match (aspect, self.table.look(cell)) {
            (Aspect::Format, _) => {
                out.write_str(&self.table.number_format(cell).unwrap_or_default())
            }
            (Aspect::Fill, look) => look.fill.map_or(Ok(()), |colour| write!(out, "{colour}")),
            (Aspect::Indent, look) => write!(out, "{}", look.indent),
        };
    }

    /// The node's value as a number; `None` if it is empty. `scratch` is left as it was.
    fn number(
        &mut self,
        node: &'a ExprNode,
        row: CurrentRow,
        scratch: &mut String,
    ) -> Result<Option<Decimal>, Fault<'a>> {
        match node {
            ExprNode::Number(_, number) => Ok(Some(number.clone())),
            ExprNode::Column(column) => parse(node, row.columns[*column][row.index]),
            ExprNode::Brackets(inner) => self.number(inner, row, scratch),
            ExprNode::Signed(sign, inner) => {
                let number = self.number(inner, row, scratch)?;
                Ok(match sign {
                    Operator::Minus => number.map(|number| number.negated()),
                    _ => number,
                })
            }
            ExprNode::Arithmetic(first, rest) => {
                let mut result = self.number(first, row, scratch)?;
                // Text is refused even beside an empty operand, so every operand is read.
                for (operator, operand) in rest {
                    let both = result.zip(self.number(operand, row, scratch)?);
                    let outcome = both.map(|(left, right)| match operator {
                        Operator::Plus => left.plus(&right),
                        Operator::Minus => left.plus(&right.negated()),
                        Operator::Times => left.times(&right),
                        Operator::Over => left.divided_by(&right),
                    });
                    result = outcome.transpose().map_err(|why| match why {
                        NoDecimal::DivisionByZero => Fault::new(operand, Problem::Zero),
                        _ => Fault::new(node, Problem::LongNumber),
                    })?;
                }
                Ok(result)
            }
            ExprNode::Sum(terms) => {
                let mut sum = None;
                for term in terms {
                    sum = add(node, sum, self.number(term, row, scratch)?)?;
                }
                Ok(sum)
            }
            ExprNode::Span(index) => {
                let mut sum = None;
                for column in self.inputs.spans[*index].clone() {
                    let term = parse(node, row.columns[column][row.index]);
                    sum = add(node, sum, term.map_err(|fault| fault.in_input(column))?)?;
                }
                Ok(sum)
            }
            ExprNode::Round(number, places) => {
                let number = self.number(number, row, scratch)?;
                let places = match places {
                    Some(places) => self.whole_number(places, row, scratch)?,
                    None => Some(0),
                };
                let outcome = number
                    .zip(places)
                    .map(|(number, places)| number.rounded(places));
                outcome
                    .transpose()
                    .map_err(|_| Fault::new(node, Problem::LongNumber))
            }
            _ => {
                let start = scratch.len();
                self.push_text(node, row, scratch)?;
                let number = parse(node, &scratch[start..]);
                scratch.truncate(start);
                number
            }
        }
    }

    fn whole_number(
        &mut self,
        node: &'a ExprNode,
        row: CurrentRow,
        scratch: &mut String,
    ) -> Result<Option<i64>, Fault<'a>> {
        let whole = |number: Decimal| number.whole().ok_or(Fault::new(node, Problem::Fraction));
        self.number(node, row, scratch)?.map(whole).transpose()
    }
}

/// The node's value, if it only adds, multiplies and rounds short plain numbers, as most do. That is
/// several times as quick as [`Evaluator::number`], which deals with all else.
fn short_number(node: &ExprNode, row: CurrentRow) -> Option<ShortDecimal> {
    let operand = |node: &ExprNode| match node {
        ExprNode::Column(column) => ShortDecimal::parse(row.columns[*column][row.index]),
        ExprNode::Number(typed, _) => ShortDecimal::parse(typed),
        _ => short_number(node, row),
    };
    match node {
        ExprNode::Brackets(inner) | ExprNode::Signed(Operator::Plus, inner) => operand(inner),
        ExprNode::Signed(_, inner) => operand(inner)?.negated(),
        ExprNode::Round(number, None) => operand(number)?.rounded(ShortDecimal::default()),
        ExprNode::Round(number, Some(places)) => operand(number)?.rounded(operand(places)?),
        ExprNode::Arithmetic(first, rest) => {
            let mut result = operand(first)?;
            for (operator, node) in rest {
                result = match operator {
                    Operator::Plus => result.plus(operand(node)?),
                    Operator::Minus => result.plus(operand(node)?.negated()?),
                    Operator::Times => result.times(operand(node)?),
                    Operator::Over => None,
                }?;
            }
            Some(result)
        }
        _ => None,
    }
}

/// The text of `node` as a plain number; `None` if it is only white space.
fn parse<'a>(node: &'a ExprNode, text: &str) -> Result<Option<Decimal>, Fault<'a>> {
    if let Ok(number) = Decimal::parse(text) {
        return Ok(Some(number));
    }
    let trimmed = trim(text);
    match Decimal::parse(&trimmed) {
        Ok(number) => Ok(Some(number)),
        Err(_) if trimmed.is_empty() => Ok(None),
        Err(NoDecimal::TooLong) => Err(Fault::new(node, Problem::LongNumber)),
        Err(_) => Err(Fault::new(node, Problem::Text(text.into()))),
    }
}

/// The sum of those that are not empty.
fn add<'a>(
    node: &'a ExprNode,
    sum: Option<Decimal>,
    term: Option<Decimal>,
) -> Result<Option<Decimal>, Fault<'a>> {
    match (sum, term) {
        (Some(sum), Some(term)) => sum
            .plus(&term)
            .map(Some)
            .map_err(|_| Fault::new(node, Problem::LongNumber)),
        (sum, term) => Ok(sum.or(term)),
    }
}

#[inline]
fn check_length<'a>(node: &'a ExprNode, text: &str) -> Result<(), Fault<'a>> {
    EditError::check_length(text).map_err(|_| Fault::new(node, Problem::LongText))
}

/// Changes the letter case of `text` from `start` on.
fn change_case(case: Case, text: &mut String, start: usize) {
    let tail = &mut text[start..];
    let changed = match case {
        Case::Upper if tail.is_ascii() => return tail.make_ascii_uppercase(),
        Case::Lower if tail.is_ascii() => return tail.make_ascii_lowercase(),
        Case::Upper => tail.to_uppercase(),
        Case::Lower => tail.to_lowercase(),
        Case::Proper => proper(tail),
    };
    text.replace_range(start.., &changed);
}

/// With a capital wherever no letter comes before, as in a spreadsheet: `O'Neil-Smith`.
fn proper(text: &str) -> String {
    let (mut result, mut is_in_word) = (String::with_capacity(text.len()), false);
    for c in text.to_lowercase().chars() {
        match is_in_word {
            true => result.push(c),
            false => result.extend(c.to_uppercase()),
        }
        // An accent that is a character of its own belongs to the letter before it.
        if !is_accent(c) {
            is_in_word = c.is_alphabetic();
        }
    }
    result
}
