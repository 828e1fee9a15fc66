//! `fit tidy`: tidies the edition by its own reading, as the session tidied the first file.
//!
//! The steps that `tidy` made there are never replayed, so no label of that file can get into this one.

use std::fmt;

use super::run::{Run, text};
use super::wanted::{number_after, spell_text, text_after};
use crate::base::error::Result;
use crate::cleaning::tidy::{self, Purpose, Tidying};
use crate::command::TidyOptions;
use crate::edits::{Difference, describe_name};
use crate::history::Note;
use crate::syntax::Arguments;
use crate::table::{Dimension, Follower, Table};

#[derive(Clone)]
pub(crate) struct Tidy {
    /// The number of a table only says that one was chosen: it is the one that has the header.
    pub(crate) options: TidyOptions,
    /// The kinds of step that the user took back.
    pub(crate) left_out: Vec<Purpose>,
    /// How many columns it made of the first file, if it gave the long form.
    pub(crate) made: Option<u32>,
}

impl Tidy {
    pub(super) fn read(args: &mut Arguments) -> Result<Tidy> {
        let options = TidyOptions {
            long: args.keyword("--long")?,
            leaves: args.keyword("--leaves")?,
            table: args.keyword("--table")?.then_some(1),
            decimal: text_after(args, "--decimal")?.and_then(|it| it.chars().next()),
            accepts: false,
        };
        let (made, mut left_out) = (number_after(args, "--makes")?, Vec::new());
        while args.keyword("--without")? {
            let word = args.word("a kind of step")?;
            let purpose = Purpose::named(word.raw);
            left_out
                .push(purpose.ok_or_else(|| args.expected("a kind of step, such as trim", word))?);
        }
        Ok(Tidy {
            options,
            left_out,
            made,
        })
    }

    /// What the log keeps of a `tidy`: this line, which allows the doubts that the user has seen,
    /// and the purpose of each step.
    pub(crate) fn note(options: TidyOptions, table: &Table, tidying: &Tidying) -> Note {
        let made = options
            .long
            .then(|| made_columns(table, tidying).len() as u32);
        let tidy = Tidy {
            options,
            left_out: Vec::new(),
            made,
        };
        let keys = tidying.doubts.iter().map(|it| Difference::Doubt(it).key());
        let allowed = String::from_iter(keys.map(|key| format!("--allow {} ", spell_text(&key))));
        let purposes = tidying.steps.iter().map(|step| step.purpose.name().into());
        Note::Tidy {
            line: format!("fit {allowed}{tidy}"),
            purposes: purposes.collect(),
        }
    }

    pub(super) fn fit(&self, run: &mut Run) -> Result<()> {
        let (edition, table, progress) = (run.edition()?, run.table().clone(), run.tools.progress);
        let mut options = self.options;
        let roles = match table.is_copy_of(&edition.roles.table) && options.decimal.is_none() {
            true => edition.roles.clone(),
            false => edition.read_again(&table, options.decimal, progress)?,
        };
        // `fit header` may have found the names in a part of what `tidy` takes for the header.
        if let Some((read, found)) = roles
            .block()
            .header
            .zip(roles.header)
            .filter(|it| it.0 != it.1)
        {
            let key = format!("header of {}", read.len());
            let [read, found] = [read, found].map(|rows| Dimension::Row.span_label(rows));
            let objection = format!(
                "the header is read as rows {read}, but the session's names are in {found}"
            );
            run.object(Difference::Other(&key), objection);
        }
        options.table = options.table.map(|_| roles.index as u32 + 1);
        let plan = |options| tidy::plan(&table, &roles.reading, options, &self.left_out, progress);
        let mut tidying = plan(options)?;
        let doubts = std::mem::take(&mut tidying.doubts);
        doubts.iter().try_for_each(|doubt| run.doubt(doubt))?;
        // Of several tables the one with the header is meant, and `tidy` would guess the largest.
        if tidying.is_held_back {
            options.table = Some(roles.index as u32 + 1);
            tidying = plan(options)?;
        }
        tidying.doubts = doubts;
        let made = made_columns(&table, &tidying);
        if let Some(was) = self.made.filter(|&was| made.len() > was as usize) {
            let (now, key) = (made.join(", "), made.len().to_string());
            let objection = format!("the long form gets {key} new columns, and got {was}: {now}");
            run.object(Difference::Column("columns", &key), objection);
        }
        let note = (run.made.steps.len(), Tidy::note(options, &table, &tidying));
        run.made
            .tidies
            .extend(self.left_out.is_empty().then_some(note));
        let mut steps = tidying.steps.into_iter();
        steps.try_for_each(|step| run.adopt(step.tried))
    }
}

/// The names of the columns that a `tidy` adds to `table`, in quotes.
fn made_columns(table: &Table, tidying: &Tidying) -> Vec<String> {
    let after = tidying.steps.last().map_or(table, |it| &it.tried.table);
    let follower = Follower::new(after.layout(), table.layout());
    let made = (1..=after.used().cols).filter(|&col| follower.line(Dimension::Col, col).is_err());
    Vec::from_iter(made.map(|col| describe_name(&text(after, 1, col))))
}

impl fmt::Display for Tidy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.options.long {
            "tidy --long"
        } else {
            "tidy"
        })?;
        f.write_str(if self.options.leaves { " --leaves" } else { "" })?;
        f.write_str(self.options.table.map_or("", |_| " --table"))?;
        self.options
            .decimal
            .map_or(Ok(()), |point| write!(f, " --decimal {point}"))?;
        self.made
            .map_or(Ok(()), |made| write!(f, " --makes {made}"))?;
        (self.left_out.iter()).try_for_each(|it| write!(f, " --without {}", it.name()))
    }
}
