//! Reading a log: its records in order, and what they tell without a replay. Reading never writes.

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
use crate::history::{Event, StepId};
use crate::table::Pool;

/// The bytes of the session file at `path`. A large file of another kind is not read in.
pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(|error| Error::io("open", path, &error))?;
    read_open_file(&file, path)
}

/// Whether the file at `path` starts as a session does.
pub(crate) fn is_session(path: &Path) -> bool {
    let mut header = [0; frame::HEADER];
    File::open(path)
        .and_then(|mut file| file.read_exact(&mut header))
        .is_ok()
        && frame::check_header(&header) != Err(ReadError::NotASession)
}

pub(super) fn read_open_file(mut file: &File, path: &Path) -> Result<Vec<u8>> {
    let failed = |error| Error::io("read", path, &error);
    let mut bytes = Vec::new();
    file.take(frame::HEADER as u64)
        .read_to_end(&mut bytes)
        .map_err(failed)?;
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
        Ok(Records {
            bytes,
            frame: frame::HEADER..frame::HEADER,
            unread: &[],
            time: Time(0),
            read: 0,
        })
    }

    #[inline(always)]
    pub(super) fn next(&mut self) -> Result<Option<(Time, Record<'a>)>, ReadError> {
        while self.unread.is_empty() {
            self.frame.start = self.frame.end;
            let found = frame::read(self.bytes, self.frame.start)
                .map_err(|damage| self.damaged(self.read, damage))?;
            let Some(found) = found else { return Ok(None) };
            (self.unread, self.frame.end, self.time) = (found.payload, found.end, Time(0));
        }
        let since: i64 = record::decode(&mut self.unread)
            .ok_or_else(|| self.damaged(self.read, Damage::Undecodable))?;
        let record = record::decode(&mut self.unread)
            .ok_or_else(|| self.damaged(self.read, Damage::Undecodable))?;
        self.time.0 = self.time.0.wrapping_add(since);
        self.read += 1;
        Ok(Some((self.time, record)))
    }

    /// The end of the last frame that was begun. After the last record, the rest is a cut-off tail.
    pub(super) fn whole_length(&self) -> usize {
        self.frame.end
    }

    /// Where the frame of the last record starts.
    pub(super) fn offset(&self) -> usize {
        self.frame.start
    }

    fn damaged(&self, event: u64, damage: Damage) -> ReadError {
        damage.at(event, self.frame.start)
    }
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
pub(crate) fn last_events(
    bytes: &[u8],
    most: usize,
    pool: &Pool,
) -> Result<Vec<Logged>, ReadError> {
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
        let entry = if record.is_step() {
            Ok(Entry::Step(step))
        } else {
            record.event(pool).map(Entry::Other)
        };
        Ok(Logged {
            number,
            time,
            entry: entry.map_err(|damage| records.damaged(number, damage))?,
        })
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
    /// How many bytes come before a cut-off tail.
    pub(super) whole: usize,
    /// The name that it was last saved or loaded under.
    pub(super) name: Option<String>,
}

pub(super) fn summarize(bytes: &[u8]) -> Result<Summary, ReadError> {
    let mut records = Records::new(bytes)?;
    let (changed, _) = records.next()?.ok_or(ReadError::NoEvents)?;
    let mut summary = Summary {
        changed,
        ..Summary::default()
    };
    while let Some((time, record)) = records.next()? {
        summary.steps += u64::from(record.is_step());
        if record.is_change() {
            (summary.changed, summary.changes_end) = (time, records.whole_length());
        } else if let Record::Save { name } | Record::Load { name } = record {
            summary.name = Some(name.into());
        }
    }
    Ok(Summary {
        whole: records.whole_length(),
        ..summary
    })
}
