//! The rows and columns that add up others, and whether they do.
//!
//! A search on some of the figures finds the totals and their parts. Each is then proved on all of
//! its figures.

mod amounts;
mod counted;
mod lines;
mod members;
mod parents;
mod proof;
mod search;

use super::block::{Arithmetic, ColumnRole, Evidence, Misfit, RowRole, Total};
use super::draft::BlockDraft;
use super::sheet::Row;
use crate::base::error::Result;
use crate::table::{Cell, Dimension, Span};
use crate::values::TotalLabel;
use crate::values::period::is_dated;
use amounts::Amount;
use search::{A_SUM, Candidate, Found, MOST_TRIED_BLINDLY, Search};

/// The search takes so many figures of each line, or fewer in a table that is very long.
const MOST_SERIES: usize = 24;
const MOST_SEARCHED: usize = 500_000;
/// Lines of several kinds may take turns, as numbers and shares do. So every second, third and so
/// on is searched apart, in a table of up to so many lines.
const MOST_IN_TURN: usize = 2000;

impl BlockDraft<'_> {
    /// The rows that are or may be totals, from the top.
    pub(super) fn row_totals(&self) -> Result<Vec<Total>> {
        let mut lines = lines::of_rows(self);
        if lines.len() > MOST_TRIED_BLINDLY && !lines.iter().any(Candidate::has_sign) {
            return Ok(Vec::new());
        }
        let mut totals = self.means(&lines)?;
        lines.retain(|line| !line.names_a_mean || totals.iter().all(|it| it.line != line.number));
        let cols = self.block.columns_that_are(ColumnRole::Figures);
        for (line, found) in lines
            .iter()
            .zip(self.search(Dimension::Row, &lines, &cols)?)
        {
            let Some(mut found) = found else { continue };
            // Lines that follow each other have no figures between them.
            found.parts.sort_unstable();
            let span = |run: &[usize]| {
                Span::between(lines[run[0]].number, lines[run[run.len() - 1]].number)
            };
            let parts = found.parts.chunk_by(|a, b| a + 1 == *b).map(span).collect();
            let total = self.prove(Dimension::Row, line.number, parts, &found)?;
            totals.extend(Some(total).filter(|it| may_be_total(it, line)));
        }
        counted::drop_chance(&mut totals, &Default::default());
        totals.sort_by_key(|it| it.line);
        Ok(totals)
    }

    /// The rows that are called an average, and in most columns are that of their section or of all above.
    fn means(&self, lines: &[Candidate]) -> Result<Vec<Total>> {
        let cols = self.block.columns_that_are(ColumnRole::Figures).len();
        let found = Found {
            arithmetic: Arithmetic::Mean,
            ..Found::sum_of(Vec::new())
        };
        let (mut means, mut section) = (Vec::new(), 0);
        for (index, line) in lines.iter().enumerate() {
            section = if line.opens_section { index } else { section };
            // The class average at the end of a grade book leaves out a first row such as `Points possible`.
            let second = usize::from(index > 1 && index + 1 == lines.len());
            for start in [section, 0, second]
                .into_iter()
                .filter(|_| line.names_a_mean && !line.is_data)
            {
                let items = lines[start..index]
                    .iter()
                    .filter(|it| it.label.is_none() && !it.names_a_mean);
                let parts = Span::coalesce(items.map(|it| Span::one(it.number)));
                let mean = self.prove(Dimension::Row, line.number, parts, &found)?;
                // One figure between two others may be their mean by chance.
                let has_several = mean
                    .reach()
                    .is_some_and(|it| it.len() > 1 + u32::from(cols == 1));
                if has_several && mean.evidence == Evidence::AddsUp && mean.misfits.len() * 2 < cols
                {
                    means.push(mean);
                    section = index;
                    break;
                }
            }
        }
        Ok(means)
    }

    /// The columns that are totals, from the left.
    pub(super) fn column_totals(&self) -> Result<Vec<Total>> {
        let is_plain = |row: &Row| {
            self.block.role(row.number) == RowRole::Data
                && self.block.total(Dimension::Row, row.number).is_none()
                && row.own().filter(|it| it.kind.is_numeric()).nth(1).is_some()
        };
        let rows = self.body().filter(is_plain).take(MOST_SERIES * 10);
        let rows = Vec::from_iter(rows.map(|row| row.number));
        let first = rows.first().copied().unwrap_or(self.block.area.rows.last);
        let (lines, mut totals) = (lines::of_columns(self, first), Vec::new());
        for (line, found) in lines
            .iter()
            .zip(self.search(Dimension::Col, &lines, &rows)?)
        {
            let numbers = |parts: Vec<usize>| parts.iter().map(|&it| lines[it].number).collect();
            let (parts, is_sure): (Vec<u32>, _) = match found {
                Some(found) if found.arithmetic == Arithmetic::Difference => continue,
                Some(found) if is_a_balance(&lines, line, &found.parts) => continue,
                Some(found) if found.fits => (numbers(found.parts), found.is_sure),
                Some(found) => (self.parts_by_name(line.number, first), found.is_sure),
                None if line.label == Some(TotalLabel::Is) => {
                    (self.parts_by_name(line.number, first), true)
                }
                None => continue,
            };
            // `Total` beside `Of which private` adds up nothing, and nor does `Total barrels` beside `Tax`.
            let is_month = |col| lines::tiers(&self.block, col).into_iter().any(is_dated);
            let (has_several, has_a_month) =
                (parts.len() > 1, matches!(parts[..], [col] if is_month(col)));
            let parts = Span::union(Span::runs(&parts));
            let total = self.prove(Dimension::Col, line.number, parts, &A_SUM)?;
            // The total of a single month has to be called so, and to equal that month in every row.
            let is_equal = total.evidence == Evidence::AddsUp && total.misfits.is_empty();
            let has_parts =
                has_several || (has_a_month && is_equal && line.label == Some(TotalLabel::Is));
            if total.is_told || (is_sure && has_parts && may_be_total(&total, line)) {
                totals.push(total);
            }
        }
        // A margin of error adds nothing up, and yet goes with the figure beside it under one `Total`.
        let group = |total: &Total| {
            let mut names = lines::tiers(&self.block, total.line);
            names.pop();
            Some(names).filter(|names| names.last().is_some_and(|it| TotalLabel::of(it).is_some()))
        };
        let proved = totals.iter().filter(|it| it.evidence == Evidence::AddsUp);
        let proved = Vec::from_iter(proved.filter_map(group));
        for total in totals
            .iter_mut()
            .filter(|it| it.evidence == Evidence::Named)
        {
            if group(total).is_some_and(|names| proved.contains(&names)) {
                total.evidence = Evidence::Told;
            }
        }
        Ok(totals)
    }

    /// The others in the group of a column that is called just `Total`, if in `row` they are as much
    /// as it is. They may be more, as rates are.
    fn parts_by_name(&self, col: u32, row: u32) -> Vec<u32> {
        let is_total = |name: &&str| TotalLabel::of(name) == Some(TotalLabel::Is);
        let own = lines::tiers(&self.block, col);
        let Some(tier) = own.iter().position(is_total) else {
            return Vec::new();
        };
        let mut parts = self.block.columns_that_are(ColumnRole::Figures);
        parts.retain(|&other| {
            let names = lines::tiers(&self.block, other);
            names.starts_with(&own[..tier])
                && names.get(tier).is_some_and(|it| !is_total(it))
                && (own.len() == tier + 1 || names.last() == own.last())
        });
        let size = |&col: &u32| self.amount(Cell { row, col }).unwrap_or(0).abs();
        let (whole, sum) = (size(&col), parts.iter().map(size).sum::<Amount>());
        let is_enough =
            whole > 0 && sum * 100 >= whole * 97 && parts.iter().any(|it| size(it) <= whole);
        if is_enough { parts } else { Vec::new() }
    }

    /// What was found of each line. `across` are the lines that cross them.
    fn search(
        &self,
        dimension: Dimension,
        lines: &[Candidate],
        across: &[u32],
    ) -> Result<Vec<Option<Found>>> {
        let width = (MOST_SEARCHED / lines.len().max(1)).clamp(1, MOST_SERIES);
        let width = width.min(across.len());
        let series = Vec::from_iter((0..width).map(|nth| across[nth * across.len() / width]));
        let mut amounts = Vec::with_capacity(lines.len() * width);
        for lines in lines.chunks(256) {
            self.reader.progress.check()?;
            let cells = |line: &Candidate| {
                let number = line.number;
                series.iter().map(move |&it| dimension.cell(number, it))
            };
            let cells = Vec::from_iter(lines.iter().flat_map(cells));
            let figures = self.sheet.amounts(&cells, self.block.point).into_iter();
            amounts.extend(figures.map(|it| it.map_or(0, amounts::to_amount)));
        }
        // A row may add up in few of its columns, since the others may be rates.
        let (least_share, most_kinds) = dimension.pick((0.0, 4), (0.5, 8));
        let mut alone = lines.to_vec();
        for line in alone.iter_mut().filter(|it| it.is_in_group_of_totals) {
            line.label = None;
        }
        let mut all = Search::run(&alone, &amounts, least_share);
        let turns = (2..=most_kinds).flat_map(|kinds| (0..kinds).map(move |first| (first, kinds)));
        let turns = turns.map(|(first, kinds)| Vec::from_iter((first..lines.len()).step_by(kinds)));
        // A total leaves out the lines that are only a part of another.
        let wholes = Vec::from_iter((0..lines.len()).filter(|&it| !lines[it].names_a_part));
        let wholes = Some(wholes).filter(|it| it.len() < lines.len());
        // There are many ways to take turns, so those need more digits.
        let subsets = wholes
            .into_iter()
            .map(|it| (it, false))
            .chain(turns.map(|it| (it, true)));
        for (indexes, must_be_plain) in subsets.take_while(|_| lines.len() <= MOST_IN_TURN) {
            self.reader.progress.check()?;
            let mut some = Vec::from_iter(indexes.iter().map(|&it| lines[it]));
            some.iter_mut().for_each(|line| line.opens_section = false);
            let figures = indexes
                .iter()
                .flat_map(|it| &amounts[it * width..][..width]);
            let found = Search::run(&some, &Vec::from_iter(figures.copied()), least_share);
            for (&index, found) in indexes.iter().zip(found) {
                let is_open = all[index]
                    .as_ref()
                    .is_none_or(|it| !it.is_plain && it.arithmetic == Arithmetic::Sum);
                let is_proved =
                    |it: &Found| it.is_plain || (it.is_sure && it.fits && !must_be_plain);
                if let Some(found) =
                    found.filter(|it| is_open && is_proved(it) && it.parts.len() > 1)
                {
                    let parts = found.parts.iter().map(|&it| indexes[it]).collect();
                    all[index] = Some(Found { parts, ..found });
                }
            }
        }
        Ok(all)
    }
}

