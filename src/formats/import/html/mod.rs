//! Reading a web page: each `<table>` is a sheet, and spans are merges. Nothing is fetched or run.
//!
//! `page` follows the tags and collects the `tables`. For that, `css` applies the page's rules,
//! `element` works out what they mean for an element, and `shown` makes the text of a cell. `grid`
//! then gives the cells of one table their addresses.

mod around;
mod cell;
mod css;
mod element;
mod excel;
mod fields;
mod grid;
mod page;
mod shown;
mod tables;
mod tags;

use encoding_rs::{Encoding, UTF_8};
use foldhash::HashSet;
use html5gum::{Token, Tokenizer};

use super::input::Bytes;
use super::options::parse_encoding;
use super::workbook::{ReadSheet, Tab, Workbook, cut_short};
use super::{text, xml};
use crate::base::error::{Error, Result};
use crate::base::phrase::count;
use crate::base::progress::Progress;
use crate::table::Size;
use grid::HtmlGrid;
use tables::{GroupKind, RowGroup, WebPage};

/// A charset is sought in this many bytes of a page, or up to its first table if that is further.
const HEAD: usize = 1 << 16;
/// A longer caption is not used as the name of its table.
const LONGEST_NAME: usize = 80;

pub(super) struct HtmlBook {
    page: WebPage,
    tabs: Vec<Tab>,
    progress: Progress,
}

pub(super) fn open(bytes: &Bytes, given: Option<&'static Encoding>) -> Result<HtmlBook> {
    let (all, progress) = (bytes.all(), bytes.progress().clone());
    let encoding = given.or_else(|| charset(&all[..head_length(all)]));
    let page = page::read(&text::decode(all, encoding.unwrap_or(UTF_8))?, &progress)?;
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
    Ok(HtmlBook {
        page,
        tabs,
        progress,
    })
}

fn head_length(page: &[u8]) -> usize {
    let is_table = |&at: &usize| {
        page[at..]
            .get(..6)
            .is_some_and(|tag| tag.eq_ignore_ascii_case(b"<table"))
    };
    let first_table = memchr::memchr_iter(b'<', page).find(is_table);
    first_table.unwrap_or(0).max(HEAD).min(page.len())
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
    // The tag was readable byte by byte, so a claim of UTF-16 is wrong and is taken as UTF-8.
    in_meta
        .map(Encoding::output_encoding)
        .or_else(|| xml::declared_encoding(head))
}

impl Workbook for HtmlBook {
    fn tabs(&self) -> &[Tab] {
        &self.tabs
    }

    fn read(&mut self, index: usize) -> Result<ReadSheet> {
        let table = &self.page.tables[index];
        // The first head is shown on top and the first foot at the bottom, wherever they are written.
        let mut groups: Vec<&RowGroup> = table.groups.iter().collect();
        if let Some(head) = groups
            .iter()
            .position(|group| group.part == GroupKind::Head)
        {
            groups[..=head].rotate_right(1);
        }
        if let Some(foot) = groups
            .iter()
            .position(|group| group.part == GroupKind::Foot)
        {
            groups[foot..].rotate_left(1);
        }
        let mut grid = HtmlGrid::new(&self.page, table);
        for group in groups {
            grid.add(group, &self.progress)?;
        }
        let mut content = grid.finish();
        content.page_text = around::text_around(&self.page, index);
        if table.hidden_cells > 0 {
            let cells = count(table.hidden_cells, "cell");
            content
                .warnings
                .push(format!("did not import {cells} that the page keeps hidden"));
        }
        if !table.is_closed {
            content
                .doubts
                .push(cut_short("the page ends inside this table", &content));
        }
        Ok(content)
    }

    fn edge(&self) -> Option<Size> {
        None
    }
}
