//! What Tab offers: from the command's signature, the table, the tags and the disk.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::command::{GUIDES, TOPICS, lookup, signatures};
use crate::formats::{ImportOptions, TableFile};
use crate::history::{History, StepId};
use crate::progress::Progress;
use crate::session::Session;
use crate::store::Directory;
use crate::syntax::{Kind, Progression, Word, bracketed, headers, last_word};
use crate::table::Table;
use crate::text::{cut, escape, quote, quoted};

/// So that Tab stays quick on a huge table.
const MOST_CELLS_SEARCHED: usize = 5_000_000;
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
    directory: Directory,
}

/// What the end of a line could become.
#[derive(Default)]
pub(super) struct Candidates {
    /// Where the part to replace starts.
    pub(super) start: usize,
    pub(super) found: Vec<String>,
    sort: Sort,
}

#[derive(Default, PartialEq)]
enum Sort {
    #[default]
    Words,
    /// In brackets, so they take no quotes, and may be followed by `,` or `:`.
    Columns,
    /// Tags, and numbers that are listed with their commands.
    Steps,
}

impl Candidates {
    /// What replaces the end of `line`: the one candidate, or else what they all start with. A quote
    /// is opened only for a start that needs one, since the user may finish the word by hand.
    pub(super) fn filled_in(&self, line: &str) -> String {
        let typed = &line[self.start..];
        let Some(first) = self.found.first() else {
            return typed.into();
        };
        let is_shared = |&end: &usize| {
            first.is_char_boundary(end)
                && self
                    .found
                    .iter()
                    .all(|word| word.starts_with(&first[..end]))
        };
        let shared = &first[..(0..=first.len()).rfind(is_shared).unwrap_or(0)];
        let is_whole = self.found.len() == 1 && !shared.ends_with('/');
        let filled = match (typed.starts_with('"') || quote(shared) != shared, is_whole) {
            _ if self.sort == Sort::Columns || shared.is_empty() => shared.into(),
            (true, true) => quoted(shared) + " ",
            (true, false) => quoted(shared).strip_suffix('"').unwrap_or_default().into(),
            (false, true) => format!("{shared} "),
            (false, false) => shared.into(),
        };
        if filled.len() < typed.len() && !is_whole {
            typed.into()
        } else {
            filled
        }
    }
}

impl Completer {
    pub(super) fn new(session: &mut Session) -> Completer {
        Completer {
            table: session.history_mut().table().ok().cloned(),
            tags: session.history().tags().keys().cloned().collect(),
            steps: last_steps(session.history()),
            directory: session.directory().clone(),
        }
    }

    /// How one of the candidates is listed.
    pub(super) fn label(&self, word: &str, among: &Candidates) -> String {
        let step = self.steps.iter().find(|(number, _)| number == word);
        match step.filter(|_| among.sort == Sort::Steps) {
            Some((number, command)) => cut(&format!("{number}  {command}"), LABEL_WIDTH).into(),
            None => cut(&escape(word), LABEL_WIDTH).into(),
        }
    }

    pub(super) fn candidates(&self, line: &str) -> Candidates {
        let (before, start, typed) = last_word(line);
        let words = |found| Candidates {
            start,
            found,
            sort: Sort::Words,
        };
        let Some(name) = before.first() else {
            return words(keywords(command_names(), &typed));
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
        let (mut found, mut columns) = (BTreeSet::new(), None);
        for form in Progression::all(signature, line) {
            for kind in form.expected {
                match kind {
                    Kind::Range | Kind::Columns | Kind::Condition => {
                        columns = self.columns(line, form.start)
                    }
                    Kind::Step => return self.steps(start, &typed),
                    Kind::Sheet => return words(sheets(&before[1..], &typed)),
                    _ => found.extend(self.words(kind, &typed)),
                }
            }
        }
        // Where a keyword can come too, a bracket asks for the columns.
        let is_wanted =
            |columns: &Candidates| found.is_empty() || line[columns.start..].starts_with('[');
        columns
            .filter(is_wanted)
            .unwrap_or_else(|| words(found.into_iter().collect()))
    }

    fn steps(&self, start: usize, typed: &str) -> Candidates {
        let names = self
            .steps
            .iter()
            .map(|(number, _)| number)
            .chain(&self.tags);
        let found = names
            .filter(|name| name.starts_with(typed))
            .cloned()
            .collect();
        Candidates {
            start,
            found,
            sort: Sort::Steps,
        }
    }

    fn words(&self, kind: Kind, typed: &str) -> Vec<String> {
        let starting = |names: Vec<String>| {
            names
                .into_iter()
                .filter(|name| name.starts_with(typed))
                .collect()
        };
        match kind {
            Kind::Command => {
                let pages = GUIDES
                    .iter()
                    .map(|guide| guide.name)
                    .chain(TOPICS.iter().map(|topic| topic.name));
                keywords(command_names().chain(pages), typed)
            }
            Kind::OneOf(words) => keywords(words.iter().copied(), typed),
            Kind::AtStep if typed.starts_with('@') => {
                starting(self.tags.iter().map(|tag| format!("@{tag}")).collect())
            }
            Kind::Value => self.values(typed),
            Kind::Session if Directory::is_name(typed) && !typed.starts_with('.') => starting(
                self.directory
                    .list()
                    .into_iter()
                    .map(|listed| listed.name)
                    .collect(),
            ),
            Kind::Session | Kind::Path => paths(typed),
            _ => Vec::new(),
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
            sort: Sort::Columns,
        })
    }

