//! The steps that give each row all of its labels, one column for each level.

use foldhash::HashSet;

use super::Columns;
use super::groups::fill_groups;
use crate::anatomy::{Block, Levels, Row};
use crate::base::error::Result;
use crate::base::phrase::count;
use crate::cleaning::tidy::spelling::{column_list, rows_named};
use crate::cleaning::tidy::trial::Trial;
use crate::edits::{Edit, Outline};
use crate::syntax::Lines;
use crate::table::{Cell, Dimension, Span, column_letters};
use crate::values::{Kind, trim, without_marks};

pub(super) fn trim_header(trial: &mut Trial, block: &Block, header: Span) -> Result<()> {
    let cols: Vec<u32> = block.filled_columns();
    let line = format!("TRIM 1:{} --marks", header.last);
    if has_padding_or_marks(block, block.sheet().within(header), &cols) {
        trial.make(
            &line,
            "took padding and footnote marks off the header".into(),
        )?;
    } else {
        trial.spare(line);
    }
    Ok(())
}

fn has_padding_or_marks<'a>(
    block: &Block,
    mut rows: impl Iterator<Item = Row<'a>>,
    cols: &[u32],
) -> bool {
    let (sheet, table) = (block.sheet(), block.sheet().table());
    rows.any(|row| {
        cols.iter().filter_map(|&col| row.at(col)).any(|entry| {
            let cell = Cell {
                row: row.number,
                col: entry.col(),
            };
            let text = sheet.text(entry);
            trim(without_marks(&text, &table.raised(cell))) != *text
        })
    })
}

/// Returns the name that each column of labels is to have, and moves `columns` to where they are then.
pub(super) fn make_levels(
    trial: &mut Trial,
    block: &Block,
    columns: &mut Columns,
    leaves_only: bool,
    doubts: &mut Vec<String>,
) -> Result<Vec<String>> {
    let header_rows = block.header().map_or(1, Span::len);
    let first_figures = columns.figures[0];
    let leading = columns.labels.partition_point(|&col| col < first_figures);
    let grouping = fill_groups(trial, block, &columns.labels[..leading])?;
    let mut levels: Vec<Option<Levels>> = Vec::new();
    for (index, col) in columns.labels.iter().enumerate() {
        let may_nest = index < leading && !grouping.contains(col);
        let found = may_nest.then(|| block.levels(*col)).flatten();
        if let Some(found) = found
            .as_ref()
            .filter(|it| index + 1 == leading && !it.bare_rows.is_empty())
        {
            let rows = rows_named(&found.bare_rows);
            doubts.push(format!(
                "the labels in {rows} have no figures and head no rows, so they are left out"
            ));
        }
        if index + 1 == leading && has_lost_indents(block, *col) {
            doubts.push(format!(
                "the labels in column {} were indented in the file, but an earlier step trimmed \
                 them, so those levels are missing; run `tidy --long` on the sheet as it was imported",
                column_letters(*col)
            ));
        }
        // Bold and sums are of whole rows, so they show the levels of one column only.
        let is_own = |found: &Levels| found.is_indented() || levels.iter().all(Option::is_none);
        let found = found.filter(|it| it.count() > 1 && is_own(it));
        levels.push(found);
    }
    let flat = columns
        .labels
        .iter()
        .zip(&levels)
        .filter(|(_, levels)| levels.is_none());
    let flat: Vec<u32> = flat.map(|(&col, _)| col).collect();
    let line = format!("TRIM {} --marks", whole_columns(&flat));
    if has_padding_or_marks(block, block.rows(), &flat) {
        trial.make(
            &line,
            "took padding and footnote marks off the labels".into(),
        )?;
    } else if !flat.is_empty() {
        trial.spare(line);
    }

    let names = names(trial, header_rows, &columns.labels, &levels);
    // From the right, so that the columns that are still to come keep their letters.
    for (index, found) in levels.into_iter().enumerate().rev() {
        let Some(found) = found else { continue };
        let (col, added) = (columns.labels[index], found.count() - 1);
        outline(trial, col, found, &names[index], header_rows, leaves_only)?;
        for later in columns
            .labels
            .iter_mut()
            .chain(&mut columns.figures)
            .filter(|it| **it > col)
        {
            *later += added;
        }
        columns
            .labels
            .splice(index + 1..index + 1, col + 1..=col + added);
    }
    drop_leaders(trial, block, &columns.labels)?;
    Ok(names.concat())
}

