//! Lines parsed ahead, on the thread that reads them.
//!
//! Parsing a small command costs about as much as running it, and a long script is almost all
//! small commands. Any other line, and any bad one, is left for the runner to parse in its turn.

use crate::base::error::Result;
use crate::command::{self, Command};
use crate::edits::Edit;
use crate::table::{Cell, Pool, SmallEdit, Texts, Translation};

pub(super) struct LineBatch {
    text: String,
    /// The values of the parsed lines.
    values: Texts,
    lines: Vec<BatchLine>,
}

#[derive(Clone, Copy)]
pub(super) enum BatchLine {
    Edit(SmallEdit),
    Print(Cell),
    Unparsed { start: usize, end: usize },
}

/// Turns a batch's lines into commands for a session.
pub(super) struct BatchReader<'a> {
    batch: &'a LineBatch,
    values: Translation<'a>,
}

/// Where the last byte of each line end is. A carriage return alone ends a line too, or a leading
/// comment would swallow such a script.
pub(super) fn line_ends(bytes: &[u8]) -> impl Iterator<Item = usize> {
    memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"))
}

impl LineBatch {
    pub(super) fn new(text: String) -> LineBatch {
        let (pool, mut lines, mut start) = (Pool::default(), Vec::new(), 0);
        let unfinished = (!text.is_empty() && !text.ends_with(['\n', '\r'])).then_some(text.len());
        for end in line_ends(text.as_bytes()).chain(unfinished) {
            lines.push(match command::parse(&text[start..end], &pool) {
                Ok(Some(Command::Edit(Edit::Small(edit)))) => BatchLine::Edit(edit),
                Ok(Some(Command::Print(cell, None))) => BatchLine::Print(cell),
                _ => BatchLine::Unparsed { start, end },
            });
            start = end + 1;
        }
        LineBatch {
            text,
            values: pool.take_texts(),
            lines,
        }
    }

    pub(super) fn lines(&self) -> &[BatchLine] {
        &self.lines
    }

    pub(super) fn reader(&self) -> BatchReader<'_> {
        BatchReader {
            batch: self,
            values: Translation::new(&self.values),
        }
    }
}

impl<'a> BatchReader<'a> {
    /// The line's command, if it has one, and its text, if the session needs that.
    #[inline(always)]
    pub(super) fn command(
        &mut self,
        line: BatchLine,
        pool: &Pool,
    ) -> Result<Option<(Command, &'a str)>> {
        let command = match line {
            BatchLine::Edit(edit) => Command::Edit(Edit::Small(self.values.edit(edit, pool)?)),
            BatchLine::Print(cell) => Command::Print(cell, None),
            BatchLine::Unparsed { start, end } => {
                let text = &self.batch.text[start..end];
                let command = command::parse(text, pool)?;
                // It may load another session, which has another pool.
                if command
                    .as_ref()
                    .is_some_and(|command| matches!(command, Command::Other(_)))
                {
                    self.values = Translation::new(&self.batch.values);
                }
                return Ok(command.map(|command| (command, text)));
            }
        };
        Ok(Some((command, "")))
    }
}
