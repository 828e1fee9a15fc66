//! A column that names each group of rows only in its first row.

use crate::anatomy::{Block, Row};
use crate::base::error::Result;
use crate::cleaning::tidy::trial::Trial;
use crate::syntax::spell_name;
use crate::table::{Span, column_letters};
use crate::values::{Kind, TotalLabel, trim};

/// Fills down the columns that name a group only in its first row, and returns them. `cols` are the
/// columns of labels before the figures.
pub(super) fn fill_groups(trial: &mut Trial, block: &Block, cols: &[u32]) -> Result<Vec<u32>> {
    let (mut filled, Some(body)) = (Vec::new(), block.body()) else {
        return Ok(Vec::new());
    };
    for (index, &col) in cols.iter().enumerate() {
        let (outer, inner) = (&cols[..index], &cols[index + 1..]);
        let is_gap = |row: &Row| row.at(col).is_none() && inner.iter().any(|&it| row.has_own(it));
        let is_total = |row: &Row| {
            let mut labels = inner.iter().filter_map(|&it| row.at(it));
            labels.any(|it| TotalLabel::of(&block.sheet().text(it)).is_some())
        };
        let opens_outer_group = |row: &Row| {
            outer
                .iter()
                .any(|&it| row.has_own(it) && filled.contains(&it))
        };
        let is_code = |row: Row| row.at(col).is_some_and(|it| it.kind == Kind::Figure);
        let gaps = block
            .rows()
            .filter(|row| is_gap(row) && !is_total(row))
            .count();
        let names = block.rows().filter(|row| row.has_own(col)).count();
        // A list of codes lacks one here and there, and that is no group.
        let is_grouping = gaps > 0
            && (gaps * 2 >= names || !block.rows().any(is_code))
            && gaps * 8 >= names
            && !block
                .rows()
                .any(|row| row.at(col).is_none() && opens_outer_group(&row));
        if !is_grouping {
            continue;
        }
        let letter = column_letters(col);
        let summary = format!("gave each row the name of its group in column {letter}");
        trial.make(
            &format!("FILL DOWN {letter}{}:{letter}", body.first),
            summary,
        )?;
        filled.push(col);
        ungroup_grand_total(trial, block, col, inner)?;
    }
    Ok(filled)
}

/// A last row that adds up several groups is not in the one that was filled down over it.
fn ungroup_grand_total(trial: &mut Trial, block: &Block, col: u32, inner: &[u32]) -> Result<()> {
    let sheet = block.sheet();
    let Some(last) = block.rows().next_back().filter(|row| row.at(col).is_none()) else {
        return Ok(());
    };
    let label = inner.iter().find_map(|&it| last.at(it));
    let Some((label, total)) = label.zip(block.total(last.number)) else {
        return Ok(());
    };
    let spans_groups = |run: Span| {
        sheet
            .between(run.first + 1, run.last)
            .any(|row| row.has_own(col))
    };
    let condition = format!(
        "{} = {}",
        column_letters(label.col()),
        spell_name(&trim(&sheet.text(label)))
    );
    if total.of.is_none_or(spans_groups)
        && total.is_sure
        && trial.picks(&condition, &[last.number])?
    {
        let line = format!("COMPUTE {} = EMPTY WHERE {condition}", column_letters(col));
        trial.make(&line, "took the last total out of the last group".into())?;
    }
    Ok(())
}
