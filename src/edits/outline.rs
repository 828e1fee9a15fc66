//! `OUTLINE`: turn the indents of a column of labels into columns.

use foldhash::HashSet;

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Loss, Operation};
use super::place::Place;
use super::plan::Plan;
use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::error::{Error, Result};
use crate::base::phrase::count;
use crate::base::text::brief;
use crate::nesting::{LevelMarks, Node, move_under, nest, without_indent};
use crate::syntax::parts::{COLUMN, Many, NAME};
use crate::syntax::{ArgumentKind, Arguments, Flag, Line, Lines, Signature, Topic, spell_name};
use crate::table::{
    Cell, Change, Content, Contents, Dimension, EditError, Rect, Span, Table, Texts, Value,
};
use crate::values::trim;

const SIGNS: &[&str] = &["bold", "headings", "dashes"];

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "OUTLINE",
        topic: Topic::Shape,
        forms: &[&[COLUMN, Many(&NAME)]],
        options: &[
            Flag::with("--by", "SIGN", ArgumentKind::OneOf(SIGNS)),
            Flag::with("--parent", "LABEL", ArgumentKind::Value),
            Flag::with("--subtotal", "LABEL", ArgumentKind::Value),
            Flag::with("--top", "LABEL", ArgumentKind::Value),
            Flag::with("--under", "ROWS=N", ArgumentKind::Text),
            Flag::with("--slack", "N", ArgumentKind::Number),
            Flag::with("--header", "N", ArgumentKind::Number),
            Flag::switch("--marks"),
            Flag::switch("--leaves"),
        ],
        summary: "indents into columns",
        about: "A row's parent is the nearest row above it with a smaller indent, by style or by \
                leading spaces and dots. COLUMN becomes one column for each NAME: a row's \
                ancestors, then its own label. A parent with nothing but its label is deleted, and \
                with --leaves every parent is. --by bold, headings or dashes makes those count too. \
                A --parent row is a parent as a bold one is, a --subtotal row ends its group, and a \
                --top row is in no group. --under 7:9=4 puts rows 7:9 directly under row 4 whatever \
                the signs say, and --under 7=top under no row. Indents within --slack spaces are the same. --header \
                says how many rows the header has, and --marks drops footnote marks.",
        example: "OUTLINE [Item] group item",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    let column = args.line(Dimension::Col)?;
    let names = args.values(1, "a name for each level")?;
    let by: Vec<String> = args
        .option_values("--by")
        .map(|it| it.to_lowercase())
        .collect();
    if let Some(sign) = by.iter().find(|sign| !SIGNS.contains(&sign.as_str())) {
        let cause = format!("--by takes bold, headings or dashes, not {}", brief(sign));
        return Err(Error::new(cause).with_hint("for several, repeat it: --by bold --by dashes"));
    }
    let is_by = |sign: &str| by.iter().any(|it| it == sign);
    let labels = |option| args.option_values(option).map(Into::into).collect();
    let number = |option: &str, least: u32| {
        args.option(option, |text| {
            let number = text.parse().ok().filter(|it| (least..=1000).contains(it));
            number
                .ok_or_else(|| Error::new(format!("{option} takes a number from {least} to 1000")))
        })
    };
    let exceptions = args
        .option_values("--under")
        .map(|it| Exception::parse(&it));
    Ok(Edit::new(Outline {
        column,
        names,
        signs: LevelMarks {
            bold: is_by("bold"),
            headings: is_by("headings"),
            dashes: is_by("dashes"),
            slack: number("--slack", 0)?.unwrap_or(0),
            parents: labels("--parent"),
            subtotals: labels("--subtotal"),
            tops: labels("--top"),
        },
        exceptions: exceptions.collect::<Result<_>>()?,
        header_rows: number("--header", 1)?.unwrap_or(1),
        drops_marks: args.has("--marks"),
        keeps_leaves_only: args.has("--leaves"),
    }))
}

#[derive(Clone)]
pub(crate) struct Outline {
    pub(crate) column: Line,
    /// One for each level.
    pub(crate) names: Vec<Value>,
    pub(crate) signs: LevelMarks,
    pub(crate) exceptions: Vec<Exception>,
    pub(crate) header_rows: u32,
    pub(crate) drops_marks: bool,
    pub(crate) keeps_leaves_only: bool,
}

/// Rows that are directly under one other row, or under none, whatever the signs say.
#[derive(Clone)]
pub(crate) struct Exception {
    pub(crate) rows: Lines,
    pub(crate) parent: Option<Lines>,
}

