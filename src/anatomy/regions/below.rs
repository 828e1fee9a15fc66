//! Where a table starts below another: at a header of its own, or in other columns after a blank row.

use foldhash::HashSet;

use crate::anatomy::header::is_series;
use crate::anatomy::sheet::{Entry, Row, Sheet};
use crate::anatomy::wording::{has_footnote_sign, is_aside};
use crate::table::Span;
use crate::values::Kind;

/// How far below a header its first figures may be, for its other tiers and a heading.
const MOST_ROWS_TO_FIGURES: usize = 6;

/// The rows at which a table, or its title, starts below another.
pub(super) fn starts(region: &Sheet) -> Vec<u32> {
    let (mut starts, mut above) = (Vec::new(), None::<Above>);
    for row in region.rows().filter(|row| row.width() > 1) {
        match &mut above {
            Some(table) if !table.ends_before(region, row) => table.add(region, row),
            _ => {
                starts.extend(above.map(|table| title_start(region, table.last, row)));
                above = Some(Above::starting_at(region, row));
            }
        }
    }
    // A start with no blank row above it may be that of only one of two tables side by side. It is
    // found again when the parts are cut.
    let is_clear = |&start: &u32| region.row(start).is_blank() || region.has_gap_above(start);
    if starts.iter().any(is_clear) {
        starts.retain(is_clear);
    }
    starts
}

/// The rows of several values that have been taken for one table so far.
struct Above<'a> {
    first: Row<'a>,
    last: Row<'a>,
    cols: Span,
    rows: u32,
    has_figures: bool,
}

