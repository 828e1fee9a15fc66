//! Reading many cells at once. The work follows the cells in use, not the size of the rectangle.

use super::Table;
use super::address::{Cell, Dimension, Rect, Size, Span};
use super::axis::Stretch;
use super::change::Content;
use super::grid::{GroupId, Slot, SlotColumn};
use super::meter::Meter;
use super::shape::Shape;
use super::texts::TextId;
use crate::base::progress::Interrupted;

impl Table {
    /// The content of each of these rows of a column, from the top. It is much quicker than reading
    /// cell by cell. `rows` must start at 1 or later.
    pub(crate) fn column(&self, col: u32, rows: Span) -> Vec<Content> {
        let column = self.grid.column(self.layout.cols.id(col));
        match column.is_some_and(|it| !self.is_sparse(it, rows)) && self.is_shuffled(rows) {
            true => self.column_by_ids(col, &self.layout.rows.ids(rows)),
            false => self.column_by_stretches(col, rows),
        }
    }

    fn column_by_stretches(&self, col: u32, rows: Span) -> Vec<Content> {
        let mut contents = vec![Content::default(); rows.len() as usize];
        let Some(column) = self.grid.column(self.layout.cols.id(col)) else {
            return contents;
        };
        for stretch in self.stretches_of(column, rows) {
            let index = |id: u32| {
                (stretch.positions.first - rows.first + (id - stretch.ids.first)) as usize
            };
            if stretch.ids.len() == 1 {
                let slot = column.get(stretch.ids.first).copied().unwrap_or_default();
                contents[index(stretch.ids.first)] = self.content_in(slot);
                continue;
            }
            for (ids, slots) in column.chunks(stretch.ids) {
                let targets = &mut contents[index(ids.first)..=index(ids.last)];
                if let [slot] = *slots {
                    targets.fill(self.content_in(slot));
                    continue;
                }
                for (target, &slot) in targets.iter_mut().zip(slots) {
                    *target = self.content_in(slot);
                }
            }
        }
        contents
    }

    fn column_by_ids(&self, col: u32, ids: &[u32]) -> Vec<Content> {
        let Some(column) = self.grid.column(self.layout.cols.id(col)) else {
            return vec![Content::default(); ids.len()];
        };
        // The cells may lie far apart. In passes this short, many reads wait for memory together.
        let mut contents = Vec::with_capacity(ids.len());
        for ids in ids.chunks(1024) {
            let places = column.get_all(ids).into_iter();
            let slots: Vec<Slot> = places.map(|it| *it.unwrap_or(&Slot::Empty)).collect();
            contents.extend(slots.into_iter().map(|slot| self.content_in(slot)));
        }
        contents
    }

    /// Whether a filter or a sort has left these rows in many short stretches.
    fn is_shuffled(&self, rows: Span) -> bool {
        const SHORT_STRETCH: usize = 8;
        let many = rows.len() as usize / SHORT_STRETCH + 1;
        self.layout.rows.stretches(rows).nth(many).is_some()
    }

    /// [`Table::column`] for each of `cols`, and quicker after a filter or a sort.
    pub(crate) fn block(&self, cols: impl Iterator<Item = u32>, rows: Span) -> Vec<Vec<Content>> {
        let ids = self.is_shuffled(rows).then(|| self.layout.rows.ids(rows));
        let read = |col| match &ids {
            Some(ids) => self.column_by_ids(col, ids),
            None => self.column_by_stretches(col, rows),
        };
        cols.map(read).collect()
    }

    /// The values within `rect`, as pieces of columns: left to right, each from the top.
    pub(crate) fn values(&self, rect: Rect) -> impl Iterator<Item = (Rect, TextId)> {
        self.scan(rect)
            .filter_map(|(piece, slot)| Some((piece, self.value_in(slot)?)))
    }

