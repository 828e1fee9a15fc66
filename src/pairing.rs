//! Which column of one table stands for which column of another, going by their names. It is pure.
//!
//! Names come first, so columns that have changed places are still found. A column whose name is
//! gone is then paired with a new one that stands between the same neighbours.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use regex::Regex;

use crate::syntax::loosely;
use crate::values::month_named;
use crate::values::period::{is_changing, is_dated, outline, year};

/// Names that have this much in common are likely to be of the same column.
const SIMILAR: f64 = 0.45;

/// A gap with more columns than this is not searched for similar names.
const WIDEST_GAP: usize = 100;

/// Footnote marks at the end of a word: `Arson3`, `Total (1)`, `Rate [a]`, `Jobs [note 2]`, `Stays 2)`
/// and `Sales 2/`. [`bare`] keeps groups 1 and 4: the end of the word, and a bracket such as `(under 5)`.
static MARKS: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"([^\x00-@]{2}|\))[0-9]{1,2}(, ?[0-9]{1,2})*(?-u:\b)|[(\[]((?i-u:notes? )?[0-9]{1,2}|[a-f])[)\]]|(\([^()]* [0-9]{1,2}\))| [0-9]{1,2}\)| [0-9]{1,2}/$";
    Regex::new(pattern).expect("the pattern is well formed")
});

/// What the pairing knows of a column.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Named {
    pub(crate) name: String,
    /// Whether it has neither a name nor values. Such a column is paired only with another.
    pub(crate) is_blank: bool,
}

/// What to make of `2025, 2026` in one table and `2026, 2027` in the other.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Periods {
    /// A period is a name like any other, so 2026 stands for 2026.
    Fixed,
    /// The report has rolled on, so 2026 stands for 2025.
    Rolling,
}

/// Columns are given by their index, from 0.
#[derive(Debug, Clone)]
pub(crate) struct Pairing {
    /// For each old column, the new one that stands for it.
    pub(crate) new_for: Vec<Option<usize>>,
    /// For each new column, the old one that it stands for.
    pub(crate) old_for: Vec<Option<usize>>,
}

/// Some old and some new columns that may belong together, each from the left.
#[derive(Default)]
pub(crate) struct ColumnGroup {
    pub(crate) old: Vec<usize>,
    pub(crate) new: Vec<usize>,
}

impl Pairing {
    pub(crate) fn of(old: &[Named], new: &[Named], periods: Periods) -> Pairing {
        let mut pairing = Pairing {
            new_for: vec![None; old.len()],
            old_for: vec![None; new.len()],
        };
        if old == new {
            let all = Vec::from_iter(0..old.len());
            pairing.pair_in_order(&all, &all);
            return pairing;
        } else if periods == Periods::Rolling {
            for group in groups(old, new, period_key) {
                let mut sorted = (group.old.clone(), group.new.clone());
                sorted.0.sort_by_key(|&it| &old[it].name);
                sorted.1.sort_by_key(|&it| &new[it].name);
                let old_names = sorted.0.iter().map(|&it| &old[it].name);
                // The very same periods go by their names, in whatever order they stand.
                match old_names.eq(sorted.1.iter().map(|&it| &new[it].name)) {
                    true => pairing.pair_in_order(&sorted.0, &sorted.1),
                    false => pairing.pair_in_order(&group.old, &group.new),
                }
            }
        }
        for key in [str::to_owned, loosely, bare] {
            if pairing.new_for.contains(&None) {
                for group in groups(old, new, |name| (!name.is_empty()).then(|| key(name))) {
                    let left = pairing.left_of(&group, (old, new), |_| true);
                    pairing.pair_in_order(&left.old, &left.new);
                }
            }
        }
        for gap in pairing.gaps() {
            pairing.pair_by_place(&gap, (old, new));
        }
        pairing
    }

    /// The kinds of period, such as all years, of which there is another number now, or which were
    /// paired by their order and run the other way.
    pub(crate) fn changed_periods(&self, old: &[Named], new: &[Named]) -> Vec<ColumnGroup> {
        if old == new {
            return Vec::new();
        }
        let mut periods = groups(old, new, period_key);
        periods.retain(|group| {
            let directions = direction(&group.old, old).zip(direction(&group.new, new));
            let is_by_order = self.new_for[group.old[0]] == group.new.first().copied();
            let is_reversed = is_by_order && directions.is_some_and(|(was, now)| was != now);
            let is_renamed =
                group.new.is_empty() && group.old.iter().all(|&it| self.new_for[it].is_some());
            is_reversed || (group.old.len() != group.new.len() && !is_renamed)
        });
        periods
    }

    fn pair_in_order(&mut self, old: &[usize], new: &[usize]) {
        for (&old, &new) in old.iter().zip(new) {
            self.new_for[old] = Some(new);
            self.old_for[new] = Some(old);
        }
    }

