//! The tests that a row's label passes: the whole of it, or a word in it.

use super::rules::Basis;
use crate::edits::total_word;
use crate::syntax::{spell_name, spell_pattern};
use crate::values::period::{is_changing, is_dated};

/// A test that a label passes.
pub(super) enum LabelTest {
    Is(String),
    Starts(String),
    Ends(String),
    Has(String),
}

/// The tests for a label: the whole of it, its word for a total, and its first and last words.
pub(super) fn tests(label: &str, col: u32) -> Vec<(LabelTest, Basis)> {
    if label.is_empty() {
        return Vec::new();
    }
    let mut parts: Vec<&str> = total_word(label).into_iter().collect();
    let words: Vec<&str> = label.split(' ').collect();
    if let [first, .., last] = words[..] {
        parts.extend([first, last]);
    } else if !label.is_ascii() {
        // Chinese, Japanese and Korean labels have no spaces to part them at.
        // A single character says too little: 호주 is a country, and 구주 a continent.
        let ending = label.char_indices().nth_back(1);
        let ending = ending.filter(|&(at, c)| at > 0 && c > '\u{2e80}');
        parts.extend(ending.map(|(at, _)| &label[at..]));
    }
    let mut tests = vec![(LabelTest::Is(label.into()), Basis::Label(col))];
    for part in parts.into_iter().filter(|part| !is_changing(part)) {
        if label != part && label.ends_with(part) {
            tests.push((LabelTest::Ends(part.into()), Basis::Word(col)));
        } else if label != part && label.starts_with(part) {
            tests.push((LabelTest::Starts(part.into()), Basis::Word(col)));
        }
        if total_word(part).is_some() {
            tests.push((LabelTest::Has(part.into()), Basis::Word(col)));
        }
    }
    tests
}

impl LabelTest {
    pub(super) fn text(&self) -> &str {
        let (LabelTest::Is(text)
        | LabelTest::Starts(text)
        | LabelTest::Ends(text)
        | LabelTest::Has(text)) = self;
        text
    }

    /// Near enough to rank it by. The rule that it becomes is tried in earnest.
    pub(super) fn passes(&self, value: &str) -> bool {
        match self {
            LabelTest::Is(label) => value == label,
            LabelTest::Starts(word) => value.starts_with(word),
            LabelTest::Ends(word) => value.ends_with(word),
            LabelTest::Has(word) => value.contains(word),
        }
    }

    pub(super) fn spell(&self) -> String {
        let word = regex::escape(self.text());
        let edge = |c: Option<char>| {
            if c.is_some_and(|c| c.is_ascii_alphanumeric()) {
                r"\b"
            } else {
                ""
            }
        };
        let (before, after) = (
            edge(self.text().chars().next()),
            edge(self.text().chars().last()),
        );
        let pattern = match self {
            LabelTest::Is(label) => return label_test(label),
            LabelTest::Starts(_) => format!(r"^\s*{word}{after}"),
            LabelTest::Ends(_) => format!(r"{before}{word}\s*$"),
            LabelTest::Has(_) => format!("{before}{word}{after}"),
        };
        format!("~ {}", spell_pattern(&pattern))
    }
}

/// The test for a whole label. `LIKE` forgives its letter case, and the period of a total.
pub(super) fn label_test(label: &str) -> String {
    let has_period = is_dated(label) || label.contains(|c: char| c.is_ascii_digit());
    let is_loose =
        total_word(label).is_some() || (!has_period && label.contains(char::is_alphabetic));
    format!(
        "{} {}",
        if is_loose { "LIKE" } else { "=" },
        spell_name(label)
    )
}
