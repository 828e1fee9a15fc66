//! Merging the two tables of a pull, cell by cell. Nothing here depends on which side pulls.
//!
//! Where the tables differ, the side that claims the cell has its way: see [`claims`]. If both do,
//! that is a conflict. Cells that are merged on either side are decided together, as a *cluster*: if we
//! merged A1:B1 and they merged B1:C1, then A1, B1 and C1 all go the same way.

use foldhash::HashSet;

use super::changes::{SideChanges, claims};
use super::conflict::Disputed;
use super::{OURS, THEIRS};
use crate::base::progress::Progress;
use crate::edits::{Edit, Patch};
use crate::history::carry::full_diff;
use crate::table::{
    Cell, Change, Dimension, EditError, GroupId, Key, Meter, Rect, Shape, Size, Span, Table,
};

pub(super) struct Merge<'a> {
    /// The two heads, turned the same way.
    pub(super) tables: [Table; 2],
    /// The sizes of the two heads. `TRANSPOSE` does not swap a size, so these are not turned.
    pub(super) sizes: [Size; 2],
    pub(super) changes: [SideChanges; 2],
    pub(super) has_new_steps: [bool; 2],
    /// The side that wins conflicts.
    pub(super) winner: usize,
    /// The side whose lines come first where both inserted some.
    pub(super) first: usize,
    pub(super) disputed: Vec<Disputed>,
    pub(super) progress: &'a Progress,
}

/// Cells that are connected through the merged groups of either side. Mostly it is a single cell.
struct Cluster {
    cells: Vec<Cell>,
    groups: [Vec<Shape>; 2],
}

