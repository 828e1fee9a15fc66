//! Naming rows and columns by what they hold, so that a command takes the same ones next month.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::trial::Trial;
use crate::base::phrase::count;
use crate::edits::{Delete, Selection, line_texts};
use crate::reading::ColumnRole;
use crate::syntax::{Clause, Condition, Line, Lines, Range, Test, headers};
use crate::table::Dimension::{self, Col, Row};
use crate::table::{Cell, Meter, Span, Table};
use crate::values::total_word;

/// Nobody would type a list of labels that has more characters than this, which is two lines.
pub(super) const LONGEST_TYPED: usize = 150;
/// How many cells of a line are looked at, and how many of those are tried as its landmark.
const MOST_SEEN: usize = 1000;
const MOST_TRIED: usize = 3;
/// With more labels than this, a word that they share is the better way to name them.
const FEW_LABELS: usize = 3;

/// How many characters it takes to type.
pub(super) fn length(words: &impl ToString) -> usize {
    words.to_string().chars().count()
}

/// `B = Total`, or with no place `* = Total`.
pub(super) fn test_of(dimension: Dimension, place: Option<Line>, test: Test) -> Condition {
    Condition::new(dimension, vec![vec![Clause { place, test }]])
}

/// Whether `line` is the first that meets `condition`.
pub(super) fn is_first_at(table: &Table, condition: &Condition, line: u32) -> bool {
    let matches = condition.first_match(table, &mut Meter::default());
    matches.is_ok_and(|it| it.found.first().is_some_and(|span| span.first == line))
}

/// Whether `condition` holds for `lines` and for no other.
pub(super) fn picks(table: &Table, condition: &Condition, lines: &[u32]) -> bool {
    let matches = condition.matches(table, &mut Meter::default());
    matches.is_ok_and(|it| it.found == Span::runs(lines))
}

/// A condition that `line` is the first to meet, as in `* = Region`. Digits are likely to change, so
/// a text without any is best, and one with digits is tried with `LIKE` first. Where an earlier line
/// has the text elsewhere, the condition says where to look, and `place` says how to name that.
pub(super) fn landmark(
    table: &Table,
    dimension: Dimension,
    line: u32,
    place: impl Fn(u32) -> Line,
) -> Option<Condition> {
    let has_digits = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    let mut cells = Vec::from_iter(line_texts(table, dimension, line).take(MOST_SEEN));
    cells.sort_by_key(|(_, text)| (text.len() > LONGEST_TYPED / 2, has_digits(text)));
    let (mut anywhere, mut in_place, mut exactly) = (Vec::new(), Vec::new(), Vec::new());
    for (cell, text) in cells.into_iter().take(MOST_TRIED) {
        let same = Test::among([&text]);
        let lasting = if has_digits(&text) {
            Test::like(&text)
        } else {
            same.clone()
        };
        let across = place(dimension.pick(cell.col, cell.row));
        anywhere.push(test_of(dimension, None, lasting.clone()));
        in_place.push(test_of(dimension, Some(across), lasting));
        exactly.push(test_of(dimension, None, same));
    }
    let mut conditions = anywhere.into_iter().chain(in_place).chain(exactly);
    conditions.find(|it| is_first_at(table, it, line))
}

/// Deletes `lines` by the selection `which`, which takes just those. It goes by their positions if there is
/// none, or if that is too long to type and they are shorter.
pub(super) fn delete(along: Dimension, lines: &[Span], which: Option<Selection>) -> Option<Delete> {
    let listed = Selection::Listed(Lines::of_spans(along, lines)?);
    let which = which.filter(|it| length(it) <= LONGEST_TYPED.max(length(&listed)));
    Some(Delete::of(along, which.unwrap_or(listed)))
}

/// Deletes `rows` by their labels. It names a column only where its letter would take row 1 too,
/// since a name is gone once an earlier step is reverted.
pub(super) fn delete_rows(trial: &Trial, rows: &[u32]) -> Option<Delete> {
    let by_name = || by_labels(trial, rows, |col| column(&trial.table, col));
    let condition = by_labels(trial, rows, Line::At).or_else(by_name);
    delete(Row, &Span::runs(rows), condition.map(Selection::Where))
}

