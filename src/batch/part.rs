//! The cleaned table of one input, in a form that can go to another thread.

use super::buried::BuriedHeader;
use crate::base::error::{Error, Result};
use crate::formats::{Concealment, NamedColumn};
use crate::syntax::{ColumnSigns, headers};
use crate::table::{Cell, EditError, Rect, Shape, Sheet, Size, Span, Table};

pub(super) struct StackPart {
    pub(super) columns: Vec<NamedColumn>,
    /// The cells below the header, where they stood, with every member of a group. It has no merges.
    pub(super) body: Sheet,
    pub(super) groups: Vec<Shape>,
    /// With the header.
    pub(super) used: Size,
    /// The name of the sheet that was read.
    pub(super) sheet: Option<String>,
    pub(super) concealment: Concealment,
    pub(super) buried_header: Option<BuriedHeader>,
    /// For each column, the signs that the output would lose. It may be empty.
    pub(super) signs: Vec<ColumnSigns>,
}

impl StackPart {
    /// It takes the texts of the table's pool, so nothing may use that afterwards.
    pub(super) fn of(
        table: Table,
        sheet: Option<String>,
        concealment: Concealment,
    ) -> Result<StackPart> {
        let (used, pool) = (table.used(), table.pool());
        EditError::check_cells(used.rect().map_or(0, Rect::area))?;
        let mut columns = vec![NamedColumn::default(); used.cols as usize];
        for (col, name) in headers(&table) {
            columns[col as usize - 1].name = pool.texts().get(name).into();
        }
        if columns.iter().all(|column| column.name.is_empty()) {
            return Err(
                Error::new("row 1 is empty, so there is no header to stack by")
                    .with_hint("delete the rows above the header, as -c tidy does"),
            );
        }
        let (mut body, mut groups) = (Sheet::default(), Vec::new());
        if let Some(rows) = Span::new(2, used.rows) {
            let area = Rect {
                rows,
                cols: Span::between(1, used.cols),
            };
            for (piece, content) in table.contents(area) {
                let (col, Some(text)) = (piece.cols.first, content.value) else {
                    continue;
                };
                columns[col as usize - 1].has_values = true;
                for row in piece.rows.iter() {
                    body.push_known(Cell { row, col }, text, content.style)?;
                }
            }
            let below_header = |shape: Shape| {
                Shape::of(
                    shape
                        .rects()
                        .iter()
                        .filter_map(|rect| rect.overlap(area))
                        .collect(),
                )
            };
            groups.extend(
                table
                    .merges(&area.into())
                    .into_iter()
                    .filter_map(below_header),
            );
        }
        let buried_header = BuriedHeader::find(&table, &columns);
        body.styles = pool.styles().clone();
        body.texts = pool.clone().take_texts();
        Ok(StackPart {
            signs: Vec::new(),
            columns,
            body,
            groups,
            used,
            sheet,
            concealment,
            buried_header,
        })
    }
}
