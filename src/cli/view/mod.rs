//! `view`: the table on the whole screen, with time as one more direction to move in.
//!
//! ```text
//! keys ──> View ──> draw ──> screen
//!           │ commands
//!           v
//!         Runner
//! ```
//!
//! The view only reads the session. Whatever changes it is a line of text given to the runner, as
//! from the prompt, so it is logged and synced before the screen shows it.
//!
//! `state` holds the [`View`]. Each file of the second group below adds the methods for one job.

// What the view is made of.
mod keyboard;
mod moment;
mod painter;
mod pane;
mod places;
mod screen;
mod state;
mod theme;
mod timeline;
mod viewport;
mod widths;

// What it does.
mod answers;
mod commands;
mod draw;
mod grid;
mod hints;
mod keys;
mod mouse;
mod offers;
mod pointing;
mod roles;
mod search;
mod time;
mod typing;

use std::time::{Duration, Instant};

pub(super) use screen::give_back_on_panic;

use super::captured::Captured;
use super::terminal::Terminal;
use crate::base::clock::Clock;
use crate::base::error::Error;
use crate::command::Request;
use crate::history::StepId;
use crate::runner::{Console, RunStop, Runner, no_screen};
use crate::session::{Session, Storage, Viewpoint};
use crate::store::Directory;
use crate::table::{Cell, Table};
use screen::{FullScreen, Waited};
use state::{View, ViewPurpose};

/// How often an idle view looks whether a signal has asked it to stop.
const TICK: Duration = Duration::from_millis(200);

/// The `view` command.
pub(super) fn show(runner: &mut Runner<Terminal>, viewpoint: Viewpoint) -> Result<(), RunStop> {
    let purpose = if runner.keeps_changes() {
        ViewPurpose::Edit
    } else {
        ViewPurpose::Read
    };
    open(runner, viewpoint, purpose)
}

/// Shows the table until the user leaves.
fn open(
    runner: &mut Runner<Terminal>,
    viewpoint: Viewpoint,
    purpose: ViewPurpose,
) -> Result<(), RunStop> {
    let mut view = View::new(runner, viewpoint, purpose)?;
    let medium = view.runner.medium;
    view.runner.console.catch_interrupts();
    view.runner.console.set_busy(false);
    let mut screen = FullScreen::take(view.runner.session.progress().clone())?;
    view.runner.console.captured = Some(Captured::default());

    let result = view.run(&mut screen);

    runner.console.captured = None;
    runner.console.typed_ahead += &screen.close();
    runner.medium = medium;
    runner.drop_unread();
    runner.session.progress().reset();
    result
}

/// `replay --watch`: a copy of a session, from step 0 up to step `to` or its current one.
pub(super) fn watch(
    session: &str,
    to: Option<u32>,
    directory: &Directory,
    terminal: Terminal,
) -> Result<(), RunStop> {
    if !terminal.has_screen() {
        return Err(no_screen().into());
    }
    let (clock, progress) = (Clock::System, terminal.progress.clone());
    let empty = Session::new(
        Table::default(),
        Storage::Memory,
        directory.clone(),
        clock.now(),
        progress,
    );
    let mut runner = Runner::new(empty, terminal, Terminal::look(false), clock);
    runner.run_command(Request::Load(session.into()).into(), "")?;
    let history = runner.session.history();
    let last = history
        .check(to.map_or(history.head(), StepId))
        .map_err(Error::from)?;
    let start = Viewpoint {
        cell: Cell { row: 1, col: 1 },
        step: Some(StepId::START),
        filter: None,
    };
    open(&mut runner, start, ViewPurpose::Watch(last))
}

impl View<'_> {
    fn run(&mut self, screen: &mut FullScreen) -> Result<(), RunStop> {
        loop {
            screen.draw(|frame| self.draw(frame))?;
            // What a step did to the whole table may take long to find, so it is drawn second.
            if !screen.has_input() && self.moment.lacks_effect() {
                self.work(screen, View::find_effect)?;
                continue;
            }
            loop {
                match screen.wait(self.player.time_to_next().unwrap_or(TICK))? {
                    Waited::Event(event) => self.work(screen, |view| view.on_event(event))?,
                    Waited::Nothing if self.player.is_playing() => {
                        self.work(screen, View::play_on)?
                    }
                    Waited::Nothing => continue,
                    Waited::Resumed => {}
                    Waited::Ended => return Ok(()),
                }
                if let Some(result) = self.closing.take() {
                    return result;
                }
                if !screen.has_input() {
                    break;
                }
            }
        }
    }

    /// If it takes long, the progress bar shows on the last line and Ctrl-C stops it.
    fn work(
        &mut self,
        screen: &mut FullScreen,
        work: impl FnOnce(&mut Self),
    ) -> Result<(), RunStop> {
        let start = Instant::now();
        self.runner.console.set_busy(true);
        work(self);
        self.runner.console.set_busy(false);
        screen.note_interruption();
        if start.elapsed() >= super::bar::DELAY {
            screen.forget_contents();
        }
        Ok(())
    }
}
