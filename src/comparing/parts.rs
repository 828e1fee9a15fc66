//! Which table of one sheet stands for which of the other, and where the header of each is.
//!
//! Each sheet is read on its own, and the two readings may disagree. That may make the changes less
//! well told, but none is missed: every cell is in the header, the body or the texts of some part.

use foldhash::HashSet;

use super::side::FileSide;
use crate::pairing::bare;
use crate::reading::{Block, ColumnRole};
use crate::table::{Cell, Rect, Span};

/// A header is looked for no further than this below the top of the table.
const ROWS_SEARCHED: u32 = 4;
/// A sheet with more tables is compared only as a whole.
const MOST_TABLES: usize = 100;

/// A table with its title and notes, or a whole sheet.
#[derive(Default)]
pub(super) struct ComparedPart {
    pub(super) header: Option<Span>,
    /// The rows of the body that are not blank.
    pub(super) rows: Vec<u32>,
    /// The rows of the title and the notes, each with its text.
    pub(super) texts: Vec<(u32, String)>,
    /// Those with a name or a value in the body.
    pub(super) columns: Vec<PartColumn>,
    /// `None` for the part that stands for a table which is not there.
    pub(super) region: Option<Rect>,
}

pub(super) struct PartColumn {
    pub(super) number: u32,
    pub(super) name: String,
    pub(super) is_label: bool,
}

/// Where a part is, before its rows are listed.
#[derive(Clone, Copy)]
struct PartBounds<'a> {
    side: &'a FileSide,
    table: Option<&'a Block>,
    region: Rect,
    header: Option<Span>,
    /// From the header to the last row of data.
    rows: Span,
    /// Whether its names are those of the reading, which spreads a name over the columns of its
    /// group. That needs the readings of both sheets to have found the header.
    is_as_read: bool,
}

/// The ways to pair the parts of two sheets: table by table if there are several, as a whole, and as
/// a whole with the header where the old sheet has it, if the new one's seems to be elsewhere.
pub(super) fn ways_to_pair(old: &FileSide, new: &FileSide) -> Vec<Vec<[ComparedPart; 2]>> {
    let parts = |bounds: [Option<PartBounds>; 2]| match bounds {
        [Some(old), Some(new)] => with_one_header(old, new).map(PartBounds::into_part),
        bounds => bounds.map(|part| part.map(PartBounds::into_part).unwrap_or_default()),
    };
    let whole = [PartBounds::of_sheet(old), PartBounds::of_sheet(new)];
    let ways = table_by_table(old, new).into_iter().chain([vec![whole]]);
    let mut ways = Vec::from_iter(ways.map(|bounds| bounds.into_iter().map(parts).collect()));
    if let [Some(old), Some(new)] = whole
        && let Some(header) = old
            .header
            .filter(|it| new.header != Some(*it) && it.last <= new.region.rows.last)
        && !new.side.is_read_in_part
    {
        let rows = Span::between(header.first, new.rows.last.max(header.last));
        let new = PartBounds {
            header: Some(header),
            rows,
            is_as_read: false,
            ..new
        };
        let old = PartBounds {
            is_as_read: false,
            ..old
        };
        ways.push(vec![[old, new].map(PartBounds::into_part)]);
    }
    ways
}

