//! The end of the sheet: from a total on, or the notes after the last row of data.

use super::deleted::Deleted;
use super::guards::{Deletion, left_over};
use super::labels::label_test;
use crate::cleaning::recipe::title::notes;
use crate::syntax::spell_name;
use crate::table::column_letters;

/// With more full rows than this, what follows a landmark is a second table.
const MOST_FULL_ROWS: usize = 8;

/// Deletes `tail`, the last rows of the sheet, by what is in the first of them.
pub(super) fn from_landmark(deleted: &Deleted, tail: &[u32]) -> Option<Vec<Deletion>> {
    let labelled = deleted
        .columns()
        .filter(|&col| col == 1 || !deleted.is_number_column(col));
    let labels = labelled.filter_map(|col| {
        let label = deleted.text(tail[0], col);
        (!label.is_empty()).then(|| format!("{} {}", deleted.place(col), label_test(&label)))
    });
    let gaps = deleted.all_empty(&deleted.gaps(&tail[..1]));
    let landmark = labels
        .chain(gaps.map(|(condition, _)| condition))
        .find(|condition| {
            deleted
                .picks(&format!("FROM {condition}"))
                .is_some_and(|rows| rows == tail)
        })?;

    // A full row with no figure, such as `Approved by, Kim`, makes no room for one that has some.
    let figures = tail.iter().rposition(|&row| deleted.has_figure(row));
    let (sums, remarks) = tail.split_at(figures.map_or(tail.len(), |last| last + 1));
    // A second table is guarded by its start alone, so it goes whole.
    let has_full_remarks =
        deleted.note_shape(remarks).1 > 0 && deleted.note_shape(tail).1 <= MOST_FULL_ROWS;
    let remarks = has_full_remarks
        .then(|| after_data(deleted, remarks))
        .flatten();
    let tail = if remarks.is_some() { sums } else { tail };

    let (width, full) = deleted.note_shape(tail);
    // A second table has other numbers of rows too. Then it is enough that its start is beyond doubt.
    let guard = if full > MOST_FULL_ROWS {
        let matches = deleted.picks(&format!("WHERE {landmark}"))?.len();
        format!("{matches} ROWS WHERE {landmark}")
    } else {
        format!("{} FROM {landmark}", notes(width, full))
    };
    let apart = (full == 1 && remarks.is_none()).then(|| total_and_notes(deleted, tail, &landmark));
    let mut deletions = apart
        .flatten()
        .unwrap_or_else(|| vec![Deletion::of(format!("DELETE ROWS FROM {landmark}"))]);
    deletions.last_mut()?.before.push(guard);
    Some(remarks.into_iter().chain(deletions).collect())
}

/// Deletes the notes and the total apart, so that an edition may lack the total. That is safe only
/// if one that is spelled otherwise would still be known, by cells that no row of data lacks.
fn total_and_notes(deleted: &Deleted, tail: &[u32], landmark: &str) -> Option<Vec<Deletion>> {
    let mut gaps = deleted.gaps(&tail[..1]);
    gaps.retain(|&col| deleted.filled(col) == deleted.kept && !deleted.is_number_column(col));
    let is_telling = gaps.len() > 1 || deleted.is_mostly_distinct(*gaps.first()?);
    if !is_telling || landmark.ends_with("= EMPTY") {
        return None;
    }
    let total = Deletion {
        after: Some(left_over(deleted, &gaps)?),
        ..Deletion::of(format!("DELETE ROWS WHERE {landmark}"))
    };
    Some(vec![after_data(deleted, &tail[1..])?, total])
}

/// Deletes the notes, however many there are. This time they are `tail`, which may be none.
pub(super) fn after_data(deleted: &Deleted, tail: &[u32]) -> Option<Deletion> {
    let mut selections = selections(deleted, tail).into_iter();
    let selection =
        selections.find(|selection| deleted.takes(selection).is_some_and(|rows| rows == tail))?;
    Some(Deletion {
        before: vec![notes_guard(deleted, tail, &selection)],
        ..Deletion::of(format!("DELETE ROWS {selection}"))
    })
}

/// Guards rows at the end, which `selection` picks, against having data among them.
pub(super) fn notes_guard(deleted: &Deleted, rows: &[u32], selection: &str) -> String {
    let (width, full) = deleted.note_shape(rows);
    let notes = notes(width, full);
    // With one column of labels, a last row that has no numbers yet looks like a note.
    let is_label =
        |&col: &u32| !deleted.is_number_column(col) && 2 * deleted.filled(col) > deleted.kept;
    let is_doubtful = rows.is_empty() || deleted.columns().filter(is_label).count() < 2;
    let apart = format!("{notes} APART {selection}");
    if is_doubtful && deleted.writer.run(&format!("EXPECT {apart}")).is_some() {
        return apart;
    }
    format!("{notes} {selection}")
}

/// The ways to say where the data ends, best first.
fn selections(deleted: &Deleted, tail: &[u32]) -> Vec<String> {
    let mut gaps = deleted.gaps(tail);
    if tail.is_empty() {
        gaps.retain(|&col| col != deleted.leftmost());
    }
    let any_filled = |places: Vec<String>| {
        let tests: Vec<String> = places
            .iter()
            .map(|place| format!("{place} != EMPTY"))
            .collect();
        (!tests.is_empty()).then(|| tests.join(" OR "))
    };
    let mut selections = Vec::new();
    let names = gaps.iter().filter_map(|&col| deleted.writer.name(col));
    if let Some(filled) = any_filled(names.take(2).collect()) {
        selections.push(format!("AFTER {filled} OR * IS NUMBER"));
        selections.push(format!("AFTER {filled}"));
    }
    selections.push("AFTER * IS NUMBER".into());
    let Some(&first) = tail.first() else {
        return selections;
    };
    let letters = any_filled(gaps.iter().copied().take(3).map(column_letters).collect());
    selections.extend(letters.map(|filled| format!("AFTER {filled}")));

    // Notes that are merged across a table of text can be told only by a blank row or by their words.
    let full = deleted
        .columns()
        .find(|&col| deleted.filled(col) == deleted.kept);
    if let Some((col, name)) = full.and_then(|col| Some((col, deleted.writer.name(col)?))) {
        selections.push(match deleted.text(first, col).as_str() {
            "" => format!("FROM {name} = EMPTY"),
            note => format!("FROM {name} LIKE {}", spell_name(note)),
        });
    }
    selections
}
