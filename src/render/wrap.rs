//! Breaking a line between its words.

use textwrap::core::{Word, display_width};
use textwrap::{Options, WordSeparator, WordSplitter};

/// A longer command may break like any other text.
const LONGEST_UNBROKEN: usize = 36;

/// `text` in lines of at most `columns`, as far as its words allow.
pub(super) fn wrap(text: &str, columns: usize) -> Vec<String> {
    let lines = textwrap::wrap(text, options(columns));
    lines.into_iter().map(String::from).collect()
}

/// As [`wrap`], joined, with each line after the first indented.
pub(super) fn fill(text: &str, columns: usize, indent: usize) -> String {
    if display_width(text) <= columns {
        return text.into();
    }
    let indent = " ".repeat(indent);
    textwrap::fill(text, options(columns).subsequent_indent(&indent))
}

/// A word such as a path is never broken, so that it can be copied.
fn options<'a>(columns: usize) -> Options<'a> {
    Options::new(columns)
        .break_words(false)
        .word_splitter(WordSplitter::NoHyphenation)
        .word_separator(WordSeparator::Custom(words))
}

/// A command in backticks counts as one word, for the same reason.
fn words(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let mut rest = line;
    Box::new(std::iter::from_fn(move || {
        let command = rest.strip_prefix('`').and_then(|rest| rest.find('`'));
        let unbroken = command.filter(|&end| end <= LONGEST_UNBROKEN);
        let start = unbroken.map_or(0, |end| end + 1);
        let end = rest[start..].find(' ').map_or(rest.len(), |at| start + at);
        let word;
        (word, rest) = rest.split_at(rest.len() - rest[end..].trim_start_matches(' ').len());
        (!word.is_empty()).then(|| Word::from(word))
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_breaks_between_words_and_never_in_a_command() {
        assert_eq!(
            fill("  lost 국수, and `redo 2` brings it back", 22, 4),
            "  lost 국수, and\n    `redo 2` brings it\n    back"
        );
    }
}
