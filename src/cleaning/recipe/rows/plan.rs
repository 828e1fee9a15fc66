//! Sharing a step's rows out among the end of the sheet, the row of units and the rules.

use super::deleted::Deleted;
use super::guards::{self, Deletion};
use super::{ending, units};

/// The deletions that take as many of `rows` as can be said by content, in the order to write them.
pub(super) fn deletions(deleted: &Deleted, rows: &[u32], is_sorted: bool) -> Vec<Deletion> {
    let last = deleted.writer.table.used().rows;
    let from_the_end = rows.iter().rev().zip((1..=last).rev());
    let at_end = from_the_end.take_while(|(a, b)| *a == b).count();
    let (middle, tail) = rows.split_at(rows.len() - at_end);

    let note_width = deleted.note_shape(tail).0;
    let mut full = tail.to_vec();
    full.retain(|&row| deleted.width(row) > note_width);
    let mut seeds = seeds(deleted, middle, &full, note_width);
    let units = units::take(deleted, &mut seeds);
    let rules = deleted.explain(&mut seeds, !is_sorted);
    let is_picked = |row: &u32| rules.iter().any(|rule| rule.has(*row));

    // The end of the sheet starts at the first full row that no rule has taken, or after them all.
    let from = |row: u32| &tail[tail.partition_point(|&other| other < row)..];
    let ending = match full.iter().position(|row| !is_picked(row)) {
        // What a SORT has brought to the end is no landmark.
        Some(_) if is_sorted && !deleted.is_total(full[0]) => None,
        // If that row cannot be told, the total just above it may be.
        Some(index) => full[..=index]
            .iter()
            .rev()
            .take(2)
            .find_map(|&row| Some((row, ending::from_landmark(deleted, from(row))?))),
        None => {
            let notes = from(full.last().map_or(0, |row| row + 1));
            let start = notes.first().map_or(last + 1, |&row| row);
            let is_needed = !notes.is_empty() || deleted.writer.may_get_notes();
            let deletion = is_needed.then(|| ending::after_data(deleted, notes));
            deletion.flatten().map(|deletion| (start, vec![deletion]))
        }
    };
    let (end, mut plan) = ending.unwrap_or_else(|| {
        // Blank rows at the end go out of sight by themselves.
        let seen = tail.iter().rfind(|&&row| deleted.width(row) > 0);
        (seen.or(middle.last()).map_or(0, |row| row + 1), Vec::new())
    });

    let mut left = rows.to_vec();
    left.retain(|row| {
        *row < end && !is_picked(row) && !units.is_some_and(|units| units.contains(*row))
    });
    let more = deleted.explain(&mut left, !is_sorted);
    plan.extend(units.map(|rows| units::deletion(deleted, rows)));
    let rules = rules.into_iter().chain(more);
    plan.extend(rules.map(|rule| guards::for_pointed(deleted, rule)));
    plan
}

/// The rows to draw rules from: those in the `middle`, and those of the `full` rows at the end that
/// only happen to be there, such as the last group's subtotal, or a row of data that was unwanted.
fn seeds(deleted: &Deleted, middle: &[u32], full: &[u32], note_width: u32) -> Vec<u32> {
    let totals = full
        .iter()
        .take_while(|&&row| deleted.is_total(row))
        .count();
    let mut seeds = middle.to_vec();
    if totals == 0 {
        let mut plain = [middle, full].concat();
        plain.retain(|&row| deleted.width(row) > note_width && !deleted.is_total(row));
        let shared = deleted.by_label(&plain, |_| true);
        seeds.extend(shared.into_iter().flat_map(|rule| rule.rows));
        seeds.sort_unstable();
        seeds.dedup();
    } else if totals > 1 && middle.is_empty() {
        seeds.push(full[0]);
    }
    seeds
}
