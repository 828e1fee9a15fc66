//! The history's rules at their plainest: every step holds a whole table.

use std::collections::HashMap;
use std::mem::discriminant;

use crate::edit::Edit;
use crate::rules::apply;
use crate::table::Table;

#[derive(Clone)]
pub(crate) enum Made {
    Edit(Edit),
    Revert(usize),
    /// With whether the edit comes before that step, and not in its place.
    Amend(usize, bool, Edit),
}

pub(crate) struct History {
    pub(crate) tables: Vec<Table>,
    pub(crate) head: usize,
    /// Each step after 0, with its parent.
    steps: HashMap<usize, (usize, Made)>,
    visited_last: HashMap<usize, usize>,
}

impl History {
    pub(crate) fn new(empty: Table) -> History {
        History {
            tables: vec![empty],
            head: 0,
            steps: HashMap::new(),
            visited_last: HashMap::new(),
        }
    }

    pub(crate) fn table(&self) -> &Table {
        &self.tables[self.head]
    }

    /// The table that `made` would give as the next step.
    pub(crate) fn after(&mut self, made: &Made) -> Option<Table> {
        let step = self.tables.len();
        match *made {
            Made::Edit(ref edit) => {
                return apply(self.table(), edit, self.table(), [step as u32; 2]);
            }
            Made::Revert(target) | Made::Amend(target, ..) if !self.is_in_effect(target) => {
                return None;
            }
            Made::Amend(target, _, ref edit)
                if [Some(edit), self.edit(target)]
                    .iter()
                    .any(|it| matches!(it, Some(Edit::Import(..)))) =>
            {
                return None;
            }
            Made::Revert(_) | Made::Amend(..) => {}
        }
        self.steps.insert(step, (self.head, made.clone()));
        let mut edits = self.edits_in_effect(step).into_iter();
        let table = edits.try_fold(self.tables[0].clone(), |table, step| {
            self.make(step, &table)
        });
        self.steps.remove(&step);
        table
    }

    /// Makes the edit of `step` again.
    fn make(&self, step: usize, table: &Table) -> Option<Table> {
        let (edit, mut place, mut namesake) = (self.edit(step)?, step, step);
        while let Made::Amend(target, is_before, _) = self.steps[&place].1 {
            let is_alike = self
                .edit(target)
                .is_some_and(|old| discriminant(old) == discriminant(edit));
            if namesake == place && is_alike && !is_before {
                namesake = target;
            }
            place = target;
        }
        let typed = &self.tables[self.steps[&place].0];
        apply(table, edit, typed, [step as u32, namesake as u32])
    }

    /// The step that has the place of `step`, after any amends of it.
    pub(crate) fn latest_version(&self, step: usize) -> usize {
        let mut line = self.standing(self.head).into_iter().rev();
        let by =
            line.find(|by| matches!(self.steps[by].1, Made::Amend(it, false, _) if it == step));
        by.map_or(step, |by| self.latest_version(by))
    }

    pub(crate) fn add(&mut self, made: Made, table: Table) {
        self.steps.insert(self.tables.len(), (self.head, made));
        self.tables.push(table);
        self.go(self.tables.len() - 1);
    }

    pub(crate) fn go(&mut self, mut step: usize) {
        self.head = step;
        while let Some(&(parent, _)) = self.steps.get(&step) {
            self.visited_last.insert(parent, step);
            step = parent;
        }
    }

    pub(crate) fn back(&self, count: u32) -> Option<usize> {
        (0..count).try_fold(self.head, |step, _| Some(self.steps.get(&step)?.0))
    }

    pub(crate) fn forward(&self, count: u32) -> Option<usize> {
        (0..count).try_fold(self.head, |step, _| self.visited_last.get(&step).copied())
    }

