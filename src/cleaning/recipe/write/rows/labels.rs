//! The tests that a row's label passes: the whole of it, or a word in it.

use crate::syntax::Test;
use crate::values::period::{is_changing, is_dated};
use crate::values::total_word;

/// A test that a label passes, and the text that it goes by.
pub(super) struct LabelTest {
    pub(super) text: String,
    pub(super) part: Part,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Whole,
    /// The whole of it, but for its numbers and months: `ADJ-2026-03`.
    Alike,
    Start,
    End,
    Anywhere,
}

/// The tests for a label: the whole of it, its word for a total, and its first and last words.
pub(super) fn tests(label: &str) -> Vec<LabelTest> {
    let mut words: Vec<&str> = total_word(label).into_iter().collect();
    if let [first, .., last] = label.split(' ').collect::<Vec<_>>()[..] {
        words.extend([first, last]);
    } else if !label.is_ascii() {
        // Chinese, Japanese and Korean labels have no spaces to part them at.
        // A single character says too little: 호주 is a country, and 구주 a continent.
        let ending = label.char_indices().nth_back(1);
        let ending = ending.filter(|&(at, c)| at > 0 && c > '\u{2e80}');
        words.extend(ending.map(|(at, _)| &label[at..]));
    }
    let is_code = has_digits(label) && label.contains(char::is_alphabetic);
    let mut tests = Vec::from_iter(is_code.then_some((label, Part::Alike)));
    tests.extend((!label.is_empty()).then_some((label, Part::Whole)));
    for word in words.into_iter().filter(|word| !is_changing(word)) {
        if label != word && label.ends_with(word) {
            tests.push((word, Part::End));
        } else if label != word && label.starts_with(word) {
            tests.push((word, Part::Start));
        }
        tests.extend(total_word(word).map(|_| (word, Part::Anywhere)));
    }
    let test = |(text, part): (&str, Part)| LabelTest {
        text: text.into(),
        part,
    };
    tests.into_iter().map(test).collect()
}

impl LabelTest {
    /// Whether it goes by digits, which are likely to be others in another edition.
    pub(super) fn has_digits(&self) -> bool {
        self.part != Part::Alike && has_digits(&self.text)
    }

    pub(super) fn is_of_word(&self) -> bool {
        !matches!(self.part, Part::Whole | Part::Alike)
    }

    /// Near enough to rank it by. The rule that it becomes is tried in earnest.
    pub(super) fn passes(&self, value: &str) -> bool {
        let letters = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
        match self.part {
            Part::Whole => value == self.text,
            Part::Alike => letters(value) == letters(&self.text),
            Part::Start => value.starts_with(&self.text),
            Part::End => value.ends_with(&self.text),
            Part::Anywhere => value.contains(&self.text),
        }
    }

    pub(super) fn test(&self) -> Option<Test> {
        let word = regex::escape(&self.text);
        let edge = |c: Option<char>| {
            if c.is_some_and(|c| c.is_ascii_alphanumeric()) {
                r"\b"
            } else {
                ""
            }
        };
        let (before, after) = (
            edge(self.text.chars().next()),
            edge(self.text.chars().last()),
        );
        match self.part {
            Part::Whole => Some(whole_label(&self.text)),
            Part::Alike => Some(Test::like(&self.text)),
            Part::Start => Test::matching(&format!(r"^\s*{word}{after}")),
            Part::End => Test::matching(&format!(r"{before}{word}\s*$")),
            Part::Anywhere => Test::matching(&format!("{before}{word}{after}")),
        }
    }
}

/// The test for a whole label. `LIKE` forgives its letter case, and the period of a total.
pub(super) fn whole_label(label: &str) -> Test {
    let has_period = is_dated(label) || has_digits(label);
    match total_word(label).is_some() || (!has_period && label.contains(char::is_alphabetic)) {
        true => Test::like(label),
        false => Test::among([label]),
    }
}

fn has_digits(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}
