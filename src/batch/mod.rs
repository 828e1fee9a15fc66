//! Cleaning files with nobody at the prompt, for `cellog A B C -o PATH` and for the library.
//!
//! Each input is cleaned in a session of its own, side by side with others, and the results are
//! stacked in order under one header.
//!
//! ```text
//! inputs  ->  clean (on the threads of `ordered`)  ->  stack, by the names in row 1  ->  output
//! ```

mod buried;
mod clean;
mod difference;
mod distinct;
mod inputs;
mod ordered;
mod output;
mod part;
mod sheets;
mod stack;
mod warnings;

pub(crate) use clean::{LoadedScript, Said, Treatment};
pub(crate) use difference::Versions;
pub(crate) use sheets::SheetChoice;
pub(crate) use stack::ColumnRule;

use crate::base::error::{Error, Result};
use crate::base::phrase::{count, listed};
use crate::base::progress::Progress;
use crate::formats::ExportOptions;
use crate::runner::{Console, RunStop};
use crate::session::{Like, LookupFiles};
use clean::CleanedInput;
use output::{StackOutput, StackWriter};
use stack::Stack;
use warnings::Warnings;

/// How many refused inputs the last line names. Each has had a message of its own before that.
const MOST_NAMED: usize = 20;

/// Several inputs, and the one table to make of them.
pub(crate) struct Batch<'a> {
    pub(crate) paths: &'a [&'a str],
    /// With this, each of those sheets of each file is an input.
    pub(crate) sheets: Option<&'a SheetChoice>,
    pub(crate) columns: ColumnRule<'a>,
    pub(crate) on_refusal: OnRefusal,
    /// Where the table goes; `-` is the console.
    pub(crate) output: &'a str,
    pub(crate) export: ExportOptions,
}

/// What happens when an input cannot be read, cleaned or stacked. The run fails in any case.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OnRefusal {
    /// Nothing is written.
    Stop,
    /// Nothing is written, but the other inputs are tried, to report their failures too.
    KeepGoing,
    /// The other inputs are written.
    Skip,
}

impl Batch<'_> {
    /// `progress` hears how many of the inputs are done, and can interrupt the run.
    pub(crate) fn run(
        &self,
        cleaner: &Treatment,
        console: &mut dyn Console,
        progress: &Progress,
    ) -> Result<(), RunStop> {
        distinct::check(self.paths, self.output, &cleaner.directory)?;
        let work = &cleaner.progress;
        let writer = StackWriter {
            path: self.output.into(),
            options: self.export.clone(),
            progress: work.clone(),
        };
        let like = cleaner.like.as_ref().map(Like::source);
        let mut stacking = Stacking {
            stack: Stack::new(self.columns, cleaner.accepts),
            output: StackOutput::open(writer.clone(), like, self.columns.union)?,
            on_refusal: self.on_refusal,
            warnings: Warnings::default(),
            stacked: 0,
            refused: Vec::new(),
        };
        let lookup_files = LookupFiles::default();
        let ran = ordered::run(
            inputs::list(self.paths, self.sheets, cleaner.import_options(), work),
            |input| cleaner.clean(input, &writer, &lookup_files),
            |cleaned| {
                let (done, total) = cleaned.label.progress;
                stacking.take(cleaned, console)?;
                Ok(progress.report(done, total)?)
            },
            progress,
            || work.interrupt(),
        );
        stacking.warnings.say(console);
        ran?;

        let (stacked, refused) = (stacking.stacked, stacking.refused);
        if !refused.is_empty() && (stacked == 0 || self.on_refusal != OnRefusal::Skip) {
            let failed = count(refused.len(), "input");
            let error = Error::new(format!("nothing was written, because {failed} failed"));
            return Err(match stacked {
                0 => error.into(),
                _ => error
                    .with_hint("--skip-refused writes the inputs that pass")
                    .into(),
            });
        }
        if stacked == 0 {
            let error = Error::new("there is nothing to stack: every input was left out");
            return Err(match self.sheets {
                Some(SheetChoice::All) => error
                    .with_hint("numbers, as in --sheets 1:, take hidden sheets too")
                    .into(),
                _ => error.into(),
            });
        }
        stacking.output.finish(console, cleaner.medium, progress)?;
        if refused.is_empty() {
            return Ok(());
        }
        let (all, names) = (stacked + refused.len(), listed(&refused, MOST_NAMED));
        let cause =
            format!("the table was written with {stacked} of the {all} inputs, and lacks {names}");
        Err(Error::new(cause).into())
    }
}

/// Takes the results in order.
struct Stacking<'a> {
    stack: Stack<'a>,
    output: StackOutput,
    on_refusal: OnRefusal,
    warnings: Warnings,
    /// How many inputs are in the output, and the names of those that failed.
    stacked: usize,
    refused: Vec<String>,
}

impl Stacking<'_> {
    fn take(&mut self, cleaned: CleanedInput, console: &mut dyn Console) -> Result<(), RunStop> {
        let CleanedInput { label, said, part } = cleaned;
        let name = label.name();
        for said in said {
            match said {
                Said::Text(text) => console.print(&text)?,
                Said::Warning(place, text) => self.warnings.add(&name, place, text),
            }
        }
        let layer = match part {
            Ok(None) => return Ok(()),
            Ok(Some(part)) => self
                .stack
                .add(&label, part)
                .map_err(|error| error.at(&name)),
            Err(error) => Err(error),
        };
        match layer {
            Ok(mut layer) => {
                let mut warnings = std::mem::take(&mut layer.warnings);
                // A failure to write is no fault of this input, and ends the run.
                warnings.extend(
                    self.output
                        .add(layer, &name)
                        .map_err(|error| error.at(&name))?,
                );
                for warning in warnings {
                    self.warnings.add(&name, String::new(), warning);
                }
                self.stacked += 1;
            }
            Err(error) if self.on_refusal == OnRefusal::Stop => return Err(error.into()),
            Err(error) => {
                console.report(&error);
                self.refused.push(name);
            }
        }
        Ok(())
    }
}
