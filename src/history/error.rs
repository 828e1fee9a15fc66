//! Why the history refuses an event.

use super::tree::{StepId, TRIAL};
use crate::base::clock::Time;
use crate::base::error::Error;
use crate::base::phrase::count;
use crate::base::progress::Interrupted;
use crate::table::{EditError, Stranded};

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub(crate) enum HistoryError {
    #[error(transparent)]
    Edit(EditError),
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
    #[error("{}", too_far("undo", *.0))]
    UndoTooFar(u32),
    #[error("{}", too_far("redo", *.0))]
    RedoTooFar(u32),
    #[error("step {step} does not exist: the newest is step {last}")]
    NoSuchStep { step: StepId, last: StepId },
    #[error("the session had not started then: it began at {0}")]
    BeforeStart(Time),
    #[error("step 0 is the empty table, not an edit")]
    NotAnEdit,
    #[error("step {0} is not in effect: it is undone")]
    Undone(StepId),
    #[error("step {0} is not in effect: it is on another branch")]
    OtherBranch(StepId),
    #[error("step {step} is not in effect: it is already reverted, by step {by}")]
    Reverted { step: StepId, by: StepId },
    #[error("step {step} is not in effect: step {by} has amended it")]
    Amended { step: StepId, by: StepId },
    #[error("an import cannot be amended, nor be put before an old step")]
    AmendsImport,
    #[error("it amends step {0}, which is not in effect here")]
    NothingToAmend(StepId),
    #[error("the new edit cannot be made in that place: {0}")]
    EditIsStranded(Stranded),
    #[error("with that edit, the later step {step} would no longer fit: {cause}")]
    AmendSpoils { step: StepId, cause: String },
    #[error("without that step, the later step {step} would no longer fit: {cause}")]
    NoLongerFits { step: StepId, cause: EditError },
    #[error("without that step, the later step {step} could not be kept: {cause}")]
    Stranded { step: StepId, cause: Stranded },
}

impl HistoryError {
    /// The error of a replay that tries out an amend, in words that fit that.
    pub(super) fn of_amend(self) -> HistoryError {
        let (step, cause) = match self {
            HistoryError::NoLongerFits { step: TRIAL, cause } => return HistoryError::Edit(cause),
            HistoryError::Stranded { step: TRIAL, cause } => {
                return HistoryError::EditIsStranded(cause);
            }
            HistoryError::NoLongerFits { step, cause } => (step, cause.to_string()),
            HistoryError::Stranded { step, cause } => (step, cause.to_string()),
            _ => return self,
        };
        HistoryError::AmendSpoils { step, cause }
    }

    /// The error for a step whose edit is refused when it is made again.
    #[cold]
    pub(super) fn misfit(step: StepId, cause: EditError) -> HistoryError {
        match cause {
            EditError::Interrupted(interrupted) => interrupted.into(),
            cause => HistoryError::NoLongerFits { step, cause },
        }
    }
}

impl From<EditError> for HistoryError {
    fn from(error: EditError) -> Self {
        match error {
            EditError::Interrupted(interrupted) => interrupted.into(),
            error => HistoryError::Edit(error),
        }
    }
}

fn too_far(verb: &str, available: u32) -> String {
    match available {
        0 => format!("there is nothing to {verb}"),
        _ => format!(
            "there {} only {} to {verb}",
            if available == 1 { "is" } else { "are" },
            count(available, "step")
        ),
    }
}

impl From<HistoryError> for Error {
    #[cold]
    fn from(error: HistoryError) -> Self {
        let hint = match error {
            HistoryError::Edit(error) => return error.into(),
            HistoryError::Interrupted(interrupted) => return interrupted.into(),
            HistoryError::UndoTooFar(_) => {
                "`history` lists the steps, and `goto 0` is the empty table".into()
            }
            HistoryError::RedoTooFar(_) | HistoryError::NoSuchStep { .. } => {
                "`history --tree` lists every step, on every branch".into()
            }
            HistoryError::OtherBranch(step) => {
                format!("`goto {step}` goes there, and `history --tree` shows every branch")
            }
            HistoryError::BeforeStart(_) | HistoryError::NotAnEdit => {
                "`history` lists the steps".into()
            }
            HistoryError::Undone(step) => format!("`goto {step}` brings it back"),
            HistoryError::Reverted { by, .. } => format!("`revert {by}` brings it back"),
            HistoryError::Amended { by, .. } => format!("`revert {by}` brings it back"),
            HistoryError::AmendsImport => {
                "to make the same edits on another file or sheet, `save` this session, and open that with --like and the session's name".into()
            }
            HistoryError::NothingToAmend(step) => format!("`pick {step}` brings that"),
            HistoryError::EditIsStranded(_) => {
                "its addresses are those of the table as it was then, of which a revert or an amend has since taken some away".into()
            }
            HistoryError::AmendSpoils { step, .. } => {
                format!("`revert {step}` first, if you can do without it, or make the edit now")
            }
            HistoryError::NoLongerFits { step, .. } | HistoryError::Stranded { step, .. } => {
                format!("`revert {step}` first, if you can do without it")
            }
        };
        Error::new(error).with_hint(hint)
    }
}
