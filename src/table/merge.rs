//! MERGE and UNMERGE, of two cells and of ranges.

use super::Table;
use super::address::Rect;
use super::apply::Work;
use super::axis::{Block, Key};
use super::grid::{GroupId, Slot};

impl Table {
    pub(super) fn merge(&mut self, first: Key, second: Key) -> Work {
        let (a, b) = (self.grid.get(first), self.grid.get(second));
        if first == second || (a == b && a.group().is_some()) {
            return 1;
        }
        let content = if self.is_vacant(self.content(a)) {
            self.content(b)
        } else {
            self.content(a)
        };
        let (group, work) = match (a.group(), b.group()) {
            (Some(a), Some(b)) => self.unite(a, b),
            (Some(group), None) | (None, Some(group)) => (group, 1),
            (None, None) => (self.groups.create(), 1),
        };
        let record = self.groups.get_mut(group);
        record.content = content;
        for (key, slot) in [(first, a), (second, b)] {
            if slot.group().is_none() {
                record.add(key.into());
                self.grid.set(key, Slot::Member(group));
            }
        }
        work
    }

    pub(super) fn merge_all(&mut self, rect: Rect) -> Work {
        if rect.area() == 1 {
            return 0;
        }
        let content = self
            .first_value(rect)
            .map_or(Slot::Empty, |cell| self.content(self.slot(cell)));
        let mut work = 0;
        let present = self
            .groups_in(rect)
            .into_iter()
            .map(|(group, _)| group)
            .reduce(|a, b| {
                let (united, cost) = self.unite(a, b);
                work += cost;
                united
            });
        let (group, newcomers) = match present {
            Some(group) => (group, self.gaps(rect, |slot| slot.group().is_some())),
            None => (self.groups.create(), vec![rect]),
        };
        newcomers
            .into_iter()
            .for_each(|piece| self.enlist_all(group, piece));
        self.groups.get_mut(group).content = content;
        work
    }

    pub(super) fn unmerge(&mut self, key: Key) -> Work {
        let Some(group) = self.group(key) else {
            return 1;
        };
        let content = self.groups.get(group).content;
        let work = self.dissolve(group, Slot::Empty);
        self.grid.set(key, content);
        work
    }

    pub(super) fn unmerge_all(&mut self, rect: Rect, fill: bool) -> Work {
        let groups = self.groups_in(rect);
        let unmerge = |(group, first)| match fill {
            true => self.dissolve(group, self.groups.get(group).content),
            false => self.unmerge(self.layout.key(first)),
        };
        groups.into_iter().map(unmerge).sum()
    }

    /// Ends a group and leaves `left` in each of its members.
    pub(super) fn dissolve(&mut self, group: GroupId, left: Slot) -> Work {
        let mut work = 0;
        self.groups.dissolve(group, |block| {
            self.grid.fill(block, left);
            work += Work::from(block.0.cols.len());
        });
        work
    }

    /// Adds cells that are in no group.
    pub(super) fn enlist_all(&mut self, group: GroupId, rect: Rect) {
        for block in self.layout.clone().blocks(rect) {
            self.enlist(group, block);
        }
    }

    #[inline]
    fn enlist(&mut self, group: GroupId, block: Block) -> GroupId {
        self.grid.fill(block, Slot::Member(group));
        self.groups.get_mut(group).add(block);
        group
    }

    /// Moves the smaller group into the larger, so that no cell moves more than a logarithm of times.
    fn unite(&mut self, a: GroupId, b: GroupId) -> (GroupId, Work) {
        let (kept, gone) = if self.groups.get(a).size >= self.groups.get(b).size {
            (a, b)
        } else {
            (b, a)
        };
        let mut moved = smallvec::SmallVec::<[Block; 16]>::new();
        self.groups.dissolve(gone, |block| moved.push(block));
        for &block in &moved {
            self.enlist(kept, block);
        }
        (kept, moved.len() as Work)
    }
}
