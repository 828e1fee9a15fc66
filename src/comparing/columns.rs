//! Which column of one part stands for which column of the other.
//!
//! Names decide, by the same pairing as in `--like`. A column whose name is gone has been renamed
//! only if its values are still there under another.

use foldhash::{HashMap, HashSet};

use super::fingerprint::{BLANK, ColumnPair, Fingerprints, Lens};
use super::parts::ComparedPart;
use super::rows::{RowMatching, sample};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::pairing::{Named, Pairing, Periods, bare};
use crate::syntax::loosely;

/// If more columns than this are left on a side, only those in each other's place are compared.
const MOST_COMPARED: usize = 64;
/// About how many of a column's distinct values stand for all of them.
const VALUES_COMPARED: usize = 2000;

/// The pairs from the left of the new part, and the rows as they are matched by those.
pub(super) fn match_up(
    prints: &mut [Fingerprints; 2],
    parts: &[ComparedPart; 2],
    keys: &[String],
    progress: &Progress,
) -> Result<(Vec<ColumnPair>, RowMatching)> {
    let named = parts.each_ref().map(|part| {
        let named = |name: &String| Named {
            name: name.clone(),
            is_blank: false,
        };
        Vec::from_iter(part.columns.iter().map(|it| named(&it.name)))
    });
    let pairing = Pairing::of(&named[0], &named[1], Periods::Fixed);
    let paired = pairing
        .new_for
        .iter()
        .enumerate()
        .filter_map(|(old, new)| Some([old, (*new)?]));
    let names = named
        .each_ref()
        .map(|it| Vec::from_iter(it.iter().map(|it| bare(&it.name))));
    // If one of several columns with one name is gone, only the values tell which.
    let mut surplus: HashMap<&str, i32> = HashMap::default();
    for (names, one) in names.iter().zip([1, -1]) {
        names
            .iter()
            .for_each(|name| *surplus.entry(name).or_default() += one);
    }
    let (by_name, by_place): (Vec<_>, Vec<_>) = paired.partition(|&[old, new]| {
        names[0][old] == names[1][new] && surplus[names[0][old].as_str()] == 0
    });
    let mut columns = ColumnMatcher {
        prints,
        parts,
        keys,
        pairs: by_name,
        by_place,
    };

    // Three rounds pair the columns that the names left open. First come those with many distinct
    // values in common. Then the rows are matched, and columns that agree row by row are paired. Last,
    // what is left is paired by name, even where several columns share one.
    let candidates = columns.candidates();
    let scores = columns.shared_values(&candidates);
    columns.take(candidates, scores);
    if columns.pairs.is_empty() {
        columns.pairs = columns.by_place.clone();
    }
    let mut matched = columns.matched(progress)?;
    let candidates = columns.candidates();
    let scores = columns.agreement(&candidates, &matched.1);
    let has_more = columns.take(candidates, scores);
    let are_namesakes =
        |&[old, new]: &[usize; 2]| names[0][old] == names[1][new] && !names[0][old].is_empty();
    let namesakes = Vec::from_iter(columns.candidates().into_iter().filter(are_namesakes));
    let scores = vec![1.0; namesakes.len()];
    if columns.take(namesakes, scores) || has_more {
        matched = columns.matched(progress)?;
    }
    Ok(matched)
}

/// Columns are given by their indexes in the old part and in the new.
struct ColumnMatcher<'a, 'p> {
    prints: &'a mut [Fingerprints<'p>; 2],
    parts: &'a [ComparedPart; 2],
    keys: &'a [String],
    pairs: Vec<[usize; 2]>,
    /// Pairs that have the same position, but whose names differ or are not unique.
    by_place: Vec<[usize; 2]>,
}

impl ColumnMatcher<'_, '_> {
    fn is_free(&self, at: usize, index: usize) -> bool {
        self.pairs.iter().all(|pair| pair[at] != index)
    }

    /// The pairs that could still be made.
    fn candidates(&self) -> Vec<[usize; 2]> {
        let [old, new] = [0, 1].map(|at| {
            let taken: HashSet<usize> = self.pairs.iter().map(|pair| pair[at]).collect();
            Vec::from_iter((0..self.parts[at].columns.len()).filter(|it| !taken.contains(it)))
        });
        if old.len().max(new.len()) > MOST_COMPARED {
            let is_free =
                |[a, b]: &[usize; 2]| old.binary_search(a).is_ok() && new.binary_search(b).is_ok();
            return self.by_place.iter().copied().filter(is_free).collect();
        }
        old.iter()
            .flat_map(|&old| new.iter().map(move |&new| [old, new]))
            .collect()
    }

