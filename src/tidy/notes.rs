//! Finding the end of the table. A row below the last figures is a note only if something says so.

use super::columns::Columns;
use super::sheet::{Entry, Origin, Row, Sheet};
use super::wording::{Kind, ends_in_colon, has_colon, has_footnote_sign, is_sentence};
use crate::table::Span;
use crate::text::width;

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
        return sheet.height();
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
        None => sheet.height(),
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
    /// Whether it has figures and a title, which makes a line without figures more likely a note.
    is_report: bool,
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
            has_title: header.last > 1,
            is_report: has_figures && header.last > 1,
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
        let is_parted = self.sheet.has_gap_above(row.number) && !self.has_gaps;
        let is_narrow = row.width() * 2 <= self.columns.width;
        if row.width() == 1
            && first.kind.is_numeric()
            && self.columns.kind(first.col()) == first.kind
        {
            return false;
        }
        if self.is_report
            && is_narrow
            && first.kind == Kind::Word
            && self.lacks_its_label(row, last)
        {
            return true;
        }
        if row.width() == 1 {
            let is_wider = row.has_merge() && !self.rows.iter().any(|it| is_like(*it, row));
            let is_usual = !self.has_title
                && self
                    .rows
                    .iter()
                    .any(|it| it.width() == 1 && it.start() == row.start());
            return in_notes
                || is_parted
                || is_wider
                || (self.stands_out(first) && !is_usual)
                || self.is_prose(first);
        }

        let is_apart = in_notes || is_parted;
        let is_form = ends_in_colon(&self.sheet.text(first))
            || row.own().all(|it| has_colon(&self.sheet.text(it)));
        if self.stands_out(first) && (is_apart || is_form || (is_narrow && self.has_title)) {
            return true;
        }
        // The rows of a second table, of text.
        if last.number + 1 == row.number && is_like(last, row) && !last.has_figures() {
            return false;
        }
        let is_sign = width(self.sheet.text(first).trim()) <= 2 || first.kind == Kind::Mark;
        let mut in_figures = self.columns.numeric_cells(row);
        let has_prose = in_figures.any(|it| self.is_prose(it) || self.stands_out(it));
        let is_keyed = is_sign && row.width() == 2 && self.columns.fit(row).words == 1;
        let is_alone = self.sheet.row(row.number + 1).width() < 2;
        (has_prose && (is_apart || is_narrow || is_sign))
            || (is_apart && is_narrow && (is_keyed || is_alone))
            || (in_notes
                && row.width() < self.columns.width
                && (is_alone || row.own().any(|it| self.stands_out(it))))
    }

    /// Whether a value beside its label is one that the data has there too, such as a unit.
    fn repeats_a_value(&self, row: Row) -> bool {
        let mut values = row.own().skip(1);
        values.any(|entry| self.column(entry.col()).any(|it| it.text == entry.text))
    }

    /// Whether it has nothing where every row of data has its label, and goes on from no other table.
    fn lacks_its_label(&self, row: Row, last: Row) -> bool {
        let left = self.columns.left;
        row.start() > left
            && self.rows.iter().all(|it| it.start() <= left)
            && !is_like(last, row)
            && !is_like(row, self.sheet.row(row.number + 1))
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
            has_sign(&entry) && (alike * 4 <= self.rows.len() || self.is_prose(entry))
        })
    }

    /// Whether it is far longer than the values above it.
    fn is_prose(&self, entry: Entry) -> bool {
        let width_of = |entry| width(self.sheet.text(entry).trim());
        let widest = self.column(entry.col()).map(width_of).max().unwrap_or(0);
        let bar = if self.is_report { widest } else { widest * 2 };
        width_of(entry) > bar.max(LABEL_WIDTH)
    }
}

/// Whether the two have their values in the same stretch of columns.
fn is_like(one: Row, other: Row) -> bool {
    let first_span = |row: Row| row.values().nth(1).map_or(row.end() + 1, Entry::col);
    one.start() == other.start() && one.width() > 1 && first_span(one) == first_span(other)
}
