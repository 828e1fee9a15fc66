//! Labels that are given once for a whole group of rows, and labels that take two rows.

use foldhash::HashSet;

use super::Levels;
use crate::reading::block::{Evidence, Group};
use crate::reading::rows::Frame;
use crate::reading::sheet::{Origin, Row};
use crate::table::{Cell, Span};
use crate::values::{Kind, TotalLabel};

impl Levels<'_> {
    /// By column from the left, and then from the top.
    pub(in crate::reading) fn groups(&self) -> Vec<Group> {
        let (cols, mut groups) = (self.leading(), Vec::new());
        // The columns so far that have groups.
        let mut outer = Vec::new();
        for (index, &col) in cols.iter().enumerate() {
            let inner = &cols[index + 1..];
            let is_gap =
                |row: &Row| row.at(col).is_none() && inner.iter().any(|&it| row.has_own(it));
            let gaps = self
                .frame
                .body()
                .filter(|row| is_gap(row) && !self.is_total(*row));
            let gaps = if inner.is_empty() { 0 } else { gaps.count() };
            if gaps == 0 {
                continue;
            }
            let found = match self.between_borders(col) {
                Some(found) => found,
                None if self.is_given_once(col, gaps, &outer, inner, index) => {
                    self.labelled_at_the_top(col, &outer)
                }
                None => continue,
            };
            groups.extend(found);
            outer.push(col);
        }
        groups
    }

    fn is_total(&self, row: Row) -> bool {
        self.total(row.number)
            .is_some_and(|it| it.evidence != Evidence::Unsure)
    }

    /// Whether the `gaps` in a column mean "as above". In a list of codes or of middle names they mean
    /// "none". `index` is its place among the columns of labels.
    fn is_given_once(
        &self,
        col: u32,
        gaps: usize,
        outer: &[u32],
        inner: &[u32],
        index: usize,
    ) -> bool {
        let named: Vec<Row> = self.frame.body().filter(|row| row.has_own(col)).collect();
        let has_any = |row: &Row, cols: &[u32]| cols.iter().any(|&it| row.has_own(it));
        let is_told =
            |parent: &Option<u32>| parent.is_some_and(|it| self.frame.sheet.row(it).has_own(col));
        let is_staggered = named.iter().all(|row| !has_any(row, inner));
        if is_staggered || self.reader.corrections.parents.values().any(is_told) {
            return !named.is_empty();
        }
        let text = |row: &Row| row.at(col).map(|it| it.text);
        let is_repeated =
            |pair: &[Row]| pair[0].number + 1 == pair[1].number && text(&pair[0]) == text(&pair[1]);
        let repeats = named.windows(2).filter(|pair| is_repeated(pair)).count();
        let has_codes = named
            .iter()
            .any(|row| row.at(col).is_some_and(|it| it.kind == Kind::Figure));
        if gaps * if has_codes { 2 } else { 8 } < named.len()
            || (outer.is_empty() && repeats * 3 > named.len())
        {
            return false;
        }
        let mut records = self
            .frame
            .body()
            .filter(|row| has_any(row, inner) && !self.is_total(*row));
        if !outer.is_empty() {
            let mut openers = records.filter(|row| has_any(row, outer));
            return named.iter().all(|row| has_any(row, outer))
                || openers.all(|row| row.has_own(col));
        }
        let different: HashSet<_> = named.iter().map(text).collect();
        let opens = records.next().is_some_and(|row| row.has_own(col));
        index == 0 || (opens && gaps >= named.len() && different.len() == named.len())
    }

    /// A group ends before the next label in its column or in an `outer` one, and sooner where the
    /// sums or a correction show it: `NORTH` adds up just two rows, or `Total` adds up many groups.
    fn labelled_at_the_top(&self, col: u32, outer: &[u32]) -> Vec<Group> {
        let (mut groups, mut is_open) = (Vec::<Group>::new(), false);
        let sum = |row: u32| {
            let total = self
                .total(row)
                .filter(|it| it.evidence != Evidence::Unsure)?;
            total.parts.iter().copied().reduce(Span::hull)
        };
        let last = self.frame.rows.last;
        for row in self.frame.body() {
            if row.has_own(col) {
                is_open = sum(row.number).is_none_or(|sum| sum.first > row.number);
                groups.push(Group {
                    label: row.cell(col),
                    rows: Span::one(row.number),
                });
                continue;
            }
            let Some(group) = groups.last_mut().filter(|_| is_open) else {
                continue;
            };
            let first = group.rows.first;
            let is_past_the_sum = sum(first).is_some_and(|sum| sum.last < row.number)
                && sum(row.number).is_some_and(|sum| sum.first > row.number);
            let is_wider = sum(row.number).is_some_and(|sum| sum.first < first);
            let ends_the_table =
                row.number == last && self.is_total(row) && !self.closes_a_group(row, &group.rows);
            is_open = match self.reader.corrections.parents.get(&row.number) {
                Some(parent) => parent.is_some_and(|parent| group.rows.contains(parent)),
                None => {
                    !(is_past_the_sum
                        || is_wider
                        || ends_the_table
                        || outer.iter().any(|&it| row.has_own(it)))
                }
            };
            if is_open {
                group.rows.last = row.number;
            }
        }
        groups.retain(|group| group.rows.len() > 1);
        groups
    }

    /// Whether a last total is that of its group, as its figures or the same label further up show.
    fn closes_a_group(&self, row: Row, group: &Span) -> bool {
        let mut labels = row
            .own()
            .filter(|it| TotalLabel::of(&self.frame.sheet.text(*it)).is_some());
        let earlier = || {
            self.frame
                .body()
                .take_while(|other| other.number < group.first)
        };
        self.total(row.number)
            .is_some_and(|it| it.evidence == Evidence::AddsUp)
            || labels.any(|label| {
                earlier().any(|it| it.at(label.col()).is_some_and(|it| it.text == label.text))
            })
    }

    /// Where lines are drawn between the groups, each label may stand anywhere in its own.
    fn between_borders(&self, col: u32) -> Option<Vec<Group>> {
        let table = self.frame.sheet.table();
        let rows = Vec::from_iter(self.frame.body().filter(|_| table.has_borders()));
        let is_unparted = |above: &Row, row: &Row| {
            !table.borders(row.cell(col)).top && !table.borders(above.cell(col)).bottom
        };
        let mut groups = Vec::new();
        for band in rows.chunk_by(is_unparted) {
            let mut labels = band.iter().filter(|row| row.has_own(col));
            let rows = Span::between(band[0].number, band[band.len() - 1].number);
            match (labels.next(), labels.next()) {
                (Some(row), None) => groups.push(Group {
                    label: row.cell(col),
                    rows,
                }),
                (None, _) if band.iter().all(|&row| self.is_total(row)) => {}
                _ => return None,
            }
        }
        groups.retain(|group| group.rows.len() > 1);
        let is_lower = |group: &Group| group.label.row > group.rows.first;
        (groups.len() > 1 && groups.iter().any(is_lower)).then_some(groups)
    }
}

/// The cells that only end the label above them: that ends in a comma, and all else in the row is
/// merged with what is above. Filling those merges would count the figures twice.
pub(in crate::reading) fn wrapped_labels(frame: &Frame) -> Vec<Cell> {
    let sheet = &frame.sheet;
    let rest = |row: Row| {
        let mut values = row.values();
        let label = values.next().filter(|label| label.is_own())?;
        let is_merged = values.all(|value| value.origin == Origin::Above) && row.width() > 2;
        let start = sheet
            .row(row.number - 1)
            .at(label.col())
            .filter(|it| is_merged && it.is_own())?;
        let runs_on = sheet.text(start).trim_end().ends_with([',', '，', '、']);
        runs_on.then(|| row.cell(label.col()))
    };
    frame.body().skip(1).filter_map(rest).collect()
}
