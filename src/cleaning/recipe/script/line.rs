//! One line of a checked recipe: how it is read, spelled and run.

use super::fits::{self, ByHand};
use super::header::Header;
use super::names::spell_text;
use super::run::{Made, Run, Stop};
use super::title::Title;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::command::{self, CHECK, Command, FIT};
use crate::edits::{Amount, Differences, Edit, Guard, Objection, in_words};
use crate::history::StepId;
use crate::syntax::{Arguments, Condition, Lines, Words};
use crate::table::{Dimension, Pool, Span, Table, Texts};

#[derive(Clone)]
pub(crate) struct Line {
    pub(crate) action: Action,
    /// The differences that have been accepted.
    pub(super) allowed: Vec<String>,
}

#[derive(Clone)]
pub(crate) enum Action {
    /// One of the session's own edits, which may be an `EXPECT` that the user typed.
    Edit(Edit),
    /// A guard that cellog made.
    Check(Guard),
    Title(Title),
    Header(Header),
    /// Deletes the notes below the table with this header, which is to be found if it is `None`.
    Notes(Option<Span>),
    Blanks,
    /// Deletes from the first row that meets the condition on, if one does.
    End(Condition),
    /// Makes the numbers that `tidy` would, except in these columns.
    Numbers(Option<Lines>),
    /// Deletes the columns that are outside of each of these groups.
    Keep(Vec<Lines>),
    /// An edit of all the columns of figures but these, under this header.
    Others(Span, Option<Lines>, Edit),
    ByHand(ByHand),
    /// Ends a mend that takes the place of its line, where that is refused for a cause like this.
    Instead(String),
}

impl From<Action> for Line {
    fn from(action: Action) -> Self {
        let allowed = Vec::new();
        Line { action, allowed }
    }
}

impl Line {
    /// The line that ends a mend which the user made in place of a line that was refused.
    pub(crate) fn instead_of(stop: &Stop) -> Line {
        Action::Instead(stop.gist()).into()
    }

    /// The same line, which lets these differences pass.
    pub(crate) fn allowing(self, allowed: Vec<String>) -> Line {
        Line { allowed, ..self }
    }

    pub(crate) fn parse(line: &str, pool: &Pool) -> Result<Line> {
        let mut words = Words::new(line);
        let name = words.word()?;
        let signatures = [&CHECK, &FIT].into_iter();
        let mut own = signatures.filter(|it| name.is_some_and(|name| name.is(it.name)));
        let Some(signature) = own.next() else {
            return Ok(Action::Edit(parse_edit(line, pool)?).into());
        };
        let args = &mut Arguments::new(signature, words, pool);
        let mut allowed = Vec::new();
        while args.keyword("--allow")? {
            allowed.push(args.literal("what to allow")?.value().into());
        }
        let action = match signature.name == CHECK.name {
            true => Action::Check(Guard::read(args)?),
            false => read_fit(args, pool)?,
        };
        args.finish()?;
        Ok(Line { action, allowed })
    }

    pub(crate) fn spell(&self, texts: &Texts) -> String {
        let under = |rows: &Span| match rows.last {
            1 => String::new(),
            _ => format!(" UNDER {}", Dimension::Row.span_label(*rows)),
        };
        let besides = |cols: &Option<Lines>| {
            cols.as_ref()
                .map_or(String::new(), |it| format!(" BESIDES {it}"))
        };
        let rest = match &self.action {
            Action::Edit(edit) => return edit.spell(texts),
            Action::Check(guard) => guard.to_string(),
            Action::Title(title) => format!("title {title}"),
            Action::Header(header) => format!("header {header}"),
            Action::Notes(Some(rows)) => format!("notes{}", under(rows)),
            Action::Notes(None) => "notes UNDER any".into(),
            Action::Blanks => "blanks".into(),
            Action::End(condition) => format!("end FROM {condition}"),
            Action::Numbers(cols) => format!("numbers{}", besides(cols)),
            Action::Keep(groups) => {
                let groups: Vec<String> = groups.iter().map(Lines::to_string).collect();
                format!("keep {}", groups.join(" "))
            }
            Action::Others(rows, cols, edit) => {
                format!(
                    "others{}{} THEN {}",
                    under(rows),
                    besides(cols),
                    edit.spell(texts)
                )
            }
            Action::ByHand(hand) => format!("hand {hand} THEN {}", hand.edit.spell(texts)),
            Action::Instead(cause) => format!("instead {}", spell_text(cause)),
        };
        let name = match self.action {
            Action::Check(_) => CHECK.name,
            _ => FIT.name,
        };
        let allowed = self
            .allowed
            .iter()
            .map(|key| format!("--allow {} ", spell_text(key)));
        format!("{name} {}{rest}", allowed.collect::<String>())
    }

