//! `EXPECT`: a step that changes nothing, and is refused unless the table is as it says.
//!
//! This file reads and spells its forms. Most of them are what a checked recipe guards itself with.

mod cells;
mod header;
mod lines;
mod refusal;
mod sums;
mod survey;

pub(crate) use header::{joined_names, name_key};
pub(crate) use sums::Sums;
pub(crate) use survey::{is_missing, number_columns, total_word, widths};

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use super::selection::Selection;
use crate::base::error::Result;
use crate::base::phrase::count;
use crate::syntax::parts::{COLS, CONDITION, RANGE, ROWS, TEST, VALUE};
use crate::syntax::{Arguments, Kind, Lines, Part, Range, Signature, Test, Topic, spell_value};
use crate::table::{Dimension, EditError, Follower, Span, Stranded, TextId, Texts, Value};
use lines::{Amount, Notes, Stray};

const NAMES: Part = Part::Many(&Part::Slot("NAME", Kind::Value));
const NO: Part = Part::Keyword(&["NO"]);
const EITHER: Part = Part::Keyword(&["ROWS", "COLS"]);
const WHICH: Part = Part::Keyword(&["WHERE", "BEFORE", "FROM", "AFTER"]);

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "EXPECT",
        topic: Topic::Values,
        forms: &[
            &[RANGE, TEST],
            &[Part::Keyword(&["SOME"]), RANGE, TEST],
            &[RANGE, Part::Keyword(&["WAS"]), Part::Many(&VALUE)],
            &[Part::Keyword(&["HEADER"]), NAMES],
            &[
                Part::Keyword(&["ROW"]),
                ROWS,
                Part::Keyword(&["HAS", "STARTS"]),
                NAMES,
            ],
            &[Part::Keyword(&["NO", "SOME"]), EITHER, WHICH, CONDITION],
            &[Part::Slot("N", Kind::Number), EITHER, WHICH, CONDITION],
            &[Part::Keyword(&["NOTES", "SUMS"]), WHICH, CONDITION],
            &[
                NO,
                Part::Many(&Part::Keyword(&["NOTES", "HEADERS", "TOTALS", "SUMS"])),
            ],
            &[
                NO,
                Part::Keyword(&["COLS", "NUMBERS"]),
                Part::Keyword(&["BESIDES"]),
                COLS,
            ],
        ],
        options: &[],
        summary: "stop unless a test holds",
        about: "Changes nothing, and is refused unless every cell of the range passes the test, \
                or row 1 holds just these names, in any order. In a recipe it stops next \
                month's file from giving a wrong table. `help guards` has the other forms.",
        example: "EXPECT [Item] != EMPTY",
    },
    read,
};

#[derive(Clone)]
enum Expect {
    Cells(Range, Test),
    /// Some cell passes the first test, or else all pass the second.
    SomeCell(Range, Test, Option<Test>),
    /// What a correction by hand was made to.
    Was(Range, Vec<Value>),
    Header(Vec<TextId>),
    Has(Span, Vec<Value>),
    Starts(Span, Vec<Value>),
    Count(Amount, Dimension, Selection),
    Notes(Notes, Selection),
    Sums(Selection),
    /// With the most values that a note has.
    NoStrays(Vec<Stray>, u32),
    NoColumnsBesides(Lines),
    NoNumbersBesides(Lines),
}

/// `NO` and `ROW` are the letters of columns too, and a number may be a cell's row.
fn read(args: &mut Arguments) -> Result<Edit> {
    let expect = if args.keyword("HEADER")? {
        let names = args.values(1, "at least one name")?;
        Expect::Header(names.into_iter().flatten().collect())
    } else if args.keyword("SOME")? {
        read_some(args)?
    } else if args.keyword("NOTES")? {
        Expect::Notes(Notes::read(args)?, Selection::read(args, Dimension::Row)?)
    } else if args.keyword("SUMS")? {
        Expect::Sums(Selection::read(args, Dimension::Row)?)
    } else if args.keyword("NO")? {
        read_no(args)?
    } else if args.keyword("ROWS")? || args.keyword("ROW")? {
        read_names(args)?
    } else if let Some(number) = args.take_number() {
        match take_dimension(args)? {
            Some(dimension) => read_count(args, Amount::Just(number), dimension)?,
            None => {
                let cell = args.cell_in_row(number)?;
                read_cells(args, cell.into())?
            }
        }
    } else {
        let range = args.range()?;
        read_cells(args, range)?
    };
    Ok(Edit::new(expect))
}

