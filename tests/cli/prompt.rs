//! The prompt, through a pseudo-terminal.

use ptyprocess::Signal;

use crate::emulator::Emulator;
use crate::scratch::{BINARY, Scratch};
use crate::terminal::Terminal;

/// A cellog that has shown its first prompt, and all that it printed up to there.
pub(crate) fn start(scratch: &Scratch, args: &[&str]) -> (Terminal, String) {
    let mut command = scratch.command(BINARY);
    command.env("TERM", "xterm").args(args);
    let mut terminal = Terminal::new(command);
    let greeting = terminal.expect("]> ");
    (terminal, greeting)
}

/// Types keys, waits for `answer`, and then for the prompt.
pub(crate) fn ask(terminal: &mut Terminal, keys: &str, answer: &str) {
    terminal.press(keys);
    terminal.expect(answer);
    terminal.expect("]> ");
}

pub(crate) fn quit(mut terminal: Terminal) -> String {
    terminal.press("\x04");
    terminal.finish()
}

#[test]
fn a_saved_session_can_still_be_undone_the_next_day_and_leaves_no_working_log() {
    let scratch = Scratch::new();
    let (mut terminal, _) = start(&scratch, &[]);
    ask(
        &mut terminal,
        "UPDATE 1 1 밥\rUPDATE 1 2 국수\rMERGE 1 1 1 2\r",
        "lost \"국수\", `undo` brings it back",
    );
    ask(&mut terminal, "undo\rsave menu\r", "saved 3 steps");
    ask(&mut terminal, "show\r", "국수");
    assert!(!quit(terminal).contains("Unsaved"));
    assert_eq!(scratch.files("sessions"), ["menu.cellog"]);

    let (mut terminal, _) = start(&scratch, &[]);
    ask(
        &mut terminal,
        "load menu\rundo 2\r",
        "undid 2 steps, now at step 0; `redo 2` brings them back",
    );
}

#[test]
fn a_kill_a_hangup_or_a_term_loses_nothing_and_the_next_start_says_so() {
    for signal in [Signal::SIGKILL, Signal::SIGHUP, Signal::SIGTERM] {
        let scratch = Scratch::new();
        let (mut terminal, _) = start(&scratch, &[]);
        ask(&mut terminal, "SET A1 a\rSET A1 b\r", "step 2:");
        scratch.refuses(&["--continue"], "", &["in use"]);
        terminal.signal(signal);
        terminal.finish();

        let (terminal, greeting) = start(&scratch, &[]);
        assert!(greeting.contains("(2 steps)"), "{greeting}");
        quit(terminal);
        let (mut terminal, greeting) = start(&scratch, &["--continue"]);
        assert!(!greeting.contains("unsaved work"), "{greeting}");
        ask(&mut terminal, "undo\r", "undid step 2");
        assert!(quit(terminal).ends_with("`cellog --continue` resumes it.\n"));
        assert_eq!(
            (
                scratch.files("sessions").len(),
                scratch.ok(&["--continue"], "PRINT A1").as_str()
            ),
            (1, "a\n")
        );
    }
}

#[test]
fn a_working_log_with_nothing_unsaved_is_cleared_away_after_a_kill() {
    let scratch = Scratch::new();
    let (mut terminal, _) = start(&scratch, &[]);
    ask(&mut terminal, "SET A1 a\rsave s\r", "saved 1 step");
    terminal.signal(Signal::SIGKILL);
    terminal.finish();
    let working = format!("sessions/{}", scratch.files("sessions")[1]);
    // One with a cut-off tail may have held more, so it stays.
    scratch.write(
        "sessions/unsaved-20200101-000000.cellog",
        [scratch.read(&working), vec![9]].concat(),
    );
    quit(start(&scratch, &[]).0);
    assert_eq!(
        scratch.files("sessions"),
        ["s.cellog", "unsaved-20200101-000000.cellog"]
    );
}

#[test]
fn the_working_log_stays_if_the_saved_file_was_replaced_or_another_session_is_loaded() {
    let scratch = Scratch::new();
    let (mut terminal, _) = start(&scratch, &[]);
    ask(&mut terminal, "SET A1 mine\rsave s\r", "saved 1 step");
    scratch.ok(&[], "SET A1 theirs\nsave s --force");
    ask(&mut terminal, "load s\r", "stays in its working log");
    quit(terminal);
    assert_eq!(
        scratch.ok(&["unsaved-20261225-090000"], "PRINT A1"),
        "mine\n"
    );
}

