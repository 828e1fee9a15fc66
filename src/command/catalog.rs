//! Every command, once: the edits from their own list, and the others here.

use super::guides::{GUIDES, HelpPage, TOPICS};
use super::request::{Command, Query, Spec};
use super::{files, following, looking, moving, tidy};
use crate::base::error::{Error, Result};
use crate::base::phrase::nearest;
use crate::base::text::quote;
use crate::edits::EDITS;
use crate::syntax::parts::{Optional, Slot};
use crate::syntax::{ArgumentKind, Arguments, Range, Signature, Topic, Words};
use crate::table::Pool;

/// `PRINT` comes first, since a lookup goes in order and a script may have millions.
static OTHERS: &[Spec] = &[
    looking::PRINT,
    looking::SHOW,
    looking::VIEW,
    looking::DESCRIBE,
    looking::VALUES,
    looking::FIND,
    looking::MERGES,
    moving::UNDO,
    moving::REDO,
    looking::HISTORY,
    moving::REVERT,
    moving::AMEND,
    moving::NOTE,
    looking::BLAME,
    looking::DIFF,
    moving::GOTO,
    moving::PICK,
    moving::PULL,
    moving::TAG,
    moving::UNTAG,
    moving::TAGS,
    looking::LOG,
    tidy::READING,
    tidy::TABLES,
    tidy::SUMS,
    tidy::TIDY,
    tidy::OFFERS,
    tidy::APPLY,
    files::IMPORT,
    files::SHEETS,
    files::EXPORT,
    files::STORY,
    files::SAVE,
    files::LOAD,
    files::SESSIONS,
    files::RECIPE,
    files::SOURCE,
    following::RESUME,
    following::ACCEPT,
    following::CHECK_LINE,
    following::FIT_LINE,
    following::MEND_LINE,
    looking::BALL,
    HELP,
    files::QUIT,
];

/// Other names, each with the command that it stands for.
const ALIASES: &[(&str, &str)] = &[("exit", "quit"), ("q", "quit"), ("?", "help")];

/// Words that people bring from elsewhere, and what to tell them.
const HABITS: &[(&[&str], &str)] = &[
    (
        &["replay"],
        "in the shell, `cellog replay NAME --watch` plays a saved session; here, `view` and Space play this one",
    ),
    (
        &["cellog", "solve", "verify", "repair"],
        "that one is for the shell, where `cellog --help` explains it",
    ),
    (
        &["open", "read"],
        "a table file is opened with `import` and its path, and a saved session with `load` and its name",
    ),
    (
        &["sheet", "--sheet"],
        "`sheets` lists the sheets, and `import --sheet 2` reads the second",
    ),
    (
        &["filter", "select"],
        "to choose rows, type for example `KEEP ROWS WHERE A != EMPTY`, or `show WHERE A != EMPTY` only to look; `KEEP COLS A,C` chooses columns",
    ),
    (&["del", "drop", "remove", "rm"], "did you mean DELETE?"),
    (&["search", "grep"], "did you mean find?"),
    (
        &["ls", "list", "cat", "head"],
        "`show` prints the table, and `sessions` lists the sessions",
    ),
];

pub(crate) fn signatures() -> impl Iterator<Item = &'static Signature> {
    let edits = EDITS.iter().map(|edit| &edit.signature);
    edits.chain(OTHERS.iter().map(|spec| &spec.signature))
}

/// The command with this name, in any letter case.
pub(crate) fn lookup(name: &str) -> Option<&'static Signature> {
    let alias = ALIASES
        .iter()
        .find(|(alias, _)| alias.eq_ignore_ascii_case(name));
    let name = alias.map_or(name, |&(_, command)| command);
    signatures().find(|signature| signature.name.eq_ignore_ascii_case(name))
}

#[inline]
pub(super) fn parse(name: &str, words: Words, pool: &Pool) -> Result<Command> {
    if let Some(edit) = EDITS.iter().find(|edit| edit.signature.name == name) {
        return edit
            .parse(&mut Arguments::new(&edit.signature, words, pool))
            .map(Command::Edit);
    }
    if let Some(spec) = OTHERS.iter().find(|spec| spec.signature.name == name) {
        let mut args = Arguments::new(&spec.signature, words, pool);
        let command = (spec.read)(&mut args)?;
        args.finish()?;
        return Ok(command);
    }
    parse_as_spelled_otherwise(name, words, pool)
}

