//! Labels that take two rows.

use crate::base::doubt::DoubtKind;
use crate::nesting::{LevelMarks, indent_of};
use crate::reading::block::RowRole;
use crate::reading::draft::{Alternative, BlockDraft, doubt};
use crate::reading::sheet::{Origin, Row};
use crate::table::{Cell, Dimension, Span};
use crate::values::names_a_part;

/// No whole label ends in one of these words.
const CONNECTIVES: [&str; 11] = [
    "of", "for", "and", "or", "in", "to", "the", "on", "by", "from", "with",
];

/// Whether a label breaks off, as `Surplus at the end of` and `Change,` do.
fn breaks_off(label: &str) -> bool {
    let last = label.split_whitespace().skip(1).last();
    label.ends_with([',', '，', '、']) || last.is_some_and(|it| CONNECTIVES.contains(&it))
}

fn is_phrase(label: &str) -> bool {
    label.split_whitespace().count() > 2
}

/// Whether its first word is in lower case. `eBay` and `of which` start labels of their own.
fn starts_in_lower_case(label: &str) -> bool {
    let word = label.split_whitespace().next().unwrap_or_default();
    word.contains(char::is_lowercase)
        && !word.contains(char::is_uppercase)
        && names_a_part(label).is_none()
}

impl BlockDraft<'_> {
    /// Trimmed, and empty if the row has no text of its own in that column.
    fn label_at(&self, row: u32, col: u32) -> String {
        let entry = self.sheet.row(row).at(col).filter(|it| it.is_own());
        entry.map_or(String::new(), |it| self.sheet.text(it).trim().into())
    }

    /// The cells that only end the label above them, from the top. Either one of the two rows has
    /// nothing else, or their figures are merged, and filling those would count them twice.
    pub(in crate::reading) fn wrapped_labels(&self) -> Vec<Cell> {
        let is_half = |row: Row| row.is_lone() && self.reader.corrections.row(row.number).is_none();
        let mut ends = Vec::new();
        for (first, second) in self.body().zip(self.body().skip(1)) {
            let (row, col) = (second.number, second.start());
            let start = || self.label_at(row - 1, col);
            let runs_on = if first.number + 1 < row || !second.has_own(col) {
                false
            } else if is_half(first) {
                let is_phrase = is_phrase(&start()) && !start().ends_with([':', '.']);
                // A second line may hang, but a first item of a list has others beside it.
                let indents =
                    [first, second, self.sheet.row(row + 1)].map(|it| self.indent(it, col));
                let is_in_list = indents[0] < indents[1] && indents[1] <= indents[2];
                let is_cut =
                    self.turns_to_lower_case(row, col) && (breaks_off(&start()) || is_phrase);
                self.is_item(row, col) && ((is_cut && !is_in_list) || start().ends_with(" and"))
            } else if is_half(second) {
                breaks_off(&start()) && starts_in_lower_case(&self.label_at(row, col))
            } else {
                let mut rest = second.values().skip(1);
                rest.all(|it| it.origin == Origin::Above)
                    && second.width() > 2
                    && breaks_off(&start())
            };
            ends.extend(runs_on.then_some(Cell { row, col }));
        }
        ends
    }

    /// Whether a row is that half of a label which has no figures of its own.
    pub(super) fn is_half_label(&self, row: u32) -> bool {
        let is_end = |row| (self.block.wrapped.binary_search_by_key(&row, |it| it.row)).is_ok();
        let is_lone = |row| self.sheet.row(row).is_lone();
        (is_end(row) && !is_lone(row - 1)) || (is_end(row + 1) && is_lone(row))
    }

    /// A long form drops a row of data that has only a label. That is right for an item that lacks its
    /// figures, and a doubt if its wording or its length shows that it may be more.
    pub(in crate::reading) fn doubt_lone_labels(&mut self) {
        let mut doubts = Vec::new();
        for Cell { row, col } in self
            .body()
            .filter(|it| it.is_lone())
            .map(|it| it.cell(it.start()))
        {
            let is_told = self.reader.corrections.row(row).is_some();
            if self.block.role(row) != RowRole::Data || is_told || self.is_half_label(row) {
                continue;
            }
            let own = self.label_at(row, col);
            let may_start = self.is_item(row + 1, col)
                && (breaks_off(&own) || self.turns_to_lower_case(row + 1, col));
            let may_head = row < self.block.area.rows.last
                && (own.contains(':') || (is_phrase(&own) && self.fills_its_line(row, col)));
            let may_end = self.is_item(row - 1, col)
                && (breaks_off(&self.label_at(row - 1, col)) || self.turns_to_lower_case(row, col));
            if may_start || may_end || may_head {
                let way = |phrase: &str, role: &str| Alternative {
                    phrase: phrase.into(),
                    role: role.into(),
                };
                let item = way("an item with no figures", "data");
                let half = way("a heading or half a label", "heading");
                let place = (Dimension::Row, Span::one(row));
                doubts.push(doubt(DoubtKind::RowRole, place, &own, [item, half]));
            }
        }
        self.block.long_doubts.extend(doubts);
    }

    fn indent(&self, row: Row, col: u32) -> u32 {
        let look = self.sheet.table().look(row.cell(col));
        let indent = |entry| indent_of(&self.sheet.text(entry), look, &LevelMarks::default());
        row.at(col).map_or(0, indent)
    }

    /// Whether a row of the body has figures, and a label in this column.
    fn is_item(&self, row: u32, col: u32) -> bool {
        let cells = self.sheet.row(row);
        let is_in_body = matches!(self.block.role(row), RowRole::Data | RowRole::Total);
        is_in_body && cells.has_own(col) && cells.has_figures()
    }

    /// Whether a label starts in lower case, and those above and below it do not.
    fn turns_to_lower_case(&self, row: u32, col: u32) -> bool {
        let starts =
            [row - 1, row, row + 1].map(|it| starts_in_lower_case(&self.label_at(it, col)));
        starts == [false, true, false]
    }

    /// Whether a label is about as long as any near it, as one is that had to be broken.
    fn fills_its_line(&self, row: u32, col: u32) -> bool {
        const NEAR: u32 = 10;
        let length = |row: u32| self.label_at(row, col).chars().count();
        let near = row.saturating_sub(NEAR)..=row + NEAR;
        let mut items = near.filter(|&it| self.is_item(it, col));
        items.all(|it| length(it) * 3 <= length(row) * 4)
    }
}
