//! The lines that are called a total, and that no digits have proved to be one.

use super::{BOTH_WAYS, Candidate, Direction, Found, Search};
use crate::reading::sums::members::Members;
use crate::values::TotalLabel;

impl Search<'_> {
    /// Finds the subtotals of groups with no rows, or only zeros. `Total Wine` may be a shop that sold
    /// nothing, so such a label counts only where other totals are worded so too, and only in a row
    /// that lacks the labels of an item.
    pub(super) fn find_empty(&mut self) {
        let is_usual = self
            .sure()
            .any(|it| self.lines[it.0].label == Some(TotalLabel::Mentions));
        let are_above = self
            .sure()
            .any(|(index, it)| index > 0 && it.parts.first() > Some(&index));
        let mut own_total = vec![None; self.lines.len()];
        for (index, line) in self.lines.iter().enumerate() {
            let is_called_so = line.label > Some(TotalLabel::Mentions)
                || (line.label.is_some() && is_usual && !line.gains_labels);
            let is_zero = |index: usize| self.amounts(index).iter().all(|&it| it == 0);
            if !is_called_so || !is_zero(index) || self.found[index].is_some() {
                continue;
            }
            let has_no_rows = line.opens_section || self.found[index.saturating_sub(1)].is_some();
            let is_item = |&other: &usize| self.lines[other].label.is_none() && is_zero(other);
            let parts = match are_above {
                true => Vec::from_iter((index + 1..self.lines.len()).take_while(is_item)),
                false if has_no_rows => Vec::new(),
                false => Vec::from_iter((0..index).rev().take_while(is_item)),
            };
            // The zeros must be the whole group. A total of 0 under the rows 3.5 and 0 does not add up.
            let is_whole_group = parts.last().is_some_and(|&far| {
                let beyond = if are_above {
                    far + 1
                } else {
                    far.wrapping_sub(1)
                };
                let is_total = |it: &Candidate| it.label.is_some() || self.found[beyond].is_some();
                self.lines.get(beyond).is_none_or(is_total)
                    || self.lines[far.max(beyond)].opens_section
            });
            if is_whole_group || (has_no_rows && parts.is_empty()) {
                parts.iter().for_each(|&part| own_total[part] = Some(index));
                self.found[index] = Some(Found::sum_of(parts));
            }
        }
        // A wider total may have taken those zeros in.
        for (index, found) in self.found.iter_mut().enumerate() {
            let is_its_own = |&part: &usize| own_total[part].is_none_or(|it| it == index);
            found.iter_mut().for_each(|it| it.parts.retain(is_its_own));
        }
    }

    /// Gives each line that is called a total, and does not add up, the lines that it should: those
    /// of its section before it, or else after it. One that only has the word must be as large as
    /// they are, and `Total Wine` is data if a total adds it up with the others.
    pub(super) fn place_the_named(&mut self) {
        let wholes = self.wholes();
        for (found, whole) in self.found.iter_mut().zip(&wholes) {
            found.take_if(|found| whole.is_some() && !found.is_sure);
        }
        if self.lines.iter().all(|line| line.label.is_none()) {
            return;
        }
        for direction in BOTH_WAYS {
            let mut members = Members::new(self.precisions);
            for (step, index) in self.indexes(direction).enumerate() {
                if self.enter(index, direction, &mut members) {
                    continue;
                }
                let (line, own) = (self.lines[index], self.amounts(index));
                let Some(label) = line.label.filter(|_| wholes[index].is_none()) else {
                    members.push(index, own, false);
                    continue;
                };
                let is_section_empty = members.section_start() == members.lines.len();
                let is_last = step + 1 == self.lines.len();
                let start = if is_section_empty && is_last {
                    0
                } else {
                    members.section_start()
                };
                let count = members.lines.len() - start;
                let is_called_so = label > TotalLabel::Mentions;
                if (is_called_so && (count > 0 || direction == Direction::Backwards))
                    || (count > 1 && members.are_all_below(own, start))
                {
                    let is_sure = is_called_so || line.stands_out || is_last;
                    let parts = members.replace(start, index, own);
                    self.found[index] = Some(Found {
                        fits: false,
                        is_sure,
                        ..Found::sum_of(parts)
                    });
                } else if !is_called_so {
                    members.push(index, own, false);
                }
            }
        }
    }
}
