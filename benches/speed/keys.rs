//! How long the view takes to answer a key: from the key going into a pseudo-terminal until the
//! frame that answers it has come out.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::num::NonZero;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use ptyprocess::PtyProcess;

const COLUMNS: u16 = 160;
const ROWS: u16 = 50;
const PRESSES: usize = 100;
/// The column letters, the header and the three lines at the foot.
const OTHER_LINES: usize = 5;

struct User {
    terminal: File,
    parser: vt100::Parser,
}

impl User {
    /// How long it takes until the screen has `wanted`, less the emulator's own time.
    fn press(&mut self, keys: &str, wanted: &str) -> Duration {
        let (start, mut emulating) = (Instant::now(), Duration::ZERO);
        self.terminal.write_all(keys.as_bytes()).unwrap();
        let mut output = vec![0; 1 << 16];
        loop {
            let length = self.terminal.read(&mut output).unwrap();
            assert!(length > 0, "cellog ended before it showed {wanted}");
            let received = Instant::now();
            self.parser.process(&output[..length]);
            let is_there = self.parser.screen().contents().contains(wanted);
            emulating += received.elapsed();
            if is_there {
                return start.elapsed() - emulating;
            }
        }
    }

    /// `nth` gives the keys of each press, counted from 1, and what the screen then has.
    fn measure(&mut self, work: &str, nth: impl Fn(usize) -> (&'static str, String)) {
        report(work, |n| {
            let (keys, wanted) = nth(n);
            self.press(keys, &wanted)
        });
    }
}

/// Prints a row of the table. `time` is called for each press, counted from 1.
fn report(work: &str, time: impl FnMut(usize) -> Duration) {
    let mut times: Vec<Duration> = (1..=PRESSES).map(time).collect();
    times.sort();
    let [median, slowest] = [PRESSES / 2, PRESSES - 1].map(|n| times[n].as_secs_f64() * 1000.0);
    println!("| {work} | {median:.1} | {slowest:.1} |");
}

/// The aim is 16 ms a key, on a table of `rows` rows with a merge in every fifth.
pub(crate) fn key_presses(cellog: &str, folder: &Path, rows: usize) {
    let mut table = String::from("id,region,amount,code,note\n");
    for row in 2..=rows {
        table += &format!(
            "{row},지역 {},{},x{},note {}\n",
            row / 5,
            row * 7 % 1000,
            row % 50,
            row % 9973
        );
    }
    fs::write(folder.join("keys.csv"), table).unwrap();
    let merges = (1..rows / 5).map(|n| format!("MERGE B{}:B{}\n", n * 5, n * 5 + 4));
    fs::write(folder.join("keys.txt"), merges.collect::<String>()).unwrap();

    let mut command = Command::new(cellog);
    command
        .args(["keys.csv", "--sessions", "keys"])
        .current_dir(folder);
    command.env("TERM", "xterm").env("XDG_DATA_HOME", folder);
    let mut process = PtyProcess::spawn(command).unwrap();
    process.set_window_size(COLUMNS, ROWS).unwrap();
    let [lines, columns] = [ROWS, COLUMNS].map(|n| NonZero::new(n).unwrap());
    let mut user = User {
        terminal: process.get_raw_handle().unwrap(),
        parser: vt100::Parser::new(lines, columns, 0),
    };
    let (last_step, page) = (rows / 5, usize::from(ROWS) - OTHER_LINES);
    user.press("", "[1]>");
    user.press("source keys.txt\r", &format!("[{last_step}]>"));
    user.press("view\r", "? keys");

    println!(
        "\n| key in `view`, {rows} rows, {COLUMNS} x {ROWS} | median ms | slowest ms |\n|---|---|---|"
    );
    user.measure("down", |n| ("j", format!("A{} [id]", n + 1)));
    user.measure("PgDn", |n| {
        ("\x1b[6~", format!("A{} [id]", PRESSES + 1 + n * page))
    });
    user.measure("`G` and `g`", |n| match n % 2 {
        1 => ("G", format!("A{rows} [id]")),
        _ => ("g", "A1  \"id\"".into()),
    });
    user.press("/x49\r", "D49 [code]");
    user.measure("`n`", |n| ("n", format!("D{} [code]", 49 + n * 50)));
    user.measure("`[`", |n| ("[", format!("step {} (now", last_step - n)));

    // Every 50th row has this code, so no two of the rows that are shown are neighbours.
    user.press("\x1b", &format!("step {last_step} ━"));
    user.press(":D49\r", "D49 [code]");
    let set_filter = |_| {
        let time = user.press("=", ":view WHERE");
        user.press("\x1bj", "D50 [code]");
        user.press("k", "D49 [code]");
        time
    };
    report("`=`, which reads a whole column", set_filter);
    user.press("=", "Esc shows all");
    let shown = |n: usize| format!("D{} [code]", 49 + n * 50);
    user.measure("down, with a filter", |n| ("j", shown(n)));
    // The filter has a line of its own.
    user.measure("PgDn, with a filter", |n| {
        ("\x1b[6~", shown(PRESSES + n * (page - 1)))
    });
    user.measure("`G` and `g`, with a filter", |n| match n % 2 {
        1 => ("G", shown((rows - 49) / 50)),
        _ => ("g", "D1  \"code\"".into()),
    });
    user.press("q", &format!("[{last_step}]>"));
}
