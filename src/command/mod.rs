//! The command language: from a line of text to a [`Command`]. The edits have a folder of their own.

mod catalog;
mod files;
mod following;
mod game;
mod guides;
#[cfg(test)]
mod hint_tests;
mod looking;
mod moving;
mod request;
mod step;
#[cfg(test)]
mod tests;
mod tidy;

pub(crate) use catalog::{lookup, signatures};
pub(crate) use following::{CHECK, FIT, MEND};
pub(crate) use game::Game;
pub(crate) use guides::{GUIDES, Guide, HelpHeading, HelpPage, TOPICS};
pub(crate) use request::{
    AmendOptions, Command, PullOptions, Query, Request, Scope, StepFilter, TidyOptions,
};
pub(crate) use step::StepName;

use crate::base::error::{Error, Result};
use crate::syntax::Words;
use crate::table::Pool;

/// The longest line, in bytes.
pub(crate) const MAX_LINE: usize = 1 << 20;

pub(crate) fn line_too_long() -> Error {
    Error::new("the line is longer than the limit of 1 MiB")
        .with_hint("to bring in a table file, use `import`")
}

/// The command on a line, if it is neither blank nor a comment. Its values go into `pool`.
#[inline]
pub(crate) fn parse(line: &str, pool: &Pool) -> Result<Option<Command>> {
    if line.len() > MAX_LINE {
        return Err(line_too_long());
    }
    let mut words = Words::new(line);
    if words.is_comment() {
        return Ok(None);
    }
    let Some(name) = words.word()? else {
        return Ok(None);
    };
    if words.rest().starts_with("--help") {
        return catalog::parse_or_help(name.raw, words, pool).map(Some);
    }
    catalog::parse(name.raw, words, pool).map(Some)
}