/// A condition on their labels, never on their figures, that picks these rows. `place` says how to
/// name a column.
pub(super) fn by_labels(
    trial: &Trial,
    rows: &[u32],
    place: impl Fn(u32) -> Line,
) -> Option<Condition> {
    let labels = own_labels(trial, rows)?;
    let by_word = |labels: &BTreeSet<String>| {
        let word = labels.iter().find_map(|label| total_word(label));
        let word = word.filter(|_| labels.len() > FEW_LABELS)?.to_lowercase();
        Test::matching(&format!("(?i){}", regex::escape(&word)))
    };
    [true, false].into_iter().find_map(|prefers_word| {
        let mut alternatives = Vec::new();
        for (&col, labels) in &labels {
            let word = by_word(labels).filter(|_| prefers_word);
            let (place, test) = (Some(place(col)), word.unwrap_or(Test::among(labels)));
            alternatives.push(vec![Clause { place, test }]);
        }
        Some(Condition::new(Row, alternatives)).filter(|it| picks(&trial.table, it, rows))
    })
}

/// By column, a label for each of `rows` that no other row below row 1 has there. One with a word
/// such as `Total` is best, and an empty one worst. `None` if some row has no label of its own.
fn own_labels(trial: &Trial, rows: &[u32]) -> Option<BTreeMap<u32, BTreeSet<String>>> {
    let table = &trial.table;
    let body = Span::new(2, table.used().rows).filter(|_| !rows.is_empty())?;
    let (cols, mut of_others) = (label_columns(trial), HashSet::default());
    for &col in &cols {
        let contents = body.iter().zip(table.column(col, body));
        let others = contents.filter(|(row, _)| rows.binary_search(row).is_err());
        of_others.extend(others.map(|(_, content)| (col, content.value)));
    }
    let mut labels = BTreeMap::<u32, BTreeSet<String>>::new();
    for &row in rows {
        let value = |col| table.content(Cell { row, col }).value;
        let own = (cols.iter()).filter(|&&col| !of_others.contains(&(col, value(col))));
        let own = own.map(|&col| (col, table.text(row, col)));
        let (col, label) = own.min_by_key(|(_, it)| (total_word(it).is_none(), it.is_empty()))?;
        labels.entry(col).or_default().insert(label);
    }
    Some(labels)
}

/// All but the columns of figures, and so also those that a step has made.
pub(super) fn label_columns(trial: &Trial) -> Vec<u32> {
    let (all, figures) = (1..=trial.table.used().cols, trial.cols(ColumnRole::Figures));
    Vec::from_iter(all.filter(|col| figures.binary_search(col).is_err()))
}

/// A column by its name if that is short and its own, and else by its letter.
pub(super) fn column(table: &Table, col: u32) -> Line {
    let name = table.content(Cell { row: 1, col }).value;
    let is_own = headers(table).filter(|it| Some(it.1) == name).count() == 1;
    match table.pool().texts().of(name) {
        name if is_own && name.len() <= LONGEST_TYPED / 2 => Line::Named(name.into()),
        _ => Line::At(col),
    }
}

/// Columns by their names, as in `[Jan],[Apr]:[Dec]`. `None` if one has none, or they are too long to type.
pub(super) fn named(table: &Table, cols: &[u32]) -> Option<Lines> {
    let name = |col| Some(column(table, col)).filter(Line::is_named);
    let mut names = Vec::new();
    for span in Span::runs(cols) {
        names.push(match span.len() {
            1 => name(span.first)?.spell(Col),
            _ => Lines::between(name(span.first)?, name(span.last)?).to_string(),
        });
    }
    Lines::parse(Col, &names.join(",")).filter(|it| length(it) <= LONGEST_TYPED)
}

/// The body of some columns, with an open end: `B2:C`, or with `may_name` perhaps `[Qty]:[Sum]`.
pub(super) fn below_header(trial: &Trial, cols: &[u32], may_name: bool) -> Option<Range> {
    let by_name = named(&trial.table, cols).filter(|_| may_name);
    let by_letter = || Range::from_row(trial.body()?.first, &Span::runs(cols));
    by_name.map(Range::of_columns).or_else(by_letter)
}

/// `row 9`, `rows 4, 9 and 12`, `columns B:D` or `14 rows`.
pub(super) fn in_words(dimension: Dimension, lines: &[u32]) -> String {
    let (noun, label) = (dimension.noun(), |line: &u32| dimension.label(*line));
    match (lines, &Span::runs(lines)[..]) {
        ([line], _) => format!("{noun} {}", label(line)),
        (_, &[span]) => format!("{noun}s {}", dimension.span_label(span)),
        ([others @ .., last], _) if others.len() < 3 => {
            let others = Vec::from_iter(others.iter().map(label)).join(", ");
            format!("{noun}s {others} and {}", label(last))
        }
        _ => count(lines.len(), noun),
    }
}

/// `4:6,9`.
pub(super) fn typed(dimension: Dimension, lines: &[u32]) -> String {
    Lines::listing(dimension, lines).map_or(String::new(), |it| it.to_string())
}
