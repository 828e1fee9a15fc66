//! Reading a log: its records in order, and what they tell without a replay. Reading never writes.

use std::fs::File;
use std::io::Read;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::Path;

use super::error::{Damage, ReadError};
use super::frame;
use super::journal::Journal;
use super::named;
use super::record::{self, Record};
use crate::base::clock::Time;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::history::{Event, StepId};
use crate::table::Pool;

/// The bytes of the session file at `path`. A large file of another kind is not read in.
pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>> {
    let file = files::open_to_read(path).map_err(|error| Error::io("open", path, &error))?;
    read_open_file(&file, path)
}

/// Whether the file at `path` starts as a session does.
pub(crate) fn is_session(path: &Path) -> bool {
    format_of(path).is_some_and(|format| format != Err(ReadError::NotASession))
}

pub(crate) fn has_damaged_header(path: &Path) -> bool {
    format_of(path) == Some(Err(ReadError::DamagedHeader))
}

/// What the header of the file at `path` says, if it is long enough to have one.
fn format_of(path: &Path) -> Option<Result<u32, ReadError>> {
    let mut header = [0; frame::HEADER];
    files::open_plain(path).ok()?.read_exact(&mut header).ok()?;
    Some(frame::check_header(&header))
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

pub(super) struct LogRecords<'a> {
    bytes: &'a [u8],
    /// Where the current frame starts and ends.
    frame: std::ops::Range<usize>,
    unread: &'a [u8],
    time: Time,
    /// How many records have been read. The start record is no event, so this is also the next event's number.
    read: u64,
}

impl<'a> LogRecords<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Result<LogRecords<'a>, ReadError> {
        frame::check_header(bytes)?;
        Ok(LogRecords {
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

/// `bytes` with a good header in place of a damaged one. The first frame's checksum continues the
/// header's, which tells which format it was.
pub(crate) fn mend_header(mut bytes: Vec<u8>) -> Option<Vec<u8>> {
    for version in 1..=frame::VERSION {
        bytes
            .get_mut(..frame::HEADER)?
            .copy_from_slice(&frame::header(version));
        if matches!(frame::read(&bytes, frame::HEADER), Ok(Some(_))) {
            return Some(bytes);
        }
    }
    None
}

/// A new log, in the same format, with the first `events` events of `bytes`.
pub(crate) fn first_events(bytes: &[u8], events: u64) -> Result<Journal, ReadError> {
    let mut records = LogRecords::new(bytes)?;
    let mut journal = Journal::resume(bytes[..frame::HEADER].to_vec());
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
    /// The newest step so far, which is this event if it is a step.
    pub(crate) last_step: StepId,
    /// `None` for a step: the history has it.
    pub(crate) event: Option<Event>,
}

/// How many events a log that has been replayed holds.
pub(crate) fn count_events(bytes: &[u8]) -> Result<u64, ReadError> {
    let mut records = LogRecords::new(bytes)?;
    while records.next()?.is_some() {}
    Ok(records.read.saturating_sub(1))
}

/// Shows `visit` the events with these numbers, which count from 1, until it breaks.
pub(crate) fn visit_events(
    bytes: &[u8],
    numbers: RangeInclusive<u64>,
    pool: &Pool,
    mut visit: impl FnMut(Logged) -> ControlFlow<()>,
) -> Result<(), ReadError> {
    let (mut records, mut last_step) = (LogRecords::new(bytes)?, StepId::START);
    while records.read <= *numbers.end()
        && let Some((time, record)) = records.next()?
    {
        let number = records.read - 1;
        last_step.0 += record.steps();
        if number < *numbers.start() {
            continue;
        }
        let event = (!record.is_step()).then(|| record.event(pool)).transpose();
        let logged = Logged {
            number,
            time,
            last_step,
            event: event.map_err(|damage| records.damaged(number, damage))?,
        };
        if visit(logged).is_break() {
            break;
        }
    }
    Ok(())
}

/// What can be told of a log without building its table.
#[derive(Default)]
pub(crate) struct Summary {
    pub(crate) steps: u64,
    /// When the table, the position or a tag last changed, or else when the session began.
    pub(crate) changed: Time,
    /// The name of the file that it imported last.
    pub(crate) imported: Option<String>,
    pub(super) events: u64,
    /// The number of the last event that is a change; 0 if there is none.
    pub(super) last_change: u64,
    /// How many bytes come before a cut-off tail.
    pub(super) whole: usize,
    /// The name that it was last saved or loaded under.
    pub(crate) name: Option<String>,
}

pub(super) fn summarize(bytes: &[u8]) -> Result<Summary, ReadError> {
    let mut records = LogRecords::new(bytes)?;
    let (changed, _) = records.next()?.ok_or(ReadError::NoEvents)?;
    let mut summary = Summary {
        changed,
        ..Summary::default()
    };
    while let Some((time, record)) = records.next()? {
        summary.steps += u64::from(record.steps());
        summary.events += 1;
        if let Record::Named {
            role,
            name,
            arguments,
        } = record
        {
            named::check(role, name, arguments)
                .map_err(|damage| records.damaged(summary.events, damage))?;
        }
        if let Some(path) = record.imported_path() {
            // It may have been typed on another system.
            summary.imported = path.rsplit(['/', '\\']).next().map(Into::into);
        }
        if record.is_change() {
            (summary.changed, summary.last_change) = (time, summary.events);
        } else if let Record::Save { name } | Record::Load { name } = record {
            summary.name = Some(name.into());
        }
    }
    Ok(Summary {
        whole: records.whole_length(),
        ..summary
    })
}
