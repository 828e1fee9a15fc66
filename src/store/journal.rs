//! The whole log in memory, byte for byte as it is on disk.

use super::frame;
use super::record::{self, Record};
use crate::base::clock::Time;
use crate::base::progress::{Interrupted, Progress};
use crate::history::Event;
use crate::table::{Pool, Sheet, Size, Source};

/// Damage loses a whole frame, so a frame is ended once it is this fraction of the log. In a short log,
/// that is one event to a frame.
const FRAMES_PER_LOG: usize = 256;
const LARGEST_FRAME: usize = 4096;

pub(crate) struct Journal {
    bytes: Vec<u8>,
    open: Option<OpenFrame>,
    /// If a record has needed a later format: the format and the length that the log had before it, so
    /// that [`Journal::truncate`] can take the upgrade back.
    upgraded: Option<(u32, usize)>,
}

struct OpenFrame {
    start: usize,
    full_at: usize,
    /// The time of its last record, which the next one's is counted from.
    time: Time,
}

/// The record of an import. Encoding it takes a while, so another thread does that while the table is built.
pub(crate) struct ImportRecord<'a>(Record<'a>);

impl<'a> ImportRecord<'a> {
    pub(crate) fn new(
        source: &'a Source,
        sheet: &Sheet,
        buffer: &'a mut Vec<u8>,
        progress: &Progress,
    ) -> Result<Self, Interrupted> {
        let record = Record::of_import(source, sheet, buffer, progress);
        progress.check().map(|()| ImportRecord(record))
    }
}

impl Journal {
    pub(crate) fn new(Size { rows, cols }: Size, time: Time) -> Journal {
        let mut journal = Journal::resume(frame::header(frame::VERSION));
        journal.push(&Record::Start { rows, cols }, time);
        journal
    }

    /// `bytes` must be a header and whole frames.
    pub(super) fn resume(bytes: Vec<u8>) -> Journal {
        Journal {
            bytes,
            open: None,
            upgraded: None,
        }
    }

    /// For any event but an import.
    #[inline(always)]
    pub(crate) fn append(&mut self, event: &Event, pool: &Pool, time: Time) {
        if pool.results().has_unlogged() {
            self.append_results(pool, time);
        }
        self.push(
            &Record::of(event, pool, &pool.texts(), &mut Vec::new()),
            time,
        );
    }

    /// The results of formulas that have been worked out go before the step that needs them.
    #[cold]
    pub(crate) fn append_results(&mut self, pool: &Pool, time: Time) {
        for (stamp, results) in pool.results().take_unlogged() {
            self.push(&Record::of_results(stamp, &results, &mut Vec::new()), time);
        }
    }

    pub(crate) fn append_import(&mut self, import: &ImportRecord, time: Time) {
        self.push(&import.0, time);
    }

    pub(crate) fn len(&self) -> usize {
        self.bytes.len()
    }

    /// The last frame may be incomplete.
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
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
        if let Some((version, _)) = self.upgraded.take_if(|&mut (_, at)| length <= at) {
            frame::set_version(&mut self.bytes, version);
        }
    }

    /// Raises the format, unless it is the latest. The file follows at its next sync.
    #[cold]
    fn upgrade(&mut self) {
        if let Ok(version @ ..frame::VERSION) = frame::check_header(&self.bytes) {
            self.upgraded = Some((version, self.seal().len()));
            frame::set_version(&mut self.bytes, frame::VERSION);
        }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, record: &Record, time: Time) {
        if matches!(record, Record::Named { .. }) {
            self.upgrade();
        }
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
