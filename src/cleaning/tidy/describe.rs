//! Naming rows and columns by what they hold, so that a command takes the same ones next month.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use crate::base::phrase::count;
use crate::syntax::{Clause, Condition, Line, Lines, Test, bracketed, headers};
use crate::table::{Cell, Dimension, Meter, Rect, Span, Table};
use crate::values::{total_word, trim};

/// How many cells of a line are tried as its landmark.
const MOST_TRIED: usize = 3;
/// With more labels than this, a word that they share is the better way to name them.
const FEW_LABELS: usize = 3;
/// The most labels that one command lists.
const MOST_LISTED: usize = 60;

/// Trimmed, and empty for an empty cell.
pub(super) fn text(table: &Table, cell: Cell) -> String {
    trim(table.pool().texts().of(table.content(cell).value)).into_owned()
}

/// The cells of some lines that are not blank, with their texts, in reading order. A merged value
/// comes once.
pub(super) fn texts(table: &Table, dimension: Dimension, lines: Span) -> Vec<(Cell, String)> {
    /// An answer only counts so many, and a landmark is among the first.
    const MOST: usize = 10_000;
    let Some(used) = table.used().rect() else {
        return Vec::new();
    };
    let area: Rect = used.with(dimension, lines);
    let merged = table.merges(&area.into());
    let merged = merged.iter().filter_map(|shape| {
        let inside = shape.rects().iter().filter_map(|rect| rect.overlap(area));
        inside.map(Rect::top_left).min()
    });
    let lone = table.lone_values(area).flat_map(|(piece, _)| piece.cells());
    let mut cells: Vec<Cell> = lone.take(MOST).chain(merged).collect();
    cells.sort_unstable();
    let texts = cells.into_iter().map(|cell| (cell, text(table, cell)));
    texts.filter(|(_, text)| !text.is_empty()).collect()
}

/// A condition of one test. With no `place`, any cell of the line may pass it.
pub(super) fn simple(dimension: Dimension, place: Option<Line>, test: Test) -> Condition {
    Condition::new(dimension, vec![vec![Clause { place, test }]])
}

/// Conditions for which `line` may be the first match, the most lasting first. Digits are likely to
/// change, so cells without any come first, and then any digits will do. They go by letters and
/// never by names, since a name would be gone once the title's step is reverted.
pub(super) fn landmarks(table: &Table, dimension: Dimension, line: u32) -> Vec<Condition> {
    let has_digits = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    let mut cells = texts(table, dimension, Span::one(line));
    cells.retain(|(_, text)| text.len() <= 200);
    cells.sort_by_key(|(_, text)| has_digits(text));
    cells.truncate(MOST_TRIED);
    let lasting = |text: &str| {
        if has_digits(text) {
            Test::like(text)
        } else {
            Test::among([text])
        }
    };
    let mut conditions = Vec::new();
    for is_placed in [false, true] {
        conditions.extend(cells.iter().map(|(cell, text)| {
            let place = is_placed.then(|| Line::At(dimension.pick(cell.col, cell.row)));
            simple(dimension, place, lasting(text))
        }));
    }
    conditions.extend(
        cells
            .iter()
            .map(|(_, text)| simple(dimension, None, Test::among([text]))),
    );
    conditions
}

/// Conditions for a row that has a name of row 1 again. They go by that name, which keeps them from
/// matching row 1 itself.
pub(super) fn repeats(table: &Table, row: u32) -> Vec<Condition> {
    let cells = texts(table, Dimension::Row, Span::one(row)).into_iter();
    let conditions = cells.filter_map(|(cell, text)| {
        let name = named(table, Span::one(cell.col))?.into_line();
        Some(simple(Dimension::Row, name, Test::among([text])))
    });
    conditions.take(MOST_TRIED).collect()
}

