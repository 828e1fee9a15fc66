//! What comes of judging a guard: the differences that it saw, and the words for them.

use foldhash::HashSet;

use crate::base::doubt::Doubt;
use crate::base::error::Error;
use crate::base::phrase::thousands;
use crate::base::text::{brief, cut, whole};
use crate::pairing::bare;
use crate::syntax::loosely;
use crate::table::{Cell, Dimension, EditError, Rect, Span, Table};
use crate::values::period::{is_dated, outline};
use crate::values::{Kind, is_blank, trim};

/// The most cells, lines or names that a refusal lists.
pub(super) const MOST_NAMED: usize = 5;

/// One way in which an edition differs from the file that a recipe was written for.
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
    /// Any other, in a few words.
    Other(&'a str),
}

impl Difference<'_> {
    /// How it is written after `--allow`. Sessions store this, so it never changes.
    pub(crate) fn key(&self) -> String {
        match *self {
            Difference::Renamed(old, new) => format!("{new} for {old}"),
            Difference::Column(matter, name) => format!("{matter} {name}"),
            // Its subject may have other numbers and months in the next edition.
            Difference::Doubt(doubt) => {
                let subject = outline(&doubt.subject);
                trim(&format!("{} {}", doubt.kind.name(), cut(&subject, 80))).into()
            }
            Difference::Line(text) | Difference::Value(text) | Difference::Other(text) => {
                trim(text).into()
            }
        }
    }
}

/// The differences that a check may let pass, and those that it has just objected to.
///
/// `accept` moves those that were seen to those that are allowed, so the check stays for any other.
#[derive(Default)]
pub(crate) struct Differences {
    /// The keys that are allowed, in each of the forms in which they are compared.
    allowed: HashSet<String>,
    pub(crate) seen: Vec<String>,
    /// The keys of `seen`, to list each once.
    known: HashSet<String>,
}

impl Differences {
    pub(crate) fn allowing(keys: &[String]) -> Differences {
        let forms = |key: &String| [loosely(key), label_form(key)];
        Differences {
            allowed: keys.iter().flat_map(forms).collect(),
            ..Differences::default()
        }
    }

    /// Whether this difference is a reason to stop. If it is, it is noted.
    pub(crate) fn is_new(&mut self, difference: Difference) -> bool {
        let key = difference.key();
        let form = match difference {
            Difference::Line(_) | Difference::Renamed(..) | Difference::Column(..) => label_form,
            Difference::Value(_) | Difference::Doubt(_) | Difference::Other(_) => loosely,
        };
        let is_new = !self.allowed.contains(&form(&key));
        if is_new && self.known.insert(form(&key)) {
            self.seen.push(key);
        }
        is_new
    }

    /// Keeps those of `lines` that are a reason to stop. A line is known by its label.
    pub(crate) fn retain_new(&mut self, table: &Table, dimension: Dimension, lines: &mut Vec<u32>) {
        lines.retain(|&line| self.is_new(Difference::Line(&label(table, dimension, line))));
    }
}

/// A label that has been accepted is the same in a later year, or with another footnote mark.
fn label_form(label: &str) -> String {
    match is_dated(label) {
        true => format!("\n{}", outline(label)),
        false => format!("\n{}", bare(label)),
    }
}

/// Why a guard does not pass.
pub(crate) enum Objection {
    /// The table differs from what it says.
    Differs {
        /// A whole message, such as `expected no row where A = x, but row 3 has "x"`.
        cause: String,
        /// Only what was found, such as `row 3 has "x"`.
        found: String,
    },
    /// It could not be judged, perhaps for a name that no column has.
    Failed(EditError),
}

pub(crate) type Verdict = Result<(), Objection>;

pub(super) fn expected(what: impl AsRef<str>, found: String) -> Verdict {
    let cause = format!("expected {}, but {found}", what.as_ref());
    Err(Objection::Differs { cause, found })
}

impl From<EditError> for Objection {
    fn from(error: EditError) -> Self {
        Objection::Failed(error)
    }
}

