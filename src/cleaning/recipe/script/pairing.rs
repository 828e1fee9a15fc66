//! Which column of an edition stands for which column of the session's file.
//!
//! Names come first, so columns that have changed places are still found. A column whose name is
//! gone is then paired with a new one that stands between the same neighbours.

use foldhash::HashMap;

use super::names::{Column, Need, bare, period_key, similarity};
use crate::syntax::loosely;

/// Names that have this much in common are likely to be of the same column.
pub(super) const SIMILAR: f64 = 0.45;

/// A gap with more columns than this is not searched for similar names.
const WIDEST_GAP: usize = 100;

/// A column of the edition.
pub(super) struct Found {
    pub(super) name: String,
    /// Whether it has neither a name nor values.
    pub(super) is_blank: bool,
}

/// Columns are given by their index, from 0.
pub(super) struct Pairing<'a> {
    wanted: &'a [Column],
    pub(super) names: Vec<String>,
    found: &'a [Found],
    /// For each wanted column, the one that was found for it.
    pub(super) found_for: Vec<Option<usize>>,
    /// For each column of the edition, the one that it stands for.
    pub(super) stands_for: Vec<Option<usize>>,
    /// The wanted columns that were paired by their place alone.
    pub(super) by_place: Vec<usize>,
}

/// The wanted and the found columns that have one key, from the left.
#[derive(Default)]
pub(super) struct Group {
    pub(super) wanted: Vec<usize>,
    pub(super) found: Vec<usize>,
}

