//! Random commands on a few cells and values, so that they often meet.

use proptest::prelude::*;

use crate::table::{Action, Edit, Extent, Pair, Value};

/// A step is picked among those that exist by the time the command runs.
#[derive(Debug, Clone)]
pub(crate) enum Command {
    Edit(Edit),
    Undo(u32),
    Redo(u32),
    Goto(prop::sample::Index),
    Revert(prop::sample::Index),
    /// The step this many before the current one.
    RevertRecent(u32),
}

fn line() -> impl Strategy<Value = u32> {
    1..=5u32
}

fn cell() -> impl Strategy<Value = Pair> {
    [line(), line()]
}

fn value() -> impl Strategy<Value = Value> {
    prop::option::weighted(0.85, "[a-d]")
}

fn puzzle_edit() -> impl Strategy<Value = Edit> {
    prop_oneof![
        4 => (cell(), value()).prop_map(|(at, value)| Edit::Update(at, value)),
        2 => ("[a-d]", value()).prop_map(|(old, new)| Edit::UpdateAll(old, new)),
        3 => (cell(), cell()).prop_map(|(first, second)| Edit::Merge(first, second)),
        1 => cell().prop_map(Edit::Unmerge),
    ]
}

fn any_edit() -> impl Strategy<Value = Edit> {
    let closed = || (line(), line()).prop_map(|(a, b)| Extent::Closed(a, b));
    let open = || prop_oneof![Just(Extent::Used), line().prop_map(Extent::From)];
    let range = prop_oneof![
        4 => [closed(), closed()],
        1 => (closed(), open()).prop_map(<[_; 2]>::from),
        1 => (open(), closed()).prop_map(<[_; 2]>::from),
        1 => Just([Extent::Used; 2]),
    ];
    let action = prop_oneof![
        value().prop_map(Action::Set),
        Just(Action::Merge),
        any::<bool>().prop_map(|fill| Action::Unmerge { fill }),
        (value(), value()).prop_map(|(old, new)| Action::Replace(old, new)),
        (0..2usize).prop_map(Action::Fill),
    ];
    prop_oneof![
        10 => puzzle_edit(),
        7 => (range, action).prop_map(|(range, action)| Edit::Over(range, action)),
        2 => (0..2usize, line(), 1..3u32).prop_map(|(axis, before, count)| Edit::Insert(axis, before, count)),
        2 => (0..2usize, line(), 0..2u32).prop_map(|(axis, first, more)| Edit::Delete(axis, first, first + more)),
        1 => (line(), 0..3u32).prop_map(|(first, more)| Edit::Header(first, first + more)),
        1 => [4..12u32, 4..12u32].prop_map(Edit::Resize),
    ]
}

fn script(
    edit: impl Strategy<Value = Edit> + 'static,
    most: usize,
) -> impl Strategy<Value = Vec<Command>> {
    let command = prop_oneof![
        24 => edit.prop_map(Command::Edit),
        2 => (1..4u32).prop_map(Command::Undo),
        2 => (1..4u32).prop_map(Command::Redo),
        1 => any::<prop::sample::Index>().prop_map(Command::Goto),
        2 => any::<prop::sample::Index>().prop_map(Command::Revert),
        3 => (0..5u32).prop_map(Command::RevertRecent),
    ];
    prop::collection::vec(command, 1..most)
}

pub(crate) fn puzzle_script() -> impl Strategy<Value = Vec<Command>> {
    script(puzzle_edit(), 150)
}

pub(crate) fn any_script() -> impl Strategy<Value = Vec<Command>> {
    script(any_edit(), 60)
}

pub(crate) fn spell(edit: &Edit) -> String {
    let word = |value: &Value| value.clone().unwrap_or("EMPTY".into());
    let label = |axis: usize, line: u32| {
        if axis == 0 {
            line.to_string()
        } else {
            char::from(b'@' + line as u8).into()
        }
    };
    match edit {
        Edit::Update([row, col], value) => format!("UPDATE {row} {col} {}", word(value)),
        Edit::UpdateAll(old, new) => format!("UPDATE {old} {}", word(new)),
        Edit::Merge([r1, c1], [r2, c2]) => format!("MERGE {r1} {c1} {r2} {c2}"),
        Edit::Unmerge([row, col]) => format!("UNMERGE {row} {col}"),
        Edit::Resize([rows, cols]) => format!("RESIZE {rows} {cols}"),
        Edit::Over(extents, action) => {
            let [rows, cols] = [0, 1].map(|axis| match extents[axis] {
                Extent::Used => [String::new(), String::new()],
                Extent::From(first) => [label(axis, first), String::new()],
                Extent::Closed(a, b) => [label(axis, a), label(axis, b)],
            });
            let range = Some(format!("{}{}:{}{}", cols[0], rows[0], cols[1], rows[1]))
                .filter(|range| range != ":")
                .unwrap_or("all".into());
            match action {
                Action::Set(value) => format!("SET {range} {}", word(value)),
                Action::Merge => format!("MERGE {range}"),
                Action::Unmerge { fill } => {
                    format!("UNMERGE {range} {}", if *fill { "fill" } else { "" })
                }
                Action::Replace(old, new) => format!("REPLACE {} {} {range}", word(old), word(new)),
                Action::Fill(axis) => format!("FILL {} {range}", ["DOWN", "RIGHT"][*axis]),
            }
        }
        &Edit::Insert(axis, before, count) => {
            format!(
                "INSERT {} {} {count}",
                ["ROW", "COL"][axis],
                label(axis, before)
            )
        }
        &Edit::Delete(axis, first, last) => {
            format!(
                "DELETE {} {}:{}",
                ["ROW", "COL"][axis],
                label(axis, first),
                label(axis, last)
            )
        }
        Edit::Header(first, last) => format!("HEADER {first}:{last}"),
    }
}
