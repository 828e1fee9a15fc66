//! Which merged groups differ between two tables.
//!
//! A group is known by its core: its members that both tables have. Two groups with one core are the
//! same group, which at most shrank or grew with the lines through it.

use foldhash::{HashMap, HashSet};

use super::{Diff, hash};
use crate::table::Table;
use crate::table::grid::GroupId;
use crate::table::groups::MergeGroup;
use crate::table::layout::Key;
use crate::table::shape::Shape;

#[derive(Default)]
pub(super) struct GroupComparison {
    /// The records whose slots may be the same in both tables and yet stand for another value.
    pub(super) rewritten: Vec<GroupId>,
    /// The old groups that have a member left, so that deleting the others lost no value.
    pub(super) survived: HashSet<GroupId>,
    /// The new groups that were there before, so that an inserted member brought no value.
    pub(super) grown: HashSet<GroupId>,
}

impl GroupComparison {
    /// Lists the differences in `diff`.
    pub(super) fn new(old: &Table, new: &Table, diff: &mut Diff) -> GroupComparison {
        let mut comparison = GroupComparison::default();
        let (mut before, mut after) = (Vec::new(), Vec::new());
        old.groups.compare(&new.groups, |id, was, is| {
            if was.content != is.content {
                comparison.rewritten.push(id);
            }
            if !was.same_blocks(is) {
                before.extend((was.size > 0).then(|| (id, core(was, new))));
                after.extend((is.size > 0).then(|| (id, core(is, old))));
            }
        });

        let mut unmatched: HashMap<Shape, GroupId> = HashMap::default();
        for (id, core) in after {
            match core {
                Some(core) => unmatched.extend([(core, id)]),
                None => diff.merged.extend(new.shape(id)),
            }
        }
        for (id, core) in before {
            let Some(core) = core else {
                diff.unmerged.extend(old.shape(id));
                continue;
            };
            comparison.survived.insert(id);
            let first = Key {
                row: core.first_cell().row,
                col: core.first_cell().col,
            };
            let now = match unmatched.remove(&core) {
                Some(same) => {
                    comparison.grown.insert(same);
                    let sizes = [old.groups.get(id).size, new.groups.get(same).size];
                    if sizes == [core.area(); 2] {
                        continue;
                    }
                    new.shape(same)
                }
                None if core.area() == 1 && new.group(first).is_none() => {
                    new.cell(first).map(Shape::from)
                }
                None => None,
            };
            match now {
                Some(now) => diff.reshaped.extend(old.shape(id).map(|was| (was, now))),
                None => diff.unmerged.extend(old.shape(id)),
            }
        }
        for (core, id) in unmatched {
            diff.digest = diff.digest.wrapping_add(hash(core));
            diff.merged.extend(new.shape(id));
        }
        diff.unmerged.sort_by_key(Shape::first_cell);
        diff.merged.sort_by_key(Shape::first_cell);
        diff.reshaped.sort_by_key(|(was, _)| was.first_cell());
        comparison
    }
}

/// The ids of the members of `group` that `other` has too.
fn core(group: &MergeGroup, other: &Table) -> Option<Shape> {
    let mut rects = Vec::new();
    for &block in group.blocks() {
        other.layout.locate(block, |_, ids| rects.push(ids.0));
    }
    Shape::of(rects)
}
