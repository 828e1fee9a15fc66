//! Lines parsed ahead, on the thread that reads them.
//!
//! Parsing a small command costs about as much as running it, and a long script is almost all
//! small commands. Any other line, and any bad one, is left for the runner to parse in its turn.

use crate::command::{self, Command};
use crate::error::Result;
use crate::table::{Cell, Edit, Pool, TextId, Texts, Value};

pub(super) struct Batch {
    text: String,
    /// The values of the parsed lines. The session's own pool cannot leave its thread.
    values: Texts,
    lines: Vec<Line>,
}

#[derive(Clone, Copy)]
pub(super) enum Line {
    Update(Cell, Value),
    UpdateAll(TextId, Value),
    Merge(Cell, Cell),
    Unmerge(Cell),
    Print(Cell),
    Unparsed { start: usize, end: usize },
}

/// Turns a batch's lines into commands for a session.
pub(super) struct Reader<'a> {
    batch: &'a Batch,
    /// What each of the batch's values is in the session's pool, once it has been needed.
    known: Vec<Value>,
}

impl Batch {
    pub(super) fn new(text: String) -> Batch {
        let (pool, mut lines, mut start) = (Pool::default(), Vec::new(), 0);
        let unfinished = (!text.is_empty() && !text.ends_with(['\n', '\r'])).then_some(text.len());
        // A carriage return alone ends a line too, or a leading comment would swallow such a script.
        let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes())
            .filter(|&at| !text.as_bytes()[at..].starts_with(b"\r\n"));
        for end in ends.chain(unfinished) {
            lines.push(match command::parse(&text[start..end], &pool) {
                Ok(Some(Command::Edit(Edit::Update(cell, value)))) => Line::Update(cell, value),
                Ok(Some(Command::Edit(Edit::UpdateAll(old, new)))) => Line::UpdateAll(old, new),
                Ok(Some(Command::Edit(Edit::Merge(first, second)))) => Line::Merge(first, second),
                Ok(Some(Command::Edit(Edit::Unmerge(cell)))) => Line::Unmerge(cell),
                Ok(Some(Command::Print(cell, None))) => Line::Print(cell),
                _ => Line::Unparsed { start, end },
            });
            start = end + 1;
        }
        Batch { text, values: pool.take_texts(), lines }
    }

    pub(super) fn lines(&self) -> &[Line] {
        &self.lines
    }

    pub(super) fn reader(&self) -> Reader<'_> {
        Reader { batch: self, known: Vec::new() }
    }
}

impl<'a> Reader<'a> {
    /// The line's command, if it has one, and its text, if the session needs that.
    #[inline(always)]
    pub(super) fn command(&mut self, line: Line, pool: &Pool) -> Result<Option<(Command, &'a str)>> {
        let command = match line {
            Line::Update(cell, value) => Command::Edit(Edit::Update(cell, self.value(value, pool)?)),
            Line::UpdateAll(old, new) => {
                Command::Edit(Edit::UpdateAll(self.value(Some(old), pool)?.unwrap_or(old), self.value(new, pool)?))
            }
            Line::Merge(first, second) => Command::Edit(Edit::Merge(first, second)),
            Line::Unmerge(cell) => Command::Edit(Edit::Unmerge(cell)),
            Line::Print(cell) => Command::Print(cell, None),
            Line::Unparsed { start, end } => {
                let text = &self.batch.text[start..end];
                let command = command::parse(text, pool)?;
                // It may load another session, which has another pool.
                if command.as_ref().is_some_and(|command| matches!(command, Command::Other(_))) {
                    self.known.clear();
                }
                return Ok(command.map(|command| (command, text)));
            }
        };
        Ok(Some((command, "")))
    }

    #[inline(always)]
    fn value(&mut self, value: Value, pool: &Pool) -> Result<Value> {
        let Some(text) = value else { return Ok(None) };
        match self.known.get(text.index() as usize) {
            Some(&known @ Some(_)) => Ok(known),
            _ => self.learn(text, pool),
        }
    }

    fn learn(&mut self, text: TextId, pool: &Pool) -> Result<Value> {
        let index = text.index() as usize;
        self.known.resize(self.known.len().max(index + 1), None);
        self.known[index] = pool.intern(self.batch.values.get(text))?;
        Ok(self.known[index])
    }
}
