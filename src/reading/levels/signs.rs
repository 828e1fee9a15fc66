//! What can be seen of a row's label, and of each place that the row could have in the tree.

use foldhash::HashMap;

use crate::nesting::{self, indent_of};
use crate::reading::block::{Evidence, RowRole};
use crate::reading::draft::BlockDraft;
use crate::reading::model::Signs;
use crate::reading::sheet::{Entry, Row};
use crate::reading::wording::{Numbering, is_capitals};
use crate::table::{Dimension, Span};
use crate::values::{TotalLabel, names_a_part, subject_of_total};

/// The ways in which a label may stand out.
const EMPHASES: [&str; 6] = ["bold", "italic", "filled", "capitals", "number", "bare"];
const BOLD: usize = 0;

/// Rows at one level are mostly set in the same way.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Setting {
    indent: u32,
    emphases: [bool; EMPHASES.len()],
    numbering: Option<Numbering>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Part {
    /// A heading that stands in another column than the labels, as a unit over the figures does.
    Panel,
    /// It has no figures.
    Bare,
    /// It adds up rows above it.
    Closer,
    /// It is called just a total.
    Total,
    /// It adds up rows below it.
    Opener,
    /// It has the word for a total.
    Mention,
    /// It starts with `of which`.
    Share,
    Plain,
}

/// A row that has a label.
pub(super) struct Item {
    pub(super) row: u32,
    pub(super) entry: Entry,
    pub(super) setting: Setting,
    pub(super) part: Part,
    /// From the first to the last of the rows that it adds up.
    sum: Option<Span>,
    pub(super) has_gap_above: bool,
    /// The row of the total that names it, as `Total for Fuel` names `Fuel`. All between is under it.
    closer: Option<u32>,
    /// Whether it is such a total.
    is_subtotal: bool,
}

impl Item {
    /// `col` is the column of labels.
    pub(super) fn of(draft: &BlockDraft, row: Row, entry: Entry, col: u32, is_bare: bool) -> Item {
        let sheet = &draft.sheet;
        // A label of two lines is set as its first line is.
        let above = sheet.row(row.number - 1);
        let start = above
            .only_own()
            .filter(|_| draft.is_half_label(above.number) && above.is_lone());
        let (first_row, first) = start.map_or((row, entry), |it| (above, it));
        let (text, look) = (
            sheet.text(first),
            sheet.table().look(first_row.cell(first.col())),
        );
        let total = draft.block.total(Dimension::Row, row.number);
        let sum = total.and_then(|it| it.reach().filter(|_| it.evidence == Evidence::AddsUp));
        let part = match (sum, TotalLabel::of(&text)) {
            _ if entry.col() != col => Part::Panel,
            _ if is_bare => Part::Bare,
            (Some(sum), _) if sum.last < row.number => Part::Closer,
            (_, Some(TotalLabel::Is)) => Part::Total,
            (Some(_), _) => Part::Opener,
            _ if names_a_part(&text).is_some() => Part::Share,
            (None, Some(_)) => Part::Mention,
            (None, None) => Part::Plain,
        };
        let with_dashes = nesting::LevelMarks {
            dashes: true,
            ..Default::default()
        };
        let (font, is_number) = (look.font, entry.kind.is_numeric());
        let numbering_beside = || Numbering::of(&sheet.text(row.at(col - 1)?));
        let setting = Setting {
            indent: indent_of(&text, look, &with_dashes) * u32::from(part != Part::Panel),
            emphases: [
                font.bold,
                font.italic,
                look.is_filled(),
                is_capitals(&text),
                is_number,
                is_bare,
            ],
            numbering: Numbering::in_front_of(&text).or_else(numbering_beside),
        };
        Item {
            row: row.number,
            entry,
            setting,
            part,
            sum,
            has_gap_above: sheet.has_gap_above(row.number),
            closer: None,
            is_subtotal: false,
        }
    }

    pub(super) fn adds_up(&self, other: &Item) -> bool {
        self.sum.is_some_and(|sum| sum.contains(other.row))
    }

    /// Whether a `later` item is proved to be under it.
    pub(super) fn holds(&self, later: &Item) -> bool {
        self.closer.is_some_and(|row| later.row <= row)
    }

    /// Whether its group has ended before a `later` item, by the arithmetic or by the words `of which`,
    /// and no indent says otherwise. `previous` is the item before it, and `next` the one after.
    pub(super) fn is_closed_to(&self, later: &Item, [previous, next]: [Option<&Item>; 2]) -> bool {
        let is_deeper = |other: &Item| later.setting.indent > other.setting.indent;
        let is_its_share = |it: &Item| it.part == Part::Share && it.setting == self.setting;
        match self.part {
            _ if later.part == Part::Share => false,
            Part::Closer if self.is_subtotal || self.sum.is_some_and(|sum| sum.len() > 1) => {
                !is_deeper(self) || !previous.is_none_or(is_deeper)
            }
            Part::Opener if self.sum.is_some_and(|sum| sum.last < later.row) => {
                !is_deeper(self) && next.is_some_and(|it| it.setting.indent > self.setting.indent)
            }
            Part::Plain => !is_deeper(self) && next.is_some_and(is_its_share),
            Part::Share => !is_deeper(self),
            _ => false,
        }
    }

