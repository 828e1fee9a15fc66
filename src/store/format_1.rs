//! Reading the edits that format 1 had a kind of record for, other than the puzzle's four. New steps
//! are named records.

use super::error::Damage;
use super::places::{line, span};
use super::record::{Record, StoredDimension, StoredExtent, StoredRange};
use crate::edits::{
    BlankParts, Delete, Edit, Fill, Insert, JoinHeader, MergeRange, Replace, Resize, Selection,
    Set, UnmergeRange,
};
use crate::syntax::{Extent, Extents, Line, Lines, Range};
use crate::table::{Dimension, Pool, Size};

/// The edit of one of these records. Any other is undecodable here.
#[inline(never)]
pub(super) fn edit(record: &Record, pool: &Pool) -> Result<Edit, Damage> {
    let range_of = |range: StoredRange| {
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
        })
        .by_first_rules(),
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
            is_nested: false,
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
        Record::Header { first, last } => Edit::new(JoinHeader {
            rows: span(first, last)?,
            blanks: BlankParts::Kept,
        }),
        _ => return Err(Damage::Undecodable),
    })
}

fn extent(extent: StoredExtent) -> Result<Extent, Damage> {
    Ok(match extent {
        StoredExtent::Used => Extent::Used,
        StoredExtent::From { first } => Extent::From(line(first)?),
        StoredExtent::Closed { first, last } => Extent::Closed(span(first, last)?),
    })
}

fn dimension(along: StoredDimension) -> Dimension {
    match along {
        StoredDimension::Rows => Dimension::Row,
        StoredDimension::Cols => Dimension::Col,
    }
}
