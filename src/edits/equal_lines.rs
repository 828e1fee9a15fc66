//! Which rows, or which columns, hold exactly the same values.

use foldhash::HashMap;

use super::plan::Plan;
use crate::table::{Dimension, EditError, Rect, Span, TextId};

/// For each of `lines`, the first of them that has the same values at `across`. That may be the
/// line itself. The spans of `across` must not overlap.
pub(super) fn first_equals(
    plan: &mut Plan,
    dimension: Dimension,
    lines: Span,
    across: &[Span],
) -> Result<Vec<u32>, EditError> {
    // Lines have one class as long as they are equal in the cells so far, and a value parts a class
    // from those that have another or none there.
    let mut classes = vec![0u64; lines.len() as usize];
    let mut class_count = 1;
    let mut parted: HashMap<(u64, u32, TextId), u64> = HashMap::default();
    let (table, mut column) = (plan.table, 0);
    let rect = |&across: &Span| {
        let (rows, cols) = dimension.pick((lines, across), (across, lines));
        Rect { rows, cols }
    };
    for (piece, text) in across.iter().map(rect).flat_map(|rect| table.values(rect)) {
        plan.meter.add(piece.area())?;
        if dimension == Dimension::Row && column != piece.cols.first {
            column = piece.cols.first;
            parted = HashMap::default();
        }
        for cell in piece.cells() {
            let (line, across) = dimension.pick((cell.row, cell.col), (cell.col, cell.row));
            let class = &mut classes[(line - lines.first) as usize];
            *class = *parted.entry((*class, across, text)).or_insert(class_count);
            class_count += 1;
        }
    }
    let mut firsts: HashMap<u64, u32> = HashMap::default();
    let first_of = |(line, class)| *firsts.entry(class).or_insert(line);
    Ok(lines.iter().zip(classes).map(first_of).collect())
}

/// Those of `lines` that are not the first of their kind, given what [`first_equals`] found.
pub(super) fn repeats(lines: Span, firsts: &[u32]) -> Vec<Span> {
    let repeated = lines
        .iter()
        .zip(firsts)
        .filter(|&(line, &first)| line != first);
    Span::coalesce(repeated.map(|(line, _)| Span::one(line)))
}
