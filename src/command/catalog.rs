//! Every command, once. Parsing, usage errors, help, hints and completion all read this list.

use super::arguments::Arguments;
use super::{Command, grammar};
use crate::error::{Error, Result};
use crate::phrase::nearest;

pub(crate) struct Spec {
    pub(crate) name: &'static str,
    pub(crate) topic: &'static str,
    /// The arguments of each form. Options are read from here: `[--flag]` and `[--option VALUE]`.
    pub(crate) forms: &'static [&'static str],
    /// Short enough for half a line.
    pub(crate) summary: &'static str,
    pub(crate) about: &'static str,
    pub(crate) example: &'static str,
    /// What Tab offers for each argument.
    pub(crate) expects: &'static [Expects],
    pub(super) parse: fn(&Arguments) -> Result<Command>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Expects {
    Nothing,
    Value,
    Step,
    Path,
    Session,
    Command,
    OneOf(&'static [&'static str]),
}

impl Spec {
    /// Each form with the command's name.
    pub(crate) fn usages(&self) -> impl Iterator<Item = String> {
        self.forms
            .iter()
            .map(|form| format!("{} {form}", self.name).trim_end().to_owned())
    }

    pub(super) fn usage(&self) -> String {
        self.usages().collect::<Vec<_>>().join("  or  ")
    }

    /// Each option's name, and whether it takes a value.
    pub(crate) fn options(&self) -> impl Iterator<Item = (&'static str, bool)> {
        let words = self
            .forms
            .iter()
            .flat_map(|form| form.split(' '))
            .filter(|word| word.starts_with("[--"));
        words.map(|word| (word.trim_matches(['[', ']']), !word.ends_with(']')))
    }
}

#[inline]
pub(crate) fn lookup(name: &str) -> Option<&'static Spec> {
    // The puzzle's commands as it spells them are found without comparing letter by letter.
    CATALOG[..4]
        .iter()
        .find(|spec| spec.name == name)
        .or_else(|| lookup_any(name))
}

fn lookup_any(name: &str) -> Option<&'static Spec> {
    let name = if name.eq_ignore_ascii_case("exit") {
        "quit"
    } else {
        name
    };
    CATALOG
        .iter()
        .find(|spec| spec.name.eq_ignore_ascii_case(name))
}

#[cold]
pub(super) fn unknown(name: &str) -> Error {
    let error = Error::new(format!(
        "unknown command `{}`",
        name.chars().take(40).collect::<String>()
    ));
    match nearest(name, CATALOG.iter().map(|spec| spec.name)) {
        _ if ["cellog", "sessions", "solve", "replay", "verify", "repair"].contains(&name) => {
            error.with_hint("that one is for the shell, where `cellog --help` explains it")
        }
        Some(name) => error.with_hint(format!("did you mean {name}?")),
        None => error.with_hint("`help` lists the commands"),
    }
}

const EDIT: &str = "Edit";
const LOOK: &str = "Look";
const HISTORY: &str = "History";
const FILES: &str = "Files and more";

