//! Scripts and flags: streams, exit statuses and limits.

use std::io::{BufRead, BufReader, Write};

use crate::scratch::{BINARY, Scratch, finish, spawn};

#[test]
fn a_script_prints_only_answers_and_leaves_no_file() {
    let scratch = Scratch::new();
    let ran = scratch.run(
        &[],
        "UPDATE 1 1 a\nMERGE 1 1 2 2\nundo\nredo\ntag t\nrevert 2\nPRINT 1 1\nquit\nPRINT 1 1",
    );
    assert_eq!(
        (ran.status, ran.stdout.as_str(), ran.stderr.as_str()),
        (Some(0), "a\n", "")
    );
    assert!(scratch.files("sessions").is_empty());
}

#[test]
fn a_script_stops_at_its_first_failure_and_names_the_line() {
    let scratch = Scratch::new();
    scratch.write("s.txt", "# note\n\nPRINT 1 1\nUPDATE 51 1 x\nPRINT 1 1\n");
    let ran = scratch.run(&["-f", "s.txt", "-o", "out.csv"], "");
    assert_eq!((ran.status, ran.stdout.as_str()), (Some(1), "EMPTY\n"));
    assert_eq!(
        ran.stderr,
        "s.txt:4: row 51 is outside the table (50 x 50)\n  hint: make room with RESIZE 51 50\n"
    );
    assert!(!scratch.path("out.csv").exists());
}

#[test]
fn keep_going_reports_each_failure_and_exports_nothing() {
    let scratch = Scratch::new();
    let script = [
        b"SET A1 a\nbad\nSET A1 \xff\nSET A1 ",
        &vec![b'x'; 3 << 20][..],
        b"\nPRINT A1\nundo 2",
    ]
    .concat();
    let ran = scratch.run(&["--keep-going", "-o", "out.csv"], script);
    assert_eq!((ran.status, ran.stdout.as_str()), (Some(1), "a\n"));
    for said in [
        ":2: unknown command",
        ":3: the line is not UTF-8",
        ":4: the line is longer than the limit of 1 MiB",
        ":6: there is only 1 step",
    ] {
        assert!(ran.stderr.contains(said), "{}", ran.stderr);
    }
    assert!(!scratch.path("out.csv").exists());
}

#[test]
fn byte_order_marks_and_line_ends_make_no_difference() {
    let script = "\u{feff}UPDATE 1 1 한글\r\n\r\nprint 1 1\r\n";
    let utf16 =
        |order: fn(u16) -> [u8; 2]| script.encode_utf16().flat_map(order).collect::<Vec<u8>>();
    for bytes in [
        script.into(),
        format!("# note\n{script}").replace('\n', "\r").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        assert_eq!(Scratch::new().ok(&[], bytes), "한글\n");
    }
}

#[test]
fn commands_and_scripts_run_in_the_order_given() {
    let scratch = Scratch::new();
    scratch.write("s.txt", "PRINT A1\nSET A1 b");
    assert_eq!(
        scratch.ok(
            &["-c", "SET A1 a", "-f", "s.txt", "-f", "-", "-c", "PRINT A1"],
            "PRINT A1\nSET A1 c"
        ),
        "a\nb\nc\n"
    );
}

#[test]
fn values_are_right_after_a_load_in_the_middle_of_a_script() {
    let scratch = Scratch::new();
    scratch.ok(&[], "UPDATE 1 1 other\nsave s");
    assert_eq!(
        scratch.ok(
            &[],
            "UPDATE 1 1 mine\nload s\nUPDATE 1 2 mine\nPRINT 1 1\nPRINT 1 2"
        ),
        "other\nmine\n"
    );
}

#[test]
fn source_names_both_places_and_refuses_a_loop() {
    let scratch = Scratch::new();
    scratch.write("inner.txt", "SET A1 a\nquit\nbad");
    assert_eq!(scratch.ok(&[], "source inner.txt\nPRINT A1"), "a\n");
    let ran = scratch.run(
        &["--keep-going"],
        "source sessions\nsource missing\nlog\nPRINT A1",
    );
    assert!(
        ran.stdout == "EMPTY\n" && ran.stderr.contains(":1: cannot open sessions"),
        "{}",
        ran.stderr
    );
    scratch.write("loop.txt", "\nsource loop.txt");
    scratch.refuses(
        &[],
        "source loop.txt",
        &["<stdin>:1: loop.txt:2:", "already running"],
    );
}

