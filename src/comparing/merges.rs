//! Merged cells in a comparison.

use foldhash::{HashMap, HashSet};

use super::fingerprint::ColumnPair;
use super::parts::ComparedPart;
use super::rows::RowMatching;
use super::side::FileSide;
use crate::table::{Cell, Rect, Shape};

/// The merges that have changed, each as its side and its index there. Only cells that both sides have
/// count, so a merge that grew with an added row has not changed. `same_rows` are the pairs of title
/// and note rows that stand for each other.
pub(super) fn compare(
    sides: &[FileSide; 2],
    parts: &[ComparedPart; 2],
    (pairs, matching): (&[ColumnPair], &RowMatching),
    mut same_rows: Vec<[u32; 2]>,
) -> Vec<(u8, u32)> {
    if sides.iter().all(|side| side.merges.is_empty()) {
        return Vec::new();
    }
    let [old, new] = parts;
    if let Some((was, now)) = old.header.zip(new.header) {
        let words = |at: usize, row: u32| {
            sides[at].words(parts[at].columns.iter().map(|it| Cell {
                row,
                col: it.number,
            }))
        };
        let mut free = now.first..now.last + 1;
        // If the header has gained or lost a row, its rows go by their texts.
        for row in was.iter() {
            let mut later = free.clone();
            if let Some(other) =
                later.find(|&it| was.len() == now.len() || words(0, row) == words(1, it))
            {
                same_rows.push([row, other]);
                free = later;
            }
        }
    }
    let body = old.rows.iter().zip(&matching.new_for);
    same_rows.extend(body.filter_map(|(&row, now)| Some([row, new.rows[(*now)? as usize]])));
    let members = [0, 1].map(|at| {
        let rows: HashMap<u32, u32> = same_rows.iter().map(|it| (it[at], it[1])).collect();
        let cols: HashMap<u32, u32> = pairs
            .iter()
            .map(|it| (it.lenses[at].col, it.lenses[1].col))
            .collect();
        let in_new = |cell: Cell| {
            Some(Cell {
                row: *rows.get(&cell.row)?,
                col: *cols.get(&cell.col)?,
            })
        };
        let members = |group: &Shape| {
            let inside = group
                .rects()
                .iter()
                .filter_map(|&it| it.overlap(parts[at].region?));
            let mut members = Vec::from_iter(inside.flat_map(Rect::cells).filter_map(in_new));
            members.sort_unstable();
            members
        };
        Vec::from_iter(sides[at].merges.iter().map(members))
    });
    let mut entries = Vec::new();
    for at in 0..2 {
        let others: HashSet<&Vec<Cell>> = members[1 - at].iter().collect();
        let lone = (0..)
            .zip(&members[at])
            .filter(|(_, it)| it.len() > 1 && !others.contains(it));
        entries.extend(lone.map(|(index, _)| (at as u8, index)));
    }
    entries
}

/// Tells a change of a merged value once, and not for each of its cells.
pub(super) struct Repeats {
    /// On each side, the index of the group of each merged cell.
    groups: [HashMap<Cell, usize>; 2],
    told: HashSet<[usize; 2]>,
}

impl Repeats {
    pub(super) fn of(sides: &[FileSide; 2], regions: [Option<Rect>; 2]) -> Repeats {
        let groups = [0, 1].map(|at| {
            let mut groups = HashMap::default();
            for (index, group) in sides[at].merges.iter().enumerate() {
                let inside = group
                    .rects()
                    .iter()
                    .filter_map(|it| it.overlap(regions[at]?));
                groups.extend(inside.flat_map(Rect::cells).map(|cell| (cell, index)));
            }
            groups
        });
        Repeats {
            groups,
            told: HashSet::default(),
        }
    }

    pub(super) fn is_first(&mut self, cells: [Cell; 2]) -> bool {
        match [0, 1].map(|at| self.groups[at].get(&cells[at])) {
            [Some(&old), Some(&new)] => self.told.insert([old, new]),
            _ => true,
        }
    }
}
