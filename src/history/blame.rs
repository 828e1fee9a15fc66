//! Which steps made a cell what it is.
//!
//! The search runs backwards, but edits only replay forwards. So the line is cut into a few parts,
//! and each is replayed while one cell is watched. When the value turns out to have come from
//! another cell, the search goes on from that step with that cell.

use super::History;
use super::error::HistoryError;
use super::steps::Step;
use super::tree::StepId;
use crate::table::{Action, Cell, Edit, EditError, Key, Rect, Span, Table, TextId, Value};

const PARTS: usize = 16;
/// Each revert that is looked at may cost two replays.
const MOST_REVERTS: usize = 8;

pub(crate) struct Cause {
    pub(crate) step: StepId,
    pub(crate) reason: Reason,
}

/// Cells are named as they were at that step.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Reason {
    Wrote(Cell, Value),
    Replaced {
        old: Value,
        new: Value,
    },
    /// `carried` is the value that came to the cell, and where from. `displaced` was thrown away.
    Merged {
        carried: Option<(Cell, TextId)>,
        displaced: Value,
    },
    Unmerged {
        old: Value,
        new: Value,
    },
    Filled(Cell, TextId),
    /// It stands for `earlier` moves before it as well.
    Moved {
        from: Cell,
        to: Cell,
        earlier: u32,
    },
    Inserted,
    Reverted {
        old: Value,
        new: Value,
    },
}

#[derive(Clone, Copy)]
enum Quest {
    /// Where did this cell's value come from?
    Value(Key),
    /// The first cell took a value written to the second. What had merged them?
    Tie(Key, Key),
}

enum Then {
    GoOn,
    Turn(Quest),
    Stop,
}

impl History {
    /// Newest first.
    pub(crate) fn blame(&mut self, cell: Cell) -> Result<Vec<Cause>, HistoryError> {
        let key = self.table()?.key(cell)?;
        let mut causes = self.trace(key)?;
        causes.extend(
            self.reverts_that_changed(
                key,
                causes.last().map_or(StepId::START, |cause| cause.step),
            )?,
        );
        causes.sort_by_key(|cause| std::cmp::Reverse(cause.step));
        causes.dedup_by(|older, newer| match (older.reason, &mut newer.reason) {
            (Reason::Moved { from: start, .. }, Reason::Moved { from, earlier, .. }) => {
                (*from, *earlier) = (start, *earlier + 1);
                true
            }
            _ => false,
        });
        // Moves alone made nothing.
        if causes
            .iter()
            .all(|cause| matches!(cause.reason, Reason::Moved { .. }))
        {
            causes.clear();
        }
        Ok(causes)
    }

    fn trace(&self, key: Key) -> Result<Vec<Cause>, HistoryError> {
        let edits = self.edits_in_effect(None)?;
        let part = edits.len().div_ceil(PARTS).max(1);
        let mut table = self.empty.table.clone();
        let mut starts = Vec::new();
        for edits in edits.chunks(part) {
            self.progress.check()?;
            starts.push(table.clone());
            edits
                .iter()
                .try_for_each(|(_, edit)| table.apply(edit).map(drop))?;
        }

        let (mut causes, mut quest, mut end) = (Vec::new(), Quest::Value(key), edits.len());
        while end > 0 {
            self.progress.check()?;
            let first = (end - 1) / part * part;
            let mut table = starts[first / part].clone();
            let (mut found, mut next) = (Vec::new(), Some((quest, first)));
            for (index, (step, edit)) in edits.iter().enumerate().take(end).skip(first) {
                let Some((reason, then)) = watch(&mut table, edit, quest)? else {
                    continue;
                };
                if !matches!(then, Then::GoOn) {
                    found.clear();
                    next = if let Then::Turn(quest) = then {
                        Some((quest, index))
                    } else {
                        None
                    };
                }
                found.push(Cause {
                    step: *step,
                    reason,
                });
            }
            causes.extend(found.into_iter().rev());
            (quest, end) = next.unwrap_or((quest, 0));
        }
        Ok(causes)
    }

    fn reverts_that_changed(
        &mut self,
        key: Key,
        since: StepId,
    ) -> Result<Vec<Cause>, HistoryError> {
        let mut reverts: Vec<StepId> = self
            .reverted()
            .into_values()
            .filter(|&step| step > since)
            .collect();
        reverts.sort();
        let mut causes = Vec::new();
        for &step in reverts.iter().rev().take(MOST_REVERTS) {
            let (Some(Step::Revert(_)), Some(parent)) = (self.step(step), self.tree().parent(step))
            else {
                continue;
            };
            let (before, after) = (self.table_at(parent)?, self.table_at(step)?);
            // Across an import, a cell has only its address to be known by.
            let by_address = || before.key(after.cell(key)?).ok();
            let then = if before.layout().is_related_to(after.layout()) {
                Some(key)
            } else {
                by_address()
            };
            let (old, new) = (then.and_then(|key| before.value(key)), after.value(key));
            causes.extend((old != new).then_some(Cause {
                step,
                reason: Reason::Reverted { old, new },
            }));
        }
        Ok(causes)
    }
}

