//! Deleting rows below the header: the end of the sheet by a landmark, and the others by rules.

use super::guards::{Guarded, guard};
use super::labels::label_test;
use super::order::Step;
use super::proof::{each, gone, listed, out_of_sight};
use super::rules::{Basis, Deleted, Rule};
use super::spelled::{Role, Spelled};
use super::title::notes;
use super::writer::{NUMBER, Writer};
use crate::edits::{Sums, is_numeric};
use crate::period::is_changing;
use crate::syntax::spell_name;
use crate::table::{Dimension, Span, Table};

impl Writer<'_> {
    pub(super) fn delete_rows(&mut self, step: &Step, is_sorted: bool) {
        self.check_header();
        let mut rows = each(&out_of_sight(&self.table, &step.after, Dimension::Row));
        let in_header = rows.partition_point(|&row| row <= self.top());
        rows.drain(..in_header);
        let sums = Sums::of(&self.table);
        self.had_sums |= rows.iter().take(100).any(|&row| sums.adds_up(row));

        let mut afterwards = Vec::new();
        for guarded in plan(self, &rows, &sums, is_sorted) {
            afterwards.extend(self.write_deletion(guarded));
        }
        self.delete_numbered(step);
        self.advance(step.after.clone());
        afterwards.dedup();
        for guard in afterwards {
            self.expect(guard);
        }
    }

    /// Returns the guard that is to follow.
    fn write_deletion(&mut self, guarded: Guarded) -> Option<String> {
        let after = self.run(&guarded.line)?;
        for guard in guarded.before {
            self.expect(guard);
        }
        let is_guarded = guarded
            .spelling
            .is_some_and(|(range, value)| self.expect_spelling(&range, &value));
        if let Some(guard) = guarded.otherwise.filter(|_| !is_guarded) {
            self.expect(guard);
        }
        self.write(guarded.line);
        self.advance(after);
        guarded.after
    }

    /// Deletes what no rule took: rows of the header or just below it by their words, others by hand.
    fn delete_numbered(&mut self, step: &Step) {
        let left = gone(&self.table, &step.after, Dimension::Row);
        let Some(&first) = left.first() else {
            return;
        };
        let line = format!("DELETE ROW {}", listed(Dimension::Row, &left));
        if left.iter().any(|rows| rows.last > self.top()) {
            if self.head.is_none() && first.first == 1 && self.delete_before_numbers(step) {
                return;
            }
            self.pin_if_header_goes(first);
            return self.rows_by_hand(step.id, &line, &left);
        }
        self.pin_if_header_goes(first);
        self.write(line);
    }

    /// Whatever names go, later edits must still find their columns where they were.
    fn pin_if_header_goes(&mut self, rows: Span) {
        if rows.first <= self.top() {
            self.pin(self.table.used().cols + 1);
        }
    }

    /// The title of a table that has no header.
    fn delete_before_numbers(&mut self, step: &Step) -> bool {
        let line = format!("DELETE ROWS BEFORE * ~ {NUMBER}");
        let fits = self.gives(&line, &step.after);
        if fits {
            self.expect(format!("NOTES BEFORE * ~ {NUMBER}"));
            self.write(line);
        }
        fits
    }

    /// Guards a rule that the user typed, which picked `rows` and left the table `after`.
    pub(super) fn write_typed_rule(&mut self, edit: &Spelled, rows: &[u32], after: &Table) {
        let sums = Sums::of(&self.table);
        self.had_sums |= rows.iter().take(100).any(|&row| sums.adds_up(row));
        let deleted = Deleted::new(self, rows);
        let selection = edit.from(if edit.name() == "SECTION" { 3 } else { 2 });
        let signs = edit.words.iter().filter(|(role, _)| *role == Role::Sign);
        let signs: Vec<&str> = signs.map(|(_, sign)| sign.as_str()).collect();
        let mut guarded = Guarded::default();
        match (edit.name(), edit.word(2)) {
            ("DELETE", "BEFORE" | "FROM" | "AFTER") => {
                let (width, except) = note_shape(&deleted, rows);
                if 2 * except <= deleted.kept as usize {
                    guarded
                        .before
                        .push(format!("{} {selection}", notes(width, except)));
                }
            }
            ("DELETE", "WHERE")
                if !rows.is_empty()
                    && signs
                        .iter()
                        .all(|sign| ["=", "IN", "LIKE", "~"].contains(sign)) =>
            {
                let col = self.column_of(edit.word(3));
                let basis = match signs[..] {
                    _ if edit.word(5) == "EMPTY" => Basis::Gaps,
                    ["~"] => Basis::Word(col),
                    _ => Basis::Label(col),
                };
                let rule = Rule {
                    selection,
                    rows: rows.to_vec(),
                    basis,
                };
                guarded = guard(self, &deleted, rule, &sums);
            }
            ("SECTION", _) | ("KEEP", "WHERE") => {
                guarded.before.push(format!("SOME ROWS {selection}"));
                if edit.name() == "SECTION"
                    && rows.iter().all(|&row| deleted.widths[row as usize] <= 1)
                {
                    guarded.before.push(format!("NOTES {selection}"));
                }
            }
            _ => {}
        }
        guarded.line = edit.to_string();
        let afterwards = self.write_deletion(guarded);
        self.advance(after.clone());
        if let Some(guard) = afterwards {
            self.expect(guard);
        }
    }

    /// The column that a word of a condition names, or 0.
    fn column_of(&self, word: &str) -> u32 {
        let mut cols = 1..=self.table.used().cols.min(100);
        cols.find(|&col| self.name(col).is_some_and(|name| name == word))
            .unwrap_or(0)
    }
}

