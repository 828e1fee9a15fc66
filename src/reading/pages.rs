//! A table that was printed on several pages, each of which says its header and its title again.

use super::{Block, Corrections, Reading, RowRole};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::table::Table;

const PAGE: [&str; 4] = ["page", "seite", "página", "pagina"];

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
        // A footer that every page has is no heading.
        let has_footers = pages
            .iter()
            .all(|it| it.role(it.area.rows.last + 1) == RowRole::Note);
        let stranded = pages
            .windows(2)
            .filter_map(|it| stranded_heading(&it[0], &it[1]));
        for row in stranded.filter(|_| !has_footers) {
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

/// A heading at the foot of a page is read as a note, since its rows are on the `next`. It is known
/// by standing just below the data, on a page with headings, where the next starts without one.
fn stranded_heading(page: &Block, next: &Block) -> Option<u32> {
    let row = page.area.rows.last + 1;
    let is_stranded = page.rows_that_are(RowRole::Note) == [row]
        && !page.rows_that_are(RowRole::Heading).is_empty()
        && next.role(next.body()?.first) != RowRole::Heading;
    is_stranded.then_some(row)
}

fn is_page_of(first: &Block, page: &Block) -> bool {
    let [names, own_names] = [first, page].map(|block| {
        let columns = block.columns.iter();
        columns.map(|it| (it.number, &it.names))
    });
    let title = Vec::from_iter(first.title.iter().map(|it| before_page_number(&it.1)));
    names.eq(own_names)
        && page
            .title
            .iter()
            .all(|it| title.contains(&before_page_number(&it.1)))
}

/// The words of a line of the title, up to any `Page 2 of 7`.
fn before_page_number(line: &str) -> Vec<&str> {
    let is_page = |word: &str| PAGE.contains(&&*word.trim_end_matches(':').to_lowercase());
    line.split(' ').take_while(|it| !is_page(it)).collect()
}
