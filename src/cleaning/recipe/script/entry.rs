//! A line of a recipe together with the mends that got earlier editions past it.
//!
//! A mend is tried only when its line stops. So an edition that the line took before is cleaned
//! just as before, however many mends are added. In a script, the mends come first:
//!
//! ```text
//! mend 1 NUMBER [Qty] --missing n/a
//! mend for check NUMBERS IN Qty
//! ```

use std::fmt;
use std::rc::Rc;

use super::attempt::{Made, Stop, Tools};
use super::editing::Manner;
use super::edition::Edition;
use super::line::{Intent, RecipeLine};
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::base::text::cut;
use crate::command::MEND;
use crate::edits::{Edit, Roles};
use crate::syntax::Words;
use crate::table::{Pool, Table};

/// A line may object to one kind of difference after another. It is accepted at most so often.
const MOST_ROUNDS: usize = 8;

#[derive(Clone)]
pub(crate) struct RecipeEntry {
    pub(in crate::cleaning::recipe) line: RecipeLine,
    pub(in crate::cleaning::recipe) mends: Vec<Vec<RecipeLine>>,
}

/// What the lines of a script leave for the next.
#[derive(Default)]
pub(crate) struct Carry {
    /// The `mend` lines that wait for the line that they are for, each with its number.
    waiting: Vec<(u32, String)>,
    pub(crate) edition: Option<Rc<Edition>>,
    /// The reading that the first line is going to need.
    pub(crate) read_ahead: Option<Roles>,
}

impl Carry {
    /// Takes the next line of a script, and gives the entry that it completes.
    pub(crate) fn read(&mut self, line: &str, pool: &Pool) -> Result<Option<RecipeEntry>> {
        let mut words = Words::new(line);
        if !words.word()?.is_some_and(|name| name.is(MEND.name)) {
            return Ok(Some(RecipeLine::parse(line, pool)?.into()));
        }
        let which = words.word()?;
        if let Some(number) = which.and_then(|word| word.raw.parse().ok()) {
            RecipeLine::parse(words.rest(), pool)?;
            self.waiting.push((number, words.rest().into()));
            return Ok(None);
        }
        if !which.is_some_and(|word| word.is("for")) {
            let error = Error::new("mend needs a number or `for`, and then a line");
            return Err(error.with_hint("`help mend` explains it"));
        }
        let mut entry = RecipeEntry::from(RecipeLine::parse(words.rest(), pool)?);
        for mend in std::mem::take(&mut self.waiting).chunk_by(|a, b| a.0 == b.0) {
            let lines = mend.iter().map(|(_, line)| RecipeLine::parse(line, pool));
            entry.mends.push(lines.collect::<Result<_>>()?);
        }
        Ok(Some(entry))
    }
}

impl From<RecipeLine> for RecipeEntry {
    fn from(line: RecipeLine) -> Self {
        let mends = Vec::new();
        RecipeEntry { line, mends }
    }
}

impl RecipeEntry {
    /// The entries of a script that has nothing but them and comments.
    pub(crate) fn parse_all(script: &str, pool: &Pool) -> Result<Vec<RecipeEntry>> {
        let (mut entries, mut carry) = (Vec::new(), Carry::default());
        for line in script.lines().filter(|line| !line.starts_with('#')) {
            entries.extend(carry.read(line, pool)?);
        }
        Ok(entries)
    }

    /// Whether it makes a step of the session's own, and does not only check the edition or make it fit.
    pub(crate) fn is_step(&self) -> bool {
        match &self.line.intent {
            Intent::Edit(_, manner, _) => !matches!(manner, Manner::Check(_)),
            Intent::Tidy(_) | Intent::Totals(_) | Intent::Older(_) => true,
            _ => false,
        }
    }

    /// The session's own edit that the line makes, if it has one.
    pub(crate) fn edit(&self) -> Option<&Edit> {
        match &self.line.intent {
            Intent::Edit(edit, Manner::Typed, _) => Some(edit),
            Intent::Older(older) => older.edit(),
            _ => None,
        }
    }

