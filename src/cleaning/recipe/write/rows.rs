//! Rows that were deleted by their numbers.
//!
//! If the session deleted all the rows of a role, such as the notes or the totals, it meant that
//! role. Other rows go by a rule that picks them and no row that was kept, or else by their labels.

use super::step::{Step, each, moved};
use super::writer::Writer;
use crate::cleaning::recipe::script::{
    Action, Line, Mark, Part, Title, Totals, delete, spans, text,
};
use crate::edits::{Amount, Delete, Edit, Guard, Selection};
use crate::syntax::Test;
use crate::table::{Cell, Dimension, Follower, Span, Table};
use crate::values::{Kind, TotalLabel};

/// The most labels of totals that a line lists.
const MOST_LABELS: usize = 12;

/// Rules are drawn from so many columns.
const MOST_COLUMNS: u32 = 12;

/// An indent, none, a small one, capitals only, and a negative number.
const LOOKS: [&str; 5] = [
    r"^\s",
    r"^\S",
    r"^\s{0,3}\S",
    r"^\P{Ll}*\p{Lu}\P{Ll}*$",
    r"^\s*[-−(]\D?\d",
];

impl Writer<'_> {
    /// Writes the deletions from the `first` step to the table `goal` as one. `last` is the last table
    /// whose rows are those of the file.
    pub(super) fn write_deletions(&mut self, first: &Step, goal: &Table, last: &Table) {
        let (edition, mut table) = (self.edition.clone(), first.before.clone());
        let source = |&row: &u32| edition.roles.source(&first.before, row);
        let mut going = gone(&table, goal);
        for (part, _) in Part::ALL {
            if going
                .iter()
                .filter_map(source)
                .any(|row| Part::of(&edition, row) == Some(part))
            {
                self.write_part(
                    part,
                    (&table, goal),
                    if self.may_guess { last } else { goal },
                );
            }
        }
        going.retain(|row| source(row).is_some_and(|it| self.dropped_rows.contains(&it)));
        if let Some(tried) = delete(Dimension::Row, &spans(&going))
            .and_then(|it| it.try_on(&table, self.progress).ok())
        {
            table = tried.table;
        }
        while let mut rows @ [_, ..] = &gone(&table, goal)[..] {
            // Rows of the header or of the title come first, and are no matter for a rule.
            let header = Mark::Header.row(&edition, &table);
            let rule = match rows.partition_point(|&row| row <= header) {
                0 if self.is_grand_total(&table, rows) => None,
                0 => self.rule(&table, rows),
                count => {
                    rows = &rows[..count];
                    None
                }
            };
            let listed =
                || Step::new(delete(Dimension::Row, &spans(rows))?, &table, self.progress).ok();
            let Some(step) = rule.or_else(listed) else {
                return;
            };
            self.write_step(&Step {
                id: first.id,
                ..step.clone()
            });
            if let ([row], true) = (rows, step.points_at_rows() && rows[0] > header) {
                self.check_no_more_like(&step, *row);
            }
            table = step.after;
        }
    }

    /// Writes the line that deletes a part of the sheet, if none of it is left in the end. It goes at
    /// once, except for the title, which later steps may still read.
    fn write_part(&mut self, part: Part, (table, goal): (&Table, &Table), last: &Table) {
        let (edition, mut totals) = (self.edition.clone(), Totals::default());
        let is_left = |row: &u32| moved(*row, table, goal).is_some();
        let stays = |row: &u32| moved(*row, table, last).is_some();
        let sources = |rows: &[u32]| {
            Vec::from_iter(
                rows.iter()
                    .filter_map(|&row| edition.roles.source(table, row)),
            )
        };
        let mut rows = part.rows(&edition, table);
        if self.dropped.contains(&part) || rows.iter().any(stays) {
            return;
        } else if part == Part::Totals {
            totals.is_needed = !sources(&rows)
                .into_iter()
                .any(|row| edition.roles.adds_up(row));
            for row in sources(&rows) {
                totals.takes_plain |= edition.roles.plain_total(row).is_some();
                totals.end = totals.end.or(edition.total_end(row));
                let label = edition.label(row);
                let is_new = !label.is_empty() && !totals.labels.contains(&label);
                totals
                    .labels
                    .extend((is_new && totals.labels.len() < MOST_LABELS).then_some(label));
            }
            let all = std::mem::replace(&mut rows, totals.rows(&edition, table));
            if rows.iter().any(stays) || !all.iter().all(|row| rows.binary_search(row).is_ok()) {
                return;
            }
        }
        self.has_guessed |= rows.iter().any(is_left);
        self.dropped_rows.extend(sources(&rows));
        if part == Part::Totals {
            self.lines
                .push(Line::fit(totals.to_string(), Action::Totals(totals)));
            self.dropped.insert(part);
        } else if part != Part::Title || !rows.iter().any(is_left) {
            self.drop_part(part, table);
        }
    }

    /// Whether `rows` are only the total at an end of a table that keeps its other totals. Its place
    /// finds that one again under any label, which a rule would not.
    fn is_grand_total(&self, table: &Table, rows: &[u32]) -> bool {
        let (edition, &[row]) = (&self.edition, rows) else {
            return false;
        };
        let end = edition
            .roles
            .source(table, row)
            .and_then(|it| edition.total_end(it));
        end.is_some() && !self.is_sorted && Part::Totals.rows(edition, table).len() > 1
    }

    /// Writes the line for a part that only another edition may have.
    pub(super) fn provide(&mut self, part: Part, table: &Table) {
        if !self.dropped.contains(&part) && part.rows(&self.edition, table).is_empty() {
            self.drop_part(part, table);
        }
    }

    fn drop_part(&mut self, part: Part, table: &Table) {
        let title = (part == Part::Title).then(|| Title::of(&self.edition, table));
        self.lines.push(match title {
            Some(title) => Line::fit(title.words(), Action::Title(title)),
            None => Line::fit(Part::ALL[part as usize].1, Action::Rows(part)),
        });
        self.dropped.insert(part);
    }

    /// The deletion by a rule that picks several of `rows`, or a total among them, and no other row.
    fn rule(&self, table: &Table, rows: &[u32]) -> Option<Step> {
        let tries = |selection: Selection, least: usize| {
            let edit = Edit::new(Delete {
                dimension: Dimension::Row,
                selection,
            });
            let step = Step::new(edit, table, self.progress).ok()?;
            let fits = step
                .deleted_rows()
                .all(|row| rows.binary_search(&row).is_ok());
            (fits && step.deleted_rows().count() >= least).then_some(step)
        };
        // Most rules are ruled out by a look at a few of the rows.
        let sample = &rows[..rows.len().min(200)];
        let mut rules = rules(table, rows).into_iter().filter(|(tests, least)| {
            let ((col, test), texts) = (&tests[0], table.pool().texts());
            let value = |row: u32| texts.of(table.content(Cell { row, col: *col }).value);
            let passing = sample.iter().filter(|&&row| test.passes(value(row)));
            test.needs_cells(table) || passing.count() >= sample.len().min(*least)
        });
        let rule = rules.find_map(|(tests, least)| tries(self.rows_where(table, tests), least));
        // The end of the sheet may be a second table that was read as a part of the first.
        let by_landmark = || {
            let tail = spans(rows)
                .pop()
                .filter(|it| it.last == table.used().rows && !self.is_sorted)?;
            let label =
                Some(text(table, tail.first, 1)).filter(|it| Kind::of(it) == Some(Kind::Word))?;
            let Selection::Where(landmark) = self.rows_where(table, vec![(1, Test::like(&label))])
            else {
                return None;
            };
            tries(Selection::From(landmark), 2)
        };
        let by_repeats = || tries(Selection::Duplicate(None), rows.len());
        rule.or_else(|| (rows.len() > 1).then(|| by_repeats().or_else(by_landmark))?)
    }

    /// If the one row that was deleted had a code of its own, such as `Void` among sales, any other
    /// row with that code may be meant too.
    fn check_no_more_like(&mut self, step: &Step, row: u32) {
        for col in 1..=step.before.used().cols.min(MOST_COLUMNS) {
            let (code, table) = (text(&step.before, row, col), &step.after);
            let is_own = || {
                self.codes(table, col)
                    .is_some_and(|it| !it.is_empty() && !it.contains(&code))
            };
            if Kind::of(&code) == Some(Kind::Word) && is_own() {
                let which = self.rows_where(table, vec![(col, Test::among([code]))]);
                self.check(table, Guard::Count(Amount::Just(0), Dimension::Row, which));
            }
        }
    }
}

