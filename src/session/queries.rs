//! The commands that leave the session as it is.

use std::ops::{ControlFlow, RangeInclusive};
use std::path::{Path, PathBuf};

use super::{
    Answer, ColumnProfile, Detail, Done, MergeList, Outcome, Session, StepDiff, ValueCounts,
};
use crate::base::clock::Time;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::command::{Query, StepFilter, StepName};
use crate::comparing::{FileChanges, FileSide};
use crate::history::{Step, StepId};
use crate::store::{self, Logged};
use crate::syntax::Letters;
use crate::table::{Cell, Diff, Dimension, Table};

impl Session {
    pub(super) fn query(&mut self, query: Query, now: Time, detail: Detail) -> Result<Outcome> {
        let answer = match query {
            Query::History { most, tree, filter } if filter == StepFilter::default() => {
                Answer::History { most, tree }
            }
            Query::History { most, tree, filter } => Answer::FoundSteps {
                found: self.find_steps(&filter, tree)?,
                most,
            },
            Query::Log(most) => self.log(most, detail)?,
            Query::PickDryRun(step) => self.preview_pick(self.resolve(&step, now)?, now)?,
            Query::RevertDryRun(step) => {
                let revert = Step::Revert(self.resolve(&step, now)?);
                Answer::RewriteDryRun(self.preview(&revert)?.into())
            }
            Query::AmendDryRun(options) => self.dry_run_of_amend(&options, now)?,
            Query::OfferAmend(options) => return self.offer_amend(&options, now, detail),
            Query::Diff(from, to) => self.diff(from, to, now)?,
            Query::Blame(cell, step) => self.blame(cell, self.step_or_head(step, now)?)?,
            Query::Show(scope) => self.show(scope, now)?,
            Query::View(scope) => return self.view(scope, now),
            Query::Describe(cols) => {
                let table = self.history.table()?;
                Answer::Columns(ColumnProfile::of_columns(
                    table,
                    cols.as_ref(),
                    &self.progress,
                )?)
            }
            Query::Values(col) => {
                let table = self.history.table()?;
                let col = col.resolve(table, Dimension::Col, Letters::Doubted)?;
                Answer::Values(ValueCounts::of(
                    table,
                    col,
                    table.used().rows,
                    &self.progress,
                )?)
            }
            Query::Merges(range) => {
                let table = self.history.table()?;
                let area = range.resolve(table, Letters::AsTyped)?;
                Answer::Merges(MergeList::new(table.clone(), area))
            }
            Query::Find {
                text,
                range,
                ignore_case,
                is_pattern,
            } => Answer::Found(self.find(&text, &range, ignore_case, is_pattern)?),
            Query::TidyScript(options) => return self.tidy_script(options, detail),
            Query::Reading(range) => self.reading(range)?,
            Query::Signs => self.signs()?,
            Query::Tables => Answer::Tables(self.read_sheet()?),
            Query::Sums => Answer::Sums(self.read_sheet()?),
            Query::Offers => self.offers()?,
            Query::Ball(game) => Answer::Ball(game),
            Query::Help(page) => Answer::Help(page),
            Query::Recipe {
                path,
                force,
                checked,
                at,
            } => {
                let at = self.step_or_head(at, now)?;
                return self.recipe(path, force, checked, at, detail);
            }
            Query::Export(path, options) => return self.export(path, &options, detail),
            Query::Story { path, force } => return self.story(path, force, detail),
            Query::Source(path) => {
                let path = PathBuf::from(path);
                // A script that cannot be opened is no event.
                let file =
                    files::open_to_read(&path).map_err(|error| Error::io("open", &path, &error))?;
                return Ok(Outcome::Source(Box::new((path, file))));
            }
            Query::Sheets(path) => self.sheets(path)?,
            Query::Tags => Answer::Tags,
            Query::Sessions => Answer::Sessions(self.directory.overview()?),
            Query::Discard(name) => {
                return Ok(detail.done(Done::Discarded(self.directory.discard(&name)?)));
            }
            Query::Quit { discard } => {
                if discard {
                    self.discard()?;
                }
                return Ok(Outcome::Quit);
            }
        };
        Ok(answer.into())
    }

    fn log(&mut self, most: Option<u32>, detail: Detail) -> Result<Answer> {
        let last = store::count_events(self.journal.seal())
            .map_err(|error| error.about(Path::new("the session")))?;
        let shown = most.map_or(detail.most as u64, u64::from).min(last);
        Ok(Answer::Log { last, shown })
    }

    fn diff(&mut self, from: Option<StepName>, to: Option<StepName>, now: Time) -> Result<Answer> {
        let head = self.history.head();
        let from = match from {
            Some(from) => self.resolve(&from, now)?,
            None => self.history.tree().before(head),
        };
        let to = self.step_or_head(to, now)?;
        let (old, new) = (self.history.table_at(from)?, self.history.table_at(to)?);
        let has_values = |table: &Table| table.used().rect().is_some();
        if !old.layout().is_related_to(new.layout()) && has_values(&old) && has_values(&new) {
            let side = |table| FileSide::copying(table, &self.progress);
            let changes =
                FileChanges::between(vec![side(&old)?], vec![side(&new)?], &[], &self.progress)?;
            return Ok(Answer::ChangesAcrossImport { from, to, changes });
        }
        Ok(Answer::Diff {
            from,
            to,
            comparison: self.compare(old, new)?.into(),
        })
    }

    fn blame(&mut self, cell: Cell, step: StepId) -> Result<Answer> {
        Ok(Answer::Blame {
            cell,
            value: self.history.value(cell, Some(step))?,
            causes: self.history.blame(cell, step)?,
        })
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

    pub(super) fn compare(&self, old: Table, new: Table) -> Result<StepDiff> {
        let diff = Diff::new(&old, &new, 0, &self.progress)?;
        Ok(StepDiff { old, new, diff })
    }

    fn step_or_head(&self, step: Option<StepName>, now: Time) -> Result<StepId> {
        step.map_or(Ok(self.history.head()), |step| self.resolve(&step, now))
    }

    /// The step, if one is named, and its table or else the current one.
    pub(super) fn table_named(
        &mut self,
        step: Option<StepName>,
        now: Time,
    ) -> Result<(Option<StepId>, Table)> {
        let step = step.map(|step| self.resolve(&step, now)).transpose()?;
        Ok((
            step,
            self.history.table_at(step.unwrap_or(self.history.head()))?,
        ))
    }
}
