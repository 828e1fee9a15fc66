//! How each command's time grows with ten times the rows.

use std::fs;

use crate::measure::{Bench, CELLOG, heading};
use crate::workloads::{ledger, lines};

const ROWS: [usize; 2] = [30_000, 300_000];

const COMMANDS: &[&str] = &[
    "PRINT A1",
    "DELETE ROWS WHERE [kind] = Total",
    "KEEP ROWS WHERE * ~ 7$",
    "DELETE ROWS BLANK",
    "DELETE ROWS DUPLICATE",
    "DELETE ROWS DUPLICATE [store],[kind]",
    "KEEP COLS [mar],A:C",
    "COPY A:C H1",
    "TRIM",
    "SUB , \"\" [jan]:",
    "NUMBER [jan]:",
    "NUMBER [jan] --marks mark",
    "DATE [id] r%s",
    "COMPUTE [tag] = UPPER([kind]) & ROUND(MATCH([id], \"\\d+\") / 7, 2)",
    "LOOKUP [id] owners.csv",
    "EXPLODE [jan] ,",
    "PIVOT [kind] [jan]",
    "SPLIT [jan] , high low",
    "SECTION [store] group WHERE [kind] = Total",
    "OUTLINE [store] chain",
    "UNPIVOT [jan]: AS month qty",
    "SORT [store] [id] DESC",
    "EXPECT [id] ~ ^r",
    "tidy",
    "describe",
];

pub(crate) fn run(bench: &Bench) {
    let files = ROWS.map(|rows| format!("{rows}.csv"));
    for (file, rows) in files.iter().zip(ROWS) {
        fs::write(bench.file(file), ledger(rows)).unwrap();
        let owners = lines(rows, |n, _| format!("r{n},owner {n}"));
        fs::write(
            bench.file(&format!("owners-{file}")),
            format!("id,owner\n{owners}"),
        )
        .unwrap();
    }
    heading(&["import, and then", "seconds", "growth"]);
    let row = |work: &str, options: &[&str], script: &str| {
        let [small, large] = files.each_ref().map(|file| {
            let script = script.replace("owners.csv", &format!("owners-{file}"));
            bench
                .best_of_three(&[&[file.as_str()], options].concat(), &script)
                .seconds
        });
        println!("| `{work}` | {large:.3} | {:.1} |", large / small);
    };
    for command in COMMANDS {
        row(command, &[], command);
    }
    bench.once((
        &[CELLOG, &files[0]],
        "DELETE COL C\nTRIM B:B\nNUMBER C2:E\nsave ./like",
    ));
    row("--like", &["--like", "./like"], "");
    many_steps(bench, &files[0]);
}

type NthStep = fn(usize) -> String;

/// `--like` beside the same steps typed, for a session of some steps and for one of ten times as many.
fn many_steps(bench: &Bench, long: &str) {
    let names = |start: &str| Vec::from_iter((0..1000).map(|n| format!("{start}{n}x"))).join(",");
    let wide = format!("{}\n{}\n{}\n", names("name"), names("a"), names("b"));
    fs::write(bench.file("wide.csv"), wide).unwrap();
    let steps: [(&str, usize, NthStep); 3] = [
        (long, 50, |n| format!("DELETE ROWS WHERE [id] = r{n}")),
        (long, 5000, |n| {
            format!("DELETE ROW {}", 2 + n * 7919 % 20_000)
        }),
        ("wide.csv", 1000, |n| format!("RENAME [name{n}x] new{n}x")),
    ];
    heading(&[
        "session of",
        "typed",
        "--like",
        "--like, a tenth of the steps",
    ]);
    for (file, most, step) in steps {
        let script = |count| String::from_iter((0..count).map(|n| step(n) + "\n"));
        let [all, tenth] = [most, most / 10].map(|count| {
            bench.once((&[CELLOG, file], &(script(count) + "save ./many --force")));
            bench.best_of_three(&[file, "--like", "./many"], "").seconds
        });
        let typed = bench.best_of_three(&[file], &script(most)).seconds;
        println!(
            "| {most} such as `{}` | {typed:.3} | {all:.3} | {tenth:.3} |",
            step(0)
        );
    }
}
