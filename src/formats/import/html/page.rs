//! Collecting a page's tables from its tags.
//!
//! The tokenizer is the standard's. In place of a tree, which takes some thirty times the page's
//! size, only the open elements are held, and tags that may be left out are implied as the
//! standard has it for tables. A table inside a cell is a table of its own, and none of the cell's text.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::look::{Look, Rules, Spacing};
use super::shown::Shown;
use super::tags::{attribute, is_block, is_table_part, is_void, span};
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::formats::import::package::MOST_SHEETS;
use crate::formats::{HTML_COLS_SPANNED, HTML_ROWS_SPANNED};
use crate::table::EditError;

/// Browsers nest no deeper. Past it, only the parts of a table count.
const DEEPEST: usize = 512;
const DEEPEST_TABLE: usize = 100;

#[derive(Default)]
pub(super) struct Page {
    /// In the order of their start tags.
    pub(super) tables: Vec<Table>,
    /// The texts of all cells, end to end.
    pub(super) texts: String,
}

#[derive(Default)]
pub(super) struct Table {
    pub(super) caption: String,
    pub(super) groups: Vec<Group>,
    pub(super) is_hidden: bool,
    pub(super) is_closed: bool,
    /// How many cells take no room, and so are not among its items.
    pub(super) hidden_cells: u64,
}

/// A `<thead>`, `<tbody>` or `<tfoot>`.
pub(super) struct Group {
    pub(super) part: Part,
    pub(super) rows: u32,
    pub(super) items: Vec<Item>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Head,
    Body,
    Foot,
}

pub(super) enum Item {
    Row {
        is_hidden: bool,
    },
    /// With the place of its text, and its spans.
    Cell {
        start: u32,
        end: u32,
        rows: u16,
        cols: u16,
        joins_numbers: bool,
    },
}

impl Page {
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
}

#[derive(Default)]
struct Reader {
    page: Page,
    rules: Rules,
    /// The open elements, and the tables and the texts of cells among them, from the outside in.
    open: Vec<Element>,
    tables: Vec<usize>,
    texts: Vec<Shown>,
    /// How many `<template>`s it is in, which a browser does not show.
    templates: usize,
    items: u64,
    /// Whether the last token opened a `<pre>`, whose first line end is not its text.
    is_after_pre: bool,
    has_ended: bool,
}

struct Element {
    name: String,
    role: Role,
    is_absent: bool,
    is_invisible: bool,
    is_set_off: bool,
    spacing: Spacing,
}

/// In the order in which they nest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Role {
    Table,
    Group,
    Row,
    Caption,
    Cell {
        rows: u16,
        cols: u16,
    },
    /// A `<style>` that applies on a screen.
    Rules,
    Other,
}

impl Reader {
    fn start(&mut self, name: &str, tag: &StartTag<()>) -> Result<()> {
        self.templates += usize::from(name == "template");
        self.is_after_pre = name == "pre";
        if self.templates > 0 {
            return Ok(());
        }
        let look = self.rules.look_of(name, tag);
        match name {
            "table" => self.start_table(look),
            _ if is_table_part(name) && self.tables.is_empty() => Ok(()),
            "thead" | "tbody" | "tfoot" => self.start_group(name, look),
            "tr" => self.start_row(look),
            "td" | "th" => self.start_cell(name, tag, look),
            "caption" => {
                self.close_within(Role::Table)?;
                self.texts.push(Shown::default());
                self.push(name, Role::Caption, look);
                Ok(())
            }
            _ => self.start_other(name, tag, look),
        }
    }

    fn start_table(&mut self, look: Look) -> Result<()> {
        if self.texts.len() < self.tables.len() {
            self.end("table")?;
        }
        if self.tables.len() == DEEPEST_TABLE || self.page.tables.len() == MOST_SHEETS {
            return Err(Error::new(
                "the page passes the limit of 65,536 tables, or of 100 inside each other",
            ));
        }
        self.end_line();
        self.push("table", Role::Table, look);
        self.tables.push(self.page.tables.len());
        let is_hidden = self.take_absence();
        self.page.tables.push(Table {
            is_hidden,
            ..Table::default()
        });
        Ok(())
    }

