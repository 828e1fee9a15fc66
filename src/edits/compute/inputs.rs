//! The columns that an expression reads.

use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::text::quoted;
use crate::syntax::{
    ExprNode, Expression, Letters, Line, Lines, bracketed, first_point_in_doubt, headers,
};
use crate::table::{Cell, Dimension, EditError, Rect, Span, Table};
use crate::values::{Decimal, is_year};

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

    /// The positions of the columns that arithmetic reads, ascending.
    fn operands(&self, expression: &Expression) -> Vec<u32> {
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
        operands
    }

    /// A doubt if columns are given by letters because the table has no header. Row 1 is never
    /// worked out, so it would lack its result.
    pub(super) fn header_doubt(&self, expression: &Expression, table: &Table) -> Option<Doubt> {
        let has_name = expression.columns.iter().any(Line::is_named)
            || expression.spans.iter().any(Lines::has_name);
        let (operands, texts) = (self.operands(expression), table.pool().texts());
        let is_figure = |&col: &u32| {
            let text = texts.of(table.content(Cell { row: 1, col }).value);
            Decimal::parse(text).is_ok() && !is_year(text)
        };
        let col = *operands.first()?;
        let doubt = Doubt::new(
            DoubtKind::RowRole,
            format!(
                "{} is a number, so row 1 may be data, which COMPUTE takes for the header",
                Cell { row: 1, col }
            ),
            "`INSERT ROW 1` makes room for a header",
        );
        (!has_name && operands.iter().all(is_figure))
            .then(|| doubt.guessing("row 1 is not worked out"))
    }

    /// A doubt if arithmetic takes a text such as `12.000` for 12, where the point may part thousands.
    pub(super) fn point_doubt(&self, expression: &Expression, table: &Table) -> Option<Doubt> {
        let below_header = Span::new(2, table.used().rows)?;
        let operands = self.operands(expression);
        let columns = Vec::from_iter(
            operands
                .iter()
                .map(|&col| [Rect::column(col, below_header)]),
        );
        let areas = Vec::from_iter(columns.iter().map(|column| &column[..]));
        let (index, open) = first_point_in_doubt(table, &areas)?;
        let range = Line::At(operands[index]).values(Dimension::Col);
        let doubt = open.doubt(&format!("NUMBER {range}"));
        let remedy = format!("first make plain numbers: {}", doubt.remedy);
        let doubt = Doubt::new(DoubtKind::DecimalMark, doubt.cause, remedy);
        Some(doubt.guessing("the point is taken for the decimal mark"))
    }
}

/// A doubt if capitals such as `ID` or `Y` may be meant as a name or as a text, and not as letters.
pub(super) fn letter_doubt(expression: &Expression, table: &Table) -> Option<Doubt> {
    expression.columns.iter().find_map(|column| {
        let &Line::At(col) = column else {
            return None;
        };
        let (letters, texts) = (Dimension::Col.label(col), table.pool().texts());
        let namesake = headers(table).find(|&(_, name)| texts.get(name) == letters);
        let cause = match namesake {
            Some((other, _)) if other != col => {
                format!(
                    "{letters} is a column's letter, and also the name of column {}",
                    Dimension::Col.label(other)
                )
            }
            _ if col > table.used().cols => format!("column {letters} is not in use"),
            _ => return None,
        };
        let (name, text) = (bracketed(&letters), quoted(&letters));
        let remedy = format!("write {name} for the column with that name, or {text} for the text");
        let doubt = Doubt::new(DoubtKind::Address, cause, remedy).about(&letters);
        Some(doubt.guessing("it is taken for the letter"))
    })
}
