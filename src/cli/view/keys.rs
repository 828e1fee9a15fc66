//! What each key does.

use crossterm::event::KeyCode::{self, *};
use crossterm::event::{Event, KeyEvent, KeyModifiers};
use tui_input::backend::crossterm::EventHandler;
use tui_input::{Input, InputRequest};

use super::time::Way;
use super::{Field, Mode, Purpose, View};
use crate::base::error::Result;
use crate::base::text::pad;
use crate::cli::complete::Completer;
use crate::table::Cell;

/// What `?` shows.
const KEYS: [(&str, &str); 16] = [
    ("hjkl ←↓↑→", "move; PgUp and PgDn by a screen"),
    ("Home End", "first and last column"),
    ("g G", "first and last row"),
    ("/ n N", "search, ignoring case; next; previous"),
    ("[ ]", "look one step back or forward"),
    ("{ }", "the same, to a step that changed this cell"),
    ("c", "go to a cell that the step changed"),
    ("Space + -", "play or pause the steps; faster; slower"),
    ("b", "blame: the steps that made this cell"),
    ("x", "revert the step that is looked at, after a preview"),
    ("Enter i", "edit the cell; read its whole value"),
    ("v m M", "select; merge the selection; unmerge"),
    ("u U", "undo; redo"),
    (":", "any command, or a cell to go to"),
    ("Esc", "close, deselect, or return to now"),
    ("? q", "these keys; back to the prompt"),
];
const KEYS_WIDTH: usize = 11;

