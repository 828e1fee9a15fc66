//! All that cellog asks of `ironcalc_base`.
//!
//! Its model works out every formula that it has, each time. So it holds only values, and is given
//! formulas for just the cells that are wanted, for just that moment.

use std::collections::HashMap as PlainMap;
use std::sync::Arc;

use foldhash::HashMap;
use ironcalc_base::Model;
use ironcalc_base::expressions::parser::static_analysis::{
    StaticResult, add_implicit_intersection,
};
use ironcalc_base::expressions::parser::{Node, Parser, new_parser_english};
use ironcalc_base::expressions::token::{Error, get_error_by_english_name};
use ironcalc_base::expressions::types::CellReferenceRC;
use ironcalc_base::types::{ArrayKind, Cell as Slot, FormulaValue, Row, SpillValue, Workbook};

use super::book::{BookAddress, FormulaBook};
use super::ranges::{Ends, Filled, Ranges, shortened};
use super::template::{Template, sheet_name};
use super::value::Scalar;
use crate::table::{Cell, Rect, Span};

pub(super) struct Engine {
    model: Model<'static>,
    /// The index of each text in the model's list.
    texts: HashMap<Arc<str>, i32>,
    /// The index of each formula in the list of its sheet, by the address of its tree and its ends.
    formulas: HashMap<(usize, Ends), i32>,
    /// For each sheet, the last row and the last column that have had a cell.
    corners: Vec<Cell>,
}

/// A formula that the engine has read.
pub(super) struct Compiled {
    tree: Arc<Node>,
    ranges: Ranges,
}

pub(super) struct Compiler(Parser<'static>);

/// A formula to work out, at the first of its cells.
pub(super) struct Task<'a> {
    pub(super) place: BookAddress,
    pub(super) formula: &'a Compiled,
    /// For an array: its cells, and whether it takes as many as its result needs.
    pub(super) array: Option<(Rect, bool)>,
    /// Whether it may name cells by a text. `#REF!` then may only mean that the engine lacks a name.
    pub(super) is_roving: bool,
}

impl Task<'_> {
    pub(super) fn places(&self) -> impl Iterator<Item = BookAddress> + use<> {
        let (sheet, cells) = (
            self.place.sheet,
            self.array
                .map_or(self.place.cell.into(), |(cells, _)| cells),
        );
        cells.cells().map(move |cell| BookAddress { sheet, cell })
    }
}

impl Compiler {
    pub(super) fn new(sheets: usize) -> Compiler {
        Compiler(new_parser_english(
            (0..sheets).map(sheet_name).collect(),
            Vec::new(),
            PlainMap::new(),
        ))
    }

    /// `None` if the engine cannot read it, or lacks one of its functions.
    pub(super) fn compile(&mut self, template: &Template, is_array: bool) -> Option<Compiled> {
        let (sheet, row, column) = position(template.at);
        let at = CellReferenceRC {
            sheet: sheet_name(sheet),
            row,
            column,
        };
        let mut is_known = |name: &String| {
            !matches!(
                self.0.parse(&format!("{name}()"), &at),
                Node::NamedFunctionKind { .. }
            )
        };
        if template.is_beyond_engine || !template.functions.iter().all(&mut is_known) {
            return None;
        }
        // Without the brackets, it would stop at the first word that does not fit, and say nothing.
        let mut tree = self.0.parse(&format!("({})", template.text), &at);
        if !is_array {
            add_implicit_intersection(&mut tree, true);
        }
        (!matches!(tree, Node::ParseErrorKind { .. })).then(|| Compiled {
            ranges: Ranges::of(&mut tree),
            tree: tree.into(),
        })
    }
}

impl Engine {
    pub(super) fn new(book: &FormulaBook) -> Option<Engine> {
        let mut workbook = Model::new_empty("", "en", "UTC", "en").ok()?.workbook;
        let blank = workbook.worksheets.pop()?;
        for (index, sheet) in book.sheets.iter().enumerate() {
            let mut new = blank.clone();
            (new.name, new.sheet_id) = (sheet.name.clone(), index as u32 + 1);
            new.rows.extend(sheet.hidden_rows.iter().map(|&row| Row {
                r: row as i32,
                height: 0.0,
                custom_format: false,
                custom_height: false,
                s: 0,
                hidden: true,
            }));
            workbook.worksheets.push(new);
        }
        let corners = vec![Cell { row: 1, col: 1 }; book.sheets.len()];
        let mut engine = Engine::of(workbook, HashMap::default(), corners)?;
        for (sheet, cells) in book.sheets.iter().map(|sheet| &sheet.cells).enumerate() {
            for stored in cells {
                engine.set(
                    BookAddress {
                        sheet,
                        cell: stored.cell,
                    },
                    &stored.value,
                );
            }
        }
        Some(engine)
    }

