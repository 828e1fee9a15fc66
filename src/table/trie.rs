//! A persistent sparse array. A clone shares every node, and a write copies only its own path.

use std::rc::Rc;

use super::address::Span;

const LEAF_BITS: u32 = 6;
const BRANCH_BITS: u32 = 4;
const LEAF: usize = 1 << LEAF_BITS;
const BRANCH: usize = 1 << BRANCH_BITS;

/// An index that was never written reads as `None` or as `T::default()`; callers treat both alike.
#[derive(Clone)]
pub(super) struct Trie<T> {
    root: TrieNode<T>,
    /// The root covers the indexes below `1 << bits`.
    bits: u32,
}

#[derive(Clone)]
enum TrieNode<T> {
    Empty,
    /// One value at these indexes and nothing at the others. This keeps both a lone far cell and
    /// a huge uniform range small.
    Run(Span, T),
    Leaf(Rc<[T; LEAF]>),
    Branch(Rc<[TrieNode<T>; BRANCH]>),
}

/// The indexes that a node covers.
#[derive(Clone, Copy)]
struct NodeSpan {
    base: u64,
    bits: u32,
}

impl NodeSpan {
    /// The part of `span` that lies here.
    fn clip(self, span: Span) -> Option<Span> {
        let first = self.base.max(span.first.into());
        let last = (self.base + (1 << self.bits) - 1).min(span.last.into());
        (first <= last).then_some(Span {
            first: first as u32,
            last: last as u32,
        })
    }

    fn child(self, n: usize) -> NodeSpan {
        let bits = self.bits - BRANCH_BITS;
        NodeSpan {
            base: self.base + ((n as u64) << bits),
            bits,
        }
    }

    /// The children that hold a span that was clipped to this cover.
    fn children(self, span: Span) -> std::ops::RangeInclusive<usize> {
        let bits = self.bits - BRANCH_BITS;
        child_at(span.first, bits)..=child_at(span.last, bits)
    }
}

/// `Rc::make_mut`, with the usual case inlined: every write makes several such calls.
#[inline(always)]
pub(super) fn unshared<T: Clone>(shared: &mut Rc<T>) -> &mut T {
    match Rc::get_mut(shared).is_some() {
        true => Rc::get_mut(shared).expect("it was unique on the line above"),
        false => Rc::make_mut(shared),
    }
}

#[inline]
fn child_at(index: u32, child_bits: u32) -> usize {
    (index >> child_bits) as usize % BRANCH
}

fn in_leaf(span: Span) -> std::ops::RangeInclusive<usize> {
    span.first as usize % LEAF..=span.last as usize % LEAF
}

impl<T> Default for Trie<T> {
    fn default() -> Self {
        Self {
            root: TrieNode::Empty,
            bits: LEAF_BITS,
        }
    }
}

impl<T: Clone + Default> Trie<T> {
    #[inline]
    pub(super) fn get(&self, index: u32) -> Option<&T> {
        if u64::from(index) >> self.bits != 0 {
            return None;
        }
        let (mut node, mut bits) = (&self.root, self.bits);
        loop {
            match node {
                TrieNode::Leaf(items) => return Some(&items[index as usize % LEAF]),
                TrieNode::Branch(children) => {
                    bits -= BRANCH_BITS;
                    node = &children[child_at(index, bits)];
                }
                TrieNode::Run(span, value) => return span.contains(index).then_some(value),
                TrieNode::Empty => return None,
            }
        }
    }

    /// As [`Trie::get`] for each, and quicker where neighbours share a leaf.
    pub(super) fn get_all(&self, indexes: &[u32]) -> Vec<Option<&T>> {
        let (mut number, mut leaf) = (usize::MAX, None);
        let get = |&index: &u32| {
            if index as usize / LEAF != number {
                (number, leaf) = (index as usize / LEAF, self.leaf(index));
            }
            match leaf {
                Some(items) => Some(&items[index as usize % LEAF]),
                None => self.get(index),
            }
        };
        indexes.iter().map(get).collect()
    }

