//! Searching the history: the steps that have a text, that changed a cell, or that lost a value.

use foldhash::HashSet;

use super::{Needle, Session};
use crate::base::error::Result;
use crate::command::StepFilter;
use crate::edits::Loss;
use crate::history::{Step, StepId};
use crate::table::{Cell, ChangedRange, Diff, Key, Span, Table, TextId, Value};
use crate::values::is_blank;

/// A cell that can be found again in the table of another step, wherever it stands there.
#[derive(Clone)]
pub(crate) struct TrackedCell {
    key: Key,
    table: Table,
}

/// What a step did with the value that it was found for. A step that is found by its command has none.
#[derive(Clone, Copy)]
pub(crate) enum ValueUse {
    Wrote(TextId),
    Replaced(TextId),
    Lost(TextId),
}

pub(crate) struct FoundStep {
    pub(crate) step: StepId,
    pub(crate) evidence: Option<ValueUse>,
}

impl TrackedCell {
    pub(crate) fn new(table: &Table, cell: Cell) -> Result<TrackedCell> {
        Ok(TrackedCell {
            key: table.key(cell)?,
            table: table.clone(),
        })
    }

    pub(crate) fn place_in(&self, table: &Table) -> Option<Cell> {
        table.cell(table.counterpart(self.key, &self.table)?)
    }
}

/// If the value or the group of a cell of `after` differs in `before`, the value that it had there.
pub(crate) fn value_before_change(before: &Table, after: &Table, cell: Cell) -> Option<Value> {
    let key = after.key(cell).ok()?;
    let state = |table: &Table, key| (table.value(key), table.group_size(key));
    let old = before
        .counterpart(key, after)
        .map_or((None, 1), |key| state(before, key));
    (old != state(after, key)).then_some(old.0)
}

impl Session {
    pub(crate) fn step_changed_cell(&mut self, step: StepId, cell: &TrackedCell) -> Result<bool> {
        let (before, after) = self.tables_around(step)?;
        let change = cell
            .place_in(&after)
            .and_then(|cell| value_before_change(&before, &after, cell));
        Ok(change.is_some())
    }

    /// Those of the current line, or of every branch, that pass all of the filter. Oldest first.
    pub(super) fn find_steps(
        &mut self,
        filter: &StepFilter,
        on_every_branch: bool,
    ) -> Result<Vec<FoundStep>> {
        let now = self.history.table()?.clone();
        let cell = filter
            .cell
            .map(|cell| TrackedCell::new(&now, cell))
            .transpose()?;
        let needle = filter
            .text
            .as_ref()
            .map(|text| Needle::text(text, true, now.pool()))
            .transpose()?;
        let tree = self.history.tree();
        let last = tree.last();
        let spans = match on_every_branch {
            true => vec![Span::between(0, last.0)],
            false => tree.whole_line(tree.head()),
        };

        let mut found = Vec::new();
        for step in spans
            .into_iter()
            .flat_map(|span| span.iter().map(StepId))
            .skip(1)
        {
            self.progress.report(step.0.into(), last.0.into())?;
            if let Some(cell) = &cell
                && !self.step_changed_cell(step, cell)?
            {
                continue;
            }
            found.extend(self.try_step(step, needle.as_ref(), filter.lost)?);
        }
        Ok(found)
    }

    fn try_step(
        &mut self,
        step: StepId,
        needle: Option<&Needle>,
        must_lose: bool,
    ) -> Result<Option<FoundStep>> {
        // A text that is in the command or in its note need not be sought in the values.
        let (command, note) = (self.history.command_of(step), self.history.note_on(step));
        let needle =
            needle.filter(|it| !it.is_in(&command) && !note.is_some_and(|note| it.is_in(note)));
        let loss = match self.history.step(step) {
            Some(Step::Edit(edit)) => edit.loss(),
            _ => Loss::Nothing,
        };
        if needle.is_none() && !must_lose {
            return Ok(Some(FoundStep {
                step,
                evidence: None,
            }));
        }
        if must_lose && loss == Loss::Nothing {
            return Ok(None);
        }

        let (before, after) = self.tables_around(step)?;
        let mut moved = HashSet::default();
        if loss == Loss::Unmoved {
            let mut note = |change: ChangedRange| moved.extend(change.new);
            Diff::visiting(&before, &after, 0, &self.progress, &mut note)?;
        }
        let (mut lost, mut sought) = (None, None);
        let mut visit = |ChangedRange { old, new, .. }| {
            let is_lost = |&old: &TextId| {
                loss.takes(new) && !moved.contains(&old) && !is_blank(after.pool().texts().get(old))
            };
            lost = lost.or_else(|| old.filter(is_lost));
            let is_sought = |&text: &TextId| needle.is_some_and(|needle| needle.matches(text));
            sought = sought.or_else(|| match old.filter(is_sought) {
                Some(old) if is_lost(&old) => Some(ValueUse::Lost(old)),
                Some(old) if new.is_some() => Some(ValueUse::Replaced(old)),
                _ => new.filter(is_sought).map(ValueUse::Wrote),
            });
        };
        Diff::visiting(&before, &after, 0, &self.progress, &mut visit)?;
        let passes = (lost.is_some() || !must_lose) && (sought.is_some() || needle.is_none());
        let evidence = sought.or(lost.map(ValueUse::Lost));
        Ok(passes.then_some(FoundStep { step, evidence }))
    }

    /// The tables before and after a step.
    fn tables_around(&mut self, step: StepId) -> Result<(Table, Table)> {
        self.progress.check()?;
        let parent = self.history.tree().before(step);
        Ok((self.history.table_at(parent)?, self.history.table_at(step)?))
    }
}
