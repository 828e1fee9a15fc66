//! `cellog [FILE]`: open a session, run the prompt or the scripts, and export.

use std::io::{self, IsTerminal};
use std::path::Path;

use chrono::DateTime;
use clap::ArgMatches;

use super::args::{RunArgs, ScriptArg};
use super::misuse::nearest_tool;
use super::prompt;
use super::several;
use super::terminal::Terminal;
use crate::base::clock::{Clock, Time};
use crate::base::error::{Error, Result};
use crate::command::{Query, Request};
use crate::formats;
use crate::history::StepId;
use crate::runner::{Console, RunStop, Runner};
use crate::session::{Like, Session, Storage};
use crate::store::{Directory, ListedSession};
use crate::table::Table;

/// Returns whether every command succeeded.
pub(super) fn run(
    args: &RunArgs,
    matches: &ArgMatches,
    directory: Directory,
    terminal: Terminal,
) -> Result<bool, RunStop> {
    args.check_output_is_meant(matches)?;
    if args.stacks() {
        return several::run(args, matches, directory, terminal, clock()?).map(|()| true);
    }
    let only_converts = args.output.is_some() && (args.file.is_some() || args.resume);
    let has_scripts = !args.commands.is_empty() || !args.scripts.is_empty();
    let at_prompt = !has_scripts && !only_converts && io::stdin().is_terminal();
    let (unsaved, storage) = if at_prompt {
        (unsaved_work(&directory, &terminal), Storage::Working(None))
    } else {
        (Vec::new(), Storage::Memory)
    };
    let mut opening = opening(args, &directory)?;
    let like = like(args, &mut opening, &directory, &terminal)?;
    let size = args.size_or(like.as_ref().map(|like| like.size), matches);

    let clock = clock()?;
    let mut session = Session::new(
        Table::new(size).map_err(Error::from)?,
        storage,
        directory,
        clock.now(),
        terminal.progress.clone(),
    );
    session.accepts = args.accept;
    if let Some(path) = &args.log {
        if matches!(opening, Some(Request::Load(_))) {
            return Err(Error::new(
                "--log names the session, so only a table file can be opened with it",
            )
            .with_hint("to go on in a saved file, give its path to --log")
            .into());
        }
        session.keep_in(path)?;
    }
    let mut runner = Runner::new(session, terminal, Terminal::look(at_prompt), clock);
    runner.keep_going = args.keep_going;
    begin(args, &mut runner, opening, like, at_prompt)?;

    let ran = match (at_prompt, has_scripts) {
        (true, _) => prompt::run(&mut runner, &unsaved, args.keys),
        (false, true) => scripts(args, matches, &mut runner),
        (false, false) if io::stdin().is_terminal() => Ok(()),
        (false, false) => run_standard_input(&mut runner),
    };
    let result = finish(args, &mut runner, ran);
    if at_prompt {
        prompt::leave(&mut runner);
    }
    runner.console.set_busy(false);
    // The program ends here, and the system frees a million steps faster than `drop` does.
    std::mem::forget(runner);
    result
}

/// The working logs that earlier runs left, once those that are saved have been removed.
fn unsaved_work(directory: &Directory, terminal: &Terminal) -> Vec<ListedSession> {
    directory.tidy().unwrap_or_else(|error| {
        terminal.clone().warn("", &error.to_string());
        Vec::new()
    })
}

/// What comes before the user's first command: the greeting, FILE and `--like`.
fn begin(
    args: &RunArgs,
    runner: &mut Runner<Terminal>,
    opening: Option<Request>,
    like: Option<Like>,
    at_prompt: bool,
) -> Result<(), RunStop> {
    if at_prompt {
        prompt::greet(runner)?;
    }
    runner.flush()?;
    runner.session.awaits_like = like.is_some();
    if let Some(request) = opening {
        let is_import = matches!(request, Request::Import(..));
        runner.run_command(request.into(), "")?;
        if let Some(file) = args.file.as_ref().filter(|_| is_import) {
            runner.session.started_with(Path::new(file));
        }
    }
    match like.map_or(Ok(()), |like| runner.run_like(&like)) {
        // At the prompt the user can go on by hand from where it stopped.
        Err(RunStop::Refused(error)) if at_prompt => runner.console.report(&error),
        ran => ran?,
    }
    Ok(())
}

