//! Something worked out once for each distinct text, and then looked up for every cell.

use super::pool::Pool;
use super::texts::TextId;

pub(crate) struct TextMap<T> {
    /// For each text of the pool, 0 or one more than the index of its item. The system hands out
    /// zeroed memory lazily, so a small map in a large pool costs next to nothing.
    places: Vec<u32>,
    items: Vec<T>,
}

impl<T> TextMap<T> {
    /// For the texts that are in `pool` now.
    pub(crate) fn new(pool: &Pool) -> TextMap<T> {
        TextMap {
            places: vec![0; pool.texts().len()],
            items: Vec::new(),
        }
    }

    #[inline]
    pub(crate) fn get(&self, text: TextId) -> Option<&T> {
        let place = self.places.get(text.index() as usize)?.checked_sub(1)?;
        self.items.get(place as usize)
    }

    #[inline]
    pub(crate) fn get_or_insert_with(&mut self, text: TextId, make: impl FnOnce() -> T) -> &T {
        let place = &mut self.places[text.index() as usize];
        if *place == 0 {
            self.items.push(make());
            *place = self.items.len() as u32;
        }
        &self.items[*place as usize - 1]
    }

    /// `text` must have no item yet.
    #[inline]
    pub(crate) fn insert(&mut self, text: TextId, item: T) {
        self.items.push(item);
        self.places[text.index() as usize] = self.items.len() as u32;
    }

    /// In the order in which their texts came.
    pub(crate) fn items(&self) -> &[T] {
        &self.items
    }
}

/// Some of the texts of a pool, as one bit for each.
pub(super) struct TextSet(Vec<u64>);

impl TextSet {
    /// For the texts that are in `pool` now.
    pub(super) fn new(pool: &Pool) -> TextSet {
        TextSet(vec![0; pool.texts().len().div_ceil(64)])
    }

    #[inline]
    pub(super) fn extend(&mut self, texts: impl Iterator<Item = TextId>) {
        for text in texts {
            self.0[text.index() as usize / 64] |= 1 << (text.index() % 64);
        }
    }

    pub(super) fn ascending(self) -> Vec<TextId> {
        let mut texts = Vec::new();
        for (word, mut bits) in (0..).zip(self.0) {
            while bits != 0 {
                let bit = bits.trailing_zeros();
                texts.push(TextId::from_index(word * 64 + bit));
                bits ^= 1 << bit;
            }
        }
        texts
    }
}
