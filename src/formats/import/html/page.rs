//! Collecting a page's tables from its tags.
//!
//! The tokenizer is the standard's. In place of a full tree, which takes some thirty times the page's
//! size, only the open elements are held. Tags that may be left out are implied as the
//! standard has it for tables. A table inside a cell is a table of its own, and none of the cell's text.

use foldhash::HashMap;
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::cell::HtmlCell;
use super::css::{CssRules, Display, HtmlTree, Styler};
use super::element::{ElementRole, HtmlElement, TextSetting};
use super::excel;
use super::fields::{Choice, value_of_input};
use super::shown::{Seam, Shown};
use super::tables::{GroupKind, HtmlStyle, HtmlTable, RowGroup, TableItem, WebPage};
use super::tags::{attribute, is_block, is_table_part, is_void, span};
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::formats::import::package::MOST_SHEETS;
use crate::formats::scalar::Epoch;
use crate::formats::{HTML_COLS_SPANNED, HTML_ROWS_SPANNED};
use crate::table::{EditError, Size, Span};

/// Browsers nest no deeper. Past it, only the parts of a table count.
const DEEPEST: usize = 512;
const DEEPEST_TABLE: usize = 100;

pub(super) fn read(html: &str, progress: &Progress) -> Result<WebPage> {
    let rules = CssRules::of_page(html, progress)?;
    let tree = if rules.needs_all_elements {
        let styler = Styler::new(CssRules::default(), HtmlTree::of_all_elements());
        read_with(styler, html, progress)?.styler.tree.again()
    } else if rules.is_empty() {
        HtmlTree::default()
    } else {
        HtmlTree::of_open_elements()
    };
    Ok(read_with(Styler::new(rules, tree), html, progress)?.page)
}

fn read_with(styler: Styler, html: &str, progress: &Progress) -> Result<PageReader> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut reader = PageReader {
        styler,
        ..PageReader::default()
    };
    for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
        progress.check()?;
        match token {
            Token::StartTag(tag) => reader.start(&String::from_utf8_lossy(&tag.name), &tag)?,
            Token::EndTag(tag) => reader.end(&String::from_utf8_lossy(&tag.name))?,
            Token::String(text) => reader.text(&String::from_utf8_lossy(&text)),
            Token::Comment(text) if memchr::memmem::find(&text, b"<x:Date1904").is_some() => {
                reader.page.epoch = Epoch::Year1904;
            }
            _ => {}
        }
    }
    let unclosed = reader.tables.clone();
    reader.close_to(0)?;
    reader.page.closing = reader.outside.latest();
    for index in unclosed {
        reader.page.tables[index].is_closed = reader.has_ended;
    }
    Ok(reader)
}

/// In the order of [`HtmlElement::signs`].
#[derive(Clone, Copy)]
enum ElementEdge {
    Start,
    End,
}

#[derive(Default)]
struct PageReader {
    page: WebPage,
    styler: Styler,
    /// Whether it names a style sheet that is not in the page.
    has_outside_sheet: bool,
    /// The open elements, and the tables and the texts of cells among them, from the outside in.
    open: Vec<HtmlElement>,
    tables: Vec<usize>,
    texts: Vec<HtmlCell>,
    /// The text since the last table that is in no table.
    outside: Shown,
    /// The `<select>` that is open.
    choice: Option<Choice>,
    /// The index of each of the page's styles.
    styles: HashMap<HtmlStyle, u32>,
    /// How many `<template>`s it is in, which a browser does not show.
    templates: usize,
    items: u64,
    /// Whether the last token opened a `<pre>` or a `<textarea>`, whose first line end is not its text.
    is_after_pre: bool,
    has_ended: bool,
}

impl PageReader {
    fn start(&mut self, name: &str, tag: &StartTag<()>) -> Result<()> {
        self.templates += usize::from(name == "template");
        self.is_after_pre = matches!(name, "pre" | "textarea");
        if self.templates > 0 {
            return Ok(());
        }
        self.page.is_from_excel |= excel::is_sign_of_excel(name, tag);
        self.has_outside_sheet |= name == "link"
            && attribute(tag, "rel").is_some_and(|rel| rel.eq_ignore_ascii_case("stylesheet"));
        self.imply_body(name)?;
        match name {
            "table" => self.start_table(tag),
            _ if is_table_part(name) && self.tables.is_empty() => Ok(()),
            "thead" | "tbody" | "tfoot" => self.start_group(name, Some(tag)),
            "tr" => self.start_row(Some(tag)),
            "td" | "th" => self.start_cell(name, tag),
            "caption" => {
                self.close_within(ElementRole::Table)?;
                self.texts.push(HtmlCell::default());
                self.push(name, ElementRole::Caption, Some(tag))
            }
            _ => self.start_other(name, tag),
        }
    }