    /// Each run of old columns that are left, with the new ones beside the same neighbour.
    fn gaps(&self) -> Vec<ColumnGroup> {
        let is_free = |&it: &usize| self.old_for[it].is_none();
        let is_left = |it: usize| self.new_for[it].is_none();
        let (all, count) = (Vec::from_iter(0..self.new_for.len()), self.old_for.len());
        let runs = all.chunk_by(|&a, &b| is_left(a) == is_left(b));
        let mut gaps = Vec::new();
        for run in runs.filter(|run| is_left(run[0])) {
            let left = run[0].checked_sub(1).and_then(|it| self.new_for[it]);
            let mut new = Vec::from_iter((left.map_or(0, |it| it + 1)..count).take_while(is_free));
            if new.is_empty() {
                let right = self.new_for.get(run[0] + run.len()).copied().flatten();
                new.extend((0..right.unwrap_or(count)).rev().take_while(is_free));
                new.reverse();
            }
            let old = run.to_vec();
            gaps.push(ColumnGroup { old, new });
        }
        gaps
    }

    fn pair_by_place(&mut self, gap: &ColumnGroup, (old, new): (&[Named], &[Named])) {
        let blank = self.left_of(gap, (old, new), |it| it.is_blank);
        self.pair_in_order(&blank.old, &blank.new);

        let filled = self.left_of(gap, (old, new), |it| !it.is_blank);
        if filled.old.len() == filled.new.len() {
            return self.pair_in_order(&filled.old, &filled.new);
        }
        // The gap has grown or shrunk, so only a similar name tells which column is which.
        for &was in filled.old.iter().filter(|_| filled.new.len() <= WIDEST_GAP) {
            let score = |&it: &usize| similarity(&old[was].name, &new[it].name);
            let free = filled.new.iter().filter(|&&it| self.old_for[it].is_none());
            let best = free.max_by(|a, b| score(a).total_cmp(&score(b)));
            if let Some(&now) = best.filter(|it| !old[was].name.is_empty() && score(it) >= SIMILAR)
            {
                self.pair_in_order(&[was], &[now]);
            }
        }
        let nameless = self.left_of(&filled, (old, new), |it| it.name.is_empty());
        self.pair_in_order(&nameless.old, &nameless.new);
    }

    /// Those columns of a group that are not yet paired, and are of a kind.
    fn left_of(
        &self,
        group: &ColumnGroup,
        columns: (&[Named], &[Named]),
        is_of_kind: fn(&Named) -> bool,
    ) -> ColumnGroup {
        let (mut old, mut new) = (group.old.clone(), group.new.clone());
        old.retain(|&it| self.new_for[it].is_none() && is_of_kind(&columns.0[it]));
        new.retain(|&it| self.old_for[it].is_none() && is_of_kind(&columns.1[it]));
        ColumnGroup { old, new }
    }
}

/// The columns whose names have one key. Each group has an old column, and they stand in that order.
fn groups(old: &[Named], new: &[Named], key: impl Fn(&str) -> Option<String>) -> Vec<ColumnGroup> {
    let (mut groups, mut by_key) = (Vec::<ColumnGroup>::new(), HashMap::default());
    for (index, column) in old.iter().enumerate() {
        if let Some(key) = key(&column.name) {
            let at = *by_key.entry(key).or_insert(groups.len());
            groups.resize_with(groups.len().max(at + 1), ColumnGroup::default);
            groups[at].old.push(index);
        }
    }
    for (index, column) in new.iter().enumerate().filter(|_| !by_key.is_empty()) {
        if let Some(&at) = key(&column.name).and_then(|key| by_key.get(&key)) {
            groups[at].new.push(index);
        }
    }
    groups
}

/// Whether the periods of some columns go forward in time; `None` if that cannot be told.
fn direction(periods: &[usize], columns: &[Named]) -> Option<bool> {
    let name = |at: usize| Some(columns[*periods.get(at)?].name.as_str());
    let years = year(name(0)?).zip(year(name(periods.len() - 1)?));
    if let Some((first, last)) = years.filter(|(first, last)| first != last) {
        return Some(first < last);
    }
    let month = |at| {
        words(name(at)?)
            .iter()
            .filter_map(|it| month_named(it))
            .min()
    };
    if let Some((first, second)) = month(0).zip(month(1)) {
        return Some((12 + second - first) % 12 < 6);
    }
    // Quarters, weeks and months that are written in digits count up or down by one.
    let pairs = numbers(name(0)?).into_iter().zip(numbers(name(1)?));
    let steps = pairs.filter(|(first, second)| first.abs_diff(*second) == 1);
    let ways = Vec::from_iter(steps.map(|(first, second)| first < second));
    ways.first().copied().filter(|way| !ways.contains(&!way))
}

/// The whole numbers in a name, from the left.
pub(crate) fn numbers(name: &str) -> Vec<u64> {
    let runs = name.split(|c: char| !c.is_ascii_digit());
    runs.filter_map(|digits| digits.parse().ok()).collect()
}

