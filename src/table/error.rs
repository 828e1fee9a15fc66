//! Why a table refuses an edit.

use super::MAX_CELLS;
use super::address::{Cell, Size};
use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::error::{Error, ErrorKind};
use crate::base::phrase::thousands;
use crate::base::progress::Interrupted;
use crate::values::MAX_VALUE;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub(crate) enum EditError {
    #[error("{} is outside the table ({size})", culprit(*cell, *size))]
    Outside { cell: Cell, size: Size },
    #[error("a table has from 1 x 1 to 1,048,576 x 16,384 cells, not {0}")]
    BadSize(Size),
    #[error("{size} would cut off a value or a merge: the used area is {used}")]
    WouldCut { size: Size, used: Size },
    #[error("this would touch {} cells, and the limit is 50 million", thousands(*.0))]
    TooManyCells(u64),
    #[error("a value is longer than the limit of {} characters", thousands(MAX_VALUE as u64))]
    ValueTooLong,
    #[error("this would take the session past the limit of 1 GiB of text")]
    TooMuchText,
    #[error("this session has inserted or deleted 2 billion rows or columns, which is the limit")]
    OutOfLines,
    #[error("the rows or columns that it makes are already here")]
    LinesAlreadyHere,
    /// A reason that is particular to one edit.
    #[error("{}", .0.cause)]
    Refused(Box<Refusal>),
    /// The edit could be made, but its result may be wrong.
    #[error("{}", .0.cause)]
    Doubted(Box<Refusal>),
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Refusal {
    cause: String,
    hint: String,
}

impl EditError {
    #[cold]
    pub(crate) fn refused(cause: impl Into<String>, hint: impl Into<String>) -> EditError {
        EditError::Refused(Box::new(Refusal {
            cause: cause.into(),
            hint: hint.into(),
        }))
    }

    /// The refusal that [`Doubt::settle`] gave.
    #[cold]
    pub(crate) fn doubted(refusal: Error) -> EditError {
        let hint = refusal.hint().unwrap_or_default();
        EditError::Doubted(Box::new(Refusal {
            cause: refusal.to_string(),
            // Edits take no --accept, so the hint names the option of the command line.
            hint: hint.replace("--accept", "`cellog --accept`"),
        }))
    }

    #[inline]
    pub(crate) fn check_inside(cell: Cell, size: Size) -> Result<(), EditError> {
        if size.holds(cell) {
            Ok(())
        } else {
            Err(EditError::Outside { cell, size })
        }
    }

    pub(crate) fn check_cells(cells: u64) -> Result<(), EditError> {
        if cells > MAX_CELLS {
            Err(EditError::TooManyCells(cells))
        } else {
            Ok(())
        }
    }

    #[inline]
    pub(crate) fn check_length(text: &str) -> Result<(), EditError> {
        let is_too_long = text.len() > MAX_VALUE && text.chars().count() > MAX_VALUE;
        if is_too_long {
            Err(EditError::ValueTooLong)
        } else {
            Ok(())
        }
    }

    pub(crate) fn check_size(size: Size) -> Result<(), EditError> {
        if Size::MAX.holds(size.corner()) {
            Ok(())
        } else {
            Err(EditError::BadSize(size))
        }
    }

    /// The refusal as a doubt, which stops a new edit but lets a stored step be replayed.
    pub(crate) fn as_doubt(&self) -> Doubt {
        Doubt::new(DoubtKind::Address, self, self.hint().unwrap_or_default())
    }

    fn hint(&self) -> Option<String> {
        Some(match *self {
            EditError::Outside { cell, .. } if cell.row == 0 || cell.col == 0 => {
                "rows and columns count from 1".into()
            }
            EditError::Outside { cell, .. } if !Size::MAX.holds(cell) => {
                "RESIZE goes up to the limit of 1,048,576 x 16,384".into()
            }
            EditError::Outside { cell, size } => {
                let Size { rows, cols } = size.reaching(cell);
                format!("make room with RESIZE {rows} {cols}")
            }
            EditError::WouldCut { .. } => "DELETE those rows or columns first".into(),
            EditError::TooManyCells(_) => "work on a smaller range".into(),
            EditError::TooMuchText => "work on fewer rows at a time; the texts of earlier steps count too, so it may help to export the table and import it into a new session".into(),
            EditError::OutOfLines => "export the table and import it into a new session".into(),
            EditError::Refused(ref refusal) | EditError::Doubted(ref refusal) => refusal.hint.clone(),
            EditError::BadSize(_)
            | EditError::ValueTooLong
            | EditError::LinesAlreadyHere
            | EditError::Interrupted(_) => return None,
        })
    }
}

fn culprit(cell: Cell, size: Size) -> String {
    let (noun, line) = if (1..=size.rows).contains(&cell.row) {
        ("column", cell.col)
    } else {
        ("row", cell.row)
    };
    // Parsing saturates, so the greatest number is not the one that was typed.
    if line == u32::MAX {
        format!("that {noun}")
    } else {
        format!("{noun} {line}")
    }
}

impl From<EditError> for Error {
    #[cold]
    fn from(error: EditError) -> Self {
        if let EditError::Interrupted(interrupted) = error {
            return interrupted.into();
        }
        let refusal = match error {
            EditError::Doubted(_) => Error::new(&error).with_kind(ErrorKind::Doubt),
            _ => Error::new(&error),
        };
        match error.hint() {
            Some(hint) => refusal.with_hint(hint),
            None => refusal,
        }
    }
}
