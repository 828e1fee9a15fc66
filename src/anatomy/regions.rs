//! Cutting a sheet into regions that each hold one table at most, with its title and its notes.
//!
//! A blank line is no border by itself, since tables have blank rows between their sections and blank
//! columns between their groups. A table ends where another shows that it starts: by a header of its
//! own below the first, or by labels of its own beside it.

use foldhash::HashSet;

use super::header::is_series;
use super::sheet::{Entry, Row, Sheet};
use super::wording::{has_footnote_sign, is_aside};
use crate::table::{Dimension, Span, TextId};
use crate::values::{Kind, is_date};

/// How often a region is cut again the other way.
const MOST_DEPTH: usize = 6;
/// How far below a header its first figures may be, for its other tiers and a heading.
const MOST_ROWS_TO_FIGURES: usize = 6;
/// How many rows tell what a group of columns holds.
const SAMPLE: usize = 500;
/// A column with more different words than this has labels, however often they come again.
const MOST_UNITS: usize = 6;

pub(super) fn cut(sheet: &Sheet) -> Vec<Sheet> {
    let (mut open, mut done) = (vec![(sheet.clone(), 0)], Vec::new());
    while let Some((region, depth)) = open.pop() {
        let mut parts = split(&region, Dimension::Col, &starts_beside(&region));
        if parts.len() == 1 {
            parts = split(&region, Dimension::Row, &starts_below(&region));
        }
        if parts.len() == 1 || depth == MOST_DEPTH {
            done.extend(parts);
        } else {
            open.extend(parts.into_iter().map(|part| (part, depth + 1)));
        }
    }
    done
}

/// `starts` are the lines at which the second and later parts begin, ascending.
fn split(region: &Sheet, dimension: Dimension, starts: &[u32]) -> Vec<Sheet> {
    let mut first = dimension.pick(region.top(), region.left());
    let end = dimension.pick(region.bottom(), region.right()) + 1;
    let mut parts = Vec::new();
    for &next in starts.iter().chain([&end]) {
        parts.push(match Span::new(first, next - 1) {
            Some(lines) => region.part(dimension, lines),
            None => region.clone(),
        });
        first = next;
    }
    parts
}

/// The columns at which a table starts beside another.
fn starts_beside(region: &Sheet) -> Vec<u32> {
    // A lone title or note may stand anywhere, so it does not fill a column.
    let mut is_filled = vec![false; region.right() as usize + 1];
    for row in region.rows().filter(|row| row.width() > 1) {
        for entry in row.own() {
            is_filled[entry.col() as usize] = true;
        }
    }
    let filled = (region.left()..=region.right()).filter(|&col| is_filled[col as usize]);
    let spans = Span::coalesce(filled.map(Span::one));
    if spans.len() < 2 {
        return Vec::new();
    }
    let mut strips = spans.into_iter().map(|cols| Strip::of(region, cols));
    let (mut starts, mut left) = (Vec::new(), strips.next().unwrap_or_default());
    for strip in strips {
        if strip.is_apart_from(&left) {
            starts.push(strip.first_col);
            left = strip;
        } else {
            left.join(strip);
        }
    }
    starts
}

/// What the first rows of some columns hold, between two blank columns.
#[derive(Default)]
struct Strip {
    first_col: u32,
    width: u32,
    /// The rows that have a value here.
    rows: HashSet<u32>,
    /// Those of them that have a figure.
    rows_with_figures: HashSet<u32>,
    /// Those that have several values, from the top.
    records: Vec<u32>,
    /// Whether its first column tells its rows apart, as names or dates do and units do not.
    has_labels: bool,
    /// Whether they are words, and no two are the same.
    has_unique_words: bool,
    /// The first name of its header.
    first_name: Option<TextId>,
    /// Whether its first row of several values has only names.
    has_header: bool,
}

impl Strip {
    fn of(region: &Sheet, cols: Span) -> Strip {
        let part = region.part(Dimension::Col, cols);
        let mut strip = Strip {
            first_col: cols.first,
            width: cols.len(),
            ..Strip::default()
        };
        let (mut labels, mut firsts, mut labelled, mut words) = (HashSet::default(), 0, 0, 0);
        for row in part.between(1, region.top().saturating_add(SAMPLE as u32)) {
            strip.rows.insert(row.number);
            if row.own().any(|entry| entry.kind == Kind::Figure) {
                strip.rows_with_figures.insert(row.number);
            }
            if row.width() > 1 {
                strip.records.push(row.number);
                firsts += usize::from(row.has_own(cols.first));
                let first = row.at(cols.first);
                let label = first.filter(|it| matches!(it.kind, Kind::Word | Kind::Period));
                words += usize::from(
                    label.is_some_and(|it| it.kind == Kind::Word && !is_date(&part.text(it))),
                );
                labelled += usize::from(label.is_some());
                labels.extend(label.map(|entry| entry.text));
            }
        }
        let is_varied = labels.len() * 2 > firsts || labels.len() > MOST_UNITS;
        strip.has_labels = labels.len() > 1 && is_varied && labelled * 2 > firsts;
        let top = part.row(strip.records.first().map_or(0, |&row| row));
        strip.has_unique_words = words == firsts && labels.len() == firsts;
        strip.first_name = top.at(cols.first).map(|entry| entry.text);
        strip.has_header = top
            .own()
            .all(|it| matches!(it.kind, Kind::Word | Kind::Period));
        strip
    }

    fn join(&mut self, other: Strip) {
        self.width += other.width;
        self.rows.extend(other.rows);
        self.rows_with_figures.extend(other.rows_with_figures);
    }

    fn is_apart_from(&self, left: &Strip) -> bool {
        let [top, .., bottom] = self.records[..] else {
            return false;
        };
        let unmatched = self.records.iter().filter(|row| !left.rows.contains(row));
        let unmatched =
            unmatched.skip_while(|row| !self.rows_with_figures.contains(row) && !self.has_labels);
        let is_misplaced = unmatched.count() > 1.max(self.records.len() / 4);
        let starts_beside_data = self.has_header && left.rows_with_figures.contains(&top);
        if is_misplaced || left.width == 1 {
            return is_misplaced;
        }
        if !self.has_labels {
            return starts_beside_data;
        }
        let last_figures = |strip: &Strip| strip.rows_with_figures.iter().max().copied();
        if let Some((own_end, left_end)) = last_figures(self).zip(last_figures(left)) {
            // Where the rows match, it may as well be a group of columns that starts with a date or a kind.
            let is_named_alike = self.has_header && self.first_name == left.first_name;
            let has_own_key = left.has_labels && (self.has_unique_words || is_named_alike);
            return starts_beside_data || own_end != left_end || has_own_key;
        }
        // Of two lists of text, one must end well before the other. A last row may just lack a group.
        let left_bottom = last_figures(left)
            .or(left.records.last().copied())
            .unwrap_or(bottom);
        let is_solid = self.records.len() as u32 == bottom - top + 1;
        let is_shorter = is_solid && bottom + 1 < left_bottom;
        starts_beside_data || (bottom > left_bottom && !left.rows.contains(&bottom)) || is_shorter
    }
}

/// The rows at which a table, or its title, starts below another.
fn starts_below(region: &Sheet) -> Vec<u32> {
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
