//! `LOOKUP`: columns from another table file, found by a key.
//!
//! An edit reads no files. So the typed command makes an edit that cannot run yet, and the session
//! reads the file and hands it to [`Lookup::reading`]. The edit that this gives holds what it took.

mod file;
mod keys;
mod taken;

use std::rc::Rc;

use std::sync::Arc;

use super::edit::{Edit, EditCommand};
use super::effect::Effect;
use super::operation::Operation;
use super::place::Place;
use super::plan::Plan;
use super::rules::RuleVersion;
use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::error::{Error, Result};
use crate::base::phrase::{count, thousands};
use crate::base::progress::Progress;
use crate::base::text::quote_path;
use crate::syntax::parts::{COLS, PATH};
use crate::syntax::{
    ArgumentKind, Arguments, Flag, Header, Line, Signature, Topic, bracketed, spell_name,
};
use crate::table::{
    Cell, Change, Content, Contents, Dimension, EditError, InputCell, Meter, Rect, Sheet, Span,
    Table, TextId, Texts,
};
pub(crate) use file::LookupFile;
use keys::{LookupKeys, shown};
use taken::KeySearch;

const KEY: Flag = Flag::with("--key", "NAME", ArgumentKind::Text);
const TAKE: Flag = Flag::with("--take", "NAME", ArgumentKind::Text);
const LOOSE: Flag = Flag::switch("--loose");
const SHEET: Flag = Flag::with("--sheet", "S", ArgumentKind::Sheet);
const ENCODING: Flag = Flag::with("--encoding", "LABEL", ArgumentKind::Text);
const DELIMITER: Flag = Flag::with("--delimiter", "C", ArgumentKind::Text);

pub(super) const COMMAND: EditCommand = EditCommand {
    signature: Signature {
        name: "LOOKUP",
        topic: Topic::Values,
        forms: &[&[COLS, PATH]],
        options: &[KEY, TAKE, LOOSE, SHEET, ENCODING, DELIMITER],
        summary: "add columns from another file",
        about: "Finds each value of the column in another table file, whose row 1 is its header, and \
                adds that row's other columns at the end, or those named by --take. It searches the \
                file's column of the same name, or else its first, unless --key names one. A key may \
                have several columns, as in [Order],[Item], with one --key for each. --loose ignores \
                letter case and leading zeros. The step keeps the rows that it took, and a recipe reads the file again.",
        example: "LOOKUP [Region] regions.csv --take Manager",
    },
    read,
};

/// The most values that the warning lists as not found.
const MOST_LISTED: usize = 10;

fn read(args: &mut Arguments) -> Result<Edit> {
    let columns = args.lines(Dimension::Col)?.into_each();
    let columns = columns.ok_or_else(|| args.missing("each column on its own, not a span"))?;
    let path = args.path()?;
    let keys: Vec<String> = args.option_values(KEY.name).map(String::from).collect();
    if !keys.is_empty() && keys.len() != columns.len() {
        let (given, wanted) = (count(keys.len(), "time"), count(columns.len(), "column"));
        return Err(
            Error::new(format!("--key is given {given}, and the key has {wanted}")).with_hint(
                "give one --key for each column, as in [Order],[Item] --key No --key Part",
            ),
        );
    }
    let once = |flag: Flag| args.text_option(flag.name);
    Ok(Edit::new(Lookup {
        columns,
        path,
        keys,
        is_loose: args.has(LOOSE.name),
        take: args.option_values(TAKE.name).map(String::from).collect(),
        sheet: once(SHEET)?,
        encoding: once(ENCODING)?,
        delimiter: once(DELIMITER)?,
        taken: None,
        findings: None,
    }))
}

