//! The pieces that commands are made of: words, places, tests and conditions, and the signature that
//! says which of them a command takes. Each piece parses, spells itself back, and is worked out
//! against a table only when it is used.

mod arguments;
mod condition;
mod expression;
mod header;
mod lines;
mod partial;
mod quality;
mod range;
mod signature;
mod test;
mod words;

pub(crate) use arguments::Arguments;
pub(crate) use condition::{Clause, Condition, Matches};
pub(crate) use expression::{Aspect, Case, Expression, FUNCTIONS, Fact, Node, Operator};
pub(crate) use header::{Header, Letters, UNNAMED, bracketed, headers, loosely, unnamed_columns};
pub(crate) use lines::{Line, Lines};
pub(crate) use partial::{Progression, last_word};
pub(crate) use range::{Extent, Extents, Range};
pub(crate) use signature::{Flag, Kind, Part, Signature, Topic, parts};
pub(crate) use test::{SIGNS, Test, compile, pattern_doubt};
pub(crate) use words::{Word, Words, spell_name, spell_pattern, spell_value};