impl From<Error> for Objection {
    fn from(error: Error) -> Self {
        EditError::refused(error.to_string(), error.hint().unwrap_or_default()).into()
    }
}

/// `B3`, or `B3 (C7 in the file)` if it was imported somewhere else.
pub(crate) fn describe_cell(table: &Table, cell: Cell) -> String {
    match table.layout().imported(cell) {
        Some(imported) if imported != cell => format!("{cell} ({imported} in the file)"),
        _ => cell.to_string(),
    }
}

/// A name in quotes. It is hardly ever cut short, since its end may be the part that differs.
pub(crate) fn describe_name(name: &str) -> String {
    whole(&cut(name, 300))
}

/// The first two of some rows or columns, and how many more there are:
/// `row 3 (row 7 in the file) has "Total", "12"`.
pub(crate) fn describe_lines(table: &Table, dimension: Dimension, lines: &[u32]) -> String {
    let noun = dimension.noun();
    let mut parts = Vec::new();
    for &line in lines.iter().take(2) {
        let mut words = format!("{noun} {}", dimension.label(line));
        let imported = table.layout().imported_line(dimension, line);
        if let Some(imported) = imported.filter(|&imported| imported != line) {
            words += &format!(" ({noun} {} in the file)", dimension.label(imported));
        }
        let values = first_values(table, dimension, line);
        let shown: Vec<String> = values.iter().take(3).map(|(_, it)| brief(it)).collect();
        parts.push(match values.len() {
            0 => format!("{words} is blank"),
            1..=3 => format!("{words} has {}", shown.join(", ")),
            _ => format!("{words} has {}, …", shown.join(", ")),
        });
    }
    if lines.len() > 2 {
        parts.push(format!("and {} more", thousands(lines.len() as u64 - 2)));
    }
    parts.join("; ")
}

pub(super) fn listed(items: &[String], total: u64) -> String {
    let shown = &items[..items.len().min(MOST_NAMED)];
    match total - shown.len() as u64 {
        0 => shown.join(", "),
        more => format!("{} and {} more", shown.join(", "), thousands(more)),
    }
}

/// The first words of a line that came from the file, or else its first value.
fn label(table: &Table, dimension: Dimension, line: u32) -> String {
    let values = first_values(table, dimension, line);
    let words = values.iter().find(|(cell, text)| {
        table.layout().imported(*cell).is_some() && Kind::of(text) == Some(Kind::Word)
    });
    let label = words.or(values.first());
    label.map_or("blank".into(), |(_, text)| cut(text, 80).into())
}

/// Up to four values of a line, trimmed, without those that repeat their neighbour.
fn first_values(table: &Table, dimension: Dimension, line: u32) -> Vec<(Cell, String)> {
    let texts = table.pool().texts();
    let mut values: Vec<(Cell, String)> = Vec::new();
    for (piece, text) in table.values(Rect::band(dimension, Span::one(line), table.size())) {
        let text = trim(texts.get(text));
        if !is_blank(&text) && values.last().is_none_or(|(_, last)| *last != text) {
            values.push((piece.top_left(), text.into()));
        }
        if values.len() > 3 {
            break;
        }
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::doubt::DoubtKind;

    #[test]
    fn an_accepted_doubt_is_known_by_its_kind_and_subject_and_not_by_its_words() {
        let doubt = |kind, cause: &str, subject: &str| Doubt::new(kind, cause, "").about(subject);
        let accepted = doubt(DoubtKind::RowRole, "row 4 may be a note", "Stock in 2030");
        let mut differences = Differences::allowing(&[Difference::Doubt(&accepted).key()]);
        let mut is_new = |doubt: Doubt| differences.is_new(Difference::Doubt(&doubt));

        assert!(!is_new(doubt(
            DoubtKind::RowRole,
            "reworded",
            "Stock in 2031"
        )));
        assert!(is_new(doubt(
            DoubtKind::RowRole,
            &accepted.cause,
            "Returns"
        )));
        assert!(is_new(doubt(
            DoubtKind::Level,
            &accepted.cause,
            "Stock in 2030"
        )));
    }
}
