//! Writing values and results into the cells of one sheet.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::changes::CellFate;
use super::part::{StartTag, XmlElement, XmlPart, damaged};
use super::tables::Renaming;
use crate::base::error::Result;
use crate::formats::formulas::{BookAddress, Entered, Scalar, moved};
use crate::formats::{range_of, xlsx_text};
use crate::table::{Cell, Rect, Span};

/// Gives the style that a cell with this style is to have for this value.
type StyleFor<'a> = &'a mut dyn FnMut(u32, &Entered) -> u32;

struct SheetPatcher<'a> {
    part: &'a mut XmlPart,
    sheet: usize,
    prefix: String,
    entries: &'a BTreeMap<Cell, CellFate<'a>>,
    renamings: &'a [Renaming],
    style_for: StyleFor<'a>,
    column_styles: Vec<(Span, u32)>,
    /// The shared formulas whose first cell has got a value, by their number. Each of their other
    /// cells must spell the formula out, since only the first did.
    orphans: HashMap<u32, (Cell, String)>,
}

pub(super) fn rewrite<'a>(
    part: &'a mut XmlPart,
    sheet: usize,
    entries: &'a BTreeMap<Cell, CellFate<'a>>,
    renamings: &'a [Renaming],
    style_for: StyleFor<'a>,
) -> Result<()> {
    let children = part.children(&part.root()?)?;
    let named = |name| {
        children
            .iter()
            .filter(|child| part.name(child) == name)
            .cloned()
            .collect::<Vec<_>>()
    };
    let (columns, dimension, data) = (
        named("cols"),
        named("dimension").pop(),
        named("sheetData").pop(),
    );
    let data = data.ok_or_else(|| damaged("a sheet has no cells"))?;
    let mut column_styles = Vec::new();
    for list in &columns {
        let style = |tag: StartTag| {
            Some((
                Span::between(tag.number("min")?, tag.number("max")?),
                tag.number("style")?,
            ))
        };
        column_styles.extend(
            part.children(list)?
                .iter()
                .filter_map(|col| style(part.tag(col))),
        );
    }
    if let Some(dimension) = dimension
        && let Some(old) = part.tag(&dimension).get("ref").and_then(range_of)
    {
        let new = entries
            .keys()
            .map(|&cell| Rect::from(cell))
            .fold(old, Rect::hull);
        if new != old {
            part.reopen(
                &dimension,
                &part.tag(&dimension).with("ref", new),
                String::new(),
            );
        }
    }
    let prefix = part.prefix(&data).into();
    let orphans = HashMap::default();
    SheetPatcher {
        part,
        sheet,
        prefix,
        entries,
        renamings,
        style_for,
        column_styles,
        orphans,
    }
    .rows(&data)
}

