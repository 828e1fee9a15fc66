//! The pages of `help` that are about more than one command.

use crate::syntax::{ArgumentKind, Signature, Topic};

#[derive(Clone, Copy)]
pub(crate) enum HelpPage {
    Overview,
    Topic(&'static HelpHeading),
    Guide(&'static Guide),
    Command(&'static Signature),
}

/// A group of commands in the overview.
pub(crate) struct HelpHeading {
    pub(crate) topic: Topic,
    pub(crate) name: &'static str,
    pub(crate) examples: &'static [&'static str],
}

pub(crate) static TOPICS: &[HelpHeading] = &[
    HelpHeading {
        topic: Topic::Cells,
        name: "cells",
        examples: &[
            "UPDATE 1 1 rice",
            "MERGE 1 1 1 2",
            "PRINT 1 2",
            "SET B2 tea",
        ],
    },
    HelpHeading {
        topic: Topic::History,
        name: "steps",
        examples: &["undo", "revert 3", "amend 3 MERGE A1:A2", "blame B2"],
    },
    HelpHeading {
        topic: Topic::Saving,
        name: "saving",
        examples: &["save menu", "load menu", "in the shell: cellog replay menu"],
    },
    HelpHeading {
        topic: Topic::Lines,
        name: "rows",
        examples: &["DELETE ROWS WHERE [Item] = Total", "SORT [Qty] DESC"],
    },
    HelpHeading {
        topic: Topic::Values,
        name: "cleaning",
        examples: &["REPLACE Pusan Busan", "NUMBER [Qty] --missing n/a"],
    },
    HelpHeading {
        topic: Topic::Shape,
        name: "shape",
        examples: &["HEADER 1:2", "UNPIVOT [Apr]: AS month amount"],
    },
    HelpHeading {
        topic: Topic::Look,
        name: "looking",
        examples: &["show A1:D10", "find Pusan"],
    },
    HelpHeading {
        topic: Topic::Files,
        name: "files",
        examples: &["import report.xlsx", "export clean.csv"],
    },
    HelpHeading {
        topic: Topic::Other,
        name: "other",
        examples: &[],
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
    pub(crate) kinds: &'static [ArgumentKind],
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
            (
                "[LIKE Jan 2026]",
                "every column so named, for any month or number",
            ),
            ("[UNNAMED]", "the one column with values but no header"),
            ("B,D:F,[Qty]", "a list of columns"),
            ("3,29:35,70:", "a list of rows, for DELETE and KEEP"),
        ],
        note: "A name matches exactly or else whatever its case and spaces, and Tab completes it. Without \
               brackets, Qty is the column with those letters. Open ends and names are worked out when \
               the step runs, so they fit next month's file.",
        kinds: &[ArgumentKind::Range, ArgumentKind::Columns],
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
                "B LIKE \"May total\"",
                "the same, but for months, numbers and case",
            ),
            ("B IS NUMBER", "digits and no letter, as in (1,200) or 12%"),
            ("B IS FIGURE", "a number, or a mark in its place such as .."),
            ("B IS DATE", "an ISO date; IS NOT turns any IS test around"),
            (
                "A IS BOLD",
                "also ITALIC, STRUCK, FILLED and INDENTED, as in the file",
            ),
            (
                "[Item] ~ ^Sub",
                "a pattern anywhere in the value; !~ is the opposite",
            ),
            (
                "[Qty] >= 10",
                "also <, <= and >; 1,200, $25 and 9:30 go by their value",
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
        kinds: &[ArgumentKind::Condition, ArgumentKind::Test],
    },
    Guide {
        name: "expressions",
        lead: "An EXPRESSION is written as in a spreadsheet, and is worked out for each row.",
        rows: &[
            ("[Qty]  B", "this row's value in that column"),
            ("1.5  \"text\"  EMPTY", "a number, a text, and no value"),
            (
                "+  -  *  /  ( )",
                "exact arithmetic; a quotient has 15 digits",
            ),
            (
                "[First] & \" \" & [Last]",
                "texts joined; & comes after all arithmetic",
            ),
            (
                "ROUND([Price], 2)",
                "to so many places, with halves away from zero",
            ),
            (
                "SUM([Jan]:[Dec])",
                "those columns added up, without the empty ones",
            ),
            ("UPPER([Name])", "in capitals; also LOWER and PROPER"),
            (
                r#"MATCH([Code], "\d+")"#,
                "the pattern's first group, or else its whole match",
            ),
            (
                r#"TITLE("Period: (.*)")"#,
                "the same, in the imported sheet or web page",
            ),
            (
                "FILE()  SHEET()",
                "the names of the imported file and sheet",
            ),
            (
                "FORMAT([Price])",
                "the cell's number format; also FILL and INDENT",
            ),
        ],
        note: "Arithmetic with an empty cell gives an empty result. Text, such as 1,200 before NUMBER has \
               run, refuses the edit, and so does a division by zero. In place of IF, use a COMPUTE with \
               a WHERE for each case.",
        kinds: &[ArgumentKind::Expression],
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
               look-around and no backreferences, and in which \\< and \\> are the edges of a word.",
        kinds: &[ArgumentKind::Pattern],
    },
    Guide {
        name: "guards",
        lead: "What EXPECT can make sure of. A checked recipe has the same words after `check`.",
        rows: &[
            ("[Qty] >= 0", "every cell passes"),
            (
                "SOME [State] = shut",
                "some cell passes; or else, with OR ALL TEST, all pass that",
            ),
            (
                "C7 WAS 12",
                "the cells hold these values, as before a correction",
            ),
            ("HEADER Item Qty", "row 1 has just these names"),
            (
                "ROW 1 HAS Item Qty",
                "it has these, for any period, and may have more",
            ),
            (
                "ROW 1 STARTS Item Qty",
                "it has these in order, from column A",
            ),
            (
                "NO ROWS WHERE B = x",
                "also SOME or a count, COLS, and all that DELETE takes",
            ),
            (
                "NOTES AFTER B > 0",
                "those rows have at most one value each",
            ),
            (
                "SUMS WHERE B ~ total",
                "each adds up the rows just above or below it",
            ),
            (
                "NUMBERS IN Qty Price",
                "those columns hold only plain numbers; also DATES",
            ),
            ("NAMES", "every column with values has a name"),
            (
                "NO NOTES TOTALS",
                "no row looks like one; also REMARKS, HEADERS, SUMS, MEMOS",
            ),
            (
                "NO COLS BESIDES A:C",
                "no other column has values; or NO NUMBERS BESIDES",
            ),
        ],
        note: "ROWS 1:2 HAVE joins names as HEADER does. After NOTES, WIDTH 2 allows two values in a \
               row, EXCEPT 1 allows one fuller row, and APART wants a first row that is no label.",
        kinds: &[],
    },
    Guide {
        name: "doubts",
        lead: "Where a result may be wrong and cellog cannot tell, it names the place and a line to type.",
        rows: &[
            (
                "reading",
                "shows the role of each row and column, with the doubts",
            ),
            ("sums", "shows what each total adds up"),
            ("ROLE ROW 9 total", "corrects the reading"),
            (
                "tidy --accept",
                "takes the best guess; also for import and export",
            ),
        ],
        note: "At the prompt, tidy makes its steps and then shows its doubts. A script stops at one, \
           unless the command line has --accept.",
        kinds: &[],
    },
];
