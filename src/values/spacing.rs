//! White space in values, as `TRIM` and the tests of a condition see it.
//!
//! Stored steps rely on these rules, so they are part of the session format and never change.

use std::borrow::Cow;

/// Without U+200B and U+FEFF, with each run of white space as one space, and none at the ends.
pub(crate) fn trim(text: &str) -> Cow<'_, str> {
    if is_plain_ascii(text.as_bytes()) {
        return text.into();
    }
    let stripped = text.trim();
    let is_odd = |c: char| is_invisible(c) || (c.is_whitespace() && c != ' ');
    if !stripped.contains(is_odd) && !stripped.contains("  ") {
        return stripped.into();
    }
    let visible = text.replace(is_invisible, "");
    visible
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .into()
}

/// Whether [`trim`] leaves nothing.
pub(crate) fn is_blank(text: &str) -> bool {
    text.chars().all(|c| c.is_whitespace() || is_invisible(c))
}

/// Whether it has only letters, digits and signs of ASCII, and single spaces between them, as most do.
fn is_plain_ascii(text: &[u8]) -> bool {
    let mut before = b' ';
    let fits = |&byte: &u8| {
        let follows_space = std::mem::replace(&mut before, byte) == b' ';
        byte.is_ascii_graphic() || (byte == b' ' && !follows_space)
    };
    text.iter().all(fits) && before != b' '
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{200b}' | '\u{feff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trimming_leaves_single_spaces_between_words() {
        for (text, trimmed) in [
            ("a b", "a b"),
            ("\u{3000}a \u{a0}\n b\t", "a b"),
            ("\u{feff} a\u{200b}b \u{200b} c", "ab c"),
            (" \u{200b} ", ""),
        ] {
            assert_eq!(trim(text), trimmed);
            assert_eq!(is_blank(text), trimmed.is_empty());
        }
    }
}