/// What FILE or `--continue` asks for.
fn opening(args: &RunArgs, directory: &Directory) -> Result<Option<Request>> {
    if args.resume {
        let none = || {
            Error::new(format!(
                "there is no session to continue in {}",
                directory.path().display()
            ))
            .with_hint("leave out --continue to start a new one")
        };
        return Ok(Some(Request::Load(directory.latest()?.ok_or_else(none)?)));
    }
    let Some(file) = args.file.clone() else {
        return Ok(None);
    };
    if !directory.is_session(&file) {
        return Ok(Some(Request::Import(file, args.import_options())));
    }
    if let Err(error) = directory.find(&file) {
        return Err(match nearest_tool(&file) {
            Some(tool) => error.with_hint(format!("did you mean `cellog {tool}`?")),
            None => error,
        });
    }
    Ok(Some(Request::Load(file)))
}

/// The session that `--like` names, whose options `opening` then takes.
fn like(
    args: &RunArgs,
    opening: &mut Option<Request>,
    directory: &Directory,
    terminal: &Terminal,
) -> Result<Option<Like>> {
    let Some(name) = &args.like else {
        return Ok(None);
    };
    let Some(Request::Import(path, options)) = opening else {
        return Err(
            Error::new("--like cleans a table file, and none was given")
                .with_hint("the file comes first and the session after --like, as in `cellog december.xlsx --like november`"),
        );
    };
    let like = Like::begin(name, directory, &terminal.progress)?.accepting(args.accept);
    *options = like.import_options(path, options.clone(), &terminal.progress);
    Ok(Some(like))
}

/// Runs each `-c` and `-f` in the order given.
fn scripts(
    args: &RunArgs,
    matches: &ArgMatches,
    runner: &mut Runner<Terminal>,
) -> Result<(), RunStop> {
    for script in args.scripts_in_order(matches) {
        match script {
            ScriptArg::Lines(text) => runner.run_text("-c", &text),
            ScriptArg::File(path) => runner.run_file(path),
            ScriptArg::StandardInput => run_standard_input(runner),
        }?;
    }
    Ok(())
}

fn run_standard_input(runner: &mut Runner<Terminal>) -> Result<(), RunStop> {
    formats::reserve_standard_input();
    runner.run_stream("<stdin>", io::stdin())
}

fn finish(
    args: &RunArgs,
    runner: &mut Runner<Terminal>,
    ran: Result<(), RunStop>,
) -> Result<bool, RunStop> {
    match ran {
        Ok(()) | Err(RunStop::Quit) => {}
        Err(RunStop::Closed) => return Ok(!runner.went_past_failure && args.output.is_none()),
        Err(stop) => return Err(stop),
    }
    match &args.output {
        Some(path) if runner.went_past_failure => {
            Err(Error::new(format!("{path} was not written, because a command failed")).into())
        }
        Some(path)
            if runner.session.history().tree().last() == StepId::START && args.file.is_none() =>
        {
            Err(Error::new(format!("there is nothing to export to {path}"))
                .with_hint("give a file to convert, or commands to run")
                .into())
        }
        Some(path) => runner
            .run_command(
                Query::Export(path.clone(), args.export_options()).into(),
                &args.export_line(path),
            )
            .map(|()| true),
        None => Ok(!runner.went_past_failure),
    }
}

/// `CELLOG_CLOCK` stops the clock, so that a script gives the same log and the same output every time.
fn clock() -> Result<Clock> {
    let Ok(text) = std::env::var("CELLOG_CLOCK") else {
        return Ok(Clock::System);
    };
    let time = DateTime::parse_from_rfc3339(&text)
        .map_err(|_| Error::new("CELLOG_CLOCK must be a time such as 2026-12-25T09:00:00Z"))?;
    Ok(Clock::Fixed(Time(time.timestamp_millis())))
}
