//! `UNPIVOT`: a cross-tab into long form.

use foldhash::HashSet;

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::naming::{BlankParts, column_names};
use super::operation::{Loss, Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::error::Result;
use crate::base::phrase::count;
use crate::base::text::brief;
use crate::syntax::parts::COLS;
use crate::syntax::{
    ArgumentKind, Arguments, Flag, Letters, Lines, Signature, SignaturePart, Topic, spell_name,
};
use crate::table::{
    Cell, Change, Content, Contents, Dimension, EditError, LayoutKeys, Rect, Size, Span, Table,
    Texts, Value,
};
use crate::values::{is_blank, is_numeric, is_year};

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "UNPIVOT",
        topic: Topic::Shape,
        forms: &[&[
            COLS,
            SignaturePart::Keyword(&["AS"]),
            SignaturePart::Many(&SignaturePart::Slot("KEY", ArgumentKind::Text)),
            SignaturePart::Slot("VALUE", ArgumentKind::Text),
        ]],
        options: &[Flag::switch("--keep-empty"), Flag::switch("--once")],
        summary: "columns into rows (long form)",
        about: "Each value in COLS becomes a row: the other columns, its column's header as KEY, \
                and the value. Give a KEY for each header row; merged headers count for every \
                column under them. Empty cells give no row, unless --keep-empty. With --once, \
                a merged value gives one row, and a merged label fills only its outermost column.",
        example: "UNPIVOT [Apr]:[Dec] AS month amount",
    },
    read,
};

fn read(args: &mut Arguments) -> Result<Edit> {
    let cols = args.lines(Dimension::Col)?;
    args.expect_keyword("AS")?;
    let names = args.values(
        2,
        "a name for the column of headers and one for the column of values",
    )?;
    Ok(Edit::new(Unpivot {
        cols,
        names,
        keep_empty: args.has("--keep-empty"),
        is_merged_once: args.has("--once"),
    }))
}

#[derive(Clone)]
pub(crate) struct Unpivot {
    pub(crate) cols: Lines,
    /// One for each header row, and one for the values.
    pub(crate) names: Vec<Value>,
    pub(crate) keep_empty: bool,
    pub(crate) is_merged_once: bool,
}

impl Unpivot {
    pub(crate) fn header_rows(&self) -> Span {
        Span::between(1, self.names.len() as u32 - 1)
    }

    /// The chosen columns below the header.
    fn body(&self, chosen: &[Span], used: Size) -> Vec<Rect> {
        let rows = Span::new(self.header_rows().last + 1, used.rows);
        chosen
            .iter()
            .filter_map(|&cols| Some(Rect { rows: rows?, cols }))
            .collect()
    }

    /// A warning if a row with a label has no value in the chosen columns, and so leaves no trace.
    /// `cells` are those that give a row.
    fn dropped_rows(
        &self,
        table: &Table,
        chosen: &[Span],
        others: &[u32],
        cells: &[Cell],
    ) -> Option<String> {
        let body = Span::new(self.header_rows().last + 1, table.used().rows)?;
        let kept = Span::coalesce(
            cells
                .chunk_by(|a, b| a.row == b.row)
                .map(|row| Span::one(row[0].row)),
        );
        let texts = table.pool().texts();
        let label = |row: u32| {
            let mut labels = others
                .iter()
                .map(|&col| texts.of(table.content(Cell { row, col }).value));
            Some((row, labels.find(|label| !is_blank(label))?))
        };
        // With --once, a row's values may all have been taken in the rows above it.
        let is_empty = |&row: &u32| {
            let rows = Span::one(row);
            chosen
                .iter()
                .all(|&cols| table.first_value(Rect { rows, cols }).is_none())
        };
        let gaps = body.gaps(kept.into_iter()).into_iter().flat_map(Span::iter);
        let mut dropped = gaps.filter(is_empty).filter_map(label);
        let (row, label) = dropped.next()?;
        let (label, cols) = (brief(label), &self.cols);
        Some(match dropped.count() {
            0 => format!(
                "row {row} ({label}) has no value in {cols}, so it is gone; --keep-empty keeps it"
            ),
            more => format!(
                "row {row} ({label}) and {} have no value in {cols}, so they are gone; --keep-empty keeps them",
                count(more, "other")
            ),
        })
    }