/// Whether some of the first labels had more leading spaces in the file than others, and now have none.
fn has_lost_indents(block: &Block, col: u32) -> bool {
    const SAMPLE: usize = 200;
    let table = block.sheet().table();
    let Some(imported) = table.as_imported() else {
        return false;
    };
    let texts = table.pool().texts();
    let spaces = |value| {
        texts
            .of(value)
            .chars()
            .take_while(|c| c.is_whitespace())
            .count()
    };
    let mut lost = HashSet::default();
    for row in block.rows().filter(|row| row.has_own(col)).take(SAMPLE) {
        let cell = row.cell(col);
        let before = table
            .key(cell)
            .ok()
            .and_then(|key| imported.counterpart(key, table));
        lost.extend(before.map(|key| {
            spaces(imported.value(key)).saturating_sub(spaces(table.content(cell).value))
        }));
    }
    lost.len() > 1
}

/// `A:A` for one column, since a lone letter is no range.
fn whole_columns(cols: &[u32]) -> String {
    match cols {
        [col] => format!("{0}:{0}", column_letters(*col)),
        _ => column_list(cols, None),
    }
}

/// For each column of labels, a name for each of its levels: `Type`, `Type 2`, `Type 3`. A column
/// with no name of its own goes on from the one before it.
fn names(
    trial: &Trial,
    header_rows: u32,
    cols: &[u32],
    levels: &[Option<Levels>],
) -> Vec<Vec<String>> {
    let (table, texts) = (&trial.table, trial.table.pool().texts());
    let (mut stem, mut level) = (String::from("label"), 0);
    let mut names = Vec::new();
    for (&col, levels) in cols.iter().zip(levels) {
        let contents = table.column(col, Span::between(1, header_rows));
        let mut parts: Vec<&str> = contents.iter().map(|it| texts.of(it.value)).collect();
        parts.retain(|part| !part.is_empty());
        parts.dedup();
        if !parts.is_empty() && parts.join(" / ") != stem {
            (stem, level) = (parts.join(" / "), 0);
        }
        let own = (0..levels.as_ref().map_or(1, Levels::count)).map(|_| {
            level += 1;
            if level == 1 {
                stem.clone()
            } else {
                format!("{stem} {level}")
            }
        });
        names.push(own.collect());
    }
    names
}

fn outline(
    trial: &mut Trial,
    col: u32,
    levels: Levels,
    names: &[String],
    header_rows: u32,
    leaves_only: bool,
) -> Result<()> {
    let signs = match &levels.shown_by[..] {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        signs => signs.concat(),
    };
    let parents = levels
        .nodes
        .iter()
        .filter(|node| node.has_children && !node.label.is_last_value);
    let left_out = match parents.count() {
        parents if leaves_only && parents > 0 => {
            format!(", and left out {}", count(parents, "parent row"))
        }
        _ => String::new(),
    };
    let summary = format!(
        "made {} from the {signs} in column {}{left_out}",
        count(levels.count(), "level"),
        column_letters(col)
    );
    let names = names.iter().map(|name| trial.table.pool().intern(name));
    let Some(column) = Lines::of(Dimension::Col, Span::one(col)).into_line() else {
        return Ok(());
    };
    let edit = Edit::new(Outline {
        column,
        names: names.collect::<Result<_, _>>()?,
        signs: levels.signs,
        exceptions: Vec::new(),
        header_rows,
        drops_marks: true,
        keeps_leaves_only: leaves_only,
    });
    trial.perform(edit, summary)
}

/// The dots that lead the eye from `Alabama......` to its figures.
fn drop_leaders(trial: &mut Trial, block: &Block, cols: &[u32]) -> Result<()> {
    let has_leader = |row: Row| {
        let mut words = row.own().filter(|entry| entry.kind == Kind::Word);
        words.any(|it| {
            ["....", ". . .", "……"]
                .iter()
                .any(|dots| block.sheet().text(it).trim_end().ends_with(dots))
        })
    };
    if block.rows().take(100).any(has_leader) {
        let line = format!(r#"SUB "[ .…]{{2,}}$" "" {}"#, whole_columns(cols));
        trial.make(&line, "took the trailing dots off the labels".into())?;
    }
    Ok(())
}
