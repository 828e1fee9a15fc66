//! The rows of a title and of notes, which compare as lines of text whatever column they are in.

use std::borrow::Cow;

use foldhash::HashMap;

use super::parts::ComparedPart;
use super::side::FileSide;
use crate::table::Cell;
use crate::values::compose;

/// The texts that differ, by their indexes on each side, and the pairs of rows that stand for each other.
/// A row that is a note on one side, and one of the `lone` rows of the body on the other, is no change.
pub(super) fn compare(
    sides: &[FileSide; 2],
    parts: &[ComparedPart; 2],
    lone: &mut [Vec<u32>; 2],
) -> (Vec<[Option<u32>; 2]>, Vec<[u32; 2]>) {
    let (mut left, mut same_rows) = ([Vec::new(), Vec::new()], Vec::new());
    let mut by_text: HashMap<Cow<str>, Vec<u32>> = HashMap::default();
    let row = |at: usize, index: u32| parts[at].texts[index as usize].0;
    for (index, (_, text)) in parts[0].texts.iter().enumerate().rev() {
        by_text
            .entry(compose(text.into()))
            .or_default()
            .push(index as u32);
    }
    for (index, (number, text)) in (0..).zip(&parts[1].texts) {
        match by_text.get_mut(&compose(text.into())).and_then(Vec::pop) {
            Some(old) => same_rows.push([row(0, old), *number]),
            None => left[1].push(index),
        }
    }
    left[0] = by_text.into_values().flatten().collect();
    left[0].sort_unstable();
    // A text that is left on one side may be a row of the other side's body, if the readings differ.
    for at in 0..2 {
        if left[at].is_empty() {
            continue;
        }
        let (other, side) = (&parts[1 - at], &sides[1 - at]);
        let mut wanted: HashMap<&str, u32> = left[at]
            .iter()
            .map(|&it| (parts[at].texts[it as usize].1.as_str(), it))
            .collect();
        lone[1 - at].retain(|&index| {
            let cells = other.columns.iter().map(|it| Cell {
                row: other.rows[index as usize],
                col: it.number,
            });
            let found = wanted.remove(side.words(cells).join("  ").as_str());
            left[at].retain(|&it| Some(it) != found);
            found.is_none()
        });
    }
    // What is still left is paired in order: titles with titles, and notes with notes.
    let mut entries = Vec::new();
    for is_title in [true, false] {
        let [old, new] = [0, 1].map(|at| {
            let top = parts[at]
                .header
                .map(|it| it.first)
                .or(parts[at].rows.first().copied());
            Vec::from_iter(
                left[at]
                    .iter()
                    .copied()
                    .filter(|&it| top.is_none_or(|top| row(at, it) < top) == is_title),
            )
        });
        for place in 0..old.len().max(new.len()) {
            let pair = [old.get(place).copied(), new.get(place).copied()];
            same_rows.extend(
                pair[0]
                    .zip(pair[1])
                    .map(|(old, new)| [row(0, old), row(1, new)]),
            );
            entries.push(pair);
        }
    }
    (entries, same_rows)
}