    /// A doubt if the header seems to go on below the rows that have a KEY: every label's name is
    /// merged down into the next row, which has words where the last row has figures.
    fn header_doubt(&self, table: &Table, chosen: &[Span], others: &[u32]) -> Option<Doubt> {
        let (row, used) = (self.header_rows().last + 1, table.used());
        if others.is_empty() || row >= used.rows {
            return None;
        }
        let (keys, texts) = (table.keys(Size { rows: row, ..used }), table.pool().texts());
        let reaches_down =
            |&col: &u32| table.joined(keys.of(Cell::header(col)), keys.of(Cell { row, col }));
        let has_figure = |row| {
            let mut values = chosen
                .iter()
                .flat_map(|&cols| table.values(Rect::row(row, cols)));
            values.any(|(_, text)| is_numeric(texts.get(text)) && !is_year(texts.get(text)))
        };
        let doubt = Doubt::new(
            DoubtKind::RowRole,
            format!(
                "row {row} looks like a part of the header, since {} is merged down to it",
                Cell::header(others[0])
            ),
            "after AS, give a name for each header row, and then one for the values",
        );
        let is_header =
            others.iter().all(reaches_down) && !has_figure(row) && has_figure(used.rows);
        is_header.then(|| doubt.guessing("it is taken for data"))
    }

    /// The cells that each give a row, in reading order.
    fn cells(&self, plan: &mut Plan, body: &[Rect]) -> Result<Vec<Cell>, EditError> {
        let table = plan.table;
        let values = || body.iter().flat_map(|&rect| table.values(rect));
        let all: u64 = body.iter().map(|rect| rect.area()).sum();
        let most = u64::from(Size::MAX.rows) - 1;
        let chosen = match self.keep_empty || all <= most {
            true => all,
            false => values().map(|(piece, _)| piece.area()).sum(),
        };
        plan.meter.add(chosen)?;
        if chosen > most {
            let rows = count(chosen + 1, "row");
            return Err(EditError::refused(
                format!("the result would have {rows}, and the limit is 1,048,576"),
                "unpivot fewer columns, or KEEP fewer rows first",
            ));
        }
        let mut cells = Vec::with_capacity(chosen as usize);
        if self.keep_empty {
            cells.extend(body.iter().flat_map(|rect| rect.cells()));
            cells.sort();
        } else if all <= most {
            cells = filled_by_rows(table, body);
        } else {
            values().for_each(|(piece, _)| cells.extend(piece.cells()));
            // They come column by column, which the stable sort only has to merge.
            cells.sort();
        }
        if self.is_merged_once {
            let (keys, mut seen) = (table.keys(table.used()), HashSet::default());
            cells.retain(|&cell| {
                table
                    .group(keys.of(cell))
                    .is_none_or(|group| seen.insert(group))
            });
        }
        Ok(cells)
    }
}

/// The cells with a value, in reading order. The rectangles have the same rows, and are read whole.
fn filled_by_rows(table: &Table, body: &[Rect]) -> Vec<Cell> {
    let Some(rows) = body.first().map(|rect| rect.rows) else {
        return Vec::new();
    };
    let cols = body.iter().flat_map(|rect| rect.cols.iter());
    let columns: Vec<_> = cols.clone().zip(table.block(cols, rows)).collect();
    let mut cells = Vec::with_capacity(columns.len() * rows.len() as usize);
    for (index, row) in rows.iter().enumerate() {
        let filled = columns.iter().filter(|(_, it)| it[index].value.is_some());
        cells.extend(filled.map(|&(col, _)| Cell { row, col }));
    }
    cells
}

impl Operation for Unpivot {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        let (table, used) = (plan.table, plan.table.used());
        let chosen = Span::union(self.cols.resolve(table, Letters::Doubted)?);
        if chosen.first().is_none_or(|cols| cols.first > used.cols) {
            let cause = format!(
                "{} has no column in use, so no row would be left",
                self.cols
            );
            return Err(EditError::refused(
                cause,
                "a column's name goes in brackets, as in [Apr]:",
            ));
        }
        let others: Vec<u32> = Span::between(1, used.cols)
            .without(&chosen)
            .into_iter()
            .flat_map(Span::iter)
            .collect();
        let cells = self.cells(plan, &self.body(&chosen, used))?;
        plan.warn(|| self.dropped_rows(table, &chosen, &others, &cells));
        plan.doubt(|| self.header_doubt(table, &chosen, &others));
        let size = Size {
            rows: cells.len() as u32 + 1,
            cols: (others.len() + self.names.len()) as u32,
        };
        let mut header = column_names(
            table,
            self.header_rows(),
            others.iter().copied(),
            BlankParts::LeftOut,
        )?;
        header.extend(self.names.iter().map(|&name| (name.into(), None)));

