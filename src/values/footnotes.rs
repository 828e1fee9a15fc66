//! Footnote marks at the end of a value, and the raised characters that most of them are.
//!
//! Stored `TRIM --marks` steps rely on these rules, so they are part of the session format.

use std::ops::Range;

use unicode_normalization::char::decompose_canonical;

use super::spacing::is_blank;

const SUPERSCRIPT_DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// After these, a raised 2 or 3 is a power and no footnote: `km²`, `ft³`, `R²`.
const BASES_OF_POWERS: [&str; 18] = [
    "m", "km", "Km", "KM", "hm", "dam", "dm", "cm", "mm", "µm", "μm", "nm", "Nm", "ft", "yd", "mi",
    "R", "χ",
];
/// These are units only after a number, a slash or a bracket: `9.8 m/s²`, `(in²)`, `40 M²`.
const DOUBTFUL_BASES: [&str; 3] = ["s", "in", "M"];

/// `²` for `2`. Any character that is no digit stays as it is.
pub(crate) fn superscript(c: char) -> char {
    c.to_digit(10)
        .map_or(c, |digit| SUPERSCRIPT_DIGITS[digit as usize])
}

/// `text` with its `raised` bytes moved to the end, their digits as superscripts. So `1 234` with a
/// raised `1` becomes `234¹`, and is no longer taken for 1234.
pub(crate) fn with_raised_last(text: &str, raised: &[Range<usize>]) -> String {
    let (mut level, mut marks) = (String::new(), String::new());
    for (at, c) in text.char_indices() {
        match raised.iter().any(|bytes| bytes.contains(&at)) {
            true => marks.push(superscript(c)),
            false => level.push(c),
        }
    }
    level.trim().to_owned() + marks.trim()
}

/// `text` without the footnote marks at its end, or the white space around them. `raised` gives
/// the bytes that are raised, as `Table::raised` does, and may be empty.
///
/// A mark is a raised character, a superscript such as `²`, or one of `*†‡`. Commas between two
/// marks go with them. A text of nothing but marks stays whole, since a lone `*` stands for a figure.
pub(crate) fn without_marks<'a>(text: &'a str, raised: &[Range<usize>]) -> &'a str {
    if raised.is_empty() && text.ends_with(|c: char| c.is_ascii_alphanumeric()) {
        return text;
    }
    let is_raised =
        |at: usize, c: char| is_superscript(c) || raised.iter().any(|bytes| bytes.contains(&at));
    let mut start = text.len();
    for (at, c) in text.char_indices().rev() {
        if is_space(c) {
            continue;
        } else if is_raised(at, c) && is_power(text, at) {
            break;
        } else if is_raised(at, c) || matches!(c, '*' | '†' | '‡') {
            start = at;
        } else if c != ',' || start == text.len() {
            break;
        }
    }
    let kept = text[..start].trim_end_matches(is_space);
    if start == text.len() || kept.is_empty() {
        text
    } else {
        kept
    }
}

/// Where the `raised` bytes of the text `old` are in `new`, which some edits have made of it.
///
/// White space, letter case and the way that accents are composed do not matter. A run stays raised
/// if nothing has changed from the start of the word before it to the end of the text, or from the
/// start of the text to the end of the run. So the 3 of `..Arson3` is still raised in `ARSON3` and
/// in `..Arson3 (old)`, but not in `Level 3` or in `..Arson30`.
pub(crate) fn raised_after_edit(
    old: &str,
    raised: &[Range<usize>],
    new: &str,
) -> Vec<Range<usize>> {
    if old == new {
        let is_whole = |bytes: &&Range<usize>| old.get((*bytes).clone()).is_some();
        return raised.iter().filter(is_whole).cloned().collect();
    }
    let (before, after) = (letters(old), letters(new));
    let is_same = |(a, b): &(&Letter, &Letter)| a.folded == b.folded;
    let same_start = before.iter().zip(&after).take_while(is_same).count();
    let from_end = before.iter().rev().zip(after.iter().rev());
    let same_end = from_end.take_while(is_same).count();

    let mut moved = Vec::new();
    for bytes in raised {
        // `first..end` are the run's letters in the old text, and `word` is where the word before it starts.
        let first = before.partition_point(|letter| letter.bytes.start < bytes.start);
        let end = before.partition_point(|letter| letter.bytes.start < bytes.end);
        let Some(lead) = old.get(..bytes.start).filter(|_| first < end) else {
            continue;
        };
        let word = lead
            .trim_end_matches(|c: char| !c.is_alphanumeric())
            .trim_end_matches(char::is_alphanumeric)
            .len();
        let from_word = before.len() - before.partition_point(|letter| letter.bytes.start < word);
        let runs_on = |letter: &Letter| new[letter.bytes.end..].starts_with(char::is_alphanumeric);
        let first_now = if end < same_start || (end == same_start && !runs_on(&after[end - 1])) {
            first
        } else if first > 0 && from_word <= same_end {
            after.len() - (before.len() - first)
        } else {
            continue;
        };
        let last_now = first_now + (end - first) - 1;
        moved.push(after[first_now].bytes.start..after[last_now].bytes.end);
    }
    moved
}

