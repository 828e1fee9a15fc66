//! `tidy`, `tables`, `offers` and `apply`: the commands that go by the anatomy of the sheet.

use super::{Answer, Detail, Done, Outcome, Session};
use crate::base::clock::Time;
use crate::base::error::{Error, Result};
use crate::base::phrase::count;
use crate::cleaning::recipe::Tidy;
use crate::cleaning::tidy::{self, Offers, Tidying};
use crate::command::{TidyOptions, parse};
use crate::reading::Reading;

impl Session {
    /// The list that `tidy` or `offers` showed last.
    pub(crate) fn offers_shown(&self) -> Option<&Offers> {
        self.offers_shown.as_ref()
    }

    pub(super) fn tidy(
        &mut self,
        options: TidyOptions,
        now: Time,
        detail: Detail,
    ) -> Result<Outcome> {
        let tidying = self.plan_tidy(options)?;
        let note = Tidy::note(options, self.history.table()?, &tidying);
        let steps = tidying.steps.iter().map(|step| &step.tried);
        self.adopt_all(steps, vec![(0, note)], now)?;
        if !detail.acknowledge {
            self.warnings.extend(tidying.offers.doubts.iter().cloned());
            for (number, offer) in (1..).zip(&tidying.offers.list) {
                self.warnings.push(format!(
                    "offer {number}, {}: {}",
                    offer.reason, offer.command
                ));
            }
        }
        self.offers_shown = Some(tidying.offers.clone());
        Ok(detail.done(Done::Tidied(tidying)))
    }

    fn plan_tidy(&mut self, options: TidyOptions) -> Result<Tidying> {
        let table = self.history.table()?;
        let reading = Reading::of(table, &self.progress)?;
        tidy::plan(table, &reading, options, &[], &self.progress)
    }

    pub(super) fn tidy_script(&mut self, options: TidyOptions, detail: Detail) -> Result<Outcome> {
        let tidying = self.plan_tidy(options)?;
        if tidying.steps.is_empty() {
            if detail.acknowledge {
                self.offers_shown = Some(tidying.offers.clone());
            }
            return Ok(detail.done(Done::Tidied(tidying)));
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

    pub(super) fn offers(&mut self) -> Result<Answer> {
        let offers = tidy::offers(self.history.table()?, &self.progress)?;
        self.offers_shown = Some(offers.clone());
        Ok(Answer::Offers(offers))
    }

    pub(super) fn apply_offer(
        &mut self,
        number: u32,
        now: Time,
        detail: Detail,
    ) -> Result<Outcome> {
        const HINT: &str = "`offers` lists what there is for the table as it is now";
        let fresh = tidy::offers(self.history.table()?, &self.progress)?;
        let shown = &self.offers_shown.as_ref().unwrap_or(&fresh).list;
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
