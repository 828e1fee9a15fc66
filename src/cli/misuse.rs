//! Command lines that parse but cannot be meant, and what was likely meant instead.

use std::ffi::OsStr;
use std::path::Path;

use clap::{ArgMatches, CommandFactory};

use super::args::{Cli, RunArgs};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::phrase::nearest;
use crate::base::text::quote_path;
use crate::command::{self, lookup};
use crate::formats::is_table_file;
use crate::table::Pool;

impl RunArgs {
    /// Why these arguments do not go with stacking, if they do not.
    pub(super) fn misuse(&self) -> Option<String> {
        if !self.stacks() {
            None
        } else if self.file.is_none() {
            Some("--union needs several files to stack, or --append".into())
        } else if self.output.is_none() {
            Some(self.why_output_is_needed())
        } else if self.log.is_some() {
            Some("--log keeps one session, and each of several inputs has its own".into())
        } else if self.file_column.is_some() && self.file_column == self.sheet_column {
            Some("--file-column and --sheet-column need different names".into())
        } else {
            None
        }
    }

    /// Two words are as often `cellog tidy a.csv`, `cellog a.xlsx a.csv` or a mistyped command as
    /// they are two inputs.
    fn why_output_is_needed(&self) -> String {
        let is_missing = |path: &String| !Path::new(path).exists();
        match (&self.file, &self.more_files[..]) {
            (Some(word), rest @ [_, ..])
                if is_missing(word)
                    && let Some(tool) = nearest_tool(word) =>
            {
                let rest: Vec<_> = rest.iter().map(|word| quote_path(word)).collect();
                format!(
                    "there is no file or command `{word}`; did you mean this?\n  cellog {tool} {}",
                    rest.join(" ")
                )
            }
            (Some(word), [file]) | (Some(file), [word])
                if is_missing(word)
                    && let Some(command) = lookup(word) =>
            {
                let (name, file) = (command.name, quote_path(file));
                let stands_alone = command::parse(name, &Pool::default()).is_ok();
                let way = match name {
                    "load" | "import" => format!("from here, type\n  cellog {file}"),
                    _ if stands_alone && !matches!(name, "save" | "help") => {
                        format!("from here, type\n  cellog {file} -c {name}")
                    }
                    _ => "to start that, type\n  cellog".into(),
                };
                format!("{word} is a command of the prompt; {way}")
            }
            (Some(file), [new]) if is_missing(new) && is_table_file(Path::new(new)) => format!(
                "the file to write goes after -o:\n  cellog {} -o {}",
                quote_path(file),
                quote_path(new)
            ),
            _ => "several files or sheets are stacked into one table, so say where it goes:\n  \
                  -o all.csv, or -o - to print it"
                .into(),
        }
    }

    /// In `cellog -o *.csv` the name of the output was forgotten, and the shell has put the first
    /// input in its place.
    pub(super) fn check_output_is_meant(&self, matches: &ArgMatches) -> Result<()> {
        let (Some(output), Some(input)) = (&self.output, &self.file) else {
            return Ok(());
        };
        let extension = |path: &str| Path::new(path).extension().map(OsStr::to_ascii_lowercase);
        let [output_at, input_at] = ["output", "file"].map(|id| matches.index_of(id));
        // In `-o all.csv --append june.csv` the two names cannot have come from one pattern.
        let is_apart = output_at.map(|at| at + 1) < input_at;
        if self.force
            || output_at > input_at
            || (is_apart && self.export_options().appends())
            || extension(output) != extension(input)
            || !Path::new(output).is_file()
        {
            return Ok(());
        }
        let cause =
            format!("{output} exists and is named like the inputs, so it may be one of them");
        Err(Error::new(cause).with_kind(ErrorKind::WouldOverwrite).with_hint(
            "the name of the output goes after -o; to replace this file, put -o after the inputs or add --force",
        ))
    }
}

/// The name of the one-shot command that `word` is most likely a slip for.
pub(super) fn nearest_tool(word: &str) -> Option<String> {
    let cli = Cli::command();
    nearest(word, cli.get_subcommands().map(|tool| tool.get_name())).map(Into::into)
}