impl SheetPatcher<'_> {
    fn rows(&mut self, data: &XmlElement) -> Result<()> {
        let rows = self.part.all(data, "row")?;
        let (mut numbers, mut number) = (Vec::new(), 0);
        for row in &rows {
            number = self
                .part
                .tag(row)
                .number("r")
                .unwrap_or(u32::saturating_add(number, 1));
            numbers.push(number);
        }
        let present: foldhash::HashSet<u32> = numbers.iter().copied().collect();
        let mut lacking: Vec<u32> = self
            .entries
            .keys()
            .map(|cell| cell.row)
            .filter(|row| !present.contains(row))
            .collect();
        lacking.dedup();
        let mut lacking = lacking.into_iter().peekable();
        for (row, number) in rows.iter().zip(numbers) {
            while let Some(new) = lacking.next_if(|&new| new < number) {
                let new = self.new_row(new);
                self.part.insert(row.whole.start, new);
            }
            let may_name_table =
                !self.renamings.is_empty() && self.part.xml[row.inside.clone()].contains('[');
            if !self.in_row(number).is_empty() || !self.orphans.is_empty() || may_name_table {
                self.row(row, number)?;
            }
        }
        let rest: String = lacking.map(|new| self.new_row(new)).collect();
        if !rest.is_empty() {
            self.part.reopen(data, &self.part.tag(data), rest);
        }
        Ok(())
    }

    fn in_row(&self, row: u32) -> Vec<Cell> {
        let cells = self
            .entries
            .range(Cell { row, col: 0 }..=Cell { row, col: u32::MAX });
        cells.map(|(&cell, _)| cell).collect()
    }

    fn new_row(&mut self, row: u32) -> String {
        let cells: String = self
            .in_row(row)
            .into_iter()
            .map(|cell| self.new_cell(cell, None))
            .collect();
        match &*cells {
            "" => cells,
            _ => StartTag::new(&self.prefix, "row")
                .with("r", row)
                .around(&cells),
        }
    }

    fn row(&mut self, element: &XmlElement, row: u32) -> Result<()> {
        let tag = self.part.tag(element);
        let style = tag
            .number("s")
            .filter(|_| matches!(tag.get("customFormat"), Some("1" | "true")));
        let (mut cells, mut at) = (Vec::new(), Cell { row, col: 0 });
        for cell in self.part.all(element, "c")? {
            let address = self.part.tag(&cell).get("r").and_then(range_of);
            at.col = address.map_or(at.col + 1, |address| address.cols.first);
            cells.push((at, cell));
        }
        let present: foldhash::HashSet<Cell> = cells.iter().map(|&(at, _)| at).collect();
        let mut lacking = self.in_row(row);
        lacking.retain(|cell| !present.contains(cell));
        let (has_new_cells, mut lacking) = (!lacking.is_empty(), lacking.into_iter().peekable());
        for (at, cell) in &cells {
            while let Some(new) = lacking.next_if(|new| new < at) {
                let new = self.new_cell(new, style);
                self.part.insert(cell.whole.start, new);
            }
            self.cell(cell, *at)?;
        }
        if has_new_cells {
            let mut rest: String = lacking.map(|new| self.new_cell(new, style)).collect();
            // Something else may follow the cells of a row.
            if let Some((_, last)) = cells.last() {
                self.part.insert(last.whole.end, std::mem::take(&mut rest));
            }
            self.part.reopen(element, &tag.without(&["spans"]), rest);
        }
        Ok(())
    }

    /// A cell that the file does not list has the style of its row, or else that of its column.
    fn new_cell(&mut self, at: Cell, row_style: Option<u32>) -> String {
        let of_column = || {
            self.column_styles
                .iter()
                .find(|(cols, _)| cols.contains(at.col))
                .map(|&(_, style)| style)
        };
        let mut tag = StartTag::new(&self.prefix, "c").with("r", at);
        if let Some(style) = row_style.or_else(of_column) {
            tag = tag.with("s", style);
        }
        match self.entries[&at] {
            CellFate::Value(typed) if typed.value != Scalar::Empty => self.with_value(tag, typed),
            CellFate::Result(Some(result)) => self.with_result(tag, "", result),
            _ => String::new(),
        }
    }

    fn cell(&mut self, element: &XmlElement, at: Cell) -> Result<()> {
        let entry = self.entries.get(&at);
        if entry.is_none() && self.orphans.is_empty() && self.renamings.is_empty() {
            return Ok(());
        }
        let (tag, old) = (self.part.tag(element), self.part.child(element, "f")?);
        let new = old.as_ref().and_then(|old| self.formula(old, at));
        let formula = new
            .as_deref()
            .or(old.as_ref().map(|old| &self.part.xml[old.whole.clone()]));
        let cell = match entry {
            Some(&CellFate::Value(typed)) => {
                if let Some(old) = old.filter(|old| !old.inside.is_empty()) {
                    let number = self.part.tag(&old).number("si");
                    self.orphans
                        .extend(number.map(|number| (number, (at, self.part.text(&old)))));
                }
                // `cm` marks a formula that spills and `vm` a picture in the cell. Neither is left.
                self.with_value(tag.without(&["cm", "vm"]), typed)
            }
            Some(&CellFate::Result(Some(result))) => {
                self.with_result(tag.without(&["vm"]), formula.unwrap_or_default(), result)
            }
            Some(CellFate::Result(None)) => tag
                .without(&["t", "vm"])
                .around(formula.unwrap_or_default()),
            None => {
                if let (Some(old), Some(new)) = (old, new) {
                    self.part.replace(old.whole, new);
                }
                return Ok(());
            }
        };
        self.part.replace(element.whole.clone(), cell);
        Ok(())
    }

    /// The element to stand in place of this `<f>`, if that must change.
    fn formula(&self, element: &XmlElement, at: Cell) -> Option<String> {
        if self.orphans.is_empty() && self.renamings.is_empty() {
            return None;
        }
        let (mut tag, old) = (self.part.tag(element), self.part.text(element));
        let mut text = old.clone();
        if let Some((first, shared)) = tag
            .number("si")
            .and_then(|number| self.orphans.get(&number))
            .filter(|_| old.is_empty())
        {
            (tag, text) = (tag.without(&["t", "si", "ref"]), moved(shared, *first, at));
        }
        let place = BookAddress {
            sheet: self.sheet,
            cell: at,
        };
        let text = Renaming::apply(self.renamings, text, Some(place));
        (text != old).then(|| tag.around(&quick_xml::escape::partial_escape(&text)))
    }

    /// A text stands in its cell, so that the list of shared texts can stay as it is. It is never a formula.
    fn with_value(&mut self, mut tag: StartTag, typed: &Entered) -> String {
        let old = tag.number("s").unwrap_or(0);
        let style = (self.style_for)(old, typed);
        if style != old {
            tag = tag.with("s", style);
        }
        match &typed.value {
            Scalar::Empty => tag.without(&["t"]).around(""),
            Scalar::Text(text) => {
                let text = StartTag::new(&self.prefix, "t")
                    .with("xml:space", "preserve")
                    .around(&xlsx_text(text));
                tag.with("t", "inlineStr")
                    .around(&StartTag::new(&self.prefix, "is").around(&text))
            }
            value => self.with_result(tag, "", value),
        }
    }

    fn with_result(&self, tag: StartTag, formula: &str, result: &Scalar) -> String {
        let (tag, text) = match result {
            Scalar::Empty => (tag.with("t", "str"), String::new()),
            Scalar::Number(number)
                if number.abs() < 1e21 && (number.abs() > 1e-9 || *number == 0.0) =>
            {
                (tag.without(&["t"]), number.to_string())
            }
            Scalar::Number(number) => (tag.without(&["t"]), format!("{number:E}")),
            Scalar::Text(text) => (tag.with("t", "str"), xlsx_text(text).into()),
            Scalar::Boolean(truth) => (tag.with("t", "b"), u8::from(*truth).to_string()),
            Scalar::Error(name) => (tag.with("t", "e"), xlsx_text(name).into()),
        };
        let mut value = StartTag::new(&self.prefix, "v");
        if text.trim() != text {
            value = value.with("xml:space", "preserve");
        }
        tag.around(&format!("{formula}{}", value.around(&text)))
    }
}
