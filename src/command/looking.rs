//! The commands that look at the table or its history.

use super::request::{Command, Query, Spec};
use crate::ball::Game;
use crate::error::Result;
use crate::syntax::parts::{AT_STEP, CELL, COUNT, RANGE, STEP};
use crate::syntax::{Arguments, Flag, Kind, Part, Range, Signature, Topic};

pub(super) const PRINT: Spec = Spec {
    signature: Signature {
        name: "PRINT",
        topic: Topic::Look,
        forms: &[&[CELL, AT_STEP]],
        options: &[],
        summary: "one cell's value",
        about: "Prints the value, or EMPTY. With @STEP, as it was at that step.",
        example: "PRINT B2 @0",
    },
    read: |args| Ok(Command::Print(args.cell()?, args.at_step()?.map(Box::new))),
};

pub(super) const SHOW: Spec = Spec {
    signature: Signature {
        name: "show",
        topic: Topic::Look,
        forms: &[&[Part::Optional(&RANGE), AT_STEP]],
        options: &[],
        summary: "the grid, with its merges",
        about: "Draws as much as fits the terminal. A merged rectangle is one box; the pieces of \
                any other group share a mark such as [a]. With @STEP, as it was at that step.",
        example: "show A1:D10",
    },
    read: |args| Ok(Query::Show(args.optional_range()?, args.at_step()?).into()),
};

pub(super) const MERGES: Spec = Spec {
    signature: Signature {
        name: "merges",
        topic: Topic::Look,
        forms: &[&[Part::Optional(&RANGE)]],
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
        forms: &[&[Part::Slot("TEXT", Kind::Value), Part::Optional(&RANGE)]],
        options: &[],
        summary: "cells that contain a text",
        about: "Lists the cells whose value contains the text. Letter case matters.",
        example: "find Pusan",
    },
    read: |args| {
        let text = args.literal("a text")?.text().into();
        Ok(Query::Find(text, args.range_after_value()?).into())
    },
};

pub(super) const HISTORY: Spec = Spec {
    signature: Signature {
        name: "history",
        topic: Topic::History,
        forms: &[&[COUNT]],
        options: &[Flag::switch("--tree")],
        summary: "list the steps",
        about: "Lists the steps of the current line, or the last N. --tree draws every branch.",
        example: "history --tree",
    },
    read: |args| {
        let most = args.optional_count()?;
        args.finish()?;
        Ok(Query::History {
            most,
            tree: args.has("--tree"),
        }
        .into())
    },
};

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
        forms: &[&[Part::Optional(&STEP), Part::Optional(&STEP)]],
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
        topic: Topic::Files,
        forms: &[&[
            Part::Many(&Part::Slot("NUMBERS", Kind::Text)),
            Part::Slot("K", Kind::Number),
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