/// Tables go by their names and titles, and else by their order. `None` unless a sheet has several.
fn table_by_table<'a>(
    old: &'a FileSide,
    new: &'a FileSide,
) -> Option<Vec<[Option<PartBounds<'a>>; 2]>> {
    let bounds = |side: &'a FileSide| {
        let bounds = side.tables.iter().map(|it| PartBounds::of_table(side, it));
        (!side.is_read_in_part && cover_all(side)).then(|| Vec::from_iter(bounds))
    };
    let (old, new) = (bounds(old)?, bounds(new)?);
    if !(2..=MOST_TABLES).contains(&old.len().max(new.len())) {
        return None;
    }
    let title = |part: &PartBounds| {
        Vec::from_iter(
            part.table
                .iter()
                .flat_map(|it| &it.title)
                .map(|it| bare(&it.1)),
        )
    };
    let mut partners = vec![None; new.len()];
    let mut is_free = vec![true; old.len()];
    let is_same = |round: u8, a: &PartBounds, b: &PartBounds| match round {
        0 => a.shares_names_with(b) && title(a) == title(b),
        1 => a.shares_names_with(b),
        _ => old.len() == new.len(),
    };
    for round in 0..3 {
        for (part, partner) in new.iter().zip(&mut partners).filter(|(_, it)| it.is_none()) {
            *partner = (0..old.len()).find(|&at| is_free[at] && is_same(round, &old[at], part));
            if let Some(at) = *partner {
                is_free[at] = false;
            }
        }
    }
    let pairs = new
        .iter()
        .zip(partners)
        .map(|(&part, at)| [at.map(|at| old[at]), Some(part)]);
    let gone = old
        .iter()
        .zip(is_free)
        .filter(|it| it.1)
        .map(|(&part, _)| [Some(part), None]);
    Some(pairs.chain(gone).collect())
}

/// Whether each filled cell is in the region of just one table.
fn cover_all(side: &FileSide) -> bool {
    let filled = |rect: Rect| {
        let inside = side.used.rect().and_then(|used| used.overlap(rect));
        let cells = inside.into_iter().flat_map(Rect::cells);
        cells
            .filter(|cell| side.is_filled(cell.row, cell.col))
            .count()
    };
    let in_regions: usize = side.tables.iter().map(|it| filled(it.region)).sum();
    in_regions == side.used.rect().map_or(0, filled)
}

/// Makes two readings agree on the header, so that a different guess is not reported as a change.
///
/// If they disagree, each sheet is searched for the other's header, and where it is found that is the
/// header. Failing that, both are compared without a header if one has none, or if one's header is a
/// row of data in the other.
fn with_one_header<'a>(old: PartBounds<'a>, new: PartBounds<'a>) -> [PartBounds<'a>; 2] {
    let height = |part: &PartBounds| part.header.map(Span::len);
    if height(&old) == height(&new) && old.shares_names_with(&new) {
        return [old, new];
    }
    let found = new.with_header_of(&old).map(|new| [old, new]);
    if let Some(bounds) = found.or_else(|| Some([old.with_header_of(&new)?, new])) {
        return bounds.map(|part| PartBounds {
            is_as_read: false,
            ..part
        });
    }
    let is_data = old.header.is_none()
        || new.header.is_none()
        || old.has_as_data(&new)
        || new.has_as_data(&old);
    [old, new].map(|part| PartBounds {
        header: part.header.filter(|_| !is_data),
        ..part
    })
}

