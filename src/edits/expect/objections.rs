//! The reasons to stop that a check finds, and the differences that the user has accepted.

use std::collections::BTreeSet;
use std::fmt;

use foldhash::HashSet;

use super::describe::{describe_lines, line_label};
use crate::base::doubt::Doubt;
use crate::base::phrase::thousands;
use crate::base::text::cut;
use crate::pairing::bare;
use crate::syntax::loosely;
use crate::table::{Dimension, Table};
use crate::values::period::{is_dated, outline};
use crate::values::trim;

/// The most reasons that a refusal lists.
const MOST_LISTED: usize = 6;

/// One way in which an edition differs from the file that a recipe was written for.
#[derive(Clone, Copy)]
pub(crate) enum Difference<'a> {
    /// A row or a column with this label is in the way, or is missing.
    Line(&'a str),
    /// A cell has this text.
    Value(&'a str),
    /// A column has the second name in place of the first.
    Renamed(&'a str, &'a str),
    /// A word for what is the matter with the column of this name, such as `new`.
    Column(&'static str, &'a str),
    /// An edit or the reading has a doubt.
    Doubt(&'a Doubt),
    /// Any other, in a few words that are no part of a message.
    Other(&'a str),
}

impl Difference<'_> {
    /// How it is written after `--allow`. Sessions store this, so it never changes.
    pub(crate) fn key(self) -> String {
        let key = match self {
            Difference::Line(text) | Difference::Value(text) | Difference::Other(text) => text,
            Difference::Renamed(old, new) => &format!("{new} for {old}"),
            Difference::Column(matter, name) => &format!("{matter} {name}"),
            Difference::Doubt(doubt) => {
                let subject = outline(&doubt.subject);
                &format!("{} {}", doubt.kind.name(), cut(&subject, 80))
            }
        };
        trim(key).into()
    }
}

/// A check objects and goes on, so that one run finds all the reasons to stop. `accept` then allows
/// their keys, and the check stays in force for any other difference.
#[derive(Default)]
pub(crate) struct Objections {
    /// The keys that are allowed, loosely and in their [`label_form`].
    allowed: HashSet<String>,
    /// The keys of the differences that were found and are not allowed.
    pub(crate) keys: BTreeSet<String>,
    /// Those differences in words, and how many more there are than are listed.
    pub(crate) reasons: Vec<String>,
    pub(super) unlisted: u64,
}

impl Objections {
    pub(crate) fn allowing(keys: &[String]) -> Objections {
        let forms = keys.iter().flat_map(|key| [loosely(key), label_form(key)]);
        Objections {
            allowed: forms.collect(),
            ..Objections::default()
        }
    }

    pub(crate) fn allows(&self, difference: Difference) -> bool {
        let form = match difference {
            Difference::Line(_) | Difference::Renamed(..) | Difference::Column(..) => label_form,
            Difference::Value(_) | Difference::Doubt(_) | Difference::Other(_) => loosely,
        };
        !self.allowed.is_empty() && self.allowed.contains(&form(&difference.key()))
    }

    /// Objects to a difference, unless it is allowed.
    pub(crate) fn raise(&mut self, difference: Difference, reason: impl fmt::Display) {
        if self.note(difference) {
            self.list(|| reason.to_string());
        }
    }

    /// Objects to those of some rows or columns whose labels are not allowed.
    pub(crate) fn raise_for_lines(
        &mut self,
        table: &Table,
        dimension: Dimension,
        mut lines: Vec<u32>,
        lead: &str,
    ) {
        lines.retain(|&line| self.note(Difference::Line(&line_label(table, dimension, line))));
        if !lines.is_empty() {
            self.list(|| format!("{lead}{}", describe_lines(table, dimension, &lines)));
        }
    }

    /// Keeps the key of a difference, unless it is allowed. Returns whether it is a reason to stop.
    pub(crate) fn note(&mut self, difference: Difference) -> bool {
        let is_new = !self.allows(difference);
        if is_new {
            self.keys.insert(difference.key());
        }
        is_new
    }

    pub(crate) fn list(&mut self, reason: impl FnOnce() -> String) {
        match self.reasons.len() {
            ..MOST_LISTED => {
                let reason = Some(reason()).filter(|it| !self.reasons.contains(it));
                self.reasons.extend(reason);
            }
            _ => self.unlisted += 1,
        }
    }
}

impl fmt::Display for Objections {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reasons.join("; "))?;
        match self.unlisted {
            0 => Ok(()),
            more => write!(f, "; and {} more", thousands(more)),
        }
    }
}

/// An accepted label is the same in a later year, or with another footnote mark. The line break
/// keeps this form from being mistaken for a key that is compared loosely.
fn label_form(label: &str) -> String {
    match is_dated(label) {
        true => format!("\n{}", outline(label)),
        false => format!("\n{}", bare(label)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::doubt::DoubtKind::{Level, RowRole};

    #[test]
    fn an_accepted_doubt_is_known_by_its_kind_and_subject_and_not_by_its_words() {
        let doubt = |kind, cause: &str, subject: &str| Doubt::new(kind, cause, "").about(subject);
        let accepted = doubt(RowRole, "row 4 may be a note", "Stock in 2030");
        let objections = Objections::allowing(&[Difference::Doubt(&accepted).key()]);
        let allows = |doubt: Doubt| objections.allows(Difference::Doubt(&doubt));

        assert!(allows(doubt(RowRole, "reworded", "Stock in 2031")));
        assert!(!allows(doubt(RowRole, &accepted.cause, "Returns")));
        assert!(!allows(doubt(Level, &accepted.cause, "Stock in 2030")));
    }
}
