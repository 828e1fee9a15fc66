//! One line of a checked recipe: how it is read, spelled and run.

use std::fmt;

use super::fits::{self, ByHand};
use super::header::Header;
use super::meaning::Meaning;
use super::parts::{Part, Totals};
use super::placing::{Legend, Placing};
use super::run::{Made, Run, Stop, Tools};
use super::tidying::Tidy;
use super::title::Title;
use super::wanted::{read_rows, spell_text, text_after};
use crate::base::error::{Error, Result};
use crate::base::text::cut;
use crate::command::{self, CHECK, Command, FIT};
use crate::edits::{Amount, Delete, Difference, Differences, Edit, Guard, Objection, in_words};
use crate::history::StepId;
use crate::syntax::{Arguments, Lines, Words};
use crate::table::{Dimension, Pool, Texts};

#[derive(Clone)]
pub(crate) struct Line {
    pub(crate) action: Action,
    /// What the letters and numbers of its edit or guard stood for. Without it they are as they are.
    pub(crate) legend: Option<Legend>,
    /// The keys of the differences that have been accepted.
    pub(crate) allowed: Vec<String>,
    /// How it is written without those.
    words: String,
}

#[derive(Clone)]
pub(crate) enum Action {
    /// One of the session's own edits, which may be an `EXPECT` that the user typed.
    Edit(Edit),
    /// An `EXPECT` that cellog made. It can be accepted, and makes no step.
    Check(Edit),
    ByHand(ByHand, Edit),
    /// A `DELETE ROWS FROM` whose first row may be absent.
    End(Edit),
    Header(Header),
    Meaning(Meaning),
    Tidy(Tidy),
    Title(Title),
    Totals(Totals),
    Rows(Part),
    /// Judges the new columns that are left.
    Columns,
    /// Makes the numbers that `tidy` would, except in these columns.
    Numbers(Option<Lines>),
    /// Deletes the columns that are outside of each of these groups.
    Keep(Vec<Lines>),
    /// An edit of all the columns of figures but these.
    Others(Option<Lines>, Edit),
    /// Stops for any table but the one with this digest.
    Same(String),
    /// Ends a mend that takes the place of its line, where that is refused.
    Instead,
}

impl Line {
    /// The line that is written as `fit` and these words.
    pub(crate) fn fit(words: impl fmt::Display, action: Action) -> Line {
        Line::new(format!("{} {words}", FIT.name), action)
    }

    fn new(words: String, action: Action) -> Line {
        let (legend, allowed) = (None, Vec::new());
        Line {
            action,
            legend,
            allowed,
            words,
        }
    }

    /// The line for an action that has an edit or a guard, with the legend of its places if it needs one.
    pub(crate) fn of_edit(action: Action, legend: Option<Legend>, texts: &Texts) -> Line {
        let edit = action.edit().map(|it| it.spell(texts)).unwrap_or_default();
        let mut words = match &action {
            Action::Check(_) => edit.replacen("EXPECT", CHECK.name, 1),
            Action::End(_) => edit.replacen("DELETE ROWS", "fit end", 1),
            Action::ByHand(hand, _) => format!("fit {} THEN {edit}", hand.spell()),
            _ => edit,
        };
        if let Some(legend) = &legend {
            words = format!("fit {legend} {words}");
        }
        Line {
            legend,
            ..Line::new(words, action)
        }
    }

    pub(crate) fn parse(line: &str, pool: &Pool) -> Result<Line> {
        Line::parse_within(line, pool, true)
    }

    fn parse_within(line: &str, pool: &Pool, may_have_legend: bool) -> Result<Line> {
        let mut words = Words::new(line);
        let name = words.word()?;
        let signatures = [&CHECK, &FIT].into_iter();
        let mut own = signatures.filter(|it| name.is_some_and(|name| name.is(it.name)));
        let Some(signature) = own.next() else {
            return Ok(Line::new(
                line.trim().into(),
                Action::Edit(parse_edit(line, pool)?),
            ));
        };
        let (args, mut allowed) = (&mut Arguments::new(signature, words, pool), Vec::new());
        while let Some(key) = text_after(args, "--allow")? {
            allowed.push(key);
        }
        let rest = args.remainder();
        let args = &mut Arguments::new(signature, Words::new(rest), pool);
        let (mut legend, words) = (None, format!("{} {}", signature.name, rest.trim()));
        let action = if signature.name == CHECK.name {
            Action::Check(Edit::new(Guard::read(args)?))
        } else if may_have_legend && args.keyword("place")? {
            legend = Some(Legend::read(args)?);
            let inner = Line::parse_within(args.remainder(), pool, false)?;
            let action = Some(inner.action).filter(|it| it.edit().is_some());
            action.ok_or_else(|| args.missing("an edit or a check"))?
        } else {
            read_fit(args, pool)?
        };
        args.finish()?;
        Ok(Line {
            action,
            legend,
            allowed,
            words,
        })
    }

