//! Stable ids for the rows, or the columns, of a table.
//!
//! Cells are stored by id, so inserting, deleting or reordering lines moves none of them, and the
//! same line can be found again in another snapshot.
//!
//! ```text
//! position  1  2  3  4  5 ...
//! id        1  2  3  4  5 ...     a new table
//! id        1  3  4  5  6 ...     after DELETE ROW 2
//! id        1  3  N  4  5 ...     after INSERT ROW 3, where N is a new id
//! ```
//!
//! A filter or a sort leaves up to a million runs of consecutive ids. They are kept in chunks that
//! snapshots share, so a small edit copies one chunk and the list of chunks.

mod chunk;
mod comparison;
mod index;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use smallvec::SmallVec;

use super::address::Span;
use chunk::Chunk;
pub(super) use comparison::AxisComparison;
use index::ChunkIndex;

/// The lines of a new table have the ids below this one, and inserted lines have the others.
pub(super) const FIRST_NEW_ID: u32 = 1 << 31;

/// Lines that are consecutive in both position and id.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Stretch {
    pub(super) positions: Span,
    pub(super) ids: Span,
}

impl Stretch {
    /// The positions of some of this stretch's ids.
    pub(super) fn positions_of(self, ids: Span) -> Span {
        ids.moved_to(self.positions.first + (ids.first - self.ids.first))
    }

    /// The part that stands at `positions`, if any does.
    pub(super) fn at(self, positions: Span) -> Option<Stretch> {
        let positions = self.positions.overlap(positions)?;
        let ids = positions.moved_to(self.ids.first + (positions.first - self.positions.first));
        Some(Stretch { positions, ids })
    }

    /// The part that has `ids`, if any does.
    pub(super) fn with_ids(self, ids: Span) -> Option<Stretch> {
        let ids = self.ids.overlap(ids)?;
        Some(Stretch {
            positions: self.positions_of(ids),
            ids,
        })
    }
}

/// The lines of one dimension, in order. It runs on far past the table's size.
#[derive(Clone)]
pub(super) struct Axis {
    /// The first stretch. Until a line is moved it is the only one, and nothing else is read.
    head: Stretch,
    order: Rc<ChunkList>,
}

#[derive(Clone)]
struct ChunkList {
    chunks: Vec<Rc<Chunk>>,
    /// The last position of each chunk.
    ends: Vec<u32>,
    /// Built when a line is first sought by its id, and kept up from then on.
    index: OnceCell<ChunkIndex>,
}

impl Default for Axis {
    fn default() -> Self {
        let all = Span::between(1, FIRST_NEW_ID - 1);
        let order = ChunkList {
            chunks: Chunk::split(&[all]),
            ends: vec![all.last],
            index: OnceCell::new(),
        };
        Axis {
            head: Stretch {
                positions: all,
                ids: all,
            },
            order: Rc::new(order),
        }
    }
}

impl PartialEq for Axis {
    fn eq(&self, other: &Axis) -> bool {
        let Some((ours, theirs)) = self.unshared_positions(other) else {
            return true;
        };
        ours == theirs && self.id_runs(ours) == other.id_runs(theirs)
    }
}

impl Axis {
    /// The id at a position, or 0 if there is no such position.
    #[inline]
    pub(super) fn id(&self, position: u32) -> u32 {
        if self.head.positions.contains(position) {
            return self.head.ids.first + (position - 1);
        }
        self.stretch_at(position).map_or(0, |stretch| {
            stretch.ids.first + (position - stretch.positions.first)
        })
    }

    /// The whole stretch around a position.
    #[inline(never)]
    pub(super) fn stretch_at(&self, position: u32) -> Option<Stretch> {
        let chunk = self.chunk_at(position);
        self.order
            .chunks
            .get(chunk)?
            .around(self.start_of(chunk), Span::one(position))
            .next()
    }

    /// How many positions there are.
    pub(super) fn len(&self) -> u32 {
        self.order.ends.last().copied().unwrap_or(0)
    }

    /// The lines at `positions`, in order.
    pub(super) fn stretches(
        &self,
        positions: Span,
    ) -> impl DoubleEndedIterator<Item = Stretch> + Clone {
        self.chunks_at(positions)
            .flat_map(move |chunk| self.order.chunks[chunk].around(self.start_of(chunk), positions))
            .filter_map(move |stretch| stretch.at(positions))
    }

    /// The id at each of `positions`.
    pub(super) fn ids(&self, positions: Span) -> Vec<u32> {
        let mut ids = Vec::with_capacity(positions.len() as usize);
        self.stretches(positions)
            .for_each(|stretch| ids.extend(stretch.ids.iter()));
        ids
    }

    /// A measure of how many stretches `positions` has: it is 1 for up to a hundred or so.
    pub(super) fn chunk_count(&self, positions: Span) -> usize {
        self.chunks_at(positions).len()
    }

    /// The ids at ascending `positions`, sorted and in as few spans as they allow. Work that does
    /// not depend on the order of lines goes by these, which is the order that cells are stored in.
    pub(super) fn sorted_ids(&self, positions: &[Span]) -> Vec<Span> {
        let stretches = positions.iter().flat_map(|&span| self.stretches(span));
        Span::union(stretches.map(|stretch| stretch.ids).collect())
    }

    /// Where those of `ids` that are still here stand, by ascending id.
    pub(super) fn find(&self, ids: Span) -> SmallVec<[Stretch; 2]> {
        let mut found: SmallVec<[Stretch; 2]> = SmallVec::new();
        let mut search = |chunk: usize, ids: Span| {
            if let Some(runs) = self.order.chunks.get(chunk) {
                runs.find(self.start_of(chunk), ids, &mut found);
            }
        };
        if self.order.chunks.len() == 1 {
            search(0, ids);
        } else {
            self.order
                .index
                .get_or_init(|| ChunkIndex::of(&self.order.chunks))
                .visit_chunks(ids, search);
        }
        found.sort_unstable_by_key(|stretch| stretch.ids.first);
        found
    }

