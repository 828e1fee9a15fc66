//! What `EXPECT` asks of the cells of a range, and of the kind of values in a column.

use foldhash::HashSet;

use super::header::{joined_names, name_key};
use super::verdict::{
    Difference, Differences, MOST_NAMED, Objection, Verdict, describe_cell, describe_name,
    expected, listed,
};
use crate::base::phrase::count;
use crate::base::text::brief;
use crate::edits::plan::Plan;
use crate::syntax::{Range, Test};
use crate::table::{Cell, EditError, Rect, Shape, Span, Table, TextMap, Value};
use crate::values::{Number, is_date, is_iso_date, is_written_number, trim};

/// A kind of value that a whole column may hold.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holding {
    /// Plain ones, such as `1200.5`.
    Numbers,
    /// As `2026-03-09`.
    Dates,
    /// In any notation that `NUMBER` reads, such as `1,200.50`.
    WrittenNumbers,
    /// Also as `09/03/2026`, with or without a time.
    WrittenDates,
}

impl Holding {
    /// From the narrowest.
    pub(crate) const ALL: [Holding; 4] = [
        Holding::Numbers,
        Holding::Dates,
        Holding::WrittenDates,
        Holding::WrittenNumbers,
    ];

    /// Whether a trimmed text is of this kind.
    pub(crate) fn takes(self, text: &str) -> bool {
        match self {
            Holding::Numbers => Number::parse(text).is_some(),
            Holding::Dates => is_iso_date(text),
            Holding::WrittenNumbers => is_written_number(text),
            Holding::WrittenDates => {
                let (day, time) = text.split_once(' ').unwrap_or((text, ""));
                is_date(day) && (time.is_empty() || time.contains(':'))
            }
        }
    }

    pub(crate) fn keywords(self) -> &'static str {
        match self {
            Holding::Numbers => "NUMBERS",
            Holding::Dates => "DATES",
            Holding::WrittenNumbers => "WRITTEN NUMBERS",
            Holding::WrittenDates => "WRITTEN DATES",
        }
    }

    pub(crate) fn noun(self) -> &'static str {
        match self {
            Holding::Numbers => "plain numbers",
            Holding::Dates => "dates such as 2026-12-25",
            Holding::WrittenNumbers => "numbers",
            Holding::WrittenDates => "dates",
        }
    }
}

/// The first few cells that were found, in reading order, and how many there are.
#[derive(Default)]
struct Found {
    first: Vec<(Cell, Value)>,
    total: u64,
}

impl Found {
    /// The cells of `range` for which `test` gives `outcome`, and whose text is a new difference.
    fn of(
        plan: &mut Plan,
        (range, test, outcome): (&Range, &Test, bool),
        differences: &mut Differences,
    ) -> Result<Found, EditError> {
        let (table, area) = (plan.table, plan.area(range)?);
        plan.warn(|| test.lacks_look(table));
        let (mut passes, mut found) = (test.on(table.pool()), Found::default());
        let mut add = |piece: Rect, value: Value| {
            if outcome || differences.is_new(Difference::Value(table.pool().texts().of(value))) {
                found.add(piece, value);
            }
        };
        let rects = area.iter().flat_map(Shape::rects);
        for column in rects.flat_map(|rect| rect.columns()) {
            if test.needs_cells(table) {
                test.on_cells(table, column, &mut plan.meter, |cell, passes| {
                    if passes == outcome {
                        add(cell.into(), table.content(cell).value);
                    }
                })?;
                continue;
            }
            let mut filled = Vec::new();
            for (piece, text) in table.values(column) {
                plan.meter.add(1u32)?;
                filled.push(piece.rows);
                if passes(Some(text)) == outcome {
                    add(piece, Some(text));
                }
            }
            if passes(None) == outcome {
                for rows in column.rows.gaps(filled.into_iter()) {
                    add(Rect { rows, ..column }, None);
                }
            }
        }
        Ok(found)
    }

    fn add(&mut self, piece: Rect, value: Value) {
        self.total += piece.area();
        let cells = piece.cells().take(MOST_NAMED);
        self.first.extend(cells.map(|cell| (cell, value)));
        self.first.sort();
        self.first.truncate(MOST_NAMED);
    }

