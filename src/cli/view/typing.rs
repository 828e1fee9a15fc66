//! The last line, while a search, a command or a value is typed there.

use crossterm::event::KeyCode::{self, *};
use crossterm::event::{Event, KeyEvent};
use tui_input::backend::crossterm::EventHandler;
use tui_input::{Input, InputRequest};

use super::places;
use super::state::{InputField, Mode, View};
use crate::base::error::Result;
use crate::cli::complete::Completer;
use crate::command::lookup;
use crate::syntax::{ArgumentKind, Progression, last_word};
use crate::table::Dimension;

impl View<'_> {
    /// `code` is what `key` stands for.
    pub(super) fn on_typing_key(
        &mut self,
        field: InputField,
        code: KeyCode,
        key: KeyEvent,
    ) -> Result<()> {
        let Mode::Typing(_, input) = &mut self.mode else {
            return Ok(());
        };
        self.pane = None;
        match (code, field) {
            (Esc, _) => self.mode = Mode::Moving,
            (Backspace, InputField::Search | InputField::Command(_))
                if input.value().is_empty() =>
            {
                self.mode = Mode::Moving
            }
            (Enter, _) => {
                let text = input.value().to_owned();
                self.mode = Mode::Moving;
                match field {
                    InputField::Search => self.search_for(text)?,
                    InputField::Value => self.set_value(&text)?,
                    InputField::Command(_) if text.trim().is_empty() => {}
                    InputField::Command(_) => {
                        self.recalled.push(text.clone());
                        self.run_typed(text.trim())?;
                    }
                }
            }
            (Up | Down | Tab | BackTab, InputField::Value) => {
                let text = input.value().to_owned();
                self.mode = Mode::Moving;
                self.set_value(&text)?;
                self.go_to(self.destination(code).unwrap_or(self.cursor));
            }
            (Tab, InputField::Command(_)) => {
                let typed: String = input.value().chars().take(input.cursor()).collect();
                let rest = input.value()[typed.len()..].to_owned();
                let line = self.complete(&typed);
                let input = Input::new(format!("{line}{rest}")).with_cursor(line.chars().count());
                self.mode = Mode::Typing(InputField::Command(0), input);
            }
            (Up, InputField::Command(back)) => self.recall(self.recalled.len().min(back + 1)),
            (Down, InputField::Command(back)) => self.recall(back.saturating_sub(1)),
            _ => {
                input.handle_event(&Event::Key(key));
            }
        }
        Ok(())
    }

    /// A paste goes into what is being typed. It is never run as keys.
    pub(super) fn on_paste(&mut self, text: &str) {
        let Mode::Typing(_, input) = &mut self.mode else {
            self.clear_message();
            return self.say("to paste into this cell, press Enter first");
        };
        let text = text.trim_end_matches(['\r', '\n']).replace("\r\n", "\n");
        for c in text.chars() {
            input.handle(InputRequest::InsertChar(if c == '\r' { '\n' } else { c }));
        }
    }

    /// What Tab makes of the command so far. If it cannot choose, the pane has the choices.
    fn complete(&mut self, typed: &str) -> String {
        if let Some(place) = self.selection_after(typed) {
            return format!("{typed}{place} ");
        }
        let completer = Completer::new(&mut self.runner.session);
        let candidates = completer.candidates(typed);
        if candidates.found.len() > 1 {
            let label = |word: &String| completer.label(word, &candidates) + "\n";
            let choices: String = candidates.found.iter().map(label).collect();
            self.show_text(typed, &choices);
        }
        typed[..candidates.start].to_owned() + &candidates.filled_in(typed)
    }

    /// The selection as the next word of a command, if a place can come there: its cells after
    /// `TRIM `, its rows after `DELETE ROWS `, its columns after `KEEP COLS `.
    pub(super) fn selection_after(&self, typed: &str) -> Option<String> {
        let rect = self.selection()?;
        let (before, start, _) = last_word(typed);
        let signature = lookup(before.first()?).filter(|_| start == typed.len())?;
        let forms = Progression::all(signature, typed);
        let takes = |kind| forms.iter().any(|form| form.expected.contains(&kind));
        if takes(ArgumentKind::Range) {
            places::range(&self.moment, rect).ok()
        } else if takes(ArgumentKind::Rows) {
            places::rows(&places::shown_rows(&self.moment, rect.rows).ok()?).ok()
        } else if takes(ArgumentKind::Columns) {
            Some(Dimension::Col.span_label(rect.cols))
        } else {
            takes(ArgumentKind::Cell).then(|| rect.top_left().to_string())
        }
    }

    /// Puts the command that was run `back` commands ago on the last line.
    fn recall(&mut self, back: usize) {
        let line = self.recalled.get(self.recalled.len() - back).cloned();
        self.mode = Mode::Typing(
            InputField::Command(back),
            Input::new(line.unwrap_or_default()),
        );
    }
}
