//! Opening a session without making its past tables again.
//!
//! A replay must know the layout that each edit was typed in. After a revert that reaches past an
//! `UNPIVOT`, it takes a whole replay to work that out, and a session may have hundreds of those. So
//! when such a revert is typed, the log gets a *shortcut*: how the step moved the lines.
//!
//! Ids differ each time that a session is opened, so a shortcut names a new line by the step that
//! made it and by what it was made for. A shortcut only saves time. Without one, or with one that does
//! not fit, the same layout is worked out from the table.

use std::rc::Rc;

use foldhash::HashMap;

use super::error::HistoryError;
use super::event::Event;
use super::steps::{LineName, Mover, Shortcut};
use super::{History, StepId};
use crate::edits::Movement;
use crate::table::{Layout, LineChange, MadeFor, Span, is_new_id};

/// A step that moves more lines, or more runs of lines, gets no shortcut. Few sessions have many of those.
const MOST_LINES: usize = 4096;

/// The names of a shortcut as it is put together.
struct Naming<'a> {
    history: &'a History,
    names: Vec<LineName>,
    numbers: HashMap<u32, u32>,
    /// The step that made the last new line, and likely the next.
    last_maker: StepId,
}

impl History {
    /// The shortcuts to log after the revert or the amend at the head. There is one for each edit since
    /// the previous revert or amend that moves lines by their contents, and one for the head itself if
    /// its layout would take long to work out.
    pub(crate) fn shortcuts(&mut self) -> Result<Option<Event>, HistoryError> {
        let head = self.head();
        let Some(parent) = self.tree().parent(head) else {
            return Ok(None);
        };
        let mut shortcuts = Vec::new();
        let mut line = self.tree().line(parent);
        if let Some(previous) = line.find_map(|span| self.steps.rewrites_in(span).next_back()) {
            for (&step, mover) in self.steps.movers.range(previous..head) {
                let movement = self.steps.edit(step).map(|edit| edit.movement());
                if let (Some(Movement::ByContent), Mover::Edit(changes)) = (movement, mover)
                    && self.tree().leads_to(step, head)
                {
                    shortcuts.extend(changes.get().and_then(|it| self.shortcut(step, it)));
                }
            }
        }
        drop(line);
        if let Some(after) = self.steps.kept_layout(head).cloned()
            && self.is_layout_costly(head)
            && let Some(changes) = self.layout_of(parent)?.changes_to(&after)
        {
            shortcuts.extend(self.shortcut(head, &changes));
        }
        let shortcuts: Rc<[_]> = shortcuts.into_iter().map(Rc::new).collect();
        Ok((!shortcuts.is_empty()).then_some(Event::Shortcuts(shortcuts)))
    }

    fn shortcut(&self, step: StepId, changes: &[LineChange]) -> Option<Shortcut> {
        let mut naming = Naming {
            history: self,
            names: Vec::new(),
            numbers: HashMap::default(),
            last_maker: StepId::START,
        };
        let mut named = changes.to_vec();
        for change in &mut named {
            match change {
                LineChange::Insert { ids, .. } => {
                    let each = ids.iter().flat_map(|ids| ids.iter());
                    let numbers = each.map(|id| naming.number_of(id).map(Span::one));
                    *ids = Span::coalesce(numbers.collect::<Option<Vec<_>>>()?).into();
                }
                LineChange::Delete(_, lines) | LineChange::Reorder(_, lines)
                    if lines.len() <= MOST_LINES => {}
                _ => return None,
            }
        }
        Some(Shortcut {
            step,
            names: naming.names,
            changes: named,
        })
    }

