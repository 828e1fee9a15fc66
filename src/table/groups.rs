//! The merged groups of a table: each one's value and members.

use std::rc::Rc;

use super::address::Span;
use super::grid::{GroupId, Slot};
use super::layout::IdRect;
use super::trie::{Trie, unshared};

/// Two or more cells with one value, or a vacant record.
#[derive(Clone, Default)]
pub(super) struct MergeGroup {
    pub(super) content: Slot,
    /// How many members there are; 0 in a vacant record.
    pub(super) size: u64,
    /// The members, in disjoint blocks. A vacant record keeps the allocation for its next use.
    blocks: Option<Rc<Vec<IdRect>>>,
    next_vacant: Option<GroupId>,
}

impl MergeGroup {
    pub(super) fn blocks(&self) -> &[IdRect] {
        self.blocks.as_deref().map_or(&[], Vec::as_slice)
    }

    #[inline(always)]
    pub(super) fn add(&mut self, block: IdRect) {
        self.size += block.0.area();
        unshared(self.blocks.get_or_insert_default()).push(block);
    }

    pub(super) fn set_blocks(&mut self, blocks: Vec<IdRect>) {
        self.size = blocks.iter().map(|block| block.0.area()).sum();
        self.blocks = Some(Rc::new(blocks));
    }

    /// Whether both list the same blocks. Groups with the same members may still list them differently.
    pub(super) fn same_blocks(&self, other: &MergeGroup) -> bool {
        std::ptr::eq(self.blocks(), other.blocks()) || self.blocks() == other.blocks()
    }
}

#[derive(Clone, Default)]
pub(super) struct Groups {
    records: Trie<MergeGroup>,
    used: u32,
    vacant: Option<GroupId>,
    /// What an id that is not in use reads as.
    nothing: MergeGroup,
}

impl Groups {
    #[inline]
    pub(super) fn get(&self, id: GroupId) -> &MergeGroup {
        self.records.get(id.0).unwrap_or(&self.nothing)
    }

    #[inline]
    pub(super) fn get_mut(&mut self, id: GroupId) -> &mut MergeGroup {
        self.records.get_mut(id.0)
    }

    /// Whether no group was ever made, so that no slot names one.
    pub(super) fn is_unused(&self) -> bool {
        self.used == 0
    }

    pub(super) fn is_shared_with(&self, other: &Groups) -> bool {
        self.records.is_shared_with(&other.records)
    }

    pub(super) fn footprint_beside(&self, other: &Groups) -> u64 {
        self.records.footprint_beside(&other.records)
            * (size_of::<MergeGroup>() / size_of::<Slot>()) as u64
    }

    /// A record without members, for the caller to fill.
    pub(super) fn create(&mut self) -> GroupId {
        let Some(id) = self.vacant else {
            self.used += 1;
            return GroupId(self.used - 1);
        };
        self.vacant = self.get(id).next_vacant;
        id
    }

    /// Hands each block of a group to `each`, and vacates its record.
    #[inline]
    pub(super) fn dissolve(&mut self, id: GroupId, mut each: impl FnMut(IdRect)) {
        let next_vacant = self.vacant.replace(id);
        let group = self.get_mut(id);
        for &block in group.blocks() {
            each(block);
        }
        match group.blocks.as_mut().and_then(Rc::get_mut) {
            Some(blocks) if blocks.capacity() <= 64 => blocks.clear(),
            _ => group.blocks = None,
        }
        (group.content, group.size, group.next_vacant) = (Slot::Empty, 0, next_vacant);
    }

    /// Visits the records that the two may not share.
    pub(super) fn compare(
        &self,
        other: &Groups,
        mut visit: impl FnMut(GroupId, &MergeGroup, &MergeGroup),
    ) {
        self.records
            .compare(&other.records, &mut |id, ours, theirs| {
                visit(GroupId(id.first), ours, theirs)
            });
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (GroupId, &MergeGroup)> {
        let records = self.records.runs(Span::EVERYTHING);
        records
            .filter(|(_, group)| group.size > 0)
            .map(|(id, group)| (GroupId(id.first), group))
    }
}
