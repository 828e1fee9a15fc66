//! Turning a workbook's typed cells into a sheet's texts and styles, the same way for every format.

use super::filler::{Added, Filler};
use super::formats::{BOOLEAN, Format, Formats, GENERAL, TEXT};
use super::workbook::{Content, damaged};
use crate::base::error::{Error, Result};
use crate::formats::number_format::Meaning;
use crate::formats::scalar::{self, Epoch, Moment};
use crate::table::{Cell, Dimension, EditError, MAX_CELLS, Rect, Size, Span, StyleId};

/// The most that a workbook's list of texts may hold.
const MOST_SHARED_BYTES: usize = 1 << 30;
/// A duration of this many days would be a date in 1954 or later.
const LIKELY_A_DATE: f64 = 20_000.0;

/// A cell's value as a file has it.
#[derive(Clone, Copy)]
pub(super) enum Data<'a> {
    /// No value, though the cell has a style.
    Blank,
    Text(&'a str),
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

/// The texts that the cells of all sheets point to.
#[derive(Default)]
pub(super) struct SharedTexts {
    joined: String,
    ends: Vec<u32>,
}

impl SharedTexts {
    pub(super) fn push(&mut self, text: &str) -> Result<()> {
        if self.joined.len() + text.len() > MOST_SHARED_BYTES {
            return Err(Error::new("its texts take more than the limit of 1 GiB"));
        }
        EditError::check_cells(self.ends.len() as u64 + 1)?;
        self.joined.try_reserve(text.len()).map_err(Error::new)?;
        self.joined.push_str(text);
        self.ends.push(self.joined.len() as u32);
        Ok(())
    }

    fn get(&self, index: usize) -> Option<&str> {
        let end = *self.ends.get(index)?;
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        Some(&self.joined[start as usize..end as usize])
    }
}

/// One sheet being read.
#[derive(Default)]
pub(super) struct Cells {
    filler: Filler,
    epoch: Epoch,
    /// The first cell with each shared text.
    shared: Vec<Option<Added>>,
    /// The last centred text, with the empty cells after it so far.
    centred: Option<Rect>,
    merges: Vec<Rect>,
    content: Content,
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
    pub(super) fn add(&mut self, cell: Cell, data: Data, format: &Format) -> Result<Option<Added>> {
        let added = self.add_value(cell, data, format);
        let added = added.map_err(|error| located(error, cell))?;
        if format.is_centred {
            self.centre(cell, added.is_some());
        }
        Ok(added)
    }

    /// For a file that has no types, where a value is as good as one that was typed.
    pub(super) fn add_untyped(&mut self, cell: Cell, text: &str) -> Result<()> {
        let added = self.filler.add(cell, text, StyleId::default());
        added.map(|_| ()).map_err(|error| located(error, cell))
    }

    pub(super) fn repeat(&mut self, cell: Cell, earlier: Added) -> Result<()> {
        self.filler.repeat(cell, earlier)
    }

    pub(super) fn merge(&mut self, rect: Rect) -> Result<()> {
        // One that runs to the edge is cut later, so here each counts as the least that it can be.
        EditError::check_cells(2 * self.merges.len() as u64)?;
        self.merges.try_reserve(1).map_err(Error::new)?;
        self.merges.push(rect);
        Ok(())
    }

    pub(super) fn hide(&mut self, dimension: Dimension, lines: Span) {
        let content = &mut self.content;
        let hidden = dimension.pick(&mut content.hidden_rows, &mut content.hidden_cols);
        if hidden.len() < Size::MAX.along(dimension) as usize {
            hidden.push(lines);
        }
    }

    pub(super) fn count_uncomputed(&mut self, formulas: u64) {
        self.content.uncomputed = (self.content.uncomputed + formulas).min(MAX_CELLS);
    }

    pub(super) fn finish(mut self, formats: &Formats) -> Content {
        self.end_centred();
        self.content.sheet = self.filler.finish();
        self.content.sheet.styles = formats.styles.clone();
        self.content.sheet.merges = self.merges;
        self.content
    }

    #[inline]
    fn add_value(&mut self, cell: Cell, data: Data, format: &Format) -> Result<Option<Added>> {
        self.text.clear();
        let style = match data {
            Data::Blank => return Ok(None),
            Data::Text(text) => return self.add_text(cell, text),
            Data::Shared(texts, index) => return self.add_shared(cell, texts, index),
            Data::Error(text) => return self.filler.add(cell, text, StyleId::default()),
            Data::Number(number) if !number.is_finite() => return self.add_text(cell, "#NUM!"),
            Data::Number(number) => self.write_number(cell, number, None, format),
            Data::Digits(text) => match text.trim_ascii().parse::<f64>() {
                Ok(number) if number.is_finite() => {
                    self.write_number(cell, number, Some(text.trim_ascii()), format)
                }
                _ if text.trim_ascii().is_empty() => return Ok(None),
                _ => return self.add_text(cell, text),
            },
            Data::Iso(text) => match Moment::parse(text.trim_ascii()) {
                Some(moment) => self.write_moment(moment, format),
                None => return self.add_text(cell, text),
            },
            Data::Boolean(truth) => {
                self.text.push_str(if truth { "TRUE" } else { "FALSE" });
                BOOLEAN
            }
        };
        self.filler.add(cell, &self.text, style)
    }

    /// Text is marked only where it could pass for a number. So a number typed over `n/a` exports as one.
    fn add_text(&mut self, cell: Cell, text: &str) -> Result<Option<Added>> {
        let style = if scalar::is_typed_number(text) {
            TEXT
        } else {
            StyleId::default()
        };
        self.filler.add(cell, text, style)
    }

    fn add_shared(
        &mut self,
        cell: Cell,
        texts: &SharedTexts,
        index: usize,
    ) -> Result<Option<Added>> {
        if let Some(&Some(first)) = self.shared.get(index) {
            return self.filler.repeat(cell, first).map(|()| Some(first));
        }
        let text = texts.get(index);
        let added = self.add_text(cell, text.ok_or_else(|| damaged("its text is missing"))?)?;
        self.shared.resize(texts.ends.len(), None);
        self.shared[index] = added;
        Ok(added)
    }

    /// A number that no calendar or clock can show stays a number.
    fn write_number(
        &mut self,
        cell: Cell,
        number: f64,
        digits: Option<&str>,
        format: &Format,
    ) -> StyleId {
        let meaning = format.sections.meaning(number);
        // Days count from 1 January 1900 as day 1, so day 0 is only its time.
        let is_day_zero = self.epoch == Epoch::Year1900 && (0.0..1.0).contains(&number);
        match meaning {
            Meaning::Number(_) => {}
            Meaning::Date { shows_time } if !is_day_zero => {
                if let Some(date) = scalar::date_of(number, self.epoch) {
                    scalar::write_date(&mut self.text, date, shows_time);
                    return format.moment;
                }
            }
            Meaning::Date { .. } | Meaning::Time => {
                if let Some(millis) = scalar::millis_of(number) {
                    scalar::write_hours(&mut self.text, millis);
                    if number >= LIKELY_A_DATE {
                        self.content.first_dated_time.get_or_insert(cell);
                    }
                    return format.moment;
                }
            }
        }
        match digits {
            Some(digits) => scalar::write_stored_number(&mut self.text, digits, number),
            None => scalar::write_number(&mut self.text, number),
        }
        let Meaning::Number(padding) = meaning else {
            return GENERAL;
        };
        scalar::pad(&mut self.text, padding);
        format.number
    }

    fn write_moment(&mut self, moment: Moment, format: &Format) -> StyleId {
        let meaning = format.sections.meaning(moment.serial().unwrap_or(1.0));
        let moment = match (moment, meaning) {
            // Where a time must be written with a date, it gets one of the days around day 0.
            (Moment::Date(..), Meaning::Time) => moment.without_day_zero(),
            (Moment::Date(date, 1..), _) if scalar::is_day_zero(date) => moment.without_day_zero(),
            _ => moment,
        };
        moment.write(
            &mut self.text,
            meaning == Meaning::Date { shows_time: true },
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

/// A cell outside every table has no address to give.
#[cold]
fn located(error: Error, cell: Cell) -> Error {
    if Size::MAX.holds(cell) {
        error.at(cell)
    } else {
        error
    }
}
