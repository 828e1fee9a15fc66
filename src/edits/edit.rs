//! An edit as the history holds it, whichever it is.

use std::any::Any;
use std::rc::Rc;

use super::effect::Effect;
use super::is_correction;
use super::operation::{Loss, Movement, Operation};
use super::place::Place;
use super::plan::{Plan, Remarks, Scrutiny};
use super::puzzle;
use super::rules::RuleVersion;
use crate::base::doubt::Doubt;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::syntax::{Arguments, Signature};
use crate::table::{
    Change, EditError, Follower, LineChange, NewLines, Pool, SmallEdit, Span, Stranded, Table,
    Texts, Work,
};

/// A command that makes an edit.
pub(crate) struct EditCommand {
    pub(crate) signature: Signature,
    pub(super) read: fn(&mut Arguments) -> Result<Edit>,
}

impl EditCommand {
    #[inline]
    pub(crate) fn parse(&self, args: &mut Arguments) -> Result<Edit> {
        let edit = (self.read)(args)?;
        args.finish()?;
        Ok(edit)
    }
}

#[derive(Clone)]
pub(crate) enum Edit {
    Small(SmallEdit),
    Planned(Rc<Planned<dyn Followable>>),
}

// A history holds millions.
const _: () = assert!(size_of::<Edit>() <= 24);

pub(crate) struct Planned<O: ?Sized> {
    new_lines: NewLines,
    rules: RuleVersion,
    operation: O,
}

/// The methods that need a copy of the operation. `Operation` cannot ask for `Clone` and still be used
/// as `dyn`, so they are here, and every operation gets them.
pub(crate) trait Followable: Operation {
    fn followed(&self, follower: &Follower, blank: Planned<()>) -> Result<Edit, Stranded>;

    fn rewritten(&self, rewrite: &mut dyn FnMut(Place), blank: Planned<()>) -> Edit;

    fn guessed(&self, table: &Table) -> Option<(Vec<Doubt>, Edit)>;
}

impl<O: Operation + Clone> Followable for O {
    fn followed(&self, follower: &Follower, blank: Planned<()>) -> Result<Edit, Stranded> {
        let mut operation = self.clone();
        operation.follow(follower)?;
        Ok(blank.doing(operation))
    }

    fn rewritten(&self, rewrite: &mut dyn FnMut(Place), blank: Planned<()>) -> Edit {
        let mut operation = self.clone();
        operation.places().into_iter().for_each(rewrite);
        blank.doing(operation)
    }

    fn guessed(&self, table: &Table) -> Option<(Vec<Doubt>, Edit)> {
        let (doubts, better) = self.best_guess(table)?;
        Some((doubts, Edit::new(better)))
    }
}

/// An edit that still lacks its operation.
impl Planned<()> {
    fn making(new_lines: NewLines, rules: RuleVersion) -> Self {
        Planned {
            new_lines,
            rules,
            operation: (),
        }
    }

    fn doing(self, operation: impl Operation + Clone) -> Edit {
        let Planned {
            new_lines, rules, ..
        } = self;
        Edit::Planned(Rc::new(Planned {
            new_lines,
            rules,
            operation,
        }))
    }
}

/// What came of an edit when it was first made.
pub(crate) struct Performed {
    pub(crate) work: Work,
    pub(crate) line_changes: Vec<LineChange>,
    pub(crate) remarks: Remarks,
}

/// An edit that has been made on a copy of a table, so that a history can take it over as it is.
pub(crate) struct Tried {
    pub(crate) edit: Edit,
    /// The copy after the edit.
    pub(crate) table: Table,
    pub(crate) work: Work,
    pub(crate) line_changes: Vec<LineChange>,
    /// Empty unless it was tried with some scrutiny.
    pub(crate) remarks: Remarks,
}

impl Edit {
    pub(crate) fn new(operation: impl Operation + Clone) -> Edit {
        Planned::making(NewLines::default(), RuleVersion::LATEST).doing(operation)
    }

    /// An edit that makes the lines with these ids, which were made before.
    pub(crate) fn remaking(ids: Span, operation: impl Operation + Clone) -> Edit {
        Planned::making(NewLines::of(ids), RuleVersion::LATEST).doing(operation)
    }

    /// An edit with another operation, which goes by the same rules. Like a new edit, it has no
    /// lines yet, so an amend or a pick from the log can still give it those of its original.
    pub(super) fn instead(&self, operation: impl Operation + Clone) -> Edit {
        Planned::making(NewLines::default(), self.rules()).doing(operation)
    }

    pub(super) fn rules(&self) -> RuleVersion {
        match self {
            Edit::Small(_) => RuleVersion::LATEST,
            Edit::Planned(planned) => planned.rules,
        }
    }

