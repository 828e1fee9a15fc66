//! The line editor's helper: it fills in what Tab offers, and shows the hint.

use std::borrow::Cow;

use rustyline::completion::{self, Pair};
use rustyline::highlight::Highlighter;
use rustyline::hint::{Hint, Hinter};
use rustyline::validate::Validator;
use rustyline::{Context, Helper};

use super::complete::Completer;
use super::hint::arguments_to_come;
use crate::base::text::{cut, width};
use crate::render::{DIM, Medium};
use crate::session::Session;

pub(super) struct LineHelper {
    completer: Completer,
    medium: Medium,
    prompt_width: usize,
}

impl LineHelper {
    pub(super) fn new(session: &mut Session, medium: Medium, prompt: &str) -> LineHelper {
        LineHelper {
            completer: Completer::new(session),
            medium,
            prompt_width: width(prompt),
        }
    }
}

impl completion::Completer for LineHelper {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let candidates = self.completer.candidates(&line[..cursor]);
        let replacement = candidates.filled_in(&line[..cursor]);
        let pair = |word: &String| Pair {
            display: self.completer.label(word, &candidates),
            replacement: replacement.clone(),
        };
        Ok((
            candidates.start,
            candidates.found.iter().map(pair).collect(),
        ))
    }
}

/// A hint that the right arrow does not type in.
pub(super) struct ToCome(String);

impl Hint for ToCome {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for LineHelper {
    type Hint = ToCome;

    fn hint(&self, line: &str, cursor: usize, _: &Context) -> Option<ToCome> {
        let mut hint =
            arguments_to_come(line).filter(|_| cursor == line.len() && !line.contains('\n'))?;
        if !self.medium.colour {
            // Without dimming, only a mark tells the hint from what was typed.
            let gap = if line.ends_with(' ') { "" } else { " " };
            hint = format!("{gap}  # {}", hint.trim_start());
        }
        // The hint is cut to one row, since Tab would list its candidates over a second one.
        let columns = self.medium.screen?.width.max(1);
        let room = columns - (self.prompt_width + width(line)) % columns - 1;
        (room > 1).then(|| ToCome(cut(&hint, room).into()))
    }
}

impl Highlighter for LineHelper {
    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        self.medium.paint(DIM, hint).into()
    }
}

impl Validator for LineHelper {}

impl Helper for LineHelper {}
