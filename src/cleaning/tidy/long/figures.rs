//! The last steps: a row for each figure, and each figure as a plain number with its mark beside it.

use std::collections::BTreeSet;

use regex::Regex;

use super::Columns;
use crate::anatomy::{Block, Row};
use crate::base::error::{Error, Result};
use crate::base::phrase::{count, listed};
use crate::base::text::brief;
use crate::cleaning::tidy::spelling::{by_letter, by_name, column_list, number_line};
use crate::cleaning::tidy::trial::Trial;
use crate::syntax::{spell_name, spell_pattern};
use crate::table::{Cell, Rect, Span, Style, Table, column_letters};
use crate::values::{Kind, Notation, amount, read_figure, trim, with_raised_last};

/// The most values that the `NUMBER` step lists as marks. With more, the column is no column of figures.
const MOST_UNREAD: usize = 50;
/// How many figures are looked through for brackets.
const SAMPLE: usize = 20_000;

/// The table's decimal mark. It says so if the figures do not settle that, or their sign.
pub(super) fn decimal_mark(block: &Block, doubts: &mut Vec<String>) -> char {
    let point = block.decimal_mark();
    if let Some(figure) = block.figure_in_doubt() {
        let number = amount(&figure, point).unwrap_or_default();
        doubts.push(format!(
            "the point was taken for the decimal mark, so {} became {number}; if the comma is, \
             `undo` and type the last step again with --decimal ,",
            brief(&figure)
        ));
    }
    let sheet = block.sheet();
    let figures = block
        .rows()
        .flat_map(Row::own)
        .filter(|it| it.kind == Kind::Figure);
    if let Some(figure) = figures
        .take(SAMPLE)
        .find(|&it| sheet.text(it).trim_start().starts_with('('))
    {
        let figure = brief(&sheet.text(figure));
        doubts.push(format!(
            "figures in brackets, such as {figure}, were taken for negative"
        ));
    }
    point
}

/// A raised footnote before a figure, or a space after it, would be read as more of its digits.
pub(super) fn free_of_footnotes(trial: &mut Trial, header: Span, columns: &Columns) -> Result<()> {
    let table = &trial.table;
    let is_in_the_way = |cell: &Cell| {
        let texts = table.pool().texts();
        let text = texts.of(table.content(*cell).value);
        let is_figure = cell.row > header.last && columns.figures.binary_search(&cell.col).is_ok();
        is_figure && with_raised_last(text, &table.raised(*cell)) != text.trim()
    };
    let cells: Vec<Cell> = table
        .cells_with_raised()
        .into_iter()
        .filter(is_in_the_way)
        .collect();
    for cols in Span::coalesce(columns.figures.iter().copied().map(Span::one)) {
        let line = format!("TRIM {} --raised", by_letter(cols, header.last + 1));
        match cells.iter().find(|cell| cols.contains(cell.col)) {
            Some(cell) => trial.make(
                &line,
                format!("parted raised footnotes from their figures, as in {cell}"),
            )?,
            None => trial.spare(line),
        }
    }
    Ok(())
}

