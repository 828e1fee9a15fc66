//! `cellog A B C -o PATH`: each input is cleaned in a session of its own, side by side with others,
//! and the results are stacked in order under the first one's header.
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

use std::sync::atomic::Ordering;

use clap::ArgMatches;

use super::args::Run;
use super::terminal::Terminal;
use crate::base::clock::Clock;
use crate::base::error::{Error, Result};
use crate::base::phrase::count;
use crate::base::progress::Progress;
use crate::runner::{Console, Stop};
use crate::store::Directory;
use clean::{Cleaned, Cleaner, Said};
pub(super) use inputs::Sheets;
use output::Output;
use stack::Stack;

pub(super) fn run(
    args: &Run,
    matches: &ArgMatches,
    directory: Directory,
    mut terminal: Terminal,
    clock: Clock,
) -> Result<(), Stop> {
    let paths: Vec<&str> = args
        .file
        .iter()
        .chain(&args.more_files)
        .map(String::as_str)
        .collect();
    let path = args.output.as_deref().unwrap_or("-");
    // The bar shows how many inputs are done, so the work on each reports elsewhere.
    let work = Progress::default();
    let cleaner = Cleaner::new(args, matches, &paths, directory, clock, &work)?;
    terminal.catch_interrupts();
    let output = Output::open(path, args.export_options(), &paths, &work)?;
    let mut stacking = Stacking {
        stack: Stack::new(args.file_column.clone(), args.sheet_column.clone(), output),
        terminal: terminal.clone(),
        keep_going: args.keep_going,
        failures: 0,
    };

    let progress = terminal.progress.clone();
    let inputs = inputs::list(
        &paths,
        args.sheets.as_ref(),
        cleaner.import_options(),
        &work,
    );
    ordered::run(
        inputs,
        |input| cleaner.clean(input),
        |cleaned| stacking.take(cleaned),
        &progress,
        || work.stop_flag().store(true, Ordering::Relaxed),
    )?;
    if stacking.failures > 0 {
        let failed = count(stacking.failures, "input");
        return Err(Error::new(format!("nothing was written, because {failed} failed")).into());
    }
    stacking.stack.into_output()?.finish(&mut terminal)
}

/// Takes the results in order.
struct Stacking {
    stack: Stack,
    terminal: Terminal,
    keep_going: bool,
    failures: usize,
}

impl Stacking {
    fn take(&mut self, cleaned: Cleaned) -> Result<(), Stop> {
        let Cleaned { label, said, part } = cleaned;
        let name = label.name();
        for said in said {
            match said {
                Said::Text(text) => self.terminal.print(&text)?,
                Said::Warning(place, text) => {
                    self.terminal.warn(&format!("{name}: {place}"), &text)
                }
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
                    self.terminal.warn(&format!("{name}: "), &warning);
                }
            }
            Err(error) if self.keep_going => {
                self.terminal.report(&error);
                self.failures += 1;
            }
            Err(error) => return Err(error.into()),
        }
        let (done, total) = label.progress;
        Ok(self.terminal.progress.report(done, total)?)
    }
}
