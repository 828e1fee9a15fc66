//! The changes in one sheet. Each takes a few numbers, and gets its texts only when it is told.

use std::borrow::Cow;

use foldhash::HashSet;

use super::columns::match_up;
use super::fingerprint::{ColumnPair, Fingerprints};
use super::merges::{self, Repeats};
use super::parts::{self, ComparedPart};
use super::rows::{RowMatching, unmatched};
use super::side::FileSide;
use super::texts;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::table::{Cell, column_letters};
use crate::values::compose;

/// A row is called by no more of its columns than this, unless it takes more to tell it from the others.
const MOST_LABELS: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ChangeKind {
    Changed,
    Added,
    Removed,
    ColumnAdded,
    ColumnRemoved,
    ColumnRenamed,
    SheetAdded,
    SheetRemoved,
    Merged,
    Unmerged,
}

/// One change, as it is told. A text that it does not have is empty.
pub(crate) struct ToldChange<'a> {
    pub(crate) kind: ChangeKind,
    pub(crate) old_row: Option<u32>,
    pub(crate) new_row: Option<u32>,
    /// What the row is called, or the cells of a merge.
    pub(crate) label: String,
    pub(crate) column: Cow<'a, str>,
    pub(crate) old: Cow<'a, str>,
    pub(crate) new: Cow<'a, str>,
}

pub(crate) struct SheetChanges {
    pub(crate) name: String,
    /// Whether some table of it was matched by the key that was given.
    pub(super) is_keyed: bool,
    sides: Option<[FileSide; 2]>,
    tables: Vec<Compared>,
    /// Each with the index of its table.
    list: Vec<(u32, NotedChange)>,
}

/// Two parts, and which of their columns belong together.
struct Compared {
    parts: [ComparedPart; 2],
    pairs: Vec<ColumnPair>,
    /// For each part, the columns that its rows are called by.
    labels: [Vec<u32>; 2],
}

/// Where there are two numbers, they are for the old side and the new. Rows are those of the sheets.
#[derive(Clone, Copy)]
enum NotedChange {
    /// With the index of the pair of columns.
    Cell([u32; 2], u32),
    /// A row, a column, a merge or a sheet that only one side has: 0 for the old and 1 for the new.
    Row(u8, u32),
    Column(u8, u32),
    Merge(u8, u32),
    Sheet(u8),
    Renamed(u32),
    /// A row of the title or the notes, by its indexes among the texts.
    Text([Option<u32>; 2]),
}

impl ChangeKind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            ChangeKind::Changed => "changed",
            ChangeKind::Added => "added",
            ChangeKind::Removed => "removed",
            ChangeKind::ColumnAdded => "column added",
            ChangeKind::ColumnRemoved => "column removed",
            ChangeKind::ColumnRenamed => "column renamed",
            ChangeKind::SheetAdded => "sheet added",
            ChangeKind::SheetRemoved => "sheet removed",
            ChangeKind::Merged => "merged",
            ChangeKind::Unmerged => "unmerged",
        }
    }
}

impl NotedChange {
    fn kind(self) -> ChangeKind {
        use ChangeKind::*;
        match self {
            NotedChange::Cell(..) | NotedChange::Text([Some(_), Some(_)]) => Changed,
            NotedChange::Row(at, _) => [Removed, Added][usize::from(at)],
            NotedChange::Text([old, _]) => [Added, Removed][usize::from(old.is_some())],
            NotedChange::Column(at, _) => [ColumnRemoved, ColumnAdded][usize::from(at)],
            NotedChange::Merge(at, _) => [Unmerged, Merged][usize::from(at)],
            NotedChange::Sheet(at) => [SheetRemoved, SheetAdded][usize::from(at)],
            NotedChange::Renamed(_) => ColumnRenamed,
        }
    }
}

