//! Writing the checked recipe of some edits: each is said by content where a rule picks just the
//! same cells, and checked for what the rule cannot know.
//!
//! ```text
//! step, head, arrange   the edits with their tables; where the header is; a better order for them
//! needs, opening        what the result needs of each column; `fit title` and `fit header`
//! stage, one_step       going through the steps, and handing each to one of these:
//!   rows/, columns        lines that were pointed at, and rules for rows that were typed
//!   places                any other edit, by rewriting its places
//!   runs, by_hand         one fix that was made cell by cell; an edit that no rule explains
//! result                the checks of the result
//! writer, names         the lines so far, with the table that they have made
//! ```
//!
//! A rule is only a guess until it has been tried on the session's own table, and a check is
//! written only if that table passes it.

mod arrange;
mod by_hand;
mod columns;
mod head;
mod names;
mod needs;
mod one_step;
mod opening;
mod places;
mod result;
mod rows;
mod runs;
mod stage;
mod step;
mod writer;

pub(super) use stage::{Scope, rules_for_earlier, write};
pub(super) use step::{Step, are_same};
