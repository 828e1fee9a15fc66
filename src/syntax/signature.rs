//! What a command takes. Usage, options, help, hints and completion all come from here.

use std::fmt;

pub(crate) struct Signature {
    pub(crate) name: &'static str,
    pub(crate) topic: Topic,
    /// The arguments of each way to write it.
    pub(crate) forms: &'static [&'static [Part]],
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
pub(crate) enum Part {
    /// One of these words, in any letter case.
    Keyword(&'static [&'static str]),
    /// An argument, with its label in the usage.
    Slot(&'static str, Kind),
    Optional(&'static Part),
    /// One or more.
    Many(&'static Part),
}

/// What an argument is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Kind {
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
    pub(crate) value: Option<(&'static str, Kind)>,
}

/// The parts that many commands have.
pub(crate) mod parts {
    use super::{Kind, Part};

    pub(crate) const ROW: Part = Part::Slot("ROW", Kind::Number);
    pub(crate) const COL: Part = Part::Slot("COL", Kind::Number);
    pub(crate) const COUNT: Part = Part::Optional(&Part::Slot("N", Kind::Number));
    pub(crate) const CELL: Part = Part::Slot("CELL", Kind::Cell);
    pub(crate) const RANGE: Part = Part::Slot("RANGE", Kind::Range);
    pub(crate) const COLUMN: Part = Part::Slot("COLUMN", Kind::Columns);
    pub(crate) const COLS: Part = Part::Slot("COLS", Kind::Columns);
    pub(crate) const ROWS: Part = Part::Slot("ROWS", Kind::Rows);
    pub(crate) const VALUE: Part = Part::Slot("VALUE", Kind::Value);
    pub(crate) const NAME: Part = Part::Slot("NAME", Kind::Text);
    pub(crate) const SEPARATOR: Part = Part::Slot("SEPARATOR", Kind::Text);
    pub(crate) const TEST: Part = Part::Slot("TEST", Kind::Test);
    pub(crate) const CONDITION: Part = Part::Slot("CONDITION", Kind::Condition);
    pub(crate) const EXPRESSION: Part = Part::Slot("EXPRESSION", Kind::Expression);
    pub(crate) const STEP: Part = Part::Slot("STEP", Kind::Step);
    pub(crate) const AT_STEP: Part = Part::Optional(&Part::Slot("@STEP", Kind::AtStep));
    pub(crate) const PATH: Part = Part::Slot("PATH", Kind::Path);
    pub(crate) const SESSION: Part = Part::Slot("SESSION", Kind::Session);
}

impl Signature {
    /// Each form with the command's name and its options.
    pub(crate) fn usages(&self) -> impl Iterator<Item = String> {
        self.forms.iter().map(|form| {
            let parts = form
                .iter()
                .map(Part::to_string)
                .chain(self.options.iter().map(Flag::to_string));
            [self.name.to_owned()]
                .into_iter()
                .chain(parts)
                .collect::<Vec<_>>()
                .join(" ")
        })
    }

    /// Whether some form has an argument of this kind.
    pub(crate) fn takes(&self, kind: Kind) -> bool {
        self.forms
            .iter()
            .copied()
            .flatten()
            .any(|part| part.kind() == kind)
    }

    /// Whether some argument may need quotes.
    pub(super) fn takes_text(&self) -> bool {
        [
            Kind::Text,
            Kind::Pattern,
            Kind::Value,
            Kind::Test,
            Kind::Condition,
            Kind::Step,
            Kind::Path,
            Kind::Session,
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

impl Part {
    pub(crate) fn kind(&self) -> Kind {
        match *self {
            Part::Keyword(words) => Kind::OneOf(words),
            Part::Slot(_, kind) => kind,
            Part::Optional(part) | Part::Many(part) => part.kind(),
        }
    }
}

impl Kind {
    /// Whether brackets mean a column's name here.
    pub(crate) fn is_place(self) -> bool {
        matches!(
            self,
            Kind::Range | Kind::Columns | Kind::Rows | Kind::Condition | Kind::Expression
        )
    }
}

impl Flag {
    pub(crate) const fn switch(name: &'static str) -> Flag {
        Flag { name, value: None }
    }

    pub(crate) const fn with(name: &'static str, label: &'static str, kind: Kind) -> Flag {
        Flag {
            name,
            value: Some((label, kind)),
        }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Part::Keyword(words) => f.write_str(&words.join("|")),
            Part::Slot(label, _) => f.write_str(label),
            Part::Optional(part) => write!(f, "[{part}]"),
            Part::Many(part) => write!(f, "{part}..."),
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