impl SheetChanges {
    pub(super) fn between(
        old: Option<FileSide>,
        new: Option<FileSide>,
        keys: &[String],
        progress: &Progress,
    ) -> Result<SheetChanges> {
        let named = [&new, &old]
            .into_iter()
            .flatten()
            .find(|side| !side.name.is_empty());
        let mut changes = SheetChanges {
            name: named.map(|side| side.name.clone()).unwrap_or_default(),
            is_keyed: false,
            sides: None,
            tables: Vec::new(),
            list: Vec::new(),
        };
        let is_new = new.is_some();
        let Some(sides) = old.zip(new).map(<[FileSide; 2]>::from) else {
            changes.list.push((0, NotedChange::Sheet(is_new.into())));
            return Ok(changes);
        };
        let mut prints = Fingerprints::of(sides.each_ref());
        for way in parts::ways_to_pair(&sides[0], &sides[1]) {
            let (mut tables, mut list) = (Vec::new(), Vec::new());
            for (index, parts) in (0..).zip(way) {
                let (pairs, matching) = match_up(&mut prints, &parts, keys, progress)?;
                let labels =
                    [0, 1].map(|at| label_columns(&parts[at], at, &pairs, &matching.identity));
                let table = Compared {
                    parts,
                    pairs,
                    labels,
                };
                let entries = table.entries(&sides, &matching);
                list.extend(entries.into_iter().map(|entry| (index, entry)));
                tables.push(table);
            }
            // A reading may cut one table in two. The way that takes the fewest changes is the right one.
            let is_keyed = tables.iter().flat_map(|it| &it.pairs).any(|it| it.is_key);
            if changes.tables.is_empty()
                || (is_keyed >= changes.is_keyed && list.len() < changes.list.len())
            {
                (changes.tables, changes.list, changes.is_keyed) = (tables, list, is_keyed);
            }
        }
        changes.sides = Some(sides);
        Ok(changes)
    }

    pub(crate) fn len(&self) -> usize {
        self.list.len()
    }

    pub(crate) fn kinds(&self) -> impl Iterator<Item = ChangeKind> {
        self.list.iter().map(|(_, entry)| entry.kind())
    }

    /// Table by table: the columns, then the rows from the top, and then the merges.
    pub(crate) fn each(&self) -> impl Iterator<Item = ToldChange<'_>> {
        self.list.iter().map(|&(table, entry)| {
            let mut told = ToldChange {
                kind: entry.kind(),
                old_row: None,
                new_row: None,
                label: String::new(),
                column: "".into(),
                old: "".into(),
                new: "".into(),
            };
            if let Some(sides) = &self.sides {
                self.tables[table as usize].tell(sides, entry, &mut told);
            }
            told
        })
    }
}

/// Those that tell the rows apart, or else the first labels, or else the first column.
fn label_columns(
    part: &ComparedPart,
    at: usize,
    pairs: &[ColumnPair],
    identity: &[usize],
) -> Vec<u32> {
    let labels = part.columns.iter().filter(|column| column.is_label);
    let mut numbers = Vec::from_iter(identity.iter().map(|&pair| pairs[pair].lenses[at].col));
    // If one column of codes tells the rows apart, the labels to its left are named too, since a
    // person knows `Busan, 021` better than `021`.
    let firsts = Vec::from_iter(labels.take(MOST_LABELS).map(|column| column.number));
    if let (&[pair], &[number]) = (identity, &numbers[..])
        && !pairs[pair].is_key
        && let Some(place) = firsts.iter().position(|&it| it == number)
    {
        return firsts[..=place].into();
    }
    if numbers.is_empty() {
        numbers = firsts;
    }
    if numbers.is_empty() {
        numbers.extend(part.columns.first().map(|column| column.number));
    }
    numbers
}

impl Compared {
    fn entries(&self, sides: &[FileSide; 2], matching: &RowMatching) -> Vec<NotedChange> {
        let mut entries = self.of_columns();
        let [old, new] = &self.parts;
        let mut lone = [&matching.new_for, &matching.old_for]
            .map(|partners| Vec::from_iter(unmatched(partners)));
        let (texts, same_rows) = texts::compare(sides, &self.parts, &mut lone);
        let texts = Vec::from_iter(texts.into_iter().map(NotedChange::Text));
        let is_above_body = |part: &ComparedPart, index: u32| {
            let (row, _) = part.texts[index as usize];
            part.rows.first().is_none_or(|&first| row < first)
        };
        let is_title = |entry: &&NotedChange| match **entry {
            NotedChange::Text([_, Some(index)]) => is_above_body(new, index),
            NotedChange::Text([Some(index), _]) => is_above_body(old, index),
            _ => false,
        };
        entries.extend(texts.iter().filter(is_title));

        // Rows are listed in the order of the new table. The new row `n` has the key `2n + 1`, and a row
        // that was removed just above it has `2n`, so that comes after the row that it stood under.
        let (mut rows, mut place) = (Vec::new(), 0);
        let mut removed = lone[0].iter().peekable();
        for (index, partner) in (0..).zip(&matching.new_for) {
            place = partner.map_or(place, |new| new + 1);
            if removed.next_if_eq(&&index).is_some() {
                rows.push((place * 2, NotedChange::Row(0, old.rows[index as usize])));
            }
        }
        rows.extend(
            lone[1]
                .iter()
                .map(|&index| (index * 2 + 1, NotedChange::Row(1, new.rows[index as usize]))),
        );
        let mut repeats = Repeats::of(sides, [old.region, new.region]);
        for &(index, pair) in &matching.changed {
            let was = matching.old_for[index as usize].unwrap_or_default();
            let numbers = [old.rows[was as usize], new.rows[index as usize]];
            let cells = [0, 1].map(|at| Cell {
                row: numbers[at],
                col: self.pairs[pair as usize].lenses[at].col,
            });
            if repeats.is_first(cells) {
                rows.push((index * 2 + 1, NotedChange::Cell(numbers, pair)));
            }
        }
        rows.sort_by_key(|&(place, _)| place);
        entries.extend(rows.into_iter().map(|(_, entry)| entry));
        entries.extend(texts.iter().filter(|entry| !is_title(entry)));
        let merges = merges::compare(sides, &self.parts, (&self.pairs, matching), same_rows);
        entries.extend(
            merges
                .into_iter()
                .map(|(at, index)| NotedChange::Merge(at, index)),
        );
        entries
    }

