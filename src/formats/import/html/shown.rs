//! The text of one cell, as a browser shows it.

use super::css::{Baseline, Spacing};
use super::element::TextSetting;
use crate::formats::import::rich::RichText;
use crate::table::Font;
use crate::values::{MAX_VALUE, currency_sign};

/// Text is small beside other text if its size is at most this share of the other's.
const SMALL: f32 = 0.9;

/// Spaces and line breaks wait for the next word, so that those at the end count for nothing.
#[derive(Default)]
pub(super) struct Shown {
    text: String,
    /// The byte at which each piece starts, and how it is set.
    pieces: Vec<(usize, TextSetting)>,
    /// How many bytes of the text [`Shown::latest`] has given.
    given: usize,
    has_space: bool,
    breaks: usize,
    keeps_spaces: bool,
    /// What has stood between the last character and the next.
    seam: Seam,
    /// A sign that the CSS puts before what comes next.
    sign: Option<Box<str>>,
    /// Whether digits meet at a [`Seam::Unknown`].
    pub(super) may_join_numbers: bool,
}

/// The edge of an element, which matters only where digits stand on both sides of it.
#[derive(Clone, Copy, PartialEq, PartialOrd, Default)]
pub(super) enum Seam {
    #[default]
    Closed,
    /// The element is styled by a sheet that is not in the page.
    Unknown,
    /// It is laid out apart from its neighbours, as a form field or a float is.
    Open,
}

impl Shown {
    pub(super) fn add(&mut self, text: &str, setting: TextSetting) {
        for c in text.chars() {
            match (c, setting.spacing) {
                ('\0', _) => {}
                (_, Spacing::Keep) => {
                    self.keeps_spaces = true;
                    self.push(c, setting);
                }
                ('\n', Spacing::KeepLines) => self.break_line(setting),
                _ if c.is_ascii_whitespace() => self.has_space = true,
                _ => self.push(c, setting),
            }
        }
    }

    pub(super) fn pass(&mut self, seam: Seam) {
        if seam > self.seam {
            self.seam = seam;
        }
    }

    /// Notes a sign from a `::before` rule. It is kept only if a figure follows, since before
    /// anything else it is a bullet or the like.
    pub(super) fn put_sign_before(&mut self, sign: &str) {
        self.sign = Some(sign.into());
    }

    pub(super) fn put_sign_after(&mut self, sign: &str, setting: TextSetting) {
        if self
            .text
            .ends_with(|c: char| c.is_ascii_digit() || c == '%')
        {
            self.add(sign, setting);
        }
    }

    /// A `<br>`.
    pub(super) fn break_line(&mut self, setting: TextSetting) {
        match setting.spacing {
            Spacing::Keep => self.add("\n", setting),
            _ => self.breaks += 1,
        }
    }

    /// The start or the end of a paragraph or another block.
    pub(super) fn end_line(&mut self) {
        if self.is_within_line() {
            self.breaks = self.breaks.max(1);
        }
    }

    /// The text that has come since the last call, for reading outside a cell. What is struck out is
    /// left out, and a raised or lowered piece is set apart, so that no digits run together.
    pub(super) fn latest(&mut self) -> String {
        let from = std::mem::replace(&mut self.given, self.text.len());
        let first = self.pieces.partition_point(|&(start, _)| start <= from);
        let pieces = &self.pieces[first.saturating_sub(1)..];
        let ends = pieces.iter().skip(1).map(|&(start, _)| start);
        let mut latest = String::new();
        for (&(start, setting), end) in pieces.iter().zip(ends.chain([self.text.len()])) {
            let piece = &self.text[start.max(from)..end];
            if setting.font.struck {
                latest.extend(piece.matches('\n'));
            } else if setting.is_level() {
                latest += piece;
            } else {
                latest.extend([" ", piece, " "]);
            }
        }
        latest.replace('\u{a0}', " ")
    }

    /// How many points its first character starts to the right of the cell's edge.
    pub(super) fn offset(&self) -> Option<f32> {
        self.pieces.first().map(|(_, setting)| setting.offset)
    }

    /// Its text, and the font of its cell: that of all the text, or else `own`. A cell of nothing
    /// but `&nbsp;` is the usual way to write an empty one.
    pub(super) fn finish(self, own: Font) -> (RichText, Font) {
        let is_space = |c| matches!(c, '\u{a0}' | ' ' | '\n');
        let mut rich = RichText::default();
        if !self.keeps_spaces && self.text.chars().all(is_space) {
            return (rich, own);
        }
        let sizes = self.pieces.iter().map(|(_, setting)| setting.size);
        let largest = sizes.fold(0.0, f32::max);
        let ends = self.pieces.iter().skip(1).map(|&(start, _)| start);
        for (&(start, setting), end) in self.pieces.iter().zip(ends.chain([self.text.len()])) {
            let (mut font, is_small) = (setting.font, setting.size <= SMALL * largest);
            font.raised |= is_small && setting.shift == Baseline::Raised;
            font.lowered |= is_small && setting.shift == Baseline::Lowered;
            rich.set_font(Some(font));
            rich.text += &self.text[start..end];
        }
        let only = rich.font().filter(|_| rich.runs.len() == 1);
        if only.is_some() {
            rich.runs.clear();
        }
        (rich, only.unwrap_or(own))
    }

    fn is_within_line(&self) -> bool {
        !self.text.is_empty() && !self.text.ends_with('\n')
    }

    /// It stops growing once it is too long for a value, which only matters if its table is read.
    fn push(&mut self, c: char, setting: TextSetting) {
        if self.text.len() > 4 * MAX_VALUE {
            return;
        }
        let is_new_piece = self.pieces.last().is_none_or(|&(_, last)| last != setting);
        let seam = std::mem::take(&mut self.seam);
        let digits_meet = seam != Seam::Closed
            && c.is_ascii_digit()
            && self.text.ends_with(|last: char| last.is_ascii_digit())
            && self
                .pieces
                .last()
                .is_some_and(|(_, last)| last.is_level() && setting.is_level());
        if self.breaks > 0 {
            self.text
                .extend(std::iter::repeat_n('\n', self.breaks.min(MAX_VALUE)));
        } else if self.has_space && self.is_within_line() {
            self.text.push(' ');
        } else if digits_meet && seam == Seam::Open {
            self.text.push('\n');
        } else {
            self.may_join_numbers |= digits_meet;
        }
        (self.breaks, self.has_space) = (0, false);
        if is_new_piece {
            self.pieces.push((self.text.len(), setting));
        }
        if let Some(sign) = self.sign.take()
            && (c.is_ascii_digit() || currency_sign(c).is_some())
        {
            self.text += &sign;
        }
        self.text.push(c);
    }
}
