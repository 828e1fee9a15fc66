//! The edits that format 1 had a kind of record for, other than the puzzle's four.
//!
//! Where such an edit is typed in a form that format 1 knew, as `DELETE ROW 3` is and `DELETE ROWS BLANK`
//! is not, it is still stored in that record. So a log of format 1 can go on without being upgraded.
//! Every other edit is a named record, and none is ever added here.

use super::error::Damage;
use super::record::{self, Record};
use crate::edits::{
    BlankParts, Delete, Edit, Fill, Header, Insert, MergeRange, Replace, Resize, Selection, Set,
    UnmergeRange,
};
use crate::syntax::{Extent, Extents, Line, Lines, Range};
use crate::table::{Cell, Dimension, Pool, Size, Span, Texts};

/// The record of format 1 for this edit, if there is one.
pub(super) fn record<'a>(edit: &Edit, texts: &'a Texts) -> Option<Record<'a>> {
    let along =
        |dimension: Dimension| dimension.pick(record::Dimension::Rows, record::Dimension::Cols);
    Some(if let Some(Set { range, value }) = edit.as_operation() {
        Record::Set {
            range: stored_range(range)?,
            value: texts.of(*value),
        }
    } else if let Some(MergeRange { range }) = edit.as_operation() {
        Record::MergeRange {
            range: stored_range(range)?,
        }
    } else if let Some(UnmergeRange { range, fill }) = edit.as_operation() {
        Record::UnmergeRange {
            range: stored_range(range)?,
            fill: *fill,
        }
    } else if let Some(Replace { old, new, range }) = edit.as_operation() {
        Record::Replace {
            range: stored_range(range)?,
            old: texts.of(*old),
            new: texts.of(*new),
        }
    } else if let Some(Fill { dimension, range }) = edit.as_operation() {
        Record::Fill {
            range: stored_range(range)?,
            along: along(*dimension),
        }
    } else if let Some(&Insert {
        dimension,
        before: Line::At(before),
        count,
    }) = edit.as_operation()
    {
        Record::Insert {
            along: along(dimension),
            before,
            count,
        }
    } else if let Some(Delete {
        dimension,
        selection: Selection::Listed(lines),
    }) = edit.as_operation()
    {
        let Span { first, last } = lines.span()?;
        Record::Delete {
            along: along(*dimension),
            first,
            last,
        }
    } else if let Some(&Header {
        rows,
        blanks: BlankParts::Kept,
    }) = edit.as_operation()
    {
        Record::Header {
            first: rows.first,
            last: rows.last,
        }
    } else {
        let Size { rows, cols } = edit.as_operation::<Resize>()?.size;
        Record::Resize { rows, cols }
    })
}

/// The edit of one of these records. Any other is undecodable here.
#[inline(never)]
pub(super) fn edit(record: &Record, pool: &Pool) -> Result<Edit, Damage> {
    let range_of = |range: record::Range| {
        Ok::<_, Damage>(Range::One(Extents {
            rows: extent(range.rows)?,
            cols: extent(range.cols)?,
        }))
    };
    Ok(match *record {
        Record::Resize { rows, cols } => Edit::new(Resize {
            size: Size { rows, cols },
        }),
        Record::Set { range, value } => Edit::new(Set {
            range: range_of(range)?,
            value: pool.intern(value)?,
        }),
        Record::MergeRange { range } => Edit::new(MergeRange {
            range: range_of(range)?,
        }),
        Record::UnmergeRange { range, fill } => Edit::new(UnmergeRange {
            range: range_of(range)?,
            fill,
        }),
        Record::Replace { range, old, new } => Edit::new(Replace {
            old: pool.intern(old)?,
            new: pool.intern(new)?,
            range: range_of(range)?,
        }),
        Record::Fill { range, along } => Edit::new(Fill {
            dimension: dimension(along),
            range: range_of(range)?,
        }),
        Record::Insert {
            along,
            before,
            count,
        } => Edit::new(Insert {
            dimension: dimension(along),
            before: Line::At(line(before)?),
            count: line(count)?,
        }),
        Record::Delete { along, first, last } => {
            let selection = Selection::Listed(Lines::of(dimension(along), span(first, last)?));
            Edit::new(Delete {
                dimension: dimension(along),
                selection,
            })
        }
        Record::Header { first, last } => Edit::new(Header {
            rows: span(first, last)?,
            blanks: BlankParts::Kept,
        }),
        _ => return Err(Damage::Undecodable),
    })
}

fn stored_range(range: &Range) -> Option<record::Range> {
    let Range::One(Extents { rows, cols }) = *range else {
        return None;
    };
    Some(record::Range {
        rows: stored_extent(rows),
        cols: stored_extent(cols),
    })
}

fn stored_extent(extent: Extent) -> record::Extent {
    match extent {
        Extent::Used => record::Extent::Used,
        Extent::From(first) => record::Extent::From { first },
        Extent::Closed(Span { first, last }) => record::Extent::Closed { first, last },
    }
}

fn extent(extent: record::Extent) -> Result<Extent, Damage> {
    Ok(match extent {
        record::Extent::Used => Extent::Used,
        record::Extent::From { first } => Extent::From(line(first)?),
        record::Extent::Closed { first, last } => Extent::Closed(span(first, last)?),
    })
}

fn dimension(along: record::Dimension) -> Dimension {
    match along {
        record::Dimension::Rows => Dimension::Row,
        record::Dimension::Cols => Dimension::Col,
    }
}

#[inline]
pub(super) fn cell(row: u32, col: u32) -> Result<Cell, Damage> {
    Ok(Cell {
        row: line(row)?,
        col: line(col)?,
    })
}

pub(super) fn span(first: u32, last: u32) -> Result<Span, Damage> {
    Span::new(line(first)?, line(last)?).ok_or(Damage::Undecodable)
}

#[inline]
fn line(number: u32) -> Result<u32, Damage> {
    if (1..=Size::MAX.rows).contains(&number) {
        Ok(number)
    } else {
        Err(Damage::Undecodable)
    }
}
