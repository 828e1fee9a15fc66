//! A set of texts, each stored once and named by a small number.

use std::hash::BuildHasher;
use std::num::NonZeroU32;
use std::ops::Range;

use foldhash::fast::RandomState;

use super::MAX_TEXT;
use super::error::EditError;
use crate::base::text::EMPTY;

/// How many texts are sought at a time when there are many.
const BATCH: usize = 64;

/// A text that is not empty. Equal texts have equal ids.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct TextId(NonZeroU32);

/// What a cell shows; `None` is an empty cell.
pub(crate) type Value = Option<TextId>;

impl TextId {
    /// Texts are numbered from 0 as they arrive.
    pub(crate) fn index(self) -> u32 {
        self.0.get() - 1
    }

    pub(crate) fn from_index(index: u32) -> TextId {
        TextId(NonZeroU32::MIN.saturating_add(index))
    }
}

/// A set of texts that only grows.
///
/// With a million texts, the time goes into waiting for memory. So the index is a plain array with
/// linear probing: unlike a library's table, it lets [`Texts::intern_all`] fetch many entries at once.
#[derive(Clone)]
pub(crate) struct Texts {
    joined: String,
    /// A 0, and then where each text ends in `joined`.
    bounds: Vec<usize>,
    /// Its length is a power of two, and some entries are always vacant.
    index: Vec<Bucket>,
    hasher: RandomState,
}

#[derive(Clone, Copy, Default)]
struct Bucket {
    digest: TextKey,
    id: Option<TextId>,
}

/// A short text itself, or else its hash. Most values are short, and finding one then reads no
/// memory but the index. Growing the index never does.
#[derive(Clone, Copy, PartialEq, Default)]
struct TextKey([u32; 3]);

impl TextKey {
    const LONGEST_WHOLE: usize = 11;

    /// `text` must not be empty.
    #[inline]
    fn of(text: &[u8], hasher: &RandomState) -> TextKey {
        let length = text.len();
        let four = |at: usize| {
            text[at..]
                .first_chunk()
                .copied()
                .map_or(0, u32::from_le_bytes)
        };
        let tag = (length as u32) << 24;
        TextKey(match length {
            // The reads overlap, and with the length they still tell every byte.
            ..4 => [
                text[0].into(),
                text[length / 2].into(),
                u32::from(text[length - 1]) | tag,
            ],
            4..=TextKey::LONGEST_WHOLE => [
                four(0),
                four((length - 4).min(4)),
                four(length - 4) >> 8 | tag,
            ],
            _ => {
                let hash = hasher.hash_one(text);
                [hash as u32, (hash >> 32) as u32, u32::MAX]
            }
        })
    }
}

impl Default for Texts {
    fn default() -> Texts {
        Texts {
            joined: String::new(),
            bounds: vec![0],
            index: vec![Bucket::default(); 16],
            hasher: RandomState::default(),
        }
    }
}

impl Texts {
    #[inline]
    pub(crate) fn intern(&mut self, text: &str) -> Result<Value, EditError> {
        if text.is_empty() {
            return Ok(None);
        }
        let digest = TextKey::of(text.as_bytes(), &self.hasher);
        match self.find(text, digest, self.home(digest)) {
            Ok(id) => Ok(Some(id)),
            Err(vacancy) => self.add_checked(text, digest, vacancy).map(Some),
        }
    }

