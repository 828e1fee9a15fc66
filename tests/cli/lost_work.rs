//! Working logs and awkward files: answered work is never lost or hidden, and nothing hangs.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use ptyprocess::Signal;

use crate::prompt::{ask, quit, start};
use crate::scratch::{Scratch, finish};
use crate::terminal::Terminal;

const NAME: &str = "unsaved-20261225-090000";
const WORKING_LOG: &str = "sessions/unsaved-20261225-090000.cellog";

fn working_on(scratch: &Scratch, value: &str) -> Terminal {
    let (mut terminal, _) = start(scratch, &[]);
    ask(&mut terminal, &format!("SET A1 {value}\r"), "step 1:");
    terminal
}

fn kill(mut terminal: Terminal) {
    terminal.signal(Signal::SIGKILL);
    terminal.finish();
}

fn replace(scratch: &Scratch, name: &str, bytes: &[u8]) {
    scratch.write("new", bytes);
    fs::rename(scratch.path("new"), scratch.path(name)).unwrap();
}

#[test]
fn a_link_to_a_working_log_is_no_saved_copy() {
    for link in [symlink, fs::hard_link] {
        let scratch = Scratch::new();
        let mut terminal = working_on(&scratch, "precious");
        link(
            scratch.path(WORKING_LOG),
            scratch.path("sessions/link.cellog"),
        )
        .unwrap();
        ask(&mut terminal, "save link\r", "working log");
        assert!(quit(terminal).contains("Unsaved"));
        quit(start(&scratch, &[]).0);
        assert_eq!(scratch.ok(&[NAME], "PRINT A1"), "precious\n");
    }
}

#[test]
fn a_damaged_copy_is_no_saved_copy() {
    let scratch = Scratch::new();
    let mut terminal = working_on(&scratch, "precious");
    ask(&mut terminal, "save s\r", "saved 1 step");
    let mut saved = scratch.read("sessions/s.cellog");
    *saved.last_mut().unwrap() ^= 1;
    scratch.write("sessions/s.cellog", saved);
    assert!(quit(terminal).contains("Unsaved"));
}

#[test]
fn a_log_that_is_taken_away_is_written_again_before_the_next_answer() {
    let mishaps: [fn(&Scratch, &[u8]); 4] = [
        |scratch, _| fs::remove_file(scratch.path(WORKING_LOG)).unwrap(),
        |scratch, _| fs::remove_dir_all(scratch.path("sessions")).unwrap(),
        |scratch, older| replace(scratch, WORKING_LOG, older),
        |scratch, older| scratch.write(WORKING_LOG, older),
    ];
    for mishap in mishaps {
        let scratch = Scratch::new();
        let mut terminal = working_on(&scratch, "one");
        let older = scratch.read(WORKING_LOG);
        ask(&mut terminal, "SET A2 two\r", "step 2:");
        mishap(&scratch, &older);
        ask(&mut terminal, "SET A3 three\r", "again");
        scratch.refuses(&["--continue"], "", &["in use"]);
        kill(terminal);
        assert_eq!(scratch.ok(&["--continue"], "export -"), "one\ntwo\nthree\n");
    }
}

#[test]
fn a_log_that_is_removed_after_the_last_command_is_written_again_on_leaving() {
    let scratch = Scratch::new();
    let terminal = working_on(&scratch, "one");
    fs::remove_file(scratch.path(WORKING_LOG)).unwrap();
    assert!(quit(terminal).contains("removed"));
    assert_eq!(scratch.ok(&["--continue"], "PRINT A1"), "one\n");
}

#[test]
fn other_events_in_a_logs_place_are_left_alone() {
    for is_in_place in [false, true] {
        let scratch = Scratch::new();
        let (mut terminal, _) = start(&scratch, &["--log", "work.cellog"]);
        ask(&mut terminal, "SET A1 ours\r", "step 1:");
        scratch.ok(&["--log", "other.cellog"], "SET A1 hers");
        let hers = scratch.read("other.cellog");
        assert_eq!(hers.len(), scratch.read("work.cellog").len());
        match is_in_place {
            true => scratch.write("work.cellog", &hers),
            false => replace(&scratch, "work.cellog", &hers),
        }
        ask(&mut terminal, "SET A2 too\r", "work-2.cellog");
        kill(terminal);
        assert_eq!(scratch.read("work.cellog"), hers);
        assert_eq!(scratch.ok(&["work-2.cellog"], "export -"), "ours\ntoo\n");
    }
}

#[test]
fn continue_goes_on_in_a_session_that_was_saved_elsewhere() {
    for end in [kill, |terminal| drop(quit(terminal))] {
        let scratch = Scratch::new();
        scratch.ok(&[], "SET A1 older\nsave old");
        let old = fs::File::open(scratch.path("sessions/old.cellog")).unwrap();
        old.set_modified(std::time::UNIX_EPOCH).unwrap();
        let mut terminal = working_on(&scratch, "newer");
        ask(&mut terminal, "save ./today.cellog\r", "saved 1 step");
        end(terminal);
        for _ in 0..2 {
            let (mut terminal, _) = start(&scratch, &["--continue"]);
            ask(&mut terminal, "PRINT A1\r", "newer");
            quit(terminal);
        }
        assert!(!scratch.path(WORKING_LOG).exists());
    }
}