    fn start_group(&mut self, name: &str, look: Look) -> Result<()> {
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
        self.push(name, Role::Group, look);
        Ok(())
    }

    fn start_row(&mut self, look: Look) -> Result<()> {
        if self.close_within(Role::Group)? != Some(Role::Group) {
            self.start_group("tbody", Look::default())?;
        }
        self.push("tr", Role::Row, look);
        let is_hidden = self.take_absence();
        self.add(Item::Row { is_hidden })
    }

    fn start_cell(&mut self, name: &str, tag: &StartTag<()>, look: Look) -> Result<()> {
        if self.close_within(Role::Row)? != Some(Role::Row) {
            self.start_row(Look::default())?;
        }
        let rows = span(tag, "rowspan", HTML_ROWS_SPANNED).unwrap_or(1);
        let cols = span(tag, "colspan", HTML_COLS_SPANNED).unwrap_or(1).max(1);
        self.texts.push(Shown::default());
        self.push(name, Role::Cell { rows, cols }, look);
        Ok(())
    }

    fn start_other(&mut self, name: &str, tag: &StartTag<()>, look: Look) -> Result<()> {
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
        self.push(name, role, look);
        match (name, self.shown()) {
            ("br", Some((shown, spacing))) => shown.break_line(spacing),
            (_, Some((shown, _))) if is_block(name) => shown.end_line(),
            _ => {}
        }
        // A script's text must find it open, however deep it is.
        let is_too_deep = depth >= DEEPEST && !matches!(name, "script" | "style");
        if is_void(name) || is_too_deep {
            self.open.truncate(depth);
        }
        Ok(())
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
        let innermost = self.open.last();
        let is_set_off = innermost.is_some_and(|element| element.is_set_off);
        if innermost.is_some_and(|element| element.role == Role::Rules) {
            self.rules.add(text);
        } else if let Some((shown, spacing)) = self.shown() {
            shown.set(text, is_set_off);
            shown.write(text, spacing);
        }
    }

    fn push(&mut self, name: &str, role: Role, look: Look) {
        let parent = self.open.last();
        self.open.push(Element {
            name: name.into(),
            role,
            is_absent: look.is_absent == Some(true)
                || parent.is_some_and(|parent| parent.is_absent),
            is_invisible: look
                .is_invisible
                .unwrap_or(parent.is_some_and(|parent| parent.is_invisible)),
            is_set_off: look.is_set_off || parent.is_some_and(|parent| parent.is_set_off),
            spacing: look
                .spacing
                .or(parent.map(|parent| parent.spacing))
                .unwrap_or_default(),
        });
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
                _ if is_block(&element.name) && !element.is_absent => self.end_line(),
                _ => {}
            }
        }
        Ok(())
    }

    fn close_cell(&mut self, element: &Element) -> Result<()> {
        let shown = self.texts.pop().unwrap_or_default();
        match (element.role, self.table()) {
            (Role::Caption, Some(table)) => table.caption = shown.text().into(),
            (_, Some(table)) if element.is_absent => table.hidden_cells += 1,
            (Role::Cell { rows, cols }, _) => {
                let start = self.page.texts.len() as u32;
                self.page.texts.push_str(shown.text());
                let end = self.page.texts.len() as u32;
                self.add(Item::Cell {
                    start,
                    end,
                    rows,
                    cols,
                    joins_numbers: shown.joins_numbers,
                })?;
            }
            _ => {}
        }
        Ok(())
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
            self.texts.last_mut().filter(|_| is_in_cell && is_seen)?,
            element.spacing,
        ))
    }

    fn end_line(&mut self) {
        if let Some((shown, _)) = self.shown() {
            shown.end_line();
        }
    }
}
