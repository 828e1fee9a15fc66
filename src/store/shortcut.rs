//! The stored form of shortcuts. `history/shortcut.rs` says what they are for.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::record::{self, Record, Role};
use crate::history::{self, LineName, StepId};
use crate::table::{Dimension, LineChange, MadeFor, Span};

pub(super) const SHORTCUTS: &str = "shortcuts";

// These types are the format, like those in `record.rs`: never reorder or change a field or a variant.

#[derive(Serialize, Deserialize)]
struct Shortcut {
    step: u32,
    names: Vec<Name>,
    changes: Vec<Change>,
}

#[derive(Serialize, Deserialize)]
enum Name {
    Id(u32),
    Counted { step: u32, count: u32, index: u32 },
    ForCell { step: u32, row: u32, col: u32 },
}

#[derive(Serialize, Deserialize)]
struct Change {
    kind: Kind,
    is_col: bool,
    spans: Vec<[u32; 2]>,
}

#[derive(Serialize, Deserialize)]
enum Kind {
    Insert { before: u32 },
    Delete,
    Reorder,
}

impl<'a> Record<'a> {
    pub(super) fn of_shortcuts(
        all: &[Rc<history::Shortcut>],
        buffer: &'a mut Vec<u8>,
    ) -> Record<'a> {
        let stored = all.iter().map(|shortcut| Shortcut {
            step: shortcut.step.0,
            names: shortcut.names.iter().copied().map(Name::of).collect(),
            changes: shortcut.changes.iter().filter_map(Change::of).collect(),
        });
        record::encode(&stored.collect::<Vec<_>>(), buffer);
        Record::named(Role::Note, SHORTCUTS, buffer)
    }
}

pub(super) fn read(arguments: &[u8]) -> Option<Rc<[Rc<history::Shortcut>]>> {
    let all: Vec<Shortcut> = record::decode_all(arguments)?;
    let read = |stored: Shortcut| {
        Some(Rc::new(history::Shortcut {
            step: StepId(stored.step),
            names: stored.names.iter().map(Name::read).collect(),
            changes: stored
                .changes
                .iter()
                .map(Change::read)
                .collect::<Option<_>>()?,
        }))
    };
    all.into_iter().map(read).collect()
}

impl Name {
    fn of(name: LineName) -> Name {
        match name {
            LineName::Id(id) => Name::Id(id),
            LineName::Made(StepId(step), MadeFor::Count { count, index }) => {
                Name::Counted { step, count, index }
            }
            LineName::Made(StepId(step), MadeFor::Cell { row, col }) => {
                Name::ForCell { step, row, col }
            }
        }
    }

    fn read(&self) -> LineName {
        match *self {
            Name::Id(id) => LineName::Id(id),
            Name::Counted { step, count, index } => {
                LineName::Made(StepId(step), MadeFor::Count { count, index })
            }
            Name::ForCell { step, row, col } => {
                LineName::Made(StepId(step), MadeFor::Cell { row, col })
            }
        }
    }
}

impl Change {
    /// A shortcut has no other changes than these.
    fn of(change: &LineChange) -> Option<Change> {
        let (kind, dimension, spans) = match change {
            LineChange::Insert {
                dimension,
                before,
                ids,
            } => (Kind::Insert { before: *before }, dimension, ids),
            LineChange::Delete(dimension, lines) => (Kind::Delete, dimension, lines),
            LineChange::Reorder(dimension, order) => (Kind::Reorder, dimension, order),
            LineChange::Transpose | LineChange::Replace(_) => return None,
        };
        Some(Change {
            kind,
            is_col: *dimension == Dimension::Col,
            spans: spans.iter().map(|span| [span.first, span.last]).collect(),
        })
    }

    fn read(&self) -> Option<LineChange> {
        let dimension = Dimension::BOTH[usize::from(self.is_col)];
        let spans = self
            .spans
            .iter()
            .map(|&[first, last]| Span::new(first, last).filter(|_| first > 0));
        let spans: Rc<[Span]> = spans.collect::<Option<_>>()?;
        Some(match self.kind {
            Kind::Insert { before } => LineChange::Insert {
                dimension,
                before,
                ids: spans,
            },
            Kind::Delete => LineChange::Delete(dimension, spans),
            Kind::Reorder => LineChange::Reorder(dimension, spans),
        })
    }
}
