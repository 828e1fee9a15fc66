//! Every `console` block in the README, the docs and `tests/transcripts` is typed into a terminal,
//! and must come back as it is written. The blocks of one file share a folder. A block may leave
//! out the banner with which the prompt starts.

use std::fs;
use std::path::Path;

use crate::examples;
use crate::scratch::{Scratch, is_updating, project};
use crate::terminal::Terminal;

const PROMPT_END: &str = "]> ";
const BANNER: &str = "cellog: `help` lists the commands, Tab completes, Ctrl-D quits.";

struct Shell {
    scratch: Scratch,
    /// A cellog that is waiting, and the prompt that it shows.
    waiting: Option<(Terminal, String)>,
}

impl Shell {
    /// If `line` is something typed, the line as it appears and what is printed after it.
    fn enter(&mut self, line: &str) -> Option<String> {
        let (mut terminal, echo) = if let Some(typed) = line.strip_prefix("$ ") {
            self.hang_up();
            let mut shell = self.scratch.command("sh");
            shell.env("TERM", "dumb").args([
                "-c",
                &typed
                    .replace("cargo run --", "cellog")
                    .replace("cargo run", "cellog"),
            ]);
            (Terminal::new(shell), line.to_owned())
        } else {
            let (_, typed) = line
                .split_once(PROMPT_END)
                .filter(|(prompt, _)| !prompt.contains(' '))?;
            let (mut terminal, prompt) = self.waiting.take().expect("no prompt is waiting");
            terminal.press(&format!("{typed}\n"));
            (terminal, prompt + typed)
        };
        let mut printed = terminal.read_to(PROMPT_END);
        if printed.ends_with(PROMPT_END) {
            self.waiting = Some((
                terminal,
                printed.split_off(printed.rfind('\n').map_or(0, |end| end + 1)),
            ));
        }
        Some(format!("{echo}\n{printed}"))
    }

    fn hang_up(&mut self) {
        if let Some((mut terminal, _)) = self.waiting.take() {
            terminal.press("quit\n");
            terminal.finish();
        }
    }
}

fn check(page: &Path) {
    let written = fs::read_to_string(page).unwrap();
    let mut shell = Shell {
        scratch: examples::checkout(),
        waiting: None,
    };
    let (mut seen, mut in_block) = (String::new(), false);
    let mut lines = written.lines().peekable();
    while let Some(line) = lines.next() {
        if in_block && line != "```" {
            let printed = shell.enter(line).unwrap_or_default();
            if lines.peek() == Some(&BANNER) {
                seen += &printed;
            } else {
                seen += &printed.replacen(&format!("{BANNER}\n"), "", 1);
            }
        } else {
            seen += &format!("{line}\n");
            in_block = line == "```console";
        }
    }
    shell.hang_up();
    if is_updating() {
        fs::write(page, &seen).unwrap();
    } else if let Some((at, (seen, written))) = seen
        .lines()
        .zip(written.lines())
        .enumerate()
        .find(|(_, (a, b))| a != b)
    {
        panic!(
            "{}:{}\nwritten: {written}\n   seen: {seen}",
            page.display(),
            at + 1
        );
    }
}

fn check_folder(folder: &str) {
    let pages: Vec<_> = fs::read_dir(project().join(folder))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert!(!pages.is_empty());
    for page in pages {
        if page.extension().is_some_and(|it| it == "md") {
            check(&page);
        }
    }
}

#[test]
fn the_readmes_are_true() {
    check(&project().join("README.md"));
    check(&project().join("sessions/README.md"));
}

#[test]
fn the_docs_are_true() {
    check_folder("docs");
    check_folder("docs/internals");
}

#[test]
fn the_views_look_as_they_did() {
    check_folder("tests/transcripts");
}
