//! A short list of runs of ids: the part of an axis that a small edit copies.

use std::rc::Rc;

use super::Stretch;
use crate::table::address::Span;

/// A chunk that grows past this many runs is split into chunks of half as many.
const MOST_RUNS: usize = 128;

/// It does not know where it stands: `start` is always how many positions come before it.
pub(super) struct Chunk(Vec<IdRun>);

#[derive(Clone, Copy)]
struct IdRun {
    /// How many of the chunk's lines come before this run.
    offset: u32,
    ids: Span,
}

impl IdRun {
    fn stretch(self, start: u32) -> Stretch {
        Stretch {
            positions: self.ids.moved_to(start + self.offset + 1),
            ids: self.ids,
        }
    }
}

impl Chunk {
    /// The chunks that hold these runs, in order. None is empty.
    pub(super) fn split(runs: &[Span]) -> Vec<Rc<Chunk>> {
        let size = if runs.len() <= MOST_RUNS {
            MOST_RUNS
        } else {
            MOST_RUNS / 2
        };
        runs.chunks(size).map(Chunk::of).map(Rc::new).collect()
    }

    fn of(spans: &[Span]) -> Chunk {
        let mut runs = Vec::with_capacity(spans.len());
        let mut offset = 0;
        for &ids in spans {
            runs.push(IdRun { offset, ids });
            offset += ids.len();
        }
        Chunk(runs)
    }

    /// How many lines it has.
    pub(super) fn len(&self) -> u32 {
        self.0.last().map_or(0, |run| run.offset + run.ids.len())
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = Span> {
        self.0.iter().map(|run| run.ids)
    }

    /// The whole stretches that have one of `positions`.
    pub(super) fn around(
        &self,
        start: u32,
        positions: Span,
    ) -> impl DoubleEndedIterator<Item = Stretch> + Clone {
        let first = self
            .0
            .partition_point(|run| start + run.offset + run.ids.len() < positions.first);
        let runs = &self.0[first..];
        let count = match runs.get(1) {
            Some(second) if start + second.offset >= positions.last => 1,
            _ => runs.partition_point(|run| start + run.offset < positions.last),
        };
        runs[..count].iter().map(move |run| run.stretch(start))
    }

    /// Adds where those of `ids` that are in this chunk stand.
    pub(super) fn find(&self, start: u32, ids: Span, found: &mut impl Extend<Stretch>) {
        for run in &self.0 {
            if run.ids.first <= ids.last && ids.first <= run.ids.last {
                found.extend(run.stretch(start).with_ids(ids));
            }
        }
    }
}
