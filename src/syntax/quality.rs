//! What an `IS` test can ask of a cell: the kind of its value, or something about its look.

use crate::base::doubt::{Doubt, DoubtKind};
use crate::table::{Look, Table};
use crate::values::{has_one_letter_at_most, is_blank, is_numeric, is_real_iso_date, trim};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Quality {
    Number,
    /// A number, or a mark in its place.
    Figure,
    Date,
    Bold,
    Italic,
    Struck,
    Filled,
    Indented,
}

impl Quality {
    /// In the order of [`Quality::ALL`].
    pub(super) const NAMES: [&str; 8] = [
        "NUMBER", "FIGURE", "DATE", "BOLD", "ITALIC", "STRUCK", "FILLED", "INDENTED",
    ];
    pub(super) const ALL: [Quality; 8] = [
        Quality::Number,
        Quality::Figure,
        Quality::Date,
        Quality::Bold,
        Quality::Italic,
        Quality::Struck,
        Quality::Filled,
        Quality::Indented,
    ];

    pub(super) fn is_of_look(self) -> bool {
        !matches!(self, Quality::Number | Quality::Figure | Quality::Date)
    }

    /// Whether a cell with this text and this look has it. The empty text is an empty cell.
    pub(super) fn holds(self, text: &str, look: Look) -> bool {
        match self {
            Quality::Number => is_numeric(text),
            Quality::Figure => has_one_letter_at_most(text),
            Quality::Date => is_real_iso_date(&trim(text)),
            Quality::Bold => look.font.bold && !is_blank(text),
            Quality::Italic => look.font.italic && !is_blank(text),
            Quality::Struck => look.font.struck && !is_blank(text),
            Quality::Filled => look.is_filled(),
            Quality::Indented => {
                look.indent > 0 || (text.starts_with(char::is_whitespace) && !is_blank(text))
            }
        }
    }
}

/// If the table is of a kind that never has a look, a doubt with the `outcome` of that for a command.
pub(crate) fn look_doubt(table: &Table, outcome: &str) -> Option<Doubt> {
    let what = match table.source() {
        Some(source) if source.sheet.is_some() || table.has_look() => return None,
        Some(source) => format!("{} is a text file, which", source.path),
        None => "this table was typed, and".into(),
    };
    let remedy = "go by the values, or import the workbook or web page that has the look";
    let doubt = Doubt::new(
        DoubtKind::NoLook,
        format!("{what} has no look, so {outcome}"),
        remedy,
    );
    Some(doubt.guessing("the command is run all the same"))
}

/// If the table's workbook or page had no look, a warning with the `outcome` of that for a command.
pub(crate) fn look_warning(table: &Table, outcome: &str) -> Option<String> {
    let is_doubted = look_doubt(table, outcome).is_some();
    table.without_look(outcome).filter(|_| !is_doubted)
}
