//! Writing one step: which of the other files says it by content, or else that it is kept as typed.

use super::names::MOST_NAMES;
use super::step::{Step, each};
use super::writer::Writer;
use crate::cleaning::recipe::script::Action;
use crate::edits::{Amount, Edit, Guard, Place, Put, Selection, Set, Unpivot};
use crate::syntax::Line;
use crate::table::{Dimension, Span};
use crate::values::period::is_dated;

/// `is_sorted` is whether the user sorted the rows before deleting some.
pub(super) fn write_step(writer: &mut Writer, step: &Step, is_sorted: bool) {
    if step.points(Dimension::Row) {
        return writer.delete_rows(step, is_sorted);
    }
    if step.points(Dimension::Col) {
        return writer.delete_columns(&each(&step.deleted(Dimension::Col)));
    }
    writer.check_before(step);
    if writer.keep_spans(step) || writer.rename(step) {
        return;
    }
    let edit = &step.edit;
    match (!types_a_period(step))
        .then(|| writer.reword(step))
        .flatten()
    {
        Some(Action::Edit(edit)) if step.picks_rows() => writer.write_typed_rule(step, edit),
        Some(Action::Edit(edit)) => {
            writer.check_replacement(&edit);
            check_columns_picked(writer, step, &edit);
            writer.write(Action::Edit(edit));
        }
        Some(action) => writer.write(action),
        None if edit.is_guard() => {
            writer.count_rows();
            writer.write(Action::Edit(edit.clone()));
        }
        None if step.rects().is_empty() => {
            let mut rows = Vec::new();
            edit.with_places(|place| match place {
                Place::Rows(span) => rows.push(*span),
                Place::Before(Dimension::Row, &mut Line::At(row)) => rows.push(Span::one(row)),
                Place::Lines(lines) => rows.extend(lines.fixed().unwrap_or_default()),
                _ => {}
            });
            writer.rows_by_hand(step.id, edit.clone(), &rows);
        }
        None => writer.by_hand(step.id, edit.clone(), &step.rects()),
    }
}

/// Whether it writes a month or a year that was typed, which is right for one edition only.
fn types_a_period(step: &Step) -> bool {
    let set = step.edit.as_operation::<Set>().map(|set| set.value);
    let put = step.edit.as_operation::<Put>().map(|put| &put.values);
    let texts = step.before.pool().texts();
    set.iter()
        .chain(put.into_iter().flatten())
        .any(|&value| is_dated(texts.of(value)))
}

/// A condition on columns must still pick some. And a new column of numbers beside those that are
/// unpivoted by name might belong to them, or be their total.
fn check_columns_picked(writer: &mut Writer, step: &Step, edit: &Edit) {
    if let Some(selection @ Selection::Where(_)) = step.deletion(Dimension::Col) {
        writer.check(Guard::Count(
            Amount::Some,
            Dimension::Col,
            selection.clone(),
        ));
    }
    if edit.as_operation::<Unpivot>().is_some() {
        let all: Vec<u32> = (1..=writer.table.used().cols).collect();
        if let Some(known) = writer
            .names(&all)
            .filter(|names| names.count() <= MOST_NAMES)
        {
            writer.check(Guard::NoNumbersBesides(known));
        }
    }
}