impl<'a> PartBounds<'a> {
    fn of_table(side: &'a FileSide, table: &'a Block) -> PartBounds<'a> {
        let used = side.used.rect();
        PartBounds {
            side,
            table: Some(table),
            region: used
                .and_then(|it| it.overlap(table.region))
                .unwrap_or(table.area),
            header: table.header,
            rows: table.area.rows,
            is_as_read: true,
        }
    }

    /// The whole sheet, under the header of its first table.
    fn of_sheet(side: &'a FileSide) -> Option<PartBounds<'a>> {
        let (region, table) = (side.used.rect()?, side.tables.first());
        let rows = side.tables.iter().map(|it| it.area.rows).reduce(Span::hull);
        let mut rows = rows.unwrap_or(region.rows);
        if side.is_read_in_part {
            rows.last = region.rows.last;
        }
        let header = table
            .and_then(|it| it.header)
            .filter(|it| it.first == rows.first);
        Some(PartBounds {
            side,
            table,
            region,
            header,
            rows,
            is_as_read: true,
        })
    }

    /// What some rows have in each column of the region.
    fn texts_in(&self, rows: Span) -> impl Iterator<Item = String> {
        let cells = move |col| rows.iter().map(move |row| Cell { row, col });
        self.region
            .cols
            .iter()
            .map(move |col| self.side.words(cells(col)).join(" / "))
    }

    fn names_in(&self, rows: Option<Span>) -> HashSet<String> {
        let names = rows.into_iter().flat_map(|rows| self.texts_in(rows));
        names
            .filter(|name| !name.is_empty())
            .map(|name| bare(&name))
            .collect()
    }

    fn shares_names_with(&self, other: &PartBounds) -> bool {
        share_half(&self.names_in(self.header), &other.names_in(other.header))
    }

    fn with_header_of(&self, other: &PartBounds) -> Option<PartBounds<'a>> {
        let (height, wanted) = (other.header?.len(), other.names_in(other.header));
        let last = self
            .region
            .rows
            .last
            .min(self.rows.first + ROWS_SEARCHED + height);
        let firsts = self.region.rows.first..=last.checked_sub(height - 1)?;
        let spans = firsts.map(|first| Span::between(first, first + height - 1));
        let found = spans.map(|rows| (rows, self.names_in(Some(rows))));
        let fitting = found
            .filter(|(_, names)| names.len() * 2 >= wanted.len() && share_half(names, &wanted));
        let (header, _) = fitting
            .rev()
            .max_by_key(|(_, names)| names.intersection(&wanted).count())?;
        // Data would not stand above a header.
        let is_full = |row: u32| {
            self.texts_in(Span::one(row))
                .filter(|it| !it.is_empty())
                .count()
                >= wanted.len()
        };
        let is_under_data =
            wanted.len() > 1 && header.first > self.rows.first && is_full(header.first - 1);
        (!is_under_data).then(|| PartBounds {
            header: Some(header),
            rows: Span::between(header.first, self.rows.last.max(header.last)),
            ..*self
        })
    }

    /// Whether a row of its body is the first of the other's header.
    fn has_as_data(&self, other: &PartBounds) -> bool {
        let (Some(own), Some(header)) = (self.header, other.header) else {
            return false;
        };
        let cols = || self.region.cols.iter().zip(other.region.cols.iter());
        let is_it = |row| {
            cols().all(|(col, its)| self.side.text(row, col) == other.side.text(header.first, its))
        };
        (own.last + 1..=self.rows.last).any(is_it)
    }

    fn into_part(self) -> ComparedPart {
        let (side, cols) = (self.side, self.region.cols);
        let (mut rows, mut texts) = (Vec::new(), Vec::new());
        let filled_cols: Vec<u32> = cols
            .iter()
            .filter(|&col| !side.column(col).contents.is_empty())
            .collect();
        for row in self.region.rows.iter() {
            let is_header = self.header.is_some_and(|it| it.contains(row));
            if is_header || !filled_cols.iter().any(|&col| side.is_filled(row, col)) {
                continue;
            }
            if !self.rows.contains(row) {
                let words = side.words(cols.iter().map(|col| Cell { row, col }));
                if words.len() == 1 || (row < self.rows.first && self.header.is_some()) {
                    texts.push((row, words.join("  ")));
                    continue;
                }
            }
            rows.push(row);
        }
        let mut names = Vec::from_iter(self.header.into_iter().flat_map(|it| self.texts_in(it)));
        names.resize(cols.len() as usize, String::new());
        let column = |(number, own_name): (u32, String)| {
            let known = self.table.and_then(|it| it.column(number));
            let is_as_read = self.is_as_read && self.header.is_some_and(|it| it.len() > 1);
            let name = match known.filter(|it| is_as_read && !it.names.is_empty()) {
                Some(known) => known.names.join(" / "),
                None => own_name,
            };
            let is_label = known.is_some_and(|it| it.role == ColumnRole::Labels);
            let has_values = || {
                filled_cols.binary_search(&number).is_ok()
                    && rows.iter().any(|&row| side.is_filled(row, number))
            };
            (!name.is_empty() || has_values()).then_some(PartColumn {
                number,
                name,
                is_label,
            })
        };
        let columns = cols.iter().zip(names).filter_map(column).collect();
        ComparedPart {
            header: self.header,
            rows,
            texts,
            columns,
            region: Some(self.region),
        }
    }
}

/// Whether at least half of the smaller set is in the other.
fn share_half(one: &HashSet<String>, other: &HashSet<String>) -> bool {
    let shared = one.intersection(other).count();
    shared > 0 && shared * 2 >= one.len().min(other.len())
}
