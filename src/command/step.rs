//! The ways to name a step: by number, by how far back it is, by tag or by time.

use std::path::Path;

use chrono::{DateTime, Local, NaiveDate, NaiveDateTime, NaiveTime, TimeZone};

use crate::base::clock::Time;
use crate::base::error::{Error, Result};
use crate::base::phrase::nearest;
use crate::formats::is_table_file;
use crate::history::{History, StepId};
use crate::syntax::{Arguments, Word};

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum StepName {
    Number(StepId),
    /// So many steps before the current one.
    Back(u32),
    Tag(String),
    /// Milliseconds before now.
    Ago(i64),
    /// Local time, on a date or else today.
    Local(Option<NaiveDate>, NaiveTime),
    Exact(Time),
}

impl Arguments<'_> {
    /// A step as the last argument. A time may go without its quotes.
    pub(super) fn step(&mut self) -> Result<StepName> {
        let words = self.rest()?;
        self.step_of(&words)
    }

    /// `@STEP` as the last argument, if it is there.
    #[inline]
    pub(super) fn at_step(&mut self) -> Result<Option<StepName>> {
        self.is_at_step().then(|| self.step()).transpose()
    }

    pub(super) fn step_of(&self, words: &[Word]) -> Result<StepName> {
        let text = words
            .iter()
            .map(|word| word.text())
            .collect::<Vec<_>>()
            .join(" ");
        match text
            .strip_prefix('@')
            .map_or(&*text, |name| name.trim_matches('"'))
        {
            "" => Err(self.missing("a step")),
            name => Ok(StepName::parse(name)),
        }
    }
}

impl StepName {
    pub(super) fn parse(text: &str) -> StepName {
        if let Ok(number) = text.parse() {
            return StepName::Number(StepId(number));
        }
        if let Some(Ok(count)) = text.strip_prefix('-').map(str::parse) {
            return StepName::Back(count);
        }
        StepName::parse_time(text).unwrap_or_else(|| StepName::Tag(text.into()))
    }

    fn parse_time(text: &str) -> Option<StepName> {
        if let Some(span) = text.to_lowercase().strip_suffix("ago") {
            let millis = humantime::parse_duration(span.trim()).ok()?.as_millis();
            return Some(StepName::Ago(millis.try_into().unwrap_or(i64::MAX)));
        }
        for form in ["%F %T", "%F %R", "%FT%T", "%FT%R"] {
            if let Ok(at) = NaiveDateTime::parse_from_str(text, form) {
                return Some(StepName::Local(Some(at.date()), at.time()));
            }
        }
        if let Ok(date) = NaiveDate::parse_from_str(text, "%F") {
            return Some(StepName::Local(Some(date), NaiveTime::MIN));
        }
        // `3:5` is more likely meant as a range of steps than as five past three.
        let has_minutes = text.split_once(':').is_some_and(|(_, rest)| rest.len() > 1);
        for form in ["%T", "%R"] {
            if has_minutes && let Ok(time) = NaiveTime::parse_from_str(text, form) {
                return Some(StepName::Local(None, time));
            }
        }
        let exact = DateTime::parse_from_rfc3339(text).ok()?;
        Some(StepName::Exact(Time(exact.timestamp_millis())))
    }

    pub(crate) fn resolve(&self, history: &History, now: Time) -> Result<StepId> {
        // `history` shows whole seconds, and a time read off it should include its step.
        let end_of_second = |time: i64| Time(time - time.rem_euclid(1000) + 999);
        let time = match *self {
            StepName::Number(step) => return Ok(history.check(step)?),
            StepName::Back(count) => {
                let head = history.head();
                return history.tree().ancestor(head, count).map_err(|most| {
                    Error::new(format!(
                        "-{count} is too far back: -{most} is the empty table"
                    ))
                    .with_hint("`history` lists the steps")
                });
            }
            StepName::Tag(ref name) => {
                return history
                    .tags()
                    .get(name)
                    .copied()
                    .ok_or_else(|| no_such_tag(name, history));
            }
            StepName::Ago(millis) => Time(now.0.saturating_sub(millis)),
            StepName::Exact(time) => end_of_second(time.0),
            StepName::Local(date, time) => {
                let local = date
                    .unwrap_or_else(|| now.local().date_naive())
                    .and_time(time);
                let moment = Local.from_local_datetime(&local).latest();
                end_of_second(
                    moment
                        .ok_or_else(|| Error::new(format!("the local clock never showed {local}")))?
                        .timestamp_millis(),
                )
            }
        };
        Ok(history.step_at(time)?)
    }
}

fn no_such_tag(name: &str, history: &History) -> Error {
    let error = Error::new(format!("there is no step or tag `{name}`"));
    match nearest(name, history.tags().keys().map(String::as_str)) {
        Some(tag) => error.with_hint(format!("did you mean `{tag}`?")),
        None if is_table_file(Path::new(name)) => {
            error.with_hint("to compare two files, type `cellog diff OLD NEW` in the shell")
        }
        None => error.with_hint(
            r#"a step is its number, a tag, -2 for two steps back, or a time such as "10m ago" or "2026-12-25 14:00""#,
        ),
    }
}
