//! `tidy`, `offers` and `apply`: the commands that turn the reading of the sheet into steps.

use super::{Answer, Detail, Done, Outcome, Session};
use crate::base::clock::Time;
use crate::base::error::{Error, Result};
use crate::base::phrase::count;
use crate::cleaning::recipe::TidyFit;
use crate::cleaning::tidy::{self, Offers, Tidying};
use crate::command::{TidyOptions, parse};
use crate::edits::{Effect, Tried};
use crate::history::Note;
use crate::reading::{Corrections, Reading};

impl Session {
    /// The list that `tidy` or `offers` showed last.
    pub(crate) fn offers_shown(&self) -> Option<&Offers> {
        self.offers_shown.as_ref().map(|it| &it.0)
    }

    pub(super) fn tidy(
        &mut self,
        options: TidyOptions,
        now: Time,
        detail: Detail,
    ) -> Result<Outcome> {
        let (tidying, note) = self.plan_tidy(options, detail)?;
        let (mut before, mut accounts) = (self.history.table()?.clone(), Vec::new());
        let steps = tidying.steps.iter().map(|step| &step.tried);
        for Tried { edit, table, .. } in steps.clone().filter(|_| detail.acknowledge) {
            accounts.push(edit.account(&Effect::new(before, table.clone(), &self.progress)?));
            before = table.clone();
        }
        self.adopt_all(steps, vec![(0, note)], now)?;
        if !detail.acknowledge {
            self.warnings.extend(
                tidying
                    .remarks
                    .iter()
                    .chain(&tidying.offers.remarks)
                    .cloned(),
            );
            for (number, offer) in (1..).zip(&tidying.offers.list) {
                self.warnings.push(format!(
                    "offer {number}, {}: {}",
                    offer.reason, offer.command
                ));
            }
        }
        match options.long {
            true => self.offers_shown = None,
            false => self.remember_shown(&tidying.offers)?,
        }
        Ok(detail.done(Done::Tidied(tidying, accounts)))
    }

    /// The doubts that are left in it are to be shown: the user is looking, and can undo. The note
    /// for the log has them all.
    fn plan_tidy(&mut self, options: TidyOptions, detail: Detail) -> Result<(Tidying, Note)> {
        let table = self.history.table()?.clone();
        let corrections = Corrections::of(&table).with_point(options.decimal);
        let reading = Reading::with(&table, &corrections, &self.progress)?;
        let mut tidying = tidy::plan(&table, &reading, options, &[], &self.progress)?;
        let note = TidyFit::note(options, &table, &tidying);
        if !detail.acknowledge || tidying.is_held_back || options.accepts || self.accepts {
            self.settle(&std::mem::take(&mut tidying.doubts), options.accepts)?;
        }
        Ok((tidying, note))
    }

    pub(super) fn tidy_script(&mut self, options: TidyOptions, detail: Detail) -> Result<Outcome> {
        let (tidying, _) = self.plan_tidy(options, detail)?;
        if tidying.steps.is_empty() {
            if detail.acknowledge && !options.long {
                self.remember_shown(&tidying.offers)?;
            }
            return Ok(detail.done(Done::Tidied(tidying, Vec::new())));
        }
        let texts = self.history.pool().texts();
        let lines = tidying
            .steps
            .iter()
            .map(|step| step.tried.edit.spell(&texts) + "\n");
        Ok(Answer::Recipe {
            script: lines.collect(),
            is_unchecked: false,
        }
        .into())
    }

    fn remember_shown(&mut self, offers: &Offers) -> Result<()> {
        self.offers_shown = Some((offers.clone(), self.history.table()?.clone()));
        Ok(())
    }

    /// Those that were shown stand until the table changes. `tidy` made its own from the sheet as it
    /// was, with the indents and merges that it has since taken away.
    fn fresh_offers(&mut self) -> Result<Offers> {
        if let Some((offers, table)) = &self.offers_shown
            && table.is_copy_of(self.history.table()?)
        {
            return Ok(offers.clone());
        }
        let reading = self.read_sheet()?;
        Ok(Offers::of(self.history.table()?, &reading))
    }

    pub(super) fn offers(&mut self) -> Result<Answer> {
        let offers = self.fresh_offers()?;
        self.remember_shown(&offers)?;
        Ok(Answer::Offers(offers))
    }

    pub(super) fn apply_offer(
        &mut self,
        number: u32,
        now: Time,
        detail: Detail,
    ) -> Result<Outcome> {
        const HINT: &str = "`offers` lists what there is for the table as it is now";
        let fresh = self.fresh_offers()?;
        let shown = &self.offers_shown().unwrap_or(&fresh).list;
        let Some(wanted) = (number as usize)
            .checked_sub(1)
            .and_then(|it| shown.get(it))
        else {
            let cause = format!(
                "there is no offer {number}: the list has {}",
                count(shown.len(), "offer")
            );
            return Err(Error::new(cause).with_hint(HINT));
        };
        let offer = fresh
            .list
            .iter()
            .find(|offer| offer.subject == wanted.subject);
        let line = offer.map(|offer| offer.command.clone()).unwrap_or_default();
        let Some(command) = parse(&line, self.history.pool())? else {
            let cause = format!(
                "offer {number} no longer applies to the table ({})",
                wanted.reason
            );
            return Err(Error::new(cause).with_hint(HINT));
        };
        let mut outcome = self.execute(command, &line, now, detail)?;
        if let Outcome::Done(done) = &mut outcome
            && let Done::Edited(answer) = &mut **done
        {
            **done = Done::Applied(std::mem::take(answer), line);
        }
        Ok(outcome)
    }
}