    /// As [`Edit::with_places`], for an edit from the log that is to go by older rules. It has no
    /// lines yet, for the same reason as with [`Edit::instead`].
    pub(super) fn by_rules(&self, rules: RuleVersion, rewrite: &mut dyn FnMut(Place)) -> Edit {
        match self {
            Edit::Small(_) => self.clone(),
            Edit::Planned(planned) => {
                let blank = Planned::making(NewLines::default(), rules);
                planned.operation.rewritten(rewrite, blank)
            }
        }
    }

    /// Makes an edit that has not run yet make the same lines as `original`.
    pub(crate) fn share_new_lines_of(&self, original: &Edit) {
        if let (Edit::Planned(copy), Edit::Planned(original)) = (self, original) {
            copy.new_lines.adopt(&original.new_lines);
        }
    }

    /// For an amend. If this edit and the `old` one are the same command, this one gives its new lines
    /// the same ids, so that later edits of those lines still find them. It must not have run yet.
    pub(crate) fn take_over_lines_of(&self, old: &Edit) {
        let kind = |planned: &Planned<dyn Followable>| (&planned.operation as &dyn Any).type_id();
        if let (Edit::Planned(own), Edit::Planned(other)) = (self, old)
            && kind(own) == kind(other)
        {
            self.share_new_lines_of(old);
            if matches!(old.movement(), Movement::Inserts { .. }) {
                own.new_lines.take_as_alike();
            }
        }
    }

    /// The ids of the lines that it makes.
    pub(crate) fn new_lines(&self) -> Option<&NewLines> {
        match self {
            Edit::Small(_) => None,
            Edit::Planned(planned) => Some(&planned.new_lines),
        }
    }

    /// The operation, if it is of this type.
    pub(crate) fn as_operation<O: Operation>(&self) -> Option<&O> {
        let Edit::Planned(planned) = self else {
            return None;
        };
        (&planned.operation as &dyn Any).downcast_ref()
    }

    pub(crate) fn is<O: Operation>(&self) -> bool {
        self.as_operation::<O>().is_some()
    }

    /// Makes the edit, or leaves the table as it was.
    #[inline]
    pub(crate) fn apply(&self, table: &mut Table, progress: &Progress) -> Result<Work, EditError> {
        match self {
            Edit::Small(edit) => table.apply_small(edit),
            Edit::Planned(planned) => Ok(planned.perform(table, progress, Scrutiny::Replay)?.work),
        }
    }

    pub(crate) fn try_on(self, table: &Table, progress: &Progress) -> Result<Tried, EditError> {
        self.try_with(Scrutiny::Replay, table, progress)
    }

    pub(crate) fn try_with(
        self,
        scrutiny: Scrutiny,
        table: &Table,
        progress: &Progress,
    ) -> Result<Tried, EditError> {
        let mut table = table.clone();
        let (work, line_changes, remarks) = match &self {
            Edit::Small(edit) => (table.apply_small(edit)?, Vec::new(), Remarks::default()),
            Edit::Planned(planned) => {
                let performed = planned.perform(&mut table, progress, scrutiny)?;
                (performed.work, performed.line_changes, performed.remarks)
            }
        };
        Ok(Tried {
            edit: self,
            table,
            work,
            line_changes,
            remarks,
        })
    }

    /// See [`Operation::best_guess`].
    pub(crate) fn best_guess(&self, table: &Table) -> Option<(Vec<Doubt>, Edit)> {
        match self {
            Edit::Small(_) => None,
            Edit::Planned(planned) => planned.operation.guessed(table),
        }
    }

    pub(crate) fn movement(&self) -> Movement {
        match self {
            Edit::Small(_) => Movement::None,
            Edit::Planned(planned) => planned.operation.movement(),
        }
    }

    pub(crate) fn loss(&self) -> Loss {
        match self {
            Edit::Small(SmallEdit::UpdateAll(..)) => Loss::Emptied,
            Edit::Small(SmallEdit::Unmerge(_)) => Loss::Nothing,
            Edit::Small(_) => Loss::Overwritten,
            Edit::Planned(planned) => planned.operation.loss(),
        }
    }

    pub(crate) fn points_at_cells(&self) -> bool {
        match self {
            Edit::Small(edit) => !matches!(edit, SmallEdit::UpdateAll(..)),
            Edit::Planned(planned) => planned.operation.points_at_cells(),
        }
    }

