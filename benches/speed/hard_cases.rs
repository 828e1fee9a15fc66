//! Sessions and commands at their worst.

use crate::measure::{Bench, CELLOG, heading};
use crate::workloads::{RECIPE, formulas, lines, puzzle, report};

pub(crate) fn run(bench: &Bench) {
    report(&bench.file("report.xlsx"), 100_000).unwrap();
    heading(&["work", "seconds", "MB"]);
    bench.alone("start, `PRINT 1 1`, exit", &[], "PRINT 1 1");
    bench.alone(
        "merge and unmerge 1,000,000 cells, 1,000 times",
        &["--size", "1000x1000"],
        &"MERGE A1:ALL1000\nUNMERGE A1\n".repeat(1000),
    );
    bench.alone(
        "a chain of 500,000 replaces, each printed",
        &["-c", "SET A1 0", "-f", "-"],
        &lines(500_000, |n, _| format!("UPDATE {n} {}\nPRINT 1 1", n + 1)),
    );
    let branches = lines(10_000, |n, _| format!("SET A1 {n}\nSET A2 {n}\nundo"))
        + &lines(1000, |_, rng| {
            format!("goto {}\nPRINT A1", rng.u32(..20_000))
        });
    bench.alone(
        "10,000 nested branches, then 1,000 jumps among them",
        &[],
        &branches,
    );
    let reverts =
        puzzle(20_000, 50, 1000) + &lines(1000, |n, _| format!("revert {}", n * 7919 % 15_000 + 1));
    bench.alone(
        "20,000 commands, then 1,000 reverts anywhere in them",
        &[],
        &(reverts + "save ./reverts --force"),
    );
    bench.alone("reopen that session", &["./reverts"], "PRINT 1 1");

    formulas(&bench.file("formulas.xlsx"), 100_000).unwrap();
    for (work, script) in [
        ("import 100,000 formulas", "PRINT A1".into()),
        ("import them, and correct one input", "SET A2 1".into()),
        (
            "import them, and correct 100 inputs",
            lines(100, |n, _| format!("SET A{} 1", n + 2)),
        ),
        (
            "import them, and correct an input of all 10 times",
            lines(10, |n, _| format!("SET E1 {n}")),
        ),
        (
            "import them, correct one input and write back",
            "SET A2 1\nexport back.xlsx --write-back --force".into(),
        ),
    ] {
        bench.alone(work, &["formulas.xlsx"], &script);
    }

    let deletions = lines(1000, |_, rng| format!("DELETE ROW {}", rng.u32(1..90_000)));
    bench.once((
        &[CELLOG, "report.xlsx"],
        &format!("save ./report\n{deletions}save ./deleted"),
    ));
    for (work, session, script) in [
        (
            "reopen a session with the 100,000-row report",
            "./report",
            "PRINT 1 1".into(),
        ),
        (
            "reopen, then undo and redo the import 10,000 times",
            "./report",
            "undo\nPRINT A1\nredo\nPRINT A1\n".repeat(10_000),
        ),
        ("reopen, then 1,000 row deletions", "./report", deletions),
        (
            "reopen, then `show` 1,000 times",
            "./deleted",
            "show\n".repeat(1000),
        ),
        (
            "reopen, then `diff` of a deletion 1,000 times",
            "./deleted",
            "diff\n".repeat(1000),
        ),
        (
            "reopen, then `diff` of an `UPDATE old new` 100 times",
            "./report",
            format!("UPDATE 0000005 x\n{}", "diff\n".repeat(100)),
        ),
        (
            "reopen, then `blame` through the deletions 100 times",
            "./deleted",
            "blame B95000\n".repeat(100),
        ),
        (
            "reopen, then export as xlsx",
            "./report",
            "export out.xlsx".into(),
        ),
    ] {
        bench.alone(work, &[session], &script);
    }
    report(&bench.file("large.xlsx"), 1_000_000).unwrap();
    bench.alone(
        "clean a 1,000,000-row xlsx into CSV",
        &["large.xlsx", "-o", "large.csv"],
        RECIPE,
    );
}
