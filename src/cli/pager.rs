//! Reading a long answer at the prompt.
//!
//! The answer stops at the foot of the screen and the prompt comes back as usual, so no key that
//! was meant for it is ever swallowed. While its line is empty, a few keys ask for more.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rustyline::history::History;
use rustyline::{
    Cmd, ConditionalEventHandler, Editor, Event, EventContext, EventHandler, Helper, KeyCode,
    KeyEvent, Modifiers, RepeatCount,
};

use super::terminal::Terminal;
use crate::render::{DIM, Medium};
use crate::runner::{Console, RunStop, Runner};

const OFFER: &str = "… more: Enter or Space; End for all";
/// Goes up over the prompt and the offer, and clears them.
const TAKE_OFFER_BACK: &str = "\x1b[2A\r\x1b[J";

/// What the prompt and the line editor's keys share.
#[derive(Clone, Default)]
pub(super) struct Pager {
    has_more: Arc<AtomicBool>,
    wants_all: Arc<AtomicBool>,
}

/// How many rows an answer may take, which leaves room for the offer and the prompt.
pub(super) fn rows(medium: Medium) -> usize {
    let height = medium.screen.map_or(usize::MAX, |screen| screen.height);
    height.saturating_sub(2).max(1)
}

impl Pager {
    pub(super) fn bind_keys(editor: &mut Editor<impl Helper, impl History>) -> Pager {
        let pager = Pager::default();
        for key in [KeyCode::Char(' '), KeyCode::PageDown, KeyCode::End] {
            let handler = EventHandler::Conditional(Box::new(pager.clone()));
            editor.bind_sequence(KeyEvent(key, Modifiers::NONE), handler);
        }
        pager
    }

    /// Before each prompt: says so if the last answer has more.
    pub(super) fn offer(&self, runner: &mut Runner<Terminal>) -> Result<(), RunStop> {
        self.has_more.store(runner.has_unread(), Relaxed);
        if runner.has_unread() {
            let offer = runner.medium.paint(DIM, OFFER) + "\n";
            runner.console.print(&offer)?;
        }
        Ok(())
    }

    /// After an empty line.
    pub(super) fn read_on(&self, runner: &mut Runner<Terminal>) -> Result<(), RunStop> {
        if Terminal::can_draw() {
            runner.console.print(TAKE_OFFER_BACK)?;
        }
        let wants_all = self.wants_all.swap(false, Relaxed);
        runner.read_on((!wants_all).then(|| rows(runner.medium)))
    }
}

impl ConditionalEventHandler for Pager {
    fn handle(&self, event: &Event, _: RepeatCount, _: bool, now: &EventContext) -> Option<Cmd> {
        if !self.has_more.load(Relaxed) || !now.line().is_empty() {
            return None;
        }
        self.wants_all
            .store(event.get(0)?.0 == KeyCode::End, Relaxed);
        Some(Cmd::AcceptLine)
    }
}
