//! `cargo bench`: the real binary, run as users run it. It prints the tables of docs/internals/performance.md.
//! `cargo bench -- cliffs` prints only that one.

mod baseline;
mod cliffs;
mod features;
mod growth;
mod hard_cases;
#[cfg(unix)]
mod keys;
mod measure;
mod peers;
mod puzzle;
mod workloads;

use std::io::Read;

use measure::Bench;

type Table = fn(&Bench);

const TABLES: &[(&str, Table)] = &[
    ("peers", peers::run),
    ("puzzle", puzzle::run),
    ("growth", growth::run),
    ("features", features::run),
    ("cliffs", cliffs::run),
    ("hard", hard_cases::run),
    #[cfg(unix)]
    ("keys", |bench| {
        keys::key_presses(measure::CELLOG, &bench.file(""), 1_000_000)
    }),
];

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, side] = &arguments[..]
        && flag == "--baseline"
    {
        let mut script = Vec::new();
        std::io::stdin().read_to_end(&mut script).unwrap();
        return baseline::run(&script, side.parse().unwrap()).unwrap();
    }
    let is_given = |word: &str| arguments.iter().any(|argument| argument == word);
    // `cargo test --benches` starts it without this flag.
    if is_given("--bench") {
        for (_, run) in TABLES
            .iter()
            .filter(|(name, _)| arguments.len() == 1 || is_given(name))
        {
            run(&Bench::new());
        }
    }
}
