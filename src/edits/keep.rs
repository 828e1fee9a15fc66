//! `KEEP`: remove all other rows or columns.

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::Operation;
use super::place::Place;
use super::plan::Plan;
use crate::base::error::Result;
use crate::base::phrase::count;
use crate::syntax::parts::{COLS, CONDITION, Keyword, ROWS};
use crate::syntax::{Arguments, Condition, Letters, Lines, Signature, Topic};
use crate::table::{Dimension, EditError, Span, Texts};

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "KEEP",
        topic: Topic::Lines,
        forms: &[
            &[Keyword(&["ROWS", "COLS"]), Keyword(&["WHERE"]), CONDITION],
            &[Keyword(&["COLS"]), COLS],
            &[Keyword(&["ROWS"]), ROWS],
        ],
        options: &[],
        summary: "keep only some, in order",
        about: "Deletes every other row or column. Those of a list then stand in its order. \
                If the condition has a name in brackets, the header stays too.",
        example: "KEEP COLS [Item],[Apr]:[Dec]",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    let dimension = args.dimension()?;
    let kept = match args.keyword("WHERE")? {
        true => KeptLines::Where(args.condition(dimension)?),
        false => KeptLines::Listed(args.lines(dimension)?),
    };
    Ok(Edit::new(Keep { dimension, kept }))
}

#[derive(Clone)]
pub(crate) struct Keep {
    dimension: Dimension,
    kept: KeptLines,
}

#[derive(Clone)]
enum KeptLines {
    Where(Condition),
    Listed(Lines),
}

impl Operation for Keep {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        match &self.kept {
            KeptLines::Where(condition) => {
                let others = plan.matches(condition, self.dimension)?.others();
                plan.delete(self.dimension, others);
                Ok(())
            }
            KeptLines::Listed(lines) => self.plan_listed(plan, lines),
        }
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        vec![match &mut self.kept {
            KeptLines::Where(condition) => Place::Condition(condition),
            KeptLines::Listed(lines) => Place::Lines(lines),
        }]
    }

    fn spell(&self, _: &Texts) -> String {
        let keyword = self.dimension.pick("ROWS", "COLS");
        match &self.kept {
            KeptLines::Where(condition) => format!("KEEP {keyword} WHERE {condition}"),
            KeptLines::Listed(lines) => format!("KEEP {keyword} {lines}"),
        }
    }

    fn answer(&self, effect: &Effect) -> String {
        let kept = count(
            effect.after.used().along(self.dimension),
            self.dimension.noun(),
        );
        let order = if effect.diff.moved.is_empty() {
            ""
        } else {
            " in a new order"
        };
        match effect.deletion(self.dimension) {
            Some(deletion) => format!("kept {kept}{order} and {deletion}"),
            None => format!("kept all {kept}{order}"),
        }
    }
}

impl Keep {
    /// Its list, unless it goes by a condition.
    pub(crate) fn listed(&self) -> Option<&Lines> {
        match &self.kept {
            KeptLines::Listed(lines) => Some(lines),
            KeptLines::Where(_) => None,
        }
    }

    fn plan_listed(&self, plan: &mut Plan, lines: &Lines) -> Result<(), EditError> {
        let (dimension, noun) = (self.dimension, self.dimension.noun());
        let listed = lines.resolve(plan.table, Letters::Doubted)?;
        let mut ascending = listed.clone();
        ascending.sort();
        if let Some(pair) = ascending
            .windows(2)
            .find(|pair| pair[1].first <= pair[0].last)
        {
            let cause = format!("{noun} {} is listed twice", dimension.label(pair[1].first));
            return Err(EditError::refused(
                cause,
                "list each once; INSERT and COPY make a second one",
            ));
        }
        let used = plan.table.used().along(dimension);
        let last_line = ascending.last().map_or(0, |span| span.last);
        // `B,A,C:` leaves nothing out, so it is allowed even on an empty table. A recipe has such a line
        // where `pick` or `pull` has put the lines in another order.
        let is_only_an_order =
            lines.is_open() && ascending.iter().map(|span| span.len()).sum::<u32>() == last_line;
        let Some(last) = ascending
            .last()
            .filter(|_| is_only_an_order || ascending[0].first <= used)
        else {
            let cause = format!("{lines} has no {noun} in use, so nothing would be left");
            return Err(EditError::refused(
                cause,
                "a column's name goes in brackets, as in [Qty]",
            ));
        };
        let others = Span::between(1, used.max(last.last)).gaps(ascending.iter().copied());

        // Where each of the ascending spans starts once the others are gone.
        let mut starts = vec![1];
        for span in &ascending {
            starts.push(starts[starts.len() - 1] + span.len());
        }
        plan.delete(dimension, others);
        plan.reorder(
            dimension,
            listed
                .iter()
                .map(|span| span.moved_to(starts[ascending.partition_point(|other| other < span)])),
        );
        Ok(())
    }
}
