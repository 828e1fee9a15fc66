//! Cleaning files, beside qsv and DuckDB. A row is left out if its peer is not installed.

use std::fs;

use crate::measure::{Bench, CELLOG, heading, succeeds};
use crate::workloads::{RECIPE, ledger, lines, report};

const RUNS: usize = 5;
const CLEAN: &str = "DELETE ROWS WHERE [kind] = Total\nTRIM [store]\nNUMBER [jan]:\n";
/// The same as [`CLEAN`], with each row's number for a stable sort.
const CLEANED: &str = "(SELECT row_number() OVER () AS n, id, trim(store) AS store, kind, \
    replace(jan, ',', '')::BIGINT AS jan, replace(feb, ',', '')::BIGINT AS feb, \
    replace(mar, ',', '')::BIGINT AS mar FROM read_csv('in.csv', all_varchar = true) WHERE kind != 'Total')";
const DUCKDB: &str = "import duckdb, sys; duckdb.sql(f\"COPY ({sys.argv[1]}) TO 'theirs.csv'\")";

pub(crate) fn run(bench: &Bench) {
    heading(&["work", "seconds", "MB", "peer", "ratio"]);
    if succeeds("qsv", &["--version"]) {
        report(&bench.file("report.xlsx"), 100_000).unwrap();
        let ours = [CELLOG, "report.xlsx", "-o", "ours.csv"];
        let theirs = ["qsv", "excel", "report.xlsx", "-q", "-o", "theirs.csv"];
        bench.compare(
            "clean a 100,000-row xlsx, against qsv only converting it",
            RUNS,
            (&ours, RECIPE),
            (&theirs, ""),
        );
        difference(bench);
    }
    if succeeds("python3", &["-c", "import duckdb"]) {
        let work = "1,000,000-row CSV: filter, trim, numbers and sort, against DuckDB";
        against_duckdb(
            bench,
            work,
            1_000_000,
            "SORT [store] [jan] DESC",
            ("", "ORDER BY store, jan DESC, n"),
        );
        let work = "400,000-row CSV: the same with an unpivot";
        against_duckdb(
            bench,
            work,
            400_000,
            "UNPIVOT [jan]: AS month qty",
            ("", "UNPIVOT (qty FOR month IN (jan, feb, mar))"),
        );
        against_duckdb(
            bench,
            "1,000,000-row CSV: the same with a `COMPUTE`",
            1_000_000,
            "COMPUTE [tag] = UPPER([kind]) & \"-\" & [jan] + [feb] * 2",
            (
                ", upper(kind) || '-' || (jan + feb * 2) AS tag",
                "ORDER BY n",
            ),
        );
        fs::write(bench.file("in.csv"), stores(1_000_000)).unwrap();
        let query = "import duckdb; duckdb.sql(\"COPY (FROM 'in.csv') TO 'theirs.parquet'\")";
        bench.compare(
            "1,000,000-row CSV to Parquet, against DuckDB",
            RUNS,
            (&[CELLOG, "in.csv", "-o", "ours.parquet"], ""),
            (&["python3", "-c", query], ""),
        );
    }
    long_form(bench);
    stack(bench);
}

/// The query does what `last_edit` does by selecting `more` columns, and with its `last_clause`.
fn against_duckdb(
    bench: &Bench,
    work: &str,
    rows: usize,
    last_edit: &str,
    (more, last_clause): (&str, &str),
) {
    fs::write(bench.file("in.csv"), ledger(rows)).unwrap();
    let (script, query) = (
        format!("{CLEAN}{last_edit}"),
        format!("SELECT * EXCLUDE n{more} FROM {CLEANED} {last_clause}"),
    );
    bench.compare(
        work,
        RUNS,
        (&[CELLOG, "in.csv", "-o", "ours.csv"], &script),
        (&["python3", "-c", DUCKDB, &query], ""),
    );
    let [ours, theirs] = ["ours.csv", "theirs.csv"].map(|name| {
        let text = fs::read_to_string(bench.file(name)).unwrap();
        let mut lines: Vec<String> = text.lines().map(String::from).collect();
        lines.sort_unstable();
        lines
    });
    assert!(ours == theirs, "the two give other rows");
}

/// A unique id, two names that repeat, and two whole numbers.
fn stores(rows: usize) -> String {
    let rows = lines(rows, |n, rng| {
        let [store, kind, jan, feb] = [5000, 100, 200_000, 200_000].map(|end| rng.u32(..end));
        format!("r{n},store {store},kind{kind},{jan},{feb}")
    });
    format!("id,store,kind,jan,feb\n{rows}")
}

/// Of each thousand rows, one is gone and one has changed.
fn difference(bench: &Bench) {
    let old = ledger(1_000_000);
    let rows = old.lines().enumerate().filter(|(n, _)| n % 1000 != 500);
    let new = rows.map(|(n, row)| match n % 1000 {
        1 => row.replace("store", "shop") + "\n",
        _ => format!("{row}\n"),
    });
    fs::write(bench.file("new.csv"), new.collect::<String>()).unwrap();
    fs::write(bench.file("old.csv"), &old).unwrap();
    let ours = [
        "sh",
        "-c",
        "\"$0\" diff old.csv new.csv -o ours.csv; test $? = 1",
        CELLOG,
    ];
    let theirs = ["qsv", "diff", "old.csv", "new.csv", "-o", "theirs.csv"];
    let work = "`cellog diff` of 1,000,000 rows with no key, against qsv with one";
    bench.compare(work, RUNS, (&ours, ""), (&theirs, ""));
}

fn long_form(bench: &Bench) {
    let rows = lines(300_000, |n, rng| {
        let mut figure = || format!("\"{},{:03}\"", rng.u32(1..200), rng.u32(..1000));
        format!("store {n},{},{},{}", figure(), figure(), figure())
    });
    let report = format!("Sales by store\nStore,2024,2025,2026\n{rows}");
    fs::write(bench.file("in.csv"), report).unwrap();
    let program = [CELLOG, "in.csv", "-o", "-"];
    let typed = "DELETE ROW 1\nNUMBER B2:D\nUNPIVOT B: AS column value";
    let work = "`tidy --long` on 300,000 rows, against its steps typed";
    assert!(bench.compare(work, RUNS, (&program, "tidy --long"), (&program, typed)));
}

fn stack(bench: &Bench) {
    report(&bench.file("0.xlsx"), 2000).unwrap();
    fs::write(bench.file("recipe"), RECIPE).unwrap();
    let names: Vec<String> = (1..=100).map(|n| format!("{n}.xlsx")).collect();
    let mut ours = vec![CELLOG, "-f", "recipe", "-o", "-"];
    for name in &names {
        fs::copy(bench.file("0.xlsx"), bench.file(name)).unwrap();
        ours.push(name);
    }
    let shell_loop = [
        "sh",
        "-c",
        "for n in $(seq 100); do \"$0\" $n.xlsx -f recipe -o -; done",
        CELLOG,
    ];
    bench.compare(
        "stack 100 workbooks of 2,000 rows, against a shell loop",
        RUNS,
        (&ours, ""),
        (&shell_loop, ""),
    );
}