        // Row 1 and the other columns stay the lines that they were. Every other line is new.
        plan.grow_to(size.corner())?;
        EditError::check_cells(u64::from(size.rows) * u64::from(size.cols))?;
        plan.push(Change::ClearRows(Span::one(1)));
        plan.delete(
            Dimension::Row,
            Span::new(2, used.rows).into_iter().collect(),
        );
        plan.delete(Dimension::Col, chosen);
        plan.insert(
            Dimension::Col,
            others.len() as u32 + 1,
            self.names.len() as u32,
        )?;
        let keys = table.keys(used);
        plan.insert_for(
            Dimension::Row,
            2,
            cells.iter().map(|&cell| keys.of(cell)).collect(),
        )?;
        plan.changes
            .extend(Change::write_row(Cell { row: 1, col: 1 }, header));
        if let Some(rows) = Span::new(2, size.rows) {
            let long = LongForm {
                table: table.clone(),
                keys,
                cells,
                others,
                depth: self.header_rows().len(),
                is_merged_once: self.is_merged_once,
            };
            plan.push(Change::Write(
                Rect {
                    rows,
                    cols: Span::between(1, size.cols),
                }
                .into(),
                Box::new(long),
            ));
        }
        Ok(())
    }

    fn movement(&self) -> Movement {
        Movement::ByContent
    }

    fn loss(&self) -> Loss {
        Loss::Nothing
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        vec![Place::Lines(&mut self.cols)]
    }

    fn spell(&self, texts: &Texts) -> String {
        let names: Vec<_> = self
            .names
            .iter()
            .map(|&name| spell_name(texts.of(name)))
            .collect();
        format!(
            "UNPIVOT {} AS {}{}{}",
            self.cols,
            names.join(" "),
            if self.keep_empty { " --keep-empty" } else { "" },
            if self.is_merged_once { " --once" } else { "" }
        )
    }

    fn answer(&self, effect: &Effect) -> String {
        let chosen = Span::union(
            self.cols
                .resolve(&effect.before, Letters::AsTyped)
                .unwrap_or_default(),
        );
        let cells: u64 = self
            .body(&chosen, effect.before.used())
            .into_iter()
            .map(Rect::area)
            .sum();
        let rows = u64::from(effect.inserted(Dimension::Row));
        let left_out = match cells.saturating_sub(rows) {
            0 => String::new(),
            empty => format!(
                "; left out {}, which --keep-empty keeps",
                count(empty, "empty cell")
            ),
        };
        let cols = count(chosen.iter().map(|cols| cols.len()).sum::<u32>(), "column");
        format!(
            "turned {cols} into {} below the header{left_out}",
            count(rows, "row")
        )
    }
}

/// The new table below its header: the other columns, then the keys, then the values.
struct LongForm {
    table: Table,
    keys: LayoutKeys,
    /// For each new row, the cell of its value.
    cells: Vec<Cell>,
    others: Vec<u32>,
    /// How many header rows there were.
    depth: u32,
    is_merged_once: bool,
}

impl LongForm {
    /// The cell that a new column takes its content from, in the row made for `cell`.
    fn origin(&self, col: u32, cell: Cell) -> Cell {
        let key = (col as usize).saturating_sub(self.others.len()) as u32;
        match self.others.get(col as usize - 1) {
            Some(&col) => Cell { col, ..cell },
            None if key <= self.depth => Cell { row: key, ..cell },
            None => cell,
        }
    }

    /// Whether a new column would say the label of the one before it again, because the two were merged.
    fn repeats_a_label(&self, col: u32, cell: Cell) -> bool {
        let first_key = self.others.len() as u32 + 1;
        let key = |col| self.keys.of(self.origin(col, cell));
        col > 1
            && col != first_key
            && col < first_key + self.depth
            && self.table.joined(key(col), key(col - 1))
    }
}

impl Contents for LongForm {
    fn column(&self, col: u32, _: Span) -> Vec<Content> {
        let mut contents: Vec<Content> =
            match self.others.get(col as usize - 1).zip(self.cells.last()) {
                Some((&other, last)) => {
                    let contents = self.table.column(other, Span::between(1, last.row));
                    self.cells
                        .iter()
                        .map(|cell| contents[cell.row as usize - 1])
                        .collect()
                }
                None if col <= self.others.len() as u32 + self.depth => {
                    let row = col - self.others.len() as u32;
                    let cols = 1..=self.table.used().cols;
                    let names =
                        Vec::from_iter(cols.map(|col| self.table.content(Cell { row, col })));
                    let name = |cell: &Cell| names.get(cell.col as usize - 1).copied();
                    self.cells
                        .iter()
                        .map(|cell| name(cell).unwrap_or_default())
                        .collect()
                }
                None => self
                    .cells
                    .iter()
                    .map(|&cell| self.table.content_of(self.keys.of(cell)))
                    .collect(),
            };
        if self.is_merged_once {
            for (content, &cell) in contents.iter_mut().zip(&self.cells) {
                if self.repeats_a_label(col, cell) {
                    *content = Content::default();
                }
            }
        }
        contents
    }

    fn source(&self, cell: Cell) -> Option<Cell> {
        Some(self.origin(cell.col, self.cells[cell.row as usize - 2]))
    }
}
