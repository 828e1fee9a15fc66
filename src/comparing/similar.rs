//! Matching the rows that differ: which old row has become which new one?
//!
//! Trying every pair would take the square of the rows. So a pair is tried only if both rows have
//! the same *signature* of some kind: the same key, the same value in a column that has many, or the
//! same values in all columns but one. The best pairs are taken first.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::fingerprint::{BLANK, ColumnPair, Fingerprints, Lens, term};
use crate::base::progress::{Interrupted, Progress};

/// The likeness of two equal rows. Two with no more than half of it are not the same row, unless
/// the columns that tell rows apart agree.
const EQUAL: u32 = 1000;
const HALF: u32 = EQUAL / 2;
const NEARLY_HALF: u32 = EQUAL * 9 / 20;
/// If more old rows than this have one signature, each new row is tried with just the next of them.
const MOST_TRIED: u32 = 4;
/// So many columns at most give signatures of their own.
const MOST_SIGNING: usize = 16;
/// So many at most tell the rows apart.
const LONGEST_IDENTITY: usize = 8;
/// A label further right is rather a remark than a code, even if it differs in each row.
const FIRST_LABELS: usize = 3;

/// The fingerprints of some rows of a body, in the paired columns.
pub(super) struct RowPrints {
    /// Of the rows in the body, ascending.
    pub(super) indexes: Vec<u32>,
    width: usize,
    /// Row by row.
    prints: Vec<u64>,
}

impl RowPrints {
    pub(super) fn of(
        prints: &mut Fingerprints,
        body: &[u32],
        indexes: Vec<u32>,
        lenses: impl ExactSizeIterator<Item = Lens>,
    ) -> RowPrints {
        let (width, rows) = (
            lenses.len(),
            Vec::from_iter(indexes.iter().map(|&it| body[it as usize])),
        );
        let mut all = vec![BLANK; rows.len() * width];
        for (column, lens) in lenses.enumerate() {
            prints.visit(lens, &rows, |row, print| all[row * width + column] = print);
        }
        RowPrints {
            indexes,
            width,
            prints: all,
        }
    }

    pub(super) fn row(&self, row: usize) -> &[u64] {
        &self.prints[row * self.width..][..self.width]
    }

    fn len(&self) -> usize {
        self.indexes.len()
    }

    fn distinct(&self, columns: &[usize]) -> usize {
        let signatures = (0..self.len()).map(|row| signature(self.row(row), columns));
        signatures.collect::<HashSet<u64>>().len()
    }
}

fn signature(row: &[u64], columns: &[usize]) -> u64 {
    columns.iter().fold(0, |sum, &column| {
        sum.wrapping_add(term(row[column], column))
    })
}

/// What the paired columns are like.
pub(super) struct PairedProfile {
    /// How much it says if two rows agree in each: little for a column of yes and no, most for a name.
    weights: Vec<f32>,
    /// The columns that say which row is which: those of --key, or else the first few that tell nine
    /// rows in ten apart. There may be none.
    pub(super) identity: Vec<usize>,
    labels: Vec<usize>,
    is_keyed: bool,
}

impl PairedProfile {
    pub(super) fn of(samples: &[RowPrints; 2], pairs: &[ColumnPair]) -> PairedProfile {
        let all = Vec::from_iter(0..pairs.len());
        let those = |is_such: fn(&ColumnPair) -> bool| {
            Vec::from_iter(all.iter().copied().filter(|&it| is_such(&pairs[it])))
        };
        let (keys, labels) = (those(|it| it.is_key), those(|it| it.is_label));
        let tells_apart = |columns: &&[usize]| {
            samples
                .iter()
                .all(|it| it.distinct(columns) * 10 >= it.len() * 9)
        };
        // The shortest run of `columns` from their start that tells the rows apart. It is never all the
        // paired columns, since no row could then have changed.
        let first_telling = |columns: &[usize]| {
            let longest = columns.len().min(pairs.len() - 1).min(LONGEST_IDENTITY);
            (1..=longest)
                .map(|count| &columns[..count])
                .find(tells_apart)
                .map(Vec::from)
        };
        let is_keyed = !keys.is_empty();
        let identity = match is_keyed {
            true => keys,
            false => {
                // One label that does it alone is tried first. With a name and a code, a row whose name
                // was corrected is then still known by its code.
                let mut lone_labels = labels.chunks(1).take(FIRST_LABELS);
                let of_labels = lone_labels.find_map(first_telling);
                let of_labels = of_labels.or_else(|| first_telling(&labels));
                let of_all = first_telling(&all);
                let is_id = of_all.as_ref().is_some_and(|it| it.len() == 1);
                let of_all = of_all.filter(|_| is_id || labels.is_empty());
                of_labels.or(of_all).unwrap_or_default()
            }
        };
        let rows = samples[0].len().max(samples[1].len());
        let weight = |&column: &usize| {
            let distinct = samples
                .iter()
                .map(|it| it.distinct(&[column]))
                .max()
                .unwrap_or(0);
            let share = (distinct as f32 + 1.0).ln() / (rows.max(1) as f32 + 1.0).ln();
            let names_rows = pairs[column].is_label || identity.contains(&column);
            if names_rows { 2.0 * share } else { share }
        };
        PairedProfile {
            weights: all.iter().map(weight).collect(),
            identity,
            labels,
            is_keyed,
        }
    }

