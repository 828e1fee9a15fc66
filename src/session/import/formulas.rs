//! The formulas of an imported workbook: having their results follow, and saying which do not.

use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::phrase::count;
use crate::base::progress::Progress;
use crate::edits::Edit;
use crate::formats::Recalculator;
use crate::reading::Reading;
use crate::session::Session;
use crate::table::{
    Calculator, Cell, CellSet, Content, Diff, Rect, Results, Source, Span, Style, Table,
};

/// A number in this range may be a year that heads a column.
const YEARS: std::ops::RangeInclusive<u32> = 1900..=2100;

/// A calculator that ignores corrections to header cells: renaming a column must not change a result.
struct BelowHeaders {
    recalculator: Recalculator,
    /// The headers of the tables in a sheet, once they have been needed.
    headers: Option<(Source, Vec<Rect>)>,
    progress: Progress,
}

impl Calculator for BelowHeaders {
    fn results(&mut self, table: &Table, cells: &[(Cell, Content)]) -> Results {
        let (headers, others): (Vec<_>, Vec<_>) = cells
            .iter()
            .copied()
            .partition(|&(cell, _)| self.is_header(table, cell));
        let results = match (&headers[..], &others[..], table.calculated()) {
            ([_, ..], [], Some(calculated)) => table.left_stale(&[], calculated.cause.to_string()),
            _ => self.recalculator.results(table, &others, &self.progress),
        };
        let headers: CellSet = headers.into_iter().map(|(cell, _)| cell).collect();
        Results { headers, ..results }
    }
}

impl BelowHeaders {
    /// Whether the file has a name or a year in this cell, in the header of a table. A row with any
    /// other number is no header, however the sheet is read, since a figure there may be an input.
    fn is_header(&mut self, table: &Table, cell: Cell) -> bool {
        let (Some(file), Some(source)) = (table.as_imported(), table.source()) else {
            return false;
        };
        let is_figure = |content: Content| {
            let (texts, styles) = (file.pool().texts(), file.pool().styles());
            let year = texts.of(content.value).parse();
            matches!(
                styles.list()[usize::from(content.style.0)],
                Style::Number(_)
            ) && !year.is_ok_and(|year| YEARS.contains(&year))
        };
        let own = file.content(cell);
        if own.value.is_none() || is_figure(own) {
            return false;
        }
        let row = Rect::row(cell.row, Span::between(1, file.size().cols));
        if file.contents(row).any(|(_, content)| is_figure(content)) {
            return false;
        }
        self.headers.take_if(|(known, _)| known != source);
        let (_, headers) = self.headers.get_or_insert_with(|| {
            let tables = Reading::of(file, &self.progress).unwrap_or_default().tables;
            let headers = tables.iter().filter_map(|block| {
                Some(Rect {
                    rows: block.header?,
                    ..block.area
                })
            });
            (source.clone(), headers.collect())
        });
        headers
            .iter()
            .any(|header| header.overlap(cell.into()).is_some())
    }
}

impl Session {
    /// To be called whenever it has a new history. While that is read from a log, nothing is worked out.
    pub(in crate::session) fn calculate_from_now_on(&self) {
        self.history
            .pool()
            .results()
            .calculate_by(Box::new(BelowHeaders {
                recalculator: Recalculator::default(),
                headers: None,
                progress: self.progress.clone(),
            }));
    }

    /// An edit's answer should count its own changes apart from the results that followed. If any did,
    /// this gives the table that `edit` makes of `before` without them, and the words that report them.
    pub(in crate::session) fn apart_from_results(
        &mut self,
        edit: &Edit,
        before: &Table,
    ) -> Option<(Table, String)> {
        let after = self.history.table().ok()?;
        if after.calculated()?.stamp == before.calculated()?.stamp {
            return None;
        }
        let mut plain = before.without_formulas();
        edit.apply(&mut plain, &self.progress).ok()?;
        let diff = Diff::new(&plain, after, 1, &self.progress).ok()?;
        let first = diff.cells.first()?.cell;
        let words = match diff.changed {
            1 => format!("; the result in {first} followed"),
            results => format!("; {} followed, from {first} on", count(results, "result")),
        };
        Some((plain, words))
    }

    /// Says so if the last step has left results stale that were not so in `before`.
    pub(in crate::session) fn warn_of_stale_results(&mut self, before: Option<&CellSet>) {
        let Ok(table) = self.history.table() else {
            return;
        };
        let unknown = table.calculated().map(|calculated| &*calculated.unknown);
        if unknown
            .zip(before)
            .is_some_and(|(now, before)| !now.without(before).is_empty())
        {
            self.warnings
                .extend(unknown_results(table).map(|doubt| doubt.cause));
        }
    }
}

/// The doubt of exporting a table with a result that is stale or missing.
pub(in crate::session) fn unknown_results(table: &Table) -> Option<Doubt> {
    let (calculated, mut unknown) = (table.calculated()?, table.unknown_results());
    let (first, more) = (unknown.next()?, unknown.count());
    let is_missing = table.as_imported()?.content(first.in_file).value.is_none();
    let place = match first.cell {
        Some(cell) if cell == first.in_file => format!("in {cell}"),
        Some(cell) => format!("in {cell} (from {} of the file)", first.in_file),
        None => format!(
            "in {} of the file, which a reshaping has left out,",
            first.in_file
        ),
    };
    let others = match more {
        0 => String::new(),
        _ => format!(
            ", and so {} {}",
            if more == 1 { "is" } else { "are" },
            count(more, "other")
        ),
    };
    let state = if is_missing { "missing" } else { "stale" };
    let why = match &*calculated.cause {
        "" if is_missing => "the file stores none, and cellog cannot work the formula out",
        "" => "cellog cannot work out the formula, or one that it reads",
        cause => cause,
    };
    let mut remedy =
        "open the workbook in a spreadsheet program, make any corrections there, and save it"
            .to_owned();
    if !is_missing {
        remedy += ", or hand an xlsx back with `export PATH --write-back`";
    }
    if !calculated.cause.is_empty() {
        remedy += "\nto have the results tried again, type the last correction once more";
    }
    if let Some(cell) = first.cell {
        remedy += &format!(
            "\n`SET {cell} VALUE` gives the cell a value, and a deleted one does not count"
        );
    }
    let doubt = Doubt::new(
        DoubtKind::UnknownResult,
        format!("the result {place} is {state}{others}: {why}"),
        remedy,
    );
    Some(doubt.guessing("such cells are written as they are"))
}
