//! A doubt: cellog has a result, and knows that it may be wrong.
//!
//! A warning scrolls past while a script goes on, so it is only for what is worth knowing. Whatever
//! could make a table wrong is a doubt instead. It refuses the command, names the cell, and gives a
//! line to type. Doubts arise when a command is typed or replayed on another file, and never when a
//! stored session is opened.

use std::fmt::Display;

use super::error::{Error, ErrorKind, Result};

/// A refusal lists no more doubts than this.
const MOST_LISTED: usize = 5;

/// What a doubt is of. Decisions go by this and by the subject, so messages are free to change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DoubtKind {
    /// A page or a workbook may lack its end.
    CutShort,
    /// The lines of a text file do not split alike.
    UnevenSplit,
    /// A comma may be a decimal mark or may part two values.
    CommaInValue,
    /// The encoding of a text is not known.
    Encoding,
    /// A style sheet that is not in the page may hide or raise digits.
    MissingStyleSheet,
    /// A page has `####` in place of a number.
    LostNumber,
    /// The result of a formula is stale or missing.
    UnknownResult,
    /// A row of a stacked file may be its header.
    BuriedHeader,
    /// `--like` has stopped, so the table is not finished.
    Unfinished,
    /// Some rows may have another role.
    RowRole,
    /// A column may have another role.
    ColumnRole,
    /// A row may be nested under another row than was read.
    Level,
    /// An earlier step trimmed the indents that showed the levels.
    LostIndents,
    /// The sheet has tables that differ.
    SeveralTables,
    /// A total adds up nowhere.
    UnprovedTotal,
    /// A total is more than the rows under it.
    IncompleteParts,
    /// A row or a column may be a total.
    PossibleTotal,
    /// A point or a comma can be read in two ways.
    DecimalMark,
    /// A figure in brackets may not be negative.
    Brackets,
    /// The amounts of a column have different signs, such as `$` and `€`.
    Signs,
    /// Some figures have a unit that others lack.
    Units,
    /// `59:30` may be hours and minutes, or minutes and seconds.
    Duration,
    /// A percentage is compared with a plain number.
    Percentage,
    /// A value cannot be compared with the bound of a test.
    Incomparable,
    /// Dates would be sorted as text.
    DatesAsText,
    /// A year of two digits may be in either century.
    Century,
    /// Times are in different zones.
    Zones,
    /// The look of cells that have none is asked for.
    NoLook,
    /// Letters may be meant as a name.
    Address,
    /// A backslash in a pattern or a replacement may not do what is meant.
    Backslash,
    /// The cells of one merge would get different results.
    SplitMerge,
    /// No label is indented under another.
    FlatOutline,
    /// A key is found only if letter case and leading zeros do not count.
    LooseKey,
    /// None of the keys is found.
    NoKeyFound,
}

