//! The checked recipe: each step said by content where a rule picks just the same cells, and
//! guarded by `EXPECT` against what the rule cannot know.
//!
//! `head` finds the header and `order` arranges the steps. Then a [`Writer`] goes through them:
//! `title`, `rows` and `columns` say the deletions, `places` the other edits, and `by_hand` what no
//! rule explains. Every line is parsed and tried on the session's own table before it is written.

use super::order::{self, Action, Step};
use super::proof::{are_same, run};
use super::spelled::Spelled;
use super::writer::{NUMBER, Writer};
use super::{Recipe, edits, head};
use crate::edits::{Edit, Resize, number_columns, widths};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::table::{Dimension, Size, Span, Table};

/// Room for any edition, with some left for INSERT. An empty cell costs nothing.
const ROOMY: Size = Size {
    rows: 1_000_000,
    cols: 16_000,
};

impl Recipe {
    /// A script that gives the right table from another edition of the file, or stops.
    pub(crate) fn checked(&self, progress: &Progress) -> Result<String> {
        let Some((_, import)) = self.opening.last() else {
            return Ok(self.plain());
        };
        let mut start = self.empty.clone();
        for (_, edit) in &self.opening {
            edit.apply(&mut start, progress)?;
        }
        let mut edits = edits::as_commands(&self.steps, &start);
        let head = head::find(&start, &edits, progress)?;
        edits::widen_copies(&mut edits, &start, head, progress)?;
        let steps = order::arrange(&start, head, &edits, progress)?;
        let goal = steps.last().map_or(&start, |step| &step.after);

        let mut writer = Writer::new(start.clone(), head, progress);
        writer.write_steps(&steps, progress)?;
        let body: String = writer
            .lines
            .iter()
            .map(|line| format!("{line}\n"))
            .collect();

        // With -f it starts from the usual size, and a RESIZE as typed may be too tight next time.
        let mut usual = self.empty.clone();
        let size = Size {
            rows: self.size().rows.min(Size::PUZZLE.rows),
            cols: self.size().cols.min(Size::PUZZLE.cols),
        };
        Edit::new(Resize { size }).apply(&mut usual, progress)?;
        import.apply(&mut usual, progress)?;
        let resize = |size: Size| format!("RESIZE {} {}\n", size.rows, size.cols);
        for room in [
            String::new(),
            resize(ROOMY),
            resize(start.size()),
            resize(Size::MAX),
        ] {
            let script = format!("{}{room}{body}", self.heading(import));
            if run(&usual, &script, progress).is_some_and(|table| are_same(&table, goal)) {
                return Ok(script);
            }
        }
        progress.check()?;
        Err(
            Error::new("no checked recipe was found that gives this session's own table")
                .with_hint(
                    "plain `recipe` lists the edits as they were typed, and EXPECT can guard them",
                ),
        )
    }

    /// A comment on how the file was read.
    fn heading(&self, import: &Edit) -> String {
        let import = import.spell(&self.empty.pool().texts());
        let size = match self.empty.size() {
            Size::PUZZLE => String::new(),
            Size { rows, cols } => format!(", with --size {rows}x{cols}"),
        };
        format!("# checked recipe, after: {import}{size}\n")
    }
}

