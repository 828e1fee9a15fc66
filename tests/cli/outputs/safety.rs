//! Runs that overlap, are killed, or fill the disk.

use super::{GROWING, held};
use crate::scratch::{Scratch, finish};

#[test]
fn runs_at_the_same_time_lose_no_rows() {
    for output in GROWING {
        let scratch = Scratch::new();
        let inputs = Vec::from_iter((0..8).map(|month| format!("{month}.csv")));
        for input in &inputs {
            let rows: String = (0..500).map(|n| format!("{input},{n}\n")).collect();
            scratch.write(input, format!("month,n\n{rows}"));
        }
        let start =
            |input: &String| scratch.start(&[input, "-f", "empty", "-o", output, "--append"]);
        scratch.write("empty", "");
        for child in Vec::from_iter(inputs.iter().map(start)) {
            let ran = finish(child, b"");
            assert_eq!(ran.status, Some(0), "{}", ran.stderr);
        }
        assert_eq!(held(&scratch, output).len(), 8 * 500);
    }
}

/// A limit on the size of files kills the run in the middle of a write. If that signal is ignored,
/// the write fails as on a full disk.
#[cfg(unix)]
#[test]
fn a_kill_or_a_full_disk_leaves_the_old_output() {
    let rows: String = (0..40_000)
        .map(|n| format!("May,a row with the number {n}\n"))
        .collect();
    for output in GROWING {
        for (signal, status) in [("", None), ("trap '' XFSZ;", Some(1))] {
            let new = format!("month,n\n{rows}");
            let scratch =
                super::with_files(&[("old.csv", "month,n\nMay,old\n"), ("new.csv", &new)]);
            scratch.ok(&["old.csv", "-o", output], "");
            for option in ["--append", "--replace month"] {
                let line = format!(
                    "{signal} ulimit -c 0; ulimit -f 200; exec cellog new.csv -o {output} {option}"
                );
                let shell = crate::scratch::spawn(scratch.command("sh").args(["-c", &line]));
                assert_eq!(finish(shell, b"").status, status);
                assert_eq!(held(&scratch, output), ["May,old"]);
            }
            scratch.ok(&["new.csv", "-o", output, "--append"], "");
            assert_eq!(
                scratch.files(""),
                [output, "new.csv", "old.csv", "sessions"]
            );
        }
    }
}
