//! The one-shot commands: `replay`, `solve`, `ball`, `sessions`, `verify`, `repair` and `completions`.

use std::io::{self, IsTerminal, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::CommandFactory;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::args::{Cli, OtherTool};
use super::terminal::Terminal;
use crate::base::error::{Error, Result};
use crate::base::phrase::count;
use crate::base::readers::Readers;
use crate::base::text::{escape, quote_path};
use crate::command::Game;
use crate::history::{Event, Pace, StepId};
use crate::render;
use crate::runner::{Console, RunStop};
use crate::session::cut_short;
use crate::store::{self, Directory, ReadError};

pub(super) fn run(
    tool: OtherTool,
    directory: &Directory,
    mut terminal: Terminal,
) -> Result<(), RunStop> {
    let output = match tool {
        OtherTool::Replay {
            session,
            to,
            watch: true,
        } => return super::view::watch(&session, to, directory, terminal),
        OtherTool::Replay { session, to, .. } => return replay(&session, to, directory, terminal),
        OtherTool::Solve { file } => solve(file, &mut terminal)?,
        OtherTool::Ball { words, trace } => {
            let game = Game::parse(&words.join(" "))?;
            render::ball(&Game {
                trace: trace || game.trace,
                ..game
            })
        }
        OtherTool::Sessions { discard: None } => sessions(directory, &terminal)?,
        OtherTool::Sessions {
            discard: Some(name),
        } => {
            format!(
                "discarded {}\n",
                escape(&directory.discard(&name)?.to_string_lossy())
            )
        }
        OtherTool::Verify { session } => verify(&directory.find(&session)?, &terminal)?,
        OtherTool::Repair { session, out } => {
            repair(&directory.find(&session)?, &out, directory, &terminal)?
        }
        OtherTool::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "cellog", &mut script);
            String::from_utf8_lossy(&script).into()
        }
    };
    terminal.set_busy(false);
    Ok(terminal.print(&output)?)
}

