//! The line editor's helper: Tab completion from the command catalog, and showing the hint.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::Path;

use rustyline::completion::{Completer, Pair};
use rustyline::highlight::Highlighter;
use rustyline::hint::{Hint, Hinter};
use rustyline::validate::Validator;
use rustyline::{Context, Helper};

use super::hint::arguments_to_come;
use crate::command::{CATALOG, Expects, Spec, last_word, lookup};
use crate::render::{DIM, Look};
use crate::session::Session;
use crate::store::Directory;
use crate::table::Table;
use crate::text::{cut, escape, quote};

/// So that Tab stays quick on a huge table.
const MOST_CELLS_SEARCHED: usize = 5_000_000;
const MOST_VALUES: usize = 1000;

/// What the session looked like when the prompt appeared.
pub(super) struct Teacher {
    table: Option<Table>,
    tags: Vec<String>,
    directory: Directory,
    look: Look,
}

impl Teacher {
    pub(super) fn new(session: &mut Session, look: Look) -> Teacher {
        let table = session.history_mut().table().ok().cloned();
        Teacher {
            table,
            tags: session.history().tags().keys().cloned().collect(),
            directory: session.directory().clone(),
            look,
        }
    }

    /// Where the word being typed starts, and what it could become.
    fn candidates(&self, line: &str) -> (usize, Vec<String>) {
        let (before, start, typed) = last_word(line);
        let Some((name, arguments)) = before.split_first() else {
            return (start, keywords(command_names(), &typed));
        };
        let Some(spec) = lookup(name) else {
            return (start, Vec::new());
        };
        let starting = |names: Vec<String>, typed: &str| {
            names
                .into_iter()
                .filter(|name| name.starts_with(typed))
                .collect::<Vec<_>>()
        };
        let found = match expectation(spec, arguments) {
            _ if typed.starts_with("--") && spec.options().next().is_some() => {
                keywords(spec.options().map(|(name, _)| name), &typed)
            }
            _ if typed.starts_with('@') && spec.forms.iter().any(|form| form.contains('@')) => {
                starting(
                    self.tags.iter().map(|tag| format!("@{tag}")).collect(),
                    &typed,
                )
            }
            Expects::Nothing => Vec::new(),
            Expects::Command => keywords(command_names(), &typed),
            Expects::OneOf(words) => keywords(words.iter().copied(), &typed),
            Expects::Step => starting(self.tags.clone(), &typed),
            Expects::Value => self.values(&typed),
            Expects::Session if Directory::is_name(&typed) && !typed.starts_with('.') => starting(
                self.directory
                    .list()
                    .into_iter()
                    .map(|listed| listed.name)
                    .collect(),
                &typed,
            ),
            Expects::Session | Expects::Path => paths(&typed),
        };
        (start, found)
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
        let matching = table
            .values(used)
            .take(MOST_CELLS_SEARCHED)
            .map(|(_, text)| texts.get(text))
            .filter(|text| text.starts_with(typed));
        matching
            .filter(|&text| found.insert(text))
            .take(MOST_VALUES)
            .map(String::from)
            .collect()
    }
}

fn command_names() -> impl Iterator<Item = &'static str> {
    CATALOG.iter().map(|spec| spec.name).chain(["exit"])
}

fn expectation(spec: &Spec, arguments: &[&str]) -> Expects {
    match arguments.last() {
        Some(&"--merged") => Expects::OneOf(&["fill", "blank"]),
        Some(last) if spec.options().any(|option| option == (last, true)) => Expects::Nothing,
        _ => spec
            .expects
            .get(
                arguments
                    .iter()
                    .filter(|word| !word.starts_with("--"))
                    .count(),
            )
            .copied()
            .unwrap_or(Expects::Nothing),
    }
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

impl Completer for Teacher {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let (start, mut found) = self.candidates(&line[..cursor]);
        found.sort();
        // If one needs quotes they all get them, or Tab could not fill in what they have in common.
        let in_quotes =
            line[start..].starts_with('"') || found.iter().any(|word| quote(word) != **word);
        let pair = |word: &String| {
            let mut replacement = if in_quotes {
                crate::text::quoted(word)
            } else {
                word.clone()
            };
            match word.ends_with('/') {
                true => drop(in_quotes.then(|| replacement.pop())),
                false => replacement.push_str(if found.len() == 1 { " " } else { "" }),
            }
            Pair {
                display: cut(&escape(word), 38).into(),
                replacement,
            }
        };
        Ok((start, found.iter().map(pair).collect()))
    }
}

/// A hint that the right arrow does not type in.
pub(super) struct Arguments(String);

impl Hint for Arguments {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Teacher {
    type Hint = Arguments;

    fn hint(&self, line: &str, cursor: usize, _: &Context) -> Option<Arguments> {
        let hint =
            arguments_to_come(line).filter(|_| cursor == line.len() && !line.contains('\n'))?;
        // Without dimming, only a mark tells the hint from what was typed.
        Some(Arguments(if self.look.colour {
            hint
        } else {
            format!(
                "{}  # {}",
                if line.ends_with(' ') { "" } else { " " },
                hint.trim_start()
            )
        }))
    }
}

impl Highlighter for Teacher {
    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        self.look.paint(DIM, hint).into()
    }
}

impl Validator for Teacher {}

impl Helper for Teacher {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::{Cell, Edit};

    #[test]
    fn tab_offers_what_the_command_takes_there() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("november.cellog"), "").unwrap();
        let mut table = Table::default();
        table
            .apply(&Edit::Update(
                Cell { row: 2, col: 2 },
                table.pool().intern("부산 Pusan").unwrap(),
            ))
            .unwrap();
        let directory = Directory::new(Some(folder.path().into()));
        let teacher = Teacher {
            table: Some(table),
            tags: vec!["clean".into()],
            directory,
            look: Look::default(),
        };
        let path = folder.path().join("nov").display().to_string();
        for (line, offered) in [
            ("hist", "history"),
            ("UNM", "UNMERGE"),
            ("help rev", "revert"),
            ("fill d", "down"),
            ("goto cl", "clean"),
            ("show A1 @c", "@clean"),
            ("load n", "november"),
            ("REPLACE \"부산 P", "부산 Pusan"),
            ("export a.csv --v", "--verbatim"),
            ("export a.csv --merged b", "blank"),
            (
                &format!(
                    "source {}",
                    crate::text::quoted(&path).trim_end_matches('"')
                ),
                &format!("{path}ember.cellog"),
            ),
        ] {
            assert_eq!(teacher.candidates(line).1, [offered], "{line}");
        }
    }
}
