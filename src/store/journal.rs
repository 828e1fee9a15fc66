//! The whole log in memory, byte for byte as it is on disk.

use super::codec::encode_sheet;
use super::frame;
use super::record::{self, Record};
use crate::clock::Time;
use crate::history::Event;
use crate::table::{Pool, Sheet, Size};

/// Damage costs a whole frame, so frames stay small beside the log: one event each at first.
const FRAMES_PER_LOG: usize = 256;
const LARGEST_FRAME: usize = 4096;

pub(crate) struct Journal {
    bytes: Vec<u8>,
    open: Option<OpenFrame>,
}

struct OpenFrame {
    start: usize,
    full_at: usize,
    /// The time of its last record, which the next one's is counted from.
    time: Time,
}

impl Journal {
    pub(crate) fn new(Size { rows, cols }: Size, time: Time) -> Journal {
        let mut journal = Journal::resume(frame::header());
        journal.push(&Record::Start { rows, cols }, time);
        journal
    }

    /// `bytes` must be a header and whole frames.
    pub(super) fn resume(bytes: Vec<u8>) -> Journal {
        Journal { bytes, open: None }
    }

    /// For any event but an import.
    #[inline(always)]
    pub(crate) fn append(&mut self, event: &Event, pool: &Pool, time: Time) {
        self.push(&Record::of(event, &pool.texts(), &[]), time);
    }

    /// `sheet` is what the import was made from.
    pub(crate) fn append_import(&mut self, import: &Event, sheet: Sheet, pool: &Pool, time: Time) {
        self.push(
            &Record::of(import, &pool.texts(), &encode_sheet(sheet)),
            time,
        );
    }

    pub(crate) fn len(&self) -> usize {
        self.bytes.len()
    }

    /// Completes the last frame, and gives the log so far.
    pub(crate) fn seal(&mut self) -> &[u8] {
        if let Some(open) = self.open.take() {
            frame::seal(&mut self.bytes, open.start);
        }
        &self.bytes
    }

    /// Goes back to when [`Journal::seal`] gave this many bytes.
    pub(crate) fn truncate(&mut self, length: usize) {
        self.seal();
        self.bytes.truncate(length);
    }

    #[inline(always)]
    pub(super) fn push(&mut self, record: &Record, time: Time) {
        let open = self.open.get_or_insert_with(|| {
            let start = self.bytes.len();
            frame::open(&mut self.bytes);
            OpenFrame {
                start,
                full_at: start + (start / FRAMES_PER_LOG).min(LARGEST_FRAME),
                time: Time(0),
            }
        });
        let since = time
            .0
            .wrapping_sub(std::mem::replace(&mut open.time, time).0);
        record::encode(&(since, record), &mut self.bytes);
        if self.bytes.len() >= open.full_at {
            self.seal();
        }
    }
}
