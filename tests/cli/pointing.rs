//! Cleaning by pointing in the view, looking at some rows only, and the mouse.

use crate::emulator::{END, ESC, Emulator, HOME, PAGE_DOWN, UP};
use crate::scratch::Scratch;

const MAY: &str = "Sales in May,,,\nRegion,Store,Code,Sold\n,,,units\nSeoul,Harbor,x1,56\n\
                   ,Station,x2,143\nTotal,,,199\nBusan,Market,x3,90\n";

fn view_of(scratch: &Scratch, text: &str) -> Emulator {
    scratch.write("a.csv", text);
    let mut user = Emulator::at_prompt(scratch, &["a.csv"]);
    user.press("view\r", &["? keys"]);
    user
}

/// Leaves the view, saves the session as `s`, and returns its recipe.
fn recipe(scratch: &Scratch, mut user: Emulator) -> String {
    user.press("qsave s\r", &["saved"]);
    scratch.ok(&["s"], "recipe")
}

/// 998 rows, of which rows 2, 402 and 802 are rare.
fn kinds() -> String {
    let row = |n| {
        let kind = if n % 400 == 2 { "rare" } else { "plain" };
        format!("{kind},name{n}.,{}\n", n % 3)
    };
    "Kind,Name,Size\n".to_owned() + &(2..1000).map(row).collect::<String>()
}

fn wide() -> String {
    let row = |row| {
        let cells: Vec<String> = (1..=40).map(|col| format!("r{row}c{col}.")).collect();
        cells.join(",") + "\n"
    };
    (1..=100).map(row).collect()
}

/// The column and the line, from 0, of the first place where the screen has `text`.
fn place_of(user: &Emulator, text: &str) -> (usize, usize) {
    let screen = user.text();
    let place = |(y, line): (usize, &str)| Some((line.split_once(text)?.0.chars().count(), y));
    screen.lines().enumerate().find_map(place).unwrap()
}

/// What a terminal sends for a `button` on `text`.
fn mouse(user: &Emulator, button: u8, text: &str) -> String {
    let (x, y) = place_of(user, text);
    format!("\x1b[<{button};{};{}M", x + 1, y + 1)
}

const PRESS: u8 = 0;
const DRAG: u8 = 32;
const WHEEL_UP: u8 = 64;
const WHEEL_DOWN: u8 = 65;
const RELEASE: &str = "\x1b[<0;1;1m";

#[test]
fn a_report_is_cleaned_with_keys_that_show_their_commands_and_the_session_fits_next_month() {
    let scratch = Scratch::new();
    let mut user = view_of(&scratch, MAY);
    user.press("jvjH", &[":DELETE ROW 1\n:HEADER 1:2\n", "Sold / units"]);
    user.press("jjjd", &[":DELETE ROW 4\n", "A4 [Region]  \"Busan\""]);
    user.press("f", &[":FILL DOWN [Region]\n", "filled"]);
    user.press("llD", &[":DELETE COL C\n"]);
    user.press("S", &[":SORT [Sold / units] DESC\n"]);
    user.press(&format!(":{UP}{UP}"), &["\n:DELETE COL C\n"]);
    user.press(ESC, &["? keys"]);
    recipe(&scratch, user);

    let june = "Sales in June,,,\nRegion,Store,Code,Sold\n,,,units\nSeoul,Harbor,x1,5\n\
                ,Station,x2,1\n,Park,x4,7\nTotal,,,13\nBusan,Market,x3,9\n";
    scratch.write("june.csv", june);
    assert_eq!(
        scratch.ok(&["june.csv", "--like", "s", "-o", "-"], ""),
        "Region,Store,Sold / units\nBusan,Market,9\nSeoul,Park,7\nSeoul,Harbor,5\nSeoul,Station,1\n"
    );
}

#[test]
fn keys_take_the_selection_and_name_a_column_only_where_that_is_safe() {
    let scratch = Scratch::new();
    let mut user = view_of(&scratch, "a,b,b,c\n1,2,3,4\n,,,5\n,,,6\n7,,,8\n9,,,0\n");
    user.press("lf", &[":FILL DOWN B2:B\n"]);
    user.press("jhvf", &["one row has nothing below it"]);
    user.press("jf", &[":FILL DOWN A2:A3\n"]);
    user.press("vllGf", &[":FILL DOWN A3:C\n"]);
    user.press("vls", &[":SORT C [c]\n"]);
    user.press("vkkd", &[":DELETE ROWS 4:6\n", "D3 [c]"]);
    user.press("vhD", &[":DELETE COLS C:D\n", "B3 [b]"]);
    user.press("jd", &["there is nothing in row 4"]);
    user.press("lD", &["there is nothing in column C"]);
    user.press("[d", &["only being looked at"]);
    assert_eq!(recipe(&scratch, user).lines().count(), 6);
}

