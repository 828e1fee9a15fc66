//! The changes that can be made to a table.

use std::rc::Rc;

use super::address::{Cell, Dimension, Size, Span};
use super::axis::NewLineId;
use super::pool::{TextId, Value};
use super::range::Range;
use super::sheet::Import;

/// One edit, with addresses as they were typed. It is kept small: a history holds millions.
#[derive(Clone, PartialEq)]
// With a narrow tag, copies of an edit straddle its fields and stall.
#[repr(u32)]
pub(crate) enum Edit {
    /// `UPDATE r c value`
    Update(Cell, Value),
    /// `UPDATE old new`
    UpdateAll(TextId, Value),
    Merge(Cell, Cell),
    Unmerge(Cell),
    Resize(Size),
    Over(Rc<(Range, Action)>),
    /// The history gives the new lines their ids when it takes the edit.
    Insert {
        dimension: Dimension,
        before: u32,
        count: u32,
        ids: NewLineId,
    },
    Delete(Dimension, Span),
    Header(Span),
    Import(Rc<Import>),
}

/// What an edit does over a range.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Action {
    Set(Value),
    Merge,
    Unmerge,
    UnmergeAndFill,
    Replace(Value, Value),
    /// Down the rows, or right along the columns.
    Fill(Dimension),
}

impl Edit {
    pub(crate) fn over(range: Range, action: Action) -> Edit {
        Edit::Over(Rc::new((range, action)))
    }

    pub(crate) fn insert(dimension: Dimension, before: u32, count: u32) -> Edit {
        Edit::Insert {
            dimension,
            before,
            count,
            ids: NewLineId::FIRST,
        }
    }

    /// Whether the edit can change which line stands at a position.
    #[inline]
    pub(crate) fn moves_lines(&self) -> bool {
        matches!(
            self,
            Edit::Insert { .. } | Edit::Delete(..) | Edit::Header(_) | Edit::Import(_)
        )
    }
}
