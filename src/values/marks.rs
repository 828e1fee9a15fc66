//! The marks that statistics put beside a figure, as in `12.5E` and `640²`, or in its place: `..`.
//!
//! Stored steps rely on these rules, so they are part of the session format and never change.

use super::units::Notation;

/// How many characters after the last digit may still belong to the number, as its units do.
const LONGEST_ENDING: usize = 64;

/// A value taken apart into its number and its mark.
#[derive(Debug, PartialEq)]
pub(crate) struct Figure<'a> {
    /// In its plain form. There is none if the mark stands in its place.
    pub(crate) number: Option<String>,
    /// It is empty if there is none.
    pub(crate) mark: &'a str,
}

/// Parts a trimmed text into a number and the mark after it. The number takes as much as it can,
/// so `4.20-` and `12%` have no mark. A text without digits is all mark. `None` if there are digits
/// that make no number, as in `1 to 19` or `<5`.
pub(crate) fn read_figure<'a>(text: &'a str, notation: &Notation) -> Option<Figure<'a>> {
    let through_last_digit = text.trim_end_matches(|c| !is_digit(c)).len();
    if through_last_digit == 0 {
        return Some(Figure {
            number: None,
            mark: text,
        });
    }
    let later = text[through_last_digit..].char_indices();
    let cuts: Vec<usize> = later
        .take(LONGEST_ENDING)
        .map(|(at, _)| through_last_digit + at)
        .collect();
    cuts.into_iter().chain([text.len()]).rev().find_map(|cut| {
        let (number, mark) = text.split_at(cut);
        if is_hyphenated(number, mark) {
            return None;
        }
        Some(Figure {
            number: Some(notation.read(number.trim_end())?),
            mark: mark.trim_start(),
        })
    })
}

/// Whether it is a digit of any script, or a fraction such as `½`, and stands on the line.
pub(crate) fn is_digit(c: char) -> bool {
    c.is_numeric() && !matches!(c, '¹' | '²' | '³' | '⁰' | '⁴'..='⁹')
}

/// Whether a dash that ends `number` leads on to a word or to more dashes, as in `15-year` and
/// `12--`. It is then no minus.
fn is_hyphenated(number: &str, mark: &str) -> bool {
    const DASHES: [char; 2] = ['-', '–'];
    let letters = mark.trim_start().chars().take_while(|c| c.is_alphabetic());
    number.trim_end().ends_with(DASHES) && (mark.starts_with(DASHES) || letters.count() > 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Option<Figure<'_>> {
        read_figure(text, &Notation::new('.', Vec::new()))
    }

    #[test]
    fn the_number_takes_what_it_can_and_the_rest_is_the_mark() {
        for (text, number, mark) in [
            ("12.5E", Some("12.5"), "E"),
            ("640²", Some("640"), "²"),
            ("1,200 (p)", Some("1200"), "(p)"),
            ("(300)*", Some("-300"), "*"),
            ("12% ¹,²", Some("0.12"), "¹,²"),
            ("4.20-", Some("-4.2"), ""),
            ("4.20-E", Some("-4.2"), "E"),
            ("15-year", Some("15"), "-year"),
            ("12--", Some("12"), "--"),
            ("1E3", Some("1000"), ""),
            ("..", None, ".."),
            ("x³", None, "x³"),
            ("-", None, "-"),
        ] {
            let number = number.map(String::from);
            assert_eq!(read(text), Some(Figure { number, mark }), "{text}");
        }
    }

    #[test]
    fn digits_that_make_no_number_are_no_figure() {
        for text in ["1 to 19", "<5", "5½", "640 (1)", "1,5E", "2026-01-02"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
