//! Text whose font changes along the way, and the value and the look that it gives a cell.

use std::ops::Range;

use crate::table::Font;
use crate::values::{MAX_VALUE, is_blank, superscript};

/// Footnote marks stand at the end, so of a text with more raised runs, the last ones are kept.
const MOST_RAISED: usize = 16;

/// The characters from the byte `start` up to the next run. Those before the first run, and those
/// of a run with no font, have the font of their cell.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct TextRun {
    pub(super) start: usize,
    pub(super) font: Option<Font>,
}

#[derive(Default)]
pub(super) struct RichText {
    pub(super) text: String,
    pub(super) runs: Vec<TextRun>,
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
            self.runs.push(TextRun { start, font });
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
            runs.push(TextRun {
                start: text.len() - chars.as_str().len(),
                font: Some(font),
            });
        }
        RichText { text, runs }
    }
}

/// The look that a cell gets from the fonts of its text.
#[derive(Clone, Default)]
pub(super) struct Lettering {
    /// Bold only if all of the text is bold, and so on. White space and raised marks do not count.
    pub(super) font: Font,
    /// Where the raised marks are, in bytes of the value. A value that is all raised has none.
    pub(super) raised: Vec<Range<u32>>,
    /// Whether any of it is struck out.
    pub(super) has_struck: bool,
}

/// Writes the cell's value to the empty `value`, and returns its look. `own` is the cell's font.
pub(super) fn resolve(text: &str, runs: &[TextRun], own: Font, value: &mut String) -> Lettering {
    let pieces: Vec<(&str, Font)> = pieces(text, runs, own).collect();
    let mut raised = write_value(text, &pieces, value);

    let visible_fonts = || {
        let visible = pieces.iter().filter(|(piece, _)| !is_blank(piece));
        visible.map(|&(_, font)| font)
    };
    let of_level = visible_fonts().filter(|font| !font.raised).reduce(in_both);
    let of_raised = visible_fonts().filter(|font| font.raised).reduce(in_both);

    raised.retain(|run| {
        let marks = value.get(run.start as usize..run.end as usize);
        of_level.is_some() && marks.is_some_and(|marks| !is_blank(marks))
    });
    raised.drain(..raised.len().saturating_sub(MOST_RAISED));
    Lettering {
        font: of_level.or(of_raised).unwrap_or(own),
        raised,
        has_struck: visible_fonts().any(|font| font.struck),
    }
}

/// Joins the `pieces` of `text` so that digits which a reader tells apart never make one number.
/// Returns the bytes of `value` that are raised.
///
/// 640 with a raised footnote 2 becomes `640²` and not `6402`. A struck-out 12 followed by its
/// correction 15 becomes `12 15` and not `1215`.
fn write_value(text: &str, pieces: &[(&str, Font)], value: &mut String) -> Vec<Range<u32>> {
    let height = |font: Font| (font.raised, font.lowered);
    let mut raised = Vec::new();
    let (mut rest, mut was_struck) = (text, false);
    for alike in pieces.chunk_by(|a, b| height(a.1) == height(b.1)) {
        let length = alike.iter().map(|(piece, _)| piece.len()).sum();
        let (run, after) = rest.split_at(length);
        let (start, font) = (value.len() as u32, alike[0].1);
        if (font.raised || font.lowered) && (ends_in_number(value) || leads_number(run, after)) {
            let written = if font.raised { superscript } else { subscript };
            value.extend(run.chars().map(written));
        } else {
            for &(piece, font) in alike {
                let is_change = !is_blank(piece)
                    && std::mem::replace(&mut was_struck, font.struck) != font.struck;
                match is_change {
                    true => push_apart(value, piece),
                    false => value.push_str(piece),
                }
            }
        }
        if font.raised {
            raised.push(start..value.len() as u32);
        }
        rest = after;
    }
    raised
}

/// Whether a digit after `text` would be read as part of a number, as after `640`, `640.` or `-`.
fn ends_in_number(text: &str) -> bool {
    let whole = text.strip_suffix(['.', ',']).unwrap_or(text);
    whole.ends_with(|c: char| c.is_ascii_digit()) || matches!(text, "-" | "−" | "–" | ".")
}

/// Whether the digits that end `run` would be read as the start of the number `after` them, as the
/// raised 1 would in `¹640` and `¹ 640`.
fn leads_number(run: &str, after: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let touches = run.ends_with(is_digit) && after.starts_with(is_digit);
    let is_figure =
        || after.trim_start().starts_with(is_digit) && !after.contains(char::is_alphabetic);
    touches || (run.trim_end().ends_with(is_digit) && is_figure())
}

/// Adds `piece` so that its digits do not join those that `value` ends in: 12 and 15 give `12 15`.
/// Before exactly three digits it puts a line break instead, since `1 200` reads as one number.
fn push_apart(value: &mut String, piece: &str) {
    let (before, after) = (
        value.trim_end_matches([' ', '\u{a0}']),
        piece.trim_start_matches([' ', '\u{a0}']),
    );
    let digits = after.bytes().take_while(u8::is_ascii_digit).count();
    let is_spaced = before.len() < value.len() || after.len() < piece.len();
    match digits {
        _ if !before.ends_with(|c: char| c.is_ascii_digit()) => value.push_str(piece),
        3 => {
            value.truncate(before.len());
            value.extend(["\n", after]);
        }
        1.. if !is_spaced => value.extend([" ", piece]),
        _ => value.push_str(piece),
    }
}

fn subscript(c: char) -> char {
    let lowered = c
        .to_digit(10)
        .and_then(|digit| char::from_u32('₀' as u32 + digit));
    lowered.unwrap_or(c)
}

/// The pieces of `text` that are not empty, each with its font.
fn pieces<'a>(
    text: &'a str,
    runs: &'a [TextRun],
    own: Font,
) -> impl Iterator<Item = (&'a str, Font)> {
    let (mut start, mut font) = (0, own);
    let last = TextRun {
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
        lowered: false,
    }
}
