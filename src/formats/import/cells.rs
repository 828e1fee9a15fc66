//! Turning a workbook's typed cells into a sheet's texts and styles, the same way for every format.

use std::rc::Rc;

use foldhash::HashMap;

use super::filler::{Added, Filler};
use super::formats::{BOOLEAN, CellFormat, CellFormats, GENERAL, TEXT};
use super::formula::Gist;
use super::painter::Painter;
use super::rich::{self, Lettering, RichText, TextRun};
use super::shared_texts::SharedTexts;
use super::workbook::{ReadSheet, damaged};
use crate::base::error::{Error, Result};
use crate::formats::number_format::{LIKELY_A_DATE, NumberMeaning};
use crate::formats::scalar::{self, Epoch, IsoValue};
use crate::table::{
    Cell, CellSet, Dimension, EditError, Font, Formula, Formulas, Paint, Rect, Size, Span, Strips,
    StyleId,
};

/// A cell's value as a file has it.
#[derive(Clone, Copy)]
pub(super) enum FileValue<'a> {
    /// No value, though the cell has a style.
    Blank,
    Text(&'a str),
    Rich(&'a RichText),
    /// Text and its runs from a file that has no types, where a value is as good as one that was typed.
    Untyped(&'a str, &'a [TextRun]),
    /// The text with this index in the workbook's list.
    Shared(&'a SharedTexts, usize),
    Number(f64),
    /// A number in decimal digits. If it is none, it is text.
    Digits(&'a str),
    /// A date, a time or a duration in ISO 8601. If it is none, it is text.
    Iso(&'a str),
    Boolean(bool),
    /// Such as `#N/A`.
    Error(&'a str),
}

/// One sheet being read.
#[derive(Default)]
pub(super) struct Cells {
    filler: Filler,
    epoch: Epoch,
    /// The first cell with each shared text.
    shared: Vec<Option<Added>>,
    /// As `shared`, for the texts with runs. Their value depends on the cell's font too.
    shared_rich: HashMap<(usize, Font), (Added, Rc<Lettering>)>,
    /// The lettering of the value being added, if it has runs.
    lettering: Option<Rc<Lettering>>,
    /// The cells that were last said to have a formula.
    formula: Option<(Rect, Formula)>,
    strips: Strips,
    missing: CellSet,
    /// Whether a formula that reads another sheet counts as reading any cell of this one, since that
    /// sheet may read this one in turn. It is set only for xlsx, whose other sheets can be worked out.
    pub(super) follows_other_sheets: bool,
    painter: Painter,
    /// The last centred text, with the empty cells after it so far.
    centred: Option<Rect>,
    merges: Vec<Rect>,
    content: ReadSheet,
    text: String,
}

impl Cells {
    pub(super) fn new(epoch: Epoch) -> Cells {
        Cells {
            epoch,
            ..Cells::default()
        }
    }

    /// Gives `None` if the cell has no value.
    #[inline]
    pub(super) fn add(
        &mut self,
        cell: Cell,
        data: FileValue,
        format: &CellFormat,
    ) -> Result<Option<Added>> {
        self.add_first_of(cell.into(), data, format)
    }

    /// For cells that are all alike. All get their look, but the others' values are left to [`Cells::repeat`].
    #[inline]
    pub(super) fn add_first_of(
        &mut self,
        cells: Rect,
        data: FileValue,
        format: &CellFormat,
    ) -> Result<Option<Added>> {
        let cell = cells.top_left();
        let added = self.add_value(cell, data, format);
        let added = added.map_err(|error| located(error, cell))?;
        let carries_format = matches!(
            data,
            FileValue::Number(_) | FileValue::Digits(_) | FileValue::Iso(_)
        );
        let mut paint = paint_of(format, carries_format);
        if let Some((places, formula)) = self.formula {
            paint.formula = places.overlap(cells).map(|_| formula);
        }
        let mut has_struck = paint.look.font.struck;
        if let Some(lettering) = self.lettering.take() {
            (paint.look.font, has_struck) = (lettering.font, lettering.has_struck);
            self.painter.raise(cells, &lettering.raised);
        }
        paint.look.font.lowered = false;
        if has_struck && added.is_some() {
            self.content.struck.add_all(cells);
        }
        if paint != Paint::default() || (added.is_none() && self.painter.has_line_fills()) {
            self.painter.paint(cells, paint);
        }
        if format.is_centred {
            self.centre(cell, added.is_some());
        }
        Ok(added)
    }

    pub(super) fn repeat(&mut self, cell: Cell, earlier: Added) -> Result<()> {
        self.filler.repeat(cell, earlier)
    }

    pub(super) fn merge(&mut self, rect: Rect) -> Result<()> {
        // The limit is on merged cells. A merge that runs to the sheet's edge is cut back later, so its
        // size is not known yet, and each counts here as two cells.
        EditError::check_cells(2 * self.merges.len() as u64)?;
        self.merges.try_reserve(1).map_err(Error::new)?;
        self.merges.push(rect);
        Ok(())
    }

    pub(super) fn hide(&mut self, dimension: Dimension, lines: Span) {
        self.painter.hide(dimension, lines);
    }

    /// These lines are in so many of the groups that a spreadsheet can fold away.
    pub(super) fn group(&mut self, dimension: Dimension, lines: Span, level: u32) {
        let level = level.try_into().unwrap_or(u8::MAX);
        self.painter.group(dimension, lines, level);
    }

    /// Says whether the summaries of groups stand after them, as they do unless a file says otherwise.
    pub(super) fn place_summaries(&mut self, are_below: bool, are_to_the_right: bool) {
        for dimension in Dimension::BOTH {
            if !dimension.pick(are_below, are_to_the_right) {
                self.painter.put_summaries_first(dimension);
            }
        }
    }

    /// Whole lines have this format, in the cells that the file does not list.
    pub(super) fn style_lines(&mut self, dimension: Dimension, lines: Span, format: &CellFormat) {
        if let Some(fill) = format.look.fill {
            self.painter.fill_lines(dimension, lines, fill);
        }
    }

    /// These cells have a formula, whether or not its result is stored. They are added after this.
    pub(super) fn note_formula(&mut self, cells: Rect, gist: &Gist) {
        self.formula = Some((cells, gist.formula));
        self.content.formulas = self.content.formulas.saturating_add(cells.area());
        self.content.first_formula.get_or_insert(cells.top_left());
        let is_open = gist.is_roving || (gist.reads_other_sheets && self.follows_other_sheets);
        for strip in within_limits(cells) {
            self.strips.add(
                strip.cols.first,
                strip.rows,
                &gist.reads(strip.top_left()),
                is_open,
            );
        }
    }

    /// The formulas of these cells have no stored result.
    pub(super) fn note_missing(&mut self, cells: Rect) {
        for strip in within_limits(cells) {
            self.missing.add_strip(strip.cols.first, strip.rows);
        }
    }

    /// Adds a value with no look.
    pub(super) fn add_bare(
        &mut self,
        cell: Cell,
        data: FileValue,
        format: &CellFormat,
    ) -> Result<Option<Added>> {
        self.add_value(cell, data, format)
            .map_err(|error| located(error, cell))
    }

    pub(super) fn finish(mut self, formats: &CellFormats) -> ReadSheet {
        self.end_centred();
        self.content.dialect.counts_from_1904 = self.epoch == Epoch::Year1904;
        self.content.sheet = self.filler.finish();
        self.content.sheet.styles = formats.styles.clone();
        self.content.sheet.merges = self.merges;
        self.content.sheet.formulas = Formulas {
            dependencies: self.strips.finish(),
            missing: self.missing,
        };
        self.content.sheet.looks = self.painter.finish(|| self.content.sheet.filled());
        self.content
    }

    #[inline]
    fn add_value(
        &mut self,
        cell: Cell,
        data: FileValue,
        format: &CellFormat,
    ) -> Result<Option<Added>> {
        self.text.clear();
        let style = match data {
            FileValue::Blank => return Ok(None),
            FileValue::Text(text) => return self.add_text(cell, text),
            FileValue::Untyped(text, []) => return self.filler.add(cell, text, StyleId::default()),
            FileValue::Untyped(text, runs) => {
                let value = self.resolve(text, runs, format);
                return self.filler.add(cell, &value, StyleId::default());
            }
            FileValue::Rich(rich) => return self.add_runs(cell, &rich.text, &rich.runs, format),
            FileValue::Shared(texts, index) => return self.add_shared(cell, texts, index, format),
            FileValue::Error(text) => return self.filler.add(cell, text, StyleId::default()),
            FileValue::Number(number) if !number.is_finite() => {
                return self.add_text(cell, "#NUM!");
            }
            FileValue::Number(number) => self.write_number(cell, number, None, format),
            FileValue::Digits(text) => match text.trim_ascii().parse::<f64>() {
                Ok(number) if number.is_finite() => {
                    self.write_number(cell, number, Some(text.trim_ascii()), format)
                }
                _ if text.trim_ascii().is_empty() => return Ok(None),
                _ => return self.add_text(cell, text),
            },
            FileValue::Iso(text) => match IsoValue::parse(text.trim_ascii()) {
                Some(moment) => self.write_moment(moment, format),
                None => return self.add_text(cell, text),
            },
            FileValue::Boolean(truth) => {
                self.text.push_str(if truth { "TRUE" } else { "FALSE" });
                BOOLEAN
            }
        };
        self.filler.add(cell, &self.text, style)
    }

    /// A text gets the style `Text` only if it could pass for a number. Other texts stay untyped, so that
    /// a number which replaces `n/a` is exported as a number.
    fn add_text(&mut self, cell: Cell, text: &str) -> Result<Option<Added>> {
        let style = if scalar::is_typed_number(text) {
            TEXT
        } else {
            StyleId::default()
        };
        self.filler.add(cell, text, style)
    }

    fn add_runs(
        &mut self,
        cell: Cell,
        text: &str,
        runs: &[TextRun],
        format: &CellFormat,
    ) -> Result<Option<Added>> {
        if runs.is_empty() || text.is_empty() {
            return self.add_text(cell, text);
        }
        let value = self.resolve(text, runs, format);
        self.add_text(cell, &value)
    }

    /// The value of a text with runs. Its lettering is kept for the cell's look.
    fn resolve(&mut self, text: &str, runs: &[TextRun], format: &CellFormat) -> String {
        let mut value = String::new();
        self.lettering = Some(rich::resolve(text, runs, format.look.font, &mut value).into());
        value
    }

    fn add_shared(
        &mut self,
        cell: Cell,
        texts: &SharedTexts,
        index: usize,
        format: &CellFormat,
    ) -> Result<Option<Added>> {
        if let Some(&Some(first)) = self.shared.get(index) {
            return self.filler.repeat(cell, first).map(|()| Some(first));
        }
        let key = (index, format.look.font);
        if let Some((first, lettering)) = self.shared_rich.get(&key) {
            self.lettering = Some(lettering.clone());
            return self.filler.repeat(cell, *first).map(|()| Some(*first));
        }
        let found = texts.get(index);
        let (text, runs) = found.ok_or_else(|| damaged("its text is missing"))?;
        let added = self.add_runs(cell, text, runs, format)?;
        if let Some(first) = added.zip(self.lettering.clone()) {
            self.shared_rich.insert(key, first);
        } else {
            self.shared.resize(texts.len(), None);
            self.shared[index] = added;
        }
        Ok(added)
    }

    /// A number that no calendar or clock can show stays a number.
    fn write_number(
        &mut self,
        cell: Cell,
        number: f64,
        digits: Option<&str>,
        format: &CellFormat,
    ) -> StyleId {
        if let Some(sign) = format.signs.as_ref().and_then(|signs| signs.sign(number)) {
            self.content.signs.add(cell, sign);
        }
        let meaning = format.sections.meaning(number);
        // Days count from 1 January 1900 as day 1, so day 0 is only its time.
        let is_day_zero = self.epoch == Epoch::Year1900 && (0.0..1.0).contains(&number);
        match meaning {
            NumberMeaning::Number(_) => {}
            NumberMeaning::Date { shows_time } if !is_day_zero => {
                if let Some(date) = scalar::date_of(number, self.epoch) {
                    scalar::write_date(&mut self.text, date, shows_time);
                    return format.moment;
                }
            }
            NumberMeaning::Date { .. } | NumberMeaning::Time => {
                if let Some(millis) = scalar::millis_of(number) {
                    scalar::write_hours(&mut self.text, millis);
                    return format.moment;
                }
            }
        }
        match digits {
            Some(digits) => scalar::write_stored_number(&mut self.text, digits, number),
            None => scalar::write_number(&mut self.text, number),
        }
        let NumberMeaning::Number(padding) = meaning else {
            return GENERAL;
        };
        scalar::pad(&mut self.text, padding);
        format.number
    }

    fn write_moment(&mut self, moment: IsoValue, format: &CellFormat) -> StyleId {
        let meaning = format.sections.meaning(moment.serial().unwrap_or(1.0));
        let moment = match (moment, meaning) {
            // A file may store a date as a duration: the hours since day 0.
            (IsoValue::Hours(_), NumberMeaning::Date { .. })
                if let Some(days) = moment.serial().filter(|&days| days >= LIKELY_A_DATE)
                    && let Some((date, millis)) = scalar::date_of(days, self.epoch) =>
            {
                IsoValue::Date(date, millis)
            }
            // A format that has no times without dates stores 09:30 on a day near day 0.
            (IsoValue::Date(..), NumberMeaning::Time) => moment.without_day_zero(),
            (IsoValue::Date(date, 1..), _) if scalar::is_day_zero(date) => {
                moment.without_day_zero()
            }
            _ => moment,
        };
        moment.write(
            &mut self.text,
            meaning == NumberMeaning::Date { shows_time: true },
        );
        format.moment
    }

    fn centre(&mut self, cell: Cell, has_value: bool) {
        if has_value {
            self.end_centred();
            self.centred = Some(cell.into());
        } else if let Some(rect) = &mut self.centred
            && (rect.rows.last, rect.cols.last + 1) == (cell.row, cell.col)
            && Size::MAX.holds(cell)
        {
            rect.cols.last = cell.col;
        }
    }

    fn end_centred(&mut self) {
        let range = self.centred.take().filter(|rect| rect.area() > 1);
        self.content.centred.extend(range);
    }
}

/// A number or a date keeps its format in its style. For any other cell, the paint has to hold it.
#[inline]
fn paint_of(format: &CellFormat, value_carries_format: bool) -> Paint {
    let is_carried = |&listed: &StyleId| value_carries_format && listed == format.number;
    Paint {
        look: format.look,
        format: format
            .listed
            .filter(|listed| !is_carried(listed))
            .unwrap_or_default(),
        borders: format.borders,
        formula: None,
    }
}

/// The columns of as much of `cells` as a sheet can have.
fn within_limits(cells: Rect) -> impl Iterator<Item = Rect> {
    let inside = Size::MAX.rect().and_then(|all| cells.overlap(all));
    inside.into_iter().flat_map(Rect::columns)
}

/// Puts the cell's address in front of the error, unless it is past the limits and so has none.
#[cold]
fn located(error: Error, cell: Cell) -> Error {
    if Size::MAX.holds(cell) {
        error.at(cell)
    } else {
        error
    }
}
