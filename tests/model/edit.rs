//! The edits as the tests make them up, and the commands for them. An axis is 0 for rows, 1 for columns.

use std::fmt;

use crate::places::{Condition, Line, Range, Test, address, label, spell_list, word};
use crate::table::{Pair, Value};

#[derive(Debug, Clone)]
pub(crate) enum Edit {
    Update(Pair, Value),
    UpdateAll(String, Value),
    Merge(Pair, Pair),
    Unmerge(Pair),
    Resize(Pair),
    Over(Range, Action),
    /// The axis, the position and the count.
    Insert(usize, u32, u32),
    Delete(usize, Selection),
    KeepWhere(usize, Condition),
    Keep(usize, Vec<Line>),
    Header(u32, u32),
    Rename(Line, Value),
    Put(Pair, Vec<Value>),
    /// The source's corner and size, and the target's corner.
    Copy(Pair, Pair, Pair),
    /// At `-`.
    Split(Line, Vec<String>),
    Section(Line, String, Condition),
    /// Whether empty cells are kept.
    Unpivot(Vec<Line>, Vec<String>, bool),
    Pivot(Line, Line),
    /// At `-`.
    Explode(Line),
    /// The first column becomes the named one in capitals.
    Compute(Line, String, Option<Condition>),
    /// In `keys.csv`.
    Lookup(Line),
    Transpose,
    /// Whether each column is descending.
    Sort(Vec<(Line, bool)>),
    /// Rows of values, and merged rectangles by their corners. It is spelled with the path of its file.
    Import(Vec<Vec<Value>>, Vec<[Pair; 2]>),
}

#[derive(Debug, Clone)]
pub(crate) enum Action {
    Set(Value),
    CopyFrom(Pair),
    Merge,
    Unmerge {
        fill: bool,
    },
    Replace(Value, Value),
    Fill(usize),
    Trim,
    /// Each of one character becomes the text.
    Sub(char, String),
    /// The values that count as missing.
    Number(Vec<String>),
    /// With the day first, and everything else that the tests write as missing.
    Date(Vec<String>),
    Expect(Test),
}

