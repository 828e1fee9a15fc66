//! The stored types, and the only file that knows bincode. See `docs/internals/format.md`.
//!
//! These types are the format: never reorder or change a variant or a field. Anything new is
//! a [`Record::Named`].

use serde::{Deserialize, Serialize};
use serde_bytes::Bytes;

/// A value is a text, with `""` for an empty cell. Rows and columns count from 1.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
// With a one-byte tag, a record is copied in moves that cross its fields, and the processor stalls on
// them. A wide tag avoids that. It is only the layout in memory: the stored tag is not affected.
#[repr(u64)]
pub(super) enum Record<'a> {
    /// The first record of every log, and no event.
    Start {
        rows: u32,
        cols: u32,
    },
    Update {
        row: u32,
        col: u32,
        value: &'a str,
    },
    UpdateAll {
        old: &'a str,
        new: &'a str,
    },
    Merge {
        row1: u32,
        col1: u32,
        row2: u32,
        col2: u32,
    },
    Unmerge {
        row: u32,
        col: u32,
    },
    Print {
        row: u32,
        col: u32,
        step: Option<u32>,
    },
    Resize {
        rows: u32,
        cols: u32,
    },
    Set {
        range: StoredRange,
        value: &'a str,
    },
    MergeRange {
        range: StoredRange,
    },
    UnmergeRange {
        range: StoredRange,
        fill: bool,
    },
    Replace {
        range: StoredRange,
        old: &'a str,
        new: &'a str,
    },
    Fill {
        range: StoredRange,
        along: StoredDimension,
    },
    Insert {
        along: StoredDimension,
        before: u32,
        count: u32,
    },
    Delete {
        along: StoredDimension,
        first: u32,
        last: u32,
    },
    Header {
        first: u32,
        last: u32,
    },
    /// `content` is an encoded [`StoredSheet`], so that a reader can skip it.
    Import {
        path: &'a str,
        sheet: Option<&'a str>,
        checksum: u32,
        content: &'a Bytes,
    },
    Revert {
        step: u32,
    },
    Undo {
        count: u32,
    },
    Redo {
        count: u32,
    },
    Goto {
        step: u32,
    },
    Tag {
        name: &'a str,
    },
    Query {
        line: &'a str,
    },
    Save {
        name: &'a str,
    },
    Load {
        name: &'a str,
    },
    /// The last kind, and the only one that needs format 2.
    Named {
        role: RecordRole,
        name: &'a str,
        arguments: &'a Bytes,
    },
}

/// What a named record is to its session, which can be told without knowing the name.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum RecordRole {
    /// It makes the next step.
    Step,
    /// It changes the session in another way.
    Change,
    /// It changes nothing.
    Note,
    /// Never written.
    #[serde(other)]
    Unknown,
}

/// The arguments of a named `import`, which go on with a [`StoredSheet`].
#[derive(Serialize, Deserialize)]
pub(super) struct StoredSource<'a> {
    pub(super) path: &'a str,
    pub(super) sheet: Option<&'a str>,
    pub(super) checksum: u32,
    pub(super) sheet_option: Option<&'a str>,
    pub(super) encoding: Option<&'a str>,
    pub(super) delimiter: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum StoredDimension {
    Rows,
    Cols,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct StoredRange {
    pub(super) rows: StoredExtent,
    pub(super) cols: StoredExtent,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum StoredExtent {
    Used,
    From { first: u32 },
    Closed { first: u32, last: u32 },
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredSheet<'a> {
    #[serde(borrow)]
    pub(super) texts: Vec<&'a str>,
    pub(super) styles: Vec<StoredStyle<'a>>,
    pub(super) cells: Vec<StoredCell>,
    /// Top, left, bottom and right.
    pub(super) merges: Vec<[u32; 4]>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredCell {
    /// Counted from the row of the cell before, or from 0.
    pub(super) rows_down: i32,
    pub(super) col: u16,
    pub(super) text: u32,
    pub(super) style: u16,
}

#[derive(Serialize, Deserialize)]
pub(super) enum StoredStyle<'a> {
    Untyped,
    Text,
    Boolean,
    Number { format: &'a str },
    Moment { format: &'a str },
}

impl Record<'_> {
    pub(super) fn role(&self) -> RecordRole {
        use Record::{Goto, Load, Named, Print, Query, Redo, Save, Start, Tag, Undo};
        match *self {
            Named { role, .. } => role,
            Undo { .. } | Redo { .. } | Goto { .. } | Tag { .. } => RecordRole::Change,
            Start { .. } | Print { .. } | Query { .. } | Save { .. } | Load { .. } => {
                RecordRole::Note
            }
            _ => RecordRole::Step,
        }
    }

    pub(super) fn is_step(&self) -> bool {
        self.role() == RecordRole::Step
    }

    pub(super) fn is_change(&self) -> bool {
        self.role() != RecordRole::Note
    }
}

/// Unlike `io::Write`, this cannot fail or write a part, and so it compiles to plain pushes.
struct Append<'a>(&'a mut Vec<u8>);

impl bincode::enc::write::Writer for Append<'_> {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) -> Result<(), bincode::error::EncodeError> {
        self.0.extend_from_slice(bytes);
        Ok(())
    }
}

#[inline(always)]
pub(super) fn encode(value: &impl Serialize, bytes: &mut Vec<u8>) {
    // These types have nothing that bincode refuses, and a vector takes any write.
    let written =
        bincode::serde::encode_into_writer(value, Append(bytes), bincode::config::standard());
    debug_assert!(written.is_ok());
}

/// Takes one value off the front of `bytes`.
///
/// No size limit is needed: serde grows a vector only as its items arrive, and texts are borrowed.
/// A stored type must never own a `String`, for which bincode reserves whatever length is claimed.
#[inline(always)]
pub(super) fn decode<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Option<T> {
    let (value, length) =
        bincode::serde::borrow_decode_from_slice(bytes, bincode::config::standard()).ok()?;
    *bytes = &bytes[length..];
    Some(value)
}

/// The one value that `bytes` are.
pub(super) fn decode_all<'a, T: Deserialize<'a>>(mut bytes: &'a [u8]) -> Option<T> {
    decode(&mut bytes).filter(|_| bytes.is_empty())
}
