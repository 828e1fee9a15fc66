//! The names of the columns. Without merges, as in a CSV file, a name over a group of columns
//! stands only over the first, or over the middle one.

use foldhash::HashSet;

use crate::reading::draft::BlockDraft;
use crate::reading::sheet::{Entry, Origin, Row};
use crate::table::{Rect, Span};
use crate::values::trim;

/// The parts of the header that each have one name, and gaps that belong to it. `cols` are the columns that
/// are not blank, and `first_value` is the first that is mostly numbers.
pub(super) fn spreads(draft: &BlockDraft, cols: &[u32], first_value: u32) -> Vec<Rect> {
    let tiers: Vec<Row> = draft.header_rows().collect();
    if tiers.iter().any(|tier| tier.has(Origin::Left)) {
        return Vec::new();
    }
    let mut ranges = Vec::new();
    for (index, &tier) in tiers.iter().enumerate() {
        let (upper, lower) = tiers.split_at(index + 1);
        let has_name_below = |col| lower.iter().any(|row| row.has_own(col));
        let starts_a_group = |col| upper.iter().any(|row| row.at(col).is_some());
        let Some(&below) = lower.iter().max_by_key(|row| row.width()) else {
            break;
        };
        if !names_start_their_groups(tier, below, first_value) {
            ranges.extend(centred(tier, below, first_value).into_iter().flatten());
            continue;
        }
        for name in tier.own().filter(|name| has_name_below(name.col())) {
            let later = &cols[cols.partition_point(|&col| col <= name.col())..];
            let is_gap = |&&col: &&u32| has_name_below(col) && !starts_a_group(col);
            let gap = later.iter().take_while(is_gap);
            ranges.extend(gap.last().map(|&last| Rect {
                rows: Span::one(tier.number),
                cols: Span::between(name.col(), last),
            }));
        }
    }
    ranges
}

/// It is not so where names are centred over their groups, or where a long name takes two rows.
fn names_start_their_groups(tier: Row, below: Row, first_value: u32) -> bool {
    let Some(first) = tier.own().find(|name| below.has_own(name.col())) else {
        return false;
    };
    let (before, under): (Vec<_>, Vec<_>) = below.own().partition(|it| it.col() < first.col());
    let names: HashSet<_> = under.iter().map(|entry| entry.text).collect();
    if before.iter().any(|entry| names.contains(&entry.text)) {
        return false;
    }
    before.is_empty() || names.len() < under.len() || first.col() <= first_value
}

/// The groups under names that are centred, if `below` has the same names in each group, and `tier` has one above each.
fn centred(tier: Row, below: Row, first_value: u32) -> Option<Vec<Rect>> {
    let names = Vec::from_iter(below.own().filter(|it| it.col() >= first_value));
    let first = names.first()?;
    let width = 1 + names[1..].iter().position(|it| it.text == first.text)?;
    let group = |group: &[Entry]| {
        let cols = Span::between(group[0].col(), group[group.len() - 1].col());
        let is_alike = group
            .iter()
            .map(|it| it.text)
            .eq(names[..width].iter().map(|it| it.text));
        let has_one_name = tier.own().filter(|it| cols.contains(it.col())).count() == 1;
        let rows = Span::one(tier.number);
        (width > 1 && is_alike && has_one_name).then_some(Rect { rows, cols })
    };
    names.chunks(width).map(group).collect()
}

/// The texts above each of `cols`, from the top, without repeats.
pub(super) fn names(draft: &BlockDraft, cols: &[u32], spreads: &[Rect]) -> Vec<Vec<String>> {
    let mut names = vec![Vec::new(); cols.len()];
    for tier in draft.header_rows() {
        let own = spreads.iter().filter(|it| it.rows.first == tier.number);
        let mut spreads = own.map(|it| it.cols).peekable();
        for (&col, names) in cols.iter().zip(&mut names) {
            while spreads.next_if(|cols| cols.last < col).is_some() {}
            let group = spreads.peek().filter(|cols| cols.contains(col));
            let source = group
                .and_then(|cols| cols.iter().find(|&it| tier.has_own(it)))
                .unwrap_or(col);
            let text = |entry| trim(&draft.sheet.text(entry)).into_owned();
            names.extend(tier.at(source).map(text));
            names.dedup();
        }
    }
    names
}
