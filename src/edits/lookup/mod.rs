//! `LOOKUP`: columns from another table file, found by a key.
//!
//! An edit reads no files. So the typed command makes an edit that cannot run yet, and the session
//! reads the file and hands it to [`Lookup::reading`]. The edit that this gives holds what it took.

mod taken;

use std::rc::Rc;

use foldhash::HashMap;

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::{Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use crate::base::error::{Error, Result};
use crate::base::phrase::{count, thousands};
use crate::base::text::{brief, quote_path};
use crate::syntax::parts::{COLUMN, PATH};
use crate::syntax::{
    Arguments, Flag, Header, Kind, Letters, Line, Signature, Topic, bracketed, spell_name,
};
use crate::table::{
    Cell, Change, Content, Contents, Dimension, EditError, Input, Rect, Sheet, Span, Table, TextId,
    TextMap, Texts,
};
use crate::values::trim;

const KEY: Flag = Flag::with("--key", "NAME", Kind::Text);
const TAKE: Flag = Flag::with("--take", "NAME", Kind::Text);
const SHEET: Flag = Flag::with("--sheet", "S", Kind::Sheet);
const ENCODING: Flag = Flag::with("--encoding", "LABEL", Kind::Text);
const DELIMITER: Flag = Flag::with("--delimiter", "C", Kind::Text);

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "LOOKUP",
        topic: Topic::Values,
        forms: &[&[COLUMN, PATH]],
        options: &[KEY, TAKE, SHEET, ENCODING, DELIMITER],
        summary: "add columns from another file",
        about: "Finds each value of the column in another table file, whose row 1 is its header, and \
                adds that row's other columns at the end, or those named by --take. It searches the \
                file's column of the same name, or else its first, unless --key names one. The \
                step keeps what it took, and a recipe reads the file again.",
        example: "LOOKUP [Region] regions.csv --take Manager",
    },
    read,
};

/// The most values that the warning lists as not found.
const MOST_LISTED: usize = 10;

fn read(args: &mut Arguments) -> Result<Edit> {
    let column = args.line(Dimension::Col)?;
    let path = args.path()?;
    let last = |flag: Flag| args.option(flag.name, |value| Ok(value.to_owned()));
    Ok(Edit::new(Lookup {
        column,
        path,
        key: last(KEY)?,
        take: args.option_values(TAKE.name).map(String::from).collect(),
        sheet: last(SHEET)?,
        encoding: last(ENCODING)?,
        delimiter: last(DELIMITER)?,
        taken: None,
    }))
}

/// Its options are as they were typed.
#[derive(Clone)]
pub(crate) struct Lookup {
    column: Line,
    pub(crate) path: String,
    key: Option<String>,
    take: Vec<String>,
    pub(crate) sheet: Option<String>,
    pub(crate) encoding: Option<String>,
    pub(crate) delimiter: Option<String>,
    /// Row 1 has the names. Column A has each key once, trimmed, and the taken columns follow it.
    /// It is `None` until the file has been read.
    taken: Option<Rc<Sheet>>,
}

impl Lookup {
    /// The edit that takes its columns from `file`, and is to be made on `table`.
    pub(crate) fn reading(&self, file: &Table, table: &Table) -> Result<Edit> {
        let col = self
            .column
            .resolve(table, Dimension::Col, Letters::Doubted)?;
        let own_name = table.content(Cell { row: 1, col }).value;
        let own_name = table.pool().texts().of(own_name).to_owned();
        let taken = taken::take(file, self.key.as_deref(), &own_name, &self.take);
        Ok(self.holding(taken.map_err(|error| Error::from(error).at(&self.path))?))
    }

    /// The edit that holds what it took earlier.
    pub(crate) fn holding(&self, taken: Sheet) -> Edit {
        Edit::new(Lookup {
            taken: Some(taken.into()),
            ..self.clone()
        })
    }

    /// What it took from its file, if that has been read.
    pub(crate) fn taken(&self) -> Option<&Sheet> {
        self.taken.as_deref()
    }

    /// Fails if the table has a column with the name of one that is to be added.
    fn check_names(&self, table: &Table, names: &[&str]) -> Result<(), EditError> {
        let header = Header::of(table);
        let Some(name) = names
            .iter()
            .find(|name| !name.is_empty() && header.has(name))
        else {
            return Ok(());
        };
        let (column, new_name) = (bracketed(name), format!("{name} (old)"));
        Err(EditError::refused(
            format!(
                "the table already has a column {column}, and so has {}",
                self.path
            ),
            format!(
                "choose other columns with --take, or first type `RENAME {column} {}`",
                spell_name(&new_name)
            ),
        ))
    }

    /// The warning for the values of `column` that are no key.
    fn not_found(
        &self,
        table: &Table,
        column: Rect,
        found: &Found,
        taken: &Sheet,
    ) -> Option<String> {
        let texts = table.pool().texts();
        let (mut rows, mut distinct, mut listed) = (0, TextMap::new(table.pool()), Vec::new());
        for (piece, text) in table.values(column) {
            if found.rows.get(text).is_some() || trim(texts.get(text)).is_empty() {
                continue;
            }
            rows += piece.area();
            distinct.get_or_insert_with(text, || {
                if listed.len() < MOST_LISTED {
                    listed.push(texts.get(text));
                }
            });
        }
        let first = trim(listed.first()?);
        let more = match distinct.items().len() - listed.len() {
            0 => String::new(),
            more => format!(" and {} more", thousands(more as u64)),
        };
        let listed: Vec<String> = listed.into_iter().map(brief).collect();
        Some(format!(
            "{} has no {} under {}, so the new cells are empty in {}{}",
            self.path,
            listed.join(", ") + &more,
            bracketed(taken::names(taken)[0]),
            count(rows, "row"),
            taken::near_key(taken, &first)
                .map(|key| format!("; it has {}, but keys must match exactly", brief(key)))
                .unwrap_or_default()
        ))
    }
}

