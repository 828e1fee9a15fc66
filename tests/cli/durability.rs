//! Kills, cut and damaged files, two writers, and a full disk.

use std::io::{BufRead, BufReader, Write};

use crate::scratch::{Scratch, finish};

const LOG: [&str; 2] = ["--log", "work.cellog"];

fn counting(count: u32) -> String {
    (1..=count)
        .map(|n| format!("UPDATE 1 1 {n}\nPRINT 1 1\n"))
        .collect()
}

fn count_in_log(scratch: &Scratch) -> usize {
    scratch.ok(&LOG, "PRINT 1 1").trim().parse().unwrap_or(0)
}

#[test]
fn a_kill_loses_nothing_that_was_answered_and_leaves_no_lock() {
    let edits = counting(20_000);
    let amends = "UPDATE 1 1 0\n".to_owned() + &counting(400).replace("UP", "amend 1 UP");
    let among_edits = [1, 7, 300, 2500, 9000].map(|seen| (&edits, seen));
    let among_amends = [1, 7, 100].map(|seen| (&amends, seen));
    for (script, seen) in among_edits.into_iter().chain(among_amends) {
        let scratch = Scratch::new();
        let mut child = scratch.start(&LOG);
        let (mut stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        let answered = std::thread::scope(|scope| {
            scope.spawn(|| {
                script
                    .as_bytes()
                    .chunks(500)
                    .try_for_each(|chunk| stdin.write_all(chunk))
            });
            let mut answers = BufReader::new(stdout).lines();
            answers.nth(seen - 1).unwrap().unwrap();
            child.kill().unwrap();
            seen + answers.count()
        });
        child.wait().unwrap();
        assert!(count_in_log(&scratch) >= answered);
        scratch.ok(&["verify", "work.cellog"], "");
    }
}

#[test]
fn a_cut_off_tail_is_left_alone_by_readers_and_set_aside_by_a_writer() {
    let scratch = Scratch::new();
    scratch.ok(&LOG, "SET A1 1");
    let whole = scratch.read("work.cellog").len();
    scratch.ok(&LOG, "SET A1 2");
    let cut = scratch.read("work.cellog")[..whole + 15].to_vec();
    scratch.write("work.cellog", &cut);

    let read = scratch.run(&["work.cellog"], "PRINT A1");
    assert!(read.stdout == "1\n" && read.stderr.contains("cut short after event 1"));
    scratch.refuses(
        &["verify", "work.cellog"],
        "",
        &["cut short", &format!("byte {whole}")],
    );
    assert_eq!(scratch.read("work.cellog"), cut);

    assert!(
        scratch
            .run(&LOG, "SET A1 3")
            .stderr
            .contains("work.cellog.cut-1")
    );
    assert_eq!(scratch.read("work.cellog.cut-1"), cut[whole..]);
    assert_eq!(count_in_log(&scratch), 3);
}

#[test]
fn damage_is_refused_with_its_place_and_repair_keeps_what_is_before_it() {
    let scratch = Scratch::new();
    scratch.ok(
        &[],
        "SET A1 v1\nSET A1 v2\nSET A1 third\nSET A1 v4\nsave ./bad.cellog",
    );
    let mut bytes = scratch.read("bad.cellog");
    let at = bytes
        .windows(5)
        .position(|window| window == b"third")
        .unwrap();
    bytes[at] ^= 1;
    scratch.write("bad.cellog", &bytes);
    for args in [
        &["bad.cellog"][..],
        &["--log", "bad.cellog"],
        &["verify", "bad.cellog"],
        &["replay", "bad.cellog"],
    ] {
        scratch.refuses(args, "", &["event 3", "cellog repair bad.cellog"]);
    }
    scratch.refuses(
        &["repair", "bad.cellog", "bad.cellog"],
        "",
        &["only a new file"],
    );
    scratch.ok(&["repair", "bad.cellog", "mended"], "");
    assert_eq!(scratch.ok(&["mended"], "PRINT A1"), "v2\n");
    assert_eq!(scratch.read("bad.cellog"), bytes);
}

#[test]
fn what_is_no_session_is_refused_as_that_and_never_written_over() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("folder.cellog")).unwrap();
    scratch.write("empty.cellog", "");
    scratch.write("notes.cellog", "my own notes on the matter");
    for (name, cause) in [
        ("folder.cellog", "folder.cellog"),
        ("empty.cellog", "is empty"),
        ("notes.cellog", "not a cellog session"),
    ] {
        scratch.refuses(&[name], "", &[cause]);
        scratch.refuses(&["--log", name], "SET A1 a", &[cause]);
        scratch.refuses(&[], format!("save {name}"), &[name]);
    }
    assert_eq!(scratch.text("notes.cellog"), "my own notes on the matter");
    assert_eq!(
        scratch
            .run(&["--keep-going"], "SET A1 a\nload notes.cellog\nPRINT A1")
            .stdout,
        "a\n"
    );
}

