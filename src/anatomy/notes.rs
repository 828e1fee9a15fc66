//! Finding the end of a table.
//!
//! The table goes at least to its last row that is surely data. Each row after that is data too,
//! unless it shows a sign of a note and no sign of data. The signs compare the row with the rows
//! above it: a colon marks `Source: ours` as a note only where the labels above have none.

use super::columns::Columns;
use super::sheet::{Entry, Origin, Row, Sheet};
use super::wording::{
    ends_in_colon, has_colon, has_footnote_sign, has_year_and_month, is_sentence, opening,
};
use crate::base::text::width;
use crate::table::Span;
use crate::values::Kind;

/// A text no wider than this may be anyone's name.
const LABEL_WIDTH: usize = 25;
/// How many rows of data a note is compared with.
const SAMPLE: usize = 200;
/// The punctuation of notes: `Source: ours`, `* rounded`, `The figures are rough.`
const PUNCTUATION: [fn(&str) -> bool; 3] = [has_colon, has_footnote_sign, is_sentence];

/// The last row of data, or of the header if there is none.
pub(super) fn last_row(sheet: &Sheet, columns: &Columns, header: Span) -> u32 {
    let Some(mut last) = sheet
        .below(header.last)
        .rfind(|&row| is_surely_data(sheet, columns, row))
    else {
        return sheet.bottom();
    };
    let body = Body::new(sheet, columns, header, last.number);
    let mut in_notes = false;
    for row in sheet.below(last.number) {
        in_notes = body.is_note(row, last, in_notes);
        if !in_notes {
            last = row;
        }
    }
    match sheet.below(last.number).next() {
        Some(_) => last.number,
        None => sheet.bottom(),
    }
}

/// Whether it has figures, or is a full row of text that does not start as a note does.
fn is_surely_data(sheet: &Sheet, columns: &Columns, row: Row) -> bool {
    let fit = columns.fit(row);
    let starts_as_a_note = row.values().next().is_some_and(|first| {
        let text = sheet.text(first);
        PUNCTUATION.iter().any(|has_sign| has_sign(&text))
    });
    let is_full_text = row.width() >= columns.width && fit.words == 0 && !starts_as_a_note;
    row.has_figures() || fit.numbers > 0 || is_full_text
}

/// What the last rows of data are like.
struct Body<'a> {
    sheet: &'a Sheet,
    columns: &'a Columns,
    /// From the last one up.
    rows: Vec<Row<'a>>,
    /// Whether there is more above the data than one row of names. If not, the sheet may be a
    /// clean table, and it takes more to call a row a note.
    has_title: bool,
    has_figures: bool,
    /// Whether blank rows part it, so that one more says nothing.
    has_gaps: bool,
}

