//! Deleting the rows that have one role: the notes, the blank rows, the totals and so on.

use std::fmt;

use super::edition::Edition;
use super::run::Run;
use super::wanted::spell_text;
use crate::base::error::Result;
use crate::edits::{Difference, End, describe_name};
use crate::reading::{Evidence, RowRole};
use crate::syntax::Arguments;
use crate::table::{Dimension, Table};
use crate::values::TotalLabel;

/// The rows of a sheet that are no data, by what they are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    /// All that is above the header.
    Title,
    Notes,
    /// The tables below this one.
    Tables,
    /// Those that say the header again.
    Headers,
    Headings,
    Totals,
    Blanks,
}

impl Part {
    /// Each with the word for it after `fit`.
    pub(crate) const ALL: [(Part, &str); 7] = [
        (Part::Title, "title"),
        (Part::Notes, "notes"),
        (Part::Tables, "tables"),
        (Part::Headers, "headers"),
        (Part::Headings, "headings"),
        (Part::Totals, "totals"),
        (Part::Blanks, "blanks"),
    ];

    /// The part that a row was read as; `None` for data and for the header.
    pub(crate) fn of(edition: &Edition, row: u32) -> Option<Part> {
        let is_below = row > edition.roles.bottom();
        match edition.roles.role(row) {
            _ if row < edition.roles.top() => Some(Part::Title),
            None => is_below.then_some(Part::Tables),
            Some(RowRole::Blank) if !is_below => Some(Part::Blanks),
            Some(RowRole::Blank | RowRole::Note) => Some(Part::Notes),
            Some(RowRole::RepeatedHeader) => Some(Part::Headers),
            Some(RowRole::Heading) => Some(Part::Headings),
            Some(RowRole::Total) => Some(Part::Totals),
            Some(RowRole::Title | RowRole::Header | RowRole::Data) => None,
        }
    }

    /// Its rows in `now`.
    pub(crate) fn rows(self, edition: &Edition, now: &Table) -> Vec<u32> {
        let is_wanted = |row| Part::of(edition, row) == Some(self);
        edition.roles.rows(now, is_wanted)
    }

    pub(super) fn fit(self, run: &mut Run) -> Result<()> {
        let rows = self.rows(&*run.edition()?, run.table());
        run.delete(Dimension::Row, &rows)
    }
}

/// `fit totals`. To take data for a total loses it without a trace, so a row goes only on evidence.
#[derive(Clone, Default)]
pub(crate) struct Totals {
    /// Whether the session deleted totals that only their figures tell from data.
    pub(crate) takes_plain: bool,
    /// Whether none of them added up, so that one with another label could not be told from data.
    pub(crate) is_needed: bool,
    /// The end of the table at which one stood. If no other row is found, any total there is.
    pub(crate) end: Option<End>,
    /// The labels of some that it deleted. A row with one of them goes, whatever it adds up to.
    pub(crate) labels: Vec<String>,
}

impl Totals {
    pub(super) fn read(args: &mut Arguments) -> Result<Totals> {
        let (takes_plain, is_needed) = (args.keyword("--plain")?, args.keyword("--needed")?);
        let end = End::read(args)?;
        let labels = Vec::from_iter(args.rest()?.iter().map(|word| word.value().into()));
        Ok(Totals {
            takes_plain,
            is_needed,
            end,
            labels,
        })
    }

    /// The rows of `now` that it deletes.
    pub(crate) fn rows(&self, edition: &Edition, now: &Table) -> Vec<u32> {
        let (roles, mut rows) = (&edition.roles, Vec::new());
        for total in roles
            .block()
            .totals
            .iter()
            .filter(|it| it.dimension == Dimension::Row)
        {
            let is_plain = roles.plain_total(total.line).is_some();
            let is_sure = match total.evidence {
                Evidence::AddsUp if is_plain => self.takes_plain && !roles.is_by_chance(total.line),
                Evidence::AddsUp | Evidence::Told => true,
                // `Total Wine` may be a shop.
                Evidence::Named => TotalLabel::of(&total.label) > Some(TotalLabel::Mentions),
                Evidence::Unsure => false,
            };
            rows.extend(is_sure.then_some(total.line));
        }
        rows.extend(self.labels.iter().flat_map(|it| edition.rows_labelled(it)));
        let end = self.end.filter(|_| rows.is_empty());
        rows.extend(
            end.and_then(|it| edition.total_at(it))
                .filter(|&it| !roles.is_by_chance(it)),
        );
        roles.follow(rows, now)
    }

    pub(super) fn fit(&self, run: &mut Run) -> Result<()> {
        let (edition, table) = (run.edition()?, run.table().clone());
        let (roles, rows) = (&edition.roles, self.rows(&edition, &table));
        // Where there are subtotals, even the sum of two rows may be one.
        let mut unclear = roles.rows(&table, |row| {
            roles.block().total(Dimension::Row, row).is_some()
        });
        let has_subtotals = rows.iter().any(|&row| unclear.last() > Some(&row));
        unclear
            .retain(|row| (self.takes_plain || has_subtotals) && rows.binary_search(row).is_err());
        if rows.is_empty() && unclear.is_empty() {
            unclear = roles.suspects(&table, roles.bottom(), run.tools.progress)?;
        }
        if let Some(label) = self
            .labels
            .first()
            .filter(|_| rows.is_empty() && self.is_needed)
        {
            let objection = format!(
                "the session deleted the total {}, and no row is like it",
                describe_name(label)
            );
            run.object(Difference::Other("no total"), objection);
        }
        run.object_to_rows(
            unclear,
            "the session deleted its totals, and this may be one",
        );
        run.delete(Dimension::Row, &rows)
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plain = if self.takes_plain { " --plain" } else { "" };
        let needed = if self.is_needed { " --needed" } else { "" };
        let labels = self.labels.iter().map(|it| format!(" {}", spell_text(it)));
        let end = self
            .end
            .map_or(String::new(), |it| format!(" {}", it.keyword()));
        write!(f, "totals{plain}{needed}{end}{}", String::from_iter(labels))
    }
}
