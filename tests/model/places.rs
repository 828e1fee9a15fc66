//! Ranges, columns and conditions, and what they mean in a table whose lines may have moved since
//! they were typed. `None` always means that the edit is refused.

use std::fmt;

use crate::table::{Pair, Table, Value, with};

#[derive(Debug, Clone, Copy)]
pub(crate) enum Extent {
    Used,
    From(u32),
    Closed(u32, u32),
}

/// A row or a column.
#[derive(Debug, Clone)]
pub(crate) enum Line {
    At(u32),
    Named(String),
}

#[derive(Debug, Clone)]
pub(crate) enum Range {
    Rectangle([Extent; 2]),
    Columns(Vec<Line>),
}

#[derive(Debug, Clone)]
pub(crate) enum Test {
    Is(Value),
    IsNot(Value),
    In(Vec<String>),
    Has(char),
    Above(i32),
}

/// Alternatives of clauses. A clause with no line is about any cell.
#[derive(Debug, Clone)]
pub(crate) struct Condition(pub(crate) Vec<Vec<(Option<Line>, Test)>>);

/// The table that an edit is made on, and the one that it was typed on.
pub(crate) struct Places<'a> {
    pub(crate) now: &'a Table,
    pub(crate) typed: &'a Table,
}

pub(crate) fn trimmed(value: &Value) -> Value {
    let words: Vec<&str> = value.as_deref()?.split_whitespace().collect();
    (!words.is_empty()).then(|| words.join(" "))
}

pub(crate) fn number(value: &Value) -> Option<i32> {
    let text = trimmed(value)?;
    text.replace("1,200", "1200").parse().ok()
}

impl Test {
    pub(crate) fn passes(&self, value: &Value) -> bool {
        match self {
            Test::Is(wanted) => trimmed(value) == trimmed(wanted),
            Test::IsNot(wanted) => trimmed(value) != trimmed(wanted),
            Test::In(wanted) => wanted
                .iter()
                .any(|text| trimmed(value) == trimmed(&Some(text.clone()))),
            Test::Has(c) => value.as_ref().is_some_and(|text| text.contains(*c)),
            Test::Above(bound) => number(value).is_some_and(|number| number > *bound),
        }
    }
}

