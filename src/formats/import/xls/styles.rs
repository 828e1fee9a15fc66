//! The records of an xls file that give its fonts, its colours and its cell styles.

use crate::base::error::Result;
use crate::formats::import::binary::{self, Fields};
use crate::formats::import::colours::{Colour, Palette, Pattern, PatternFill};
use crate::formats::import::formats::{CellStyle, StyleList};
use crate::table::{Borders, Font, Rgb};

pub(super) fn add_font(list: &mut StyleList, fields: Fields) {
    // No font has the number 4.
    if list.fonts.len() == 4 {
        list.add_font(Font::default());
    }
    let [flags, weight, script] = [2, 6, 8].map(|offset| fields.number_at(offset, 2) as u16);
    list.add_font(binary::font(flags, weight, script));
}

/// Excel 5 has no indents, and keeps the fill and the borders in other places than Excel 97.
pub(super) fn add_style(list: &mut StyleList, fields: Fields, is_excel_97: bool) -> Result<()> {
    let (indent, pattern, colour) = match is_excel_97 {
        true => (
            fields.number_at(8, 1) & 0x0f,
            fields.number_at(17, 1) >> 2,
            fields.number_at(18, 1),
        ),
        false => (0, fields.number_at(10, 1) & 0x3f, fields.number_at(8, 1)),
    };
    let mut head = fields;
    list.add_style(CellStyle {
        font: head.u16()?.into(),
        format: head.u16()?.into(),
        fill: list.fills.len() as u32,
        borders: list.borders.len() as u32,
        indent: indent as u8,
        is_centred: fields.is_centred(6),
    });
    list.add_fill(PatternFill {
        pattern: Pattern::of(pattern),
        colour: Colour::Indexed(colour & 0x7f),
        tint: 0.0,
    });
    // Where the style of each side's line is: the offset of two bytes, and the bits within those.
    let sides = match is_excel_97 {
        true => [(10, 0x0f00), (10, 0xf000), (10, 0x000f), (10, 0x00f0)],
        false => [(12, 0x0007), (10, 0x01c0), (12, 0x0038), (12, 0x01c0)],
    };
    let [top, bottom, left, right] = sides.map(|(at, bits)| fields.number_at(at, 2) & bits != 0);
    list.add_borders(Borders {
        top,
        bottom,
        left,
        right,
    });
    Ok(())
}

/// The record has a count, and then the colours from index 8 on.
pub(super) fn set_palette(list: &mut StyleList, fields: Fields) {
    let (colours, _) = fields.0.get(2..).unwrap_or_default().as_chunks();
    let own = colours.iter().map(|&[r, g, b, _]| Rgb([r, g, b]));
    let fixed = (0..8).filter_map(Palette::usual);
    list.palette.indexed = fixed.chain(own).take(64).collect();
}
