//! The first lines of a recipe, `fit title` and `fit header`. They are written last, since they
//! say what the other lines rely on.

use super::head;
use super::step::{Step, moved};
use crate::anatomy::Sheet;
use crate::cleaning::recipe::script::{Column, Fate, Need, Title, TitleLine};
use crate::edits::{CopyRange, Guard, Movement, Place, Selection};
use crate::table::{Cell, Dimension, Span, Table};
use crate::values::period::is_changing;
use crate::values::trim;

/// A header is found by so many of its names.
const MOST_LANDMARKS: usize = 6;

/// The columns of `sheet` under `head`, each with its need. `needs` has those that are not `dropped`.
pub(super) fn columns(sheet: &Sheet, head: Span, dropped: &[u32], needs: &[Need]) -> Vec<Column> {
    let table = sheet.table();
    let mut has_values = vec![false; sheet.right() as usize + 1];
    for entry in sheet
        .below(head.last)
        .filter(|row| row.width() > 1)
        .flat_map(|row| row.own())
    {
        has_values[entry.col() as usize] = true;
    }
    let (mut needs, mut columns) = (needs.iter().copied(), Vec::new());
    for col in 1..=sheet.right() {
        let texts = table.pool().texts();
        let part = |row| texts.of(table.content(Cell { row, col }).value).to_owned();
        let (parts, need) = (head.iter().map(part).collect(), Need::Dropped);
        let mut column = Column { parts, need };
        let name = column.name();
        if dropped.binary_search(&col).is_err() {
            column.need = needs.next().unwrap_or(Need::Unused);
        } else if !has_values[col as usize] && (name.is_empty() || is_changing(&name)) {
            column.need = Need::Blank;
        }
        columns.push(column);
    }
    // What stands beside the table without a name is no part of it, unless it had to be deleted.
    let is_beside =
        |it: &Column| matches!(it.need, Need::Unused | Need::Blank) && it.name().is_empty();
    while columns.len() > 1 && columns.last().is_some_and(is_beside) {
        columns.pop();
    }
    columns
}

/// The line that finds the header at `head`, by the names that are likeliest to last.
pub(super) fn title(sheet: &Sheet, head: Span, columns: &[Column], fate: Fate) -> Option<Title> {
    let is_lasting =
        |it: &Column| matches!(it.need, Need::Kept | Need::Renamed) && !is_changing(&it.name());
    let named = columns.iter().filter(|it| !it.name().is_empty());
    let (mut landmarks, others): (Vec<&Column>, Vec<&Column>) =
        named.partition(|it| is_lasting(it));
    landmarks.truncate(MOST_LANDMARKS);
    landmarks.extend(others.iter().take(3usize.saturating_sub(landmarks.len())));
    let landmark = |column: &Column| Column {
        parts: column.parts.iter().map(|it| trim(it).into()).collect(),
        need: Need::Kept,
    };
    let landmarks: Vec<Column> = landmarks.into_iter().map(landmark).collect();
    (!landmarks.is_empty()).then(|| Title::of(sheet, head.first, landmarks, fate))
}

/// The lines of the title that `steps` read, if that is all that they need of it. `None` if one
/// searches the title, or depends on it in some other way.
pub(super) fn lines_read(sheet: &Sheet, head: Span, steps: &[Step]) -> Option<Vec<TitleLine>> {
    let (start, mut lines) = (sheet.table(), Vec::new());
    for step in steps {
        let first = head::follow(Some(head), start, &step.before)?.first;
        let mut runs_through = false;
        step.edit
            .with_places(|place| runs_through |= matches!(place, Place::Along(..)));
        let is_harmless = match step.deletion(Dimension::Row) {
            Some(selection) => matches!(
                selection,
                Selection::Listed(_) | Selection::After(_) | Selection::From(_)
            ),
            None => !step.picks_rows() && !matches!(step.edit.movement(), Movement::ByContent),
        };
        let rects = step.rects();
        if !is_harmless || (runs_through && rects.iter().any(|it| it.rows.first < first)) {
            return None;
        }
        let read = match (step.edit.as_operation::<CopyRange>(), step.edit.is_guard()) {
            (None, false) => continue,
            _ => *rects.first()?,
        };
        if read.rows.first >= first {
            continue;
        }
        let row = moved(Dimension::Row, read.rows.first, &step.before, start)?;
        let col = moved(Dimension::Col, read.cols.first, &step.before, start)?;
        let line = TitleLine::at(sheet, Cell { row, col }, head.first);
        lines.push(line.filter(|_| read.area() == 1)?);
    }
    Some(lines)
}

/// Whether an `EXPECT` of the user's is about the names in the file.
pub(super) fn guards_names(start: &Table, head: Span, steps: &[Step]) -> bool {
    steps.iter().any(|step| {
        let rows = head::follow(Some(head), start, &step.before).unwrap_or(head);
        match step.edit.as_operation::<Guard>() {
            Some(
                Guard::Header(_)
                | Guard::Has(..)
                | Guard::Starts(..)
                | Guard::Count(_, Dimension::Col, _),
            ) => true,
            Some(_) => step.stays_above(rows.last) && !step.stays_above(rows.first - 1),
            None => false,
        }
    })
}