impl<'a> Pairing<'a> {
    pub(super) fn new(wanted: &'a [Column], found: &'a [Found]) -> Pairing<'a> {
        let mut pairing = Pairing {
            wanted,
            names: wanted.iter().map(Column::name).collect(),
            found,
            found_for: vec![None; wanted.len()],
            stands_for: vec![None; found.len()],
            by_place: Vec::new(),
        };
        for group in pairing.groups(period_key) {
            pairing.pair_periods(group);
        }
        for key in [str::to_owned, loosely, bare] {
            let is_lasting = |name: &str| !name.is_empty() && period_key(name).is_none();
            for group in pairing.groups(|name| is_lasting(name).then(|| key(name))) {
                pairing.pair_in_order(&group.wanted, &group.found);
            }
        }
        for gap in pairing.gaps() {
            pairing.pair_by_place(&gap);
        }
        pairing
    }

    /// All the columns that are named after a period, in groups such as all years or all months.
    pub(super) fn periods(&self) -> Vec<Group> {
        let found = self.found.iter().map(|found| found.name.as_str());
        let names = self.names.iter().map(String::as_str);
        group_by(names.enumerate(), found.enumerate(), period_key)
    }

    /// The columns that are not yet paired, by their keys.
    fn groups(&self, key: impl Fn(&str) -> Option<String>) -> Vec<Group> {
        let wanted = (0..self.wanted.len()).filter(|&it| self.found_for[it].is_none());
        let found = (0..self.found.len()).filter(|&it| self.stands_for[it].is_none());
        let wanted = wanted.map(|it| (it, self.names[it].as_str()));
        group_by(wanted, found.map(|it| (it, &*self.found[it].name)), key)
    }

    /// Periods roll on, so they go by their order, unless they are the very same ones.
    fn pair_periods(&mut self, group: Group) {
        let (mut wanted, mut found) = (group.wanted.clone(), group.found.clone());
        wanted.sort_by_key(|&it| &self.names[it]);
        found.sort_by_key(|&it| &self.found[it].name);
        let names = wanted.iter().map(|&it| &self.names[it]);
        match names.eq(found.iter().map(|&it| &self.found[it].name)) {
            true => self.pair_in_order(&wanted, &found),
            false => self.pair_in_order(&group.wanted, &group.found),
        }
    }

    fn pair_in_order(&mut self, wanted: &[usize], found: &[usize]) {
        for (&wanted, &found) in wanted.iter().zip(found) {
            self.found_for[wanted] = Some(found);
            self.stands_for[found] = Some(wanted);
        }
    }

    /// Each run of wanted columns that are left, with the new ones beside the same neighbour.
    fn gaps(&self) -> Vec<Group> {
        let is_new = |&it: &usize| self.stands_for[it].is_none();
        let all: Vec<usize> = (0..self.wanted.len()).collect();
        let is_left = |it: usize| self.found_for[it].is_none();
        let mut gaps = Vec::new();
        for run in all.chunk_by(|&a, &b| is_left(a) == is_left(b)) {
            if !is_left(run[0]) {
                continue;
            }
            let left = run[0].checked_sub(1).and_then(|it| self.found_for[it]);
            let after_left = left.map_or(0, |it| it + 1)..self.found.len();
            let mut found: Vec<usize> = after_left.take_while(is_new).collect();
            if found.is_empty() {
                let right = self.found_for.get(run[0] + run.len()).copied().flatten();
                let before_right = (0..right.unwrap_or(self.found.len())).rev();
                found = before_right.take_while(is_new).collect();
                found.reverse();
            }
            let wanted = run.to_vec();
            gaps.push(Group { wanted, found });
        }
        gaps
    }

    fn pair_by_place(&mut self, gap: &Group) {
        let is_spacer = |pairing: &Self, it: usize| {
            let is_idle = matches!(pairing.wanted[it].need, Need::Blank | Need::Unused);
            is_idle && pairing.names[it].is_empty()
        };
        let spacers = self.left_of(gap, is_spacer, |found| found.is_blank);
        self.pair_in_order(&spacers.wanted, &spacers.found);

        let mut others = self.left_of(gap, |this, it| !is_spacer(this, it), |it| !it.is_blank);
        if others.wanted.len() != others.found.len() && others.found.len() <= WIDEST_GAP {
            others = self.most_similar(&others);
        }
        if others.wanted.len() == others.found.len() {
            self.pair_in_order(&others.wanted, &others.found);
            self.by_place.extend(others.wanted);
        }

        let has_no_name = |pairing: &Self, it: usize| pairing.names[it].is_empty();
        let nameless = self.left_of(gap, has_no_name, |found| found.name.is_empty());
        self.pair_in_order(&nameless.wanted, &nameless.found);
    }

    /// Those columns of a gap that are not yet paired and are of a kind.
    fn left_of(
        &self,
        gap: &Group,
        is_wanted: impl Fn(&Self, usize) -> bool,
        is_found: impl Fn(&Found) -> bool,
    ) -> Group {
        let (mut wanted, mut found) = (gap.wanted.clone(), gap.found.clone());
        wanted.retain(|&it| self.found_for[it].is_none() && is_wanted(self, it));
        found.retain(|&it| self.stands_for[it].is_none() && is_found(&self.found[it]));
        Group { wanted, found }
    }

    /// Pairs of columns with similar names, for a gap that has grown or shrunk.
    fn most_similar(&self, gap: &Group) -> Group {
        let mut pairs = Group::default();
        for &wanted in &gap.wanted {
            let score = |&it: &usize| similarity(&self.names[wanted], &self.found[it].name);
            let free = gap.found.iter().filter(|it| !pairs.found.contains(it));
            let best = free.max_by(|a, b| score(a).total_cmp(&score(b)));
            if let Some(&found) = best.filter(|it| score(it) >= SIMILAR) {
                pairs.wanted.push(wanted);
                pairs.found.push(found);
            }
        }
        pairs
    }
}

/// Only the groups that have a wanted column, in the order of the first of those.
fn group_by<'n>(
    wanted: impl Iterator<Item = (usize, &'n str)>,
    found: impl Iterator<Item = (usize, &'n str)>,
    key: impl Fn(&str) -> Option<String>,
) -> Vec<Group> {
    let (mut groups, mut by_key) = (Vec::<Group>::new(), HashMap::default());
    for (index, key) in wanted.filter_map(|(index, name)| Some((index, key(name)?))) {
        let at = *by_key.entry(key).or_insert(groups.len());
        groups.resize_with(groups.len().max(at + 1), Group::default);
        groups[at].wanted.push(index);
    }
    for (index, name) in found {
        if let Some(&at) = key(name).and_then(|key| by_key.get(&key)) {
            groups[at].found.push(index);
        }
    }
    groups
}
