//! Joining cells into groups, and dissolving groups.

use smallvec::SmallVec;

use super::Table;
use super::address::Rect;
use super::grid::{GroupId, Slot};
use super::layout::{IdRect, Key};
use super::meter::{Meter, Work};
use super::shape::Shape;
use crate::base::progress::Interrupted;

impl Table {
    pub(super) fn merge(&mut self, first: Key, second: Key) -> Work {
        let (a, b) = (self.grid.get(first), self.grid.get(second));
        if first == second || (a == b && a.group().is_some()) {
            return 1;
        }
        let content = if self.is_vacant(self.own_slot(a)) {
            self.own_slot(b)
        } else {
            self.own_slot(a)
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
                if let Some(merged_rows) = &mut self.merged_rows {
                    merged_rows.add(key.into());
                }
            }
        }
        work
    }

    pub(super) fn join(&mut self, area: &Shape, meter: &mut Meter) -> Result<(), Interrupted> {
        if area.area() == 1 {
            return Ok(());
        }
        let first_value = area
            .rects()
            .iter()
            .filter_map(|&rect| self.first_value(rect))
            .min();
        let content = first_value.map_or(Slot::Empty, |cell| self.own_slot(self.slot(cell)));
        let mut united = None;
        for (group, _) in self.groups_in(area, meter)? {
            let (kept, work) = united.map_or((group, 1), |other| self.unite(other, group));
            meter.add(work)?;
            united = Some(kept);
        }
        let group = united.unwrap_or_else(|| self.groups.create());
        for &rect in area.rects() {
            if united.is_none() {
                self.enlist_all(group, rect, meter)?;
                continue;
            }
            for column in rect.columns() {
                for gap in self.gaps(column, |slot| slot.group().is_some()) {
                    self.enlist_all(group, gap, meter)?;
                }
            }
        }
        self.groups.get_mut(group).content = content;
        Ok(())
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

    pub(super) fn dissolve_all(
        &mut self,
        area: &Shape,
        fill: bool,
        meter: &mut Meter,
    ) -> Result<(), Interrupted> {
        for (group, first) in self.groups_in(area, meter)? {
            let work = match fill {
                true => self.dissolve(group, self.groups.get(group).content),
                false => self.unmerge(self.layout.key(first)),
            };
            meter.add(work)?;
        }
        Ok(())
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
    pub(super) fn enlist_all(
        &mut self,
        group: GroupId,
        rect: Rect,
        meter: &mut Meter,
    ) -> Result<(), Interrupted> {
        for block in self.layout.blocks(rect) {
            meter.add(block.0.area())?;
            self.enlist(group, block);
            if let Some(merged_rows) = &mut self.merged_rows {
                merged_rows.add(block);
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn enlist(&mut self, group: GroupId, block: IdRect) {
        self.grid.fill(block, Slot::Member(group));
        self.groups.get_mut(group).add(block);
    }

    /// Moves the smaller group into the larger, so that no cell moves more than a logarithm of times.
    fn unite(&mut self, a: GroupId, b: GroupId) -> (GroupId, Work) {
        let (kept, gone) = if self.groups.get(a).size >= self.groups.get(b).size {
            (a, b)
        } else {
            (b, a)
        };
        let mut moved = SmallVec::<[IdRect; 16]>::new();
        self.groups.dissolve(gone, |block| moved.push(block));
        for &block in &moved {
            self.enlist(kept, block);
        }
        (kept, moved.len() as Work)
    }
}
