//! Reading a log: its records in order, and the history that they build. Reading never writes.

use std::collections::VecDeque;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::error::{Damage, ReadError};
use super::frame;
use super::journal::Journal;
use super::record::{self, Record};
use crate::clock::Time;
use crate::error::{Error, Result};
use crate::history::{Event, History, HistoryError, Pace, StepId};
use crate::progress::Progress;
use crate::table::{Pool, Size, Table};

/// The bytes of the session file at `path`. A large file of another kind is not read in.
pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(|error| Error::io("open", path, &error))?;
    read_open_file(&file, path)
}

/// Whether the file at `path` starts as a session does.
pub(crate) fn is_session(path: &Path) -> bool {
    let mut header = [0; frame::HEADER];
    File::open(path).and_then(|mut file| file.read_exact(&mut header)).is_ok()
        && frame::check_header(&header) != Err(ReadError::NotASession)
}

pub(super) fn read_open_file(mut file: &File, path: &Path) -> Result<Vec<u8>> {
    let failed = |error| Error::io("read", path, &error);
    let mut bytes = Vec::new();
    file.take(frame::HEADER as u64).read_to_end(&mut bytes).map_err(failed)?;
    frame::check_header(&bytes).map_err(|error| error.about(path))?;
    file.read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}

pub(super) struct Records<'a> {
    bytes: &'a [u8],
    /// Where the current frame starts and ends.
    frame: std::ops::Range<usize>,
    unread: &'a [u8],
    time: Time,
    /// How many records have been read. The first is no event, so this is the next event's number.
    read: u64,
}

impl<'a> Records<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Result<Records<'a>, ReadError> {
        frame::check_header(bytes)?;
        Ok(Records { bytes, frame: frame::HEADER..frame::HEADER, unread: &[], time: Time(0), read: 0 })
    }

    #[inline]
    pub(super) fn next(&mut self) -> Result<Option<(Time, Record<'a>)>, ReadError> {
        while self.unread.is_empty() {
            self.frame.start = self.frame.end;
            let found = frame::read(self.bytes, self.frame.start).map_err(|damage| self.damaged(self.read, damage))?;
            let Some(found) = found else { return Ok(None) };
            (self.unread, self.frame.end, self.time) = (found.payload, found.end, Time(0));
        }
        let (since, record): (i64, _) =
            record::decode(&mut self.unread).map_err(|damage| self.damaged(self.read, damage))?;
        self.time.0 = self.time.0.wrapping_add(since);
        self.read += 1;
        Ok(Some((self.time, record)))
    }

    /// The end of the last frame that was begun. After the last record, the rest is a cut-off tail.
    pub(super) fn whole_length(&self) -> usize {
        self.frame.end
    }

    #[cold]
    fn damaged(&self, event: u64, damage: Damage) -> ReadError {
        match damage {
            Damage::Senseless(HistoryError::Interrupted(interrupted)) => interrupted.into(),
            damage => ReadError::Damaged { event: event.max(1), offset: self.frame.start, damage },
        }
    }
}

/// A log being replayed, one event at a time.
pub(crate) struct Replay<'a> {
    records: Records<'a>,
    pub(crate) history: History,
    pace: Pace,
    progress: Progress,
}