/// `NAME --help` asks for help, except that the first word after `find` is always its text.
#[cold]
pub(super) fn parse_or_help(name: &str, words: Words, pool: &Pool) -> Result<Command> {
    match lookup(name) {
        Some(signature) if signature.name != "find" && words.rest().trim_end() == "--help" => {
            Ok(Query::Help(HelpPage::Command(signature)).into())
        }
        _ => parse(name, words, pool),
    }
}

#[inline(never)]
fn parse_as_spelled_otherwise(name: &str, words: Words, pool: &Pool) -> Result<Command> {
    parse(
        lookup(name)
            .ok_or_else(|| unknown(name, words.rest()))?
            .name,
        words,
        pool,
    )
}

/// `rest` is what follows the name on its line.
#[cold]
fn unknown(name: &str, rest: &str) -> Error {
    let error = Error::new(format!(
        "unknown command `{}`",
        name.chars().take(40).collect::<String>()
    ));
    let is_it = |word: &&str| word.eq_ignore_ascii_case(name);
    let habit = HABITS.iter().find(|(words, _)| words.iter().any(is_it));
    let empties = ["clear", "erase", "empty"].iter().any(is_it);
    if let Some(range) = Range::parse(rest.trim()).filter(|_| empties) {
        error.with_hint(format!("to empty that, type `SET {range} EMPTY`"))
    } else if let Some((_, hint)) = habit {
        error.with_hint(hint)
    } else if let Some(hint) = spreadsheet_habit(&format!("{name} {rest}")) {
        error.with_hint(hint)
    } else if let Some(name) = nearest(name, signatures().map(|signature| signature.name)) {
        error.with_hint(format!("did you mean {name}?"))
    } else {
        error.with_hint("`help` lists the commands")
    }
}

/// What to type for `B2`, `B2 = rice` or `=A1*2`.
fn spreadsheet_habit(line: &str) -> Option<String> {
    let (place, value) = line.split_once([' ', '='])?;
    let value = value.trim_start_matches([' ', '=']).trim_end();
    if place.is_empty() {
        return Some(
            "cells hold no formulas; `help compute` shows how to work out a column".into(),
        );
    }
    let cell = Range::parse(place)?.cell()?;
    Some(match value.len() {
        0 => format!("`PRINT {cell}` reads that cell, and `help set` shows how to write to it"),
        1..=60 => {
            let value = quote(value.trim_matches('"'));
            format!("to write to that cell, type `SET {cell} {value}`")
        }
        _ => format!("to write to {cell}, start the line with SET, and put the value in quotes"),
    })
}

const HELP: Spec = Spec {
    signature: Signature {
        name: "help",
        topic: Topic::Other,
        forms: &[&[Optional(&Slot("COMMAND|TOPIC", ArgumentKind::Command))]],
        options: &[],
        summary: "more on a command or a topic",
        about: "Lists the commands, or explains one of them or a topic.",
        example: "help conditions",
    },
    read: |args| {
        let page = args
            .rest()?
            .first()
            .map(|name| help_page(name.raw))
            .transpose()?;
        Ok(Query::Help(page.unwrap_or(HelpPage::Overview)).into())
    },
};

fn help_page(name: &str) -> Result<HelpPage> {
    let is_named = |page: &str| {
        page.trim_end_matches('s')
            .eq_ignore_ascii_case(name.trim_end_matches(['s', 'S']))
    };
    let guide = || {
        GUIDES
            .iter()
            .find(|guide| is_named(guide.name))
            .map(HelpPage::Guide)
    };
    let topic = || {
        TOPICS
            .iter()
            .find(|topic| is_named(topic.name))
            .map(HelpPage::Topic)
    };
    lookup(name)
        .map(HelpPage::Command)
        .or_else(guide)
        .or_else(topic)
        .ok_or_else(
            || match nearest(name, GUIDES.iter().map(|guide| guide.name)) {
                Some(guide) => unknown(name, "").with_hint(format!("did you mean `help {guide}`?")),
                None => unknown(name, ""),
            },
        )
}
