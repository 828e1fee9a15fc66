//! Running programs in a scratch folder, and printing rows of their times and memory.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

pub(crate) const CELLOG: &str = env!("CARGO_BIN_EXE_cellog");

pub(crate) struct Bench {
    folder: tempfile::TempDir,
    /// GNU time gives the peak memory.
    has_time: bool,
}

pub(crate) struct Measured {
    pub(crate) seconds: f64,
    megabytes: Option<u64>,
    output: Vec<u8>,
}

/// A program with its arguments, and its standard input.
pub(crate) type Job<'a> = (&'a [&'a str], &'a str);

impl Bench {
    pub(crate) fn new() -> Bench {
        Bench {
            folder: tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap(),
            has_time: succeeds("time", &["--version"]),
        }
    }

    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn once(&self, (program, script): Job) -> Measured {
        fs::write(self.file("script"), script).unwrap();
        let _ = fs::remove_file(self.file("fresh.cellog"));
        let timer: &[&str] = if self.has_time {
            &["time", "-f%M", "-opeak"]
        } else {
            &[]
        };
        let words = [timer, program].concat();
        let mut command = Command::new(words[0]);
        command
            .args(&words[1..])
            .current_dir(&self.folder)
            .stderr(Stdio::piped());
        command.stdin(File::open(self.file("script")).unwrap());
        command.stdout(File::create(self.file("output")).unwrap());
        let start = Instant::now();
        let ran = command.output().unwrap();
        let seconds = start.elapsed().as_secs_f64();
        assert!(
            ran.status.success(),
            "{program:?}: {}",
            String::from_utf8_lossy(&ran.stderr)
        );
        let peak = fs::read_to_string(self.file("peak"))
            .ok()
            .and_then(|text| text.trim().parse::<u64>().ok());
        Measured {
            seconds,
            megabytes: peak.map(|kilobytes| kilobytes / 1024),
            output: fs::read(self.file("output")).unwrap(),
        }
    }

    /// The two take turns, so that a busy machine slows both. Returns whether they print the same.
    pub(crate) fn compare(&self, work: &str, runs: usize, ours: Job, theirs: Job) -> bool {
        let (ours, theirs) = (0..runs)
            .map(|_| (self.once(ours), self.once(theirs)))
            .unzip();
        let [ours, theirs] = [ours, theirs].map(best);
        println!(
            "| {work} | {} | {:.3} | {:.2} |",
            ours.cells(),
            theirs.seconds,
            ours.seconds / theirs.seconds
        );
        ours.output == theirs.output
    }

    /// The best of three runs of cellog.
    pub(crate) fn best_of_three(&self, arguments: &[&str], script: &str) -> Measured {
        let program = [&[CELLOG], arguments].concat();
        best((0..3).map(|_| self.once((&program, script))).collect())
    }

    pub(crate) fn alone(&self, work: &str, arguments: &[&str], script: &str) {
        println!(
            "| {work} | {} |",
            self.best_of_three(arguments, script).cells()
        );
    }
}

/// Starts a table with these columns.
pub(crate) fn heading(columns: &[&str]) {
    println!(
        "\n| {} |\n|{}",
        columns.join(" | "),
        "---|".repeat(columns.len())
    );
}

impl Measured {
    fn cells(&self) -> String {
        format!(
            "{:.3} | {}",
            self.seconds,
            self.megabytes
                .map_or("?".into(), |megabytes| megabytes.to_string())
        )
    }
}

fn best(runs: Vec<Measured>) -> Measured {
    runs.into_iter()
        .min_by(|a, b| a.seconds.total_cmp(&b.seconds))
        .unwrap()
}

pub(crate) fn succeeds(program: &str, arguments: &[&str]) -> bool {
    Command::new(program)
        .args(arguments)
        .output()
        .is_ok_and(|ran| ran.status.success())
}
