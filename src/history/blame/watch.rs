//! What one edit did to a cell. It is worked out from the edit's changes, so edits need no code for it.

use super::Reason;
use crate::table::{
    Cell, Change, Dimension, Key, LineChange, Rect, Shape, SmallEdit, Span, Table, TextId, Value,
};

/// Where a trail goes on, before the edit that it has just passed.
#[derive(Clone, Copy)]
pub(super) enum Lead {
    SameCell,
    /// At this position of the table before the edit.
    Cell(Cell),
    End,
}

/// What a change did to a cell.
#[derive(Clone, Copy)]
pub(super) struct Finding {
    pub(super) reason: Reason,
    pub(super) lead: Lead,
}

/// A value, and a cell that has it.
type HeldValue = Option<(Cell, TextId)>;

/// What a change may do to a cell, with the facts that are gone once it is made.
#[derive(Clone, Copy)]
pub(super) enum ChangeRole {
    /// It writes to this cell, which is the watched one or is merged with it, maybe from another.
    Write(Cell, Option<Cell>),
    Replace,
    /// The value that wins, and the first other one.
    Join(HeldValue, HeldValue),
    Dissolve,
    /// The nearest value before the watched cell.
    Fill(HeldValue),
    /// New lines came after this one, and joined the groups around them.
    Bridge(Dimension, u32),
    Import,
    Insert,
    Recalculate,
    Bystander,
}

/// A cell just before a change.
#[derive(Clone, Copy)]
pub(super) struct Watched {
    key: Key,
    value: Value,
    group_size: u64,
    role: ChangeRole,
}

impl Watched {
    pub(super) fn new(table: &Table, key: Key, role: ChangeRole) -> Watched {
        Watched {
            key,
            value: table.value(key),
            group_size: table.group_size(key),
            role,
        }
    }

    /// What the change meant for the cell's value. `before` is the table before the whole edit.
    pub(super) fn value_finding(self, before: &Table, after: &Table) -> Option<Finding> {
        if matches!(self.role, ChangeRole::Bystander) {
            return None;
        }
        let (old, new, size) = (
            self.value,
            after.value(self.key),
            after.group_size(self.key),
        );
        let (reason, lead) = match self.role {
            ChangeRole::Write(cell, source) => {
                match (source.and_then(|from| held_value(before, from)), new) {
                    (Some((from, old)), Some(new)) => {
                        (Reason::Copied { from, old, new }, Lead::Cell(from))
                    }
                    _ => (Reason::Wrote(cell, new), Lead::End),
                }
            }
            ChangeRole::Replace if old != new => (
                Reason::Replaced { old, new },
                old.map_or(Lead::End, |_| Lead::SameCell),
            ),
            ChangeRole::Join(Some((source, _)), _) if old != new => {
                (self.merged(new), Lead::Cell(source))
            }
            ChangeRole::Join(_, other)
                if size > self.group_size && (self.group_size == 1 || other.is_some()) =>
            {
                (self.merged(new), Lead::SameCell)
            }
            ChangeRole::Dissolve if size < self.group_size => {
                (Reason::Unmerged { old, new }, Lead::SameCell)
            }
            ChangeRole::Fill(Some((from, text))) if old != new => (
                Reason::Copied {
                    from,
                    old: text,
                    new: text,
                },
                Lead::Cell(from),
            ),
            ChangeRole::Recalculate if old != new => {
                (Reason::Recalculated { old, new }, Lead::SameCell)
            }
            ChangeRole::Import => (Reason::Wrote(after.cell(self.key)?, new), Lead::End),
            ChangeRole::Insert => (Reason::Inserted, after.cell(self.key).map(|_| Lead::End)?),
            ChangeRole::Bridge(..) => return self.merge_finding(after),
            _ => return None,
        };
        Some(Finding { reason, lead })
    }

    /// What the change meant for the cell's group.
    pub(super) fn merge_finding(self, after: &Table) -> Option<Finding> {
        let has_grown = || after.group_size(self.key) > self.group_size;
        let (reason, lead) = match self.role {
            ChangeRole::Join(..) if has_grown() => (
                self.merged(after.value(self.key)),
                if self.group_size == 1 {
                    Lead::End
                } else {
                    Lead::SameCell
                },
            ),
            ChangeRole::Bridge(dimension, previous) if self.group_size == 1 && has_grown() => {
                let across = Rect::from(after.cell(self.key)?)
                    .along(dimension.across())
                    .first;
                (
                    Reason::Inserted,
                    Lead::Cell(dimension.cell(previous, across)),
                )
            }
            ChangeRole::Import => (
                Reason::Merged {
                    carried: None,
                    displaced: None,
                },
                Lead::End,
            ),
            _ => return None,
        };
        Some(Finding { reason, lead })
    }

