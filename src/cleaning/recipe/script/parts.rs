//! Deleting the rows that have one role: the notes, the blank rows, the totals and so on.

use strum::{IntoStaticStr, VariantArray};

use super::attempt::Attempt;
use super::edition::Edition;
use super::spelling::spell_texts;
use crate::base::error::Result;
use crate::edits::{Difference, End, describe_name};
use crate::reading::{Evidence, RowRole, Total};
use crate::syntax::{Arguments, Keyword, flag};
use crate::table::{Dimension, Table};
use crate::values::TotalLabel;

/// The rows of a sheet that are no data, by what they are.
#[derive(Clone, Copy, PartialEq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum SheetPart {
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

impl SheetPart {
    /// The part that a row was read as; `None` for data and for the header.
    pub(crate) fn of(edition: &Edition, row: u32) -> Option<SheetPart> {
        let is_below = row > edition.roles.bottom();
        match edition.roles.role(row) {
            _ if row < edition.roles.top() => Some(SheetPart::Title),
            None => is_below.then_some(SheetPart::Tables),
            Some(RowRole::Blank) if !is_below => Some(SheetPart::Blanks),
            Some(RowRole::Blank | RowRole::Note) => Some(SheetPart::Notes),
            Some(RowRole::RepeatedHeader) => Some(SheetPart::Headers),
            Some(RowRole::Heading) => Some(SheetPart::Headings),
            Some(RowRole::Total) => Some(SheetPart::Totals),
            Some(RowRole::Title | RowRole::Header | RowRole::Data) => None,
        }
    }

    /// Its rows in `now`.
    pub(crate) fn rows(self, edition: &Edition, now: &Table) -> Vec<u32> {
        (edition.roles).rows(now, |row| SheetPart::of(edition, row) == Some(self))
    }

    pub(super) fn fit(self, attempt: &mut Attempt) -> Result<()> {
        let (edition, table) = (attempt.edition()?, attempt.table().clone());
        let (roles, rows) = (&edition.roles, self.rows(&edition, &table));
        if self == SheetPart::Headings && rows.is_empty() {
            let bare = roles.rows(&table, |row| roles.is_bare(row));
            let lead = "the session deleted its headings, and this may be one: ";
            (attempt.objections).raise_for_lines(&table, Dimension::Row, bare, lead);
        }
        attempt.delete(Dimension::Row, &rows)
    }
}

/// The most labels of totals that a line lists.
const MOST_LABELS: usize = 12;

/// `fit totals`. To take data for a total loses it without a trace, so a row goes only on evidence.
#[derive(Clone)]
pub(crate) struct TotalsFit {
    /// Whether the session deleted totals that only their figures tell from data.
    takes_plain: bool,
    /// Whether none of them added up, so that one with another label could not be told from data.
    is_needed: bool,
    /// The end of the table at which one stood. If no other is found, any total there is taken.
    end: Option<End>,
    /// The labels of some that it deleted. A row with one of them goes, whatever it adds up to.
    labels: Vec<String>,
}

impl TotalsFit {
    /// For a session that deleted these rows of its file.
    pub(crate) fn of(edition: &Edition, rows: &[u32]) -> TotalsFit {
        let (roles, mut labels) = (&edition.roles, Vec::new());
        for label in rows.iter().map(|&row| edition.label(row)) {
            if labels.len() < MOST_LABELS && !label.is_empty() && !labels.contains(&label) {
                labels.push(label);
            }
        }
        TotalsFit {
            takes_plain: rows.iter().any(|&it| roles.plain_total(it).is_some()),
            is_needed: !rows.iter().any(|&it| roles.adds_up(it)),
            end: rows.iter().find_map(|&it| edition.total_end(it)),
            labels,
        }
    }

    pub(super) fn read(args: &mut Arguments) -> Result<TotalsFit> {
        Ok(TotalsFit {
            takes_plain: args.keyword("--plain")?,
            is_needed: args.keyword("--needed")?,
            end: End::take(args)?,
            labels: args.texts()?,
        })
    }

    pub(crate) fn line(&self) -> String {
        let options = flag("--plain", self.takes_plain) + &flag("--needed", self.is_needed);
        let end = flag(self.end.map_or("", End::word), self.end.is_some());
        format!("fit totals{options}{end}{}", spell_texts(&self.labels))
    }

    /// The rows of `now` that it deletes.
    pub(crate) fn rows(&self, edition: &Edition, now: &Table) -> Vec<u32> {
        let roles = &edition.roles;
        let is_sure = |total: &&Total| match total.evidence {
            _ if total.dimension == Dimension::Col => false,
            Evidence::AddsUp if roles.plain_total(total.line).is_some() => {
                self.takes_plain && !roles.is_by_chance(total.line)
            }
            Evidence::AddsUp | Evidence::Told => true,
            // `Total Wine` may be a shop.
            Evidence::Named => TotalLabel::of(&total.label) > Some(TotalLabel::Mentions),
            Evidence::Unsure => false,
        };
        let sure = roles.block().totals.iter().filter(is_sure);
        let mut rows = Vec::from_iter(sure.map(|total| total.line));
        let known = Vec::from_iter(self.labels.iter().flat_map(|it| edition.rows_labelled(it)));
        if rows.is_empty() && known.is_empty() {
            let at_end = self.end.and_then(|end| edition.total_at(end));
            rows.extend(at_end.filter(|&row| !roles.is_by_chance(row)));
        }
        // The session's totals added up. If none does here, a last row such as `Esso Total` may be data.
        if !self.is_needed && known.is_empty() && !rows.iter().any(|&row| roles.adds_up(row)) {
            rows.retain(|&row| {
                TotalLabel::of(&edition.label(row)) == Some(TotalLabel::Is)
                    || roles
                        .block()
                        .total(Dimension::Row, row)
                        .is_some_and(|it| it.is_told)
            });
        }
        rows.extend(known);
        roles.follow(rows, now)
    }

    pub(super) fn fit(&self, attempt: &mut Attempt) -> Result<()> {
        let (edition, table) = (attempt.edition()?, attempt.table().clone());
        let (roles, rows) = (&edition.roles, self.rows(&edition, &table));
        let mut unclear = roles.rows(&table, |row| roles.may_be_total(row));
        // Where there are subtotals, even the sum of two rows may be one.
        let has_subtotals = rows.iter().any(|row| unclear.last() > Some(row));
        unclear
            .retain(|row| (self.takes_plain || has_subtotals) && rows.binary_search(row).is_err());
        if rows.is_empty() && unclear.is_empty() {
            unclear = roles.suspects(&table, End::Last, attempt.tools.progress)?;
        }
        if let ([], [label, ..], true) = (&rows[..], &self.labels[..], self.is_needed) {
            let label = describe_name(label);
            let reason = format!("the session deleted the total {label}, and no row is like it");
            attempt.object(Difference::Other("no total"), reason);
        }
        let lead = "the session deleted its totals, and this may be one: ";
        (attempt.objections).raise_for_lines(&table, Dimension::Row, unclear, lead);
        attempt.delete(Dimension::Row, &rows)
    }
}