fn take_dimension(args: &mut Arguments) -> Result<Option<Dimension>> {
    Ok(if args.keyword("ROWS")? || args.keyword("ROW")? {
        Some(Dimension::Row)
    } else if args.keyword("COLS")? || args.keyword("COL")? {
        Some(Dimension::Col)
    } else {
        None
    })
}

fn read_cells(args: &mut Arguments, range: Range) -> Result<Expect> {
    Ok(match args.keyword("WAS")? {
        true => Expect::Was(range, args.values(1, "at least one value")?),
        false => Expect::Cells(range, args.test()?),
    })
}

/// The test of the column whose letters were taken for a keyword.
fn read_column(args: &mut Arguments, letters: &str) -> Result<Expect> {
    read_cells(args, Range::parse(letters).unwrap_or(Range::ALL))
}

fn read_count(args: &mut Arguments, amount: Amount, dimension: Dimension) -> Result<Expect> {
    let selection = Selection::read(args, dimension)?;
    Ok(Expect::Count(amount, dimension, selection))
}

fn read_some(args: &mut Arguments) -> Result<Expect> {
    if let Some(dimension) = take_dimension(args)? {
        return read_count(args, Amount::Some, dimension);
    }
    let (range, test) = (args.range()?, args.test()?);
    if !args.keyword("OR")? {
        return Ok(Expect::SomeCell(range, test, None));
    }
    args.expect_keyword("ALL")?;
    Ok(Expect::SomeCell(range, test, Some(args.test()?)))
}

fn read_no(args: &mut Arguments) -> Result<Expect> {
    if let Some(dimension) = take_dimension(args)? {
        if dimension == Dimension::Col && args.keyword("BESIDES")? {
            return Ok(Expect::NoColumnsBesides(args.lines(dimension)?));
        }
        return read_count(args, Amount::Just(0), dimension);
    }
    if args.keyword("NUMBERS")? {
        args.expect_keyword("BESIDES")?;
        return Ok(Expect::NoNumbersBesides(args.lines(Dimension::Col)?));
    }
    let (mut strays, mut width) = (Vec::new(), 1);
    while let Some(stray) = Stray::take(args)? {
        if stray == Stray::Note && args.keyword("WIDTH")? {
            width = args.number("the most values that a note has")?;
        }
        strays.push(stray);
    }
    match strays.is_empty() {
        true => read_column(args, "NO"),
        false => Ok(Expect::NoStrays(strays, width)),
    }
}

fn read_names(args: &mut Arguments) -> Result<Expect> {
    let next = args.peek()?;
    if !next.is_some_and(|word| word.raw.starts_with(|c: char| c.is_ascii_digit())) {
        return read_column(args, "ROW");
    }
    let rows = args.lines(Dimension::Row)?.span();
    let rows = rows.ok_or_else(|| args.missing("rows that are side by side, such as 1:2"))?;
    let form = match args.word("HAS or STARTS")? {
        word if word.is("HAS") || word.is("HAVE") => Expect::Has,
        word if word.is("STARTS") || word.is("START") => Expect::Starts,
        word => return Err(args.expected("HAS or STARTS", word)),
    };
    Ok(form(rows, args.values(1, "at least one name")?))
}

impl Edit {
    /// Whether it is an `EXPECT`. That changes no cell, so rebuilding a table leaves it out.
    #[inline]
    pub(crate) fn is_guard(&self) -> bool {
        self.as_operation::<Expect>().is_some()
    }
}

