//! What the two sides of a pull disagree on.

use super::{OURS, THEIRS};
use crate::base::text::{brief, cut, whole};
use crate::history::StepId;
use crate::syntax::bracketed;
use crate::table::{Cell, Dimension, Key, Layout, Shape, Table, Texts, Value};
use crate::values::is_numeric;

/// A row's label is sought in so many columns from the left.
const LABEL_COLUMNS: u32 = 8;

/// A conflict as it is found. There may be millions.
pub(super) enum Disputed {
    Cell(Key),
    Order(Dimension),
}

pub(crate) enum Conflict {
    /// The cell on our side and on theirs; `None` where it is deleted.
    Cell([Option<CellState>; 2]),
    /// Both sides put these lines in another order.
    Order(Dimension),
    /// A side replaced the whole table by an import, so there are no cells to compare.
    Import,
    /// Only one side's table has the shape that `command` gave it, and the other has changed the same lines.
    Reshaped {
        command: String,
        /// Its step, if that side is ours.
        our_step: Option<StepId>,
    },
}

pub(crate) struct CellState {
    pub(crate) cell: Cell,
    pub(crate) value: Value,
    pub(crate) group: Option<Shape>,
    /// What a person knows the cell by: its column's name, and the label of its row.
    column_name: Value,
    row_label: Value,
}

#[derive(Default)]
pub(crate) struct Conflicts {
    pub(crate) first: Vec<Conflict>,
    pub(crate) total: usize,
}

impl Conflicts {
    pub(super) fn one(conflict: Conflict) -> Conflicts {
        Conflicts {
            first: vec![conflict],
            total: 1,
        }
    }

    /// The first `most` in reading order. The keys are meant as in `layout`.
    pub(super) fn new(
        mut disputed: Vec<Disputed>,
        heads: &[Table; 2],
        layout: &Layout,
        most: usize,
    ) -> Conflicts {
        let state = |side: usize, key: Key| {
            let table = &heads[side];
            let key = table.layout().key_for(key, layout);
            table.cell(key).map(|cell| (table, key, cell))
        };
        disputed.sort_by_cached_key(|disputed| match *disputed {
            Disputed::Order(_) => None,
            Disputed::Cell(key) => state(OURS, key)
                .or(state(THEIRS, key))
                .map(|(.., cell)| cell),
        });
        let describe = |disputed: &Disputed| match *disputed {
            Disputed::Order(dimension) => Conflict::Order(dimension),
            Disputed::Cell(key) => Conflict::Cell([OURS, THEIRS].map(|side| {
                let (table, key, cell) = state(side, key)?;
                let group = table.group(key).and_then(|group| table.shape(group));
                Some(CellState {
                    cell,
                    value: table.value(key),
                    group,
                    column_name: table
                        .content(Cell { row: 1, ..cell })
                        .value
                        .filter(|_| cell.row > 1),
                    row_label: row_label(table, cell),
                })
            })),
        };
        Conflicts {
            first: disputed.iter().take(most).map(describe).collect(),
            total: disputed.len(),
        }
    }
}

/// The first value of the cell's row in another column, and one that is no number if there is one.
fn row_label(table: &Table, cell: Cell) -> Value {
    let texts = table.pool().texts();
    let others = (1..=LABEL_COLUMNS).filter(|&col| col != cell.col && cell.row > 1);
    let mut values = others.filter_map(|col| table.content(Cell { col, ..cell }).value);
    let first = values.clone().next();
    values.find(|&text| !is_numeric(texts.get(text))).or(first)
}

impl Conflict {
    /// One line, with both sides' values.
    pub(crate) fn describe(&self, texts: &Texts) -> String {
        match self {
            Conflict::Cell([ours, theirs]) => {
                let place = match (ours, theirs) {
                    (Some(ours), _) => ours.place(texts, ""),
                    (None, Some(theirs)) => theirs.place(texts, " in their copy"),
                    (None, None) => "a deleted cell".into(),
                };
                let [ours, theirs] = [ours, theirs].map(|state| {
                    state
                        .as_ref()
                        .map_or("deleted".into(), |state| state.describe(texts))
                });
                format!("{place}: ours {ours}, theirs {theirs}")
            }
            Conflict::Order(dimension) => format!(
                "the order of the {}s: each side has another",
                dimension.noun()
            ),
            Conflict::Import => {
                "the whole table: one side imported a file over what the other changed".into()
            }
            Conflict::Reshaped { command, our_step } => {
                let command = cut(command, 60);
                match our_step {
                    Some(step) => format!(
                        "the whole table: only ours is reshaped by `{command}`, and they have changed the same lines; to keep the other edits of both, `revert {step}` and pull again"
                    ),
                    None => format!(
                        "the whole table: only theirs is reshaped by `{command}`, and we have changed the same lines; to keep the other edits of both, they can revert that first"
                    ),
                }
            }
        }
    }
}

impl CellState {
    /// `[qty] of "tea" (B3)`, or as much of that as the table has. `copy` goes after the address.
    fn place(&self, texts: &Texts, copy: &str) -> String {
        let column = self
            .column_name
            .map(|name| bracketed(&cut(texts.get(name), 40)));
        let row = self.row_label.map(|label| brief(texts.get(label)));
        let address = format!("{}{copy}", self.cell);
        match (column, row) {
            (Some(column), Some(row)) => format!("{column} of {row} ({address})"),
            (Some(column), None) => format!("{column} ({address})"),
            (None, Some(row)) => format!("the row of {row} ({address})"),
            (None, None) => address,
        }
    }

    fn describe(&self, texts: &Texts) -> String {
        let value = whole(texts.of(self.value));
        let group = self
            .group
            .as_ref()
            .map(|group| format!(" merged as {}", cut(&group.to_string(), 40)));
        format!("{}{}", cut(&value, 200), group.unwrap_or_default())
    }
}