impl DoubtKind {
    /// Sessions store this name for a doubt that has been accepted, so it never changes.
    pub(crate) fn name(self) -> &'static str {
        match self {
            DoubtKind::CutShort => "cut-short",
            DoubtKind::UnevenSplit => "uneven-split",
            DoubtKind::CommaInValue => "comma-in-value",
            DoubtKind::Encoding => "encoding",
            DoubtKind::MissingStyleSheet => "missing-style-sheet",
            DoubtKind::LostNumber => "lost-number",
            DoubtKind::UnknownResult => "unknown-result",
            DoubtKind::BuriedHeader => "buried-header",
            DoubtKind::Unfinished => "unfinished",
            DoubtKind::RowRole => "row-role",
            DoubtKind::ColumnRole => "column-role",
            DoubtKind::Level => "level",
            DoubtKind::LostIndents => "lost-indents",
            DoubtKind::SeveralTables => "several-tables",
            DoubtKind::UnprovedTotal => "unproved-total",
            DoubtKind::IncompleteParts => "incomplete-parts",
            DoubtKind::PossibleTotal => "possible-total",
            DoubtKind::DecimalMark => "decimal-mark",
            DoubtKind::Brackets => "brackets",
            DoubtKind::Signs => "signs",
            DoubtKind::Units => "units",
            DoubtKind::Duration => "duration",
            DoubtKind::Percentage => "percentage",
            DoubtKind::Incomparable => "incomparable",
            DoubtKind::DatesAsText => "dates-as-text",
            DoubtKind::Century => "century",
            DoubtKind::Zones => "zones",
            DoubtKind::NoLook => "no-look",
            DoubtKind::Address => "address",
            DoubtKind::Backslash => "backslash",
            DoubtKind::SplitMerge => "split-merge",
            DoubtKind::FlatOutline => "flat-outline",
            DoubtKind::LooseKey => "loose-key",
            DoubtKind::NoKeyFound => "no-key-found",
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Doubt {
    pub(crate) kind: DoubtKind,
    /// The user's own text that it is about, such as the label of a row. It tells this doubt from
    /// others of its kind in next month's file, so it has no address. It may be empty.
    pub(crate) subject: String,
    /// What may be wrong, and where: `B2 has "1.234", which may be 1234`.
    pub(crate) cause: String,
    /// What settles it, with the line to type in backticks.
    pub(crate) remedy: String,
    /// What cellog does if the doubt is accepted: `it is read as 1.234`. `None` if only the remedy
    /// settles it.
    pub(crate) guess: Option<String>,
}

impl Doubt {
    pub(crate) fn new(kind: DoubtKind, cause: impl Display, remedy: impl Display) -> Doubt {
        Doubt {
            kind,
            subject: String::new(),
            cause: cause.to_string(),
            remedy: remedy.to_string(),
            guess: None,
        }
    }

    pub(crate) fn about(mut self, subject: impl Display) -> Doubt {
        self.subject = subject.to_string();
        self
    }

    /// Lets `--accept` go on, and say that it did this.
    pub(crate) fn guessing(mut self, guess: impl Display) -> Doubt {
        self.guess = Some(guess.to_string());
        self
    }

    /// Refuses if there are doubts, unless `accepts` and each has a guess. Then it gives a warning
    /// for each.
    pub(crate) fn settle(doubts: &[Doubt], accepts: bool) -> Result<Vec<String>> {
        let is_open = |doubt: &&Doubt| !accepts || doubt.guess.is_none();
        let open: Vec<&Doubt> = doubts.iter().filter(is_open).collect();
        let Some((first, others)) = open.split_first() else {
            return Ok(doubts.iter().filter_map(Doubt::accepted).collect());
        };
        let mut hints = vec![first.remedy.clone()];
        for other in others.iter().take(MOST_LISTED - 1) {
            hints.push(format!("also, {}; {}", other.cause, other.remedy));
        }
        if open.len() > MOST_LISTED {
            hints.push(format!(
                "there are {} more doubts",
                open.len() - MOST_LISTED
            ));
        }
        if open.iter().all(|doubt| doubt.guess.is_some()) {
            hints.push(match (&first.guess, others) {
                (Some(guess), []) => format!("with --accept, {guess}"),
                _ => "--accept takes cellog's best guess for each".into(),
            });
        }
        let error = Error::new(&first.cause).with_kind(ErrorKind::Doubt);
        Err(error.with_hint(hints.join("\n")))
    }

    fn accepted(&self) -> Option<String> {
        let guess = self.guess.as_ref()?;
        Some(format!("{}; by --accept, {guess}", self.cause))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accepting_passes_only_doubts_that_have_a_guess() {
        let guessed = Doubt::new(
            DoubtKind::CutShort,
            "the page is cut short",
            "save it again",
        )
        .guessing("it is read");
        let open = Doubt::new(
            DoubtKind::DecimalMark,
            "B2 may be 1234",
            "add `--decimal ,`",
        );
        assert!(Doubt::settle(&[], false).unwrap().is_empty());

        let one = [guessed.clone()];
        let refusal = Doubt::settle(&one, false).unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::Doubt);
        assert_eq!(
            refusal.hint(),
            Some("save it again\nwith --accept, it is read")
        );
        assert_eq!(
            Doubt::settle(&one, true).unwrap(),
            ["the page is cut short; by --accept, it is read"]
        );

        let refusal = Doubt::settle(&[guessed, open], true).unwrap_err();
        assert_eq!(refusal.to_string(), "B2 may be 1234");
        assert_eq!(refusal.hint(), Some("add `--decimal ,`"));
    }
}
