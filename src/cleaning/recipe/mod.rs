//! Recipes: the edits in effect since the last import, as a script for another edition of the file.
//!
//! The plain recipe is the edits as they were typed. The checked one gives the right table from
//! another edition, or stops:
//!
//! ```text
//! script/    its lines, and what each does to an edition
//! write/     finding those lines for a session's own edits
//! checked    putting them together with the lines that the session took over from an older one
//! edits      the edits of a session, as they are understood today
//! ```

mod checked;
mod edits;
mod script;
mod write;

pub(crate) use edits::Recipe;
pub(crate) use script::{Carry, Edition, Made, RecipeEntry, Stop, TidyFit, Tools, allowances};
