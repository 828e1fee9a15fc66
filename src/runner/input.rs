//! Reading a script in bounded memory, on a thread of its own.
//!
//! The thread lets the runner see whether more input is ready, so that it syncs before it waits
//! and not after every read.

use std::io::{self, Read};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::JoinHandle;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::batch::{LineBatch, line_ends};
use crate::base::error::Error;
use crate::command::{MAX_LINE, line_too_long};

const CHUNK: usize = 1 << 18;
const CHUNKS_AHEAD: usize = 4;

/// The next part of a script.
pub(super) enum ScriptInput {
    /// One or more whole lines.
    Lines(LineBatch),
    /// One line that cannot be used.
    BadLine(Error),
    Failed(io::Error),
}

pub(super) fn read_in_background(
    input: impl Read + Send + 'static,
) -> io::Result<(Receiver<ScriptInput>, JoinHandle<Option<()>>)> {
    let (sender, receiver) = sync_channel(CHUNKS_AHEAD);
    let text = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(input);
    let reader = std::thread::Builder::new().spawn(move || read(text, &sender))?;
    Ok((receiver, reader))
}

/// `None` once nobody listens.
fn read(mut input: impl Read, sender: &SyncSender<ScriptInput>) -> Option<()> {
    let (mut chunk, mut pending) = (vec![0; CHUNK], Vec::new());
    let mut in_overlong_line = false;
    let mut after_return = false;
    loop {
        let mut new = match input.read(&mut chunk) {
            Ok(0) => return send_lines(pending, sender),
            Ok(length) => &chunk[..length],
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => return sender.send(ScriptInput::Failed(error)).ok(),
        };
        // A CRLF may come in two reads, and its first half has ended the line already.
        if std::mem::replace(&mut after_return, new.ends_with(b"\r")) {
            new = new.strip_prefix(b"\n").unwrap_or(new);
        }
        if in_overlong_line {
            let Some(end) = line_ends(new).next() else {
                continue;
            };
            (new, in_overlong_line) = (&new[end + 1..], false);
        }
        let whole = memchr::memrchr2(b'\n', b'\r', new).map_or(0, |end| end + 1);
        let (lines, rest) = new.split_at(whole);
        if !lines.is_empty() {
            pending.extend_from_slice(lines);
            send_lines(std::mem::take(&mut pending), sender)?;
        }
        pending.extend_from_slice(rest);
        if pending.len() > MAX_LINE {
            sender.send(ScriptInput::BadLine(line_too_long())).ok()?;
            (pending, in_overlong_line) = (Vec::new(), true);
        }
    }
}

fn send_lines(bytes: Vec<u8>, sender: &SyncSender<ScriptInput>) -> Option<()> {
    let bytes = match String::from_utf8(bytes) {
        Ok(lines) => return sender.send(ScriptInput::Lines(LineBatch::new(lines))).ok(),
        Err(error) => error.into_bytes(),
    };
    let mut start = 0;
    for end in line_ends(&bytes).map(|end| end + 1).chain([bytes.len()]) {
        let input = match str::from_utf8(&bytes[start..end]) {
            Ok(line) => ScriptInput::Lines(LineBatch::new(line.into())),
            Err(_) => ScriptInput::BadLine(
                Error::new("the line is not UTF-8 text").with_hint("save the script as UTF-8"),
            ),
        };
        sender.send(input).ok()?;
        start = end;
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// For each line, whether it can be used.
    fn lines(first_read: &[u8], second_read: &[u8]) -> Vec<bool> {
        let (sender, inputs) = sync_channel(100);
        read(first_read.chain(second_read), &sender);
        let mut lines = Vec::new();
        for input in inputs.try_iter() {
            match input {
                ScriptInput::Lines(batch) => lines.extend(batch.lines().iter().map(|_| true)),
                _ => lines.push(false),
            }
        }
        lines
    }

    #[test]
    fn lines_are_counted_alike_wherever_a_read_ends() {
        let script = b"a\r\nb\r\xff\r\r\nc\n\xff";
        for cut in 0..script.len() {
            let (first, second) = script.split_at(cut);
            assert_eq!(lines(first, second), [true, true, false, true, true, false]);
        }
    }

    #[test]
    fn an_overlong_line_ends_at_a_lone_carriage_return() {
        let overlong = vec![b'x'; MAX_LINE + 1];
        assert_eq!(lines(&overlong, b"x\ra\rb"), [false, true, true]);
    }
}
