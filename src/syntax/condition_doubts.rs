//! Why a condition may pick other lines than were meant.

use foldhash::HashSet;

use super::bound::Bound;
use super::condition::{Clause, Condition};
use super::header::Letters;
use super::lines::Line;
use super::order_doubts::dating;
use super::scale::Scale;
use super::test::pattern_doubt;
use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::text::brief;
use crate::table::{Cell, Dimension, Meter, Rect, Span, Table, TextMap};
use crate::values::{
    Beside, Decimal, Number, Separators, Written, as_iso_date, formats_for, is_year, trim,
};

impl Condition {
    /// The first doubt about one of its tests.
    pub(crate) fn doubt(&self, table: &Table) -> Option<Doubt> {
        self.alternatives().iter().find_map(|clauses| {
            clauses.iter().find_map(|clause| {
                let of_pattern = || pattern_doubt(clause.test.pattern()?, table);
                (clause.test.look_doubt(table))
                    .or_else(|| self.copy_without_look(clause, table))
                    .or_else(of_pattern)
                    .or_else(|| clause.test.comma_doubt(table))
                    .or_else(|| OrderTest::new(self, clauses, clause, table)?.doubt())
            })
        })
    }

    /// For a test of the look that meets cells which an edit such as `UNPIVOT` made. They have no
    /// look, though the cells that they were copied from had one.
    fn copy_without_look(&self, clause: &Clause, table: &Table) -> Option<Doubt> {
        let (test, layout) = (&clause.test, table.layout());
        let lines = self
            .tried(table)
            .filter(|_| test.goes_by_look(table) && self.dimension() == Dimension::Row)?;
        let is_imported = |dimension, line| layout.imported_line(dimension, line).is_some();
        // After a `TRANSPOSE` no line counts as imported, though every cell keeps its look.
        if layout.is_transpose_of(table.as_imported()?.layout()) {
            return None;
        }
        let col = clause
            .place
            .as_ref()?
            .resolve(table, Dimension::Col, Letters::AsTyped)
            .ok()?;
        let column = lines.with(Dimension::Col, Span::one(col));
        let (mut with_look, mut copies) = (HashSet::default(), Vec::new());
        let texts = table.pool().texts();
        let visit = |cell: Cell, passes: bool| match table.content(cell).value {
            Some(text) if layout.imported(cell).is_none() => copies.push((cell, text)),
            Some(text) if passes != test.passes(texts.get(text)) => drop(with_look.insert(text)),
            _ => {}
        };
        test.on_cells(table, column, &mut Meter::default(), visit)
            .ok()?;
        let is_copy =
            |(_, text): &&(Cell, _)| !is_imported(Dimension::Col, col) || with_look.contains(text);
        let &(cell, text) = copies.iter().find(is_copy)?;
        let cause = format!(
            "{cell} {} was made by an edit, and has no look for {test} to find",
            brief(texts.get(text))
        );
        let remedy = "test the look before the edit that copies the cells";
        Some(Doubt::new(DoubtKind::NoLook, cause, remedy).guessing("such cells count as plain"))
    }

    /// A warning if it has a test of the look, and the table has none.
    pub(crate) fn lacks_look(&self, table: &Table) -> Option<String> {
        let mut clauses = self.clauses();
        clauses.find_map(|clause| clause.test.lacks_look(table))
    }
}

/// A test with `<` or `>`, and the cells that it is tried on.
struct OrderTest<'a> {
    condition: &'a Condition,
    /// The test's own clause, and all those that are joined to it by `AND`.
    clause: &'a Clause,
    joined: &'a [Clause],
    bound: &'a Bound,
    table: &'a Table,
    /// The lines that the condition is tried on, and the cells of those that the clause names.
    lines: Rect,
    area: Rect,
    scale: Scale,
    /// Those cells, as a command names them.
    range: String,
}

