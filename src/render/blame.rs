//! `blame`: the steps that made a cell what it is.

use super::Page;
use crate::base::phrase::count;
use crate::base::text::{pad, width};
use crate::history::{Cause, Reason};
use crate::table::{Cell, InputCell, Value};

/// Without a screen to cut the commands to, the reasons are lined up only as far as this column.
const WIDEST_COMMAND: usize = 40;

impl Page<'_> {
    pub(super) fn blame(&mut self, cell: Cell, value: Value, causes: &[Cause]) {
        let Some(newest) = causes.iter().map(|cause| cause.step).max() else {
            return self.line(format!(
                "{cell} is empty, and no step in effect has changed it"
            ));
        };
        self.remark(format!("{cell} is {}", self.value(value)));
        let command =
            |page: &Page, cause: &Cause| page.fit(&page.history.command_of(cause.step), 50);
        let widths = causes
            .iter()
            .take(1000)
            .map(|cause| width(&command(self, cause)));
        let columns = match (widths.max().unwrap_or(0), &self.medium.screen) {
            (widest, Some(_)) => widest,
            (widest, None) => widest.min(WIDEST_COMMAND),
        };
        let digits = newest.to_string().len();
        for cause in causes {
            self.line(format!(
                "{}  {}  {}",
                self.number(cause.step, digits),
                pad(&command(self, cause), columns),
                self.cause(cause)
            ));
            self.note_under(cause.step, digits);
            if self.is_cut_off() {
                break;
            }
        }
    }

    fn cause(&self, cause: &Cause) -> String {
        let input = |&(input, value): &(InputCell, Value)| match input {
            InputCell::Cell(cell) => format!("{} in {cell}", self.value(value)),
            InputCell::Imported(cell) => format!("{} in {cell} of the import", self.value(value)),
        };
        let mut words = match (cause.reason, &cause.inputs[..]) {
            (Reason::Wrote(cell, value), inputs @ [_, ..]) => {
                let inputs: Vec<String> = inputs.iter().map(input).collect();
                let value = self.value(value);
                format!("worked out {value} in {cell} from {}", inputs.join(", "))
            }
            (reason, _) => self.reason(reason),
        };
        // The other reasons do not say which of several cells they are about.
        if let Some(branch) = cause.branch
            && !matches!(cause.reason, Reason::Wrote(cell, _) if cell == branch.cell)
        {
            words.insert_str(0, &format!("for {}, ", branch.cell));
        }
        words
    }

    fn reason(&self, reason: Reason) -> String {
        match reason {
            Reason::Wrote(cell, None) => format!("left {cell} empty"),
            Reason::Wrote(cell, value) => format!("wrote {} in {cell}", self.value(value)),
            Reason::Replaced { old, new } | Reason::Reverted { old, new } => {
                format!("turned {} into {}", self.value(old), self.value(new))
            }
            Reason::Merged { carried, displaced } => {
                let mut merged = carried.map_or("merged it".into(), |(from, text)| {
                    format!("carried {} from {from}", self.value(Some(text)))
                });
                if displaced.is_some() {
                    merged += &format!(", displacing {}", self.value(displaced));
                }
                merged
            }
            Reason::Unmerged { old, new } if old != new => {
                format!("unmerged it, and {} stayed elsewhere", self.value(old))
            }
            Reason::Unmerged { new: None, .. } => "unmerged it".into(),
            Reason::Unmerged { new, .. } => format!("unmerged it, keeping {}", self.value(new)),
            Reason::Copied { from, old, new } if old == new => {
                format!("copied {} from {from}", self.value(Some(new)))
            }
            Reason::Copied { from, old, new } => format!(
                "made {} from {} in {from}",
                self.value(Some(new)),
                self.value(Some(old))
            ),
            Reason::Moved {
                from,
                to,
                earlier: 0,
            } => format!("moved it from {from} to {to}"),
            Reason::Moved { from, to, earlier } => {
                format!(
                    "with {}, moved it from {from} to {to}",
                    count(earlier, "earlier step")
                )
            }
            Reason::Recalculated { old, new } => {
                format!(
                    "its formula then gave {} for {}",
                    self.value(new),
                    self.value(old)
                )
            }
            Reason::Inserted => "inserted it".into(),
        }
    }
}