impl<'a> Above<'a> {
    fn starting_at(region: &Sheet, row: Row<'a>) -> Above<'a> {
        Above {
            first: row,
            last: row,
            cols: extent(row),
            rows: 1,
            has_figures: !is_names(region, row),
        }
    }

    fn add(&mut self, region: &Sheet, row: Row<'a>) {
        self.last = row;
        self.cols = self.cols.hull(extent(row));
        self.rows += 1;
        self.has_figures = self.has_figures || !is_names(region, row);
    }

    /// Whether another table starts at `row`, the next that has several values.
    fn ends_before(&self, region: &Sheet, row: Row) -> bool {
        let between = self.last.number + 1..row.number;
        let blank_rows = between.clone().filter(|&it| region.has_gap_above(it + 1));
        let blank_rows = blank_rows.count();
        // Until figures come, rows of words may all be tiers of one header.
        if !self.has_figures && (self.rows < 3 || blank_rows == 0) {
            return false;
        }
        let is_names = is_names(region, row);
        if is_names && self.is_header_of_figures(region, row, !between.is_empty()) {
            return true;
        }
        if blank_rows == 0 {
            return false;
        }
        let paragraph = (row.number..).map(|number| region.row(number));
        let paragraph: Vec<Row> = paragraph.take_while(|it| !it.is_blank()).take(20).collect();
        let records = paragraph.iter().filter(|it| it.width() > 1);
        let cols = records
            .clone()
            .map(|&it| extent(it))
            .fold(extent(row), Span::hull);
        let shared = cols.overlap(self.cols).map_or(0, Span::len);
        let is_elsewhere = shared * 2 <= cols.hull(self.cols).len();
        let has_figures = paragraph.iter().any(|it| it.has_figures());
        // The row may be two titles side by side, with the headers below it.
        let mut tiers = records
            .clone()
            .take_while(|&&it| self::is_names(region, it));
        if tiers.any(|&tier| self.is_header_of_figures(region, tier, true)) {
            return true;
        }
        if has_figures && self.has_figures {
            return is_elsewhere && (blank_rows > 1 || cols.first != self.cols.first);
        }
        // A table of text has no figures to show where its header is.
        let is_full = row.width() as u32 == cols.len() && row.is_all_different();
        let is_set_off =
            cols != self.cols || has_figures != self.has_figures || is_bold(region, row);
        is_elsewhere
            || (is_names && is_full && records.count() > 2 && (is_set_off || blank_rows > 1))
    }

    /// Whether its words stand over figures. With no blank row or title above it, it takes more to
    /// tell it from a row of data that has remarks in place of its figures.
    fn is_header_of_figures(&self, region: &Sheet, row: Row, is_set_off: bool) -> bool {
        let mut later = region.below(row.number).take(MOST_ROWS_TO_FIGURES);
        let Some(data) = later.find(|&it| it.width() > 1 && !is_names(region, it)) else {
            return false;
        };
        if (row.number + 1..data.number)
            .any(|it| region.has_gap_above(it) && region.has_gap_above(it + 1))
        {
            return false;
        }
        let is_over_a_figure = |entry: &Entry| {
            let below = data.at(entry.col());
            entry.kind != Kind::Mark && below.is_some_and(|it| it.kind == Kind::Figure)
        };
        let labelled = usize::from(row.start() <= data.start());
        let names: Vec<Entry> = row
            .values()
            .skip(labelled)
            .filter(is_over_a_figure)
            .collect();
        let different: HashSet<_> = names.iter().map(|entry| entry.text).collect();
        let figures = data.values().skip(1).filter(|it| it.kind == Kind::Figure);
        let is_tier = data.number > row.number + 1 && region.row(row.number + 1).width() > 1;
        let names_most = is_tier || different.len() > 2 || different.len() * 2 >= figures.count();
        if is_set_off {
            return !names.is_empty() && names_most;
        }
        let is_repeat = row
            .entries()
            .map(|it| it.text)
            .eq(self.first.entries().map(|it| it.text));
        let are_years = names.iter().all(|entry| entry.kind == Kind::Period);
        let is_lower_case = |row: Row| {
            let mut words = row.values().skip(1);
            words.any(|entry| region.text(entry).starts_with(char::is_lowercase))
        };
        !is_repeat
            && self.rows > 2
            && (!is_lower_case(row) || is_lower_case(self.first))
            && different.len() > 1
            && names_most
            && (different.len() == names.len() || is_tier)
            && (!are_years || is_series(region, names.into_iter()))
            && region.row(data.number + 1).has_figures()
    }
}

/// Whether it may be a header: it has no figures, or only ones that count up.
fn is_names(region: &Sheet, row: Row) -> bool {
    !row.has_figures() || (row.width() > 4 && is_series(region, row.values().skip(1)))
}

/// Whether it is bold all through, and the next row is not.
fn is_bold(region: &Sheet, row: Row) -> bool {
    let is_bold = |row: Row| row.own().all(|entry| region.is_bold(row, entry));
    is_bold(row) && !is_bold(region.row(row.number + 1))
}

fn extent(row: Row) -> Span {
    Span::between(row.start(), row.end())
}

/// Shares out the lone lines between two tables: notes and whatever touches the first stay with it.
fn title_start(region: &Sheet, last: Row, header: Row) -> u32 {
    let is_note = |row: Row| {
        let is_note =
            |text: &str| has_footnote_sign(text) || (is_aside(text) && text.contains(' '));
        row.own().any(|entry| is_note(&region.text(entry)))
    };
    let Some(gap) = (last.number + 1..=header.number).find(|&row| region.has_gap_above(row)) else {
        let mut lines = region.between(last.number + 1, header.number);
        return lines.find(|&row| !is_note(row)).unwrap_or(header).number;
    };
    // A title may have a line such as `Unit: kg`, so a note counts only if it opens a paragraph.
    let mut start = gap;
    for row in region.between(gap, header.number - 1) {
        let goes_on = start == row.number && row.number > gap;
        let touches_header = (row.number + 1..=header.number).all(|it| !region.has_gap_above(it));
        if !touches_header && (goes_on || (is_note(row) && region.has_gap_above(row.number))) {
            start = row.number + 1;
        }
    }
    start
}
