//! Writing on two threads. Neither a table nor standard output can leave the session's thread, so
//! that one reads blocks of rows and passes bytes on, while a second one turns the rows into bytes.

use std::io::{self, Write};
use std::sync::mpsc::{Receiver, SyncSender, channel, sync_channel};

use crate::base::threads::side_by_side;
use crate::table::{Content, Span, Table};

/// How many requests may wait. It bounds the bytes that are not yet written.
const REQUESTS_AHEAD: usize = 16;

/// Some rows of the table, by columns.
pub(super) type RowBlock = Vec<Vec<Content>>;

enum RelayRequest {
    Read(Span),
    Write(Vec<u8>),
}

/// The second thread's way to the table.
pub(super) struct Blocks {
    requests: SyncSender<RelayRequest>,
    blocks: Receiver<RowBlock>,
}

/// The second thread's way to the output.
pub(super) struct RelayOutput(SyncSender<RelayRequest>);

/// Runs `write` on a second thread, and serves it the first `cols` columns of `table`.
pub(super) fn run<T: Send>(
    table: &Table,
    cols: u32,
    out: &mut dyn Write,
    write: impl FnOnce(Blocks, RelayOutput) -> io::Result<T> + Send,
) -> io::Result<T> {
    let (requests, incoming) = sync_channel(REQUESTS_AHEAD);
    let (answers, blocks) = channel();
    let serve = move || {
        for request in incoming {
            match request {
                RelayRequest::Write(bytes) => out.write_all(&bytes)?,
                RelayRequest::Read(rows) => {
                    // If nobody listens, the other thread has its own error to tell.
                    let _ = answers.send(table.block(1..=cols, rows));
                }
            }
        }
        out.flush()
    };
    let output = RelayOutput(requests.clone());
    let (served, written) =
        side_by_side(serve, move || write(Blocks { requests, blocks }, output))?;
    served.and(written)
}

impl Blocks {
    /// Blocks come in the order in which they are asked for.
    pub(super) fn ask_for(&self, rows: Span) -> io::Result<()> {
        self.requests.send(RelayRequest::Read(rows)).map_err(ended)
    }

    pub(super) fn next(&self) -> io::Result<RowBlock> {
        self.blocks.recv().map_err(ended)
    }
}

impl Write for RelayOutput {
    /// It takes everything even once the output has failed, since a zip archive that cannot finish
    /// prints a message. The next block is then refused, and [`run`] gives the failure.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let _ = self.0.send(RelayRequest::Write(bytes.into()));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn ended<E>(_: E) -> io::Error {
    io::ErrorKind::BrokenPipe.into()
}