/// `names` are those that the columns of labels are to have.
pub(super) fn unpivot(
    trial: &mut Trial,
    header: Span,
    columns: &Columns,
    names: &[String],
    point: char,
    doubts: &mut Vec<String>,
) -> Result<()> {
    let mut taken = names.to_vec();
    let mut free = |name: String| {
        let numbered = (2..).map(|number| format!("{name} ({number})"));
        let name = [name.clone()]
            .into_iter()
            .chain(numbered)
            .find(|it| !taken.contains(it));
        taken.extend(name.clone());
        spell_name(&name.unwrap_or_default()).into_owned()
    };
    let key = |row: u32| {
        if row == 1 {
            "column".into()
        } else {
            format!("column {row}")
        }
    };
    let keys: Vec<String> = header.iter().map(key).map(&mut free).collect();
    let (value, mark) = (free("value".into()), free("mark".into()));

    // An open end takes in a further period next month.
    let figures = &columns.figures;
    let is_open = figures[0] as usize + figures.len() - 1 == trial.table.used().cols as usize;
    let cols = match is_open {
        true => format!("{}:", column_letters(figures[0])),
        false => column_list(figures, None),
    };
    let has_merges = trial.table.group_count() > 0;
    let once = if has_merges { " --once" } else { "" };
    let line = format!("UNPIVOT {cols} AS {} {value}{once}", keys.join(" "));
    trial.make(
        &line,
        format!(
            "made a row of each figure in {}",
            count(figures.len(), "column")
        ),
    )?;

    for (col, name) in (1..).zip(names) {
        let now = trial.table.content(Cell { row: 1, col }).value;
        if trial.table.pool().texts().of(now) != name {
            let letter = column_letters(col);
            let summary = format!("named column {letter} {}", brief(name));
            trial.make(&format!("RENAME {letter} {}", spell_name(name)), summary)?;
        }
    }
    let col = Span::one(names.len() as u32 + header.len() + 1);
    make_numbers(trial, col, point, &mark, doubts)
}

fn make_numbers(
    trial: &mut Trial,
    col: Span,
    point: char,
    mark: &str,
    doubts: &mut Vec<String>,
) -> Result<()> {
    let range = by_name(&trial.table, col).unwrap_or_else(|| by_letter(col, 2));
    let mut line = number_line(&range, point, &[]);
    // Most tables have nothing but numbers, and trying first spares them the search for the rest.
    let summary = "made plain numbers of the figures";
    if trial.make(&line, summary.into()).is_ok() {
        return Ok(());
    }
    trial.progress.check()?;
    let (notation, other) = (
        Notation::new(point, Vec::new()),
        if point == '.' { ',' } else { '.' },
    );
    let is_unread = |text: &str| read_figure(&trim(text), &notation).is_none();
    // `22,0` among `22.1` is a slip, since a group of thousands has three digits.
    let slip = format!(r"^([-\d\s]+)[{other}](\d\d?\s*)$");
    let is_slip = Regex::new(&slip).map_err(Error::new)?;
    if let Some(figure) = written(&trial.table, col, |text| is_slip.is_match(text)).first() {
        let line = format!("SUB {} ${{1}}{point}${{2}} {range}", spell_pattern(&slip));
        trial.make(
            &line,
            format!(
                "gave figures such as {} the decimal mark of the others",
                brief(figure)
            ),
        )?;
    }
    if trial.make(&line, summary.into()).is_ok() {
        return Ok(());
    }
    line += &format!(" --marks {mark}");
    let unread = written(&trial.table, col, is_unread);
    if (1..=MOST_UNREAD).contains(&unread.len()) {
        line.extend(
            unread
                .iter()
                .map(|text| format!(" --as-mark {}", spell_name(text))),
        );
        let examples = listed(&Vec::from_iter(unread.iter().map(|text| brief(text))), 3);
        doubts.push(format!(
            "no number could be made of {examples}, so the column of marks has that whole"
        ));
    }
    trial.make(
        &line,
        format!("{summary}, with their marks in a column of their own"),
    )
}

/// The texts below row 1 of a column that pass `test`, trimmed. A workbook's own numbers are no text.
fn written(table: &Table, cols: Span, test: impl Fn(&str) -> bool) -> BTreeSet<String> {
    let (texts, styles) = (table.pool().texts(), table.pool().styles());
    let area = Span::new(2, table.used().rows).map(|rows| Rect { rows, cols });
    let mut found = BTreeSet::new();
    for (_, content) in area.into_iter().flat_map(|area| table.contents(area)) {
        let is_native = matches!(
            styles.list()[usize::from(content.style.0)],
            Style::Number(_)
        );
        let text = texts.of(content.value);
        if !is_native && test(text) {
            found.insert(trim(text).into_owned());
        }
    }
    found
}
