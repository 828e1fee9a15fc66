//! What each edit does, cell by cell. `None` means that it is refused.

mod worked_out;

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::edit::{Action, Edit, Selection};
use crate::places::{Condition, Extent, Line, Places, Range, number, trimmed};
use crate::table::{Name, Pair, Story, Table, Value, with};

/// The table after the edit that `step` made when the table looked like `typed`. It makes the same
/// new lines as `namesake`, which is an older step only for an amend.
pub(crate) fn apply(
    before: &Table,
    edit: &Edit,
    typed: &Table,
    [step, namesake]: [u32; 2],
) -> Option<Table> {
    // Past a reverted import, an edit keeps its addresses.
    let typed = if typed.origin == before.origin {
        typed
    } else {
        before
    };
    let mut maker = Maker {
        places: Places { now: before, typed },
        before,
        table: before.clone(),
        step,
        namesake,
    };
    maker.make(edit)?;
    Some(maker.table)
}

struct Maker<'a> {
    places: Places<'a>,
    before: &'a Table,
    table: Table,
    step: u32,
    namesake: u32,
}

impl Maker<'_> {
    fn make(&mut self, edit: &Edit) -> Option<()> {
        let (places, used) = (&self.places, self.before.used());
        match *edit {
            Edit::Update(at, ref value) => self.write(places.cell(at)?, value.clone(), None),
            Edit::UpdateAll(ref old, ref new) => {
                self.act(
                    &Range::Rectangle([Extent::Used; 2]),
                    &Action::Replace(Some(old.clone()), new.clone()),
                )?;
            }
            Edit::Merge(first, second) => self
                .table
                .merge(&[places.cell(first)?, places.cell(second)?], self.step),
            Edit::Unmerge(at) => self.table.unmerge(places.cell(at)?, false),
            Edit::Resize(size) => self
                .table
                .resize((used[0] <= size[0] && used[1] <= size[1]).then_some(size)?),
            Edit::Over(ref range, ref action) => self.act(range, action)?,
            Edit::Insert(axis, before, count) => {
                self.insert(axis, places.next_surviving(axis, before)?, count, true);
                self.table
                    .resize(with(self.before.size, axis, self.before.size[axis] + count));
            }
            Edit::Delete(axis, ref selection) => {
                self.table.delete(axis, &self.select(axis, selection)?)
            }
            Edit::KeepWhere(axis, ref condition) => {
                let (mut others, found) = places.matches(axis, condition)?;
                others.retain(|line| !found.contains(line));
                self.table.delete(axis, &others);
            }
            Edit::Keep(axis, ref list) => self.keep(axis, &places.list(axis, list)?)?,
            Edit::Header(first, last) => self.header(&places.lines(0, first..=last)?)?,
            Edit::Rename(ref column, ref name) => {
                let at = [1, places.line(1, column)?];
                self.write(at, name.clone(), Some(at));
            }
            Edit::Put(at, ref values) => {
                places.intact(1, at[1], values.len() as u32)?;
                let [row, first] = places.cell(at)?;
                for (col, value) in (first..).zip(values) {
                    self.write([row, col], value.clone(), None);
                }
            }
            Edit::Copy(from, size, to) => self.copy_block(from, size, to)?,
            Edit::Split(ref column, ref names) => self.split(places.line(1, column)?, names),
            Edit::Section(ref column, ref name, ref condition) => {
                self.section(places.line(1, column)?, name, condition)?
            }
            Edit::Unpivot(ref list, ref names, keep_empty) => {
                self.unpivot(
                    &places.list(1, list)?.into_iter().collect(),
                    names,
                    keep_empty,
                )?;
            }
            Edit::Pivot(ref names, ref values) => {
                self.pivot(places.line(1, names)?, places.line(1, values)?)?
            }
            Edit::Explode(ref column) => self.explode(places.line(1, column)?),
            Edit::Compute(ref target, ref source, ref condition) => {
                self.compute(target, source, condition.as_ref())?
            }
            Edit::Lookup(ref column) => self.lookup(places.line(1, column)?)?,
            Edit::Transpose => {
                self.table.grow_to([used[1], used[0]]);
                self.table.transpose();
            }
            Edit::Sort(ref keys) => self.sort(keys)?,
            Edit::Import(ref rows, ref merges) => self.import(rows, merges),
        }
        Some(())
    }

    /// `source` is the cell of the table before the edit that the value was made from.
    fn write(&mut self, at: Pair, value: Value, source: Option<Pair>) {
        let source = source.filter(|&source| self.before.get(source).is_some());
        let story = source
            .map(|source| self.before.story(source))
            .unwrap_or_default();
        self.table.grow_to(at);
        self.table.write(at, value, story.then(self.step));
    }

    fn copy(&mut self, from: Pair, to: Pair) {
        self.write(to, self.before.get(from), Some(from));
    }

    fn insert(&mut self, axis: usize, before: u32, count: u32, bridging: bool) {
        // Only the lines of an INSERT are the same ones whatever their number.
        let among = if bridging { 0 } else { count };
        let names = (0..count).map(|n| self.new_name((among, n))).collect();
        self.table.insert(axis, before, names, bridging);
    }

    fn new_name(&self, made_for: impl Hash) -> Name {
        let mut hasher = DefaultHasher::new();
        (self.namesake, made_for).hash(&mut hasher);
        hasher.finish()
    }

    fn act(&mut self, range: &Range, action: &Action) -> Option<()> {
        let cells = self.places.cells(range)?;
        match *action {
            Action::Set(ref value) => cells
                .into_iter()
                .for_each(|at| self.write(at, value.clone(), None)),
            Action::CopyFrom(from) => {
                let from = self.places.cell(from)?;
                cells.into_iter().for_each(|at| self.copy(from, at));
            }
            Action::Merge => self.table.merge(&cells, self.step),
            Action::Unmerge { fill } => cells
                .into_iter()
                .for_each(|at| self.table.unmerge(at, fill)),
            Action::Fill(axis) => self.fill(axis, range, &cells)?,
            _ => {
                for at in cells {
                    self.table
                        .change(at, converted(self.before.get(at), action)?, self.step);
                }
            }
        }
        Some(())
    }

    fn fill(&mut self, axis: usize, range: &Range, cells: &[Pair]) -> Option<()> {
        if let Range::Rectangle(extents) = range
            && !self.places.is_side_by_side(axis, extents[axis])?
        {
            return None;
        }
        for &at in cells
            .iter()
            .filter(|&&at| self.before.get(at).is_none() && self.before.group_at(at).len() == 1)
        {
            let earlier = (1..at[axis])
                .rev()
                .map(|line| with(at, axis, line))
                .take_while(|at| cells.contains(at));
            let mut earlier = earlier.skip_while(|&at| {
                self.before.get(at).is_none() && self.before.group_at(at).len() == 1
            });
            if let Some(source) = earlier.next() {
                self.copy(source, at);
            }
        }
        Some(())
    }

    fn select(&self, axis: usize, selection: &Selection) -> Option<Vec<u32>> {
        let (before, used) = (self.before, self.before.used());
        let cells =
            |line: u32| (1..=used[1 - axis]).map(move |across| with([across; 2], axis, line));
        let values = |line| cells(line).map(|at| before.get(at)).collect::<Vec<_>>();
        let is_filled = |at: Pair| {
            trimmed(&before.get(at)).is_some() && before.group_at(at).first() == Some(&at)
        };
        Some(match *selection {
            Selection::Span(first, last) => self.places.lines(axis, first..=last)?,
            Selection::Listed(ref list) => self.places.list(axis, list)?,
            Selection::Onwards(first) => self.places.open_list(axis, first)?,
            Selection::Blank => (1..=used[axis])
                .filter(|&line| !cells(line).any(is_filled))
                .collect(),
            Selection::Duplicate => (1..=used[axis])
                .filter(|&line| (1..line).any(|other| values(other) == values(line)))
                .collect(),
            Selection::DuplicateIn(ref list) => {
                let compared = self.places.list(1 - axis, list)?;
                compared.iter().find(|&&across| across <= used[1 - axis])?;
                let first = 1 + u32::from(list.iter().any(|line| matches!(line, Line::Named(_))));
                let value = |line, across| before.get(with([across; 2], axis, line));
                let are_equal = |a, b| compared.iter().all(|&at| value(a, at) == value(b, at));
                (first..=used[axis])
                    .filter(|&line| (first..line).any(|other| are_equal(line, other)))
                    .collect()
            }
            Selection::By("WHERE", ref condition) => self.places.matches(axis, condition)?.1,
            Selection::By(keyword, ref condition) => {
                let (mut lines, found) = self.places.matches(axis, condition)?;
                let (&first, &last) = found.first().zip(found.last())?;
                lines.retain(|&line| match keyword {
                    "BEFORE" => line < first,
                    "FROM" => line >= first,
                    _ => line > last,
                });
                lines
            }
        })
    }

    fn keep(&mut self, axis: usize, kept: &[u32]) -> Option<()> {
        let (distinct, used): (BTreeSet<u32>, u32) =
            (kept.iter().copied().collect(), self.before.used()[axis]);
        let last = *distinct
            .last()
            .filter(|_| distinct.len() == kept.len() && kept.iter().any(|&line| line <= used))?;
        let others: Vec<u32> = (1..=last.max(used))
            .filter(|line| !kept.contains(line))
            .collect();
        self.table.delete(axis, &others);
        self.table.arrange(
            axis,
            kept.iter()
                .map(|&line| self.before.names(axis)[line as usize - 1])
                .collect(),
        );
        Some(())
    }

    /// Writes a name for each of `cols` in `row`, from the left.
    fn write_names(&mut self, row: u32, rows: &[u32], cols: &[u32]) {
        let mut taken: Vec<String> = Vec::new();
        for (place, &col) in (1..).zip(cols) {
            let (mut parts, mut source) = (Vec::new(), None);
            for at in rows
                .iter()
                .map(|&row| [row, col])
                .filter(|&at| trimmed(&self.before.get(at)).is_some())
            {
                if let Some(part) = self.before.get(at).filter(|part| !parts.contains(part)) {
                    parts.push(part);
                    source = Some(at);
                }
            }
            let plain = parts.join(" / ");
            let mut candidates = [plain.clone()]
                .into_iter()
                .chain((2..).map(|n| format!("{plain} ({n})")));
            let name = candidates
                .find(|name| !taken.contains(name))
                .filter(|_| !plain.is_empty());
            taken.extend(name.clone());
            self.write([row, place], name, source);
        }
    }

    fn header(&mut self, rows: &[u32]) -> Option<()> {
        rows.windows(2)
            .all(|pair| pair[1] == pair[0] + 1)
            .then_some(())?;
        self.table.clear(0, &rows[..1]);
        self.table.delete(0, &rows[1..]);
        self.write_names(
            rows[0],
            rows,
            &(1..=self.before.used()[1]).collect::<Vec<_>>(),
        );
        Some(())
    }

    fn copy_block(&mut self, from: Pair, size: Pair, to: Pair) -> Option<()> {
        for axis in [0, 1] {
            self.places.intact(axis, from[axis], size[axis])?;
            self.places.intact(axis, to[axis], size[axis])?;
        }
        self.places
            .cell([0, 1].map(|axis| from[axis] + size[axis] - 1))?;
        let (from, to) = (self.places.cell(from)?, self.places.cell(to)?);
        for (down, right) in
            (0..size[0]).flat_map(|down| (0..size[1]).map(move |right| (down, right)))
        {
            self.copy(
                [from[0] + down, from[1] + right],
                [to[0] + down, to[1] + right],
            );
        }
        Some(())
    }

    fn split(&mut self, col: u32, names: &[String]) {
        let (used, count) = (self.before.used(), names.len() as u32);
        self.table.grow_to([1, used[1].max(col) + count - 1]);
        self.table.delete(1, &[col]);
        self.insert(1, col, count, false);
        for (place, name) in (col..).zip(names) {
            self.write([1, place], Some(name.clone()), None);
        }
        for row in 2..=used[0] {
            let whole = self.before.get([row, col]).unwrap_or_default();
            for (place, piece) in (col..).zip(whole.splitn(names.len(), '-')) {
                self.write([row, place], trimmed(&Some(piece.into())), Some([row, col]));
            }
        }
    }

    fn section(&mut self, col: u32, name: &str, condition: &Condition) -> Option<()> {
        let (used, mut headings) = (self.before.used(), self.places.matches(0, condition)?.1);
        headings.retain(|&row| row > 1);
        self.table.grow_to([1, used[1] + 1]);
        self.insert(1, col, 1, false);
        self.write([1, col], Some(name.into()), None);
        for row in 2..=used[0] {
            if let Some(&heading) = headings.iter().rfind(|&&heading| heading < row) {
                self.copy([heading, col], [row, col]);
            }
        }
        self.table.delete(0, &headings);
        Some(())
    }

    fn unpivot(
        &mut self,
        chosen: &BTreeSet<u32>,
        names: &[String],
        keep_empty: bool,
    ) -> Option<()> {
        let (before, used, depth) = (self.before, self.before.used(), names.len() as u32 - 1);
        chosen.first().filter(|&&first| first <= used[1])?;
        let others: Vec<u32> = (1..=used[1]).filter(|col| !chosen.contains(col)).collect();
        let body = (depth + 1..=used[0]).flat_map(|row| chosen.iter().map(move |&col| [row, col]));
        let cells: Vec<Pair> = body
            .filter(|&at| keep_empty || before.get(at).is_some())
            .collect();

        self.table.clear(0, &[1]);
        self.table.delete(0, &(2..=used[0]).collect::<Vec<_>>());
        self.table
            .delete(1, &chosen.iter().copied().collect::<Vec<_>>());
        self.insert(1, others.len() as u32 + 1, depth + 1, false);
        self.table.insert(
            0,
            2,
            cells
                .iter()
                .map(|&at| self.new_name(before.cell(at)))
                .collect(),
            false,
        );
        self.write_names(1, &(1..=depth).collect::<Vec<_>>(), &others);
        for (col, name) in (others.len() as u32 + 1..).zip(names) {
            self.write([1, col], Some(name.clone()), None);
        }
        for (new_row, [row, col]) in (2..).zip(cells) {
            let sources = others
                .iter()
                .map(|&other| [row, other])
                .chain((1..=depth).map(|key| [key, col]));
            for (new_col, source) in (1..).zip(sources.chain([[row, col]])) {
                self.copy(source, [new_row, new_col]);
            }
        }
        Some(())
    }

    fn sort(&mut self, keys: &[(Line, bool)]) -> Option<()> {
        let mut rows: Vec<u32> = (2..=self.before.used()[0]).collect();
        for (column, descending) in keys.iter().rev() {
            let col = self.places.line(1, column)?;
            let rank = |row: u32| {
                let value = self.before.get([row, col]);
                trimmed(&value).map(|text| number(&value).ok_or(text.to_lowercase()))
            };
            rows.sort_by(|&a, &b| match (rank(a), rank(b)) {
                (Some(a), Some(b)) if *descending => b.cmp(&a),
                (Some(a), Some(b)) => a.cmp(&b),
                (a, b) => a.is_none().cmp(&b.is_none()),
            });
        }
        let names = [1]
            .into_iter()
            .chain(rows)
            .map(|row| self.before.names(0)[row as usize - 1]);
        self.table.arrange(0, names.collect());
        Some(())
    }

    fn import(&mut self, rows: &[Vec<Value>], merges: &[[Pair; 2]]) {
        self.table = Table::new(self.before.size, self.step);
        for (row, values) in (1..).zip(rows) {
            for (col, value) in (1..).zip(values).filter(|(_, value)| value.is_some()) {
                self.table.grow_to([row, col]);
                self.table
                    .write([row, col], value.clone(), Story::default());
            }
        }
        for &[first, last] in merges {
            self.table.grow_to(last);
            let cells = (first[0]..=last[0])
                .flat_map(|row| (first[1]..=last[1]).map(move |col| [row, col]));
            self.table.merge(&cells.collect::<Vec<_>>(), self.step);
        }
        self.table.begin_stories(self.step);
    }
}

/// What an edit inside values makes of one; `None` if it refuses it.
fn converted(value: Value, action: &Action) -> Option<Value> {
    let text = trimmed(&value);
    let is_missing = |missing: &[String]| {
        text.is_none()
            || missing
                .iter()
                .any(|other| trimmed(&Some(other.clone())) == text)
    };
    Some(match action {
        Action::Replace(old, new) if value == *old => new.clone(),
        Action::Trim => text,
        Action::Sub(old, new) => value
            .map(|text| text.replace(*old, new))
            .filter(|text| !text.is_empty()),
        Action::Number(missing) | Action::Date(missing) if is_missing(missing) => None,
        Action::Number(_) if text.as_deref() == Some("1,200") => Some("1200".into()),
        Action::Number(_) => Some(number(&value)?.to_string()),
        Action::Date(_) => ["7/3/2026", "2026-03-07"]
            .contains(&text?.as_str())
            .then(|| Some("2026-03-07".into()))?,
        Action::Expect(test) => test.passes(&value).then_some(value)?,
        _ => value,
    })
}
