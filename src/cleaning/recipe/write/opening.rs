//! The first lines of a recipe: the reading of the session's own file, and what the result needs of
//! each of its columns.

use std::rc::Rc;

use foldhash::HashSet;

use super::step::{Step, column, moved};
use super::writer::Writer;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::cleaning::recipe::script::{Action, Edition, Header, Line, Meaning, Need, Wanted};
use crate::edits::{
    self, Attach, CopyRange, Delete, Guard, Keep, Rename, Role, Roles, Transpose, Unpivot,
};
use crate::reading::{Block, ColumnRole, Reading, RowRole};
use crate::table::{Cell, Dimension, Follower, Rect, Span, Table};
use crate::values::Kind;
use crate::values::period::is_changing;

impl<'a> Writer<'a> {
    /// A writer that has written `fit header`, or `None` if `start` is blank. `is_tidied` is whether
    /// the steps begin with a `tidy`, which went by the reading as it is.
    pub(super) fn open(
        start: &Table,
        steps: &[Step],
        (is_whole, is_tidied): (bool, bool),
        progress: &'a Progress,
    ) -> Result<Option<Writer<'a>>> {
        let corrected = steps.iter().take_while(|it| it.is::<Role>()).last();
        let sheet = corrected.map_or(start, |it| &it.after);
        let Ok(mut roles) = Roles::new(sheet, Reading::of(sheet, progress)?, None) else {
            return Ok(None);
        };
        let reshaping = steps.iter().find(|it| it.reshapes()).map(|it| &it.before);
        let last = reshaping
            .or(steps.last().map(|it| &it.after))
            .unwrap_or(start);
        roles.index = kept_table(&roles, last).unwrap_or(roles.index);
        roles.header = roles.block().header;
        if !is_tidied {
            roles.header = header(&roles, steps, last);
        }
        let is_as_read = corrected.is_none() && roles.has_header_as_read();
        if !roles.has_header_as_read() {
            roles = Roles::read(sheet, roles.header, progress)?;
        }
        let wanted = Rc::new(wanted(&roles, steps, is_whole));
        // The line knows nothing of the corrections, so it has to be seen what it makes of the file.
        let edition = match is_as_read {
            true => Edition::of(roles, wanted.clone()),
            false => Edition::read(start, wanted.clone(), progress)?,
        };
        let is_as_is = steps.iter().any(guards_names);
        let is_titled = steps.iter().any(|step| reads_title(&edition, step));
        let is_flat = wanted.rows.is_some_and(|it| it.len() == 1);
        let header = Header {
            wanted,
            fixed: steps
                .iter()
                .filter_map(|step| last_attached(&edition, step))
                .max()
                .unwrap_or(0),
            is_as_is,
            is_titled,
        };
        let mut lines = vec![Line::fit(header.to_string(), Action::Header(header))];
        if is_whole {
            let meaning = Meaning::of(&edition);
            lines.push(Line::fit(meaning.to_string(), Action::Meaning(meaning)));
        }
        Ok(Some(Writer {
            lines,
            has_guessed: !is_as_read,
            restores_names: !is_as_is && !is_titled && is_flat,
            ..Writer::new(edition, is_whole, progress)
        }))
    }
}

/// The last of the file's columns that an `ATTACH` joins to whichever stands on its left.
fn last_attached(edition: &Edition, step: &Step) -> Option<u32> {
    let is_own = step.is::<Attach>() && !step.is_tidy;
    let gone = (0..edition.new.len()).filter(|&it| {
        is_own
            && edition.position(it, &step.before).is_some()
            && edition.position(it, &step.after).is_none()
    });
    gone.max().map(|index| index as u32 + 1)
}

/// The first table of the sheet of which some rows and columns are left in `last`.
fn kept_table(roles: &Roles, last: &Table) -> Option<usize> {
    let follower = Follower::new(roles.table.layout(), last.layout());
    let is_left = |along, lines| follower.lines(along, lines).is_ok_and(|it| !it.is_empty());
    roles.reading.tables.iter().position(|block: &Block| {
        let has_rows = block.body().is_some_and(|it| is_left(Dimension::Row, it));
        has_rows && is_left(Dimension::Col, block.area.cols)
    })
}

/// The rows that the session took for the header. They are the reading's, unless its steps say otherwise.
fn header(roles: &Roles, steps: &[Step], last: &Table) -> Option<Span> {
    let (sheet, read) = (&roles.table, roles.header);
    let told = |step: &Step| {
        let joined = step
            .edit
            .as_operation()
            .map(|it: &edits::JoinHeader| it.rows);
        let unpivoted = step.edit.as_operation().map(Unpivot::header_rows);
        let mut takes_row_1 = step.is::<Transpose>();
        step.edit.with_places(|it| takes_row_1 |= it.has_name());
        let rows = (joined.or(unpivoted)).or(takes_row_1.then_some(Span::one(1)))?;
        let [first, last] = [rows.first, rows.last].map(|row| moved(row, &step.before, sheet));
        Some(first.zip(last).map(|it| Span::between(it.0, it.1)))
    };
    let row_1 = last.values(Rect::band(Dimension::Row, Span::one(1), last.size()));
    let kinds = Vec::from_iter(row_1.map(|it| Kind::of(last.pool().texts().get(it.1))));
    let has_names = kinds.len() > 1 && !kinds.contains(&Some(Kind::Figure));
    let is_kept = |row: u32| moved(row, sheet, last).is_some();
    let mut rows = match (steps.iter().find_map(told).flatten(), moved(1, last, sheet)) {
        (Some(rows), _) => rows,
        // The user gave the table a header, so its first row is data.
        (None, None) if has_names && is_kept(read?.last) => return None,
        (None, Some(top)) if let Some(read) = read.filter(|it| it.contains(top)) => {
            Span::between(top, read.last)
        }
        // Whoever deletes a title stops at the header.
        (None, Some(top @ 2..)) if has_names && read.is_none_or(|it| top > it.last) => {
            Span::one(top)
        }
        _ => return read,
    };
    // A row of units that the session deleted is compared before it goes.
    while roles.block().role(rows.last + 1) == RowRole::Header && !is_kept(rows.last + 1) {
        rows.last += 1;
    }
    Some(rows)
}

