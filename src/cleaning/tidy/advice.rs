//! What is left in a tidied table that only its owner can decide on, each with the command to type.

use std::collections::BTreeSet;

use super::columns::Columns;
use super::landmarks;
use super::numbers::Verdict;
use super::sheet::{Entry, Row, Sheet};
use super::spelling::{by_letter, by_name, columns_named, number_line};
use super::survey::Survey;
use super::trial::Trial;
use super::wording::Kind;
use super::{Advice, totals};
use crate::base::error::Result;
use crate::base::phrase::count;
use crate::syntax::spell_name;
use crate::table::{Dimension, Span, column_letters};

/// The most labels or rows that one command lists.
const MOST_LISTED: usize = 12;

/// In an order in which the commands can be typed one after another.
/// `beside` is the first of the columns that stood apart from the table, if any did.
pub(super) fn on(
    trial: &Trial,
    survey: &Survey,
    verdicts: &[Verdict],
    beside: Option<u32>,
) -> Result<Vec<Advice>> {
    let Some(columns) = &survey.columns else {
        return Ok(Vec::new());
    };
    let adviser = Adviser {
        trial,
        sheet: &survey.sheet,
        columns,
    };
    if let Some(advice) = adviser.repeated_header()? {
        return Ok(vec![advice]);
    }
    if let Some(names) = survey
        .sheet
        .below(2)
        .find(|&row| adviser.is_another_header(row))
    {
        return adviser.second_table(names);
    }
    let mut advice = Vec::from_iter(adviser.totals()?);
    advice.extend(adviser.numbers(verdicts));
    advice.extend(adviser.side_notes(beside));
    advice.extend(adviser.sections()?);
    advice.extend(adviser.cross_tab());
    Ok(advice)
}

struct Adviser<'a> {
    trial: &'a Trial<'a>,
    sheet: &'a Sheet,
    columns: &'a Columns,
}

