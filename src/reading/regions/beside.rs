//! Where a table starts beside another: after a blank column, with labels or rows of its own.

use foldhash::HashSet;

use crate::reading::sheet::Sheet;
use crate::table::{Dimension, Span, TextId};
use crate::values::{Kind, is_date};

/// How many rows tell what a group of columns holds.
const SAMPLE: usize = 500;
/// A column with more different words than this has labels, however often they come again.
const MOST_UNITS: usize = 6;

/// A table that has more rows than this above or below what is beside it is a table of its own.
const FEWEST_ALONE: usize = 6;

/// The columns at which a table starts beside another.
pub(super) fn starts(region: &Sheet) -> Vec<u32> {
    // A lone title or note may stand anywhere, so it does not fill a column.
    let mut is_filled = vec![false; region.right() as usize + 1];
    for row in region.rows().filter(|row| row.width() > 1) {
        for entry in row.own() {
            is_filled[entry.col() as usize] = true;
        }
    }
    let filled = (region.left()..=region.right()).filter(|&col| is_filled[col as usize]);
    let spans = Span::coalesce(filled.map(Span::one));
    if let Some(col) = spans.first().and_then(|&cols| late_start(region, cols)) {
        return vec![col];
    }
    if let [cols] = spans[..] {
        return repeats(region, cols);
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

/// Where a table touches another on its right, and has its header far down, beside that one's figures.
fn late_start(region: &Sheet, cols: Span) -> Option<u32> {
    let part = region.part(Dimension::Col, cols);
    let mut rows = part.rows().take(SAMPLE).filter(|row| row.width() > 1);
    let (mut edge, mut records) = (0, 0);
    while let Some(row) = rows.next() {
        let beyond = Vec::from_iter(row.own().filter(|it| it.col() > edge));
        if records <= FEWEST_ALONE {
            edge = edge.max(row.end());
            records += usize::from(row.has_figures());
        } else if beyond.len() > 1 {
            let is_header = row.has_figures() && beyond.iter().all(|it| it.kind == Kind::Word);
            let next = rows.next()?;
            let figures = next
                .own()
                .filter(|it| it.col() > edge && it.kind == Kind::Figure);
            return (is_header && figures.count() > 1).then_some(edge + 1);
        }
    }
    None
}

/// Where the same header starts again with no blank column before it, as in a list that is set in
/// several columns. The names of a cross-tab come again too, but never the first, that of its labels.
fn repeats(region: &Sheet, cols: Span) -> Vec<u32> {
    let rows = || region.rows().take(SAMPLE).filter(|row| row.width() > 3);
    let Some(header) = rows()
        .next()
        .filter(|row| row.start() == cols.first && !row.has_figures())
    else {
        return Vec::new();
    };
    let name = header.own().next().map(|it| it.text);
    let again = header.own().skip(1).filter(|it| Some(it.text) == name);
    let starts = Vec::from_iter(again.map(|it| it.col()));
    let width = starts.first().map_or(0, |col| col - cols.first);
    let is_even = width > 1
        && starts
            .iter()
            .copied()
            .eq((cols.first + width..=cols.last).step_by(width as usize));
    let has_words = |&start: &u32| {
        let is_word = |col| {
            rows()
                .skip(1)
                .take(3)
                .all(|row| row.at(col).is_some_and(|it| it.kind == Kind::Word))
        };
        (start..start + width).any(is_word)
    };
    if is_even && starts.iter().all(has_words) {
        starts
    } else {
        Vec::new()
    }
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
    /// How many of those start with a word.
    labelled_figures: usize,
    /// Those that have several values, from the top.
    records: Vec<u32>,
    /// Whether its first column tells its rows apart, as names or dates do and units do not.
    has_labels: bool,
    /// Whether they are words, and no two are the same.
    has_unique_words: bool,
    /// The value of its first column in each of the `records`.
    keys: Vec<Option<TextId>>,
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
                strip.labelled_figures +=
                    usize::from(row.own().next().is_some_and(|it| it.kind == Kind::Word));
            }
            if row.width() > 1 {
                strip.records.push(row.number);
                firsts += usize::from(row.has_own(cols.first));
                let first = row.at(cols.first);
                strip.keys.push(first.map(|entry| entry.text));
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

    /// Whether it numbers its rows again, just as the table on its left does.
    fn repeats_the_keys_of(&self, left: &Strip) -> bool {
        let keys = self.keys.get(1..).unwrap_or_default();
        let distinct: HashSet<&TextId> = keys.iter().flatten().collect();
        keys.len() > 2 && distinct.len() == keys.len() && left.keys.get(1..) == Some(keys)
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
            // A small table in the margin has its labels in several columns, and ends long before the other.
            let below = left
                .rows_with_figures
                .iter()
                .filter(|&&row| row > bottom)
                .count();
            let is_in_margin =
                self.labelled_figures > 2 && below > self.records.len().max(FEWEST_ALONE);
            return starts_beside_data || is_in_margin || self.repeats_the_keys_of(left);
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
