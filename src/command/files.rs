//! The commands that read and write files, and leaving.

use super::request::{Command, Query, Request, Spec};
use super::step::StepName;
use crate::base::error::{Error, Result};
use crate::formats::{ExportOptions, ImportOptions, parse_delimiter, parse_encoding};
use crate::syntax::parts::{PATH, SESSION};
use crate::syntax::{ArgumentKind, Arguments, Flag, Signature, SignaturePart, Topic};

const FORCE: Flag = Flag::switch("--force");

pub(super) const IMPORT: Spec = Spec {
    signature: Signature {
        name: "import",
        topic: Topic::Files,
        forms: &[&[SignaturePart::Optional(&PATH)]],
        options: &[
            Flag::with("--sheet", "NAME|N", ArgumentKind::Sheet),
            Flag::with("--encoding", "LABEL", ArgumentKind::Text),
            Flag::with("--delimiter", "C", ArgumentKind::Text),
            Flag::switch("--accept"),
        ],
        summary: "read a workbook, CSV or page",
        about: "Replaces the table with a file, in one step: delimited text, xlsx, xlsm, xlsb, xls, \
                ods, a web page, Excel 2003 XML or cellog's JSON, whatever its extension. - is \
                standard input. With an option and no PATH, it reads the same file again. \
                A file that may be read wrongly is refused; --accept takes the best guess.",
        example: "import report.xlsx --sheet 2",
    },
    read: import,
};

fn import(args: &mut Arguments) -> Result<Command> {
    let path = args.optional_path()?;
    let options = ImportOptions {
        sheet: args.option("--sheet", |name| Ok(name.to_owned()))?,
        encoding: args.option("--encoding", parse_encoding)?,
        delimiter: args.option("--delimiter", parse_delimiter)?,
        accepts: args.has("--accept"),
    };
    match path {
        Some(path) => Ok(Request::Import(path, options).into()),
        None if options == ImportOptions::default() => Err(args.missing("a path")),
        None => Ok(Request::ImportAgain(options).into()),
    }
}

pub(super) const SHEETS: Spec = Spec {
    signature: Signature {
        name: "sheets",
        topic: Topic::Files,
        forms: &[&[SignaturePart::Optional(&PATH)]],
        options: &[],
        summary: "list a workbook's sheets",
        about: "Lists the sheets of that file, or of the one that was imported: each one's number, \
                name, size and first text. `import --sheet 2` then reads the second.",
        example: "sheets report.xlsx",
    },
    read: |args| Ok(Query::Sheets(args.optional_path()?).into()),
};

pub(super) const EXPORT: Spec = Spec {
    signature: Signature {
        name: "export",
        topic: Topic::Files,
        forms: &[&[PATH]],
        options: &[
            FORCE,
            Flag::with(
                "--format",
                "NAME",
                ArgumentKind::OneOf(&[
                    "csv", "tsv", "xlsx", "html", "json", "md", "parquet", "sqlite",
                ]),
            ),
            Flag::switch("--append"),
            Flag::with("--replace", "COLUMN", ArgumentKind::Columns),
            Flag::switch("--union"),
            Flag::with("--into", "NAME", ArgumentKind::Text),
            Flag::with(
                "--merged",
                "fill|blank",
                ArgumentKind::OneOf(&["fill", "blank"]),
            ),
            Flag::switch("--verbatim"),
            Flag::switch("--bom"),
            Flag::switch("--write-back"),
            Flag::switch("--accept"),
        ],
        summary: "write csv, xlsx, sqlite, ...",
        about: "Writes the used area as csv, tsv, xlsx, html, json, md, parquet or sqlite, by the \
                extension or by --format; - prints it. --force replaces a file that this session \
                has not written, and --accept writes in spite of a doubt. --append adds the rows \
                to a csv, tsv or sqlite, by the names in row 1, which with --union may differ. \
                --replace first removes the old rows that have one of the new rows' values in \
                COLUMN. --into names the table in a database. \
                For csv and tsv: --merged blank keeps a merged value in its first cell only, \
                --verbatim puts no ' before a formula, and --bom adds the mark that Excel needs \
                to read UTF-8. --write-back writes the imported xlsx with the new values in it.",
        example: "export clean.csv",
    },
    read: export,
};

fn export(args: &mut Arguments) -> Result<Command> {
    let path = args.path()?;
    let options = ExportOptions {
        force: args.has("--force"),
        accepts: args.has("--accept"),
        format: args.option("--format", str::parse)?,
        merged: args.option("--merged", str::parse)?,
        verbatim: args.has("--verbatim"),
        bom: args.has("--bom"),
        writes_back: args.has("--write-back"),
        into: args.option("--into", |name| Ok(name.to_owned()))?,
        append: args.has("--append"),
        replace: args.option("--replace", |name| Ok(name.to_owned()))?,
        union: args.has("--union"),
    };
    if options.union && !options.appends() {
        let error = Error::new("--union needs --append or --replace");
        return Err(error.with_hint("it lets the new rows have other columns than the old"));
    }
    Ok(Query::Export(path, options).into())
}