    /// From 0 to [`EQUAL`]. A column in which both are blank does not count.
    fn likeness(&self, old: &[u64], new: &[u64]) -> u32 {
        let (mut shared, mut all) = (0.0, f32::MIN_POSITIVE);
        for ((&old, &new), weight) in old.iter().zip(new).zip(&self.weights) {
            if old != BLANK || new != BLANK {
                all += weight;
                shared += if old == new { *weight } else { 0.0 };
            }
        }
        (shared / all * EQUAL as f32).round() as u32
    }
}

fn agree(old: &[u64], new: &[u64], columns: &[usize]) -> bool {
    columns.iter().all(|&it| old[it] == new[it]) && columns.iter().any(|&it| old[it] != BLANK)
}

/// Pairs of an old row and a new one, by their places in `left`. `follows` says whether the rows
/// before two rows of the bodies are equal and matched.
pub(super) fn match_similar(
    left: &[RowPrints; 2],
    profile: &PairedProfile,
    follows: &dyn Fn(u32, u32) -> bool,
    progress: &Progress,
) -> Result<Vec<(usize, usize)>, Interrupted> {
    let mut search = SimilarSearch {
        left,
        profile,
        new_for: vec![None; left[0].len()],
        is_new_free: vec![true; left[1].len()],
        candidates: Vec::new(),
        last_tried: vec![u32::MAX; left[1].len()],
    };
    let (identity, width) = (&profile.identity[..], profile.weights.len());
    if !identity.is_empty() {
        search.by_signature(
            |row| signature(row, identity),
            |search, old, new, is_alone| {
                // Most changed rows are settled here, and are not looked at again.
                match is_alone && search.likeness(old, new) > HALF {
                    true => search.join(old, new),
                    false => search.propose(old, new),
                }
            },
        );
    }
    let key = if profile.is_keyed { identity } else { &[] };
    let all = Vec::from_iter(0..width);
    let mut signing = all.clone();
    signing.sort_by(|&a, &b| profile.weights[b].total_cmp(&profile.weights[a]));
    for &column in signing
        .iter()
        .filter(|it| !key.contains(it))
        .take(MOST_SIGNING)
    {
        progress.check()?;
        let propose = |search: &mut SimilarSearch, old, new, _| search.propose(old, new);
        search.by_signature(
            |row| signature(row, key).wrapping_add(term(row[column], column)),
            propose,
        );
        if (3..=MOST_SIGNING).contains(&width) {
            search.by_signature(
                |row| signature(row, &all).wrapping_sub(term(row[column], column)),
                propose,
            );
        }
    }
    search.take_the_best();
    match profile.is_keyed {
        true => search.join_in_order(key),
        false => search.join_in_place(follows),
    }
    let pairs = search.new_for.into_iter().enumerate();
    Ok(pairs
        .filter_map(|(old, new)| Some((old, new? as usize)))
        .collect())
}

struct SimilarSearch<'a> {
    left: &'a [RowPrints; 2],
    profile: &'a PairedProfile,
    new_for: Vec<Option<u32>>,
    is_new_free: Vec<bool>,
    /// The likeness, the old row and the new.
    candidates: Vec<(u32, u32, u32)>,
    /// For each new row, the old one that it was last tried with. Most signatures find the same.
    last_tried: Vec<u32>,
}

/// The free old rows with one signature, of which each leads to the next.
struct Chain {
    first: Option<u32>,
    count: u32,
}

