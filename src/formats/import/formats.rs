//! A workbook's cell styles, as far as they bear on values, and the styles that they become.

use std::sync::Arc;

use foldhash::HashMap;

use crate::formats::built_in::built_in_code;
use crate::formats::number_format::NumberFormat;
use crate::table::{Style, StyleId, Styles};

/// Excel allows 255 characters. A longer code is taken as General.
const LONGEST_CODE: usize = 1024;
/// Excel allows 65,490 cell styles. Those past this many are taken as General.
pub(super) const MOST_STYLES: usize = 1 << 20;

/// One cell style, ready for use.
#[derive(Clone)]
pub(super) struct Format {
    pub(super) sections: Arc<NumberFormat>,
    /// The style of a number in this format, and that of a date or a time.
    pub(super) number: StyleId,
    pub(super) moment: StyleId,
    /// Whether its text is centred across the empty cells to the right that are styled alike.
    pub(super) is_centred: bool,
}

pub(super) struct Formats {
    pub(super) styles: Styles,
    general: Format,
    by_code: HashMap<String, Format>,
    by_index: Vec<Format>,
}

/// The styles that every [`Formats`] starts with.
pub(super) const TEXT: StyleId = StyleId(1);
pub(super) const BOOLEAN: StyleId = StyleId(2);
pub(super) const GENERAL: StyleId = StyleId(3);

impl Default for Formats {
    fn default() -> Formats {
        let mut styles = Styles::default();
        styles.intern(&Style::Text);
        styles.intern(&Style::Boolean);
        Formats {
            general: prepare("", &mut styles),
            styles,
            by_code: HashMap::default(),
            by_index: Vec::new(),
        }
    }
}

impl Formats {
    pub(super) fn general(&self) -> &Format {
        &self.general
    }

    /// The cell style with this index, from 0.
    #[inline]
    pub(super) fn get(&self, index: usize) -> &Format {
        self.by_index.get(index).unwrap_or(&self.general)
    }

    pub(super) fn of_code(&mut self, code: &str) -> Format {
        if code.is_empty() || code.eq_ignore_ascii_case("general") || code.len() > LONGEST_CODE {
            return self.general.clone();
        }
        if let Some(format) = self.by_code.get(code) {
            return format.clone();
        }
        let format = prepare(code, &mut self.styles);
        self.by_code.insert(code.into(), format.clone());
        format
    }
}

fn prepare(code: &str, styles: &mut Styles) -> Format {
    Format {
        sections: Arc::new(NumberFormat::parse(code)),
        number: styles.intern(&Style::Number(code.into())),
        moment: styles.intern(&Style::Moment(code.into())),
        is_centred: false,
    }
}

/// Styles as xlsx, xlsb and xls list them: each has the number of a format, which may be spelled out.
#[derive(Default)]
pub(super) struct StyleList {
    codes: HashMap<u32, String>,
    styles: Vec<(u32, bool)>,
}

impl StyleList {
    pub(super) fn add_code(&mut self, number: u32, code: String) {
        if self.codes.len() < MOST_STYLES && code.len() <= LONGEST_CODE {
            self.codes.insert(number, code);
        }
    }

    pub(super) fn add_style(&mut self, format_number: u32, is_centred: bool) {
        if self.styles.len() < MOST_STYLES {
            self.styles.push((format_number, is_centred));
        }
    }

    pub(super) fn centre_last_style(&mut self) {
        if let Some((_, is_centred)) = self.styles.last_mut() {
            *is_centred = true;
        }
    }

    pub(super) fn finish(self) -> Formats {
        let mut formats = Formats::default();
        for (number, is_centred) in self.styles {
            let format = match self.codes.get(&number).filter(|code| !code.is_empty()) {
                Some(code) => formats.of_code(code),
                None => formats.of_code(&built_in_code(number.try_into().unwrap_or(0))),
            };
            formats.by_index.push(Format {
                is_centred,
                ..format
            });
        }
        formats
    }
}
