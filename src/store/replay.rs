//! Replaying a log into a history. One thread decodes the records while this one applies them.

use std::ops::ControlFlow;
use std::sync::mpsc::{SyncSender, sync_channel};

use super::error::{Damage, ReadError};
use super::journal::Journal;
use super::reader::LogRecords;
use super::record::Record;
use crate::base::clock::Time;
use crate::base::progress::Progress;
use crate::edits::Edit;
use crate::history::{Event, History, HistoryError, Pace};
use crate::table::{Cell, Pool, Size, SmallEdit, Table, Texts, Translation};

const BATCH: usize = 32_768;
const BATCHES_AHEAD: usize = 2;

struct DecodedBatch<'a> {
    items: Vec<Decoded<'a>>,
    /// The values of its small edits.
    values: Texts,
}

enum Decoded<'a> {
    /// The time of the events that follow, and the offset of their frame.
    Place(Time, usize),
    Edit(SmallEdit),
    Print(Cell),
    Other(Box<Record<'a>>),
}

pub(crate) struct Replayed {
    pub(crate) history: History,
    pub(crate) events: u64,
    /// How many bytes follow the last whole record: the beginning of one that a crash cut short.
    pub(crate) tail: usize,
}

/// Shows `watch` each event once it is applied, until it breaks.
pub(crate) fn replay(
    bytes: &[u8],
    pace: Pace,
    progress: &Progress,
    mut watch: impl FnMut(&mut History, &Event) -> Result<ControlFlow<()>, HistoryError>,
) -> Result<Replayed, ReadError> {
    let mut records = LogRecords::new(bytes)?;
    let history = match records.next()?.ok_or(ReadError::NoEvents)? {
        (time, Record::Start { rows, cols }) => Table::new(Size { rows, cols })
            .map(|empty| History::new(empty, time, progress.clone()))
            .map_err(Damage::from),
        _ => Err(Damage::Undecodable),
    };
    let mut history = history.map_err(|damage| damage.at(1, records.offset()))?;
    let (sender, batches) = sync_channel(BATCHES_AHEAD);
    std::thread::scope(|scope| {
        let decoder = std::thread::Builder::new()
            .spawn_scoped(scope, move || decode(records, &sender))
            .map_err(|_| ReadError::NoThread)?;
        let (mut events, mut time, mut offset) = (0, Time(0), 0);
        for batch in batches {
            let mut values = Translation::new(&batch.values);
            for item in &batch.items {
                let damaged = |damage: Damage| damage.at(events + 1, offset);
                let event = match *item {
                    Decoded::Place(then, at) => {
                        (time, offset) = (then, at);
                        continue;
                    }
                    Decoded::Edit(edit) => Event::Edit(Edit::Small(
                        values
                            .edit(edit, history.pool())
                            .map_err(|error| damaged(error.into()))?,
                    )),
                    Decoded::Print(cell) => Event::Print(cell, None),
                    Decoded::Other(ref record) => record.event(history.pool()).map_err(damaged)?,
                };
                let watched = history
                    .apply_stored(&event, time, pace)
                    .and_then(|()| watch(&mut history, &event));
                let flow = watched.map_err(|error| damaged(error.into()))?;
                events += 1;
                if flow.is_break() {
                    return Ok(Replayed {
                        history,
                        events,
                        tail: 0,
                    });
                }
            }
            progress.report(offset as u64, bytes.len() as u64)?;
        }
        let whole = decoder
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        Ok(Replayed {
            history,
            events,
            tail: bytes.len() - whole,
        })
    })
}

/// Sends every record before the end or the damage, and returns how many bytes hold whole records.
fn decode<'a>(
    mut records: LogRecords<'a>,
    sender: &SyncSender<DecodedBatch<'a>>,
) -> Result<usize, ReadError> {
    let mut place = None;
    loop {
        let (mut items, scratch) = (Vec::new(), Pool::default());
        let ended = loop {
            let (time, record) = match records.next() {
                Ok(Some(found)) => found,
                ended => break Some(ended.map(|_| records.whole_length())),
            };
            if place.replace((time, records.offset())) != place {
                items.push(Decoded::Place(time, records.offset()));
            }
            // Only the puzzle's commands are decoded here. Any other event needs the session's pool, so
            // its record is sent on. Imports and named records may be large, and are not even tried.
            let is_large = matches!(record, Record::Import { .. } | Record::Named { .. });
            items.push(match (!is_large).then(|| record.event(&scratch)) {
                Some(Ok(Event::Edit(Edit::Small(edit)))) => Decoded::Edit(edit),
                Some(Ok(Event::Print(cell, None))) => Decoded::Print(cell),
                _ => Decoded::Other(Box::new(record)),
            });
            if items.len() >= BATCH {
                break None;
            }
        };
        let values = scratch.take_texts();
        // Sending fails if the replay has ended early.
        let is_heard = sender.send(DecodedBatch { items, values }).is_ok();
        if ended.is_some() || !is_heard {
            return ended.unwrap_or(Ok(0));
        }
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

pub(crate) fn open(bytes: Vec<u8>, pace: Pace, progress: &Progress) -> Result<Opened, ReadError> {
    open_watching(bytes, pace, progress, |_, _| {})
}

/// Shows `watch` the history after each event, with that event's number.
pub(crate) fn open_watching(
    mut bytes: Vec<u8>,
    pace: Pace,
    progress: &Progress,
    mut watch: impl FnMut(u64, &History),
) -> Result<Opened, ReadError> {
    let (mut name, mut number) = (None, 0);
    let Replayed {
        mut history,
        events,
        tail,
    } = replay(&bytes, pace, progress, |history, event| {
        number += 1;
        watch(number, history);
        if let Event::Save(under) | Event::Load(under) = event {
            name = Some(under.clone());
        }
        Ok(ControlFlow::Continue(()))
    })?;
    match history.table() {
        Ok(_) => {}
        // Some event makes no sense, and a lazy replay notices that only now. An eager one checks each
        // event in turn, and so can name it.
        Err(HistoryError::NoLongerFits { .. } | HistoryError::Stranded { .. })
            if pace == Pace::Lazy =>
        {
            return open_watching(bytes, Pace::Eager, progress, watch);
        }
        Err(error) => return Err(Damage::from(error).at(events, bytes.len() - tail)),
    }
    let tail = bytes.split_off(bytes.len() - tail);
    Ok(Opened {
        history,
        journal: Journal::resume(bytes),
        events,
        tail,
        name,
    })
}