    /// Rules may name `html` and `body` though the page leaves those tags out.
    fn imply_body(&mut self, name: &str) -> Result<()> {
        if self.open.is_empty() && name != "html" {
            self.push("html", ElementRole::Other, None)?;
        }
        if self.open.len() == 1
            && !matches!(
                name,
                "head" | "body" | "meta" | "link" | "title" | "style" | "script"
            )
        {
            self.push("body", ElementRole::Other, None)?;
        }
        Ok(())
    }

    fn start_table(&mut self, tag: &StartTag<()>) -> Result<()> {
        if self.texts.len() < self.tables.len() {
            self.end("table")?;
        }
        if self.tables.len() == DEEPEST_TABLE || self.page.tables.len() == MOST_SHEETS {
            return Err(Error::new(
                "the page passes the limit of 65,536 tables, or of 100 inside each other",
            ));
        }
        self.end_line();
        let lead = match self.texts.last_mut() {
            Some(cell) => cell.shown.latest(),
            None => std::mem::take(&mut self.outside).latest(),
        };
        self.push("table", ElementRole::Table, Some(tag))?;
        self.tables.push(self.page.tables.len());
        let is_hidden = self.take_absence();
        self.page.tables.push(HtmlTable {
            lead,
            is_hidden,
            ..HtmlTable::default()
        });
        Ok(())
    }

    /// A group or a row that is only implied has no tag.
    fn start_group(&mut self, name: &str, tag: Option<&StartTag<()>>) -> Result<()> {
        self.close_within(ElementRole::Table)?;
        self.count_item()?;
        let part = match name {
            "thead" => GroupKind::Head,
            "tfoot" => GroupKind::Foot,
            _ => GroupKind::Body,
        };
        if let Some(table) = self.table() {
            table.groups.push(RowGroup {
                part,
                rows: 0,
                items: Vec::new(),
            });
        }
        self.push(name, ElementRole::Group, tag)
    }

    fn start_row(&mut self, tag: Option<&StartTag<()>>) -> Result<()> {
        if self.close_within(ElementRole::Group)? != Some(ElementRole::Group) {
            self.start_group("tbody", None)?;
        }
        self.push("tr", ElementRole::Row, tag)?;
        let is_hidden = self.take_absence();
        let level = self.open.last().map_or(0, |row| row.outline_level);
        self.add(TableItem::Row { is_hidden, level })
    }

    fn start_cell(&mut self, name: &str, tag: &StartTag<()>) -> Result<()> {
        if self.close_within(ElementRole::Row)? != Some(ElementRole::Row) {
            self.start_row(None)?;
        }
        let rows = span(tag, "rowspan", HTML_ROWS_SPANNED).unwrap_or(1);
        let cols = span(tag, "colspan", HTML_COLS_SPANNED).unwrap_or(1).max(1);
        self.texts.push(HtmlCell::new(tag));
        self.push(name, ElementRole::Cell { rows, cols }, Some(tag))
    }

    fn start_other(&mut self, name: &str, tag: &StartTag<()>) -> Result<()> {
        let last = self.open.last().map_or("", |element| &element.name);
        if (last == "p" && is_block(name))
            || (last == name && matches!(name, "li" | "option" | "rt"))
        {
            self.close_to(self.open.len() - 1)?;
        }
        let depth = self.open.len();
        self.push(name, ElementRole::Other, Some(tag))?;
        if name == "col" {
            self.declare_columns(span(tag, "span", HTML_COLS_SPANNED).unwrap_or(1).max(1));
        }
        match (name, &mut self.choice) {
            ("select", choice) => *choice = Some(Choice::new(tag)),
            ("option", Some(choice)) => choice.open_option(tag),
            _ => {}
        }
        let starts_line = self.open[depth].is_block;
        match (name, self.shown()) {
            ("br", Some((shown, setting))) => shown.break_line(setting),
            ("input", Some((shown, setting))) => {
                shown.add(value_of_input(tag).unwrap_or_default(), setting);
                shown.pass(Seam::Open);
            }
            (_, Some((shown, _))) if starts_line => shown.end_line(),
            _ => {}
        }
        // A script stays open at any depth, or its code would be read as text.
        let is_too_deep = depth >= DEEPEST && !matches!(name, "script" | "style");
        if is_void(name) || is_too_deep {
            self.choice.take_if(|_| name == "select");
            self.open.truncate(depth);
        }
        Ok(())
    }

