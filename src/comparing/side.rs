//! One sheet of a comparison, as plain data that can go to another thread.

use std::borrow::Cow;

use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::reading::{Block, Reading};
use crate::syntax::{Scale, TypedNumbers, signs_by_column, signs_of_styles};
use crate::table::{
    Cell, Change, Content, Dimension, EditError, LineChange, Meter, Rect, Shape, Size, Span, Table,
    Texts,
};
use crate::values::{DateFormat, Number, as_iso_date, formats_for, is_blank, trim};

/// A sheet with more rows than `MOST_READ` is taken for one table. Its header and its notations are
/// worked out from only its first `READ_OF_A_LONG_SHEET` rows.
const MOST_READ: u32 = 20_000;
const READ_OF_A_LONG_SHEET: u32 = 2_000;

pub(crate) struct FileSide {
    /// It is empty for a file without sheets.
    pub(super) name: String,
    pub(super) used: Size,
    pub(super) texts: Texts,
    pub(super) typed: TypedNumbers,
    /// By style, the sign that its number format shows.
    pub(super) signs: Vec<Option<String>>,
    /// What parted the fields of its file, unless that was a comma.
    pub(super) delimiter: Option<u8>,
    pub(super) merges: Vec<Shape>,
    /// In reading order.
    pub(super) tables: Vec<Block>,
    /// Whether they are only those of its first rows.
    pub(super) is_read_in_part: bool,
    columns: Vec<SideColumn>,
}

#[derive(Default)]
pub(super) struct SideColumn {
    /// From row 1 on. There are none if it has no value.
    pub(super) contents: Vec<Content>,
    /// The decimal mark that its figures need, and the one that is likelier if they need none.
    pub(super) needed_point: Option<char>,
    pub(super) likely_point: char,
    pub(super) has_signs: bool,
    /// Those that read its first dates, if it has dates in another form than ISO.
    pub(super) date_formats: Vec<DateFormat>,
}

impl FileSide {
    /// It takes the texts of the table's pool, so nothing may use that afterwards.
    pub(crate) fn taking(table: Table, name: String, progress: &Progress) -> Result<FileSide> {
        let mut side = FileSide::without_texts(&table, name, progress)?;
        side.texts = table.pool().clone().take_texts();
        Ok(side)
    }

    pub(crate) fn copying(table: &Table, progress: &Progress) -> Result<FileSide> {
        let mut side = FileSide::without_texts(table, String::new(), progress)?;
        side.texts = table.pool().texts().clone();
        Ok(side)
    }

    fn without_texts(table: &Table, name: String, progress: &Progress) -> Result<FileSide> {
        let (used, mut top) = (table.used(), table.clone());
        let is_read_in_part = used.rows > MOST_READ;
        if is_read_in_part {
            let rest = [Span::between(READ_OF_A_LONG_SHEET + 1, used.rows)];
            let deletion = Change::Lines(LineChange::Delete(Dimension::Row, rest.into()));
            top.apply(&[deletion], Meter::new(progress))?;
        }
        let (mut columns, mut cells) = (Vec::new(), 0);
        for column in used.rect().into_iter().flat_map(Rect::columns) {
            progress.check()?;
            if table.values(column).next().is_none() {
                columns.push(SideColumn::default());
                continue;
            }
            cells += column.area();
            EditError::check_cells(cells)?;
            let scale = Scale::of(&top, column);
            columns.push(SideColumn {
                contents: table.column(column.cols.first, column.rows),
                date_formats: formats_of(&top, column),
                needed_point: scale.needed_point(),
                likely_point: if scale.has_decimal_comma() { ',' } else { '.' },
                has_signs: signs_by_column(&top, &[column]).any(|it| it.each().next().is_some()),
            });
        }
        Ok(FileSide {
            name,
            used,
            texts: Texts::default(),
            typed: TypedNumbers::of(table),
            signs: signs_of_styles(table),
            delimiter: table.source().and_then(|source| source.dialect.delimiter),
            merges: used
                .rect()
                .map_or(Vec::new(), |all| table.merges(&all.into())),
            tables: Reading::of(&top, progress)?.tables,
            is_read_in_part,
            columns,
        })
    }

    /// It must be in use.
    pub(super) fn column(&self, col: u32) -> &SideColumn {
        &self.columns[col as usize - 1]
    }

    /// The cell must be in a column that is in use.
    pub(super) fn text(&self, row: u32, col: u32) -> &str {
        let content = self.column(col).contents.get(row as usize - 1);
        self.texts.of(content.and_then(|it| it.value))
    }

    pub(super) fn is_filled(&self, row: u32, col: u32) -> bool {
        !is_blank(self.text(row, col))
    }

    /// The trimmed texts of some cells, without blanks and without the repeats that a merge makes.
    pub(super) fn words(&self, cells: impl Iterator<Item = Cell>) -> Vec<String> {
        let texts = cells.map(|cell| trim(self.text(cell.row, cell.col)));
        let mut words: Vec<String> = texts
            .filter(|it| !it.is_empty())
            .map(String::from)
            .collect();
        words.dedup();
        words
    }

    /// The name of a cell's column in the table that the cell is in, if that has one for it.
    pub(super) fn name_over(&self, cell: Cell) -> Option<String> {
        let is_in = |table: &&Block| table.area.overlap(cell.into()).is_some();
        let names = &self.tables.iter().find(is_in)?.column(cell.col)?.names;
        (!names.is_empty()).then(|| names.join(" / "))
    }

    /// The row that a cell's row is nested under.
    pub(super) fn parent(&self, cell: Cell) -> Option<u32> {
        let is_in = |table: &&Block| table.area.overlap(cell.into()).is_some();
        let parents = &self.tables.iter().find(is_in)?.parents;
        let index = parents.binary_search_by_key(&cell.row, |it| it.0).ok()?;
        Some(parents[index].1)
    }
}

/// The formats that read the first of a column's dates that is not in ISO form.
fn formats_of(table: &Table, column: Rect) -> Vec<DateFormat> {
    const ROWS_TRIED: usize = 30;
    let texts = table.pool().texts();
    let values = table
        .values(column)
        .take(ROWS_TRIED)
        .map(|(_, text)| trim(texts.get(text)));
    let is_written_out = |text: &Cow<str>| {
        text.contains(|c: char| c.is_ascii_digit())
            && text.len() >= 6
            && Number::parse(text).is_none()
    };
    let mut found = values
        .filter(is_written_out)
        .filter(|text| as_iso_date(text).is_none())
        .map(|text| {
            let mut formats = formats_for(&text, "%d%m");
            formats.retain(|format| {
                format.as_str().contains("%d") && !format.readings(&text).is_empty()
            });
            formats
        });
    found
        .find(|formats| !formats.is_empty())
        .unwrap_or_default()
}
