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
    "OUTLINE [store] chain branch",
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
    heading(&["import, and then", "30,000 rows", "300,000 rows", "ratio"]);
    let row = |work: &str, options: &[&str], script: &str| {
        let [small, large] = files.each_ref().map(|file| {
            let script = script.replace("owners.csv", &format!("owners-{file}"));
            bench
                .best_of_three(&[&[file.as_str()], options].concat(), &script)
                .seconds
        });
        println!(
            "| `{work}` | {small:.3} s | {large:.3} s | {:.1} |",
            large / small
        );
    };
    for command in COMMANDS {
        row(command, &[], command);
    }
    bench.once((
        &[CELLOG, &files[0]],
        "DELETE COL C\nTRIM B:B\nNUMBER C2:E\nsave ./like",
    ));
    row("--like", &["--like", "./like"], "");
}
