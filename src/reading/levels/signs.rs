//! What can be seen of a row's label, and of each place that the row could have in the tree.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::nesting::{self, indent_of};
use crate::reading::block::{Evidence, RowRole, Total};
use crate::reading::model::Signs;
use crate::reading::rows::Frame;
use crate::reading::sheet::{Entry, Origin, Row};
use crate::reading::wording::{ends_in_colon, is_capitals, numbering};
use crate::table::Span;
use crate::values::{TotalLabel, is_subtotal, names_a_part};

/// Rows at one level are mostly set in the same way.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Setting {
    pub(super) indent: u32,
    is_bold: bool,
    is_italic: bool,
    is_filled: bool,
    is_capitals: bool,
    /// Whether the row has no figures.
    pub(super) is_bare: bool,
    /// Whether it stands in another column than the labels, as a unit over the figures does.
    is_elsewhere: bool,
    /// How many parts a number such as `2.1` in front of it has.
    numbering: usize,
    is_number: bool,
}

/// A row that has a label.
pub(super) struct Item {
    pub(super) row: u32,
    pub(super) entry: Entry,
    pub(super) setting: Setting,
    label: Option<TotalLabel>,
    /// From the first to the last of the rows that it adds up.
    sum: Option<Span>,
    is_heading: bool,
    has_colon: bool,
    is_merged: bool,
    names_a_part: bool,
    has_gap_above: bool,
    /// Whether it is called a subtotal and adds up rows above it, and so ends their group.
    pub(super) ends_group: bool,
}

impl Item {
    /// `col` is the column of labels.
    pub(super) fn of(
        frame: &Frame,
        row: Row,
        entry: Entry,
        col: u32,
        is_bare: bool,
        total: Option<&Total>,
    ) -> Item {
        let (text, look) = (
            frame.sheet.text(entry),
            frame.sheet.table().look(row.cell(entry.col())),
        );
        let with_dashes = nesting::Signs {
            dashes: true,
            ..Default::default()
        };
        let sum = total.filter(|it| it.evidence == Evidence::AddsUp);
        Item {
            row: row.number,
            entry,
            setting: Setting {
                indent: if entry.col() == col {
                    indent_of(&text, look, &with_dashes)
                } else {
                    0
                },
                is_bold: look.font.bold,
                is_italic: look.font.italic,
                is_filled: look.is_filled(),
                is_capitals: is_capitals(&text),
                is_bare,
                is_elsewhere: entry.col() != col,
                numbering: numbering(&text),
                is_number: entry.kind.is_numeric(),
            },
            label: TotalLabel::of(&text),
            sum: sum.and_then(|total| total.parts.iter().copied().reduce(Span::hull)),
            is_heading: frame.role(row.number) == RowRole::Heading,
            has_colon: ends_in_colon(&text),
            is_merged: row
                .at(entry.col() + 1)
                .is_some_and(|it| it.origin == Origin::Left),
            names_a_part: names_a_part(&text).is_some(),
            has_gap_above: frame.sheet.has_gap_above(row.number),
            ends_group: is_subtotal(&text)
                && sum
                    .and_then(|it| it.parts.last())
                    .is_some_and(|it| it.last < row.number),
        }
    }

    pub(super) fn adds_up(&self, other: &Item) -> bool {
        self.sum.is_some_and(|sum| sum.contains(other.row))
    }

    /// Whether nothing sets it apart from the row above, so that it has the same parent.
    pub(super) fn goes_with(&self, above: &Item, parent: Option<&Item>) -> bool {
        let is_plain = |it: &Item| it.sum.is_none() && it.label.is_none() && !it.setting.is_bare;
        let leaves_the_sum = |sum: Span| sum.contains(above.row) && !sum.contains(self.row);
        self.setting == above.setting
            && is_plain(self)
            && is_plain(above)
            && !(self.has_gap_above && parent.is_some())
            && !self.names_a_part
            && !parent.and_then(|it| it.sum).is_some_and(leaves_the_sum)
    }

    /// What kind of row it is, in a word.
    fn class(&self) -> &'static str {
        match (self.sum, self.label) {
            _ if self.setting.is_elsewhere => "panel",
            _ if self.setting.is_bare => "bare",
            (Some(sum), _) if sum.last < self.row => "closer",
            (_, Some(TotalLabel::Is)) => "total",
            (Some(_), _) => "opener",
            (None, Some(_)) => "mention",
            (None, None) => "plain",
        }
    }
}

/// What came of it when one setting last followed another: whether the later row went under the
/// earlier. A table keeps to its own habits.
#[derive(Default)]
pub(super) struct Precedents(HashMap<(Setting, Setting), bool>);

impl Precedents {
    pub(super) fn note(&mut self, above: &Item, item: &Item, is_under: bool) {
        self.0.insert((above.setting, item.setting), is_under);
    }

