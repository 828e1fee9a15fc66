//! Users' text: quoted so that it parses back, made safe for a terminal, and cut to a width.

use std::borrow::Cow;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// The word for no value.
pub(crate) const EMPTY: &str = "EMPTY";

/// The most columns that a value takes within a sentence.
const VALUE_WIDTH: usize = 40;

/// Whether a character could drive a terminal, break a line, or reorder the text around it.
pub(crate) fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` as one word: bare if it can be.
pub(crate) fn quote(text: &str) -> Cow<'_, str> {
    let needs_quotes = text.is_empty()
        || text == EMPTY
        || text.starts_with('"')
        || text.contains(|c: char| c.is_whitespace() || is_unsafe(c));
    if needs_quotes {
        quoted(text).into()
    } else {
        text.into()
    }
}

/// `text` in quotes.
pub(crate) fn quoted(text: &str) -> String {
    let mut word = String::from('"');
    for c in text.chars() {
        if matches!(c, '"' | '\\') || is_unsafe(c) {
            word.extend(c.escape_default());
        } else {
            word.push(c);
        }
    }
    word + "\""
}

/// Whether `path` starts like `C:`, `.\`, `..\` or `\\`. In quotes, such a path has its backslashes as
/// typed, so that the `\n` of `"C:\new files\a.csv"` is no line break.
pub(crate) fn is_windows_path(path: &str) -> bool {
    let has_drive = matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    has_drive
        || [r".\", r"..\", r"\\"]
            .iter()
            .any(|start| path.starts_with(start))
}

/// As [`quote`], for a word that is read as a path.
pub(crate) fn quote_path(path: &str) -> Cow<'_, str> {
    match quote(path) {
        Cow::Owned(_) => quoted_path(path).into(),
        bare => bare,
    }
}

/// As [`quoted`], for a word that is read as a path.
pub(crate) fn quoted_path(path: &str) -> String {
    if is_windows_path(path) && !path.contains(is_unsafe) {
        format!("\"{path}\"")
    } else {
        quoted(path)
    }
}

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

/// `text`, or as much of its end as fits in `most` columns with `…` before it.
pub(crate) fn tail(text: &str, most: usize) -> String {
    let (mut used, mut start) = (0, text.len());
    for (at, grapheme) in text.grapheme_indices(true).rev() {
        used += width(grapheme);
        if used > most {
            return format!("…{}", &text[start..]);
        }
        if used < most {
            start = at;
        }
    }
    text.into()
}

/// `text`, or both its ends with `…` between them.
pub(crate) fn cut_middle(text: &str, most: usize) -> String {
    if cut(text, most) == text {
        return text.into();
    }
    let start = cut(text, most.div_ceil(2));
    let start = start.strip_suffix('…').unwrap_or(&start);
    start.to_owned() + &tail(text, most - width(start))
}

/// `text` with spaces after it, to fill `columns`.
pub(crate) fn pad(text: &str, columns: usize) -> String {
    format!("{text}{}", " ".repeat(columns.saturating_sub(width(text))))
}

/// A value in quotes and in full, or `EMPTY`.
pub(crate) fn whole(value: &str) -> String {
    if value.is_empty() {
        EMPTY.into()
    } else {
        quoted(value)
    }
}

/// A value in quotes and cut short, or `EMPTY`.
pub(crate) fn brief(value: &str) -> String {
    whole(&cut(value, VALUE_WIDTH))
}
