//! A line of a recipe together with the mends that got earlier editions past it.
//!
//! A mend is tried only when its line is refused. So an edition that the line took before is
//! cleaned just as before, however many mends are added. In a script, the mends come first:
//!
//! ```text
//! mend 1 NUMBER [Qty] --missing n/a
//! mend for check NUMBERS IN Qty
//! ```

use super::line::{Action, Line};
use super::names::spell_text;
use super::run::{Made, Stop};
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::command::MEND;
use crate::edits::{Delete, Edit, Selection};
use crate::syntax::Words;
use crate::table::{Pool, Table, Texts};
use crate::values::period::outline;

/// A line may object to one kind of difference after another. It is accepted at most so often.
const MOST_ROUNDS: usize = 8;

#[derive(Clone)]
pub(crate) struct Entry {
    pub(in crate::cleaning::recipe) line: Line,
    pub(in crate::cleaning::recipe) mends: Vec<Vec<Line>>,
}

/// The `mend` lines of a script that have been read, and wait for the line that they are for.
#[derive(Default)]
pub(crate) struct Mends(Vec<(u32, String)>);

impl Mends {
    /// Takes the next line of a script, and gives the entry that it completes.
    pub(crate) fn read(&mut self, line: &str, pool: &Pool) -> Result<Option<Entry>> {
        let mut words = Words::new(line);
        if !words.word()?.is_some_and(|name| name.is(MEND.name)) {
            return Ok(Some(Line::parse(line, pool)?.into()));
        }
        let which = words.word()?;
        if let Some(number) = which.and_then(|word| word.raw.parse().ok()) {
            Line::parse(words.rest(), pool)?;
            self.0.push((number, words.rest().into()));
            return Ok(None);
        }
        if !which.is_some_and(|word| word.is("for")) {
            let error = Error::new("mend needs a number or `for`, and then a line");
            return Err(error.with_hint("`help mend` explains it"));
        }
        let mut entry = Entry::from(Line::parse(words.rest(), pool)?);
        for mend in std::mem::take(&mut self.0).chunk_by(|a, b| a.0 == b.0) {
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
        let (mut entries, mut mends) = (Vec::new(), Mends::default());
        for line in script.lines().filter(|line| !line.starts_with('#')) {
            entries.extend(mends.read(line, pool)?);
        }
        Ok(entries)
    }

    /// How many of the entries that [`Entry::spell`] wrote are the session's own steps, and how many
    /// only check the edition or make it fit.
    pub(crate) fn count(script: &str) -> (usize, usize) {
        let lines = script
            .lines()
            .map(|it| it.strip_prefix("mend for ").unwrap_or(it));
        let is_step = |line: &&str| match line.split(' ').next() {
            Some("check") => false,
            Some("fit") => line.contains(" THEN "),
            _ => true,
        };
        let (steps, checks): (Vec<&str>, Vec<&str>) = lines
            .filter(|it| !it.starts_with("mend "))
            .partition(is_step);
        (steps.len(), checks.len())
    }

    /// Whether it deletes rows by their labels. It is checked for what they may be called now, so
    /// if there are none, nobody needs to hear of it.
    pub(crate) fn is_rule_for_labels(&self) -> bool {
        let delete = self.edit().and_then(|edit| edit.as_operation::<Delete>());
        let Some(Selection::Where(condition)) = delete.map(|it| &it.selection) else {
            return false;
        };
        let mut clauses = condition.alternatives().iter().flatten();
        clauses.all(|it| it.test.is_of_label() || it.test.equal_to().is_some())
    }

    /// The words that make a line accept a difference.
    pub(crate) fn allowance(key: &str) -> String {
        format!("--allow {}", spell_text(key))
    }

    /// The session's own edit that the line makes, if it has one.
    pub(crate) fn edit(&self) -> Option<&Edit> {
        match &self.line.action {
            Action::Edit(edit) | Action::Others(.., edit) => Some(edit),
            _ => None,
        }
    }

    /// Its edit, if it is nothing but that.
    pub(crate) fn plain_edit(&self) -> Option<&Edit> {
        let is_plain = self.mends.is_empty() && matches!(self.line.action, Action::Edit(_));
        self.edit().filter(|_| is_plain)
    }

    /// The lines that are edits, those of its mends too.
    pub(crate) fn edits_mut(&mut self) -> impl Iterator<Item = &mut Edit> {
        let lines = self.mends.iter_mut().flatten().chain([&mut self.line]);
        lines.filter_map(|line| match &mut line.action {
            Action::Edit(edit) => Some(edit),
            _ => None,
        })
    }

    /// One line or several, each with its line break.
    pub(crate) fn spell(&self, texts: &Texts) -> String {
        let mut script = String::new();
        for (number, mend) in (1..).zip(&self.mends) {
            for line in mend {
                script += &format!("{} {number} {}\n", MEND.name, line.spell(texts));
            }
        }
        if !script.is_empty() {
            script += &format!("{} for ", MEND.name);
        }
        script + &self.line.spell(texts) + "\n"
    }

    /// Runs the line, after the first of its mends that helps, if it needs one.
    pub(crate) fn run(&self, table: &Table, progress: &Progress) -> Result<Made, Stop> {
        let stop = match self.line.run(table, progress) {
            Ok(made) => return Ok(made),
            Err(stop) => stop,
        };
        let run_after = |mend: &Vec<Line>| {
            let own = match mend.last().map(|line| &line.action) {
                Some(Action::Instead(cause)) if outline(cause) == outline(&stop.gist()) => None,
                Some(Action::Instead(_)) => return None,
                _ => Some(&self.line),
            };
            let mut made = Made::nothing_of(table);
            for line in mend.iter().chain(own) {
                made.go_on_with(line.run(&made.table, progress).ok()?);
            }
            Some(made)
        };
        let mended = self.mends.iter().find_map(run_after);
        progress.check()?;
        mended.ok_or(stop)
    }

    /// Why it is refused, if that is for nothing that could be learned, and it is no guard of the
    /// user's. The only way past such a line, other than a mend, is to leave it out.
    pub(crate) fn refusal(&self, table: &Table, progress: &Progress) -> Option<Error> {
        let stop = self.run(table, progress).err()?;
        let is_guard = self.edit().is_some_and(Edit::is_guard);
        (stop.is_about_the_table() && stop.differences.is_empty() && !is_guard)
            .then_some(stop.error)
    }

    /// As [`Entry::run`], but the line learns each difference that stops it, with a warning.
    pub(crate) fn accept(&mut self, table: &Table, progress: &Progress) -> Result<Made, Stop> {
        let (mut learned, mut warnings) = (self.clone(), Vec::new());
        for _ in 0..MOST_ROUNDS {
            match learned.run(table, progress) {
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
        self.run(table, progress)
    }
}