    /// Takes the best of the candidates, and says whether there was any. Those in each other's place
    /// need half of their values in common, and others nearly all.
    fn take(&mut self, candidates: Vec<[usize; 2]>, scores: Vec<f64>) -> bool {
        let (count, in_place) = (
            self.pairs.len(),
            HashSet::from_iter(self.by_place.iter().copied()),
        );
        let is_enough = |(pair, score): &([usize; 2], f64)| {
            *score >= if in_place.contains(pair) { 0.5 } else { 0.8 }
        };
        let mut scored = Vec::from_iter(candidates.into_iter().zip(scores).filter(is_enough));
        scored.sort_by(|a, b| {
            b.1.total_cmp(&a.1)
                .then(in_place.contains(&b.0).cmp(&in_place.contains(&a.0)))
        });
        for (pair, _) in scored {
            if self.is_free(0, pair[0]) && self.is_free(1, pair[1]) {
                self.pairs.push(pair);
            }
        }
        self.pairs.len() > count
    }

    /// For each candidate, what `compare` makes of what `read` gives for its two columns.
    fn scores<T>(
        &mut self,
        candidates: &[[usize; 2]],
        read: impl Fn(&mut Fingerprints, Lens, usize) -> T,
        compare: impl Fn(&T, &T) -> f64,
    ) -> Vec<f64> {
        let mut known =
            [0, 1].map(|at| Vec::from_iter(self.parts[at].columns.iter().map(|_| None)));
        for (at, &index) in candidates.iter().flat_map(|pair| pair.iter().enumerate()) {
            let (prints, number) = (&mut self.prints[at], self.parts[at].columns[index].number);
            known[at][index]
                .get_or_insert_with(|| read(prints, Lens::alone(prints.side, number), at));
        }
        let score = |&[old, new]: &[usize; 2]| {
            Some(compare(known[0][old].as_ref()?, known[1][new].as_ref()?))
        };
        candidates
            .iter()
            .map(|pair| score(pair).unwrap_or(0.0))
            .collect()
    }

    /// The share of their distinct values that two columns have in common, if most values are distinct.
    fn shared_values(&mut self, candidates: &[[usize; 2]]) -> Vec<f64> {
        let parts = self.parts;
        // Both sides keep the same values: those whose fingerprints this divides.
        let divisor = (parts[0].rows.len() / VALUES_COMPARED + 1) as u64;
        let read = |prints: &mut Fingerprints, lens, at: usize| {
            let mut values = HashSet::default();
            prints.visit(lens, &parts[at].rows, |_, print| {
                values.extend(Some(print).filter(|it| it % divisor == 0 && *it != BLANK))
            });
            let is_telling = values.len() as u64 * divisor * 2 > parts[at].rows.len() as u64;
            if is_telling {
                values
            } else {
                HashSet::default()
            }
        };
        self.scores(candidates, read, |old, new| {
            old.intersection(new).count() as f64 / old.len().max(new.len()).max(1) as f64
        })
    }

    /// The share of the matched rows with a value in which two columns agree.
    fn agreement(&mut self, candidates: &[[usize; 2]], matching: &RowMatching) -> Vec<f64> {
        let (parts, mut rows) = (self.parts, [Vec::new(), Vec::new()]);
        for old in sample(parts[0].rows.len()) {
            if let Some(new) = matching.new_for[old as usize] {
                rows[0].push(parts[0].rows[old as usize]);
                rows[1].push(parts[1].rows[new as usize]);
            }
        }
        let compare = |old: &Vec<u64>, new: &Vec<u64>| {
            let filled = || old.iter().zip(new).filter(|&it| it != (&BLANK, &BLANK));
            match filled().count() {
                0 => 0.5,
                count => filled().filter(|(old, new)| old == new).count() as f64 / count as f64,
            }
        };
        self.scores(
            candidates,
            |prints, lens, at| prints.column(lens, &rows[at]),
            compare,
        )
    }

    fn matched(&mut self, progress: &Progress) -> Result<(Vec<ColumnPair>, RowMatching)> {
        self.pairs.sort_by_key(|pair| pair[1]);
        let (sides, parts) = (self.prints.each_ref().map(|it| it.side), self.parts);
        let columns = |indexes: [usize; 2]| [0, 1].map(|at| &parts[at].columns[indexes[at]]);
        let has_name = |indexes: [usize; 2], name: &str| {
            columns(indexes)
                .iter()
                .any(|it| loosely(&it.name) == loosely(name))
        };
        let key_for = |name: &String| {
            let bare = name.strip_prefix('[').and_then(|it| it.strip_suffix(']'));
            let found = |name: &str| self.pairs.iter().copied().find(|&it| has_name(it, name));
            found(name).or_else(|| found(bare?))
        };
        let keys: Option<Vec<[usize; 2]>> = self.keys.iter().map(key_for).collect();
        let pair = |&indexes: &[usize; 2]| ColumnPair {
            indexes,
            lenses: Lens::pair(sides, columns(indexes).map(|it| it.number)),
            is_label: columns(indexes).iter().any(|it| it.is_label),
            is_key: keys.as_ref().is_some_and(|keys| keys.contains(&indexes)),
        };
        let pairs: Vec<ColumnPair> = self.pairs.iter().map(pair).collect();
        let matching = RowMatching::of(
            self.prints,
            [&parts[0].rows, &parts[1].rows],
            &pairs,
            progress,
        )?;
        Ok((pairs, matching))
    }
}
