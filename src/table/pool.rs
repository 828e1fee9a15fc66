//! Every text and style of a session, stored once and named by a small number.

use std::cell::{Ref, RefCell};
use std::hash::BuildHasher;
use std::num::NonZeroU32;
use std::rc::Rc;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::error::EditError;
use super::new_lines::IdCounter;
use crate::text::EMPTY;

/// The longest value, in characters.
pub(crate) const MAX_VALUE: usize = 32_767;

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
#[derive(Default)]
pub(crate) struct Texts {
    joined: String,
    /// Where each text lies in `joined`.
    places: Vec<std::ops::Range<usize>>,
    ids: HashTable<(Digest, TextId)>,
    hasher: RandomState,
}

/// A short text itself, or else its hash. Most values are short, and finding one then reads no
/// memory but the table's. Growing the table never does.
#[derive(Clone, Copy, PartialEq)]
struct Digest([u32; 3]);

impl Digest {
    const LONGEST_WHOLE: usize = 11;

    #[inline]
    fn of(text: &[u8], hasher: &RandomState) -> Digest {
        let length = text.len();
        let four = |at: usize| {
            text[at..]
                .first_chunk()
                .copied()
                .map_or(0, u32::from_le_bytes)
        };
        let tag = (length as u32) << 24;
        Digest(match length {
            // The reads overlap, and with the length they still tell every byte.
            ..4 => [
                text[0].into(),
                text[length / 2].into(),
                u32::from(text[length - 1]) | tag,
            ],
            4..=Digest::LONGEST_WHOLE => [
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

    #[inline]
    fn hash(self, hasher: &RandomState) -> u64 {
        hasher.hash_one((u64::from(self.0[0]) << 32 | u64::from(self.0[1]), self.0[2]))
    }
}

impl Texts {
    #[inline]
    pub(crate) fn intern(&mut self, text: &str) -> Result<Value, EditError> {
        if text.is_empty() {
            return Ok(None);
        }
        let digest = Digest::of(text.as_bytes(), &self.hasher);
        let is_it = |&(other, id): &(Digest, TextId)| {
            other == digest && (text.len() <= Digest::LONGEST_WHOLE || self.get(id) == text)
        };
        match self.ids.find(digest.hash(&self.hasher), is_it) {
            Some(&(_, id)) => Ok(Some(id)),
            None => self.add(text, digest).map(Some),
        }
    }

    /// Interns many texts, none of them empty or too long.
    pub(crate) fn intern_all<'a>(&mut self, texts: impl Iterator<Item = &'a str>) -> Vec<TextId> {
        texts.filter_map(|text| self.intern(text).ok()?).collect()
    }

    #[inline(never)]
    fn add(&mut self, text: &str, digest: Digest) -> Result<TextId, EditError> {
        EditError::check_length(text)?;
        let id = TextId::from_index(self.places.len() as u32);
        self.places
            .push(self.joined.len()..self.joined.len() + text.len());
        self.joined.push_str(text);
        self.ids
            .insert_unique(digest.hash(&self.hasher), (digest, id), |(digest, _)| {
                digest.hash(&self.hasher)
            });
        Ok(id)
    }

    #[inline]
    pub(crate) fn get(&self, id: TextId) -> &str {
        &self.joined[self.places[id.index() as usize].clone()]
    }

    /// The text of a value, which is `""` for an empty cell.
    #[inline]
    pub(crate) fn of(&self, value: Value) -> &str {
        value.map_or("", |id| self.get(id))
    }

    /// A value as `PRINT` gives it.
    #[inline]
    pub(crate) fn printed(&self, value: Value) -> &str {
        value.map_or(EMPTY, |id| self.get(id))
    }

    pub(crate) fn len(&self) -> usize {
        self.places.len()
    }

    /// Every text, by index.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        self.places.iter().map(|place| &self.joined[place.clone()])
    }
}

/// What a workbook said a value was. It matters only when a workbook is written again.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Default)]
pub(crate) enum Style {
    /// Nothing is known: the value was typed, or read from delimited text.
    #[default]
    Untyped,
    /// Text, though it may look like a number.
    Text,
    Boolean,
    /// A number with its format code, which is empty if there is none.
    Number(String),
    /// A date, time or duration with its format code, which is empty if there is none.
    Moment(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub(crate) struct StyleId(pub(crate) u16);

/// A set of styles that only grows. [`Style::Untyped`] has the default id.
#[derive(Clone)]
pub(crate) struct Styles {
    list: Vec<Style>,
    ids: foldhash::HashMap<Style, StyleId>,
}

impl Default for Styles {
    fn default() -> Self {
        Styles {
            list: vec![Style::Untyped],
            ids: [(Style::Untyped, StyleId::default())].into_iter().collect(),
        }
    }
}

impl Styles {
    /// Past 65,536 styles, more than a workbook can hold, a new one is taken as untyped.
    pub(crate) fn intern(&mut self, style: &Style) -> StyleId {
        if let Some(&id) = self.ids.get(style) {
            return id;
        }
        let Ok(id) = self.list.len().try_into().map(StyleId) else {
            return StyleId::default();
        };
        self.list.push(style.clone());
        self.ids.insert(style.clone(), id);
        id
    }

    /// Every style, by id.
    pub(crate) fn list(&self) -> &[Style] {
        &self.list
    }
}

/// The texts and styles that all snapshots of a session share. Adding to it changes no snapshot.
#[derive(Clone, Default)]
pub(crate) struct Pool(Rc<Shared>);

#[derive(Default)]
struct Shared {
    texts: RefCell<Texts>,
    styles: RefCell<Styles>,
    imports: std::cell::Cell<u64>,
    line_ids: IdCounter,
}

impl Pool {
    #[inline]
    pub(crate) fn intern(&self, text: &str) -> Result<Value, EditError> {
        self.0.texts.borrow_mut().intern(text)
    }

    /// Drop the guard before interning.
    #[inline]
    pub(crate) fn texts(&self) -> Ref<'_, Texts> {
        self.0.texts.borrow()
    }

    /// For a scratch pool, whose texts are to go to another thread.
    pub(crate) fn take_texts(self) -> Texts {
        self.0.texts.take()
    }

    /// A number that no other import of this session has, from 1.
    pub(super) fn next_import(&self) -> u64 {
        self.0.imports.update(|count| count + 1);
        self.0.imports.get()
    }

    pub(crate) fn line_ids(&self) -> &IdCounter {
        &self.0.line_ids
    }

    pub(crate) fn intern_style(&self, style: &Style) -> StyleId {
        self.0.styles.borrow_mut().intern(style)
    }

    pub(crate) fn styles(&self) -> Ref<'_, Styles> {
        self.0.styles.borrow()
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
}
