//! Plain lists: `merges`, `find` and the throws of the ball game.

use super::Page;
use super::text::pad;
use crate::ball::Game;
use crate::phrase::thousands;
use crate::table::{Cell, Shape, TextId, Value};

const NARROW: &str = "a RANGE narrows the list";
/// The most throws that a trace lists one by one.
const MOST_THROWS: u64 = 10_000;

impl Page<'_> {
    pub(super) fn merges(&mut self, merges: &[(Value, Shape)]) {
        let shown = merges.iter().take(self.look.detail().most);
        let rows = shown
            .map(|(value, shape)| (self.fit(&shape.to_string(), 30), *value))
            .collect();
        self.places_and_values(rows, merges.len() as u64, "nothing is merged there");
    }

    pub(super) fn found(&mut self, first: &[(Cell, TextId)], total: u64) {
        let rows = first
            .iter()
            .map(|&(cell, text)| (cell.to_string(), Some(text)))
            .collect();
        self.places_and_values(rows, total, "no cell contains that text");
    }

    fn places_and_values(&mut self, rows: Vec<(String, Value)>, total: u64, if_none: &str) {
        if total == 0 {
            self.remark(if_none);
        }
        let columns = rows
            .iter()
            .map(|(place, _)| place.len())
            .max()
            .unwrap_or(0)
            .min(24);
        rows.iter().for_each(|(place, value)| {
            self.line(format!("{}  {}", pad(place, columns), self.value(*value)))
        });
        self.left_out(total, rows.len(), NARROW);
    }
}

/// The answer on a line of its own, after the throws if they were asked for.
pub(crate) fn ball(game: &Game) -> String {
    let thrower = |throw: u64| {
        crate::ball(&game.players, throw)
            .map(i64::to_string)
            .unwrap_or_default()
    };
    // Who catches a throw makes the next one, which is the same as a round earlier.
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
