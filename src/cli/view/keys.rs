//! What each key does.

use crossterm::event::KeyCode::{self, *};
use crossterm::event::{Event, KeyEvent, KeyModifiers};
use tui_input::Input;

use super::pane::Listing;
use super::state::{InputField, Mode, View, ViewPurpose};
use super::timeline::Towards;
use crate::base::error::Result;

impl View<'_> {
    pub(super) fn on_event(&mut self, event: Event) {
        let result = match event {
            Event::Key(key) => self.on_key(key),
            Event::Mouse(mouse) => self.on_mouse(mouse),
            Event::Paste(text) => return self.on_paste(&text),
            _ => Ok(()),
        };
        if let Err(error) = result {
            self.fail(&error);
        }
    }

    fn on_key(&mut self, key: KeyEvent) -> Result<()> {
        self.clear_message();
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
        // On many keyboards, = is the key of + without Shift.
        let is_faster = code == Char('=') && self.player.is_playing();
        let code = if is_faster { Char('+') } else { code };
        if !matches!(code, Char(' ' | '+' | '-')) {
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
            Mode::Moving if code == Enter && self.selected_offer().is_some() => self.apply_offer(),
            Mode::Moving if self.pane.is_some() && matches!(code, Esc | Enter) => {
                self.pane = None;
                Ok(())
            }
            Mode::Moving => {
                // A key closes the pane, unless it moves to another step. A list of offers closes even
                // then, since its rows are those of the current table.
                let is_step = matches!(code, Char('[' | ']' | '{' | '}'));
                self.pane
                    .take_if(|pane| !is_step || pane.listing == Listing::Offers);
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
            match code {
                PageDown | PageUp => self.scroll_to(cell),
                _ => self.go_to(cell),
            }
            if code == Home {
                self.viewport.scroll_home();
            }
            return Ok(());
        }
        if let Some(done) = self.on_role_key(code) {
            return done;
        }
        match code {
            Char('/') => self.mode = Mode::Typing(InputField::Search, Input::default()),
            Char('n') => self.search_on(Towards::End)?,
            Char('N') => self.search_on(Towards::Start)?,
            Char('[') => self.step(Towards::Start)?,
            Char(']') => self.step(Towards::End)?,
            Char('{') => self.step_to_change(Towards::Start)?,
            Char('}') => self.step_to_change(Towards::End)?,
            Char('c') => self.go_to_next_change()?,
            Char(' ') => self.play_or_pause()?,
            Char('+') => self.change_speed(2.0),
            Char('-') => self.change_speed(0.5),
            Char('b') => self.blame()?,
            Char('x') => self.offer_revert()?,
            Char('e') => self.offer_amend()?,
            Char('i') => self.show_whole_value(),
            Enter => {
                self.check_editable()?;
                let text = self.moment.text(self.cursor);
                self.mode = Mode::Typing(InputField::Value, Input::new(text));
            }
            Char(digit @ '0'..='9') => {
                self.check_editable()?;
                self.mode = Mode::Typing(InputField::Value, Input::new(digit.into()));
            }
            Delete => self.clear()?,
            Char('v') => self.selected_from = self.selected_from.xor(Some(self.cursor)),
            Char('m') => self.merge()?,
            Char('M') => self.unmerge()?,
            Char('d') => self.delete_rows()?,
            Char('D') => self.delete_columns()?,
            Char('H') => self.make_header()?,
            Char('s') => self.sort(false)?,
            Char('S') => self.sort(true)?,
            Char('f') => self.fill_down()?,
            Char('t') => self.tidy("tidy")?,
            Char('T') => self.tidy("tidy --long")?,
            Char('r') => self.show_or_hide_roles()?,
            Char('=') => self.filter_by_value()?,
            Char('F') => self.freeze_or_thaw()?,
            Char('u') => self.make("undo".into())?,
            Char('U') => self.make("redo".into())?,
            Char(':') => self.mode = Mode::Typing(InputField::Command(0), Input::default()),
            Char('?') | F(1) => self.show_keys(),
            Esc => self.back_out()?,
            _ => self.say("? lists the keys"),
        }
        Ok(())
    }

    /// Esc gives up one thing at a time.
    fn back_out(&mut self) -> Result<()> {
        let is_watching = matches!(self.purpose, ViewPurpose::Watch(_));
        if self.selected_from.take().is_some() {
            return Ok(());
        }
        if self.roles.is_some() {
            return self.show_or_hide_roles();
        }
        if self.moment.filter().is_some() {
            self.set_filter(None);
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
}