#[test]
fn wrong_usage_is_status_2() {
    for args in [
        &["--size", "0x5"][..],
        &["--size", "big"],
        &["--frobnicate"],
        &["replay"],
        &["a", "--continue"],
        &["--bom"],
    ] {
        assert_eq!(Scratch::new().run(args, "").status, Some(2), "{args:?}");
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let scratch = Scratch::new();
    let mut child = scratch.start(&[]);
    drop(child.stdout.take());
    let ran = finish(child, "PRINT 1 1\n".repeat(1000).as_bytes());
    assert_eq!((ran.status, ran.stderr.as_str()), (Some(0), ""));
}

#[test]
fn an_answer_comes_before_the_script_waits() {
    let scratch = Scratch::new();
    let mut child = scratch.start(&[]);
    child
        .stdin
        .as_mut()
        .unwrap()
        .write_all(b"PRINT 1 1\nPRI")
        .unwrap();
    assert_eq!(
        BufReader::new(child.stdout.as_mut().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap(),
        "EMPTY"
    );
    assert_eq!(finish(child, b"NT 1 1").stdout, "EMPTY\n");
}

#[test]
fn each_limit_is_refused_by_name() {
    let scratch = Scratch::new();
    let corners = "SET A1 near\nSET XFD1048576 far\n";
    for (line, limit) in [
        ("RESIZE 1048577 1", "1,048,576 x 16,384"),
        ("INSERT ROW 1", "1,048,576 x 16,384"),
        ("SET all x", "50 million"),
        ("MERGE all", "50 million"),
        ("FILL DOWN all", "50 million"),
        ("REPLACE EMPTY x", "50 million"),
        ("export all.csv", "50 million"),
        ("RESIZE 50 50", "cut off"),
    ] {
        scratch.refuses(
            &["--size", "1048576x16384"],
            format!("{corners}{line}"),
            &[":3:", limit],
        );
    }
    let sparse = "UNMERGE all\nREPLACE far away A2:XFD\nDELETE ROW 1\nfind away";
    assert_eq!(
        scratch.ok(&["--size", "1048576x16384"], format!("{corners}{sparse}")),
        "XFD1048575  \"away\"\n"
    );
}

#[test]
fn sessions_live_where_they_are_told_to() {
    let scratch = Scratch::new();
    scratch.ok(&["--sessions", "flag/deep"], "save a");
    finish(
        spawn(scratch.command(BINARY).env("CELLOG_SESSIONS", "env")),
        b"save b",
    );
    assert_eq!(
        (scratch.files("flag/deep"), scratch.files("env")),
        (vec!["a.cellog".into()], vec!["b.cellog".into()])
    );
    assert!(
        scratch
            .ok(&["sessions", "--sessions", "env"], "")
            .starts_with("b ")
    );
    if cfg!(unix) {
        std::fs::remove_dir(scratch.path("sessions")).unwrap();
        scratch.ok(&[], "save c");
        assert_eq!(scratch.files("data/cellog/sessions"), ["c.cellog"]);
    }
}

#[test]
fn it_has_a_version_help_and_completions() {
    let scratch = Scratch::new();
    assert_eq!(
        scratch.ok(&["--version"], ""),
        format!("cellog {}\n", env!("CARGO_PKG_VERSION"))
    );
    assert!(scratch.ok(&["--help"], "").contains("--keep-going"));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(
            scratch
                .ok(&["completions", shell], "")
                .contains("keep-going")
        );
    }
}

#[test]
fn help_fits_a_screen_and_the_docs_have_every_command() {
    let scratch = Scratch::new();
    let (help, docs) = (
        scratch.ok(&[], "help"),
        include_str!("../../docs/commands.md"),
    );
    assert!(help.lines().count() < 24);
    let groups = help
        .lines()
        .filter(|line| line.starts_with(|c: char| c.is_lowercase()));
    let lists: Vec<String> = groups
        .map(|line| scratch.ok(&[], format!("help {}", &line[..10])))
        .collect();
    let rows = lists
        .iter()
        .flat_map(|list| list.lines())
        .filter(|row| !row.starts_with('`'));
    let names: Vec<&str> = rows
        .filter_map(|row| row.split_whitespace().next())
        .collect();
    assert!(names.len() > 30 && names.iter().all(|name| help.contains(name)));
    for name in names {
        assert!(
            docs.contains(&format!("`{name} ")) || docs.contains(&format!("`{name}`")),
            "{name}"
        );
        let explained = scratch.ok(&[], format!("help {name}"));
        assert!(
            help.lines()
                .chain(explained.lines())
                .all(|line| line.chars().count() <= 80),
            "{explained}"
        );
    }
}

#[test]
fn a_slip_or_a_habit_from_elsewhere_is_pointed_the_right_way() {
    let scratch = Scratch::new();
    scratch.ok(&[], "SET A1 x\nsave ./mina.cellog");
    for (line, hint) in [
        ("open a.csv", "`import` and its path"),
        ("Filter x", "KEEP ROWS WHERE"),
        ("b2 = 5", "`SET B2 5`"),
        ("SET A1 x\nrevert 9:1", "a step is its number"),
        ("pull mina", "did you mean `mina.cellog`?"),
    ] {
        scratch.refuses(&[], line, &[hint]);
    }
}

#[test]
fn a_command_line_that_is_a_likely_slip_gets_the_line_to_type() {
    let scratch = Scratch::new();
    scratch.write("a.csv", "x\n");
    for (args, status, hint) in [
        (&["tidy", "a.csv"][..], 2, "cellog a.csv -c tidy"),
        (&["a.csv", "b.xlsx"], 2, "cellog a.csv -o b.xlsx"),
        (&["a.csv", "a.csv"], 2, "-o all.csv"),
        (&["sesions"], 1, "`cellog sessions`?"),
    ] {
        let ran = scratch.run(args, "");
        assert_eq!(ran.status, Some(status), "{args:?}");
        assert!(ran.stderr.contains(hint), "{}", ran.stderr);
    }
}