    /// The innermost element is a `<col>` that stands for so many columns.
    fn declare_columns(&mut self, count: u16) {
        let is_hidden = self.take_absence();
        if let Some(table) = self
            .table()
            .filter(|table| table.declared_cols < Size::MAX.cols)
        {
            let cols = Span::between(
                table.declared_cols + 1,
                table.declared_cols + u32::from(count),
            );
            table.declared_cols = cols.last;
            table.hidden_cols.extend(is_hidden.then_some(cols));
        }
    }

    fn end(&mut self, name: &str) -> Result<()> {
        self.is_after_pre = false;
        if self.templates > 0 {
            self.templates -= usize::from(name == "template");
            return Ok(());
        }
        self.has_ended |= matches!(name, "body" | "html");
        if let ("br", Some((shown, setting))) = (name, self.shown()) {
            shown.break_line(setting);
        }
        // A stray `</tr>` closes nothing outside its table, and a stray `</div>` nothing outside its cell.
        let stops_at_any_part = name != "table" && !is_table_part(name);
        for (depth, element) in self.open.iter().enumerate().rev() {
            if element.name == name {
                return self.close_to(depth);
            }
            if element.role == ElementRole::Table
                || (stops_at_any_part && element.role < ElementRole::Other)
            {
                break;
            }
        }
        Ok(())
    }

    fn text(&mut self, mut text: &str) {
        if std::mem::take(&mut self.is_after_pre) {
            text = text.strip_prefix('\n').unwrap_or(text);
        }
        if let Some(element) = self.open.last() {
            self.styler.tree.note_text(element.node);
        }
        if self.open.last().is_some_and(|it| &*it.name == "title") && self.page.title.is_empty() {
            self.page.title = Vec::from_iter(text.split_whitespace()).join(" ");
        }
        if let Some(choice) = &mut self.choice {
            choice.add_text(text);
        } else if let Some((shown, setting)) = self.shown() {
            shown.add(text, setting);
        }
    }

    fn push(&mut self, name: &str, role: ElementRole, tag: Option<&StartTag<()>>) -> Result<()> {
        let parent = self.open.last();
        let node = self
            .styler
            .tree
            .open(parent.map_or(0, |parent| parent.node), name, tag);
        let mut styled = self.styler.style(node, name, tag)?;
        // Excel puts the end of a text that does not fit its column in a hidden span. Keep it.
        let is_styled_inline = || tag.is_some_and(|tag| attribute(tag, "style").is_some());
        if self.page.is_from_excel && name == "span" && is_styled_inline() {
            styled
                .declared
                .display
                .take_if(|display| *display == Display::Absent);
        }
        self.open
            .push(HtmlElement::new(name, role, node, styled, parent));
        self.pass_edge(ElementEdge::Start);
        Ok(())
    }

    /// Tells the text of the cell that the innermost element starts or ends here.
    fn pass_edge(&mut self, edge: ElementEdge) {
        let Some(element) = self.open.last_mut() else {
            return;
        };
        let is_field = matches!(&*element.name, "input" | "select" | "textarea" | "button");
        let seam = match element.role {
            ElementRole::Other if element.stands_apart || is_field => Seam::Open,
            ElementRole::Other if element.has_unknown_class && self.has_outside_sheet => {
                Seam::Unknown
            }
            _ => Seam::Closed,
        };
        let sign = element.signs[edge as usize].take();
        if let Some((shown, setting)) = self.shown() {
            match (edge, sign) {
                (_, None) => {}
                (ElementEdge::Start, Some(sign)) => shown.put_sign_before(&sign),
                (ElementEdge::End, Some(sign)) => shown.put_sign_after(&sign, setting),
            }
            shown.pass(seam);
        }
    }

