//! Letters that are stored in parts, such as `é` as `e` and an accent. macOS writes names so.
//!
//! Unicode promises that text which is composed today stays so in all later versions.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// In Unicode's composed form, NFC.
pub(crate) fn compose(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(&text) {
        text
    } else {
        text.nfc().collect::<String>().into()
    }
}

/// Whether [`compose`] would join some of its characters into one.
pub(crate) fn is_decomposed(text: &str) -> bool {
    // Every text of an import is asked, so the blocks of the marks that can join are tried first.
    let may_join =
        |c| matches!(c, '\u{300}'..='\u{36f}' | '\u{653}'..='\u{1b35}' | '\u{3099}' | '\u{309a}');
    !text.is_ascii()
        && text.contains(may_join)
        && compose(text.into()).chars().count() < text.chars().count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_in_parts_are_found_and_joined_in_any_script() {
        for (parts, whole) in [
            ("Cafe\u{301}", "Café"),
            ("\u{1109}\u{1165}\u{110b}\u{116e}\u{11af}", "서울"),
            ("\u{30ab}\u{3099}ス", "ガス"),
            ("\u{438}\u{306}", "й"),
        ] {
            assert!(is_decomposed(parts) && !is_decomposed(whole), "{whole}");
            assert_eq!(compose(parts.into()), whole);
        }
        assert!(!is_decomposed("ที่นี่") && !is_decomposed("q\u{301}"));
    }
}