impl Operation for Expect {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        // That nothing matches is what it is there to judge, and no cause for a warning.
        plan.warnings = None;
        match self {
            Expect::Cells(range, test) => cells::check_all(plan, range, test),
            Expect::SomeCell(range, test, or) => cells::check_some(plan, range, test, or.as_ref()),
            Expect::Was(range, values) => cells::check_was(plan, range, values),
            Expect::Header(names) => header::check_just(plan.table, names),
            Expect::Has(rows, names) => header::check_has(plan.table, *rows, names),
            Expect::Starts(rows, names) => header::check_starts(plan.table, *rows, names),
            Expect::Count(amount, dimension, selection) => {
                lines::check_count(plan, *amount, *dimension, selection)
            }
            Expect::Notes(notes, selection) => lines::check_notes(plan, *notes, selection),
            Expect::Sums(selection) => lines::check_sums(plan, selection),
            Expect::NoStrays(strays, width) => lines::check_strays(plan, strays, *width),
            Expect::NoColumnsBesides(cols) => header::check_besides(plan, cols, false),
            Expect::NoNumbersBesides(cols) => header::check_besides(plan, cols, true),
        }
    }

    fn movement(&self) -> Movement {
        Movement::None
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        match self {
            Expect::Cells(range, _) | Expect::SomeCell(range, ..) => vec![Place::Cells(range)],
            Expect::Was(range, _) => vec![Place::Block(range)],
            Expect::Has(rows, _) | Expect::Starts(rows, _) => vec![Place::Rows(rows)],
            Expect::Count(.., selection)
            | Expect::Notes(_, selection)
            | Expect::Sums(selection) => selection.places(),
            Expect::NoColumnsBesides(cols) | Expect::NoNumbersBesides(cols) => {
                vec![Place::Lines(cols)]
            }
            Expect::Header(_) | Expect::NoStrays(..) => Vec::new(),
        }
    }

    fn follow(&mut self, follower: &Follower) -> Result<(), Stranded> {
        if let Expect::Has(rows, _) | Expect::Starts(rows, _) = self {
            follower.intact(Dimension::Row, *rows)?;
        }
        Place::follow_all(self.places(), follower)
    }

    fn spell(&self, texts: &Texts) -> String {
        let words = |values: &[Value]| {
            let words = values.iter().map(|&value| spell_value(texts.of(value)));
            words.collect::<Vec<_>>().join(" ")
        };
        let rows = |rows: &Span, one: &str, several: &str| match rows.len() {
            1 => format!("ROW {} {one}", rows.first),
            _ => format!("ROWS {}:{} {several}", rows.first, rows.last),
        };
        let form = match self {
            Expect::Cells(range, test) => format!("{range} {test}"),
            Expect::SomeCell(range, test, None) => format!("SOME {range} {test}"),
            Expect::SomeCell(range, test, Some(or)) => format!("SOME {range} {test} OR ALL {or}"),
            Expect::Was(range, values) => format!("{range} WAS {}", words(values)),
            Expect::Header(names) if names.is_empty() => "HEADER EMPTY".into(),
            Expect::Header(names) => {
                let names: Vec<Value> = names.iter().copied().map(Some).collect();
                format!("HEADER {}", words(&names))
            }
            Expect::Has(at, names) => format!("{} {}", rows(at, "HAS", "HAVE"), words(names)),
            Expect::Starts(at, names) => {
                format!("{} {}", rows(at, "STARTS", "START"), words(names))
            }
            Expect::Count(amount, dimension, selection) => {
                let plural = if *amount == Amount::Just(1) { "" } else { "S" };
                let lines = dimension.pick("ROW", "COL");
                format!("{amount} {lines}{plural} {selection}")
            }
            Expect::Notes(notes, selection) => format!("{notes} {selection}"),
            Expect::Sums(selection) => format!("SUMS {selection}"),
            Expect::NoStrays(strays, width) => {
                let words = strays.iter().map(|stray| match stray {
                    Stray::Note if *width != 1 => format!("NOTES WIDTH {width}"),
                    _ => stray.keyword().into(),
                });
                format!("NO {}", words.collect::<Vec<_>>().join(" "))
            }
            Expect::NoColumnsBesides(cols) => format!("NO COLS BESIDES {cols}"),
            Expect::NoNumbersBesides(cols) => format!("NO NUMBERS BESIDES {cols}"),
        };
        format!("EXPECT {form}")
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
            _ => "as expected".into(),
        }
    }
}
