//! Text whose font changes along the way, and the value and the look that it gives a cell.

use std::ops::Range;

use crate::table::Font;
use crate::values::{MAX_VALUE, is_blank, superscript};

/// Footnote marks stand at the end, so of a text with more raised runs, the last ones are kept.
const MOST_RAISED: usize = 16;

/// The characters from the byte `start` up to the next run. Those before the first run, and those
/// of a run with no font, have the font of their cell.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Run {
    pub(super) start: usize,
    pub(super) font: Option<Font>,
}

#[derive(Default)]
pub(super) struct RichText {
    pub(super) text: String,
    pub(super) runs: Vec<Run>,
}

impl RichText {
    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.runs.clear();
    }

    /// Sets the font of what is added to the text from here on.
    pub(super) fn set_font(&mut self, font: Option<Font>) {
        let start = self.text.len();
        self.runs.pop_if(|run| run.start >= start);
        if self.font() != font && self.runs.len() <= MAX_VALUE {
            self.runs.push(Run { start, font });
        }
    }

    pub(super) fn font(&self) -> Option<Font> {
        self.runs.last().and_then(|run| run.font)
    }

    /// For xls and xlsb, which give the UTF-16 unit at which each font starts.
    pub(super) fn of_units(text: String, fonts: impl Iterator<Item = (usize, Font)>) -> RichText {
        let (mut runs, mut chars, mut units) = (Vec::new(), text.chars(), 0);
        for (first_unit, font) in fonts.take(MAX_VALUE) {
            while units < first_unit
                && let Some(c) = chars.next()
            {
                units += c.len_utf16();
            }
            runs.push(Run {
                start: text.len() - chars.as_str().len(),
                font: Some(font),
            });
        }
        RichText { text, runs }
    }
}

/// What the runs of a text come to in one cell.
#[derive(Clone, Default)]
pub(super) struct Lettering {
    /// What all of the text has, apart from white space and raised marks.
    pub(super) font: Font,
    /// Bytes of the value. It is empty if all of the value is raised.
    pub(super) raised: Vec<Range<u32>>,
    /// Whether any of it is struck out.
    pub(super) has_struck: bool,
    /// Whether raised digits stand right before others, so that they read as one number.
    pub(super) runs_into_number: bool,
}

/// Writes the cell's value to the empty `value`. A raised run right after a digit has its digits
/// written as superscripts, so that 640 with a footnote 2 is `640²` and not `6402`.
pub(super) fn resolve(text: &str, runs: &[Run], own: Font, value: &mut String) -> Lettering {
    let mut lettering = Lettering::default();
    let (mut of_level, mut of_raised) = (None, None);
    let (mut was_raised, mut follows_digit) = (false, false);
    for (piece, font) in pieces(text, runs, own) {
        let start = value.len() as u32;
        let is_after_digit = value.ends_with(|c: char| c.is_ascii_digit());
        if !font.raised {
            lettering.runs_into_number |=
                was_raised && is_after_digit && piece.starts_with(|c: char| c.is_ascii_digit());
        } else if !was_raised {
            follows_digit = is_after_digit;
            lettering.raised.push(start..start);
        }
        match font.raised && follows_digit {
            true => value.extend(piece.chars().map(superscript)),
            false => value.push_str(piece),
        }
        if let Some(run) = lettering.raised.last_mut().filter(|_| font.raised) {
            run.end = value.len() as u32;
        }
        was_raised = font.raised;
        if !is_blank(piece) {
            let common = if font.raised {
                &mut of_raised
            } else {
                &mut of_level
            };
            *common = Some(common.map_or(font, |common| in_both(common, font)));
            lettering.has_struck |= font.struck;
        }
    }
    lettering.font = of_level.or(of_raised).unwrap_or(own);
    let raised = &mut lettering.raised;
    raised.retain(|run| {
        of_level.is_some() && !is_blank(&value[run.start as usize..run.end as usize])
    });
    raised.drain(..raised.len().saturating_sub(MOST_RAISED));
    lettering
}

/// The pieces of `text` that are not empty, each with its font.
fn pieces<'a>(text: &'a str, runs: &'a [Run], own: Font) -> impl Iterator<Item = (&'a str, Font)> {
    let (mut start, mut font) = (0, own);
    let last = Run {
        start: text.len(),
        font: None,
    };
    let pieces = runs.iter().copied().chain([last]).map(move |next| {
        let end = text.floor_char_boundary(next.start).max(start);
        let piece = (&text[start..end], font);
        (start, font) = (end, next.font.unwrap_or(own));
        piece
    });
    pieces.filter(|(piece, _)| !piece.is_empty())
}

fn in_both(a: Font, b: Font) -> Font {
    Font {
        bold: a.bold && b.bold,
        italic: a.italic && b.italic,
        struck: a.struck && b.struck,
        raised: a.raised && b.raised,
    }
}
