//! What must be made sure of before an edit that has been reworded.

use std::collections::BTreeSet;

use super::lines::{each, gone};
use super::order::Step;
use super::spelled::{Role, Spelled};
use super::wording::Wording;
use super::writer::Writer;
use crate::edits::number_columns;
use crate::syntax::{Letters, Range, spell_name, spell_pattern};
use crate::table::{Dimension, Rect, Shape, Span, TextId, column_letters};
use crate::values::period::{is_changing, is_dated};
use crate::values::{is_numeric, trim};

/// The most values that a column of codes has.
const MOST_CODES: usize = 8;

impl Writer<'_> {
    pub(super) fn write_guarded(&mut self, step: &Step, typed: &Spelled, wording: Wording) {
        let Wording {
            edit,
            pin,
            counts_rows,
        } = wording;
        if counts_rows {
            self.check_header();
        }
        // Headings and notes are guarded by their look, whichever columns are tested for being empty.
        let is_guarded = edit.name() == "SECTION" || (edit.picks_rows() && edit.word(2) == "AFTER");
        if pin > 0 && !(is_guarded && self.takes_only_notes(step, &edit)) {
            self.pin(pin);
        }
        match edit.name() {
            "COPY" => self.expect_title(&edit),
            "UNPIVOT" => self.expect_no_other_values(&edit),
            "REPLACE" => {
                let range = Some(edit.word(3)).filter(|word| !word.is_empty());
                self.expect_spelling(range.unwrap_or("all"), &edit.value(1));
            }
            "RENAME" if is_dated(&edit.value(2)) => {
                let cols = self.resolve(Dimension::Col, typed.word(1));
                let first = cols.first().map_or(1, |cols| cols.first);
                let below = Rect {
                    rows: Span::between(1, 2),
                    cols: Span::one(first),
                };
                return self.by_hand(step.id, &edit.to_string(), Some(below.into()));
            }
            _ if edit.picks_rows() => {
                let rows = each(&gone(&self.table, &step.after, Dimension::Row));
                return self.write_typed_rule(&edit, &rows, &step.after);
            }
            "DELETE" | "KEEP" if edit.word(2) == "WHERE" => {
                self.expect(format!("SOME COLS {}", edit.from(2)));
            }
            _ => {}
        }
        self.write(edit.to_string());
    }

    /// Whether an edit uses letters only to test for empty cells, and its rows have one value each.
    fn takes_only_notes(&self, step: &Step, edit: &Spelled) -> bool {
        let is_harmless = |(index, (role, word)): (usize, &(Role, String))| {
            *role != Role::Column || word.starts_with('[') || edit.word(index + 2) == "EMPTY"
        };
        let rows = gone(&self.table, &step.after, Dimension::Row);
        edit.words.iter().enumerate().all(is_harmless)
            && each(&rows).iter().all(|&row| self.width(row) <= 1)
    }

    /// A line of the title that is copied must still be that line, for whatever period.
    fn expect_title(&mut self, edit: &Spelled) {
        let cell = Range::parse(edit.word(1)).and_then(|range| range.cell());
        let Some(cell) = cell.filter(|cell| self.head.is_some_and(|head| cell.row < head.first))
        else {
            return;
        };
        let title = self.text(cell.row, cell.col);
        let words: Vec<String> = title.split(' ').map(regex::escape).collect();
        match &words[..] {
            _ if is_changing(&title) => self.expect(format!("{cell} LIKE {}", spell_name(&title))),
            [first, .., last] => {
                let pattern = spell_pattern(&format!(r"^\s*{first}|{last}\s*$"));
                self.expect(format!("{cell} ~ {pattern}"))
            }
            _ => {
                self.check_header();
                self.expect(format!("{cell} != EMPTY"))
            }
        };
    }

    /// A new column of text is kept beside the values. One of numbers might be either, or a total.
    fn expect_no_other_values(&mut self, edit: &Spelled) {
        let values = each(&self.resolve(Dimension::Col, edit.word(1)));
        let numbers = number_columns(&self.table, Span::new(2, self.table.used().rows));
        let has_numbers = values.iter().any(|col| numbers.contains(col));
        let mut known = vec![edit.word(1).to_owned()];
        for col in (1..=self.table.used().cols).filter(|col| !values.contains(col)) {
            if !has_numbers || numbers.contains(&col) {
                known.push(self.name(col).unwrap_or_else(|| column_letters(col)));
            }
        }
        let kind = if has_numbers { "NUMBERS" } else { "COLS" };
        self.expect(format!("NO {kind} BESIDES {}", known.join(",")));
    }

    /// Where a value stands among a few codes, or among numbers, and is gone while another has
    /// come, it is likely spelled otherwise now. Returns whether that could be guarded.
    pub(super) fn expect_spelling(&mut self, range: &str, value: &str) -> bool {
        let value = trim(value);
        let Some((range, cells)) = self.narrowed(range, &value).filter(|_| !value.is_empty())
        else {
            return false;
        };
        let mut others = self.values(&cells);
        if !others.remove(&*value) || is_numeric(&value) {
            return false;
        }
        let known = if !others.is_empty() && others.iter().all(|other| is_numeric(other)) {
            r"~ \d|^\s*$".into()
        } else if others.len() <= MOST_CODES && cells.area() >= 2 * (others.len() as u64 + 1) {
            let codes: Vec<_> = others.iter().map(|other| spell_name(other)).collect();
            format!("IN EMPTY {}", codes.join(" "))
        } else {
            return false;
        };
        self.expect(format!(
            "SOME {range} = {} OR ALL {}",
            spell_name(&value),
            known.trim_end()
        ))
    }

    /// A range with its cells. `all` becomes the columns that hold `value`, by name.
    fn narrowed(&self, range: &str, value: &str) -> Option<(String, Shape)> {
        let rows = self.body()?;
        if range != "all" {
            let cells = Range::parse(range)?
                .resolve(&self.table, Letters::AsTyped)
                .ok()??;
            return Some((range.into(), cells));
        }
        let column = |col| Rect {
            rows,
            cols: Span::one(col),
        };
        let holds = |&col: &u32| self.values(&column(col).into()).contains(value);
        let cols: Vec<u32> = (1..=self.table.used().cols).filter(holds).collect();
        let cells = Shape::of(cols.iter().copied().map(column).collect());
        self.names(&cols).zip(cells)
    }

    /// The distinct values of some cells, trimmed.
    pub(super) fn values(&self, cells: &Shape) -> BTreeSet<String> {
        let ids: BTreeSet<u32> = cells
            .rects()
            .iter()
            .flat_map(|&rect| self.table.values(rect))
            .map(|(_, text)| text.index())
            .collect();
        let texts = self.table.pool().texts();
        let values = ids
            .into_iter()
            .map(|id| trim(texts.get(TextId::from_index(id))).into_owned());
        values.filter(|value| !value.is_empty()).collect()
    }
}
