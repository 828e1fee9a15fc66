//! The history's rules at their plainest: every step holds a whole table.

use std::collections::HashMap;

use crate::table::{Edit, Table};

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
                let mut table = self.table().clone();
                table.was_split = false;
                table
                    .apply(edit, self.table(), self.tables.len() as u32)
                    .map(|()| table)
            }
            Made::Revert(target) => {
                let mut table = self
                    .in_effect(0)
                    .contains(&target)
                    .then(|| self.tables[0].clone())?;
                for step in self.in_effect(target) {
                    if let (parent, Made::Edit(edit)) = &self.steps[&step] {
                        table.apply(edit, &self.tables[*parent], step as u32)?;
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
