//! The columns that an expression reads.

use crate::base::doubt::{Doubt, DoubtKind};
use crate::syntax::{ExprNode, Expression, Letters, Line, point_in_doubt};
use crate::table::{Dimension, EditError, Rect, Span, Table};

pub(super) struct Inputs {
    /// The position of each of the expression's columns, and then of each column of its spans.
    pub(super) cols: Vec<u32>,
    /// For each of its spans, the indexes of its columns in `cols`.
    pub(super) spans: Vec<std::ops::Range<usize>>,
}

impl Inputs {
    pub(super) fn of(expression: &Expression, table: &Table) -> Result<Inputs, EditError> {
        let (mut cols, mut spans) = (Line::resolve_all(&expression.columns, table)?, Vec::new());
        for span in &expression.spans {
            let first = cols.len();
            cols.extend(
                span.resolve(table, Letters::Doubted)?
                    .into_iter()
                    .flat_map(Span::iter),
            );
            spans.push(first..cols.len());
            EditError::check_cells(cols.len() as u64 * u64::from(table.used().rows))?;
        }
        Ok(Inputs { cols, spans })
    }

    /// A doubt if arithmetic takes a text such as `12.000` for 12, where the point may part thousands.
    pub(super) fn point_doubt(&self, expression: &Expression, table: &Table) -> Option<Doubt> {
        let mut operands = Vec::new();
        expression.root.walk(&mut |node| {
            for operand in node.operands() {
                match *operand.without_brackets() {
                    ExprNode::Column(index) => operands.push(self.cols[index]),
                    ExprNode::Span(index) => operands.extend(&self.cols[self.spans[index].clone()]),
                    _ => {}
                }
            }
        });
        operands.sort_unstable();
        operands.dedup();
        let below_header = Span::new(2, table.used().rows)?;
        operands.into_iter().find_map(|col| {
            let column = Rect {
                rows: below_header,
                cols: Span::one(col),
            };
            let command = format!("NUMBER {}", Line::At(col).values(Dimension::Col));
            let doubt = point_in_doubt(table, &[column])?.doubt(&command);
            let remedy = format!("first make plain numbers: {}", doubt.remedy);
            Some(
                Doubt::new(DoubtKind::DecimalMark, doubt.cause, remedy)
                    .guessing("the point is taken for the decimal mark"),
            )
        })
    }
}
