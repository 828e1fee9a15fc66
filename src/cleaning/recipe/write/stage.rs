//! Going through the steps, and putting the checks and provisions for another edition among them.
//!
//! An `UNPIVOT` or a `TRANSPOSE` makes a table with other rows and columns. So the steps are taken
//! in stages that each end with such an edit, and each stage has its own header.

use super::arrange::Arranger;
use super::one_step::write_step;
use super::step::Step;
use super::writer::Writer;
use super::{head, needs, opening};
use crate::anatomy::{Anatomy, Verdict, judge_numbers};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::cleaning::recipe::script::{Action, Fate, Header, Line, Need, parse_edit};
use crate::edits::{self, Place};
use crate::history::StepId;
use crate::table::{Dimension, Span, Table};

/// Trying steps as a run looks at the whole table, so that is done in vain only so often.
const MOST_FAILED_RUNS: u32 = 12;

/// What part of a recipe some steps are to become.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    /// All of it, from the imported sheet to the checks of the result.
    Whole,
    /// Its end, with the checks of the result.
    Ending,
    /// Only these steps, among the lines of an older recipe.
    Addition,
}

/// The lines for `steps`, which begin at `start`. `tidied` are the steps after which a `tidy` ended.
pub(crate) fn write(
    start: &Table,
    steps: &[Step],
    scope: Scope,
    tidied: &[StepId],
    progress: &Progress,
) -> Result<Vec<Line>> {
    let mut stages: Vec<&[Step]> = steps.split_inclusive(Step::reshapes).collect();
    if steps.last().is_none_or(Step::reshapes) {
        stages.push(&[]);
    }
    let (mut lines, mut start, mut done) = (Vec::new(), start, 0);
    let (mut is_fresh, mut tidied) = (scope == Scope::Whole, tidied.to_vec());
    for (index, &own) in stages.iter().enumerate() {
        done += own.len();
        let is_last = index + 1 == stages.len();
        let ends_here = |id: &StepId| is_last || own.last().is_some_and(|last| *id < last.id);
        let stage = Stage {
            is_first: index == 0,
            is_fresh,
            checks_result: is_last && scope != Scope::Addition,
            tidied: tidied.extract_if(.., |id| ends_here(id)).collect(),
            later: &steps[done..],
            progress,
        };
        lines.extend(stage.write(start, own)?);
        is_fresh = scope == Scope::Whole && own.last().is_some_and(Step::transposes);
        start = own.last().map_or(start, |last| &last.after);
    }
    Ok(lines)
}

/// Those rules of `steps` that can be run on the earlier `table` too. See [`Writer::anticipate`].
pub(crate) fn rules_for_earlier(table: &Table, steps: &[Step], progress: &Progress) -> Vec<Line> {
    let mut writer = Writer::new(table, Some(Span::one(1)), progress);
    writer.anticipate(steps);
    writer.lines
}

struct Stage<'a> {
    is_first: bool,
    /// Whether its rows and names come straight from the file, so that they have to be checked.
    is_fresh: bool,
    checks_result: bool,
    tidied: Vec<StepId>,
    /// The steps of the stages after it.
    later: &'a [Step],
    progress: &'a Progress,
}

