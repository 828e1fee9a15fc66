//! What `EXPECT` asks of whole rows and columns: how many there are, and of what kind.

use strum::{IntoStaticStr, VariantArray};

use super::describe::describe_lines;
use super::objections::Difference;
use super::roles::{End, Roles};
use super::{Judge, Judged};
use crate::base::error::Error;
use crate::base::phrase::count;
use crate::edits::selection::Selection;
use crate::reading::{RowRole, SheetRows};
use crate::table::{Dimension, EditError, Span, Table};

/// What the rows or columns that a guard picks have to be.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Claim {
    /// There is at least one.
    Any,
    Count(u32),
    /// They are no data.
    Notes(Notes),
    /// Each adds up other rows.
    Sums,
    /// There is at least one, or else no row may be a total. That is likeliest at the given end.
    Totals(Option<End>),
}

#[derive(Clone, Copy, PartialEq, Default)]
pub(crate) struct Notes {
    /// The most values that a note has. Without it, the reading tells notes from data.
    pub(crate) width: Option<u32>,
    /// How many of the rows may be data.
    pub(crate) except: u32,
    /// Whether the first must read as a note, and so be more than a label without its figures.
    pub(crate) apart: bool,
}

/// A kind of row that is no data.
#[derive(Clone, Copy, PartialEq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "UPPERCASE")]
pub(crate) enum Stray {
    /// They have few values, whatever they read as.
    Notes,
    /// They read as a title, a heading, a note or a part of another table.
    Remarks,
    Headers,
    Totals,
    Sums,
    /// Rows that follow the grand total, or are a difference of others, as a profit is.
    Memos,
}

impl Stray {
    /// The rows of `now` that the reading takes for this kind.
    pub(crate) fn rows(self, roles: &Roles, now: &Table) -> Vec<u32> {
        use RowRole::{Data, Header, Heading, Note, RepeatedHeader, Title, Total};
        let grand_total = roles.grand_total();
        roles.rows(now, |row| match (self, roles.role(row)) {
            (Stray::Remarks, None | Some(Title | Heading | Note)) => true,
            (Stray::Headers, Some(Header | RepeatedHeader)) => row >= roles.first(),
            (Stray::Totals, Some(Total)) => roles.plain_total(row).is_none(),
            (Stray::Totals, Some(Data)) => roles.is_summary(row),
            (Stray::Sums, Some(Total)) => roles.adds_up(row) && !roles.is_by_chance(row),
            (Stray::Memos, Some(Data)) => {
                roles.adds_up(row) || grand_total.is_some_and(|total| row > total)
            }
            _ => false,
        })
    }

    fn finding(self) -> &'static str {
        match self {
            Stray::Notes | Stray::Remarks => "this looks like a note, a heading or a title: ",
            Stray::Headers => "this looks like a header: ",
            Stray::Totals => "this looks like a total: ",
            Stray::Sums => "this looks like the sum of the rows beside it: ",
            Stray::Memos => "this is worked out from other rows, or follows the grand total: ",
        }
    }
}

impl Judge<'_> {
    pub(super) fn picked(
        &mut self,
        claim: Claim,
        dimension: Dimension,
        which: &Selection,
    ) -> Judged {
        let (table, progress) = (self.table, self.plan.progress);
        if let Some(landmark) = which.missing_landmark(table, &mut self.plan.meter)? {
            // Where there is no total, no notes follow it.
            if !matches!((claim, which), (Claim::Notes(_), Selection::From(_))) {
                self.objections
                    .list(|| format!("no {} matches {landmark}", dimension.noun()));
            }
            return Ok(());
        }
        let mut lines = Span::each(&Span::union(which.resolve(&mut self.plan, dimension)?));
        let (offenders, finding) = match (claim, lines.len()) {
            (Claim::Count(0), _) => (lines, ""),
            (Claim::Count(wanted), found) if found == wanted as usize => return Ok(()),
            (Claim::Any | Claim::Totals(_), 1..) | (Claim::Notes(_) | Claim::Sums, 0) => {
                return Ok(());
            }
            (Claim::Any | Claim::Count(_), found) => {
                let key = count(found, dimension.noun());
                let reason = format!("found {key}: {}", describe_lines(table, dimension, &lines));
                (self.objections).raise(Difference::Other(&key), reason.trim_end_matches(": "));
                return Ok(());
            }
            (Claim::Notes(notes), _) => (self.data_among(lines, notes)?, "data would be lost: "),
            (Claim::Sums, _) => {
                let roles = self.roles(Some(Span::one(1)))?;
                let sums = roles.adding_up(&roles.sources(table, &lines), progress);
                let sums = roles.follow(sums.map_err(refused)?, table);
                lines.retain(|row| sums.binary_search(row).is_err());
                (lines, "this looks like data: ")
            }
            (Claim::Totals(end), _) => {
                let roles = self.roles(Some(Span::one(1)))?;
                let suspects = roles.suspects(table, end.unwrap_or(End::Last), progress);
                (suspects.map_err(refused)?, "this may be a total: ")
            }
        };
        (self.objections).raise_for_lines(table, dimension, offenders, finding);
        Ok(())
    }

    /// Those of some `rows` that keep them from being taken for notes.
    fn data_among(&self, mut rows: Vec<u32>, notes: Notes) -> Judged<Vec<u32>> {
        let (table, roles, first) = (self.table, self.roles(None)?, rows[0]);
        if let Some(width) = notes.width {
            let sheet = SheetRows::read(table, self.plan.progress).map_err(refused)?;
            rows.retain(|&row| sheet.row(row).width() > width as usize);
        } else {
            rows.retain(|&row| roles.is_data(table, row));
        }
        if rows.len() > notes.except as usize {
            return Ok(rows);
        }
        let is_note = matches!(
            roles.role_in(table, first),
            Some(RowRole::Note | RowRole::Blank)
        );
        let is_unclear = notes.apart && !is_note && !rows.contains(&first);
        Ok(if is_unclear { vec![first] } else { Vec::new() })
    }

    /// A note has at most `width` values.
    pub(super) fn no_strays(&mut self, strays: &[Stray], width: u32) -> Judged {
        let (table, roles) = (self.table, self.roles(Some(Span::one(1)))?);
        for &stray in strays {
            let mut rows = stray.rows(&roles, table);
            if stray == Stray::Notes {
                let sheet = SheetRows::read(table, self.plan.progress).map_err(refused)?;
                rows.extend(
                    (2..=sheet.area.rows.last)
                        .filter(|&it| sheet.row(it).width() <= width as usize),
                );
            } else if stray == Stray::Remarks && rows.is_empty() {
                rows = roles.follow(roles.bare_end(), table);
            }
            (self.objections).raise_for_lines(table, Dimension::Row, rows, stray.finding());
            // A row may be of two kinds, and is to be named once.
            if !self.objections.reasons.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// The reading that was given, or else that of the table as it is.
    fn roles(&self, header: Option<Span>) -> Judged<Roles> {
        self.roles.cloned().map_or_else(|| self.read(header), Ok)
    }

    pub(super) fn read(&self, header: Option<Span>) -> Judged<Roles> {
        Roles::read(self.table, header, self.plan.progress).map_err(refused)
    }
}

fn refused(error: Error) -> EditError {
    EditError::refused(error.to_string(), error.hint().unwrap_or_default())
}
