//! The sets of rules that edits have gone by.
//!
//! A stored step gives the same table for ever. So once the rules of an edit have been corrected,
//! its old name keeps the old rules in the log, and the corrected edit is stored with the number of
//! its rules after its name. Users never see that name: `DATE` and `DATE2` are both spelled `DATE`,
//! and so a recipe, which is made of spellings, always takes the corrected rules.

/// Which rules an edit goes by. Only a step from the log has any but the latest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rules {
    First = 1,
    Second = 2,
    /// Numbers compare by value however they are written, letters that are stored in parts equal
    /// the whole ones, and a currency outlasts `NUMBER`.
    Third = 3,
}

/// The edits that have been corrected, each with the rules that last changed what it does.
const CORRECTED: &[(&str, Rules)] = &[
    ("TRIM", Rules::Second),
    ("DATE", Rules::Second),
    ("SET", Rules::Second),
    ("NUMBER", Rules::Third),
    ("SORT", Rules::Third),
    ("DELETE", Rules::Third),
    ("KEEP", Rules::Third),
    ("SECTION", Rules::Third),
    ("COMPUTE", Rules::Third),
    ("PIVOT", Rules::Third),
    ("LOOKUP", Rules::Third),
];

impl Rules {
    pub(super) const LATEST: Rules = Rules::Third;

    /// The command that a stored name stands for, and its rules. `None` if a later cellog stored it.
    pub(super) fn of_stored(stored: &str) -> Option<(&str, Rules)> {
        let name = stored.trim_end_matches(|c: char| c.is_ascii_digit());
        let rules = match &stored[name.len()..] {
            "" => Rules::First,
            "2" => Rules::Second,
            "3" => Rules::Third,
            _ => return None,
        };
        let last = Rules::last_change_of(name);
        (rules <= last).then_some((name, if rules == last { Rules::LATEST } else { rules }))
    }

    /// The stored form of an edit that is spelled as `command` and goes by these rules.
    pub(super) fn stored(self, mut command: String) -> String {
        let end = command.find(' ').unwrap_or(command.len());
        let rules = self.min(Rules::last_change_of(&command[..end]));
        if rules > Rules::First {
            command.insert(end, char::from(b'0' + rules as u8));
        }
        command
    }

    fn last_change_of(name: &str) -> Rules {
        let entry = CORRECTED.iter().find(|(corrected, _)| *corrected == name);
        entry.map_or(Rules::First, |&(_, rules)| rules)
    }
}