impl<'a> Body<'a> {
    fn new(sheet: &'a Sheet, columns: &'a Columns, header: Span, last: u32) -> Body<'a> {
        let rows: Vec<Row> = sheet
            .between(header.last + 1, last)
            .rev()
            .take(SAMPLE)
            .collect();
        let has_figures = columns.numeric().next().is_some();
        let mut later = rows.iter().rev().skip(1);
        Body {
            sheet,
            columns,
            has_title: sheet.has_several_rows_to(header.last),
            has_figures,
            has_gaps: !has_figures && later.any(|row| sheet.has_gap_above(row.number)),
            rows,
        }
    }

    /// `last` is the last row of data above it, and `in_notes` whether notes stand between the two.
    fn is_note(&self, row: Row, last: Row, in_notes: bool) -> bool {
        let Some(first) = row.own().next() else {
            return in_notes;
        };
        let is_lone_figure = row.width() == 1
            && first.kind.is_numeric()
            && self.columns.kind(first.col()) == first.kind;
        let is_tied_to_the_data =
            !in_notes && (row.has(Origin::Above) || self.repeats_a_value(row));
        if is_lone_figure || is_tied_to_the_data {
            return false;
        }
        let is_apart = in_notes || (self.sheet.has_gap_above(row.number) && !self.has_gaps);
        let is_stray =
            self.is_report() && first.kind == Kind::Word && self.lacks_its_label(row, last);
        if row.width() == 1 {
            return is_stray || is_apart || self.is_lone_note(row, first);
        }
        // Several values: a second table of text would look much the same, but its rows are alike.
        let is_in_second_table =
            last.number + 1 == row.number && is_like(last, row) && !last.has_figures();
        let is_text = self.is_text_among_figures(row, first, is_apart)
            || (in_notes && self.goes_on_with_notes(row));
        is_stray || self.is_captioned(row, first, is_apart) || (is_text && !is_in_second_table)
    }

    /// Whether it opens as `Sources: | 1990 on | The office` does, and is set off from the data too.
    fn is_captioned(&self, row: Row, first: Entry, is_apart: bool) -> bool {
        let is_form = ends_in_colon(&self.sheet.text(first))
            || row.own().all(|it| has_colon(&self.sheet.text(it)));
        self.stands_out(first) && (is_apart || is_form || (self.is_narrow(row) && self.has_title))
    }

    /// Whether it has text where the data has figures, as a footnote has in `1 | Without the islands.`
    /// and a signature in `Made by | Kim | | Seen by | Lee`.
    fn is_text_among_figures(&self, row: Row, first: Entry, is_apart: bool) -> bool {
        let starts_with_a_key =
            width(self.sheet.text(first).trim()) <= 2 || first.kind == Kind::Mark;
        let mut in_figures = self.columns.numeric_cells(row);
        let has_prose = in_figures.any(|it| self.is_prose(it) || self.stands_out(it));
        if !is_apart {
            return has_prose && (starts_with_a_key || self.is_narrow(row));
        }
        let words = self.columns.fit(row).words;
        let is_footnote = starts_with_a_key && row.width() == 2 && words == 1;
        let is_signature = words > 1 && row.width() < self.columns.width && row.is_all_different();
        has_prose
            || (self.is_narrow(row) && (is_footnote || self.is_alone(row)))
            || (is_signature && self.is_alone(row))
    }

    /// Whether a row of several values that follows a note is one more.
    fn goes_on_with_notes(&self, row: Row) -> bool {
        row.width() < self.columns.width
            && (self.is_alone(row) || row.own().any(|it| self.stands_out(it)))
    }

    /// Whether it has at most half as many values as a usual row.
    fn is_narrow(&self, row: Row) -> bool {
        row.width() * 2 <= self.columns.width
    }

    /// Whether no row of several values follows, with which it could be a table.
    fn is_alone(&self, row: Row) -> bool {
        self.sheet.row(row.number + 1).width() < 2
    }

    /// Whether the one value of a row just below the data is a note, and not a row that lacks the rest.
    fn is_lone_note(&self, row: Row, value: Entry) -> bool {
        if row.has_merge() && !self.rows.iter().any(|it| is_like(*it, row)) {
            return true;
        }
        let is_label = row.start() <= self.columns.left;
        if !self.has_title {
            // It may be a clean table, which must stay whole.
            let is_usual = self.rows.iter().any(|it| it.width() == 1);
            return self.has_figures && is_label && !is_usual && self.stands_out(value);
        }
        if !self.has_figures {
            return (is_label || self.are_all_labelled()) && self.stands_out(value);
        }
        self.stands_out(value) || self.is_prose(value) || self.is_the_only_date(value)
    }

    /// Whether it has figures and a title, which makes a line without figures more likely a note.
    fn is_report(&self) -> bool {
        self.has_figures && self.has_title
    }

    /// Whether a value beside its label is one that the data has there too, such as a unit.
    fn repeats_a_value(&self, row: Row) -> bool {
        let mut values = row.own().skip(1);
        values.any(|entry| self.column(entry.col()).any(|it| it.text == entry.text))
    }

    /// Whether it has nothing where every row of data has its label, and goes on from no other table.
    fn lacks_its_label(&self, row: Row, last: Row) -> bool {
        let col = row.start();
        let may_run_on = self.columns.kind(col) == Kind::Word
            && self.columns.is_usual(col)
            && !self.sheet.has_gap_above(row.number);
        col > self.columns.left
            && self.is_narrow(row)
            && !may_run_on
            && self.are_all_labelled()
            && !is_like(last, row)
            && !is_like(row, self.sheet.row(row.number + 1))
    }

    fn are_all_labelled(&self) -> bool {
        self.rows.iter().all(|row| row.start() <= self.columns.left)
    }

    fn column(&self, col: u32) -> impl Iterator<Item = Entry> {
        self.rows.iter().filter_map(move |row| row.at(col))
    }

    /// Whether it is punctuated as a note is, and as the values above it are not.
    fn stands_out(&self, entry: Entry) -> bool {
        PUNCTUATION.into_iter().any(|has_sign| {
            let has_sign = |entry: &Entry| has_sign(&self.sheet.text(*entry));
            let alike = self.column(entry.col()).filter(has_sign).count();
            let is_rare = alike * 4 <= self.rows.len() && !self.opens_like_a_value(entry);
            has_sign(&entry) && (is_rare || self.is_prose(entry))
        })
    }

    /// Whether it starts as one above it does, as `Of which: tax` may.
    fn opens_like_a_value(&self, entry: Entry) -> bool {
        let text = self.sheet.text(entry);
        let opens_alike = |other| opening(&self.sheet.text(other)) == opening(&text);
        opening(&text).is_some() && self.column(entry.col()).any(opens_alike)
    }

    /// Whether it is the date on which a report was made.
    fn is_the_only_date(&self, entry: Entry) -> bool {
        let has_year_and_month = |entry| has_year_and_month(&self.sheet.text(entry));
        let has_digits = |entry| self.sheet.text(entry).contains(char::is_numeric);
        has_year_and_month(entry) && !self.column(entry.col()).any(has_digits)
    }

    /// Whether it is far longer than the values above it.
    fn is_prose(&self, entry: Entry) -> bool {
        let width_of = |entry| width(self.sheet.text(entry).trim());
        let widest = self.column(entry.col()).map(width_of).max().unwrap_or(0);
        let bar = if self.is_report() { widest } else { widest * 2 };
        width_of(entry) > bar.max(LABEL_WIDTH)
    }
}

/// Whether the two have their values in the same stretch of columns.
fn is_like(one: Row, other: Row) -> bool {
    let first_span = |row: Row| row.values().nth(1).map_or(row.end() + 1, Entry::col);
    one.start() == other.start() && one.width() > 1 && first_span(one) == first_span(other)
}
