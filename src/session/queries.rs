//! The commands that leave the session as it is.

use std::fs::File;
use std::io::ErrorKind;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::{Path, PathBuf};

use super::{Answer, Detail, Outcome, Reverted, Search, Session};
use crate::clock::Time;
use crate::command::Query;
use crate::error::{Error, Result};
use crate::history::StepId;
use crate::store::{self, Logged};
use crate::syntax::{Letters, Range};
use crate::table::Diff;

impl Session {
    pub(super) fn query(&mut self, query: Query, now: Time, detail: Detail) -> Result<Outcome> {
        let head = self.history.head();
        let answer = match query {
            Query::History { most, tree } => Answer::History { most, tree },
            Query::Log(most) => {
                let last = store::count_events(self.journal.seal())
                    .map_err(|error| error.about(Path::new("the session")))?;
                let shown = most.map_or(detail.most as u64, u64::from).min(last);
                Answer::Log { last, shown }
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
                        detail.most.min(1_000_000),
                        &self.progress,
                    )?,
                }
            }
            Query::Blame(cell, step) => {
                let step = step.map_or(Ok(head), |step| self.resolve(&step, now))?;
                Answer::Blame {
                    cell,
                    value: self.history.value(cell, Some(step))?,
                    causes: self.history.blame(cell, step)?,
                }
            }
            Query::Show(range, step) => {
                let step = step.map(|step| self.resolve(&step, now)).transpose()?;
                let table = self.history.table_at(step.unwrap_or(head))?;
                Answer::Grid {
                    rect: range
                        .as_ref()
                        .unwrap_or(&Range::ALL)
                        .resolve(&table, Letters::AsTyped)?
                        .map(|area| area.hull()),
                    table,
                    asked: range.is_some(),
                    step,
                }
            }
            Query::Merges(range) => {
                let table = self.history.table()?;
                let shapes = range
                    .resolve(table, Letters::AsTyped)?
                    .map(|area| table.merges(&area))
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
                let (within, progress) = (
                    range.resolve(table, Letters::AsTyped)?,
                    self.progress.clone(),
                );
                Answer::Found(Search::new(table.clone(), within, &text, progress))
            }
            Query::Ball(game) => Answer::Ball(game),
            Query::Help(page) => Answer::Help(page),
            Query::Recipe { path, force, at } => {
                let at = at.map_or(Ok(head), |at| self.resolve(&at, now))?;
                return self.recipe(path, force, at, detail);
            }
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
            Query::Tags => Answer::Tags,
            Query::Sessions => Answer::Sessions(self.directory.overview()?),
            Query::Quit { discard } => {
                if discard {
                    self.discard()?;
                }
                return Ok(Outcome::Quit);
            }
        };
        Ok(answer.into())
    }

    /// Shows `visit` the events of an [`Answer::Log`], until it breaks.
    pub(crate) fn visit_events(
        &self,
        numbers: RangeInclusive<u64>,
        visit: impl FnMut(Logged) -> ControlFlow<()>,
    ) {
        // They have been read once already, to count them.
        let _ = store::visit_events(self.journal.bytes(), numbers, self.history.pool(), visit);
    }

    pub(super) fn preview_revert(&mut self, target: StepId, detail: Detail) -> Result<Reverted> {
        let now = self.history.hold_table()?;
        let preview = self.history.preview_revert(target)?;
        Ok(Reverted {
            target,
            diff: Diff::new(
                &now,
                &preview.table,
                detail.most.min(1_000_000),
                &self.progress,
            )?,
            preview,
        })
    }
}
