//! The ways in which Excel's formats name the colour of a fill.

use crate::table::Rgb;

/// The colours that a workbook numbers from 8, unless it lists its own. 0 to 7 repeat the first eight.
const USUAL_PALETTE: [u32; 56] = [
    0x000000, 0xFFFFFF, 0xFF0000, 0x00FF00, 0x0000FF, 0xFFFF00, 0xFF00FF, 0x00FFFF, 0x800000,
    0x008000, 0x000080, 0x808000, 0x800080, 0x008080, 0xC0C0C0, 0x808080, 0x9999FF, 0x993366,
    0xFFFFCC, 0xCCFFFF, 0x660066, 0xFF8080, 0x0066CC, 0xCCCCFF, 0x000080, 0xFF00FF, 0xFFFF00,
    0x00FFFF, 0x800080, 0x800000, 0x008080, 0x0000FF, 0x00CCFF, 0xCCFFFF, 0xCCFFCC, 0xFFFF99,
    0x99CCFF, 0xFF99CC, 0xCC99FF, 0xFFCC99, 0x3366FF, 0x33CCCC, 0x99CC00, 0xFFCC00, 0xFF9900,
    0xFF6600, 0x666699, 0x969696, 0x003366, 0x339966, 0x003300, 0x333300, 0x993300, 0x993366,
    0x333399, 0x333333,
];
/// Those of Office 2007, for a workbook that has no theme.
const USUAL_THEME: [u32; 12] = [
    0xFFFFFF, 0x000000, 0xEEECE1, 0x1F497D, 0x4F81BD, 0xC0504D, 0x9BBB59, 0x8064A2, 0x4BACC6,
    0xF79646, 0x0000FF, 0x800080,
];
/// What a hatched or dotted fill is taken for if it names no colour.
const SHADED: Rgb = Rgb::of(0xC0C0C0);

#[derive(Clone, Copy, Default)]
pub(super) enum Colour {
    #[default]
    Automatic,
    Rgb(Rgb),
    Indexed(u32),
    Theme(u32),
}

/// A fill as a workbook lists it.
#[derive(Clone, Copy, Default)]
pub(super) struct PatternFill {
    pub(super) pattern: Pattern,
    pub(super) colour: Colour,
    /// From -1, which is black, to 1, which is white.
    pub(super) tint: f64,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Pattern {
    #[default]
    None,
    Solid,
    /// Lines or dots.
    Shaded,
}

impl Pattern {
    /// From its number in xls and xlsb.
    pub(super) fn of(number: u32) -> Pattern {
        match number {
            0 => Pattern::None,
            1 => Pattern::Solid,
            _ => Pattern::Shaded,
        }
    }
}

/// The colours that a workbook names by number.
#[derive(Default)]
pub(super) struct Palette {
    /// From index 0. Any that are missing are the usual ones.
    pub(super) indexed: Vec<Rgb>,
    pub(super) theme: [Option<Rgb>; USUAL_THEME.len()],
}

impl Palette {
    pub(super) fn usual(index: usize) -> Option<Rgb> {
        let index = index.checked_sub(8).unwrap_or(index);
        USUAL_PALETTE.get(index).copied().map(Rgb::of)
    }

    pub(super) fn colour_of(&self, fill: PatternFill) -> Option<Rgb> {
        let named = match fill.colour {
            Colour::Automatic => None,
            Colour::Rgb(rgb) => Some(rgb),
            Colour::Indexed(index) => {
                let own = self.indexed.get(index as usize).copied();
                own.or_else(|| Palette::usual(index as usize))
            }
            Colour::Theme(index) => {
                let own = self.theme.get(index as usize);
                own.map(|own| own.unwrap_or(Rgb::of(USUAL_THEME[index as usize])))
            }
        };
        let named = named.map(|rgb| tinted(rgb, fill.tint));
        match fill.pattern {
            Pattern::None => None,
            Pattern::Solid => named,
            Pattern::Shaded => named.or(Some(SHADED)),
        }
    }
}

/// `RRGGBB`, perhaps after `#` or after two digits of opacity, which spreadsheets ignore.
pub(super) fn from_hex(text: &str) -> Option<Rgb> {
    let digits = text.trim().trim_start_matches('#');
    let number = u32::from_str_radix(digits, 16).ok();
    number.filter(|_| digits.len() >= 6).map(Rgb::of)
}

/// A tint moves the lightness toward black or white, and keeps the hue and the saturation.
fn tinted(Rgb(parts): Rgb, tint: f64) -> Rgb {
    let parts = parts.map(|part| f64::from(part) / 255.0);
    let [a, b, c] = parts;
    let lightness = (a.max(b).max(c) + a.min(b).min(c)) / 2.0;
    let moved = match tint.clamp(-1.0, 1.0) {
        tint if tint < 0.0 => lightness * (1.0 + tint),
        tint if tint > 0.0 => lightness + (1.0 - lightness) * tint,
        _ => lightness,
    };
    // In HSL, each part's distance from the lightness is proportional to the lightness's distance from
    // black or white, whichever is nearer. Scaling by that keeps the hue and the saturation.
    let room = |lightness: f64| lightness.min(1.0 - lightness);
    let scale = room(moved) / room(lightness).max(f64::EPSILON);
    Rgb(parts.map(|part| ((moved + (part - lightness) * scale) * 255.0).round() as u8))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tints_give_the_colours_that_excel_lists() {
        for (colour, tint, wanted) in [
            (0xFFFFFF, -0.1499984740745262, 0xD9D9D9),
            (0x4F81BD, 0.7999816888943144, 0xDCE6F2),
            (0x000000, 0.499984740745262, 0x7F7F7F),
            (0x123456, 0.0, 0x123456),
        ] {
            assert_eq!(tinted(Rgb::of(colour), tint), Rgb::of(wanted));
        }
    }
}
