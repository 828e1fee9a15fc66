//! The history's rules at their plainest: every step holds a whole table.

use std::collections::HashMap;

use crate::edit::Edit;
use crate::rules::apply;
use crate::table::Table;

pub(crate) enum Made {
    Edit(Edit),
    Revert(usize),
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

    pub(crate) fn after(&self, made: &Made) -> Option<Table> {
        match *made {
            Made::Edit(ref edit) => {
                apply(self.table(), edit, self.table(), self.tables.len() as u32)
            }
            Made::Revert(target) => {
                let mut table = self
                    .in_effect(0)
                    .contains(&target)
                    .then(|| self.tables[0].clone())?;
                for step in self.in_effect(target) {
                    if let (parent, Made::Edit(edit)) = &self.steps[&step] {
                        table = apply(&table, edit, &self.tables[*parent], step as u32)?;
                    }
                }
                Some(table)
            }
        }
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

    /// Whether a revert of `target` would leave the line with reverts of both an import and an edit
    /// that moves lines. There cellog refuses what is in doubt, and the model has no opinion.
    pub(crate) fn would_mix_reverts(&self, target: usize) -> bool {
        let line = (0..).map_while(|count| self.back(count));
        let reverts =
            line.filter(|step| matches!(self.steps.get(step), Some((_, Made::Revert(_)))));
        let subjects: Vec<&Edit> = reverts
            .chain([target])
            .filter_map(|step| self.subject(step))
            .collect();
        subjects.iter().any(|edit| matches!(edit, Edit::Import(..)))
            && subjects.iter().any(|edit| edit.moves_lines())
    }

    fn subject(&self, step: usize) -> Option<&Edit> {
        match self.steps.get(&step)?.1 {
            Made::Edit(ref edit) => Some(edit),
            Made::Revert(target) => self.subject(target),
        }
    }

    /// The last import in effect, with the size that the table had before it.
    pub(crate) fn last_import(&self) -> Option<(&Edit, [u32; 2])> {
        let (mut table, mut last) = (self.tables[0].clone(), None);
        for step in self.in_effect(0) {
            if let (parent, Made::Edit(edit)) = &self.steps[&step] {
                last = matches!(edit, Edit::Import(..))
                    .then_some((edit, table.size))
                    .or(last);
                table = apply(&table, edit, &self.tables[*parent], step as u32)?;
            }
        }
        last
    }

    /// Oldest first.
    fn in_effect(&self, without: usize) -> Vec<usize> {
        let (mut kept, mut cancelled, mut step) = (Vec::new(), vec![without], self.head);
        while let Some((parent, made)) = self.steps.get(&step) {
            if !cancelled.contains(&step) {
                kept.insert(0, step);
                cancelled.extend(if let Made::Revert(target) = *made {
                    Some(target)
                } else {
                    None
                });
            }
            step = *parent;
        }
        kept
    }
}
