//! The end of the sheet, where it is more than notes and totals: remarks that the anatomy takes
//! for data, or a second table.

use super::checks::Checks;
use super::deleted::{Deleted, all_of, any_cell, deletion};
use super::labels::whole_label;
use crate::cleaning::recipe::script::Action;
use crate::edits::{Guard, Notes, Selection};
use crate::syntax::{Condition, Test};
use crate::table::Dimension;

/// With more full rows than this, what follows a landmark is a second table, of any length.
const MOST_FULL_ROWS: usize = 8;

/// The deletions for the last rows of the sheet, and the first row that they take.
pub(super) fn of(deleted: &Deleted, is_sorted: bool) -> Option<(u32, Vec<Checks>)> {
    let last = deleted.writer.table.used().rows;
    let at_end = deleted
        .rows
        .iter()
        .rev()
        .zip((1..=last).rev())
        .take_while(|(a, b)| *a == b);
    let tail = &deleted.rows[deleted.rows.len() - at_end.count()..];
    let figures = tail.iter().rposition(|&row| deleted.has_figure(row));
    let (full, remarks) = tail.split_at(figures.map_or(0, |last| last + 1));

    // Totals, and rows of one kind that happen to be last, are left to the rules.
    let mut others = full.to_vec();
    others.retain(|&row| deleted.width(row) > 1 && !deleted.is_total(row));
    let is_one_kind = || {
        deleted
            .by_label(&others, |_| true)
            .is_some_and(|rule| others.iter().all(|&row| rule.has(row)))
    };
    let follows_total = others
        .first()
        .is_some_and(|&first| full.iter().any(|&row| row < first && deleted.is_total(row)));
    let is_appendix = (others.len() > 1 || follows_total) && !is_sorted && !is_one_kind();

    let starts = tail
        .iter()
        .enumerate()
        .filter(|(_, row)| deleted.width(**row) > 0)
        .take(3);
    let mut appendix = starts.filter(|_| is_appendix).map(|(at, _)| &tail[at..]);
    let found = appendix.find_map(|rows| from_landmark(deleted, rows));
    let found = found.or_else(|| after_data(deleted, remarks)).or_else(|| {
        let first = remarks.iter().position(|&row| deleted.width(row) > 0)?;
        (!is_sorted && remarks.len() > first + 1)
            .then(|| from_landmark(deleted, &remarks[first..]))?
    });
    let (selection, rows) = found?;
    let mut checks = checks(deleted, &selection, rows);
    checks.action.get_or_insert(deletion(selection));
    Some((rows[0], vec![checks]))
}

/// Picks `rows` by what is in the first of them.
fn from_landmark<'r>(deleted: &Deleted, rows: &'r [u32]) -> Option<(Selection, &'r [u32])> {
    let cols = deleted
        .columns
        .iter()
        .filter(|&&col| col == deleted.leftmost() || !deleted.is_figures(col));
    let labels = cols
        .map(|&col| (col, deleted.text(rows[0], col)))
        .filter(|(_, label)| !label.is_empty());
    let by_label = labels.flat_map(|(col, label)| {
        [Test::like(&label), whole_label(&label)].map(|test| vec![deleted.clause(col, test)])
    });
    let by_gaps = Some(deleted.all_empty(&deleted.gaps(&rows[..1]))).filter(|it| !it.is_empty());
    let mut selections = by_label
        .chain(by_gaps)
        .map(|it| Selection::From(all_of(it)));
    let selection = selections.find(|it| deleted.takes(it).is_some_and(|taken| taken == rows))?;
    Some((selection, rows))
}

/// Picks `rows` as those after the last row of data.
fn after_data<'r>(deleted: &Deleted, rows: &'r [u32]) -> Option<(Selection, &'r [u32])> {
    rows.iter().find(|&&row| deleted.width(row) > 0)?;
    let gaps = deleted
        .gaps(rows)
        .into_iter()
        .map(|col| deleted.clause(col, Test::filled()));
    let filled: Vec<_> = gaps
        .filter(|it| it.place.is_some())
        .take(2)
        .map(|it| vec![it])
        .collect();
    let number = any_cell(Test::number()).alternatives().to_vec();
    let ways = [[filled.clone(), number.clone()].concat(), filled, number];
    let conditions = ways.into_iter().filter(|it| !it.is_empty());
    let mut selections = conditions.map(|it| Selection::After(Condition::new(Dimension::Row, it)));
    let selection = selections.find(|it| deleted.takes(it).is_some_and(|taken| taken == rows))?;
    Some((selection, rows))
}

/// The checks for a `BEFORE`, a `FROM` or an `AFTER` that picks `rows`: it must take no more data
/// than it does here. A `FROM` of nothing but notes and totals may find none.
pub(super) fn checks(deleted: &Deleted, which: &Selection, rows: &[u32]) -> Checks {
    let reading = &deleted.reading;
    let mut full = rows.to_vec();
    full.retain(|&row| deleted.width(row) > 1 && !reading.is_note(row));
    let mut checks = Checks::default();
    if full.len() <= MOST_FULL_ROWS {
        let is_after = matches!(which, Selection::After(_));
        let apart = is_after && rows.first().is_none_or(|&first| reading.is_note(first));
        let notes = Notes {
            width: None,
            except: full.len() as u32,
            apart,
        };
        checks.before.push(Guard::Notes(notes, which.clone()));
    }
    let Selection::From(landmark) = which else {
        return checks;
    };
    let matches = Selection::Where(landmark.clone());
    if full.len() > MOST_FULL_ROWS {
        checks.counted.push(matches);
    } else if let sums = reading.block.adding_up(&full)
        && full
            .iter()
            .all(|row| sums.contains(row) || !deleted.has_figure(*row))
    {
        checks
            .before
            .extend((!full.is_empty()).then_some(Guard::Totals(None, matches)));
        checks.action = Some(Action::End(landmark.clone()));
    }
    checks
}
