//! Growing the tree from the top. Each row goes under the row above it, under one of that row's
//! ancestors, or under none, and the signs of each of those places are scored.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::signs::{Item, LevelSigns, Part};
use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::error::Result;
use crate::reading::block::RowRole;
use crate::reading::draft::{self, Alternative, BlockDraft};
use crate::reading::sheet::Origin;
use crate::table::{Dimension, Span};
use crate::values::trim;

/// Another place is a doubt if it is this near.
const NEAR: f64 = 0.1;
/// No row is put deeper than this, unless it is told to.
const MOST_LEVELS: usize = 12;
/// After so many rows, one that is set like an earlier row, under rows that are set like that one's
/// ancestors, goes to the same depth without being scored.
const ALWAYS_SCORED: usize = 500;

#[derive(Default)]
pub(super) struct Tree {
    /// Each row that is under another, with that one.
    pub(super) parents: Vec<(u32, u32)>,
    pub(super) doubts: Vec<Doubt>,
}

/// `told` gives the rows whose parents are known.
pub(super) fn grow(
    draft: &BlockDraft,
    items: &[Item],
    told: &BTreeMap<u32, Option<u32>>,
) -> Result<Tree> {
    let (mut all, mut tree) = (LevelSigns::of(draft, items), Tree::default());
    let mut parents: Vec<Option<usize>> = vec![None; items.len()];
    // The items from the top of the tree down to the row above.
    let (mut open, mut depths) = (Vec::<usize>::new(), HashMap::default());
    let is_called_heading =
        |it: &Item| draft.reader.corrections.row(it.row) == Some(RowRole::Heading);
    for (index, item) in items.iter().enumerate() {
        draft.reader.progress.check()?;
        // A label that is merged with the one above keeps that one's place.
        let goes_on = item.entry.origin == Origin::Above;
        let above = open.last().map(|&it| &items[it]);
        let mut depth = open.len().saturating_sub(1);
        let parent = open[..depth].last().map(|&it| &items[it]);
        if above.is_some_and(is_called_heading) && !is_called_heading(item) {
            depth = open.len();
        } else if above
            .is_some_and(|above| !goes_on && (above.holds(item) || !item.goes_with(above, parent)))
        {
            let look = |it: &Item| {
                (
                    it.setting,
                    it.part,
                    it.has_gap_above,
                    it.adds_up(item),
                    it.holds(item),
                )
            };
            let around = open
                .iter()
                .map(|&it| &items[it])
                .chain(&items[index..items.len().min(index + 2)]);
            let around = Vec::from_iter(around.map(look));
            if index < ALWAYS_SCORED || !depths.contains_key(&around) {
                let (depth, doubt) = choose(draft, &all, index, &open);
                tree.doubts
                    .extend(doubt.filter(|_| !told.contains_key(&item.row)));
                depths.insert(around.clone(), depth);
            }
            depth = depths[&around];
        }
        let parent = match told.get(&item.row) {
            Some(row) => row.and_then(|row| items.binary_search_by_key(&row, |it| it.row).ok()),
            None => open[..depth].last().copied(),
        };
        // Corrections may contradict each other, and no row can be its own ancestor.
        let mut path = Vec::from_iter(std::iter::successors(parent, |&it| parents[it]));
        if path.contains(&index) {
            path.clear();
        }
        parents[index] = path.first().copied();
        tree.parents
            .extend(parents[index].map(|it| (item.row, items[it].row)));
        if !goes_on {
            let is_under = parents[index] == open.last().copied();
            all.precedents
                .extend(above.map(|above| ([above.setting, item.setting], is_under)));
            open = path.into_iter().rev().filter(|&it| it < index).collect();
            open.push(index);
        }
    }
    Ok(tree)
}

/// How many of the `open` items an item is likeliest to be under, and a doubt if another place is
/// nearly as likely.
fn choose(
    draft: &BlockDraft,
    all: &LevelSigns,
    index: usize,
    open: &[usize],
) -> (usize, Option<Doubt>) {
    let item = &all.items[index];
    let parent_row = |depth: usize| open[..depth].last().map(|&it| all.items[it].row);
    let score = |depth: usize| {
        let sets = all.signs(index, open, depth);
        let contexts = sets
            .iter()
            .flat_map(|(names, signs)| names.iter().map(move |it| (&**it, signs)));
        let subject = format_args!("parent {} {}", item.row, parent_row(depth).unwrap_or(0));
        (
            draft.reader.score(subject, &Vec::from_iter(contexts))[0],
            depth,
        )
    };
    // A row stays with a parent that is proved to add it up, and `of which` is under some row.
    let with_children = &open[..MOST_LEVELS.min(open.len() - 1)];
    let holder = open[..MOST_LEVELS.min(open.len())]
        .iter()
        .rposition(|&it| all.items[it].holds(item));
    let least = with_children
        .iter()
        .rposition(|&it| all.items[it].adds_up(item))
        .max(holder);
    let least = least.map_or(usize::from(item.part == Part::Share), |it| it + 1);
    // No total goes under one of its own parts, and no row under a total whose group has ended.
    let is_shut = |&it: &usize| {
        let around = [it.wrapping_sub(1), it + 1].map(|it| all.items.get(it));
        item.adds_up(&all.items[it]) || all.items[it].is_closed_to(item, around)
    };
    let most = open.iter().position(is_shut);
    let depths = least..=most.unwrap_or(open.len()).clamp(least, MOST_LEVELS);
    let mut places: Vec<(f64, usize)> = depths.map(score).collect();
    places.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (best, depth) = places[0];
    let doubt = |&(_, rival): &(f64, usize)| {
        let ways = [depth, rival].map(parent_row).map(Alternative::under);
        let (row, label) = (
            (Dimension::Row, Span::one(item.row)),
            draft.sheet.text(item.entry),
        );
        draft::doubt(DoubtKind::Level, row, &trim(&label), ways)
    };
    (
        depth,
        places.get(1).filter(|it| best - it.0 < NEAR).map(doubt),
    )
}
