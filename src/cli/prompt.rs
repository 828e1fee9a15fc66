//! The prompt: line editing, input history, and what is said on coming and going.

use std::path::{Path, PathBuf};

use rustyline::Editor;
use rustyline::config::{CompletionType, Config, EditMode};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;

use super::args::KeyBindings;
use super::line_editor::LineHelper;
use super::pager::{self, Pager};
use super::terminal::Terminal;
use crate::base::error::Error;
use crate::base::phrase::count;
use crate::base::text::{cut, escape};
use crate::history::StepId;
use crate::render::DIM;
use crate::runner::{Console, RunStop, Runner};
use crate::session::Session;
use crate::store::{self, ListedSession};

/// A longer entry is a paste, which would only clog the input history.
const LONGEST_REMEMBERED: usize = 4096;

/// `unsaved` are the working logs that earlier runs left.
pub(super) fn run(
    runner: &mut Runner<Terminal>,
    unsaved: &[ListedSession],
    keys: KeyBindings,
) -> Result<(), RunStop> {
    let failed = |error: ReadlineError| {
        RunStop::Broken(Error::new(format!(
            "cannot read from the terminal: {error}"
        )))
    };
    let mut editor = editor(keys).map_err(failed)?;
    let pager = Pager::bind_keys(&mut editor);
    // The input history is a convenience: without it the prompt still works.
    let history_file = history_file();
    if let Some(file) = &history_file {
        let _ = editor.load_history(file);
    }
    runner.console.catch_interrupts();
    mention_unsaved(runner, unsaved)?;

    loop {
        runner.console.set_busy(false);
        pager.offer(runner)?;
        let entry = match read_entry(&mut editor, runner) {
            Ok(entry) => entry,
            Err(ReadlineError::Interrupted) => {
                runner.drop_unread();
                continue;
            }
            Err(ReadlineError::Eof) => return Ok(()),
            Err(ReadlineError::Io(error)) if error.kind() == std::io::ErrorKind::InvalidData => {
                runner.console.report(
                    &Error::new("the line is not UTF-8 text")
                        .with_hint("set the terminal's encoding to UTF-8"),
                );
                continue;
            }
            Err(error) => return Err(failed(error)),
        };
        if entry.len() <= LONGEST_REMEMBERED
            && !entry.trim().is_empty()
            && editor.add_history_entry(&entry).is_ok()
            && let Some(file) = &history_file
        {
            let _ = editor.append_history(file);
        }
        runner.session.progress().reset();
        runner.console.set_busy(true);
        runner.medium = Terminal::look(true);
        let result = match entry.trim() {
            "" if runner.has_unread() => pager.read_on(runner),
            // As in any pager. Only another `q` quits.
            "q" if runner.has_unread() => {
                runner.drop_unread();
                Ok(())
            }
            word if word.eq_ignore_ascii_case("clear") => editor.clear_screen().map_err(failed),
            _ => run_entry(runner, entry.trim_end()),
        };
        match result {
            Ok(()) => {}
            Err(RunStop::Refused(error) | RunStop::Broken(error)) => runner.console.report(&error),
            Err(stop) => return Err(stop),
        }
    }
}

/// Reads one entry. Lines that were typed while the view was closing are taken first.
fn read_entry(
    editor: &mut Editor<LineHelper, FileHistory>,
    runner: &mut Runner<Terminal>,
) -> rustyline::Result<String> {
    let label = label(&runner.session);
    let helper = LineHelper::new(&mut runner.session, Terminal::look(true), &label);
    editor.set_helper(Some(helper));
    let typed = std::mem::take(&mut runner.console.typed_ahead);
    let Some((line, rest)) = typed.split_once('\n') else {
        return editor.readline_with_initial(&label, (&typed, ""));
    };
    runner.console.typed_ahead = rest.into();
    runner
        .console
        .print(&format!("{label}{}\n", escape(line)))?;
    Ok(line.into())
}

fn editor(keys: KeyBindings) -> rustyline::Result<Editor<LineHelper, FileHistory>> {
    let mode = match keys {
        KeyBindings::Emacs => EditMode::Emacs,
        KeyBindings::Vi => EditMode::Vi,
    };
    let config = Config::builder()
        .edit_mode(mode)
        .completion_type(CompletionType::List)
        .max_history_size(2000)?;
    Editor::with_config(config.build())
}

