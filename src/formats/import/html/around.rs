//! The text of a page outside one of its tables, in which `TITLE` looks for a month or a name.

use std::sync::Arc;

use super::tables::{TableItem, WebPage};

/// The session stores this text, so no more of it is kept than this many lines, each of at most
/// this many bytes.
const MOST_LINES: usize = 500;
const LONGEST_LINE: usize = 1000;

/// The lines around the table at `index`, with those first that are most surely about it: its
/// caption, what stands between it and the table before, the rest of the page's text, its
/// `<title>`, and the cells of its other tables.
pub(super) fn text_around(page: &WebPage, index: usize) -> Arc<str> {
    let own = &page.tables[index];
    // Of a long run of text, such as a menu, the end is nearest to the table.
    let surplus = own.lead.lines().count().saturating_sub(MOST_LINES / 2);
    let others = (page.tables.iter().enumerate()).filter(|&(other, _)| other != index);
    let others = others.map(|(_, table)| table);
    let shown = others.clone().filter(|table| !table.is_hidden);
    let items = shown.flat_map(|it| &it.groups).flat_map(|it| &it.items);
    let cells = items.filter_map(|item| match *item {
        TableItem::Cell { text, .. } => Some(page.texts.get(text as usize)?.0),
        TableItem::Row { .. } => None,
    });
    let texts = others.map(|table| &*table.lead);
    let texts = texts.chain([&*page.closing, &*page.title]).chain(cells);
    let lines = (own.caption.lines())
        .chain(own.lead.lines().skip(surplus))
        .chain(texts.take(2 * MOST_LINES).flat_map(str::lines));
    let lines = lines.map(str::trim).filter(|line| !line.is_empty());
    let lines = lines.filter(|line| line.len() <= LONGEST_LINE);
    Vec::from_iter(lines.take(MOST_LINES)).join("\n").into()
}