impl<'a> Replay<'a> {
    pub(crate) fn new(bytes: &'a [u8], pace: Pace, progress: &Progress) -> Result<Replay<'a>, ReadError> {
        let mut records = Records::new(bytes)?;
        let history = match records.next()?.ok_or(ReadError::NoEvents)? {
            (time, Record::Start { rows, cols }) => Table::new(Size { rows, cols })
                .map(|empty| History::new(empty, time, progress.clone()))
                .map_err(Damage::from),
            _ => Err(Damage::Undecodable),
        };
        let history = history.map_err(|damage| records.damaged(1, damage))?;
        Ok(Replay { records, history, pace, progress: progress.clone() })
    }

    /// Applies the next event and returns it.
    #[inline]
    pub(crate) fn next(&mut self) -> Result<Option<Event>, ReadError> {
        let Some((time, record)) = self.records.next()? else { return Ok(None) };
        if self.records.read.is_multiple_of(1024) {
            self.progress.report(self.records.frame.start as u64, self.records.bytes.len() as u64)?;
        }
        let event = record.event(self.history.pool()).map_err(|damage| self.blame_last(damage))?;
        self.history.apply(&event, time, self.pace).map_err(|error| self.blame_last(error.into()))?;
        Ok(Some(event))
    }

    /// How many events have been read.
    pub(crate) fn events(&self) -> u64 {
        self.records.read - 1
    }

    /// After the last event: how many bytes of a cut-off record follow it.
    pub(crate) fn tail_length(&self) -> usize {
        self.records.bytes.len() - self.records.whole_length()
    }

    fn blame_last(&self, damage: Damage) -> ReadError {
        self.records.damaged(self.events(), damage)
    }
}

/// A session as a log gives it.
pub(crate) struct Opened {
    pub(crate) history: History,
    pub(crate) journal: Journal,
    pub(crate) events: u64,
    /// The beginning of a record that a crash cut short.
    pub(crate) tail: Vec<u8>,
    /// The name that it was last saved or loaded under.
    pub(crate) name: Option<String>,
}

pub(crate) fn open(mut bytes: Vec<u8>, pace: Pace, progress: &Progress) -> Result<Opened, ReadError> {
    let mut replay = Replay::new(&bytes, pace, progress)?;
    let mut name = None;
    while let Some(event) = replay.next()? {
        if let Event::Save(under) | Event::Load(under) = event {
            name = Some(under);
        }
    }
    match replay.history.table().map(drop) {
        Ok(()) => {}
        // An event that was not checked makes no sense. Go through them in turn, to name it.
        Err(HistoryError::NoLongerFits { .. } | HistoryError::Stranded { .. }) if pace == Pace::Lazy => {
            return open(bytes, Pace::Eager, progress);
        }
        Err(error) => return Err(replay.blame_last(error.into())),
    }
    let (events, whole, history) = (replay.events(), replay.records.whole_length(), replay.history);
    let tail = bytes.split_off(whole);
    Ok(Opened { history, journal: Journal::resume(bytes), events, tail, name })
}

/// A new log with the first `events` events of `bytes`.
pub(crate) fn first_events(bytes: &[u8], events: u64) -> Result<Journal, ReadError> {
    let (mut records, mut journal) = (Records::new(bytes)?, Journal::resume(frame::header()));
    for _ in 0..=events {
        let (time, record) = records.next()?.ok_or(ReadError::NoEvents)?;
        journal.push(&record, time);
    }
    Ok(journal)
}

/// One event of a listing.
pub(crate) struct Logged {
    pub(crate) number: u64,
    pub(crate) time: Time,
    pub(crate) entry: Entry,
}

pub(crate) enum Entry {
    /// The history has the edit.
    Step(StepId),
    Other(Event),
}

/// The last `most` events of a log that has been replayed, oldest first.
pub(crate) fn last_events(bytes: &[u8], most: usize, pool: &Pool) -> Result<Vec<Logged>, ReadError> {
    let mut records = Records::new(bytes)?;
    records.next()?;
    let (mut last, mut step) = (VecDeque::new(), StepId::START);
    while let Some((time, record)) = records.next()? {
        step.0 += u32::from(record.is_step());
        last.push_back((records.read - 1, time, step, record));
        if last.len() > most {
            last.pop_front();
        }
    }
    let logged = |(number, time, step, record): (u64, Time, StepId, Record)| {
        let entry = if record.is_step() { Ok(Entry::Step(step)) } else { record.event(pool).map(Entry::Other) };
        Ok(Logged { number, time, entry: entry.map_err(|damage| records.damaged(number, damage))? })
    };
    last.into_iter().map(logged).collect()
}

/// What can be told of a log without building its table.
#[derive(Default)]
pub(crate) struct Summary {
    pub(crate) steps: u64,
    /// When the table, the position or a tag last changed, or else when the session began.
    pub(crate) changed: Time,
    /// How many bytes hold all the changes; 0 if there are none.
    pub(super) changes_end: usize,
    /// The name that it was last saved or loaded under.
    pub(super) name: Option<String>,
}

pub(super) fn summarize(bytes: &[u8]) -> Result<Summary, ReadError> {
    let mut records = Records::new(bytes)?;
    let (changed, _) = records.next()?.ok_or(ReadError::NoEvents)?;
    let mut summary = Summary { changed, ..Summary::default() };
    while let Some((time, record)) = records.next()? {
        summary.steps += u64::from(record.is_step());
        if record.is_change() {
            (summary.changed, summary.changes_end) = (time, records.whole_length());
        } else if let Record::Save { name } | Record::Load { name } = record {
            summary.name = Some(name.into());
        }
    }
    Ok(summary)
}
