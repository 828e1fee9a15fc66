//! Between events in memory and stored records. A stored number is checked before it is trusted.

use super::carried;
use super::error::Damage;
use super::format_1;
use super::named;
use super::places::cell;
use super::record::Record;
use super::sheet::import_event;
use crate::base::progress::Progress;
use crate::edits::{BlankParts, Edit, JoinHeader, Lookup};
use crate::history::{Event, Move, StepId};
use crate::table::{Cell, Pool, Sheet, SmallEdit, Source, Texts};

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
            Event::Amend(ref amend) => Record::of_amend(amend, pool, buffer),
            Event::Shortcuts(ref all) => Record::of_shortcuts(all, buffer),
            Event::Pick(ref step) => Record::of_pick(step, pool, buffer),
            Event::Pull(ref pull) => Record::of_pull(&carried::StoredPull::of(pull, pool), buffer),
            Event::Move(Move::Undo(count)) => Record::Undo { count },
            Event::Move(Move::Redo(count)) => Record::Redo { count },
            Event::Move(Move::Goto(step)) => Record::Goto { step: step.0 },
            Event::Tag(ref name) => Record::Tag { name },
            Event::Retag(ref name, step) => Record::of_retag(name, step, buffer),
            Event::Annotate(step, ref text) => Record::of_annotation(step, text, buffer),
            Event::Note(ref note) => Record::of_note(note, buffer),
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
            None if let Some(taken) = edit.as_operation().and_then(Lookup::taken) => {
                Record::of_lookup(&edit.stored(texts), taken, buffer)
            }
            // A step of format 1 may be picked or pulled, and only this kind says its rules.
            None if let Some(&JoinHeader {
                rows,
                blanks: BlankParts::Kept,
            }) = edit.as_operation() =>
            {
                Record::Header {
                    first: rows.first,
                    last: rows.last,
                }
            }
            None => Record::of_spelled(edit.stored(texts), buffer),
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
                    dialect: Default::default(),
                    page_text: Default::default(),
                };
                return import_event(source, Default::default(), content, pool);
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
            _ => return format_1::edit(self, pool).map(Event::Edit),
        })))
    }
}
