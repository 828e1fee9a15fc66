//! What Tab offers: from the command's signature, the table, the tags and the disk.

mod candidates;
mod disk;

use std::collections::BTreeSet;

use super::hint::start_of_amends_edit;
use crate::base::text::{cut, escape};
use crate::command::{GUIDES, TOPICS, lookup, signatures};
use crate::history::{History, StepId};
use crate::session::Session;
use crate::store::Directory;
use crate::syntax::{
    ArgumentKind, FUNCTIONS, Letters, Progression, Range, SIGNS, Word, bracketed, headers,
    last_word,
};
use crate::table::Table;
use candidates::{CandidateKind, Candidates};
use disk::{paths, sheets};

/// So that Tab stays quick on a huge table.
const MOST_CELLS_SEARCHED: usize = 5_000_000;
const MOST_STEPS_SEARCHED: usize = 1000;
const MOST_VALUES: usize = 1000;
const MOST_STEPS: usize = 20;
/// Two offers fit side by side on 80 columns.
const LABEL_WIDTH: usize = 38;

/// What the session looked like when the prompt appeared.
pub(super) struct Completer {
    table: Option<Table>,
    tags: Vec<String>,
    /// The last steps in effect, oldest first: each one's number and command.
    steps: Vec<(String, String)>,
    /// The same for those that are undone or on another branch, which `pick` takes.
    other_steps: Vec<(String, String)>,
    directory: Directory,
}

impl Completer {
    pub(super) fn new(session: &mut Session) -> Completer {
        let table = session.history_mut().table().ok().cloned();
        let history = session.history();
        Completer {
            table,
            tags: history.tags().keys().cloned().collect(),
            steps: labelled(history, steps_in_effect(history)),
            other_steps: labelled(history, other_steps(history)),
            directory: session.directory().clone(),
        }
    }

    /// How one of the candidates is listed.
    pub(super) fn label(&self, word: &str, among: &Candidates) -> String {
        let mut steps = self.steps.iter().chain(&self.other_steps);
        let step = steps.find(|(number, _)| number == word);
        match step.filter(|_| among.sort == CandidateKind::Steps) {
            Some((number, command)) => cut(&format!("{number}  {command}"), LABEL_WIDTH).into(),
            None => cut(&escape(word), LABEL_WIDTH).into(),
        }
    }

    pub(super) fn candidates(&self, line: &str) -> Candidates {
        if let Some(edit) = start_of_amends_edit(line) {
            let mut candidates = self.candidates(&line[edit..]);
            candidates.start += edit;
            return candidates;
        }
        let (before, start, typed) = last_word(line);
        let words = |found| Candidates {
            start,
            found,
            sort: CandidateKind::Words,
        };
        let Some(name) = before.first() else {
            return Candidates {
                sort: CandidateKind::Keywords,
                ..words(keywords(command_names(), &typed))
            };
        };
        let Some(signature) = lookup(name) else {
            return Candidates::default();
        };
        if typed.starts_with("--") && !signature.options.is_empty() {
            return words(keywords(
                signature.options.iter().map(|flag| flag.name),
                &typed,
            ));
        }
        let (mut found, mut columns, mut sort) = (BTreeSet::new(), None, CandidateKind::Words);
        for form in Progression::all(signature, line) {
            for kind in form.expected {
                match kind {
                    ArgumentKind::Range | ArgumentKind::Columns | ArgumentKind::Condition => {
                        columns = self.columns(line, form.start)
                    }
                    ArgumentKind::Expression => return self.in_expression(line),
                    ArgumentKind::Step => return self.steps(signature.name, start, &typed),
                    ArgumentKind::Value => found.extend(self.values(&line[..start], &typed)),
                    ArgumentKind::Sheet => {
                        let source = self.table.as_ref().and_then(Table::source);
                        let imported = source.map(|source| source.path.as_str());
                        return words(sheets(&before[1..], imported, &typed));
                    }
                    ArgumentKind::Path | ArgumentKind::Session => {
                        let typed = Word {
                            raw: &line[start..],
                        }
                        .path();
                        found.extend(self.words(kind, &typed));
                        sort = CandidateKind::Paths;
                    }
                    ArgumentKind::OneOf(_) => {
                        found.extend(self.words(kind, &typed));
                        sort = CandidateKind::Keywords;
                    }
                    _ => found.extend(self.words(kind, &typed)),
                }
            }
        }
        // Where a keyword can come too, a bracket asks for the columns.
        let is_wanted =
            |columns: &Candidates| found.is_empty() || line[columns.start..].starts_with('[');
        columns.filter(is_wanted).unwrap_or_else(|| Candidates {
            sort,
            ..words(found.into_iter().collect())
        })
    }