impl Exception {
    fn parse(text: &str) -> Result<Exception> {
        let rows = |text| Lines::parse(Dimension::Row, text).filter(|it| it.fixed().is_some());
        let exception = text.split_once('=').and_then(|(listed, parent)| {
            let parent = match parent.eq_ignore_ascii_case("top") {
                true => None,
                false => Some(rows(parent).filter(|it| it.count() == 1 && !it.has_span())?),
            };
            let rows = rows(listed)?;
            Some(Exception { rows, parent })
        });
        exception.ok_or_else(|| {
            Error::new(format!("--under cannot take {}", brief(text))).with_hint(
                "--under 7:9=4 puts rows 7:9 under row 4, and --under 7=top under no row",
            )
        })
    }
}

impl Outline {
    fn nodes(&self, table: &Table, col: u32) -> Result<Vec<Node>, EditError> {
        let body = Span::new(self.header_rows + 1, table.used().rows);
        let mut nodes = body.map_or(Vec::new(), |rows| nest(table, col, rows, &self.signs));
        let spans = |lines: &Lines| lines.fixed().unwrap_or_default();
        let mut moves = Vec::new();
        for Exception { rows, parent } in &self.exceptions {
            let parent = parent.iter().flat_map(spans).next().map(|it| it.first);
            moves.extend(spans(rows).into_iter().map(|rows| (rows, parent)));
        }
        move_under(table, &mut nodes, &moves).map_err(|row| {
            EditError::refused(
                format!("row {row} has no label in this column, or would be under itself"),
                "--under 7:9=4 puts rows 7:9 under row 4",
            )
        })?;
        Ok(nodes)
    }

    /// Refuses a row that is too deep for the names, and a `--parent` that no row has: its rows
    /// would go to the parent above.
    fn check(&self, table: &Table, nodes: &[Node]) -> Result<(), EditError> {
        let name = |node: &Node| node.label.name(table, &self.signs);
        let levels = levels(nodes) as usize;
        if let Some(deepest) = nodes
            .iter()
            .find(|it| it.depth as usize >= self.names.len())
        {
            let cause = format!(
                "the labels have {}, but OUTLINE has {}: {} {} is at level {}",
                count(levels, "level"),
                count(self.names.len(), "name"),
                deepest.label.cell,
                brief(&name(deepest)),
                deepest.depth + 1
            );
            return Err(EditError::refused(cause, "give it a name for each level"));
        }
        if !self.signs.parents.is_empty() {
            let found: HashSet<String> = nodes.iter().map(name).collect();
            if let Some(parent) = self
                .signs
                .parents
                .iter()
                .find(|it| !found.contains(&*trim(it)))
            {
                let cause = format!(
                    "no row has the label {}, which --parent names",
                    brief(parent)
                );
                return Err(EditError::refused(
                    cause,
                    "spell it as the row does, or leave it out",
                ));
            }
        }
        Ok(())
    }

    /// The label as the new columns have it. One that loses nothing keeps its type.
    fn content(&self, table: &Table, node: &Node) -> Result<Content, EditError> {
        let (label, pool) = (&node.label, table.pool());
        let text = match self.drops_marks {
            true => label.name(table, &self.signs),
            false => without_indent(pool.texts().get(label.text), &self.signs)
                .1
                .into(),
        };
        if text == pool.texts().get(label.text) {
            return Ok(table.content(label.cell));
        }
        Ok(pool.intern(&text)?.into())
    }
}

fn levels(nodes: &[Node]) -> u32 {
    nodes.iter().map(|node| node.depth + 1).max().unwrap_or(1)
}

impl Operation for Outline {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        let (table, col) = (plan.table, plan.column(&self.column)?);
        let (used, width) = (table.used(), self.names.len() as u32);
        plan.meter.add(u64::from(used.rows) * u64::from(width))?;
        let nodes = self.nodes(table, col)?;
        self.check(table, &nodes)?;
        plan.doubt(|| {
            let column = self.column.spell(Dimension::Col);
            let is_flat = levels(&nodes) == 1 && width > 1;
            is_flat.then(|| {
                let cause = format!("no label in {column} is indented under another");
                let remedy = "say with --by what shows the levels, as `help outline` explains, or give one name";
                Doubt::new(DoubtKind::FlatOutline, cause, remedy).guessing("all are at one level")
            })
        });

