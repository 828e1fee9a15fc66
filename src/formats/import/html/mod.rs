//! Reading a web page: each `<table>` is a sheet, and spans are merges. Nothing is fetched or run.
//!
//! `page` follows the tags and collects the tables, with `look` for what is hidden and `shown` for
//! the text of a cell. Here their cells find their addresses.

mod look;
mod page;
mod shown;
mod tags;

use encoding_rs::{Encoding, UTF_8};
use foldhash::HashSet;
use html5gum::{Token, Tokenizer};

use super::cells::Cells;
use super::formats::Formats;
use super::input::Bytes;
use super::options::parse_encoding;
use super::workbook::{Content, Tab, Workbook};
use super::{text, xml};
use crate::base::error::{Error, Result};
use crate::base::phrase::count;
use crate::base::progress::Progress;
use crate::table::{Cell, Dimension, EditError, Rect, Size, Span};
use page::{Group, Item, Page, Part};

/// How far into a page its charset is sought.
const HEAD: usize = 1 << 16;
/// A longer caption is no name.
const LONGEST_NAME: usize = 80;

pub(super) struct Book {
    page: Page,
    tabs: Vec<Tab>,
    progress: Progress,
}

pub(super) fn open(bytes: &Bytes, given: Option<&'static Encoding>) -> Result<Book> {
    let (all, progress) = (bytes.all(), bytes.progress().clone());
    let encoding = given.or_else(|| charset(&all[..all.len().min(HEAD)]));
    let page = Page::read(&text::decode(all, encoding.unwrap_or(UTF_8))?, &progress)?;
    if page.tables.is_empty() {
        return Err(Error::new("it is a web page with no table in it").with_hint(
            "if it was a download, it may be the site's error or login page; if it has a folder beside it, import a sheet's page from there",
        ));
    }
    let (mut tabs, mut names) = (Vec::new(), HashSet::default());
    for (table, number) in page.tables.iter().zip(1..) {
        let caption = table.caption.replace('\n', " ");
        // A caption of digits would be taken for the number of another table.
        let is_name = (1..=LONGEST_NAME).contains(&caption.chars().count())
            && caption.parse::<usize>().is_err()
            && names.insert(caption.clone());
        tabs.push(Tab {
            name: if is_name {
                caption
            } else {
                format!("Table {number}")
            },
            visible: !table.is_hidden,
            has_cells: !table.groups.is_empty(),
        });
    }
    Ok(Book {
        page,
        tabs,
        progress,
    })
}

/// The encoding that a `<meta>` names, or else an XML declaration.
fn charset(head: &[u8]) -> Option<&'static Encoding> {
    let in_meta = Tokenizer::new(head).flatten().find_map(|token| {
        let Token::StartTag(tag) = token else {
            return None;
        };
        let content = tags::attribute(&tag, "content").map(str::to_ascii_lowercase);
        let in_content = || {
            content
                .as_deref()?
                .split("charset")
                .nth(1)?
                .split(';')
                .next()
        };
        let label = tags::attribute(&tag, "charset").or_else(in_content)?;
        let encoding = parse_encoding(label.trim_matches([' ', '=', '"', '\''])).ok();
        encoding.filter(|_| tag.name == b"meta")
    });
    // UTF-16 that can be read as bytes is no UTF-16, whatever it declares.
    in_meta
        .map(Encoding::output_encoding)
        .or_else(|| xml::declared_encoding(head))
}

impl Workbook for Book {
    fn tabs(&self) -> &[Tab] {
        &self.tabs
    }

    fn read(&mut self, index: usize) -> Result<Content> {
        let table = &self.page.tables[index];
        // The first head is shown on top and the first foot at the bottom, wherever they are written.
        let mut groups: Vec<&Group> = table.groups.iter().collect();
        if let Some(head) = groups.iter().position(|group| group.part == Part::Head) {
            groups[..=head].rotate_right(1);
        }
        if let Some(foot) = groups.iter().position(|group| group.part == Part::Foot) {
            groups[foot..].rotate_left(1);
        }
        let mut grid = Grid::default();
        for group in groups {
            grid.add(group, &self.page.texts, &self.progress)?;
        }
        let mut content = grid.cells.finish(&Formats::default());
        if table.hidden_cells > 0 {
            let cells = count(table.hidden_cells, "cell");
            content
                .warnings
                .push(format!("left behind: {cells} that the page keeps hidden"));
        }
        if let Some(first) = grid.joined_numbers.first() {
            let cells = count(grid.joined_numbers.len(), "cell");
            content.warnings.push(format!(
                "raised or struck-out digits have run into the number beside them in {cells} (the first is {first}); correct that with SET"
            ));
        }
        if !table.is_closed {
            content
                .warnings
                .push("the page ends inside this table, so it may be cut short".into());
        }
        Ok(content)
    }

    fn edge(&self) -> Option<Size> {
        None
    }
}

/// A table being laid out, row by row.
#[derive(Default)]
struct Grid {
    cells: Cells,
    row: u32,
    /// For each column from 1, the last row that a span from above covers.
    covered: Vec<u32>,
    merged_cells: u64,
    /// The cells in which two numbers have become one.
    joined_numbers: Vec<Cell>,
}

impl Grid {
    fn add(&mut self, group: &Group, texts: &str, progress: &Progress) -> Result<()> {
        let last_row = self.row + group.rows;
        let mut col: u32 = 1;
        for item in &group.items {
            match *item {
                Item::Row { is_hidden } => {
                    progress.check()?;
                    (self.row, col) = (self.row + 1, 1);
                    if is_hidden {
                        self.cells.hide(Dimension::Row, Span::one(self.row));
                    }
                }
                Item::Cell {
                    start,
                    end,
                    rows,
                    cols,
                    joins_numbers,
                } => {
                    while self.is_covered(col) {
                        col += 1;
                    }
                    let cell = Cell { row: self.row, col };
                    self.cells
                        .add_untyped(cell, &texts[start as usize..end as usize])?;
                    if joins_numbers {
                        self.joined_numbers.push(cell);
                    }
                    // No span leaves its group, and one of 0 runs to the group's end.
                    let bottom = match rows {
                        0 => last_row,
                        _ => last_row.min(self.row + u32::from(rows) - 1),
                    };
                    self.span(cell, bottom, cols.into())?;
                    col = col.saturating_add(cols.into());
                }
            }
        }
        Ok(())
    }

    fn is_covered(&self, col: u32) -> bool {
        self.covered
            .get(col as usize)
            .is_some_and(|&last| last >= self.row)
    }

    /// A span that runs into one from above stops there, so that neither hides the other's value.
    fn span(&mut self, cell: Cell, bottom: u32, cols: u32) -> Result<()> {
        if !Size::MAX.holds(cell) {
            return Ok(());
        }
        let mut right = cell.col;
        while right < Size::MAX.cols.min(cell.col + cols - 1) && !self.is_covered(right + 1) {
            right += 1;
        }
        let rect = Rect {
            rows: Span::between(cell.row, bottom.min(Size::MAX.rows)),
            cols: Span::between(cell.col, right),
        };
        if rect.area() > 1 {
            self.merged_cells += rect.area();
            EditError::check_cells(self.merged_cells)?;
            self.covered
                .resize(self.covered.len().max(right as usize + 1), 0);
            self.covered[cell.col as usize..=right as usize].fill(bottom);
            self.cells.merge(rect)?;
        }
        Ok(())
    }
}