    /// As [`Table::values`], with their styles.
    pub(crate) fn contents(&self, rect: Rect) -> impl Iterator<Item = (Rect, Content)> {
        let contents = self
            .scan(rect)
            .map(|(piece, slot)| (piece, self.content_in(slot)));
        contents.filter(|(_, content)| content.value.is_some())
    }

    /// [`Table::values`] for each rectangle of `area` in turn.
    pub(crate) fn values_in(&self, area: &Shape) -> impl Iterator<Item = (Rect, TextId)> {
        area.rects().iter().flat_map(|&rect| self.values(rect))
    }

    /// [`Table::contents`] for each rectangle of `area` in turn.
    pub(crate) fn contents_in(&self, area: &Shape) -> impl Iterator<Item = (Rect, Content)> {
        area.rects().iter().flat_map(|&rect| self.contents(rect))
    }

    /// The values of the cells within `rect` that are in no group.
    pub(crate) fn lone_values(&self, rect: Rect) -> impl Iterator<Item = (Rect, TextId)> {
        let lone = self.scan(rect).filter(|(_, slot)| slot.group().is_none());
        lone.filter_map(|(piece, slot)| Some((piece, self.value_in(slot)?)))
    }

    /// The first cell of `rect`, in reading order, that has a value.
    pub(crate) fn first_value(&self, rect: Rect) -> Option<Cell> {
        let first_in = |col| {
            self.values(rect.with(Dimension::Col, Span::one(col)))
                .next()
        };
        let firsts = self.columns(rect.cols).filter_map(|(col, _)| first_in(col));
        firsts.map(|(piece, _)| piece.top_left()).min()
    }

    /// The groups with a member in `area`, in reading order.
    pub(crate) fn merges(&self, area: &Shape) -> Vec<Shape> {
        let groups = self
            .groups_in(area, &mut Meter::default())
            .unwrap_or_default();
        let mut shapes: Vec<Shape> = groups
            .into_iter()
            .filter_map(|(id, _)| self.shape(id))
            .collect();
        shapes.sort_by_key(Shape::first_cell);
        shapes
    }

    /// From A1 to the last row and column with a value or a merge. It visits the ends of each column.
    pub(crate) fn used(&self) -> Size {
        let in_use = |&slot: &Slot| !self.is_vacant(slot);
        // The cells of deleted rows are still stored, so these ids are only an outer bound.
        let columns: Vec<(u32, &SlotColumn, Span)> = self
            .columns(Span::between(1, self.size.cols))
            .filter_map(|(col, column)| {
                let last = column.last(Span::EVERYTHING, &in_use)?;
                Some((col, column, Span::between(column.bounds()?.first, last)))
            })
            .collect();
        let Some(bound) = columns.iter().map(|&(.., ids)| ids).reduce(Span::hull) else {
            return Size::default();
        };
        let stretches = self.layout.rows.stretches(Span::between(1, self.size.rows));
        let last_row = stretches
            .rev()
            .filter_map(|stretch| stretch.with_ids(bound))
            .find_map(|stretch| {
                let last_in = |&(_, column, ids): &(u32, &SlotColumn, Span)| {
                    column.last(ids.overlap(stretch.ids)?, &in_use)
                };
                let id = columns.iter().filter_map(last_in).max()?;
                Some(stretch.positions_of(Span::one(id)).first)
            });
        let Some(rows) = last_row else {
            return Size::default();
        };
        let is_used = |column: &SlotColumn| {
            let mut stretches = self.stretches_of(column, Span::between(1, rows));
            stretches.any(|stretch| column.last(stretch.ids, &in_use).is_some())
        };
        let last_column = columns.iter().rfind(|(_, column, _)| is_used(column));
        Size {
            rows,
            cols: last_column.map_or(0, |&(col, ..)| col),
        }
    }

    /// The columns at `cols` that may hold something, each with its position.
    pub(super) fn columns(&self, cols: Span) -> impl Iterator<Item = (u32, &SlotColumn)> {
        self.layout.cols.stretches(cols).flat_map(move |stretch| {
            let columns = self.grid.columns(stretch.ids);
            columns.map(move |(id, column)| (stretch.positions_of(Span::one(id)).first, column))
        })
    }

