//! The totals that are settled before any other is sought, so that no sum by chance gets in their way.

use super::{
    BOTH_WAYS, Direction, Found, MOST_TRIED_FREELY, NAMED_DIGITS, Search, is_plain, weigh,
};
use crate::reading::sums::members::{Fit, Members};

#[derive(Clone, Copy, PartialEq)]
enum Early {
    /// Those with a word for a total. Where 250, 250, 500 and 500 make a `Total` of 1500, the first 500
    /// is then not taken for the sum of the two before it.
    Named,
    /// Also those with two equal parts side by side, of which neither is then the total of the other.
    OfEquals,
}

impl Search<'_> {
    pub(super) fn settle_early(&mut self) {
        if self.lines.iter().any(|it| it.label.is_some()) {
            self.settle(Direction::Forwards, Early::Named);
            // Where totals follow their parts, `Total income` is not the sum of the costs and the profit below it.
            if self.found.iter().all(Option::is_none) {
                self.settle(Direction::Backwards, Early::Named);
            }
        }
        if self.lines.len() <= MOST_TRIED_FREELY {
            BOTH_WAYS
                .into_iter()
                .for_each(|direction| self.settle(direction, Early::OfEquals));
        }
    }

    /// Finds those totals of an `early` kind that are the exact sum of their own section.
    fn settle(&mut self, direction: Direction, early: Early) {
        let mut members = Members::new(self.precisions);
        for index in self.indexes(direction) {
            if self.enter(index, direction, &mut members) {
                continue;
            }
            let (line, own) = (self.lines[index], self.amounts(index));
            let is_sure = |fit: &Fit| match early {
                Early::Named => line.label.is_some() && fit.digits >= NAMED_DIGITS,
                Early::OfEquals => {
                    !line.is_data
                        && self.counted[index].is_none()
                        && weigh(*fit, line, false) >= self.needed()
                }
            };
            // Sales are no total of the costs and the profit below them.
            let has_result = |fit: &Fit| {
                direction == Direction::Backwards
                    && members.lines[fit.start..]
                        .iter()
                        .any(|it| self.lines[it.0].names_a_result)
            };
            let Some(fit) = members
                .section_fit(own)
                .filter(|it| is_sure(it) && !has_result(it))
            else {
                match line.label {
                    Some(_) => members.start_section(),
                    None => members.push(index, own, false),
                }
                continue;
            };
            let parts = members.replace(fit.start, index, own);
            let are_equal = |pair: &[usize]| self.amounts(pair[0]) == self.amounts(pair[1]);
            // Any other sum only ends its section here, and is weighed later.
            if early == Early::Named || parts.windows(2).any(are_equal) {
                for &part in &parts {
                    self.counted[part] = Some(index);
                }
                let is_plain = is_plain(fit, line, self.needed());
                self.found[index] = Some(Found {
                    is_plain,
                    ..Found::sum_of(parts)
                });
            }
        }
    }
}
