//! A table that was printed on several pages, each of which says its header and its title again.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::{Block, Corrections, Reading, RowRole};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::table::Table;

impl Reading {
    /// If its tables are such pages, the sheet as one table, in which the later titles are notes.
    /// `point` is the decimal mark, if that is known.
    pub(crate) fn pages_joined(
        &self,
        table: &Table,
        point: Option<char>,
        progress: &Progress,
    ) -> Result<Option<Reading>> {
        let pages = &self.tables;
        let are_pages = pages.len() > 1 && pages.iter().all(|it| is_page_of(&pages[0], it));
        let Some(header) = pages.first().and_then(|it| it.header).filter(|_| are_pages) else {
            return Ok(None);
        };
        let mut known = Corrections::of(table).with_only_header(header);
        for page in pages {
            for row in page.region.rows.iter().filter(|&row| row > header.last) {
                match page.role(row) {
                    RowRole::Title | RowRole::Note => known.pin_row(row, RowRole::Note),
                    RowRole::Header => known.pin_row(row, RowRole::Header),
                    _ => {}
                }
            }
        }
        for row in pages
            .windows(2)
            .filter_map(|it| stranded_heading(table, &it[0], &it[1]))
        {
            known.pin_row(row, RowRole::Heading);
        }
        let mut whole = Reading::with(table, &known.with_point(point), progress)?;
        // Pinned rows raise no doubts, but those of each page still stand.
        for block in &mut whole.tables {
            block.doubts = Vec::from_iter(pages.iter().flat_map(|it| it.doubts.clone()));
            block.plain_doubts =
                Vec::from_iter(pages.iter().flat_map(|it| it.plain_doubts.clone()));
        }
        Ok(Some(whole))
    }
}

/// A heading at the foot of a page is read as a note, since its rows are on the `next`. It starts with
/// the same word as another heading, as `Property: Pine` may, or a total on that page names it.
fn stranded_heading(table: &Table, page: &Block, next: &Block) -> Option<u32> {
    let (row, col) = (page.area.rows.last + 1, page.area.cols.first);
    let (text, headings) = (table.text(row, col), page.rows_that_are(RowRole::Heading));
    let starts_alike = |&it: &u32| table.text(it, col).split(' ').next() == text.split(' ').next();
    let is_named = next.totals.iter().any(|it| it.label.contains(&text));
    let is_note = page.role(row) == RowRole::Note && !text.is_empty();
    (is_note && (is_named || headings.iter().any(starts_alike))).then_some(row)
}

fn is_page_of(first: &Block, page: &Block) -> bool {
    let [names, own_names] = [first, page].map(|block| {
        let columns = block.columns.iter();
        columns.map(|it| (it.number, &it.names))
    });
    let title = Vec::from_iter(first.title.iter().map(|it| without_page_number(&it.1)));
    names.eq(own_names)
        && page
            .title
            .iter()
            .all(|it| title.contains(&without_page_number(&it.1)))
}

/// A line of the title without any `Page 2 of 7`.
fn without_page_number(line: &str) -> Cow<'_, str> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?i)(page|seite|p[aá]gina):? *[0-9]+( *(of|von|de|di|sur|/) *[0-9]+)?";
        Regex::new(pattern).expect("the pattern is well formed")
    });
    NUMBER.replace(line, "")
}
