//! The commands that look at the table or its history.

use super::game::Game;
use super::request::{Command, Query, Scope, Spec, StepFilter};
use crate::base::error::Result;
use crate::syntax::parts::{
    AT_STEP, CELL, COLS, COLUMN, CONDITION, COUNT, Keyword, Many, Optional, RANGE, STEP, Slot,
};
use crate::syntax::{ArgumentKind, Arguments, Flag, Range, Signature, SignaturePart, Topic};
use crate::table::Dimension;

pub(super) const PRINT: Spec = Spec {
    signature: Signature {
        name: "PRINT",
        topic: Topic::Cells,
        forms: &[&[CELL, AT_STEP]],
        options: &[],
        summary: "one cell's value",
        about: "Prints the value, or EMPTY. With @STEP, as it was at that step.",
        example: "PRINT B2 @0",
    },
    read: |args| Ok(Command::Print(args.cell()?, args.at_step()?.map(Box::new))),
};

const SCOPE: &[&[SignaturePart]] = &[
    &[Optional(&RANGE), AT_STEP],
    &[Optional(&RANGE), Keyword(&["WHERE"]), CONDITION, AT_STEP],
];

fn scope(args: &mut Arguments) -> Result<Scope> {
    let range = match args.peek()? {
        Some(word) if word.is("WHERE") => None,
        _ => args.optional_range()?,
    };
    let has_condition = args.keyword("WHERE")?;
    let condition = has_condition.then(|| args.condition(Dimension::Row));
    Ok(Scope {
        range,
        condition: condition.transpose()?,
        step: args.at_step()?,
    })
}

pub(super) const SHOW: Spec = Spec {
    signature: Signature {
        name: "show",
        topic: Topic::Look,
        forms: SCOPE,
        options: &[],
        summary: "the grid, with its merges",
        about: "Draws as much as fits the terminal. A merged rectangle is one box; the pieces of \
                any other group share a mark such as [a]. WHERE shows only row 1 and the rows that \
                match, and changes nothing. With @STEP, as it was at that step.",
        example: "show A1:D10",
    },
    read: |args| Ok(Query::Show(scope(args)?).into()),
};

pub(super) const VIEW: Spec = Spec {
    signature: Signature {
        name: "view",
        topic: Topic::Look,
        forms: SCOPE,
        options: &[],
        summary: "the table on the whole screen",
        about: "Scroll, search and clean the table with keys, each of which shows the command \
                that it made. [ and ] look back and forward through the steps. It starts at the \
                range's first cell, and WHERE shows only the rows that match. There, ? lists the \
                keys and q comes back.",
        example: "view B2",
    },
    read: |args| Ok(Query::View(scope(args)?).into()),
};

pub(super) const DESCRIBE: Spec = Spec {
    signature: Signature {
        name: "describe",
        topic: Topic::Look,
        forms: &[&[Optional(&COLS)]],
        options: &[],
        summary: "what each column holds",
        about: "A line for each column, about the cells below its header: their kind, how many \
                values, empties and distinct values, the least and the greatest, their spread, \
                and what is odd, such as padding or text among numbers.",
        example: "describe A:C",
    },
    read: |args| {
        let cols = (!args.is_done()?).then(|| args.lines(Dimension::Col));
        Ok(Query::Describe(cols.transpose()?).into())
    },
};

pub(super) const VALUES: Spec = Spec {
    signature: Signature {
        name: "values",
        topic: Topic::Look,
        forms: &[&[COLUMN]],
        options: &[],
        summary: "count a column's values",
        about: "Lists each distinct value below the header with its count, commonest first. \
                Padding shows as ␣, and a no-break space as \\u{a0}.",
        example: "values B",
    },
    read: |args| Ok(Query::Values(args.line(Dimension::Col)?).into()),
};

pub(super) const MERGES: Spec = Spec {
    signature: Signature {
        name: "merges",
        topic: Topic::Look,
        forms: &[&[Optional(&RANGE)]],
        options: &[],
        summary: "list the merged groups",
        about: "Lists each group with a member in the range, and its value.",
        example: "merges A:A",
    },
    read: |args| Ok(Query::Merges(args.optional_range()?.unwrap_or(Range::ALL)).into()),
};

pub(super) const FIND: Spec = Spec {
    signature: Signature {
        name: "find",
        topic: Topic::Look,
        forms: &[&[Slot("TEXT", ArgumentKind::Value), Optional(&RANGE)]],
        options: &[Flag::switch("--ignore-case"), Flag::switch("--regex")],
        summary: "cells that contain a text",
        about: "Lists the cells whose value contains the text or, with --regex, matches the \
                pattern. The first word is always the text.",
        example: "find pusan --ignore-case",
    },
    read: |args| {
        let text = args.literal("a text")?.text().into();
        let range = args.range_after_value()?;
        args.finish()?;
        let (ignore_case, is_pattern) = (args.has("--ignore-case"), args.has("--regex"));
        Ok(Query::Find {
            text,
            range,
            ignore_case,
            is_pattern,
        }
        .into())
    },
};

