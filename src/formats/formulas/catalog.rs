//! The formulas of a whole workbook: which cell has which, and what each reads.
//!
//! Here, and in sets of cells, a cell is named as [`BookAddress::side_by_side`] gives it.

use std::cell::{OnceCell, RefCell};

use foldhash::HashMap;

use super::book::{BookAddress, BookFormula, FormulaBook, WrittenFormula};
use super::engine::{Compiled, Compiler, Task};
use super::template::{Template, write_likeness};
use super::words::Reference;
use crate::table::{Cell, CellSet, Dependencies, Reach, Rect, Span, Strips};

/// An array may claim any size. Of a larger one, only the first cell counts as a formula.
const LARGEST_ARRAY: u64 = 1 << 20;

pub(super) struct Catalog {
    pub(super) dependencies: Dependencies,
    /// The cells that have no stored result.
    pub(super) missing: CellSet,
    cells: HashMap<Cell, FormulaCell>,
    templates: Vec<Known>,
    subtotals: CellSet,
    compiler: RefCell<Compiler>,
}

#[derive(Clone, Copy)]
struct FormulaCell {
    template: u32,
    style: u32,
}

struct Known {
    template: Template,
    /// An array has a template of its own.
    array: Option<(Rect, bool)>,
    /// Few formulas are ever needed, so each is compiled when it first is.
    compiled: OnceCell<Option<Compiled>>,
}

impl Catalog {
    pub(super) fn of(book: &FormulaBook) -> Catalog {
        let mut catalog = Catalog {
            dependencies: Dependencies::default(),
            missing: CellSet::default(),
            cells: HashMap::default(),
            templates: Vec::new(),
            subtotals: CellSet::default(),
            compiler: Compiler::new(book.sheets.len()).into(),
        };
        let mut strips = Strips::default();
        for (sheet, contents) in book.sheets.iter().enumerate() {
            let (mut by_likeness, mut shared, mut key) =
                (HashMap::default(), HashMap::default(), Vec::new());
            for formula in &contents.formulas {
                let at = BookAddress {
                    sheet,
                    cell: formula.cells.top_left(),
                };
                let index = match &formula.written {
                    WrittenFormula::Plain(text, number) => {
                        key.clear();
                        write_likeness(&mut key, text, at.cell);
                        let index = by_likeness.get(&key).copied().unwrap_or_else(|| {
                            let index = catalog.learn(Template::new(text, at, book), None);
                            *by_likeness.entry(key.clone()).or_insert(index)
                        });
                        shared.extend(number.map(|number| (number, index)));
                        index
                    }
                    WrittenFormula::Shared(number) if let Some(&index) = shared.get(number) => {
                        index
                    }
                    WrittenFormula::Array { text, can_spill }
                        if formula.cells.area() <= LARGEST_ARRAY =>
                    {
                        catalog.learn(
                            Template::new(text, at, book),
                            Some((formula.cells, *can_spill)),
                        )
                    }
                    _ => catalog.learn(Template::unknown(at), None),
                };
                catalog.add(sheet, formula, index, &mut strips);
            }
            if catalog.templates.iter().any(|known| known.array.is_some()) {
                for stored in &contents.cells {
                    let cell = BookAddress {
                        sheet,
                        cell: stored.cell,
                    }
                    .side_by_side();
                    catalog
                        .cells
                        .entry(cell)
                        .and_modify(|entry| entry.style = stored.style);
                }
            }
        }
        catalog.dependencies = strips.finish();
        catalog
    }

    fn learn(&mut self, template: Template, array: Option<(Rect, bool)>) -> u32 {
        let compiled = OnceCell::new();
        self.templates.push(Known {
            template,
            array,
            compiled,
        });
        self.templates.len() as u32 - 1
    }

    fn add(&mut self, sheet: usize, formula: &BookFormula, index: u32, strips: &mut Strips) {
        let (
            Known {
                template, array, ..
            },
            at,
        ) = (&self.templates[index as usize], formula.cells.top_left());
        let reach = |&(sheet, cells): &(usize, Reference)| {
            let cells = cells.moved(template.at.cell, at);
            let reach = array
                .map_or(cells, |_| Reference::fixed(cells.rect()))
                .reach(at.row);
            let col = |col| {
                BookAddress {
                    sheet,
                    cell: Cell { row: 1, col },
                }
                .side_by_side()
                .col
            };
            let cols = Span::between(col(reach.cols.first), col(reach.cols.last));
            Reach { cols, ..reach }
        };
        let reads = Vec::from_iter(template.reads.iter().map(reach));
        let cells = Some(formula.cells).filter(|cells| cells.area() <= LARGEST_ARRAY);
        for cell in cells.unwrap_or(at.into()).cells() {
            let cell = BookAddress { sheet, cell }.side_by_side();
            self.cells.insert(
                cell,
                FormulaCell {
                    template: index,
                    style: formula.style,
                },
            );
            strips.add(cell.col, Span::one(cell.row), &reads, template.is_roving);
            if !formula.has_result {
                self.missing.add(cell);
            }
            if template.has_subtotal {
                self.subtotals.add(cell);
            }
        }
    }

    pub(super) fn style_of(&self, cell: Cell) -> Option<u32> {
        Some(self.cells.get(&cell)?.style)
    }

    pub(super) fn is_volatile(&self, cell: Cell) -> bool {
        self.known(cell)
            .is_some_and(|known| known.template.is_volatile)
    }

    /// What the engine must do for this cell, unless it cannot. The cells of an array have one task.
    pub(super) fn task(&self, cell: Cell) -> Option<Task<'_>> {
        let Known {
            template,
            array,
            compiled,
        } = self.known(cell)?;
        let compile = || {
            self.compiler
                .borrow_mut()
                .compile(template, array.is_some())
        };
        Some(Task {
            place: array.map_or(BookAddress::of(cell), |_| template.at),
            formula: compiled.get_or_init(compile).as_ref()?,
            array: *array,
            is_roving: template.is_roving,
        })
    }

    /// The ranges that the cell's formula names, or `None` if it may read any cell.
    pub(super) fn reads(&self, cell: Cell) -> Option<impl Iterator<Item = Rect>> {
        let strip = self
            .dependencies
            .strip_of(cell)
            .filter(|strip| !strip.is_open)?;
        Some(strip.reads.iter().map(move |reach| reach.at(cell.row)))
    }

    /// The subtotals that those among `cells` pass over. The engine knows them only by their formulas.
    pub(super) fn subtotals_within(&self, cells: &CellSet) -> CellSet {
        let outer = self.subtotals.also_in(cells);
        let ranges = outer.cells().filter_map(|cell| self.reads(cell)).flatten();
        ranges
            .flat_map(|range| self.subtotals.cells_in(range))
            .collect()
    }

    fn known(&self, cell: Cell) -> Option<&Known> {
        Some(&self.templates[self.cells.get(&cell)?.template as usize])
    }
}
