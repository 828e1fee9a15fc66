//! The pieces of text that several kinds of line have.

use crate::base::error::{Error, Result};
use crate::base::text::quoted;
use crate::command::{self, Command};
use crate::edits::Edit;
use crate::syntax::spell_name;
use crate::table::Pool;

pub(crate) fn parse_edit(line: &str, pool: &Pool) -> Result<Edit> {
    match command::parse(line, pool)? {
        Some(Command::Edit(edit)) => Ok(edit),
        _ => Err(Error::new("expected an edit, such as TRIM")),
    }
}

/// The words that make a line accept these differences.
pub(crate) fn allowances(keys: &[String]) -> String {
    let words = |key: &String| format!("--allow {}", spell_text(key));
    Vec::from_iter(keys.iter().map(words)).join(" ")
}

/// A line that accepts these differences.
pub(crate) fn with_allowed(line: &str, keys: &[String]) -> String {
    match line.split_once(' ') {
        _ if keys.is_empty() => line.into(),
        Some((name @ ("check" | "fit"), rest)) => format!("{name} {} {rest}", allowances(keys)),
        _ => format!("fit {} edit {line}", allowances(keys)),
    }
}

/// A text as one word, which no line of a recipe can take for a keyword.
pub(crate) fn spell_text(text: &str) -> String {
    let is_in_capitals = text.len() > 3 && text.bytes().all(|it| it.is_ascii_uppercase());
    let keywords = ["/", "then", "first", "last", "under"];
    match is_in_capitals || keywords.iter().any(|it| it.eq_ignore_ascii_case(text)) {
        true => quoted(text),
        false => spell_name(text).into(),
    }
}

/// Each with a space before it.
pub(super) fn spell_texts(texts: &[String]) -> String {
    String::from_iter(texts.iter().map(|text| format!(" {}", spell_text(text))))
}
