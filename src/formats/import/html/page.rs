//! Collecting a page's tables from its tags.
//!
//! The tokenizer is the standard's. In place of a tree, which takes some thirty times the page's
//! size, only the open elements are held, and tags that may be left out are implied as the
//! standard has it for tables. A table inside a cell is a table of its own, and none of the cell's text.

use foldhash::HashMap;
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::cell::OpenCell;
use super::declared::{Declared, Display, Spacing};
use super::element::{Element, Role};
use super::excel;
use super::rules::Rules;
use super::shown::Shown;
use super::tables::{CellStyle, Group, Item, Page, Part, Table};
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

pub(super) fn read(html: &str, progress: &Progress) -> Result<Page> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut reader = Reader::default();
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
    for index in unclosed {
        reader.page.tables[index].is_closed = reader.has_ended;
    }
    Ok(reader.page)
}

#[derive(Default)]
struct Reader {
    page: Page,
    rules: Rules,
    /// The open elements, and the tables and the texts of cells among them, from the outside in.
    open: Vec<Element>,
    tables: Vec<usize>,
    texts: Vec<OpenCell>,
    /// The index of each of the page's styles.
    styles: HashMap<CellStyle, u32>,
    /// How many `<template>`s it is in, which a browser does not show.
    templates: usize,
    items: u64,
    /// Whether the last token opened a `<pre>`, whose first line end is not its text.
    is_after_pre: bool,
    has_ended: bool,
}

impl Reader {
    fn start(&mut self, name: &str, tag: &StartTag<()>) -> Result<()> {
        self.templates += usize::from(name == "template");
        self.is_after_pre = name == "pre";
        if self.templates > 0 {
            return Ok(());
        }
        self.page.is_from_excel |= excel::is_sign_of_excel(name, tag);
        match name {
            "table" => self.start_table(tag),
            _ if is_table_part(name) && self.tables.is_empty() => Ok(()),
            "thead" | "tbody" | "tfoot" => self.start_group(name, Some(tag)),
            "tr" => self.start_row(Some(tag)),
            "td" | "th" => self.start_cell(name, tag),
            "caption" => {
                self.close_within(Role::Table)?;
                self.texts.push(OpenCell::default());
                self.push(name, Role::Caption, Some(tag));
                Ok(())
            }
            _ => self.start_other(name, tag),
        }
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
        self.push("table", Role::Table, Some(tag));
        self.tables.push(self.page.tables.len());
        let is_hidden = self.take_absence();
        self.page.tables.push(Table {
            is_hidden,
            ..Table::default()
        });
        Ok(())
    }

    /// A group or a row that is only implied has no tag.
    fn start_group(&mut self, name: &str, tag: Option<&StartTag<()>>) -> Result<()> {
        self.close_within(Role::Table)?;
        self.count_item()?;
        let part = match name {
            "thead" => Part::Head,
            "tfoot" => Part::Foot,
            _ => Part::Body,
        };
        if let Some(table) = self.table() {
            table.groups.push(Group {
                part,
                rows: 0,
                items: Vec::new(),
            });
        }
        self.push(name, Role::Group, tag);
        Ok(())
    }

    fn start_row(&mut self, tag: Option<&StartTag<()>>) -> Result<()> {
        if self.close_within(Role::Group)? != Some(Role::Group) {
            self.start_group("tbody", None)?;
        }
        self.push("tr", Role::Row, tag);
        let is_hidden = self.take_absence();
        self.add(Item::Row { is_hidden })
    }

    fn start_cell(&mut self, name: &str, tag: &StartTag<()>) -> Result<()> {
        if self.close_within(Role::Row)? != Some(Role::Row) {
            self.start_row(None)?;
        }
        let rows = span(tag, "rowspan", HTML_ROWS_SPANNED).unwrap_or(1);
        let cols = span(tag, "colspan", HTML_COLS_SPANNED).unwrap_or(1).max(1);
        self.texts.push(OpenCell::new(tag));
        self.push(name, Role::Cell { rows, cols }, Some(tag));
        Ok(())
    }