    /// Adds what the `<select>` that is the innermost element shows.
    fn end_choice(&mut self) {
        let chosen = self.choice.take().map(Choice::finish).unwrap_or_default();
        if let Some((shown, setting)) = self.shown() {
            for (index, option) in chosen.iter().enumerate() {
                if index > 0 {
                    shown.end_line();
                }
                shown.add(option.trim(), setting);
            }
        }
    }

    /// Returns whether the innermost element is hidden, and makes it visible. A hidden table, row or
    /// column is read in full and marked as hidden, as in a workbook.
    fn take_absence(&mut self) -> bool {
        self.open.last_mut().is_some_and(|element| {
            std::mem::take(&mut element.is_absent) | std::mem::take(&mut element.is_invisible)
        })
    }

    /// Closes the open elements as far as the nearest one with this role, or with a role that
    /// encloses it, as a table does a row. Returns the role of that element, which stays open.
    fn close_within(&mut self, role: ElementRole) -> Result<Option<ElementRole>> {
        let found = self.open.iter().rposition(|element| element.role <= role);
        self.close_to(found.map_or(0, |depth| depth + 1))?;
        Ok(self.open.last().map(|element| element.role))
    }

    fn close_to(&mut self, depth: usize) -> Result<()> {
        while self.open.len() > depth {
            if self
                .open
                .last()
                .is_some_and(|element| element.name == "select")
            {
                self.end_choice();
            }
            self.pass_edge(ElementEdge::End);
            let Some(element) = self.open.pop() else {
                break;
            };
            match element.role {
                ElementRole::Table => {
                    if let Some(index) = self.tables.pop() {
                        self.page.tables[index].is_closed = true;
                    }
                }
                ElementRole::Caption | ElementRole::Cell { .. } => self.close_cell(&element)?,
                _ if element.is_block && !element.is_absent => self.end_line(),
                _ => {}
            }
        }
        Ok(())
    }

    fn close_cell(&mut self, element: &HtmlElement) -> Result<()> {
        let mut cell = self.texts.pop().unwrap_or_default();
        let formula = cell.formula.take();
        let (rich, written, style) = cell.finish(element);
        let (rows, cols) = match (element.role, self.table()) {
            (ElementRole::Cell { rows, cols }, _) if !element.is_absent => (rows, cols),
            (ElementRole::Cell { .. }, Some(table)) => {
                table.hidden_cells += 1;
                return Ok(());
            }
            (_, Some(table)) => {
                table.caption = rich.text;
                return Ok(());
            }
            _ => return Ok(()),
        };
        let style = self.index_of(style);
        let text = self.page.texts.len() as u32;
        self.page.texts.push_rich(&rich)?;
        self.page
            .formulas
            .extend(formula.map(|formula| (text, formula)));
        self.add(TableItem::Cell {
            text,
            style,
            rows,
            cols,
            written,
            is_merged: !element.is_span_ignored,
        })
    }

    /// Also notes that the innermost table uses the style.
    fn index_of(&mut self, style: HtmlStyle) -> u32 {
        let index = *self.styles.entry(style).or_insert_with_key(|style| {
            self.page.styles.push(style.clone());
            self.page.styles.len() as u32 - 1
        });
        if let Some(table) = self.table() {
            table.styles.insert(index);
        }
        index
    }

    fn add(&mut self, item: TableItem) -> Result<()> {
        self.count_item()?;
        if let Some(group) = self.table().and_then(|table| table.groups.last_mut()) {
            group.rows += u32::from(matches!(item, TableItem::Row { .. }));
            group.items.try_reserve(1).map_err(Error::new)?;
            group.items.push(item);
        }
        Ok(())
    }

    fn count_item(&mut self) -> Result<()> {
        self.items += 1;
        Ok(EditError::check_cells(self.items)?)
    }

    fn table(&mut self) -> Option<&mut HtmlTable> {
        self.page.tables.get_mut(*self.tables.last()?)
    }

    /// The text that words here would join, if they would be seen.
    fn shown(&mut self) -> Option<(&mut Shown, TextSetting)> {
        let element = self.open.last()?;
        let is_in_cell = self.texts.len() == self.tables.len();
        let is_seen = element.shows_text() && self.templates == 0;
        let cell = self.texts.last_mut();
        let shown = cell.map_or(&mut self.outside, |cell| &mut cell.shown);
        (is_in_cell && is_seen).then_some((shown, element.setting))
    }

    fn end_line(&mut self) {
        if let Some((shown, _)) = self.shown() {
            shown.end_line();
        }
    }
}
