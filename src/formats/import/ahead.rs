//! Bytes that another thread reads ahead. Waiting for them can be interrupted.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use crate::base::progress::Progress;

const CHUNK: usize = 1 << 16;
const CHUNKS_AHEAD: usize = 16;

pub(super) struct Ahead {
    chunk: Cursor<Vec<u8>>,
    chunks: Receiver<io::Result<Vec<u8>>>,
    progress: Progress,
}

/// The other thread's end.
pub(super) struct Feed(SyncSender<io::Result<Vec<u8>>>);

impl Ahead {
    pub(super) fn start(
        progress: &Progress,
        read: impl FnOnce(&Feed) -> io::Result<()> + Send + 'static,
    ) -> io::Result<Ahead> {
        let (sender, chunks) = sync_channel(CHUNKS_AHEAD);
        std::thread::Builder::new().spawn(move || {
            let feed = Feed(sender);
            if let Err(error) = read(&feed) {
                let _ = feed.0.send(Err(error));
            }
        })?;
        Ok(Ahead {
            chunk: Cursor::default(),
            chunks,
            progress: progress.clone(),
        })
    }
}

impl Feed {
    /// Passes on all of `input`, or as much as is wanted.
    pub(super) fn copy_from(&self, input: &mut impl Read) -> io::Result<()> {
        loop {
            let mut chunk = Vec::with_capacity(CHUNK);
            input.take(CHUNK as u64).read_to_end(&mut chunk)?;
            if chunk.is_empty() || self.0.send(Ok(chunk)).is_err() {
                return Ok(());
            }
        }
    }
}

impl Read for Ahead {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.chunk.position() == self.chunk.get_ref().len() as u64 {
            match self.progress.wait_for(&self.chunks)? {
                Some(chunk) => self.chunk = Cursor::new(chunk?),
                None => break,
            }
        }
        self.chunk.read(buffer)
    }
}