    /// What it does to the layout; `None` if it takes a table to tell.
    pub(crate) fn line_changes(&self, pool: &Pool) -> Result<Option<Vec<LineChange>>, EditError> {
        Ok(match (self.movement(), self) {
            (
                Movement::Inserts {
                    dimension,
                    before,
                    count,
                },
                Edit::Planned(planned),
            ) => {
                let ids = planned.new_lines.counted(count, pool.line_ids())?;
                Some(vec![LineChange::Insert {
                    dimension,
                    before,
                    ids,
                }])
            }
            (Movement::Makes(change), _) => Some(vec![change]),
            (Movement::ByContent, _) => None,
            _ => Some(Vec::new()),
        })
    }

    /// The same edit on the same cells, wherever they stand now. It makes the same new lines, too.
    pub(crate) fn follow(&self, follower: &Follower) -> Result<Edit, Stranded> {
        match self {
            Edit::Small(edit) => edit.follow(follower).map(Edit::Small),
            Edit::Planned(planned) => planned.operation.followed(follower, planned.blank()),
        }
    }

    /// Shows `rewrite` each of its places, and gives the edit that has them as they are then. The
    /// puzzle's edits have none to show.
    pub(crate) fn with_places(&self, mut rewrite: impl FnMut(Place)) -> Edit {
        match self {
            Edit::Small(_) => self.clone(),
            Edit::Planned(planned) => planned.operation.rewritten(&mut rewrite, planned.blank()),
        }
    }

    /// The command that makes it. It parses back to the same, and is safe on a terminal.
    pub(crate) fn spell(&self, texts: &Texts) -> String {
        match self {
            Edit::Small(edit) => puzzle::spell(edit, texts),
            Edit::Planned(planned) => planned.operation.spell(texts),
        }
    }

    /// What the log holds of it, which [`read_stored`](super::read_stored) reads back.
    pub(crate) fn stored(&self, texts: &Texts) -> String {
        match self {
            Edit::Small(edit) => puzzle::spell(edit, texts),
            Edit::Planned(planned) => planned.rules.stored(planned.operation.spell(texts)),
        }
    }

    pub(crate) fn answer(&self, effect: &Effect) -> String {
        match self {
            Edit::Small(edit) => puzzle::answer(edit, effect),
            Edit::Planned(planned) => planned.operation.answer(effect),
        }
    }

    /// The answer without its advice to `undo`, for a step that others have followed.
    pub(crate) fn account(&self, effect: &Effect) -> String {
        let answer = self.answer(effect);
        let mut endings = ["`undo` brings it back", "`undo` brings them back"].into_iter();
        match endings.find_map(|ending| answer.strip_suffix(ending)) {
            Some(start) => start.trim_end_matches([' ', ',', ';']).into(),
            None => answer,
        }
    }
}

impl Planned<dyn Followable> {
    fn blank(&self) -> Planned<()> {
        Planned::making(self.new_lines.shared(), self.rules)
    }

    fn plan<'t, 'p>(
        &'p self,
        table: &'t Table,
        progress: &'p Progress,
        scrutiny: Scrutiny,
    ) -> Plan<'t, 'p> {
        let mut plan = Plan::new(table, &self.new_lines, progress, scrutiny);
        plan.rules = self.rules;
        plan
    }

    /// What it would change in `table`.
    pub(crate) fn changes(
        &self,
        table: &Table,
        progress: &Progress,
    ) -> Result<Vec<Change>, EditError> {
        let mut plan = self.plan(table, progress, Scrutiny::Replay);
        self.operation.plan(&mut plan)?;
        let mut changes = plan.changes;
        if table.has_formulas() {
            let mut after = table.clone();
            after.apply(&changes, plan.meter)?;
            changes.extend(after.recalculation(
                table,
                &changes,
                is_correction(&self.operation),
                progress,
            )?);
        }
        Ok(changes)
    }

    /// Makes the edit, or leaves the table as it was. Looking for warnings and doubts may take time.
    #[inline(never)]
    pub(crate) fn perform(
        &self,
        table: &mut Table,
        progress: &Progress,
        scrutiny: Scrutiny,
    ) -> Result<Performed, EditError> {
        let mut plan = self.plan(table, progress, scrutiny);
        table.pool().or_forget(|| {
            self.operation.plan(&mut plan)?;
            match (&mut plan.remarks, scrutiny) {
                (Some(remarks), Scrutiny::New { accepts }) => remarks.settle(accepts),
                _ => Ok(()),
            }
        })?;
        let Plan {
            changes,
            meter,
            remarks,
            ..
        } = plan;
        let before = table.has_formulas().then(|| table.clone());
        let mut work = table.apply(&changes, meter)?;
        if let Some(before) = before {
            work += table.follow_formulas(
                before,
                &changes,
                is_correction(&self.operation),
                progress,
            )?;
        }
        Ok(Performed {
            work,
            line_changes: changes.iter().filter_map(Change::line_change).collect(),
            remarks: remarks.unwrap_or_default(),
        })
    }
}
