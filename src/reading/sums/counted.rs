//! Which total counts each line. A total counts nothing twice, so a line that it counts beside some
//! others is no sum of those, however well the figures happen to fit.

use std::iter::successors;

use foldhash::{HashMap, HashSet};

use crate::reading::block::{Arithmetic, Evidence, Total};
use crate::table::Span;
use crate::values::TotalLabel;

/// No more totals of totals are followed. Two that are equal may each count the other.
const LONGEST_CHAIN: usize = 12;

/// Each line with the total that has it for a part.
pub(super) struct Counted(HashMap<u32, Whole>);

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Whole {
    pub(super) line: u32,
    /// Whether it is called a total, and its parts are sure.
    is_named: bool,
}

impl Counted {
    /// It goes by those `totals` that add up without a fault. Of two that share a part, one that
    /// is called a total is believed, and else the one with more parts.
    pub(super) fn by(totals: &[Total]) -> Counted {
        let mut proved = Vec::new();
        for total in totals.iter().filter(|it| it.misfits.is_empty()) {
            if (total.evidence, total.arithmetic) == (Evidence::AddsUp, Arithmetic::Sum) {
                let is_named = total.has_sure_parts && TotalLabel::of(&total.label).is_some();
                proved.push((is_named, Span::each(&total.parts), total.line));
            }
        }
        proved.sort_by_key(|(is_named, parts, _)| (*is_named, parts.len()));
        let mut wholes = HashMap::default();
        for (is_named, parts, line) in proved.into_iter().rev() {
            if parts.iter().any(|part| wholes.contains_key(part)) {
                continue;
            }
            wholes.extend(
                parts
                    .into_iter()
                    .map(|part| (part, Whole { line, is_named })),
            );
        }
        Counted(wholes)
    }

    /// The total that counts `line`, the one that counts that, and so on.
    pub(super) fn wholes(&self, line: u32) -> impl Iterator<Item = Whole> {
        let whole = |line: u32| self.0.get(&line).copied();
        successors(whole(line), move |it| whole(it.line)).take(LONGEST_CHAIN)
    }

    /// Whether a total that is called one counts both `line` and some of these `parts`. Only the last
    /// line of each span is looked at.
    pub(super) fn is_beside(&self, line: u32, parts: &[Span]) -> bool {
        let others = |part: &Span| self.wholes(part.last).take_while(|it| it.line != line);
        let mut named = parts.iter().flat_map(others).filter(|it| it.is_named);
        named.any(|whole| self.wholes(line).any(|it| it == whole))
    }
}

/// Takes out the sums that fit only by chance. That is not said of `parents`, with rows nested under them.
pub(super) fn drop_chance(totals: &mut Vec<Total>, parents: &HashSet<u32>) {
    if totals.len() > 1 {
        let counted = Counted::by(totals);
        totals.retain(|it| {
            it.is_told
                || parents.contains(&it.line)
                || it.arithmetic == Arithmetic::Mean
                || !counted.is_beside(it.line, &it.parts)
        });
    }
}
