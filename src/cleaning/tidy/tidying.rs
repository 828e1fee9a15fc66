//! What comes of a `tidy`: its steps, and what it has to say.

use super::purpose::Purpose;
use crate::base::doubt::Doubt;
use crate::edits::Tried;

#[derive(Default)]
pub(crate) struct Tidying {
    pub(crate) steps: Vec<TidyStep>,
    /// Why the steps may give a wrong table.
    pub(crate) doubts: Vec<Doubt>,
    /// Whether the doubts must be settled first even at the prompt, where the user is looking.
    pub(crate) is_held_back: bool,
    /// What is only worth knowing.
    pub(crate) remarks: Vec<String>,
    /// What a plain `tidy` leaves to the user.
    pub(crate) offers: Offers,
}

pub(crate) struct TidyStep {
    pub(crate) tried: Tried,
    pub(crate) purpose: Purpose,
}

#[derive(Default, Clone)]
pub(crate) struct Offers {
    /// They can be typed one after another. The first has the number 1.
    pub(crate) list: Vec<Offer>,
    /// What was seen and has no command that is sure to be right.
    pub(crate) remarks: Vec<String>,
}

#[derive(Clone, Default)]
pub(crate) struct Offer {
    /// What it is about, such as `totals`. `apply` knows an offer again by this when the table has changed.
    pub(crate) subject: String,
    pub(crate) reason: String,
    pub(crate) command: String,
    /// The rows that it concerns, in order; none if it concerns whole columns.
    pub(crate) rows: Vec<u32>,
    /// The columns that it concerns, in order; none if it concerns whole rows.
    pub(crate) cols: Vec<u32>,
}