    /// Whether nothing sets it apart from the row above, so that it has the same parent.
    pub(super) fn goes_with(&self, above: &Item, parent: Option<&Item>) -> bool {
        let leaves = |it: &Item| self.has_gap_above || (it.adds_up(above) && !it.adds_up(self));
        let is_alike = match (above.part, self.part) {
            (Part::Plain, Part::Plain) | (Part::Share, Part::Share) => true,
            // In an indented list, only the first row may say `of which`.
            (Part::Share, Part::Plain) => parent.is_none_or(|it| it.setting != self.setting),
            _ => false,
        };
        is_alike && self.setting == above.setting && !parent.is_some_and(leaves)
    }

    /// How the indent changes from this item to a later one. A single space has its own words, since
    /// it may be a slip.
    fn step_to(&self, later: &Item) -> &'static str {
        match i64::from(later.setting.indent) - i64::from(self.setting.indent) {
            ..-1 => "out",
            -1 => "out1",
            0 => "level",
            1 => "in1",
            2.. => "in",
        }
    }
}

/// Finds the `closer` of each item that a total below it names, and whose rows that total adds up.
pub(super) fn pair_with_closers(draft: &BlockDraft, items: &mut [Item]) {
    let mut by_name = HashMap::<String, usize>::default();
    for index in 0..items.len() {
        let (item, text) = (&items[index], draft.sheet.text(items[index].entry));
        if item.part != Part::Closer {
            by_name.insert(text.trim().trim_end_matches(':').to_lowercase(), index);
        } else if let Some(opener) =
            subject_of_total(&text).and_then(|it| by_name.remove(&it.to_lowercase()))
        {
            let (row, top) = (item.row, items[opener].row);
            let is_over_the_parts = item
                .sum
                .is_some_and(|sum| sum.first >= top && sum.last > top);
            // `Sales`, `Fees` and `Total sales` are a flat list, unless an indent says otherwise.
            let is_head = items[opener].part == Part::Bare
                || items[opener + 1].setting.indent > items[opener].setting.indent;
            items[opener].closer = (is_head && is_over_the_parts).then_some(row);
            items[index].is_subtotal = true;
        }
    }
}

/// The rows of a table that have a label. They are known by their indexes here.
pub(super) struct LevelSigns<'a> {
    draft: &'a BlockDraft<'a>,
    pub(super) items: &'a [Item],
    /// What holds for the table as a whole.
    facts: Signs,
    /// Each indent, and whether it looks like a slip: it is only ever on a plain row, and the rows
    /// around that have one space more, or one less.
    indents: HashMap<u32, bool>,
    /// Whether the later row went under the earlier when one setting last followed another. A table
    /// keeps to its own habits.
    pub(super) precedents: HashMap<[Setting; 2], bool>,
}