    pub(super) fn position(&self, id: u32) -> Option<u32> {
        if let Some(stretch) = self.head.with_ids(Span::one(id)) {
            return Some(stretch.positions.first);
        }
        self.find(Span::one(id))
            .first()
            .map(|stretch| stretch.positions.first)
    }

    /// Roughly how many slots' worth of memory this axis takes that `other` does not share.
    pub(super) fn footprint_beside(&self, other: &Axis) -> u64 {
        let Some((unshared, _)) = self.unshared_positions(other) else {
            return 0;
        };
        (self.order.chunks.len() * 2 + self.chunk_count(unshared) * 96) as u64
    }

    /// Puts lines with `ids`, which must not be here, before the line at `before`.
    pub(super) fn insert(&mut self, before: u32, ids: &[Span]) {
        let mut runs = ids.to_vec();
        runs.push(Span::one(self.id(before)));
        self.rewrite(Span::one(before), runs, ids);
    }

    /// Removes the lines at `positions`, which ascend and do not overlap.
    pub(super) fn delete(&mut self, positions: &[Span]) {
        let (Some(first), Some(last)) = (positions.first(), positions.last()) else {
            return;
        };
        let window = Span::between(first.first, last.last);
        self.arrange(window, &window.gaps(positions.iter().copied()));
    }

    /// Makes the lines at `positions`, in that order, all that is left of those in `window`.
    pub(super) fn arrange(&mut self, window: Span, positions: &[Span]) {
        let runs = if positions.len() > window.len() as usize / 16 {
            // A sort or a filter. Reading every id once is quicker than seeking so many.
            let all = self.ids(window);
            let ids = positions
                .iter()
                .flat_map(|span| span.iter())
                .map(|position| all[(position - window.first) as usize]);
            Span::coalesce(ids.map(Span::one))
        } else {
            let stretches = positions.iter().flat_map(|&span| self.stretches(span));
            stretches.map(|stretch| stretch.ids).collect()
        };
        self.rewrite(window, runs, &[]);
    }

    /// Puts `runs` of ids in place of the lines in `window`. Those in `added` are new here.
    fn rewrite(&mut self, window: Span, runs: Vec<Span>, added: &[Span]) {
        let old = self.chunks_at(window);
        let (start, end) = (self.start_of(old.start), self.start_of(old.end));
        let kept = |first: u32, last: u32| {
            let stretches = Span::new(first, last)
                .into_iter()
                .flat_map(|span| self.stretches(span));
            stretches.map(|stretch| stretch.ids)
        };
        let all = kept(start + 1, window.first - 1)
            .chain(runs)
            .chain(kept(window.last + 1, end));
        let new = Chunk::split(&Span::coalesce(all));

        let order = Rc::make_mut(&mut self.order);
        if let Some(mut index) = order.index.take()
            && new.len() <= ChunkIndex::MOST_CHUNKS_UPDATED
        {
            index.replace(old.clone(), &new, added);
            order.index = index.into();
        }
        let mut new_end = start;
        let mut ends = Vec::with_capacity(new.len());
        for chunk in &new {
            new_end += chunk.len();
            ends.push(new_end);
        }
        for later in &mut order.ends[old.end..] {
            *later = *later - end + new_end;
        }
        order.ends.splice(old.clone(), ends);
        order.chunks.splice(old, new);
        self.head = self.stretch_at(1).unwrap_or(self.head);
    }

    /// The positions at which the two axes may differ, here and in `other`. Chunks that they share at
    /// the start and at the end are left out, but one always remains. `None` if they are one list.
    fn unshared_positions(&self, other: &Axis) -> Option<(Span, Span)> {
        if Rc::ptr_eq(&self.order, &other.order) {
            return None;
        }
        let (ours, theirs) = (&self.order.chunks, &other.order.chunks);
        let is_shared = |pair: &(&Rc<Chunk>, &Rc<Chunk>)| Rc::ptr_eq(pair.0, pair.1);
        let most = ours.len().min(theirs.len()) - 1;
        let front = ours
            .iter()
            .zip(theirs)
            .take(most)
            .take_while(is_shared)
            .count();
        let back = ours
            .iter()
            .rev()
            .zip(theirs.iter().rev())
            .take(most - front)
            .take_while(is_shared)
            .count();
        let between = |axis: &Axis| {
            Span::between(
                axis.start_of(front) + 1,
                axis.start_of(axis.order.chunks.len() - back),
            )
        };
        Some((between(self), between(other)))
    }

    fn id_runs(&self, positions: Span) -> Vec<Span> {
        Span::coalesce(self.stretches(positions).map(|stretch| stretch.ids))
    }

    fn chunk_at(&self, position: u32) -> usize {
        self.order.ends.partition_point(|&end| end < position)
    }

    fn chunks_at(&self, positions: Span) -> Range<usize> {
        let first = self.chunk_at(positions.first);
        let last = match self.order.ends.get(first) {
            Some(&end) if positions.last <= end => first,
            _ => self.chunk_at(positions.last),
        };
        first..self.order.chunks.len().min(last + 1)
    }

    /// How many positions come before a chunk.
    fn start_of(&self, chunk: usize) -> u32 {
        chunk
            .checked_sub(1)
            .map_or(0, |previous| self.order.ends[previous])
    }
}
