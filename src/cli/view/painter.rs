//! Getting a frame onto the terminal, by writing only what differs from the frame before.

use std::io::{self, Write};

use crossterm::terminal::{Clear, ClearType};
use crossterm::{cursor, queue};
use ratatui_core::backend::Backend;
use ratatui_core::buffer::{Buffer, Cell};
use ratatui_crossterm::CrosstermBackend;

pub(super) struct FramePainter<W: Write> {
    backend: CrosstermBackend<W>,
    /// What the terminal shows, if that is known.
    shown: Option<Buffer>,
}

impl<W: Write> FramePainter<W> {
    pub(super) fn new(out: W) -> FramePainter<W> {
        FramePainter {
            backend: CrosstermBackend::new(out),
            shown: None,
        }
    }

    /// Makes the next frame be written in full.
    pub(super) fn forget(&mut self) {
        self.shown = None;
    }

    /// The terminal's cursor is left on the last line, where the progress bar appears. It is seen
    /// only if something is being typed there, at column `typing_at`.
    pub(super) fn paint(&mut self, frame: Buffer, typing_at: Option<u16>) -> io::Result<()> {
        let out = &mut self.backend;
        queue!(out, cursor::Hide)?;
        let mut shown = match self.shown.take() {
            Some(shown) if shown.area == frame.area => shown,
            _ => {
                queue!(out, Clear(ClearType::All))?;
                Buffer::empty(frame.area)
            }
        };
        let columns = usize::from(frame.area.width).max(1);
        let lines = shown.content.chunks_mut(columns);
        for (y, (old, new)) in (0..).zip(lines.zip(frame.content.chunks(columns))) {
            if old != new && old.iter().chain(new).any(has_unsure_width) {
                queue!(out, cursor::MoveTo(0, y), Clear(ClearType::CurrentLine))?;
                old.fill(Cell::EMPTY);
            }
        }
        out.draw(shown.diff(&frame).into_iter())?;

        let last_line = frame.area.height.saturating_sub(1);
        queue!(out, cursor::MoveTo(typing_at.unwrap_or(0), last_line))?;
        if typing_at.is_some() {
            queue!(out, cursor::Show)?;
        }
        self.shown = Some(frame);
        Write::flush(out)
    }
}

/// Terminals disagree about emoji and other signs that are made of several characters: to some 👍🏽
/// is two columns wide, and to others four. So nobody knows which columns such a sign has covered,
/// and its line is erased before it is written again.
fn has_unsure_width(cell: &Cell) -> bool {
    /// Letters of the world's living scripts take at most this many bytes of UTF-8.
    const ONE_LETTER: usize = 3;
    cell.symbol().len() > ONE_LETTER
}

#[cfg(test)]
mod tests {
    use std::num::NonZero;

    use super::*;

    /// The emulator, like tmux, gives each character of an emoji a width of its own.
    #[test]
    fn no_piece_of_an_emoji_is_left_behind() {
        for emoji in ["👍🏽", "🇰🇷", "❤️", "👨‍👩‍👧"] {
            let mut out = Vec::new();
            let mut painter = FramePainter::new(&mut out);
            for line in [format!("a {emoji}       | 1"), "a b        | 2".into()] {
                painter.paint(Buffer::with_lines([line]), None).unwrap();
            }
            let [lines, columns] = [2, 30].map(|n| NonZero::new(n).unwrap());
            let mut terminal = vt100::Parser::new(lines, columns, 0);
            terminal.process(&out);
            assert_eq!(terminal.screen().contents(), "a b        | 2", "{emoji}");
        }
    }
}
