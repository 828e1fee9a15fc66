//! The bytes of an imported sheet.

use super::error::Damage;
use super::places::{cell, corners, rect};
use super::record;
use super::record::{StoredSheet, StoredStyle};
use crate::base::progress::Progress;
use crate::edits::Edit;
use crate::history::Event;
use crate::table::{
    Cell, EditError, Formulas, Import, Looks, Pool, Sheet, SheetCell, Source, Style,
};

pub(super) fn import_event(
    source: Source,
    (looks, formulas): (Looks, Formulas),
    sheet: &[u8],
    pool: &Pool,
) -> Result<Event, Damage> {
    let sheet = Sheet {
        formulas,
        ..decode_sheet(sheet, looks)?
    };
    let import = Import::new(source, sheet, pool)?;
    Ok(Event::Edit(Edit::import(import)))
}

/// As a [`StoredSheet`] and then any links, but one item at a time, so that nothing is held twice.
/// It stops short once the user interrupts.
pub(super) fn encode_sheet(sheet: &Sheet, bytes: &mut Vec<u8>, progress: &Progress) {
    encode_list(sheet.texts.iter(), bytes, progress);
    encode_list(
        sheet.styles.list().iter().map(stored_style),
        bytes,
        progress,
    );
    encode_cells(&sheet.cells, bytes, progress);
    encode_list(sheet.merges.iter().map(corners), bytes, progress);
    if !sheet.links.is_empty() {
        let links = sheet
            .links
            .iter()
            .map(|[a, b]| [a.row, a.col, b.row, b.col]);
        encode_list(links, bytes, progress);
    }
}

/// A list of [`record::StoredCell`]. Through serde this took longer than building the table.
fn encode_cells(cells: &[SheetCell], bytes: &mut Vec<u8>, progress: &Progress) {
    record::encode(&cells.len(), bytes);
    bytes.reserve(8 * cells.len());
    let mut row = 0;
    for cell in cells.iter().take_while(|_| progress.check().is_ok()) {
        let down = cell.row as i32 - std::mem::replace(&mut row, cell.row as i32);
        let zigzag = (down << 1 ^ down >> 31) as u32;
        for number in [
            zigzag,
            cell.col.into(),
            cell.text.index(),
            cell.style.0.into(),
        ] {
            push_varint(number, bytes);
        }
    }
}

/// As bincode writes a number: in one byte, or after a byte that says how many follow.
#[inline(always)]
fn push_varint(number: u32, bytes: &mut Vec<u8>) {
    let [a, b, c, d] = number.to_le_bytes();
    match number {
        ..=250 => bytes.push(a),
        251..=0xffff => bytes.extend_from_slice(&[251, a, b]),
        _ => bytes.extend_from_slice(&[252, a, b, c, d]),
    }
}

fn encode_list(
    items: impl ExactSizeIterator<Item = impl serde::Serialize>,
    bytes: &mut Vec<u8>,
    progress: &Progress,
) {
    record::encode(&items.len(), bytes);
    for item in items.take_while(|_| progress.check().is_ok()) {
        record::encode(&item, bytes);
    }
}

pub(super) fn decode_sheet(mut bytes: &[u8], mut looks: Looks) -> Result<Sheet, Damage> {
    let stored: StoredSheet = record::decode(&mut bytes).ok_or(Damage::Undecodable)?;
    let mut sheet = Sheet::default();
    if !bytes.is_empty() {
        let links: Option<Vec<[u32; 4]>> = record::decode(&mut bytes);
        let links = links.filter(|links| !links.is_empty() && bytes.is_empty());
        for [row1, col1, row2, col2] in links.ok_or(Damage::Undecodable)? {
            sheet.links.push([cell(row1, col1)?, cell(row2, col2)?]);
        }
    }
    for text in &stored.texts {
        EditError::check_length(text)?;
    }
    if stored.texts.contains(&"") {
        return Err(Damage::Undecodable);
    }
    let texts = sheet.texts.intern_all(stored.texts.into_iter());
    let styles: Vec<_> = stored
        .styles
        .into_iter()
        .map(|stored| sheet.styles.intern(&style(stored)))
        .collect();
    for paint in &mut looks.palette {
        let format = styles.get(usize::from(paint.format.0));
        paint.format = *format.ok_or(Damage::Undecodable)?;
    }
    sheet.looks = looks;
    let mut row = 0u32;
    for cell in stored.cells {
        row = row.wrapping_add_signed(cell.rows_down);
        let (Some(&text), Some(&style)) = (
            texts.get(cell.text as usize),
            styles.get(usize::from(cell.style)),
        ) else {
            return Err(Damage::Undecodable);
        };
        let col = cell.col.into();
        sheet.push_known(Cell { row, col }, text, style)?;
    }
    for corners in stored.merges {
        sheet.merges.push(rect(corners)?);
    }
    Ok(sheet)
}

pub(super) fn stored_style(style: &Style) -> StoredStyle<'_> {
    match style {
        Style::Untyped => StoredStyle::Untyped,
        Style::Text => StoredStyle::Text,
        Style::Boolean => StoredStyle::Boolean,
        Style::Number(format) => StoredStyle::Number { format },
        Style::Moment(format) => StoredStyle::Moment { format },
    }
}

pub(super) fn style(stored: StoredStyle) -> Style {
    match stored {
        StoredStyle::Untyped => Style::Untyped,
        StoredStyle::Text => Style::Text,
        StoredStyle::Boolean => Style::Boolean,
        StoredStyle::Number { format } => Style::Number(format.into()),
        StoredStyle::Moment { format } => Style::Moment(format.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::{StyleId, TextId};

    #[test]
    fn cells_are_written_as_bincode_writes_them() {
        let numbers = [
            1, 125, 126, 127, 250, 251, 65_535, 65_536, 1_048_576, 251, 125, 1,
        ];
        let (mut cells, mut stored, mut above) = (Vec::new(), Vec::new(), 0);
        for row in numbers {
            let (col, text, style) = (row as u16, TextId::from_index(row), StyleId(row as u16));
            cells.push(SheetCell {
                row,
                col,
                text,
                style,
            });
            stored.push(record::StoredCell {
                rows_down: row as i32 - std::mem::replace(&mut above, row as i32),
                col,
                text: row,
                style: col,
            });
        }
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        encode_cells(&cells, &mut ours, &Progress::default());
        record::encode(&stored, &mut theirs);
        assert_eq!(ours, theirs);
    }
}