    /// `names` are those of the columns, if they are to be given.
    fn listed(&self, table: &Table, names: &[String]) -> String {
        let texts = table.pool().texts();
        let describe = |&(cell, value): &(Cell, Value)| {
            let name = names.get(cell.col as usize - 1).filter(|it| !it.is_empty());
            let under = name.map(|name| format!(" under {}", describe_name(name)));
            let (place, under) = (describe_cell(table, cell), under.unwrap_or_default());
            format!("{place}{under} is {}", brief(texts.of(value)))
        };
        let cells: Vec<String> = self.first.iter().map(describe).collect();
        listed(&cells, self.total)
    }
}

pub(super) fn check_all(
    plan: &mut Plan,
    range: &Range,
    test: &Test,
    differences: &mut Differences,
) -> Verdict {
    let failing = Found::of(plan, (range, test, false), differences)?;
    match failing.total {
        0 => Ok(()),
        _ => expected(format!("{range} {test}"), failing.listed(plan.table, &[])),
    }
}

pub(super) fn check_some(
    plan: &mut Plan,
    (range, test, or_all): (&Range, &Test, Option<&Test>),
    differences: &mut Differences,
) -> Verdict {
    if Found::of(plan, (range, test, true), differences)?.total > 0 {
        return Ok(());
    }
    let mut found = String::from("there is none");
    if let Some(known) = or_all {
        let new = Found::of(plan, (range, known, false), differences)?;
        if new.total == 0 {
            return Ok(());
        }
        let new = new.listed(plan.table, &[]);
        found += &format!(", and it may be spelled otherwise now: {new}");
    } else if !differences.is_new(Difference::Other("none")) {
        return Ok(());
    }
    expected(format!("some cell of {range} {test}"), found)
}

/// Columns that are missing are no cause to object. Those of other periods are checked as well.
pub(super) fn check_holding(
    plan: &mut Plan,
    (holding, header, wanted): (Holding, Span, &[String]),
    differences: &mut Differences,
) -> Verdict {
    let table = plan.table;
    let Some(rows) = Span::new(header.last.saturating_add(1), table.used().rows) else {
        return Ok(());
    };
    let wanted: HashSet<String> = wanted.iter().map(|name| name_key(name)).collect();
    let (names, texts) = (joined_names(table, header), table.pool().texts());
    let (mut is_odd, mut found) = (TextMap::new(table.pool()), Found::default());
    for (col, name) in (1..).zip(&names) {
        if !wanted.contains(&name_key(name)) {
            continue;
        }
        let cols = Span::one(col);
        for (piece, id) in table.values(Rect { rows, cols }) {
            plan.meter.add(1u32).map_err(EditError::from)?;
            let judge = || {
                let text = trim(texts.get(id));
                !text.is_empty()
                    && !holding.takes(&text)
                    && differences.is_new(Difference::Value(&text))
            };
            if *is_odd.get_or_insert_with(id, judge) {
                found.add(piece, Some(id));
            }
        }
    }
    match found.total {
        0 => Ok(()),
        _ => expected(
            format!("only {}", holding.noun()),
            found.listed(table, &names),
        ),
    }
}

pub(super) fn check_was(plan: &mut Plan, range: &Range, values: &[String]) -> Verdict {
    let (table, area) = (plan.table, plan.area(range)?);
    let cells = area.as_ref().map_or(0, Shape::area);
    if cells != values.len() as u64 {
        let (cells, values) = (count(cells, "cell"), count(values.len(), "value"));
        return Err(Objection::Failed(EditError::refused(
            format!("{range} has {cells}, but WAS has {values}"),
            "give a value for each cell, in reading order, with EMPTY for none",
        )));
    }
    let rects = area.iter().flat_map(Shape::rects);
    let mut cells: Vec<Cell> = rects.flat_map(|rect| rect.cells()).collect();
    cells.sort();

    let texts = table.pool().texts();
    let mut changed = Vec::new();
    for (cell, was) in cells.into_iter().zip(values) {
        let now = texts.of(table.content(cell).value);
        if trim(was) != trim(now) {
            let (place, was, now) = (describe_cell(table, cell), brief(was), brief(now));
            changed.push(format!("{place} was {was} and is now {now}"));
        }
    }
    if changed.is_empty() {
        return Ok(());
    }
    let found = listed(&changed, changed.len() as u64);
    let cause = format!("an edit by hand does not fit this table: {found}");
    Err(Objection::Differs { cause, found })
}