/// Applies `edit`, and says what it did that bears on the quest.
fn watch(
    table: &mut Table,
    edit: &Edit,
    quest: Quest,
) -> Result<Option<(Reason, Then)>, EditError> {
    let (Quest::Value(key) | Quest::Tie(key, _)) = quest;
    let (old, old_size) = (table.value(key), table.group_size(key));
    let was_tied = matches!(quest, Quest::Tie(a, b) if table.joined(a, b));
    let place = edit.moves_lines().then(|| table.cell(key)).flatten();
    let role = Role::of(table, edit, key)?;
    table.apply(edit)?;
    let (new, size) = (table.value(key), table.group_size(key));

    let merged = |offers: [Option<(Cell, TextId)>; 2]| {
        let carried = offers[0].filter(|_| old != new);
        Reason::Merged {
            carried,
            displaced: old
                .filter(|_| old != new)
                .or(offers[1].map(|(_, text)| text)),
        }
    };
    if let Quest::Tie(a, b) = quest {
        let reason = if let Role::Merge(offers) = role {
            merged(offers)
        } else {
            Reason::Inserted
        };
        return Ok((!was_tied && table.joined(a, b)).then_some((reason, Then::Stop)));
    }
    let from = |cell: Cell| table.key(cell).map(|key| Then::Turn(Quest::Value(key)));
    Ok(Some(match role {
        Role::Write(cell) => match table.key(cell)? {
            written if written == key => (Reason::Wrote(cell, new), Then::Stop),
            written => (
                Reason::Wrote(cell, new),
                Then::Turn(Quest::Tie(key, written)),
            ),
        },
        Role::Replace if old != new => (
            Reason::Replaced { old, new },
            if old.is_some() {
                Then::GoOn
            } else {
                Then::Stop
            },
        ),
        Role::Merge(offers @ [Some((source, _)), _]) if old != new => {
            (merged(offers), from(source)?)
        }
        Role::Merge(offers) if size > old_size && (old_size == 1 || offers[1].is_some()) => {
            (merged(offers), Then::GoOn)
        }
        Role::Unmerge if size < old_size => (Reason::Unmerged { old, new }, Then::GoOn),
        Role::Fill(Some((source, text))) if old != new => {
            (Reason::Filled(source, text), from(source)?)
        }
        Role::Lines => return Ok(moved(table, edit, key, place)),
        _ => return Ok(None),
    }))
}

/// What an edit on whole lines did to a cell that stood at `place` before it.
fn moved(table: &Table, edit: &Edit, key: Key, place: Option<Cell>) -> Option<(Reason, Then)> {
    let to = table.cell(key)?;
    let wrote = (Reason::Wrote(to, table.value(key)), Then::Stop);
    match (edit, place) {
        (Edit::Import(_), _) => Some(wrote),
        (Edit::Header(rows), _) if rows.first == to.row => Some(wrote),
        (
            &Edit::Insert {
                dimension, before, ..
            },
            None,
        ) => {
            let neighbour = table
                .key(dimension.pick(
                    Cell {
                        row: before - 1,
                        ..to
                    },
                    Cell {
                        col: before - 1,
                        ..to
                    },
                ))
                .ok();
            let neighbour = neighbour.filter(|&neighbour| table.joined(key, neighbour));
            Some((
                Reason::Inserted,
                neighbour.map_or(Then::Stop, |neighbour| Then::Turn(Quest::Value(neighbour))),
            ))
        }
        (_, Some(from)) if from != to => Some((
            Reason::Moved {
                from,
                to,
                earlier: 0,
            },
            Then::GoOn,
        )),
        _ => None,
    }
}

/// What an edit may do to the watched cell, with the facts that are gone once it is applied.
enum Role {
    /// It writes to this cell, which is the watched one or is merged with it.
    Write(Cell),
    Replace,
    /// The value that wins, and the first other one.
    Merge([Option<(Cell, TextId)>; 2]),
    Unmerge,
    /// The nearest value before the watched cell.
    Fill(Option<(Cell, TextId)>),
    Lines,
    Bystander,
}

impl Role {
    fn of(table: &Table, edit: &Edit, key: Key) -> Result<Role, EditError> {
        let holding = |cell: Cell| Some((cell, table.styled(cell)?.0));
        Ok(match *edit {
            Edit::Update(cell, _) if table.joined(table.key(cell)?, key) => Role::Write(cell),
            Edit::UpdateAll(..) => Role::Replace,
            Edit::Merge(first, second) => {
                let winner = holding(first).or(holding(second));
                Role::Merge([
                    winner,
                    holding(second).filter(|loser| Some(loser.1) != winner.map(|winner| winner.1)),
                ])
            }
            Edit::Unmerge(_) => Role::Unmerge,
            Edit::Over(ref over) => match table.resolve(over.0)? {
                Some(rect) => Role::over(table, rect, over.1, key),
                None => Role::Bystander,
            },
            _ if edit.moves_lines() => Role::Lines,
            _ => Role::Bystander,
        })
    }

    fn over(table: &Table, rect: Rect, action: Action, key: Key) -> Role {
        let Some(cell) = table.first_joined(rect, key) else {
            return Role::Bystander;
        };
        let values = |rect| {
            table
                .values(rect)
                .map(|(piece, text)| (piece.top_left(), text))
        };
        match action {
            Action::Set(_) => Role::Write(cell),
            Action::Replace(..) => Role::Replace,
            Action::Merge => {
                let winner = values(rect).min();
                Role::Merge([
                    winner,
                    values(rect)
                        .filter(|&(_, text)| Some(text) != winner.map(|winner| winner.1))
                        .min(),
                ])
            }
            Action::Unmerge | Action::UnmergeAndFill => Role::Unmerge,
            Action::Fill(dimension) => {
                let before = Span::between(
                    rect.along(dimension).first,
                    Rect::from(cell).along(dimension).first,
                );
                let line: Rect = Rect::from(cell).with(dimension, before);
                Role::Fill(
                    table
                        .values(line)
                        .last()
                        .map(|(piece, text)| (piece.bottom_right(), text)),
                )
            }
        }
    }
}