impl Stage<'_> {
    fn write(&self, start: &Table, steps: &[Step]) -> Result<Vec<Line>> {
        let progress = self.progress;
        let anatomy = Anatomy::read(start, progress)?;
        let head = match self.is_first {
            true => head::find(&anatomy, steps),
            false => Some(Span::one(1)).filter(|_| start.used().rows > 0),
        };
        let mut after_sort = steps.iter().skip_while(|step| !step.sorts());
        let is_sorted = after_sort.any(Step::picks_rows);
        let (start, steps) = (start.clone(), steps.to_vec());
        let mut arranger = Arranger {
            start,
            head,
            steps,
            progress,
        };
        arranger.split()?;
        arranger.widen_copies();
        let title_at = self.is_fresh.then(|| arranger.gather_title()).flatten();
        if title_at == Some(0) {
            arranger.skip_first();
        }
        let drops = self.is_fresh && head.is_some();
        let dropped = if drops {
            arranger.drop_columns()
        } else {
            Vec::new()
        };
        arranger.join_header();
        arranger.gather_rows();
        progress.check()?;

        let Arranger {
            start,
            steps,
            head: first_head,
            ..
        } = arranger;
        let mut writer = Writer::new(&start, first_head, progress);
        let needs = first_head.map_or(Vec::new(), |head| needs::of(&start, head, &steps));
        let values = (1..).zip(&needs).filter(|(_, need)| **need == Need::Values);
        writer.values = values.map(|(col, _)| col).collect();
        if self.is_fresh && head.is_none() {
            writer.check_width();
        }
        self.write_steps(&mut writer, &steps, is_sorted)?;

        let is_needed = self.is_fresh || writer.fixed > 0 || writer.counts_rows;
        let Some((head, first_head)) = head.zip(first_head).filter(|_| is_needed) else {
            return Ok(writer.lines);
        };
        let sheet = anatomy.sheet();
        let under_title = steps.iter().take_while(|it| {
            head::follow(Some(first_head), &start, &it.before).is_some_and(|head| head.first > 1)
        });
        let under_title = &steps[..under_title.count()];
        let fate = match title_at {
            _ if first_head.first == 1 => (self.is_fresh && self.is_first).then_some(Fate::Deleted),
            Some(_) if let Some(lines) = opening::lines_read(sheet, head, under_title) => {
                Some(Fate::Copied(head.first, lines))
            }
            _ => writer.counts_title.then_some(Fate::Stays(head.first)),
        };
        let columns = opening::columns(sheet, head, &dropped, &needs);
        let row = Some(first_head.first).filter(|&row| row == 1 || fate.is_some());
        let title = fate.and_then(|fate| opening::title(sheet, head, &columns, fate));
        // `fixed` counts the columns that are left, and the header lists the dropped ones too.
        let mut fixed = writer.fixed;
        for &col in &dropped {
            fixed += u32::from(col <= fixed);
        }
        let is_as_is = opening::guards_names(&start, first_head, &steps);
        let header = Header {
            columns,
            row,
            fixed,
            is_as_is,
            is_sideways: steps.last().is_some_and(Step::transposes),
            is_rewritten: needs::rewrites_values(&start, first_head, &steps, &needs),
        };
        let opening = title
            .map(Action::Title)
            .into_iter()
            .chain([Action::Header(header)]);
        Ok(opening.map(Line::from).chain(writer.lines).collect())
    }

    /// `is_sorted` is whether the user sorted the rows before deleting some.
    fn write_steps(&self, writer: &mut Writer, steps: &[Step], is_sorted: bool) -> Result<()> {
        let has_guards = steps.iter().any(|step| step.edit.is_guard());
        let is_sideways = steps.last().is_some_and(Step::transposes);
        let checks_rows = self.is_fresh && !is_sideways;
        // The rows are checked once the last has gone, and the user's own guards have seen them.
        let is_about_rows = |step: &Step| {
            step.picks_rows()
                || step.edit.is_guard()
                || step.edit.as_operation::<edits::Header>().is_some()
        };
        let rows_done = steps.iter().rposition(is_about_rows).map_or(0, |at| at + 1);
        let tidy_done = self.tidied.iter().map(|&id| {
            steps
                .iter()
                .rposition(|it| it.id <= id)
                .map_or(0, |at| at + 1)
        });
        let tidy_done: Vec<usize> = tidy_done.collect();

        // `filled` counts the columns in which the steps so far may have given a note a value.
        let (mut at, mut failed_runs, mut filled) = (0, 0, 0);
        let (mut may_get_notes, mut has_anticipated) = (checks_rows, false);
        loop {
            self.progress.check()?;
            let has_header = writer.head.is_none_or(|head| head.first == 1);
            if may_get_notes && ((has_header && !has_guards) || at >= rows_done) {
                may_get_notes = !writer.provide_for_notes() && at < rows_done;
            }
            if tidy_done.contains(&at) {
                provide_for_tidy(writer)?;
            }
            if at == rows_done && checks_rows {
                writer.anticipate(self.later);
                writer.check_rows(filled);
            }
            let Some(step) = steps.get(at) else {
                break;
            };
            if step.picks_rows() && writer.head == Some(Span::one(1)) && !has_anticipated {
                writer.anticipate(&steps[at + 1..]);
                has_anticipated = true;
            }
            let fills = fills(step);
            if fills && checks_rows && has_header && !has_guards && at < rows_done {
                writer.provide_for_blanks();
            }
            let stops = [rows_done, steps.len()]
                .into_iter()
                .chain(tidy_done.iter().copied());
            let end = stops.filter(|&stop| stop > at).min().unwrap_or(steps.len());
            let may_run = failed_runs < MOST_FAILED_RUNS;
            let run = may_run.then(|| writer.write_run(&steps[at..end])).flatten();
            if run.is_none() {
                let lines = writer.lines.len();
                write_step(writer, step, is_sorted);
                let is_by_hand = |line: &Line| matches!(line.action, Action::ByHand(_));
                failed_runs += u32::from(writer.lines[lines..].iter().any(is_by_hand));
                may_get_notes &= !writer.lines[lines..]
                    .iter()
                    .any(|it| matches!(it.action, Action::Notes(_)));
            }
            at += run.unwrap_or(1);
            let made = step
                .after
                .used()
                .cols
                .saturating_sub(step.before.used().cols);
            filled += made + u32::from(fills);
            // A column that was given a name is no longer one whose name is data.
            let renamed = writer.head.map(|head| needs::renames(step, head));
            for col in renamed.unwrap_or_default() {
                if let Some(col) = writer.in_start(col) {
                    writer.values.remove(&col);
                }
            }
            writer.advance(&steps[at - 1].after);
        }
        if self.checks_result {
            writer.check_columns();
        }
        Ok(())
    }
}

/// Whether it fills cells from their neighbours, and so would fill a blank row.
fn fills(step: &Step) -> bool {
    let mut fills = false;
    step.edit
        .with_places(|place| fills |= matches!(place, Place::Along(Dimension::Row, _)));
    fills
}

/// Gives another edition what `tidy` would have done if this one had needed it. A step of `tidy`
/// that the user reverted would have something to do here, and so is not among them.
fn provide_for_tidy(writer: &mut Writer) -> Result<()> {
    if writer.head != Some(Span::one(1)) {
        return Ok(());
    }
    let trim = parse_edit("TRIM", writer.table.pool())?;
    let spell = |line: &Line| line.spell(&writer.table.pool().texts());
    if !writer.lines.iter().any(|line| spell(line) == "TRIM") {
        writer.provide(Action::Edit(trim));
    }
    writer.provide_for_blanks();
    let verdicts = (1..).zip(judge_numbers(&writer.table, 2, writer.progress)?);
    let left = verdicts.filter(|(_, verdict)| matches!(verdict, Verdict::Sure(_)));
    let left: Vec<u32> = left.map(|(col, _)| col).collect();
    let besides = writer.columns(&left);
    writer.write(Action::Numbers(besides));
    Ok(())
}
