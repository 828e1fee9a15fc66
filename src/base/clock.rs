//! Moments in time: stored as UTC, shown as local time.

use std::fmt;

use chrono::{DateTime, Local, Utc};

/// Milliseconds since 1970 in UTC.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub(crate) struct Time(pub(crate) i64);

impl Time {
    pub(crate) fn local(self) -> DateTime<Local> {
        // A file may hold any number; keep it where adding a zone's offset cannot overflow.
        const YEAR_9999: i64 = 253_402_214_400_000;
        let utc = DateTime::from_timestamp_millis(self.0.clamp(0, YEAR_9999));
        utc.unwrap_or_default().with_timezone(&Local)
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.local().format("%Y-%m-%d %H:%M:%S").fmt(f)
    }
}

/// Where the time of an event comes from. It may go backwards.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) enum Clock {
    #[default]
    System,
    Fixed(Time),
}

impl Clock {
    pub(crate) fn now(self) -> Time {
        match self {
            Clock::System => Time(Utc::now().timestamp_millis()),
            Clock::Fixed(time) => time,
        }
    }
}