        let last_col = used.cols.max(col) + width;
        plan.grow_to(Cell::header(last_col))?;
        plan.insert(Dimension::Col, col, width)?;
        plan.write_row(Cell::header(col), &self.names, Some(Cell::header(col)));

        let is_dropped = |node: &&Node| {
            node.has_children && (self.keeps_leaves_only || node.label.is_only_value)
        };
        let dropped = nodes
            .iter()
            .filter(is_dropped)
            .map(|node| Span::one(node.row))
            .collect();
        if let Some((first, last)) = nodes.first().zip(nodes.last()) {
            let area = Rect {
                rows: Span::between(first.row, last.row),
                cols: Span::between(col, col + width - 1),
            };
            let contents = nodes.iter().map(|node| self.content(table, node));
            let contents = contents.collect::<Result<_, _>>()?;
            plan.push(Change::Write(
                area.into(),
                Box::new(Paths {
                    col,
                    nodes,
                    contents,
                }),
            ));
        }
        plan.delete(Dimension::Col, vec![Span::one(col + width)]);
        plan.delete(Dimension::Row, dropped);
        Ok(())
    }

    fn loss(&self) -> Loss {
        match self.keeps_leaves_only {
            true => Loss::Unmoved,
            false => Loss::Nothing,
        }
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        let mut places = vec![Place::Column(&mut self.column)];
        for Exception { rows, parent } in &mut self.exceptions {
            places.extend([rows].into_iter().chain(parent).map(Place::Lines));
        }
        places
    }

    fn spell(&self, texts: &Texts) -> String {
        let signs = &self.signs;
        let mut line = format!("OUTLINE {}", self.column.spell(Dimension::Col));
        for &name in &self.names {
            line += &format!(" {}", spell_name(texts.of(name)));
        }
        for (sign, counts) in SIGNS.iter().zip([signs.bold, signs.headings, signs.dashes]) {
            if counts {
                line += &format!(" --by {sign}");
            }
        }
        for (option, labels) in [
            ("--parent", &signs.parents),
            ("--subtotal", &signs.subtotals),
            ("--top", &signs.tops),
        ] {
            for label in labels {
                line += &format!(" {option} {}", spell_name(label));
            }
        }
        for Exception { rows, parent } in &self.exceptions {
            let parent = parent.as_ref().map_or("top".into(), Lines::to_string);
            line += &format!(" --under {rows}={parent}");
        }
        if signs.slack > 0 {
            line += &format!(" --slack {}", signs.slack);
        }
        if self.header_rows > 1 {
            line += &format!(" --header {}", self.header_rows);
        }
        line += if self.drops_marks { " --marks" } else { "" };
        line + if self.keeps_leaves_only {
            " --leaves"
        } else {
            ""
        }
    }

    fn answer(&self, effect: &Effect) -> String {
        let before = &effect.before;
        let col = effect.column(&self.column);
        let parents = match effect.deleted(Dimension::Row) {
            0 => String::new(),
            rows if self.keeps_leaves_only => {
                format!(", and deleted {}", count(rows, "parent row"))
            }
            rows => format!(
                ", and deleted {} with only a label",
                count(rows, "parent row")
            ),
        };
        format!(
            "turned {} of column {} into {}{parents}",
            count(
                levels(&self.nodes(before, col).unwrap_or_default()),
                "level"
            ),
            Dimension::Col.label(col),
            count(self.names.len(), "column")
        )
    }
}

/// The new columns: for each row, its ancestors from the outermost, and then its own label.
struct Paths {
    /// The first of them.
    col: u32,
    nodes: Vec<Node>,
    /// The label of each node.
    contents: Vec<Content>,
}

impl Paths {
    /// The index of the node whose label this cell of the new columns has.
    fn node(&self, cell: Cell) -> Option<usize> {
        let level = cell.col - self.col;
        let mut index = self
            .nodes
            .binary_search_by_key(&cell.row, |node| node.row)
            .ok()?;
        while self.nodes[index].depth > level {
            index = self.nodes[index].parent?;
        }
        (self.nodes[index].depth == level).then_some(index)
    }
}

impl Contents for Paths {
    fn column(&self, col: u32, rows: Span) -> Vec<Content> {
        let nodes = rows.iter().map(|row| self.node(Cell { row, col }));
        nodes
            .map(|node| node.map_or(Content::default(), |it| self.contents[it]))
            .collect()
    }

    fn source(&self, cell: Cell) -> Option<Cell> {
        Some(self.nodes[self.node(cell)?].label.cell)
    }
}
