//! `import` as an edit. The session reads the file, and the edit carries the table that it gave.

use std::rc::Rc;

use super::edit::Edit;
use super::effect::Effect;
use super::operation::{Movement, Operation};
use super::place::Place;
use super::plan::Plan;
use crate::base::phrase::count;
use crate::base::text::{quote, quote_path, quoted};
use crate::table::{Change, EditError, Import, LineChange, Size, Source, Table, Texts};

impl Edit {
    pub(crate) fn import(import: Import) -> Edit {
        Edit::new(Rc::new(import))
    }

    pub(crate) fn as_import(&self) -> Option<&Import> {
        self.as_operation::<Rc<Import>>().map(Rc::as_ref)
    }
}

impl Operation for Rc<Import> {
    fn plan(&self, plan: &mut Plan) -> Result<(), EditError> {
        plan.push(Change::Import(self.table.clone().into()));
        Ok(())
    }

    fn movement(&self) -> Movement {
        Movement::Makes(LineChange::Replace(Box::new(self.table.layout().clone())))
    }

    fn places(&mut self) -> Vec<Place<'_>> {
        Vec::new()
    }

    fn spell(&self, _: &Texts) -> String {
        let Source { path, options, .. } = &self.source;
        let mut line = format!("import {}", quote_path(path));
        if let Some(sheet) = &options.sheet {
            line += &format!(" --sheet {}", quote(sheet));
        }
        if let Some(encoding) = options.encoding {
            line += &format!(" --encoding {}", encoding.name().to_lowercase());
        }
        match options.delimiter.map(char::from) {
            Some('\t') => line += " --delimiter tab",
            Some(delimiter) => line += &format!(" --delimiter {}", quote(&delimiter.to_string())),
            None => {}
        }
        line
    }

    fn answer(&self, effect: &Effect) -> String {
        self.as_ref().answer(&effect.before)
    }
}

impl Import {
    /// What to say when it replaces the table `before`. No diff of the two is needed for that.
    pub(crate) fn answer(&self, before: &Table) -> String {
        let (Source { path, sheet, .. }, used) = (&self.source, self.table.used());
        let sheet = sheet
            .as_ref()
            .map(|name| format!(", sheet {}", quoted(name)))
            .unwrap_or_default();
        let (rows, cols) = (count(used.rows, "row"), count(used.cols, "column"));
        let undo = if before.used() == Size::default() {
            ""
        } else {
            "; `undo` brings the old table back"
        };
        format!(
            "imported {path}{sheet}: {rows}, {cols}, {}{undo}",
            count(self.table.group_count(), "merge")
        )
    }
}