    /// As [`Texts::intern`] for each, and several times as fast when there are very many. None may
    /// be empty or too long.
    pub(crate) fn intern_all<'a>(
        &mut self,
        mut texts: impl Iterator<Item = &'a str>,
    ) -> Vec<TextId> {
        let mut ids = Vec::with_capacity(texts.size_hint().0);
        let mut batch = Vec::with_capacity(BATCH);
        loop {
            self.make_room(BATCH);
            batch.clear();
            for text in texts.by_ref().take(BATCH) {
                let digest = TextKey::of(text.as_bytes(), &self.hasher);
                batch.push((text, digest, self.home(digest)));
            }
            // Prefetch: these reads do not depend on each other, so the processor makes them all at
            // once, and the searches below find their entries in the cache.
            let taken = batch
                .iter()
                .filter(|&&(.., home)| self.index[home].id.is_some());
            std::hint::black_box(taken.count());
            for &(text, digest, home) in &batch {
                let found = self.find(text, digest, home);
                ids.push(found.unwrap_or_else(|vacancy| self.add(text, digest, vacancy)));
            }
            if batch.len() < BATCH {
                return ids;
            }
        }
    }

    #[inline]
    pub(crate) fn get(&self, id: TextId) -> &str {
        &self.joined[self.place(id.0.get())]
    }

    /// The text of a value, which is `""` for an empty cell.
    #[inline]
    pub(crate) fn of(&self, value: Value) -> &str {
        value.map_or("", |id| self.get(id))
    }

    /// As [`Texts::of`] for each, and faster for texts that lie far apart: no read waits for another.
    pub(crate) fn of_all(&self, values: impl Iterator<Item = Value>) -> impl Iterator<Item = &str> {
        let place = |value: Value| value.map_or(0..0, |id| self.place(id.0.get()));
        let places: Vec<Range<usize>> = values.map(place).collect();
        places.into_iter().map(|place| &self.joined[place])
    }

    /// Each item with the text of its `value`. They are read in batches, by [`Texts::of_all`].
    pub(crate) fn beside<T>(
        &self,
        mut items: impl Iterator<Item = T>,
        value: impl Fn(&T) -> Value,
    ) -> impl Iterator<Item = (T, &str)> {
        const BATCH: usize = 256;
        let next_batch = move || {
            let batch = Vec::from_iter(items.by_ref().take(BATCH));
            let texts = Vec::from_iter(self.of_all(batch.iter().map(&value)));
            (!batch.is_empty()).then(|| batch.into_iter().zip(texts))
        };
        std::iter::from_fn(next_batch).flatten()
    }

    /// A value as `PRINT` gives it.
    #[inline]
    pub(crate) fn printed(&self, value: Value) -> &str {
        value.map_or(EMPTY, |id| self.get(id))
    }

    /// All the texts end to end, for ruling out a search in one pass.
    pub(crate) fn joined(&self) -> &str {
        &self.joined
    }

    pub(crate) fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// Every text, by index.
    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.bounds
            .windows(2)
            .map(|ends| &self.joined[ends[0]..ends[1]])
    }

    /// Forgets all but the first `count` texts.
    pub(super) fn truncate(&mut self, count: usize) {
        self.bounds.truncate(count + 1);
        self.joined.truncate(self.bounds[self.len()]);
        self.joined.shrink_to_fit();
        self.rebuild_index(self.index.len());
    }

    /// Where the text with this number, from 1, lies in `joined`.
    #[inline]
    fn place(&self, number: u32) -> Range<usize> {
        self.bounds[number as usize - 1]..self.bounds[number as usize]
    }

    /// Where the search for a text starts. It goes by the top bits of the hash, so that entries keep
    /// their order as the index grows.
    #[inline]
    fn home(&self, TextKey([a, b, c]): TextKey) -> usize {
        let hash = self.hasher.hash_one((u64::from(a) << 32 | u64::from(b), c));
        (hash >> (u64::BITS - self.index.len().trailing_zeros())) as usize
    }

    /// The text's id, or else the vacant entry where it belongs.
    #[inline]
    fn find(&self, text: &str, digest: TextKey, mut at: usize) -> Result<TextId, usize> {
        loop {
            let entry = self.index[at];
            let id = entry.id.ok_or(at)?;
            if entry.digest == digest
                && (text.len() <= TextKey::LONGEST_WHOLE || self.get(id) == text)
            {
                return Ok(id);
            }
            at = (at + 1) & (self.index.len() - 1);
        }
    }

    #[inline(never)]
    fn add_checked(
        &mut self,
        text: &str,
        digest: TextKey,
        vacancy: usize,
    ) -> Result<TextId, EditError> {
        EditError::check_length(text)?;
        let id = self.add(text, digest, vacancy);
        self.make_room(1);
        Ok(id)
    }

    #[inline]
    fn add(&mut self, text: &str, digest: TextKey, vacancy: usize) -> TextId {
        let id = TextId::from_index(self.len() as u32);
        if self.joined.capacity() - self.joined.len() < text.len() {
            self.grow(text.len());
        }
        self.joined.push_str(text);
        self.bounds.push(self.joined.len());
        self.index[vacancy] = Bucket {
            digest,
            id: Some(id),
        };
        id
    }

    /// Makes room for `more` bytes. A `String` grows by doubling, which near the limit of 1 GiB would ask
    /// for 2 GiB while the old copy is still held. So from about a third of the limit it grows once, to a
    /// little past it: a step is refused only after the batch of texts that passes the limit.
    #[cold]
    fn grow(&mut self, more: usize) {
        const PAST_THE_LIMIT: usize = MAX_TEXT + MAX_TEXT / 16;
        let length = self.joined.len();
        if (PAST_THE_LIMIT / 3..MAX_TEXT).contains(&length) {
            self.joined.reserve_exact(PAST_THE_LIMIT - length);
        }
        self.joined.reserve(more);
    }

    /// A small index stays a quarter full, so that nearly every search ends at its first entry. A
    /// large one is up to three quarters full, to save memory.
    fn make_room(&mut self, more: usize) {
        const LARGE: usize = 1 << 16;
        let capacity = |entries: usize| {
            if entries < LARGE {
                entries / 4
            } else {
                entries / 4 * 3
            }
        };
        while self.len() + more > capacity(self.index.len()) {
            self.rebuild_index(2 * self.index.len());
        }
    }

    fn rebuild_index(&mut self, entries: usize) {
        for entry in std::mem::replace(&mut self.index, vec![Bucket::default(); entries]) {
            if entry
                .id
                .is_some_and(|id| (id.index() as usize) < self.len())
            {
                let mut at = self.home(entry.digest);
                while self.index[at].id.is_some() {
                    at = (at + 1) & (self.index.len() - 1);
                }
                self.index[at] = entry;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_that_differ_in_any_one_byte_or_in_length_stay_apart() {
        let mut texts = Texts::default();
        for length in 1..=20 {
            for odd in 0..=length {
                let text: String = (0..length)
                    .map(|at| if at == odd { 'b' } else { 'a' })
                    .collect();
                let value = texts.intern(&text).unwrap();
                assert_eq!(texts.of(value), text);
                assert_eq!(texts.intern(&text).unwrap(), value);
            }
        }
    }

    #[test]
    fn many_at_once_get_the_ids_that_they_would_get_one_by_one() {
        let mut random = fastrand::Rng::with_seed(1);
        let text = |_| random.u32(..40_000).to_string().repeat(random.usize(1..4));
        let all: Vec<String> = (0..100_000).map(text).collect();
        let (mut together, mut singly) = (Texts::default(), Texts::default());
        let ids = together.intern_all(all.iter().map(String::as_str));
        for (text, &id) in all.iter().zip(&ids) {
            assert_eq!(singly.intern(text), Ok(Some(id)));
            assert_eq!(together.intern(text), Ok(Some(id)));
        }
        assert!(together.of_all(ids.into_iter().map(Some)).eq(&all));
    }
}
