//! `UPDATE`: set a cell, or replace a value everywhere.

use super::edit::{Edit, EditCommand};
use crate::base::error::{Error, Result};
use crate::base::text::quoted;
use crate::syntax::parts::{COL, ROW, Slot, VALUE};
use crate::syntax::{ArgumentKind, Arguments, Range, Signature, Topic, Word};
use crate::table::SmallEdit;

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "UPDATE",
        topic: Topic::Cells,
        forms: &[
            &[ROW, COL, VALUE],
            &[
                Slot("OLD", ArgumentKind::Value),
                Slot("NEW", ArgumentKind::Value),
            ],
        ],
        options: &[],
        summary: "set a cell, or replace a value",
        about: "With three words, sets the cell and every cell merged with it. With two, every \
                cell that holds OLD now holds NEW. To name a cell as B2, use SET.",
        example: "UPDATE 1 2 \"cold noodle\"",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    let words = (
        args.optional_literal()?,
        args.optional_literal()?,
        args.optional_literal()?,
    );
    Ok(Edit::Small(match words {
        (Some(_), Some(_), Some(_)) if !args.is_done()? => return Err(args.too_many("value")),
        (Some(row), Some(col), Some(value)) => {
            let cell = args
                .row_col(row, col)
                .map_err(|error| misread(args, [row, col, value], error))?;
            SmallEdit::Update(cell, args.value_of(value)?)
        }
        (Some(old), Some(new), None) => {
            let refusal = || {
                Error::new("UPDATE cannot replace EMPTY").with_hint(format!(
                    "`REPLACE EMPTY {}` fills every empty cell of the table; put a range after it to fill fewer",
                    new.raw
                ))
            };
            SmallEdit::UpdateAll(
                args.value_of(old)?.ok_or_else(refusal)?,
                args.value_of(new)?,
            )
        }
        _ => return Err(args.missing("two or three words")),
    }))
}

/// Three words that do not start with a number were likely meant as two.
#[cold]
fn misread(args: &Arguments, [first, second, third]: [Word; 3], error: Error) -> Error {
    if Range::parse(first.raw).is_some_and(|range| range.cell().is_some()) {
        error.with_hint(format!(
            "to write to that cell, type `SET {} {}`",
            first.raw,
            quoted(&format!("{} {}", second.text(), third.text()))
        ))
    } else if first.raw.parse::<i128>().is_err() {
        args.suggest_quotes(error, "value")
    } else {
        error
    }
}
