//! Random commands on a few cells and values, so that they often meet.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::edit::{Action, Edit, Selection};
use crate::places::{Condition, Extent, Line, Range, Test};
use crate::table::{Pair, Value};

const TEXTS: &[&str] = &[
    "a", "b", "B", " a ", "a-b", " ", "7", "12", "-3", "1,200", "7/3/2026",
];
const NAMES: &[&str] = &["p", "q", "r", "s", "t"];

/// A step is picked among those that exist by the time the command runs.
#[derive(Debug, Clone)]
pub(crate) enum Command {
    Edit(Edit),
    Undo(u32),
    Redo(u32),
    Goto(Index),
    Revert(Index),
    /// The step this many before the current one.
    RevertRecent(u32),
    /// As that, with whether the edit comes before the step.
    Amend(u32, bool, Edit),
    /// With the edit that the step has, which must change nothing.
    AmendAlike(u32),
}

fn axis() -> impl Strategy<Value = usize> {
    0..2usize
}

fn line() -> impl Strategy<Value = u32> {
    1..=5u32
}

fn cell() -> impl Strategy<Value = Pair> {
    [line(), line()]
}

fn text() -> impl Strategy<Value = String> {
    select(TEXTS).prop_map(String::from)
}

fn value() -> impl Strategy<Value = Value> {
    prop::option::weighted(0.8, text())
}

fn name() -> impl Strategy<Value = String> {
    select(NAMES).prop_map(String::from)
}

/// A row, or a column by its letter or its name.
fn place(axis: usize) -> BoxedStrategy<Line> {
    match axis {
        0 => line().prop_map(Line::At).boxed(),
        _ => prop_oneof![line().prop_map(Line::At), name().prop_map(Line::Named)].boxed(),
    }
}

fn test() -> impl Strategy<Value = Test> {
    prop_oneof![
        value().prop_map(Test::Is),
        value().prop_map(Test::IsNot),
        vec(text(), 1..4).prop_map(Test::In),
        select(&['a', '2', '-'][..]).prop_map(Test::Has),
        (-5..10).prop_map(Test::Above),
    ]
}

fn condition(axis: usize) -> impl Strategy<Value = Condition> {
    let clause = (prop::option::weighted(0.8, place(1 - axis)), test());
    vec(vec(clause, 1..3), 1..3).prop_map(Condition)
}

fn range() -> impl Strategy<Value = Range> {
    let closed = || (line(), line()).prop_map(|(a, b)| Extent::Closed(a, b));
    let open = || prop_oneof![Just(Extent::Used), line().prop_map(Extent::From)];
    prop_oneof![
        4 => [closed(), closed()].prop_map(Range::Rectangle),
        1 => (closed(), open()).prop_map(|sides| Range::Rectangle(sides.into())),
        1 => (open(), closed()).prop_map(|sides| Range::Rectangle(sides.into())),
        1 => Just(Range::Rectangle([Extent::Used; 2])),
        2 => vec(place(1), 1..3).prop_map(Range::Columns),
    ]
}

fn action() -> impl Strategy<Value = Action> {
    let all_but = |kept: &[&str]| {
        TEXTS
            .iter()
            .filter(|text| !kept.contains(text))
            .map(|text| text.to_string())
            .collect()
    };
    prop_oneof![
        value().prop_map(Action::Set),
        cell().prop_map(Action::CopyFrom),
        Just(Action::Merge),
        any::<bool>().prop_map(|fill| Action::Unmerge { fill }),
        (value(), value()).prop_map(|(old, new)| Action::Replace(old, new)),
        axis().prop_map(Action::Fill),
        Just(Action::Trim),
        (select(&['a', 'b'][..]), "(b-|a a)?").prop_map(|(old, new)| Action::Sub(old, new)),
        prop_oneof![
            Just(Action::Number(all_but(&["7", "12", "-3", "1,200"]))),
            Just(Action::Date(all_but(&["7/3/2026"])))
        ],
        test().prop_map(Action::Expect),
    ]
}

fn puzzle_edit() -> impl Strategy<Value = Edit> {
    prop_oneof![
        4 => (cell(), value()).prop_map(|(at, value)| Edit::Update(at, value)),
        2 => (text(), value()).prop_map(|(old, new)| Edit::UpdateAll(old, new)),
        3 => (cell(), cell()).prop_map(|(first, second)| Edit::Merge(first, second)),
        1 => cell().prop_map(Edit::Unmerge),
    ]
}