impl<'a> OrderTest<'a> {
    fn new(
        condition: &'a Condition,
        joined: &'a [Clause],
        clause: &'a Clause,
        table: &'a Table,
    ) -> Option<OrderTest<'a>> {
        let (bound, across) = (clause.test.bound()?, condition.dimension().across());
        let lines = condition.tried(table)?;
        let (area, range) = match &clause.place {
            None => (lines, lines.to_string()),
            Some(line) => {
                let at = line.resolve(table, across, Letters::AsTyped).ok()?;
                (lines.with(across, Span::one(at)), line.values(across))
            }
        };
        Some(OrderTest {
            condition,
            clause,
            joined,
            bound,
            table,
            lines,
            area,
            scale: Scale::of(table, area),
            range,
        })
    }

    fn doubt(&self) -> Option<Doubt> {
        let of_figures = || {
            (self.scale.doubt_about_point(&self.range))
                .or_else(|| self.scale.doubt_about_kinds(&self.range))
                .or_else(|| self.about_the_bound())
        };
        let of_figures = matches!(self.bound, Bound::Amount(..)).then(of_figures);
        // With `*`, the other columns are expected to hold other things.
        let passed_over = || self.clause.place.as_ref().and_then(|_| self.passed_over());
        of_figures.flatten().or_else(passed_over)
    }

    /// For `> 1.000` beside `12,5`, and for `> 10` where all are like `12%`.
    fn about_the_bound(&self) -> Option<Doubt> {
        let (Bound::Amount(typed, _), test) = (self.bound, &self.clause.test) else {
            return None;
        };
        let written = Written::of(typed);
        if self.scale.has_decimal_comma()
            && matches!(written, Written::Number(Separators::Open('.'), _))
        {
            let cause = format!("in {test}, the point may part thousands, as it does in the cells");
            let (whole, fraction) = (typed.replace('.', ""), typed.replace('.', ","));
            let remedy = format!("write {whole} or {fraction}");
            return Some(
                Doubt::new(DoubtKind::DecimalMark, cause, remedy)
                    .guessing(format!("it is taken for {whole}")),
            );
        }
        let mut numbers = self.scale.survey.numbers();
        let (percent, ..) = numbers.find(|(.., beside)| **beside == Beside::Percent)?;
        let in_percent = Decimal::parse(typed).ok()?.times(&100.into()).ok()?;
        (Number::parse(typed.trim_start_matches('-')) >= Number::parse("1")).then(|| {
            let cause = format!(
                "{} is a percentage, and the {typed} in {test} is not",
                percent.named()
            );
            let remedy = format!("write {typed}% if that is meant, or else {in_percent}%");
            Doubt::new(DoubtKind::Percentage, cause, remedy)
                .guessing("a percentage counts as its hundredth")
        })
    }

    /// For a figure or a date that cannot be compared with the bound, such as `7.35K` in `[Qty] > 10`. It
    /// is a doubt only in a line that would match if that comparison held.
    fn passed_over(&self) -> Option<Doubt> {
        let samples = self.scale.survey.samples.iter();
        let is_of_numbers = self.bound.is_number();
        let has_odd_numbers = self.scale.survey.first_typed.is_some() && !is_of_numbers;
        let odd: Vec<&str> = (samples.map(|it| it.text.as_str()))
            .filter(|text| self.is_passed_over(text))
            .collect();
        if odd.is_empty() && !has_odd_numbers {
            return None;
        }
        let (cell, text) = self.first_passed_over()?;
        let (range, test) = (&self.range, &self.clause.test);
        let remedy = match (self.bound, Written::of(&text)) {
            (Bound::Amount(..), _) if as_iso_date(&text).is_some() => {
                "compare it with a date, such as 2026-01-01".into()
            }
            (_, Written::Duration { .. }) => "compare it with a time, such as 36:00:00".into(),
            (Bound::Date(_), Written::Number(..)) => {
                format!("first make ISO dates with `DATE {range} serial`, or with their format")
            }
            _ if let Some((_, formats)) = self.scale.written_dates(&odd, 1) => {
                let then = match self.bound {
                    Bound::Date(_) => "",
                    Bound::Amount(..) => ", and compare them with one such as 2026-01-01",
                };
                dating(range, &formats) + then
            }
            (Bound::Date(_), _) => format!("first make ISO dates with `DATE {range} %Y-%m-%d`"),
            _ if is_of_numbers => format!("first make plain numbers with `NUMBER {range}`"),
            _ => "compare it with a number".into(),
        };
        let cause = format!("{cell} {} cannot be compared by {test}", brief(&text));
        Some(
            Doubt::new(DoubtKind::Incomparable, cause, remedy)
                .about(text)
                .guessing("such values do not pass"),
        )
    }

    /// Whether a trimmed text looks like a figure or a date, and has no order beside the bound.
    fn is_passed_over(&self, text: &str) -> bool {
        if !text.contains(char::is_numeric) || self.bound.compare(text, &self.scale).is_some() {
            return false;
        }
        let is_date = || {
            let mut formats = formats_for(text, "%d%m").into_iter();
            formats.any(|format| !format.readings(text).is_empty())
        };
        let has_one_letter = text.chars().filter(|c| c.is_alphabetic()).count() == 1;
        // `about 3.5` and `1 to 19` are figures, and `Total 2025` is none.
        let is_figure =
            |word: &str| matches!(Written::of(word), Written::Number(..)) && !is_year(word);
        let words = Vec::from_iter(text.split(' '));
        Written::of(text) != Written::Words
            || (words.len() <= 3 && words.into_iter().any(is_figure))
            || (has_one_letter && !text.starts_with(char::is_alphabetic))
            || is_date()
    }

    fn first_passed_over(&self) -> Option<(Cell, String)> {
        let (table, dimension) = (self.table, self.condition.dimension());
        let is_undecided = self.undecided_lines()?;
        let texts = table.pool().texts();
        let (mut known, mut above_figures) = (TextMap::new(table.pool()), None);
        // A condition without a name is also tried on the header, where `2025-26` is no cause for doubt.
        // So the body is taken to start at the first value that can be compared, and an odd value above
        // that counts only if it looks like a figure, or if there is no body at all.
        let mut is_in_body = self.lines.along(dimension).first > 1;
        for (piece, id) in table.values(self.area) {
            let (text, line) = (trim(texts.get(id)), piece.along(dimension).first);
            if !*known.get_or_insert_with(id, || self.is_passed_over(&text)) {
                is_in_body = is_in_body || self.bound.compare(&text, &self.scale).is_some();
            } else if line > 1 && is_undecided[(line - self.lines.along(dimension).first) as usize]
            {
                let found = (piece.top_left(), text.into_owned());
                if is_in_body {
                    return Some(found);
                }
                above_figures.get_or_insert(found);
            }
        }
        let is_figure = |text: &str| {
            matches!(Written::of(text), Written::Number(..)) || text.starts_with(['<', '>'])
        };
        above_figures.filter(|(_, text)| !is_in_body || is_figure(text))
    }

    /// For each line, whether the condition fails for it, and would hold if this clause did.
    fn undecided_lines(&self) -> Option<Vec<bool>> {
        let (table, dimension) = (self.table, self.condition.dimension());
        let (lines, meter) = (self.lines.along(dimension), &mut Meter::default());
        let mut undecided = vec![true; lines.len() as usize];
        for other in self.joined.iter().filter(|it| it.test.bound().is_none()) {
            let passing = other.passing(table, dimension, Some(self.lines), meter);
            for (undecided, passes) in undecided.iter_mut().zip(passing.ok()?) {
                *undecided &= passes;
            }
        }
        let found = self.condition.matches(table, meter).ok()?.found;
        for line in found.into_iter().flat_map(Span::iter) {
            undecided[(line - lines.first) as usize] = false;
        }
        Some(undecided)
    }
}

impl Line {
    /// The range of its values, without a header: `[Qty]`, `B2:B` or, for a row, `B3:3`.
    pub(crate) fn values(&self, dimension: Dimension) -> String {
        let line = self.spell(dimension);
        match (self, dimension) {
            (Line::At(_), Dimension::Col) => format!("{line}2:{line}"),
            (Line::At(_), Dimension::Row) => format!("B{line}:{line}"),
            _ => line,
        }
    }
}
