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

mod commands;
mod draw;
mod grid;
mod keys;
mod moment;
mod pane;
mod screen;
mod search;
mod theme;
mod time;
mod viewport;

use std::time::{Duration, Instant};

use tui_input::Input;

pub(super) use screen::give_back_on_panic;

use super::captured::Captured;
use super::terminal::Terminal;
use crate::base::clock::Clock;
use crate::base::error::Error;
use crate::command::Request;
use crate::history::StepId;
use crate::runner::{Console, Runner, Stop, no_screen};
use crate::session::{Needle, Session, Storage, TrackedCell};
use crate::store::Directory;
use crate::table::{Cell, Rect, Span, Table};
use moment::Moment;
use pane::Pane;
use screen::{FullScreen, Waited};
use theme::Theme;
use time::{Player, StepLine};
use viewport::Viewport;

/// How often an idle view looks whether a signal has asked it to stop.
const TICK: Duration = Duration::from_millis(200);

/// What the view is opened for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Edit,
    /// No change would be kept.
    Read,
    /// To play the steps up to this one.
    Watch(StepId),
}

struct View<'a> {
    runner: &'a mut Runner<Terminal>,
    purpose: Purpose,
    line: StepLine,
    moment: Moment,
    cursor: Cell,
    /// The cell that the user put the cursor on. It is followed through time, as rows come and go.
    followed: TrackedCell,
    /// The selection's other corner.
    selected_from: Option<Cell>,
    viewport: Viewport,
    mode: Mode,
    pane: Option<Pane>,
    /// It stays until the next key.
    message: Option<Message>,
    sought: Option<(String, Needle)>,
    /// The commands typed after `:`, oldest first.
    typed: Vec<String>,
    player: Player,
    theme: Theme,
    /// Set when the view is to close, with what the prompt is told.
    closing: Option<Result<(), Stop>>,
}

enum Mode {
    Moving,
    Typing(Field, Input),
    /// The table shown is what reverting this step would give.
    Confirming(StepId),
}

/// What is being typed.
#[derive(Clone, Copy, PartialEq)]
enum Field {
    Search,
    /// With how far back among the earlier commands the user has gone.
    Command(usize),
    Value,
}

enum Message {
    Plain(String),
    Failure(String),
}

/// The `view` command.
pub(super) fn show(
    runner: &mut Runner<Terminal>,
    cursor: Cell,
    step: Option<StepId>,
) -> Result<(), Stop> {
    let purpose = if runner.keeps_changes() {
        Purpose::Edit
    } else {
        Purpose::Read
    };
    open(runner, cursor, step, purpose)
}

/// Shows the table at `step`, or the current one, until the user leaves.
fn open(
    runner: &mut Runner<Terminal>,
    cursor: Cell,
    step: Option<StepId>,
    purpose: Purpose,
) -> Result<(), Stop> {
    let mut view = View::new(runner, cursor, step, purpose)?;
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
) -> Result<(), Stop> {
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
    open(
        &mut runner,
        Cell { row: 1, col: 1 },
        Some(StepId::START),
        Purpose::Watch(last),
    )
}

impl<'a> View<'a> {
    fn new(
        runner: &'a mut Runner<Terminal>,
        cursor: Cell,
        step: Option<StepId>,
        purpose: Purpose,
    ) -> Result<View<'a>, Error> {
        let history = runner.session.history_mut();
        let looked_at = step.unwrap_or(history.head());
        let moment = match step {
            Some(step) => Moment::with_changes(history, step)?,
            None => Moment::plain(history, looked_at)?,
        };
        let through = match purpose {
            Purpose::Watch(last) => last,
            _ => looked_at,
        };
        Ok(View {
            line: StepLine::through(history, through),
            followed: TrackedCell::new(&moment.table, cursor)?,
            moment,
            cursor,
            selected_from: None,
            viewport: Viewport::new(),
            mode: Mode::Moving,
            pane: None,
            message: None,
            sought: None,
            typed: Vec::new(),
            player: Player::default(),
            theme: Theme::new(runner.medium.colour),
            closing: None,
            purpose,
            runner,
        })
    }

    fn run(&mut self, screen: &mut FullScreen) -> Result<(), Stop> {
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
    fn work(&mut self, screen: &mut FullScreen, work: impl FnOnce(&mut Self)) -> Result<(), Stop> {
        let start = Instant::now();
        self.runner.console.set_busy(true);
        work(self);
        self.runner.console.set_busy(false);
        screen.note_interruption();
        if start.elapsed() >= super::bar::DELAY {
            screen.forget_contents()?;
        }
        Ok(())
    }

    /// Moves the cursor, within the table.
    fn go_to(&mut self, cell: Cell) {
        self.cursor = self.moment.nearest(cell);
        if let Ok(cell) = TrackedCell::new(&self.moment.table, self.cursor) {
            self.followed = cell;
        }
    }

    fn selection(&self) -> Option<Rect> {
        self.selected_from.map(|from| Rect {
            rows: Span::between(from.row, self.cursor.row),
            cols: Span::between(from.col, self.cursor.col),
        })
    }

    fn head(&self) -> StepId {
        self.runner.session.history().head()
    }

    fn say(&mut self, text: impl Into<String>) {
        self.message = Some(Message::Plain(text.into()));
    }

    fn fail(&mut self, error: &Error) {
        let hint = error
            .hint()
            .map(|hint| format!("; {}", hint.replace('\n', "; ")));
        let text = format!("{error}{}", hint.unwrap_or_default());
        self.message = Some(Message::Failure(text));
    }
}
