//! The checked recipe: each step said by content where a rule picks just the same cells, and
//! guarded by `EXPECT` against what the rule cannot know.
//!
//! ```text
//! prepare -> head -> order -> walk -> title, rows, columns    lines that were pointed at
//!                                  -> runs                    one fix, made cell by cell
//!                                  -> other_edits             by wording and preconditions,
//!                                                             or else by_hand
//!                                  -> header_guards, body     what the table must look like
//! ```
//!
//! Two things always hold. Each line is parsed and tried on the session's own table before it is
//! written, so a rule is only a guess until `proof` has passed it. And the whole script must give
//! the session's own result, or there is no checked recipe.

use super::proof::{are_same, run};
use super::writer::Writer;
use super::{Recipe, head, order, prepare};
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::edits::{Edit, Resize};
use crate::table::{Size, Table};

/// Room for any edition, with some left for INSERT. An empty cell costs nothing.
const ROOMY: Size = Size {
    rows: 1_000_000,
    cols: 16_000,
};

impl Recipe {
    /// A script that gives the right table from another edition of the file, or stops.
    pub(crate) fn checked(&self, progress: &Progress) -> Result<String> {
        let Some((_, import)) = self.opening.last() else {
            return Ok(self.plain());
        };
        let mut start = self.empty.clone();
        for (_, edit) in &self.opening {
            edit.apply(&mut start, progress)?;
        }
        let mut edits = prepare::as_commands(&self.steps, &start);
        let head = head::find(&start, &edits, progress)?;
        prepare::widen_copies(&mut edits, &start, head, progress)?;
        let steps = order::arrange(&start, head, &edits, progress)?;
        let goal = steps.last().map_or(&start, |step| &step.after);

        let mut writer = Writer::new(start.clone(), head, progress);
        writer.write_steps(&steps)?;
        let script = writer.script(|_| true);
        // The guards that read every row have passed already, and have no use for more room.
        let slow = ["EXPECT NO ", "EXPECT NOTES ", "EXPECT SUMS "];
        let trial = writer.script(|line| !slow.iter().any(|start| line.starts_with(start)));

        // A RESIZE as typed may be too tight next time, so the script has its own, if it needs one.
        let usual = self.imported_at_usual_size(import, progress)?;
        let resizes = [ROOMY, start.size(), Size::MAX]
            .map(|Size { rows, cols }| format!("RESIZE {rows} {cols}\n"));
        for resize in [String::new()].into_iter().chain(resizes) {
            let end = run(&usual, &format!("{resize}{trial}"), progress);
            if end.is_some_and(|end| are_same(&end, goal)) {
                return Ok(format!("{}{resize}{script}", self.heading(import)));
            }
        }
        progress.check()?;
        let error = Error::new("no checked recipe was found that gives this session's own table");
        Err(error.with_hint(
            "plain `recipe` lists the edits as they were typed, and EXPECT can guard them",
        ))
    }

    /// The table that the script starts from when it is run with `-f`.
    fn imported_at_usual_size(&self, import: &Edit, progress: &Progress) -> Result<Table> {
        let mut table = self.empty.clone();
        let size = Size {
            rows: self.size().rows.min(Size::PUZZLE.rows),
            cols: self.size().cols.min(Size::PUZZLE.cols),
        };
        Edit::new(Resize { size }).apply(&mut table, progress)?;
        import.apply(&mut table, progress)?;
        Ok(table)
    }

    /// A comment on how the file was read.
    fn heading(&self, import: &Edit) -> String {
        let import = import.spell(&self.empty.pool().texts());
        let size = match self.empty.size() {
            Size::PUZZLE => String::new(),
            Size { rows, cols } => format!(", with --size {rows}x{cols}"),
        };
        format!("# checked recipe, after: {import}{size}\n")
    }
}
