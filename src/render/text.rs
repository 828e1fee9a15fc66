//! Users' text, made safe for a terminal and cut to a width.

use std::borrow::Cow;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::command::{is_unsafe, quoted};
use crate::table::{EMPTY, Texts, Value};

/// The most columns that a value takes within a sentence.
const VALUE_WIDTH: usize = 40;

/// `text` with every character that could drive a terminal written as an escape.
pub(crate) fn escape(text: &str) -> Cow<'_, str> {
    escape_unless(text, |_| false)
}

/// As [`escape`], but lines and tabs stay.
pub(crate) fn escape_block(text: &str) -> Cow<'_, str> {
    escape_unless(text, |c| matches!(c, '\n' | '\t'))
}

fn escape_unless(text: &str, kept: impl Fn(char) -> bool) -> Cow<'_, str> {
    let escaped = |c| is_unsafe(c) && !kept(c);
    if !text.contains(escaped) {
        return text.into();
    }
    text.chars()
        .map(|c| {
            if escaped(c) {
                c.escape_default().collect()
            } else {
                String::from(c)
            }
        })
        .collect()
}

pub(crate) fn width(text: &str) -> usize {
    if text.is_ascii() {
        text.len()
    } else {
        text.graphemes(true).map(str::width).sum()
    }
}

/// `text`, or as much as fits in `most` columns with `…` after it.
pub(crate) fn cut(text: &str, most: usize) -> Cow<'_, str> {
    let (mut used, mut end) = (0, 0);
    for (start, grapheme) in text.grapheme_indices(true) {
        used += grapheme.width();
        if used > most {
            return format!("{}…", &text[..end]).into();
        }
        if used < most {
            end = start + grapheme.len();
        }
    }
    text.into()
}

/// `text` with spaces after it, to fill `columns`.
pub(crate) fn pad(text: &str, columns: usize) -> String {
    format!("{text}{}", " ".repeat(columns.saturating_sub(width(text))))
}

/// A value in quotes and in full, or `EMPTY`.
pub(super) fn whole(value: Value, texts: &Texts) -> String {
    value.map_or(EMPTY.into(), |text| quoted(texts.get(text)))
}

/// A value in quotes and cut short, or `EMPTY`.
pub(super) fn brief(value: Value, texts: &Texts) -> String {
    value.map_or(EMPTY.into(), |text| {
        quoted(&cut(texts.get(text), VALUE_WIDTH))
    })
}
