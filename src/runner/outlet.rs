//! Where a long answer is written: it goes on to the console in small parts, until it ends, the
//! screen is full or the user interrupts.

use std::{fmt, io};

use textwrap::core::display_width;

use super::{Console, RunStop};
use crate::base::error::Error;
use crate::base::progress::Progress;
use crate::base::text::escape_block;
use crate::render::{Medium, Screen};

/// How much is printed at a time.
const PORTION: usize = 1 << 16;

/// It takes text that was made for its reader as [`fmt::Write`], and a file's bytes as [`io::Write`].
pub(super) struct Outlet<'a> {
    console: &'a mut dyn Console,
    progress: &'a Progress,
    /// `None` for a pipe or a file.
    window: Option<AnswerWindow>,
    text: String,
    /// The start of a character, whose other bytes are still to come.
    bytes: Vec<u8>,
    ended: Option<Ended>,
}

/// Why an outlet takes no more.
pub(super) enum Ended {
    /// The next screen starts after `read` parts.
    Screenful {
        read: u64,
    },
    Stopped(RunStop),
}

/// The stretch of an answer that goes on the screen. It counts in parts: lines, or what one write
/// has of a line.
pub(super) struct AnswerWindow {
    width: usize,
    /// How many parts to leave out, and how many have come.
    skip: u64,
    passed: u64,
    rows_left: usize,
    /// How wide the unfinished line is.
    column: usize,
}

impl AnswerWindow {
    pub(super) fn new(screen: Screen, skip: u64, rows: Option<usize>) -> AnswerWindow {
        AnswerWindow {
            width: screen.width.max(1),
            skip,
            passed: 0,
            rows_left: rows.unwrap_or(usize::MAX),
            column: 0,
        }
    }

    /// Whether `part` is to be printed. The first always is, however tall.
    fn admits(&mut self, part: &str) -> Result<bool, Ended> {
        if self.passed < self.skip {
            self.passed += 1;
            return Ok(false);
        }
        let end = self.column + display_width(part.trim_end_matches('\n'));
        let rows = end.div_ceil(self.width).max(1);
        if self.column == 0 && rows > self.rows_left && self.passed > self.skip {
            return Err(Ended::Screenful { read: self.passed });
        }
        (self.passed, self.column) = (self.passed + 1, end);
        if part.ends_with('\n') {
            (self.rows_left, self.column) = (self.rows_left.saturating_sub(rows), 0);
        }
        Ok(true)
    }
}

impl<'a> Outlet<'a> {
    pub(super) fn new(
        console: &'a mut dyn Console,
        progress: &'a Progress,
        window: Option<AnswerWindow>,
    ) -> Outlet<'a> {
        Outlet {
            console,
            progress,
            window,
            text: String::new(),
            bytes: Vec::new(),
            ended: None,
        }
    }

    /// Prints what is left, and tells whether everything went through.
    pub(super) fn finish(mut self) -> Result<(), Ended> {
        match self.ended.take() {
            Some(stopped @ Ended::Stopped(_)) => Err(stopped),
            Some(screenful) => self.print_text().and(Err(screenful)),
            None if self.bytes.is_empty() => self.print_text(),
            None => self.print_bytes(),
        }
    }

    fn add_text(&mut self, text: &str) -> Result<(), Ended> {
        match &mut self.window {
            None => self.text += text,
            Some(window) => {
                for part in text.split_inclusive('\n') {
                    if window.admits(part)? {
                        self.text += part;
                    }
                }
            }
        }
        if self.text.len() >= PORTION {
            self.print_text()?;
        }
        Ok(())
    }

    fn add_bytes(&mut self, bytes: &[u8]) -> Result<(), Ended> {
        self.bytes.extend_from_slice(bytes);
        let whole = match str::from_utf8(&self.bytes) {
            Ok(text) => text.len(),
            Err(error) if error.error_len().is_none() => error.valid_up_to(),
            Err(_) => return self.print_bytes(),
        };
        let rest = self.bytes.split_off(whole);
        let text = String::from_utf8(std::mem::replace(&mut self.bytes, rest)).unwrap_or_default();
        match self.window {
            Some(_) => self.add_text(&escape_block(&text)),
            None => self.add_text(&text),
        }
    }

    fn print_text(&mut self) -> Result<(), Ended> {
        self.progress.check().map_err(stopped)?;
        self.console.print(&self.text).map_err(stopped)?;
        self.text.clear();
        Ok(())
    }

    fn print_bytes(&mut self) -> Result<(), Ended> {
        if self.window.is_some() {
            let error = Error::new("this is not text, so it is not printed on a terminal");
            return Err(stopped(error.with_hint("write it to a file or a pipe")));
        }
        self.print_text()?;
        self.console.print_bytes(&self.bytes).map_err(stopped)?;
        self.bytes.clear();
        Ok(())
    }

    fn unless_ended(&mut self, add: impl FnOnce(&mut Self) -> Result<(), Ended>) -> fmt::Result {
        if self.ended.is_none() {
            self.ended = add(self).err();
        }
        self.ended.as_ref().map_or(Ok(()), |_| Err(fmt::Error))
    }
}

