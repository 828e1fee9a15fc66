//! `EXPECT`: a step that changes nothing, and is refused unless the table is as it says.

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Movement, Operation};
use super::plan::Plan;
use crate::error::Result;
use crate::phrase::{count, thousands};
use crate::syntax::parts::{RANGE, TEST};
use crate::syntax::{Arguments, Kind, Part, Range, Signature, Test, Topic, headers, spell_value};
use crate::table::{Cell, EditError, Follower, Rect, Shape, Stranded, TextId, Texts, Value};
use crate::text::brief;

/// The most cells, or names, that a refusal lists.
const MOST_NAMED: usize = 5;

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "EXPECT",
        topic: Topic::Values,
        forms: &[
            &[RANGE, TEST],
            &[
                Part::Keyword(&["HEADER"]),
                Part::Many(&Part::Slot("NAME", Kind::Value)),
            ],
        ],
        options: &[],
        summary: "stop unless a test holds",
        about: "Changes nothing, and is refused unless every cell of the range passes the test, \
                or row 1 holds just these names, in any order. In a recipe it stops next \
                month's file from giving a wrong table.",
        example: "EXPECT [Item] != EMPTY",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    Ok(Edit::new(match args.keyword("HEADER")? {
        true => Expect::Header(
            args.values(1, "at least one name")?
                .into_iter()
                .flatten()
                .collect(),
        ),
        false => Expect::Cells(args.range()?, args.test()?),
    }))
}

#[derive(Clone)]
enum Expect {
    Cells(Range, Test),
    Header(Vec<TextId>),
}

impl Operation for Expect {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        match self {
            Expect::Cells(range, test) => check_cells(plan, range, test),
            Expect::Header(names) => check_header(plan, names),
        }
    }

    fn movement(&self) -> Movement {
        Movement::None
    }

    fn follow(&mut self, follower: &Follower) -> Result<(), Stranded> {
        match self {
            Expect::Cells(range, _) => range.follow(follower),
            Expect::Header(_) => Ok(()),
        }
    }

    fn spell(&self, texts: &Texts) -> String {
        match self {
            Expect::Cells(range, test) => format!("EXPECT {range} {test}"),
            Expect::Header(names) if names.is_empty() => "EXPECT HEADER EMPTY".into(),
            Expect::Header(names) => {
                let names: Vec<_> = names
                    .iter()
                    .map(|&name| spell_value(texts.get(name)))
                    .collect();
                format!("EXPECT HEADER {}", names.join(" "))
            }
        }
    }

    fn answer(&self, effect: &Effect) -> String {
        match self {
            Expect::Cells(range, _) => format!(
                "as expected, in {}",
                count(effect.area(range).map_or(0, |area| area.area()), "cell")
            ),
            Expect::Header(names) => {
                format!("as expected, row 1 has just {}", count(names.len(), "name"))
            }
        }
    }
}

fn check_cells(plan: &mut Plan, range: &Range, test: &Test) -> Result<(), EditError> {
    let (table, area) = (plan.table, plan.area(range)?);
    let mut passes = test.on(table.pool());
    let (mut first, mut total): (Vec<(Cell, Value)>, u64) = (Vec::new(), 0);
    let mut fail = |piece: Rect, value: Value| {
        total += piece.area();
        first.extend(piece.cells().take(MOST_NAMED).map(|cell| (cell, value)));
        first.sort();
        first.truncate(MOST_NAMED);
    };
    for column in area
        .iter()
        .flat_map(Shape::rects)
        .flat_map(|rect| rect.columns())
    {
        let mut filled = Vec::new();
        for (piece, text) in table.values(column) {
            plan.meter.add(1u32)?;
            filled.push(piece.rows);
            if !passes(Some(text)) {
                fail(piece, Some(text));
            }
        }
        if !passes(None) {
            for rows in column.rows.gaps(filled.into_iter()) {
                fail(Rect { rows, ..column }, None);
            }
        }
    }
    if total == 0 {
        return Ok(());
    }
    let texts = table.pool().texts();
    let found: Vec<String> = first
        .iter()
        .map(|&(cell, value)| format!("{cell} is {}", brief(texts.of(value))))
        .collect();
    let cause = format!("expected {range} {test}, but {}", listed(&found, total));
    Err(EditError::refused(
        cause,
        "if the table is right as it is, change or remove this EXPECT",
    ))
}

fn check_header(plan: &Plan, names: &[TextId]) -> Result<(), EditError> {
    let (mut missing, mut new) = (names.to_vec(), Vec::new());
    for (col, name) in headers(plan.table) {
        if let Some(index) = missing.iter().position(|&other| other == name) {
            missing.remove(index);
        } else {
            new.push((Cell { row: 1, col }, name));
        }
    }
    let texts = plan.table.pool().texts();
    let missing: Vec<String> = missing.iter().map(|&name| brief(texts.get(name))).collect();
    let new: Vec<String> = new
        .iter()
        .map(|&(cell, name)| format!("{} in {cell}", brief(texts.get(name))))
        .collect();
    let lists = [("missing", missing), ("new", new)];
    let lists = lists.iter().filter(|(_, names)| !names.is_empty());
    let lists: Vec<String> = lists
        .map(|(word, names)| format!("{word}: {}", listed(names, names.len() as u64)))
        .collect();
    if lists.is_empty() {
        return Ok(());
    }
    let cause = format!("row 1 is not the expected header; {}", lists.join("; "));
    Err(EditError::refused(
        cause,
        "if a column has only been renamed, RENAME it before this EXPECT",
    ))
}

fn listed(items: &[String], total: u64) -> String {
    let shown = &items[..items.len().min(MOST_NAMED)];
    match total - shown.len() as u64 {
        0 => shown.join(", "),
        more => format!("{} and {} more", shown.join(", "), thousands(more)),
    }
}
