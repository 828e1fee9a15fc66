//! The learned part of the reading: signs, their weights, and the best sequence of states.
//!
//! A sign is a short word for something that can be seen, such as `width=1` or `colon`. It is looked
//! up in a context, such as `row.above` for the signs of the row above, and has a weight there for
//! each state. A state's score is the sum of those weights. The scores are logarithms of odds, so a
//! margin of 1 means that one reading is about three times as likely as the next.
//!
//! `training/` makes `weights.tsv`, as docs/internals/training.md describes.

use std::fmt::{Display, Write};
use std::path::Path;
use std::sync::LazyLock;

use foldhash::HashMap;

use crate::base::error::{Error, Result};

/// No model has more states than this.
pub(super) const STATES: usize = 6;
/// The score of what a correction rules out.
const RULED_OUT: f64 = -10_000.0;
/// The score of a state that cannot follow the one before it. A correction may still force it.
pub(super) const OUT_OF_ORDER: f64 = -100.0;

pub(super) type Scores = [f64; STATES];

#[derive(Clone)]
pub(super) struct Signs(Vec<String>);

impl Default for Signs {
    /// One sign always holds, so that a context has a weight of its own.
    fn default() -> Signs {
        Signs(vec!["any".into()])
    }
}

/// Those of a row or a column that is not there.
pub(super) static NO_SIGNS: Signs = Signs(Vec::new());

impl Signs {
    pub(super) fn flag(&mut self, name: impl Display, holds: bool) {
        if holds {
            self.0.push(name.to_string());
        }
    }

    pub(super) fn value(&mut self, name: impl Display, value: impl Display) {
        self.0.push(format!("{name}={value}"));
    }

    /// Counts that are about the same make one sign: 0, 1, 2, 3, 4 to 7, 8 to 15, and so on.
    pub(super) fn count(&mut self, name: impl Display, count: usize, most: usize) {
        match count.min(most) {
            small @ ..4 => self.value(name, small),
            large => self.value(name, 1 << large.ilog2()),
        }
    }

    /// There is no sign for a share of nothing.
    pub(super) fn share(&mut self, name: impl Display, part: usize, whole: usize) {
        let share = match part {
            0 => return,
            _ if part >= whole => "all",
            _ if part * 4 >= whole * 3 => "most",
            _ if part * 5 >= whole * 2 => "half",
            _ => "few",
        };
        self.value(name, share);
    }

    pub(super) fn share_of<T>(&mut self, name: impl Display, all: &[T], test: impl Fn(&T) -> bool) {
        self.share(name, all.iter().filter(|it| test(it)).count(), all.len());
    }
}

/// What is scored: the signs of a row, a column or a choice, each set with its context.
pub(super) type Contexts<'a> = [(&'a str, &'a Signs)];

/// The line that `reading --signs` prints for the trainer.
pub(super) fn traced(subject: impl Display, contexts: &Contexts) -> String {
    let mut line = subject.to_string();
    for (context, signs) in contexts {
        for sign in &signs.0 {
            let _ = write!(line, "\t{context} {sign}");
        }
    }
    line + "\n"
}

/// By context, and then by sign.
pub(super) struct Weights(HashMap<String, HashMap<String, Scores>>);

static WEIGHTS: LazyLock<Result<Weights>> = LazyLock::new(|| {
    // Cross-validation runs the program with weights that have not seen the sheet.
    let Some(path) = std::env::var_os("CELLOG_WEIGHTS") else {
        return Weights::parse(include_str!("weights.tsv"));
    };
    let text = std::fs::read_to_string(&path);
    Weights::parse(&text.map_err(|error| Error::io("read", Path::new(&path), &error))?)
});

