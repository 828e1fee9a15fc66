//! The lines of a recipe as they are written. The other files add the methods that decide what to write.

use std::rc::Rc;

use foldhash::HashSet;

use crate::base::progress::Progress;
use crate::cleaning::recipe::script::{Edition, Line, Need, Part, text};
use crate::edits::Selection;
use crate::syntax::{self, Clause, Condition, Test};
use crate::table::{Cell, Dimension, Span, Table, Value};
use crate::values::period::is_changing;

pub(crate) struct Writer<'a> {
    pub(super) lines: Vec<Line>,
    /// The session's own file, as the lines will see it.
    pub(super) edition: Rc<Edition>,
    pub(super) progress: &'a Progress,
    /// Whether the steps are all of a recipe, and no mend of an older one or addition to it.
    pub(super) is_whole: bool,
    /// Whether a line may do more than its step did, as when all the totals go with the first that
    /// was deleted, and whether one does.
    pub(super) may_guess: bool,
    pub(super) has_guessed: bool,
    /// Whether `fit header` gives the columns their old names.
    pub(super) restores_names: bool,
    /// The names that the user typed, which are the same in every edition.
    pub(super) typed_names: HashSet<Value>,
    /// The parts of the sheet that a line deletes, and the rows of the file that went with them.
    pub(super) dropped: HashSet<Part>,
    pub(super) dropped_rows: HashSet<u32>,
    /// After a `SORT`, a row may have been picked for its rank.
    pub(super) is_sorted: bool,
    /// So many of the next steps are known to add up to no edit of a whole column.
    pub(super) single_steps: usize,
    /// The keys of the columns whose kind has been checked.
    pub(super) checked: HashSet<String>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(edition: Edition, is_whole: bool, progress: &'a Progress) -> Self {
        Writer {
            lines: Vec::new(),
            edition: edition.into(),
            progress,
            is_whole,
            may_guess: true,
            has_guessed: false,
            restores_names: true,
            typed_names: HashSet::default(),
            dropped: HashSet::default(),
            dropped_rows: HashSet::default(),
            is_sorted: false,
            single_steps: 0,
            checked: HashSet::default(),
        }
    }

    /// Whether a column has a name in row 1 that is the same in any edition that gets this far.
    pub(super) fn has_lasting_name(&self, table: &Table, col: u32) -> bool {
        let (edition, name) = (&self.edition, text(table, 1, col));
        let is_typed = (self.typed_names).contains(&table.content(Cell { row: 1, col }).value);
        let lasts = match edition.index(col, table).and_then(|it| edition.need(it)) {
            Some(Need::Kept) => self.restores_names && !is_changing(&name),
            Some(_) => return false,
            // A line of the title may have been copied into the column, its header included.
            None => !is_changing(&name) && name != text(table, 2, col),
        };
        (lasts || is_typed) && !name.is_empty() && edition.head(table) == Some(Span::one(1))
    }

    /// The rows in which each of some columns passes its test.
    pub(super) fn rows_where(&self, table: &Table, tests: Vec<(u32, Test)>) -> Selection {
        let clause = |(col, test)| {
            let place = Some(match self.has_lasting_name(table, col) {
                true => syntax::Line::Named(text(table, 1, col).into()),
                false => syntax::Line::At(col),
            });
            Clause { place, test }
        };
        let clauses = tests.into_iter().map(clause).collect();
        Selection::Where(Condition::new(Dimension::Row, vec![clauses]))
    }
}
