//! The edits on whole rows and columns: INSERT, DELETE and HEADER.

use foldhash::{HashMap, HashSet};

use super::Table;
use super::address::{Cell, Dimension, Rect, Size, Span};
use super::apply::Work;
use super::axis::{Block, Layout, NewLineId};
use super::edit::Edit;
use super::error::EditError;
use super::grid::{GroupId, Slot};
use super::pool::{TextId, Value};

/// What changing an axis costs beside writing a cell.
const AXIS_WORK: Work = 256;

impl Layout {
    /// Moves the lines as `edit` would, without a table to check it against.
    pub(crate) fn apply(&mut self, edit: &Edit) -> Result<(), EditError> {
        match *edit {
            Edit::Insert {
                dimension,
                before,
                count,
                ids,
            } => self.axis_mut(dimension).insert(before, count, ids),
            Edit::Delete(dimension, lines) => {
                self.axis(dimension).check_delete(lines)?;
                self.axis_mut(dimension).delete(lines);
            }
            Edit::Header(rows) if rows.len() > 1 => {
                self.apply(&Edit::Delete(
                    Dimension::Row,
                    Span::between(rows.first + 1, rows.last),
                ))?;
            }
            Edit::Import(ref import) => *self = import.table.layout.clone(),
            _ => {}
        }
        Ok(())
    }
}

impl Table {
    pub(super) fn insert(
        &mut self,
        dimension: Dimension,
        before: u32,
        count: u32,
        ids: NewLineId,
    ) -> Result<Work, EditError> {
        self.band(dimension, Span::one(before))?;
        let grown = self.size.along(dimension).saturating_add(count);
        let size = dimension.pick(
            Size {
                rows: grown,
                ..self.size
            },
            Size {
                cols: grown,
                ..self.size
            },
        );
        EditError::check_size(size)?;
        let bridges = self.bridges(dimension, before);
        EditError::check_cells(
            bridges.iter().map(|(piece, _)| piece.area()).sum::<u64>() * u64::from(count),
        )?;

        self.size = size;
        self.layout.axis_mut(dimension).insert(before, count, ids);
        for &(piece, group) in &bridges {
            self.enlist_all(
                group,
                piece.with(dimension, Span::between(before, before + count - 1)),
            );
        }
        Ok(AXIS_WORK + bridges.len() as Work)
    }

    pub(super) fn delete(&mut self, dimension: Dimension, lines: Span) -> Result<Work, EditError> {
        let band = self.band(dimension, lines)?;
        self.layout.axis(dimension).check_delete(lines)?;
        let work = self.clear(dimension, band);
        self.layout.axis_mut(dimension).delete(lines);
        Ok(work)
    }

    pub(super) fn header(&mut self, rows: Span) -> Result<Work, EditError> {
        let band = self.band(Dimension::Row, rows)?;
        let names = self.column_names(band)?;
        let mut layout = self.layout.clone();
        layout.apply(&Edit::Header(rows))?;
        let work = self.clear(Dimension::Row, band);
        self.layout = layout;
        for (col, name) in names {
            self.update(
                self.layout.key(Cell {
                    row: rows.first,
                    col,
                }),
                name,
            );
        }
        Ok(work)
    }

    fn band(&self, dimension: Dimension, lines: Span) -> Result<Rect, EditError> {
        let line = |n| dimension.pick(Cell { row: n, col: 1 }, Cell { row: 1, col: n });
        self.check(line(lines.first))?;
        self.check(line(lines.last))?;
        Ok(Rect::band(dimension, lines, self.size))
    }

    /// The pieces of line `before` whose cells are merged with their neighbours in the line before it.
    fn bridges(&self, dimension: Dimension, before: u32) -> Vec<(Rect, GroupId)> {
        let mut bridges = Vec::new();
        let Some(previous) =
            (before > 1).then(|| Rect::band(dimension, Span::one(before - 1), self.size))
        else {
            return bridges;
        };
        for (piece, slot) in self.scan(previous) {
            let Some(group) = slot.group() else { continue };
            let across = self.scan(piece.with(dimension, Span::one(before)));
            bridges.extend(
                across
                    .filter(|&(_, other)| other == slot)
                    .map(|(piece, _)| (piece, group)),
            );
        }
        bridges
    }

    /// Empties whole lines and takes their cells out of their groups.
    fn clear(&mut self, dimension: Dimension, band: Rect) -> Work {
        let groups = self.groups_in(band);
        self.paint(band, Slot::Empty);
        let holes: Vec<Span> = self
            .layout
            .axis(dimension)
            .stretches(band.along(dimension))
            .map(|part| part.ids)
            .collect();
        let mut work = AXIS_WORK + Work::from(band.along(dimension).len());
        for (id, _) in groups {
            let group = self.groups.get_mut(id);
            let left = holes.iter().fold(group.blocks().to_vec(), |blocks, &hole| {
                let cut = |Block(ids)| {
                    ids.along(dimension)
                        .without(hole)
                        .map(move |rest| Block(ids.with(dimension, rest)))
                };
                blocks.into_iter().flat_map(cut).collect()
            });
            work += left.len() as Work + 1;
            group.set_blocks(left);
            if group.size < 2 {
                let content = group.content;
                self.dissolve(id, content);
            }
        }
        work
    }

    fn column_names(&self, band: Rect) -> Result<Vec<(u32, Value)>, EditError> {
        let mut seen = HashSet::default();
        let parts: Vec<(u32, TextId)> = self
            .values(band)
            .map(|(piece, text)| (piece.cols.first, text))
            .filter(|&part| seen.insert(part))
            .collect();
        let mut taken = HashSet::default();
        let mut last_suffix: HashMap<String, u32> = HashMap::default();
        let name = |column: &[(u32, TextId)]| {
            let texts = self.pool.texts();
            let plain = column
                .iter()
                .map(|&(_, text)| texts.get(text))
                .collect::<Vec<_>>()
                .join(" / ");
            drop(texts);
            let mut name = self.pool.intern(&plain)?;
            while !taken.insert(name) {
                let suffix = last_suffix.entry(plain.clone()).or_insert(1);
                *suffix += 1;
                name = self.pool.intern(&format!("{plain} ({suffix})"))?;
            }
            Ok((column[0].0, name))
        };
        parts.chunk_by(|a, b| a.0 == b.0).map(name).collect()
    }
}
