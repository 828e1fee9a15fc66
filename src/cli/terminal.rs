//! Standard output and standard error, which may each be a terminal or not.

use std::io::{self, IsTerminal, Write};

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use terminal_size::{Height, Width};

use super::bar::Bar;
use crate::error::Error;
use crate::progress::Progress;
use crate::render::{Look, Screen};
use crate::runner::Console;

#[derive(Clone)]
pub(super) struct Terminal {
    pub(super) progress: Progress,
    bar: Option<Bar>,
    stderr: Look,
}

impl Terminal {
    pub(super) fn new() -> Terminal {
        let progress = Progress::default();
        let bar = io::stderr()
            .is_terminal()
            .then(|| Bar::start(progress.clone()));
        Terminal {
            progress,
            bar,
            stderr: Look {
                screen: io::stderr().is_terminal().then(screen),
                colour: has_colour(&io::stderr()),
                chatty: false,
            },
        }
    }

    /// How standard output looks now; the window may have been resized.
    pub(super) fn look(chatty: bool) -> Look {
        Look {
            screen: io::stdout().is_terminal().then(screen),
            colour: has_colour(&io::stdout()),
            chatty,
        }
    }

    /// Whether standard output is a terminal that can move its cursor.
    pub(super) fn can_draw() -> bool {
        io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
    }

    pub(super) fn error(&self, error: &Error) {
        self.to_stderr(&self.stderr.error(error));
    }

    /// If this fails there is nobody left to tell.
    pub(super) fn to_stderr(&self, text: &str) {
        let _ = self.beside_bar(|| io::stderr().write_all(text.as_bytes()));
    }

    fn beside_bar(&self, write: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        match &self.bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }
}

impl Console for Terminal {
    fn print(&mut self, text: &str) -> io::Result<()> {
        self.print_bytes(text.as_bytes())
    }

    fn print_bytes(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.beside_bar(|| {
            io::stdout().write_all(bytes)?;
            io::stdout().flush()
        })
    }

    fn warn(&mut self, place: &str, warning: &str) {
        self.to_stderr(&self.stderr.warning(place, warning));
    }

    fn report(&mut self, error: &Error) {
        self.error(error);
    }

    fn set_busy(&mut self, busy: bool) {
        if let Some(bar) = &self.bar {
            bar.set_busy(busy);
        }
    }
}

fn screen() -> Screen {
    let (Width(width), Height(height)) =
        terminal_size::terminal_size().unwrap_or((Width(80), Height(24)));
    Screen {
        width: width.into(),
        height: height.into(),
    }
}

fn has_colour(stream: &impl RawStream) -> bool {
    AutoStream::choice(stream) != ColorChoice::Never
}