    fn of(&self, above: &Item, item: &Item) -> Option<bool> {
        let is_set_apart = above.setting != item.setting;
        self.0
            .get(&(above.setting, item.setting))
            .copied()
            .filter(|_| is_set_apart)
    }
}

/// The rows of a table that have a label.
pub(super) struct Survey<'a> {
    frame: &'a Frame,
    pub(super) items: Vec<Item>,
    /// What holds for all of them.
    common: Vec<&'static str>,
    /// Whether several add up some of the rows below them, and all are set alike.
    is_nested_by_sums: bool,
}

impl<'a> Survey<'a> {
    pub(super) fn of(frame: &'a Frame, mut items: Vec<Item>) -> Survey<'a> {
        mend_slips(&mut items);
        let count = |test: fn(&Item) -> bool| items.iter().filter(|it| test(it)).count();
        let mut named = items.iter().filter(|it| it.label.is_none());
        let indent = items.first().map(|it| it.setting.indent);
        let facts = [
            (
                "opens-bare",
                named.next().is_some_and(|it| it.setting.is_bare),
            ),
            (
                "indents",
                items.iter().any(|it| Some(it.setting.indent) != indent),
            ),
            ("one-bare", count(|it| it.setting.is_bare) == 1),
            ("one-bold", count(|it| it.setting.is_bold) == 1),
            ("one-sum", count(|it| it.sum.is_some()) == 1),
            ("one-capitals", count(|it| it.setting.is_capitals) == 1),
        ];
        let common = facts.iter().filter(|it| it.1).map(|it| it.0).collect();
        let last = items.last().map_or(0, |it| it.row);
        let is_of_some = |(index, it): &(usize, &Item)| {
            it.class() == "opener" && it.sum.is_some_and(|sum| *index > 0 || sum.last < last)
        };
        let openers = Vec::from_iter(
            items
                .iter()
                .enumerate()
                .filter(is_of_some)
                .map(|it| it.1.setting),
        );
        let is_nested_by_sums = openers.len() > 1
            && items
                .iter()
                .all(|it| it.setting.indent == openers[0].indent && !it.setting.is_bare);
        Survey {
            frame,
            items,
            common,
            is_nested_by_sums,
        }
    }

    /// The signs of putting item `index` under the first `depth` of the `open` items, which lead
    /// from the top of the tree to the row above.
    pub(super) fn signs(
        &self,
        index: usize,
        open: &[usize],
        depth: usize,
        precedents: &Precedents,
    ) -> Signs {
        let (item, mut signs) = (&self.items[index], Signs::default());
        let way = match (depth, depth == open.len()) {
            (0, _) => "top",
            (_, true) => "deeper",
            _ => "under",
        };
        let class = item.class();
        signs.value(way, class);
        signs.count(format_args!("{way}-closes"), open.len() - depth, 3);
        signs.flag(format_args!("{way}-after-gap-{class}"), item.has_gap_above);
        signs.flag(format_args!("{way}-of-which"), item.names_a_part);
        signs.flag(
            format_args!("{way}-last-{class}"),
            index + 1 == self.items.len(),
        );
        if let Some(next) = self.items.get(index + 1) {
            let step = step(item, next);
            signs.value(
                format_args!("{way}-{class}-next"),
                format_args!("{step},{}", next.class()),
            );
        }
        let mut closed = open[depth..].iter().map(|&it| &self.items[it]);
        signs.flag(
            "closes-less-indented",
            closed
                .clone()
                .any(|it| it.setting.indent < item.setting.indent),
        );
        signs.flag(
            "closes-its-sum",
            closed.any(|it| it.sum.is_some_and(|sum| sum.contains(item.row))),
        );
        let is_twin = |&other: &usize| self.items[other].setting == item.setting;
        signs.flag(
            format_args!("under-its-like-{class}"),
            open[..depth].iter().any(is_twin),
        );
        if let Some(&parent) = open[..depth].last() {
            self.of_parent(index, parent, way, &mut signs);
            if let Some(was_under) = precedents.of(&self.items[parent], item) {
                signs.value(format_args!("{way}-precedent"), was_under);
            }
        }
        if let Some(&sibling) = open.get(depth) {
            let has_children = depth + 1 < open.len();
            self.of_pair("sibling", sibling, index, &mut signs);
            let other = self.items[sibling].class();
            signs.flag(
                "beside-its-parents-like",
                precedents.of(&self.items[sibling], item) == Some(true),
            );
            signs.value(
                "sibling-is-parent",
                format_args!("{has_children},{other},{class}"),
            );
            if let Some(sum) = item.sum.filter(|_| class == "closer") {
                signs.flag("adds-up-sibling", sum.contains(self.items[sibling].row));
            }
        }
        signs
    }

    fn of_parent(&self, index: usize, parent: usize, way: &str, signs: &mut Signs) {
        self.of_pair(way, parent, index, signs);
        let (item, above) = (&self.items[index], &self.items[parent]);
        let (step, class) = (step(above, item), above.class());
        let bold = u8::from(above.setting.is_bold && !item.setting.is_bold);
        for fact in &self.common {
            signs.value(
                format_args!("{way}-{fact}"),
                format_args!("{step},{class},{bold}"),
            );
        }
        signs.flag(
            format_args!("{way}-first={step},{class},{bold}"),
            parent == 0,
        );
        // Sums alone make levels only where nothing else does, and only if there are several.
        if above.setting == item.setting {
            signs.value(
                format_args!("{way}-only-by-sums"),
                format_args!("{class},{}", self.is_nested_by_sums),
            );
        }
        signs.flag(format_args!("{way}-colon"), above.has_colon);
        signs.flag(format_args!("{way}-merged"), above.is_merged);
        signs.flag(format_args!("{way}-heading"), above.is_heading);
        signs.flag(format_args!("{way}-set-off-{class}"), above.has_gap_above);
        if let Some(sum) = above.sum.filter(|sum| sum.first > above.row) {
            signs.value(
                "in-its-sum",
                format_args!("{},{step}", sum.contains(item.row)),
            );
            let is_all = self.items.last().is_some_and(|last| sum.contains(last.row));
            signs.flag(
                format_args!("sum-of-all={step},{class},{bold}"),
                parent == 0 && is_all,
            );
        }
        if let Some(sum) = item.sum.filter(|sum| sum.last < item.row) {
            signs.value("adds-up-within", sum.first > above.row);
        }
        if item.label.is_some() {
            let sheet = &self.frame.sheet;
            let text = |item: &Item| {
                sheet
                    .text(item.entry)
                    .trim()
                    .trim_end_matches(':')
                    .to_lowercase()
            };
            signs.flag("names-its-parent", text(item).contains(&text(above)));
        }
    }

    /// How the later of two items is set, beside the earlier.
    fn of_pair(&self, name: &str, earlier: usize, later: usize, signs: &mut Signs) {
        let (earlier, later) = (&self.items[earlier], &self.items[later]);
        let (step, one, other) = (step(earlier, later), earlier.setting, later.setting);
        signs.value(format_args!("{name}-indent"), step);
        signs.flag(format_args!("{name}-alike"), one == other);
        signs.value(
            format_args!("{name}-kinds"),
            format_args!("{},{}", earlier.class(), later.class()),
        );
        signs.value(
            name,
            format_args!("{step},{},{}", earlier.class(), later.class()),
        );
        for (trait_, one, other) in [
            ("bold", one.is_bold, other.is_bold),
            ("italic", one.is_italic, other.is_italic),
            ("filled", one.is_filled, other.is_filled),
            ("capitals", one.is_capitals, other.is_capitals),
            ("bare", one.is_bare, other.is_bare),
            ("number", one.is_number, other.is_number),
        ] {
            let pair = format_args!(
                "{name}-{trait_}={step},{}{}",
                u8::from(one),
                u8::from(other)
            );
            signs.flag(pair, one || other);
        }
        let numbering = other.numbering.cmp(&one.numbering) as i8;
        let pair = format_args!(
            "{name}-numbering={numbering},{}",
            one.numbering.min(other.numbering) > 0
        );
        signs.flag(pair, one.numbering + other.numbering > 0);
    }
}

/// An indent is a slip if it only ever stands between two rows that have one space more, on a plain row.
/// So is one space more on the first row than on the second.
fn mend_slips(items: &mut [Item]) {
    if let [first, second, ..] = items
        && first.setting.indent == second.setting.indent + 1
        && !first.setting.is_bare
        && first.label.is_none()
    {
        first.setting.indent -= 1;
    }
    let mut are_slips = BTreeMap::<u32, bool>::new();
    for (index, item) in items.iter().enumerate() {
        let own = item.setting;
        let is_deeper = |it: usize| {
            items
                .get(it)
                .is_some_and(|it| it.setting.indent == own.indent + 1)
        };
        let is_plain = !own.is_bare && !own.is_bold && item.sum.is_none();
        *are_slips.entry(own.indent).or_insert(true) &=
            own.indent > 1 && is_plain && is_deeper(index.wrapping_sub(1)) && is_deeper(index + 1);
    }
    for item in items {
        item.setting.indent += u32::from(are_slips[&item.setting.indent]);
    }
}

/// How the indent changes. One space may be a slip.
fn step(from: &Item, to: &Item) -> &'static str {
    match i64::from(to.setting.indent) - i64::from(from.setting.indent) {
        ..-1 => "out",
        -1 => "out1",
        0 => "level",
        1 => "in1",
        2.. => "in",
    }
}