#[derive(Debug, Clone)]
pub(crate) enum Selection {
    Span(u32, u32),
    Listed(Vec<Line>),
    Onwards(u32),
    /// The keyword, and the condition.
    By(&'static str, Condition),
    Blank,
    Duplicate,
    /// Equal at these lines of the other axis.
    DuplicateIn(Vec<Line>),
}

impl Edit {
    /// Whether it may, short of replacing them all.
    pub(crate) fn moves_lines(&self) -> bool {
        use Edit::{
            Delete, Header, Insert, Keep, KeepWhere, Section, Sort, Split, Transpose, Unpivot,
        };
        matches!(
            self,
            Insert(..)
                | Delete(..)
                | KeepWhere(..)
                | Keep(..)
                | Header(..)
                | Split(..)
                | Section(..)
                | Unpivot(..)
                | Edit::Pivot(..)
                | Edit::Explode(_)
                | Edit::Compute(Line::Named(_), ..)
                | Edit::Lookup(_)
                | Transpose
                | Sort(_)
        )
    }
}

impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = |axis: &usize| ["ROWS", "COLS"][*axis];
        match self {
            Edit::Update([row, col], value) => write!(f, "UPDATE {row} {col} {}", word(value)),
            Edit::UpdateAll(old, new) => write!(f, "UPDATE \"{old}\" {}", word(new)),
            Edit::Merge([r1, c1], [r2, c2]) => write!(f, "MERGE {r1} {c1} {r2} {c2}"),
            Edit::Unmerge([row, col]) => write!(f, "UNMERGE {row} {col}"),
            Edit::Resize([rows, cols]) => write!(f, "RESIZE {rows} {cols}"),
            Edit::Over(range, action) => action.spell(range, f),
            Edit::Insert(axis, before, count) => write!(
                f,
                "INSERT {} {} {count}",
                lines(axis),
                label(*axis, *before)
            ),
            Edit::Delete(axis, selection) => {
                write!(f, "DELETE {} {}", lines(axis), selection.spell(*axis))
            }
            Edit::KeepWhere(axis, condition) => {
                write!(f, "KEEP {} WHERE {}", lines(axis), condition.spell(*axis))
            }
            Edit::Keep(axis, list) => write!(f, "KEEP {} {}", lines(axis), spell_list(*axis, list)),
            Edit::Header(first, last) => write!(f, "HEADER {first}:{last}"),
            Edit::Rename(column, name) => write!(f, "RENAME {} {}", column.spell(1), word(name)),
            Edit::Put(at, values) => write!(
                f,
                "PUT {} {}",
                address(*at),
                values.iter().map(word).collect::<Vec<_>>().join(" ")
            ),
            Edit::Copy(from, size, to) => {
                let last = [0, 1].map(|axis| from[axis] + size[axis] - 1);
                write!(
                    f,
                    "COPY {}:{} {}",
                    address(*from),
                    address(last),
                    address(*to)
                )
            }
            Edit::Split(column, names) => {
                write!(f, "SPLIT {} - {}", column.spell(1), names.join(" "))
            }
            Edit::Section(column, name, condition) => write!(
                f,
                "SECTION {} {name} WHERE {}",
                column.spell(1),
                condition.spell(0)
            ),
            Edit::Unpivot(list, names, keep_empty) => {
                write!(
                    f,
                    "UNPIVOT {} AS {} {}",
                    spell_list(1, list),
                    names.join(" "),
                    if *keep_empty { "--keep-empty" } else { "" }
                )
            }
            Edit::Pivot(names, values) => write!(f, "PIVOT {} {}", names.spell(1), values.spell(1)),
            Edit::Explode(column) => write!(f, "EXPLODE {} -", column.spell(1)),
            Edit::Compute(target, source, condition) => {
                write!(f, "COMPUTE {} = UPPER([{source}])", target.spell(1))?;
                condition
                    .iter()
                    .try_for_each(|it| write!(f, " WHERE {}", it.spell(0)))
            }
            Edit::Lookup(column) => write!(
                f,
                "LOOKUP {} tests/model/keys.csv --key key",
                column.spell(1)
            ),
            Edit::Transpose => f.write_str("TRANSPOSE"),
            Edit::Sort(keys) => {
                let key = |(column, descending): &(Line, bool)| {
                    column.spell(1) + if *descending { " DESC" } else { "" }
                };
                write!(
                    f,
                    "SORT {}",
                    keys.iter().map(key).collect::<Vec<_>>().join(" ")
                )
            }
            Edit::Import(..) => f.write_str("import"),
        }
    }
}

impl Action {
    fn spell(&self, range: &Range, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let missing = |texts: &[String]| {
            texts
                .iter()
                .map(|text| format!(" --missing \"{text}\""))
                .collect::<String>()
        };
        match self {
            Action::Set(value) => write!(f, "SET {range} {}", word(value)),
            Action::CopyFrom(at) => write!(f, "COPY {} {range}", address(*at)),
            Action::Merge => write!(f, "MERGE {range}"),
            Action::Unmerge { fill } => {
                write!(f, "UNMERGE {range} {}", if *fill { "fill" } else { "" })
            }
            Action::Replace(old, new) => write!(f, "REPLACE {} {} {range}", word(old), word(new)),
            Action::Fill(axis) => write!(f, "FILL {} {range}", ["DOWN", "RIGHT"][*axis]),
            Action::Trim => write!(f, "TRIM {range}"),
            Action::Sub(old, new) => write!(f, "SUB {old} \"{new}\" {range}"),
            Action::Number(texts) => write!(f, "NUMBER {range}{}", missing(texts)),
            Action::Date(texts) => write!(f, "DATE {range} %d/%m/%Y{}", missing(texts)),
            Action::Expect(test) => write!(f, "EXPECT {range} {test}"),
        }
    }
}

impl Selection {
    fn spell(&self, axis: usize) -> String {
        match self {
            &Selection::Span(first, last) => {
                format!("{}:{}", label(axis, first), label(axis, last))
            }
            Selection::Listed(list) => spell_list(axis, list),
            &Selection::Onwards(first) => format!("{}:", label(axis, first)),
            Selection::By(keyword, condition) => format!("{keyword} {}", condition.spell(axis)),
            Selection::Blank => "BLANK".into(),
            Selection::Duplicate => "DUPLICATE".into(),
            Selection::DuplicateIn(list) => format!("DUPLICATE {}", spell_list(1 - axis, list)),
        }
    }
}
