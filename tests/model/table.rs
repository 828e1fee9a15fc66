//! The table's rules at their plainest: a map of cells, and lists that give each line a name.

use std::collections::{BTreeMap, BTreeSet};

pub(crate) type Value = Option<String>;
/// A row and a column, by position or by name.
pub(crate) type Pair = [u32; 2];

#[derive(Debug, Clone, Copy)]
pub(crate) enum Extent {
    Used,
    From(u32),
    Closed(u32, u32),
}

#[derive(Debug, Clone)]
pub(crate) enum Edit {
    Update(Pair, Value),
    UpdateAll(String, Value),
    Merge(Pair, Pair),
    Unmerge(Pair),
    Resize(Pair),
    Over([Extent; 2], Action),
    /// The axis (0 for rows), the position and the count.
    Insert(usize, u32, u32),
    Delete(usize, u32, u32),
    Header(u32, u32),
}

#[derive(Debug, Clone)]
pub(crate) enum Action {
    Set(Value),
    Merge,
    Unmerge { fill: bool },
    Replace(Value, Value),
    Fill(usize),
}

#[derive(Clone)]
pub(crate) struct Table {
    pub(crate) size: Pair,
    /// The name of the line at each position, from 0, for rows and for columns.
    lines: [Vec<u32>; 2],
    /// Cells by name. Those with the same label are merged.
    labels: BTreeMap<Pair, usize>,
    values: Vec<Value>,
    /// Whether an edit's lines were no longer side by side, which cellog may refuse.
    pub(crate) was_split: bool,
}

impl Table {
    pub(crate) fn new(size: Pair) -> Table {
        Table {
            size,
            lines: [(0..400).collect(), (0..400).collect()],
            labels: BTreeMap::new(),
            values: Vec::new(),
            was_split: false,
        }
    }

    pub(crate) fn get(&self, at: Pair) -> Value {
        self.value(self.name(at))
    }

    pub(crate) fn used(&self) -> Pair {
        let in_use = self
            .labels
            .keys()
            .filter(|&&cell| self.value(cell).is_some() || self.members(cell).len() > 1);
        in_use
            .map(|&cell| self.place(cell).unwrap())
            .fold([0, 0], |used, at| [used[0].max(at[0]), used[1].max(at[1])])
    }

    /// Each group's members, by position.
    pub(crate) fn merges(&self) -> BTreeSet<BTreeSet<Pair>> {
        let groups = self
            .labels
            .keys()
            .map(|&cell| self.members(cell))
            .filter(|members| members.len() > 1);
        groups
            .map(|members| {
                members
                    .into_iter()
                    .map(|cell| self.place(cell).unwrap())
                    .collect()
            })
            .collect()
    }

    /// How many cells, wherever they stand, have another value in `other`. A cell that went from a
    /// group that is still there, or came into one that was there, is no change.
    pub(crate) fn differences(&self, other: &Table) -> usize {
        let core = |table: &Table, cell: Pair| -> Vec<Pair> {
            let is_common =
                |&cell: &Pair| self.place(cell).is_some() && other.place(cell).is_some();
            table.members(cell).into_iter().filter(is_common).collect()
        };
        let is_change = |cell: Pair| match (self.place(cell), other.place(cell)) {
            (Some(_), None) => core(self, cell).is_empty(),
            (None, Some(_)) => !core(other, cell).first().is_some_and(|&first| {
                self.members(first).len() > 1 && core(self, first) == core(other, cell)
            }),
            _ => true,
        };
        let cells: BTreeSet<&Pair> = self.labels.keys().chain(other.labels.keys()).collect();
        cells
            .into_iter()
            .filter(|&&cell| self.value(cell) != other.value(cell) && is_change(cell))
            .count()
    }

    /// Makes the edit that step number `step` made when the table looked like `typed`, on the same cells.
    pub(crate) fn apply(&mut self, edit: &Edit, typed: &Table, step: u32) -> Option<()> {
        let cell = |table: &Table, at: Pair| {
            let now = table.place(typed.name(at))?;
            (now[0] <= table.size[0] && now[1] <= table.size[1]).then_some(typed.name(at))
        };
        match *edit {
            Edit::Update(at, ref value) => self.set(cell(self, at)?, value.clone()),
            Edit::UpdateAll(ref old, ref new) => {
                self.values
                    .iter_mut()
                    .filter(|value| value.as_ref() == Some(old))
                    .for_each(|value| value.clone_from(new));
            }
            Edit::Merge(first, second) => self.merge(cell(self, first)?, cell(self, second)?),
            Edit::Unmerge(at) => self.unmerge(cell(self, at)?, false),
            Edit::Resize(size) => {
                self.size =
                    (self.used()[0] <= size[0] && self.used()[1] <= size[1]).then_some(size)?
            }
            Edit::Over(extents, ref action) => {
                let lines = [
                    self.follow(0, extents[0], typed)?,
                    self.follow(1, extents[1], typed)?,
                ];
                self.act(&lines, action);
            }
            Edit::Insert(axis, before, count) => {
                let before = self.next_surviving(axis, before, typed)?;
                self.insert(axis, before, (0..count).map(|n| 1000 * step + n).collect());
            }
            Edit::Delete(axis, first, last) => {
                let names = self.follow(axis, Extent::Closed(first, last), typed)?;
                self.labels.retain(|cell, _| !names.contains(&cell[axis]));
                self.lines[axis].retain(|name| !names.contains(name));
            }
            Edit::Header(first, last) => {
                let rows = self.follow(0, Extent::Closed(first, last), typed)?;
                self.header(&rows);
            }
        }
        Some(())
    }

