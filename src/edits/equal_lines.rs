//! Which rows, or which columns, hold the same values.

use std::borrow::Cow;

use foldhash::HashMap;

use super::plan::Plan;
use super::rules::RuleVersion;
use crate::table::{Dimension, EditError, Rect, Span, TextId};
use crate::values::compose;

/// For the texts that have letters in parts, such as `e` and an accent: the one with whole letters.
pub(super) struct Composed(HashMap<TextId, TextId>);

impl Composed {
    pub(super) fn of(
        plan: &mut Plan,
        area: impl Iterator<Item = Rect>,
    ) -> Result<Composed, EditError> {
        let (table, pool) = (plan.table, plan.table.pool());
        let mut whole = HashMap::default();
        if plan.rules < RuleVersion::Third || pool.texts().joined().is_ascii() {
            return Ok(Composed(whole));
        }
        for (_, text) in area.flat_map(|rect| table.values(rect)) {
            let composed = match compose(pool.texts().get(text).into()) {
                Cow::Owned(composed) => composed,
                Cow::Borrowed(_) => continue,
            };
            whole.extend(pool.intern(&composed)?.map(|id| (text, id)));
        }
        Ok(Composed(whole))
    }

    pub(super) fn get(&self, text: TextId) -> TextId {
        self.0.get(&text).copied().unwrap_or(text)
    }
}

/// For each of `lines`, the first of them that has the same values at `across`. That may be the
/// line itself. The spans of `across` must not overlap.
pub(super) fn first_equals(
    plan: &mut Plan,
    dimension: Dimension,
    lines: Span,
    across: &[Span],
) -> Result<Vec<u32>, EditError> {
    // All lines start in class 0. Each value moves its line to a new class, which it shares with the
    // lines that were in the same class and have the same value at that place. So in the end two lines
    // are in one class just if all their cells are equal.
    let mut classes = vec![0u64; lines.len() as usize];
    let mut class_count = 1;
    let mut parted: HashMap<(u64, u32, TextId), u64> = HashMap::default();
    let (table, mut column) = (plan.table, 0);
    let rect = |&across: &Span| {
        let (rows, cols) = dimension.pick((lines, across), (across, lines));
        Rect { rows, cols }
    };
    let composed = Composed::of(plan, across.iter().map(rect))?;
    for (piece, text) in across.iter().map(rect).flat_map(|rect| table.values(rect)) {
        plan.meter.add(piece.area())?;
        let text = composed.get(text);
        // Values come column by column, so the entries of the last column are not needed again.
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