/// The puzzle's commands come first, since lookup goes in order and scripts have millions of them.
pub(crate) static CATALOG: &[Spec] = &[
    Spec {
        name: "UPDATE",
        topic: EDIT,
        forms: &["ROW COL VALUE", "OLD NEW"],
        summary: "set a cell, or replace a value",
        about: "With three words, sets the cell and every cell merged with it. With two, every \
                cell that holds OLD now holds NEW. To name a cell as B2, use SET.",
        example: "UPDATE 1 2 \"cold noodle\"",
        expects: &[Expects::Value; 3],
        parse: grammar::update,
    },
    Spec {
        name: "MERGE",
        topic: EDIT,
        forms: &["ROW COL ROW COL", "CELL CELL", "RANGE"],
        summary: "join two cells, or a range",
        about: "Joins the groups of two cells, which need not touch, or every cell of a range. \
                The first value wins and the others are thrown away; `undo` brings them back.",
        example: "MERGE 1 1 1 2",
        expects: &[],
        parse: grammar::merge,
    },
    Spec {
        name: "PRINT",
        topic: LOOK,
        forms: &["CELL [@STEP]"],
        summary: "one cell's value",
        about: "Prints the value, or EMPTY. With @STEP, as it was at that step.",
        example: "PRINT B2 @0",
        expects: &[],
        parse: grammar::print,
    },
    Spec {
        name: "UNMERGE",
        topic: EDIT,
        forms: &["ROW COL", "RANGE [fill]"],
        summary: "take groups apart",
        about: "Dissolves each group with a member in the range. The value stays at its first \
                member there or, with `fill`, at every member. Other cells are not touched.",
        example: "UNMERGE all fill",
        expects: &[Expects::OneOf(&["all"]), Expects::OneOf(&["fill"])],
        parse: grammar::unmerge,
    },
    Spec {
        name: "SET",
        topic: EDIT,
        forms: &["CELL VALUE", "RANGE VALUE"],
        summary: "set a cell or a range",
        about: "Sets each cell, and every cell merged with it. The value EMPTY clears them.",
        example: "SET B2:B5 open",
        expects: &[Expects::Nothing, Expects::Value, Expects::Value],
        parse: grammar::set,
    },
    Spec {
        name: "REPLACE",
        topic: EDIT,
        forms: &["OLD NEW [RANGE]"],
        summary: "replace a value in a range",
        about: "Each cell of the range whose whole value is OLD now holds NEW. \
                Either may be EMPTY.",
        example: "REPLACE Pusan Busan A2:A",
        expects: &[Expects::Value; 2],
        parse: grammar::replace,
    },
    Spec {
        name: "FILL",
        topic: EDIT,
        forms: &["DOWN RANGE", "RIGHT RANGE"],
        summary: "copy values into the gaps",
        about: "Each empty, unmerged cell takes the value before it in the range. For merged \
                cells use `UNMERGE RANGE fill`, which knows where each value ends.",
        example: "FILL DOWN A2:A",
        expects: &[Expects::OneOf(&["DOWN", "RIGHT"])],
        parse: grammar::fill,
    },
    Spec {
        name: "HEADER",
        topic: EDIT,
        forms: &["FIRST:LAST"],
        summary: "join header rows into one",
        about: "Replaces those rows by one row of plain cells. Each column's values are joined \
                by \" / \", and a name that is taken gets \" (2)\".",
        example: "HEADER 1:2",
        expects: &[],
        parse: grammar::header,
    },
    Spec {
        name: "INSERT",
        topic: EDIT,
        forms: &["ROW N [COUNT]", "COL LETTER [COUNT]"],
        summary: "add rows or columns",
        about: "Inserts before that row or column, and the size grows by as much. A new cell \
                between two neighbours of one group joins that group.",
        example: "INSERT COL C 2",
        expects: &[Expects::OneOf(&["ROW", "COL"])],
        parse: grammar::insert,
    },
    Spec {
        name: "DELETE",
        topic: EDIT,
        forms: &["ROW N[:M]", "COL LETTER[:LETTER]"],
        summary: "remove rows or columns",
        about: "Merges move along and shrink. A group keeps its value while a member is left.",
        example: "DELETE ROW 1:3",
        expects: &[Expects::OneOf(&["ROW", "COL"])],
        parse: grammar::delete,
    },
    Spec {
        name: "RESIZE",
        topic: EDIT,
        forms: &["ROWS COLS"],
        summary: "change the table's size",
        about: "Up to 1,048,576 x 16,384. Refused if it would cut off a value or a merge.",
        example: "RESIZE 1000 60",
        expects: &[],
        parse: grammar::resize,
    },
    Spec {
        name: "show",
        topic: LOOK,
        forms: &["[RANGE] [@STEP]"],
        summary: "the grid, with its merges",
        about: "Draws as much as fits the terminal. A merged rectangle is one box; the pieces of \
                any other group share a mark such as [a]. With @STEP, as it was at that step.",
        example: "show A1:D10",
        expects: &[],
        parse: grammar::show,
    },
    Spec {
        name: "merges",
        topic: LOOK,
        forms: &["[RANGE]"],
        summary: "list the merged groups",
        about: "Lists each group with a member in the range, and its value.",
        example: "merges A:A",
        expects: &[],
        parse: grammar::merges,
    },
    Spec {
        name: "find",
        topic: LOOK,
        forms: &["TEXT [RANGE]"],
        summary: "cells that contain a text",
        about: "Lists the cells whose value contains the text. Letter case matters.",
        example: "find Pusan",
        expects: &[Expects::Value],
        parse: grammar::find,
    },
    Spec {
        name: "undo",
        topic: HISTORY,
        forms: &["[N]"],
        summary: "go back a step, or N",
        about: "Goes back N steps, and loses none: an edit after an undo starts a branch. \
                To take back one old step and keep the later ones, use `revert`.",
        example: "undo 2",
        expects: &[],
        parse: grammar::undo,
    },
    Spec {
        name: "redo",
        topic: HISTORY,
        forms: &["[N]"],
        summary: "go forward again",
        about: "Goes forward N steps, at each fork along the branch visited last.",
        example: "redo",
        expects: &[],
        parse: grammar::redo,
    },
    Spec {
        name: "revert",
        topic: HISTORY,
        forms: &["STEP [--dry-run]"],
        summary: "take back one old step",
        about: "Makes a new step: the table as if STEP had never happened, with every later edit \
                kept. --dry-run shows what would change, and changes nothing.",
        example: "revert 3 --dry-run",
        expects: &[Expects::Step],
        parse: grammar::revert,
    },
    Spec {
        name: "goto",
        topic: HISTORY,
        forms: &["STEP"],
        summary: "go to any step",
        about: "Goes to any step on any branch, by number, tag or time.",
        example: "goto \"10m ago\"",
        expects: &[Expects::Step],
        parse: grammar::goto,
    },
    Spec {
        name: "history",
        topic: HISTORY,
        forms: &["[N] [--tree]"],
        summary: "list the steps",
        about: "Lists the steps of the current line, or the last N. --tree draws every branch.",
        example: "history --tree",
        expects: &[],
        parse: grammar::history,
    },
    Spec {
        name: "log",
        topic: HISTORY,
        forms: &["[N]"],
        summary: "list every event",
        about: "Lists every event, queries and moves too, or the last N.",
        example: "log 10",
        expects: &[],
        parse: grammar::log,
    },
    Spec {
        name: "diff",
        topic: HISTORY,
        forms: &["[STEP [STEP]]"],
        summary: "compare two steps",
        about: "Lists the cells and merges that differ. With no STEP: what the last step did. \
                With one: from there to now.",
        example: "diff 2 5",
        expects: &[Expects::Step; 2],
        parse: grammar::diff,
    },
    Spec {
        name: "blame",
        topic: HISTORY,
        forms: &["CELL"],
        summary: "how a cell got its value",
        about: "Lists the steps that made the cell what it is, newest first.",
        example: "blame B1",
        expects: &[],
        parse: grammar::blame,
    },
    Spec {
        name: "tag",
        topic: HISTORY,
        forms: &["NAME"],
        summary: "name the current step",
        about: "The name then works wherever a STEP does. A name that is in use moves here.",
        example: "tag clean",
        expects: &[Expects::Step],
        parse: grammar::tag,
    },
    Spec {
        name: "recipe",
        topic: HISTORY,
        forms: &["[PATH] [--force]"],
        summary: "the edits, as a script",
        about: "Prints the edits in effect since the last import, or writes them to PATH. Only --force replaces a file that is no recipe. \
                \
                Next month: cellog december.xlsx -f clean.txt -o december.csv",
        example: "recipe clean.txt",
        expects: &[Expects::Path],
        parse: grammar::recipe,
    },
    Spec {
        name: "save",
        topic: FILES,
        forms: &["[SESSION] [--force]"],
        summary: "keep the session by name",
        about: "Writes the whole history under a name or to a path; by default, where it was \
                last saved or loaded. Only --force replaces history that this session lacks.",
        example: "save november",
        expects: &[Expects::Session],
        parse: grammar::save,
    },
    Spec {
        name: "load",
        topic: FILES,
        forms: &["SESSION"],
        summary: "continue a saved session",
        about: "Continues from a copy of a saved session, with its undo, branches and tags. \
                Unsaved work stays in its working log.",
        example: "load november",
        expects: &[Expects::Session],
        parse: grammar::load,
    },
    Spec {
        name: "import",
        topic: FILES,
        forms: &["PATH [--sheet NAME|N] [--encoding LABEL] [--delimiter C]"],
        summary: "read a workbook, CSV or page",
        about: "Replaces the table with a file, in one step: delimited text, xlsx, xlsm, xlsb, xls, \
                ods, a web page, Excel 2003 XML or cellog's JSON, whatever its extension. - is \
                standard input. Values and merges come along; styles and formulas do not.",
        example: "import report.xlsx --sheet 2",
        expects: &[Expects::Path],
        parse: grammar::import,
    },
    Spec {
        name: "export",
        topic: FILES,
        forms: &["PATH [--force] [--format NAME] [--merged fill|blank] [--verbatim] [--bom]"],
        summary: "write csv, xlsx, html, json, md",
        about: "Writes the used area as csv, tsv, xlsx, html, json or md, by the extension or by \
                --format; - prints it. --force replaces a file that was imported or is read-only. \
                For csv and tsv: --merged blank keeps a merged value in its first cell only, \
                --verbatim puts no ' before a formula, and --bom adds the mark that Excel needs \
                to read UTF-8.",
        example: "export clean.csv",
        expects: &[Expects::Path],
        parse: grammar::export,
    },
    Spec {
        name: "source",
        topic: FILES,
        forms: &["PATH"],
        summary: "run a script here",
        about: "Runs each line of the file, and stops at the first that fails.",
        example: "source clean.txt",
        expects: &[Expects::Path],
        parse: grammar::source,
    },
    Spec {
        name: "ball",
        topic: FILES,
        forms: &["NUMBERS K [--trace]"],
        summary: "the ball puzzle",
        about: "Players stand in a circle, the first throws, and each throw skips one player. \
                Prints who makes throw K. --trace lists the throws.",
        example: "ball [1,2,3,4] 2",
        expects: &[],
        parse: grammar::ball,
    },
    Spec {
        name: "help",
        topic: FILES,
        forms: &["[COMMAND]"],
        summary: "more on one command",
        about: "Lists the commands, or explains one.",
        example: "help merge",
        expects: &[Expects::Command],
        parse: grammar::help,
    },
    Spec {
        name: "quit",
        topic: FILES,
        forms: &[""],
        summary: "leave (also exit, Ctrl-D)",
        about: "Unsaved work stays in its working log, and `cellog --continue` resumes it.",
        example: "quit",
        expects: &[],
        parse: grammar::quit,
    },
];