impl Adviser<'_> {
    fn repeated_header(&self) -> Result<Option<Advice>> {
        let header = self.sheet.row(1);
        let is_header = |row: &Row| {
            let mut pairs = row.entries().zip(header.entries());
            row.width() == header.width() && pairs.all(|(a, b)| a.text == b.text)
        };
        let repeats = self.sheet.below(1).filter(is_header);
        let rows: Vec<u32> = repeats.map(|row| row.number).collect();
        let finding = format!("{} the header again", rows_are(&rows, "is", "are"));
        let condition = self.condition(&rows)?;
        Ok(condition.map(|it| advice(finding, format!("DELETE ROWS WHERE {it}"))))
    }

    /// Whether it has different words, with figures below them.
    fn is_another_header(&self, row: Row) -> bool {
        let (above, below) = (
            self.sheet.row(row.number - 1),
            self.sheet.row(row.number + 1),
        );
        let stands_over_a_figure = |entry: Entry| {
            entry.kind == Kind::Word
                && below
                    .at(entry.col())
                    .is_some_and(|it| it.kind == Kind::Figure)
        };
        !row.has_figures()
            && !is_heading(row)
            && (row.width() > 2 || is_heading(above) || above.end() != row.end())
            && row.values().skip(1).any(stands_over_a_figure)
            && row.is_all_different()
            && row.values().all(|entry| entry.kind != Kind::Mark)
    }

    /// How to keep the table above `names`, and how to keep the one that they head.
    fn second_table(&self, names: Row) -> Result<Vec<Advice>> {
        let title = Some(self.sheet.row(names.number - 1)).filter(|&row| is_heading(row));
        let start = title.unwrap_or(names);
        let first = Span::between(1, names.number - 1);
        let second = Span::between(start.number, self.sheet.height());
        let finding = format!(
            "another table seems to start in row {}; to keep the",
            start.number
        );
        Ok(vec![
            advice(
                format!("{finding} first"),
                self.deletion(second, "FROM", start)?,
            ),
            advice(
                format!("{finding} second"),
                self.deletion(first, "BEFORE", names)?,
            ),
        ])
    }

    /// The command that deletes `rows`, by what `landmark` holds if that picks just them.
    fn deletion(&self, rows: Span, keyword: &str, landmark: Row) -> Result<String> {
        for condition in landmarks::of_row(self.sheet, landmark) {
            let line = format!("DELETE ROWS {keyword} {condition}");
            if self.trial.deletes(&line, &[rows])? {
                return Ok(line);
            }
        }
        Ok(format!("DELETE ROW {}", Dimension::Row.span_label(rows)))
    }

    fn totals(&self) -> Result<Option<Advice>> {
        let rows = totals::find(&self.trial.table, self.sheet, self.columns);
        let by_number = || {
            let numbers: Vec<String> = rows.iter().map(u32::to_string).collect();
            (1..=MOST_LISTED)
                .contains(&rows.len())
                .then(|| format!("DELETE ROW {}", numbers.join(",")))
        };
        let command = self
            .condition(&rows)?
            .map(|condition| format!("DELETE ROWS WHERE {condition}"));
        let finding = || rows_are(&rows, "looks like a total", "look like totals");
        Ok(command
            .or_else(by_number)
            .map(|command| advice(finding(), command)))
    }

    fn numbers(&self, verdicts: &[Verdict]) -> Vec<Advice> {
        let mut found = Vec::new();
        let mut first = 1;
        let is_alike = |a: &Verdict, b: &Verdict| match (a, b) {
            (Verdict::Likely(a), Verdict::Likely(b)) => {
                a.point == b.point && a.has_brackets == b.has_brackets
            }
            _ => false,
        };
        for run in verdicts.chunk_by(is_alike) {
            let cols = Span::between(first, first + run.len() as u32 - 1);
            first = cols.last + 1;
            let Verdict::Likely(doubt) = &run[0] else {
                continue;
            };
            let mut missing = BTreeSet::new();
            for verdict in run {
                if let Verdict::Likely(doubt) = verdict {
                    missing.extend(doubt.marks.iter().cloned());
                }
            }
            let proviso = match (missing.is_empty(), doubt.point) {
                _ if doubt.has_brackets => "those in brackets are negative",
                (false, _) => "the marks among them stand for no value",
                (true, ',') => "the comma is the decimal mark",
                (true, _) => "the point is the decimal mark (if the comma is, add --decimal ,)",
            };
            let range = by_name(&self.trial.table, cols).unwrap_or_else(|| by_letter(cols));
            found.push(advice(
                format!("{} would be numbers if {proviso}", columns_named(cols)),
                number_line(&range, doubt.point, &Vec::from_iter(missing)),
            ));
        }
        found
    }

    /// The last columns, if they have few values, and stood apart or have no name.
    fn side_notes(&self, beside: Option<u32>) -> Option<Advice> {
        let cols = Span::new(
            beside.unwrap_or(self.sheet.row(1).end() + 1),
            self.sheet.cols(),
        )?;
        let finding = format!("{} may be a note beside the table", columns_named(cols));
        let command = format!("DELETE COL {}", Dimension::Col.span_label(cols));
        cols.iter()
            .all(|col| !self.columns.is_usual(col))
            .then(|| advice(finding, command))
    }

    fn sections(&self) -> Result<Option<Advice>> {
        let sheet = self.sheet;
        let has_figures = self.columns.numeric().next().is_some();
        let headings = sheet.below(1).filter(|&row| {
            is_heading(row)
                && row.number < sheet.height()
                && row.own().all(|it| it.kind != Kind::Figure)
        });
        let headings: Vec<Row> = headings.collect();
        let Some(&first) = headings.first() else {
            return Ok(None);
        };
        let is_pattern = if has_figures || first.width() > 1 {
            first.number == 2 || headings.len() > 1
        } else {
            first.number == 2
                && headings.len() > 1
                && headings
                    .iter()
                    .all(|row| sheet.row(row.number + 1).width() > 1)
        };
        if !is_pattern {
            return Ok(None);
        }
        let alike = headings.iter().filter(|row| row.start() == first.start());
        let rows: Vec<u32> = alike.map(|row| row.number).collect();
        let empty = format!("{} = EMPTY", self.column(self.columns.first_value));
        let labelled = format!("{} != EMPTY AND {empty}", self.column(first.start()));
        let mut condition = None;
        for candidate in [empty, labelled] {
            if condition.is_none() && self.picks(&candidate, &rows)? {
                condition = Some(candidate);
            }
        }
        if condition.is_none() {
            condition = self.condition(&rows)?;
        }
        let finding = rows_are(&rows, "looks like a heading", "look like headings");
        let column = self.column(first.start());
        Ok(condition.map(|it| advice(finding, format!("SECTION {column} section WHERE {it}"))))
    }

    /// Columns of figures side by side whose names are values of one thing, such as years.
    fn cross_tab(&self) -> Option<Advice> {
        let header = self.sheet.row(1);
        let form = |col: u32| {
            let name = self.sheet.text(header.at(col)?);
            let leaf = name.rsplit(" / ").next()?;
            if leaf.parse::<chrono::Month>().is_ok() || leaf == "Sept" {
                return Some(String::new());
            }
            let form: String = name.chars().filter(|c| !c.is_numeric()).collect();
            (form.len() < name.len()).then_some(form)
        };
        let figures: Vec<u32> = self
            .columns
            .numeric()
            .filter(|&col| self.columns.kind(col) == Kind::Figure)
            .collect();
        let longest = |is_alike: &dyn Fn(u32, u32) -> bool| {
            figures
                .chunk_by(|&a, &b| a + 1 == b && is_alike(a, b))
                .max_by_key(|run| run.len())
        };
        let mut run = longest(&|a, b| form(a).is_some() && form(a) == form(b))?;
        // An empty corner says that the rows and the columns are both labelled.
        if run.len() == 1 && header.start() > 1 {
            run = longest(&|_, _| true)?;
        }
        let are_periods = run
            .iter()
            .all(|&col| header.at(col).is_some_and(|it| it.kind == Kind::Period));
        if run.len() < if are_periods { 2 } else { 3 } {
            return None;
        }
        let cols = Span::between(run[0], run[run.len() - 1]);
        let range =
            by_name(&self.trial.table, cols).unwrap_or_else(|| Dimension::Col.span_label(cols));
        let key = if are_periods { "period" } else { "key" };
        Some(advice(
            format!(
                "{} look like a cross-tab; for one value to a row",
                columns_named(cols)
            ),
            format!("UNPIVOT {range} AS {key} value"),
        ))
    }

    /// A condition on their labels that holds for just these rows.
    fn condition(&self, rows: &[u32]) -> Result<Option<String>> {
        let Some(&first) = rows.first() else {
            return Ok(None);
        };
        let cols = self.sheet.row(first).entries().map(Entry::col).take(3);
        for col in cols.chain([1]) {
            let label = |&row: &u32| match self.sheet.row(row).at(col) {
                Some(entry) => spell_name(&self.sheet.text(entry)).into_owned(),
                None => "EMPTY".into(),
            };
            let labels = Vec::from_iter(rows.iter().map(label).collect::<BTreeSet<_>>());
            let sign = if labels.len() == 1 { "=" } else { "IN" };
            let condition = format!("{} {sign} {}", self.column(col), labels.join(" "));
            if labels.len() <= MOST_LISTED && self.picks(&condition, rows)? {
                return Ok(Some(condition));
            }
        }
        Ok(None)
    }

    fn picks(&self, condition: &str, rows: &[u32]) -> Result<bool> {
        let rows = Span::coalesce(rows.iter().copied().map(Span::one));
        self.trial
            .deletes(&format!("DELETE ROWS WHERE {condition}"), &rows)
    }

    fn column(&self, col: u32) -> String {
        by_name(&self.trial.table, Span::one(col)).unwrap_or_else(|| column_letters(col))
    }
}

/// Whether it has one text, which a merge may have left in several cells.
fn is_heading(row: Row) -> bool {
    let mut texts = row.entries().map(|entry| entry.text);
    texts
        .next()
        .is_some_and(|first| texts.all(|text| text == first))
}

fn advice(finding: String, command: String) -> Advice {
    Advice { finding, command }
}

/// `row 9 is`, `rows 4, 9 are` or `12 rows are`.
fn rows_are(rows: &[u32], one: &str, many: &str) -> String {
    match rows {
        [row] => format!("row {row} {one}"),
        [a, b] => format!("rows {a} and {b} {many}"),
        _ => format!("{} {many}", count(rows.len(), "row")),
    }
}
