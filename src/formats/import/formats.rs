//! A workbook's cell styles, as far as they bear on values and looks, and the styles that they become.

use std::sync::Arc;

use foldhash::HashMap;

use super::colours::{Palette, PatternFill};
use crate::formats::built_in::built_in_code;
use crate::formats::number_format::NumberFormat;
use crate::table::{Borders, Font, Look, Style, StyleId, Styles};

/// Excel allows 255 characters. A longer code is taken as General.
pub(super) const LONGEST_CODE: usize = 1024;
/// Excel allows 65,490 cell styles. Those past this many are taken as General.
pub(super) const MOST_STYLES: usize = 1 << 20;

/// One cell style, ready for use.
#[derive(Clone)]
pub(super) struct CellFormat {
    pub(super) sections: Arc<NumberFormat>,
    /// The style of a number in this format, and that of a date or a time.
    pub(super) number: StyleId,
    pub(super) moment: StyleId,
    /// Whether its text is centred across the empty cells to the right that are styled alike.
    pub(super) is_centred: bool,
    pub(super) look: Look,
    pub(super) borders: Borders,
    /// The style of its format code as the file lists it, or `None` for General. It is the same as
    /// `number`, except in ods.
    pub(super) listed: Option<StyleId>,
    /// That code's sections, if one of them shows a currency, `Dr` or `Cr`.
    pub(super) signs: Option<Arc<NumberFormat>>,
}

pub(super) struct CellFormats {
    pub(super) styles: Styles,
    general: CellFormat,
    by_code: HashMap<String, CellFormat>,
    by_index: Vec<CellFormat>,
    /// For the runs of text in xls and xlsb, which name a font by its number.
    pub(super) fonts: Vec<Font>,
}

/// The styles that every [`CellFormats`] starts with.
pub(super) const TEXT: StyleId = StyleId(1);
pub(super) const BOOLEAN: StyleId = StyleId(2);
pub(super) const GENERAL: StyleId = StyleId(3);

impl Default for CellFormats {
    fn default() -> CellFormats {
        let mut styles = Styles::default();
        styles.intern(&Style::Text);
        styles.intern(&Style::Boolean);
        CellFormats {
            general: prepare("", &mut styles),
            styles,
            by_code: HashMap::default(),
            by_index: Vec::new(),
            fonts: Vec::new(),
        }
    }
}

impl CellFormats {
    pub(super) fn general(&self) -> &CellFormat {
        &self.general
    }

    /// The cell style with this index, from 0.
    #[inline]
    pub(super) fn get(&self, index: usize) -> &CellFormat {
        self.by_index.get(index).unwrap_or(&self.general)
    }

    pub(super) fn of_code(&mut self, code: &str) -> CellFormat {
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

fn prepare(code: &str, styles: &mut Styles) -> CellFormat {
    let sections = Arc::new(NumberFormat::parse(code));
    let number = styles.intern(&Style::Number(code.into()));
    CellFormat {
        signs: sections.has_signs().then(|| sections.clone()),
        sections,
        number,
        listed: (!code.is_empty()).then_some(number),
        moment: styles.intern(&Style::Moment(code.into())),
        is_centred: false,
        look: Look::default(),
        borders: Borders::default(),
    }
}

/// A cell style as xlsx, xlsb and xls list it, with the numbers of its format, font, fill and borders.
#[derive(Default)]
pub(super) struct CellStyle {
    pub(super) format: u32,
    pub(super) font: u32,
    pub(super) fill: u32,
    pub(super) borders: u32,
    pub(super) indent: u8,
    pub(super) is_centred: bool,
}

/// The cell styles of a workbook, and the lists that they point into.
#[derive(Default)]
pub(super) struct StyleList {
    codes: HashMap<u32, String>,
    pub(super) styles: Vec<CellStyle>,
    pub(super) fonts: Vec<Font>,
    pub(super) fills: Vec<PatternFill>,
    pub(super) borders: Vec<Borders>,
    pub(super) palette: Palette,
}

impl StyleList {
    pub(super) fn add_code(&mut self, number: u32, code: String) {
        if self.codes.len() < MOST_STYLES && code.len() <= LONGEST_CODE {
            self.codes.insert(number, code);
        }
    }

    pub(super) fn add_style(&mut self, style: CellStyle) {
        add_within_limit(&mut self.styles, style);
    }

    pub(super) fn add_font(&mut self, font: Font) {
        add_within_limit(&mut self.fonts, font);
    }

    pub(super) fn add_fill(&mut self, fill: PatternFill) {
        add_within_limit(&mut self.fills, fill);
    }

    pub(super) fn add_borders(&mut self, borders: Borders) {
        add_within_limit(&mut self.borders, borders);
    }

    pub(super) fn finish(self) -> CellFormats {
        let mut formats = CellFormats::default();
        for style in &self.styles {
            let format = match self.codes.get(&style.format) {
                Some(code) if !code.is_empty() => formats.of_code(code),
                _ => formats.of_code(&built_in_code(style.format.try_into().unwrap_or(0))),
            };
            let fill = self.fills.get(style.fill as usize);
            let look = Look {
                font: font_at(&self.fonts, style.font as usize),
                indent: style.indent,
                fill: fill.and_then(|&fill| self.palette.colour_of(fill)),
            };
            let borders = self.borders.get(style.borders as usize);
            formats.by_index.push(CellFormat {
                borders: borders.copied().unwrap_or_default(),
                is_centred: style.is_centred,
                look,
                ..format
            });
        }
        formats.fonts = self.fonts;
        formats
    }
}

/// A font that is not listed is a plain one.
pub(super) fn font_at(fonts: &[Font], index: usize) -> Font {
    fonts.get(index).copied().unwrap_or_default()
}

fn add_within_limit<T>(list: &mut Vec<T>, item: T) {
    if list.len() < MOST_STYLES {
        list.push(item);
    }
}
