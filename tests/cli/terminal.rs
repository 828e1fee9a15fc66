//! A pseudo-terminal of 80 x 24 with a program in it.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Command;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use ptyprocess::{PtyProcess, Signal};

pub(crate) struct Terminal {
    process: PtyProcess,
    keyboard: File,
    output: Receiver<Vec<u8>>,
    unread: Vec<u8>,
}

impl Terminal {
    pub(crate) fn new(command: Command) -> Terminal {
        let process = PtyProcess::spawn(command).unwrap();
        let (sender, output) = channel();
        let mut screen = process.get_raw_handle().unwrap();
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = screen.read(&mut buffer)
                && sender.send(buffer[..length].to_vec()).is_ok()
            {}
        });
        Terminal {
            keyboard: process.get_raw_handle().unwrap(),
            process,
            output,
            unread: Vec::new(),
        }
    }

    pub(crate) fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    pub(crate) fn signal(&mut self, signal: Signal) {
        self.process.kill(signal).unwrap();
    }

    pub(crate) fn resize(&mut self, columns: u16, rows: u16) {
        self.process.set_window_size(columns, rows).unwrap();
    }

    /// The next output, unless the program has ended or has long been silent.
    pub(crate) fn receive(&mut self) -> Option<Vec<u8>> {
        self.output.recv_timeout(Duration::from_secs(60)).ok()
    }

    /// The output up to and with `wanted`, or all that is left if the program ends first.
    pub(crate) fn read_to(&mut self, wanted: &str) -> String {
        let end = loop {
            if let Some(at) = self
                .unread
                .windows(wanted.len())
                .position(|window| window == wanted.as_bytes())
            {
                break at + wanted.len();
            }
            match self.output.recv_timeout(Duration::from_secs(120)) {
                Ok(more) => self.unread.extend(more),
                Err(RecvTimeoutError::Disconnected) => break self.unread.len(),
                Err(RecvTimeoutError::Timeout) => {
                    panic!(
                        "no {wanted:?} in {:?}",
                        String::from_utf8_lossy(&self.unread)
                    )
                }
            }
        };
        String::from_utf8(self.unread.drain(..end).collect())
            .unwrap()
            .replace("\r\n", "\n")
    }

    #[track_caller]
    pub(crate) fn expect(&mut self, wanted: &str) -> String {
        let seen = self.read_to(wanted);
        assert!(seen.ends_with(wanted), "no {wanted:?} in {seen:?}");
        seen
    }

    /// The rest of the output, once the program has ended.
    pub(crate) fn finish(mut self) -> String {
        let rest = self.read_to("\0");
        self.process.wait().unwrap();
        rest
    }
}
