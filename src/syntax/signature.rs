//! What a command takes. Usage, options, help, hints and completion all come from here.

use std::fmt;

pub(crate) struct Signature {
    pub(crate) name: &'static str,
    pub(crate) topic: Topic,
    /// The arguments of each way to write it.
    pub(crate) forms: &'static [&'static [SignaturePart]],
    pub(crate) options: &'static [Flag],
    /// Short enough for half a line.
    pub(crate) summary: &'static str,
    pub(crate) about: &'static str,
    pub(crate) example: &'static str,
}

/// The headings of `help`, in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Topic {
    Cells,
    History,
    Saving,
    Lines,
    Values,
    Shape,
    Look,
    Files,
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum SignaturePart {
    /// One of these words, in any letter case.
    Keyword(&'static [&'static str]),
    /// An argument, with its label in the usage.
    Slot(&'static str, ArgumentKind),
    Optional(&'static SignaturePart),
    /// One or more.
    Many(&'static SignaturePart),
}

/// What an argument is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum ArgumentKind {
    Number,
    /// A word that nothing can be offered for, such as a new name.
    Text,
    Pattern,
    /// A value that the table may hold.
    Value,
    Cell,
    Range,
    /// One column, or a list of them.
    Columns,
    Rows,
    Test,
    Condition,
    Expression,
    Step,
    /// A step with `@` before it.
    AtStep,
    Path,
    Session,
    /// A sheet of the workbook that the line names.
    Sheet,
    /// A command or a topic of the help.
    Command,
    OneOf(&'static [&'static str]),
}

/// An option: `--name`, or `--name VALUE`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Flag {
    pub(crate) name: &'static str,
    /// The label and the kind of its value, if it takes one.
    pub(crate) value: Option<(&'static str, ArgumentKind)>,
}

/// The parts that many commands have.
pub(crate) mod parts {
    pub(crate) use super::SignaturePart::{Keyword, Many, Optional, Slot};
    use super::{ArgumentKind, SignaturePart};

    pub(crate) const ROW: SignaturePart = SignaturePart::Slot("ROW", ArgumentKind::Number);
    pub(crate) const COL: SignaturePart = SignaturePart::Slot("COL", ArgumentKind::Number);
    pub(crate) const COUNT: SignaturePart =
        SignaturePart::Optional(&SignaturePart::Slot("N", ArgumentKind::Number));
    pub(crate) const CELL: SignaturePart = SignaturePart::Slot("CELL", ArgumentKind::Cell);
    pub(crate) const RANGE: SignaturePart = SignaturePart::Slot("RANGE", ArgumentKind::Range);
    pub(crate) const COLUMN: SignaturePart = SignaturePart::Slot("COLUMN", ArgumentKind::Columns);
    pub(crate) const COLS: SignaturePart = SignaturePart::Slot("COLS", ArgumentKind::Columns);
    pub(crate) const ROWS: SignaturePart = SignaturePart::Slot("ROWS", ArgumentKind::Rows);
    pub(crate) const VALUE: SignaturePart = SignaturePart::Slot("VALUE", ArgumentKind::Value);
    pub(crate) const NAME: SignaturePart = SignaturePart::Slot("NAME", ArgumentKind::Text);
    pub(crate) const SEPARATOR: SignaturePart =
        SignaturePart::Slot("SEPARATOR", ArgumentKind::Text);
    pub(crate) const TEST: SignaturePart = SignaturePart::Slot("TEST", ArgumentKind::Test);
    pub(crate) const CONDITION: SignaturePart =
        SignaturePart::Slot("CONDITION", ArgumentKind::Condition);
    pub(crate) const EXPRESSION: SignaturePart =
        SignaturePart::Slot("EXPRESSION", ArgumentKind::Expression);
    pub(crate) const STEP: SignaturePart = SignaturePart::Slot("STEP", ArgumentKind::Step);
    pub(crate) const AT_STEP: SignaturePart =
        SignaturePart::Optional(&SignaturePart::Slot("@STEP", ArgumentKind::AtStep));
    pub(crate) const PATH: SignaturePart = SignaturePart::Slot("PATH", ArgumentKind::Path);
    pub(crate) const SESSION: SignaturePart = SignaturePart::Slot("SESSION", ArgumentKind::Session);
}

impl Signature {
    /// Each form with the command's name and its options.
    pub(crate) fn usages(&self) -> impl Iterator<Item = String> {
        self.forms.iter().map(|form| {
            let parts = form
                .iter()
                .map(SignaturePart::to_string)
                .chain(self.options.iter().map(Flag::to_string));
            [self.name.to_owned()]
                .into_iter()
                .chain(parts)
                .collect::<Vec<_>>()
                .join(" ")
        })
    }

    /// Whether some form has an argument of this kind.
    pub(crate) fn takes(&self, kind: ArgumentKind) -> bool {
        self.forms
            .iter()
            .copied()
            .flatten()
            .any(|part| part.kind() == kind)
    }

    /// Whether some argument may need quotes.
    pub(super) fn takes_text(&self) -> bool {
        [
            ArgumentKind::Text,
            ArgumentKind::Pattern,
            ArgumentKind::Value,
            ArgumentKind::Test,
            ArgumentKind::Condition,
            ArgumentKind::Step,
            ArgumentKind::Path,
            ArgumentKind::Session,
        ]
        .into_iter()
        .any(|kind| self.takes(kind))
    }

    pub(crate) fn option(&self, name: &str) -> Option<&'static Flag> {
        self.options
            .iter()
            .find(|flag| flag.name.eq_ignore_ascii_case(name))
    }
}

impl SignaturePart {
    pub(crate) fn kind(&self) -> ArgumentKind {
        match *self {
            SignaturePart::Keyword(words) => ArgumentKind::OneOf(words),
            SignaturePart::Slot(_, kind) => kind,
            SignaturePart::Optional(part) | SignaturePart::Many(part) => part.kind(),
        }
    }
}

impl ArgumentKind {
    /// Whether brackets mean a column's name here.
    pub(crate) fn is_place(self) -> bool {
        matches!(
            self,
            ArgumentKind::Range
                | ArgumentKind::Columns
                | ArgumentKind::Rows
                | ArgumentKind::Condition
                | ArgumentKind::Expression
        )
    }
}

impl Flag {
    pub(crate) const fn switch(name: &'static str) -> Flag {
        Flag { name, value: None }
    }

    pub(crate) const fn with(name: &'static str, label: &'static str, kind: ArgumentKind) -> Flag {
        Flag {
            name,
            value: Some((label, kind)),
        }
    }
}

impl fmt::Display for SignaturePart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            SignaturePart::Keyword(words) => f.write_str(&words.join("|")),
            SignaturePart::Slot(label, _) => f.write_str(label),
            SignaturePart::Optional(part) => write!(f, "[{part}]"),
            SignaturePart::Many(part) => write!(f, "{part}..."),
        }
    }
}

impl fmt::Display for Flag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.value {
            Some((label, _)) => write!(f, "[{} {label}]", self.name),
            None => write!(f, "[{}]", self.name),
        }
    }
}