/// A condition on their labels, never on their figures, that holds for just these rows, which are in
/// order. `cols` are the columns of labels. With `by_name`, it names them as row 1 does.
pub(super) fn by_labels(
    table: &Table,
    rows: &[u32],
    cols: &[u32],
    by_name: bool,
) -> Option<Condition> {
    let all = Span::new(1, table.used().rows).filter(|_| !rows.is_empty() && !cols.is_empty())?;
    let mut taken = HashSet::default();
    for &col in cols {
        let values = all
            .iter()
            .zip(table.column(col, all))
            .skip(usize::from(by_name));
        let others = values.filter(|(row, _)| rows.binary_search(row).is_err());
        taken.extend(others.map(|(_, content)| (col, content.value)));
    }
    // Each row goes by a label that no other row has, or else by all of its labels together.
    let (mut own, mut joint) = (BTreeMap::<u32, BTreeSet<String>>::new(), BTreeSet::new());
    for &row in rows {
        let label = |col: u32| text(table, Cell { row, col });
        let is_unique =
            |&&col: &&u32| !taken.contains(&(col, table.content(Cell { row, col }).value));
        let merit = |&&col: &&u32| (total_word(&label(col)).is_none(), label(col).is_empty());
        match cols.iter().filter(is_unique).min_by_key(merit) {
            Some(&col) => own.entry(col).or_default().insert(label(col)),
            None => joint.insert(Vec::from_iter(cols.iter().map(|&col| label(col)))),
        };
    }
    let clause = |col: u32, test: Test| {
        let name = named(table, Span::one(col)).filter(|_| by_name);
        let place = name.and_then(Lines::into_line).or(Some(Line::At(col)));
        Clause { place, test }
    };
    let by_word = |labels: &BTreeSet<String>| {
        let word = labels.iter().find_map(|label| total_word(label));
        let word = word.filter(|_| labels.len() > FEW_LABELS)?.to_lowercase();
        Test::matching(&format!("(?i){}", regex::escape(&word)))
    };
    let wanted = Span::coalesce(rows.iter().copied().map(Span::one));
    [true, false].into_iter().find_map(|prefers_word| {
        let (mut alternatives, mut listed) = (Vec::new(), joint.len() * cols.len());
        for (&col, labels) in &own {
            let test = by_word(labels).filter(|_| prefers_word).unwrap_or_else(|| {
                listed += labels.len();
                Test::among(labels)
            });
            alternatives.push(vec![clause(col, test)]);
        }
        for labels in joint.iter().take(MOST_LISTED) {
            let clauses = cols.iter().zip(labels);
            alternatives.push(
                clauses
                    .map(|(&col, it)| clause(col, Test::among([it])))
                    .collect(),
            );
        }
        let condition = Condition::new(Dimension::Row, alternatives);
        (listed <= MOST_LISTED && picks(table, &condition, &wanted)).then_some(condition)
    })
}

/// Whether `condition` holds for these lines and for no other.
pub(super) fn picks(table: &Table, condition: &Condition, lines: &[Span]) -> bool {
    let matches = condition.matches(table, &mut Meter::default());
    matches.is_ok_and(|matches| matches.found == lines)
}

/// `[Apr]:[Dec]`, if both ends have a short name that no other column has.
fn named(table: &Table, cols: Span) -> Option<Lines> {
    let name_of = |col| {
        let (_, name) = headers(table).find(|&(other, _)| other == col)?;
        let is_unique = headers(table).filter(|&(_, other)| other == name).count() == 1;
        let name = bracketed(table.pool().texts().get(name));
        let line = Lines::parse(Dimension::Col, &name)?.into_line();
        line.filter(|_| is_unique && name.len() <= 80)
    };
    match cols.len() {
        1 => Lines::of_each(Dimension::Col, vec![name_of(cols.first)?]),
        _ => Some(Lines::between(name_of(cols.first)?, name_of(cols.last)?)),
    }
}

/// The columns by their names if all have one of their own, and else by their letters.
pub(super) fn columns(table: &Table, cols: &[u32]) -> Option<Lines> {
    let spans = spans(cols);
    let names = spans
        .iter()
        .map(|&span| Some(named(table, span)?.to_string()));
    let names: Option<Vec<String>> = names.collect();
    let by_name = names.and_then(|names| Lines::parse(Dimension::Col, &names.join(",")));
    by_name.or_else(|| Lines::of_spans(Dimension::Col, &spans))
}

/// `lines` are in order.
pub(super) fn spans(lines: &[u32]) -> Vec<Span> {
    Span::coalesce(lines.iter().copied().map(Span::one))
}

/// `row 9`, `rows 4, 9 and 12`, `columns B:D` or `14 rows`.
pub(super) fn in_words(dimension: Dimension, lines: &[u32]) -> String {
    let (noun, label) = (dimension.noun(), |line: &u32| dimension.label(*line));
    match (lines, &spans(lines)[..]) {
        ([line], _) => format!("{noun} {}", label(line)),
        (_, &[span]) => format!("{noun}s {}", dimension.span_label(span)),
        ([others @ .., last], _) if others.len() < 3 => {
            let others = Vec::from_iter(others.iter().map(label)).join(", ");
            format!("{noun}s {others} and {}", label(last))
        }
        _ => count(lines.len(), noun),
    }
}
