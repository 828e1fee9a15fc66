//! The edits, one to a file: its signature and help, its parsing, its plan, the places that it names,
//! its spelling and its answer. The spelling is also its stored form, except as `rules.rs` says.
//!
//! To add one, copy `trim.rs`, and list it below. Undo, `revert`, `diff`, `blame`, recipes, the log,
//! help and completion all work from what that file gives, and the tests run over the list.

mod corrections;
mod edit;
mod effect;
mod equal_lines;
mod naming;
mod operation;
mod patch;
mod place;
mod plan;
mod puzzle;
mod reorder;
mod rules;
mod selection;
mod stored;
#[cfg(test)]
mod tests;
mod typing;

mod attach;
mod compute;
mod copy;
mod date;
mod delete;
mod expect;
mod explode;
mod fill;
mod header;
mod import;
mod insert;
mod keep;
mod lookup;
mod merge;
mod number;
mod outline;
mod pivot;
mod put;
mod rename;
mod replace;
mod resize;
mod role;
mod section;
mod set;
mod sort;
mod split;
mod sub;
mod transpose;
mod trim;
mod unmerge;
mod unpivot;
mod update;

pub(crate) use attach::Attach;
pub(crate) use compute::Compute;
pub(crate) use copy::CopyRange;
use corrections::is_correction;
pub(crate) use delete::Delete;
pub(crate) use edit::{Edit, EditCommand, Tried};
pub(crate) use effect::Effect;
pub(crate) use expect::{
    Claim, Difference, End, Guard, Notes, Objections, Roles, Stray, ValueKind, describe_cell,
    describe_lines, describe_name, is_blank_line, is_void, join_parts, joined_names, line_label,
    line_texts, name_key, name_parts,
};
pub(crate) use explode::Explode;
pub(crate) use fill::Fill;
pub(crate) use header::JoinHeader;
pub(crate) use insert::Insert;
pub(crate) use keep::Keep;
pub(crate) use lookup::{Lookup, LookupFile};
pub(crate) use merge::MergeRange;
pub(crate) use naming::BlankParts;
pub(crate) use number::ToNumber;
pub(crate) use operation::{Loss, Movement, Operation};
pub(crate) use outline::{Exception, Outline};
pub(crate) use patch::Patch;
pub(crate) use pivot::Pivot;
pub(crate) use place::Place;
pub(crate) use plan::{Remarks, Scrutiny};
pub(crate) use put::Put;
pub(crate) use rename::Rename;
pub(crate) use reorder::Reorder;
pub(crate) use replace::Replace;
pub(crate) use resize::Resize;
pub(crate) use role::Role;
pub(crate) use section::Section;
pub(crate) use selection::Selection;
pub(crate) use set::Set;
pub(crate) use sort::Sort;
pub(crate) use split::Split;
pub(crate) use stored::read_stored;
pub(crate) use sub::Sub;
pub(crate) use transpose::Transpose;
pub(crate) use trim::Trim;
pub(crate) use unmerge::UnmergeRange;
pub(crate) use unpivot::Unpivot;

use crate::syntax::{Arguments, Words};
use crate::table::Pool;

/// The puzzle's come first, since a lookup goes in order and a script may have millions of them.
pub(crate) static EDITS: &[EditCommand] = &[
    update::COMMAND,
    merge::COMMAND,
    unmerge::COMMAND,
    set::COMMAND,
    put::COMMAND,
    copy::COMMAND,
    fill::COMMAND,
    insert::COMMAND,
    delete::COMMAND,
    keep::COMMAND,
    sort::COMMAND,
    resize::COMMAND,
    replace::COMMAND,
    sub::COMMAND,
    trim::COMMAND,
    number::COMMAND,
    date::COMMAND,
    compute::COMMAND,
    lookup::COMMAND,
    expect::COMMAND,
    header::COMMAND,
    rename::COMMAND,
    split::COMMAND,
    attach::COMMAND,
    explode::COMMAND,
    role::COMMAND,
    section::COMMAND,
    outline::COMMAND,
    unpivot::COMMAND,
    pivot::COMMAND,
    transpose::COMMAND,
];

/// The edit that [`Edit::spell`] wrote as `name` and `arguments`; `None` if this version does not know it.
pub(crate) fn read_spelled(name: &str, arguments: &str, pool: &Pool) -> Option<Edit> {
    let command = EDITS
        .iter()
        .find(|command| command.signature.name == name)?;
    command
        .parse(&mut Arguments::new(
            &command.signature,
            Words::new(arguments),
            pool,
        ))
        .ok()
}
