//! Reading an edit back from the log. Most are stored as they are spelled, and `rules.rs` explains the others.

use super::edit::{Edit, EditCommand};
use super::rules::Rules;
use super::{BlankParts, Header, date, number, read_spelled, trim};
use crate::base::error::Result;
use crate::syntax::{Arguments, Words};
use crate::table::Pool;

/// Reads the arguments of a corrected edit, which is to go by the given rules.
type Read = fn(&mut Arguments, Rules) -> Result<Edit>;

/// The edits whose rules have been corrected.
static CORRECTED: &[(EditCommand, Read)] = &[
    (trim::COMMAND, trim::read),
    (number::COMMAND, number::read),
    (date::COMMAND, date::read),
];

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

impl Edit {
    /// The edit that its spelling makes today, if it was stored with rules that have been corrected.
    pub(crate) fn corrected(&self, pool: &Pool) -> Option<Edit> {
        if let Some(header) = self.as_operation::<Header>() {
            let (rows, blanks) = (header.rows, BlankParts::LeftOut);
            return (header.blanks != blanks).then(|| Edit::new(Header { rows, blanks }));
        }
        let Edit::Planned(_) = self else {
            return None;
        };
        let stored = self.stored(&pool.texts());
        let (name, arguments) = stored.split_once(' ').unwrap_or((&stored, ""));
        let is_corrected = CORRECTED.iter().any(|(it, _)| it.signature.name == name);
        is_corrected.then(|| read_spelled(name, arguments, pool))?
    }
}
