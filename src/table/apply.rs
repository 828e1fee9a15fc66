//! Applying changes: all of them, or none.

use super::Table;
use super::address::Size;
use super::change::Change;
use super::error::EditError;
use super::meter::{Meter, Work};

impl Table {
    /// Makes the changes, or leaves the table as it was. Returns all the work that `meter` has seen.
    pub(crate) fn apply(
        &mut self,
        changes: &[Change],
        mut meter: Meter,
    ) -> Result<Work, EditError> {
        EditError::check_cells(changes.iter().map(Change::cells_written).sum())?;
        // Working on a clone copies every node that is written, which would double a brief change's cost.
        if let [change] = changes
            && change.is_brief()
        {
            let mut unstoppable = Meter::default();
            self.change(change, &mut unstoppable)?;
            return Ok(meter.work + unstoppable.work + 1);
        }
        let mut draft = self.clone();
        for change in changes {
            draft.change(change, &mut meter)?;
        }
        *self = draft;
        Ok(meter.work + 1)
    }

    /// Makes one change. It refuses before it changes anything, but `meter` may stop it halfway.
    pub(crate) fn change(&mut self, change: &Change, meter: &mut Meter) -> Result<(), EditError> {
        match *change {
            Change::Resize(size) => self.resize(size)?,
            Change::Set(ref area, content, _) => self.set(area, content, meter)?,
            Change::Write(ref area, ref contents) => self.write(area, contents.as_ref(), meter)?,
            Change::Convert(ref area, ref convert) => self.convert(area, convert, meter)?,
            Change::ReplaceEverywhere(old, new) => self.aliases.replace(old, new),
            Change::Fill(ref area, dimension) => self.fill(area, dimension, meter)?,
            Change::Join(ref area) => self.join(area, meter)?,
            Change::Dissolve { ref area, fill } => self.dissolve_all(area, fill, meter)?,
            Change::Bridge(dimension, lines) => self.bridge(dimension, lines, meter)?,
            Change::ClearRows(rows) => self.clear_rows(rows, meter)?,
            Change::Lines(ref change) => self.change_lines(change, meter)?,
            Change::State(ref statement) => self.state(statement.clone()),
            Change::Recalculate(ref recalculation) => self.recalculate(recalculation),
            Change::Import(ref table) => {
                let size = self.size.reaching(table.size.corner());
                *self = Table {
                    size,
                    ..Table::clone(table)
                };
            }
        }
        self.follow_names(change);
        Ok(())
    }

    fn resize(&mut self, size: Size) -> Result<(), EditError> {
        EditError::check_size(size)?;
        if !size.holds(self.size.corner()) {
            let used = self.used();
            if size.reaching(used.corner()) != size {
                return Err(EditError::WouldCut { size, used });
            }
        }
        self.size = size;
        Ok(())
    }
}