impl Weights {
    pub(super) fn get() -> Result<&'static Weights> {
        WEIGHTS.as_ref().map_err(Error::clone)
    }

    /// Each line has a context, a sign, and a weight in hundredths for each state.
    fn parse(text: &str) -> Result<Weights> {
        let mut weights = HashMap::<String, HashMap<String, Scores>>::default();
        for line in text.lines().filter(|line| !line.starts_with('#')) {
            let invalid = || Error::new(format!("this is no line of weights: {line}"));
            let mut fields = line.split('\t');
            let (context, sign) = fields.next().zip(fields.next()).ok_or_else(invalid)?;
            let mut scores = Scores::default();
            for (score, field) in scores.iter_mut().zip(fields) {
                *score = f64::from(field.parse::<i16>().map_err(|_| invalid())?) / 100.0;
            }
            let signs = weights.entry(context.into()).or_default();
            signs.insert(sign.into(), scores);
        }
        Ok(Weights(weights))
    }

    pub(super) fn score(&self, contexts: &Contexts) -> Scores {
        let mut scores = Scores::default();
        for (context, signs) in contexts {
            let Some(known) = self.0.get(*context) else {
                continue;
            };
            for weights in signs.0.iter().filter_map(|sign| known.get(sign)) {
                for (score, weight) in scores.iter_mut().zip(weights) {
                    *score += weight;
                }
            }
        }
        scores
    }

    /// For each of the `states`, the score of each state that follows it.
    pub(super) fn transitions(
        &self,
        context: &str,
        states: &[&str],
        may_follow: impl Fn(usize, usize) -> bool,
    ) -> [Scores; STATES] {
        let mut transitions = [[RULED_OUT; STATES]; STATES];
        for (before, &name) in states.iter().enumerate() {
            let learned = self.score(&[(context, &Signs(vec![name.into()]))]);
            for state in 0..states.len() {
                let penalty = if may_follow(before, state) {
                    0.0
                } else {
                    OUT_OF_ORDER
                };
                transitions[before][state] = learned[state] + penalty;
            }
        }
        transitions
    }
}

/// For each item and state, how much worse the best sequence through that state is than the best of
/// all. So the state to take has a margin of 0. This is Viterbi's algorithm, run from both ends.
pub(super) fn margins(items: &[Scores], transitions: &[Scores; STATES]) -> Vec<Scores> {
    fn best(score: impl Fn(usize) -> f64) -> f64 {
        (0..STATES).map(score).fold(f64::MIN, f64::max)
    }
    let mut through = items.to_vec();
    for index in 1..items.len() {
        let before = through[index - 1];
        for (state, score) in through[index].iter_mut().enumerate() {
            *score += best(|earlier| before[earlier] + transitions[earlier][state]);
        }
    }
    let mut rest = Scores::default();
    for (scores, item) in through.iter_mut().zip(items).rev() {
        let top = best(|state| scores[state] + rest[state]);
        *scores = std::array::from_fn(|state| top - (scores[state] + rest[state]));
        rest = std::array::from_fn(|earlier| {
            best(|state| transitions[earlier][state] + item[state] + rest[state])
        });
    }
    through
}

/// The state with the smallest margin, and the likeliest other one that `is_rival` takes for a rival
/// of it, given the two states and the other's margin.
pub(super) fn likeliest(
    margins: &Scores,
    is_rival: impl Fn(usize, usize, f64) -> bool,
) -> (usize, Option<usize>) {
    let mut states: [usize; STATES] = std::array::from_fn(|state| state);
    states.sort_by(|&a, &b| margins[a].total_cmp(&margins[b]));
    let [best, others @ ..] = states;
    let mut others = others.into_iter();
    (best, others.find(|&it| is_rival(best, it, margins[it])))
}

/// The scores without the states that are not allowed.
pub(super) fn only(scores: Scores, is_allowed: impl Fn(usize) -> bool) -> Scores {
    std::array::from_fn(|it| {
        if is_allowed(it) {
            scores[it]
        } else {
            RULED_OUT
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_margin_is_the_cost_of_the_best_whole_sequence_through_a_state() {
        let two = |a: f64, b: f64| [a, b, RULED_OUT, RULED_OUT, RULED_OUT, RULED_OUT];
        // Changing state costs 2, so the middle item goes with its neighbours, against its own score.
        let mut transitions = [two(0.0, -2.0); STATES];
        transitions[1] = two(-2.0, 0.0);
        let found = margins(&[two(5.0, 0.0), two(0.0, 1.0), two(5.0, 0.0)], &transitions);
        let found: Vec<&[f64]> = found.iter().map(|it| &it[..2]).collect();
        assert_eq!(found, [[0.0, 6.0], [0.0, 3.0], [0.0, 6.0]]);
    }

    #[test]
    fn a_line_that_is_no_weights_is_refused() {
        assert!(Weights::parse("row\tcolon\t12\tx").is_err());
        let mut signs = Signs::default();
        signs.flag("colon", true);
        let weights = Weights::parse("# a remark\nrow\tcolon\t-50\t125").unwrap();
        assert_eq!(weights.score(&[("row", &signs)])[..3], [-0.5, 1.25, 0.0]);
    }
}
