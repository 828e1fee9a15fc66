//! The edits that correct values. Only these make the results of a workbook's formulas follow, so that
//! cleaning a report leaves its figures as they were published.

use std::any::Any;

use super::compute::Compute;
use super::merge::MergeRange;
use super::patch::Patch;
use super::put::Put;
use super::replace::Replace;
use super::set::Set;

/// The puzzle's `UPDATE` and `MERGE` are corrections too: see `Table::apply_small`.
pub(super) fn is_correction(operation: &dyn Any) -> bool {
    operation.is::<Set>()
        || operation.is::<Put>()
        || operation.is::<Replace>()
        || operation.is::<Compute>()
        || operation.is::<MergeRange>()
        || operation.is::<Patch>()
}
