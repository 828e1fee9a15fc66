//! The `cellog` program: its arguments, its prompt and its tools. Nothing else prints.

mod args;
mod bar;
mod captured;
mod complete;
mod diff;
mod hint;
mod line_editor;
mod misuse;
mod pager;
mod prompt;
mod run;
mod several;
mod terminal;
mod tools;
mod view;
mod wildcards;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

use crate::runner::RunStop;
use crate::store::Directory;
use args::{Cli, Tool};
use terminal::Terminal;

/// Runs the `cellog` program on this process's arguments and standard streams.
///
/// The status is 0, 1 if something failed, or 2 for wrong usage.
pub fn run_cli() -> ExitCode {
    view::give_back_on_panic();
    let matches = Cli::command().get_matches();
    let mut cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let directory = Directory::new(
        cli.sessions
            .filter(|folder| !folder.is_empty())
            .map(Into::into),
    );
    let terminal = Terminal::new(view::show);
    if let Err(error) = cli.run.expand_wildcards() {
        terminal.error(&error);
        return ExitCode::FAILURE;
    }
    let result = match cli.tool {
        Some(_) if cli.run.file.is_some() => Cli::command()
            .error(
                clap::error::ErrorKind::ArgumentConflict,
                "a command such as `replay` comes first, with no file before it",
            )
            .exit(),
        None if let Some(misuse) = cli.run.misuse() => Cli::command()
            .error(clap::error::ErrorKind::ArgumentConflict, misuse)
            .exit(),
        Some(Tool::Diff(args)) => return diff::run(&args, directory, terminal),
        Some(Tool::Other(tool)) => tools::run(tool, &directory, terminal.clone()).map(|()| true),
        None => run::run(&cli.run, &matches, directory, terminal.clone()),
    };
    match result {
        Ok(true) | Err(RunStop::Quit | RunStop::Closed) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(RunStop::Refused(error) | RunStop::Broken(error)) => {
            terminal.error(&error);
            ExitCode::FAILURE
        }
    }
}