    /// The leaf that has the index, if one does.
    #[inline]
    fn leaf(&self, index: u32) -> Option<&[T; LEAF]> {
        if u64::from(index) >> self.bits != 0 {
            return None;
        }
        let (mut node, mut bits) = (&self.root, self.bits);
        while let TrieNode::Branch(children) = node {
            bits -= BRANCH_BITS;
            node = &children[child_at(index, bits)];
        }
        match node {
            TrieNode::Leaf(items) => Some(items),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn get_mut(&mut self, index: u32) -> &mut T {
        &mut self.leaf_mut(index)[index as usize % LEAF]
    }

    #[inline(always)]
    fn leaf_mut(&mut self, index: u32) -> &mut [T; LEAF] {
        self.reach(index);
        let (mut node, mut bits) = (&mut self.root, self.bits);
        loop {
            match node {
                TrieNode::Leaf(items) => return unshared(items),
                TrieNode::Branch(children) => {
                    bits -= BRANCH_BITS;
                    node = &mut unshared(children)[child_at(index, bits)];
                }
                _ => {
                    *node = node.expanded(NodeSpan {
                        base: u64::from(index) >> bits << bits,
                        bits,
                    })
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, index: u32, value: T) {
        self.reach(index);
        let (mut node, mut bits) = (&mut self.root, self.bits);
        loop {
            match node {
                TrieNode::Leaf(items) => return unshared(items)[index as usize % LEAF] = value,
                TrieNode::Branch(children) => {
                    bits -= BRANCH_BITS;
                    node = &mut unshared(children)[child_at(index, bits)];
                }
                TrieNode::Empty => return *node = TrieNode::Run(Span::one(index), value),
                TrieNode::Run(..) => {
                    *node = node.expanded(NodeSpan {
                        base: u64::from(index) >> bits << bits,
                        bits,
                    })
                }
            }
        }
    }

    /// Writes `value` at every index of `span`, or clears them.
    pub(super) fn fill(&mut self, span: Span, value: Option<&T>) {
        if value.is_some() {
            self.reach(span.last);
        }
        let cover = self.cover();
        self.root.fill(cover, span, value);
    }

    /// Writes `items` at the indexes from `first` on. Defaults go only where something is stored.
    pub(super) fn write(&mut self, mut first: u32, mut items: &[T])
    where
        T: PartialEq,
    {
        while !items.is_empty() {
            let offset = first as usize % LEAF;
            let (part, rest) = items.split_at(items.len().min(LEAF - offset));
            let span = Span::between(first, first + (part.len() as u32 - 1));
            if part.iter().any(|item| *item != T::default()) || self.chunks(span).next().is_some() {
                self.leaf_mut(first)[in_leaf(span)].clone_from_slice(part);
            }
            (first, items) = (span.last.saturating_add(1), rest);
        }
    }

    /// What is stored within `span`, ascending: one item for all the indexes of a chunk, or one for each.
    pub(super) fn chunks(&self, span: Span) -> impl Iterator<Item = (Span, &[T])> {
        let mut rest = Some(span);
        std::iter::from_fn(move || {
            let (found, items) = self.first_chunk(rest?)?;
            rest = found
                .last
                .checked_add(1)
                .and_then(|next| Span::new(next, span.last));
            Some((found, items))
        })
    }

    /// In a full column the span starts in a leaf, and going straight there is much quicker.
    #[inline]
    fn first_chunk(&self, span: Span) -> Option<(Span, &[T])> {
        let Some(items) = self.leaf(span.first) else {
            return self.root.first_chunk(self.cover(), span);
        };
        let last = span.last.min(span.first | (LEAF as u32 - 1));
        let found = Span { last, ..span };
        Some((found, &items[in_leaf(found)]))
    }

    /// The stored values within `span`, ascending. Neighbours may come as one run or as many.
    pub(super) fn runs(&self, span: Span) -> impl Iterator<Item = (Span, &T)> {
        self.chunks(span).flat_map(|(found, items)| {
            let each = if items.len() == 1 {
                found
            } else {
                Span::one(found.first)
            };
            items
                .iter()
                .enumerate()
                .map(move |(n, item)| (each.moved_to(found.first + n as u32), item))
        })
    }

    /// The indexes outside of which nothing is stored.
    pub(super) fn bounds(&self) -> Option<Span> {
        let (first, _) = self.chunks(Span::EVERYTHING).next()?;
        Span::new(first.first, self.last(Span::EVERYTHING, &|_| true)?)
    }

    pub(super) fn is_unwritten(&self) -> bool {
        matches!(self.root, TrieNode::Empty)
    }

    /// Whether both are known to be the same without a look at their items.
    pub(super) fn is_shared_with(&self, other: &Self) -> bool {
        self.root.is_shared_with(&other.root)
    }

    /// The highest index within `span` whose stored value is `wanted`.
    pub(super) fn last(&self, span: Span, wanted: &impl Fn(&T) -> bool) -> Option<u32> {
        self.root.last(self.cover(), span, wanted)
    }

    /// Visits both sides wherever the tries may differ, and skips the nodes that they share.
    pub(super) fn compare(&self, other: &Self, visit: &mut impl FnMut(Span, &T, &T)) {
        let (mut ours, mut theirs) = (self.clone(), other.clone());
        ours.grow(theirs.bits);
        theirs.grow(ours.bits);
        ours.root.compare(&theirs.root, ours.cover(), visit);
    }

    /// Roughly how many items' worth of memory the nodes take that `other` does not share.
    pub(super) fn footprint_beside(&self, other: &Self) -> u64 {
        let (mut ours, mut theirs) = (self.clone(), other.clone());
        ours.grow(theirs.bits);
        theirs.grow(ours.bits);
        ours.root.footprint_beside(&theirs.root)
    }

    fn cover(&self) -> NodeSpan {
        NodeSpan {
            base: 0,
            bits: self.bits,
        }
    }

    #[inline]
    fn reach(&mut self, index: u32) {
        if u64::from(index) >> self.bits != 0 {
            self.grow(u32::BITS - index.leading_zeros());
        }
    }

    #[cold]
    fn grow(&mut self, bits: u32) {
        while self.bits < bits {
            if matches!(self.root, TrieNode::Leaf(_) | TrieNode::Branch(_)) {
                let mut children = [const { TrieNode::Empty }; BRANCH];
                std::mem::swap(&mut children[0], &mut self.root);
                self.root = TrieNode::Branch(Rc::new(children));
            }
            self.bits += BRANCH_BITS;
        }
    }
}

impl<T: Clone + Default> TrieNode<T> {
    /// The same contents as a leaf or a branch.
    #[cold]
    fn expanded(&self, cover: NodeSpan) -> TrieNode<T> {
        let mut node = match self {
            TrieNode::Leaf(_) | TrieNode::Branch(_) => return self.clone(),
            _ if cover.bits == LEAF_BITS => {
                TrieNode::Leaf(Rc::new(std::array::from_fn(|_| T::default())))
            }
            _ => TrieNode::Branch(Rc::new([const { TrieNode::Empty }; BRANCH])),
        };
        if let TrieNode::Run(span, value) = self {
            node.fill_parts(cover, *span, Some(value));
        }
        node
    }

    fn fill(&mut self, cover: NodeSpan, span: Span, value: Option<&T>) {
        let Some(span) = cover.clip(span) else { return };
        let held = match self {
            TrieNode::Empty => Some(span),
            TrieNode::Run(held, _) => Some(*held),
            _ => cover.clip(Span::EVERYTHING),
        };
        if held.is_some_and(|held| span.overlap(held) == Some(held)) {
            *self = value.map_or(TrieNode::Empty, |value| TrieNode::Run(span, value.clone()));
        } else {
            if matches!(self, TrieNode::Run(..)) {
                *self = self.expanded(cover);
            }
            self.fill_parts(cover, span, value);
        }
    }

    fn fill_parts(&mut self, cover: NodeSpan, span: Span, value: Option<&T>) {
        match self {
            TrieNode::Leaf(items) => {
                unshared(items)[in_leaf(span)].fill(value.cloned().unwrap_or_default())
            }
            TrieNode::Branch(children) => {
                let children = unshared(children);
                for n in cover.children(span) {
                    children[n].fill(cover.child(n), span, value);
                }
            }
            TrieNode::Empty | TrieNode::Run(..) => {}
        }
    }

    /// The first run or piece of a leaf within `span`.
    fn first_chunk(&self, cover: NodeSpan, span: Span) -> Option<(Span, &[T])> {
        let span = cover.clip(span)?;
        match self {
            TrieNode::Empty => None,
            TrieNode::Run(held, value) => Some((held.overlap(span)?, std::slice::from_ref(value))),
            TrieNode::Leaf(items) => Some((span, &items[in_leaf(span)])),
            TrieNode::Branch(children) => cover
                .children(span)
                .find_map(|n| children[n].first_chunk(cover.child(n), span)),
        }
    }

    fn last(&self, cover: NodeSpan, span: Span, wanted: &impl Fn(&T) -> bool) -> Option<u32> {
        let span = cover.clip(span)?;
        match self {
            TrieNode::Empty => None,
            TrieNode::Run(held, value) => held
                .overlap(span)
                .filter(|_| wanted(value))
                .map(|found| found.last),
            TrieNode::Leaf(items) => items[in_leaf(span)]
                .iter()
                .rposition(wanted)
                .map(|n| span.first + n as u32),
            TrieNode::Branch(children) => cover
                .children(span)
                .rev()
                .find_map(|n| children[n].last(cover.child(n), span, wanted)),
        }
    }

    fn is_shared_with(&self, other: &Self) -> bool {
        match (self, other) {
            (TrieNode::Empty, TrieNode::Empty) => true,
            (TrieNode::Leaf(ours), TrieNode::Leaf(theirs)) => Rc::ptr_eq(ours, theirs),
            (TrieNode::Branch(ours), TrieNode::Branch(theirs)) => Rc::ptr_eq(ours, theirs),
            _ => false,
        }
    }

    fn compare(&self, other: &Self, cover: NodeSpan, visit: &mut impl FnMut(Span, &T, &T)) {
        match (self, other) {
            _ if self.is_shared_with(other) => {}
            (TrieNode::Empty, TrieNode::Run(span, theirs)) => visit(*span, &T::default(), theirs),
            (TrieNode::Run(span, ours), TrieNode::Empty) => visit(*span, ours, &T::default()),
            (TrieNode::Run(span, ours), TrieNode::Run(same, theirs)) if span == same => {
                visit(*span, ours, theirs)
            }
            (TrieNode::Leaf(ours), TrieNode::Leaf(theirs)) => {
                for n in 0..LEAF {
                    visit(
                        Span::one(cover.base as u32 + n as u32),
                        &ours[n],
                        &theirs[n],
                    );
                }
            }
            (TrieNode::Branch(ours), TrieNode::Branch(theirs)) => {
                for n in 0..BRANCH {
                    ours[n].compare(&theirs[n], cover.child(n), visit);
                }
            }
            _ => self
                .expanded(cover)
                .compare(&other.expanded(cover), cover, visit),
        }
    }

    fn footprint_beside(&self, other: &Self) -> u64 {
        match (self, other) {
            _ if self.is_shared_with(other) => 0,
            (TrieNode::Empty | TrieNode::Run(..), _) => 0,
            (TrieNode::Leaf(_), _) => LEAF as u64,
            (TrieNode::Branch(ours), _) => {
                let child = |n: usize| match other {
                    TrieNode::Branch(theirs) => ours[n].footprint_beside(&theirs[n]),
                    _ => ours[n].footprint_beside(&TrieNode::Empty),
                };
                3 * BRANCH as u64 + (0..BRANCH).map(child).sum::<u64>()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const LENGTH: u32 = 2200;

    fn spread(runs: impl Iterator<Item = (Span, u8)>, base: u32) -> Vec<u8> {
        let mut plain = vec![0; LENGTH as usize];
        for (span, value) in runs.filter(|&(_, value)| value != 0) {
            span.iter()
                .for_each(|index| plain[(index - base) as usize] = value);
        }
        plain
    }

    proptest! {
        #![proptest_config(crate::seeded(100))]

        #[test]
        fn a_trie_is_an_array_whose_clones_never_change(
            base in prop::sample::select(vec![0, 15_000, u32::MAX - (LENGTH - 1)]),
            writes in prop::collection::vec((0..LENGTH, 0..LENGTH, 0..3u8, 0..4), 1..20),
        ) {
            let mut versions = vec![(Trie::<u8>::default(), vec![0; LENGTH as usize])];
            for (a, b, value, way) in writes {
                let (mut trie, mut plain) = versions[versions.len() - 1].clone();
                let span = if way % 3 == 0 { Span::between(a, b) } else { Span::one(a) };
                match way {
                    0 => trie.fill(span.moved_to(base + span.first), Some(&value).filter(|&&value| value != 0)),
                    1 => trie.set(base + a, value),
                    3 => trie.write(base + span.first, &vec![value; span.len() as usize]),
                    _ => *trie.get_mut(base + a) = value,
                }
                plain[span.first as usize..=span.last as usize].fill(value);
                versions.push((trie, plain));
            }
            let (newest, wanted) = &versions[versions.len() - 1];
            for (trie, plain) in &versions {
                prop_assert!((0..LENGTH).map(|index| trie.get(base + index).copied().unwrap_or(0)).eq(plain.iter().copied()));
                prop_assert_eq!(&spread(trie.runs(Span::EVERYTHING).map(|(span, &value)| (span, value)), base), plain);
                let last = plain.iter().rposition(|&value| value == 2).map(|index| base + index as u32);
                prop_assert_eq!(trie.last(Span::EVERYTHING, &|&value| value == 2), last);
                let mut differences = Vec::new();
                trie.compare(newest, &mut |span, ours, theirs| differences.push((span, ours ^ theirs)));
                prop_assert!(spread(differences.into_iter(), base).into_iter().eq(plain.iter().zip(wanted).map(|(a, b)| a ^ b)));
            }
        }
    }
}
