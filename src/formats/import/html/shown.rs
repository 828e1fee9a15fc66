//! The text of one cell, as a browser shows it.

use super::look::Spacing;
use crate::values::MAX_VALUE;

/// Spaces and line breaks wait for the next word, so that those at the end count for nothing.
#[derive(Default)]
pub(super) struct Shown {
    text: String,
    has_space: bool,
    breaks: usize,
    keeps_spaces: bool,
    /// Whether the last text was raised, lowered or struck out.
    was_set_off: bool,
    /// Whether two numbers that the page tells apart are one here, as from `640<sup>1</sup>`.
    pub(super) joins_numbers: bool,
}

impl Shown {
    /// Says how the `text` that is written next is set.
    pub(super) fn set(&mut self, text: &str, is_set_off: bool) {
        let is_digit = |c: char| c.is_ascii_digit();
        let touches = !self.has_space && self.breaks == 0 && self.text.ends_with(is_digit);
        self.joins_numbers |=
            is_set_off != self.was_set_off && touches && text.starts_with(is_digit);
        self.was_set_off = is_set_off;
    }

    pub(super) fn write(&mut self, text: &str, spacing: Spacing) {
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

    /// A cell of nothing but `&nbsp;` is the usual way to write an empty one.
    pub(super) fn text(&self) -> &str {
        let is_blank =
            !self.keeps_spaces && self.text.trim_matches(['\u{a0}', ' ', '\n']).is_empty();
        if is_blank { "" } else { &self.text }
    }

    fn is_within_line(&self) -> bool {
        !self.text.is_empty() && !self.text.ends_with('\n')
    }

    /// It stops growing once it is too long for a value, which only matters if its table is read.
    fn push(&mut self, c: char) {
        if self.text.len() > 4 * MAX_VALUE {
            return;
        }
        if self.breaks > 0 {
            self.text
                .extend(std::iter::repeat_n('\n', self.breaks.min(MAX_VALUE)));
        } else if self.has_space && self.is_within_line() {
            self.text.push(' ');
        }
        (self.breaks, self.has_space) = (0, false);
        self.text.push(c);
    }
}