/// The rules that may pick some of `rows`, from the one that a person most likely meant. Each is a
/// test for some columns, with the fewest rows that it must pick so as not to fit by chance.
fn rules(table: &Table, rows: &[u32]) -> Vec<(Vec<(u32, Test)>, usize)> {
    let cols = 1..=table.used().cols.min(MOST_COLUMNS);
    let (mut rules, some, all) = (Vec::new(), rows.len().clamp(2, 3), rows.len().max(2));
    let gaps = |rows: &[u32]| {
        let is_empty = |&col: &u32| rows.iter().all(|&row| text(table, row, col).is_empty());
        Vec::from_iter(
            cols.clone()
                .filter(is_empty)
                .map(|col| (col, Test::among([""]))),
        )
    };
    for (row, col) in rows
        .iter()
        .take(3)
        .flat_map(|&row| cols.clone().map(move |col| (row, col)))
    {
        let label = text(table, row, col);
        let least = match Kind::of(&label) {
            _ if TotalLabel::of(&label) == Some(TotalLabel::Is) => 1,
            Some(Kind::Word) => some,
            Some(_) => all,
            None => continue,
        };
        rules.push((vec![(col, Test::among([&label]))], least));
        // A row of data may have the same first or last word, but hardly the same empty cells too.
        let ends = label
            .split_once(' ')
            .zip(label.rsplit_once(' '))
            .filter(|_| rows.len() > 1);
        if let Some((first, last)) = ends.map(|(a, b)| (regex::escape(a.0), regex::escape(b.1))) {
            let patterns = [format!(r"^\s*{first} "), format!(r" {last}\s*$")];
            let tests = patterns.iter().filter_map(|it| Test::matching(it));
            rules.extend(tests.map(|it| ([vec![(col, it)], gaps(&[row])].concat(), some)));
        }
    }
    rules.sort_by_key(|it| it.1 > 1);
    if rows.len() > 1 {
        rules.extend([(gaps(rows), all), (gaps(&rows[..1]), some)]);
        let looks = LOOKS.into_iter().filter_map(Test::matching);
        for test in looks.chain(table.has_look().then(Test::bold)) {
            rules.extend(cols.clone().map(|col| (vec![(col, test.clone())], all)));
        }
    }
    rules.retain(|(tests, least)| !tests.is_empty() && *least <= rows.len());
    rules
}

/// The rows in use in `before` that `after` lacks, ascending.
fn gone(before: &Table, after: &Table) -> Vec<u32> {
    let (follower, used) = (
        Follower::new(after.layout(), before.layout()),
        before.used().rows,
    );
    let rows = Span::between(1, used.max(1));
    let kept = follower.lines(Dimension::Row, rows).unwrap_or_default();
    let mut gone = each(&rows.without(&Span::union(kept)));
    gone.retain(|&row| row <= used);
    gone
}
