//! The puzzle's commands, beside a solution that keeps no history.

use std::fs;

use crate::measure::{Bench, CELLOG, heading};
use crate::workloads::{lines, puzzle};

const RUNS: usize = 9;

pub(crate) fn run(bench: &Bench) {
    let this = std::env::current_exe().unwrap();
    let (small, wide) = (
        puzzle(1_000_000, 50, 1000),
        puzzle(1_000_000, 1000, 100_000),
    );
    let [floor, wide_floor] =
        ["50", "1000"].map(|side| [this.to_str().unwrap(), "--baseline", side]);
    let logged = [CELLOG, "--log", "fresh.cellog"];
    heading(&["work", "seconds", "MB", "baseline", "ratio"]);
    assert!(bench.compare(
        "1,000,000 commands on 50 x 50, log synced",
        RUNS,
        (&logged, &small),
        (&floor, &small)
    ));
    assert!(bench.compare(
        "the same on 1000 x 1000",
        RUNS,
        (&[&logged[..], &["--size", "1000x1000"]].concat(), &wide),
        (&wide_floor, &wide)
    ));
    bench.compare(
        "1,000,000 commands against cellog's own 100,000",
        RUNS,
        (&logged, &small),
        (&logged, &puzzle(100_000, 50, 1000)),
    );

    bench.once((&[CELLOG, "--log", "long.cellog"], &small));
    for (work, script) in [
        ("reopen the 50 x 50 session", "PRINT 1 1".into()),
        ("reopen, then revert step 10", "revert 10".into()),
        (
            "reopen, then 1,000 far jumps",
            lines(1000, |_, rng| {
                format!("goto {}\nPRINT 1 1", rng.u32(..790_000))
            }),
        ),
        (
            "reopen, then 100,000 undos",
            "undo\nPRINT 1 1\n".repeat(100_000),
        ),
    ] {
        bench.compare(
            work,
            RUNS,
            (&[CELLOG, "long.cellog"], &script),
            (&floor, &small),
        );
    }
    let log = fs::metadata(bench.file("long.cellog")).unwrap().len();
    println!(
        "\nThe 50 x 50 script takes {:.1} MB and its log {:.1} MB.",
        small.len() as f64 / 1e6,
        log as f64 / 1e6
    );
}