fn line_edit(axis: usize) -> impl Strategy<Value = Edit> {
    let keyword = select(&["WHERE", "WHERE", "BEFORE", "FROM", "AFTER"][..]);
    let selection = prop_oneof![
        3 => (line(), 0..2u32).prop_map(|(first, more)| Selection::Span(first, first + more)),
        1 => vec(place(axis), 2..4).prop_map(Selection::Listed),
        1 => (4..8u32).prop_map(Selection::Onwards),
        4 => (keyword, condition(axis)).prop_map(|(keyword, condition)| Selection::By(keyword, condition)),
        1 => prop_oneof![Just(Selection::Blank), Just(Selection::Duplicate)],
        1 => vec(place(1 - axis), 1..3).prop_map(Selection::DuplicateIn),
    ];
    prop_oneof![
        4 => (line(), 1..3u32).prop_map(move |(before, count)| Edit::Insert(axis, before, count)),
        8 => selection.prop_map(move |selection| Edit::Delete(axis, selection)),
        1 => condition(axis).prop_map(move |condition| Edit::KeepWhere(axis, condition)),
        2 => vec(place(axis), 2..5).prop_map(move |list| Edit::Keep(axis, list)),
    ]
}

fn shape_edit() -> impl Strategy<Value = Edit> {
    prop_oneof![
        2 => (line(), 0..3u32).prop_map(|(first, more)| Edit::Header(first, first + more)),
        1 => [4..12u32, 4..12u32].prop_map(Edit::Resize),
        2 => (place(1), name()).prop_map(|(column, name)| Edit::Rename(column, Some(name))),
        3 => (cell(), vec(value(), 1..5)).prop_map(|(at, values)| Edit::Put(at, values)),
        2 => (cell(), [1..3u32, 2..4u32], cell()).prop_map(|(from, size, to)| Edit::Copy(from, size, to)),
        2 => (place(1), vec(name(), 2..4)).prop_map(|(column, names)| Edit::Split(column, names)),
        2 => (place(1), name(), condition(0)).prop_map(|(column, name, condition)| Edit::Section(column, name, condition)),
        2 => (vec(place(1), 1..3), vec(name(), 2..4), any::<bool>()).prop_map(|(list, names, keep)| Edit::Unpivot(list, names, keep)),
        2 => (place(1), place(1)).prop_map(|(names, values)| Edit::Pivot(names, values)),
        2 => place(1).prop_map(Edit::Explode),
        2 => (place(1), name(), prop::option::of(condition(0))).prop_map(|(target, source, condition)| Edit::Compute(target, source, condition)),
        1 => place(1).prop_map(Edit::Lookup),
        1 => Just(Edit::Transpose),
        4 => vec((place(1), any::<bool>()), 1..3).prop_map(Edit::Sort),
    ]
}

/// A header with four names, rows of values under it, and some merges.
fn import() -> impl Strategy<Value = Edit> {
    let merge = ([2..6u32, 1..4u32], [0..3u32, 0..2u32])
        .prop_map(|(first, more)| [first, [first[0] + more[0], first[1] + more[1]]]);
    (vec(vec(value(), 4), 3..9), vec(merge, 0..3)).prop_map(|(mut rows, merges)| {
        rows.insert(
            0,
            NAMES[..4]
                .iter()
                .map(|name| Some(name.to_string()))
                .collect(),
        );
        Edit::Import(rows, merges)
    })
}

fn any_edit() -> impl Strategy<Value = Edit> {
    prop_oneof![
        6 => puzzle_edit(),
        8 => (range(), action()).prop_map(|(range, action)| Edit::Over(range, action)),
        3 => line_edit(0),
        2 => line_edit(1),
        10 => shape_edit(),
        1 => import(),
    ]
}

fn script(
    edit: impl Strategy<Value = Edit> + 'static,
    most: usize,
) -> impl Strategy<Value = Vec<Command>> {
    let edit = edit.boxed();
    let command = prop_oneof![
        24 => edit.clone().prop_map(Command::Edit),
        5 => (0..6u32, any::<bool>(), edit).prop_map(|(back, is_before, edit)| Command::Amend(back, is_before, edit)),
        1 => (0..6u32).prop_map(Command::AmendAlike),
        2 => (1..4u32).prop_map(Command::Undo),
        2 => (1..4u32).prop_map(Command::Redo),
        1 => any::<Index>().prop_map(Command::Goto),
        2 => any::<Index>().prop_map(Command::Revert),
        4 => (0..5u32).prop_map(Command::RevertRecent),
    ];
    vec(command, 1..most)
}

pub(crate) fn puzzle_script() -> impl Strategy<Value = Vec<Command>> {
    script(puzzle_edit(), 150)
}

/// It usually starts with an import.
pub(crate) fn any_script() -> impl Strategy<Value = Vec<Command>> {
    (
        prop::option::weighted(0.8, import()),
        script(any_edit(), 40),
    )
        .prop_map(|(import, script)| {
            import
                .map(Command::Edit)
                .into_iter()
                .chain(script)
                .collect()
        })
}
