//! A line of a recipe together with the mends that got earlier editions past it.
//!
//! A mend is tried only when its line is refused. So an edition that the line took before is
//! cleaned just as before, however many mends are added. In a script, the mends come first:
//!
//! ```text
//! mend 1 NUMBER [Qty] --missing n/a
//! mend for check NUMBERS IN Qty
//! ```

use std::fmt;
use std::rc::Rc;

use super::edition::Edition;
use super::line::{Action, Line, allowance};
use super::run::{Made, State, Stop, Tools};
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::base::text::cut;
use crate::command::MEND;
use crate::edits::Edit;
use crate::syntax::Words;
use crate::table::{Pool, Table};

/// A line may object to one kind of difference after another. It is accepted at most so often.
const MOST_ROUNDS: usize = 8;

#[derive(Clone)]
pub(crate) struct Entry {
    pub(in crate::cleaning::recipe) line: Line,
    pub(in crate::cleaning::recipe) mends: Vec<Vec<Line>>,
}

/// What the lines of a script leave for the next.
#[derive(Default)]
pub(crate) struct Carry {
    /// The `mend` lines that have been read, and wait for the line that they are for.
    waiting: Vec<(u32, String)>,
    pub(crate) edition: Option<Rc<Edition>>,
}

impl Carry {
    /// Takes the next line of a script, and gives the entry that it completes.
    pub(crate) fn read(&mut self, line: &str, pool: &Pool) -> Result<Option<Entry>> {
        let mut words = Words::new(line);
        if !words.word()?.is_some_and(|name| name.is(MEND.name)) {
            return Ok(Some(Line::parse(line, pool)?.into()));
        }
        let which = words.word()?;
        if let Some(number) = which.and_then(|word| word.raw.parse().ok()) {
            Line::parse(words.rest(), pool)?;
            self.waiting.push((number, words.rest().into()));
            return Ok(None);
        }
        if !which.is_some_and(|word| word.is("for")) {
            let error = Error::new("mend needs a number or `for`, and then a line");
            return Err(error.with_hint("`help mend` explains it"));
        }
        let mut entry = Entry::from(Line::parse(words.rest(), pool)?);
        for mend in std::mem::take(&mut self.waiting).chunk_by(|a, b| a.0 == b.0) {
            let lines = mend.iter().map(|(_, line)| Line::parse(line, pool));
            entry.mends.push(lines.collect::<Result<_>>()?);
        }
        Ok(Some(entry))
    }
}

impl From<Line> for Entry {
    fn from(line: Line) -> Self {
        let mends = Vec::new();
        Entry { line, mends }
    }
}

impl Entry {
    /// The entries of a script that has nothing but them and comments.
    pub(crate) fn parse_all(script: &str, pool: &Pool) -> Result<Vec<Entry>> {
        let (mut entries, mut carry) = (Vec::new(), Carry::default());
        for line in script.lines().filter(|line| !line.starts_with('#')) {
            entries.extend(carry.read(line, pool)?);
        }
        Ok(entries)
    }

    /// Whether it makes a step of the session's own, and does not only check the edition or make it fit.
    pub(crate) fn is_step(&self) -> bool {
        use Action::{Check, Columns, Header, Meaning, Rows, Title};
        !matches!(
            self.line.action,
            Check(_) | Columns | Header(_) | Meaning(_) | Rows(_) | Title(_)
        )
    }

    /// The words that make a line accept a difference.
    pub(crate) fn allowance(key: &str) -> String {
        allowance(key)
    }

    /// The session's own edit that the line makes, if it has one.
    pub(crate) fn edit(&self) -> Option<&Edit> {
        match &self.line.action {
            Action::Edit(edit) | Action::Others(_, edit) => Some(edit),
            _ => None,
        }
    }

    /// Whether it begins an edition, by reading the sheet.
    pub(crate) fn reads_the_sheet(&self) -> bool {
        matches!(&self.line.action, Action::Header(_))
            || matches!(&self.line.action, Action::Title(title) if title.reads_the_sheet())
    }

    /// If it is a `fit header`, the share of its names that a table of this sheet has.
    pub(crate) fn likeness(&self, table: &Table, progress: &Progress) -> Option<f64> {
        let Action::Header(header) = &self.line.action else {
            return None;
        };
        let mut wanted = header.wanted.clone();
        Rc::make_mut(&mut wanted).is_pinned = false;
        let edition = Edition::read(table, wanted.clone(), progress);
        Some(edition.map_or(0.0, |it| wanted.share_in(&it.roles, it.roles.header)))
    }

    /// Runs the line, after the first of its mends that helps, if it needs one.
    pub(crate) fn run(&self, state: &State, tools: Tools) -> Result<Made, Stop> {
        let stop = match self.line.run(Made::nothing_of(state), tools) {
            Ok(made) => return Ok(made),
            Err(stop) => stop,
        };
        let run_after = |mend: &Vec<Line>| {
            let mut made = Made::nothing_of(state);
            let is_replaced = matches!(mend.last().map(|it| &it.action), Some(Action::Instead));
            if is_replaced && mend.len() == 1 {
                made.warnings
                    .push(self.is_refused(&stop).then(|| self.left_out(&stop))?);
            }
            for line in mend {
                made = line.run(made, tools).ok()?;
            }
            // A mend may have read the table for its own lines.
            made.state.edition.clone_from(&state.edition);
            if is_replaced {
                Some(made)
            } else {
                self.line.run(made, tools).ok()
            }
        };
        let mended = self.mends.iter().find_map(run_after);
        tools.progress.check()?;
        mended.ok_or(stop)
    }

    /// Whether a stop is for nothing that could be learned, and for no guard of the user's. The only
    /// way past such a line, other than a mend, is to leave it out.
    pub(crate) fn is_refused(&self, stop: &Stop) -> bool {
        let is_guard = self.edit().is_some_and(Edit::is_guard);
        stop.is_about_the_table() && stop.differences.is_empty() && !is_guard
    }

    /// The warning that it is left out.
    pub(crate) fn left_out(&self, stop: &Stop) -> String {
        let line = self.line.to_string();
        format!(
            "left out `{}`, which was refused: {}",
            cut(&line, 200),
            stop.error
        )
    }

    /// As [`Entry::run`], but the line learns each difference that stops it, with a warning.
    pub(crate) fn accept(&mut self, state: &State, tools: Tools) -> Result<Made, Stop> {
        let (mut learned, mut warnings) = (self.clone(), Vec::new());
        for _ in 0..MOST_ROUNDS {
            match learned.run(state, tools) {
                Ok(mut made) => {
                    made.warnings.splice(..0, warnings);
                    *self = learned;
                    return Ok(made);
                }
                Err(stop) if stop.differences.is_empty() => return Err(stop),
                Err(stop) => {
                    warnings.push(format!("accepted: {}", stop.error));
                    learned.line.allowed.extend(stop.differences);
                }
            }
        }
        self.run(state, tools)
    }
}

/// One line or several, each with its line break.
impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, mend) in (1..).zip(&self.mends) {
            for line in mend {
                writeln!(f, "{} {number} {line}", MEND.name)?;
            }
        }
        let start = if self.mends.is_empty() {
            ""
        } else {
            "mend for "
        };
        writeln!(f, "{start}{}", self.line)
    }
}
