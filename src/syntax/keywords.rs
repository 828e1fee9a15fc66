//! Reading and writing keywords and the values after them, for commands whose words come in a fixed order.

use std::fmt::Display;

use strum::VariantArray;

use super::arguments::Arguments;
use crate::base::error::Result;
use crate::table::{Dimension, Size, Span};

/// An enum whose values are read and written as keywords. It derives the traits that this needs.
pub(crate) trait Keyword: Copy + VariantArray + Into<&'static str> {
    /// Takes the next words if they are those of a value.
    fn take(args: &mut Arguments) -> Result<Option<Self>> {
        for &value in Self::VARIANTS {
            if args.keywords(value.word())? {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }

    fn word(self) -> &'static str {
        self.into()
    }
}

impl<T: Copy + VariantArray + Into<&'static str>> Keyword for T {}

impl Arguments<'_> {
    /// Takes the next words if they are all these keywords, such as `NO DATA`.
    pub(crate) fn keywords(&mut self, keywords: &str) -> Result<bool> {
        let mut ahead = self.clone();
        for keyword in keywords.split(' ') {
            if !ahead.keyword(keyword)? {
                return Ok(false);
            }
        }
        *self = ahead;
        Ok(true)
    }

    /// What `read` takes after these keywords, if they come next.
    pub(crate) fn after<T>(
        &mut self,
        keywords: &str,
        read: fn(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        self.keywords(keywords)?.then(|| read(self)).transpose()
    }

    pub(crate) fn whole_number(&mut self) -> Result<u32> {
        self.number("a number")
    }

    pub(crate) fn text(&mut self) -> Result<String> {
        Ok(self.literal("a text")?.value().into())
    }

    /// All the words that are left.
    pub(crate) fn texts(&mut self) -> Result<Vec<String>> {
        Ok(self.rest()?.iter().map(|it| it.value().into()).collect())
    }

    /// The rows of a header.
    pub(crate) fn header_rows(&mut self) -> Result<Span> {
        let rows = self.lines(Dimension::Row)?.span();
        rows.filter(|rows| rows.first > 0 && rows.last <= Size::MAX.rows)
            .ok_or_else(|| self.missing("rows that are side by side, such as 1:2"))
    }
}

/// The keyword with a space before it, or nothing.
pub(crate) fn flag(keyword: &str, is_set: bool) -> String {
    option(keyword, is_set.then_some("")).trim_end().into()
}

/// The keyword and its value with a space before each, or nothing.
pub(crate) fn option(keyword: &str, value: Option<impl Display>) -> String {
    value.map_or(String::new(), |value| format!(" {keyword} {value}"))
}