    /// The steps that it makes of `table`, or why it stops.
    pub(crate) fn run(&self, table: &Table, progress: &Progress) -> Result<Made, Stop> {
        let mut run = Run {
            made: Made::nothing_of(table),
            differences: Differences::allowing(&self.allowed),
            progress,
        };
        match &self.action {
            Action::Edit(edit) => run.make(edit.clone())?,
            Action::Check(guard) => match guard.judge(table, &mut run.differences, progress) {
                Ok(()) => {}
                Err(Objection::Differs { cause, found }) => {
                    return Err(run.stop(reason(guard, &found).unwrap_or(cause)));
                }
                Err(Objection::Failed(error)) => return Err(error.into()),
            },
            Action::Title(title) => title.fit(&mut run)?,
            Action::Header(header) => header.fit(&mut run)?,
            Action::Notes(header) => fits::notes(&mut run, *header)?,
            Action::Blanks => fits::blanks(&mut run)?,
            Action::End(condition) => fits::end(&mut run, condition)?,
            Action::Numbers(besides) => fits::numbers(&mut run, besides.as_ref())?,
            Action::Keep(groups) => fits::keep(&mut run, groups)?,
            Action::Others(rows, cols, edit) => {
                fits::others(&mut run, (*rows, cols.as_ref()), edit)?
            }
            Action::ByHand(hand) => hand.fit(&mut run)?,
            Action::Instead(_) => {}
        }
        Ok(run.made)
    }
}

/// Why a check stops, for someone who has never seen the recipe.
fn reason(guard: &Guard, found: &str) -> Option<String> {
    Some(match guard {
        Guard::Holds(kind, ..) => {
            format!("{found}, in a column that held only {}", kind.noun())
        }
        Guard::Named(..) => format!("a new column has no name: {found}"),
        Guard::Notes(..) => format!("the rows that are to go held only notes, and now {found}"),
        Guard::Sums(_) => format!("a row would be deleted as a total, but {found}"),
        Guard::Totals(..) => {
            format!("no row is named like the total that was deleted, and {found}")
        }
        Guard::NoStrays(..) => format!("the session's result had only rows of data, and {found}"),
        Guard::Count(Amount::Just(0), Dimension::Col, _) => {
            format!("the session makes a column of a name that the file has already: {found}")
        }
        Guard::Count(Amount::Just(0), ..) => {
            format!("it is not clear whether the session's deletion is meant for this: {found}")
        }
        Guard::Count(Amount::Some, dimension, which) => {
            let (noun, which) = (dimension.noun(), in_words(which));
            format!(
                "the session's file had {noun}s {which}, and this one has none; they may be spelled otherwise now"
            )
        }
        Guard::Count(amount, dimension, which) => {
            let (lines, which) = (amount.of(dimension.noun()), in_words(which));
            format!("the session deleted {lines} {which}, but in this file {found}")
        }
        Guard::SomeCell(range, test, Some(_)) => {
            format!("the session's file had a cell of {range} {test}, but in this one {found}")
        }
        _ => return None,
    })
}

fn read_fit(args: &mut Arguments, pool: &Pool) -> Result<Action> {
    const WHAT: &str = "title, header, notes, blanks, end, numbers, keep, others, hand or instead";
    let word = args.word(WHAT)?;
    Ok(match word.raw.to_ascii_lowercase().as_str() {
        "title" => Action::Title(Title::read(args)?),
        "header" => Action::Header(Header::read(args)?),
        "notes" => Action::Notes(read_under(args)?),
        "blanks" => Action::Blanks,
        "end" => {
            args.expect_keyword("FROM")?;
            Action::End(args.condition(Dimension::Row)?)
        }
        "numbers" => Action::Numbers(read_besides(args)?),
        "keep" => {
            let mut groups = vec![args.lines(Dimension::Col)?];
            while !args.is_done()? {
                groups.push(args.lines(Dimension::Col)?);
            }
            Action::Keep(groups)
        }
        "others" => {
            let (header, labels) = (read_under(args)?, read_besides(args)?);
            args.expect_keyword("THEN")?;
            let edit = parse_edit(args.remainder(), pool)?;
            Action::Others(header.unwrap_or(Span::one(1)), labels, edit)
        }
        "hand" => {
            let (step, cells) = (StepId(args.number("a step")?), args.range()?);
            args.expect_keyword("WAS")?;
            let mut values = Vec::new();
            while let word = args.literal("THEN and an edit")?
                && word.raw != "THEN"
            {
                values.push(word.value().into());
            }
            let edit = parse_edit(args.remainder(), pool)?;
            Action::ByHand(ByHand {
                step,
                cells,
                values,
                edit,
            })
        }
        "instead" => Action::Instead(args.literal("the cause of a refusal")?.value().into()),
        _ => return Err(args.expected(WHAT, word)),
    })
}

fn read_under(args: &mut Arguments) -> Result<Option<Span>> {
    if !args.keyword("UNDER")? {
        return Ok(Some(Span::one(1)));
    }
    if args.keyword("any")? {
        return Ok(None);
    }
    let rows = args.lines(Dimension::Row)?.span();
    let rows = rows.filter(|rows| rows.first > 0 && rows.last < u32::MAX);
    rows.map(Some)
        .ok_or_else(|| args.missing("the rows of the header, such as 1:2"))
}

fn read_besides(args: &mut Arguments) -> Result<Option<Lines>> {
    let is_given = args.keyword("BESIDES")?;
    is_given.then(|| args.lines(Dimension::Col)).transpose()
}

pub(crate) fn parse_edit(line: &str, pool: &Pool) -> Result<Edit> {
    match command::parse(line, pool)? {
        Some(Command::Edit(edit)) => Ok(edit),
        _ => Err(Error::new("expected an edit, such as TRIM")),
    }
}
