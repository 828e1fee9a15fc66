//! The sets of rules that edits have gone by.
//!
//! A stored step gives the same table for ever. So once the rules of an edit have been corrected,
//! its old name keeps the old rules in the log, and the corrected edit is stored with the number of
//! its rules after its name. Users never see that name: `DATE` and `DATE2` are both spelled `DATE`,
//! and so a recipe, which is made of spellings, always takes the corrected rules.

/// Which rules an edit goes by. Only a step from the log has any but the latest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum RuleVersion {
    First = 1,
    Second = 2,
    /// Numbers compare by value however they are written, letters that are stored in parts equal
    /// the whole ones, and a currency outlasts `NUMBER`.
    Third = 3,
}

/// The edits that have been corrected, each with the rules that last changed what it does.
const CORRECTED: &[(&str, RuleVersion)] = &[
    ("TRIM", RuleVersion::Second),
    ("DATE", RuleVersion::Second),
    ("SET", RuleVersion::Second),
    ("NUMBER", RuleVersion::Third),
    ("SORT", RuleVersion::Third),
    ("DELETE", RuleVersion::Third),
    ("KEEP", RuleVersion::Third),
    ("SECTION", RuleVersion::Third),
    ("COMPUTE", RuleVersion::Third),
    ("PIVOT", RuleVersion::Third),
    ("LOOKUP", RuleVersion::Third),
];

impl RuleVersion {
    pub(super) const LATEST: RuleVersion = RuleVersion::Third;

    /// The command that a stored name stands for, and its rules. `None` if a later cellog stored it.
    pub(super) fn of_stored(stored: &str) -> Option<(&str, RuleVersion)> {
        let name = stored.trim_end_matches(|c: char| c.is_ascii_digit());
        let rules = match &stored[name.len()..] {
            "" => RuleVersion::First,
            "2" => RuleVersion::Second,
            "3" => RuleVersion::Third,
            _ => return None,
        };
        let last = RuleVersion::last_change_of(name);
        (rules <= last).then_some((
            name,
            if rules == last {
                RuleVersion::LATEST
            } else {
                rules
            },
        ))
    }

    /// The stored form of an edit that is spelled as `command` and goes by these rules.
    pub(super) fn stored(self, mut command: String) -> String {
        let end = command.find(' ').unwrap_or(command.len());
        let rules = self.min(RuleVersion::last_change_of(&command[..end]));
        if rules > RuleVersion::First {
            command.insert(end, char::from(b'0' + rules as u8));
        }
        command
    }

    fn last_change_of(name: &str) -> RuleVersion {
        let entry = CORRECTED.iter().find(|(corrected, _)| *corrected == name);
        entry.map_or(RuleVersion::First, |&(_, rules)| rules)
    }
}