    fn start_other(&mut self, name: &str, tag: &StartTag<()>) -> Result<()> {
        let last = self.open.last().map_or("", |element| &element.name);
        if (last == "p" && is_block(name))
            || (last == name && matches!(name, "li" | "option" | "rt"))
        {
            self.close_to(self.open.len() - 1)?;
        }
        let depth = self.open.len();
        let is_for_print = attribute(tag, "media").is_some_and(|media| media.trim() == "print");
        let role = match name {
            "style" if !is_for_print => Role::Rules,
            _ => Role::Other,
        };
        self.push(name, role, Some(tag));
        if name == "col" {
            self.declare_columns(span(tag, "span", HTML_COLS_SPANNED).unwrap_or(1).max(1));
        }
        let starts_line = self.open[depth].is_block;
        match (name, self.shown()) {
            ("br", Some((shown, spacing))) => shown.break_line(spacing),
            (_, Some((shown, _))) if starts_line => shown.end_line(),
            _ => {}
        }
        // A script's text must find it open, however deep it is.
        let is_too_deep = depth >= DEEPEST && !matches!(name, "script" | "style");
        if is_void(name) || is_too_deep {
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
        if let ("br", Some((shown, spacing))) = (name, self.shown()) {
            shown.break_line(spacing);
        }
        // An end tag reaches no further than its table or, if it is no part of one, its cell.
        let stops_at_any_part = name != "table" && !is_table_part(name);
        for (depth, element) in self.open.iter().enumerate().rev() {
            if element.name == name {
                return self.close_to(depth);
            }
            if element.role == Role::Table || (stops_at_any_part && element.role < Role::Rules) {
                break;
            }
        }
        Ok(())
    }

    fn text(&mut self, mut text: &str) {
        if std::mem::take(&mut self.is_after_pre) {
            text = text.strip_prefix('\n').unwrap_or(text);
        }
        let Some(&Element { role, setting, .. }) = self.open.last() else {
            return;
        };
        if role == Role::Rules {
            self.rules.add(text);
        } else if let Some((shown, _)) = self.shown() {
            shown.add(text, setting);
        }
    }

    fn push(&mut self, name: &str, role: Role, tag: Option<&StartTag<()>>) {
        let names = self.rules.names_of(name, tag);
        let mut declared = tag.map_or_else(Declared::default, |tag| Declared::usual(name, tag));
        let around = self.open.iter().rev().map(|element| &element.names);
        self.rules.apply(&mut declared, &names, around);
        if let Some(style) = tag.and_then(|tag| attribute(tag, "style")) {
            let mut own = Declared::parse(style);
            // Excel hides so the end of a text that does not fit its column.
            if self.page.is_from_excel && name == "span" {
                own.display.take_if(|display| *display == Display::Absent);
            }
            declared.overrule_with(&own);
        }
        let element = Element::new(name, role, names, declared, self.open.last());
        self.open.push(element);
    }

    /// Whether the innermost element is hidden. It is then read like a hidden sheet or row: all the same.
    fn take_absence(&mut self) -> bool {
        self.open.last_mut().is_some_and(|element| {
            std::mem::take(&mut element.is_absent) | std::mem::take(&mut element.is_invisible)
        })
    }

    /// Closes all that lies within the innermost element of this role or an outer one, and gives its role.
    fn close_within(&mut self, role: Role) -> Result<Option<Role>> {
        let found = self.open.iter().rposition(|element| element.role <= role);
        self.close_to(found.map_or(0, |depth| depth + 1))?;
        Ok(self.open.last().map(|element| element.role))
    }

    fn close_to(&mut self, depth: usize) -> Result<()> {
        while self.open.len() > depth
            && let Some(element) = self.open.pop()
        {
            match element.role {
                Role::Table => {
                    if let Some(index) = self.tables.pop() {
                        self.page.tables[index].is_closed = true;
                    }
                }
                Role::Caption | Role::Cell { .. } => self.close_cell(&element)?,
                _ if element.is_block && !element.is_absent => self.end_line(),
                _ => {}
            }
        }
        Ok(())
    }

    fn close_cell(&mut self, element: &Element) -> Result<()> {
        let (rich, written, style) = self.texts.pop().unwrap_or_default().finish(element);
        let (rows, cols) = match (element.role, self.table()) {
            (Role::Cell { rows, cols }, _) if !element.is_absent => (rows, cols),
            (Role::Cell { .. }, Some(table)) => {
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
        self.add(Item::Cell {
            text,
            style,
            rows,
            cols,
            written,
            is_merged: !element.is_span_ignored,
        })
    }

    /// Also notes that the innermost table uses the style.
    fn index_of(&mut self, style: CellStyle) -> u32 {
        let index = *self.styles.entry(style).or_insert_with_key(|style| {
            self.page.styles.push(style.clone());
            self.page.styles.len() as u32 - 1
        });
        if let Some(table) = self.table() {
            table.styles.insert(index);
        }
        index
    }

    fn add(&mut self, item: Item) -> Result<()> {
        self.count_item()?;
        if let Some(group) = self.table().and_then(|table| table.groups.last_mut()) {
            group.rows += u32::from(matches!(item, Item::Row { .. }));
            group.items.try_reserve(1).map_err(Error::new)?;
            group.items.push(item);
        }
        Ok(())
    }

    fn count_item(&mut self) -> Result<()> {
        self.items += 1;
        Ok(EditError::check_cells(self.items)?)
    }

    fn table(&mut self) -> Option<&mut Table> {
        self.page.tables.get_mut(*self.tables.last()?)
    }

    /// The text that words here would join, if they would be seen.
    fn shown(&mut self) -> Option<(&mut Shown, Spacing)> {
        let element = self.open.last()?;
        let is_in_cell = self.texts.len() == self.tables.len();
        let is_seen = !element.is_absent && !element.is_invisible && self.templates == 0;
        Some((
            &mut self
                .texts
                .last_mut()
                .filter(|_| is_in_cell && is_seen)?
                .shown,
            element.setting.spacing,
        ))
    }

    fn end_line(&mut self) {
        if let Some((shown, _)) = self.shown() {
            shown.end_line();
        }
    }
}
