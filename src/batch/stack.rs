//! Putting each part into the columns of the first, behind the columns that say where it is from.

use super::header::Header;
use super::inputs::Label;
use super::output::Output;
use super::part::Part;
use crate::base::error::{Error, Result};
use crate::syntax::{bracketed, loosely};
use crate::table::{Cell, EditError, Rect, Shape, Sheet, Size, Span, Style};

pub(super) struct Stack {
    /// The names for `--file-column` and `--sheet-column`.
    label_names: [Option<String>; 2],
    /// Once there has been a part.
    header: Option<Header>,
    output: Output,
}

impl Stack {
    pub(super) fn new(
        file_column: Option<String>,
        sheet_column: Option<String>,
        output: Output,
    ) -> Stack {
        Stack {
            label_names: [file_column, sheet_column],
            header: None,
            output,
        }
    }

    /// Returns the warnings.
    pub(super) fn add(&mut self, label: &Label, part: Part) -> Result<Vec<String>> {
        let header = self.header.get_or_insert_with(|| Header {
            columns: part.columns.clone(),
            origin: label.name(),
        });
        let places = header.places(&part.columns)?;
        let values = [label.path.as_str(), part.sheet.as_deref().unwrap_or("")];
        let named = self.label_names.iter().zip(values);
        let labels: Vec<(&str, &str)> = named
            .filter_map(|(name, value)| Some((name.as_deref()?, value)))
            .collect();
        let mut names: Vec<&str> = header
            .columns
            .iter()
            .map(|column| column.name.as_str())
            .collect();
        for (index, &(name, _)) in labels.iter().enumerate() {
            if names.iter().any(|other| loosely(other) == loosely(name)) {
                let cause = format!("there is a column {} already", bracketed(name));
                return Err(Error::new(cause)
                    .with_hint("give --file-column or --sheet-column another name"));
            }
            names.insert(index, name);
        }
        let size = Size {
            rows: part.used.rows,
            cols: names.len() as u32,
        };
        EditError::check_size(size)?;

        let place = |col: u32| Some((labels.len() + places[col as usize - 1]? + 1) as u32);
        let mut sheet = part.body;
        for cell in &mut sheet.cells {
            // Only a column without values has no place.
            cell.col = place(cell.col.into()).unwrap_or(1) as u16;
        }
        for group in &part.groups {
            add_group(&mut sheet, group, place);
        }
        for (col, name) in (1..).zip(names) {
            add_text(&mut sheet, Span::one(1), col, name)?;
        }
        if let Some(rows) = Span::new(2, size.rows) {
            for (col, &(_, value)) in (1..).zip(&labels) {
                add_text(&mut sheet, rows, col, value)?;
            }
        }
        self.output.add(sheet, size)
    }

    pub(super) fn into_output(self) -> Result<Output> {
        match self.header {
            Some(_) => Ok(self.output),
            None => Err(
                Error::new("there is nothing to stack: every sheet was left out")
                    .with_hint("numbers, as in --sheets 1:, take hidden sheets too"),
            ),
        }
    }
}

fn add_text(sheet: &mut Sheet, rows: Span, col: u32, text: &str) -> Result<()> {
    let style = sheet.styles.intern(&Style::Text);
    if let Some(text) = sheet.texts.intern(text)? {
        for row in rows.iter() {
            sheet.push_known(Cell { row, col }, text, style)?;
        }
    }
    Ok(())
}

/// A group whose columns are no longer side by side stays one group, in several pieces.
fn add_group(sheet: &mut Sheet, group: &Shape, place: impl Fn(u32) -> Option<u32>) {
    let mut pieces = Vec::new();
    for rect in group.rects() {
        let cols = Span::union(rect.cols.iter().filter_map(&place).map(Span::one).collect());
        pieces.extend(cols.into_iter().map(|cols| Rect { cols, ..*rect }));
    }
    sheet
        .merges
        .extend(pieces.iter().filter(|piece| piece.area() > 1));
    sheet.links.extend(
        pieces
            .windows(2)
            .map(|pair| [pair[0].top_left(), pair[1].top_left()]),
    );
}
