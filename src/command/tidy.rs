//! The commands that go by the reading of a sheet. `tidy` and `apply` are no edits, but make some.

use super::request::{Query, Request, Spec, TidyOptions};
use crate::base::error::Error;
use crate::syntax::parts::{Optional, RANGE, Slot};
use crate::syntax::{ArgumentKind, Flag, Signature, Topic};

pub(super) const TIDY: Spec = Spec {
    signature: Signature {
        name: "tidy",
        topic: Topic::Shape,
        forms: &[&[]],
        options: &[
            Flag::switch("--long"),
            Flag::switch("--leaves"),
            Flag::with("--table", "N", ArgumentKind::Number),
            Flag::with("--decimal", ",", ArgumentKind::OneOf(&[",", "."])),
            Flag::switch("--accept"),
            Flag::switch("--dry-run"),
        ],
        summary: "find the table and clean it",
        about: "Deletes the title, the notes and blank rows and columns, flattens the header, fills \
                merges, trims, and makes numbers where that is beyond doubt. Each is an ordinary \
                step. For totals, headings and cross-tabs it only offers a command. --long goes all \
                the way, to one row for each figure with all its labels, and --leaves then leaves \
                out the rows and columns that add up others. --table keeps just that one of the \
                tables that `tables` lists, and --decimal says which mark the numbers have. In \
                a script a doubt stops it, unless --accept takes the best guess. --dry-run prints the script and changes nothing.",
        example: "tidy --dry-run",
    },
    read: |args| {
        args.finish()?;
        let table = args.option("--table", |number| {
            let error = Error::new("--table takes the number of a table");
            number
                .parse()
                .map_err(|_| error.with_hint("`tables` lists them"))
        })?;
        let (long, leaves) = (args.has("--long"), args.has("--leaves"));
        if leaves && !long {
            let error = Error::new("--leaves goes with --long");
            return Err(
                error.with_hint("`tidy --long --leaves` gives one value a row, without totals")
            );
        }
        let decimal = args.decimal_mark()?;
        let options = TidyOptions {
            decimal,
            accepts: args.has("--accept"),
            table,
            long,
            leaves,
        };
        Ok(match args.has("--dry-run") {
            true => Query::TidyScript(options).into(),
            false => Request::Tidy(options).into(),
        })
    },
};

pub(super) const READING: Spec = Spec {
    signature: Signature {
        name: "reading",
        topic: Topic::Look,
        forms: &[&[Optional(&RANGE)]],
        options: &[Flag::switch("--signs")],
        summary: "how cellog reads the sheet",
        about: "Shows the role of each row and column, the labels as a tree, and the doubts. A run \
                of plain data is one line, unless RANGE has just a few rows. `ROLE` corrects it. \
                --signs prints what each guess is made from, for training the reading.",
        example: "reading",
    },
    read: |args| {
        let range = args.optional_range()?;
        args.finish()?;
        Ok(match args.has("--signs") {
            true => Query::Signs.into(),
            false => Query::Reading(range).into(),
        })
    },
};

pub(super) const SUMS: Spec = Spec {
    signature: Signature {
        name: "sums",
        topic: Topic::Look,
        forms: &[&[]],
        options: &[],
        summary: "check the totals",
        about: "Lists each total, what it adds up, and whether it does. For a figure that is off \
                by more than rounding, it gives the cell and the difference.",
        example: "sums",
    },
    read: |_| Ok(Query::Sums.into()),
};

pub(super) const TABLES: Spec = Spec {
    signature: Signature {
        name: "tables",
        topic: Topic::Look,
        forms: &[&[]],
        options: &[],
        summary: "list the tables in the sheet",
        about: "A line for each table: its number, its range from the header to the last row of \
                data, its title, its header rows, its columns of labels and its totals. \
                `tidy --table 2` keeps only the second.",
        example: "tables",
    },
    read: |_| Ok(Query::Tables.into()),
};

pub(super) const OFFERS: Spec = Spec {
    signature: Signature {
        name: "offers",
        topic: Topic::Shape,
        forms: &[&[]],
        options: &[],
        summary: "what tidy leaves to you",
        about: "Lists what only you can decide on in the table as it is now, such as totals, \
                headings and cross-tabs, each with its command. `apply 1` runs the first.",
        example: "offers",
    },
    read: |_| Ok(Query::Offers.into()),
};

pub(super) const APPLY: Spec = Spec {
    signature: Signature {
        name: "apply",
        topic: Topic::Shape,
        forms: &[&[Slot("N", ArgumentKind::Number)]],
        options: &[],
        summary: "run one of the offers",
        about: "Runs offer N of the list that `tidy` or `offers` showed last. Its command is worked \
                out again for the table as it is, so the offers can be applied in any order.",
        example: "apply 1",
    },
    read: |args| Ok(Request::Apply(args.number("the number of an offer")?).into()),
};