impl Writer<'_> {
    fn write_steps(&mut self, steps: &[Step], progress: &Progress) -> Result<()> {
        let pool = self.table.pool().clone();
        let spell = |step: &Step| match &step.action {
            Action::Other(edit) => Some(Spelled::of(edit, &pool)),
            _ => None,
        };
        let spelled: Vec<Option<Spelled>> = steps.iter().map(spell).collect();
        let reshaping = spelled
            .iter()
            .position(|edit| edit.as_ref().is_some_and(Spelled::reshapes));
        let picks_rows = |&index: &usize| match &steps[index].action {
            Action::Delete { dimension, .. } => *dimension == Dimension::Row,
            _ => spelled[index].as_ref().is_none_or(Spelled::picks_rows),
        };
        // From here on, only rows of data are left.
        let clean_from = (0..reshaping.unwrap_or(steps.len()))
            .rfind(picks_rows)
            .map_or(0, |last| last + 1);
        let title = steps
            .iter()
            .position(|step| matches!(step.action, Action::Title(_)));
        if let Some(index) = reshaping.filter(|&index| {
            spelled[index]
                .as_ref()
                .is_some_and(|edit| edit.name() == "TRANSPOSE")
        }) {
            self.is_sideways = is_sideways(&steps[index].after);
        }
        if title.is_none() && clean_from > 0 {
            self.delete_new_title();
        }
        if title != Some(0) {
            self.delete_new_margin();
        }

        let (mut index, mut is_body_checked) = (0, false);
        loop {
            progress.check()?;
            if title.is_none_or(|title| index > title) {
                self.check_header();
            }
            if index >= clean_from && !std::mem::replace(&mut is_body_checked, true) {
                self.check_body(&spelled[..index]);
            }
            let Some(step) = steps.get(index) else {
                return Ok(());
            };
            let mut taken = 1;
            match (&step.action, &spelled[index]) {
                (_, Some(edit)) => match self.explain_run(&steps[index..], &spelled[index..]) {
                    Some(run) => taken = run,
                    None => self.write_edit(step, edit),
                },
                (
                    Action::Delete {
                        dimension: Dimension::Col,
                        lines,
                        ..
                    },
                    _,
                ) => self.delete_columns(step, lines),
                (Action::Delete { sorted, .. }, _) => self.delete_rows(step, *sorted),
                (Action::Title(rows), _) => self.delete_title(step, rows),
                (Action::Other(_), None) => {}
            }
            let after = steps[index + taken - 1].after.clone();
            if spelled[index].as_ref().is_some_and(Spelled::reshapes) {
                self.start_afresh(after);
                self.is_header_checked = !std::mem::take(&mut self.is_sideways);
            } else {
                self.advance(after);
            }
            if index == 0 && title == Some(0) {
                self.delete_new_margin();
            }
            index += taken;
        }
    }

    /// Guards against each kind of row that is no data, unless the session kept some itself.
    fn check_body(&mut self, earlier: &[Option<Spelled>]) {
        let Some(body) = self.body() else {
            return;
        };
        let earlier = |name: &str| {
            earlier
                .iter()
                .flatten()
                .filter(|edit| edit.name() == name)
                .count() as u32
        };
        let narrowest = widths(&self.table)[body.first as usize..]
            .iter()
            .copied()
            .min()
            .unwrap_or(0);
        // A note gains a value from each column that has been filled in beside it.
        let width = (1 + earlier("SECTION") + earlier("FILL") + earlier("COPY"))
            .min(narrowest.saturating_sub(1));
        let notes = match width {
            0 => None,
            // In two columns, a row that lacks its value looks like a note.
            1 if self.table.used().cols == 2 => None,
            1 => Some("NOTES".into()),
            width => Some(format!("NOTES WIDTH {width}")),
        };
        let headers = (self.head == Some(Span::one(1))).then(|| "HEADERS".into());
        let mut kinds = [
            notes,
            headers,
            Some("TOTALS".into()),
            self.had_sums.then(|| "SUMS".into()),
        ];
        for kind in &mut kinds {
            kind.take_if(|kind| self.run(&format!("EXPECT NO {kind}")).is_none());
        }
        if kinds[0].is_none() {
            self.expect(format!("NO ROWS AFTER {}", self.data_condition()));
        }
        if kinds[1].is_none() && self.head.is_some() {
            self.expect(format!("SOME {0}:{0} ~ {NUMBER}", body.first));
        }
        let kinds: Vec<String> = kinds.into_iter().flatten().collect();
        if !kinds.is_empty() {
            self.write(format!("EXPECT NO {}", kinds.join(" ")));
        }
    }

    /// A condition that rows of data meet, and notes do not.
    fn data_condition(&self) -> String {
        let last = self
            .name(self.table.used().cols)
            .filter(|_| self.table.used().cols == 2);
        last.map_or(format!("* ~ {NUMBER}"), |name| format!("{name} != EMPTY"))
    }
}

/// Whether a table that has just been transposed has its fields, rather than its records, in row 1.
fn is_sideways(table: &Table) -> bool {
    let used = table.used();
    let numbers = number_columns(table, Span::new(2, used.rows)).len() as u32;
    numbers + 1 < used.cols || used.cols <= used.rows
}