/// Its options are as they were typed.
#[derive(Clone)]
pub(crate) struct Lookup {
    columns: Vec<Line>,
    pub(crate) path: String,
    keys: Vec<String>,
    is_loose: bool,
    take: Vec<String>,
    pub(crate) sheet: Option<String>,
    pub(crate) encoding: Option<String>,
    pub(crate) delimiter: Option<String>,
    /// See `taken.rs`. It is `None` until the file has been read.
    taken: Option<Rc<Sheet>>,
    /// It is `None` for a stored step too.
    findings: Option<Rc<Findings>>,
}

/// What there is to say of reading the file.
struct Findings {
    warning: Option<String>,
    doubts: Vec<Doubt>,
    /// For making the edit on another table than it was read for.
    file: Arc<LookupFile>,
}

impl Edit {
    /// This `LOOKUP` from the log, with what it took.
    pub(crate) fn holding(&self, taken: Sheet) -> Option<Edit> {
        Some(self.instead(Lookup {
            taken: Some(taken.into()),
            ..self.as_operation::<Lookup>()?.clone()
        }))
    }

    /// Itself or, if it is a `LOOKUP` whose file is still at hand, with the rows that `table` needs.
    pub(crate) fn retaken_for(self, table: &Table, progress: &Progress) -> Result<Edit, EditError> {
        if let Some(lookup) = self.as_operation::<Lookup>()
            && let Some(findings) = &lookup.findings
        {
            return lookup.reading(&findings.file, table, progress);
        }
        Ok(self)
    }
}

impl Lookup {
    /// A text that is the same whenever [`Lookup::key_file`] would give the same.
    pub(crate) fn request(&self, table: &Table) -> Result<String> {
        let (command, names) = (self.spell(&table.pool().texts()), self.own_names(table)?);
        Ok(format!("{command} {names:?}"))
    }

    fn own_names(&self, table: &Table) -> Result<Vec<String>, EditError> {
        let cols = Line::resolve_all(&self.columns, table)?.into_iter();
        Ok(cols.map(|col| file::header_of(table, col)).collect())
    }

    /// The columns of `file` that it takes, by the keys that `table` has.
    pub(crate) fn key_file(&self, file: Table, table: &Table) -> Result<LookupFile> {
        Ok(LookupFile::new(
            file,
            &self.own_names(table)?,
            &self.keys,
            &self.take,
        )?)
    }

    /// The edit that holds the rows of `file` that `table` needs.
    pub(crate) fn reading(
        &self,
        file: &Arc<LookupFile>,
        table: &Table,
        progress: &Progress,
    ) -> Result<Edit, EditError> {
        let keys = self.keys_in(table, RuleVersion::LATEST, &mut Meter::new(progress))?;
        let search = taken::search(file, &keys)?;
        let findings = self.findings(&search, &keys, file);
        Ok(Edit::new(Lookup {
            taken: Some(search.taken.into()),
            findings: Some(findings.into()),
            ..self.clone()
        }))
    }

    fn keys_in(
        &self,
        table: &Table,
        rules: RuleVersion,
        meter: &mut Meter,
    ) -> Result<LookupKeys, EditError> {
        let cols = Line::resolve_all(&self.columns, table)?;
        Ok(match Span::new(2, table.used().rows) {
            Some(rows) => LookupKeys::of(table, (rows, &cols), rules, meter)?,
            None => LookupKeys::default(),
        })
    }

