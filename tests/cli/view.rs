//! `view` and `replay --watch`, as they appear in a terminal.

use std::fs;
use std::process::Command;

use ptyprocess::Signal;
use vt100::MouseProtocolMode;

use crate::emulator::{DOWN, END, ESC, Emulator, HOME, PAGE_DOWN, PAGE_UP, RIGHT, UP};
use crate::scratch::{BINARY, Scratch, is_updating, project};

const BAD_MERGE: &str =
    "SET A1 rice\nSET B1 noodle\nSET C3 salt\nMERGE A1:B1\nUPDATE rice bap\nSET C4 pepper\n";

/// A folder with the session `s`, made by `script`.
fn with_session(script: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.ok(&[], format!("{script}\nsave s"));
    scratch
}

fn view(scratch: &Scratch, file: &str) -> Emulator {
    let mut user = Emulator::at_prompt(scratch, &[file]);
    user.press("view\r", &["? keys"]);
    user
}

/// 2,000 rows of 40 columns.
fn with_wide_file() -> Scratch {
    let scratch = Scratch::new();
    let mut text = String::new();
    for row in 1..=2000 {
        let name = |col| {
            if row == 1 {
                format!("head{col}")
            } else {
                format!("r{row}c{col}.")
            }
        };
        text += &((1..=40).map(name).collect::<Vec<_>>().join(",") + "\n");
    }
    scratch.write("wide.csv", text);
    scratch
}

#[test]
fn the_cursor_reaches_every_edge_and_the_header_stays_in_sight() {
    let scratch = with_wide_file();
    let mut user = view(&scratch, "wide.csv");
    user.sees(&["head1", "r20c1."]);
    let screen = user.press(&PAGE_DOWN.repeat(3), &["A58 [head1]", "│ head1 "]);
    assert!(!screen.contains("r2c1."), "{screen}");
    user.press(PAGE_UP, &["A39 [head1]"]);
    user.press(
        &format!("G{END}"),
        &["AN2000 [head40]  \"r2000c40.\"", "│ head39 "],
    );
    user.press(&format!("kh{UP}"), &["AM1998 "]);
    user.press(
        &format!("g{HOME}khjl{DOWN}{RIGHT}"),
        &["C3 [head3]", "r2c1."],
    );
    user.press(":b700\r", &["B700 [head2]"]);
}

#[test]
fn a_search_ignores_case_goes_both_ways_and_wraps_around() {
    let scratch = with_wide_file();
    let mut user = view(&scratch, "wide.csv");
    user.press("/234C37\r", &["AK234 [head37]"]);
    user.press("n", &["AK1234 [head37]"]);
    user.press("n", &["AK234 [head37]", "from the top"]);
    user.press("N", &["AK1234 [head37]", "from the bottom"]);
    user.press("/(none\r", &["no cell contains \"(none\"", "AK1234"]);
    user.press("/.R2C2\r", &["no cell contains \".R2C2\"", "AK1234"]);
}

#[test]
fn a_bad_merge_is_found_from_the_wrong_cell_and_reverted() {
    let scratch = with_session(BAD_MERGE);
    let mut user = view(&scratch, "s");
    user.press("lb", &["B1 in A1:B1  \"bap\"", "displacing \"noodle\""]);
    user.press("jj", &["step 4 (now 6)", "\"rice\", was \"noodle\""]);
    user.press(
        "x",
        &["without step 4", "* bap", "* noodle", "Revert step 4?"],
    );
    user.press("n", &["nothing was reverted", "step 4 (now 6)"]);
    user.press(
        "xy",
        &["step 7: reverted step 4", "B1  \"noodle\"", "pepper"],
    );
    user.press("q", &["s*[7]>"]);
}