    fn of_columns(&self) -> Vec<NotedChange> {
        let mut entries = Vec::new();
        for (at, part) in self.parts.iter().enumerate() {
            let paired: HashSet<usize> = self.pairs.iter().map(|pair| pair.indexes[at]).collect();
            let lone = (0..part.columns.len()).filter(|index| !paired.contains(index));
            entries.extend(lone.map(|index| NotedChange::Column(at as u8, index as u32)));
        }
        for (index, pair) in (0..).zip(&self.pairs) {
            let name = |at: usize| self.parts[at].columns[pair.indexes[at]].name.as_str();
            let [old, new] = [0, 1].map(|at| compose(name(at).into()));
            entries.extend((old != new).then_some(NotedChange::Renamed(index)));
        }
        entries
    }

    fn tell<'a>(&'a self, sides: &'a [FileSide; 2], entry: NotedChange, told: &mut ToldChange<'a>) {
        let name = |at: usize, index: usize| {
            let column = &self.parts[at].columns[index];
            match column.name.is_empty() {
                true => Cow::from(column_letters(column.number)),
                false => Cow::from(&column.name),
            }
        };
        let mut rows = [None; 2];
        match entry {
            NotedChange::Cell(numbers, pair) => {
                let pair = &self.pairs[pair as usize];
                rows = numbers.map(Some);
                told.label = self.label(sides, 1, numbers[1]);
                // Several tables of a sheet may be compared as one, and each has names of its own.
                let [was, now] = [0, 1].map(|at| {
                    let cell = Cell {
                        row: numbers[at],
                        col: pair.lenses[at].col,
                    };
                    (sides[at].tables.len() > 1).then(|| sides[at].name_over(cell))?
                });
                let own_name = now.filter(|now| Some(now) == was.as_ref());
                told.column = own_name.map_or_else(|| name(1, pair.indexes[1]), Cow::from);
                [told.old, told.new] =
                    [0, 1].map(|at| sides[at].text(numbers[at], pair.lenses[at].col).into());
            }
            NotedChange::Row(at, row) => {
                rows[usize::from(at)] = Some(row);
                told.label = self.label(sides, at.into(), row);
            }
            NotedChange::Column(at, index) => told.column = name(at.into(), index as usize),
            NotedChange::Renamed(pair) => {
                [told.old, told.new] =
                    [0, 1].map(|at| name(at, self.pairs[pair as usize].indexes[at]));
                told.column = told.new.clone();
            }
            NotedChange::Merge(at, index) => {
                let group = &sides[usize::from(at)].merges[index as usize];
                rows[usize::from(at)] = Some(group.first_cell().row);
                told.label = group.to_string();
            }
            NotedChange::Text(indexes) => {
                let texts =
                    [0, 1].map(|at| indexes[at].map(|it| &self.parts[at].texts[it as usize]));
                rows = texts.map(|text| text.map(|it| it.0));
                match texts {
                    [Some(old), Some(new)] => {
                        (told.old, told.new) = (old.1.as_str().into(), new.1.as_str().into())
                    }
                    [Some(lone), _] | [_, Some(lone)] => told.label.clone_from(&lone.1),
                    [None, None] => {}
                }
            }
            NotedChange::Sheet(_) => {}
        }
        [told.old_row, told.new_row] = rows;
    }

    /// `Busan, Beach`, or `Couples / With children` for a row that is nested under another.
    fn label(&self, sides: &[FileSide; 2], at: usize, row: u32) -> String {
        let (side, cols) = (&sides[at], &self.labels[at]);
        let words = |row: u32| {
            side.words(cols.iter().map(|&col| Cell { row, col }))
                .join(", ")
        };
        let parent = cols.first().and_then(|&col| side.parent(Cell { row, col }));
        match (parent.map(words).filter(|it| !it.is_empty()), words(row)) {
            (Some(parent), own) if !own.is_empty() => format!("{parent} / {own}"),
            (_, own) => own,
        }
    }
}
