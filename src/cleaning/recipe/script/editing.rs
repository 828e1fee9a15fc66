//! A line that has an edit or a guard, and the conditions on which that is made.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::attempt::Attempt;
use super::line::parse_edit;
use super::placing::{Legend, Placing};
use super::wanted::spell_texts;
use crate::base::error::{Error, Result};
use crate::base::text::cut;
use crate::edits::{Delete, Difference, Edit, Guard, Objections};
use crate::history::StepId;
use crate::syntax::{Arguments, Range};
use crate::table::{Meter, Pool, Table};

#[derive(Clone)]
pub(crate) enum Manner {
    /// One of the session's own edits, which may be an `EXPECT` that the user typed.
    Typed,
    /// `check`: an `EXPECT` that cellog made. It can be accepted, and makes no step.
    Check,
    /// `fit end`: a `DELETE ROWS FROM` whose first row may be absent.
    IfPresent,
    /// `fit hand`: a step that no rule explains. It is made only where these cells hold these values.
    ByHand {
        step: StepId,
        cells: Range,
        values: Vec<String>,
    },
}

impl Manner {
    /// A whole line that has an edit.
    pub(super) fn read(args: &mut Arguments, pool: &Pool) -> Result<(Edit, Manner)> {
        if let Some(guard) = args.after("check", Guard::read)? {
            return Ok((Edit::new(guard), Manner::Check));
        }
        let name = args.after("fit", Arguments::text)?.unwrap_or_default();
        Manner::read_fit(&name.to_ascii_lowercase(), args, pool)
    }

    /// What follows `fit` and this name.
    pub(super) fn read_fit(
        name: &str,
        args: &mut Arguments,
        pool: &Pool,
    ) -> Result<(Edit, Manner)> {
        let (start, manner) = match name {
            "end" => ("DELETE ROWS ", Manner::IfPresent),
            "hand" => {
                let (step, cells) = (StepId(args.number("a step")?), args.range()?);
                let mut values = Vec::new();
                args.expect_keyword("WAS")?;
                while !args.keyword("THEN")? {
                    values.push(args.literal("THEN and an edit")?.value().into());
                }
                (
                    "",
                    Manner::ByHand {
                        step,
                        cells,
                        values,
                    },
                )
            }
            _ => ("", Manner::Typed),
        };
        Ok((
            parse_edit(&format!("{start}{}", args.remainder()), pool)?,
            manner,
        ))
    }

    /// The line for an edit that is spelled so.
    pub(crate) fn spell(&self, edit: String) -> String {
        match self {
            Manner::Typed => edit,
            Manner::Check => edit.replacen("EXPECT", "check", 1),
            Manner::IfPresent => edit.replacen("DELETE ROWS", "fit end", 1),
            Manner::ByHand {
                step,
                cells,
                values,
            } => {
                format!(
                    "fit hand {step} {cells} WAS{} THEN {edit}",
                    spell_texts(values)
                )
            }
        }
    }
}

impl Attempt<'_> {
    pub(super) fn edit(
        &mut self,
        edit: &Edit,
        manner: &Manner,
        legend: Option<&Legend>,
    ) -> Result<()> {
        let (mut edits, mut witnesses) = (vec![edit.clone()], Vec::new());
        if let Manner::ByHand { cells, values, .. } = manner {
            witnesses.push(Edit::new(Guard::Was(cells.clone(), values.clone())));
        }
        // The rows that are missing, and the cells that hold other values than they did.
        let mut misfits = Objections::default();
        if let Some(legend) = legend {
            let mut placing = Placing::new(self, legend, &mut misfits)?;
            edits = placing.edits(edit)?;
            if let Some(witness) = witnesses.pop() {
                witnesses = placing.edits(&witness)?;
            }
        }
        for guard in witnesses.iter().filter_map(Edit::as_operation::<Guard>) {
            if let Err(error) = guard.judge(self.table(), None, &mut misfits, self.tools.progress) {
                misfits.raise(Difference::Other("other cells"), error);
            }
        }
        if !misfits.reasons.is_empty() {
            self.object_to_misfits(edit, manner, misfits)?;
            edits.retain(|_| !matches!(manner, Manner::ByHand { .. }));
        }
        for edit in edits {
            match (manner, edit.as_operation::<Guard>()) {
                (Manner::Check, Some(guard)) => self.check(guard)?,
                (Manner::IfPresent, _) if self.lacks_landmark(&edit)? => {}
                _ => self.make(edit)?,
            }
        }
        Ok(())
    }

    /// To accept an edition that lacks the rows or the values of an edit is to leave that much out.
    fn object_to_misfits(
        &mut self,
        edit: &Edit,
        manner: &Manner,
        misfits: Objections,
    ) -> Result<()> {
        let differences = match manner {
            Manner::Typed if edit.is_guard() => return Err(Error::new(misfits)),
            // A corrected cell is of one edition, but other rows may have to be deleted from each.
            Manner::ByHand { .. } if !edit.is::<Delete>() => vec![Difference::Other("other cells")],
            Manner::ByHand { .. } => misfits
                .keys
                .iter()
                .map(|it| Difference::Value(it))
                .collect(),
            _ => misfits.keys.iter().map(|it| Difference::Line(it)).collect(),
        };
        let edit = edit.spell(&self.table().pool().texts());
        let cause = format!(
            "an edit by hand, `{}`, does not fit this file",
            cut(&edit, 80)
        );
        let new = differences
            .into_iter()
            .filter(|it| self.objections.note(*it));
        match new.count() {
            0 => self.made.warnings.push(format!("{cause}, and is left out")),
            _ => self.objections.list(|| format!("{cause}: {misfits}")),
        }
        Ok(())
    }

    fn check(&mut self, guard: &Guard) -> Result<()> {
        let roles = self.made.edition.as_ref().map(|it| &it.roles);
        let earlier = self.objections.reasons.len();
        guard.judge(
            &self.made.table,
            roles,
            &mut self.objections,
            self.tools.progress,
        )?;
        if let Some(first) = self.objections.reasons.get_mut(earlier) {
            *first = format!("the session had {}, but {first}", guard.expectation());
        }
        Ok(())
    }

    fn lacks_landmark(&self, edit: &Edit) -> Result<bool> {
        let Some(Delete { selection, .. }) = edit.as_operation() else {
            return Ok(false);
        };
        let meter = &mut Meter::new(self.tools.progress);
        Ok(selection.missing_landmark(self.table(), meter)?.is_some())
    }

    /// `fit same`, which comes before edits that are as they were typed.
    pub(super) fn judge_digest(&mut self, wanted: &str) -> Result<()> {
        let digest = digest(self.table());
        if digest != wanted {
            let reason = "cellog cannot tell what the session's edits mean for another file, \
                          and can only make them at the same addresses";
            self.object(Difference::Other(&digest), reason.into());
        }
        Ok(())
    }
}

/// What tells the values of a table from those of any other.
pub(crate) fn digest(table: &Table) -> String {
    let (mut digest, texts) = (0, table.pool().texts());
    let used = table.used().rect().into_iter();
    for (piece, text) in used.flat_map(|rect| table.values(rect)) {
        digest = xxh3_64_with_seed(format!("{piece} {}", texts.get(text)).as_bytes(), digest);
    }
    format!("{digest:016x}")
}