impl View<'_> {
    pub(super) fn on_event(&mut self, event: Event) {
        let result = match (event, &mut self.mode) {
            (Event::Key(key), _) => self.on_key(key),
            // Elsewhere the letters of a paste would be taken for keys.
            (Event::Paste(text), Mode::Typing(_, input)) => {
                for c in text
                    .trim_end_matches(['\r', '\n'])
                    .replace("\r\n", "\n")
                    .chars()
                {
                    input.handle(InputRequest::InsertChar(if c == '\r' { '\n' } else { c }));
                }
                Ok(())
            }
            _ => Ok(()),
        };
        if let Err(error) = result {
            self.fail(&error);
        }
    }

    fn on_key(&mut self, key: KeyEvent) -> Result<()> {
        self.message = None;
        let is_idle = matches!(self.mode, Mode::Moving) && self.pane.is_none();
        let code = match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            (code, false) => code,
            (Char('c' | 'd'), true) if is_idle => Char('q'),
            (Char('c' | 'g'), true) => Esc,
            (Char('j'), true) => Enter,
            (Char('f'), true) if is_idle => PageDown,
            (Char('b'), true) if is_idle => PageUp,
            (Char('r'), true) if is_idle => Char('U'),
            (_, true) => Null,
        };
        if !matches!(code, Char(' ' | '+' | '=' | '-')) {
            self.player.stop();
        }
        match self.mode {
            Mode::Typing(field, _) => self.on_typing_key(field, code, key),
            _ if code == Char('q') => {
                self.closing = Some(Ok(()));
                Ok(())
            }
            _ if let Some(lines) = self.lines_to_scroll(code) => self.scroll_pane(lines),
            Mode::Confirming(step) => {
                self.answer_revert(step, matches!(code, Char('y' | 'Y' | 'x') | Enter))
            }
            Mode::Moving if self.pane.is_some() && matches!(code, Esc | Enter) => {
                self.pane = None;
                Ok(())
            }
            Mode::Moving => {
                if !matches!(code, Char('[' | ']' | '{' | '}')) {
                    self.pane = None;
                }
                self.on_table_key(code)
            }
        }
    }

    /// How far a key moves down the pane, if there is one.
    fn lines_to_scroll(&self, code: KeyCode) -> Option<isize> {
        let page = self.pane.as_ref()?.height as isize;
        Some(match code {
            Down | Char('j') => 1,
            Up | Char('k') => -1,
            PageDown | Char(' ') => page,
            PageUp => -page,
            End | Char('G') => isize::MAX,
            Home | Char('g') => isize::MIN + 1,
            _ => return None,
        })
    }

    fn on_table_key(&mut self, code: KeyCode) -> Result<()> {
        if let Some(cell) = self.destination(code) {
            if matches!(code, PageDown | PageUp) {
                self.viewport.shift(self.cursor, cell);
            }
            self.go_to(cell);
            return Ok(());
        }
        match code {
            Char('/') => self.mode = Mode::Typing(Field::Search, Input::default()),
            Char('n') => self.search_on(Way::Forward)?,
            Char('N') => self.search_on(Way::Back)?,
            Char('[') => self.step(Way::Back)?,
            Char(']') => self.step(Way::Forward)?,
            Char('{') => self.step_to_change(Way::Back)?,
            Char('}') => self.step_to_change(Way::Forward)?,
            Char('c') => self.go_to_next_change()?,
            Char(' ') => self.play_or_pause()?,
            Char('+' | '=') => self.change_speed(2.0),
            Char('-') => self.change_speed(0.5),
            Char('b') => self.blame()?,
            Char('x') => self.offer_revert()?,
            Char('i') => self.show_whole_value(),
            Enter => {
                self.check_editable()?;
                let value = self.moment.value(self.cursor);
                let text = self.moment.table.pool().texts().of(value).to_owned();
                self.mode = Mode::Typing(Field::Value, Input::new(text));
            }
            Char('v') => self.selected_from = self.selected_from.xor(Some(self.cursor)),
            Char('m') => self.merge()?,
            Char('M') => self.unmerge()?,
            Char('u') => self.run_command("undo")?,
            Char('U') => self.run_command("redo")?,
            Char(':') => self.mode = Mode::Typing(Field::Command(0), Input::default()),
            Char('?') | F(1) => {
                let line = |(keys, meaning)| (pad(keys, KEYS_WIDTH) + meaning, KEYS_WIDTH);
                self.show_text("keys", KEYS.into_iter().map(line));
            }
            Esc => self.back_out()?,
            _ => self.say("? lists the keys"),
        }
        Ok(())
    }

    /// Where a key moves the cursor, if it does. Paging stops at the last row in use.
    fn destination(&self, code: KeyCode) -> Option<Cell> {
        let (Cell { row, col }, used) = (self.cursor, self.moment.used);
        let page = self.viewport.page();
        let (row, col) = match code {
            Left | Char('h') | BackTab => (row, col - 1),
            Right | Char('l') | Tab => (row, col + 1),
            Up | Char('k') => (row - 1, col),
            Down | Char('j') => (row + 1, col),
            PageUp => (row.saturating_sub(page), col),
            PageDown if row < used.rows => (used.rows.min(row + page), col),
            PageDown => (row, col),
            Home | Char('0') => (row, 1),
            End | Char('$') => (row, used.cols),
            Char('g') => (1, col),
            Char('G') => (used.rows, col),
            _ => return None,
        };
        Some(Cell { row, col })
    }

    /// Esc gives up one thing at a time.
    fn back_out(&mut self) -> Result<()> {
        let is_watching = matches!(self.purpose, Purpose::Watch(_));
        if self.selected_from.take().is_some() {
            return Ok(());
        }
        if self.moment.step != self.head() && !is_watching {
            self.return_to_now()?;
        } else {
            self.sought = None;
        }
        self.moment.drop_marks();
        Ok(())
    }

    fn on_typing_key(&mut self, field: Field, code: KeyCode, key: KeyEvent) -> Result<()> {
        let Mode::Typing(_, input) = &mut self.mode else {
            return Ok(());
        };
        self.pane = None;
        match (code, field) {
            (Esc, _) => self.mode = Mode::Moving,
            (Backspace, Field::Search | Field::Command(_)) if input.value().is_empty() => {
                self.mode = Mode::Moving
            }
            (Enter, _) => {
                let text = input.value().to_owned();
                self.mode = Mode::Moving;
                match field {
                    Field::Search => self.search_for(text)?,
                    Field::Value => self.set_value(&text)?,
                    Field::Command(_) if text.trim().is_empty() => {}
                    Field::Command(_) => {
                        self.typed.push(text.clone());
                        self.run_typed(text.trim())?;
                    }
                }
            }
            (Tab, Field::Command(_)) => {
                let typed: String = input.value().chars().take(input.cursor()).collect();
                let rest = input.value()[typed.len()..].to_owned();
                self.complete(&typed, &rest);
            }
            (Up, Field::Command(back)) => self.recall(self.typed.len().min(back + 1)),
            (Down, Field::Command(back)) => self.recall(back.saturating_sub(1)),
            _ => {
                input.handle_event(&Event::Key(key));
            }
        }
        Ok(())
    }

    /// `typed` is before the cursor, and `rest` after it. If Tab cannot choose, the pane has the choices.
    fn complete(&mut self, typed: &str, rest: &str) {
        let completer = Completer::new(&mut self.runner.session);
        let candidates = completer.candidates(typed);
        let line = format!(
            "{}{}",
            &typed[..candidates.start],
            candidates.filled_in(typed)
        );
        if candidates.found.len() > 1 {
            let labels = candidates
                .found
                .iter()
                .map(|word| (completer.label(word, &candidates), 2));
            self.show_text(typed, labels);
        }
        let input = Input::new(format!("{line}{rest}")).with_cursor(line.chars().count());
        self.mode = Mode::Typing(Field::Command(0), input);
    }

    /// Puts the command that was typed `back` commands ago on the last line.
    fn recall(&mut self, back: usize) {
        let line = self.typed.get(self.typed.len() - back).cloned();
        self.mode = Mode::Typing(Field::Command(back), Input::new(line.unwrap_or_default()));
    }
}
