//! The rows and columns of a table as the search for totals needs them.

use super::{ColumnRole, Parts};
use crate::anatomy::sheet::{Entry, Row};
use crate::anatomy::sums::{self, Amounts, Line, MOST_COLUMNS, Total};
use crate::table::TextMap;
use crate::values::{Kind, TotalLabel};

/// How many of the labels of a row may say that it is a total.
const MOST_LABELS: usize = 6;

impl<'a> Parts<'a> {
    /// The rows that add up others, from the top. `suspects`, which ascend, need no more to show
    /// it than a row with a word for a total does.
    pub(in crate::anatomy) fn totals(
        self,
        roles: &[ColumnRole],
        point: char,
        suspects: &[u32],
    ) -> Vec<Total> {
        let is_figures = |&col: &u32| roles[col as usize] == ColumnRole::Figures;
        let summed = (1..roles.len() as u32).filter(is_figures);
        let summed: Vec<u32> = summed.take(MOST_COLUMNS).collect();
        let labels = |row: Row<'a>| {
            let is_label = |entry: &Entry| roles[entry.col() as usize] == ColumnRole::Labels;
            row.values().filter(is_label)
        };
        let mut plainness = TextMap::new(self.sheet.table().pool());
        let (mut lines, mut opens_section, mut labels_above) = (Vec::new(), false, 0);
        let mut bold = Vec::new();
        for row in self.rows() {
            if row.is_lone() || self.repeats_header(row) {
                opens_section = true;
                continue;
            }
            let mut amounts = Amounts::default();
            for (slot, &col) in amounts.iter_mut().zip(&summed) {
                *slot = self.sheet.amount(row, col, point).unwrap_or(0.0);
            }
            // An outer label that only mentions a total is that of a group: `Total workers`.
            let (words, mut label) = (labels(row).filter(|it| it.kind == Kind::Word), None);
            for entry in words.take(MOST_LABELS) {
                let own = plainness
                    .get_or_insert_with(entry.text, || TotalLabel::of(&self.sheet.text(entry)));
                let is_group = || {
                    [row.number - 1, row.number + 1].iter().any(|&it| {
                        self.sheet
                            .row(it)
                            .at(entry.col())
                            .is_some_and(|it| it.text == entry.text)
                    })
                };
                label = label.max(own.filter(|&own| own > TotalLabel::Mentions || !is_group()));
            }
            let suspect = suspects
                .binary_search(&row.number)
                .ok()
                .map(|_| TotalLabel::Mentions);
            let count = labels(row).count();
            bold.push(
                labels(row)
                    .next_back()
                    .is_some_and(|it| self.sheet.is_bold(row, it)),
            );
            lines.push(Line {
                row: row.number,
                amounts,
                label: label.max(suspect),
                stands_out: count < std::mem::replace(&mut labels_above, count),
                opens_section: std::mem::take(&mut opens_section),
            });
        }
        if bold.iter().filter(|&&it| it).count() * 2 <= bold.len() {
            for (line, is_bold) in lines.iter_mut().zip(bold) {
                line.stands_out |= is_bold;
            }
        }
        sums::find(&lines)
    }

    /// The columns of figures that add up others. The search for rows does it, turned on its side.
    pub(in crate::anatomy) fn total_columns(self, roles: &[ColumnRole], point: char) -> Vec<Total> {
        let is_figures = |&col: &u32| roles[col as usize] == ColumnRole::Figures;
        let cols: Vec<u32> = (1..roles.len() as u32).filter(is_figures).collect();
        let has_figures = |row: &Row| row.own().filter(|it| it.kind == Kind::Figure).count() > 1;
        let rows: Vec<Row> = self.rows().filter(has_figures).take(MOST_COLUMNS).collect();
        // `HEADER` may have joined the tiers.
        let tiers =
            |&col: &u32| Vec::from_iter(self.names(col).join(" / ").split(" / ").map(String::from));
        let names: Vec<Vec<String>> = cols.iter().map(tiers).collect();
        let mut lines = Vec::new();
        for (&col, names) in cols.iter().zip(&names) {
            let mut amounts = Amounts::default();
            for (slot, &row) in amounts.iter_mut().zip(&rows) {
                *slot = self.sheet.amount(row, col, point).unwrap_or(0.0);
            }
            lines.push(Line {
                row: col,
                amounts,
                label: names.iter().filter_map(|name| TotalLabel::of(name)).max(),
                stands_out: false,
                opens_section: false,
            });
        }
        // `Total` beside `Of which private` adds up nothing, and nor does `Total barrels` beside `Tax`.
        let is_total = |total: &Total| {
            let index = cols.partition_point(|&col| col < total.row);
            let adds_up = total.of.is_some_and(|run| run.len() > 1);
            total.is_sure && (adds_up || has_parts(index, &names, &lines))
        };
        sums::find(&lines).into_iter().filter(is_total).collect()
    }
}

/// Whether a column that is called just `Total` has two or more others in its group that are as
/// much as it is. They may be more, as rates are, and need not stand side by side.
fn has_parts(index: usize, names: &[Vec<String>], lines: &[Line]) -> bool {
    let is_total = |name: &String| TotalLabel::of(name) == Some(TotalLabel::Is);
    let Some(tier) = names[index].iter().position(is_total) else {
        return false;
    };
    let is_part = |other: &Vec<String>| {
        other.starts_with(&names[index][..tier]) && other.get(tier).is_some_and(|it| !is_total(it))
    };
    let parts = names.iter().zip(lines).filter(|(names, _)| is_part(names));
    let sum: f64 = parts.clone().map(|(_, line)| line.amounts[0].abs()).sum();
    parts.count() > 1 && sum >= lines[index].amounts[0].abs() * 0.97
}