pub(super) const HISTORY: Spec = Spec {
    signature: Signature {
        name: "history",
        topic: Topic::History,
        forms: &[&[COUNT]],
        options: &[
            Flag::switch("--tree"),
            Flag::with("--find", "TEXT", ArgumentKind::Value),
            Flag::with("--cell", "CELL", ArgumentKind::Cell),
            Flag::switch("--lost"),
        ],
        summary: "list or search the steps",
        about: "Lists the steps of this branch, or the last N. --tree takes in every branch. \
                --find keeps the steps with the text in their command or in a value that they \
                wrote or threw away, --cell those that changed the cell's value or group, and \
                --lost those that threw a value away.",
        example: "history --cell B1 --lost",
    },
    read: history,
};

fn history(args: &mut Arguments) -> Result<Command> {
    let (mut most, mut cell) = (None, None);
    loop {
        let is_done = args.is_done()?;
        let word = args.text_option("--cell")?;
        // The cell may be two words, of which the option has taken one.
        if let Some(word) = word.filter(|_| cell.is_none()) {
            cell = Some(
                match (
                    word.parse(),
                    Range::parse(&word).and_then(|range| range.cell()),
                ) {
                    (Ok(row), _) => args.cell_in_row(row)?,
                    (_, Some(cell)) => cell,
                    _ => return Err(args.missing("a cell such as B2 after --cell")),
                },
            );
        } else if is_done || most.is_some() {
            break;
        } else {
            most = args.optional_count()?;
        }
    }
    let text = args.text_option("--find")?;
    let (tree, lost) = (args.has("--tree"), args.has("--lost"));
    Ok(Query::History {
        most,
        tree,
        filter: StepFilter { text, cell, lost },
    }
    .into())
}

pub(super) const LOG: Spec = Spec {
    signature: Signature {
        name: "log",
        topic: Topic::History,
        forms: &[&[COUNT]],
        options: &[],
        summary: "list every event",
        about: "Lists every event, queries and moves too, or the last N.",
        example: "log 10",
    },
    read: |args| Ok(Query::Log(args.optional_count()?).into()),
};

pub(super) const DIFF: Spec = Spec {
    signature: Signature {
        name: "diff",
        topic: Topic::History,
        forms: &[&[Optional(&STEP), Optional(&STEP)]],
        options: &[],
        summary: "compare two steps",
        about: "Lists the cells and merges that differ. With no STEP: what the last step did. \
                With one: from there to now.",
        example: "diff 2 5",
    },
    read: diff,
};

fn diff(args: &mut Arguments) -> Result<Command> {
    let words = args.rest()?;
    let query = match words[..] {
        [] => Query::Diff(None, None),
        [from, to] if !to.is("ago") => {
            Query::Diff(Some(args.step_of(&[from])?), Some(args.step_of(&[to])?))
        }
        [_] | [_, _] => Query::Diff(Some(args.step_of(&words)?), None),
        _ => return Err(args.too_many("time")),
    };
    Ok(query.into())
}

pub(super) const BLAME: Spec = Spec {
    signature: Signature {
        name: "blame",
        topic: Topic::History,
        forms: &[&[CELL, AT_STEP]],
        options: &[],
        summary: "how a cell got its value",
        about: "Lists the steps that made the cell what it is, newest first, and the \
                merges that hold it in its group. With @STEP, as it was at that step.",
        example: "blame B1",
    },
    read: |args| Ok(Query::Blame(args.cell()?, args.at_step()?).into()),
};

pub(super) const BALL: Spec = Spec {
    signature: Signature {
        name: "ball",
        topic: Topic::Other,
        forms: &[&[
            Many(&Slot("NUMBERS", ArgumentKind::Text)),
            Slot("K", ArgumentKind::Number),
        ]],
        options: &[Flag::switch("--trace")],
        summary: "the ball puzzle",
        about: "Players stand in a circle, the first throws, and each throw skips one player. \
                Prints who makes throw K. --trace lists the throws.",
        example: "ball [1,2,3,4] 2",
    },
    read: |args| {
        let words: Vec<&str> = args.rest()?.iter().map(|word| word.raw).collect();
        let game = Game::parse(&words.join(" "))?;
        Ok(Query::Ball(Game {
            trace: args.has("--trace"),
            ..game
        })
        .into())
    },
};
