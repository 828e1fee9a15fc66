//! What a command says while the view has the screen: catching it, and showing it in the pane.

use super::pane::{Listing, Pane, PaneTarget};
use super::state::View;
use crate::base::error::Result;
use crate::cli::captured::Captured;
use crate::cli::terminal::Terminal;
use crate::render::{Medium, visibly};
use crate::runner::RunStop;
use crate::table::Cell;

/// How many lines of a long answer are fetched at a time.
const LINES_AHEAD: usize = 2000;

impl View<'_> {
    /// Runs a command, and returns whether it went through and what it said.
    pub(super) fn capture(&mut self, line: &str) -> (Result<()>, Captured) {
        self.runner.medium = Medium {
            colour: false,
            ..Terminal::look(true)
        };
        let ran = self.runner.run_line_paged(line, LINES_AHEAD);
        (self.settle(ran), self.take_captured())
    }

    fn take_captured(&mut self) -> Captured {
        let captured = self.runner.console.captured.as_mut();
        captured.map(std::mem::take).unwrap_or_default()
    }

    fn settle(&mut self, ran: Result<(), RunStop>) -> Result<()> {
        match ran {
            Ok(()) => {}
            Err(RunStop::Refused(error) | RunStop::Broken(error)) => return Err(error),
            Err(stop) => self.closing = Some(Err(stop)),
        }
        Ok(())
    }

    /// One sentence goes on the last line, and anything longer in the pane.
    pub(super) fn present(&mut self, line: &str, listing: Listing, text: &str) -> Result<()> {
        let lines: Vec<&str> = text.lines().collect();
        // After a key such as `d` the next keys are for the table, and a pane would take them.
        let is_short = lines.len() <= 2 || (!self.made.is_empty() && listing == Listing::Text);
        let is_one_sentence = is_short && lines.iter().skip(1).all(|it| it.starts_with("  "));
        self.pane = None;
        let is_list = matches!(listing, Listing::Steps | Listing::Offers);
        if !is_one_sentence || (is_list && text.starts_with(|c: char| c.is_ascii_digit())) {
            self.open_pane(Pane::new(line, listing, text))?;
        } else if !text.is_empty() {
            let parts: Vec<&str> = lines.into_iter().map(str::trim).collect();
            self.say(parts.join(" "));
        }
        Ok(())
    }

    /// In a list of steps the one in sight is selected, and in a list of offers the first.
    pub(super) fn open_pane(&mut self, pane: Pane) -> Result<()> {
        let pane = self.pane.insert(pane);
        pane.select_step(self.moment.step);
        let first_offer = (pane.listing == Listing::Offers).then(|| pane.select_first());
        self.follow(first_offer.flatten())
    }

    /// Moves about `lines` down the pane, and takes the view along.
    pub(super) fn scroll_pane(&mut self, lines: isize) -> Result<()> {
        let is_near_end = |pane: &Pane| {
            pane.top
                .saturating_add_signed(lines)
                .saturating_add(2 * pane.height)
                >= pane.lines.len()
        };
        let mut more = String::new();
        if self.pane.as_ref().is_some_and(is_near_end) {
            let wanted = lines.unsigned_abs().clamp(LINES_AHEAD, 50 * LINES_AHEAD);
            let read = self.runner.read_on(Some(wanted));
            more = self.take_captured().text;
            self.settle(read)?;
        }
        let Some(pane) = &mut self.pane else {
            return Ok(());
        };
        pane.add(&more);
        // The key may have come before the pane's first frame.
        if let Some(screen) = Terminal::look(true).screen {
            pane.fold_to(screen.width);
        }
        let target = pane.scroll(lines);
        self.follow(target)
    }

    pub(super) fn select_in_pane(&mut self, line: usize) -> Result<()> {
        let target = self.pane.as_mut().and_then(|pane| pane.select_line(line));
        self.follow(target)
    }

    /// Takes the view to what is selected in the pane.
    fn follow(&mut self, target: Option<PaneTarget>) -> Result<()> {
        match target {
            Some(PaneTarget::Step(step)) if step != self.moment.step => self.look_at(step)?,
            Some(PaneTarget::Cell(cell)) => self.visit(cell),
            Some(PaneTarget::Offer(_)) => {
                let first_of = |lines: &[u32]| lines.first().copied().unwrap_or(1);
                let start = self.selected_offer().map(|offer| Cell {
                    row: first_of(&offer.rows),
                    col: first_of(&offer.cols),
                });
                self.moment.drop_marks();
                self.go_to(start.unwrap_or(self.cursor));
            }
            _ => {}
        }
        Ok(())
    }

    /// Shows a text of the view's own in the pane.
    pub(super) fn show_text(&mut self, title: &str, text: &str) {
        self.runner.drop_unread();
        self.pane = Some(Pane::new(title, Listing::Text, text));
    }

    pub(super) fn show_whole_value(&mut self) {
        let text = visibly(&self.moment.text(self.cursor));
        self.show_text(&self.cursor.to_string(), &text);
    }
}
