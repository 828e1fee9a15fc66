//! One table of a sheet, as plain data: where its parts are, and what each line is for.

use std::collections::BTreeSet;
use std::fmt;

use strum::IntoStaticStr;

use crate::base::doubt::Doubt;
use crate::table::{Cell, Dimension, Rect, Span};

#[derive(Debug, Clone)]
pub(crate) struct Block {
    /// The table with its title and its notes. A sheet with one table has one region.
    pub(crate) region: Rect,
    /// From the header to the last row of data, without what stands beside it.
    pub(crate) area: Rect,
    /// `None` if the first row is data.
    pub(crate) header: Option<Span>,
    /// Each row above the header, with its text.
    pub(crate) title: Vec<(u32, String)>,
    /// The role of each row of the region.
    pub(super) roles: Vec<RowRole>,
    /// Those that are not blank between the title and the notes, from the left.
    pub(crate) columns: Vec<Column>,
    /// The parts of the header in which each gap has the name on its left.
    pub(crate) spreads: Vec<Rect>,
    /// The rows that add up others or may do so, from the top, and then such columns.
    pub(crate) totals: Vec<Total>,
    /// The rows with figures that are not the sum of the rows nested under them.
    pub(crate) unsummed: Vec<Total>,
    /// The rows that say that they are only a part of another, as `of which` does.
    pub(crate) shares: Vec<u32>,
    /// Each row that is nested under another, with that one, from the top.
    pub(crate) parents: Vec<(u32, u32)>,
    /// The column whose labels nest in that way.
    pub(crate) nested_column: Option<u32>,
    /// By column from the left, and then from the top.
    pub(crate) groups: Vec<Group>,
    /// The cells that only end the label above them.
    pub(crate) wrapped: Vec<Cell>,
    /// The decimal mark of the figures that are written as text.
    pub(crate) point: char,
    /// The values such as `(1)` that point to a footnote, and are no negative numbers.
    pub(crate) footnotes: Vec<String>,
    /// Those about where the table, its header and its notes are.
    pub(crate) doubts: Vec<Doubt>,
    /// Those that matter only where rows without figures are kept, as by a plain `tidy`.
    pub(crate) plain_doubts: Vec<Doubt>,
    /// Those that matter only to a long form: of columns, levels and numbers.
    pub(crate) long_doubts: Vec<Doubt>,
}

/// Rows whose label in one column is given only once.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Group {
    pub(crate) label: Cell,
    pub(crate) rows: Span,
}

/// As a text, it is the word that `ROLE` has for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum RowRole {
    /// It is above the header.
    Title,
    Header,
    /// It says the header again, as at the top of each printed page.
    #[strum(serialize = "header")]
    RepeatedHeader,
    Data,
    /// It has a label and no figures, and stands over other rows.
    Heading,
    Total,
    /// It is a remark, most often below the last row of data.
    Note,
    #[strum(serialize = "")]
    Blank,
}

#[derive(Debug, Clone)]
pub(crate) struct Column {
    pub(crate) number: u32,
    pub(crate) role: ColumnRole,
    /// Its texts in the header, from the top. A name over a group of columns is one of each.
    pub(crate) names: Vec<String>,
    /// Whether its texts can be made plain numbers.
    pub(crate) numbers: Verdict,
}

/// As a text, it is the word that `ROLE` has for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr)]
pub(crate) enum ColumnRole {
    /// It says what its rows are: by words, or by years, dates, ranks or codes.
    #[strum(serialize = "label")]
    Labels,
    #[strum(serialize = "figure")]
    Figures,
    /// It has no name, and only letters such as `e` or `p` that qualify the figures on its left.
    #[strum(serialize = "flag")]
    Flags,
    /// It has remarks beside the table.
    #[strum(serialize = "note")]
    Note,
}

/// A row or a column that adds up others, or may do so.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Total {
    pub(crate) dimension: Dimension,
    pub(crate) line: u32,
    pub(crate) label: String,
    /// The lines that it adds up or should add up, if that can be told.
    pub(crate) parts: Vec<Span>,
    pub(crate) arithmetic: Arithmetic,
    pub(crate) evidence: Evidence,
    /// Whether a `ROLE` calls it a total.
    pub(crate) is_told: bool,
    /// Whether its parts fit in so many digits that no others are likely to be the real ones.
    pub(super) has_sure_parts: bool,
    /// Its figures that differ from the sum of their parts by more than rounding explains.
    pub(crate) misfits: Vec<Misfit>,
}