/// The deletions that take as many of `rows` as rules can: first the end of the sheet, then the rest.
fn plan(writer: &Writer, rows: &[u32], sums: &Sums, is_sorted: bool) -> Vec<Guarded> {
    let deleted = Deleted::new(writer, rows);
    let last = writer.table.used().rows;
    let at_end = rows
        .iter()
        .rev()
        .zip((1..=last).rev())
        .take_while(|(a, b)| *a == b)
        .count();
    let (mut middle, mut tail) = (
        rows[..rows.len() - at_end].to_vec(),
        &rows[rows.len() - at_end..],
    );

    // The last group's subtotal, and a row of data that was unwanted, only happen to be at the end.
    let note_width = note_shape(&deleted, tail).0;
    let mut full = tail.to_vec();
    full.retain(|&row| deleted.widths[row as usize] > note_width);
    let totals = full.iter().take_while(|&&row| deleted.is_total(row));
    let totals: Vec<u32> = totals.copied().collect();
    let mut seeds = middle.clone();
    if let ([], [first, _, ..]) = (&middle[..], &totals[..]) {
        seeds.push(*first);
    } else if totals.is_empty() {
        let mut plain = [&middle[..], &full[..]].concat();
        plain.retain(|&row| deleted.widths[row as usize] > note_width && !deleted.is_total(row));
        let shared = deleted.by_label(&plain, |_| true);
        seeds.extend(shared.into_iter().flat_map(|rule| rule.rows));
        seeds.sort_unstable();
        seeds.dedup();
    }
    let units = take_units(writer, &deleted, &mut seeds);
    let rules = deleted.explain(&mut seeds, !is_sorted);
    let is_picked = |row: &u32| {
        rules
            .iter()
            .any(|rule| rule.rows.binary_search(row).is_ok())
    };
    let landmark = full.iter().copied().find(|row| !is_picked(row));
    let start = landmark.or_else(|| full.last().map(|row| row + 1));
    let skipped = tail.partition_point(|&row| row < start.unwrap_or(0));
    middle.extend(&tail[..skipped]);
    tail = &tail[skipped..];

    let mut plan: Vec<Guarded> = Vec::new();
    let ending = match landmark {
        Some(_) if is_sorted && totals.is_empty() => None,
        Some(_) => from_landmark(writer, &deleted, tail),
        None => after_data(writer, &deleted, tail),
    };
    if ending.is_none() {
        // Blank rows at the end go out of sight by themselves.
        let last = tail
            .iter()
            .rposition(|&row| deleted.widths[row as usize] > 0);
        middle.extend(&tail[..last.map_or(0, |last| last + 1)]);
    }
    plan.extend(ending);
    middle.retain(|row| !is_picked(row) && !units.contains(row));
    let more = deleted.explain(&mut middle, !is_sorted);
    if let (Some(first), Some(last)) = (units.first(), units.last()) {
        plan.push(units_deletion(writer, Span::between(*first, *last)));
    }
    plan.extend(
        rules
            .into_iter()
            .chain(more)
            .map(|rule| guard(writer, &deleted, rule, sums)),
    );
    plan
}

/// Takes out of `rows` those just below the header that are more of it, such as its units.
fn take_units(writer: &Writer, deleted: &Deleted, rows: &mut Vec<u32>) -> Vec<u32> {
    let label = writer.first_own_column();
    let is_units = |row: u32| {
        let numbers = deleted
            .columns()
            .filter(|&col| deleted.is_number_column(col));
        let texts: Vec<String> = numbers
            .map(|col| writer.text(row, col))
            .filter(|text| !text.is_empty())
            .collect();
        let is_unit = |text: &String| {
            !is_numeric(text) || (is_changing(text) && writer.text(row, label).is_empty())
        };
        let is_heading =
            deleted.widths[row as usize] <= label && !writer.text(row, label).is_empty();
        !texts.is_empty()
            && texts.iter().all(is_unit)
            && !is_heading
            && !writer
                .text(row, label)
                .contains(|c: char| c.is_ascii_digit())
    };
    let below = rows.iter().zip(writer.top() + 1..).take(3);
    let count = below
        .take_while(|&(&row, next)| row == next && writer.top() > 0 && is_units(row))
        .count();
    rows.drain(..count).collect()
}

