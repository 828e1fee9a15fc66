//! The keys `t` and `T`: `tidy`, and then its offers. The one that is selected has its rows marked, and
//! Enter runs it.

use super::pane::{Listing, Pane};
use super::state::View;
use crate::base::error::Result;
use crate::table::{Dimension, Rect};

impl View<'_> {
    /// If cells are selected, they are first marked as the table to tidy.
    pub(super) fn tidy(&mut self, command: &str) -> Result<()> {
        self.check_editable()?;
        if self.selection().is_some() {
            let (rows, cols) = (self.pointed(Dimension::Row)?, self.pointed(Dimension::Col)?);
            self.make(format!("ROLE {} table", Rect { rows, cols }))?;
        }
        self.make(command.into())
    }

    /// Runs the command of the selected offer, and goes on to what is left to offer.
    pub(super) fn apply_offer(&mut self) -> Result<()> {
        self.check_editable()?;
        let Some(command) = self.selected_offer().map(|offer| offer.command.clone()) else {
            return Ok(());
        };
        self.make(command)?;
        let said = match &self.pane {
            // The offer was to tidy, which lists the offers itself.
            Some(pane) if pane.listing == Listing::Offers => return Ok(()),
            Some(pane) => pane.text(),
            None => String::new(),
        };
        let (ran, listed) = self.capture("offers");
        ran?;
        let offers = self.runner.session.offers_shown();
        if offers.is_some_and(|offers| !offers.list.is_empty()) {
            self.open_pane(Pane::new("offers", Listing::Offers, &(said + &listed.text)))?;
        }
        Ok(())
    }
}
