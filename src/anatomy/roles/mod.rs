//! What each column of a table and each row below its header is for.

mod columns;
mod totals;

use super::sheet::{Entry, Row, Sheet};
use crate::table::Span;
use crate::values::Kind;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum RowRole {
    /// It is above the header.
    Title,
    Header,
    /// It looks like more of a header that was given without it, as a row of units does.
    Units,
    RepeatedHeader,
    Data,
    /// It has one text and nothing else, among the data.
    Heading,
    Total,
    /// It may be a total, and may be data.
    Unsure,
    /// It is below the last row of data.
    Note,
    Blank,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ColumnRole {
    /// It says what its rows are: by words, or by years, dates, ranks or codes.
    Labels,
    Figures,
    /// It has no name, and only letters such as `e` or `p` that qualify the figures on its left.
    Flags,
    /// It is mostly empty, and stands apart at the right.
    Aside,
    Blank,
}

/// The header and the data of a table.
#[derive(Clone, Copy)]
pub(super) struct Parts<'a> {
    pub(super) sheet: &'a Sheet,
    pub(super) header: Option<Span>,
    pub(super) body: Option<Span>,
}

impl<'a> Parts<'a> {
    fn rows(self) -> impl DoubleEndedIterator<Item = Row<'a>> + Clone {
        let body = self.body.into_iter();
        body.flat_map(|rows| self.sheet.within(rows))
    }

    fn header_rows(self) -> impl Iterator<Item = Row<'a>> + Clone {
        let header = self.header.into_iter();
        header.flat_map(|rows| self.sheet.within(rows))
    }

    /// The texts above a column, from the top, without repeats.
    pub(super) fn names(self, col: u32) -> Vec<String> {
        let entries = self.header_rows().filter_map(|row| row.at(col));
        let mut names: Vec<String> = entries
            .map(|it| self.sheet.text(it).trim().into())
            .collect();
        names.dedup();
        names
    }

    /// Whether it says the names of the header again, as at the top of each printed page.
    pub(super) fn repeats_header(self, row: Row) -> bool {
        self.header_rows().any(|names| {
            let is_same = |entry: &Entry| {
                let name = names.at(entry.col());
                name.is_some_and(|name| name.text == entry.text)
            };
            let same = row.values().filter(is_same).count();
            let has_words = || {
                row.values()
                    .filter(is_same)
                    .any(|it| it.kind != Kind::Figure)
            };
            same > 1 && same + 1 >= row.width() && same * 2 >= names.width() && has_words()
        })
    }
}