impl Operation for Lookup {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        let Some(taken) = self.taken() else {
            let cause = format!("{} cannot be read here", self.path);
            return Err(EditError::refused(cause, "LOOKUP needs a session"));
        };
        let (table, pool, col) = (plan.table, plan.table.pool(), plan.column(&self.column)?);
        let names = &taken::names(taken)[1..];
        self.check_names(table, names)?;
        let names = names.iter().map(|name| pool.intern(name));
        let cols = plan.append_columns(names.collect::<Result<_, _>>()?)?;
        let Some(rows) = Span::new(2, table.used().rows) else {
            return Ok(());
        };
        let written = Rect { rows, cols };
        EditError::check_cells(written.area())?;
        let column = written.with(Dimension::Col, Span::one(col));
        let found = Found::new(plan, column, cols, taken)?;
        plan.warn(|| self.not_found(table, column, &found, taken));
        plan.push(Change::Write(written.into(), Box::new(found)));
        Ok(())
    }

    fn movement(&self) -> Movement {
        Movement::ByContent
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        vec![Place::Column(&mut self.column)]
    }

    fn spell(&self, _: &Texts) -> String {
        let column = self.column.spell(Dimension::Col);
        let mut command = format!("LOOKUP {column} {}", quote_path(&self.path));
        for (flag, values) in [
            (KEY, self.key.as_slice()),
            (TAKE, &self.take),
            (SHEET, self.sheet.as_slice()),
            (ENCODING, self.encoding.as_slice()),
            (DELIMITER, self.delimiter.as_slice()),
        ] {
            for value in values {
                command += &format!(" {} {}", flag.name, spell_name(value));
            }
        }
        command
    }

    fn answer(&self, effect: &Effect) -> String {
        let (before, after) = (effect.before.used(), &effect.after);
        let cols = Span::between(
            before.cols + 1,
            before.cols + effect.inserted(Dimension::Col),
        );
        let header = after.values(Rect {
            rows: Span::one(1),
            cols,
        });
        let names: Vec<TextId> = header.map(|(_, name)| name).collect();
        let key = self.taken().map_or("", |taken| taken::names(taken)[0]);
        format!(
            "added {} ({}) from {}, by its {}",
            count(cols.len(), "column"),
            effect.quotes(&names),
            self.path,
            bracketed(key)
        )
    }
}

/// The new columns below their header.
struct Found {
    /// The table's column of keys, and what it holds below its header.
    col: u32,
    keys: Vec<Content>,
    /// For each of those that was found, the index of its row among the rows that were found.
    rows: TextMap<usize>,
    row_count: usize,
    first_col: u32,
    /// The values of each new column, each with such an index.
    columns: Vec<Vec<(usize, Content)>>,
}

impl Found {
    /// Only the texts of the rows that are found come into the session's pool.
    fn new(plan: &mut Plan, column: Rect, cols: Span, taken: &Sheet) -> Result<Found, EditError> {
        let (table, pool) = (plan.table, plan.table.pool());
        let row_of_key: HashMap<&str, u32> = taken::keys(taken).collect();
        let (mut rows, mut row_count) = (TextMap::new(pool), 0);
        let mut index_of_row = vec![None; taken.filled().rows as usize + 1];
        for text in table.texts_in(&column.into(), &mut plan.meter)? {
            plan.meter.add(1u32)?;
            if let Some(&row) = row_of_key.get(&*trim(pool.texts().get(text))) {
                let index = index_of_row[row as usize].get_or_insert_with(|| {
                    row_count += 1;
                    row_count - 1
                });
                rows.insert(text, *index);
            }
        }
        let styles = taken.styles.list().iter();
        let styles: Vec<_> = styles.map(|style| pool.intern_style(style)).collect();
        let mut columns = vec![Vec::new(); cols.len() as usize];
        for cell in taken.cells.iter().filter(|cell| cell.col > 1) {
            plan.meter.add(1u32)?;
            if let Some(index) = index_of_row[cell.row as usize] {
                let content = Content {
                    value: pool.intern(taken.texts.get(cell.text))?,
                    style: styles[usize::from(cell.style.0)],
                };
                columns[usize::from(cell.col) - 2].push((index, content));
            }
        }
        Ok(Found {
            col: column.cols.first,
            keys: table.column(column.cols.first, column.rows),
            rows,
            row_count,
            first_col: cols.first,
            columns,
        })
    }
}

impl Contents for Found {
    fn column(&self, col: u32, _: Span) -> Vec<Content> {
        let mut by_index = vec![Content::default(); self.row_count];
        for &(index, content) in &self.columns[(col - self.first_col) as usize] {
            by_index[index] = content;
        }
        let found = |key: &Content| Some(by_index[*self.rows.get(key.value?)?]);
        let keys = self.keys.iter();
        keys.map(|key| found(key).unwrap_or_default()).collect()
    }

    fn source(&self, _: Cell) -> Option<Cell> {
        None
    }

    fn inputs(&self, cell: Cell) -> Vec<Input> {
        vec![Input::Cell(Dimension::Row.cell(cell.row, self.col))]
    }
}
