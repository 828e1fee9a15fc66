//! Pairs of jobs that should cost about the same, or grow alike.

use std::fs;

use crate::measure::{Bench, CELLOG, heading};
use crate::workloads::lines;

const RUNS: usize = 3;

pub(crate) fn run(bench: &Bench) {
    heading(&["work", "seconds", "MB", "against", "ratio"]);
    let row = |work, arguments: [&[&str]; 2], scripts: [&str; 2]| {
        let [ours, theirs] = arguments.map(|arguments| [&[CELLOG], arguments].concat());
        bench.compare(work, RUNS, (&ours, scripts[0]), (&theirs, scripts[1]));
    };
    for (name, rows) in [("long.csv", 1_000_000), ("short.csv", 100_000)] {
        fs::write(
            bench.file(name),
            lines(rows, |n, _| {
                format!("{n},g{},{},x{}", n / 5, n * 7 % 1000, n % 50)
            }),
        )
        .unwrap();
    }

    let replaces = lines(100, |n, _| {
        format!("REPLACE x{} x{} D:D", n % 50, (n + 1) % 50)
    });
    // In a script, a move builds its table only when a line asks for it.
    let undone = replaces.clone() + &"undo\nPRINT D1\n".repeat(100);
    row(
        "100 column replaces on 1,000,000 rows and their undos, against no undos",
        [&["long.csv"]; 2],
        [&undone, &replaces],
    );

    let reshaped = "SORT C\nDELETE ROWS WHERE D = x7\nUNPIVOT D AS key value\n";
    let undone = format!(
        "{reshaped}{}",
        "undo 3\nPRINT A1\nredo\nPRINT A1\nredo 2\nPRINT A1\n".repeat(100)
    );
    row(
        "a sort, a filter and an unpivot of them, undone and redone 100 times, against not",
        [&["long.csv"]; 2],
        [&undone, reshaped],
    );

    let carried = |count: usize| {
        let moves = lines(count, |n, _| {
            format!("MERGE {} 1 {} 1\nUNMERGE {} 1", n + 1, n + 2, n + 2)
        });
        format!(
            "RESIZE {} 2\nSET A1 x\n{moves}blame {} 1",
            count + 1,
            count + 1
        )
    };
    row(
        "`blame` of a value that moved 30,000 times, against 3,000",
        [&[]; 2],
        [&carried(30_000), &carried(3000)],
    );

    let scattered =
        |verb: &str, count| lines(count, |_, rng| format!("{verb} ROW {}", rng.u32(2..50_000)));
    let [inserted, deleted] =
        ["INSERT", "DELETE"].map(|verb| scattered(verb, 10_000) + "SET A:C z\ndiff");
    row(
        "`diff` after 10,000 inserted rows, against deleted ones",
        [&["short.csv"]; 2],
        [&inserted, &deleted],
    );

    let deletions = scattered("DELETE", 5000);
    for (name, between) in [("./reverted", ""), ("./mixed", "\nSET A9 x")] {
        let reverts = lines(50, |n, _| format!("revert {}{between}", 50 + 100 * n));
        bench.once((
            &[CELLOG, "short.csv"],
            &format!("{deletions}save ./plain --force\n{reverts}save {name}"),
        ));
    }
    row(
        "reopen 5,000 row deletions and 50 reverts of them, against no reverts",
        [&["./reverted"], &["./plain"]],
        ["PRINT A1"; 2],
    );
    row(
        "the same with an edit after each revert",
        [&["./mixed"], &["./plain"]],
        ["PRINT A1"; 2],
    );

    let wide = lines(20_000, |n, _| format!("r{n},{n},1,2,3,4"));
    fs::write(bench.file("wide.csv"), format!("k,a,b,c,d,e\n{wide}")).unwrap();
    let corrected =
        lines(200, |n, _| format!("DELETE ROW {}", 9000 - n)) + "UNPIVOT B: AS key value\n";
    let edit = |n: usize| format!("SET C{} 0", n + 2);
    let tidied = "tidy --long --accept\n";
    for (name, script) in [
        ("./edited", corrected.clone() + &lines(200, |n, _| edit(n))),
        (
            "./taken-back",
            corrected.clone() + &lines(200, |n, _| format!("revert {}\n{}", n + 2, edit(n))),
        ),
        (
            "./amended",
            corrected
                + &lines(200, |n, _| {
                    format!("amend {} DELETE ROW {}\n{}", n + 2, 5000 - n, edit(n))
                }),
        ),
        ("./tidied", tidied.into()),
        ("./retried", format!("{tidied}goto 1\n").repeat(20) + tidied),
    ] {
        bench.once((&[CELLOG, "wide.csv"], &format!("{script}save {name}")));
    }
    for (work, session, plain) in [
        (
            "reopen 200 reverts past an `UNPIVOT` of 20,000 rows, each with an edit, against none",
            "./taken-back",
            "./edited",
        ),
        ("the same with amends", "./amended", "./edited"),
        (
            "reopen a `tidy --long` after 20 that were undone, against none",
            "./retried",
            "./tidied",
        ),
    ] {
        row(work, [&[session], &[plain]], ["PRINT A1"; 2]);
    }

    let script = format!(
        "SET A1:A60000 x\nSET A1:LAST1 name\nMERGE B1:C1\nMERGE A2:A60000\n{}",
        scattered("DELETE", 10_000)
    );
    let script = script + &"show\n".repeat(100);
    let [wide, narrow] = ["XFD", "T"].map(|last| script.replace("LAST", last));
    row(
        "10,000 row deletions and 100 `show`s on 16,384 columns, against 20",
        [&["--size", "60000x16384"]; 2],
        [&wide, &narrow],
    );
}
