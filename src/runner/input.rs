//! Reading a script in bounded memory, on a thread of its own.
//!
//! The thread lets the runner see whether more input is ready, so that it syncs before it waits
//! and not after every read.

use std::io::{self, Read};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::batch::Batch;
use crate::command::{MAX_LINE, line_too_long};
use crate::error::Error;

const CHUNK: usize = 1 << 18;
const CHUNKS_AHEAD: usize = 4;

pub(super) enum Piece {
    /// One or more whole lines.
    Lines(Batch),
    /// One line that cannot be used.
    BadLine(Error),
    Failed(io::Error),
}

pub(super) fn read_in_background(input: impl Read + Send + 'static) -> io::Result<Receiver<Piece>> {
    let (sender, receiver) = sync_channel(CHUNKS_AHEAD);
    let text = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(input);
    std::thread::Builder::new().spawn(move || read(text, &sender))?;
    Ok(receiver)
}

/// `None` once nobody listens.
fn read(mut input: impl Read, sender: &SyncSender<Piece>) -> Option<()> {
    let (mut chunk, mut pending) = (vec![0; CHUNK], Vec::new());
    let mut skipping = false;
    loop {
        let mut new = match input.read(&mut chunk) {
            Ok(0) => return send_lines(pending, sender),
            Ok(length) => &chunk[..length],
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => return sender.send(Piece::Failed(error)).ok(),
        };
        if skipping {
            let Some(end) = memchr::memchr(b'\n', new) else {
                continue;
            };
            (new, skipping) = (&new[end + 1..], false);
        }
        let (lines, rest) = new.split_at(memchr::memrchr(b'\n', new).map_or(0, |end| end + 1));
        if !lines.is_empty() {
            pending.extend_from_slice(lines);
            send_lines(std::mem::take(&mut pending), sender)?;
        }
        pending.extend_from_slice(rest);
        if pending.len() > MAX_LINE {
            sender.send(Piece::BadLine(line_too_long())).ok()?;
            (pending, skipping) = (Vec::new(), true);
        }
    }
}

fn send_lines(bytes: Vec<u8>, sender: &SyncSender<Piece>) -> Option<()> {
    let bytes = match String::from_utf8(bytes) {
        Ok(lines) => return sender.send(Piece::Lines(Batch::new(lines))).ok(),
        Err(error) => error.into_bytes(),
    };
    bytes
        .split_inclusive(|&byte| byte == b'\n')
        .try_for_each(|line| {
            let not_text = |_| {
                Piece::BadLine(
                    Error::new("the line is not UTF-8 text").with_hint("save the script as UTF-8"),
                )
            };
            sender
                .send(
                    String::from_utf8(line.into())
                        .map(Batch::new)
                        .map_or_else(not_text, Piece::Lines),
                )
                .ok()
        })
}
