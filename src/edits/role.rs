//! `ROLE`: say what rows or columns are for, where cellog reads the sheet otherwise.

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Loss, Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use crate::base::error::Result;
use crate::syntax::parts::{COLS, Keyword, RANGE, ROW, ROWS};
use crate::syntax::{Arguments, Letters, Lines, Range, Signature, Topic};
use crate::table::{Change, Dimension, EditError, LineRole, Span, Statement, Texts};

const ROW_ROLES: &[(&str, LineRole)] = &[
    ("title", LineRole::Title),
    ("header", LineRole::Header),
    ("data", LineRole::Data),
    ("heading", LineRole::Heading),
    ("total", LineRole::Total),
    ("note", LineRole::Note),
];
const COLUMN_ROLES: &[(&str, LineRole)] = &[
    ("label", LineRole::Label),
    ("figure", LineRole::Figure),
    ("total", LineRole::Total),
    ("note", LineRole::Note),
];

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "ROLE",
        topic: Topic::Shape,
        forms: &[
            &[
                Keyword(&["ROW"]),
                ROWS,
                Keyword(&["title", "header", "data", "heading", "total", "note", "top"]),
            ],
            &[Keyword(&["ROW"]), ROWS, Keyword(&["under"]), ROW],
            &[
                Keyword(&["COL"]),
                COLS,
                Keyword(&["label", "figure", "total", "note"]),
            ],
            &[RANGE, Keyword(&["table"])],
        ],
        options: &[],
        summary: "correct how the sheet is read",
        about: "Says what these rows or columns are, that rows are nested directly under another \
                or at the top, or that a range is the table. It changes no cell. `reading`, \
                `tables`, `sums`, `offers` and `tidy` obey it, and read the rest of the sheet in \
                its light. Of two that name the same line, the later stands.",
        example: "ROLE ROW 4 total",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    let is_of = |args: &mut Arguments, words: &[&str]| -> Result<bool> {
        Ok((args.peek()?).is_some_and(|word| words.iter().any(|it| word.is(it))))
    };
    if !is_of(args, &["ROW", "ROWS", "COL", "COLS", "COLUMN", "COLUMNS"])? {
        let range = args.range()?;
        args.expect_keyword("table")?;
        return Ok(Edit::new(Role::Table(range)));
    }
    let dimension = args.dimension()?;
    let lines = args.lines(dimension)?;
    let what = dimension.pick(
        "title, header, data, heading, total, note, top, or under and a row",
        "label, figure, total or note",
    );
    let word = args.word(what)?;
    let mut roles = dimension.pick(ROW_ROLES, COLUMN_ROLES).iter();
    Ok(Edit::new(match roles.find(|(name, _)| word.is(name)) {
        Some(&(_, role)) => Role::Lines(lines, role),
        None if dimension == Dimension::Row && word.is("top") => Role::Under(lines, None),
        None if dimension == Dimension::Row && word.is("under") => {
            let parent = Span::one(args.number("the row that they are under")?);
            Role::Under(lines, Some(Lines::of(Dimension::Row, parent)))
        }
        None => return Err(args.expected(what, word)),
    }))
}

#[derive(Clone)]
pub(crate) enum Role {
    Lines(Lines, LineRole),
    /// The second is one row.
    Under(Lines, Option<Lines>),
    Table(Range),
}

/// The lines must be in use, since a role for any other would do nothing.
fn resolve(lines: &Lines, plan: &Plan) -> Result<Vec<Span>, EditError> {
    let spans = Span::union(lines.resolve(plan.table, Letters::Doubted)?);
    let (used, noun) = (plan.table.used(), lines.dimension().noun());
    match spans.first() {
        Some(span) if (1..=used.along(lines.dimension())).contains(&span.first) => Ok(spans),
        _ => Err(EditError::refused(
            format!("{noun} {lines} is outside the part of the table that is in use ({used})"),
            "`reading` shows the rows and columns with their roles",
        )),
    }
}

impl Operation for Role {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        let statement = match self {
            Role::Lines(lines, role) => {
                Statement::Lines(lines.dimension(), resolve(lines, plan)?, *role)
            }
            Role::Under(rows, parent) => {
                let rows = resolve(rows, plan)?;
                let parent = parent.as_ref().map(|row| resolve(row, plan)).transpose()?;
                let parent = parent.map(|spans| spans[0].first);
                if let Some(row) = parent.filter(|&row| rows.iter().any(|it| it.contains(row))) {
                    let cause = format!("row {row} cannot be under itself");
                    return Err(EditError::refused(cause, "leave it out of the rows"));
                }
                Statement::Under(rows, parent)
            }
            Role::Table(range) => match plan.area(range)?.as_ref().map(|area| area.rects()) {
                Some(&[area]) if area.rows.len() > 1 => Statement::Table(area),
                _ => {
                    let cause = format!("{range} is not one rectangle of two or more rows");
                    let hint = "give the table from its header to its last row, as in A4:F20";
                    return Err(EditError::refused(cause, hint));
                }
            },
        };
        plan.push(Change::State(statement));
        Ok(())
    }

    fn movement(&self) -> Movement {
        Movement::None
    }

    fn loss(&self) -> Loss {
        Loss::Nothing
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        match self {
            Role::Lines(lines, _) | Role::Under(lines, None) => vec![Place::Lines(lines)],
            Role::Under(rows, Some(parent)) => vec![Place::Lines(rows), Place::Lines(parent)],
            Role::Table(range) => vec![Place::Cells(range)],
        }
    }

    fn spell(&self, _: &Texts) -> String {
        match self {
            Role::Lines(lines, role) => {
                let noun = lines.dimension().pick("ROW", "COL");
                format!("ROLE {noun} {lines} {}", name(*role))
            }
            Role::Under(rows, Some(parent)) => format!("ROLE ROW {rows} under {parent}"),
            Role::Under(rows, None) => format!("ROLE ROW {rows} top"),
            Role::Table(range) => format!("ROLE {range} table"),
        }
    }

    fn answer(&self, _: &Effect) -> String {
        let subject = |lines: &Lines| match lines.count() > 1 || lines.has_span() {
            true => format!("{}s {lines} are", lines.dimension().noun()),
            false => format!("{} {lines} is", lines.dimension().noun()),
        };
        let said = match self {
            Role::Lines(lines, role) => format!("{} read as {}", subject(lines), name(*role)),
            Role::Under(rows, Some(parent)) => format!("{} under row {parent}", subject(rows)),
            Role::Under(rows, None) => format!("{} under no other row", subject(rows)),
            Role::Table(range) => format!("{range} is read as the table"),
        };
        format!("{said} from now on; `reading` shows what follows from that")
    }
}

fn name(role: LineRole) -> &'static str {
    let mut roles = ROW_ROLES.iter().chain(COLUMN_ROLES);
    roles.find(|it| it.1 == role).map_or("", |it| it.0)
}
