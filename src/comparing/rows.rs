//! Which row of one table stands for which row of the other.
//!
//! Equal rows are matched first, wherever they stand. `similar.rs` matches those that are left.

use foldhash::HashMap;

use super::fingerprint::{ColumnPair, Fingerprints, term};
use super::similar::{PairedProfile, RowPrints, match_similar};
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::base::threads::side_by_side;

/// How many rows may have come or gone at one place for the walk to find its way again.
const LOOKAHEAD: usize = 8;
/// A table's first rows, and as many spread over the rest, show what its columns are like.
const SAMPLE: usize = 1000;

/// Rows are given by their indexes in the two bodies.
pub(super) struct RowMatching {
    pub(super) new_for: Vec<Option<u32>>,
    pub(super) old_for: Vec<Option<u32>>,
    /// The cells that differ in matched rows: the new row, and the index of the pair of columns.
    pub(super) changed: Vec<(u32, u32)>,
    /// The indexes of the pairs of columns that tell the rows apart, if some do.
    pub(super) identity: Vec<usize>,
}

impl RowMatching {
    pub(super) fn of(
        prints: &mut [Fingerprints; 2],
        rows: [&[u32]; 2],
        pairs: &[ColumnPair],
        progress: &Progress,
    ) -> Result<RowMatching> {
        let mut matching = RowMatching {
            new_for: vec![None; rows[0].len()],
            old_for: vec![None; rows[1].len()],
            changed: Vec::new(),
            identity: Vec::new(),
        };
        let of_rows = |prints: &mut Fingerprints, at: usize| {
            let mut sums = vec![0u64; rows[at].len()];
            for (column, pair) in pairs
                .iter()
                .enumerate()
                .take_while(|_| progress.check().is_ok())
            {
                prints.visit(pair.lenses[at], rows[at], |row, print| {
                    sums[row] = sums[row].wrapping_add(term(print, column))
                });
            }
            sums
        };
        let [old, new] = prints;
        let sums = side_by_side(|| of_rows(old, 0), || of_rows(new, 1)).map_err(Error::new)?;
        progress.check()?;
        // Tables with no column in common have no row in common.
        if pairs.is_empty() {
            return Ok(matching);
        }
        matching.walk(&sums.0, &sums.1);
        matching.match_moved(&sums.0, &sums.1);
        drop(sums);

        let mut cells_of = |at: usize, indexes: Vec<u32>| {
            RowPrints::of(
                &mut prints[at],
                rows[at],
                indexes,
                pairs.iter().map(|it| it.lenses[at]),
            )
        };
        let profile = PairedProfile::of(
            &[0, 1].map(|at| cells_of(at, sample(rows[at].len()))),
            pairs,
        );
        let left = [
            cells_of(0, unmatched(&matching.new_for).collect()),
            cells_of(1, unmatched(&matching.old_for).collect()),
        ];
        let follows = |old: u32, new: u32| match (old.checked_sub(1), new.checked_sub(1)) {
            (Some(old), Some(new)) => matching.new_for[old as usize] == Some(new),
            (old, new) => old == new,
        };
        for (old, new) in match_similar(&left, &profile, &follows, progress)? {
            let rows = (left[0].indexes[old], left[1].indexes[new]);
            matching.join(rows.0 as usize, rows.1 as usize);
            let cells = (0..).zip(left[0].row(old).iter().zip(left[1].row(new)));
            matching.changed.extend(
                cells
                    .filter(|(_, (a, b))| a != b)
                    .map(|(pair, _)| (rows.1, pair)),
            );
        }
        matching.changed.sort_unstable();
        matching.identity = profile.identity;
        Ok(matching)
    }

    fn join(&mut self, old: usize, new: usize) {
        (self.new_for[old], self.old_for[new]) = (Some(new as u32), Some(old as u32));
    }

    /// Goes down both tables, and matches the equal rows that have kept their order. Most have, and
    /// of several equal rows this takes the one that stands in the right place.
    fn walk(&mut self, old: &[u64], new: &[u64]) {
        let (mut was, mut now) = (0, 0);
        while was < old.len() && now < new.len() {
            if old[was] == new[now] {
                self.join(was, now);
                (was, now) = (was + 1, now + 1);
                continue;
            }
            let mut skips = (1..=LOOKAHEAD).flat_map(|by| [(by, by), (by, 0), (0, by)]);
            let meets = |&(a, b): &(usize, usize)| {
                old.get(was + a)
                    .is_some_and(|row| new.get(now + b) == Some(row))
            };
            let (a, b) = skips.find(meets).unwrap_or((1, 1));
            (was, now) = (was + a, now + b);
        }
    }

    /// Matches the equal rows that are left, each with the first that is free.
    fn match_moved(&mut self, old: &[u64], new: &[u64]) {
        let (mut firsts, mut later) = (HashMap::default(), vec![None; old.len()]);
        for was in unmatched(&self.new_for).rev() {
            later[was as usize] = firsts.insert(old[was as usize], Some(was)).flatten();
        }
        for now in Vec::from_iter(unmatched(&self.old_for)) {
            if let Some(first) = firsts.get_mut(&new[now as usize])
                && let Some(was) = *first
            {
                *first = later[was as usize];
                self.join(was as usize, now as usize);
            }
        }
    }
}

pub(super) fn unmatched(partners: &[Option<u32>]) -> impl DoubleEndedIterator<Item = u32> {
    (0..partners.len() as u32).filter(|&row| partners[row as usize].is_none())
}

/// The indexes of some of so many rows, ascending.
pub(super) fn sample(count: usize) -> Vec<u32> {
    let spread = (SAMPLE..count).step_by(count.div_ceil(SAMPLE).max(1));
    (0..count.min(SAMPLE))
        .chain(spread)
        .map(|it| it as u32)
        .collect()
}