impl Merge<'_> {
    pub(super) fn table(&mut self) -> Result<Table, EditError> {
        let lines = self.lines();
        let laid_out = [
            self.tables[OURS].with_lines(&lines, self.progress)?,
            self.tables[THEIRS].with_lines(&lines, self.progress)?,
        ];
        let patch = self.cells(&laid_out)?;
        let [mut table, _] = laid_out;
        Edit::from(patch).apply(&mut table, self.progress)?;
        let size = self.size(&lines).reaching(table.used().corner());
        table.apply(&[Change::Resize(size)], Meter::default())?;
        Ok(table)
    }

    /// The patch that turns our table into the merged one. Both of `tables` have its lines already.
    fn cells(&mut self, tables: &[Table; 2]) -> Result<Patch, EditError> {
        let diff = full_diff(&tables[OURS], &tables[THEIRS], self.progress)?;
        let shapes = diff.unmerged.iter().chain(&diff.merged);
        let seeds = shapes
            .map(Shape::first_cell)
            .chain(diff.cells.iter().map(|change| change.cell));
        let (mut patch, mut seen) = (Patch::default(), [HashSet::default(), HashSet::default()]);
        let mut judged: HashSet<Cell> = HashSet::default();
        // The results of formulas follow the merged inputs, so they are nobody's change.
        let results = tables.each_ref().map(Table::live_results);
        for seed in seeds {
            self.progress.check()?;
            let is_alone = |table: &Table| table.group(table.layout().key(seed)).is_none();
            let is_grouped_alike = tables.iter().all(is_alone) || diff.structure_count() == 0;
            if judged.contains(&seed) || (results.iter().all(|it| it.has(seed)) && is_grouped_alike)
            {
                continue;
            }
            let cluster = Cluster::around(seed, tables, &mut seen)?;
            if cluster.cells.len() > 1 {
                judged.extend(&cluster.cells);
            }
            self.judge(&cluster, tables, &mut patch)?;
        }
        Ok(patch)
    }

    /// Adds to `patch` what it takes to give the cluster the merges and values of the side that has its way.
    fn judge(
        &mut self,
        cluster: &Cluster,
        tables: &[Table; 2],
        patch: &mut Patch,
    ) -> Result<(), EditError> {
        let keys = cluster
            .cells
            .iter()
            .map(|&cell| tables[OURS].key(cell))
            .collect::<Result<Vec<Key>, _>>()?;
        let has = |side: usize, key: Key| self.tables[side].cell(key).is_some();
        let shared: Vec<Key> = keys
            .iter()
            .copied()
            .filter(|&key| has(OURS, key) && has(THEIRS, key))
            .collect();
        let Some(&sample) = shared.first() else {
            // They lie in lines that only one side has.
            if has(THEIRS, keys[0]) {
                cluster.take_theirs(tables, patch);
            }
            return Ok(());
        };
        let is_one_group = tables
            .iter()
            .all(|table| shared.iter().all(|&key| table.joined(sample, key)));
        if !is_one_group {
            if self.side_for(&keys, &shared) == THEIRS {
                cluster.take_theirs(tables, patch);
            }
            return Ok(());
        }
        // The sides agree on the group, but for the members that each has gained with its new lines.
        let is_same = tables[OURS].value(sample) == tables[THEIRS].value(sample);
        let side = if is_same {
            OURS
        } else {
            self.side_for(&keys, &shared)
        };
        if cluster.cells.len() > 1 {
            let rects = cluster.groups.iter().flatten().flat_map(Shape::rects);
            patch.joined.extend(Shape::union(rects.copied().collect()));
        }
        if let Some(cell) = tables[side]
            .cell(sample)
            .filter(|_| side == THEIRS || cluster.cells.len() > 1)
        {
            patch.write(cell, tables[side].content(cell));
        }
        Ok(())
    }

    /// The side that has its way with a cluster. `keys` are its cells, and `shared` those that both sides have.
    fn side_for(&mut self, keys: &[Key], shared: &[Key]) -> usize {
        let claims_on = |key: &Key| {
            claims(
                self.changes
                    .each_ref()
                    .map(|changes| changes.cells.get(key).copied()),
            )
        };
        let claimed = [OURS, THEIRS].map(|side| keys.iter().any(|key| claims_on(key)[side]));
        // If neither side changed the cells itself, the difference stems from what an earlier pull
        // decided. Weaker signs then tell which side has the later state.
        let mut wanted = claimed;
        if wanted == [false, false] {
            let is_involved =
                |changes: &SideChanges| keys.iter().any(|&key| changes.has_indirect_change(key));
            wanted = self.changes.each_ref().map(is_involved);
        }
        if wanted == [false, false] {
            wanted = self.has_new_steps;
        }
        match wanted {
            [true, false] => OURS,
            [false, true] => THEIRS,
            _ => {
                let by_both = shared.iter().find(|key| claims_on(key) == [true, true]);
                self.disputed
                    .push(Disputed::Cell(*by_both.unwrap_or(&shared[0])));
                self.winner
            }
        }
    }

    /// The size of the side that changed it. If both did, each grows by the other's lines, and the larger stands.
    fn size(&self, lines: &[Vec<Span>; 2]) -> Size {
        let [rows, cols] = [0, 1].map(|index| {
            let dimension = Dimension::BOTH[index];
            let size = |side: usize| self.sizes[side].along(dimension);
            let grown = |side: usize| {
                let gained = self.tables[side].layout().lacking(dimension, &lines[index]);
                size(side) + gained.iter().map(|ids| ids.len()).sum::<u32>()
            };
            let size = match claims(self.changes.each_ref().map(|changes| changes.size[index])) {
                [true, false] => size(OURS),
                [false, true] => size(THEIRS),
                [false, false] => size(OURS).max(size(THEIRS)),
                [true, true] => grown(OURS).max(grown(THEIRS)),
            };
            size.min(Size::MAX.along(dimension))
        });
        Size { rows, cols }
    }
}

impl Cluster {
    /// The cluster of `seed`. `seen` has the groups of each side that are in a cluster already.
    fn around(
        seed: Cell,
        tables: &[Table; 2],
        seen: &mut [HashSet<GroupId>; 2],
    ) -> Result<Cluster, EditError> {
        let mut cluster = Cluster {
            cells: vec![seed],
            groups: [Vec::new(), Vec::new()],
        };
        let mut next = 0;
        while let Some(&cell) = cluster.cells.get(next) {
            next += 1;
            for side in [OURS, THEIRS] {
                let group = tables[side]
                    .group(tables[side].key(cell)?)
                    .filter(|&group| seen[side].insert(group));
                if let Some(shape) = group.and_then(|group| tables[side].shape(group)) {
                    cluster
                        .cells
                        .extend(shape.rects().iter().copied().flat_map(Rect::cells));
                    cluster.groups[side].push(shape);
                }
            }
        }
        cluster.cells.sort();
        cluster.cells.dedup();
        Ok(cluster)
    }

    fn take_theirs(&self, tables: &[Table; 2], patch: &mut Patch) {
        patch
            .dissolved
            .extend(self.groups[OURS].iter().map(Shape::first_cell));
        patch.joined.extend(self.groups[THEIRS].iter().cloned());
        for &cell in &self.cells {
            patch.write(cell, tables[THEIRS].content(cell));
        }
    }
}
