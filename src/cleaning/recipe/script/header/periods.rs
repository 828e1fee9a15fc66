//! The reasons to stop for columns that may come and go: periods, and those that are unpivoted.

use foldhash::HashSet;

use super::Comparison;
use crate::base::phrase::count;
use crate::cleaning::recipe::script::names::{Need, bare, period_key};
use crate::cleaning::recipe::script::pairing::Group;
use crate::edits::describe_name;
use crate::values::period::year;
use crate::values::{month_named, names_a_summary};

/// So many columns for the days of a month are as good as any other number of them.
const DAYS: std::ops::RangeInclusive<usize> = 28..=31;

impl Comparison<'_, '_> {
    /// There may be further periods if the session treated all alike. If it told them apart, it
    /// did so by their places, so there must be as many, and the periods must run the same way.
    pub(super) fn judge_periods(&mut self, group: &Group) {
        let (first, need) = (group.wanted[0], self.need(group.wanted[0]));
        let name = self.pairing.names[first].clone();
        let is_fixed = |&it: &usize| it < self.header.fixed as usize;
        let are_alike = group.wanted.iter().all(|&it| self.need(it) == need);
        if are_alike && need == Need::Values {
            return;
        }
        let are_free = are_alike && need == Need::Kept && !group.wanted.iter().any(is_fixed);
        let paired = group
            .wanted
            .iter()
            .filter_map(|&it| self.pairing.found_for[it]);
        let (was, is) = (group.wanted.len(), paired.count().max(group.found.len()));
        let is_idle = is == 0 && are_alike && matches!(need, Need::Dropped | Need::Blank);
        let are_days =
            are_free && DAYS.contains(&was) && DAYS.contains(&is) && year(&name).is_none();
        let like = format!("named like {}", describe_name(&name));
        if (is < was && !are_days && !is_idle) || (is > was && !are_free) {
            let key = format!("{} like {name}", if is < was { "fewer" } else { "more" });
            let now = count(is, "column");
            self.object(
                key,
                format!("the file has {now} {like}, and the session's had {was}"),
            );
        }
        let old = direction(group.wanted.iter().map(|&it| &*self.pairing.names[it]));
        let new = direction(group.found.iter().map(|&it| &*self.found[it].name));
        let is_moved = group
            .wanted
            .first()
            .and_then(|&it| self.pairing.found_for[it])
            != group.found.first().copied();
        if !are_free && !is_moved && old.zip(new).is_some_and(|(old, new)| old != new) {
            let objection = format!("the periods of the columns {like} run the other way");
            self.object(format!("reversed like {name}"), objection);
        }
    }

    /// The columns that are unpivoted may have any names, but one that is gone takes its figures
    /// along. Periods come and go, as when a new year starts with January alone.
    pub(super) fn judge_fewer_values(&mut self) {
        let wanted = (0..self.header.columns.len()).filter(|&it| self.need(it) == Need::Values);
        let wanted: Vec<usize> = wanted.collect();
        let found = (0..self.found.len()).filter(|&it| !self.found[it].is_blank);
        let now = found.filter(|&it| self.is_among_values(it)).count();
        let mut gone = wanted
            .iter()
            .filter(|&&it| self.pairing.found_for[it].is_none());
        let are_fewer = now < wanted.len() && !self.header.is_sideways;
        let Some(&gone) = gone.next().filter(|_| are_fewer) else {
            return;
        };
        let name = self.pairing.names[gone].clone();
        let (now, was) = (count(now, "column"), wanted.len());
        let fewer = format!("the file has {now} to unpivot, and the session's had {was}");
        match period_key(&name) {
            Some(_) => self.run.warn(fewer),
            None => {
                let objection = format!("{fewer}: {} is missing", describe_name(&name));
                self.object(format!("no {name}"), objection);
            }
        }
    }

    /// A column of figures that the session did not have would be unpivoted with the others.
    pub(super) fn judge_new_values(&mut self) {
        let wanted = (0..self.header.columns.len()).filter(|&it| self.need(it) == Need::Values);
        let old: Vec<&String> = wanted.map(|it| &self.pairing.names[it]).collect();
        let names: HashSet<String> = old.iter().map(|name| bare(name)).collect();
        let periods: HashSet<Option<String>> = old.iter().map(|name| period_key(name)).collect();
        let mut totals = None;
        for found in (0..self.found.len()).filter(|_| !names.is_empty()) {
            let name = &self.found[found].name;
            let is_value = match self.pairing.stands_for[found] {
                Some(wanted) => self.need(wanted) == Need::Values,
                None => self.is_new(found) && !self.has_words(found),
            };
            if !is_value || names.contains(&bare(name)) {
                continue;
            }
            // `Mar` among months is one more of them, whatever its figures, but `Q1` is not.
            let period = period_key(name);
            let is_further = period.is_some() && periods.contains(&period);
            let stands_for = self.pairing.stands_for[found];
            let was_summary = stands_for.is_some_and(|it| names_a_summary(&self.pairing.names[it]));
            let mut adds_up = || {
                let totals = totals.get_or_insert_with(|| self.block.total_columns());
                totals.contains(&(found as u32 + 1))
            };
            let objection = if name.is_empty() {
                "has no name"
            } else if !is_further && !was_summary && (names_a_summary(name) || adds_up()) {
                "looks like a new total among the columns that are unpivoted"
            } else if !self.is_among_values(found) || (period.is_none() && !periods.contains(&None))
            {
                "is new, and is not like the columns that are unpivoted"
            } else {
                continue;
            };
            let objection = format!("{} {objection}", self.describe(found));
            self.object(format!("new {name}"), objection);
        }
    }
}

/// Whether the periods in these names go forward in time; `None` if that cannot be told.
fn direction<'n>(names: impl Iterator<Item = &'n str>) -> Option<bool> {
    let names: Vec<&str> = names.collect();
    let years = year(names.first()?).zip(year(names.last()?));
    if let Some((first, last)) = years.filter(|(first, last)| first != last) {
        return Some(first < last);
    }
    let month = |name: &str| {
        name.split(|c: char| !c.is_alphabetic())
            .find_map(month_named)
    };
    match (12 + month(names.get(1)?)? - month(names[0])?) % 12 {
        1..=5 => Some(true),
        7.. => Some(false),
        _ => None,
    }
}
