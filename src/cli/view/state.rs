//! What the view remembers between two keys.

use crossterm::event::KeyCode::{self, *};
use tui_input::Input;

use super::moment::Moment;
use super::pane::{Pane, PaneTarget};
use super::theme::Theme;
use super::timeline::{Player, StepLine};
use super::viewport::Viewport;
use crate::base::error::{Error, Result};
use crate::cleaning::tidy::Offer;
use crate::cli::terminal::Terminal;
use crate::history::StepId;
use crate::reading::Reading;
use crate::runner::{RunStop, Runner};
use crate::session::{Needle, TrackedCell, Viewpoint};
use crate::table::{Cell, Rect, Span};

/// What the view is opened for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ViewPurpose {
    Edit,
    /// No change would be kept.
    Read,
    /// To play the steps up to this one.
    Watch(StepId),
}

pub(super) struct View<'a> {
    pub(super) runner: &'a mut Runner<Terminal>,
    pub(super) purpose: ViewPurpose,
    pub(super) line: StepLine,
    pub(super) moment: Moment,
    pub(super) cursor: Cell,
    /// The cell that the user put the cursor on. It is followed through time, as rows come and go.
    pub(super) followed: TrackedCell,
    /// The selection's other corner.
    pub(super) selected_from: Option<Cell>,
    /// Where the mouse's button went down on the table, while it is held.
    pub(super) dragged_from: Option<Cell>,
    pub(super) viewport: Viewport,
    pub(super) mode: Mode,
    pub(super) pane: Option<Pane>,
    /// The commands that the last key made. They and the message stay until the next key.
    pub(super) made: Vec<String>,
    pub(super) message: Option<StatusMessage>,
    /// The reading of the table, while the roles are shown.
    pub(super) roles: Option<Reading>,
    pub(super) sought: Option<(String, Needle)>,
    /// The commands that were typed after `:` or made by keys, oldest first.
    pub(super) recalled: Vec<String>,
    pub(super) player: Player,
    pub(super) theme: Theme,
    /// Set when the view is to close, with what the prompt is told.
    pub(super) closing: Option<Result<(), RunStop>>,
}

pub(super) enum Mode {
    Moving,
    Typing(InputField, Input),
    /// The table shown is what reverting this step would give.
    Confirming(StepId),
}

/// What is being typed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum InputField {
    Search,
    /// With how far back among the earlier commands the user has gone.
    Command(usize),
    Value,
}

pub(super) enum StatusMessage {
    Plain(String),
    Failure(String),
}

impl<'a> View<'a> {
    pub(super) fn new(
        runner: &'a mut Runner<Terminal>,
        Viewpoint { cell, step, filter }: Viewpoint,
        purpose: ViewPurpose,
    ) -> Result<View<'a>> {
        let history = runner.session.history_mut();
        let looked_at = step.unwrap_or(history.head());
        let mut moment = match step {
            Some(step) => Moment::with_changes(history, step)?,
            None => Moment::plain(history, looked_at)?,
        };
        moment.set_filter(filter);
        let through = match purpose {
            ViewPurpose::Watch(last) => last,
            _ => looked_at,
        };
        let cursor = moment.nearest(cell);
        Ok(View {
            line: StepLine::through(history, through),
            followed: TrackedCell::new(&moment.table, cursor)?,
            moment,
            cursor,
            selected_from: None,
            dragged_from: None,
            viewport: Viewport::new(),
            mode: Mode::Moving,
            pane: None,
            made: Vec::new(),
            message: None,
            roles: None,
            sought: None,
            recalled: Vec::new(),
            player: Player::default(),
            theme: Theme::new(runner.medium.colour),
            closing: None,
            purpose,
            runner,
        })
    }

    /// Moves the cursor, within the table and to a row that is shown.
    pub(super) fn go_to(&mut self, cell: Cell) {
        self.cursor = self.moment.nearest(cell);
        if let Ok(cell) = TrackedCell::new(&self.moment.table, self.cursor) {
            self.followed = cell;
        }
    }

    /// As [`View::go_to`], for a cell that was asked for by name: it says so if the filter hides it.
    pub(super) fn visit(&mut self, cell: Cell) {
        self.go_to(cell);
        if self.moment.filter().is_some() && self.cursor.row != cell.row {
            self.say(format!("the filter hides row {}", cell.row));
        }
    }

    /// Moves the cursor, and scrolls so that it stays at the same height on the screen.
    pub(super) fn scroll_to(&mut self, cell: Cell) {
        let from = self.moment.position(self.cursor.row);
        self.go_to(cell);
        let to = self.moment.position(self.cursor.row);
        self.viewport.shift(from, to);
    }

    /// Where a key moves the cursor, if it does. Paging stops at the last row in use.
    pub(super) fn destination(&self, code: KeyCode) -> Option<Cell> {
        let (Cell { row, col }, used) = (self.cursor, self.moment.used);
        let page = self.viewport.page() as i32;
        let down = |count| self.moment.row_after(row, count);
        let last_row = self.moment.row_after(used.rows, 0);
        let (row, col) = match code {
            Left | Char('h') | BackTab => (row, col - 1),
            Right | Char('l') | Tab => (row, col + 1),
            Up | Char('k') => (down(-1), col),
            Down | Char('j') => (down(1), col),
            PageUp => (down(-page), col),
            PageDown if row < last_row => (last_row.min(down(page)), col),
            PageDown => (row, col),
            Home => (row, 1),
            End | Char('$') => (row, used.cols),
            Char('g') => (1, col),
            Char('G') => (last_row, col),
            _ => return None,
        };
        Some(Cell { row, col })
    }

    pub(super) fn selection(&self) -> Option<Rect> {
        self.selected_from.map(|from| Rect {
            rows: Span::between(from.row, self.cursor.row),
            cols: Span::between(from.col, self.cursor.col),
        })
    }

    pub(super) fn selected_offer(&self) -> Option<&Offer> {
        match self.pane.as_ref()?.selected()? {
            PaneTarget::Offer(index) => self.runner.session.offers_shown()?.list.get(index),
            _ => None,
        }
    }

    pub(super) fn head(&self) -> StepId {
        self.runner.session.history().head()
    }

    pub(super) fn say(&mut self, text: impl Into<String>) {
        self.message = Some(StatusMessage::Plain(text.into()));
    }

    pub(super) fn fail(&mut self, error: &Error) {
        let hint = error
            .hint()
            .map(|hint| format!("; {}", hint.replace('\n', "; ")));
        let text = format!("{error}{}", hint.unwrap_or_default());
        self.message = Some(StatusMessage::Failure(text));
    }

    /// Takes away what the last key said.
    pub(super) fn clear_message(&mut self) {
        self.made.clear();
        self.message = None;
    }
}
