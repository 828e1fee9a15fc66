//! Plain lists: `merges`, `find` and the throws of the ball game.

use super::Page;
use crate::base::phrase::{count, thousands};
use crate::base::text::pad;
use crate::command::Game;
use crate::session::{MergeList, TableSearch};

/// The most throws that a trace lists one by one.
const MOST_THROWS: u64 = 10_000;
/// Values are lined up only as far as this column.
const WIDEST_PLACE: usize = 24;

impl Page<'_> {
    pub(super) fn merges(&mut self, merges: &MergeList) {
        let mut is_empty = true;
        for band in merges.bands() {
            is_empty &= band.is_empty();
            let widths = band.iter().map(|(_, shape)| shape.to_string().len());
            let columns = widths.max().unwrap_or(0).min(WIDEST_PLACE);
            for (value, shape) in band {
                self.line(format!(
                    "{}  {}",
                    pad(&shape.to_string(), columns),
                    self.value(value)
                ));
                if self.is_cut_off() {
                    return;
                }
            }
        }
        if is_empty {
            self.remark("nothing is merged there");
        }
    }

    pub(super) fn found(&mut self, search: &TableSearch) {
        self.announce(search.count, "cell", "no cell contains that text");
        let columns = search.widest_address();
        for (cell, text) in search.cells() {
            self.line(format!(
                "{}  {}",
                pad(&cell.to_string(), columns),
                self.value(Some(text))
            ));
            if self.is_cut_off() {
                break;
            }
        }
    }

    /// Tells a person that a list is empty, or how long it is if that cannot be seen at once.
    pub(super) fn announce(&mut self, total: u64, noun: &str, if_none: &str) {
        if total == 0 && !self.is_cut_off() {
            self.remark(if_none);
        } else if total > self.medium.detail().most as u64 {
            self.remark(format!("{}:", count(total, noun)));
        }
    }
}

/// The answer on a line of its own, after the throws if they were asked for.
pub(crate) fn ball(game: &Game) -> String {
    let thrower = |throw: u64| {
        crate::puzzles::ball::ball(&game.players, throw)
            .map(i64::to_string)
            .unwrap_or_default()
    };
    // Whoever catches a throw makes the next one. The throwers repeat after as many throws as there are
    // players, so the remainder is taken first, and the largest K does not overflow.
    let catcher = |throw: u64| thrower(throw % game.players.len() as u64 + 1);
    let traced = |throw: u64| format!("throw {throw}: {} -> {}\n", thrower(throw), catcher(throw));
    let mut out = String::new();
    if game.trace {
        out.extend((1..game.throw.min(MOST_THROWS)).map(traced));
        if game.throw > MOST_THROWS {
            out += &format!(
                "… and {} more, round and round\n",
                thousands(game.throw - MOST_THROWS)
            );
        }
        out += &traced(game.throw);
    }
    out + &thrower(game.throw) + "\n"
}
