//! Working out the steps that clean a sheet: `tidy` for this one, and recipes for the next. It is pure.

pub(crate) mod recipe;
pub(crate) mod tidy;
