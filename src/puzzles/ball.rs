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
