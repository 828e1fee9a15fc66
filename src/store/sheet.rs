//! The bytes of an imported sheet.

use super::error::Damage;
use super::frozen::{cell, span};
use super::record;
use crate::base::progress::Progress;
use crate::edits::Edit;
use crate::history::Event;
use crate::table::{Cell, EditError, Import, Looks, Pool, Rect, Sheet, Source, Style};

pub(super) fn import_event(
    source: Source,
    looks: Looks,
    sheet: &[u8],
    pool: &Pool,
) -> Result<Event, Damage> {
    let import = Import::new(source, decode_sheet(sheet, looks)?, pool)?;
    Ok(Event::Edit(Edit::import(import)))
}

/// As a [`record::Sheet`] and then any links, but one item at a time, so that nothing is held twice.
/// It stops short once the user interrupts.
pub(super) fn encode_sheet(sheet: &Sheet, bytes: &mut Vec<u8>, progress: &Progress) {
    let Sheet {
        texts,
        styles,
        cells,
        merges,
        links,
        looks: _,
    } = sheet;
    let mut row = 0;
    let cells = cells.iter().map(|cell| {
        let rows_down = cell.row as i32 - std::mem::replace(&mut row, cell.row as i32);
        record::SheetCell {
            rows_down,
            col: cell.col,
            text: cell.text.index(),
            style: cell.style.0,
        }
    });
    let styles = styles.list().iter().map(stored_style);
    let merges = merges.iter().map(|rect| {
        [
            rect.rows.first,
            rect.cols.first,
            rect.rows.last,
            rect.cols.last,
        ]
    });
    encode_list(texts.iter(), bytes, progress);
    encode_list(styles, bytes, progress);
    encode_list(cells, bytes, progress);
    encode_list(merges, bytes, progress);
    if !links.is_empty() {
        encode_list(
            links.iter().map(|[a, b]| [a.row, a.col, b.row, b.col]),
            bytes,
            progress,
        );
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
    let stored: record::Sheet = record::decode(&mut bytes).ok_or(Damage::Undecodable)?;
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
        sheet.push_known(
            Cell {
                row,
                col: cell.col.into(),
            },
            text,
            style,
        )?;
    }
    for [top, left, bottom, right] in stored.merges {
        sheet.merges.push(Rect {
            rows: span(top, bottom)?,
            cols: span(left, right)?,
        });
    }
    Ok(sheet)
}

pub(super) fn stored_style(style: &Style) -> record::Style<'_> {
    match style {
        Style::Untyped => record::Style::Untyped,
        Style::Text => record::Style::Text,
        Style::Boolean => record::Style::Boolean,
        Style::Number(format) => record::Style::Number { format },
        Style::Moment(format) => record::Style::Moment { format },
    }
}

pub(super) fn style(stored: record::Style) -> Style {
    match stored {
        record::Style::Untyped => Style::Untyped,
        record::Style::Text => Style::Text,
        record::Style::Boolean => Style::Boolean,
        record::Style::Number { format } => Style::Number(format.into()),
        record::Style::Moment { format } => Style::Moment(format.into()),
    }
}