#[test]
fn a_long_answer_to_a_key_leaves_the_next_keys_to_the_table() {
    let scratch = Scratch::new();
    let notes: String = (1..=3)
        .map(|n| format!("{n} {}\n", "long note ".repeat(9)))
        .collect();
    let mut user = view_of(&scratch, &format!("k,n\nx,1\ny,2\n{notes}"));
    user.press("jjjvGd", &["DELETE ROWS 4:6"]);
    user.press("gjd", &["DELETE ROW 2"]);
    assert_eq!(recipe(&scratch, user), "DELETE ROW 4:6\nDELETE ROW 2\n");
}

#[test]
fn tab_completes_a_command_to_the_selection() {
    let scratch = Scratch::new();
    let mut user = view_of(&scratch, MAY);
    user.press("jlvjjl:TRIM ", &["B2:C4  (Tab)"]);
    for (typed, completed) in [
        ("TRIM ", "TRIM B2:C4"),
        ("delete rows ", "delete rows 2:4"),
        ("KEEP COLS ", "KEEP COLS B:C"),
        ("PUT ", "PUT B2"),
    ] {
        user.press(&format!("\x15{typed}\t"), &[&format!(":{completed}\n")]);
    }
}

#[test]
fn a_filter_only_looks_and_moving_and_searching_keep_to_its_rows() {
    let scratch = Scratch::new();
    let mut user = view_of(&scratch, &kinds());
    user.press("=", &["row 1 is the header"]);
    let screen = user.press(
        "j=",
        &[":view WHERE [Kind] = rare", "3 of 998 rows", "name802."],
    );
    assert!(!screen.contains("plain"), "{screen}");
    user.press("j", &["A402 "]);
    user.press(&format!("{PAGE_DOWN}jjG"), &["A802 "]);
    user.press("/name3\r", &["only the rows that are shown"]);
    user.press("/name4\r", &["B402 "]);
    user.press(":500\r", &["the filter hides row 500", "B802 "]);
    user.press("l=", &["1 of 998 rows, WHERE [Kind] = rare AND [Size] = 1"]);
    for key in ["f", "H", "vkm"] {
        user.press(key, &["rows that the filter hides"]);
        user.press("hl", &["·"]);
    }
    user.press(&format!("{ESC}j"), &["? keys"]);
    user.press(ESC, &["name803."]);
    user.press("q", &["[1]>"]);
}

#[test]
fn under_a_filter_d_takes_only_the_rows_that_are_shown() {
    let scratch = Scratch::new();
    let mut user = view_of(&scratch, &kinds());
    user.press("j=vjd", &[":DELETE ROWS 2,402\n", "1 of 996 rows"]);
    user.press("u", &["3 of 998 rows"]);
    user.press("gd", &["row 1 is the header"]);
    user.press(
        "vGd",
        &[":DELETE ROWS WHERE [Kind] = rare\n", "0 of 995 rows"],
    );
    user.press(":RENAME A Sort\r", &["name3."]);
    recipe(&scratch, user);
    assert_eq!(scratch.ok(&["s"], "find rare\nPRINT B2"), "name3.\n");
}

#[test]
fn show_and_view_take_a_condition_and_make_no_step() {
    let scratch = Scratch::new();
    scratch.write("a.csv", kinds());
    let shown = scratch.ok(&["a.csv"], "SET A2 x\nshow B:C WHERE [Kind] = rare @1");
    let numbers = shown
        .lines()
        .filter_map(|line| line.split_whitespace().next()?.parse().ok());
    assert_eq!(numbers.collect::<Vec<u32>>(), [1, 2, 402, 802], "{shown}");

    let mut user = Emulator::at_prompt(&scratch, &["a.csv"]);
    user.press("show WHERE [Size] = 0\r", &["End for all"]);
    user.press(END, &["`show A150:C297 WHERE [Size] = 0`"]);
    user.press("show WHERE [Size] = 7\r", &["no row matches [Size] = 7"]);
    user.press(
        "view WHERE C = 1 AND A = rare OR B = name7.\r",
        &["2 of 998"],
    );
    user.press("Gll=", &["2 of 998", "OR B = name7. AND [Size] = 1"]);
    user.press("q", &["[1]>"]);
}

#[test]
fn frozen_columns_stay_in_sight_until_they_are_let_go() {
    let scratch = Scratch::new();
    let mut user = view_of(&scratch, &wide());
    user.press(&format!("lF{END}"), &["r5c1.", "r5c2.", "r5c40."]);
    user.press(HOME, &["r5c3."]);
    user.resize(24, 12);
    user.press(END, &["r5c1.", "r5c40."]);
    user.resize(80, 24);
    let screen = user.press("F", &["all columns scroll again"]);
    assert!(!screen.contains("r5c1."), "{screen}");
    user.press("F", &["no room for the others"]);
}