#[test]
fn save_replaces_only_history_that_the_session_holds() {
    let scratch = Scratch::new();
    assert_eq!(
        scratch.ok(
            &[],
            "SET A1 a\nsave s\nSET A1 b\nload s\nPRINT A1\nSET A1 c\nsave\nsave"
        ),
        "a\n"
    );
    scratch.refuses(&[], "SET A1 other\nsave s", &["--force"]);
    assert_eq!(scratch.ok(&["s"], "PRINT A1"), "c\n");
    scratch.ok(&[], "SET A1 other\nsave s --force");
    assert_eq!(scratch.ok(&["s"], "PRINT A1"), "other\n");
    assert_eq!(scratch.files("sessions"), ["s.cellog"]);
}

#[test]
fn a_log_in_use_takes_no_second_writer_and_no_save() {
    let scratch = Scratch::new();
    let mut first = scratch.start(&LOG);
    first
        .stdin
        .as_mut()
        .unwrap()
        .write_all(counting(1).as_bytes())
        .unwrap();
    BufReader::new(first.stdout.as_mut().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();
    scratch.refuses(&LOG, "SET A1 intruder", &["in use"]);
    scratch.refuses(&[], "save work.cellog --force", &["in use"]);
    assert_eq!(
        finish(first, b"save work.cellog\nsave\nSET A1 2").status,
        Some(0)
    );
    assert_eq!(count_in_log(&scratch), 2);
}

#[test]
fn under_log_no_other_session_can_be_loaded() {
    let scratch = Scratch::new();
    scratch.ok(&[], "save s");
    scratch.refuses(&LOG, "load s", &["--log"]);
    scratch.refuses(&["s", "--log", "new.cellog"], "", &["--log"]);
}

#[cfg(unix)]
#[test]
fn a_full_disk_answers_nothing_that_it_did_not_keep_and_spoils_no_file() {
    let scratch = Scratch::new();
    let on_full_disk = |args: &str, script: &str| {
        let mut shell = scratch.command("sh");
        let ran = finish(
            crate::scratch::spawn(shell.args([
                "-c",
                &format!("trap '' XFSZ; ulimit -f 4; exec cellog {args}"),
            ])),
            script.as_bytes(),
        );
        assert!(
            ran.status == Some(1) && ran.stderr.contains("cannot write"),
            "{}",
            ran.stderr
        );
        ran.stdout
    };
    let answered = on_full_disk("--log work.cellog", &counting(5000))
        .lines()
        .count();
    assert!(count_in_log(&scratch) >= answered);

    scratch.ok(&[], "SET A1 old\nsave s\nexport old.csv\nexport old.xlsx");
    let before = (scratch.files("."), scratch.read("old.xlsx"));
    on_full_disk("s", &(counting(5000) + "save"));
    on_full_disk("", "SET A1:AX50 filler\nexport old.csv");
    on_full_disk("", "SET A1:AX50 filler\nexport old.xlsx");
    assert_eq!(
        (
            scratch.ok(&["s"], "PRINT A1").as_str(),
            scratch.text("old.csv").as_str()
        ),
        ("old\n", "old\n")
    );
    assert_eq!((scratch.files("."), scratch.read("old.xlsx")), before);
}
