//! The session's edits as the checked recipe starts from them.

use super::proof::{are_same, parse};
use super::spelled::Spelled;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::edits::{Edit, Patch, Reorder};
use crate::history::StepId;
use crate::table::{Dimension, Span, Table};

/// The most copies of a title that are tried on more cells. Each try replays the session.
const MOST_WIDENED: usize = 4;

/// With what a `pull` made by itself as the commands that it is spelled as.
pub(super) fn as_commands(steps: &[(StepId, Edit)], table: &Table) -> Vec<(StepId, Edit)> {
    let mut commands = Vec::new();
    for (id, edit) in steps {
        if edit.as_operation::<Patch>().is_none() && edit.as_operation::<Reorder>().is_none() {
            commands.push((*id, edit.clone()));
            continue;
        }
        let script = edit.spell(&table.pool().texts());
        let edits = script.lines().filter_map(|line| parse(line, table));
        commands.extend(edits.map(|edit| (*id, edit)));
    }
    commands
}

/// Makes each COPY of a title's cell fill its whole column, where the session then ends the same.
/// That is so if the other rows were deleted later, and then it no longer matters where they are.
pub(super) fn widen_copies(
    steps: &mut [(StepId, Edit)],
    start: &Table,
    head: Option<Span>,
    progress: &Progress,
) -> Result<()> {
    let title_rows = head.map_or(0, |head| head.first - 1);
    let target_column = |edit: &Edit| {
        let edit = Spelled::of(edit, start.pool());
        let [source, target] = &edit.ranges()[..] else {
            return None;
        };
        let cols = target.named_lines(Dimension::Col)?;
        let is_whole = target.named_lines(Dimension::Row).is_none();
        let is_title = edit.name() == "COPY" && source.cell()?.row <= title_rows;
        (is_title && cols.len() == 1 && !is_whole && target.cell().is_none())
            .then(|| (source.clone(), cols.first))
    };
    let copies = steps.iter().enumerate().filter(|_| title_rows > 0);
    let copies = copies.filter_map(|(index, (_, edit))| Some((index, target_column(edit)?)));
    let copies: Vec<_> = copies.take(MOST_WIDENED).collect();
    let end = |steps: &[(StepId, Edit)]| {
        let mut table = start.clone();
        for (_, edit) in steps {
            edit.apply(&mut table, progress).ok()?;
        }
        Some(table)
    };
    for (index, (source, col)) in copies {
        let (goal, typed) = (end(steps), steps[index].1.clone());
        let (col, below) = (
            Dimension::Col.label(col),
            head.map_or(1, |head| head.last + 1),
        );
        for target in [format!("{col}:{col}"), format!("{col}{below}:{col}")] {
            steps[index].1 =
                parse(&format!("COPY {source} {target}"), start).unwrap_or(typed.clone());
            if end(steps)
                .zip(goal.as_ref())
                .is_some_and(|(end, goal)| are_same(&end, goal))
            {
                break;
            }
            steps[index].1 = typed.clone();
        }
    }
    Ok(progress.check()?)
}
