//! The two sets of rules of an edit that has been corrected.
//!
//! A stored step gives the same table for ever. So once the rules of an edit have been corrected,
//! its old name keeps the old rules in the log, and the corrected edit is stored with a 2 after its
//! name. Users never see that name: both are spelled `DATE`, and so a recipe, which is made of
//! spellings, always takes the corrected rules.

/// Which rules a corrected edit goes by.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Rules {
    /// Those that it was first released with. Only a step from the log has them.
    First,
    /// Those of the command as it is typed.
    Second,
}

impl Rules {
    /// The stored form of an edit that is spelled as `command` and goes by these rules.
    pub(super) fn stored(self, mut command: String) -> String {
        if self == Rules::Second {
            command.insert(command.find(' ').unwrap_or(command.len()), '2');
        }
        command
    }
}
