//! The pages of `help` that are about more than one command.

use crate::syntax::{Kind, Signature, Topic};

#[derive(Clone, Copy)]
pub(crate) enum HelpPage {
    Overview,
    Topic(&'static Heading),
    Guide(&'static Guide),
    Command(&'static Signature),
}

/// A group of commands in the overview.
pub(crate) struct Heading {
    pub(crate) topic: Topic,
    pub(crate) name: &'static str,
    pub(crate) examples: &'static [&'static str],
}

pub(crate) static TOPICS: &[Heading] = &[
    Heading {
        topic: Topic::Cells,
        name: "cells",
        examples: &["SET B2 rice", "MERGE A1:B1", "UNMERGE all fill"],
    },
    Heading {
        topic: Topic::Lines,
        name: "rows",
        examples: &["DELETE ROWS WHERE [Item] = Total", "SORT [Qty] DESC"],
    },
    Heading {
        topic: Topic::Values,
        name: "cleaning",
        examples: &["REPLACE Pusan Busan", "NUMBER [Qty] --missing n/a"],
    },
    Heading {
        topic: Topic::Shape,
        name: "shape",
        examples: &["HEADER 1:2", "UNPIVOT [Apr]: AS month amount"],
    },
    Heading {
        topic: Topic::Look,
        name: "looking",
        examples: &["show A1:D10", "find Pusan"],
    },
    Heading {
        topic: Topic::History,
        name: "steps",
        examples: &["undo", "revert 3", "blame B2"],
    },
    Heading {
        topic: Topic::Files,
        name: "files",
        examples: &["import report.xlsx", "export clean.csv", "save november"],
    },
];

/// A piece of the language that many commands share.
pub(crate) struct Guide {
    pub(crate) name: &'static str,
    pub(crate) lead: &'static str,
    /// What to type, and what it means.
    pub(crate) rows: &'static [(&'static str, &'static str)],
    pub(crate) note: &'static str,
    /// The help of a command that takes one of these points here.
    pub(crate) kinds: &'static [Kind],
}

pub(crate) static GUIDES: &[Guide] = &[
    Guide {
        name: "ranges",
        lead: "A RANGE says which cells, COLS which columns, and ROWS which rows.",
        rows: &[
            ("B2  or  2 2", "a cell"),
            ("B2:D5", "a rectangle"),
            ("B:D  or  2:5", "whole columns, or whole rows"),
            ("B4:B", "from B4 down"),
            ("all", "every cell in use"),
            (
                "[Qty]",
                "the column with that header in row 1; as a RANGE, below it",
            ),
            ("[Apr]:[Dec]", "those two columns and all between"),
            ("[Apr]:", "from that column to the last in use"),
            ("B,D:F,[Qty]", "a list of columns"),
            ("3,29:35,70:", "a list of rows, for DELETE and KEEP"),
        ],
        note: "A name matches exactly or else whatever its case and spaces, and Tab completes it. Without \
               brackets, Qty is the column with those letters. Open ends and names are worked out when \
               the step runs, so they fit next month's file.",
        kinds: &[Kind::Range, Kind::Columns],
    },
    Guide {
        name: "conditions",
        lead: "A CONDITION is a COLUMN and a TEST, or several joined by AND and OR.",
        rows: &[
            (
                "[Item] = Total",
                "the whole value, both sides trimmed; != is the opposite",
            ),
            ("[Item] = EMPTY", "nothing there, or only spaces"),
            ("B IN Seoul \"Jeju Do\"", "one of these values"),
            (
                "[Item] ~ ^Sub",
                "a pattern anywhere in the value; !~ is the opposite",
            ),
            (
                "[Qty] >= 10",
                "also <, <= and >; 1,200 is text until NUMBER has run",
            ),
            ("[Date] < 2026-12-01", "the same for ISO dates"),
            ("* = Total", "some cell of the row"),
            (
                "3 = %",
                "for COLS, a row number stands in place of the column",
            ),
        ],
        note: "AND binds tighter than OR; quote them when they are values. With a name in brackets, row 1 \
               is the header, and is neither tested nor deleted. Every member of a merged group has its value.",
        kinds: &[Kind::Condition, Kind::Test],
    },
    Guide {
        name: "patterns",
        lead: "A PATTERN is a regular expression, sought anywhere in a value.",
        rows: &[
            ("^Total  or  Total$", "at the start, or at the end"),
            (
                r"\d  \s  \w  .",
                "a digit, white space, a letter or digit, any character",
            ),
            ("[abc]  [^abc]", "one of these characters, or any other"),
            (
                "x*  x+  x?  x{2}",
                "any number of them, at least one, at most one, two",
            ),
            ("a|b", "either"),
            ("(x)", "a group, which SUB's new text can use as $1"),
            ("(?i)total", "whatever its letter case"),
            (r"\(  \.  \$  \*", "that character itself"),
        ],
        note: "Quote a pattern that has spaces. The syntax is that of Rust's regex crate, which has no \
               look-around and no backreferences.",
        kinds: &[Kind::Pattern],
    },
];
