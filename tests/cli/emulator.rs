//! A pseudo-terminal whose output goes through a terminal emulator: what a user would see.

use std::num::NonZero;
use std::process::Command;

use crate::scratch::{BINARY, Scratch};
use crate::terminal::Terminal;

pub(crate) const ESC: &str = "\x1b";
pub(crate) const UP: &str = "\x1b[A";
pub(crate) const DOWN: &str = "\x1b[B";
pub(crate) const RIGHT: &str = "\x1b[C";
pub(crate) const HOME: &str = "\x1b[H";
pub(crate) const END: &str = "\x1b[F";
pub(crate) const PAGE_UP: &str = "\x1b[5~";
pub(crate) const PAGE_DOWN: &str = "\x1b[6~";

pub(crate) struct Emulator {
    pub(crate) terminal: Terminal,
    parser: vt100::Parser,
}

impl Emulator {
    pub(crate) fn new(mut command: Command) -> Emulator {
        command.env("TERM", "xterm");
        Emulator {
            terminal: Terminal::new(command),
            parser: vt100::Parser::new(positive(24), positive(80), 0),
        }
    }

    /// A cellog at its first prompt.
    pub(crate) fn at_prompt(scratch: &Scratch, args: &[&str]) -> Emulator {
        let mut command = scratch.command(BINARY);
        command.args(args);
        let mut emulator = Emulator::new(command);
        emulator.sees(&["]>"]);
        emulator
    }

    pub(crate) fn screen(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    pub(crate) fn text(&self) -> String {
        let rows = self.screen().rows(0, u16::MAX);
        rows.map(|row| row.trim_end().to_owned() + "\n").collect()
    }

    pub(crate) fn resize(&mut self, columns: u16, rows: u16) {
        self.parser
            .screen_mut()
            .set_size(positive(rows), positive(columns));
        self.terminal.resize(columns, rows);
    }

    #[track_caller]
    pub(crate) fn wait_until(&mut self, what: &str, is_so: impl Fn(&Emulator) -> bool) -> String {
        while !is_so(self) {
            let Some(output) = self.terminal.receive() else {
                panic!("waited in vain for {what}:\n{}", self.text());
            };
            self.parser.process(&output);
        }
        self.text()
    }

    /// Waits until the screen has all these, and returns it.
    #[track_caller]
    pub(crate) fn sees(&mut self, texts: &[&str]) -> String {
        self.wait_until(&format!("{texts:?}"), |emulator| {
            let screen = emulator.text();
            texts.iter().all(|text| screen.contains(text))
        })
    }

    #[track_caller]
    pub(crate) fn press(&mut self, keys: &str, then_sees: &[&str]) -> String {
        self.terminal.press(keys);
        self.sees(then_sees)
    }
}

fn positive(n: u16) -> NonZero<u16> {
    NonZero::new(n).unwrap()
}