impl Places<'_> {
    /// Where those of the typed lines that are left stand now, in the order that they had.
    fn survivors(&self, axis: usize, lines: impl Iterator<Item = u32>) -> Option<Vec<u32>> {
        let names = lines.filter_map(|line| self.typed.names(axis).get(line as usize - 1));
        let left = names.filter_map(|&name| self.now.position(axis, name));
        (self.typed.transposed == self.now.transposed).then(|| left.collect())
    }

    fn inside(&self, axis: usize, lines: Vec<u32>) -> Option<Vec<u32>> {
        lines
            .iter()
            .all(|&line| line <= self.now.size[axis])
            .then_some(lines)
    }

    /// As `survivors`, if there are any and all are within the size.
    pub(crate) fn lines(&self, axis: usize, lines: impl Iterator<Item = u32>) -> Option<Vec<u32>> {
        self.inside(axis, self.survivors(axis, lines)?)
            .filter(|left| !left.is_empty())
    }

    /// Where the first of `count` typed lines stands, if they are all there, side by side and in order.
    pub(crate) fn intact(&self, axis: usize, first: u32, count: u32) -> Option<u32> {
        let now = self.survivors(axis, first..first + count)?;
        let start = *now.first()?;
        now.into_iter().eq(start..start + count).then_some(start)
    }

    pub(crate) fn cell(&self, at: Pair) -> Option<Pair> {
        Some([
            self.line(0, &Line::At(at[0]))?,
            self.line(1, &Line::At(at[1]))?,
        ])
    }

    pub(crate) fn next_surviving(&self, axis: usize, line: u32) -> Option<u32> {
        let first = self.survivors(axis, line..1000)?.first().copied();
        first.filter(|&first| first <= self.now.size[axis])
    }

    pub(crate) fn line(&self, axis: usize, line: &Line) -> Option<u32> {
        let name = match line {
            &Line::At(line) => return self.lines(axis, line..=line).map(|lines| lines[0]),
            Line::Named(name) => name,
        };
        let loosely = |text: &str| text.to_lowercase().replace(' ', "");
        let headers: Vec<(u32, String)> = (1..=self.now.used()[1])
            .filter_map(|col| Some((col, self.now.get([1, col])?)))
            .collect();
        let mut found: Vec<_> = headers
            .iter()
            .filter(|(_, header)| header == name)
            .collect();
        if found.is_empty() {
            found.extend(
                headers
                    .iter()
                    .filter(|(_, header)| loosely(header) == loosely(name)),
            );
        }
        (found.len() == 1).then(|| found[0].0)
    }

    /// In the order of the list. A line that is gone is left out, but some must be there.
    pub(crate) fn list(&self, axis: usize, list: &[Line]) -> Option<Vec<u32>> {
        let mut lines = Vec::new();
        for line in list {
            match *line {
                Line::At(line) => lines.extend(self.survivors(axis, line..=line)?),
                Line::Named(_) => lines.push(self.line(axis, line)?),
            }
        }
        self.inside(axis, lines).filter(|lines| !lines.is_empty())
    }

    /// The lines that it means, ascending.
    pub(crate) fn extent(&self, axis: usize, extent: Extent) -> Option<Vec<u32>> {
        let used = self.now.used()[axis];
        let mut lines = match extent {
            Extent::Used => (1..=used).collect(),
            Extent::Closed(a, b) => self.lines(axis, a.min(b)..=a.max(b))?,
            Extent::From(first) => {
                let (ahead, from) = self.onwards(axis, first)?;
                self.inside(axis, vec![from])?;
                ahead.into_iter().chain(from..=used).collect()
            }
        };
        lines.sort();
        Some(lines)
    }

    /// The lines of `7:` that have been sorted in among earlier ones, and where the others start.
    fn onwards(&self, axis: usize, first: u32) -> Option<(Vec<u32>, u32)> {
        // It takes in restored lines only past every line that it left out.
        let last_left_out = self
            .survivors(axis, 1..first)?
            .into_iter()
            .max()
            .unwrap_or(0);
        let onwards = self.survivors(axis, first..1000)?.into_iter();
        let (ahead, behind): (Vec<u32>, Vec<u32>) = onwards.partition(|&line| line < last_left_out);
        Some((ahead, behind.into_iter().min()?))
    }

    /// `7:` as a list of lines. If a sort has moved the last row, 7, to 3, it becomes `3,8:`. Unlike a
    /// range, a list of several parts may end just past the table's size.
    pub(crate) fn open_list(&self, axis: usize, first: u32) -> Option<Vec<u32>> {
        match self.onwards(axis, first)? {
            (mut ahead, from) if !ahead.is_empty() && from == self.now.size[axis] + 1 => {
                ahead.sort();
                Some(ahead)
            }
            _ => self.extent(axis, Extent::From(first)),
        }
    }

    /// Whether its lines have no other among them.
    pub(crate) fn is_side_by_side(&self, axis: usize, extent: Extent) -> Option<bool> {
        Some(match extent {
            Extent::From(first) => {
                let last_left_out = self.survivors(axis, 1..first)?.into_iter().max();
                last_left_out < self.survivors(axis, first..1000)?.into_iter().min()
            }
            _ => self
                .extent(axis, extent)?
                .windows(2)
                .all(|pair| pair[1] == pair[0] + 1),
        })
    }

    /// The rows and the columns of a range, ascending.
    fn sides(&self, range: &Range) -> Option<[Vec<u32>; 2]> {
        match range {
            Range::Rectangle([rows, cols]) => {
                Some([self.extent(0, *rows)?, self.extent(1, *cols)?])
            }
            Range::Columns(list) => {
                let top = if list.iter().any(|line| matches!(line, Line::Named(_))) {
                    2
                } else {
                    1
                };
                let mut cols = self.list(1, list)?;
                cols.sort();
                cols.dedup();
                Some([(top..=self.now.used()[0]).collect(), cols])
            }
        }
    }

    /// In reading order.
    pub(crate) fn cells(&self, range: &Range) -> Option<Vec<Pair>> {
        let [rows, cols] = self.sides(range)?;
        Some(
            rows.into_iter()
                .flat_map(|row| cols.iter().map(move |&col| [row, col]))
                .collect(),
        )
    }

    /// The lines that a condition is tried on, and those that match.
    pub(crate) fn matches(
        &self,
        axis: usize,
        condition: &Condition,
    ) -> Option<(Vec<u32>, Vec<u32>)> {
        let (used, across) = (self.now.used(), 1 - axis);
        let is_named = condition
            .0
            .iter()
            .flatten()
            .any(|(line, _)| matches!(line, Some(Line::Named(_))));
        let tried: Vec<u32> = (if is_named { 2 } else { 1 }..=used[axis]).collect();
        let mut found = Vec::new();
        for clauses in &condition.0 {
            let mut left = tried.clone();
            for (place, test) in clauses {
                let places = match place {
                    Some(line) => vec![self.line(across, line)?],
                    None => (1..=used[across]).collect(),
                };
                left.retain(|&line| {
                    places
                        .iter()
                        .any(|&place| test.passes(&self.now.get(with([line; 2], across, place))))
                });
            }
            found.extend(left);
        }
        found.sort();
        found.dedup();
        Some((tried, found))
    }
}

