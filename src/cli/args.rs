//! The command line.

use std::path::{Path, PathBuf};

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Parser, Subcommand, ValueEnum, ValueHint};
use encoding_rs::Encoding;

use crate::base::error::{Error, Result};
use crate::base::text::{quote, quote_path};
use crate::batch::SheetChoice;
use crate::formats::{
    ExportFormat, ExportOptions, ImportOptions, Merged, parse_delimiter, parse_encoding,
};
use crate::table::{EditError, Size};

const EXAMPLES: &str = "\
Examples:
  cellog                                   the prompt; `help` lists its commands
  cellog nov.xlsx                          the prompt, on a workbook
  cellog dec.xlsx -f clean.txt -o out.csv  run a recipe and export the result
  cellog dec.xlsx --like nov -o out.csv    clean it as the session `nov` was
  cellog 2026-*.xlsx -c tidy -o year.csv   clean each file, and stack them
  cellog dec.csv -o year.sqlite --append   add a month to a database
  cellog diff nov.xlsx dec.xlsx            what has changed between two files
  cellog -c 'UPDATE 1 1 a' -c 'PRINT 1 1'  run two commands";

/// A terminal editor for tables with merged cells that never forgets
#[derive(Parser)]
#[command(name = "cellog", version, after_help = EXAMPLES)]
#[command(
    override_usage = "cellog [OPTIONS] [FILE]\n       cellog [OPTIONS] <FILE>... -o <PATH>\n       cellog <COMMAND>"
)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub(super) tool: Option<Tool>,

    #[command(flatten)]
    pub(super) run: RunArgs,

    /// Where sessions live [default: ./sessions if that exists, else the user's data directory]
    #[arg(long, value_name = "DIR", env = "CELLOG_SESSIONS", hide_env_values = true, global = true, value_hint = ValueHint::DirPath)]
    pub(super) sessions: Option<std::ffi::OsString>,
}

#[derive(Args)]
pub(super) struct RunArgs {
    /// A saved session, by name or path, or a table file to import; - is standard input
    #[arg(value_hint = ValueHint::FilePath)]
    pub(super) file: Option<String>,

    /// More files: each is cleaned on its own, and -o gets them all under one header
    #[arg(value_name = "MORE", value_hint = ValueHint::FilePath)]
    pub(super) more_files: Vec<String>,

    /// Go on in the most recent session
    #[arg(long = "continue", conflicts_with_all = ["file", "log"])]
    pub(super) resume: bool,

    /// Run this command and exit; may be repeated
    #[arg(short = 'c', value_name = "COMMAND")]
    pub(super) commands: Vec<String>,

    /// Run this script and exit; - is standard input
    #[arg(short = 'f', value_name = "SCRIPT")]
    pub(super) scripts: Vec<PathBuf>,

    /// Import FILE as this session imported its own, and run its checked recipe
    #[arg(long, value_name = "SESSION", requires = "file", value_hint = ValueHint::FilePath)]
    pub(super) like: Option<String>,

    /// Take cellog's best guess in place of each doubt, and each stop of --like, with a warning
    #[arg(long)]
    pub(super) accept: bool,

    /// Export the table at the end, if every command succeeded
    #[arg(short = 'o', value_name = "PATH", value_hint = ValueHint::FilePath)]
    pub(super) output: Option<String>,

    /// Report each failing line and go on
    #[arg(long)]
    pub(super) keep_going: bool,

    /// The size of a new table
    #[arg(long, value_name = "ROWSxCOLS", default_value = "50x50", value_parser = parse_size)]
    pub(super) size: Size,

    /// Keep the event log in this file: create it, or continue the session in it
    #[arg(long, value_name = "PATH")]
    pub(super) log: Option<PathBuf>,

