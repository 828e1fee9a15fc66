//! The rows and columns of the table that both sides get: which are left, and in what order.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::changes::claims;
use super::conflict::Disputed;
use super::merge::Merge;
use super::sides::Status;
use super::{OURS, THEIRS};
use crate::table::{Dimension, Span};

impl Merge<'_> {
    /// The ids of the rows and of the columns, in order.
    pub(super) fn lines(&mut self) -> [Vec<Span>; 2] {
        let own = [OURS, THEIRS]
            .map(|side| Dimension::BOTH.map(|dimension| self.own_lines(side, dimension)));
        let mut gone = [OURS, THEIRS]
            .map(|side| [0, 1].map(|index| self.deleted(side, index, &own[side][index])));
        for side in [OURS, THEIRS] {
            self.dispute_deletions(side, &mut gone[side]);
        }
        [0, 1].map(|index| {
            let sides = [OURS, THEIRS].map(|side| {
                let gone = Span::union(gone[side][index].iter().map(|&id| Span::one(id)).collect());
                let ids = self.tables[side].layout().ids(Dimension::BOTH[index]);
                LineOrder::new(
                    ids.into_iter().flat_map(|ids| ids.without(&gone)),
                    &own[side][index],
                )
            });
            self.interleave(index, sides)
        })
    }

    /// The ids of the lines that only this side has, ascending.
    fn own_lines(&self, side: usize, dimension: Dimension) -> Vec<Span> {
        let others = Span::union(self.tables[1 - side].layout().ids(dimension));
        let ids = Span::union(self.tables[side].layout().ids(dimension));
        ids.into_iter()
            .flat_map(|ids| ids.without(&others))
            .collect()
    }

    /// Those of a side's `own` lines that the other has deleted, as opposed to never having had them.
    fn deleted(&self, side: usize, index: usize, own: &[Span]) -> HashSet<u32> {
        let is_deleted = |id: &u32| {
            let claims = claims(
                self.changes
                    .each_ref()
                    .map(|changes| changes.lines[index].get(id).copied()),
            );
            claims[1 - side] && !claims[side]
        };
        own.iter()
            .flat_map(|ids| ids.iter())
            .filter(is_deleted)
            .collect()
    }

    /// Notes a conflict for each cell that a side changed in a line that the other side deleted. If the
    /// side wins conflicts, the line is taken out of `gone`.
    fn dispute_deletions(&mut self, side: usize, gone: &mut [HashSet<u32>; 2]) {
        let mut keys = Vec::new();
        for (&key, &status) in &self.changes[side].cells {
            let is_gone = gone[0].contains(&key.line(Dimension::Row))
                || gone[1].contains(&key.line(Dimension::Col));
            if status == Status::New && is_gone && self.tables[side].cell(key).is_some() {
                keys.push(key);
            }
        }
        for key in keys {
            self.disputed.push(Disputed::Cell(key));
            if self.winner == side {
                gone[0].remove(&key.line(Dimension::Row));
                gone[1].remove(&key.line(Dimension::Col));
            }
        }
    }

    /// The merged order. The lines that both sides have are in the order of the side that changed it.
    /// A line that only one side has stays in front of the shared line that follows it on that side.
    fn interleave(&mut self, index: usize, mut sides: [LineOrder; 2]) -> Vec<Span> {
        let leader = match claims(self.changes.each_ref().map(|changes| changes.order[index])) {
            _ if sides[OURS].shared == sides[THEIRS].shared => OURS,
            [true, false] => OURS,
            [false, true] => THEIRS,
            // Nobody sorted. Several copies inserted lines at one place, and were pulled in different orders.
            [false, false] => self.first,
            [true, true] => {
                self.disputed.push(Disputed::Order(Dimension::BOTH[index]));
                self.winner
            }
        };
        let mut own = std::mem::take(&mut sides[self.first].own);
        for (next, lines) in std::mem::take(&mut sides[1 - self.first].own) {
            own.entry(next).or_default().extend(lines);
        }
        let mut order = Vec::new();
        for &shared in &sides[leader].shared {
            let mut first = shared.first;
            for (&next, lines) in own.range(shared.iter()) {
                order.extend(Span::new(first, next - 1));
                order.extend(lines);
                first = next;
            }
            order.push(Span::between(first, shared.last));
        }
        Span::coalesce(order)
    }
}

/// One side's lines, by id.
struct LineOrder {
    /// Those that both sides have, in this side's order.
    shared: Vec<Span>,
    /// The others, by the shared line that follows them. There always is one, since lines go on far
    /// beyond the size.
    own: BTreeMap<u32, Vec<Span>>,
}

impl LineOrder {
    fn new(lines: impl Iterator<Item = Span>, own_ids: &[Span]) -> LineOrder {
        let (mut shared, mut own, mut waiting) = (Vec::new(), BTreeMap::new(), Vec::new());
        for ids in lines {
            let mut first = ids.first;
            for part in ids.without(own_ids) {
                waiting.extend(Span::new(first, part.first - 1));
                if !waiting.is_empty() {
                    own.insert(part.first, std::mem::take(&mut waiting));
                }
                shared.push(part);
                first = part.last + 1;
            }
            waiting.extend(Span::new(first, ids.last));
        }
        LineOrder {
            shared: Span::coalesce(shared),
            own,
        }
    }
}