    fn values(&self, typed: &str) -> Vec<String> {
        let Some((table, used)) = self
            .table
            .as_ref()
            .and_then(|table| Some((table, table.used().rect()?)))
        else {
            return Vec::new();
        };
        let texts = table.pool().texts();
        let mut found = BTreeSet::new();
        let values = table
            .values(used)
            .take(MOST_CELLS_SEARCHED)
            .map(|(_, text)| texts.get(text));
        let matching = values.filter(|text| text.starts_with(typed));
        matching
            .filter(|&text| found.insert(text))
            .take(MOST_VALUES)
            .map(String::from)
            .collect()
    }
}

fn last_steps(history: &History) -> Vec<(String, String)> {
    let reverted = history.reverted(history.head());
    let line = history
        .tree()
        .line(history.head())
        .flat_map(|span| span.iter().rev().map(StepId));
    let in_effect = line.filter(|step| *step != StepId::START && !reverted.contains_key(step));
    let entry = |step: StepId| {
        (
            step.to_string(),
            cut(&history.command_of(step), LABEL_WIDTH).into(),
        )
    };
    let mut steps: Vec<_> = in_effect.take(MOST_STEPS).map(entry).collect();
    steps.reverse();
    steps
}

/// Of the first of `words` that is a file.
fn sheets(words: &[&str], typed: &str) -> Vec<String> {
    let mut paths = words.iter().map(|&raw| from_home(&Word { raw }.text()));
    let open = |path: PathBuf| {
        TableFile::open(
            path.to_str()?,
            &ImportOptions::default(),
            &Progress::default(),
        )
        .ok()
    };
    let Some(file) = paths.find(|path| path.is_file()).and_then(open) else {
        return Vec::new();
    };
    let names = file.sheets().iter().map(|sheet| sheet.name.clone());
    names
        .filter(|name| name.to_lowercase().starts_with(&typed.to_lowercase()))
        .collect()
}

/// A leading `~/` is the home folder.
fn from_home(path: &str) -> PathBuf {
    let at_home = path
        .strip_prefix("~/")
        .and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    at_home.unwrap_or_else(|| Path::new(".").join(path))
}

fn command_names() -> impl Iterator<Item = &'static str> {
    signatures().map(|signature| signature.name).chain(["exit"])
}

/// In the letter case that the user began in.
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

/// A folder ends in a slash.
fn paths(typed: &str) -> Vec<String> {
    let (folder, start) = typed.split_at(
        typed
            .rfind(std::path::is_separator)
            .map_or(0, |slash| slash + 1),
    );
    let entries = std::fs::read_dir(from_home(folder))
        .into_iter()
        .flatten()
        .flatten();
    let path = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let is_wanted =
            name.starts_with(start) && (start.starts_with('.') || !name.starts_with('.'));
        is_wanted.then(|| {
            format!(
                "{folder}{name}{}",
                if entry.path().is_dir() { "/" } else { "" }
            )
        })
    };
    entries.filter_map(path).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::{Cell, SmallEdit};

    #[test]
    fn tab_opens_a_quote_only_for_what_it_fills_in() {
        for (typed, found, filled) in [
            ("", &["fried egg", "soup"][..], ""),
            ("", &["fried egg", "green tea"], ""),
            ("s", &["soup", "sour cream"], "sou"),
            ("sour", &["sour cream"], "\"sour cream\" "),
            ("f", &["fried egg", "fried rice"], "\"fried "),
            ("\"s", &["soup"], "\"soup\" "),
            ("m", &["my files/"], "\"my files/"),
            ("s", &["Sales", "summary"], "s"),
            ("가", &["가나", "가난"], "가"),
        ] {
            let found = found.iter().map(|&word| word.into()).collect();
            assert_eq!(
                Candidates {
                    found,
                    ..Candidates::default()
                }
                .filled_in(typed),
                filled
            );
        }
    }

    #[test]
    fn tab_offers_what_the_command_takes_there() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("november.cellog"), "").unwrap();
        let mut table = Table::default();
        for (row, col, text) in [(1, 1, "Unit price"), (1, 2, "Qty"), (2, 2, "부산 Pusan")] {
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
            directory,
        };
        let path = folder.path().join("nov").display().to_string();
        let source = format!(
            "source {}",
            crate::text::quoted(&path).trim_end_matches('"')
        );
        for (line, offered) in [
            ("hist", "history"),
            ("UNM", "UNMERGE"),
            ("help rev", "revert"),
            ("help cond", "conditions"),
            ("fill d", "down"),
            ("goto cl", "clean"),
            ("revert ", "9 10 clean"),
            ("show A1 @c", "@clean"),
            ("load n", "november"),
            ("REPLACE \"부산 P", "부산 Pusan"),
            ("export a.csv --v", "--verbatim"),
            ("export a.csv --merged b", "blank"),
            (&source, &format!("{path}ember.cellog")),
            ("TRIM [unit p", "[Unit price]"),
            ("KEEP COLS [Unit price], q", "[Qty]"),
            ("DELETE ROWS wh", "where"),
            (
                "DELETE ROWS WHERE [Unit price] IN a b OR [",
                "[Qty] [Unit price]",
            ),
            ("DELETE ROWS WHERE [Unit price] = 부", "부산 Pusan"),
            ("SORT [Unit price] D", "DESC"),
        ] {
            assert_eq!(
                completer.candidates(line).found.join(" "),
                offered,
                "{line}"
            );
        }
    }
}