    /// Works out how lines were moved by the steps from a log that were passed over, as far as a
    /// replay of `end` needs that: up to its last revert or amend or, if `is_rewritten`, up to `end`.
    /// A replay finds out the rest on its way.
    pub(super) fn settle(
        &mut self,
        end: StepId,
        mut is_rewritten: bool,
    ) -> Result<(), HistoryError> {
        if self.steps.unsettled.is_empty() {
            return Ok(());
        }
        let mut due = Vec::new();
        for span in self.tree().line(end) {
            // Building a table has settled every step before it, so the search stops at a held one.
            let held = self.latest_held(span);
            let mut part = Span::between(held.map_or(span.first, |held| held.0), span.last);
            if !is_rewritten && let Some(last) = self.steps.rewrites_in(part).next_back() {
                (part.last, is_rewritten) = (last.0, true);
            }
            if is_rewritten {
                let steps = self
                    .steps
                    .unsettled
                    .range(StepId(part.first)..=StepId(part.last));
                due.extend(steps.rev().map(|(&step, _)| step));
            }
            if held.is_some() {
                break;
            }
        }
        for &step in due.iter().rev() {
            let shortcut = self.steps.unsettled.remove(&step).flatten();
            if let Err(error) = self.settle_step(step, shortcut.as_deref()) {
                self.steps.unsettled.insert(step, shortcut);
                return Err(error);
            }
        }
        Ok(())
    }

    fn settle_step(
        &mut self,
        step: StepId,
        shortcut: Option<&Shortcut>,
    ) -> Result<(), HistoryError> {
        if !self.steps.lacks_moves(step) {
            return Ok(());
        }
        if let Some((shortcut, parent)) = shortcut.zip(self.tree().parent(step)) {
            let mut layout = self.layout_of(parent)?;
            if let Some(changes) = self.follow_shortcut(shortcut, &mut layout) {
                self.steps.note_changes(step, changes);
                self.steps.note_layout(step, &layout);
                return Ok(());
            }
        }
        if self.steps.lacks_layout(step) {
            let layout = self.layout_of(step)?;
            self.steps.note_layout(step, &layout);
            return Ok(());
        }
        self.build(step).map(drop)
    }

    /// Makes its changes to `layout`, and gives them with this run's ids. `None` if they make no sense.
    fn follow_shortcut(&self, shortcut: &Shortcut, layout: &mut Layout) -> Option<Vec<LineChange>> {
        let mut ids: Vec<u32> = Vec::new();
        let id_of = |ids: &[u32], number: u32| ids.get(number.checked_sub(1)? as usize).copied();
        for &name in &shortcut.names {
            ids.push(match name {
                LineName::Id(id) => Some(id).filter(|&id| !is_new_id(id))?,
                LineName::Made(step, made_for) => {
                    let made_for = made_for.with_ids(|number| id_of(&ids, number))?;
                    let new_lines = self.edit_of(step)?.new_lines()?;
                    new_lines.id_for(made_for, self.pool().line_ids())?
                }
            });
        }
        let mut changes = shortcut.changes.clone();
        for change in &mut changes {
            if let LineChange::Insert { ids: lines, .. } = change {
                let numbers = lines.iter().flat_map(|numbers| numbers.iter());
                let each = numbers.map(|number| id_of(&ids, number).map(Span::one));
                *lines = Span::coalesce(each.take(MOST_LINES).collect::<Option<Vec<_>>>()?).into();
            }
            layout.can_take(change).then_some(())?;
            layout.apply(change).ok()?;
        }
        Some(changes)
    }
}

impl Naming<'_> {
    /// `None` for a line that cannot be named, and past the limit.
    fn number_of(&mut self, id: u32) -> Option<u32> {
        if let Some(&number) = self.numbers.get(&id) {
            return Some(number);
        }
        let name = match is_new_id(id) {
            false => LineName::Id(id),
            true => {
                let (step, made_for) = self.maker_of(id)?;
                LineName::Made(step, made_for.with_ids(|id| self.number_of(id))?)
            }
        };
        self.names.push(name);
        self.numbers.insert(id, self.names.len() as u32);
        (self.names.len() <= MOST_LINES).then_some(self.names.len() as u32)
    }

    fn maker_of(&mut self, id: u32) -> Option<(StepId, MadeFor)> {
        let movers = self.history.steps.movers.keys().rev();
        let mut steps = std::iter::once(&self.last_maker).chain(movers);
        let found = steps.find_map(|&step| {
            let new_lines = self.history.edit_of(step)?.new_lines()?;
            Some((step, new_lines.made_for(id)?))
        })?;
        self.last_maker = found.0;
        Some(found)
    }
}