pub(super) const STORY: Spec = Spec {
    signature: Signature {
        name: "story",
        topic: Topic::Files,
        forms: &[&[PATH]],
        options: &[FORCE],
        summary: "the steps as a web page",
        about: "Writes the steps in effect as one web page, for someone who has no terminal. It \
                shows the sheet as it came and as it is, each step with its note, and where a \
                value came from. The page has the cells that were deleted too.",
        example: "story march.html",
    },
    read: |args| {
        let path = args.path()?;
        Ok(Query::Story {
            path,
            force: args.has("--force"),
        }
        .into())
    },
};

pub(super) const SAVE: Spec = Spec {
    signature: Signature {
        name: "save",
        topic: Topic::Saving,
        forms: &[&[SignaturePart::Optional(&SESSION)]],
        options: &[FORCE],
        summary: "keep the session by name",
        about: "Writes the whole history under a name or to a path; by default, where it was \
                last saved or loaded. Only --force replaces history that this session lacks.",
        example: "save november",
    },
    read: |args| {
        let name = args.optional_path()?;
        Ok(Request::Save {
            name,
            force: args.has("--force"),
        }
        .into())
    },
};

pub(super) const LOAD: Spec = Spec {
    signature: Signature {
        name: "load",
        topic: Topic::Saving,
        forms: &[&[SESSION]],
        options: &[],
        summary: "continue a saved session",
        about: "Continues from a copy of a saved session, with its undo, branches and tags. \
                Unsaved work stays in its working log.",
        example: "load november",
    },
    read: |args| Ok(Request::Load(args.path()?).into()),
};

pub(super) const SESSIONS: Spec = Spec {
    signature: Signature {
        name: "sessions",
        topic: Topic::Saving,
        forms: &[&[]],
        options: &[Flag::with("--discard", "NAME", ArgumentKind::Session)],
        summary: "list the sessions",
        about: "Lists the saved and the unsaved sessions, newest first, with the file that each \
                imported. --discard throws an unsaved one away, and never a saved one.",
        example: "sessions",
    },
    read: |args| {
        args.finish()?;
        let name = args.option("--discard", |name| Ok(name.to_owned()))?;
        Ok(name.map_or(Query::Sessions, Query::Discard).into())
    },
};

pub(super) const RECIPE: Spec = Spec {
    signature: Signature {
        name: "recipe",
        topic: Topic::Files,
        forms: &[&[SignaturePart::Optional(&PATH)]],
        options: &[
            Flag::switch("--checked"),
            FORCE,
            Flag::with("--at", "STEP", ArgumentKind::Step),
        ],
        summary: "the edits, as a script",
        about: "Prints the edits in effect since the last import, or writes them to PATH. \
                --checked says them by content and guards them, so that another edition of the \
                file comes out right or is refused. --at takes those of another step. Only --force \
                replaces a file that is no recipe. \
                Next month: `cellog december.xlsx -f clean.txt -o december.csv`",
        example: "recipe clean.txt",
    },
    read: |args| {
        let path = args.optional_path()?.filter(|path| path != "-");
        Ok(Query::Recipe {
            path,
            at: args.option("--at", |step| {
                Ok(StepName::parse(step.trim_start_matches('@')))
            })?,
            force: args.has("--force"),
            checked: args.has("--checked"),
        }
        .into())
    },
};

pub(super) const SOURCE: Spec = Spec {
    signature: Signature {
        name: "source",
        topic: Topic::Files,
        forms: &[&[PATH]],
        options: &[],
        summary: "run a script here",
        about: "Runs each line of the file, and stops at the first that fails.",
        example: "source clean.txt",
    },
    read: |args| Ok(Query::Source(args.path()?).into()),
};

pub(super) const QUIT: Spec = Spec {
    signature: Signature {
        name: "quit",
        topic: Topic::Saving,
        forms: &[&[]],
        options: &[Flag::switch("--discard")],
        summary: "leave (also exit, Ctrl-D)",
        about: "Unsaved work stays in its working log, and `cellog --continue` resumes it. \
                --discard throws that log away, and never touches a saved session.",
        example: "quit",
    },
    read: |args| {
        args.finish()?;
        Ok(Query::Quit {
            discard: args.has("--discard"),
        }
        .into())
    },
};