fn units_deletion(writer: &Writer, rows: Span) -> Guarded {
    let label = Dimension::Col.label(writer.first_own_column());
    let mut before = Vec::new();
    for row in rows.iter() {
        let mut texts = (1..=writer.table.used().cols)
            .rev()
            .map(|col| writer.text(row, col));
        let unit = texts.find(|text| !text.is_empty()).unwrap_or_default();
        before.push(format!("SOME {row}:{row} LIKE {}", spell_name(&unit)));
        // Any row of data has a number that is like a year.
        before.extend(is_numeric(&unit).then(|| format!("{label}{row} = EMPTY")));
    }
    Guarded {
        before,
        line: format!("DELETE ROW {}", Dimension::Row.span_label(rows)),
        ..Guarded::default()
    }
}

/// The most values that a note among `rows` has, and how many of them have more.
fn note_shape(deleted: &Deleted, rows: &[u32]) -> (u32, usize) {
    let widths = || rows.iter().map(|&row| deleted.widths[row as usize]);
    let usual = deleted.filled.iter().sum::<u32>() / deleted.kept.max(1);
    let is_note = |&row: &u32| deleted.widths[row as usize] == 2 && !deleted.is_total(row);
    let width = 1 + u32::from(usual >= 4 && rows.iter().take(100).any(is_note));
    (width, widths().filter(|&other| other > width).count())
}

/// From a total, or the like, to the end of the sheet.
fn from_landmark(writer: &Writer, deleted: &Deleted, tail: &[u32]) -> Option<Guarded> {
    let mut cols: Vec<u32> = deleted
        .columns()
        .filter(|&col| !writer.text(tail[0], col).is_empty())
        .collect();
    cols.retain(|&col| col == 1 || !deleted.is_number_column(col));
    let labels = cols.iter().map(|&col| {
        format!(
            "{} {}",
            deleted.place(col),
            label_test(&writer.text(tail[0], col))
        )
    });
    let gaps = deleted
        .all_empty(&deleted.gaps(&tail[..1]))
        .map(|(condition, _)| condition);
    let mut selections = labels
        .chain(gaps)
        .map(|condition| format!("FROM {condition}"));
    let selection =
        selections.find(|selection| deleted.picks(selection).is_some_and(|rows| rows == tail))?;
    let (width, except) = note_shape(deleted, tail);
    // A second table has other numbers of rows too. Then it is enough that its start is beyond doubt.
    let guard = match except {
        ..=8 => format!("{} {selection}", notes(width, except)),
        _ => {
            let matching = selection.replacen("FROM", "WHERE", 1);
            format!("{} ROWS {matching}", deleted.picks(&matching)?.len())
        }
    };
    Some(Guarded {
        before: vec![guard],
        line: format!("DELETE ROWS {selection}"),
        ..Guarded::default()
    })
}

/// The notes after the last row of data, however many there are.
fn after_data(writer: &Writer, deleted: &Deleted, tail: &[u32]) -> Option<Guarded> {
    let &first = tail.first()?;
    let gaps = deleted.gaps(tail);
    let filled = gaps
        .iter()
        .filter_map(|&col| Some(format!("{} != EMPTY", writer.name(col)?)));
    let mut filled: Vec<String> = filled.take(2).collect();
    let number = format!("* ~ {NUMBER}");
    let mut selections = Vec::new();
    if !filled.is_empty() {
        selections.push(format!("AFTER {} OR {number}", filled.join(" OR ")));
        selections.push(format!("AFTER {}", filled.join(" OR ")));
    }
    selections.push(format!("AFTER {number}"));
    filled = gaps
        .iter()
        .take(3)
        .map(|&col| format!("{} != EMPTY", Dimension::Col.label(col)))
        .collect();
    selections.push(format!("AFTER {}", filled.join(" OR ")));
    // Notes that are merged across a table of text can be told only by a blank row or by their words.
    let place = deleted
        .columns()
        .find(|&col| deleted.filled[col as usize - 1] == deleted.kept);
    let place = place.and_then(|col| Some((writer.name(col)?, writer.text(first, col))));
    selections.extend(place.map(|(name, text)| match text.is_empty() {
        true => format!("FROM {name} = EMPTY"),
        false => format!("FROM {name} LIKE {}", spell_name(&text)),
    }));
    let selection = selections
        .into_iter()
        .find(|selection| deleted.picks(selection).is_some_and(|rows| rows == tail))?;

    // With one column of labels, a last row that has no numbers yet looks like a note.
    let labels = deleted
        .columns()
        .filter(|&col| !deleted.is_number_column(col) && deleted.filled[col as usize - 1] > 0);
    let apart = if labels.count() < 2 && deleted.widths[first as usize] == 0 {
        " APART"
    } else {
        ""
    };
    Some(Guarded {
        before: vec![format!(
            "{}{apart} {selection}",
            notes(note_shape(deleted, tail).0, 0)
        )],
        line: format!("DELETE ROWS {selection}"),
        ..Guarded::default()
    })
}
