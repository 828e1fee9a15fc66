//! The two puzzles that the program grew from.

pub(crate) mod ball;
pub(crate) mod solve;