    fn steps(&self, command: &str, start: usize, typed: &str) -> Candidates {
        let steps = match command {
            "tag" | "untag" => &[][..],
            "pick" => &self.other_steps,
            _ => &self.steps,
        };
        let names = steps.iter().map(|(number, _)| number).chain(&self.tags);
        let found = names
            .filter(|name| name.starts_with(typed))
            .cloned()
            .collect();
        Candidates {
            start,
            found,
            sort: CandidateKind::Steps,
        }
    }

    fn words(&self, kind: ArgumentKind, typed: &str) -> Vec<String> {
        let starting = |names: Vec<String>| {
            names
                .into_iter()
                .filter(|name| name.starts_with(typed))
                .collect()
        };
        match kind {
            ArgumentKind::Command => {
                let pages = GUIDES
                    .iter()
                    .map(|guide| guide.name)
                    .chain(TOPICS.iter().map(|topic| topic.name));
                keywords(command_names().chain(pages), typed)
            }
            ArgumentKind::OneOf(words) => keywords(words.iter().copied(), typed),
            ArgumentKind::AtStep if typed.starts_with('@') => {
                starting(self.tags.iter().map(|tag| format!("@{tag}")).collect())
            }
            ArgumentKind::Session if Directory::is_name(typed) && !typed.starts_with('.') => {
                let listed = self.directory.list().into_iter().map(|listed| listed.name);
                let here = paths(typed)
                    .into_iter()
                    .filter(|path| path.ends_with(".cellog"));
                starting(listed.chain(here).collect())
            }
            ArgumentKind::Session | ArgumentKind::Path => paths(typed),
            _ => Vec::new(),
        }
    }

    /// The columns after an open bracket, and otherwise the functions and `WHERE`.
    fn in_expression(&self, line: &str) -> Candidates {
        if let Some(open) = line.rfind('[').filter(|&at| !line[at..].contains(']')) {
            return self.columns(line, open).unwrap_or_default();
        }
        let start = line.trim_end_matches(char::is_alphabetic).len();
        let functions = FUNCTIONS.iter().map(|&(name, _)| name);
        Candidates {
            start,
            found: keywords(functions.chain(["WHERE"]), &line[start..]),
            sort: CandidateKind::Functions,
        }
    }

    /// The names for the last column of the place that starts at `start`, with or without its bracket.
    fn columns(&self, line: &str, mut start: usize) -> Option<Candidates> {
        let (place, mut in_brackets) = (start, false);
        for (at, c) in line[place..].char_indices() {
            match c {
                '[' | ']' => in_brackets = c == '[',
                ',' | ':' | ' ' if !in_brackets => start = place + at + 1,
                _ => {}
            }
        }
        let typed = line[start..]
            .trim_start_matches(['[', '"'])
            .trim_end_matches(']')
            .to_lowercase();
        let table = self.table.as_ref()?;
        let texts = table.pool().texts();
        let names = headers(table).map(|(_, name)| texts.get(name));
        let names: BTreeSet<&str> = names
            .filter(|name| name.to_lowercase().starts_with(&typed))
            .collect();
        Some(Candidates {
            start,
            found: names.into_iter().map(bracketed).collect(),
            sort: CandidateKind::Columns,
        })
    }

    /// The table's values that start with `typed`. After `[City] =`, only those of that column.
    fn values(&self, before: &str, typed: &str) -> Vec<String> {
        let Some(table) = &self.table else {
            return Vec::new();
        };
        let range = tested_column(before).unwrap_or(Range::ALL);
        let Ok(Some(area)) = range.resolve(table, Letters::AsTyped) else {
            return Vec::new();
        };
        let texts = table.pool().texts();
        let mut found = BTreeSet::new();
        for (_, text) in table.values(area.hull()).take(MOST_CELLS_SEARCHED) {
            let text = texts.get(text);
            if text.starts_with(typed) && found.insert(text) && found.len() == MOST_VALUES {
                break;
            }
        }
        found.into_iter().map(String::from).collect()
    }
}

/// The place before the last sign of a test in `line`.
fn tested_column(line: &str) -> Option<Range> {
    let words: Vec<&str> = line.split(' ').collect();
    let is_sign = |word: &&str| SIGNS.iter().any(|sign| sign.eq_ignore_ascii_case(word));
    let before = words[..words.iter().rposition(is_sign)?].join(" ");
    let before = before.trim_end();
    let start = match before.ends_with(']') {
        true => before.rfind('[')?,
        false => before.rfind(' ')? + 1,
    };
    Range::parse(&before[start..])
}

/// Newest first.
fn steps_in_effect(history: &History) -> impl Iterator<Item = StepId> {
    let reverted = history.reverted(history.head());
    let line = history.tree().line(history.head());
    line.flat_map(|span| span.iter().rev().map(StepId))
        .filter(move |step| *step != StepId::START && !reverted.contains_key(step))
}