/// How a total comes from its parts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Sum,
    /// The first less the others, as a profit is.
    Difference,
    Mean,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Evidence {
    /// At least one of its figures is the sum of its parts.
    AddsUp,
    /// A `ROLE` calls it a total, or it shares the name `Total` with a column that adds up.
    Told,
    /// It looks like a total by its label or its size, and none of its figures adds up.
    Named,
    /// It may as well be data, and has that role.
    Unsure,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Misfit {
    pub(crate) cell: Cell,
    pub(crate) figure: f64,
    /// The figure less the sum of its parts.
    pub(crate) difference: f64,
}

impl Total {
    /// Whether it has the role of a total. A difference is checked as a total is, and stays data.
    pub(crate) fn is_sure(&self) -> bool {
        self.evidence != Evidence::Unsure && self.arithmetic != Arithmetic::Difference
    }

    /// From the first of its parts to the last.
    pub(crate) fn reach(&self) -> Option<Span> {
        self.parts.iter().copied().reduce(Span::hull)
    }
}

/// `is 50 more than its parts`.
impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let way = if self.difference > 0.0 {
            "more"
        } else {
            "less"
        };
        write!(f, "is {} {way} than its parts", self.difference.abs())
    }
}

impl Block {
    /// A table of which only the rows are known.
    pub(super) fn of_rows(region: Rect, rows: Span, roles: Vec<RowRole>) -> Block {
        Block {
            region,
            area: region.with(Dimension::Row, rows),
            header: None,
            title: Vec::new(),
            roles,
            columns: Vec::new(),
            spreads: Vec::new(),
            totals: Vec::new(),
            unsummed: Vec::new(),
            shares: Vec::new(),
            parents: Vec::new(),
            nested_column: None,
            groups: Vec::new(),
            wrapped: Vec::new(),
            point: '.',
            footnotes: Vec::new(),
            doubts: Vec::new(),
            plain_doubts: Vec::new(),
            long_doubts: Vec::new(),
        }
    }

    pub(crate) fn all_doubts(&self) -> impl Iterator<Item = &Doubt> {
        self.doubts
            .iter()
            .chain(&self.plain_doubts)
            .chain(&self.long_doubts)
    }

    /// A row outside the region is blank.
    pub(crate) fn role(&self, row: u32) -> RowRole {
        let index = row.checked_sub(self.region.rows.first);
        let role = index.and_then(|index| self.roles.get(index as usize));
        role.copied().unwrap_or(RowRole::Blank)
    }

    /// From the top.
    pub(crate) fn rows_that_are(&self, role: RowRole) -> Vec<u32> {
        let rows = self.region.rows.iter();
        rows.filter(|&row| self.role(row) == role).collect()
    }

    /// From the left.
    pub(crate) fn columns_that_are(&self, role: ColumnRole) -> Vec<u32> {
        let columns = self.columns.iter().filter(|column| column.role == role);
        columns.map(|column| column.number).collect()
    }

    pub(crate) fn column(&self, col: u32) -> Option<&Column> {
        let index = self.columns.binary_search_by_key(&col, |it| it.number);
        self.columns.get(index.ok()?)
    }

    /// As `ROLE` has it, and empty for a blank column.
    pub(crate) fn role_of_column(&self, col: u32) -> &'static str {
        match self.total(Dimension::Col, col) {
            Some(_) => "total",
            None => self.column(col).map_or("", |column| column.role.into()),
        }
    }

    /// The row that `row` is under, the one that that is under, and so on.
    pub(crate) fn ancestors(&self, row: u32) -> impl Iterator<Item = u32> {
        let parent = |row: &u32| {
            let index = self.parents.binary_search_by_key(row, |it| it.0);
            index.ok().map(|index| self.parents[index].1)
        };
        std::iter::successors(parent(&row), parent)
    }

    /// The rows between the header and the notes.
    pub(crate) fn body(&self) -> Option<Span> {
        let first = self.header.map_or(self.area.rows.first, |it| it.last + 1);
        Span::new(first, self.area.rows.last)
    }

    pub(crate) fn total(&self, dimension: Dimension, line: u32) -> Option<&Total> {
        let order = |dimension: Dimension, line: u32| (dimension.pick(0, 1), line);
        let index = self
            .totals
            .binary_search_by_key(&order(dimension, line), |it| order(it.dimension, it.line));
        self.totals.get(index.ok()?)
    }
}

/// Whether a column holds numbers.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Verdict {
    /// Text, codes, or numbers that are plain already.
    Leave,
    /// Codes such as `007`, which `NUMBER` would take and spoil.
    Padded,
    /// With this decimal mark.
    Sure(char),
    Likely(Proviso),
}

/// What must be so for a column to be numbers.
#[derive(Debug, Clone, PartialEq, Default)]
pub(crate) struct Proviso {
    /// The decimal mark.
    pub(crate) point: char,
    /// These stand for no value.
    pub(crate) marks: BTreeSet<String>,
    /// `(12)` is negative.
    pub(crate) has_brackets: bool,
}
