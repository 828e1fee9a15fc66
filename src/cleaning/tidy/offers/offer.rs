//! An offer, and the list of them.

#[derive(Default, Clone)]
pub(crate) struct Offers {
    /// The first has the number 1.
    pub(crate) list: Vec<Offer>,
    /// What was seen and has no command that is sure to be right.
    pub(crate) remarks: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Offer {
    pub(crate) subject: Subject,
    pub(crate) reason: String,
    pub(crate) command: String,
    /// The rows that it concerns, in order; none if it concerns whole columns.
    pub(crate) rows: Vec<u32>,
    /// The columns that it concerns, in order; none if it concerns whole rows.
    pub(crate) cols: Vec<u32>,
}

/// What an offer is about. `apply` knows an offer again by this when the table has changed.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Subject {
    Tidy,
    Table(u32),
    Header,
    RepeatedHeader,
    Totals,
    Groups,
    TotalColumns,
    /// With the name of the first of its columns.
    Numbers(String),
    SideNotes,
    Headings,
    CrossTab,
}

impl Offers {
    pub(super) fn add(&mut self, offer: Offer) {
        self.list.push(offer);
    }
}

impl Offer {
    pub(super) fn new(
        subject: Subject,
        reason: impl Into<String>,
        command: impl Into<String>,
    ) -> Offer {
        Offer {
            subject,
            reason: reason.into(),
            command: command.into(),
            rows: Vec::new(),
            cols: Vec::new(),
        }
    }
}