/// Whether a name without letters is a class of values, as `31-60`, `<5` and `20%` are, and no period.
pub(crate) fn is_band(name: &str) -> bool {
    let is_range = matches!(numbers(name)[..], [low, high] if high.saturating_sub(low) > 1);
    let is_padded = name.starts_with('0') && !name.starts_with("0-");
    name.contains(['<', '>', '≤', '≥', '+', '%'])
        || (name.contains(['-', '–']) && is_range && !is_padded)
}

/// A name without its letter case, spacing, punctuation and footnote marks. Signs that carry a
/// meaning stay, so that `Change %` is not `Change`.
pub(crate) fn bare(name: &str) -> String {
    let is_raised = |c: char| c.is_numeric() && !c.is_ascii_digit() && !c.is_alphabetic();
    let has_meaning =
        |c: &char| (c.is_alphanumeric() && !is_raised(*c)) || "%$€£¥₩<>+#".contains(*c);
    let unmarked = MARKS.replace_all(name, "$1$4");
    let bare: String = loosely(&unmarked).chars().filter(has_meaning).collect();
    if bare.is_empty() { loosely(name) } else { bare }
}

/// What the names of one column in different periods share; `None` for a name with no period.
pub(crate) fn period_key(name: &str) -> Option<String> {
    let unmarked = name.trim_end_matches(|c: char| c.is_numeric() && !c.is_ascii_digit());
    is_changing(unmarked).then(|| format!("{}{}", u8::from(is_dated(unmarked)), outline(unmarked)))
}

/// What is left of a name in any edition: its [`period_key`], or else its [`bare`] form.
pub(crate) fn lasting_key(name: &str) -> String {
    period_key(name).unwrap_or_else(|| bare(name))
}

/// The words of a text, in lower case.
pub(crate) fn words(text: &str) -> HashSet<String> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    let words = words.filter(|it| !it.is_empty());
    words.map(str::to_lowercase).collect()
}

/// How much two texts have in common, from 0 to 1: of the words of the shorter, or of their letters.
pub(crate) fn similarity(a: &str, b: &str) -> f64 {
    let (of_a, of_b) = (words(a), words(b));
    let shared = of_a.intersection(&of_b).count() as f64;
    let of_words = shared / of_a.len().min(of_b.len()).max(1) as f64;
    // The letters also break ties between names that share all their words.
    let of_letters = strsim::sorensen_dice(&a.to_lowercase(), &b.to_lowercase());
    (0.9 * of_words + 0.1 * of_letters).max(of_letters)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// For each old name, the new one that stands for it, or `-`. A `_` is a blank column.
    fn paired(old: &str, new: &str, periods: Periods) -> String {
        let named = |name: &str| Named {
            name: name.replace('_', ""),
            is_blank: name == "_",
        };
        let [was, now] = [old, new].map(|names| Vec::from_iter(names.split(',').map(named)));
        let (pairing, names) = (
            Pairing::of(&was, &now, periods),
            Vec::from_iter(new.split(',')),
        );
        let found = pairing.new_for.iter();
        Vec::from_iter(found.map(|it| it.map_or("-", |it| names[it]))).join(",")
    }

    #[test]
    fn names_come_before_places() {
        for (old, new, found) in [
            ("k,Qty,Cost", "COST*,k,Qty", "k,Qty,COST*"),
            ("k,Qty,Cost", "k,Units,Cost", "k,Units,Cost"),
            ("k,Qty,Cost", "k,Cost", "k,-,Cost"),
            ("k,Net sum,x", "k,Tax,Gross sum,x", "k,Gross sum,x"),
            ("k,_,x", "k,New,x", "k,-,x"),
            ("k,,x", "_,k,Note,,x", "k,,x"),
        ] {
            assert_eq!(paired(old, new, Periods::Fixed), found);
        }
    }

    #[test]
    fn periods_roll_on_only_if_that_is_asked_for() {
        let (old, new) = ("k,2025,2026", "k,2026,2027");
        assert_eq!(paired(old, new, Periods::Rolling), new);
        assert_eq!(paired(old, new, Periods::Fixed), "k,-,2026");
        assert_eq!(paired(old, "k,2026,2025", Periods::Rolling), old);
    }

    #[test]
    fn marks_and_punctuation_make_no_other_name() {
        for (a, b) in [
            ("Arson", "ARSON3"),
            ("Larceny- theft", "Larceny theft2, 3"),
            ("Rape (revised)1", "Rape, revised*"),
            ("Total (3)", "total [a]"),
            ("Qty", "Qty¹"),
            ("Sales", "Sales 2/"),
            ("Jobs [note 2]", "Jobs [Note 13]"),
            ("Stays / Number", "Stays 2) / Number"),
        ] {
            assert_eq!(bare(a), bare(b));
        }
        for (a, b) in [
            ("Change", "Change %"),
            ("Line 1", "Line 2"),
            ("<5", ">5"),
            ("Age (under 5)", "Age (under 6)"),
        ] {
            assert_ne!(bare(a), bare(b));
        }
    }
}
