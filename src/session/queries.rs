//! The commands that leave the session as it is.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::{Answer, Detail, Outcome, Reverted, Session};
use crate::clock::Time;
use crate::command::Query;
use crate::error::{Error, Result};
use crate::history::StepId;
use crate::store;
use crate::table::{Cell, Diff, Range, Rect, Table};

impl Session {
    pub(super) fn query(&mut self, query: Query, now: Time, detail: Detail) -> Result<Outcome> {
        let head = self.history.head();
        let answer = match query {
            Query::History { most, tree } => Answer::History { most, tree },
            Query::Log(most) => {
                let most = most.map_or(detail.most, |most| most as usize);
                let events = store::last_events(self.journal.seal(), most, self.history.pool());
                Answer::Log(events.map_err(|error| error.about(Path::new("the session")))?)
            }
            Query::DryRun(step) => {
                Answer::DryRun(self.preview_revert(self.resolve(&step, now)?, detail)?)
            }
            Query::Diff(from, to) => {
                let from = from.map_or(
                    Ok(self.history.tree().parent(head).unwrap_or(head)),
                    |from| self.resolve(&from, now),
                )?;
                let to = to.map_or(Ok(head), |to| self.resolve(&to, now))?;
                Answer::Diff {
                    from,
                    to,
                    diff: Diff::new(
                        &self.history.table_at(from)?,
                        &self.history.table_at(to)?,
                        detail.most,
                    ),
                }
            }
            Query::Blame(cell) => Answer::Blame {
                cell,
                value: self.history.value(cell, None)?,
                causes: self.history.blame(cell)?,
            },
            Query::Show(range, step) => {
                let step = step.map(|step| self.resolve(&step, now)).transpose()?;
                let table = self.history.table_at(step.unwrap_or(head))?;
                Answer::Grid {
                    rect: table.resolve(range.unwrap_or(Range::ALL))?,
                    table,
                    asked: range.is_some(),
                    step,
                }
            }
            Query::Merges(range) => {
                let table = self.history.table()?;
                let shapes = table
                    .resolve(range)?
                    .map(|rect| table.merges(rect))
                    .unwrap_or_default();
                let value = |cell| table.styled(cell).map(|(text, _)| text);
                Answer::Merges(
                    shapes
                        .into_iter()
                        .map(|shape| (value(shape.first_cell()), shape))
                        .collect(),
                )
            }
            Query::Find(text, range) => {
                let table = self.history.table()?;
                find(table, table.resolve(range)?, &text, detail.most)
            }
            Query::Ball(game) => Answer::Ball(game),
            Query::Help(spec) => Answer::Help(spec),
            Query::Recipe { path, force } => return self.recipe(path, force, detail),
            Query::Export(path, options) => return self.export(path, &options, detail),
            Query::Source(path) => {
                let path = PathBuf::from(path);
                // A script that cannot be opened is no event.
                let readable = if path.is_dir() {
                    Err(ErrorKind::IsADirectory.into())
                } else {
                    File::open(&path)
                };
                readable.map_err(|error| Error::io("open", &path, &error))?;
                return Ok(Outcome::Source(Box::new(path)));
            }
            Query::Quit => return Ok(Outcome::Quit),
        };
        Ok(answer.into())
    }

    pub(super) fn preview_revert(&mut self, target: StepId, detail: Detail) -> Result<Reverted> {
        let now = self.history.hold_table()?;
        let preview = self.history.preview_revert(target)?;
        Ok(Reverted {
            target,
            diff: Diff::new(&now, &preview.table, detail.most),
            preview,
        })
    }
}

fn find(table: &Table, rect: Option<Rect>, wanted: &str, most: usize) -> Answer {
    let texts = table.pool().texts();
    let finder = memchr::memmem::Finder::new(wanted);
    let hits = rect
        .into_iter()
        .flat_map(|rect| table.values(rect))
        .filter(|&(_, text)| finder.find(texts.get(text).as_bytes()).is_some());
    // The hits are pieces of columns. Each waits with its next cell, which gives reading order.
    let mut pieces: BinaryHeap<_> = hits
        .map(|(piece, text)| Reverse((piece.top_left(), piece.rows.last, text)))
        .collect();
    let total = pieces
        .iter()
        .map(|Reverse((cell, last, _))| u64::from(last - cell.row + 1))
        .sum();
    let in_order = std::iter::from_fn(|| {
        let Reverse((cell, last, text)) = pieces.pop()?;
        pieces.extend((cell.row < last).then_some(Reverse((
            Cell {
                row: cell.row + 1,
                ..cell
            },
            last,
            text,
        ))));
        Some((cell, text))
    });
    Answer::Found {
        first: in_order.take(most).collect(),
        total,
    }
}