/// Newest first.
fn other_steps(history: &History) -> impl Iterator<Item = StepId> {
    let tree = history.tree();
    let newest = (1..=tree.last().0).rev().take(MOST_STEPS_SEARCHED);
    newest
        .map(StepId)
        .filter(|&step| !tree.leads_to(step, tree.head()))
}

/// Takes the newest few of `steps`, and lists them oldest first, each with its command.
fn labelled(history: &History, steps: impl Iterator<Item = StepId>) -> Vec<(String, String)> {
    let mut labelled = Vec::new();
    for step in steps.take(MOST_STEPS) {
        let command = history.command_of(step);
        labelled.insert(0, (step.to_string(), cut(&command, LABEL_WIDTH).into()));
    }
    labelled
}

fn command_names() -> impl Iterator<Item = &'static str> {
    signatures().map(|signature| signature.name).chain(["exit"])
}

/// The `words` that start with `typed`, completed in the letter case that the user began in.
fn keywords(words: impl Iterator<Item = &'static str>, typed: &str) -> Vec<String> {
    let matching = words.filter(|word| word.to_lowercase().starts_with(&typed.to_lowercase()));
    let cased = |word: &str| match typed.chars().last() {
        None => word.to_owned(),
        Some(last) if last.is_uppercase() => {
            format!(
                "{typed}{}",
                word.get(typed.len()..).unwrap_or_default().to_uppercase()
            )
        }
        Some(_) => format!(
            "{typed}{}",
            word.get(typed.len()..).unwrap_or_default().to_lowercase()
        ),
    };
    matching.map(cased).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::{Cell, SmallEdit};

    #[test]
    fn tab_offers_what_the_command_takes_there() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("november.cellog"), "").unwrap();
        let mut table = Table::default();
        for (row, col, text) in [
            (1, 1, "Unit price"),
            (1, 2, "Qty"),
            (2, 1, "7"),
            (2, 2, "부산 Pusan"),
        ] {
            let value = table.pool().intern(text).unwrap();
            table
                .apply_small(&SmallEdit::Update(Cell { row, col }, value))
                .unwrap();
        }
        let directory = Directory::new(Some(folder.path().into()));
        let completer = Completer {
            table: Some(table),
            tags: vec!["clean".into()],
            steps: vec![("9".into(), "TRIM".into()), ("10".into(), "TRIM".into())],
            other_steps: vec![("8".into(), "TRIM".into())],
            directory,
        };
        let path = folder.path().join("nov").display().to_string();
        let source = format!(
            "source {}",
            crate::base::text::quoted_path(&path).trim_end_matches('"')
        );
        for (line, offered) in [
            ("hist", "history"),
            ("UNM", "UNMERGE"),
            ("help rev", "revert"),
            ("help cond", "conditions"),
            ("fill d", "down"),
            ("goto cl", "clean"),
            ("revert ", "9 10 clean"),
            ("pick ", "8 clean"),
            ("amend ", "9 10 clean"),
            ("amend 9 UNM", "UNMERGE"),
            ("amend 9 --before TRIM [unit p", "[Unit price]"),
            ("untag ", "clean"),
            ("show A1 @c", "@clean"),
            ("load n", "november"),
            ("REPLACE \"부산 P", "부산 Pusan"),
            ("export a.csv --v", "--verbatim"),
            ("export a.csv --merged b", "blank"),
            (&source, &format!("{path}ember.cellog")),
            ("TRIM [unit p", "[Unit price]"),
            ("KEEP COLS [Unit price], q", "[Qty]"),
            ("DELETE ROWS wh", "where"),
            ("COMPUTE [T] = 2 * ROUND([unit p", "[Unit price]"),
            ("COMPUTE [T] = \"a b\" & PR", "PROPER"),
            ("COMPUTE [T] = [Qty] + 1 WHERE [Unit price] = ", "7"),
            (
                "DELETE ROWS WHERE [Unit price] IN a b OR [",
                "[Qty] [Unit price]",
            ),
            ("DELETE ROWS WHERE [Unit price] = ", "7"),
            (
                "DELETE ROWS WHERE [Unit price] IS ",
                "BOLD DATE FIGURE FILLED INDENTED ITALIC NOT NUMBER STRUCK",
            ),
            ("DELETE ROWS WHERE A IS NUMBER OR [q", "[Qty]"),
            ("DELETE ROWS WHERE A = 7 OR b in x 부", "부산 Pusan"),
            ("DELETE ROWS WHERE A = 부", ""),
            ("DELETE ROWS WHERE * = 부", "부산 Pusan"),
            ("SORT [Unit price] D", "DESC"),
        ] {
            assert_eq!(
                completer.candidates(line).found.join(" "),
                offered,
                "{line}"
            );
        }
        for (line, filled) in [
            ("MER", "MERGE "),
            ("merge", "merge "),
            ("ta", "ta"),
            ("hist", "history "),
        ] {
            assert_eq!(completer.candidates(line).filled_in(line), filled);
        }
    }
}
