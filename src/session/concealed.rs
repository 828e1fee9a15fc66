//! What the imported file hid or struck out, wherever the edits have put it.
//!
//! A look stays with its cell, and so the table itself knows of most of that. But a reshaping writes
//! values into new cells, which have no look: after an `UNPIVOT`, the figures of a hidden row would
//! stand in plain sight. So those edits are made again here, to see where each value came from.

use foldhash::{HashMap, HashSet};

use super::Session;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::edits::Edit;
use crate::formats::{Concealment, Veil};
use crate::table::{Cell, Change, Contents, Dimension, Key, Meter, Rect, Shape, Span, Table};

/// What one reshaping has concealed in the lines that it made.
struct Inherited {
    /// The table that it gave, whose ids these are.
    table: Table,
    /// Rows, and then columns.
    lines: [HashSet<u32>; 2],
    cells: HashMap<Key, Veil>,
}

impl Session {
    pub(crate) fn concealment(&mut self) -> Result<Concealment> {
        let table = self.history.table()?.clone();
        let inherited = match table.as_imported() {
            Some(_) if Concealment::is_possible_in(&table) => self.inherited()?,
            _ => Vec::new(),
        };
        Ok(concealment_in(&table, &inherited))
    }

    /// Of each reshaping since the import.
    fn inherited(&mut self) -> Result<Vec<Inherited>> {
        let (history, mut inherited) = (&mut self.history, Vec::new());
        let head = history.head();
        if !history.has_reshaping() {
            return Ok(inherited);
        }
        let edits = history.edits_in_effect(head, None)?;
        let import = edits.iter().rposition(|(_, it)| it.as_import().is_some());
        let last = edits.iter().rposition(|&(step, _)| history.reshapes(step));
        let Some(edits) = import.zip(last).and_then(|(from, to)| edits.get(from..=to)) else {
            return Ok(inherited);
        };
        let mut table = history.table_at(edits[0].0)?;
        for (step, edit) in edits[1..].iter().filter(|(_, edit)| !edit.is_guard()) {
            match edit {
                Edit::Planned(planned) if history.reshapes(*step) => {
                    let changes = planned.changes(&table, &self.progress)?;
                    let concealment = concealment_in(&table, &inherited);
                    let made = Inherited::of(&table, &concealment, &changes, &self.progress)?;
                    table = made.table.clone();
                    inherited.push(made);
                }
                _ => drop(edit.apply(&mut table, &self.progress)?),
            }
        }
        Ok(inherited)
    }
}

fn concealment_in(table: &Table, inherited: &[Inherited]) -> Concealment {
    let mut concealment = Concealment::of(table);
    for made in inherited {
        let (here, there) = (table.layout(), made.table.layout());
        for (dimension, ids) in Dimension::BOTH.into_iter().zip(&made.lines) {
            let dimension = here.dimension_for(dimension, there);
            let ids = Span::union(ids.iter().copied().map(Span::one).collect());
            concealment.hide(dimension, here.positions(dimension, &ids));
        }
        for (&key, &veil) in &made.cells {
            if let Some(cell) = table.cell(here.key_for(key, there)) {
                concealment.cover(cell, veil);
            }
        }
    }
    concealment
}

impl Inherited {
    /// Makes the `changes` of a reshaping to `before`, in which `concealment` holds.
    fn of(
        before: &Table,
        concealment: &Concealment,
        changes: &[Change],
        progress: &Progress,
    ) -> Result<Inherited> {
        let mut made = Inherited {
            table: before.clone(),
            lines: Default::default(),
            cells: HashMap::default(),
        };
        for change in changes {
            made.table.change(change, &mut Meter::new(progress))?;
            if let Change::Write(area, contents) = change {
                made.note_write(area, contents.as_ref(), before, concealment);
            }
        }
        let [rows, cols] = &made.lines;
        made.cells.retain(|key, veil| {
            let is_hidden = rows.contains(&key.line(Dimension::Row))
                || cols.contains(&key.line(Dimension::Col));
            veil.is_blank &= !is_hidden;
            *veil != Veil::default()
        });
        Ok(made)
    }

    /// A new row is hidden if its last cell comes from a hidden line, since `UNPIVOT` has the figure
    /// there. A new column is hidden if it comes from a hidden column, as after `SPLIT`. Any other
    /// value from a hidden line is blanked in its new cell.
    fn note_write(
        &mut self,
        area: &Shape,
        contents: &dyn Contents,
        before: &Table,
        concealment: &Concealment,
    ) {
        let last_col = area.rects().iter().map(|rect| rect.cols.last).max();
        for cell in area.rects().iter().copied().flat_map(Rect::cells) {
            let Some(source) = contents.source(cell).filter(|&it| concealment.has(it)) else {
                continue;
            };
            let key = self.table.layout().key(cell);
            let place = |dimension| before.layout().position(dimension, key.line(dimension));
            let (old_row, old_col) = (place(Dimension::Row), place(Dimension::Col));
            let leaves = |dimension: Dimension, old: Option<u32>| {
                let Cell { row, col } = source;
                concealment.hides(dimension, dimension.pick(row, col))
                    && old.is_none_or(|line| !concealment.hides(dimension, line))
            };
            let leaves_row = leaves(Dimension::Row, old_row);
            let leaves_col = leaves(Dimension::Col, old_col);
            let mut veil = concealment.veil(source);
            match (old_row, old_col) {
                (Some(_), Some(_)) => continue,
                (None, _) if Some(cell.col) == last_col && (leaves_row || leaves_col) => {
                    self.lines[0].insert(key.line(Dimension::Row));
                }
                (Some(_), None) if leaves_col => {
                    self.lines[1].insert(key.line(Dimension::Col));
                }
                _ => veil.is_blank |= leaves_row || leaves_col,
            }
            self.cells.insert(key, veil);
        }
    }
}
