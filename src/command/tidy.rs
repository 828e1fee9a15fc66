//! The `tidy` command, which is no edit but makes several.

use super::request::{Query, Request, Spec};
use crate::syntax::{Flag, Signature, Topic};

pub(super) const TIDY: Spec = Spec {
    signature: Signature {
        name: "tidy",
        topic: Topic::Shape,
        forms: &[&[]],
        options: &[Flag::switch("--dry-run")],
        summary: "find the table and clean it",
        about: "Deletes the title, the notes and blank rows and columns, flattens the header, fills \
                merges, trims, and makes numbers where that is beyond doubt. Each is an ordinary \
                step. For totals, headings and cross-tabs it only prints the command to type. \
                --dry-run prints the script and changes nothing.",
        example: "tidy --dry-run",
    },
    read: |args| {
        args.finish()?;
        Ok(match args.has("--dry-run") {
            true => Query::TidyScript.into(),
            false => Request::Tidy.into(),
        })
    },
};
