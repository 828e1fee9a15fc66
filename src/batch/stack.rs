//! Putting each part into the stack's columns, behind the columns that say where it is from.

use super::buried::BuriedHeader;
use super::inputs::InputLabel;
use super::part::StackPart;
use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::error::{Error, Result};
use crate::formats::{Concealment, Lineup};
use crate::syntax::{ColumnSigns, bracketed, loosely};
use crate::table::{Cell, EditError, Rect, Shape, Sheet, Size, Span, Style};

/// How the stack's columns come about.
#[derive(Clone, Copy)]
pub(crate) struct ColumnRule<'a> {
    /// The names of the first columns, which say where each row came from.
    pub(crate) file: Option<&'a str>,
    pub(crate) sheet: Option<&'a str>,
    /// Whether every column of every input is taken. Otherwise all must have the same columns.
    pub(crate) union: bool,
}

pub(super) struct Stack<'a> {
    columns: ColumnRule<'a>,
    /// Once there has been a part.
    header: Option<Lineup>,
    /// That of the first part.
    buried_header: Option<BuriedHeader>,
    /// Those of each column so far.
    signs: Vec<ColumnSigns>,
    /// Whether each doubt is settled by its best guess.
    accepts: bool,
}

/// The rows of one input, in the stack's columns.
pub(super) struct Layer {
    /// Its row 1 is left empty for the header.
    pub(super) sheet: Sheet,
    pub(super) size: Size,
    /// The stack's header so far. Later inputs can only add names at its end.
    pub(super) names: Vec<String>,
    pub(super) concealment: Concealment,
    pub(super) warnings: Vec<String>,
}

impl Layer {
    /// One that hides nothing, and has nothing to say.
    pub(super) fn plain(sheet: Sheet, size: Size, names: Vec<String>) -> Layer {
        Layer {
            sheet,
            size,
            names,
            concealment: Concealment::default(),
            warnings: Vec::new(),
        }
    }
}

impl<'a> Stack<'a> {
    pub(super) fn new(columns: ColumnRule<'a>, accepts: bool) -> Self {
        Stack {
            columns,
            header: None,
            buried_header: None,
            signs: Vec::new(),
            accepts,
        }
    }

    /// A part that is refused leaves the header as it was.
    pub(super) fn add(&mut self, label: &InputLabel, part: StackPart) -> Result<Layer> {
        let mut header = self.header.clone().unwrap_or_else(|| Lineup {
            columns: part.columns.clone(),
            origin: label.name(),
        });
        let places = header.place(&part.columns, self.columns.union);
        let places = places.map_err(|error| {
            error.or_hint(
                "row 1 is the header; --union takes every column of every input, KEEP COLS keeps \
                 those that all have, and UNPIVOT turns names that change into values",
            )
        })?;
        let buried = part.buried_header.as_ref().zip(self.buried_header.as_ref());
        let doubt = buried.and_then(|(own, first)| own.doubt(first, &header.origin));
        let mut doubts = Vec::from_iter(doubt);
        let mut signs = self.signs.clone();
        signs.resize(header.columns.len(), ColumnSigns::default());
        for (own, &place) in part.signs.iter().zip(&places) {
            let Some(place) = place else { continue };
            let earlier = signs[place].each().count();
            signs[place].join(own, &label.name());
            if earlier > 0 && signs[place].each().count() > earlier {
                doubts.extend(doubt_about_signs(
                    &signs[place],
                    &header.columns[place].name,
                ));
            }
        }
        let warnings = Doubt::settle(&doubts, self.accepts)?;
        let values = [label.path.as_str(), part.sheet.as_deref().unwrap_or("")];
        let named = [self.columns.file, self.columns.sheet]
            .into_iter()
            .zip(values);
        let labels: Vec<(&str, &str)> = named
            .filter_map(|(name, value)| Some((name?, value)))
            .collect();
        let mut names: Vec<String> = header
            .columns
            .iter()
            .map(|column| column.name.clone())
            .collect();
        for (index, &(name, _)) in labels.iter().enumerate() {
            if names.iter().any(|other| loosely(other) == loosely(name)) {
                let cause = format!("there is a column {} already", bracketed(name));
                return Err(Error::new(cause)
                    .with_hint("give --file-column or --sheet-column another name"));
            }
            names.insert(index, name.into());
        }
        let size = Size {
            rows: part.used.rows,
            cols: names.len() as u32,
        };
        EditError::check_size(size)?;

        let place = |col: u32| Some((labels.len() + (*places.get(col as usize - 1)?)? + 1) as u32);
        let mut sheet = part.body;
        for cell in &mut sheet.cells {
            // Only a column without values has no place.
            cell.col = place(cell.col.into()).unwrap_or(1) as u16;
        }
        for group in &part.groups {
            add_group(&mut sheet, group, place);
        }
        if let Some(rows) = Span::new(2, size.rows) {
            for (col, &(_, value)) in (1..).zip(&labels) {
                add_text(&mut sheet, rows, col, value)?;
            }
        }
        let mut concealment = Concealment::default();
        concealment.add(&part.concealment, Span::new(2, size.rows), 0, place);
        self.signs = signs;
        if self.header.replace(header).is_none() {
            self.buried_header = part.buried_header;
        }
        Ok(Layer {
            sheet,
            size,
            names,
            concealment,
            warnings,
        })
    }
}

/// For a column that has one currency in one input, and another in the next.
fn doubt_about_signs(signs: &ColumnSigns, name: &str) -> Option<Doubt> {
    let column = bracketed(name);
    let remedy = format!(
        "to keep them, copy them before the numbers are made, as with `COMPUTE [sign] = \
         MATCH({column}, \"\\p{{Sc}}\")` (for a workbook, match FORMAT({column})), or write an xlsx; to drop them, end \
         the script with `NUMBER {column}{}`",
        signs.as_units()
    );
    let doubt = Doubt::new(DoubtKind::Signs, signs.difference(), remedy)
        .guessing("just the numbers are written");
    signs.are_needed().then_some(doubt)
}

/// Writes the header into row 1.
pub(super) fn add_header(sheet: &mut Sheet, names: &[String]) -> Result<()> {
    for (col, name) in (1..).zip(names) {
        add_text(sheet, Span::one(1), col, name)?;
    }
    Ok(())
}

fn add_text(sheet: &mut Sheet, rows: Span, col: u32, text: &str) -> Result<()> {
    let style = sheet.styles.intern(&Style::Text);
    if let Some(text) = sheet.texts.intern(text)? {
        for row in rows.iter() {
            sheet.push_known(Cell { row, col }, text, style)?;
        }
    }
    Ok(())
}

/// A group whose columns are no longer side by side stays one group, in several pieces.
fn add_group(sheet: &mut Sheet, group: &Shape, place: impl Fn(u32) -> Option<u32>) {
    let mut pieces = Vec::new();
    for rect in group.rects() {
        let cols = Span::union(rect.cols.iter().filter_map(&place).map(Span::one).collect());
        pieces.extend(cols.into_iter().map(|cols| Rect { cols, ..*rect }));
    }
    sheet
        .merges
        .extend(pieces.iter().filter(|piece| piece.area() > 1));
    sheet.links.extend(
        pieces
            .windows(2)
            .map(|pair| [pair[0].top_left(), pair[1].top_left()]),
    );
}
