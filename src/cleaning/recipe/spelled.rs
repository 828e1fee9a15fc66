//! An edit's spelling, with the words that are places marked, so that they can be said another way.

use std::fmt;

use crate::edits::Edit;
use crate::syntax::{Range, SIGNS, Word, Words};
use crate::table::{Cell, Pool, SmallEdit};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Word,
    Range,
    Column,
    Columns,
    /// The sign of a test in a condition.
    Sign,
}

#[derive(Clone)]
pub(super) struct Spelled {
    pub(super) words: Vec<(Role, String)>,
}

impl Spelled {
    /// The puzzle's edits are spelled as their like with ranges.
    pub(super) fn of(edit: &Edit, pool: &Pool) -> Spelled {
        let line = edit.spell(&pool.texts());
        let after = |words: usize| line.splitn(words + 1, ' ').last().unwrap_or_default();
        Spelled::parse(&match edit {
            Edit::Small(SmallEdit::Update(cell, _)) => format!("SET {cell} {}", after(3)),
            Edit::Small(SmallEdit::UpdateAll(..)) => format!("REPLACE {}", after(1)),
            Edit::Small(SmallEdit::Merge(a, b)) => format!("MERGE {a} {b}"),
            Edit::Small(SmallEdit::Unmerge(cell)) => format!("UNMERGE {cell}"),
            Edit::Planned(_) => line.clone(),
        })
    }

    fn parse(line: &str) -> Spelled {
        let (mut spelled, mut words) = (Spelled { words: Vec::new() }, Words::new(line));
        loop {
            let mut role = spelled.next_role();
            let word = match role {
                Role::Word | Role::Sign => words.word(),
                _ => words.place(),
            };
            let Ok(Some(Word { raw })) = word else {
                // Only the first form of EXPECT has a place to say another way.
                if spelled.name() == "EXPECT" && !SIGNS.contains(&spelled.word(2)) {
                    spelled.words[1].0 = Role::Word;
                }
                return spelled;
            };
            let is_keyword = ["DESC", "BLANK", "DUPLICATE", "*"].contains(&raw) || is_opener(raw);
            if is_keyword && role != Role::Sign {
                role = Role::Word;
            }
            spelled.words.push((role, raw.into()));
        }
    }

    fn next_role(&self) -> Role {
        let (index, is_on_rows) = (self.words.len(), !self.word(1).starts_with("COL"));
        let condition = match self.name() {
            "DELETE" | "KEEP" if is_opener(self.word(2)) => 3,
            "SECTION" => 4,
            _ => usize::MAX,
        };
        let starts_clause = |index: usize| {
            index == condition
                || (index > condition && ["AND", "OR"].contains(&self.word(index - 1)))
        };
        match (self.name(), index) {
            _ if starts_clause(index) && (is_on_rows || self.name() == "SECTION") => Role::Column,
            _ if index > 0 && starts_clause(index - 1) => Role::Sign,
            ("SET" | "PUT" | "UNMERGE" | "TRIM" | "NUMBER" | "DATE" | "EXPECT", 1)
            | ("COPY" | "MERGE", 1 | 2)
            | ("FILL", 2)
            | ("REPLACE" | "SUB", 3) => Role::Range,
            ("RENAME" | "SPLIT" | "SECTION", 1) | ("SORT", _) => Role::Column,
            ("INSERT", 2) if !is_on_rows => Role::Column,
            ("DELETE" | "KEEP", 2) if !is_on_rows => Role::Columns,
            ("UNPIVOT", 1) => Role::Columns,
            _ => Role::Word,
        }
    }

    pub(super) fn name(&self) -> &str {
        self.word(0)
    }

    /// A word as it is spelled; empty past the end.
    pub(super) fn word(&self, index: usize) -> &str {
        self.words.get(index).map_or("", |(_, word)| word)
    }

    /// What a word means as a value.
    pub(super) fn value(&self, index: usize) -> String {
        match self.word(index) {
            "" => String::new(),
            raw => Word { raw }.value().into(),
        }
    }

    /// The words from this one on.
    pub(super) fn from(&self, index: usize) -> String {
        let words = self.words.iter().skip(index).map(|(_, word)| word.as_str());
        words.collect::<Vec<_>>().join(" ")
    }

    /// Its ranges. That of a `PUT` has every cell that it writes.
    pub(super) fn ranges(&self) -> Vec<Range> {
        let ranges = self.words.iter().filter(|(role, _)| *role == Role::Range);
        let mut ranges: Vec<Range> = ranges.filter_map(|(_, word)| Range::parse(word)).collect();
        if let ("PUT", Some(first)) = (self.name(), ranges.first().and_then(Range::cell)) {
            let col = first.col + (self.words.len() as u32).saturating_sub(3);
            ranges = Range::parse(&format!("{first}:{}", Cell { col, ..first }))
                .into_iter()
                .collect();
        }
        ranges
    }

    /// Whether it deletes rows, or may.
    pub(super) fn picks_rows(&self) -> bool {
        matches!(self.name(), "HEADER" | "SECTION")
            || (matches!(self.name(), "DELETE" | "KEEP") && self.word(1).starts_with("ROW"))
    }

    /// Whether the rows and columns after it are no longer those before it.
    pub(super) fn reshapes(&self) -> bool {
        matches!(self.name(), "UNPIVOT" | "TRANSPOSE")
    }
}

fn is_opener(word: &str) -> bool {
    ["WHERE", "BEFORE", "FROM", "AFTER"].contains(&word)
}

impl fmt::Display for Spelled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.from(0))
    }
}