fn wanted(roles: &Roles, steps: &[Step], is_whole: bool) -> Wanted {
    let (block, own) = (roles.block(), Edition::own(roles.clone()));
    let mut wanted = Wanted::clone(&own.wanted);
    for (column, need) in wanted.columns.iter_mut().zip(needs(&own, steps, is_whole)) {
        column.need = need;
    }
    // The role of a column with no values is a mere guess.
    [wanted.labels, wanted.figures] = [ColumnRole::Labels, ColumnRole::Figures].map(|role| {
        let cols = block.columns_that_are(role).into_iter();
        Vec::from_iter(cols.filter(|&col| own.has_values(col as usize - 1)))
    });
    if roles.index > 0 {
        wanted.skipped = (wanted.tables_in(roles)).partition_point(|&it| it < roles.index) as u32;
        let caption = block.title.last().filter(|_| wanted.skipped > 0);
        wanted.caption = caption.map(|(_, line)| line.clone());
    }
    wanted
}

/// What the result needs of each column. A mend needs only those that it uses.
fn needs(edition: &Edition, steps: &[Step], is_whole: bool) -> Vec<Need> {
    let (mut used, mut values, mut listed) =
        (HashSet::default(), HashSet::default(), HashSet::default());
    let (mut typed, mut end, mut is_sideways) = (HashSet::default(), &edition.roles.table, false);
    for step in steps {
        is_sideways = step.is::<Transpose>();
        if is_sideways {
            break;
        }
        let (table, index) = (&step.before, |col| edition.index(col, &step.before));
        end = &step.after;
        // Another edition gets other steps from `tidy`, which go by whatever columns it has.
        if step.is_tidy && !step.is::<Unpivot>() {
            continue;
        }
        let mut cols = Vec::new();
        if !is_whole || !step.is::<Rename>() {
            cols.extend(step.columns().into_iter().flatten());
        }
        typed.extend(step.typed());
        if step.is::<Unpivot>() {
            // A name that was typed stands for the one in the file, which therefore has to stay.
            let is_data =
                |&&col: &&u32| !typed.contains(&table.content(Cell { row: 1, col }).value);
            values.extend(cols.iter().filter(is_data).filter_map(|&col| index(col)));
        } else if is_whole
            && !cols.is_empty()
            && (step.is::<Keep>() || step.is::<Delete>())
            && step.deletion().is_none()
        {
            // To delete a column, or to keep it for now, is no use of it.
            listed.extend((1..=table.used().cols).filter_map(index));
            cols.clear();
        }
        if let Some(condition) = step.condition() {
            let lines = condition
                .alternatives()
                .iter()
                .flatten()
                .flat_map(|it| &it.place);
            cols.extend(lines.filter_map(|line| column(line, table)));
        }
        if !is_whole || step.is::<Guard>() || step.is::<CopyRange>() {
            cols.extend(step.rects().iter().flat_map(|it| it.cols.iter()));
        }
        used.extend(cols.into_iter().filter_map(index));
    }
    let need = |index: usize| {
        let (name, position) = (&edition.new[index].name, edition.position(index, end));
        let was_to_come =
            || is_changing(name) && listed.contains(&index) && !edition.has_values(index);
        match position.filter(|_| is_whole) {
            _ if edition.new[index].is_blank => Need::Vacant,
            // The columns of a table on its side are records, which come and go.
            Some(2..) if is_sideways => Need::Unused,
            _ if values.contains(&index) => Need::Values,
            Some(_) => Need::Kept,
            None if used.contains(&index) && !name.is_empty() => Need::Kept,
            None if was_to_come() => Need::Vacant,
            None => Need::Unused,
        }
    };
    (0..edition.new.len()).map(need).collect()
}

/// Whether a step makes data of the title: by `COPY`, by `TITLE()`, or by a `SECTION` of its rows.
fn reads_title(edition: &Edition, step: &Step) -> bool {
    let roles = &edition.roles;
    let is_title = |row: u32| {
        roles
            .source(&step.before, row)
            .is_some_and(|it| it < roles.top())
    };
    let is_copied = step.is::<CopyRange>()
        && step
            .rects()
            .first()
            .is_some_and(|it| is_title(it.rows.first));
    let is_section =
        !step.is::<Delete>() && !step.is::<Keep>() && step.deleted_rows().take(1).any(is_title);
    is_copied || is_section || (step.edit.spell(&step.before.pool().texts())).contains("TITLE(")
}

/// Whether it is an `EXPECT` of the user's about the names in the file.
fn guards_names(step: &Step) -> bool {
    use Guard::{Count, Has, Header, Starts};
    let guard = step.edit.as_operation::<Guard>();
    matches!(
        guard,
        Some(Header(_) | Has(..) | Starts(..) | Count(_, Dimension::Col, _))
    )
}
