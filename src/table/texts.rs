//! A set of texts, each stored once and named by a small number.

use std::num::NonZeroU32;
use std::ops::Range;

use super::MAX_TEXT;
use super::error::EditError;
use super::text_index::{Probe, TextIndex};
use crate::base::text::EMPTY;

/// How many texts are sought at a time when there are many.
const AT_ONCE: usize = 256;

/// A text that is not empty. Equal texts have equal ids.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct TextId(NonZeroU32);

/// What a cell shows; `None` is an empty cell.
pub(crate) type Value = Option<TextId>;

impl TextId {
    /// Texts are numbered from 0 as they arrive.
    #[inline]
    pub(crate) fn index(self) -> u32 {
        self.0.get() - 1
    }

    #[inline]
    pub(crate) fn from_index(index: u32) -> TextId {
        TextId(NonZeroU32::MIN.saturating_add(index))
    }
}

/// A set of texts that only grows.
#[derive(Clone)]
pub(crate) struct Texts {
    joined: String,
    /// A 0, and then where each text ends in `joined`.
    bounds: Vec<usize>,
    index: TextIndex,
}

/// Texts end to end, to be interned together.
pub(crate) struct TextBatch {
    joined: String,
    /// A 0, and then where each text ends in `joined`.
    bounds: Vec<usize>,
}

impl Default for TextBatch {
    fn default() -> TextBatch {
        TextBatch::with_room(0, 0)
    }
}

impl TextBatch {
    pub(crate) fn with_room(texts: usize, bytes: usize) -> TextBatch {
        let mut bounds = Vec::with_capacity(texts + 1);
        bounds.push(0);
        let joined = String::with_capacity(bytes);
        TextBatch { joined, bounds }
    }

    /// `text` must not be empty. Its length is for the caller to check.
    #[inline]
    pub(crate) fn push(&mut self, text: &str) {
        self.joined.push_str(text);
        self.bounds.push(self.joined.len());
    }

    #[inline]
    pub(crate) fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline]
    pub(crate) fn bytes(&self) -> usize {
        self.joined.len()
    }
}

impl Default for Texts {
    fn default() -> Texts {
        Texts {
            joined: String::new(),
            bounds: vec![0],
            index: TextIndex::default(),
        }
    }
}

impl Texts {
    #[inline]
    pub(crate) fn intern(&mut self, text: &str) -> Result<Value, EditError> {
        if text.is_empty() {
            return Ok(None);
        }
        let probe = self.index.probe(text.as_bytes(), text.len());
        match self.find(probe, || text) {
            Ok(id) => Ok(Some(id)),
            Err(vacancy) => self.add_checked(text, vacancy).map(Some),
        }
    }

    /// The id of a text, if it is here.
    pub(crate) fn id_of(&self, text: &str) -> Value {
        let probe = self.index.probe(text.as_bytes(), text.len());
        self.find(probe, || text).ok()
    }

    /// As [`Texts::intern`] for each, and several times as fast when there are very many.
    pub(crate) fn intern_batch(&mut self, batch: &TextBatch) -> Vec<TextId> {
        let TextBatch { joined, bounds } = batch;
        let count = batch.count();
        let mut ids = Vec::with_capacity(count);
        let mut probes = [Probe::default(); AT_ONCE];
        for first in (0..count).step_by(AT_ONCE) {
            let probes = &mut probes[..AT_ONCE.min(count - first)];
            self.index.make_room(self.len() + probes.len());
            for (at, probe) in (first..).zip(probes.iter_mut()) {
                let (start, end) = (bounds[at], bounds[at + 1]);
                *probe = self.index.probe(&joined.as_bytes()[start..], end - start);
            }
            self.index.fetch(probes);
            for (at, &probe) in (first..).zip(probes.iter()) {
                let text = || &joined[bounds[at]..bounds[at + 1]];
                ids.push(match self.find(probe, text) {
                    Ok(id) => id,
                    Err(vacancy) => self.add(text(), vacancy),
                });
            }
        }
        ids
    }

    /// As [`Texts::intern_batch`]. None of them may be empty or too long.
    pub(crate) fn intern_all<'a>(&mut self, texts: impl Iterator<Item = &'a str>) -> Vec<TextId> {
        let (mut texts, mut ids) = (texts.peekable(), Vec::new());
        while texts.peek().is_some() {
            let mut batch = TextBatch::with_room(AT_ONCE, 16 * AT_ONCE);
            texts.by_ref().take(AT_ONCE).for_each(|it| batch.push(it));
            ids.extend(self.intern_batch(&batch));
        }
        ids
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

    #[inline]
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
        self.index.truncate(self.len() as u32);
    }

    /// Where the text with this number, from 1, lies in `joined`.
    #[inline]
    fn place(&self, number: u32) -> Range<usize> {
        self.bounds[number as usize - 1]..self.bounds[number as usize]
    }

    #[inline]
    fn find<'a>(&self, probe: Probe, text: impl Fn() -> &'a str) -> Result<TextId, Probe> {
        let is_it = |number| self.joined[self.place(number)] == *text();
        let number = self.index.find(probe, is_it)?;
        Ok(TextId::from_index(number - 1))
    }

    #[inline(never)]
    fn add_checked(&mut self, text: &str, vacancy: Probe) -> Result<TextId, EditError> {
        EditError::check_length(text)?;
        let id = self.add(text, vacancy);
        self.index.make_room(self.len() + 1);
        Ok(id)
    }

    #[inline]
    fn add(&mut self, text: &str, vacancy: Probe) -> TextId {
        let id = TextId::from_index(self.len() as u32);
        if self.joined.capacity() - self.joined.len() < text.len() {
            self.grow(text.len());
        }
        self.joined.push_str(text);
        self.bounds.push(self.joined.len());
        self.index.add(vacancy, id.0.get());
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
