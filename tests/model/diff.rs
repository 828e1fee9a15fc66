//! What `diff` must list, and what it did list.

use std::collections::BTreeSet;

use crate::places::{address, word};
use crate::table::{Cell, Table};

/// A changed cell: its address (with `old ` before that of a deleted one), and its two values.
pub(crate) type Change = (String, String, String);

/// The cells that have another value in `new`, wherever they stand. A cell that went from a group that
/// is still there, or came into one that was there, is no change.
pub(crate) fn changes(old: &Table, new: &Table) -> BTreeSet<Change> {
    let mut old = if old.origin == new.origin {
        old.clone()
    } else {
        old.named_as(new)
    };
    if old.transposed != new.transposed {
        old.transpose();
    }
    let core = |table: &Table, cell: Cell| -> Vec<Cell> {
        let is_common = |&cell: &Cell| old.place(cell).is_some() && new.place(cell).is_some();
        table.members(cell).into_iter().filter(is_common).collect()
    };
    let was_there = |cell: Cell| {
        let now = core(new, cell);
        now.first()
            .is_some_and(|&first| old.members(first).len() > 1 && core(&old, first) == now)
    };
    let change = |cell: Cell| {
        let (was, is) = (word(&old.value(cell)), word(&new.value(cell)));
        match (old.place(cell), new.place(cell)) {
            _ if was == is => None,
            (Some(at), None) => core(&old, cell)
                .is_empty()
                .then(|| (format!("old {}", address(at)), was, "deleted".into())),
            (None, Some(_)) if was_there(cell) => None,
            (_, at) => Some((address(at?), was, is)),
        }
    };
    old.cells_in_use()
        .chain(new.cells_in_use())
        .filter_map(change)
        .collect()
}

/// The cells of a printed diff, with each range taken apart.
pub(crate) fn listed(diff: &str) -> BTreeSet<Change> {
    let mut changes = BTreeSet::new();
    // A diff makes padding visible.
    let diff = diff.replace('␣', " ");
    for line in diff.lines().filter(|line| !line.starts_with("size")) {
        let Some((left, new)) = line.split_once(" -> ") else {
            continue;
        };
        let (prefix, left) = left
            .strip_prefix("old ")
            .map_or(("", left), |rest| ("old ", rest));
        let (range, old) = left.split_once(' ').unwrap();
        let (first, last) = range.split_once(':').unwrap_or((range, range));
        let ([top, left], [bottom, right]) = (position(first), position(last));
        for at in (top..=bottom).flat_map(|row| (left..=right).map(move |col| [row, col])) {
            assert!(
                changes.insert((
                    format!("{prefix}{}", address(at)),
                    old.trim().into(),
                    new.into()
                )),
                "{diff}"
            );
        }
    }
    changes
}

fn position(address: &str) -> [u32; 2] {
    let (letters, digits) = address.split_at(address.find(|c: char| c.is_ascii_digit()).unwrap());
    [
        digits.parse().unwrap(),
        letters
            .bytes()
            .fold(0, |col, letter| col * 26 + u32::from(letter - b'@')),
    ]
}
