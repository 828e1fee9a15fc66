//! Fitting a line to a width, by breaking it between its words.

use textwrap::core::{Word, display_width};
use textwrap::{Options, WordSeparator, WordSplitter};

use crate::base::text::{tail, width};

/// A longer value in quotes may break like any other text.
const LONGEST_UNBROKEN: usize = 20;

/// `text` in lines of at most `columns`, as far as its words allow.
pub(super) fn wrap(text: &str, columns: usize) -> Vec<String> {
    let lines = textwrap::wrap(text, options(columns));
    lines.into_iter().map(String::from).collect()
}

/// As [`wrap`], joined, with each line after the first indented.
pub(crate) fn fill(text: &str, columns: usize, indent: usize) -> String {
    if display_width(text) <= columns {
        return text.into();
    }
    let indent = " ".repeat(indent);
    textwrap::fill(text, options(columns).subsequent_indent(&indent))
}

/// `text` in at most `most` lines, of which none is wider than `columns`. If it is too long for
/// that, the last line has its end.
pub(crate) fn fold(text: &str, columns: usize, most: usize) -> Vec<String> {
    if width(text) <= columns {
        return vec![text.into()];
    }
    let lines = textwrap::wrap(text, options(columns.max(2)).break_words(true));
    let is_too_long = lines.len() > most;
    let mut lines: Vec<String> = lines.into_iter().take(most).map(String::from).collect();
    if let Some(last) = lines.last_mut().filter(|_| is_too_long) {
        *last = tail(text, columns);
    }
    lines
}

/// A word such as a path is never broken, so that it can be copied.
fn options<'a>(columns: usize) -> Options<'a> {
    Options::new(columns)
        .break_words(false)
        .word_splitter(WordSplitter::NoHyphenation)
        .word_separator(WordSeparator::Custom(words))
}

/// A command in backticks counts as one word, so that it can be copied. So does a short value in quotes.
fn words(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let mut rest = line;
    Box::new(std::iter::from_fn(move || {
        let closing = |mark| rest.strip_prefix(mark)?.find(mark);
        let short_value = || closing('"').filter(|&end| end <= LONGEST_UNBROKEN);
        let start = closing('`').or_else(short_value).map_or(0, |end| end + 1);
        let end = rest[start..].find(' ').map_or(rest.len(), |at| start + at);
        let word;
        (word, rest) = rest.split_at(rest.len() - rest[end..].trim_start_matches(' ').len());
        (!word.is_empty()).then(|| Word::from(word))
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::text::cut_middle;

    #[test]
    fn labels_that_differ_at_their_ends_still_differ_when_they_are_shortened() {
        assert_eq!(fold("Sales / Amount", 10, 3), ["Sales /", "Amount"]);
        assert_eq!(fold("one two three 2026", 7, 2), ["one two", "…e 2026"]);
        assert_eq!(cut_middle("매출 / 서울 / 수량", 11), "매출 … 수량");
    }

    #[test]
    fn a_line_breaks_between_words_and_never_in_a_command() {
        assert_eq!(
            fill("  lost 국수, and `redo 2` brings it back", 22, 4),
            "  lost 국수, and\n    `redo 2` brings it\n    back"
        );
        let command = "`cellog march -c 'recipe PATH --checked' --sessions elsewhere`";
        assert_eq!(
            wrap(&format!("it lost \"fried egg\", see {command}"), 14),
            ["it lost", "\"fried egg\",", "see", command]
        );
    }
}
