//! History as a script sees it: times, tags, replays, and the reverts that the model does not reach.

use crate::scratch::{BINARY, Scratch, finish, spawn};

#[test]
fn a_time_names_where_the_session_stood_then() {
    let scratch = Scratch::new();
    let at = |time: &str, script: &str| {
        let mut command = scratch.command(BINARY);
        finish(
            spawn(
                command
                    .env("CELLOG_CLOCK", time)
                    .args(["--log", "l.cellog"]),
            ),
            script.as_bytes(),
        )
    };
    at("2026-12-25T09:00:00Z", "SET A1 a");
    at("2026-12-25T10:00:00.700Z", "SET A1 b");
    at("2026-12-25T11:00:00Z", "undo");
    let asked = "PRINT A1 @\"90m ago\"\nPRINT A1 \"@10m ago\"\nPRINT A1 @2026-12-25T10:00:00Z\ngoto 2h ago\nPRINT A1";
    assert_eq!(at("2026-12-25T12:00:01Z", asked).stdout, "b\na\nb\nb\n");
    assert!(
        at("2026-12-25T12:00:00Z", "goto \"1 day ago\"")
            .stderr
            .contains("had not started")
    );
    if cfg!(unix) {
        assert_eq!(
            at(
                "2026-12-25T12:00:00Z",
                "PRINT A1 @09:59\nPRINT A1 @\"2026-12-25 10:00\""
            )
            .stdout,
            "a\nb\n"
        );
    }
}

#[test]
fn a_step_that_is_not_in_effect_is_refused_with_the_reason() {
    let scratch = Scratch::new();
    let story = "SET A1 a\nSET A1 b\nundo\nSET A1 c\nrevert 3\nSET A1 d\nundo\n";
    for (step, reason) in [
        ("9", "does not exist"),
        ("2", "another branch"),
        ("3", "already reverted, by step 4"),
        ("5", "undone"),
        ("0", "not an edit"),
        ("nope", "no step or tag"),
    ] {
        scratch.refuses(&[], format!("{story}revert {step}"), &[reason]);
    }
}

#[test]
fn later_edits_follow_their_cells_or_the_revert_names_the_first_that_cannot() {
    let scratch = Scratch::new();
    let rows = "SET A1 one\nSET A2 two\nSET A3 three\n";
    assert_eq!(
        scratch.ok(
            &[],
            format!("{rows}DELETE ROW 2\nSET A1:A2 x\nrevert 4\nexport -")
        ),
        "x\ntwo\nx\n"
    );
    assert_eq!(
        scratch.ok(
            &[],
            format!("{rows}INSERT ROW 1\nSET A3 x\nrevert 4\nexport -")
        ),
        "one\nx\nthree\n"
    );
    scratch.refuses(
        &[],
        format!("{rows}INSERT ROW 1\nSET A3 x\nSET A1 y\nrevert 4"),
        &["step 6", "no longer exist"],
    );
    scratch.refuses(
        &[],
        format!("{rows}DELETE ROW 2\nHEADER 1:2\nrevert 4"),
        &["step 5", "side by side"],
    );
    scratch.refuses(
        &[],
        "RESIZE 60 60\nUPDATE 55 55 b\nrevert 1",
        &["step 2", "no longer fit"],
    );
}

#[test]
fn reverting_an_import_keeps_later_edits_at_their_addresses() {
    let scratch = Scratch::new();
    scratch.write("in.csv", "p\nq\nr\n");
    let story = "SET A1:A3 old\nDELETE ROW 1\nimport in.csv\nSET B1 x\nrevert 3\nexport -\nSET B2 y\nsave s\n";
    assert_eq!(scratch.ok(&[], story), "old,x\nold,\n");
    assert_eq!(
        scratch.ok(&["s"], "revert 5\nexport -\nrecipe"),
        "p,x\nq,y\nr,\nSET B1 x\nSET B2 y\n"
    );
}

#[test]
fn a_merge_that_follows_in_pieces_keeps_its_first_value() {
    let story =
        "SET A1 first\nMERGE A1 A5\nSET A3 second\nDELETE ROW 2\nMERGE A1:A4\nrevert 4\nexport -";
    assert_eq!(
        Scratch::new().ok(&[], story),
        "first\n\"\"\nfirst\nfirst\nfirst\n"
    );
}

