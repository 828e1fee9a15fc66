//! What a step of `tidy` is for. The log keeps this, so that `--like` can leave out the kinds of
//! step that the user took back.

use strum::{EnumString, IntoStaticStr, VariantArray};

/// Sessions store these names, so they never change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Purpose {
    #[strum(serialize = "tables")]
    OtherTables,
    Title,
    Notes,
    Blanks,
    Trim,
    Header,
    Merges,
    Numbers,
    Labels,
    Levels,
    Totals,
    Unpivot,
    Names,
}
