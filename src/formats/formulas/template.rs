//! A formula as the engine is to have it, with all that it reads.
//!
//! The engine is given only cells and ranges. Names, parts of tables and spans of sheets are spelled
//! out here, so that what a formula reads is known even where the engine cannot work it out.

use std::fmt::Write;

use super::book::{BookAddress, BookTable, FormulaBook};
use super::words::{FormulaWord, Reference, escaped, items_of_table, moved, words};
use crate::formats::scalar::Epoch;
use crate::table::{Cell, Rect, Span};

/// Excel allows 8,192 characters. This leaves room for names that are spelled out.
const LONGEST: usize = 1 << 15;
const DEEPEST_NAME: u8 = 8;
/// Excel allows 64 functions within each other. The engine goes some calls deeper for each bracket.
const MOST_BRACKETS: u32 = 256;

/// These may read any cell, whatever they name.
const ROVING: [&str; 3] = ["OFFSET", "INDIRECT", "ANCHORARRAY"];
/// These give another result each time.
const VOLATILE: [&str; 5] = ["TODAY", "NOW", "RAND", "RANDBETWEEN", "RANDARRAY"];
/// These ask about what the engine is not told: formulas, formats and the file.
const INQUIRING: [&str; 5] = ["CELL", "INFO", "ISFORMULA", "FORMULATEXT", "ANCHORARRAY"];
/// The engine counts days from 1900, so these are wrong in a workbook that counts from 1904.
const OF_THE_CALENDAR: &str = "DATE DATEVALUE DATEDIF DAY DAYS360 EDATE EOMONTH ISOWEEKNUM MONTH NETWORKDAYS NOW \
    TEXT TODAY WEEKDAY WEEKNUM WORKDAY YEAR YEARFRAC ACCRINT ACCRINTM AMORDEGRC AMORLINC COUPDAYBS COUPDAYS COUPDAYSNC \
    COUPNCD COUPNUM COUPPCD DISC DURATION INTRATE MDURATION ODDFPRICE ODDFYIELD ODDLPRICE ODDLYIELD PRICE PRICEDISC \
    PRICEMAT RECEIVED TBILLEQ TBILLPRICE TBILLYIELD YIELD YIELDDISC YIELDMAT";

/// The formula `at` one cell. Every cell that has a copy of that formula shares the template.
pub(super) struct Template {
    pub(super) at: BookAddress,
    /// Its sheets are named by [`sheet_name`].
    pub(super) text: String,
    /// The functions that it calls, as they are written.
    pub(super) functions: Vec<String>,
    pub(super) reads: Vec<(usize, Reference)>,
    pub(super) is_roving: bool,
    pub(super) is_volatile: bool,
    pub(super) has_subtotal: bool,
    /// Whether it has a part that the engine cannot be given, such as a link to another workbook.
    pub(super) is_beyond_engine: bool,
}

/// What a sheet is called in a formula for the engine. Real names may have signs that it does not read.
pub(super) fn sheet_name(index: usize) -> String {
    format!("Sheet_{index}")
}

/// Writes a text that is the same for formulas that are copies of each other.
pub(super) fn write_likeness(key: &mut Vec<u8>, formula: &str, at: Cell) {
    for word in words(formula) {
        let Some((sheet, cells)) = word.reference() else {
            key.extend(word.text.as_bytes());
            continue;
        };
        key.extend(sheet.as_bytes());
        let Reference { rows, cols } = cells.moved(at, Cell { row: 1, col: 1 });
        for (line, is_fixed) in rows.into_iter().chain(cols) {
            key.push(u8::from(is_fixed));
            key.extend(line.to_le_bytes());
        }
    }
    // What `[Qty]` means depends on the table that the formula stands in.
    if formula.contains('[') && words(formula).any(|word| word.text.starts_with('[')) {
        key.extend([at.row, at.col].map(u32::to_le_bytes).concat());
    }
}

impl Template {
    pub(super) fn new(formula: &str, at: BookAddress, book: &FormulaBook) -> Template {
        let mut template = Template::unknown(at);
        (template.is_roving, template.is_beyond_engine) = (false, false);
        template.add(formula, book, 0);
        template
    }

    /// For a formula of which nothing can be told.
    pub(super) fn unknown(at: BookAddress) -> Template {
        Template {
            at,
            text: String::new(),
            functions: Vec::new(),
            reads: Vec::new(),
            is_roving: true,
            is_volatile: false,
            has_subtotal: false,
            is_beyond_engine: true,
        }
    }

    /// `depth` is how many names it is within.
    fn add(&mut self, formula: &str, book: &FormulaBook, depth: u8) {
        let mut brackets = 0u32;
        for word in words(formula) {
            match word.text {
                "(" => brackets += 1,
                ")" => brackets = brackets.saturating_sub(1),
                _ => {}
            }
            self.is_beyond_engine |= brackets > MOST_BRACKETS;
            if depth > DEEPEST_NAME || self.text.len() > LONGEST {
                return self.give_up();
            }
            let (sheet, rest) = word.after_sheet();
            let is_name = rest.starts_with(|c: char| c.is_alphabetic() || "_\\[".contains(c));
            let is_own_word = rest.starts_with("_xlpm.")
                || ["TRUE", "FALSE"]
                    .iter()
                    .any(|it| it.eq_ignore_ascii_case(rest));
            match word.reference() {
                _ if word.is_called => self.add_call(word, book),
                _ if sheet.trim_start_matches('\'').starts_with('[') => {
                    self.is_beyond_engine = true
                }
                Some((sheet, cells)) => match self.sheets_named(sheet, book) {
                    Some(sheets) => self.add_cells(sheets, cells, book),
                    None => self.is_beyond_engine = true,
                },
                None if is_name && !is_own_word => self.add_name(sheet, rest, book, depth),
                None => {
                    self.is_roving |= rest == ":";
                    self.text += rest;
                }
            }
        }
    }

