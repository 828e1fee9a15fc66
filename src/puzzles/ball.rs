//! The ball game.

use crate::base::error::{Error, Result};

/// The ball game: `players` stand in a circle, the first one throws, and each throw skips one
/// player. Returns who makes throw number `throw`, counted from 1, in constant time.
///
/// ```
/// assert_eq!(cellog::ball(&[1, 2, 3, 4], 2)?, &3);
/// assert_eq!(cellog::ball(&["Ana", "Bo", "Cy"], 3)?, &"Bo");
/// # Ok::<(), cellog::Error>(())
/// ```
///
/// # Errors
///
/// If there are no players, or `throw` is 0.
pub fn ball<T>(players: &[T], throw: u64) -> Result<&T> {
    let earlier = throw
        .checked_sub(1)
        .ok_or_else(|| Error::new("throws count from 1, so K cannot be 0"))?;
    let place = (u128::from(earlier) * 2).checked_rem(players.len() as u128);
    place
        .map(|place| &players[place as usize])
        .ok_or_else(|| Error::new("the ball game needs at least one player"))
}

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
        let throw = throw.parse().map_err(|_| {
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
            throw,
            trace: !flags.is_empty(),
        };
        ball(&game.players, game.throw).map_err(usage)?;
        Ok(game)
    }
}
