//! The "table merge" puzzle, on the engine that the prompt uses.

use crate::base::clock::Time;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::command::{Command, parse};
use crate::history::{Event, History, Pace};
use crate::table::Table;

/// Solves the "table merge" puzzle: runs `commands` on an empty 50 x 50 table, and returns what
/// each `PRINT` answers.
///
/// ```
/// let answers = cellog::solve(["UPDATE 1 1 a", "MERGE 1 1 2 2", "PRINT 2 2", "PRINT 1 2"])?;
/// assert_eq!(answers, ["a", "EMPTY"]);
/// # Ok::<(), cellog::Error>(())
/// ```
///
/// # Errors
///
/// At the first command that is refused, or that is neither an edit nor a `PRINT`. No file is
/// ever read or written.
pub fn solve(commands: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Vec<String>> {
    let mut history = History::new(Table::default(), Time::default(), Progress::default());
    let mut answers = Vec::new();
    for (index, line) in commands.into_iter().enumerate() {
        answers.extend(
            answer(&mut history, line.as_ref())
                .map_err(|error| error.at(format!("command {}", index + 1)))?,
        );
    }
    Ok(answers)
}

fn answer(history: &mut History, line: &str) -> Result<Option<String>> {
    match parse(line, history.pool())? {
        None => {}
        Some(Command::Edit(edit)) => {
            history.apply(&Event::Edit(edit), Time::default(), Pace::Eager)?
        }
        Some(Command::Print(cell, None)) => {
            let value = history.value(cell, None)?;
            return Ok(Some(history.pool().texts().printed(value).to_owned()));
        }
        Some(_) => {
            return Err(Error::new("the puzzle has only edits and PRINT")
                .with_hint("other commands go in a script, which cellog runs with -f"));
        }
    }
    Ok(None)
}
