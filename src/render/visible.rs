//! Values in quotes, with the white space in them made visible.

use crate::base::text::quoted;

/// Stands for a space at either end of a value, or beside another.
const PADDING: char = '␣';

/// `text` in quotes, so written that two texts that differ also look different.
pub(crate) fn visibly(text: &str) -> String {
    let quoted = quoted(text);
    let inner = &quoted[1..quoted.len() - 1];
    let is_plain = |inner: &str| {
        inner.is_ascii() && inner.trim_matches(' ').len() == inner.len() && !inner.contains("  ")
    };
    if is_plain(inner) {
        return quoted;
    }
    let is_between_words = |at: usize| {
        let beside = [
            inner[..at].chars().next_back(),
            inner[at + 1..].chars().next(),
        ];
        !beside.contains(&None) && !beside.contains(&Some(' '))
    };
    let mut shown = String::from('"');
    for (at, c) in inner.char_indices() {
        match c {
            ' ' if is_between_words(at) => shown.push(' '),
            ' ' => shown.push(PADDING),
            _ if c == PADDING || is_unseen(c) => shown.extend(c.escape_unicode()),
            _ => shown.push(c),
        }
    }
    shown + "\""
}

/// White space other than a space, and the characters of no width that are not part of a letter or an emoji.
fn is_unseen(c: char) -> bool {
    c != ' ' && c.is_whitespace()
        || matches!(
            c,
            '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}'
        )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn padding_and_other_spaces_are_seen_and_words_are_left_alone() {
        for (text, shown) in [
            ("fried egg 👨‍👩‍👧", "fried egg 👨‍👩‍👧"),
            (" a  b ", "␣a␣␣b␣"),
            ("a\u{a0}b\u{200b}\t", r"a\u{a0}b\u{200b}\t"),
            ("␣", r"\u{2423}"),
        ] {
            assert_eq!(visibly(text), format!("\"{shown}\""));
        }
    }
}
