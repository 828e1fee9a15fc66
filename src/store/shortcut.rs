//! The stored form of shortcuts. `history/shortcut.rs` says what they are for.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::places::{dimension, ends};
use super::record::{self, Record, RecordRole};
use crate::history::{LineName, Shortcut, StepId};
use crate::table::{Dimension, LineChange, MadeFor, Span};

pub(super) const SHORTCUTS: &str = "shortcuts";

// These types are the format, like those in `record.rs`: never reorder or change a field or a variant.

#[derive(Serialize, Deserialize)]
struct StoredShortcut {
    step: u32,
    names: Vec<StoredLineName>,
    changes: Vec<StoredChange>,
}

#[derive(Serialize, Deserialize)]
enum StoredLineName {
    Id(u32),
    Counted { step: u32, count: u32, index: u32 },
    ForCell { step: u32, row: u32, col: u32 },
}

#[derive(Serialize, Deserialize)]
struct StoredChange {
    kind: StoredChangeKind,
    is_col: bool,
    spans: Vec<[u32; 2]>,
}

#[derive(Serialize, Deserialize)]
enum StoredChangeKind {
    Insert { before: u32 },
    Delete,
    Reorder,
}

impl<'a> Record<'a> {
    pub(super) fn of_shortcuts(all: &[Rc<Shortcut>], buffer: &'a mut Vec<u8>) -> Record<'a> {
        let stored = all.iter().map(|shortcut| StoredShortcut {
            step: shortcut.step.0,
            names: shortcut
                .names
                .iter()
                .copied()
                .map(StoredLineName::of)
                .collect(),
            changes: shortcut
                .changes
                .iter()
                .filter_map(StoredChange::of)
                .collect(),
        });
        Record::holding(RecordRole::Note, SHORTCUTS, &Vec::from_iter(stored), buffer)
    }
}

pub(super) fn read(arguments: &[u8]) -> Option<Rc<[Rc<Shortcut>]>> {
    let all: Vec<StoredShortcut> = record::decode_all(arguments)?;
    let read = |stored: StoredShortcut| {
        Some(Rc::new(Shortcut {
            step: StepId(stored.step),
            names: stored.names.iter().map(StoredLineName::read).collect(),
            changes: stored
                .changes
                .iter()
                .map(StoredChange::read)
                .collect::<Option<_>>()?,
        }))
    };
    all.into_iter().map(read).collect()
}

impl StoredLineName {
    fn of(name: LineName) -> StoredLineName {
        match name {
            LineName::Id(id) => StoredLineName::Id(id),
            LineName::Made(StepId(step), MadeFor::Count { count, index }) => {
                StoredLineName::Counted { step, count, index }
            }
            LineName::Made(StepId(step), MadeFor::Cell { row, col }) => {
                StoredLineName::ForCell { step, row, col }
            }
        }
    }

    fn read(&self) -> LineName {
        match *self {
            StoredLineName::Id(id) => LineName::Id(id),
            StoredLineName::Counted { step, count, index } => {
                LineName::Made(StepId(step), MadeFor::Count { count, index })
            }
            StoredLineName::ForCell { step, row, col } => {
                LineName::Made(StepId(step), MadeFor::Cell { row, col })
            }
        }
    }
}

impl StoredChange {
    /// A shortcut has no other changes than these.
    fn of(change: &LineChange) -> Option<StoredChange> {
        let (kind, dimension, spans) = match change {
            LineChange::Insert {
                dimension,
                before,
                ids,
            } => (StoredChangeKind::Insert { before: *before }, dimension, ids),
            LineChange::Delete(dimension, lines) => (StoredChangeKind::Delete, dimension, lines),
            LineChange::Reorder(dimension, order) => (StoredChangeKind::Reorder, dimension, order),
            LineChange::Transpose | LineChange::Replace(_) => return None,
        };
        Some(StoredChange {
            kind,
            is_col: *dimension == Dimension::Col,
            spans: ends(spans),
        })
    }

    fn read(&self) -> Option<LineChange> {
        let dimension = dimension(self.is_col);
        let spans = self
            .spans
            .iter()
            .map(|&[first, last]| Span::new(first, last).filter(|_| first > 0));
        let spans: Rc<[Span]> = spans.collect::<Option<_>>()?;
        Some(match self.kind {
            StoredChangeKind::Insert { before } => LineChange::Insert {
                dimension,
                before,
                ids: spans,
            },
            StoredChangeKind::Delete => LineChange::Delete(dimension, spans),
            StoredChangeKind::Reorder => LineChange::Reorder(dimension, spans),
        })
    }
}
