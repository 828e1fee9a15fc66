//! How the time of whole tasks grows with ten times the rows: on the command line, at the prompt,
//! and through the library.

use std::fs;
use std::time::Instant;

use crate::measure::{Bench, CELLOG, heading};
use crate::workloads::{formulas, lines, orders};

const ROWS: [usize; 2] = [20_000, 200_000];
const CLEAN: &str = "import may.csv\nTRIM\nNUMBER [Price]\nSORT [Day]\n";

/// Each task, and its script. `CLEAN` stands for the lines above.
const TASKS: &[(&str, &str)] = &[
    ("import, clean and sort", "CLEAN"),
    ("then `amend`", "CLEAN amend 2 TRIM [Customer]"),
    ("then `story`", "CLEAN story out.html"),
    ("then `sums`", "CLEAN sums"),
    ("then `LOOKUP`", "CLEAN LOOKUP [Order] notes.csv"),
    ("then xlsx", "CLEAN export out.xlsx"),
    ("then Parquet", "CLEAN export out.parquet"),
    ("then SQLite", "CLEAN export out.db"),
    ("then `--append`", "CLEAN export out.csv --append"),
    (
        "the same to SQLite",
        "CLEAN export out.db --into april --append",
    ),
    ("then `--replace`", "CLEAN export out.csv --replace Order"),
    (
        "the same in SQLite",
        "CLEAN export out.db --into april --replace Order",
    ),
    (
        "two imports and `diff`",
        "import may.csv\nimport edited.csv\ndiff",
    ),
    (
        "`--write-back`",
        "import formulas.xlsx\nSET A2 1\nexport out.xlsx --write-back",
    ),
];

/// A way to run a script, which gives the seconds that it took.
type Way = fn(&Bench, &str) -> f64;

const WAYS: &[(&str, Way)] = &[
    ("command line", |bench, script| {
        bench.once((&[CELLOG], script)).seconds
    }),
    #[cfg(unix)]
    ("prompt", at_the_prompt),
    ("library", through_the_library),
];

pub(crate) fn run(large: &Bench) {
    let small = Bench::new();
    let benches = [&small, large];
    for (bench, rows) in benches.into_iter().zip(ROWS) {
        prepare(bench, rows);
    }
    let ways = WAYS.iter().flat_map(|&(name, _)| [name, "growth"]);
    heading(&Vec::from_iter(["task"].into_iter().chain(ways)));
    for (task, script) in TASKS {
        let script = script.replace("CLEAN ", "CLEAN").replace("CLEAN", CLEAN);
        print!("| {task} |");
        for (_, way) in WAYS {
            let [small, large] = benches.map(|bench| {
                let runs = (0..3).map(|_| {
                    put_back_outputs(bench);
                    way(bench, &script)
                });
                runs.fold(f64::INFINITY, f64::min)
            });
            print!(" {large:.2} | {:.0} |", large / small);
        }
        println!();
    }
}

fn prepare(bench: &Bench, rows: usize) {
    let may = orders(5, rows);
    let notes = lines(rows, |n, _| format!("2026-05/{n},note {}", n % 977));
    for (name, text) in [
        ("april.csv", orders(4, rows)),
        ("edited.csv", may.replacen("Müller", "Miller", 5)),
        ("may.csv", may),
        ("notes.csv", format!("Order,Remark\n{notes}")),
    ] {
        fs::write(bench.file(name), text).unwrap();
    }
    formulas(&bench.file("formulas.xlsx"), rows as u32).unwrap();
    let script = CLEAN.replace("may", "april") + "export old.csv\nexport old.db --into april";
    bench.once((&[CELLOG], &script));
}

/// Each run finds last month's outputs, and no other.
fn put_back_outputs(bench: &Bench) {
    for name in ["out.html", "out.xlsx", "out.parquet"] {
        let _ = fs::remove_file(bench.file(name));
    }
    for (old, new) in [("old.csv", "out.csv"), ("old.db", "out.db")] {
        fs::copy(bench.file(old), bench.file(new)).unwrap();
    }
}

/// There each edit also works out its answer, and each step is synced to a working log.
#[cfg(unix)]
fn at_the_prompt(bench: &Bench, script: &str) -> f64 {
    use std::io::{Read, Write};

    let mut command = std::process::Command::new(CELLOG);
    command
        .args(["--sessions", "prompt"])
        .current_dir(bench.file(""));
    command
        .env("TERM", "xterm")
        .env("XDG_DATA_HOME", bench.file(""));
    let mut process = ptyprocess::PtyProcess::spawn(command).unwrap();
    // No answer fills so many lines, so none waits for a key.
    process.set_window_size(120, 1000).unwrap();
    let mut terminal = process.get_raw_handle().unwrap();
    let (mut shown, mut piece) = (Vec::new(), [0; 4096]);
    while !shown.windows(3).any(|it| it == b"0]>") {
        let length = terminal.read(&mut piece).unwrap();
        shown.extend(&piece[..length]);
    }
    let start = Instant::now();
    let keys = format!("{script}\nquit --discard\n").replace('\n', "\r");
    terminal.write_all(keys.as_bytes()).unwrap();
    // Linux ends the output of a terminal with an error.
    let _ = terminal.read_to_end(&mut shown);
    let seconds = start.elapsed().as_secs_f64();
    let shown = String::from_utf8_lossy(&shown);
    assert!(!shown.contains("error"), "{shown}");
    seconds
}

fn through_the_library(bench: &Bench, script: &str) -> f64 {
    let folder = std::env::current_dir().unwrap();
    std::env::set_current_dir(bench.file("")).unwrap();
    let start = Instant::now();
    cellog::Session::new().run(script).unwrap();
    let seconds = start.elapsed().as_secs_f64();
    std::env::set_current_dir(folder).unwrap();
    seconds
}