#[test]
fn looking_back_marks_what_changed_follows_the_cell_and_moves_nothing() {
    let scratch = with_session("SET A2 a\nSET A3 b\nSET B3 c\nDELETE ROW 2\nSET A45 far");
    let mut user = view(&scratch, "s");
    user.press(
        "j[",
        &[
            "step 4 (now 5)",
            "DELETE ROW 2",
            "A2  \"b\"",
            "1 row deleted",
        ],
    );
    let screen = user.press("[", &["SET B3 c", "A3  \"b\"", "* c", "1 cell changed"]);
    assert_eq!(screen.matches('*').count(), 1, "{screen}");
    user.press("\r", &["only being looked at"]);
    user.press("{", &["step 2 (now 5)", "* b"]);
    user.press("{", &["no earlier step changed A3"]);
    user.press("]]]", &["SET A45 far", "c goes to A45"]);
    user.press("c", &["A45  \"far\", was EMPTY"]);
    user.press("[[[[[[", &["step 0 (now 5)", "no earlier step"]);
    user.press(ESC, &["step 5 ━"]);
    user.press("q", &["s[5]>"]);
}

#[test]
fn every_change_is_an_ordinary_command_that_survives_a_kill() {
    let scratch = with_session("SET A1:B3 x");
    let mut user = view(&scratch, "s");
    user.press("\r \"서울\"\r", &["step 2: set A1"]);
    user.press("jvjl", &["A2:B3 selected"]);
    user.press("m", &["step 3: merged A2:B3"]);
    user.press("M", &["step 4: unmerged"]);
    user.press("u", &["undid step 4"]);
    user.press("U", &["redid step 4"]);
    user.press(":nonsense\r", &["unknown command"]);
    // A paste is no run of keys.
    user.press(
        "\x1b[200~uuu\x1b[201~\r\x15\r",
        &["step 5: set B3 to EMPTY"],
    );
    user.press(":SET C1 last\r", &["step 6:"]);
    user.terminal.signal(Signal::SIGKILL);
    user.terminal.finish();
    assert_eq!(
        scratch.ok(&["--continue"], "recipe"),
        "SET A1:B3 x\nSET A1 \"x \\\"서울\\\"\"\nMERGE A2:B3\nUNMERGE B3\nSET B3 EMPTY\nSET C1 last\n"
    );
}

#[test]
fn a_long_answer_scrolls_to_its_end_and_takes_the_cursor_along() {
    let scratch = with_wide_file();
    let mut user = view(&scratch, "wide.csv");
    user.press(":find r A1:B2000\r", &["of 2,000+"]);
    user.press("jj", &["B2 [head2]"]);
    user.press("G", &["B2000 [head2]", "of 3,999"]);
    user.press("\r?", &["back to the prompt"]);
}

