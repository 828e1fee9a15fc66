//! One line of a checked recipe: how it is read, and what it is meant to do.

use std::fmt;

use strum::VariantArray;

use super::attempt::{Attempt, Made, Stop, Tools};
use super::editing::Manner;
use super::header::HeaderFit;
use super::meaning::Meaning;
use super::older::OlderFit;
use super::parts::{SheetPart, TotalsFit};
use super::placing::Legend;
use super::spelling::{parse_edit, with_allowed};
use super::tidying::TidyFit;
use super::title::TitleFit;
use crate::base::error::Result;
use crate::command::{CHECK, FIT};
use crate::edits::{Edit, Objections};
use crate::syntax::{Arguments, Keyword, Word, Words};
use crate::table::Pool;

#[derive(Clone)]
pub(crate) struct RecipeLine {
    pub(crate) intent: Intent,
    /// The keys of the differences that have been accepted.
    pub(crate) allowed: Vec<String>,
    /// How it is written without those.
    words: String,
}

#[derive(Clone)]
pub(crate) enum Intent {
    /// An edit or a guard. The legend says what its letters and numbers stood for.
    Edit(Edit, Manner, Option<Legend>),
    Header(HeaderFit),
    Meaning(Meaning),
    Tidy(TidyFit),
    Title(TitleFit),
    Totals(TotalsFit),
    /// Deletes the rows of this part.
    Drop(SheetPart),
    /// Judges the new columns that are left.
    Columns,
    /// Stops unless the title has the words of a text that the session typed.
    About(String),
    /// Stops for any table but the one with this digest.
    Same(String),
    /// Ends a mend that takes the place of its line.
    Instead,
    Older(OlderFit),
}

impl RecipeLine {
    pub(crate) fn parse(line: &str, pool: &Pool) -> Result<RecipeLine> {
        let mut words = Words::new(line);
        let first = words.word()?;
        let is_named = |name| first.is_some_and(|word| word.is(name));
        let Some(signature) = [&CHECK, &FIT].into_iter().find(|it| is_named(it.name)) else {
            return Ok(RecipeLine {
                intent: Intent::Edit(parse_edit(line, pool)?, Manner::Typed, None),
                allowed: Vec::new(),
                words: line.trim().into(),
            });
        };
        let (args, mut allowed) = (&mut Arguments::new(signature, words, pool), Vec::new());
        while let Some(key) = args.after("--allow", Arguments::text)? {
            allowed.push(key);
        }
        let words = format!("{} {}", signature.name, args.clone().remainder().trim());
        let intent = if is_named(CHECK.name) {
            let (guard, manner) = Manner::read_check(args)?;
            Intent::Edit(guard, manner, None)
        } else {
            read_fit(args, pool)?
        };
        args.finish()?;
        Ok(RecipeLine {
            intent,
            allowed,
            words,
        })
    }

    /// Goes on from the steps that are `made` already, or says why it stops.
    pub(crate) fn run(&self, mut made: Made, tools: Tools) -> Result<Made, Stop> {
        made.obey_roles(tools.progress)?;
        let mut attempt = Attempt {
            made,
            objections: Objections::allowing(&self.allowed),
            remedy: None,
            tools,
        };
        let outcome = match &self.intent {
            Intent::Edit(edit, manner, legend) => attempt.edit(edit, manner, legend.as_ref()),
            Intent::Header(header) => header.fit(&mut attempt),
            Intent::Meaning(meaning) => meaning.fit(&mut attempt),
            Intent::Tidy(tidy) => tidy.fit(&mut attempt),
            Intent::Title(title) => title.fit(&mut attempt),
            Intent::Totals(totals) => totals.fit(&mut attempt),
            Intent::Drop(part) => part.fit(&mut attempt),
            Intent::Columns => attempt.judge_new_columns(),
            Intent::About(text) => attempt.judge_subject(text),
            Intent::Same(digest) => attempt.judge_digest(digest),
            Intent::Instead => Ok(()),
            Intent::Older(older) => older.fit(&mut attempt),
        };
        // A `ROLE` that this line made counts from here on, whatever edits come before the next such line.
        attempt.made.obey_roles(tools.progress)?;
        let by_hand = match &self.intent {
            Intent::Edit(_, Manner::ByHand(correction), _) => Some(correction.step),
            _ => None,
        };
        attempt.finish(outcome, by_hand)
    }
}

fn read_fit(args: &mut Arguments, pool: &Pool) -> Result<Intent> {
    const WHAT: &str = "one of the words that `help fit` lists";
    let legend = args.after("place", Legend::read)?;
    let has_edit = |word: Word| ["edit", "end", "hand"].iter().any(|it| word.is(it));
    if legend.is_some() || args.peek()?.is_some_and(has_edit) {
        args.keyword("fit")?;
        let (edit, manner) = Manner::read(args, pool)?;
        return Ok(Intent::Edit(edit, manner, legend));
    }
    let word = args.word(WHAT)?;
    // An earlier release gave the rows of the header here, which the reading now tells.
    if args.keyword("UNDER")? {
        args.word("the rows of the header")?;
    }
    Ok(match word.raw.to_ascii_lowercase().as_str() {
        "header" => Intent::Header(HeaderFit::read(args)?),
        "meaning" => Intent::Meaning(Meaning::read(args)?),
        "tidy" => Intent::Tidy(TidyFit::read(args)?),
        "title" => Intent::Title(TitleFit::read(args)?),
        "totals" => Intent::Totals(TotalsFit::read(args)?),
        "columns" => Intent::Columns,
        "about" => Intent::About(args.text()?),
        "same" => Intent::Same(args.text()?),
        // An earlier release put the words of a refusal after it, which nothing goes by.
        "instead" => args.texts().map(|_| Intent::Instead)?,
        name @ ("numbers" | "keep" | "others") => Intent::Older(OlderFit::read(name, args, pool)?),
        name => match SheetPart::VARIANTS.iter().find(|it| it.word() == name) {
            Some(&part) => Intent::Drop(part),
            None => return Err(args.expected(WHAT, word)),
        },
    })
}

impl fmt::Display for RecipeLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&with_allowed(&self.words, &self.allowed))
    }
}