#[test]
fn a_working_log_with_only_the_first_import_goes_unless_its_file_has() {
    let scratch = Scratch::new();
    scratch.write("t.csv", "a,b\n");
    let (mut terminal, _) = start(&scratch, &["t.csv"]);
    ask(&mut terminal, "PRINT B1\r", "b");
    assert!(!quit(terminal).contains("Unsaved"));
    assert!(scratch.files("sessions").is_empty());

    let (mut terminal, _) = start(&scratch, &["t.csv"]);
    ask(&mut terminal, "tag seen\r", "step 1");
    assert!(quit(terminal).contains("Unsaved"));
    let (terminal, greeting) = start(&scratch, &["t.csv"]);
    assert!(greeting.contains("unsaved work on t.csv"), "{greeting}");
    fs::remove_file(scratch.path("t.csv")).unwrap();
    assert!(quit(terminal).contains("Unsaved"));
    assert_eq!(
        scratch
            .ok(&["sessions"], "")
            .matches("unsaved  t.csv\n")
            .count(),
        2
    );
}

#[test]
fn only_a_working_log_that_is_not_in_use_can_be_discarded() {
    let scratch = Scratch::new();
    scratch.ok(&[], "SET A1 kept\nsave s");
    scratch.refuses(&["sessions", "--discard", "s"], "", &["saved session"]);
    let terminal = working_on(&scratch, "a");
    scratch.refuses(&["sessions", "--discard", NAME], "", &["in use"]);
    quit(terminal);
    scratch.ok(&["sessions", "--discard", NAME], "");
    assert_eq!(scratch.files("sessions"), ["s.cellog"]);
}

#[test]
fn a_sessions_directory_that_cannot_be_read_is_not_called_empty() {
    let scratch = Scratch::new();
    scratch.write("file", "");
    for command in ["sessions", "--continue"] {
        scratch.refuses(&[command, "--sessions", "file"], "", &["cannot read"]);
    }
    assert!(
        start(&scratch, &["--sessions", "file"])
            .1
            .contains("cannot read")
    );
}

const WRITERS: [(&str, &str); 3] = [
    ("save", "a.cellog"),
    ("export", "a.csv"),
    ("recipe", "a.txt"),
];

#[test]
fn a_read_only_file_is_replaced_only_by_force_and_stays_read_only() {
    for (command, name) in WRITERS {
        let scratch = Scratch::new();
        scratch.ok(&[], format!("SET A1 x\nsave s\n{command} {name}"));
        fs::set_permissions(scratch.path(name), fs::Permissions::from_mode(0o444)).unwrap();
        let (old, script) = (scratch.read(name), format!("SET A2 y\n{command} {name}"));
        scratch.refuses(&["s"], &script, &["read-only", "--force"]);
        assert_eq!(scratch.read(name), old);
        scratch.ok(&["s"], script + " --force");
        assert_ne!(scratch.read(name), old);
        assert!(
            scratch
                .path(name)
                .metadata()
                .unwrap()
                .permissions()
                .readonly()
        );
    }
}

#[test]
fn a_link_is_written_through_even_if_it_dangles() {
    for (command, name) in WRITERS {
        let scratch = Scratch::new();
        let script = format!("SET A1 x\n{command} sessions/{name}");
        let link = scratch.path(&format!("sessions/{name}"));
        symlink("../middle", &link).unwrap();
        symlink("real", scratch.path("middle")).unwrap();
        scratch.ok(&[], &script);
        assert!(link.is_symlink() && !scratch.read("real").is_empty());

        fs::remove_file(scratch.path("real")).unwrap();
        symlink("middle", scratch.path("real")).unwrap();
        scratch.refuses(&[], &script, &["symbolic links"]);
    }
}

#[test]
fn a_named_pipe_is_refused_unless_it_is_read_and_has_a_writer() {
    let scratch = Scratch::new();
    for (command, name) in WRITERS {
        assert!(
            scratch
                .command("mkfifo")
                .arg(name)
                .status()
                .unwrap()
                .success()
        );
        for force in ["", "--force"] {
            scratch.refuses(
                &[],
                format!("SET A1 x\n{command} {name} {force}"),
                &["pipe"],
            );
        }
    }
    for args in [&["a.csv"][..], &["a.cellog"], &["--log", "a.cellog"]] {
        scratch.refuses(args, "", &["pipe"]);
    }
    let reader = scratch.start(&["a.csv"]);
    scratch.write("a.csv", "piped\n");
    assert_eq!(finish(reader, b"PRINT A1\nexport b.csv").stdout, "piped\n");
}

#[test]
fn the_draft_of_a_killed_export_is_removed_by_the_next_write_there() {
    let scratch = Scratch::new();
    let line = "ulimit -c 0; ulimit -f 1; exec cellog -c 'SET A1:AX50 filler' -o big.csv";
    scratch.command("sh").args(["-c", line]).output().unwrap();
    assert!(scratch.files(".")[0].starts_with(".cellog-"));
    scratch.ok(&[], "SET A1 x\nexport small.csv");
    assert_eq!(scratch.files("."), ["sessions", "small.csv"]);
}

#[test]
fn quit_with_discard_removes_the_working_log_and_nothing_else() {
    let scratch = Scratch::new();
    let mut terminal = working_on(&scratch, "kept");
    ask(
        &mut terminal,
        "save s\rSET A1 dropped\rsessions\r",
        "in use",
    );
    terminal.press("quit --discard\r");
    assert!(!terminal.finish().contains("Unsaved"));
    assert_eq!(scratch.files("sessions"), ["s.cellog"]);
    assert_eq!(scratch.ok(&["s"], "PRINT A1\nquit --discard"), "kept\n");
    scratch.refuses(
        &["--log", "sessions/s.cellog"],
        "quit --discard",
        &["--log"],
    );
    assert_eq!(scratch.files("sessions"), ["s.cellog"]);
}
