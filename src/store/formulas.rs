//! What an import's formulas read, and the results that a session has had worked out. See `docs/internals/format.md`.

use super::places::span;
use super::record::{decode, encode};
use super::sheet::{decode_sheet, encode_sheet};
use crate::base::progress::Progress;
use crate::table::{
    CellSet, Dependencies, Edge, Formulas, Looks, Reach, Results, Size, Span, Stamp, Strip,
};

/// Its first and last column, and for its first and last row whether that is fixed, and its number.
type StoredReach = (u32, u32, [(bool, i32); 2]);

pub(super) fn write(formulas: &Formulas, bytes: &mut Vec<u8>) {
    let strips = formulas.dependencies.strips();
    encode(&strips.len(), bytes);
    for Strip {
        col,
        rows,
        reads,
        is_open,
    } in strips
    {
        let stored = |reach: &Reach| -> StoredReach {
            let rows = reach.rows.map(|edge| match edge {
                Edge::Fixed(row) => (true, row as i32),
                Edge::Below(rows) => (false, rows),
            });
            (reach.cols.first, reach.cols.last, rows)
        };
        let reads = Vec::from_iter(reads.iter().map(stored));
        encode(&(col, rows.first, rows.last, is_open, reads), bytes);
    }
    write_cells(&formulas.missing, bytes);
}

pub(super) fn read(bytes: &mut &[u8]) -> Option<Formulas> {
    let mut strips = Vec::new();
    for _ in 0..decode::<u32>(bytes)? {
        let (col, first, last, is_open, stored): (u32, u32, u32, bool, Vec<StoredReach>) =
            decode(bytes)?;
        let mut reads = Vec::new();
        for (left, right, edges) in stored {
            let rows = edges.map(|(is_fixed, number)| match is_fixed {
                true => Edge::Fixed(number.unsigned_abs()),
                false => Edge::Below(number),
            });
            reads.push(Reach {
                cols: span(left, right).ok()?,
                rows,
            });
        }
        let rows = rows_of(col, first, last)?;
        strips.push(Strip {
            col,
            rows,
            reads,
            is_open,
        });
    }
    Some(Formulas {
        dependencies: Dependencies::new(strips),
        missing: read_cells(bytes)?,
    })
}

pub(super) fn write_results(stamp: Stamp, results: &Results, bytes: &mut Vec<u8>) {
    encode(&(stamp, results.cause.as_str()), bytes);
    for cells in [&results.emptied, &results.unknown, &results.headers] {
        write_cells(cells, bytes);
    }
    encode_sheet(&results.values, bytes, &Progress::default());
}

pub(super) fn read_results(mut bytes: &[u8]) -> Option<(Stamp, Results)> {
    let (stamp, cause): (Stamp, &str) = decode(&mut bytes)?;
    let results = Results {
        cause: cause.into(),
        emptied: read_cells(&mut bytes)?,
        unknown: read_cells(&mut bytes)?,
        headers: read_cells(&mut bytes)?,
        values: decode_sheet(bytes, Looks::default()).ok()?,
    };
    Some((stamp, results))
}

fn write_cells(cells: &CellSet, bytes: &mut Vec<u8>) {
    let strips = cells
        .strips()
        .map(|(col, rows)| [col, rows.first, rows.last]);
    encode(&strips.collect::<Vec<_>>(), bytes);
}

fn read_cells(bytes: &mut &[u8]) -> Option<CellSet> {
    let mut cells = CellSet::default();
    for [col, first, last] in decode::<Vec<[u32; 3]>>(bytes)? {
        cells.add_strip(col, rows_of(col, first, last)?);
    }
    Some(cells)
}

fn rows_of(col: u32, first: u32, last: u32) -> Option<Span> {
    span(first, last)
        .ok()
        .filter(|_| (1..=Size::MAX.cols).contains(&col))
}