    /// Whether it begins an edition, by reading the sheet.
    pub(crate) fn reads_the_sheet(&self) -> bool {
        match &self.line.intent {
            Intent::Title(title) => title.reads_the_sheet(),
            other => matches!(other, Intent::Header(_)),
        }
    }

    /// If it is a `fit header`, the share of its names that a table of this sheet has.
    pub(crate) fn likeness(&self, table: &Table, progress: &Progress) -> Option<f64> {
        let Intent::Header(header) = &self.line.intent else {
            return None;
        };
        let roles = Roles::read(table, None, progress).map(|it| header.wanted.find(it));
        Some(roles.map_or(0.0, |roles| header.wanted.share_in(&roles, roles.header)))
    }

    /// Runs the line after `last`, and after the first of its mends that helps, if it needs one.
    pub(crate) fn run(&self, last: &Made, tools: Tools) -> Result<Made, Stop> {
        let start = || Made::nothing(&last.table, last.edition.clone());
        let stop = match self.line.run(start(), tools) {
            Ok(made) => return Ok(made),
            Err(stop) => stop,
        };
        let mut after_mend = None;
        for mend in &self.mends {
            let mut made = start();
            let is_replaced = matches!(mend.last().map(|it| &it.intent), Some(Intent::Instead));
            if is_replaced && mend.len() == 1 {
                if !self.is_refused(&stop) {
                    continue;
                }
                made.warnings.push(self.left_out(&stop));
            }
            let Ok(mut made) = mend
                .iter()
                .try_fold(made, |made, line| line.run(made, tools))
            else {
                continue;
            };
            // A mend may have read the table for its own lines.
            made.edition.clone_from(&last.edition);
            if is_replaced {
                return Ok(made);
            }
            let left = match self.line.run(made, tools) {
                Ok(made) => return Ok(made),
                Err(left) => left,
            };
            // What a mend has settled is not why this edition stops, and must not be accepted.
            let has_helped = stop
                .differences
                .iter()
                .any(|it| !left.differences.contains(it));
            if has_helped && !left.differences.is_empty() {
                after_mend.get_or_insert(left);
            }
        }
        tools.progress.check()?;
        Err(after_mend.unwrap_or(stop))
    }

    /// As [`RecipeEntry::run`], but the line learns each difference that stops it, with a warning.
    pub(crate) fn accept(&mut self, last: &Made, tools: Tools) -> Result<Made, Stop> {
        let (mut learned, mut warnings) = (self.clone(), Vec::new());
        loop {
            match learned.run(last, tools) {
                Ok(mut made) => {
                    made.warnings.splice(..0, warnings);
                    *self = learned;
                    return Ok(made);
                }
                Err(stop) if stop.differences.is_empty() || warnings.len() == MOST_ROUNDS => {
                    return Err(stop);
                }
                Err(stop) => {
                    warnings.push(format!("accepted: {}", stop.error));
                    learned.line.allowed.extend(stop.differences);
                }
            }
        }
    }

    /// Whether a stop is for nothing that could be learned, and for no guard of the user's. The only
    /// way past such a line, other than a mend, is to leave it out.
    pub(crate) fn is_refused(&self, stop: &Stop) -> bool {
        let is_guard = self.edit().is_some_and(Edit::is_guard);
        stop.is_about_the_table() && stop.differences.is_empty() && !is_guard
    }

    /// The warning that it is left out.
    pub(crate) fn left_out(&self, stop: &Stop) -> String {
        let (line, error) = (self.line.to_string(), &stop.error);
        format!("left out `{}`, which was refused: {error}", cut(&line, 200))
    }
}

/// One line or several, each with its line break.
impl fmt::Display for RecipeEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, mend) in (1..).zip(&self.mends) {
            for line in mend {
                writeln!(f, "mend {number} {line}")?;
            }
        }
        match self.mends.is_empty() {
            true => writeln!(f, "{}", self.line),
            false => writeln!(f, "mend for {}", self.line),
        }
    }
}