#[test]
fn reverts_of_imports_and_of_rows_together_never_shift_an_edit() {
    let scratch = Scratch::new();
    scratch.write("in.csv", "p\nq\nr\n");
    let twice = "import in.csv\nDELETE ROW 1\nimport in.csv\nSET A1 x\nrevert 3\n";
    assert_eq!(scratch.ok(&[], format!("{twice}export -")), "x\nr\n");
    scratch.refuses(&[], format!("{twice}revert 2"), &["step 4", "no telling"]);
    scratch.refuses(
        &[],
        "import in.csv\nDELETE ROW 1\nrevert 2\nSET A2 x\nrevert 3\nrevert 1",
        &["step 4", "no telling"],
    );
    assert_eq!(
        scratch.ok(
            &[],
            "import in.csv\nDELETE ROW 1\nSET A1 x\nrevert 2\nrevert 1\nrecipe"
        ),
        "SET A2 x\n"
    );
}

#[test]
fn a_recipe_carries_a_larger_size_and_replaces_only_a_recipe() {
    let scratch = Scratch::new();
    assert_eq!(
        scratch.ok(&["--size", "60x5"], "SET A60 x\nrecipe"),
        "RESIZE 60 5\nSET A60 x\n"
    );
    scratch.write("in.txt", "a,b");
    scratch.refuses(
        &["in.txt"],
        "SET A1 x\nrecipe in.txt",
        &["no recipe", "--force"],
    );
    scratch.ok(
        &[],
        "SET A1 x\nrecipe r.txt\nSET A2 y\nrecipe r.txt\nrecipe in.txt --force",
    );
    scratch.refuses(&[], "recipe r.txt", &["no edits", "source r.txt"]);
    assert_eq!(
        [scratch.text("r.txt"), scratch.text("in.txt")],
        ["SET A1 x\nSET A2 y\n"; 2]
    );
    assert!(
        scratch
            .run(&["r.txt"], "")
            .stderr
            .contains("looks like a script")
    );
    scratch.refuses(
        &[],
        "SET A1 x\nsave s\nrecipe sessions/s.cellog",
        &["no recipe"],
    );
}

#[test]
fn replay_stops_once_the_step_is_made_and_repeats_no_export() {
    let scratch = Scratch::new();
    scratch.ok(
        &[],
        "PRINT A1\nSET A1 a\nPRINT A1\nexport out.csv\nSET A1 b\nPRINT A1 @1\nPRINT A1\nsave s",
    );
    std::fs::remove_file(scratch.path("out.csv")).unwrap();
    assert_eq!(scratch.ok(&["replay", "s"], ""), "EMPTY\na\na\nb\n");
    assert_eq!(scratch.ok(&["replay", "s", "--to", "2"], ""), "EMPTY\na\n");
    assert_eq!(scratch.ok(&["replay", "s", "--to", "0"], ""), "");
    scratch.refuses(&["replay", "s", "--to", "3"], "", &["does not exist"]);
    assert!(!scratch.path("out.csv").exists());
}

#[test]
fn print_is_exact_in_a_pipe_and_no_view_passes_a_control_character() {
    let scratch = Scratch::new();
    let story = "SET A1 \x1b[2J\u{9b}\u{202e}\nSET B1 b\nMERGE A1:B1\ntag \x1b[1m\n";
    assert_eq!(
        scratch.ok(&[], format!("{story}PRINT A1")),
        "\x1b[2J\u{9b}\u{202e}\n"
    );
    let views = "show\nfind \x1b\nmerges\nhistory\nlog\ndiff 0\nblame B1\nrecipe\nrevert 1 --dry-run\n\x1b[2J";
    let ran = scratch.run(&[], format!("{story}{views}"));
    assert!(
        ran.stdout.contains(r"\u{1b}[2J")
            && !(ran.stdout + &ran.stderr).contains(['\x1b', '\u{9b}', '\u{202e}'])
    );
}
