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

    /// In the order in which their texts came.
    pub(crate) fn items(&self) -> &[T] {
        &self.items
    }
}
