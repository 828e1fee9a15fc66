//! An xlsx file as a whole: for working out its formulas, and for writing it back.

use super::XlsxBook;
use super::whole::{self, Names, WholeReader};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::formats::formulas::{self, BookSheet, Recalculated, Scalar, Worker};
use crate::formats::import::cells::{Cells, FileValue};
use crate::formats::import::package::Package;
use crate::formats::import::workbook::ReadSheet;
use crate::formats::number_format::NumberMeaning;
use crate::table::{CellSet, Sheet, SheetCell};

impl XlsxBook {
    /// A sheet that cannot be read counts as one of which nothing is known.
    pub(in crate::formats) fn whole(&mut self) -> Result<formulas::FormulaBook> {
        let mut book = formulas::FormulaBook {
            epoch: self.epoch,
            ..formulas::FormulaBook::default()
        };
        for (index, (tab, part)) in self.tabs.iter().zip(&self.parts).enumerate() {
            let (mut reader, mut sheet) = (
                WholeReader::new(&self.texts, self.epoch),
                BookSheet::default(),
            );
            if let Some(part) = part
                && self.package.walk(part, &mut reader).is_ok()
            {
                sheet = BookSheet {
                    part: Some(part.clone()),
                    ..reader.finish(self.zeros)
                };
                book.tables
                    .extend(whole::tables(&mut self.package, index, part).unwrap_or_default());
            }
            self.package.file().progress().check()?;
            book.sheets.push(BookSheet {
                name: tab.name.clone(),
                ..sheet
            });
        }
        let mut names = Names::default();
        self.package.walk(&self.main, &mut names)?;
        book.names = names.0;
        Ok(book)
    }

    /// Its archive, and the name of the main part there.
    pub(in crate::formats) fn package(&mut self) -> (&mut Package, &str) {
        (&mut self.package, &self.main)
    }

    /// Whether a number in the style with this index is shown as a date or a time.
    pub(in crate::formats) fn shows_moment(&self, style: u32, number: f64) -> bool {
        !matches!(
            self.formats.get(style as usize).sections.meaning(number),
            NumberMeaning::Number(_)
        )
    }

    /// The results for one sheet as an import would read them, and the cells where that gives no value.
    pub(in crate::formats) fn results_for(
        &self,
        sheet: usize,
        outcome: &Recalculated,
    ) -> Result<(Sheet, CellSet)> {
        let (mut cells, mut emptied) = (Cells::new(self.epoch), CellSet::default());
        for (place, value, style) in outcome
            .results
            .iter()
            .filter(|(place, ..)| place.sheet == sheet)
        {
            let data = match value {
                Scalar::Empty => FileValue::Blank,
                &Scalar::Number(number) => FileValue::Number(number),
                Scalar::Text(text) => FileValue::Text(text),
                &Scalar::Boolean(truth) => FileValue::Boolean(truth),
                Scalar::Error(name) => FileValue::Error(name),
            };
            if cells
                .add_bare(place.cell, data, self.formats.get(*style as usize))?
                .is_none()
            {
                emptied.add(place.cell);
            }
        }
        Ok((cells.finish(&self.formats).sheet, emptied))
    }

    /// Gives the sheet with this index the results that the file does not store, as far as they can be
    /// worked out. That is done once for all sheets.
    pub(super) fn fill_in(
        &mut self,
        index: usize,
        content: &mut ReadSheet,
        progress: &Progress,
    ) -> Result<()> {
        let (lacking, outcome) = match self.filled_in.take() {
            Some(known) => known,
            None => {
                let book = self.whole()?;
                let lacking = Vec::from_iter(book.sheets.iter().map(whole::without_result));
                let fill_in = |calculation: &mut formulas::Calculation| {
                    let found = calculation.fill_in();
                    calculation.outcome(&found)
                };
                let is_needed = lacking.iter().any(|cells| !cells.is_empty());
                let outcome = is_needed.then(|| Worker::start(book).run(progress, fill_in).ok());
                progress.check()?;
                (lacking, outcome.flatten().unwrap_or_default())
            }
        };
        let (results, emptied) = self.results_for(index, &outcome)?;
        let (sheet, without_result) = (&mut content.sheet, &lacking[index]);
        sheet
            .cells
            .retain(|cell| !without_result.contains(cell.cell()));
        let texts = sheet.texts.intern_all(results.texts.iter());
        let own = |cell: &SheetCell| SheetCell {
            text: texts[cell.text.index() as usize],
            ..*cell
        };
        sheet.cells.extend(results.cells.iter().map(own));
        sheet.cells.sort_by_key(|cell| cell.cell());
        let found: CellSet = results.cells.iter().map(|cell| cell.cell()).collect();
        sheet.formulas.missing = without_result.without(&found).without(&emptied);
        self.filled_in = Some((lacking, outcome));
        Ok(())
    }
}
