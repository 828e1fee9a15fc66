//! Finding the end of the table. A row below the last figures is a note only if something says so.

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

/// The last row of data, or of the header if there is none.
pub(super) fn last_row(sheet: &Sheet, columns: &Columns, header: Span) -> u32 {
    let is_sure = |row: &Row| {
        let is_plain = |entry| !is_marked(&sheet.text(entry));
        row.has_figures()
            || columns.fit(*row).numbers > 0
            || (row.width() >= columns.width && row.values().take(1).all(is_plain) && {
                columns.fit(*row).words == 0
            })
    };
    let Some(mut last) = sheet.below(header.last).rfind(is_sure) else {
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

fn is_marked(text: &str) -> bool {
    has_colon(text) || has_footnote_sign(text) || is_sentence(text)
}

/// What the last rows of data are like.
struct Body<'a> {
    sheet: &'a Sheet,
    columns: &'a Columns,
    rows: Vec<Row<'a>>,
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

    /// `last` is the last row of data above it.
    fn is_note(&self, row: Row, last: Row, in_notes: bool) -> bool {
        let Some(first) = row.own().next() else {
            return in_notes;
        };
        if !in_notes && (row.has(Origin::Above) || self.repeats_a_value(row)) {
            return false;
        }
        let is_apart = in_notes || (self.sheet.has_gap_above(row.number) && !self.has_gaps);
        let is_lone_figure = row.width() == 1
            && first.kind.is_numeric()
            && self.columns.kind(first.col()) == first.kind;
        if is_lone_figure {
            return false;
        }
        if self.is_report() && first.kind == Kind::Word && self.lacks_its_label(row, last) {
            return true;
        }
        if row.width() == 1 {
            return is_apart || self.is_lone_note(row, first);
        }
        let is_form = ends_in_colon(&self.sheet.text(first))
            || row.own().all(|it| has_colon(&self.sheet.text(it)));
        let is_aside = self.is_narrow(row) && self.has_title;
        if self.stands_out(first) && (is_apart || is_form || is_aside) {
            return true;
        }
        let is_in_second_table =
            last.number + 1 == row.number && is_like(last, row) && !last.has_figures();
        !is_in_second_table
            && (self.is_text_among_figures(row, first, is_apart)
                || (in_notes && self.goes_on_with_notes(row)))
    }

    /// Whether it is `1 | Without the islands.` or `Made by | Kim | | Seen by | Lee`.
    fn is_text_among_figures(&self, row: Row, first: Entry, is_apart: bool) -> bool {
        let is_sign = width(self.sheet.text(first).trim()) <= 2 || first.kind == Kind::Mark;
        let mut in_figures = self.columns.numeric_cells(row);
        let has_prose = in_figures.any(|it| self.is_prose(it) || self.stands_out(it));
        if !is_apart {
            return has_prose && (is_sign || self.is_narrow(row));
        }
        let words = self.columns.fit(row).words;
        let is_keyed = is_sign && row.width() == 2 && words == 1;
        let is_signed = words > 1 && row.width() < self.columns.width && row.is_all_different();
        has_prose
            || (self.is_narrow(row) && (is_keyed || self.is_alone(row)))
            || (is_signed && self.is_alone(row))
    }

    fn goes_on_with_notes(&self, row: Row) -> bool {
        row.width() < self.columns.width
            && (self.is_alone(row) || row.own().any(|it| self.stands_out(it)))
    }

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
        let signs: [fn(&str) -> bool; 3] = [has_colon, has_footnote_sign, is_sentence];
        signs.into_iter().any(|has_sign| {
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