    /// Goes on from the steps that are `made` already, or says why it stops.
    pub(crate) fn run(&self, made: Made, tools: Tools) -> Result<Made, Stop> {
        let mut run = Run {
            made,
            differences: Differences::allowing(&self.allowed),
            objections: Vec::new(),
            remedies: Vec::new(),
            tools,
        };
        let outcome = match &self.action {
            Action::Edit(edit)
            | Action::Check(edit)
            | Action::ByHand(_, edit)
            | Action::End(edit) => self.run_edit(&mut run, edit),
            Action::Header(header) => header.fit(&mut run),
            Action::Meaning(meaning) => meaning.fit(&mut run),
            Action::Tidy(tidy) => tidy.fit(&mut run),
            Action::Title(title) => title.fit(&mut run),
            Action::Totals(totals) => totals.fit(&mut run),
            Action::Rows(part) => part.fit(&mut run),
            Action::Columns => fits::columns(&mut run),
            Action::Numbers(besides) => fits::numbers(&mut run, besides.as_ref()),
            Action::Keep(groups) => fits::keep(&mut run, groups),
            Action::Others(labels, edit) => fits::others(&mut run, labels.as_ref(), edit),
            Action::Same(digest) => fits::same(&mut run, digest),
            Action::Instead => Ok(()),
        };
        // A `ROLE` counts from here on, whatever steps come before the next line that asks the reading.
        if run.made.state.edition.is_some() {
            run.edition()?;
        }
        run.finish(outcome).map_err(|stop| match &self.action {
            Action::ByHand(hand, _) => Stop {
                by_hand: Some(hand.step),
                ..stop
            },
            _ => stop,
        })
    }

    fn run_edit(&self, run: &mut Run, edit: &Edit) -> Result<()> {
        let was = match &self.action {
            Action::ByHand(hand, _) => Some(hand.guard()),
            _ => None,
        };
        let (mut edits, mut guards, mut misfits) =
            (vec![edit.clone()], Vec::from_iter(was), Vec::new());
        if let Some(legend) = &self.legend {
            let edition = run.edition()?;
            let mut placing = Placing::new(run, &edition, legend);
            edits = placing.edits(edit)?;
            guards = guards
                .first()
                .map_or(Ok(Vec::new()), |it| placing.edits(it))?;
            misfits = placing.lost_rows;
        }
        for guard in guards.iter().filter_map(Edit::as_operation::<Guard>) {
            match guard.judge(
                run.table(),
                None,
                &mut Differences::default(),
                run.tools.progress,
            ) {
                Ok(()) => continue,
                Err(Objection::Differs { found, .. }) => misfits.push((String::new(), found)),
                Err(Objection::Failed(error)) => misfits.push((String::new(), error.to_string())),
            }
            edits.clear();
        }
        for (key, found) in misfits {
            self.misfit(run, edit, &key, found)?;
        }
        for edit in edits {
            match (&self.action, edit.as_operation::<Guard>()) {
                (Action::Check(_), Some(guard)) => check(run, guard)?,
                (Action::End(_), _) => fits::end(run, edit)?,
                _ => run.make(edit)?,
            }
        }
        Ok(())
    }

    /// To accept an edition that lacks the row or the values of an edit is to leave that much out.
    fn misfit(&self, run: &mut Run, edit: &Edit, key: &str, found: String) -> Result<()> {
        if matches!(self.action, Action::Edit(_)) && edit.is_guard() {
            return Err(Error::new(found));
        }
        // A corrected cell is of one edition, but other rows may have to be deleted from each.
        let difference = match (&self.action, edit.as_operation::<Delete>()) {
            (Action::ByHand(..), None) => Difference::Other("other cells"),
            (Action::ByHand(..), Some(_)) => Difference::Other(&found),
            _ => Difference::Line(key),
        };
        let edit = edit.spell(&run.table().pool().texts());
        let cause = format!(
            "an edit by hand, `{}`, does not fit this file",
            cut(&edit, 80)
        );
        match run.differences.is_new(difference) {
            true => run.objections.push(format!("{cause}: {found}")),
            false => run.made.warnings.push(format!("{cause}, and is left out")),
        }
        Ok(())
    }
}

impl Action {
    /// The edit or the guard whose places a legend would be about.
    pub(crate) fn edit(&self) -> Option<&Edit> {
        match self {
            Action::Edit(edit)
            | Action::Check(edit)
            | Action::ByHand(_, edit)
            | Action::End(edit) => Some(edit),
            _ => None,
        }
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let allowed = String::from_iter(self.allowed.iter().map(|key| allowance(key) + " "));
        match self.words.split_once(' ') {
            _ if allowed.is_empty() => f.write_str(&self.words),
            Some((name @ ("check" | "fit"), rest)) => write!(f, "{name} {allowed}{rest}"),
            _ => write!(f, "fit {allowed}edit {}", self.words),
        }
    }
}