    /// Whether the rows at `rows` are in far more pieces than the column has cells.
    fn is_sparse(&self, column: &SlotColumn, rows: Span) -> bool {
        let most = self.layout.rows.chunk_count(rows) / 4;
        most > 0 && column.chunks(Span::EVERYTHING).nth(most).is_none()
    }

    /// The rows at `rows` in which `column` may hold something, in order.
    ///
    /// In a sparse column, each cell looks up its row.
    fn stretches_of<'a>(
        &'a self,
        column: &SlotColumn,
        rows: Span,
    ) -> impl Iterator<Item = Stretch> + use<'a> {
        let axis = &self.layout.rows;
        let is_sparse = self.is_sparse(column, rows);
        let mut found = Vec::new();
        if is_sparse {
            for (ids, _) in column.chunks(Span::EVERYTHING) {
                found.extend(
                    axis.find(ids)
                        .into_iter()
                        .filter_map(|stretch| stretch.at(rows)),
                );
            }
            found.sort_unstable_by_key(|stretch| stretch.positions.first);
        }
        let all = (!is_sparse).then(|| axis.stretches(rows));
        found.into_iter().chain(all.into_iter().flatten())
    }

    /// The slots in use within `rect`, as pieces of columns: left to right, each from the top.
    pub(super) fn scan(&self, rect: Rect) -> impl Iterator<Item = (Rect, Slot)> {
        self.columns(rect.cols).flat_map(move |(col, column)| {
            self.stretches_of(column, rect.rows)
                .flat_map(move |stretch| {
                    let runs = column
                        .runs(stretch.ids)
                        .filter(|&(_, &slot)| slot != Slot::Empty);
                    runs.map(move |(ids, &slot)| {
                        (Rect::column(col, stretch.positions_of(ids)), slot)
                    })
                })
        })
    }

    /// [`Table::scan`] for the whole table.
    pub(super) fn scan_all(&self) -> impl Iterator<Item = (Rect, Slot)> {
        self.size.rect().into_iter().flat_map(|all| self.scan(all))
    }

    /// The merged cells within `rect`, as pieces of columns.
    pub(super) fn members(&self, rect: Rect) -> impl Iterator<Item = (Rect, GroupId)> {
        let slots = (!self.groups.is_unused())
            .then(|| self.scan(rect))
            .into_iter()
            .flatten();
        slots.filter_map(|(piece, slot)| Some((piece, slot.group()?)))
    }

    /// Each group with a member in `area`, and its first member there.
    pub(super) fn groups_in(
        &self,
        area: &Shape,
        meter: &mut Meter,
    ) -> Result<Vec<(GroupId, Cell)>, Interrupted> {
        let mut found: Vec<(GroupId, Cell)> = Vec::new();
        if self.groups.is_unused() {
            return Ok(found);
        }
        for &rect in area.rects() {
            for (col, _) in self.columns(rect.cols) {
                meter.add(0u32)?;
                for (piece, group) in self.members(rect.with(Dimension::Col, Span::one(col))) {
                    match found.last_mut() {
                        Some((last, first)) if *last == group => {
                            *first = piece.top_left().min(*first)
                        }
                        _ => found.push((group, piece.top_left())),
                    }
                }
            }
        }
        found.sort_unstable();
        found.dedup_by_key(|&mut (group, _)| group);
        Ok(found)
    }

    /// The parts of `column`, which is one cell wide, whose slots are not `taken`. An empty slot never is.
    pub(super) fn gaps(&self, column: Rect, taken: impl Fn(Slot) -> bool) -> Vec<Rect> {
        let taken = self
            .scan(column)
            .filter(|&(_, slot)| taken(slot))
            .map(|(piece, _)| piece.rows);
        column
            .rows
            .gaps(taken)
            .into_iter()
            .map(|rows| Rect { rows, ..column })
            .collect()
    }
}
