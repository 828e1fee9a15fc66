//! What `DATE` has read, but may have read otherwise than it was meant.

use chrono::Datelike;

use super::Date;
use crate::base::clock::Clock;
use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::text::brief;
use crate::table::{Shape, Table, TextMap};
use crate::values::{DateFormat, DateReading, Zone, is_real_iso_date, trim};

/// A year of two digits that lies further ahead than this is more likely in the last century.
const YEARS_AHEAD: i32 = 10;

/// What the formats leave open about some values. Each is named as in `B2 "03/04/62"`.
#[derive(Default)]
pub(super) struct Ambiguities {
    /// The first with a year that lies far ahead.
    far_year: Option<(String, i32)>,
    /// The first with a zone, and the first with another.
    zones: Vec<(String, Zone)>,
}

fn this_year() -> i32 {
    Clock::System.now().local().year()
}

impl Ambiguities {
    pub(super) fn of(date: &Date, table: &Table, area: &Shape) -> Ambiguities {
        let (mut open, formats) = (Ambiguities::default(), &date.formats.list);
        if !formats.iter().any(DateFormat::leaves_something_open) {
            return open;
        }
        let (texts, mut seen) = (table.pool().texts(), TextMap::new(table.pool()));
        let last_near_year = this_year() + YEARS_AHEAD;
        for (piece, id) in table.values_in(area) {
            if seen.get(id).is_some() {
                continue;
            }
            seen.insert(id, ());
            let Some(moment) = date.moment_in(&trim(texts.get(id))) else {
                continue;
            };
            let cell = || format!("{} {}", piece.top_left(), brief(texts.get(id)));
            if let Some(year) = moment.guessed_year.filter(|&year| year > last_near_year) {
                open.far_year.get_or_insert_with(|| (cell(), year));
            }
            if let Some(zone) = moment.zone
                && open.zones.len() < 2
                && open.zones.iter().all(|(_, other)| *other != zone)
            {
                open.zones.push((cell(), zone));
            }
        }
        open
    }

    /// The doubts that an option settles, and the edit with those options.
    pub(super) fn best_guess(&self, date: &Date) -> (Vec<Doubt>, Date) {
        let (mut doubts, mut better) = (Vec::new(), date.clone());
        if let Some((cell, year)) = &self.far_year {
            let before = |year| {
                let mut date = date.clone();
                date.formats.calendar.before = Some(year);
                date.command()
            };
            let remedy = format!(
                "if no date lies ahead, type `{}`; if this one does, `{}`",
                before(this_year() + 1),
                before(2070)
            );
            let doubt = Doubt::new(
                DoubtKind::Century,
                format!("{cell} may be in {} or in {year}", year - 100),
                remedy,
            );
            doubts.push(doubt.guessing(format!("it is in {}", year - 100)));
            better.formats.calendar.before = Some(this_year() + YEARS_AHEAD + 1);
        }
        if let [(one, Zone::Offset(_)), (other, Zone::Offset(_))] = &self.zones[..] {
            let mut in_utc = date.clone();
            in_utc.formats.calendar.in_utc = true;
            let remedy = format!("to convert them all to UTC, type `{}`", in_utc.command());
            let doubt = Doubt::new(
                DoubtKind::Zones,
                format!("{one} and {other} are in different zones"),
                remedy,
            );
            doubts.push(doubt.guessing("they are converted to UTC"));
            better.formats.calendar.in_utc = true;
        }
        (doubts, better)
    }

    /// Zones that differ, and of which only the names are known.
    pub(super) fn doubt_about_names(&self, date: &Date) -> Option<Doubt> {
        let [(one, _), (other, _)] = &self.zones[..] else {
            return None;
        };
        let name = self.zones.iter().find_map(|(_, zone)| match zone {
            Zone::Named(name) => Some(name),
            Zone::Offset(_) => None,
        })?;
        let cause = format!("{one} and {other} are in different zones");
        Some(
            Doubt::new(DoubtKind::Zones, cause, date.hint_for_zone(name))
                .guessing("each keeps its local time"),
        )
    }
}

impl Date {
    fn moment_in(&self, text: &str) -> Option<DateReading> {
        if is_real_iso_date(text) || self.typing.is_missing(text) {
            return None;
        }
        let mut formats = self.formats.list.iter();
        formats.find_map(|format| format.readings_by(text, self.formats.calendar).pop())
    }

    /// The name of the zone of a text, if --utc has nothing else to go by.
    pub(super) fn unknown_zone(&self, text: &str) -> Option<String> {
        let mut local = self.clone();
        local.formats.calendar.in_utc = false;
        match local.moment_in(text)?.zone? {
            Zone::Named(name) if self.formats.calendar.in_utc => Some(name),
            _ => None,
        }
    }

    /// Some names, such as `CST` and `IST`, stand for several zones.
    pub(super) fn hint_for_zone(&self, name: &str) -> String {
        format!(
            "a name does not say how far a zone is from UTC, so first put its offset in its place, \
             as in `SUB {} +0900 {}`, and then read it with %z and --utc",
            regex::escape(name),
            self.typing.range
        )
    }
}