    fn act(&mut self, lines: &[Vec<u32>; 2], action: &Action) {
        let cells: Vec<Pair> = lines[0]
            .iter()
            .flat_map(|&row| lines[1].iter().map(move |&col| [row, col]))
            .collect();
        for &cell in &cells {
            match *action {
                Action::Set(ref value) => self.set(cell, value.clone()),
                Action::Merge => self.merge(cells[0], cell),
                Action::Unmerge { fill } => self.unmerge(cell, fill),
                Action::Replace(ref old, ref new) if self.value(cell) == *old => {
                    self.set(cell, new.clone())
                }
                Action::Fill(axis)
                    if self.value(cell).is_none() && self.members(cell).len() == 1 =>
                {
                    if let Some(pair) = lines[axis].windows(2).find(|pair| pair[1] == cell[axis]) {
                        self.set(cell, self.value(with(cell, axis, pair[0])));
                    }
                }
                Action::Replace(..) | Action::Fill(_) => {}
            }
        }
    }

    fn insert(&mut self, axis: usize, before: usize, names: Vec<u32>) {
        let (previous, next) = (self.lines[axis][before - 1], self.lines[axis][before]);
        for (cell, label) in self.labels.clone() {
            if cell[axis] == previous && self.labels.get(&with(cell, axis, next)) == Some(&label) {
                self.labels
                    .extend(names.iter().map(|&name| (with(cell, axis, name), label)));
            }
        }
        self.size[axis] += names.len() as u32;
        self.lines[axis].splice(before..before, names);
    }

    fn header(&mut self, rows: &[u32]) {
        let mut names: Vec<(u32, String)> = Vec::new();
        for &col in &self.lines[1][1..=self.size[1] as usize] {
            let mut parts: Vec<String> = Vec::new();
            for part in rows.iter().filter_map(|&row| self.value([row, col])) {
                if !parts.contains(&part) {
                    parts.push(part);
                }
            }
            let mut candidates = (1..).map(|n| {
                if n == 1 {
                    parts.join(" / ")
                } else {
                    format!("{} ({n})", parts.join(" / "))
                }
            });
            let free = candidates.find(|name| names.iter().all(|(_, taken)| taken != name));
            names.extend(free.filter(|_| !parts.is_empty()).map(|name| (col, name)));
        }
        self.labels.retain(|cell, _| !rows.contains(&cell[0]));
        self.lines[0].retain(|name| !rows[1..].contains(name));
        names
            .into_iter()
            .for_each(|(col, name)| self.set([rows[0], col], Some(name)));
    }

    /// The names of the lines that `extent` means now.
    fn follow(&mut self, axis: usize, extent: Extent, typed: &Table) -> Option<Vec<u32>> {
        let first = match extent {
            Extent::Used => 1,
            Extent::From(first) => self.next_surviving(axis, first, typed)?,
            Extent::Closed(a, b) => {
                let names = &typed.lines[axis][a.min(b) as usize..=a.max(b) as usize];
                let places: Vec<usize> = (0..self.lines[axis].len())
                    .filter(|&at| names.contains(&self.lines[axis][at]))
                    .collect();
                let last = *places
                    .last()
                    .filter(|&&last| last <= self.size[axis] as usize)?;
                self.was_split |= last - places[0] >= places.len();
                return Some(places.into_iter().map(|at| self.lines[axis][at]).collect());
            }
        };
        Some(
            (first..=self.used()[axis] as usize)
                .map(|at| self.lines[axis][at])
                .collect(),
        )
    }

    fn next_surviving(&self, axis: usize, line: u32, typed: &Table) -> Option<usize> {
        let place = typed.lines[axis][line as usize..]
            .iter()
            .find_map(|name| self.lines[axis].iter().position(|other| other == name));
        place.filter(|&place| place <= self.size[axis] as usize)
    }

    fn name(&self, at: Pair) -> Pair {
        [0, 1].map(|axis| self.lines[axis][at[axis] as usize])
    }

    fn place(&self, cell: Pair) -> Option<Pair> {
        let place = |axis: usize| {
            self.lines[axis]
                .iter()
                .position(|&name| name == cell[axis])
                .map(|at| at as u32)
        };
        Some([place(0)?, place(1)?])
    }

    fn value(&self, cell: Pair) -> Value {
        self.values[*self.labels.get(&cell)?].clone()
    }

    fn members(&self, cell: Pair) -> Vec<Pair> {
        let Some(label) = self.labels.get(&cell) else {
            return vec![cell];
        };
        self.labels
            .iter()
            .filter(|(_, other)| *other == label)
            .map(|(&member, _)| member)
            .collect()
    }

    /// Makes one group of `cells`.
    fn label(&mut self, cells: Vec<Pair>, value: Value) {
        self.labels
            .extend(cells.into_iter().map(|cell| (cell, self.values.len())));
        self.values.push(value);
    }

    fn set(&mut self, cell: Pair, value: Value) {
        self.label(self.members(cell), value);
    }

    fn merge(&mut self, first: Pair, second: Pair) {
        self.label(
            [self.members(first), self.members(second)].concat(),
            self.value(first).or(self.value(second)),
        );
    }

    fn unmerge(&mut self, cell: Pair, fill: bool) {
        let value = self.value(cell);
        for member in self.members(cell) {
            self.label(
                vec![member],
                value.clone().filter(|_| fill || member == cell),
            );
        }
    }
}

fn with(mut cell: Pair, axis: usize, name: u32) -> Pair {
    cell[axis] = name;
    cell
}
