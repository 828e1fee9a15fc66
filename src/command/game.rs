//! The arguments of `ball`.

use std::num::NonZeroU64;

use crate::base::error::{Error, Result};

/// A game as it is typed.
pub(crate) struct Game {
    pub(crate) players: Vec<i64>,
    pub(crate) throw: u64,
    pub(crate) trace: bool,
}

impl Game {
    /// Reads `[1, 2, 3] 2`, `1,2,3 2` or `1 2 3 2`, with `--trace` anywhere.
    pub(crate) fn parse(text: &str) -> Result<Game> {
        let usage = |error: Error| {
            error.with_hint("usage: ball NUMBERS K [--trace], as in: ball 1,2,3,4 2")
        };
        let (flags, words): (Vec<&str>, Vec<&str>) =
            text.split_whitespace().partition(|&word| word == "--trace");
        let [ref list @ .., last, throw] = words[..] else {
            return Err(usage(Error::new("ball takes the players and K")));
        };
        if last.ends_with(',') || throw.contains([',', ']']) {
            return Err(usage(Error::new("K is missing after the players")));
        }
        let throw: NonZeroU64 = throw.parse().map_err(|_| {
            usage(Error::new(format!(
                "K is a number from 1 to 2^64-1, not `{throw}`"
            )))
        })?;
        let numbers = list
            .iter()
            .chain([&last])
            .flat_map(|word| word.split([',', '[', ']', '"']))
            .filter(|number| !number.is_empty());
        let player = |number: &str| {
            number
                .parse()
                .map_err(|_| usage(Error::new(format!("`{number}` is not a whole number"))))
        };
        let game = Game {
            players: numbers.map(player).collect::<Result<_>>()?,
            throw: throw.get(),
            trace: !flags.is_empty(),
        };
        if game.players.is_empty() {
            return Err(usage(Error::new("ball takes at least one player")));
        }
        Ok(game)
    }
}
