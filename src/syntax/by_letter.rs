//! The tests of steps that were stored before tests went by what a value means.
//!
//! For them only a plain number or an ISO date has an order, and an `é` that is stored in two parts
//! differs from a whole one. Nothing that is typed goes by these rules.

use std::cmp::Ordering;

use regex::Regex;

use crate::values::period::outline;
use crate::values::{Number, is_iso_date, trim};

#[derive(Debug, Clone)]
pub(super) enum ByLetter {
    /// Trimmed and sorted.
    Among(Vec<String>),
    /// An outline.
    Like(String),
    Pattern(Regex),
    Number(Number),
    Date(String),
}

impl ByLetter {
    /// Whether the text is among its values, like its outline, or has a match of its pattern.
    pub(super) fn finds(&self, text: &str) -> bool {
        match self {
            ByLetter::Among(values) => {
                let text = trim(text);
                values.binary_search_by(|it| it.as_str().cmp(&text)).is_ok()
            }
            ByLetter::Like(wanted) => outline(text) == *wanted,
            ByLetter::Pattern(pattern) => pattern.is_match(text),
            ByLetter::Number(_) | ByLetter::Date(_) => false,
        }
    }

    /// How the text compares with its bound.
    pub(super) fn compare(&self, text: &str) -> Option<Ordering> {
        let text = trim(text);
        match self {
            ByLetter::Number(bound) => Some(Number::parse(&text)?.cmp(bound)),
            ByLetter::Date(bound) => is_iso_date(&text).then(|| (*text).cmp(bound)),
            _ => None,
        }
    }
}
