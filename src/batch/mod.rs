//! Cleaning files with nobody at the prompt, for `cellog A B C -o PATH` and for the library.
//!
//! Each input is cleaned in a session of its own, side by side with others, and the results are
//! stacked in order under one header.
//!
//! ```text
//! inputs  ->  clean (on the threads of `ordered`)  ->  stack, by `header`  ->  output
//! ```

mod clean;
mod header;
mod inputs;
mod ordered;
mod output;
mod part;
mod stack;

pub(crate) use clean::{Cleaner, Said, Script};
pub(crate) use inputs::Sheets;

use crate::base::error::{Error, Result};
use crate::base::phrase::count;
use crate::base::progress::Progress;
use crate::formats::ExportOptions;
use crate::runner::{Console, Stop};
use clean::Cleaned;
use output::Output;
use stack::Stack;

/// Several inputs, and the one table to make of them.
pub(crate) struct Batch<'a> {
    pub(crate) paths: &'a [&'a str],
    /// With this, each of those sheets of each file is an input.
    pub(crate) sheets: Option<&'a Sheets>,
    /// The names of the columns that say where each row came from.
    pub(crate) file_column: Option<&'a str>,
    pub(crate) sheet_column: Option<&'a str>,
    /// Whether the other inputs are still tried once one has failed.
    pub(crate) keep_going: bool,
    /// Where the table goes; `-` is the console.
    pub(crate) output: &'a str,
    pub(crate) export: ExportOptions,
}

impl Batch<'_> {
    /// `progress` hears how many of the inputs are done, and can interrupt the run.
    pub(crate) fn run(
        &self,
        cleaner: &Cleaner,
        console: &mut dyn Console,
        progress: &Progress,
    ) -> Result<(), Stop> {
        let work = &cleaner.progress;
        let output = Output::open(self.output, self.export.clone(), self.paths, work)?;
        let mut stacking = Stacking {
            stack: Stack::new(
                self.file_column.map(Into::into),
                self.sheet_column.map(Into::into),
                output,
            ),
            console,
            progress,
            keep_going: self.keep_going,
            failures: 0,
        };
        ordered::run(
            inputs::list(self.paths, self.sheets, cleaner.import_options(), work),
            |input| cleaner.clean(input),
            |cleaned| stacking.take(cleaned),
            progress,
            || work.interrupt(),
        )?;
        if stacking.failures > 0 {
            let failed = count(stacking.failures, "input");
            return Err(Error::new(format!("nothing was written, because {failed} failed")).into());
        }
        let output = stacking.stack.into_output()?;
        output.finish(console, cleaner.medium, progress)
    }
}

/// Takes the results in order.
struct Stacking<'a> {
    stack: Stack,
    console: &'a mut dyn Console,
    progress: &'a Progress,
    keep_going: bool,
    failures: usize,
}

impl Stacking<'_> {
    fn take(&mut self, cleaned: Cleaned) -> Result<(), Stop> {
        let Cleaned { label, said, part } = cleaned;
        let name = label.name();
        for said in said {
            match said {
                Said::Text(text) => self.console.print(&text)?,
                Said::Warning(place, text) => self.console.warn(&format!("{name}: {place}"), &text),
            }
        }
        let stacked: Result<Vec<String>> = part.and_then(|part| match part {
            Some(part) => self
                .stack
                .add(&label, part)
                .map_err(|error| error.at(&name)),
            None => Ok(Vec::new()),
        });
        match stacked {
            Ok(warnings) => {
                for warning in warnings {
                    self.console.warn(&format!("{name}: "), &warning);
                }
            }
            Err(error) if self.keep_going => {
                self.console.report(&error);
                self.failures += 1;
            }
            Err(error) => return Err(error.into()),
        }
        let (done, total) = label.progress;
        Ok(self.progress.report(done, total)?)
    }
}
