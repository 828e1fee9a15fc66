//! What the two sides of a pull disagree on.

use super::{OURS, THEIRS};
use crate::base::text::{cut, whole};
use crate::history::StepId;
use crate::table::{Cell, Dimension, Key, Layout, Shape, Table, Texts, Value};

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
    /// These steps of ours and theirs each made new lines out of the same old ones.
    Rebuilt([StepId; 2]),
}

pub(crate) struct CellState {
    pub(crate) cell: Cell,
    pub(crate) value: Value,
    pub(crate) group: Option<Shape>,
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
            let key = if table.layout().is_transpose_of(layout) {
                key.transposed()
            } else {
                key
            };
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
                })
            })),
        };
        Conflicts {
            first: disputed.iter().take(most).map(describe).collect(),
            total: disputed.len(),
        }
    }
}

impl Conflict {
    /// One line, with both sides' values.
    pub(crate) fn describe(&self, texts: &Texts) -> String {
        match self {
            Conflict::Cell([ours, theirs]) => {
                let place = match (ours, theirs) {
                    (Some(ours), _) => ours.cell.to_string(),
                    (None, theirs) => format!(
                        "their {}",
                        theirs
                            .as_ref()
                            .map(|it| it.cell.to_string())
                            .unwrap_or_default()
                    ),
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
            Conflict::Rebuilt([ours, _]) => format!(
                "the whole table: both sides reshaped the same lines, ours at step {ours}; reverting that keeps our other edits"
            ),
        }
    }
}

impl CellState {
    fn describe(&self, texts: &Texts) -> String {
        let value = whole(texts.of(self.value));
        let group = self
            .group
            .as_ref()
            .map(|group| format!(" merged as {}", cut(&group.to_string(), 40)));
        format!("{}{}", cut(&value, 200), group.unwrap_or_default())
    }
}