    fn of(workbook: Workbook, texts: HashMap<Arc<str>, i32>, corners: Vec<Cell>) -> Option<Engine> {
        Some(Engine {
            model: Model::from_workbook(workbook, "en").ok()?,
            texts,
            formulas: HashMap::default(),
            corners,
        })
    }

    /// Another with the same values. This one must not have been given a formula yet.
    pub(super) fn twin(&self) -> Option<Engine> {
        Engine::of(
            self.model.workbook.clone(),
            self.texts.clone(),
            self.corners.clone(),
        )
    }

    pub(super) fn get(&self, place: BookAddress) -> Scalar {
        self.result(place)
            .unwrap_or_else(|| Scalar::Error("#VALUE!".into()))
    }

    pub(super) fn set(&mut self, place: BookAddress, value: &Scalar) {
        let slot = match value {
            Scalar::Empty => None,
            &Scalar::Number(v) => Some(Slot::NumberCell { v, s: 0 }),
            &Scalar::Boolean(v) => Some(Slot::BooleanCell { v, s: 0 }),
            Scalar::Error(name) => Some(Slot::ErrorCell {
                ei: get_error_by_english_name(name).unwrap_or(Error::VALUE),
                s: 0,
            }),
            Scalar::Text(text) => {
                let list = &mut self.model.workbook.shared_strings;
                let si = *self.texts.entry(text.clone()).or_insert_with(|| {
                    list.push(text.to_string());
                    list.len() as i32 - 1
                });
                Some(Slot::SharedString { si, s: 0 })
            }
        };
        self.put(place, slot);
    }

    /// The result for each cell of each task, or `None` where the engine has given up. Its values are
    /// afterwards what they were before.
    pub(super) fn work_out(&mut self, tasks: &[Task]) -> Vec<(BookAddress, Option<Scalar>)> {
        if tasks.is_empty() {
            return Vec::new();
        }
        // A formula's cell counts as filled for the ends of ranges, also if it has no result yet.
        let mut old = Vec::new();
        for place in tasks.iter().flat_map(Task::places) {
            old.push((place, self.put(place, Some(Slot::EmptyCell { s: 0 }))));
        }
        let ends = |task: &Task| task.formula.ranges.ends(task.place.cell, self);
        let ends: Vec<Option<Ends>> = tasks.iter().map(ends).collect();
        for (task, ends) in tasks.iter().zip(&ends) {
            let f = self.index_of(task, ends.clone().unwrap_or_default());
            let (s, v) = (0, FormulaValue::Unevaluated);
            let (_, row, column) = position(task.place);
            for place in task.places() {
                let slot = match task.array {
                    None => Some(Slot::CellFormula { f, s, v: v.clone() }),
                    Some((cells, can_spill)) if place == task.place => {
                        let (kind, r) = match can_spill {
                            true => (ArrayKind::Dynamic, (1, 1)),
                            false => (
                                ArrayKind::Cse,
                                (cells.cols.len() as i32, cells.rows.len() as i32),
                            ),
                        };
                        Some(Slot::ArrayFormula {
                            f,
                            s,
                            r,
                            kind,
                            v: v.clone(),
                        })
                    }
                    Some((_, true)) => None,
                    Some((_, false)) => Some(Slot::SpillCell {
                        s,
                        a: (row, column),
                        v: SpillValue::Number(0.0),
                    }),
                };
                self.put(place, slot);
            }
        }
        self.model.evaluate();
        let mut results = Vec::with_capacity(old.len());
        for (task, ends) in tasks.iter().zip(&ends) {
            let filled = task.array.and_then(|_| self.cells_filled_from(task.place));
            let fits = filled == task.array.map(|(cells, _)| cells);
            let is_lost = |result: &Scalar| {
                task.is_roving && matches!(result, Scalar::Error(name) if &**name == "#REF!")
            };
            let result = |place| {
                self.result(place)
                    .filter(|result| fits && ends.is_some() && !is_lost(result))
            };
            results.extend(task.places().map(|place| (place, result(place))));
            for cell in filled.into_iter().filter(|_| !fits).flat_map(Rect::cells) {
                self.put(BookAddress { cell, ..task.place }, None);
            }
        }
        for (place, slot) in old.into_iter().rev() {
            self.put(place, slot);
        }
        results
    }

