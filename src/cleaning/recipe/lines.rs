//! Sets of rows or columns: which ones a step removed, and how they are typed.

use crate::table::{Dimension, Follower, Rect, Span, Table, column_letters};

/// The lines in use in `before` that `after` lacks, ascending.
pub(super) fn gone(before: &Table, after: &Table, dimension: Dimension) -> Vec<Span> {
    missing_from_first(before.used().along(dimension), before, after, dimension)
}

/// As [`gone`], with the blank lines that are left at the end of `after`. Nobody sees those, so
/// whoever deletes the notes need not delete the blank row above them.
pub(super) fn out_of_sight(before: &Table, after: &Table, dimension: Dimension) -> Vec<Span> {
    missing_from_first(after.used().along(dimension), before, after, dimension)
}

/// The lines in use in `before` that are not among the first `count` of `after`.
fn missing_from_first(
    count: u32,
    before: &Table,
    after: &Table,
    dimension: Dimension,
) -> Vec<Span> {
    let Some(used) = Span::new(1, before.used().along(dimension)) else {
        return Vec::new();
    };
    let follower = Follower::new(after.layout(), before.layout());
    let left = Span::new(1, count).and_then(|lines| follower.lines(dimension, lines).ok());
    used.without(&Span::union(left.unwrap_or_default()))
}

/// Each of the lines.
pub(super) fn each(spans: &[Span]) -> Vec<u32> {
    spans.iter().flat_map(|span| span.iter()).collect()
}

/// Lines as they are typed: `3,5:7` or `B,D:F`.
pub(super) fn listed(dimension: Dimension, spans: &[Span]) -> String {
    let labels = spans.iter().map(|&span| dimension.span_label(span));
    labels.collect::<Vec<_>>().join(",")
}

/// Single lines, ascending, as spans.
pub(super) fn spans(lines: &[u32]) -> Vec<Span> {
    Span::coalesce(lines.iter().copied().map(Span::one))
}

/// The lines that any of the rectangles crosses, ascending.
pub(super) fn crossed<'a>(
    rects: impl IntoIterator<Item = &'a Rect>,
    dimension: Dimension,
) -> Vec<u32> {
    let spans = rects.into_iter().map(|rect| rect.along(dimension));
    each(&Span::union(spans.collect()))
}

/// Some columns from a row down: `B2:C,F2:F`.
pub(super) fn open_ranges(cols: &[u32], row: u32) -> String {
    let range = |span: Span| {
        format!(
            "{}{row}:{}",
            column_letters(span.first),
            column_letters(span.last)
        )
    };
    let ranges: Vec<String> = spans(cols).into_iter().map(range).collect();
    ranges.join(",")
}
