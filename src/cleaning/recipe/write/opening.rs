//! The first lines of a recipe: the reading of the session's own file, and what the result needs of
//! each of its columns.

use std::rc::Rc;

use foldhash::HashSet;

use super::step::OwnStep;
use super::{Passage, SoFar, Writer};
use crate::base::error::Result;
use crate::cleaning::recipe::script::{Edition, Need, Wanted, meaning_line};
use crate::edits::{
    Attach, Compute, CopyRange, Delete, Guard, Keep, Rename, Role, Roles, Section, Transpose, Trim,
    Unpivot, line_texts, name_parts,
};
use crate::reading::{ColumnRole, RowRole};
use crate::syntax::{flag, option};
use crate::table::{Cell, Dimension, Span, Table};
use crate::values::Kind;
use crate::values::period::is_changing;

impl<'a> Writer<'a> {
    /// A writer that has written `fit header`, or `None` if the sheet is blank.
    pub(super) fn open(passage: &'a Passage) -> Result<Option<Writer<'a>>> {
        let (steps, progress) = (passage.steps, passage.progress);
        let sheet = passage.until(|step| !step.is::<Role>());
        let Ok(read) = Roles::read(sheet, None, progress) else {
            progress.check()?;
            return Ok(None);
        };
        let (mut roles, last) = (read.clone(), passage.until(OwnStep::reshapes));
        let kept = kept_tables(&roles, last);
        roles.index = kept.first().copied().unwrap_or(roles.index);
        let is_paged = kept.len() > 1 && !passage.is_tidied();
        if is_paged {
            roles = roles.pages_joined(progress)?;
        }
        roles.header = roles.block().header;
        if !passage.is_tidied() {
            roles.header = header(&roles, steps, last);
        }
        if !roles.has_header_as_read() {
            roles = Roles::read(sheet, roles.header, progress)?;
        }
        let wanted = Rc::new(Wanted {
            is_paged,
            ..wanted(&roles, passage)
        });
        // The line knows nothing of the corrections, so it has to be seen what it makes of the file.
        let start = match sheet.is_copy_of(passage.start) {
            true => read,
            false => Roles::read(passage.start, None, progress)?,
        };
        let edition = Edition::of(wanted.find(start), wanted.clone(), progress)?;
        let has_guessed =
            !Rc::ptr_eq(&edition.file.reading, &roles.reading) || edition.file.index != roles.index;
        // An old name is put in as plain text, from which no step could take a raised mark again.
        let is_in_header = |it: &Cell| wanted.rows.is_some_and(|rows| rows.contains(it.row));
        let drops_marks = |it: &OwnStep| it.edit.as_operation().is_some_and(Trim::drops_marks);
        let is_as_is = steps.iter().any(guards_names)
            || (steps.iter().any(drops_marks)
                && sheet.cells_with_raised().iter().any(is_in_header));
        let is_titled = steps.iter().any(|step| reads_title(&edition, step));
        let upper = roles
            .header
            .and_then(|rows| Span::new(rows.first, rows.last - 1));
        let merges =
            upper.map(|rows| sheet.merges(&roles.block().area.with(Dimension::Row, rows).into()));
        let is_merged = merges.iter().flatten().any(|it| it.hull().cols.len() > 1);
        let near = wanted.rows.map(|rows| Dimension::Row.span_label(rows));
        let words = [
            format!("fit header --near {}", near.as_deref().unwrap_or("any")),
            option("--fixed", last_attached(&edition, passage)),
            flag("--as-is", is_as_is),
            flag("--titled", is_titled),
            flag("--merged", is_merged && !passage.is_tidied()),
            wanted.to_string(),
        ];
        let mut lines = vec![words.concat()];
        if passage.is_whole {
            lines.push(meaning_line(&edition));
        }
        Ok(Some(Writer {
            passage,
            edition: edition.into(),
            restores_names: !is_as_is && !is_titled && wanted.rows.is_some_and(|it| it.len() == 1),
            lines,
            has_guessed,
            so_far: SoFar::default(),
        }))
    }
}

/// The tables of the sheet of which some rows and columns are left in `last`.
fn kept_tables(roles: &Roles, last: &Table) -> Vec<usize> {
    let is_left = |along, lines| roles.table.span_in(last, along, lines).is_some();
    let is_kept = |&index: &usize| {
        let block = &roles.reading.tables[index];
        let has_rows = block.body().is_some_and(|it| is_left(Dimension::Row, it));
        has_rows && is_left(Dimension::Col, block.area.cols)
    };
    (0..roles.reading.tables.len()).filter(is_kept).collect()
}

/// The rows that the session took for the header. They are the reading's, unless its steps say
/// otherwise, or the row 1 that they have left in `last` does.
fn header(roles: &Roles, steps: &[OwnStep], last: &Table) -> Option<Span> {
    let (sheet, read) = (&roles.table, roles.header);
    let told = steps.iter().find_map(|step| Some((step, step.header()?)));
    let told = told.and_then(|(step, rows)| {
        let [first, last] =
            [rows.first, rows.last].map(|row| step.before.line_in(sheet, Dimension::Row, row));
        Some(Span::between(first?, last?))
    });
    let figures = |table, row| {
        let kinds = line_texts(table, Dimension::Row, row).map(|it| Kind::of(&it.1));
        kinds.filter(|&it| it == Some(Kind::Figure)).count()
    };
    let has_names = line_texts(last, Dimension::Row, 1).nth(1).is_some() && figures(last, 1) == 0;
    let is_kept = |row: u32| sheet.line_in(last, Dimension::Row, row).is_some();
    let mut rows = match (told, last.line_in(sheet, Dimension::Row, 1), read) {
        (Some(rows), ..) => rows,
        // The user gave the table a header, so its first row is data.
        (_, None, Some(read)) if has_names && is_kept(read.last) => return None,
        // Names that come twice, as `Actual` and `Budget` may, are told apart only by the rows above.
        (_, Some(top), Some(read)) if read.contains(top) => {
            let last = (top..=read.last)
                .take_while(|&it| is_kept(it))
                .last()
                .unwrap_or(top);
            let (left, names) = (Span::between(top, last), &roles.block().columns);
            let own = HashSet::from_iter(names.iter().map(|it| name_parts(sheet, left, it.number)));
            if own.len() < names.len() { read } else { left }
        }
        // Whoever deletes a title stops at the header.
        (_, Some(top @ 2..), _) if has_names && read.is_none_or(|it| top > it.last) => {
            Span::one(top)
        }
        _ => return read,
    };
    // A row of units that the session deleted is compared before it goes. A row with several figures is
    // none, and nor is a heading that became a section.
    let is_of_units = |row: u32| {
        let mut sections = steps.iter().filter(|it| it.is::<Section>());
        let is_in = |table| sheet.line_in(table, Dimension::Row, row).is_some();
        roles.block().role(row) == RowRole::Header
            && !is_kept(row)
            && figures(sheet, row) < 2
            && !sections.any(|it| is_in(&it.before) && !is_in(&it.after))
    };
    while is_of_units(rows.last + 1) {
        rows.last += 1;
    }
    Some(rows)
}

fn wanted(roles: &Roles, passage: &Passage) -> Wanted {
    let own = Edition::own(roles.clone());
    let (end, is_sideways) = (
        passage.until(OwnStep::is::<Transpose>),
        passage.has::<Transpose>(),
    );
    let uses = ColumnUses::of(&own, passage);
    let mut wanted = Wanted::clone(&own.wanted);
    for (index, column) in wanted.columns.iter_mut().enumerate() {
        let name = &own.new[index].name;
        let was_to_come = || is_changing(name) && roles.is_void(index as u32 + 1);
        // A mend needs only the columns that it uses, and not all that it leaves.
        column.need = match own.position(index, end).filter(|_| passage.is_whole) {
            _ if own.new[index].is_blank => Need::Vacant,
            // The columns of a table on its side are records, which come and go.
            Some(2..) if is_sideways => Need::Unused,
            _ if uses.unpivoted.contains(&index) => Need::Values,
            Some(_) => Need::Kept,
            None if uses.read.contains(&index) && !name.is_empty() => Need::Kept,
            None if uses.left_out.contains(&index) && was_to_come() => Need::Vacant,
            None => Need::Unused,
        };
    }
    wanted.grouped = roles.block().columns_that_are(ColumnRole::Labels);
    wanted.grouped.retain(|&col| roles.has_merged_labels(col));
    if roles.reading.tables.len() > 1
        && let alike @ [_, _, ..] = &wanted.tables_in(roles)[..]
    {
        wanted.skipped = alike.partition_point(|&it| it < roles.index) as u32;
        wanted.caption = roles.block().title.last().map(|(_, line)| line.clone());
    }
    wanted
}

/// What the steps do with the columns of the file, by their indexes.
#[derive(Default)]
struct ColumnUses {
    /// A step goes by its values.
    read: HashSet<usize>,
    /// Its name becomes data.
    unpivoted: HashSet<usize>,
    /// It was there when the user listed the columns to keep or to delete.
    left_out: HashSet<usize>,
}

impl ColumnUses {
    fn of(edition: &Edition, passage: &Passage) -> ColumnUses {
        let (mut uses, mut typed) = (ColumnUses::default(), HashSet::default());
        let upright = passage.steps.iter().take_while(|it| !it.is::<Transpose>());
        for (at, step) in upright.enumerate() {
            let (table, index) = (&step.before, |col| edition.index(col, &step.before));
            let mut cols = Vec::from_iter(step.columns().into_iter().flatten());
            let picks_columns =
                step.is::<Keep>() || step.is::<Delete>() && step.deletion().is_none();
            if step.is::<Unpivot>() {
                // A name that was typed stands for the one in the file, which therefore has to stay.
                let is_data = |col: &u32| !typed.contains(&table.content(Cell::header(*col)).value);
                let data = cols.iter().copied().filter(is_data);
                uses.unpivoted.extend(data.filter_map(index));
            } else if passage.is_tidy(at) {
                continue;
            } else if passage.is_whole && picks_columns && !cols.is_empty() {
                let all = 1..=table.used().cols;
                uses.left_out.extend(all.filter_map(index));
                cols.clear();
            } else if passage.is_whole && step.is::<Rename>() {
                cols.clear();
            }
            typed.extend(step.typed());
            cols.extend(step.tests().iter().map(|&(col, _)| col));
            if !passage.is_whole || step.is::<Guard>() || step.is::<CopyRange>() {
                cols.extend(step.rects().iter().flat_map(|it| it.cols.iter()));
            }
            uses.read.extend(cols.into_iter().filter_map(index));
        }
        uses
    }
}

/// The last of the file's columns that an `ATTACH` joins to whichever stands on its left.
fn last_attached(edition: &Edition, passage: &Passage) -> Option<usize> {
    let steps = passage.steps.iter().enumerate();
    let attaching = steps.filter(|(at, step)| step.is::<Attach>() && !passage.is_tidy(*at));
    let is_in = |table, index| edition.position(index, table).is_some();
    let gone = attaching.filter_map(|(_, step)| {
        (0..edition.new.len()).rfind(|&it| is_in(&step.before, it) && !is_in(&step.after, it))
    });
    gone.max().map(|index| index + 1)
}

/// Whether a step makes data of the title: by `COPY`, by `TITLE()`, or by a `SECTION` of its rows. A
/// cell of the header that is copied down the table is a title too.
fn reads_title(edition: &Edition, step: &OwnStep) -> bool {
    let source = |row: u32| edition.roles.source(&step.before, row);
    let is_above = |row: u32, limit: u32| source(row).is_some_and(|it| it < limit);
    let (top, first) = (edition.roles.top(), edition.roles.first());
    match step.rects()[..] {
        _ if step.is::<Compute>() => step.spell().contains("TITLE("),
        _ if step.is::<Delete>() || step.is::<Keep>() => false,
        [from, .., to] if step.is::<CopyRange>() => {
            let is_of_header = is_above(from.rows.last, first) && !is_above(to.rows.last, first);
            is_above(from.rows.first, top) || is_of_header
        }
        _ => step
            .deleted_rows()
            .next()
            .is_some_and(|row| is_above(row, top)),
    }
}

/// Whether it is an `EXPECT` of the user's about the names in the file.
fn guards_names(step: &OwnStep) -> bool {
    use Dimension::Col;
    use Guard::{Has, Header, Picked, Starts};
    let is_of_names =
        |it: &Guard| matches!(it, Header(_) | Has(..) | Starts(..) | Picked(_, Col, _));
    step.edit.as_operation().is_some_and(is_of_names)
}
