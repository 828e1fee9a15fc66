//! `cellog diff OLD NEW`: its arguments, and its answer a screen at a time.

use std::io;
use std::process::ExitCode;

use crossterm::event::{self, Event, KeyCode, KeyModifiers};
use crossterm::terminal::{disable_raw_mode, enable_raw_mode};

use super::args::DiffArgs;
use super::terminal::Terminal;
use crate::base::clock::Clock;
use crate::batch::{Treatment, Versions};
use crate::comparing::FileChanges;
use crate::formats::{ExportOptions, ImportOptions};
use crate::render::{DIM, Medium};
use crate::runner::{Console, RunStop};
use crate::session::Like;
use crate::store::Directory;
use crate::table::Size;

const OFFER: &str = "… more: Enter or Space; End for all; q to stop";
/// Output that nobody pages goes out in pieces of about this many bytes.
const PORTION: usize = 1 << 16;

/// As with `diff`, the status is 0 if the two are the same, 1 if they differ, and 2 if it fails.
pub(super) fn run(args: &DiffArgs, directory: Directory, mut terminal: Terminal) -> ExitCode {
    terminal.catch_interrupts();
    let mut differs = false;
    match compare(args, directory, &mut terminal, &mut differs) {
        Ok(()) | Err(RunStop::Quit | RunStop::Closed) => ExitCode::from(u8::from(differs)),
        Err(RunStop::Refused(error) | RunStop::Broken(error)) => {
            terminal.error(&error);
            ExitCode::from(2)
        }
    }
}

fn compare(
    args: &DiffArgs,
    directory: Directory,
    terminal: &mut Terminal,
    differs: &mut bool,
) -> Result<(), RunStop> {
    let progress = terminal.progress.clone();
    let open = |name| Like::open(name, &directory, &progress).map(|it| it.accepting(args.accept));
    let like = args.like.as_deref().map(open).transpose()?;
    let medium = Terminal::look(false);
    let cleaner = Treatment {
        size: like.as_ref().map_or(Size::PUZZLE, |like| like.size),
        like,
        accepts: args.accept,
        scripts: Vec::new(),
        options: ImportOptions {
            sheet: args.sheet.clone(),
            encoding: args.encoding,
            delimiter: args.delimiter,
            ..ImportOptions::default()
        },
        directory,
        medium,
        clock: Clock::System,
        progress,
    };
    let versions = Versions {
        paths: [&args.old, &args.new],
        cleaner: &cleaner,
    };
    let options = ExportOptions {
        force: args.force,
        format: args.format,
        ..ExportOptions::default()
    };
    let output = args
        .output
        .as_deref()
        .map(|path| versions.open_output(path, options))
        .transpose()?;
    let changes = versions.compare(&args.key, terminal)?;
    *differs = !changes.is_empty();
    let is_listed = output.is_none();
    if let Some(output) = output {
        output.write(&changes, &cleaner, terminal)?;
    }
    terminal.set_busy(false);
    if medium.screen.is_some() && args.output.as_deref() != Some("-") {
        terminal.print(&medium.wrapped(&medium.summary_of(&changes)))?;
    }
    let listed = if is_listed {
        list(&changes, medium, terminal)
    } else {
        Ok(())
    };
    // The program ends here, and the system frees a million rows faster than `drop` does.
    std::mem::forget(changes);
    listed
}

fn list(changes: &FileChanges, medium: Medium, terminal: &mut Terminal) -> Result<(), RunStop> {
    let screen = medium.screen.filter(|_| terminal.has_screen());
    let mut page = screen.map(|screen| screen.height.saturating_sub(1).max(3));
    // The summary may have taken two rows.
    let (mut text, mut rows) = (String::new(), 2);
    for line in medium.lines_of(changes) {
        let line = medium.wrapped(&line);
        let height = line.lines().count();
        if page.is_some_and(|page| rows + height > page) {
            terminal.print(&(std::mem::take(&mut text) + &medium.paint(DIM, OFFER)))?;
            let wish = wish();
            terminal.print("\r\x1b[K")?;
            match wish? {
                Wish::More => rows = 0,
                Wish::All => page = None,
                Wish::Stop => return Ok(()),
            }
        }
        text += &line;
        rows += height;
        if text.len() > PORTION {
            terminal.print(&std::mem::take(&mut text))?;
            terminal.progress.check()?;
        }
    }
    Ok(terminal.print(&text)?)
}

enum Wish {
    More,
    All,
    Stop,
}

fn wish() -> io::Result<Wish> {
    enable_raw_mode()?;
    let wish = loop {
        let key = match event::read() {
            Ok(Event::Key(key)) if key.is_press() => key,
            Ok(_) => continue,
            Err(error) => break Err(error),
        };
        break Ok(match key.code {
            _ if key.modifiers.contains(KeyModifiers::CONTROL) => Wish::Stop,
            KeyCode::Enter | KeyCode::Char(' ') | KeyCode::PageDown | KeyCode::Down => Wish::More,
            KeyCode::End | KeyCode::Char('G') => Wish::All,
            KeyCode::Esc | KeyCode::Char('q') => Wish::Stop,
            _ => continue,
        });
    };
    disable_raw_mode()?;
    wish
}