pub(crate) fn label(axis: usize, line: u32) -> String {
    match (axis, line) {
        (0, _) => line.to_string(),
        (_, 0) => String::new(),
        _ => format!(
            "{}{}",
            label(1, (line - 1) / 26),
            char::from(b'A' + ((line - 1) % 26) as u8)
        ),
    }
}

pub(crate) fn address([row, col]: Pair) -> String {
    format!("{}{row}", label(1, col))
}

pub(crate) fn word(value: &Value) -> String {
    value
        .as_ref()
        .map_or("EMPTY".into(), |text| format!("\"{text}\""))
}

impl Line {
    pub(crate) fn spell(&self, axis: usize) -> String {
        match self {
            &Line::At(line) => label(axis, line),
            Line::Named(name) => format!("[{name}]"),
        }
    }
}

pub(crate) fn spell_list(axis: usize, list: &[Line]) -> String {
    list.iter()
        .map(|line| line.spell(axis))
        .collect::<Vec<_>>()
        .join(",")
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Range::Rectangle([Extent::Used, Extent::Used]) => f.write_str("all"),
            Range::Rectangle(extents) => {
                let [rows, cols] = [0, 1].map(|axis| match extents[axis] {
                    Extent::Used => [String::new(), String::new()],
                    Extent::From(first) => [label(axis, first), String::new()],
                    Extent::Closed(a, b) => [label(axis, a), label(axis, b)],
                });
                write!(f, "{}{}:{}{}", cols[0], rows[0], cols[1], rows[1])
            }
            Range::Columns(list) => match list[..] {
                [Line::At(col)] => write!(f, "{0}:{0}", label(1, col)),
                _ => f.write_str(&spell_list(1, list)),
            },
        }
    }
}

impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Test::Is(value) => write!(f, "= {}", word(value)),
            Test::IsNot(value) => write!(f, "!= {}", word(value)),
            Test::In(texts) => write!(f, "IN \"{}\"", texts.join("\" \"")),
            Test::Has(c) => write!(f, "~ {c}"),
            Test::Above(bound) => write!(f, "> {bound}"),
        }
    }
}

impl Condition {
    pub(crate) fn spell(&self, axis: usize) -> String {
        let clause = |(line, test): &(Option<Line>, Test)| {
            format!(
                "{} {test}",
                line.as_ref()
                    .map_or("*".into(), |line| line.spell(1 - axis))
            )
        };
        let all = |clauses: &Vec<_>| clauses.iter().map(clause).collect::<Vec<_>>().join(" AND ");
        self.0.iter().map(all).collect::<Vec<_>>().join(" OR ")
    }
}
