//! A line that has an edit or a guard, and the conditions on which that is made.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::attempt::Attempt;
use super::placing::{Legend, Placing};
use super::spelling::{parse_edit, spell_text, spell_texts};
use crate::base::error::{Error, Result};
use crate::base::text::cut;
use crate::edits::{Delete, Difference, Edit, Guard, Objections, describe_name};
use crate::history::StepId;
use crate::syntax::{Arguments, Range, option};
use crate::table::{Meter, Pool, Table};

/// Once this is accepted, a correction is left out wherever it does not fit.
const OTHER_CELLS: Difference = Difference::Other("other cells");

#[derive(Clone)]
pub(crate) enum Manner {
    /// One of the session's own edits, which may be an `EXPECT` that the user typed.
    Typed,
    /// `check`: an `EXPECT` that cellog made. It can be accepted, and makes no step. It may say in words
    /// what the session had.
    Check(Option<String>),
    /// `fit end`: a `DELETE ROWS FROM` whose first row may be absent.
    IfPresent,
    /// `fit hand`: a step that no rule explains.
    ByHand(Correction),
}

/// The session's `step` is made only where these cells hold these values again.
#[derive(Clone)]
pub(crate) struct Correction {
    pub(crate) step: StepId,
    pub(crate) cells: Range,
    pub(crate) values: Vec<String>,
}

impl Correction {
    fn read(args: &mut Arguments) -> Result<Correction> {
        let mut correction = Correction {
            step: StepId(args.number("a step")?),
            cells: args.range()?,
            values: Vec::new(),
        };
        args.expect_keyword("WAS")?;
        while !args.keyword("THEN")? {
            let value = args.literal("THEN and an edit")?.value();
            correction.values.push(value.into());
        }
        Ok(correction)
    }
}

impl Manner {
    /// The rest of a line that has an edit, after any `fit`.
    pub(super) fn read(args: &mut Arguments, pool: &Pool) -> Result<(Edit, Manner)> {
        if args.keyword("check")? {
            Manner::read_check(args)
        } else if args.keyword("end")? {
            let edit = parse_edit(&format!("DELETE ROWS {}", args.remainder()), pool)?;
            Ok((edit, Manner::IfPresent))
        } else {
            let correction = args.after("hand", Correction::read)?;
            let manner = correction.map_or(Manner::Typed, Manner::ByHand);
            args.keyword("edit")?;
            Ok((parse_edit(args.remainder(), pool)?, manner))
        }
    }

    /// The words after `check`.
    pub(super) fn read_check(args: &mut Arguments) -> Result<(Edit, Manner)> {
        let had = args.after("--had", Arguments::text)?;
        Ok((Edit::new(Guard::read(args)?), Manner::Check(had)))
    }

    /// The line for an edit that is spelled so.
    pub(crate) fn spell(&self, edit: String) -> String {
        match self {
            Manner::Typed => edit,
            Manner::Check(had) => edit.replacen(
                "EXPECT",
                &format!("check{}", option("--had", had.as_deref().map(spell_text))),
                1,
            ),
            Manner::IfPresent => edit.replacen("DELETE ROWS", "fit end", 1),
            Manner::ByHand(it) => {
                let values = spell_texts(&it.values);
                format!("fit hand {} {} WAS{values} THEN {edit}", it.step, it.cells)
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
        if let Manner::ByHand(Correction { cells, values, .. }) = manner {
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
                misfits.raise(OTHER_CELLS, error);
            }
        }
        if !misfits.reasons.is_empty() {
            self.object_to(misfits, edit, manner)?;
            if matches!(manner, Manner::ByHand(_)) {
                return Ok(());
            }
        }
        for edit in edits {
            match (manner, edit.as_operation::<Guard>()) {
                (Manner::Check(had), Some(guard)) => self.check(guard, had.clone())?,
                (Manner::IfPresent, _) if self.lacks_landmark(&edit)? => {}
                _ => self.make(edit)?,
            }
        }
        Ok(())
    }

    /// To accept an edition that lacks the rows or the values of an edit is to leave that much out.
    fn object_to(&mut self, misfits: Objections, edit: &Edit, manner: &Manner) -> Result<()> {
        let mut is_new = false;
        for key in &misfits.keys {
            is_new |= self.objections.note(match manner {
                Manner::Typed if edit.is_guard() => return Err(Error::new(misfits)),
                // A corrected cell is of one edition, but other rows may have to be deleted from each.
                Manner::ByHand(_) if edit.is::<Delete>() => Difference::Value(key),
                Manner::ByHand(_) => OTHER_CELLS,
                _ => Difference::Line(key),
            });
        }
        let edit = cut(&edit.spell(&self.table().pool().texts()), 80).into_owned();
        let cause = format!("an edit by hand, `{edit}`, does not fit this file");
        match is_new {
            true => self.objections.list(|| format!("{cause}: {misfits}")),
            false => self.made.warnings.push(format!("{cause}, and is left out")),
        }
        Ok(())
    }

    fn check(&mut self, guard: &Guard, had: Option<String>) -> Result<()> {
        let roles = self.made.edition.as_ref().map(|it| &it.roles);
        let (table, earlier) = (&self.made.table, self.objections.reasons.len());
        guard.judge(table, roles, &mut self.objections, self.tools.progress)?;
        if let Some(first) = self.objections.reasons.get_mut(earlier) {
            *first = format!(
                "the session had {}, but {first}",
                had.unwrap_or_else(|| guard.expectation())
            );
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

    /// `fit about`, which comes before an edit that writes `text` into the data.
    pub(super) fn judge_subject(&mut self, text: &str) -> Result<()> {
        if !self.edition()?.is_about(text) {
            let text = describe_name(text);
            let reason = format!(
                "the session typed {text}, which its title or its file's name had and this one lacks"
            );
            self.object(Difference::Other("another subject"), reason);
        }
        Ok(())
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