    /// `[Code]`, or `[Order],[Item]`: the file's columns of keys.
    fn key_names(&self, taken: &Sheet) -> String {
        let names = taken::names(taken, self.columns.len());
        let names = names[..self.columns.len()]
            .iter()
            .map(|name| bracketed(name));
        names.collect::<Vec<_>>().join(",")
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

    fn findings(&self, search: &KeySearch, keys: &LookupKeys, file: &Arc<LookupFile>) -> Findings {
        let (path, under) = (&self.path, self.key_names(&search.taken));
        let (mut warning, mut doubts) = (None, Vec::new());
        if let Some((index, own_key)) = search.first_loose.as_ref().filter(|_| !self.is_loose) {
            let (key, row) = (keys.key(*index), keys.first_rows[*index]);
            let (key, own_key) = (shown(key), shown(own_key));
            let loose = Lookup {
                is_loose: true,
                ..self.clone()
            };
            let doubt = Doubt::new(
                DoubtKind::LooseKey,
                format!("{path} has no {key} for row {row}, but it has {own_key}"),
                format!(
                    "if letter case and leading zeros do not count, type `{}`",
                    loose.spell(&Texts::default())
                ),
            );
            doubts.push(doubt.guessing("they are taken for the same"));
        }
        let listed = search.missing.iter().take(MOST_LISTED);
        let listed: Vec<String> = listed.map(|&index| shown(keys.key(index))).collect();
        let lacking = match search.missing.len() - listed.len() {
            0 => listed.join(", "),
            more => format!("{} and {} more", listed.join(", "), thousands(more as u64)),
        };
        if search.missing.len() == keys.distinct.len() && !listed.is_empty() {
            let doubt = Doubt::new(
                DoubtKind::NoKeyFound,
                format!("none of the values is found: {path} has no {lacking} under {under}"),
                "if the keys are in another of its columns, name that with --key",
            );
            doubts.push(doubt.guessing("the new columns stay empty"));
        } else if !listed.is_empty() {
            let is_missing = |key: &&u32| search.missing.binary_search(&(**key as usize)).is_ok();
            let rows = count(
                keys.of_rows.iter().flatten().filter(is_missing).count(),
                "row",
            );
            warning = Some(format!(
                "{path} has no {lacking} under {under}, so the new cells are empty in {rows}"
            ));
        }
        Findings {
            warning,
            doubts,
            file: file.clone(),
        }
    }

    /// For each of the table's keys, its row in `taken`, if it has one.
    fn rows_for(
        &self,
        keys: &LookupKeys,
        taken: &Sheet,
        rules: RuleVersion,
    ) -> Result<Vec<Option<u32>>, EditError> {
        let (known, rows) = taken::rows_by_key(taken, self.columns.len());
        let row_for = |(key, row): (&str, &u32)| match known.id_of(key) {
            None if rules >= RuleVersion::Third => Err(EditError::refused(
                format!(
                    "the LOOKUP kept only the rows of {} that it needed, and never looked up {} in row {row}",
                    self.path,
                    shown(key)
                ),
                "type the LOOKUP again, so that it reads the file",
            )),
            found => Ok(found.map(|id| rows[id.index() as usize])),
        };
        keys.distinct
            .iter()
            .zip(&keys.first_rows)
            .map(row_for)
            .collect()
    }
}

impl Operation for Lookup {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        let Some(taken) = self.taken() else {
            let cause = format!("{} cannot be read here", self.path);
            return Err(EditError::refused(cause, "LOOKUP needs a session"));
        };
        let (table, pool, width) = (plan.table, plan.table.pool(), self.columns.len());
        let key_cols = Line::resolve_all(&self.columns, table)?;
        let names = &taken::names(taken, width)[width..];
        self.check_names(table, names)?;
        let names = names.iter().map(|name| pool.intern(name));
        let cols = plan.append_columns(names.collect::<Result<_, _>>()?)?;
        let Some(rows) = Span::new(2, table.used().rows) else {
            return Ok(());
        };
        let written = Rect { rows, cols };
        EditError::check_cells(written.area())?;
        let keys = self.keys_in(table, plan.rules, &mut plan.meter)?;
        let rows = self.rows_for(&keys, taken, plan.rules)?;
        let rows = keys.of_rows.iter().map(|key| rows[(*key)? as usize]);
        let found = FoundColumns::new(plan, key_cols, cols, rows.collect(), taken)?;
        if let Some(findings) = &self.findings {
            plan.warn(|| findings.warning.clone());
            for doubt in &findings.doubts {
                plan.doubt(|| Some(doubt.clone()));
            }
        }
        plan.push(Change::Write(written.into(), Box::new(found)));
        Ok(())
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        self.columns.iter_mut().map(Place::Column).collect()
    }