/// Only the answers go to standard output. A person at a terminal is also told what was replayed.
fn replay(
    session: &str,
    to: Option<u32>,
    directory: &Directory,
    mut terminal: Terminal,
) -> Result<(), RunStop> {
    let path = &directory.find(session)?;
    let (bytes, look) = (store::read_file(path)?, Terminal::look(false));
    let mut answers = String::new();
    let replayed = store::replay(&bytes, Pace::Eager, &terminal.progress, |history, event| {
        // Step 0 is made before any event.
        if to == Some(0) {
            return Ok(ControlFlow::Break(()));
        }
        if let Event::Print(cell, step) = *event {
            look.print_value(
                &mut answers,
                history.value(cell, step)?,
                &history.pool().texts(),
            );
        }
        Ok(if to.is_some_and(|to| to <= history.tree().last().0) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    });
    let replayed = replayed.map_err(|error| error.about(path))?;
    replayed
        .history
        .check(StepId(to.unwrap_or(0)))
        .map_err(Error::new)?;
    if replayed.tail > 0 {
        terminal.warn("", &cut_short(path, replayed.events, replayed.tail));
    }
    terminal.set_busy(false);
    terminal.print(&answers)?;
    if look.screen.is_some() && io::stderr().is_terminal() {
        let steps = count(replayed.history.tree().last().0, "step");
        let printed = match answers.is_empty() {
            true => "There is no PRINT among them, so there are no answers to show",
            false => "Above are the answers to its PRINT commands",
        };
        let up_to = to.map(|to| format!(" --to {to}")).unwrap_or_default();
        let (name, option) = (quote_path(session), directory.as_option());
        let note = format!(
            "Replayed {steps} of {name}. {printed}. `cellog replay {name}{up_to} --watch{option}` shows the table step by step."
        );
        terminal.to_stderr(&look.wrapped(&escape(&note)));
    }
    Ok(())
}

fn solve(file: Option<PathBuf>, terminal: &mut Terminal) -> Result<String> {
    let file = file.filter(|file| file != Path::new("-"));
    let is_typed = file.is_none() && io::stdin().is_terminal();
    let name = file.clone().unwrap_or_else(|| "standard input".into());
    let input: io::Result<Box<dyn Read>> = match file {
        Some(file) => std::fs::File::open(file).map(|file| Box::new(file) as _),
        None => Ok(Box::new(io::stdin())),
    };
    terminal.set_busy(false);
    if is_typed {
        let end = if cfg!(windows) {
            "Ctrl-Z and Enter"
        } else {
            "Ctrl-D"
        };
        terminal.to_stderr(&format!(
            "Type or paste a JSON array of commands, and then {end}.\n"
        ));
    }
    let text = input.and_then(|input| {
        io::read_to_string(
            DecodeReaderBytesBuilder::new()
                .utf8_passthru(true)
                .strip_bom(true)
                .build(input),
        )
    });
    let commands: Vec<String> = serde_json::from_str(
        &text.map_err(|error| Error::io("read", &name, &error))?,
    )
    .map_err(|error| {
        Error::new(format!(
            "{} is not a JSON array of strings: {error}",
            name.display()
        ))
        .with_hint(r#"as in ["UPDATE 1 1 a", "PRINT 1 1"]"#)
    })?;
    let answers =
        serde_json::to_string(&crate::puzzles::solve::solve(commands)?).map_err(Error::new)?;
    // JSON leaves a few characters as they are that a terminal acts on.
    let safe = |c: char| {
        if crate::base::text::is_unsafe(c) {
            format!("\\u{:04x}", u32::from(c))
        } else {
            c.into()
        }
    };
    Ok(answers.chars().map(safe).collect::<String>() + "\n")
}

fn sessions(directory: &Directory, terminal: &Terminal) -> Result<String> {
    let all = directory.overview()?;
    if all.is_empty() {
        terminal.to_stderr(&(render::no_sessions(directory) + "\n"));
    }
    Ok(render::sessions(&all, Terminal::look(false)))
}

fn verify(path: &Path, terminal: &Terminal) -> Result<String> {
    let opened = store::open(store::read_file(path)?, Pace::Eager, &terminal.progress)
        .map_err(|error| error.about(path))?;
    if !opened.tail.is_empty() {
        let error = Error::new(format!(
            "{} (from byte {})",
            cut_short(path, opened.events, opened.tail.len()),
            opened.journal.len()
        ));
        return Err(error.with_hint(format!(
            "it opens without them; `cellog repair {} mended.cellog` writes a whole copy",
            path.display()
        )));
    }
    let (events, steps) = (
        count(opened.events, "event"),
        count(opened.history.tree().last().0, "step"),
    );
    Ok(format!(
        "{} is whole: {events}, {steps}\n",
        escape(&path.to_string_lossy())
    ))
}

fn repair(path: &Path, out: &str, directory: &Directory, terminal: &Terminal) -> Result<String> {
    let target = directory.resolve(out);
    if target.exists() {
        return Err(Error::new(format!(
            "{} exists, and repair writes only a new file",
            target.display()
        ))
        .with_hint("choose another name"));
    }
    let (bytes, whole) = match store::read_file(path) {
        Ok(bytes) => (bytes, "nothing was damaged"),
        Err(error) => {
            let is_damaged = store::has_damaged_header(path);
            let bytes = is_damaged.then(|| std::fs::read(path).ok()).flatten();
            let mended = bytes.and_then(store::mend_header).ok_or(error)?;
            (mended, "only the header was damaged")
        }
    };
    let (events, found) = match store::open(bytes.clone(), Pace::Eager, &terminal.progress) {
        Ok(opened) if opened.tail.is_empty() => (opened.events, whole.into()),
        Ok(opened) => (opened.events, "the last record was cut short".into()),
        Err(ReadError::Damaged { event, offset, .. }) => (
            event - 1,
            format!("the damage starts at event {event}, in the record at byte {offset}"),
        ),
        Err(error) => return Err(error.about(path)),
    };
    let nothing = |_| {
        Error::new(format!(
            "{} is damaged before its first event, so nothing can be kept",
            path.display()
        ))
    };
    let mut journal = store::first_events(&bytes, events).map_err(nothing)?;
    if Directory::is_name(out) {
        directory.create()?;
    }
    store::save(&target, journal.seal(), false, Readers::at(path))?;
    Ok(format!(
        "wrote {} to {}; {found}\n",
        count(events, "event"),
        escape(&target.to_string_lossy())
    ))
}
