//! The changes that write values.

use foldhash::HashMap;

use super::Table;
use super::address::{Cell, Dimension, Rect, Span};
use super::change::{Content, Contents};
use super::grid::{GroupId, Slot};
use super::layout::Key;
use super::meter::Meter;
use super::shape::Shape;
use super::stored::Stored;
use crate::base::progress::Interrupted;

impl Table {
    #[inline]
    pub(super) fn update(&mut self, key: Key, content: Content) {
        let content = self.slot_for(content);
        match self.grid.get(key) {
            Slot::Member(group) => self.groups.get_mut(group).content = content,
            _ => self.grid.set(key, content),
        }
    }

    pub(super) fn set(
        &mut self,
        area: &Shape,
        content: Content,
        meter: &mut Meter,
    ) -> Result<(), Interrupted> {
        let slot = self.slot_for(content);
        let groups = self.groups_in(area, meter)?;
        for &(group, _) in &groups {
            self.groups.get_mut(group).content = slot;
        }
        for &rect in area.rects() {
            if groups.is_empty() {
                self.paint(rect, slot, meter)?;
                continue;
            }
            for column in rect.columns() {
                for gap in self.gaps(column, |slot| slot.group().is_some()) {
                    self.paint(gap, slot, meter)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn write(
        &mut self,
        area: &Shape,
        contents: &dyn Contents,
        meter: &mut Meter,
    ) -> Result<(), Interrupted> {
        let mut for_groups: HashMap<GroupId, (Cell, Slot)> = HashMap::default();
        for column in area.rects().iter().flat_map(|rect| rect.columns()) {
            let Cell { row: top, col } = column.top_left();
            meter.add(column.rows.len())?;
            let contents = contents.column(col, column.rows);
            let mut slots: Vec<Slot> = contents
                .into_iter()
                .map(|content| self.slot_for(content))
                .collect();
            let indexes = |rows: Span| (rows.first - top) as usize..=(rows.last - top) as usize;

            for (piece, member) in self.members(column) {
                let slots = &mut slots[indexes(piece.rows)];
                let written = (piece.bottom_right(), slots[slots.len() - 1]);
                let last = for_groups.entry(member).or_insert(written);
                if written.0 > last.0 {
                    *last = written;
                }
                slots.fill(Slot::Member(member));
            }
            let stored = self.grid.column_mut(self.layout.cols.id(col));
            for stretch in self.layout.rows.stretches(column.rows) {
                stored.write(stretch.ids.first, &slots[indexes(stretch.positions)]);
            }
        }
        for (group, (_, slot)) in for_groups {
            self.groups.get_mut(group).content = slot;
        }
        Ok(())
    }

    pub(super) fn convert(
        &mut self,
        area: &Shape,
        convert: &dyn Fn(Content) -> Content,
        meter: &mut Meter,
    ) -> Result<(), Interrupted> {
        for (group, _) in self.groups_in(area, meter)? {
            let slot = self.converted(self.groups.get(group).content, convert);
            if slot != self.groups.get(group).content {
                self.groups.get_mut(group).content = slot;
            }
        }
        let for_empty = self.converted(Slot::Empty, convert);
        for &rect in area.rects() {
            let mut gaps = Vec::new();
            if for_empty != Slot::Empty {
                gaps.extend(
                    rect.columns()
                        .flat_map(|column| self.gaps(column, |slot| !self.is_vacant(slot))),
                );
            }
            self.convert_lone_cells(rect, convert, meter)?;
            for gap in gaps {
                self.paint(gap, for_empty, meter)?;
            }
        }
        Ok(())
    }

    /// Only the leaves in which something changes are copied.
    fn convert_lone_cells(
        &mut self,
        rect: Rect,
        convert: &dyn Fn(Content) -> Content,
        meter: &mut Meter,
    ) -> Result<(), Interrupted> {
        let before = self.clone();
        let mut slots = Vec::new();
        before.visit_stored(rect, meter, |stored| {
            let Stored { col, ids, live, .. } = stored;
            if let [slot] = *stored.slots {
                let new = self.converted_if_lone(slot, convert);
                for rows in ids.parts_in(live).filter(|_| new != slot) {
                    self.grid.column_mut(col).fill(rows, Some(&new));
                }
                return;
            }
            stored.slots.clone_into(&mut slots);
            for index in stored.live_indexes() {
                slots[index] = self.converted_if_lone(slots[index], convert);
            }
            if slots != stored.slots {
                self.grid.column_mut(col).write(ids.first, &slots);
            }
        })
    }

    #[inline]
    fn converted_if_lone(&mut self, slot: Slot, convert: &dyn Fn(Content) -> Content) -> Slot {
        let is_lone_value = slot.group().is_none() && !self.is_vacant(slot);
        if is_lone_value {
            self.converted(slot, convert)
        } else {
            slot
        }
    }

    #[inline]
    fn converted(&mut self, slot: Slot, convert: &dyn Fn(Content) -> Content) -> Slot {
        let old = self.content_in(slot);
        let new = convert(old);
        if new == old { slot } else { self.slot_for(new) }
    }

    pub(super) fn fill(
        &mut self,
        area: &Shape,
        dimension: Dimension,
        meter: &mut Meter,
    ) -> Result<(), Interrupted> {
        for strip in area.strips(dimension) {
            let lines = strip.along(dimension);
            let Some(after_first) = Span::new(lines.first + 1, lines.last) else {
                continue;
            };
            for column in strip.with(dimension, after_first).columns() {
                meter.add(column.rows.len())?;
                for gap in self.gaps(column, |slot| !self.is_vacant(slot)) {
                    self.fill_gap(gap, dimension, meter)?;
                }
            }
        }
        Ok(())
    }

    /// `gap` is a piece of a column.
    fn fill_gap(
        &mut self,
        gap: Rect,
        dimension: Dimension,
        meter: &mut Meter,
    ) -> Result<(), Interrupted> {
        let Cell { row, col } = gap.top_left();
        let sources: Vec<(Rect, Slot)> = match dimension {
            Dimension::Row => vec![(gap, self.slot(Cell { row: row - 1, col }))],
            Dimension::Col => self.scan(gap.with(dimension, Span::one(col - 1))).collect(),
        };
        for (source, slot) in sources {
            self.paint(
                Rect {
                    rows: source.rows,
                    cols: gap.cols,
                },
                self.own_slot(slot),
                meter,
            )?;
        }
        Ok(())
    }

    /// Overwrites the slots of `rect`. The caller keeps the groups in step.
    pub(super) fn paint(
        &mut self,
        rect: Rect,
        slot: Slot,
        meter: &mut Meter,
    ) -> Result<(), Interrupted> {
        if rect.area() == 1 {
            self.grid.set(self.layout.key(rect.top_left()), slot);
            return meter.add(1u32);
        }
        for block in self.layout.blocks(rect) {
            meter.add(block.0.area().min(super::MAX_CELLS))?;
            self.grid.fill(block, slot);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn slot_for(&mut self, content: Content) -> Slot {
        content.value.map_or(Slot::Empty, |text| {
            Slot::Holds(self.aliases.token(text), content.style)
        })
    }
}
