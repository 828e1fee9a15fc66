//! Where a table starts below another: at a header of its own, or in other columns after a blank row.

use foldhash::HashSet;

use crate::anatomy::header::is_series;
use crate::anatomy::sheet::{Entry, Row, Sheet};
use crate::anatomy::wording::{has_footnote_sign, is_aside};
use crate::table::Span;
use crate::values::Kind;

/// How far below a header its first figures may be, for its other tiers and a heading.
const MOST_ROWS_TO_FIGURES: usize = 6;
/// How many rows above or below a row it is compared with.
const NEARBY: usize = 20;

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
        let is_header = |row: Row, is_set_off: bool| {
            is_names(region, row)
                && self.is_header_of_figures(region, row, is_set_off)
                && !self.is_like_data(region, row)
        };
        if blank_rows == 0 {
            return is_header(row, !between.is_empty());
        }
        let paragraph = (row.number..).map(|number| region.row(number));
        let paragraph = paragraph.take_while(|it| !it.is_blank()).take(NEARBY);
        let records: Vec<Row> = paragraph.filter(|it| it.width() > 1).collect();
        // The row may be two titles side by side, with the headers below it.
        let mut tiers = records.iter().take_while(|&&it| is_names(region, it));
        if tiers.any(|&tier| is_header(tier, true)) {
            return true;
        }
        let cols = records
            .iter()
            .map(|&it| extent(it))
            .fold(extent(row), Span::hull);
        let is_elsewhere = !self.shares_most_of(cols) && !self.goes_on_after(region, row, cols);
        let has_figures = records.iter().any(|it| it.has_figures());
        if has_figures && self.has_figures {
            return is_elsewhere && (blank_rows > 1 || cols.first != self.cols.first);
        }
        is_elsewhere || (records.len() > 2 && self.is_header_of_text(region, row, cols))
    }

    fn shares_most_of(&self, cols: Span) -> bool {
        cols.overlap(self.cols).map_or(0, Span::len) * 2 > cols.hull(self.cols).len()
    }

    /// Whether the rows from `row` on, which fill `cols`, are only a thin stretch of this table.
    fn goes_on_after(&self, region: &Sheet, row: Row, cols: Span) -> bool {
        let mut later = region
            .below(row.number)
            .take(NEARBY)
            .filter(|it| it.width() > 1);
        let wide = later.find(|&it| self.shares_most_of(extent(it)));
        cols.hull(self.cols) == self.cols
            && wide.is_some_and(|it| !is_names(region, it) || self.is_like_data(region, it))
    }

    /// Whether a row is one of data after all: it is not bold as the header above was, or it has a
    /// value that the rows around it have in the same column.
    fn is_like_data(&self, region: &Sheet, row: Row) -> bool {
        if self.is_repeated_by(row) {
            return false;
        }
        let is_bold = |row: Row| row.own().any(|entry| region.is_bold(row, entry));
        let above = region
            .between(self.first.number + 1, self.last.number)
            .rev();
        let nearby = above
            .take(NEARBY)
            .chain(region.below(row.number).take(NEARBY));
        let has_same = |other: Row| {
            let is_same = |it: &Entry| {
                other
                    .at(it.col())
                    .is_some_and(|other| other.text == it.text)
            };
            // A header that comes again further down has all its names again.
            (1..=row.width() / 2).contains(&row.own().filter(is_same).count())
                && (other.has_figures() || !self.has_figures)
        };
        // Many words in place of figures are a header, however it looks.
        let may_be_data = !self.has_figures || row.width() <= 3;
        (may_be_data && is_bold(self.first) && !is_bold(row))
            || nearby.filter(|&other| has_same(other)).count() > 1
    }

    fn is_repeated_by(&self, row: Row) -> bool {
        let names = self.first.entries().map(|it| it.text);
        row.entries().map(|it| it.text).eq(names)
    }

    /// A table of text has no figures to show where its header is. So a row after a blank one must
    /// name all of `cols` in words, and differ from the table above in some other way too.
    fn is_header_of_text(&self, region: &Sheet, row: Row, cols: Span) -> bool {
        let is_word =
            |it: Entry| it.kind == Kind::Word && !region.text(it).contains(char::is_numeric);
        let is_full = row.width() as u32 == cols.len() && row.is_all_different();
        let has_other_columns =
            cols.hull(self.cols) != self.cols || cols.len() + 1 < self.cols.len();
        let is_set_off = has_other_columns
            || (self.has_figures && cols != self.cols)
            || self.is_repeated_by(row)
            || is_bold(region, row);
        is_full && is_set_off && row.own().all(is_word) && !self.is_like_data(region, row)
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
            // As in `Count, Share, Count, Share`.
            let are_pairs = different.len() == 2
                && names.len() > 3
                && names.windows(3).all(|it| it[0].text == it[2].text);
            return !names.is_empty() && (names_most || are_pairs);
        }
        let are_years = names.iter().all(|entry| entry.kind == Kind::Period);
        let is_lower_case = |row: Row| {
            let mut words = row.values().skip(1);
            words.any(|entry| region.text(entry).starts_with(char::is_lowercase))
        };
        !self.is_repeated_by(row)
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
