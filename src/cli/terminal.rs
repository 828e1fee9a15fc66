//! Standard output and standard error, which may each be a terminal or not.

use std::io::{self, IsTerminal, Write};
use std::sync::Once;

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use signal_hook::consts::SIGINT;
use terminal_size::{Height, Width};

use super::bar::Bar;
use super::captured::Captured;
use crate::base::error::Error;
use crate::base::progress::Progress;
use crate::render::{Medium, Screen};
use crate::runner::{Console, RunStop, Runner};
use crate::session::Viewpoint;

/// Opens the view. It is passed in, so that this module need not depend on `view`, which uses it.
type OpenView = fn(&mut Runner<Terminal>, Viewpoint) -> Result<(), RunStop>;

#[derive(Clone)]
pub(super) struct Terminal {
    pub(super) progress: Progress,
    bar: Option<Bar>,
    stderr: Medium,
    open_view: OpenView,
    /// While the view has the screen, what is printed goes here.
    pub(super) captured: Option<Captured>,
    /// What the next prompt starts with: keys that the view has read, or a line that is offered.
    pub(super) typed_ahead: String,
}

impl Terminal {
    pub(super) fn new(open_view: OpenView) -> Terminal {
        let progress = Progress::default();
        let bar = io::stderr()
            .is_terminal()
            .then(|| Bar::start(progress.clone()));
        Terminal {
            progress,
            bar,
            open_view,
            captured: None,
            typed_ahead: String::new(),
            stderr: Medium {
                screen: io::stderr().is_terminal().then(screen),
                colour: has_colour(&io::stderr()),
                chatty: false,
            },
        }
    }

    /// How standard output looks now; the window may have been resized.
    pub(super) fn look(chatty: bool) -> Medium {
        Medium {
            screen: io::stdout().is_terminal().then(screen),
            colour: has_colour(&io::stdout()),
            chatty,
        }
    }

    /// Whether standard output is a terminal that can move its cursor.
    pub(super) fn can_draw() -> bool {
        io::stdout().is_terminal()
            && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
            && takes_escapes()
    }

    /// From now on Ctrl-C stops a long command. If that does not respond, a second one ends the
    /// program, which loses nothing either. While a line is being edited, it is a key and no signal.
    pub(super) fn catch_interrupts(&self) {
        static ONCE: Once = Once::new();
        ONCE.call_once(|| {
            let stop = self.progress.stop_flag();
            // Without these, the first Ctrl-C ends the program.
            let _ = signal_hook::flag::register_conditional_default(SIGINT, stop.clone())
                .and_then(|_| signal_hook::flag::register(SIGINT, stop));
        });
    }

    pub(super) fn error(&self, error: &Error) {
        self.to_stderr(&self.stderr.error(error));
    }

    /// If this fails there is nobody left to tell.
    pub(super) fn to_stderr(&self, text: &str) {
        let _ = self.beside_bar(|| io::stderr().write_all(text.as_bytes()));
    }

    fn complain(&mut self, words: impl Fn(Medium) -> String) {
        let mut medium = self.stderr;
        // The window may have been resized.
        medium.screen = medium.screen.map(|_| screen());
        medium.colour &= self.captured.is_none();
        match &mut self.captured {
            Some(captured) => captured.add_complaint(&words(medium)),
            None => self.to_stderr(&words(medium)),
        }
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
        match &mut self.captured {
            Some(captured) => captured.add(text),
            None => self.print_bytes(text.as_bytes()),
        }
    }

    fn print_bytes(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.beside_bar(|| {
            io::stdout().write_all(bytes)?;
            io::stdout().flush()
        })
    }

    fn warn(&mut self, place: &str, warning: &str) {
        self.complain(|look| look.warning(place, warning));
    }

    fn report(&mut self, error: &Error) {
        self.complain(|look| look.error(error));
    }

    fn has_screen(&self) -> bool {
        Terminal::can_draw() && io::stdin().is_terminal()
    }

    fn offer(&mut self, line: &str) {
        match &mut self.captured {
            Some(captured) => captured.offer = Some(line.into()),
            None => self.typed_ahead.insert_str(0, line),
        }
    }

    fn view(runner: &mut Runner<Self>, viewpoint: Viewpoint) -> Result<(), RunStop> {
        if let Some(captured) = &mut runner.console.captured {
            captured.viewpoint = Some(viewpoint);
            return Ok(());
        }
        (runner.console.open_view)(runner, viewpoint)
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
    AutoStream::choice(stream) != ColorChoice::Never && (!stream.is_terminal() || takes_escapes())
}

/// Windows' own console prints escape sequences as text until it is asked to act on them. This asks.
#[cfg(windows)]
fn takes_escapes() -> bool {
    crossterm::ansi_support::supports_ansi()
}

#[cfg(not(windows))]
fn takes_escapes() -> bool {
    true
}
