//! Every text and style of a session, stored once and named by a small number.

use std::cell::{Ref, RefCell};
use std::rc::Rc;

use super::ResultStore;
use super::error::EditError;
use super::new_lines::IdCounter;
use super::texts::{TextBatch, TextId, Texts, Value};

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
pub(crate) struct Pool(Rc<PoolContents>);

#[derive(Default)]
struct PoolContents {
    texts: RefCell<Texts>,
    styles: RefCell<Styles>,
    imports: std::cell::Cell<u64>,
    line_ids: IdCounter,
    results: ResultStore,
    /// The most bytes that the texts may take, while [`Pool::within`] runs.
    ceiling: std::cell::Cell<Option<usize>>,
}

impl Pool {
    #[inline]
    pub(crate) fn intern(&self, text: &str) -> Result<Value, EditError> {
        let value = self.0.texts.borrow_mut().intern(text)?;
        self.check_size().map(|()| value)
    }

    /// Runs `work`, and refuses it any new text past a total of `most` bytes.
    ///
    /// Only new steps run under this limit. Stored ones are replayed without it, so a pool may already
    /// be past it. Work that adds no text is allowed even then.
    pub(crate) fn within<T>(&self, most: usize, work: impl FnOnce() -> T) -> T {
        let ceiling = most.max(self.texts().joined().len());
        let outer = self.0.ceiling.replace(Some(ceiling));
        let result = work();
        self.0.ceiling.set(outer);
        result
    }

    /// If `work` is refused for too much text, this forgets the texts that it added, so that they
    /// leave room for the next step. So `work` must keep none of their ids when it fails.
    pub(crate) fn or_forget<T>(
        &self,
        work: impl FnOnce() -> Result<T, EditError>,
    ) -> Result<T, EditError> {
        let count = self.texts().len();
        let result = work();
        if matches!(result, Err(EditError::TooMuchText)) {
            self.0.texts.borrow_mut().truncate(count);
        }
        result
    }

    #[inline]
    fn check_size(&self) -> Result<(), EditError> {
        match self.0.ceiling.get() {
            Some(ceiling) if self.texts().joined().len() > ceiling => Err(EditError::TooMuchText),
            _ => Ok(()),
        }
    }

    /// Drop the guard before interning.
    #[inline]
    pub(crate) fn texts(&self) -> Ref<'_, Texts> {
        self.0.texts.borrow()
    }

    /// See [`Texts::intern_all`].
    pub(crate) fn intern_all<'a>(
        &self,
        texts: impl Iterator<Item = &'a str>,
    ) -> Result<Vec<TextId>, EditError> {
        let ids = self.0.texts.borrow_mut().intern_all(texts);
        self.check_size().map(|()| ids)
    }

    /// See [`Texts::intern_batch`].
    pub(crate) fn intern_batch(&self, batch: &TextBatch) -> Result<Vec<TextId>, EditError> {
        let ids = self.0.texts.borrow_mut().intern_batch(batch);
        self.check_size().map(|()| ids)
    }

    /// Takes `texts` as they are, with their ids. The pool must have none yet.
    pub(super) fn start_with(&self, texts: Texts) {
        let old = self.0.texts.replace(texts);
        debug_assert_eq!(old.len(), 0);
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

    #[inline]
    pub(crate) fn results(&self) -> &ResultStore {
        &self.0.results
    }

    pub(crate) fn line_ids(&self) -> &IdCounter {
        &self.0.line_ids
    }

    pub(crate) fn intern_style(&self, style: &Style) -> StyleId {
        self.0.styles.borrow_mut().intern(style)
    }

    /// The id here of each style of a sheet, by its id there.
    pub(crate) fn intern_styles(&self, styles: &Styles) -> Vec<StyleId> {
        let list = styles.list().iter();
        list.map(|style| self.intern_style(style)).collect()
    }

    pub(crate) fn styles(&self) -> Ref<'_, Styles> {
        self.0.styles.borrow()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refused_texts_leave_room_and_a_pool_past_the_limit_keeps_what_it_has() {
        let pool = Pool::default();
        let tea = pool.intern("tea").unwrap();
        let add = |texts: &[&str]| {
            pool.within(10, || {
                pool.or_forget(|| pool.intern_all(texts.iter().copied()))
            })
        };
        assert_eq!(add(&["rice", "noodles"]), Err(EditError::TooMuchText));
        assert_eq!(pool.texts().joined(), "tea");
        let ids = add(&["noodles", "tea"]).unwrap();
        assert_eq!((pool.texts().get(ids[0]), Some(ids[1])), ("noodles", tea));

        let stored = pool.intern("a stored step has no limit").unwrap();
        assert_eq!(add(&["a stored step has no limit"]).unwrap().pop(), stored);
        assert_eq!(add(&["rice"]), Err(EditError::TooMuchText));
    }
}
