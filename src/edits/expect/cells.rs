//! What `EXPECT` asks of the cells of a range, and of the kind of values in a column.

use foldhash::HashSet;
use strum::{IntoStaticStr, VariantArray};

use super::describe::{describe_cell, describe_name};
use super::header::{joined_names, name_key};
use super::objections::Difference;
use super::{Judge, Judged};
use crate::base::phrase::count;
use crate::base::text::brief;
use crate::syntax::{Range, Test};
use crate::table::{EditError, Rect, Shape, Span, TextMap, Value};
use crate::values::{Number, is_date, is_iso_date, is_written_number, trim};

/// A kind of value that a whole column may hold, from the narrowest.
#[derive(Clone, Copy, PartialEq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "UPPERCASE")]
pub(crate) enum ValueKind {
    /// Plain ones, such as `1200.5`.
    Numbers,
    /// As `2026-03-09`.
    Dates,
    /// Also as `09/03/2026`, with or without a time.
    #[strum(to_string = "WRITTEN DATES")]
    WrittenDates,
    /// In any notation that `NUMBER` reads, such as `1,200.50`.
    #[strum(to_string = "WRITTEN NUMBERS")]
    WrittenNumbers,
}

impl ValueKind {
    /// Whether a trimmed text is of this kind.
    pub(crate) fn takes(self, text: &str) -> bool {
        match self {
            ValueKind::Numbers => Number::parse(text).is_some(),
            ValueKind::Dates => is_iso_date(text),
            ValueKind::WrittenNumbers => is_written_number(text),
            ValueKind::WrittenDates => {
                let (day, time) = text.split_once(' ').unwrap_or((text, ""));
                is_date(day) && (time.is_empty() || time.contains(':'))
            }
        }
    }

    pub(super) fn noun(self) -> &'static str {
        match self {
            ValueKind::Numbers => "plain numbers",
            ValueKind::Dates => "dates such as 2026-12-25",
            ValueKind::WrittenNumbers => "numbers",
            ValueKind::WrittenDates => "dates",
        }
    }
}

impl Judge<'_> {
    pub(super) fn every_cell(&mut self, range: &Range, test: &Test) -> Judged {
        for (piece, value) in self.cells_where(range, test, false)? {
            self.object_to_value(piece, value, "");
        }
        Ok(())
    }

    pub(super) fn some_cell(
        &mut self,
        range: &Range,
        test: &Test,
        or_all: Option<&Test>,
    ) -> Judged {
        if !self.cells_where(range, test, true)?.is_empty() {
            return Ok(());
        } else if let Some(known) = or_all {
            return self.every_cell(range, known);
        }
        (self.objections).raise(Difference::Other("none"), "there is none");
        Ok(())
    }

    /// Columns that are missing are no cause to object. Those of other periods are checked as well.
    pub(super) fn holds(&mut self, kind: ValueKind, header: Span, names: &[String]) -> Judged {
        let table = self.table;
        let Some(rows) = Span::new(header.last + 1, table.used().rows) else {
            return Ok(());
        };
        let keys: HashSet<String> = names.iter().map(|name| name_key(name)).collect();
        let (texts, mut verdicts) = (table.pool().texts(), TextMap::new(table.pool()));
        let fits = |text: &str| text.is_empty() || kind.takes(text);
        let columns = (1..).zip(joined_names(table, header));
        for (col, name) in columns.filter(|(_, name)| keys.contains(&name_key(name))) {
            let cols = Span::one(col);
            let under = format!(" under {}", describe_name(&name));
            for (piece, id) in table.values(Rect { rows, cols }) {
                self.plan.meter.add(1u32)?;
                if !*verdicts.get_or_insert_with(id, || fits(&trim(texts.get(id)))) {
                    self.object_to_value(piece, Some(id), &under);
                }
            }
        }
        Ok(())
    }

    pub(super) fn was(&mut self, range: &Range, values: &[String]) -> Judged {
        let area = self.plan.area(range)?;
        let size = area.as_ref().map_or(0, Shape::area);
        if size != values.len() as u64 {
            let (cells, values) = (count(size, "cell"), count(values.len(), "value"));
            return Err(EditError::refused(
                format!("{range} has {cells}, but WAS has {values}"),
                "give a value for each cell, in reading order, with EMPTY for none",
            ));
        }
        let rects = area.iter().flat_map(Shape::rects);
        let mut cells = Vec::from_iter(rects.flat_map(|rect| rect.cells()));
        cells.sort();
        let texts = self.table.pool().texts();
        for (cell, was) in cells.into_iter().zip(values) {
            let now = texts.of(self.table.content(cell).value);
            if trim(was) != trim(now) {
                let place = describe_cell(self.table, cell);
                let reason = format!("{place} was {} and is now {}", brief(was), brief(now));
                self.objections.raise(Difference::Value(now), reason);
            }
        }
        Ok(())
    }

    /// The runs of cells in `range` for which `test` gives `outcome`, with their values.
    fn cells_where(
        &mut self,
        range: &Range,
        test: &Test,
        outcome: bool,
    ) -> Judged<Vec<(Rect, Value)>> {
        let (table, area) = (self.table, self.plan.area(range)?);
        let (mut passes, mut found) = (test.on(table.pool()), Vec::new());
        let rects = area.iter().flat_map(Shape::rects);
        for column in rects.flat_map(|rect| rect.columns()) {
            if test.needs_cells(table) {
                test.on_cells(table, column, &mut self.plan.meter, |cell, passes| {
                    if passes == outcome {
                        found.push((cell.into(), table.content(cell).value));
                    }
                })?;
                continue;
            }
            // A range may be vast and mostly empty, so the gaps between values are tested whole.
            let mut runs = Vec::from_iter(table.values(column).map(|(run, id)| (run, Some(id))));
            self.plan.meter.add(runs.len() as u64)?;
            let gaps = column.rows.gaps(runs.iter().map(|(run, _)| run.rows));
            runs.extend(gaps.into_iter().map(|rows| (Rect { rows, ..column }, None)));
            found.extend(runs.into_iter().filter(|run| passes(run.1) == outcome));
        }
        found.sort_by_key(|(run, _)| run.top_left());
        Ok(found)
    }

    /// Objects to a run of cells. `under` follows their address.
    fn object_to_value(&mut self, run: Rect, value: Value, under: &str) {
        let (table, texts) = (self.table, self.table.pool().texts());
        if self.objections.note(Difference::Value(texts.of(value))) {
            let (place, text) = (|| describe_cell(table, run.top_left()), texts.of(value));
            (self.objections).list(|| format!("{}{under} is {}", place(), brief(text)));
            self.objections.unlisted += run.area() - 1;
        }
    }
}
