//! The text of one cell, as a browser shows it.

use super::declared::Spacing;
use super::element::Setting;
use crate::formats::import::rich::RichText;
use crate::table::Font;
use crate::values::MAX_VALUE;

/// Spaces and line breaks wait for the next word, so that those at the end count for nothing.
#[derive(Default)]
pub(super) struct Shown {
    rich: RichText,
    has_space: bool,
    breaks: usize,
    keeps_spaces: bool,
    /// That of the text written last.
    setting: Setting,
    /// That of its first character, in points.
    pub(super) offset: Option<f32>,
    /// Whether two numbers that the page tells apart are one here, as from `<del>20</del>15`.
    pub(super) joins_numbers: bool,
}

impl Shown {
    pub(super) fn add(&mut self, text: &str, setting: Setting) {
        let is_digit = |c: char| c.is_ascii_digit();
        let is_set_off = |setting: Setting| setting.is_lowered || setting.font.struck;
        let touches = !self.has_space && self.breaks == 0 && self.rich.text.ends_with(is_digit);
        self.joins_numbers |= is_set_off(setting) != is_set_off(self.setting)
            && touches
            && text.starts_with(is_digit);
        self.setting = setting;
        self.write(text, setting.spacing);
    }

    fn write(&mut self, text: &str, spacing: Spacing) {
        for c in text.chars() {
            match (c, spacing) {
                ('\0', _) => {}
                (_, Spacing::Keep) => {
                    self.keeps_spaces = true;
                    self.push(c);
                }
                ('\n', Spacing::KeepLines) => self.break_line(spacing),
                _ if c.is_ascii_whitespace() => self.has_space = true,
                _ => self.push(c),
            }
        }
    }

    /// A `<br>`.
    pub(super) fn break_line(&mut self, spacing: Spacing) {
        match spacing {
            Spacing::Keep => self.write("\n", spacing),
            _ => self.breaks += 1,
        }
    }

    /// The start or the end of a paragraph or another block.
    pub(super) fn end_line(&mut self) {
        if self.is_within_line() {
            self.breaks = self.breaks.max(1);
        }
    }

    /// Its text, and the font of its cell: that of all the text, or else `own`. A cell of nothing
    /// but `&nbsp;` is the usual way to write an empty one.
    pub(super) fn finish(mut self, own: Font) -> (RichText, Font) {
        let is_space = |c| matches!(c, '\u{a0}' | ' ' | '\n');
        if !self.keeps_spaces && self.rich.text.chars().all(is_space) {
            self.rich.clear();
        }
        let only = self.rich.font().filter(|_| self.rich.runs.len() == 1);
        if only.is_some() {
            self.rich.runs.clear();
        }
        (self.rich, only.unwrap_or(own))
    }

    fn is_within_line(&self) -> bool {
        !self.rich.text.is_empty() && !self.rich.text.ends_with('\n')
    }

    /// It stops growing once it is too long for a value, which only matters if its table is read.
    fn push(&mut self, c: char) {
        if self.rich.text.len() > 4 * MAX_VALUE {
            return;
        }
        if self.breaks > 0 {
            self.rich
                .text
                .extend(std::iter::repeat_n('\n', self.breaks.min(MAX_VALUE)));
        } else if self.has_space && self.is_within_line() {
            self.rich.text.push(' ');
        }
        (self.breaks, self.has_space) = (0, false);
        if self.rich.font() != Some(self.setting.font) {
            self.rich.set_font(Some(self.setting.font));
        }
        self.offset.get_or_insert(self.setting.offset);
        self.rich.text.push(c);
    }
}