    fn index_of(&mut self, task: &Task, ends: Ends) -> i32 {
        let (model, sheet, tree) = (&mut self.model, task.place.sheet, &task.formula.tree);
        *self
            .formulas
            .entry((Arc::as_ptr(tree).addr(), ends))
            .or_insert_with_key(|(_, ends)| {
                let tree = match ends.iter().any(Option::is_some) {
                    true => shortened(tree, ends).into(),
                    false => tree.clone(),
                };
                // The engine skips a sheet whose list of formula texts is empty, so add a blank one.
                model.workbook.worksheets[sheet]
                    .shared_formulas
                    .push(String::new());
                model.parsed_formulas[sheet].push((tree, StaticResult::Scalar));
                model.parsed_formulas[sheet].len() as i32 - 1
            })
    }

    fn cells_filled_from(&self, place: BookAddress) -> Option<Rect> {
        let (sheet, row, column) = position(place);
        let Slot::ArrayFormula {
            r: (width, height), ..
        } = *self.model.workbook.worksheets[sheet].cell(row, column)?
        else {
            return None;
        };
        let span = |first: i32, count: i32| Span::between(first as u32, (first + count - 1) as u32);
        Some(Rect {
            rows: span(row, height),
            cols: span(column, width),
        })
    }

    /// Sets or empties a cell, and returns what was there.
    fn put(&mut self, place: BookAddress, slot: Option<Slot>) -> Option<Slot> {
        let (sheet, row, column) = position(place);
        let corner = &mut self.corners[sheet];
        (corner.row, corner.col) = (
            corner.row.max(place.cell.row),
            corner.col.max(place.cell.col),
        );
        let cells = &mut self.model.workbook.worksheets[sheet].sheet_data;
        match slot {
            Some(slot) => cells.set_cell(row, column, slot),
            None => cells.remove_cell(row, column),
        }
    }

    fn result(&self, place: BookAddress) -> Option<Scalar> {
        let (sheet, row, column) = position(place);
        let workbook = &self.model.workbook;
        let Some(slot) = workbook.worksheets[sheet].cell(row, column) else {
            return Some(Scalar::Empty);
        };
        let number = |number: f64| number.is_finite().then_some(Scalar::Number(number + 0.0));
        let error = |error: &Error| match error {
            // These say more of the engine than of the formula.
            Error::ERROR | Error::NIMPL | Error::CIRC | Error::NAME | Error::SPILL => None,
            _ => Some(Scalar::Error(error.to_string().into())),
        };
        match &*slot {
            Slot::EmptyCell { .. } => Some(Scalar::Empty),
            &Slot::NumberCell { v, .. } => number(v),
            &Slot::BooleanCell { v, .. } => Some(Scalar::Boolean(v)),
            Slot::ErrorCell { ei, .. } => Some(Scalar::Error(ei.to_string().into())),
            Slot::SharedString { si, .. } => Some(Scalar::Text(
                workbook.shared_strings.get(*si as usize)?.as_str().into(),
            )),
            Slot::CellFormula { v, .. } | Slot::ArrayFormula { v, .. } => match v {
                FormulaValue::Unevaluated => None,
                &FormulaValue::Number(v) => number(v),
                &FormulaValue::Boolean(v) => Some(Scalar::Boolean(v)),
                FormulaValue::Text(text) => made_text(text),
                FormulaValue::Error { ei, .. } => error(ei),
            },
            Slot::SpillCell { v, .. } => match v {
                &SpillValue::Number(v) => number(v),
                &SpillValue::Boolean(v) => Some(Scalar::Boolean(v)),
                SpillValue::Text(text) => made_text(text),
                SpillValue::Error(ei) => error(ei),
            },
        }
    }
}

impl Filled for Engine {
    fn value(&self, place: BookAddress) -> Option<Scalar> {
        let (sheet, row, column) = position(place);
        self.model.workbook.worksheets[sheet].cell(row, column)?;
        self.result(place)
    }

    fn corner(&self, sheet: usize) -> Cell {
        self.corners[sheet]
    }
}

/// The engine joins a number to a text with up to 17 digits, as in `0.30000000000000004`, and a
/// spreadsheet with 15. Such a text is not believed.
fn made_text(text: &str) -> Option<Scalar> {
    let is_too_long = |number: &str| {
        number.matches('.').count() == 1
            && number.trim_start_matches(['0', '.']).replace('.', "").len() > 15
    };
    let mut numbers = text.split(|c: char| !c.is_ascii_digit() && c != '.');
    (!numbers.any(|number| is_too_long(number.trim_end_matches('.'))))
        .then(|| Scalar::Text(text.into()))
}

fn position(
    BookAddress {
        sheet,
        cell: Cell { row, col },
    }: BookAddress,
) -> (usize, i32, i32) {
    (sheet, row as i32, col as i32)
}