/// Prints all of a file that `write` gives, as `export -` does.
pub(crate) fn print_file(
    console: &mut dyn Console,
    medium: Medium,
    progress: &Progress,
    write: impl FnOnce(&mut dyn io::Write) -> io::Result<u64>,
) -> Result<(), RunStop> {
    let window = medium
        .screen
        .map(|screen| AnswerWindow::new(screen, 0, None));
    let mut outlet = Outlet::new(console, progress, window);
    let written = write(&mut outlet);
    if let Err(Ended::Stopped(stop)) = outlet.finish() {
        return Err(stop);
    }
    written?;
    Ok(())
}

fn stopped(cause: impl Into<RunStop>) -> Ended {
    Ended::Stopped(cause.into())
}

impl fmt::Write for Outlet<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.unless_ended(|outlet| outlet.add_text(text))
    }
}

impl io::Write for Outlet<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let portion = &bytes[..bytes.len().min(PORTION)];
        self.unless_ended(|outlet| outlet.add_bytes(portion))
            .map_err(io::Error::other)?;
        Ok(portion.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    impl Console for Vec<u8> {
        fn print(&mut self, text: &str) -> io::Result<()> {
            self.print_bytes(text.as_bytes())
        }

        fn print_bytes(&mut self, bytes: &[u8]) -> io::Result<()> {
            self.write_all(bytes)
        }

        fn warn(&mut self, _: &str, _: &str) {}

        fn report(&mut self, _: &Error) {}
    }

    /// What comes out if `bytes` are written one by one, and how it ends.
    fn through(bytes: &[u8], window: Option<AnswerWindow>) -> (Vec<u8>, Result<(), Ended>) {
        let (mut printed, progress) = (Vec::new(), Progress::default());
        let mut outlet = Outlet::new(&mut printed, &progress, window);
        for byte in bytes {
            let _ = outlet.write(&[*byte]);
        }
        let ended = outlet.finish();
        (printed, ended)
    }

    #[test]
    fn a_pipe_gets_every_byte_as_it_is() {
        let bytes = ["밥\x1b".as_bytes(), b"\xff\xea-\xea\xb0"].concat();
        assert_eq!(through(&bytes, None).0, bytes);
    }

    #[test]
    fn a_terminal_gets_whole_lines_a_screen_at_a_time_and_no_control_character() {
        let screen = Screen {
            width: 10,
            height: 24,
        };
        let (mut screens, mut skip) = (Vec::new(), 0);
        loop {
            let window = AnswerWindow::new(screen, skip, Some(2));
            let text = "밥\n\x1b\nwider than the screen\nlast\n";
            let (printed, ended) = through(text.as_bytes(), Some(window));
            screens.push(String::from_utf8(printed).unwrap());
            let Err(Ended::Screenful { read }) = ended else {
                break;
            };
            skip = read;
        }
        let wanted = ["밥\n\\u{1b}\n", "wider than the screen\n", "last\n"];
        assert_eq!(screens, wanted);
    }
}
