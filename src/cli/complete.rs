//! What Tab offers: from the command's signature, the table, the tags and the disk.

use std::collections::BTreeSet;
use std::path::Path;

use crate::command::{GUIDES, TOPICS, lookup, signatures};
use crate::session::Session;
use crate::store::Directory;
use crate::syntax::{Kind, Progression, bracketed, headers, last_word};
use crate::table::Table;

/// So that Tab stays quick on a huge table.
const MOST_CELLS_SEARCHED: usize = 5_000_000;
const MOST_VALUES: usize = 1000;

/// What the session looked like when the prompt appeared.
pub(super) struct Completer {
    table: Option<Table>,
    tags: Vec<String>,
    directory: Directory,
}

/// What the end of a line could become.
#[derive(Default)]
pub(super) struct Candidates {
    /// Where the part to replace starts.
    pub(super) start: usize,
    pub(super) found: Vec<String>,
    /// Whether they are columns in brackets, which take no quotes and may be followed by `,` or `:`.
    pub(super) are_columns: bool,
}

impl Completer {
    pub(super) fn new(session: &mut Session) -> Completer {
        Completer {
            table: session.history_mut().table().ok().cloned(),
            tags: session.history().tags().keys().cloned().collect(),
            directory: session.directory().clone(),
        }
    }

    pub(super) fn candidates(&self, line: &str) -> Candidates {
        let (before, start, typed) = last_word(line);
        let words = |found| Candidates {
            start,
            found,
            are_columns: false,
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
            Kind::Step => starting(self.tags.clone()),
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
            are_columns: true,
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
    let at_home = folder
        .strip_prefix("~/")
        .and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    let entries = std::fs::read_dir(at_home.unwrap_or_else(|| Path::new(".").join(folder)))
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