    fn give_up(&mut self) {
        (self.is_roving, self.is_beyond_engine) = (true, true);
    }

    fn add_call(&mut self, word: FormulaWord, book: &FormulaBook) {
        let name = word
            .text
            .trim_start_matches("_xlfn.")
            .trim_start_matches("_xlws.")
            .to_ascii_uppercase();
        let is_of_calendar = || {
            OF_THE_CALENDAR
                .split(' ')
                .any(|it| it == name.trim_end_matches(".INTL"))
        };
        // A function that a name defines may read any cell.
        let is_defined = book
            .names
            .iter()
            .any(|(other, ..)| other.eq_ignore_ascii_case(&name));
        self.is_roving |= ROVING.contains(&&*name) || is_defined;
        self.is_volatile |= VOLATILE.contains(&&*name);
        self.has_subtotal |= name == "SUBTOTAL";
        self.is_beyond_engine |=
            INQUIRING.contains(&&*name) || (book.epoch == Epoch::Year1904 && is_of_calendar());
        if !word.text.starts_with("_xlpm.") {
            self.functions.push(word.text.into());
        }
        self.text += word.text;
    }

    /// From `'My sheet'!` or `Jan:Dec!`, or its own if `written` is empty.
    fn sheets_named(&self, written: &str, book: &FormulaBook) -> Option<Span> {
        let Some(names) = written.strip_suffix('!') else {
            return Some(Span::one(self.at.sheet as u32));
        };
        let inside = names
            .strip_prefix('\'')
            .and_then(|rest| rest.strip_suffix('\''));
        let names = inside.unwrap_or(names).replace("''", "'").to_lowercase();
        let (first, last) = names.split_once(':').unwrap_or((&names, &names));
        let index = |name: &str| {
            book.sheets
                .iter()
                .position(|sheet| sheet.name.to_lowercase() == name)
        };
        Some(Span::between(index(first)? as u32, index(last)? as u32))
    }

    /// The same cells of several sheets become a list, as the functions that allow that take one.
    fn add_cells(&mut self, sheets: Span, cells: Reference, book: &FormulaBook) {
        for sheet in sheets.iter() {
            let comma = if sheet > sheets.first { "," } else { "" };
            let _ = write!(self.text, "{comma}{}!{cells}", sheet_name(sheet as usize));
            self.is_beyond_engine |= book.sheets[sheet as usize].part.is_none();
            self.reads.push((sheet as usize, cells));
        }
    }

    fn add_name(&mut self, sheet: &str, name: &str, book: &FormulaBook, depth: u8) {
        let scope = self
            .sheets_named(sheet, book)
            .map(|sheets| sheets.first as usize);
        let lower = name.to_lowercase();
        let defined = |wanted: Option<usize>| {
            let mut names = book.names.iter();
            names.find(|(other, scope, _)| *scope == wanted && other.to_lowercase() == lower)
        };
        if let Some((.., formula)) = defined(scope).or_else(|| defined(None)) {
            // A name's lines without a `$` are written as they are seen from A1.
            let formula = moved(formula, Cell { row: 1, col: 1 }, self.at.cell);
            let is_cells = words(&formula).all(|word| word.reference().is_some());
            let (open, close) = if is_cells { ("", "") } else { ("(", ")") };
            self.text += open;
            self.add(&formula, book, depth + 1);
            self.text += close;
        } else if let Some((table, cells)) = self.part_of_table(name, book) {
            self.add_cells(Span::one(table.sheet as u32), cells, book);
        } else {
            self.give_up();
        }
    }

    /// `Sales`, `Sales[Qty]` or `Sales[[#This Row],[Q1]:[Q4]]`.
    fn part_of_table<'b>(
        &self,
        word: &str,
        book: &'b FormulaBook,
    ) -> Option<(&'b BookTable, Reference)> {
        let (name, items) = items_of_table(word).unwrap_or((word, Vec::new()));
        let table = book.tables.iter().find(|table| match name {
            "" => {
                table.sheet == self.at.sheet && table.cells.overlap(self.at.cell.into()).is_some()
            }
            _ => table.name.to_lowercase() == name.to_lowercase(),
        })?;
        let Rect {
            rows: all,
            cols: every,
        } = table.cells;
        let first = all.first.saturating_add(table.header_rows);
        let data = Span::new(first, all.last.saturating_sub(table.total_rows))?;
        let (mut rows, mut cols, mut is_own_row) = (Vec::new(), Vec::new(), false);
        for item in items.iter().map(|item| item.to_lowercase()) {
            match item.trim() {
                "#all" => rows.push(all),
                "#data" => rows.push(data),
                "#headers" => rows.push(Span::new(all.first, data.first - 1)?),
                "#totals" => rows.push(Span::new(data.last + 1, all.last)?),
                "#this row" => is_own_row = true,
                _ => {
                    let index = table
                        .columns
                        .iter()
                        .position(|it| escaped(it).to_lowercase() == item)?;
                    cols.push(Span::one(every.first + index as u32).overlap(every)?);
                }
            }
        }
        let mut cells = Reference::fixed(Rect {
            rows: rows.into_iter().reduce(Span::hull).unwrap_or(data),
            cols: cols.into_iter().reduce(Span::hull).unwrap_or(every),
        });
        if is_own_row {
            cells.rows = [(self.at.cell.row, false); 2];
        }
        Some((table, cells))
    }
}