/// A paste is one entry with many lines. As with typed lines, one that fails does not stop the rest.
fn run_entry(runner: &mut Runner<Terminal>, entry: &str) -> Result<(), RunStop> {
    runner.drop_unread();
    if !entry.contains('\n') {
        return runner.run_line_paged(entry, pager::rows(runner.medium));
    }
    let kept_going = std::mem::replace(&mut runner.keep_going, true);
    let result = runner.run_text("paste", entry);
    (runner.keep_going, runner.went_past_failure) = (kept_going, false);
    result
}

/// The session's name, `*` if it has unsaved changes, and the step: `november*[12]> `.
fn label(session: &Session) -> String {
    let (name, unsaved) = match (session.given_log(), session.name()) {
        (Some(path), _) => (path, false),
        (None, name) => (Path::new(name.unwrap_or("untitled")), session.is_unsaved()),
    };
    let name = name.file_stem().unwrap_or_default().to_string_lossy();
    format!(
        "{}{}[{}]> ",
        cut(&escape(&name), 24),
        if unsaved { "*" } else { "" },
        session.history().head()
    )
}

pub(super) fn greet(runner: &mut Runner<Terminal>) -> Result<(), RunStop> {
    let welcome = "cellog: `help` lists the commands, Tab completes, Ctrl-D quits.";
    let welcome = runner.medium.wrapped(&runner.medium.paint(DIM, welcome));
    Ok(runner.console.print(&welcome)?)
}

/// Tells of the newest unsaved work that belongs to this start. With a file or a session open, that
/// is work on the same one. With none, it is the work that `--continue` would have resumed.
fn mention_unsaved(
    runner: &mut Runner<Terminal>,
    unsaved: &[ListedSession],
) -> Result<(), RunStop> {
    let session = &runner.session;
    let source = session.history().sources().last();
    let file = source.and_then(|source| Path::new(&source.path).file_name()?.to_str());
    let latest = session.directory().latest().ok().flatten();
    let is_bare = session.history().tree().last() == StepId::START;

    let others = unsaved.iter().rev();
    for log in others.filter(|log| session.log_path() != Some(&log.path)) {
        let Ok(summary) = log.summary() else {
            continue;
        };
        let belongs = match (session.name(), file) {
            _ if is_bare => latest.as_ref() == Some(&log.name),
            (Some(name), _) => summary.name.as_deref() == Some(name),
            (None, file) => file.is_some() && summary.imported.as_deref() == file,
        };
        if belongs {
            let on_file = summary
                .imported
                .map(|file| format!(" on {}", escape(&file)));
            let (name, steps) = (&log.name, count(summary.steps, "step"));
            let greeting = format!(
                "There is unsaved work{} from {} ({steps}).\n\
                 `load {name}` resumes it.\n`sessions --discard {name}` throws it away.",
                on_file.unwrap_or_default(),
                summary.changed,
            );
            return Ok(say(runner, &greeting)?);
        }
    }
    Ok(())
}

/// Closes the working log and, if it has to stay, says how to resume it.
pub(super) fn leave(runner: &mut Runner<Terminal>) {
    // The log may have been taken away since the last command.
    if let Err(RunStop::Broken(error)) = runner.flush() {
        runner.console.report(&error);
    }
    if let Some(path) = runner.session.close() {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let is_latest = runner
            .session
            .directory()
            .latest()
            .is_ok_and(|latest| latest.as_deref() == Some(&name));
        let farewell = format!(
            "Unsaved work is kept in {}.\n`cellog {}{}` resumes it.\n",
            escape(&path.to_string_lossy()),
            if is_latest { "--continue" } else { &name },
            runner.session.directory().as_option()
        );
        // The terminal may be gone. The work is safe either way.
        let _ = say(runner, &farewell);
    }
}

fn say(runner: &mut Runner<Terminal>, text: &str) -> std::io::Result<()> {
    let lines = text.lines().map(|line| runner.medium.wrapped(line));
    runner.console.print(&lines.collect::<String>())
}

fn history_file() -> Option<PathBuf> {
    let folder = store::data_folder()?;
    std::fs::create_dir_all(&folder)
        .ok()
        .map(|()| folder.join("history.txt"))
}
