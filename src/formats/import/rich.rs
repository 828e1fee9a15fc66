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

/// What the runs of a text come to in one cell.
#[derive(Clone, Default)]
pub(super) struct Lettering {
    /// What all of the text has, apart from white space and raised marks.
    pub(super) font: Font,
    /// Bytes of the value. It is empty if all of the value is raised.
    pub(super) raised: Vec<Range<u32>>,
    /// Whether any of it is struck out.
    pub(super) has_struck: bool,
}

/// Writes the cell's value to the empty `value`, in such a way that digits which the eye tells apart
/// never make one number. Raised or lowered ones beside a number are written as such, so that 640
/// with a footnote 2 is `640²` and not `6402`. Struck-out ones are parted from the others.
pub(super) fn resolve(text: &str, runs: &[TextRun], own: Font, value: &mut String) -> Lettering {
    let mut lettering = Lettering::default();
    let (mut of_level, mut of_raised) = (None, None);
    let pieces: Vec<(&str, Font)> = pieces(text, runs, own).collect();
    let height = |font: Font| (font.raised, font.lowered);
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
            lettering.raised.push(start..value.len() as u32);
        }
        rest = after;
    }
    for (piece, font) in pieces {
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
        let marks = value.get(run.start as usize..run.end as usize);
        of_level.is_some() && marks.is_some_and(|marks| !is_blank(marks))
    });
    raised.drain(..raised.len().saturating_sub(MOST_RAISED));
    lettering
}

/// Whether a digit after `text` would go on with a number or make one, as after `640`, `640.` or a dash.
fn ends_in_number(text: &str) -> bool {
    let whole = text.strip_suffix(['.', ',']).unwrap_or(text);
    whole.ends_with(|c: char| c.is_ascii_digit()) || matches!(text, "-" | "−" | "–" | ".")
}

/// Whether the digits that end `run` would pass for the first of the number `after` them: `¹640`, `¹ 640`.
fn leads_number(run: &str, after: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let touches = run.ends_with(is_digit) && after.starts_with(is_digit);
    let is_figure =
        || after.trim_start().starts_with(is_digit) && !after.contains(char::is_alphabetic);
    touches || (run.trim_end().ends_with(is_digit) && is_figure())
}

/// Adds a piece whose digits are not to go on with those that `value` ends in. A space parts them,
/// unless it could pass for that of `1 200`. Then a line break does.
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
