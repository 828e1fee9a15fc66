//! `fit tidy`: tidies the edition by its own reading, as the session tidied the first file.
//!
//! The steps that `tidy` made there are never replayed, so no label of that file can get into this one.

use super::attempt::Attempt;
use super::spelling::with_allowed;
use crate::base::error::Result;
use crate::cleaning::tidy::{self, Purpose, Tidying};
use crate::command::TidyOptions;
use crate::edits::{Difference, describe_name};
use crate::history::Note;
use crate::syntax::{Arguments, Keyword, flag, option};
use crate::table::{Dimension, Table};

#[derive(Clone)]
pub(crate) struct TidyFit {
    /// The number of a table only says that one was chosen: it is the one that has the header.
    pub(crate) options: TidyOptions,
    /// How many columns it made of the first file, if it gave the long form.
    makes: Option<u32>,
    /// The kinds of step that the user took back.
    pub(crate) left_out: Vec<Purpose>,
}

impl TidyFit {
    pub(super) fn read(args: &mut Arguments) -> Result<TidyFit> {
        const WHAT: &str = "a kind of step, such as trim";
        let options = TidyOptions {
            long: args.keyword("--long")?,
            leaves: args.keyword("--leaves")?,
            table: args.keyword("--table")?.then_some(1),
            decimal: (args.after("--decimal", Arguments::text)?).and_then(|it| it.chars().next()),
            accepts: false,
        };
        let makes = args.after("--makes", Arguments::whole_number)?;
        let mut left_out = Vec::new();
        while let Some(word) = args.after("--without", |args| args.word(WHAT))? {
            left_out.push(word.raw.parse().map_err(|_| args.expected(WHAT, word))?);
        }
        Ok(TidyFit {
            options,
            makes,
            left_out,
        })
    }

    /// What the log keeps of a `tidy`: its line, which allows the doubts that the user has seen,
    /// and the purpose of each step.
    pub(crate) fn note(options: TidyOptions, table: &Table, tidying: &Tidying) -> Note {
        let makes = options.long.then(|| made_columns(table, tidying).len());
        let words = [
            "fit tidy".into(),
            flag("--long", options.long),
            flag("--leaves", options.leaves),
            flag("--table", options.table.is_some()),
            option("--decimal", options.decimal),
            option("--makes", makes),
        ];
        let keys = Vec::from_iter(tidying.doubts.iter().map(|it| Difference::Doubt(it).key()));
        let purposes = tidying.steps.iter().map(|step| step.purpose.word().into());
        Note::Tidy {
            line: with_allowed(&words.concat(), &keys),
            purposes: purposes.collect(),
        }
    }

    pub(super) fn fit(&self, attempt: &mut Attempt) -> Result<()> {
        let (edition, table) = (attempt.edition()?, attempt.table().clone());
        let (mut options, progress) = (self.options, attempt.tools.progress);
        let roles = match table.is_copy_of(&edition.roles.table) && options.decimal.is_none() {
            true => edition.roles.clone(),
            false => edition.read_again(&table, options.decimal, progress)?,
        };
        // `fit header` may have found the names in a part of what `tidy` takes for the header.
        if let (Some(read), Some(found)) = (roles.block().header, roles.header)
            && read != found
        {
            let key = format!("header of {}", read.len());
            let [read, found] = [read, found].map(|rows| Dimension::Row.span_label(rows));
            let reason = format!("the header is read as rows {read}, but its names are in {found}");
            attempt.object(Difference::Other(&key), reason);
        }
        let number = roles.index as u32 + 1;
        options.table = options.table.map(|_| number);
        let plan = |options| tidy::plan(&table, &roles.reading, options, &self.left_out, progress);
        let mut tidying = plan(options)?;
        tidying.doubts.iter().try_for_each(|it| attempt.doubt(it))?;
        // Of several tables the one with the header is meant, and `tidy` would guess the largest.
        if tidying.is_held_back {
            options.table = Some(number);
            let doubts = std::mem::replace(&mut tidying, plan(options)?).doubts;
            tidying.doubts = doubts;
        }
        let made = made_columns(&table, &tidying);
        if let Some(was) = self.makes.filter(|&was| made.len() > was as usize) {
            let (names, count) = (made.join(", "), made.len().to_string());
            let reason = format!(
                "the session's long form had {was} new columns, and this one has {count}: {names}"
            );
            attempt.object(Difference::Column("columns", &count), reason);
        }
        if self.left_out.is_empty() {
            let note = TidyFit::note(options, &table, &tidying);
            attempt.made.tidies.push((attempt.made.steps.len(), note));
        }
        let mut steps = tidying.steps.into_iter();
        steps.try_for_each(|step| attempt.adopt(step.tried))
    }
}

/// The names of the columns that a `tidy` adds to `table`, in quotes.
fn made_columns(table: &Table, tidying: &Tidying) -> Vec<String> {
    let after = tidying.steps.last().map_or(table, |it| &it.tried.table);
    let made =
        (1..=after.used().cols).filter(|&col| after.line_in(table, Dimension::Col, col).is_none());
    Vec::from_iter(made.map(|col| describe_name(&after.text(1, col))))
}