impl<'a> LevelSigns<'a> {
    pub(super) fn of(draft: &'a BlockDraft, items: &'a [Item]) -> LevelSigns<'a> {
        let (mut facts, mut indents) = (Signs::default(), HashMap::default());
        for (index, item) in items.iter().enumerate() {
            let around = [index.wrapping_sub(1), index + 1].map(|it| items.get(it));
            let plain = around.iter().flatten().filter(|it| it.part == Part::Plain);
            let mut steps = Vec::from_iter(plain.map(|other| other.step_to(item)));
            steps.dedup();
            let is_slip = item.part == Part::Plain && matches!(steps[..], ["in1" | "out1"]);
            *indents.entry(item.setting.indent).or_insert(true) &= is_slip;
        }
        facts.count("indents", indents.values().filter(|&&it| !it).count(), 4);
        let mut named = items.iter().filter(|it| it.part != Part::Total);
        facts.flag(
            "opens-bare",
            named.next().is_some_and(|it| it.part == Part::Bare),
        );
        let count = |test: &dyn Fn(&Item) -> bool| items.iter().filter(|it| test(it)).count();
        for (index, name) in EMPHASES.iter().enumerate() {
            let is_one = count(&|it| it.setting.emphases[index]) == 1;
            facts.flag(format_args!("one-{name}"), is_one);
        }
        facts.count("openers", count(&|it| it.part == Part::Opener), 3);
        facts.flag("one-sum", count(&|it| it.sum.is_some()) == 1);
        facts.flag("none-bare", count(&|it| it.part == Part::Bare) == 0);
        LevelSigns {
            draft,
            items,
            facts,
            indents,
            precedents: HashMap::default(),
        }
    }

    /// The signs of putting item `index` under the first `depth` of the `open` items, which lead
    /// from the top of the tree to the row above. Each set comes with the contexts that it counts in.
    pub(super) fn signs(
        &self,
        index: usize,
        open: &[usize],
        depth: usize,
    ) -> Vec<(Vec<String>, Signs)> {
        let (item, part) = (&self.items[index], self.items[index].part);
        let way = match depth {
            0 => "top",
            _ if depth == open.len() => "deeper",
            _ => "under",
        };
        let contexts = vec![
            "level".into(),
            format!("level.{way}"),
            format!("level.{way}.{part:?}"),
        ];
        let mut sets = vec![(contexts, self.of_place(index, open.split_at(depth)))];
        if let Some(&parent) = open[..depth].last() {
            let (step, other) = (self.items[parent].step_to(item), &self.items[parent]);
            let is_bolder = other.setting.emphases[BOLD] && !item.setting.emphases[BOLD];
            let contexts = vec![
                format!("level.parent.{way}"),
                format!("level.parent.{step}"),
                format!("level.parent.{way}.{step}.{:?}.{is_bolder}", other.part),
            ];
            sets.push((
                contexts,
                self.of_pair(parent, index, self.of_parent(parent, item)),
            ));
        }
        if let Some(&sibling) = open.get(depth) {
            let (mut signs, other) = (Signs::default(), &self.items[sibling]);
            signs.value("has-children", depth + 1 < open.len());
            let contexts = vec![
                "level.sibling".into(),
                format!("level.sibling.{}", other.step_to(item)),
                format!("level.sibling.{:?}.{part:?}", other.part),
            ];
            sets.push((contexts, self.of_pair(sibling, index, signs)));
        }
        sets
    }

    /// The item stays under the `kept` items, and ends the groups of those that are `closed`.
    fn of_place(&self, index: usize, (kept, closed): (&[usize], &[usize])) -> Signs {
        let (item, mut signs) = (&self.items[index], Signs::default());
        signs.count("closes", closed.len(), 3);
        signs.flag("after-gap", item.has_gap_above);
        match self.items.get(index + 1) {
            Some(next) => signs.value(
                "next",
                format_args!("{},{:?}", item.step_to(next), next.part),
            ),
            None => signs.flag("last", true),
        }
        let mut any = |name: &str, others: &[usize], test: fn(&Item, &Item) -> bool| {
            signs.flag(name, others.iter().any(|&it| test(&self.items[it], item)));
        };
        any("closes-less-indented", closed, |it, item| {
            it.setting.indent < item.setting.indent
        });
        any("closes-its-sum", closed, Item::adds_up);
        any("under-its-like", kept, |it, item| {
            it.setting == item.setting
        });
        signs
    }

    fn of_parent(&self, index: usize, item: &Item) -> Signs {
        let (parent, mut signs) = (&self.items[index], self.facts.clone());
        signs.flag("first", index == 0);
        signs.flag("set-off", parent.has_gap_above);
        let adds_up_all = self.items.last().is_some_and(|last| parent.adds_up(last));
        signs.flag("sum-of-all", index == 0 && adds_up_all);
        if let Some(sum) = item.sum.filter(|_| item.part == Part::Closer) {
            signs.value("adds-up-within", sum.first > parent.row);
        }
        let [name, own] =
            [parent, item].map(|it| self.draft.sheet.text(it.entry).trim().to_lowercase());
        signs.flag("colon", name.contains([':', '：']));
        signs.flag(
            "heading",
            self.draft.block.role(parent.row) == RowRole::Heading,
        );
        signs.flag(
            "named-in-it",
            own != name && own.contains(name.trim_end_matches(':')),
        );
        signs
    }

    /// Adds how the later of two items is set, beside the earlier.
    fn of_pair(&self, earlier: usize, later: usize, mut signs: Signs) -> Signs {
        let [earlier, later] = [earlier, later].map(|it| &self.items[it]);
        let (one, other) = (earlier.setting, later.setting);
        signs.value("alike", one == other);
        signs.value("parts", format_args!("{:?},{:?}", earlier.part, later.part));
        let is_odd = [one, other].map(|it| self.indents[&it.indent]);
        let pairs = one.emphases.into_iter().zip(other.emphases);
        for (name, (one, other)) in EMPHASES.iter().zip(pairs).chain([(&"odd", is_odd.into())]) {
            signs.flag(format_args!("{name}={one},{other}"), one || other);
        }
        if one.numbering.or(other.numbering).is_some() {
            signs.value(
                "numbering",
                format_args!("{:?},{:?}", one.numbering, other.numbering),
            );
            signs.value("numbered-alike", one.numbering == other.numbering);
        }
        if earlier.sum.is_some_and(|sum| sum.first > earlier.row) {
            signs.value("adds-it-up", earlier.adds_up(later));
        }
        if later.part == Part::Closer {
            signs.value("in-its-sum", later.adds_up(earlier));
        }
        if let Some(was_under) = self.precedents.get(&[one, other]).filter(|_| one != other) {
            signs.value("precedent", was_under);
        }
        signs
    }
}
