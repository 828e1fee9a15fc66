//! `cargo bench`: the real binary beside a baseline with no history. It prints the tables of
//! docs/performance.md.

mod baseline;
#[cfg(unix)]
mod keys;
mod workloads;

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use workloads::{lines, puzzle, report};

const CELLOG: &str = env!("CARGO_BIN_EXE_cellog");
const RECIPE: &str = include_str!("../../sessions/clean.txt");
const RUNS: usize = 9;

struct Bench {
    folder: tempfile::TempDir,
    /// GNU time gives the peak memory.
    has_time: bool,
}

struct Measured {
    seconds: f64,
    megabytes: Option<u64>,
    output: Vec<u8>,
}

/// A program with its arguments, and its standard input.
type Job<'a> = (&'a [&'a str], &'a str);

impl Bench {
    fn once(&self, (program, script): Job) -> Measured {
        let file = |name| self.folder.path().join(name);
        fs::write(file("script"), script).unwrap();
        let _ = fs::remove_file(file("fresh.cellog"));
        let words = [
            if self.has_time {
                &["time", "-f%M", "-opeak"][..]
            } else {
                &[]
            },
            program,
        ]
        .concat();
        let mut command = Command::new(words[0]);
        command
            .args(&words[1..])
            .current_dir(&self.folder)
            .stderr(Stdio::piped());
        command
            .stdin(File::open(file("script")).unwrap())
            .stdout(File::create(file("output")).unwrap());
        let start = Instant::now();
        let ran = command.output().unwrap();
        let seconds = start.elapsed().as_secs_f64();
        assert!(
            ran.status.success(),
            "{program:?}: {}",
            String::from_utf8_lossy(&ran.stderr)
        );
        let peak = fs::read_to_string(file("peak"))
            .ok()
            .and_then(|text| text.trim().parse::<u64>().ok());
        Measured {
            seconds,
            megabytes: peak.map(|kilobytes| kilobytes / 1024),
            output: fs::read(file("output")).unwrap(),
        }
    }

    /// The two take turns, so that a busy machine slows both. Returns whether they print the same.
    fn compare(&self, work: &str, ours: Job, theirs: Job) -> bool {
        let (ours, theirs) = (0..RUNS)
            .map(|_| (self.once(ours), self.once(theirs)))
            .unzip();
        let [ours, theirs] = [ours, theirs].map(best);
        println!(
            "| {work} | {} | {:.3} s | {:.2} |",
            ours.cells(),
            theirs.seconds,
            ours.seconds / theirs.seconds
        );
        ours.output == theirs.output
    }

    fn alone(&self, work: &str, arguments: &[&str], script: &str) {
        let program = [&[CELLOG], arguments].concat();
        println!(
            "| {work} | {} |",
            best((0..3).map(|_| self.once((&program, script))).collect()).cells()
        );
    }
}

impl Measured {
    fn cells(&self) -> String {
        format!(
            "{:.3} s | {}",
            self.seconds,
            self.megabytes
                .map_or("?".into(), |megabytes| format!("{megabytes} MB"))
        )
    }
}

fn best(runs: Vec<Measured>) -> Measured {
    runs.into_iter()
        .min_by(|a, b| a.seconds.total_cmp(&b.seconds))
        .unwrap()
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, side] = &arguments[..]
        && flag == "--baseline"
    {
        let mut script = Vec::new();
        std::io::stdin().read_to_end(&mut script).unwrap();
        return baseline::run(&script, side.parse().unwrap()).unwrap();
    }
    // `cargo test --benches` starts it without this flag.
    if arguments.iter().any(|argument| argument == "--bench") {
        let has_time = succeeds("time", &["--version"]);
        let bench = Bench {
            folder: tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap(),
            has_time,
        };
        report(&bench.folder.path().join("report.xlsx"), 100_000).unwrap();
        against_baselines(&bench);
        hard_cases(&bench);
        #[cfg(unix)]
        keys::key_presses(CELLOG, bench.folder.path(), 1_000_000);
    }
}

fn succeeds(program: &str, arguments: &[&str]) -> bool {
    Command::new(program)
        .args(arguments)
        .output()
        .is_ok_and(|ran| ran.status.success())
}

fn against_baselines(bench: &Bench) {
    let this = std::env::current_exe().unwrap();
    let (small, wide) = (
        puzzle(1_000_000, 50, 1000),
        puzzle(1_000_000, 1000, 100_000),
    );
    let [floor, wide_floor] =
        ["50", "1000"].map(|side| [this.to_str().unwrap(), "--baseline", side]);
    let logged = [CELLOG, "--log", "fresh.cellog"];
    println!("| work | cellog | memory | baseline | ratio |\n|---|---|---|---|---|");
    assert!(bench.compare(
        "1,000,000 commands on 50 x 50, log synced",
        (&logged, &small),
        (&floor, &small)
    ));
    assert!(bench.compare(
        "the same on 1000 x 1000",
        (&[&logged[..], &["--size", "1000x1000"]].concat(), &wide),
        (&wide_floor, &wide)
    ));
    bench.compare(
        "1,000,000 commands against cellog's own 100,000",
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
        bench.compare(work, (&[CELLOG, "long.cellog"], &script), (&floor, &small));
    }
    if succeeds("python3", &["-c", "import python_calamine"]) {
        let peer = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/speed/peer.py");
        let ours = [CELLOG, "report.xlsx", "-o", "ours.csv"];
        let theirs = [
            "python3",
            peer.to_str().unwrap(),
            "report.xlsx",
            "theirs.csv",
        ];
        bench.compare(
            "clean a 100,000-row xlsx into CSV, against python-calamine",
            (&ours, RECIPE),
            (&theirs, ""),
        );
    }
    let log = fs::metadata(bench.folder.path().join("long.cellog"))
        .unwrap()
        .len();
    println!(
        "\nThe 50 x 50 script takes {:.1} MB and its log {:.1} MB.\n",
        small.len() as f64 / 1e6,
        log as f64 / 1e6
    );
}

fn hard_cases(bench: &Bench) {
    println!("| work | time | memory |\n|---|---|---|");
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
        + &lines(1000, |_, rng| format!("goto {}", rng.u32(..20_000)));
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
            "undo\nredo\n".repeat(10_000),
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
    report(&bench.folder.path().join("large.xlsx"), 1_000_000).unwrap();
    bench.alone(
        "clean a 1,000,000-row xlsx into CSV",
        &["large.xlsx", "-o", "large.csv"],
        RECIPE,
    );
}
