//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};
use encoding_rs::Encoding;

use crate::error::{Error, Result};
use crate::formats::{
    ExportOptions, Format, ImportOptions, Merged, parse_delimiter, parse_encoding,
};
use crate::table::{EditError, Size};

const EXAMPLES: &str = "\
Examples:
  cellog                                         the prompt; `help` there lists its commands
  cellog november.xlsx                           the prompt, on a workbook
  cellog december.xlsx -f clean.txt -o out.csv   run a recipe and export the result
  cellog december.xlsx --like nov -o out.csv     clean it as the session `nov` was cleaned
  cellog -c 'UPDATE 1 1 a' -c 'PRINT 1 1'        run two commands";

/// A terminal editor for tables with merged cells that never forgets
#[derive(Parser)]
#[command(name = "cellog", version, after_help = EXAMPLES)]
#[command(override_usage = "cellog [OPTIONS] [FILE]\n       cellog <COMMAND>")]
pub(super) struct Cli {
    #[command(subcommand)]
    pub(super) tool: Option<Tool>,

    #[command(flatten)]
    pub(super) run: Run,

    /// Where sessions live [default: ./sessions if that exists, else the user's data directory]
    #[arg(long, value_name = "DIR", env = "CELLOG_SESSIONS", hide_env_values = true, global = true, value_hint = ValueHint::DirPath)]
    pub(super) sessions: Option<std::ffi::OsString>,
}

#[derive(Args)]
pub(super) struct Run {
    /// A saved session, by name or path, or a table file to import; - is standard input
    #[arg(value_hint = ValueHint::FilePath)]
    pub(super) file: Option<String>,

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
    pub(super) keys: Keys,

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

    /// Write this format, whatever the extension: csv, tsv, xlsx, html, json or md
    #[arg(
        long,
        value_name = "NAME",
        requires = "output",
        help_heading = "Exporting with -o"
    )]
    format: Option<Format>,

    /// Replace a file that the session imported, or a read-only one
    #[arg(long, requires = "output", help_heading = "Exporting with -o")]
    force: bool,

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
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub(super) enum Keys {
    #[default]
    Emacs,
    Vi,
}

#[derive(Subcommand)]
pub(super) enum Tool {
    /// Replay a saved log and print its PRINT answers again
    Replay {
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
    Verify { session: String },
    /// Write every event before the damage to a new file
    Repair { session: String, out: String },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

impl Run {
    pub(super) fn import_options(&self) -> ImportOptions {
        ImportOptions {
            sheet: self.sheet.clone(),
            encoding: self.encoding,
            delimiter: self.delimiter,
        }
    }

    pub(super) fn export_options(&self) -> ExportOptions {
        ExportOptions {
            force: self.force,
            format: self.format,
            merged: self.merged,
            verbatim: self.verbatim,
            bom: self.bom,
        }
    }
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