#[test]
fn ctrl_c_drops_the_line_a_paste_goes_past_an_error_and_input_is_remembered() {
    let scratch = Scratch::new();
    let (mut terminal, _) = start(&scratch, &["-o", "out.csv"]);
    ask(&mut terminal, "SET A1 dropped\x03", "\n");
    ask(
        &mut terminal,
        "\x1b[200~SET A1 a\nbad\nSET A2 b\n\x1b[201~\r",
        "paste:2: unknown command",
    );
    ask(&mut terminal, "SET A3 again\r", "step 3:");
    quit(terminal);
    assert_eq!(scratch.text("out.csv"), "a\nb\nagain\n");
    let (mut terminal, _) = start(&scratch, &[]);
    ask(&mut terminal, "\x1b[A\r", "step 1: set A3 to \"again\"");
}

#[test]
fn ctrl_c_stops_a_long_command_that_shows_progress_and_the_prompt_goes_on() {
    let scratch = Scratch::new();
    scratch.write(
        "slow.txt",
        "SET A1:A1000000 a\nREPLACE a b A1:A999999\nFILL RIGHT A1:B9\nfind c\n".repeat(200_000),
    );
    let (mut terminal, _) = start(&scratch, &["--size", "1000000x2"]);
    terminal.press("source slow.txt\r");
    terminal.expect("working, ");
    ask(&mut terminal, "\x03", "interrupted");
    ask(&mut terminal, "SET B20 after\r", "set B20");
}

#[test]
fn a_long_answer_is_read_to_its_end_a_screen_at_a_time() {
    let scratch = Scratch::new();
    let (mut terminal, _) = start(&scratch, &["--size", "200x1"]);
    ask(&mut terminal, "SET A1:A200 x\r", "step 1");
    let mut listed = Vec::new();
    for (keys, last) in [("find x\r", 21), ("\r", 43), (" ", 65), ("\x1b[F", 200)] {
        terminal.press(keys);
        let screen = terminal.expect(&format!("A{last:<3}  \"x\"")) + &terminal.expect("]> ");
        assert_eq!(screen.contains("more"), last < 200);
        listed.extend(screen.matches("\"x\"").map(String::from));
    }
    assert_eq!(listed.len(), 200);

    // Any other line is a command as usual, and `q` only leaves the answer.
    ask(&mut terminal, "export -\r", "more");
    ask(&mut terminal, "PRINT A1\r", "\nx");
    ask(&mut terminal, "history 1\rfind x\r", "more");
    ask(&mut terminal, "q\rSET A1 y\r", "step 2");
}

#[test]
fn ctrl_c_ends_an_endless_answer() {
    let scratch = Scratch::new();
    let (mut terminal, _) = start(&scratch, &["--size", "1000000x50"]);
    ask(&mut terminal, "SET A1:AX1000000 x\r", "step 1");
    for (command, output) in [("find x\r", "\"x\""), ("export -\r", "x,x")] {
        ask(&mut terminal, command, "more");
        terminal.press("\x1b[F");
        terminal.expect(output);
        ask(&mut terminal, "\x03", "interrupted");
    }
}

#[test]
fn vi_keys_edit_the_line() {
    let scratch = Scratch::new();
    let (mut terminal, _) = start(&scratch, &["--keys", "vi"]);
    ask(&mut terminal, "SET A1 rice\x1bbcwsoup\r", "to \"soup\"");
}

#[test]
fn tab_completes_and_a_value_cannot_drive_the_terminal() {
    let scratch = Scratch::new();
    let (mut terminal, _) = start(&scratch, &[]);
    ask(
        &mut terminal,
        "SET A1 \"two words\\u{1b}[31m\"\r",
        "step 1:",
    );
    ask(&mut terminal, "repl\ttw\tdone\r", "with \"done\" in 1 cell");
    terminal.press("PRINT A1 @1\r");
    terminal.expect("\ntwo words");
    assert!(terminal.expect("m").ends_with(r"\u{1b}[31m"));
}