impl SimilarSearch<'_> {
    fn likeness(&self, old: usize, new: usize) -> u32 {
        self.profile
            .likeness(self.left[0].row(old), self.left[1].row(new))
    }

    fn join(&mut self, old: usize, new: usize) {
        if self.new_for[old].is_none() && self.is_new_free[new] {
            (self.new_for[old], self.is_new_free[new]) = (Some(new as u32), false);
        }
    }

    fn propose(&mut self, old: usize, new: usize) {
        if std::mem::replace(&mut self.last_tried[new], old as u32) == old as u32 {
            return;
        }
        let likeness = self.likeness(old, new);
        let is_same = agree(
            self.left[0].row(old),
            self.left[1].row(new),
            &self.profile.identity,
        );
        // Labels weigh double, so a row with only its label corrected may fall just short of a half.
        let cells = self.left[0].row(old).iter().zip(self.left[1].row(new));
        let is_mended = cells.len() > 2
            && likeness >= NEARLY_HALF
            && cells.filter(|(a, b)| a != b).count() == 1;
        if likeness > HALF || is_same || is_mended {
            let floor = if self.profile.is_keyed { 0 } else { HALF };
            self.candidates
                .push((likeness.max(floor), old as u32, new as u32));
        }
    }

    fn chains(&self, sign: impl Fn(&[u64]) -> u64) -> (HashMap<u64, Chain>, Vec<Option<u32>>) {
        let (mut chains, mut next) = (HashMap::default(), vec![None; self.new_for.len()]);
        for old in (0..next.len())
            .rev()
            .filter(|&old| self.new_for[old].is_none())
        {
            let chain = chains.entry(sign(self.left[0].row(old))).or_insert(Chain {
                first: None,
                count: 0,
            });
            next[old] = chain.first.replace(old as u32);
            chain.count += 1;
        }
        (chains, next)
    }

    /// Shows `visit` the pairs of free rows that have one signature, and whether no other old row has it.
    fn by_signature(
        &mut self,
        sign: impl Fn(&[u64]) -> u64,
        visit: impl Fn(&mut Self, usize, usize, bool),
    ) {
        if !self.is_new_free.contains(&true) {
            return;
        }
        let (mut chains, next) = self.chains(&sign);
        for new in 0..self.is_new_free.len() {
            let signed = self.is_new_free[new].then(|| sign(self.left[1].row(new)));
            let Some(chain) = signed.and_then(|it| chains.get_mut(&it)) else {
                continue;
            };
            let mut tried = chain.first;
            while let Some(old) = tried.map(|it| it as usize) {
                visit(self, old, new, chain.count == 1);
                tried = next[old];
                if chain.count > MOST_TRIED {
                    chain.first = tried.take();
                }
            }
        }
    }

    /// Of two pairs that are as alike, the one whose rows stand nearer to each other is better.
    fn take_the_best(&mut self) {
        let (mut candidates, [old_rows, new_rows]) =
            (std::mem::take(&mut self.candidates), self.left);
        let distance = |old: u32, new: u32| {
            old_rows.indexes[old as usize].abs_diff(new_rows.indexes[new as usize])
        };
        candidates.sort_unstable_by_key(|&(likeness, old, new)| {
            (Reverse(likeness), distance(old, new), old, new)
        });
        for (_, old, new) in candidates {
            self.join(old as usize, new as usize);
        }
    }

    /// Rows with one key are the same row, however little else they share.
    fn join_in_order(&mut self, key: &[usize]) {
        let (mut chains, next) = self.chains(|row| signature(row, key));
        for new in 0..self.is_new_free.len() {
            let chain = chains.get_mut(&signature(self.left[1].row(new), key));
            if let Some(chain) = chain.filter(|_| self.is_new_free[new])
                && let Some(old) = chain.first
            {
                chain.first = next[old as usize];
                self.join(old as usize, new);
            }
        }
    }

    /// A row that stands in the place of one with the same labels is that row, even if other rows
    /// have those labels too, as `Total` or `Female` may. Without labels, it must share some value.
    fn join_in_place(&mut self, follows: &dyn Fn(u32, u32) -> bool) {
        let [old_rows, new_rows] = self.left;
        let (labels, mut new) = (&self.profile.labels, 0);
        for old in 0..old_rows.len() {
            if let Some(partner) = self.new_for[old] {
                new = partner as usize + 1;
                continue;
            }
            let is_next = |rows: &RowPrints, at: usize| {
                at > 0 && rows.indexes[at - 1] + 1 == rows.indexes[at]
            };
            let is_in_place = |&at: &usize| {
                let follows_similar = is_next(old_rows, old)
                    && is_next(new_rows, at)
                    && self.new_for[old - 1] == Some(at as u32 - 1);
                self.is_new_free[at]
                    && (follows_similar || follows(old_rows.indexes[old], new_rows.indexes[at]))
            };
            const NEAR: usize = 32;
            let Some(at) = (new..new_rows.len().min(new + NEAR)).find(is_in_place) else {
                continue;
            };
            let is_same = match labels.is_empty() {
                true => self.profile.identity.is_empty() && self.likeness(old, at) > 0,
                false => agree(old_rows.row(old), new_rows.row(at), labels),
            };
            if is_same {
                self.join(old, at);
            }
            new = at + usize::from(is_same);
        }
    }
}