    /// The keys that edit a line at the prompt
    #[arg(
        long,
        value_enum,
        default_value_t,
        env = "CELLOG_KEYS",
        hide_env_values = true
    )]
    pub(super) keys: KeyBindings,

    /// The sheet, or the table of a web page, by name or number
    #[arg(
        long,
        value_name = "NAME|N",
        requires = "file",
        help_heading = "Importing FILE"
    )]
    sheet: Option<String>,

    /// The encoding of a text file, a web page or an old xls, such as euc-kr
    #[arg(long, value_name = "LABEL", requires = "file", value_parser = parse_encoding, help_heading = "Importing FILE")]
    encoding: Option<&'static Encoding>,

    /// The character between the fields of a text file, or tab
    #[arg(long, value_name = "C", requires = "file", value_parser = parse_delimiter, help_heading = "Importing FILE")]
    delimiter: Option<u8>,

    /// Stack these sheets of each FILE: all, names such as Jan,Feb, or numbers such as 2:11 or 2:
    #[arg(
        long,
        value_name = "all|A,B|N:M",
        requires = "file",
        conflicts_with = "sheet",
        help_heading = "Stacking with -o"
    )]
    pub(super) sheets: Option<SheetChoice>,

    /// Add a first column of this name, with the file that each row is from
    #[arg(long, value_name = "NAME", requires = "file", value_parser = parse_name, help_heading = "Stacking with -o")]
    pub(super) file_column: Option<String>,

    /// The same, with its sheet
    #[arg(long, value_name = "NAME", requires = "file", value_parser = parse_name, help_heading = "Stacking with -o")]
    pub(super) sheet_column: Option<String>,

    /// Take every column of every input, and of the output of --append, also where they differ
    #[arg(long, help_heading = "Stacking with -o")]
    pub(super) union: bool,

    /// Write the inputs that pass, list the others, and exit with 1
    #[arg(long, requires = "file", help_heading = "Stacking with -o")]
    pub(super) skip_refused: bool,

    /// Write this format, whatever the extension: csv, tsv, xlsx, html, json, md, parquet or sqlite
    #[arg(
        long,
        value_name = "NAME",
        requires = "output",
        help_heading = "Exporting with -o"
    )]
    format: Option<ExportFormat>,

    /// Add the rows to a csv, tsv or sqlite output, matching the columns by name
    #[arg(long, requires = "output", help_heading = "Exporting with -o")]
    append: bool,

    /// The same, but first remove the old rows that have one of the new values in this column
    #[arg(
        long,
        value_name = "COLUMN",
        requires = "output",
        help_heading = "Exporting with -o"
    )]
    replace: Option<String>,

    /// The table in a sqlite database [default: the name of the output, without its extension]
    #[arg(
        long,
        value_name = "NAME",
        requires = "output",
        help_heading = "Exporting with -o"
    )]
    into: Option<String>,

    /// Replace a file that was imported, another program's workbook or table, or a read-only file
    #[arg(long, requires = "output", help_heading = "Exporting with -o")]
    pub(super) force: bool,

    /// In csv, tsv and md, a merged value fills every member, or only the first
    #[arg(
        long,
        value_name = "fill|blank",
        requires = "output",
        help_heading = "Exporting with -o"
    )]
    merged: Option<Merged>,

    /// In csv and tsv, put no ' before a value that looks like a formula
    #[arg(long, requires = "output", help_heading = "Exporting with -o")]
    verbatim: bool,

    /// Start csv and tsv with a byte-order mark, for Excel
    #[arg(long, requires = "output", help_heading = "Exporting with -o")]
    bom: bool,

    /// Write the imported xlsx or xlsm with the new values, and keep all else in it
    #[arg(long, requires = "output", help_heading = "Exporting with -o")]
    write_back: bool,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub(super) enum KeyBindings {
    #[default]
    Emacs,
    Vi,
}

#[derive(Subcommand)]
pub(super) enum Tool {
    /// Compare two table files or sessions; the status is 0 if they are the same, and 1 if they differ
    Diff(DiffArgs),
    #[command(flatten)]
    Other(OtherTool),
}

#[derive(Args)]
pub(super) struct DiffArgs {
    /// A table file, or a saved session by name or path
    #[arg(value_hint = ValueHint::FilePath)]
    pub(super) old: String,
    /// The same, in any format
    #[arg(value_hint = ValueHint::FilePath)]
    pub(super) new: String,
    /// Match rows by this column, and not by what they hold; may be repeated
    #[arg(long, value_name = "NAME")]
    pub(super) key: Vec<String>,
    /// Compare only this sheet, by name or number
    #[arg(long, value_name = "NAME|N")]
    pub(super) sheet: Option<String>,
    /// First clean both files as this session was
    #[arg(long, value_name = "SESSION")]
    pub(super) like: Option<String>,
    /// Take the best guess for each doubt
    #[arg(long)]
    pub(super) accept: bool,
    /// The encoding of text files, such as euc-kr
    #[arg(long, value_name = "LABEL", value_parser = parse_encoding)]
    pub(super) encoding: Option<&'static Encoding>,
    /// The character between the fields of text files, or tab
    #[arg(long, value_name = "C", value_parser = parse_delimiter)]
    pub(super) delimiter: Option<u8>,
    /// Write the changes as a table, one to a row; - prints it
    #[arg(short = 'o', value_name = "PATH", value_hint = ValueHint::FilePath)]
    pub(super) output: Option<String>,
    /// The format of that table, if its extension does not say
    #[arg(long, value_name = "NAME", requires = "output")]
    pub(super) format: Option<ExportFormat>,
    /// Let -o replace another program's workbook, or a read-only file
    #[arg(long, requires = "output")]
    pub(super) force: bool,
}

