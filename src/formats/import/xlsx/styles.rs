//! The styles of an xlsx file: number formats, fonts, fills, borders and indents.

use super::escapes::unescape;
use crate::base::error::Result;
use crate::formats::import::colours::{self, Colour, Pattern, PatternFill};
use crate::formats::import::formats::{CellFormats, CellStyle, StyleList};
use crate::formats::import::package::{Package, Relationships};
use crate::formats::import::theme;
use crate::formats::import::xml::{self, Next, Tag};
use crate::table::{Borders, Font, Rgb};

/// Named styles and conditional formats have the same elements, and are passed over.
pub(super) fn read(
    package: &mut Package,
    part: &str,
    related: &Relationships,
) -> Result<CellFormats> {
    let mut list = StyleList::default();
    // Fonts have colours too.
    let mut is_in_fills = false;
    package.walk(part, &mut |tag: &Tag| {
        let number = |name| tag.number(name).unwrap_or(0);
        match tag.name() {
            "styleSheet" | "numFmts" | "cellXfs" | "stop" | "colors" | "indexedColors" => {}
            "fonts" | "fills" | "borders" => is_in_fills = tag.name() == "fills",
            "numFmt" => {
                let code = unescape(&tag.string("formatCode")).into_owned();
                list.add_code(number("numFmtId"), code);
            }
            "font" => list.add_font(Font::default()),
            "b" | "i" | "strike" | "vertAlign" if let Some(font) = list.fonts.last_mut() => {
                change_font(font, tag);
            }
            "fill" => list.add_fill(PatternFill::default()),
            "patternFill" | "gradientFill" | "fgColor" | "color"
                if is_in_fills && let Some(fill) = list.fills.last_mut() =>
            {
                change_fill(fill, tag);
            }
            "border" => list.add_borders(Borders::default()),
            side @ ("top" | "bottom" | "left" | "start" | "right" | "end")
                if let Some(borders) = list.borders.last_mut() =>
            {
                *match side {
                    "top" => &mut borders.top,
                    "bottom" => &mut borders.bottom,
                    "left" | "start" => &mut borders.left,
                    _ => &mut borders.right,
                } |= tag.get("style").is_some_and(|style| style != "none");
            }
            "rgbColor" if list.palette.indexed.len() < 64 => {
                let colour = colours::from_hex(&tag.string("rgb"));
                list.palette.indexed.push(colour.unwrap_or(Rgb::WHITE));
            }
            "xf" => list.add_style(CellStyle {
                format: number("numFmtId"),
                font: number("fontId"),
                fill: number("fillId"),
                borders: number("borderId"),
                ..CellStyle::default()
            }),
            "alignment" if let Some(style) = list.styles.last_mut() => {
                style.is_centred = tag.is("horizontal", "centerContinuous");
                style.indent = number("indent").try_into().unwrap_or(u8::MAX);
            }
            _ => return Next::Skip,
        }
        Next::Enter
    })?;
    theme::read_if_used(package, related, &mut list);
    Ok(list.finish())
}

/// Takes in one element of a style's font, or of the font of a run of text.
pub(super) fn change_font(font: &mut Font, tag: &Tag) {
    let is_on = || tag.get("val").is_none_or(|value| xml::is_true(&value));
    match tag.name() {
        "b" => font.bold = is_on(),
        "i" => font.italic = is_on(),
        "strike" => font.struck = is_on(),
        "vertAlign" => {
            font.raised = tag.is("val", "superscript");
            font.lowered = tag.is("val", "subscript");
        }
        _ => {}
    }
}

fn change_fill(fill: &mut PatternFill, tag: &Tag) {
    match tag.name() {
        "patternFill" => {
            fill.pattern = match tag.get("patternType").as_deref() {
                None | Some("none") => Pattern::None,
                Some("solid") => Pattern::Solid,
                Some(_) => Pattern::Shaded,
            }
        }
        "gradientFill" => fill.pattern = Pattern::Solid,
        // A gradient counts as its last colour, since it mostly starts from white.
        _ => {
            let rgb = colours::from_hex(&tag.string("rgb")).map(Colour::Rgb);
            let theme = tag.number("theme").map(Colour::Theme);
            let indexed = tag.number("indexed").map(Colour::Indexed);
            fill.colour = theme.or(rgb).or(indexed).unwrap_or_default();
            fill.tint = tag.string("tint").trim().parse().unwrap_or(0.0);
        }
    }
}