    fn merged(self, new: Value) -> Reason {
        let ChangeRole::Join(winner, other) = self.role else {
            return Reason::Merged {
                carried: None,
                displaced: None,
            };
        };
        let has_changed = self.value != new;
        let displaced = self
            .value
            .filter(|_| has_changed)
            .or(other.map(|(_, text)| text));
        Reason::Merged {
            carried: winner.filter(|_| has_changed),
            displaced,
        }
    }
}

impl ChangeRole {
    #[inline]
    pub(super) fn of_small(table: &Table, edit: &SmallEdit, key: Key) -> ChangeRole {
        let is_joined = |cell: Cell| table.key(cell).is_ok_and(|other| table.joined(other, key));
        match *edit {
            SmallEdit::Update(cell, _) if is_joined(cell) => ChangeRole::Write(cell, None),
            SmallEdit::UpdateAll(old, _)
                if table.has_formulas() && table.value(key) != Some(old) =>
            {
                ChangeRole::Recalculate
            }
            SmallEdit::UpdateAll(..) => ChangeRole::Replace,
            SmallEdit::Merge(first, second) if is_joined(first) || is_joined(second) => {
                ChangeRole::join(
                    [first, second]
                        .into_iter()
                        .filter_map(|cell| held_value(table, cell)),
                )
            }
            SmallEdit::Unmerge(_) => ChangeRole::Dissolve,
            _ if table.has_formulas() => ChangeRole::Recalculate,
            _ => ChangeRole::Bystander,
        }
    }

    pub(super) fn of(table: &Table, change: &Change, key: Key) -> ChangeRole {
        let first_in = |area: &Shape| {
            table
                .joined_in(area, key)
                .into_iter()
                .map(Rect::top_left)
                .min()
        };
        let last_in = |area: &Shape| {
            table
                .joined_in(area, key)
                .into_iter()
                .map(Rect::bottom_right)
                .max()
        };
        let role = match *change {
            Change::Set(ref area, _, source) => {
                first_in(area).map(|cell| ChangeRole::Write(cell, source))
            }
            Change::Write(ref area, ref contents) => {
                last_in(area).map(|cell| ChangeRole::Write(cell, contents.source(cell)))
            }
            Change::ClearRows(rows) => table
                .cell(key)
                .filter(|cell| rows.contains(cell.row))
                .map(|cell| ChangeRole::Write(cell, None)),
            Change::Convert(..) | Change::ReplaceEverywhere(..) => Some(ChangeRole::Replace),
            Change::Fill(ref area, dimension) => table
                .cell(key)
                .and_then(|cell| ChangeRole::fill(table, area, dimension, cell)),
            Change::Join(ref area) => first_in(area).map(|_| {
                let values = table.values_in(area);
                let mut held: Vec<(Cell, TextId)> = values
                    .map(|(piece, text)| (piece.top_left(), text))
                    .collect();
                held.sort_unstable();
                ChangeRole::join(held.into_iter())
            }),
            Change::Dissolve { .. } => Some(ChangeRole::Dissolve),
            Change::Bridge(dimension, lines) => {
                Some(ChangeRole::Bridge(dimension, lines.first - 1))
            }
            Change::Import(_) => Some(ChangeRole::Import),
            Change::Recalculate(_) => Some(ChangeRole::Recalculate),
            Change::Lines(LineChange::Insert { .. }) => {
                table.cell(key).is_none().then_some(ChangeRole::Insert)
            }
            Change::Lines(_) | Change::Resize(_) | Change::State(_) => None,
        };
        role.unwrap_or(ChangeRole::Bystander)
    }

    /// `held` are the values of the cells that are joined, the one that wins first.
    fn join(mut held: impl Iterator<Item = (Cell, TextId)>) -> ChangeRole {
        let winner = held.next();
        ChangeRole::Join(
            winner,
            held.find(|&(_, text)| Some(text) != winner.map(|(_, text)| text)),
        )
    }

    fn fill(table: &Table, area: &Shape, dimension: Dimension, cell: Cell) -> Option<ChangeRole> {
        let strip = area
            .strips(dimension)
            .into_iter()
            .find(|strip| strip.overlap(cell.into()).is_some())?;
        let up_to_cell = Span::between(
            strip.along(dimension).first,
            Rect::from(cell).along(dimension).first,
        );
        let nearest = table
            .values(Rect::from(cell).with(dimension, up_to_cell))
            .last();
        Some(ChangeRole::Fill(
            nearest.map(|(piece, text)| (piece.bottom_right(), text)),
        ))
    }
}

fn held_value(table: &Table, cell: Cell) -> HeldValue {
    Some((cell, table.content(cell).value?))
}
