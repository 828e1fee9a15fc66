//! A table at its plainest: lists that give each line a name, and a map of cells by those names.

use std::collections::{BTreeMap, BTreeSet};

pub(crate) type Value = Option<String>;
/// A row and a column, by position.
pub(crate) type Pair = [u32; 2];
/// What a line is known by, wherever it stands.
pub(crate) type Name = u64;
pub(crate) type Cell = [Name; 2];

/// How many lines past the size have a name yet.
const SPARE_LINES: usize = 24;

/// The steps that made a value, oldest first, and its cell in the file if it was imported.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Story {
    pub(crate) steps: Vec<u32>,
    pub(crate) imported_at: Option<Pair>,
}

impl Story {
    pub(crate) fn then(mut self, step: u32) -> Story {
        self.steps.push(step);
        self
    }
}

#[derive(Clone, Default)]
struct Slot {
    value: Value,
    story: Story,
    /// The cells that it is merged with, itself included; none if it is alone.
    group: BTreeSet<Cell>,
    /// The steps that have made its group larger since it was last alone.
    merged_by: Vec<u32>,
}

#[derive(Clone)]
pub(crate) struct Table {
    pub(crate) size: Pair,
    /// The step of the import that the lines came from, and whether they have been transposed since.
    pub(crate) origin: u32,
    pub(crate) transposed: bool,
    /// For rows and for columns: the names from position 1 on, and the next name of a spare line.
    lines: [(Vec<Name>, Name); 2],
    slots: BTreeMap<Cell, Slot>,
}

impl Table {
    pub(crate) fn new(size: Pair, origin: u32) -> Table {
        let lines = [(Vec::new(), 1), (Vec::new(), 1)];
        let mut table = Table {
            size,
            origin,
            transposed: false,
            lines,
            slots: BTreeMap::new(),
        };
        table.resize(size);
        table
    }

    pub(crate) fn resize(&mut self, size: Pair) {
        self.size = size;
        let needed = size[0].max(size[1]) as usize + SPARE_LINES;
        for (names, next) in &mut self.lines {
            while names.len() < needed {
                names.push(*next);
                *next += 1;
            }
        }
    }

    pub(crate) fn grow_to(&mut self, at: Pair) {
        self.resize([self.size[0].max(at[0]), self.size[1].max(at[1])]);
    }

    pub(crate) fn names(&self, axis: usize) -> &[Name] {
        &self.lines[axis].0
    }

    pub(crate) fn position(&self, axis: usize, name: Name) -> Option<u32> {
        self.names(axis)
            .iter()
            .position(|&other| other == name)
            .map(|index| index as u32 + 1)
    }

    pub(crate) fn cell(&self, at: Pair) -> Cell {
        [0, 1].map(|axis| self.names(axis)[at[axis] as usize - 1])
    }

    pub(crate) fn place(&self, cell: Cell) -> Option<Pair> {
        Some([self.position(0, cell[0])?, self.position(1, cell[1])?])
    }

    pub(crate) fn get(&self, at: Pair) -> Value {
        self.value(self.cell(at))
    }

    pub(crate) fn value(&self, cell: Cell) -> Value {
        self.slots.get(&cell)?.value.clone()
    }

    pub(crate) fn story(&self, at: Pair) -> Story {
        self.slots
            .get(&self.cell(at))
            .map(|slot| slot.story.clone())
            .unwrap_or_default()
    }

    /// The steps whose merges hold the cell in its group.
    pub(crate) fn merged_by(&self, at: Pair) -> Vec<u32> {
        let slot = self
            .slots
            .get(&self.cell(at))
            .filter(|slot| slot.group.len() > 1);
        slot.map(|slot| slot.merged_by.clone()).unwrap_or_default()
    }

    /// The cell and those merged with it.
    pub(crate) fn members(&self, cell: Cell) -> BTreeSet<Cell> {
        let group = self.slots.get(&cell).map(|slot| slot.group.clone());
        group
            .filter(|group| group.len() > 1)
            .unwrap_or([cell].into())
    }

    /// The cells with a value or a merge.
    pub(crate) fn cells_in_use(&self) -> impl Iterator<Item = Cell> {
        let in_use = self
            .slots
            .iter()
            .filter(|(_, slot)| slot.value.is_some() || slot.group.len() > 1);
        in_use.map(|(&cell, _)| cell)
    }

    pub(crate) fn used(&self) -> Pair {
        let places = self.cells_in_use().map(|cell| self.place(cell).unwrap());
        places.fold([0, 0], |used, at| [used[0].max(at[0]), used[1].max(at[1])])
    }

    /// The positions of a cell and of those merged with it.
    pub(crate) fn group_at(&self, at: Pair) -> BTreeSet<Pair> {
        self.members(self.cell(at))
            .into_iter()
            .map(|cell| self.place(cell).unwrap())
            .collect()
    }

    pub(crate) fn merges(&self) -> BTreeSet<BTreeSet<Pair>> {
        let groups = self
            .cells_in_use()
            .map(|cell| self.group_at(self.place(cell).unwrap()));
        groups.filter(|members| members.len() > 1).collect()
    }

    /// Gives a value to the cell and to those merged with it.
    pub(crate) fn write(&mut self, at: Pair, value: Value, story: Story) {
        for member in self.members(self.cell(at)) {
            let slot = self.slots.entry(member).or_default();
            (slot.value, slot.story) = (value.clone(), story.clone());
        }
    }

