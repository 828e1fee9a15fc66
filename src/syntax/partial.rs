//! A line that is still being typed: how far it has come in each form of its command.

use super::lines::whole_number;
use super::parts::{Keyword, Many, Optional, Slot};
use super::quality::Quality;
use super::signature::{ArgumentKind, Signature, SignaturePart, parts};
use super::test::SIGNS;
use super::words::{Word, Words, closing_quote, unescape};

const SIGN: SignaturePart = Keyword(SIGNS);
const MORE_VALUES: SignaturePart = Optional(&Many(&parts::VALUE));
const NEGATION: SignaturePart = Optional(&Keyword(&["NOT"]));
const QUALITY: SignaturePart = Keyword(&Quality::NAMES);
/// An expression may have any number of words.
const MORE_EXPRESSION: SignaturePart = Optional(&Slot("...", ArgumentKind::Expression));
const CONNECTIVE: SignaturePart = Optional(&Keyword(&["AND", "OR"]));

/// One form of a command that the words so far fit.
pub(crate) struct Progression {
    /// Where the word being typed starts. It is the line's length if there is none yet.
    pub(crate) start: usize,
    /// What that word may be.
    pub(crate) expected: Vec<ArgumentKind>,
    /// The parts from that word on, with the next one last.
    pending: Vec<SignaturePart>,
    has_options: bool,
}

impl Progression {
    /// `line` starts with the name of the command that has `signature`.
    pub(crate) fn all(signature: &Signature, line: &str) -> Vec<Progression> {
        signature
            .forms
            .iter()
            .filter_map(|form| Progression::of(signature, form, line))
            .collect()
    }

    fn of(signature: &Signature, form: &[SignaturePart], line: &str) -> Option<Progression> {
        let mut words = Words::new(line);
        words.word().ok()?;
        let pending = form.iter().rev().copied().collect();
        let mut this = Progression {
            start: 0,
            expected: Vec::new(),
            pending,
            has_options: false,
        };
        let mut option_value = None;
        loop {
            this.start = line.len() - words.rest().len();
            this.expected = option_value.map_or_else(|| this.next_kinds(), |kind| vec![kind]);
            let is_place = this.expected.iter().any(|kind| kind.is_place());
            let word = if is_place {
                words.place()
            } else {
                words.word()
            };
            let is_whole = |word: &Word| this.start + word.raw.len() < line.len();
            let Some(word) = word.ok().flatten().filter(is_whole) else {
                return Some(this);
            };
            match signature.option(word.raw) {
                _ if option_value.take().is_some() => {}
                Some(flag) => {
                    (this.has_options, option_value) = (true, flag.value.map(|(_, kind)| kind))
                }
                None => this.take(word)?,
            }
        }
    }

    /// The usage of what is still to come.
    pub(crate) fn to_come(&self, signature: &Signature) -> String {
        let mut words: Vec<String> = self
            .pending
            .iter()
            .rev()
            .map(SignaturePart::to_string)
            .collect();
        if !self.has_options {
            words.extend(signature.options.iter().map(ToString::to_string));
        }
        words.join(" ")
    }

    fn next_kinds(&self) -> Vec<ArgumentKind> {
        let optional = self
            .pending
            .iter()
            .rev()
            .take_while(|part| matches!(part, Optional(_)))
            .count();
        let kind = |part: &SignaturePart| {
            if part.kind() == ArgumentKind::Test {
                SIGN.kind()
            } else {
                part.kind()
            }
        };
        self.pending
            .iter()
            .rev()
            .take(optional + 1)
            .map(kind)
            .collect()
    }

    /// Moves past a whole word; `None` if it does not fit.
    fn take(&mut self, word: Word) -> Option<()> {
        let is_number = whole_number(word.raw).is_some();
        let part = self.pending.pop()?;
        let ends_list = self.pending.last().is_some_and(|next| {
            matches!(next.kind(), ArgumentKind::OneOf(_)) && fits(next.kind(), word)
        });
        match part {
            CONNECTIVE if fits(part.kind(), word) => self.pending.push(parts::CONDITION),
            Optional(_) if ends_list || !fits(part.kind(), word) => self.take(word)?,
            _ if !fits(part.kind(), word) => return None,
            Optional(&inner) => {
                self.pending.push(inner);
                self.take(word)?;
            }
            Many(&parts::VALUE) => self.pending.push(MORE_VALUES),
            Many(_) => self.pending.push(part),
            Slot(_, ArgumentKind::Cell) if is_number => self.pending.push(parts::COL),
            Slot(_, ArgumentKind::Condition) => self.pending.extend([CONNECTIVE, parts::TEST]),
            Slot(_, ArgumentKind::Test) if word.is("IS") => {
                self.pending.extend([QUALITY, NEGATION])
            }
            Slot(_, ArgumentKind::Test) if word.is("IN") => self.pending.push(Many(&parts::VALUE)),
            Slot(_, ArgumentKind::Expression) if word.is("WHERE") => return None,
            Slot(_, ArgumentKind::Expression) => self.pending.push(MORE_EXPRESSION),
            Slot(_, ArgumentKind::Test) => self.pending.push(parts::VALUE),
            Keyword(_) | Slot(..) => {}
        }
        Some(())
    }
}

fn fits(kind: ArgumentKind, word: Word) -> bool {
    let is_number = whole_number(word.raw).is_some();
    let singular = |text: &str| {
        text.to_ascii_uppercase()
            .trim_end_matches('S')
            .replace("COLUMN", "COL")
    };
    match kind {
        ArgumentKind::OneOf(keywords) => keywords
            .iter()
            .any(|keyword| singular(keyword) == singular(word.raw)),
        ArgumentKind::Test => fits(SIGN.kind(), word),
        ArgumentKind::Number => is_number,
        ArgumentKind::Rows => word.raw.starts_with(|c: char| c.is_ascii_digit()),
        ArgumentKind::Range => !is_number && !word.raw.starts_with('@'),
        ArgumentKind::Columns => {
            is_number || word.raw.len() <= 3 || word.raw.contains(['[', ':', ','])
        }
        ArgumentKind::AtStep => word.raw.starts_with('@'),
        _ => true,
    }
}

/// For a line still being typed: the words before the last, where the last starts, and its text so far.
pub(crate) fn last_word(line: &str) -> (Vec<&str>, usize, String) {
    let (mut before, mut rest) = (Vec::new(), line.trim_start());
    loop {
        let start = line.len() - rest.len();
        let length = match rest.starts_with('"') {
            true => closing_quote(rest),
            false => Some(rest.find(char::is_whitespace).unwrap_or(rest.len())),
        };
        match length {
            None => return (before, start, unescape(&rest[1..])),
            Some(length) if length == rest.len() => {
                return (before, start, Word { raw: rest }.text().into());
            }
            Some(length) => {
                before.push(&rest[..length]);
                rest = rest[length..].trim_start();
            }
        }
    }
}