/// Whether a column with no word for a total only fits because a difference is among the figures, as in
/// `2024`, `Change` and `2025`, or `Debit`, `Credit` and `Balance`. `Net` and `Tax` do make `Gross`.
fn is_a_balance(lines: &[Candidate], line: &Candidate, parts: &[usize]) -> bool {
    let first = parts.iter().min();
    let is_difference = |part: &usize| Some(part) != first && lines[*part].names_a_result;
    line.label.is_none()
        && (parts.iter().any(is_difference) || (line.names_a_result && parts.len() == 2))
}

/// One that fails its proof needs the word for a total, or must be a row within 2% of its parts. One that
/// only mentions the word must not be far from them.
fn may_be_total(total: &Total, line: &Candidate) -> bool {
    let is_far = |misfit: &Misfit| misfit.difference.abs() * 3.0 > misfit.figure.abs();
    let is_near = |misfit: &Misfit| misfit.difference.abs() * 50.0 <= misfit.figure.abs();
    match total.evidence {
        Evidence::Named if line.label.is_some() => true,
        Evidence::Named => total.dimension == Dimension::Row && total.misfits.iter().any(is_near),
        Evidence::Unsure => !total.misfits.iter().any(is_far),
        Evidence::AddsUp | Evidence::Told => true,
    }
}
