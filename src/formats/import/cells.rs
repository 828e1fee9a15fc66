//! Turning a workbook's typed cells into a sheet's texts and styles.

use std::fmt::Write;

use calamine::{DataRef, ExcelDateTime};
use chrono::{Datelike, NaiveDate, NaiveDateTime};
use foldhash::HashMap;

use crate::error::{Error, Result};
use crate::formats::scalar::{self, BUILT_IN, Traits};
use crate::table::{Cell, EditError, Sheet, Style, StyleId, TextId};

/// A number format, ready for use.
#[derive(Clone, Copy)]
pub(super) struct Format {
    traits: Traits,
    number: StyleId,
    moment: StyleId,
}

pub(super) struct Cells {
    pub(super) sheet: Sheet,
    /// For a cell that has no format.
    pub(super) general: Format,
    text_style: StyleId,
    boolean_style: StyleId,
    /// Dates repeat and are slow to write out.
    moments: HashMap<(u64, StyleId), Option<TextId>>,
    text: String,
}

impl Cells {
    pub(super) fn new() -> Cells {
        let mut sheet = Sheet::default();
        let [number, moment, text_style, boolean_style] = [
            Style::Number(String::new()),
            Style::Moment(String::new()),
            Style::Text,
            Style::Boolean,
        ]
        .map(|style| sheet.styles.intern(&style));
        let general = Format {
            traits: Traits::default(),
            number,
            moment,
        };
        Cells {
            sheet,
            general,
            text_style,
            boolean_style,
            moments: HashMap::default(),
            text: String::new(),
        }
    }

    pub(super) fn format(&mut self, code: &str) -> Format {
        if code.eq_ignore_ascii_case("general") {
            return self.general;
        }
        let [number, moment] = [Style::Number, Style::Moment]
            .map(|style| self.sheet.styles.intern(&style(code.into())));
        Format {
            traits: Traits::of(code),
            number,
            moment,
        }
    }

    /// The format of each cell style, from the number of its format and the codes that the file spells out.
    pub(super) fn formats(&mut self, numbers: &[u16], codes: &HashMap<u16, String>) -> Vec<Format> {
        let built_in = |number: u16| {
            BUILT_IN
                .iter()
                .find(|&&(known, _)| u16::from(known) == number)
                .map(|&(_, code)| code)
        };
        numbers
            .iter()
            .map(|number| {
                self.format(
                    codes
                        .get(number)
                        .map(String::as_str)
                        .or(built_in(*number))
                        .unwrap_or_default(),
                )
            })
            .collect()
    }

    /// `place` is the row and column from 0, as calamine gives them.
    pub(super) fn add(&mut self, place: (u32, u32), data: &DataRef, format: Format) -> Result<()> {
        let cell = Cell {
            row: place.0.saturating_add(1),
            col: place.1.saturating_add(1),
        };
        let added = self.value(data, format).and_then(|value| {
            value.map_or(Ok(()), |(text, style)| {
                self.sheet.push_known(cell, text, style)
            })
        });
        added.map_err(|error| Error::new(error).at(cell))
    }

    pub(super) fn value(
        &mut self,
        data: &DataRef,
        format: Format,
    ) -> Result<Option<(TextId, StyleId)>, EditError> {
        self.text.clear();
        let style = match *data {
            DataRef::Empty => return Ok(None),
            DataRef::SharedString(text) => return self.plain(text),
            DataRef::String(ref text) | DataRef::DurationIso(ref text) => return self.plain(text),
            DataRef::DateTime(moment) => return self.moment(moment, format),
            DataRef::Int(number) => return self.value(&DataRef::Float(number as f64), format),
            DataRef::Float(number) => {
                scalar::write_number(&mut self.text, number, format.traits.zeros);
                format.number
            }
            DataRef::Bool(truth) => {
                self.text.push_str(if truth { "TRUE" } else { "FALSE" });
                self.boolean_style
            }
            DataRef::DateTimeIso(ref text) => {
                let moment = text
                    .trim_end_matches('Z')
                    .parse::<NaiveDateTime>()
                    .or_else(|_| text.parse::<NaiveDate>().map(Into::into));
                match moment {
                    Ok(moment) => {
                        scalar::write_date(&mut self.text, moment, format.traits.shows_time)
                    }
                    Err(_) => self.text.push_str(text),
                }
                format.moment
            }
            DataRef::Error(ref error) => {
                let _ = write!(self.text, "{error}");
                StyleId::default()
            }
        };
        Ok(self
            .sheet
            .texts
            .intern(&self.text)?
            .map(|text| (text, style)))
    }

    /// Text is marked only where it could pass for a number. So a number typed over `n/a` exports as one.
    fn plain(&mut self, text: &str) -> Result<Option<(TextId, StyleId)>, EditError> {
        let style = if scalar::typed_number(text).is_some() {
            self.text_style
        } else {
            StyleId::default()
        };
        Ok(self.sheet.texts.intern(text)?.map(|text| (text, style)))
    }

    fn moment(
        &mut self,
        moment: ExcelDateTime,
        format: Format,
    ) -> Result<Option<(TextId, StyleId)>, EditError> {
        const YEAR_10000: f64 = 2_958_466.0;
        let (days, key) = (moment.as_f64(), (moment.as_f64().to_bits(), format.moment));
        let is_duration = moment.is_duration();
        if let Some(&text) = self.moments.get(&key).filter(|_| !is_duration) {
            return Ok(text.map(|text| (text, format.moment)));
        }
        let date = || {
            (0.0..YEAR_10000)
                .contains(&days)
                .then(|| moment.as_datetime())?
                .filter(|date| date.year() < 10_000)
        };
        if (is_duration && days.abs() < YEAR_10000) || (0.0..1.0).contains(&days) {
            scalar::write_hours(&mut self.text, scalar::days_to_millis(days));
        } else if let Some(date) = date() {
            scalar::write_date(&mut self.text, date, format.traits.shows_time);
        } else {
            return self.value(&DataRef::Float(days), self.general);
        }
        let text = self.sheet.texts.intern(&self.text)?;
        if !is_duration {
            self.moments.insert(key, text);
        }
        Ok(text.map(|text| (text, format.moment)))
    }
}
