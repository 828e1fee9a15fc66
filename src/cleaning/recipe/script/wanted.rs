//! What a recipe says of the table in the first file, and how that table is found in another sheet.

use std::cell::LazyCell;
use std::fmt;

use foldhash::HashSet;
use strum::{EnumString, IntoStaticStr};

use super::spelling::spell_text;
use crate::base::error::Result;
use crate::edits::{Roles, join_parts, name_parts};
use crate::pairing::{bare, lasting_key};
use crate::reading::ColumnRole;
use crate::syntax::{Arguments, Lines, flag, option};
use crate::table::{Dimension, Span};
use crate::values::period::outline;

/// A header is sought among so many rows.
const LOWEST_HEADER: usize = 60;

#[derive(Clone, Default)]
pub(crate) struct Wanted {
    /// All that were in use, from column A.
    pub(crate) columns: Vec<WantedColumn>,
    /// The rows of its header, if it had one.
    pub(crate) rows: Option<Span>,
    /// Whether the session kept the rows of several printed pages.
    pub(crate) is_paged: bool,
    /// How many tables with the same header came first.
    pub(crate) skipped: u32,
    /// The last line of its title, if that tells it from those tables.
    pub(crate) caption: Option<String>,
    /// The columns that were read as labels, and those that were read as figures.
    pub(crate) labels: Vec<u32>,
    pub(crate) figures: Vec<u32>,
    /// Those in which labels were merged over their rows.
    pub(crate) grouped: Vec<u32>,
}

#[derive(Clone)]
pub(crate) struct WantedColumn {
    /// Its texts in the header, from the top.
    pub(crate) parts: Vec<String>,
    pub(crate) need: Need,
}

/// What the session's result needs of a column.
#[derive(Clone, Copy, PartialEq, IntoStaticStr, EnumString)]
#[strum(serialize_all = "UPPERCASE")]
pub(crate) enum Need {
    /// Its values, under a name that means the same.
    #[strum(serialize = "RENAMED", to_string = "KEPT")]
    Kept,
    /// It is unpivoted, so its name is data and may be any.
    Values,
    /// Nothing, since a later line deletes it.
    Unused,
    /// It had no values: it is a gap between columns, or a month that was yet to come.
    Vacant,
    /// As `Unused` and `Vacant`, but `fit header` deletes it. An earlier release wrote these two.
    Dropped,
    Blank,
}

impl Wanted {
    /// The end of a line, as in `--skip 1 Region VALUES Sales / Qty`. A keyword holds until the next.
    pub(super) fn read(args: &mut Arguments) -> Result<Wanted> {
        let mut wanted = Wanted {
            is_paged: args.keyword("--pages")?,
            skipped: args.after("--skip", Arguments::whole_number)?.unwrap_or(0),
            caption: args.after("--below", Arguments::text)?,
            labels: args.after("--labels", letters)?.unwrap_or_default(),
            figures: args.after("--figures", letters)?.unwrap_or_default(),
            grouped: args.after("--grouped", letters)?.unwrap_or_default(),
            ..Wanted::default()
        };
        let mut need = Need::Kept;
        while let Some(word) = args.optional_literal()? {
            // Only capitals make a keyword here, since `Values` may be a name.
            if let Ok(next) = word.raw.parse() {
                need = next;
            } else if let ("/", Some(column)) = (word.raw, wanted.columns.last_mut()) {
                column.parts.push(args.text()?);
            } else {
                let parts = vec![word.value().into()];
                wanted.columns.push(WantedColumn { parts, need });
            }
        }
        let depth = wanted.columns.iter().map(|it| it.parts.len() as u32).max();
        wanted.rows = depth.map(|depth| Span::between(1, depth));
        Ok(wanted)
    }

    /// What a sheet itself is like, with every column kept.
    pub(crate) fn of(roles: &Roles) -> Wanted {
        let (names, need) = (names(roles, roles.header).into_iter(), Need::Kept);
        Wanted {
            columns: names.map(|parts| WantedColumn { parts, need }).collect(),
            rows: roles.header,
            labels: roles.filled_columns(ColumnRole::Labels),
            figures: roles.filled_columns(ColumnRole::Figures),
            ..Wanted::default()
        }
    }

    /// Makes a sheet that has been read stand for the table and the rows that have the most of the names.
    pub(crate) fn find(&self, mut roles: Roles) -> Roles {
        roles.index = self.choose_table(&roles).unwrap_or(roles.index);
        roles.header = self.choose_header(&roles);
        roles
    }

    /// The role that one of its columns was read with, by its index.
    pub(super) fn role(&self, index: usize) -> Option<ColumnRole> {
        let is_in = |cols: &[u32]| cols.binary_search(&(index as u32 + 1)).is_ok();
        let labels = is_in(&self.labels).then_some(ColumnRole::Labels);
        labels.or(is_in(&self.figures).then_some(ColumnRole::Figures))
    }