/// A character as [`raised_after_edit`] compares it, and the bytes of the one that it is part of.
struct Letter {
    folded: char,
    bytes: Range<usize>,
}

fn letters(text: &str) -> Vec<Letter> {
    let mut letters = Vec::new();
    for (at, c) in text.char_indices().filter(|&(_, c)| !is_space(c)) {
        decompose_canonical(c, |part| {
            letters.extend(part.to_lowercase().map(|folded| Letter {
                folded,
                bytes: at..at + c.len_utf8(),
            }));
        });
    }
    letters
}

/// Whether the character at `at` is a lone 2 or 3 right after a unit.
fn is_power(text: &str, at: usize) -> bool {
    let (lead, mut rest) = (&text[..at], text[at..].chars());
    let is_digit = |c: char| c.is_ascii_digit() || SUPERSCRIPT_DIGITS.contains(&c);
    if !matches!(rest.next(), Some('2' | '3' | '²' | '³')) || rest.next().is_some_and(is_digit) {
        return false;
    }
    // Chinese, Japanese and Korean put no space before a unit, and their letters have no case.
    let before_base = lead.trim_end_matches(|c: char| c.is_lowercase() || c.is_uppercase());
    let base = &lead[before_base.len()..];
    let follows_amount = before_base
        .trim_end()
        .ends_with(|c: char| c.is_ascii_digit() || c == '/' || c == '(');
    BASES_OF_POWERS.contains(&base) || (follows_amount && DOUBTFUL_BASES.contains(&base))
}

/// A character that is raised in any font: a digit, a sign or bracket, or a small letter such as `ᵃ`.
fn is_superscript(c: char) -> bool {
    SUPERSCRIPT_DIGITS.contains(&c) || "⁺⁻⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴾᴿ".contains(c)
}

fn is_space(c: char) -> bool {
    is_blank(c.encode_utf8(&mut [0; 4]))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The text and its raised bytes, from a spelling that has those in braces.
    fn parse(spelled: &str) -> (String, Vec<Range<usize>>) {
        let (mut text, mut raised, mut start) = (String::new(), Vec::new(), 0);
        for c in spelled.chars() {
            match c {
                '{' => start = text.len(),
                '}' => raised.push(start..text.len()),
                _ => text.push(c),
            }
        }
        (text, raised)
    }

    #[test]
    fn marks_go_from_the_end_of_a_value_and_powers_stay() {
        for (spelled, kept) in [
            ("Arson{3}", "Arson"),
            ("Crete{3, 4} ", "Crete"),
            ("Crete {3},{4}", "Crete"),
            ("640²,³", "640"),
            ("2015 *†", "2015"),
            ("Rate{a}*", "Rate"),
            ("Smith,{1}", "Smith,"),
            ("Program{2}", "Program"),
            ("Born in{2}", "Born in"),
            ("40 m{2}", "40 m2"),
            ("per km²*", "per km²"),
            ("면적km{2, 5}", "면적km2"),
            ("9.8 m/s²", "9.8 m/s²"),
            ("40 m{21}", "40 m"),
            ("{1} Provisional", "1 Provisional"),
            ("Level 3", "Level 3"),
            ("a, b, ", "a, b, "),
            ("**", "**"),
            ("{2}", "2"),
        ] {
            let (text, raised) = parse(spelled);
            assert_eq!(without_marks(&text, &raised), kept, "{spelled}");
        }
    }

    #[test]
    fn raised_characters_outlast_edits_that_leave_their_word_alone() {
        for (old, new) in [
            ("  Violent\n crime {3, 4} ", "Violent crime {3, 4}"),
            ("..Arson{3}", "ARSON{3}"),
            ("Arson{3}", "Arson{3} (old)"),
            ("Cafe\u{301}{1}", "Café{1}"),
            ("{1} Late figures", "{1} Early figures"),
            ("Arson{3}", "Level 3"),
            ("Arson{3}", "Arson30"),
            ("Area{a}", "Area"),
            ("{3}", "13"),
            ("Arson{3}", ""),
        ] {
            let ((old, raised), (new, wanted)) = (parse(old), parse(new));
            assert_eq!(
                raised_after_edit(&old, &raised, &new),
                wanted,
                "{old} {new}"
            );
        }
    }
}