    fn spell(&self, _: &Texts) -> String {
        let columns: Vec<String> = self
            .columns
            .iter()
            .map(|it| it.spell(Dimension::Col))
            .collect();
        let mut command = format!("LOOKUP {} {}", columns.join(","), quote_path(&self.path));
        for (flag, values) in [
            (KEY, self.keys.as_slice()),
            (TAKE, &self.take),
            (SHEET, self.sheet.as_slice()),
            (ENCODING, self.encoding.as_slice()),
            (DELIMITER, self.delimiter.as_slice()),
        ] {
            for value in values {
                command += &format!(" {} {}", flag.name, spell_name(value));
            }
        }
        command + if self.is_loose { " --loose" } else { "" }
    }

    fn answer(&self, effect: &Effect) -> String {
        let (before, after) = (effect.before.used(), &effect.after);
        let cols = Span::between(
            before.cols + 1,
            before.cols + effect.inserted(Dimension::Col),
        );
        let header = after.values(Rect::row(1, cols));
        let names: Vec<TextId> = header.map(|(_, name)| name).collect();
        format!(
            "added {} ({}) from {}, by its {}",
            count(cols.len(), "column"),
            effect.quotes(&names),
            self.path,
            self.taken()
                .map(|taken| self.key_names(taken))
                .unwrap_or_default()
        )
    }
}

/// The new columns below their header.
struct FoundColumns {
    key_cols: Vec<u32>,
    first_col: u32,
    /// For each row of the table, its row among those that the step holds.
    rows: Vec<Option<u32>>,
    /// The values of each new column, each with such a row.
    columns: Vec<Vec<(u32, Content)>>,
    last_row: u32,
}

impl FoundColumns {
    /// Only the texts of the rows that are found come into the session's pool.
    fn new(
        plan: &mut Plan,
        key_cols: Vec<u32>,
        cols: Span,
        rows: Vec<Option<u32>>,
        taken: &Sheet,
    ) -> Result<FoundColumns, EditError> {
        let (pool, last_row) = (plan.table.pool(), taken.filled().rows);
        let mut is_found = vec![false; last_row as usize + 1];
        for &row in rows.iter().flatten() {
            is_found[row as usize] = true;
        }
        let styles = pool.intern_styles(&taken.styles);
        let mut columns = vec![Vec::new(); cols.len() as usize];
        for cell in taken
            .cells
            .iter()
            .filter(|cell| is_found[cell.row as usize])
        {
            plan.meter.add(1u32)?;
            if let Some(index) = usize::from(cell.col).checked_sub(key_cols.len() + 1) {
                let content = Content {
                    value: pool.intern(taken.texts.get(cell.text))?,
                    style: styles[usize::from(cell.style.0)],
                };
                columns[index].push((cell.row, content));
            }
        }
        Ok(FoundColumns {
            key_cols,
            first_col: cols.first,
            rows,
            columns,
            last_row,
        })
    }
}

impl Contents for FoundColumns {
    fn column(&self, col: u32, _: Span) -> Vec<Content> {
        let mut by_row = vec![Content::default(); self.last_row as usize + 1];
        for &(row, content) in &self.columns[(col - self.first_col) as usize] {
            by_row[row as usize] = content;
        }
        let content = |row: &Option<u32>| by_row[row.unwrap_or(0) as usize];
        self.rows.iter().map(content).collect()
    }

    fn source(&self, _: Cell) -> Option<Cell> {
        None
    }

    fn inputs(&self, Cell { row, .. }: Cell) -> Vec<InputCell> {
        let key = |&col: &u32| InputCell::Cell(Cell { row, col });
        self.key_cols.iter().map(key).collect()
    }
}
