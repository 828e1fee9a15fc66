//! How a cell's look is drawn in a terminal, for `show` and `view` alike.
//!
//! An indent and raised characters are drawn in the text, so they show in a pipe too. The rest
//! takes the terminal's own styles.

use std::borrow::Cow;
use std::ops::Range;

use crate::formats::as_percentage;
use crate::table::{Cell, Look, Rgb, Table};
use crate::values::superscript;

/// A deeper indent would leave no room for the text.
const DEEPEST_INDENT: u8 = 6;
/// Unicode has no raised `q` that fonts know.
const RAISED_LETTERS: &str = "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖqʳˢᵗᵘᵛʷˣʸᶻ";
/// Black and white among the 256 colours, which no theme of a terminal changes.
const BLACK: u8 = 16;
const WHITE: u8 = 231;

#[derive(Clone, Default)]
pub(crate) struct Appearance {
    pub(crate) look: Look,
    /// Whether the file hid its row or its column. It is then drawn faintly.
    pub(crate) is_hidden: bool,
    /// Its number as its format shows it, if that is a percentage.
    pub(crate) percentage: Option<String>,
    raised: Vec<Range<usize>>,
}

impl Appearance {
    pub(super) fn of(table: &Table, cell: Cell) -> Appearance {
        let pool = table.pool();
        let content = table
            .check(cell)
            .map(|()| table.content(cell))
            .unwrap_or_default();
        let style = &pool.styles().list()[usize::from(content.style.0)].clone();
        Appearance {
            percentage: as_percentage(pool.texts().of(content.value), style),
            look: table.look(cell),
            is_hidden: table.is_hidden(cell),
            raised: table.raised(cell),
        }
    }

    /// The cell's `value` as it is drawn. A number stands at the right, where an indent would not show.
    pub(crate) fn text<'a>(&self, value: &'a str, is_number: bool) -> Cow<'a, str> {
        let indent = match value.is_empty() || is_number {
            true => 0,
            false => self.look.indent.min(DEEPEST_INDENT),
        };
        if indent == 0 && self.raised.is_empty() {
            return value.into();
        }
        let mut text = "  ".repeat(indent.into());
        for (at, c) in value.char_indices() {
            text.push(match c {
                _ if !self.raised.iter().any(|bytes| bytes.contains(&at)) => c,
                'a'..='z' => RAISED_LETTERS
                    .chars()
                    .nth(c as usize - 'a' as usize)
                    .unwrap_or(c),
                _ => superscript(c),
            });
        }
        text.into()
    }

    /// For a filled cell, the colours of its text and of its background, among a terminal's 256.
    pub(crate) fn colours(&self) -> Option<(u8, u8)> {
        let Rgb(parts) = self.look.fill.filter(|_| self.look.is_filled())?;
        let [red, green, blue] = parts.map(u32::from);
        let is_light = 3 * red + 6 * green + blue > 1200;
        Some((if is_light { BLACK } else { WHITE }, nearest_colour(parts)))
    }
}

/// The colours from 16 on are a cube with six levels of each part, and those from 232 on are greys.
fn nearest_colour(parts: [u8; 3]) -> u8 {
    let [a, b, c] = parts;
    if a.max(b).max(c) - a.min(b).min(c) < 10 {
        return 232 + (a.saturating_sub(3) / 10).min(23);
    }
    let level = |part: u8| match part {
        ..48 => 0,
        48..115 => 1,
        _ => (part - 35) / 40,
    };
    let [red, green, blue] = parts.map(level);
    16 + 36 * red + 6 * green + blue
}