#[test]
fn merges_wide_characters_and_control_characters_fit_a_small_window() {
    let script = "SET A1 \"비빔밥 🍚\"\nMERGE A1:B1\nSET A2 \"a\\u{1b}[2J\"\nSET B2 7\nMERGE B2:B4\nSET A3 far\nMERGE A3 A5";
    let scratch = with_session(script);
    let mut user = view(&scratch, "s");
    user.resize(40, 12);
    let wanted = "     A            B       C       D
 1  [비빔밥 🍚 ────────]        │
 2 │ a\\u{1b}[2J  ╭7 ───╮        │
 3  [(a) far ──] │     │        │
 4 │             ╰─────╯        │
 5  [(a) far ──]        │       │
 6 │            │       │       │
 7 │            │       │       │
 8 │            │       │       │
A1 in A1:B1  \"비빔밥 🍚\"
";
    user.sees(&[wanted, "? keys"]);
    for (columns, rows) in [(1, 1), (7, 3), (12, 5), (300, 80)] {
        user.terminal.resize(columns, rows);
        user.terminal.press("jl?jb[x\r:show\r/a\r");
    }
    user.resize(80, 24);
    user.press(":PRINT A1\r", &["\n비빔밥 🍚\n"]);
}

#[test]
fn a_key_that_comes_together_with_a_resize_is_not_left_waiting() {
    let scratch = with_wide_file();
    let mut user = view(&scratch, "wide.csv");
    for row in 2..=200 {
        user.resize(80, 24 + row % 2);
        user.press("j", &[&format!("A{row} [head1]")]);
    }
}

#[test]
fn every_key_of_a_long_burst_is_read() {
    let scratch = with_wide_file();
    let mut user = view(&scratch, "wide.csv");
    user.press(&"j".repeat(1500), &["A1501 [head1]"]);
}

#[test]
fn the_status_has_the_whole_value() {
    let words: Vec<String> = (1..=2000).map(|n| format!("w{n}")).collect();
    let script = format!(
        "SET A1 \"{}\"\nSET A2 \"{}\"",
        words[..50].join(" "),
        words.join(" ")
    );
    let scratch = with_session(&script);
    let mut user = view(&scratch, "s");
    user.sees(&["w50\""]);
    user.press("j", &["i shows all"]);
    user.press("iG", &["w2000\""]);
}

#[test]
fn colour_is_used_unless_no_color_is_set() {
    for (no_color, is_coloured) in [("", true), ("1", false)] {
        let scratch = with_session(BAD_MERGE);
        let mut command = scratch.command(BINARY);
        command.env("NO_COLOR", no_color).arg("s");
        let mut user = Emulator::new(command);
        user.sees(&["]>"]);
        user.press("view\r", &["? keys"]);
        user.press("[", &["2 cells changed"]);
        let cells = (0..24).flat_map(|row| (0..80).map(move |col| (row, col)));
        let cells: Vec<_> = cells
            .flat_map(|(row, col)| user.screen().cell(row, col))
            .collect();
        let has_colour =
            |cell: &&vt100::Cell| [cell.fgcolor(), cell.bgcolor()] != [vt100::Color::Default; 2];
        assert_eq!(cells.iter().any(has_colour), is_coloured);
        assert!(
            user.screen().cell(1, 5).unwrap().inverse(),
            "the cursor is seen"
        );
    }
}

#[test]
fn the_terminal_is_given_back_however_the_view_ends() {
    let scratch = with_session(BAD_MERGE);
    for ending in ["q", "\x03", ":quit\r", "-TERM", "-HUP", "-INT"] {
        let mut shell = scratch.command("sh");
        let watch = "sh -c 'echo $$ >pid; exec cellog replay s --watch'";
        let script = format!("stty -g >before; echo earlier; {watch}; stty -g >after; echo ended");
        shell.args(["-c", &script]);
        let mut user = Emulator::new(shell);
        user.sees(&["? keys"]);
        if ending.starts_with('-') {
            let kill = format!("kill {ending} {}", scratch.text("pid"));
            assert!(
                Command::new("sh")
                    .args(["-c", &kill])
                    .status()
                    .unwrap()
                    .success()
            );
        } else {
            user.terminal.press(ending);
        }
        user.sees(&["earlier", "ended"]);
        let screen = user.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
        assert_eq!(screen.mouse_protocol_mode(), MouseProtocolMode::None);
        assert_eq!(scratch.text("before"), scratch.text("after"), "{ending:?}");
    }
}

#[test]
fn what_is_typed_right_after_q_reaches_the_prompt() {
    let scratch = with_session(BAD_MERGE);
    let mut user = view(&scratch, "s");
    user.press("qSET A9 next\r", &["step 7: set A9", "s*[7]>"]);
}

#[test]
fn ctrl_c_stops_a_long_command_and_the_view_goes_on() {
    let scratch = with_session("RESIZE 1000000 2");
    let slow = "SET A1:A1000000 a\nREPLACE a b A1:A999999\nFILL RIGHT A1:B9\nfind c\n";
    scratch.write("slow.txt", slow.repeat(200_000));
    let mut user = view(&scratch, "s");
    user.press(":source slow.txt\r", &["working, "]);
    user.press("\x03", &["interrupted"]);
    user.press(":SET B20 after\r", &["set B20"]);
}

#[test]
fn a_replay_starts_paused_at_step_0_plays_to_its_end_and_changes_nothing() {
    let scratch = with_session(BAD_MERGE);
    let before = scratch.read("sessions/s.cellog");
    let mut command = scratch.command(BINARY);
    command.args(["replay", "s", "--watch"]);
    let mut user = Emulator::new(command);
    assert!(!user.sees(&["step 0 of 6", "Space play"]).contains("rice"));
    user.press("]]", &["SET B1 noodle", "rice"]);
    for key in ["x", "\r", "u", ":SET A1 x\r", ":save s\r"] {
        user.press(key, &["read-only"]);
        user.press("h", &["Space play"]);
    }
    user.press("+++ ", &["step 6 of 6", "pepper", "Space play"]);
    user.terminal.press("q");
    user.terminal.finish();
    assert_eq!(scratch.read("sessions/s.cellog"), before);
    assert_eq!(fs::read_dir(scratch.path("sessions")).unwrap().count(), 1);
    scratch.refuses(&["replay", "s", "--watch"], "", &["terminal"]);
}

#[test]
fn the_view_opens_at_a_range_and_a_step_and_is_read_only_where_no_change_would_be_kept() {
    let scratch = with_wide_file();
    let mut command = scratch.command(BINARY);
    command.args([
        "wide.csv",
        "-c",
        "TRIM",
        "-c",
        "view AA500:AB600 @1",
        "-c",
        "PRINT B2",
    ]);
    let mut user = Emulator::new(command);
    user.sees(&["AA500 [head27]", "r518c28.", "step 1 (now 2)"]);
    user.press("u", &["read-only"]);
    user.press(":vi\t[head3\t", &["[head39]"]);
    user.press("]\r", &["C2 [head3]", "step 2 ━"]);
    user.press("q", &["r2c2.\n"]);
}

#[test]
fn the_screen_in_the_readme_is_true() {
    let scratch = crate::examples::checkout();
    let mut user = Emulator::at_prompt(&scratch, &["sessions/november.xlsx"]);
    user.resize(80, 18);
    let edits = "DELETE ROW 1\rHEADER 1:2\rMERGE D4:D5\rSET D4 31\rSET B7 01897\r";
    user.press(edits, &["[6]>"]);
    user.press("view D5\r", &["? keys"]);
    let screen = user.press("bjj", &["step 4 (now 6)", "Esc close"]);

    let (path, fence) = (project().join("README.md"), "```screen\n");
    let readme = fs::read_to_string(&path).unwrap();
    let (before, rest) = readme.split_once(fence).unwrap();
    let (written, after) = rest.split_once("```").unwrap();
    if is_updating() {
        fs::write(path, format!("{before}{fence}{screen}```{after}")).unwrap();
    } else {
        user.wait_until(written, |user| user.text() == written);
    }
}

#[test]
fn ctrl_z_gives_the_terminal_back_until_the_view_is_resumed() {
    let scratch = with_session(BAD_MERGE);
    let mut shell = scratch.command("sh");
    let script = "set -m; stty -g >before; echo earlier; cellog replay s --watch; \
                  stty -g >stopped; echo paused; read line; fg; stty -g >after; echo ended";
    shell.args(["-c", script]);
    let mut user = Emulator::new(shell);
    user.sees(&["? keys"]);
    user.press("]", &["step 1 of 6"]);
    user.press("\x1a", &["earlier", "paused"]);
    assert!(!user.screen().alternate_screen() && !user.screen().hide_cursor());
    assert_eq!(user.screen().mouse_protocol_mode(), MouseProtocolMode::None);
    user.press("\r", &["step 1 of 6", "rice"]);
    user.press("]", &["step 2 of 6", "noodle"]);
    user.press("q", &["ended"]);
    for state in ["stopped", "after"] {
        assert_eq!(scratch.text(state), scratch.text("before"));
    }
}

#[test]
fn the_count_above_a_list_of_steps_is_not_taken_for_a_step() {
    let scratch = with_session(&("SET B1 y\n".repeat(30) + &"SET A1 x\n".repeat(25)));
    let mut user = view(&scratch, "s");
    user.press(":history --find x\rg", &["25 steps:", "step 31 (now 55)"]);
}