    /// The share of its names that a table has in the rows of `header`. Among several tables, those of
    /// the columns that the session deletes do not count, since they may be another table's.
    pub(super) fn share_in(&self, roles: &Roles, header: Option<Span>) -> f64 {
        let all = (1..).zip(names(roles, header));
        let own = all.filter(|(col, _)| roles.block().region.cols.contains(*col));
        let own: HashSet<String> = own.map(|(_, parts)| joined(&parts)).collect();
        let keys = LazyCell::new(|| HashSet::from_iter(own.iter().map(|it| lasting_key(it))));
        let is_alone = roles.reading.tables.len() == 1;
        let needed = (self.columns.iter()).filter(|it| is_alone || it.need != Need::Unused);
        let mut names = Vec::from_iter(needed.map(|it| joined(&it.parts)));
        names.retain(|name| !name.is_empty());
        let is_known = |it: &&String| own.contains(*it) || keys.contains(&lasting_key(it));
        names.iter().filter(is_known).count() as f64 / names.len().max(1) as f64
    }

    /// The tables of a sheet whose headers have the most of its names, if any has one.
    pub(crate) fn tables_in(&self, roles: &Roles) -> Vec<usize> {
        let (mut roles, mut shares) = (roles.clone(), Vec::new());
        for index in 0..roles.reading.tables.len() {
            roles.index = index;
            shares.push(self.share_in(&roles, roles.block().header));
        }
        let most = shares.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        (0..shares.len()).filter(|&it| shares[it] == most).collect()
    }

    /// Of several tables with the header, the one under the caption or else in the same place.
    pub(super) fn choose_table(&self, roles: &Roles) -> Option<usize> {
        let tables = &roles.reading.tables;
        let alike = (tables.len() > 1).then(|| self.tables_in(roles))?;
        let captioned = |key: fn(&str) -> String| {
            let caption = Some(key(self.caption.as_ref()?));
            let mut found = alike.clone();
            found.retain(|&it| tables[it].title.last().map(|line| key(&line.1)) == caption);
            (found.len() == 1).then(|| found[0])
        };
        let by_caption = captioned(bare).or_else(|| captioned(outline));
        by_caption.or(alike.get(self.skipped as usize).copied())
    }

    /// The session may have taken fewer or other rows for the header than the reading does, as when it
    /// deleted the upper of two. They are sought where they were and at either end of the reading's,
    /// and only then anywhere near the top.
    fn choose_header(&self, roles: &Roles) -> Option<Span> {
        let (block, was) = (roles.block(), self.rows?);
        let read = block.header.unwrap_or(Span::one(block.area.rows.first));
        let ending = was.moved_to((read.last + 1).saturating_sub(was.len()).max(1));
        let best = |mut places: Vec<Span>, least: f64| {
            places.dedup();
            places.retain(|rows| block.region.rows.contains(rows.last));
            let shares = places
                .into_iter()
                .map(|it| (it, self.share_in(roles, Some(it))));
            let shares = shares.filter(|it| it.1 > least).rev();
            shares.max_by(|a, b| a.1.total_cmp(&b.1))
        };
        let likely = best(vec![was, ending, was.moved_to(read.first), read], 0.0);
        let top = block.region.rows.iter().take(LOWEST_HEADER);
        let anywhere = || best(top.map(|row| was.moved_to(row)).collect(), 0.5);
        let found = likely.filter(|it| it.1 > 0.5).or_else(anywhere).or(likely);
        Some(found.map_or(read, |it| it.0))
    }
}

/// The texts above each column in use. They are the reading's, if it has the same `header`.
pub(super) fn names(roles: &Roles, header: Option<Span>) -> Vec<Vec<String>> {
    let (table, block) = (&roles.table, roles.block());
    let names = |col: u32| match block.column(col).filter(|_| header == block.header) {
        Some(column) => column.names.clone(),
        None => header.map_or(Vec::new(), |rows| name_parts(table, rows, col)),
    };
    (1..=table.used().cols).map(names).collect()
}

pub(super) fn joined(parts: &[String]) -> String {
    join_parts(parts.iter().map(String::as_str))
}

/// Some columns, ascending.
fn letters(args: &mut Arguments) -> Result<Vec<u32>> {
    let cols = args.lines(Dimension::Col)?.fixed();
    let cols = cols.ok_or_else(|| args.missing("the letters of some columns, such as B:D,F"))?;
    Ok(Span::each(&Span::union(cols)))
}

impl fmt::Display for Wanted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letters = |cols| Lines::listing(Dimension::Col, cols);
        f.write_str(&flag("--pages", self.is_paged))?;
        f.write_str(&option("--skip", Some(self.skipped).filter(|&it| it > 0)))?;
        f.write_str(&option("--below", self.caption.as_deref().map(spell_text)))?;
        f.write_str(&option("--labels", letters(&self.labels)))?;
        f.write_str(&option("--figures", letters(&self.figures)))?;
        f.write_str(&option("--grouped", letters(&self.grouped)))?;
        let mut need = Need::Kept;
        for column in &self.columns {
            if column.need != need {
                need = column.need;
                write!(f, " {}", <&str>::from(need))?;
            }
            let parts = Vec::from_iter(column.parts.iter().map(|part| spell_text(part)));
            match parts.is_empty() {
                true => f.write_str(" EMPTY")?,
                false => write!(f, " {}", parts.join(" / "))?,
            }
        }
        Ok(())
    }
}
