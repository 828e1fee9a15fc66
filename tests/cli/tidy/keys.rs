//! The view's keys for the reading: `r` with its roles, `t` and `T`, and the sum of a selection.

use super::lines;
use crate::emulator::{ESC, Emulator};
use crate::scratch::Scratch;

const STOCK: &str = "Item,Shop,Depot|tea,31,470|rice,58,120|salt,94,260|oil,17,830";

fn view_of(scratch: &Scratch, sheet: &str) -> Emulator {
    scratch.write("in.csv", lines(sheet));
    let mut user = Emulator::at_prompt(scratch, &["in.csv"]);
    user.press("view\r", &["? keys"]);
    user
}

/// Leaves the view, and returns the table as CSV.
fn table(scratch: &Scratch, mut user: Emulator) -> String {
    user.press("qsave s\r", &["saved"]);
    scratch.ok(&["s"], "export -")
}

#[test]
fn r_marks_the_roles_and_its_keys_make_role_steps_and_change_no_cell() {
    let scratch = Scratch::new();
    let mut user = view_of(&scratch, STOCK);
    user.press(
        "r",
        &["1 header", "2 data", "A label", "B fig. ", "i title"],
    );
    user.press("i", &[":ROLE ROW 1 title\n", "1 title"]);
    user.press("H", &[":ROLE ROW 1 header\n", "1 header"]);
    user.press("je", &[":ROLE ROW 2 heading\n", "2 heading"]);
    user.press("d", &[":ROLE ROW 2 data\n", "2 data"]);
    user.press("Gs", &[":ROLE ROW 5 total\n", "5 total"]);
    user.press("vkn", &[":ROLE ROW 4:5 note\n", "4 note", "5 note"]);
    user.press("glL", &[":ROLE COL B label\n", "B label"]);
    user.press("F", &[":ROLE COL B figure\n", "B fig."]);
    user.press("lS", &[":ROLE COL C total\n", "C total"]);
    user.press("N", &[":ROLE COL C note\n", "C note"]);
    user.press("u", &["C total"]);
    user.press("D", &["r hides the roles"]);
    assert_eq!(table(&scratch, user), lines(STOCK));
}

#[test]
fn esc_gives_the_keys_their_usual_meanings_again() {
    let scratch = Scratch::new();
    let mut user = view_of(&scratch, STOCK);
    user.press("r", &["1 header"]);
    user.press(ESC, &["1 │ Item", "? keys"]);
    user.press("jd", &[":DELETE ROW 2\n"]);
}

#[test]
fn the_angle_keys_change_levels_which_a_capital_t_makes_columns_of() {
    let scratch = Scratch::new();
    let mut user = view_of(&scratch, "Item,Qty|tea,31|rice,58|salt,94");
    user.press("r>", &["row 1 is no row of data"]);
    user.press("j>", &["row 2 is the first at its level"]);
    user.press("j>", &[":ROLE ROW 3 under 2\n", "3  data"]);
    user.press("j<", &[":ROLE ROW 4 top\n", "4 data"]);
    user.press("T", &[":tidy --long\n", "Item 2"]);
    user.press(ESC, &["L label"]);
    assert_eq!(
        table(&scratch, user),
        lines("Item,Item 2,column,value|tea,,Qty,31|tea,rice,Qty,58|salt,,Qty,94")
    );
}

#[test]
fn a_selection_shows_its_sum_and_t_takes_it_for_the_table() {
    let scratch = Scratch::new();
    let mut user = view_of(&scratch, STOCK);
    user.press("vj", &["A1:A2 selected: 2 values ·"]);
    user.press("jl", &["A1:B3 selected: 6 values, sum 89 of 2 numbers"]);
    user.press("vvkl", &["B2:C3 selected: 4 values, sum 679 ·"]);
    user.press("vghhvjjlt", &[":ROLE A1:B3 table\n:tidy\n"]);
    user.press(":save s\r", &["saved"]);
    let tidied = scratch.ok(&["s"], "export -");
    assert_eq!(tidied, lines("Item,Shop|tea,31|rice,58"));
}
