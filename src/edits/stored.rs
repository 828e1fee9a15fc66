//! How an edit is stored in the log, and read back.
//!
//! Most are stored as they are spelled. But a stored step gives the same table for ever, so once
//! the rules of an edit have been corrected, its old name keeps the old rules, and the corrected
//! edit is stored with a 2 after its name. Users never see that name: both are spelled `DATE`, and
//! so a recipe, which is made of spellings, always takes the corrected rules.

use super::edit::{Edit, EditCommand};
use super::{date, number, read_spelled, trim};
use crate::base::error::Result;
use crate::syntax::{Arguments, Words};
use crate::table::Pool;

/// Which rules a corrected edit goes by.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Rules {
    /// Those that it was first released with. Only a step from the log has them.
    First,
    /// Those of the command as it is typed.
    Second,
}

/// Reads the arguments of a corrected edit, which is to go by the given rules.
type Read = fn(&mut Arguments, Rules) -> Result<Edit>;

/// The edits whose rules have been corrected.
static CORRECTED: &[(EditCommand, Read)] = &[
    (trim::COMMAND, trim::read),
    (number::COMMAND, number::read),
    (date::COMMAND, date::read),
];

impl Rules {
    /// The stored form of an edit that is spelled as `command` and goes by these rules.
    pub(super) fn stored(self, mut command: String) -> String {
        if self == Rules::Second {
            command.insert(command.find(' ').unwrap_or(command.len()), '2');
        }
        command
    }
}

/// The edit that [`Edit::stored`] wrote as `name` and `arguments`; `None` if this version does not know it.
pub(crate) fn read_stored(name: &str, arguments: &str, pool: &Pool) -> Option<Edit> {
    let (typed_name, rules) = match name.strip_suffix('2') {
        Some(typed_name) => (typed_name, Rules::Second),
        None => (name, Rules::First),
    };
    let mut corrected = CORRECTED.iter();
    let Some((command, read)) = corrected.find(|(command, _)| command.signature.name == typed_name)
    else {
        return read_spelled(name, arguments, pool);
    };
    let mut args = Arguments::new(&command.signature, Words::new(arguments), pool);
    let edit = read(&mut args, rules).ok()?;
    args.finish().ok().map(|()| edit)
}