#[test]
fn the_mouse_clicks_drags_and_scrolls() {
    let scratch = Scratch::new();
    let mut user = view_of(&scratch, &wide());
    user.press(&format!("F{END}"), &["r5c40."]);
    user.press(&(mouse(&user, PRESS, "r5c39.") + RELEASE), &["AM5 "]);
    let drag = mouse(&user, PRESS, "r7c39.") + &mouse(&user, DRAG, "r9c40.") + RELEASE;
    user.press(&drag, &["AM7:AN9 selected"]);
    user.press("d", &[":DELETE ROWS 7:9\n"]);
    user.press(&mouse(&user, PRESS, "r3c1."), &["A3 ", "r3c40."]);
    user.press(
        &mouse(&user, WHEEL_DOWN, "r3c1.").repeat(4),
        &["A14 ", "r35c1."],
    );
    user.press(
        &mouse(&user, WHEEL_UP, "r35c1.").repeat(9),
        &["A14 ", "r2c1."],
    );

    user.press(":history\r", &["Esc close"]);
    user.press(&mouse(&user, PRESS, "import a.csv"), &["step 1 (now 2)"]);
}

#[test]
fn a_long_line_in_the_pane_is_folded() {
    let scratch = Scratch::new();
    let mut user = view_of(&scratch, MAY);
    let words: Vec<String> = (1..=40).map(|n| format!("word{n}")).collect();
    user.press(&format!(":PUT A9 {}\r", words.join(" ")), &["step 2"]);
    user.press(
        ":TRIM\r:TRIM\r:recipe\r",
        &["word1 ", "word20", "word40\n", "Esc close"],
    );
}

#[test]
fn t_tidies_and_its_offers_mark_their_cells_and_run_with_enter() {
    let scratch = Scratch::new();
    let report = "Sales,,,\n,,,\nStore,2024,2025,2026\nHarbor,56,403,1\nStation,43,224,2\n\
                  Market,30,45,4\nTotal,129,672,7\n";
    let mut user = view_of(&scratch, report);
    let is_marked = |user: &Emulator, text: &str| {
        let (x, y) = place_of(user, text);
        let cell = user.screen().cell(y as u16, x as u16).unwrap();
        cell.inverse() || cell.bgcolor() != vt100::Color::Default
    };
    user.press("t", &[":tidy", "DELETE ROWS WHERE", "Enter run this offer"]);
    assert!(is_marked(&user, "672") && !is_marked(&user, "403"));
    user.press("j", &["B1  "]);
    assert!(is_marked(&user, "403") && !is_marked(&user, "Harbor"));
    user.press(
        "k\r",
        &["\n:DELETE ROWS WHERE [Store] = Total\n", "1  ", "UNPIVOT"],
    );
    user.press("\r", &["\n:UNPIVOT", "9 rows"]);
    user.press("t", &["nothing to tidy"]);
    recipe(&scratch, user);
    assert_eq!(scratch.ok(&["s"], "PRINT C10\nPRINT A11"), "4\nEMPTY\n");
}

#[test]
fn a_digit_and_delete_edit_cells_as_in_a_spreadsheet() {
    let scratch = Scratch::new();
    let mut user = view_of(&scratch, "k,v\na,1\nb,2\nc,3\n");
    user.press("jl07\x1b[B", &["step 2", "B3 [v]"]);
    user.press("5\r", &["step 3"]);
    user.press("j\x1b[3~", &["step 4"]);
    user.press("hvk\x1b[3~", &["step 5"]);
    assert_eq!(
        recipe(&scratch, user),
        "SET B2 07\nSET B3 5\nSET B4 EMPTY\nSET A3:A4 EMPTY\n"
    );
}

#[test]
fn e_offers_the_step_in_sight_for_amending() {
    let scratch = Scratch::new();
    let mut user = view_of(&scratch, "k,v\na,1\n");
    user.press(":SET B2 tae\r:SET A2 b\r[e", &[":amend 2 SET B2 tae"]);
    user.press("\x7f\x7fea\r", &["step 4: amended step 2"]);
    assert_eq!(recipe(&scratch, user), "SET B2 tea\nSET A2 b\n");
}

#[test]
fn a_header_takes_in_its_merges_and_a_percentage_shows_as_one() {
    use rust_xlsxwriter::{Format, Workbook};
    let (mut book, plain) = (Workbook::new(), Format::new());
    let sheet = book.add_worksheet();
    sheet.merge_range(0, 0, 1, 0, "Region", &plain).unwrap();
    sheet.write_column(0, 1, ["Share", "2026"]).unwrap();
    let percent = Format::new().set_num_format("0.0%");
    sheet
        .write_with_format(2, 1, 0.00705738754086216, &percent)
        .unwrap();
    let scratch = Scratch::new();
    scratch.write("a.xlsx", book.save_to_buffer().unwrap());
    let mut user = Emulator::at_prompt(&scratch, &["a.xlsx"]);
    user.press("view\r", &[" 0.7% "]);
    user.press("Hjl", &["Share / 2026", "\"0.00705738754086216\""]);
    assert_eq!(recipe(&scratch, user), "HEADER 1:2\n");
}