/// The words that make a line accept a difference.
pub(super) fn allowance(key: &str) -> String {
    format!("--allow {}", spell_text(key))
}

fn check(run: &mut Run, guard: &Guard) -> Result<()> {
    let is_read = run.made.state.edition.is_some();
    let edition = is_read.then(|| run.edition()).transpose()?;
    let (table, roles) = (&run.made.state.table, edition.as_ref().map(|it| &it.roles));
    match guard.judge(table, roles, &mut run.differences, run.tools.progress) {
        Ok(()) => {}
        Err(Objection::Differs { cause, found }) => {
            run.objections.push(reason(guard, &found).unwrap_or(cause))
        }
        Err(Objection::Failed(error)) => return Err(error.into()),
    }
    Ok(())
}

/// Why a check stops, for someone who has never seen the recipe.
fn reason(guard: &Guard, found: &str) -> Option<String> {
    Some(match guard {
        Guard::Holds(kind, ..) => format!("{found}, in a column that held only {}", kind.noun()),
        Guard::Notes(..) => {
            format!("a step deleted no data from the session's file, and here {found}")
        }
        Guard::Totals(..) => {
            format!("no row is named like the total that was deleted, and {found}")
        }
        Guard::NoStrays(..) => format!("the session's result had only rows of data, and {found}"),
        Guard::Count(Amount::Just(0), Dimension::Col, _) => {
            format!("the session makes a column of a name that the file has already: {found}")
        }
        Guard::Count(amount, dimension, which) => {
            let (lines, which) = (amount.of(dimension.noun()), in_words(which));
            format!("at this step the session's table had {lines} {which}, but here {found}")
        }
        Guard::SomeCell(range, test, Some(_)) => {
            format!("the session's file had a cell of {range} {test}, but in this one {found}")
        }
        _ => return None,
    })
}

fn read_fit(args: &mut Arguments, pool: &Pool) -> Result<Action> {
    const WHAT: &str = "one of the words that `help fit` lists";
    let word = args.word(WHAT)?;
    // The reading tells where the header is, so the rows after this word are not needed.
    if args.keyword("UNDER")? {
        read_rows(args)?;
    }
    let besides = |args: &mut Arguments| {
        let is_given = args.keyword("BESIDES")?;
        is_given.then(|| args.lines(Dimension::Col)).transpose()
    };
    Ok(match word.raw.to_ascii_lowercase().as_str() {
        "header" => Action::Header(Header::read(args)?),
        "meaning" => Action::Meaning(Meaning::read(args)?),
        "tidy" => Action::Tidy(Tidy::read(args)?),
        "title" => Action::Title(Title::read(args)?),
        "totals" => Action::Totals(Totals::read(args)?),
        "columns" => Action::Columns,
        "same" => Action::Same(args.literal("a digest")?.value().into()),
        "edit" => Action::Edit(parse_edit(args.remainder(), pool)?),
        "end" => Action::End(parse_edit(
            &format!("DELETE ROWS {}", args.remainder()),
            pool,
        )?),
        "numbers" => Action::Numbers(besides(args)?),
        "keep" => {
            let mut groups = vec![args.lines(Dimension::Col)?];
            while !args.is_done()? {
                groups.push(args.lines(Dimension::Col)?);
            }
            Action::Keep(groups)
        }
        "others" => {
            let labels = besides(args)?;
            args.expect_keyword("THEN")?;
            Action::Others(labels, parse_edit(args.remainder(), pool)?)
        }
        "hand" => {
            let (step, cells, mut values) =
                (StepId(args.number("a step")?), args.range()?, Vec::new());
            args.expect_keyword("WAS")?;
            while let word = args.literal("THEN and an edit")?
                && word.raw != "THEN"
            {
                values.push(word.value().into());
            }
            Action::ByHand(
                ByHand {
                    step,
                    cells,
                    values,
                },
                parse_edit(args.remainder(), pool)?,
            )
        }
        // Stored sessions have the words of a refusal after it, which nothing goes by.
        "instead" => args.rest().map(|_| Action::Instead)?,
        name => match Part::ALL.iter().find(|it| it.1 == name) {
            Some(&(part, _)) => Action::Rows(part),
            None => return Err(args.expected(WHAT, word)),
        },
    })
}

pub(crate) fn parse_edit(line: &str, pool: &Pool) -> Result<Edit> {
    match command::parse(line, pool)? {
        Some(Command::Edit(edit)) => Ok(edit),
        _ => Err(Error::new("expected an edit, such as TRIM")),
    }
}