    /// Gives another value to the cell and to those merged with it, each going on with its own story.
    pub(crate) fn change(&mut self, at: Pair, value: Value, step: u32) {
        for member in self.members(self.cell(at)) {
            let slot = self.slots.entry(member).or_default();
            if slot.value != value {
                let story = slot
                    .value
                    .as_ref()
                    .map(|_| slot.story.clone())
                    .unwrap_or_default();
                (slot.value, slot.story) = (value.clone(), story.then(step));
            }
        }
    }

    /// Every value has just come from a file.
    pub(crate) fn begin_stories(&mut self, step: u32) {
        for cell in self.cells_in_use().collect::<Vec<_>>() {
            let story = Story {
                steps: vec![step],
                imported_at: self.place(cell),
            };
            self.slots.get_mut(&cell).unwrap().story = story;
        }
    }

    /// Makes one group of these cells and their groups. The first value wins.
    pub(crate) fn merge(&mut self, places: &[Pair], step: u32) {
        let winner = places.iter().find(|&&at| self.get(at).is_some());
        let (value, story) = winner
            .map(|&at| (self.get(at), self.story(at).then(step)))
            .unwrap_or_default();
        let group: BTreeSet<Cell> = places
            .iter()
            .flat_map(|&at| self.members(self.cell(at)))
            .collect();
        for &member in &group {
            let slot = self.slots.entry(member).or_default();
            if slot.value != value {
                (slot.value, slot.story) = (value.clone(), story.clone());
            }
            if slot.group.len() < 2 {
                slot.merged_by.clear();
            }
            slot.merged_by
                .extend((group.len() > slot.group.len().max(1)).then_some(step));
            slot.group = group.clone();
        }
    }

    pub(crate) fn unmerge(&mut self, at: Pair, fill: bool) {
        let cell = self.cell(at);
        for member in self.members(cell) {
            let slot = self.slots.entry(member).or_default();
            slot.group.clear();
            slot.value = slot.value.take().filter(|_| fill || member == cell);
        }
    }

    /// If `bridging`, a new cell between two members of one group joins it.
    pub(crate) fn insert(&mut self, axis: usize, before: u32, names: Vec<Name>, bridging: bool) {
        let index = before as usize - 1;
        if bridging && index > 0 {
            let (previous, next) = (self.names(axis)[index - 1], self.names(axis)[index]);
            for cell in self.slots.keys().copied().collect::<Vec<_>>() {
                let slot = self.slots[&cell].clone();
                if cell[axis] == previous && slot.group.contains(&with(cell, axis, next)) {
                    let new: Vec<Cell> = names.iter().map(|&name| with(cell, axis, name)).collect();
                    self.slots
                        .extend(new.iter().map(|&cell| (cell, slot.clone())));
                    for member in slot.group.iter().chain(&new) {
                        self.slots.get_mut(member).unwrap().group.extend(&new);
                    }
                }
            }
        }
        self.lines[axis].0.splice(index..index, names);
    }

    /// Empties these lines, and takes their cells out of their groups.
    pub(crate) fn clear(&mut self, axis: usize, positions: &[u32]) -> Vec<Name> {
        let names: Vec<Name> = positions
            .iter()
            .map(|&line| self.names(axis)[line as usize - 1])
            .collect();
        self.slots.retain(|cell, _| !names.contains(&cell[axis]));
        for slot in self.slots.values_mut() {
            slot.group.retain(|cell| !names.contains(&cell[axis]));
        }
        names
    }

    pub(crate) fn delete(&mut self, axis: usize, positions: &[u32]) {
        let names = self.clear(axis, positions);
        self.lines[axis].0.retain(|name| !names.contains(name));
        self.resize(self.size);
    }

    /// Puts the lines with these names first, in this order.
    pub(crate) fn arrange(&mut self, axis: usize, first: Vec<Name>) {
        self.lines[axis].0.retain(|name| !first.contains(name));
        self.lines[axis].0.splice(..0, first);
    }

    /// The size stays as it is.
    pub(crate) fn transpose(&mut self) {
        let turn = |[row, col]: Cell| [col, row];
        self.lines.swap(0, 1);
        self.transposed = !self.transposed;
        let turned = |(cell, slot): (Cell, Slot)| {
            (
                turn(cell),
                Slot {
                    group: slot.group.into_iter().map(turn).collect(),
                    ..slot
                },
            )
        };
        self.slots = std::mem::take(&mut self.slots)
            .into_iter()
            .map(turned)
            .collect();
    }

    /// The same values and merges at the same addresses, under the names that `other` has there.
    pub(crate) fn named_as(&self, other: &Table) -> Table {
        let mut table = Table {
            slots: BTreeMap::new(),
            ..other.clone()
        };
        table.resize(self.size);
        for at in self.cells_in_use().map(|cell| self.place(cell).unwrap()) {
            let group = self
                .group_at(at)
                .into_iter()
                .map(|at| table.cell(at))
                .collect();
            table.slots.insert(
                table.cell(at),
                Slot {
                    value: self.get(at),
                    group,
                    ..Slot::default()
                },
            );
        }
        table
    }
}

pub(crate) fn with<T>(mut pair: [T; 2], axis: usize, line: T) -> [T; 2] {
    pair[axis] = line;
    pair
}