    /// Whether a revert or an amend would leave the line with reverts of both an import and an edit
    /// that moves lines. There cellog refuses what is in doubt, and the model has no opinion.
    pub(crate) fn would_mix_reverts(&self, made: &Made) -> bool {
        let line = self
            .line(self.head)
            .into_iter()
            .map(|step| &self.steps[&step].1);
        let mut subjects: Vec<&Edit> = Vec::new();
        for mut made in line.filter(|it| !matches!(it, Made::Edit(_))).chain([made]) {
            while let Made::Revert(target) | Made::Amend(target, ..) = made {
                if let Made::Amend(.., edit) = made {
                    subjects.push(edit);
                }
                let Some((_, earlier)) = self.steps.get(target) else {
                    break;
                };
                made = earlier;
            }
            if let Made::Edit(edit) = made {
                subjects.push(edit);
            }
        }
        subjects.iter().any(|edit| matches!(edit, Edit::Import(..)))
            && subjects.iter().any(|edit| edit.moves_lines())
    }

    pub(crate) fn edit(&self, step: usize) -> Option<&Edit> {
        match &self.steps.get(&step)?.1 {
            Made::Edit(edit) | Made::Amend(.., edit) => Some(edit),
            Made::Revert(_) => None,
        }
    }

    /// The last import in effect, with the size that the table had before it.
    pub(crate) fn last_import(&self) -> Option<(&Edit, [u32; 2])> {
        let (mut table, mut last) = (self.tables[0].clone(), None);
        for step in self.edits_in_effect(self.head) {
            let import = self.edit(step).filter(|it| matches!(it, Edit::Import(..)));
            last = import.map(|edit| (edit, table.size)).or(last);
            table = self.make(step, &table)?;
        }
        last
    }

    /// Oldest first, without step 0.
    fn line(&self, end: usize) -> Vec<usize> {
        let steps = std::iter::successors(Some(end), |step| Some(self.steps.get(step)?.0));
        let mut line: Vec<usize> = steps.filter(|&step| step > 0).collect();
        line.reverse();
        line
    }

    /// The steps of the line that are not reverted, oldest first. An amended amend is among them,
    /// since the step that it replaced stays out.
    fn standing(&self, end: usize) -> Vec<usize> {
        let (mut kept, mut cancelled) = (Vec::new(), Vec::new());
        for step in self.line(end).into_iter().rev() {
            if cancelled.contains(&step) {
                continue;
            }
            kept.insert(0, step);
            match self.steps[&step].1 {
                Made::Revert(target) => cancelled.push(target),
                Made::Amend(target, false, _)
                    if !matches!(self.steps[&target].1, Made::Amend(..)) =>
                {
                    cancelled.push(target)
                }
                Made::Edit(_) | Made::Amend(..) => {}
            }
        }
        kept
    }

    fn is_in_effect(&self, step: usize) -> bool {
        self.standing(self.head).contains(&step) && self.latest_version(step) == step
    }

    /// The steps whose edits give the table of `end`, in the order in which they are made.
    fn edits_in_effect(&self, end: usize) -> Vec<usize> {
        let (line, standing) = (self.line(end), self.standing(end));
        let ordinary = line
            .iter()
            .filter(|step| !matches!(self.steps[step].1, Made::Amend(..)));
        let mut steps: Vec<usize> = ordinary
            .flat_map(|&step| self.with_amends(step, &line))
            .collect();
        let is_replaced = |step: usize| {
            standing
                .iter()
                .any(|by| matches!(self.steps[by].1, Made::Amend(it, false, _) if it == step))
        };
        steps.retain(|step| {
            standing.contains(step) && self.edit(*step).is_some() && !is_replaced(*step)
        });
        steps
    }

    /// The amends that come before `step`, then those that replace it, and then that step.
    fn with_amends(&self, step: usize, line: &[usize]) -> Vec<usize> {
        let amends = |before: bool| {
            let is_one = move |by: &&usize| matches!(self.steps[by].1, Made::Amend(it, is_before, _) if it == step && is_before == before);
            line.iter()
                .filter(is_one)
                .flat_map(|&by| self.with_amends(by, line))
        };
        amends(true).chain(amends(false)).chain([step]).collect()
    }
}