#[test]
fn tab_offers_sheets_and_steps_and_leaves_no_stray_quote() {
    let scratch = crate::examples::checkout();
    let (mut terminal, _) = start(&scratch, &[]);
    ask(
        &mut terminal,
        "import sessions/november.xlsx --sheet \t\r",
        "imported",
    );
    ask(
        &mut terminal,
        "SET A4 \"fried egg\"\rSET B4 soup\r",
        "step 3",
    );
    ask(&mut terminal, "SET C4 so\t\t\r", "set C4 to \"soup\"");
    terminal.press("revert \t\t");
    terminal.expect("3  SET B4 soup");
}

#[test]
fn colour_is_on_at_a_terminal_unless_no_color_is_set() {
    for (no_color, coloured) in [("", true), ("1", false)] {
        let scratch = Scratch::new();
        let mut command = scratch.command(BINARY);
        command
            .env("TERM", "xterm")
            .env("NO_COLOR", no_color)
            .args(["-c", "help"]);
        assert_eq!(Terminal::new(command).finish().contains('\x1b'), coloured);
    }
}

#[test]
fn an_unwritable_sessions_directory_refuses_the_edit_and_says_how_to_choose_another() {
    let scratch = Scratch::new();
    scratch.write("file", "");
    let (mut terminal, _) = start(&scratch, &["--sessions", "file/sessions"]);
    terminal.press("SET A1 a\r");
    assert!(!terminal.expect("with --sessions").contains("step 1"));
    assert!(terminal.expect("]> ").ends_with("untitled[0]> "));
}

#[test]
fn lists_fit_a_narrow_window_and_a_lost_value_does_not_crowd_out_its_command() {
    let scratch = Scratch::new();
    let script = "PUT A1 Item Qty\nPUT A2 \"a rather long name of an item\" 3\nPUT A3 tea 4\n\
                  DELETE ROWS WHERE [Qty] = 3\nsave s";
    scratch.ok(&[], script);
    let mut user = Emulator::at_prompt(&scratch, &["s"]);
    let lost = "DELETE ROWS WHERE [Qty] = 3  <- current\n   lost \"a rather long name of an item\"";
    user.press("history --lost\r", &["09:00:00", lost]);

    user.resize(40, 24);
    user.press("clear\rhistory\r", &["\n3  PUT A3 tea 4\n4  DELETE ROWS"]);
    user.press(
        "describe B\r",
        &["B  Qty  number  1 value  0 empty\n     1 distinct"],
    );
    user.press("help\r", &["PUT\n          COPY FILL PRINT\nsteps "]);
}

#[test]
fn tab_lists_its_offers_clear_of_a_long_hint_and_knows_a_session_in_this_folder() {
    let scratch = Scratch::new();
    scratch.ok(&[], "SET A1 x\nsave ./mina.cellog");
    let mut user = Emulator::at_prompt(&scratch, &[]);
    user.press("DELETE \t\t", &["…\nCOLS  ROWS\n"]);
    user.press("\x15load m\t\r", &["loaded mina.cellog"]);
}

#[test]
fn source_of_a_pipe_never_holds_the_prompt() {
    let scratch = Scratch::new();
    let made = scratch.command("mkfifo").arg("pipe").status().unwrap();
    assert!(made.success());
    let (mut terminal, _) = start(&scratch, &[]);
    ask(&mut terminal, "source pipe\r", "nothing writes to it");

    let mut options = std::fs::File::options();
    let mut writer = options
        .read(true)
        .write(true)
        .open(scratch.path("pipe"))
        .unwrap();
    std::io::Write::write_all(&mut writer, b"SET A1 piped\nPRINT A1\n").unwrap();
    terminal.press("source pipe\r");
    terminal.expect("piped");
    ask(&mut terminal, "\x03", "interrupted");
    ask(&mut terminal, "SET A2 after\r", "step 2");
}

#[test]
fn amend_offers_the_old_line_and_an_edit_after_an_undo_says_where_the_steps_went() {
    let scratch = Scratch::new();
    let mut user = Emulator::at_prompt(&scratch, &[]);
    user.press(
        "SET A1 tae\rSET B1 x\ramend 1\r",
        &["[2]> amend 1 SET A1 tae"],
    );
    user.press(
        "\x7f\x7fea\r",
        &["step 3: amended step 1", "\"tae\" -> \"tea\""],
    );
    user.press(
        "undo 2\rSET B1 y\r",
        &["the 2 undone steps are now on a branch; `goto 3`"],
    );
}
