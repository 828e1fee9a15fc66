//! What a step of `tidy` is for. The log keeps this, so that `--like` can leave out the kinds of
//! step that the user took back.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    OtherTables,
    Title,
    Notes,
    Blanks,
    Trim,
    Header,
    Merges,
    Numbers,
    Labels,
    Levels,
    Totals,
    Unpivot,
    Names,
}

/// These names are in stored sessions, so they never change.
const NAMES: [(Purpose, &str); 13] = [
    (Purpose::OtherTables, "tables"),
    (Purpose::Title, "title"),
    (Purpose::Notes, "notes"),
    (Purpose::Blanks, "blanks"),
    (Purpose::Trim, "trim"),
    (Purpose::Header, "header"),
    (Purpose::Merges, "merges"),
    (Purpose::Numbers, "numbers"),
    (Purpose::Labels, "labels"),
    (Purpose::Levels, "levels"),
    (Purpose::Totals, "totals"),
    (Purpose::Unpivot, "unpivot"),
    (Purpose::Names, "names"),
];

impl Purpose {
    pub(crate) fn name(self) -> &'static str {
        NAMES[self as usize].1
    }

    pub(crate) fn named(name: &str) -> Option<Purpose> {
        NAMES.iter().find(|it| it.1 == name).map(|it| it.0)
    }
}
