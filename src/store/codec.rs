//! Between events in memory and stored records. A stored number is checked before it is trusted.

use super::carried;
use super::error::Damage;
use super::frozen::{self, cell, span};
use super::named;
use super::record::{self, Record};
use crate::base::progress::Progress;
use crate::edits::Edit;
use crate::history::{Event, Move, StepId};
use crate::table::{Cell, EditError, Import, Pool, Rect, Sheet, SmallEdit, Source, Style, Texts};

impl<'a> Record<'a> {
    /// For any event but an import. The arguments of a named record go into the empty `buffer`.
    #[inline(always)]
    pub(super) fn of(
        event: &'a Event,
        pool: &Pool,
        texts: &'a Texts,
        buffer: &'a mut Vec<u8>,
    ) -> Record<'a> {
        match *event {
            Event::Edit(ref edit) => Record::of_edit(edit, texts, buffer),
            Event::Print(Cell { row, col }, step) => Record::Print {
                row,
                col,
                step: step.map(|step| step.0),
            },
            Event::Revert(step) => Record::Revert { step: step.0 },
            Event::Pick(ref step) => Record::of_pick(step, pool, buffer),
            Event::Pull(ref pull) => Record::of_pull(&carried::Pull::of(pull, pool), buffer),
            Event::Move(Move::Undo(count)) => Record::Undo { count },
            Event::Move(Move::Redo(count)) => Record::Redo { count },
            Event::Move(Move::Goto(step)) => Record::Goto { step: step.0 },
            Event::Tag(ref name) => Record::Tag { name },
            Event::Retag(ref name, step) => Record::of_retag(name, step, buffer),
            Event::Query(ref line) => Record::Query { line },
            Event::Save(ref name) => Record::Save { name },
            Event::Load(ref name) => Record::Load { name },
        }
    }

    #[inline(always)]
    pub(super) fn of_edit(edit: &'a Edit, texts: &'a Texts, buffer: &'a mut Vec<u8>) -> Record<'a> {
        match *edit {
            Edit::Small(SmallEdit::Update(Cell { row, col }, value)) => Record::Update {
                row,
                col,
                value: texts.of(value),
            },
            Edit::Small(SmallEdit::UpdateAll(old, new)) => Record::UpdateAll {
                old: texts.get(old),
                new: texts.of(new),
            },
            Edit::Small(SmallEdit::Merge(a, b)) => Record::Merge {
                row1: a.row,
                col1: a.col,
                row2: b.row,
                col2: b.col,
            },
            Edit::Small(SmallEdit::Unmerge(Cell { row, col })) => Record::Unmerge { row, col },
            Edit::Planned(_) => Record::of_planned(edit, texts, buffer),
        }
    }

    #[inline(never)]
    fn of_planned(edit: &'a Edit, texts: &'a Texts, buffer: &'a mut Vec<u8>) -> Record<'a> {
        match edit.as_import() {
            // The event has no sheet: `Journal::append_import` is given that.
            Some(import) => Record::of_import(
                &import.source,
                &Sheet::default(),
                buffer,
                &Progress::default(),
            ),
            None => frozen::record(edit, texts)
                .unwrap_or_else(|| Record::of_spelled(edit.spell(texts), buffer)),
        }
    }

    #[inline(always)]
    pub(super) fn event(&self, pool: &Pool) -> Result<Event, Damage> {
        Ok(Event::Edit(Edit::Small(match *self {
            Record::Update { row, col, value } => {
                SmallEdit::Update(cell(row, col)?, pool.intern(value)?)
            }
            Record::UpdateAll { old, new } => SmallEdit::UpdateAll(
                pool.intern(old)?.ok_or(Damage::Undecodable)?,
                pool.intern(new)?,
            ),
            Record::Merge {
                row1,
                col1,
                row2,
                col2,
            } => SmallEdit::Merge(cell(row1, col1)?, cell(row2, col2)?),
            Record::Unmerge { row, col } => SmallEdit::Unmerge(cell(row, col)?),
            Record::Import {
                path,
                sheet,
                checksum,
                content,
            } => {
                let source = Source {
                    path: path.into(),
                    sheet: sheet.map(Into::into),
                    checksum,
                    options: Default::default(),
                };
                return import_event(source, content, pool);
            }
            Record::Named {
                role,
                name,
                arguments,
            } => return named::event(role, name, arguments, pool),
            Record::Print { row, col, step } => {
                return Ok(Event::Print(cell(row, col)?, step.map(StepId)));
            }
            Record::Revert { step } => return Ok(Event::Revert(StepId(step))),
            Record::Undo { count } => return Ok(Event::Move(Move::Undo(count))),
            Record::Redo { count } => return Ok(Event::Move(Move::Redo(count))),
            Record::Goto { step } => return Ok(Event::Move(Move::Goto(StepId(step)))),
            Record::Tag { name } => return Ok(Event::Tag(name.into())),
            Record::Query { line } => return Ok(Event::Query(line.into())),
            Record::Save { name } => return Ok(Event::Save(name.into())),
            Record::Load { name } => return Ok(Event::Load(name.into())),
            _ => return frozen::edit(self, pool).map(Event::Edit),
        })))
    }
}

pub(super) fn import_event(source: Source, sheet: &[u8], pool: &Pool) -> Result<Event, Damage> {
    let import = Import::new(source, decode_sheet(sheet)?, pool)?;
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

fn decode_sheet(mut bytes: &[u8]) -> Result<Sheet, Damage> {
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
