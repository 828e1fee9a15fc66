//! `cellog A B C -o PATH`: from the arguments to a batch.

use std::io::{self, IsTerminal, Read};
use std::path::Path;

use clap::ArgMatches;

use super::args::{RunArgs, ScriptArg};
use super::terminal::Terminal;
use crate::base::clock::Clock;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::batch::{self, Batch, ColumnRule, OnRefusal, Treatment};
use crate::formats;
use crate::runner::RunStop;
use crate::session::Like;
use crate::store::Directory;

pub(super) fn run(
    args: &RunArgs,
    matches: &ArgMatches,
    directory: Directory,
    mut terminal: Terminal,
    clock: Clock,
) -> Result<(), RunStop> {
    let files = args.file.iter().chain(&args.more_files);
    let paths: Vec<&str> = files.map(String::as_str).collect();
    let mut scripts = args.scripts_in_order(matches);
    if scripts.is_empty() && !paths.contains(&"-") && !io::stdin().is_terminal() {
        scripts.push(ScriptArg::StandardInput);
    }
    // The bar shows how many inputs are done, so the work on each reports elsewhere.
    let work = Progress::default();
    let open = |name| Like::open(name, &directory, &work).map(|it| it.accepting(args.accept));
    let like = args.like.as_deref().map(open).transpose()?;
    let cleaner = Treatment {
        size: args.size_or(like.as_ref().map(|like| like.size), matches),
        like,
        accepts: args.accept,
        scripts: scripts.into_iter().map(read).collect::<Result<_>>()?,
        options: args.import_options(),
        directory,
        medium: Terminal::look(false),
        clock,
        progress: work,
    };
    let batch = Batch {
        paths: &paths,
        sheets: args.sheets.as_ref(),
        columns: ColumnRule {
            file: args.file_column.as_deref(),
            sheet: args.sheet_column.as_deref(),
            union: args.union,
        },
        on_refusal: match (args.skip_refused, args.keep_going) {
            (true, _) => OnRefusal::Skip,
            (false, true) => OnRefusal::KeepGoing,
            (false, false) => OnRefusal::Stop,
        },
        output: args.output.as_deref().unwrap_or("-"),
        export: args.export_options(),
    };
    terminal.catch_interrupts();
    let progress = terminal.progress.clone();
    batch.run(&cleaner, &mut terminal, &progress)
}

fn read(script: ScriptArg) -> Result<batch::LoadedScript> {
    let (name, bytes) = match script {
        ScriptArg::Lines(text) => ("-c".into(), Ok(text.into_bytes())),
        ScriptArg::File(path) => (path.display().to_string(), std::fs::read(path)),
        ScriptArg::StandardInput => {
            formats::reserve_standard_input();
            let mut bytes = Vec::new();
            let read = io::stdin().read_to_end(&mut bytes);
            ("<stdin>".into(), read.map(|_| bytes))
        }
    };
    let bytes = bytes.map_err(|error| Error::io("read", Path::new(&name), &error))?;
    Ok(batch::LoadedScript {
        name,
        bytes: bytes.into(),
    })
}
