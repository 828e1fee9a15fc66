//! Why a row cannot be worked out, said with the cells that are the cause.

use crate::base::phrase::thousands;
use crate::base::text::{brief, cut};
use crate::syntax::{ExprNode, Expression};
use crate::table::{Cell, EditError, Table};
use crate::values::{MAX_DIGITS, MAX_VALUE, is_digit, is_iso_date, trim};

/// The most cells that a refusal names.
const MOST_NAMED: usize = 4;

/// The part of an expression that has no value in some row.
pub(super) struct Fault<'a> {
    node: &'a ExprNode,
    problem: Problem,
    /// If the part is a span of columns, the index among the inputs of the one at fault.
    input: Option<usize>,
}

pub(super) enum Problem {
    /// Arithmetic met this text.
    Text(Box<str>),
    /// The part is a divisor, and is zero.
    Zero,
    /// The part gives the places of a `ROUND`, and is not whole.
    Fraction,
    LongNumber,
    LongText,
}

impl<'a> Fault<'a> {
    pub(super) fn new(node: &'a ExprNode, problem: Problem) -> Fault<'a> {
        let node = node.without_brackets();
        Fault {
            node,
            problem,
            input: None,
        }
    }

    pub(super) fn in_input(self, input: usize) -> Fault<'a> {
        Fault {
            input: Some(input),
            ..self
        }
    }

    /// `inputs` has the position of each of the expression's columns. `keyword` is `WHERE`, or
    /// `AND` if the command has a condition already.
    #[cold]
    pub(super) fn refusal(
        self,
        expression: &Expression,
        table: &Table,
        inputs: &[u32],
        row: u32,
        keyword: &str,
    ) -> EditError {
        let spelled = expression.spell(self.node);
        let part = cut(&spelled, 60);
        let cells = self.cells(table, inputs, row);
        let (is_column, because) = match (self.node, cells.is_empty()) {
            (ExprNode::Column(_), _) => (true, format!(" ({cells})")),
            (_, true) => (false, String::new()),
            (_, false) => (false, format!(" (from {cells})")),
        };
        let (cause, hint) = match &self.problem {
            Problem::Text(_) if self.input.is_some() => (
                format!("{cells} is not a plain number, so it cannot be added"),
                format!("first make plain numbers with `NUMBER {spelled}`"),
            ),
            Problem::Text(text) if is_column => (
                format!("{cells} is not a plain number, so it cannot be used in arithmetic"),
                hint_for_text(&trim(text), &spelled, keyword),
            ),
            Problem::Text(text) => (
                format!(
                    "in row {row}, {part} is {}{because}, which is not a plain number",
                    brief(text)
                ),
                "+ - * / take numbers, and & joins texts".into(),
            ),
            Problem::Zero => (
                format!("row {row} divides by zero, since {part} is 0{because}"),
                match *self.node {
                    ExprNode::Column(column) => {
                        let zero = table
                            .content(Cell {
                                row,
                                col: inputs[column],
                            })
                            .value;
                        let zero = trim(table.pool().texts().of(zero)).into_owned();
                        format!("to leave such rows out, add `{keyword} {spelled} != {zero}`")
                    }
                    _ => format!("to leave such rows out, add {keyword} and a condition"),
                },
            ),
            Problem::Fraction => (
                format!(
                    "in row {row}, ROUND is to keep {part} decimal places{because}, which is no whole number"
                ),
                "to round to cents, write ROUND([Price], 2)".into(),
            ),
            Problem::LongNumber => (
                format!(
                    "in row {row}, {part}{because} is longer than the limit of {} digits",
                    thousands(MAX_DIGITS as u64)
                ),
                "a product keeps all its decimal places, which ROUND cuts short".into(),
            ),
            Problem::LongText => (
                format!(
                    "in row {row}, {part}{because} is longer than the limit of {} characters",
                    thousands(MAX_VALUE as u64)
                ),
                "MATCH takes a part of a text".into(),
            ),
        };
        EditError::refused(cause, hint)
    }

    /// The first cells that the part reads, with their values: `C4 "1", D4 "7"`.
    fn cells(&self, table: &Table, inputs: &[u32], row: u32) -> String {
        let mut cols = Vec::from_iter(self.input.map(|input| inputs[input]));
        self.node.walk(&mut |node| match *node {
            ExprNode::Column(column)
                if cols.len() < MOST_NAMED && !cols.contains(&inputs[column]) =>
            {
                cols.push(inputs[column]);
            }
            _ => {}
        });
        let texts = table.pool().texts();
        let with_value = |col| {
            let cell = Cell { row, col };
            format!("{cell} {}", brief(texts.of(table.content(cell).value)))
        };
        let cells: Vec<String> = cols.into_iter().map(with_value).collect();
        cells.join(", ")
    }
}

fn hint_for_text(text: &str, column: &str, keyword: &str) -> String {
    if is_iso_date(text) {
        format!("a date is a text here; MATCH({column}, \"^\\d+\") gives its year")
    } else if text.contains(is_digit) {
        format!("first make plain numbers with `NUMBER {column}`")
    } else {
        format!("to leave such rows out, add `{keyword} {column} IS NUMBER`; to join texts, use &")
    }
}
