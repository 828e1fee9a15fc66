//! Reading an edit back from the log. It is stored as it is spelled, except as `rules.rs` says.

use super::edit::Edit;
use super::place::Place;
use super::rules::RuleVersion;
use super::{BlankParts, JoinHeader, read_spelled};
use crate::table::Pool;

/// The edit that [`Edit::stored`] wrote as `name` and `arguments`; `None` if this version does not know it.
pub(crate) fn read_stored(name: &str, arguments: &str, pool: &Pool) -> Option<Edit> {
    let (name, rules) = RuleVersion::of_stored(name)?;
    let edit = read_spelled(name, arguments, pool)?;
    if rules == RuleVersion::LATEST {
        return Some(edit);
    }
    Some(edit.by_rules(rules, &mut |place| {
        if let Place::Condition(condition) = place {
            condition.go_by_letter();
        }
    }))
}

impl Edit {
    /// The edit as the first release stored it.
    pub(crate) fn by_first_rules(&self) -> Edit {
        self.by_rules(RuleVersion::First, &mut |_| {})
    }

    /// The edit that its spelling makes today, if it was stored with rules that have been corrected.
    pub(crate) fn corrected(&self, pool: &Pool) -> Option<Edit> {
        if let Some(header) = self.as_operation::<JoinHeader>() {
            let (rows, blanks) = (header.rows, BlankParts::LeftOut);
            return (header.blanks != blanks).then(|| Edit::new(JoinHeader { rows, blanks }));
        }
        // A LOOKUP would have to read its file, and a SET writes the same values by any rules.
        if self.rules() == RuleVersion::LATEST
            || self.is::<super::Lookup>()
            || self.is::<super::Set>()
        {
            return None;
        }
        let spelled = self.spell(&pool.texts());
        let (name, arguments) = spelled.split_once(' ').unwrap_or((&spelled, ""));
        read_spelled(name, arguments, pool)
    }
}