/// The tools that exit with 0 for success and 1 for failure, unlike `diff`.
#[derive(Subcommand)]
pub(super) enum OtherTool {
    /// Replay a saved log and print its PRINT answers again
    Replay {
        /// By name or path
        session: String,
        /// Stop once step N is made
        #[arg(long, value_name = "N")]
        to: Option<u32>,
        /// Watch the steps on the whole screen; space plays and pauses
        #[arg(long)]
        watch: bool,
    },
    /// The table merge puzzle: a JSON array of commands in, a JSON array of answers out
    Solve {
        /// The default is standard input
        file: Option<PathBuf>,
    },
    /// The ball game: who makes throw K?
    #[command(override_usage = "cellog ball [--trace] <NUMBERS> <K>")]
    Ball {
        /// The players, as "[1, 2, 3]", 1,2,3 or 1 2 3, and then K
        #[arg(required = true, value_name = "NUMBERS K", allow_hyphen_values = true)]
        words: Vec<String>,
        /// List the throws
        #[arg(long)]
        trace: bool,
    },
    /// List saved and unsaved sessions
    Sessions {
        /// Throw away this working log
        #[arg(long, value_name = "NAME")]
        discard: Option<String>,
    },
    /// Read every record of a session, and say where if any is damaged
    Verify {
        /// By name or path
        session: String,
    },
    /// Write every event before the damage to a new file
    Repair {
        /// By name or path
        session: String,
        /// The name or path of the new file
        out: String,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// Where some of the commands come from.
pub(super) enum ScriptArg<'a> {
    /// Those of several `-c` in a row.
    Lines(String),
    File(&'a Path),
    StandardInput,
}

impl RunArgs {
    /// Whether the table is put together from inputs that are each cleaned on their own.
    pub(super) fn stacks(&self) -> bool {
        !self.more_files.is_empty()
            || self.sheets.is_some()
            || self.file_column.is_some()
            || self.sheet_column.is_some()
            || (self.union && !self.export_options().appends())
            || self.skip_refused
    }

    /// On Windows, replaces each pattern among the files by the files that it matches.
    pub(super) fn expand_wildcards(&mut self) -> Result<()> {
        if !cfg!(windows) {
            return Ok(());
        }
        let mut files = Vec::new();
        for pattern in self.file.iter().chain(&self.more_files) {
            files.extend(super::wildcards::expand(pattern)?);
        }
        let mut files = files.into_iter();
        (self.file, self.more_files) = (files.next(), files.collect());
        Ok(())
    }

    /// Each `-c` and `-f` in the order given.
    pub(super) fn scripts_in_order(&self, matches: &ArgMatches) -> Vec<ScriptArg<'_>> {
        let places = |id| matches.indices_of(id).into_iter().flatten();
        let mut commands = places("commands").zip(&self.commands).peekable();
        let mut commands_before = |end: usize| {
            let before = std::iter::from_fn(|| commands.next_if(|&(place, _)| place < end));
            let lines: Vec<&str> = before.map(|(_, line)| line.as_str()).collect();
            (!lines.is_empty()).then(|| ScriptArg::Lines(lines.join("\n")))
        };
        let mut scripts = Vec::new();
        for (place, path) in places("scripts").zip(&self.scripts) {
            scripts.extend(commands_before(place));
            scripts.push(if path == Path::new("-") {
                ScriptArg::StandardInput
            } else {
                ScriptArg::File(path)
            });
        }
        scripts.extend(commands_before(usize::MAX));
        scripts
    }

    /// `--size` if it was given, and otherwise that of the session that `--like` names.
    pub(super) fn size_or(&self, like: Option<Size>, matches: &ArgMatches) -> Size {
        like.filter(|_| matches.value_source("size") == Some(ValueSource::DefaultValue))
            .unwrap_or(self.size)
    }

    pub(super) fn import_options(&self) -> ImportOptions {
        ImportOptions {
            sheet: self.sheet.clone(),
            encoding: self.encoding,
            delimiter: self.delimiter,
            accepts: self.accept,
        }
    }

    pub(super) fn export_options(&self) -> ExportOptions {
        ExportOptions {
            force: self.force,
            accepts: false,
            format: self.format,
            merged: self.merged,
            verbatim: self.verbatim,
            bom: self.bom,
            writes_back: self.write_back,
            into: self.into.clone(),
            append: self.append,
            replace: self.replace.clone(),
            union: self.union,
        }
    }

    /// What the log keeps of `-o`. It is enough to tell later which outputs are the session's own.
    pub(super) fn export_line(&self, path: &str) -> String {
        let mut line = format!("export {}", quote_path(path));
        for (option, value) in [("--into", &self.into), ("--replace", &self.replace)] {
            line.extend(value.as_ref().map(|it| format!(" {option} {}", quote(it))));
        }
        line + if self.append { " --append" } else { "" }
    }
}

fn parse_name(text: &str) -> Result<String> {
    EditError::check_length(text)?;
    if text.trim().is_empty() {
        return Err(Error::new("a column needs a name"));
    }
    Ok(text.into())
}

fn parse_size(text: &str) -> Result<Size> {
    let numbers = text
        .split_once(['x', 'X', '×'])
        .and_then(|(rows, cols)| rows.trim().parse().ok().zip(cols.trim().parse().ok()));
    let (rows, cols) =
        numbers.ok_or_else(|| Error::new("write it as ROWSxCOLS, from 1x1 to 1048576x16384"))?;
    EditError::check_size(Size { rows, cols })?;
    Ok(Size { rows, cols })
}
