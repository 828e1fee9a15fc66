//! `ROLE`: each form changes the reading and what `tidy` makes of it, and stays with its lines.

use super::reading::row_roles;
use super::{lines, refuses, run};
use crate::scratch::Scratch;

/// A plain table, in which nothing but a `ROLE` could find a total or a level.
const STOCK: &str = "Item,Shop,Depot|tea,31,470|rice,58,120|salt,94,260|oil,17,830";

/// What `reading` prints, with its spaces squeezed, and the table after `tidy`, with `|` between rows.
fn after(sheet: &str, role: &str, tidy: &str) -> (String, String) {
    let printed = |commands: &[&str]| run(&lines(sheet), commands).stdout;
    let reading = printed(&[role, "reading A1:Z40"]);
    let table = printed(&[role, tidy, "export -"]);
    (
        Vec::from_iter(reading.split_whitespace()).join(" "),
        table.trim_end().replace('\n', "|"),
    )
}

#[track_caller]
fn check(sheet: &str, role: &str, (read, tidy, table): (&str, &str, &str)) {
    let (reading, tidied) = after(sheet, role, tidy);
    assert!(reading.contains(read), "{role}: {reading}");
    assert_eq!(tidied, table, "{role}");
    let (reading, tidied) = after(sheet, "", &format!("{tidy} --accept"));
    assert!(!reading.contains(read), "without {role}: {reading}");
    assert_ne!(tidied, table, "without {role}");
}

#[test]
fn a_title_and_a_note_are_deleted() {
    let sheet = "Depot,North,Monday|Item,Qty,Price|tea,31,470|rice,58,120";
    let table = "Item,Qty,Price|tea,31,470|rice,58,120";
    check(sheet, "ROLE ROW 1 title", ("1 title Depot", "tidy", table));
    let table = "Item,Shop,Depot|tea,31,470|salt,94,260";
    check(STOCK, "ROLE ROW 3,5 note", ("3 note rice", "tidy", table));
}

#[test]
fn the_rows_of_a_header_are_joined() {
    let table = "Item / tea,Shop / 31,Depot / 470|rice,58,120|salt,94,260|oil,17,830";
    check(STOCK, "ROLE ROW 1:2 header", ("2 header", "tidy", table));
}

#[test]
fn data_stays_whatever_it_says() {
    let sheet = "Item,Qty|tea,31|rice,58||Source: the tills";
    let table = "Item,Qty|tea,31|rice,58|Source: the tills,";
    check(sheet, "ROLE ROW 5 data", ("5 data", "tidy", table));
    check(
        "Item,Qty|tea,31|rice,58|Total,89",
        "ROLE ROW 4 data",
        (
            "4 data",
            "tidy --long --leaves",
            "Item,column,value|tea,Qty,31|rice,Qty,58|Total,Qty,89",
        ),
    );
}

#[test]
fn a_heading_is_a_level_and_gives_no_figure() {
    check(
        "Item,Qty|Food,1|tea,31|rice,58",
        "ROLE ROW 2 heading",
        (
            "2 heading Food",
            "tidy --long",
            "Item,Item 2,column,value|Food,tea,Qty,31|Food,rice,Qty,58",
        ),
    );
}

#[test]
fn a_total_needs_no_evidence_and_is_checked_by_sums() {
    let (sheet, role) = ("Item,Qty|tea,31|rice,58|salt,94|oil,17", "ROLE ROW 5 total");
    let table = "Item,column,value|tea,Qty,31|rice,Qty,58|salt,Qty,94";
    check(sheet, role, ("5 total", "tidy --long --leaves", table));
    let printed = run(&lines(sheet), &[role, "sums", "offers"]).stdout;
    assert!(printed.contains("166 less than its parts"), "{printed}");
    assert!(printed.contains("ROWS WHERE [Item] = oil"), "{printed}");
}

#[test]
fn rows_are_put_under_another_or_at_the_top() {
    let long = |sheet, role| after(sheet, role, "tidy --long").1;
    assert_eq!(
        long(
            "Item,Qty|tea,31|rice,58|salt,94|oil,17",
            "ROLE ROW 3:4 under 2\nROLE ROW 5 top"
        ),
        "Item,Item 2,column,value|tea,,Qty,31|tea,rice,Qty,58|tea,salt,Qty,94|oil,,Qty,17"
    );
    let indented = "Item,Qty|tea,31|  rice,58|  salt,94|oil,17";
    assert_eq!(
        long(indented, "ROLE ROW 4 top"),
        "Item,Item 2,column,value|tea,,Qty,31|tea,rice,Qty,58|salt,,Qty,94|oil,,Qty,17"
    );
    let tree = run(&lines(indented), &["ROLE ROW 4 under 3", "reading 2:4"]).stdout;
    let rows = "  2  data     tea\n  3  data       rice\n  4  data         salt\n";
    assert!(tree.contains(rows), "{tree}");
}

#[test]
fn a_column_is_a_label_a_total_or_a_note() {
    let table = "Item,Shop,column,value|tea,31,Depot,470|rice,58,Depot,120|salt,94,Depot,260|\
        oil,17,Depot,830";
    let role = "ROLE COL [Shop] label";
    check(STOCK, role, ("A:B label", "tidy --long", table));
    let table = "Item,column,value|tea,Shop,31|rice,Shop,58|salt,Shop,94|oil,Shop,17";
    let leaves = "tidy --long --leaves";
    check(STOCK, "ROLE COL C total", ("C total", leaves, table));
    check(STOCK, "ROLE COL C note", ("C note", "tidy --long", table));
}

#[test]
fn a_column_of_figures_is_no_label_and_no_total() {
    check(
        "Item,Year,Qty|tea,2024,31|rice,2025,58|salt,2026,94",
        "ROLE COL B figure",
        (
            "B:C figure",
            "tidy --long",
            "Item,column,value|tea,Year,2024|tea,Qty,31|rice,Year,2025|rice,Qty,58|\
             salt,Year,2026|salt,Qty,94",
        ),
    );
    check(
        "Item,Shop,Depot,Total|tea,31,470,501|oil,17,830,847",
        "ROLE COL D figure",
        (
            "B:D figure",
            "tidy --long --leaves",
            "Item,column,value|tea,Shop,31|tea,Depot,470|tea,Total,501|oil,Shop,17|oil,Depot,830|\
             oil,Total,847",
        ),
    );
}

#[test]
fn a_range_is_the_table_unless_tidy_names_another() {
    let table = "Item,Shop|tea,31|rice,58";
    check(STOCK, "ROLE A1:B3 table", ("in A1:B3", "tidy", table));
    let two = "Item,Qty|tea,3|rice,5|salt,2||Name,Hours|Ada,30|Bo,12";
    let tidied = |tidy| after(two, "ROLE A6:B8 table", tidy).1;
    assert_eq!(tidied("tidy"), "Name,Hours|Ada,30|Bo,12");
    assert_eq!(tidied("tidy --table 1"), "Item,Qty|tea,3|rice,5|salt,2");
}

/// One role of each form.
const ALL: &str = "ROLE A1:C5 table\nROLE ROW 5 total\nROLE ROW 4 under 3\nROLE COL C note\n";

#[test]
fn roles_change_no_cell_and_stay_with_their_lines() {
    let stock = lines(STOCK);
    assert_eq!(run(&stock, &[ALL, "export -"]).stdout, stock);
    let moves = "INSERT ROW 3\nPUT A3 jam 45 900\nDELETE ROW 2\nINSERT ROW 2\nPUT A2 egg 76 310\n\
                 INSERT COL B\nPUT B1 Van\nSET B2:B6 7";
    let (reading, table) = after(STOCK, &format!("{ALL}{moves}"), "tidy --long");
    assert!(reading.contains("6 total oil"), "{reading}");
    assert!(reading.contains("D note Depot"), "{reading}");
    assert!(table.contains("|rice,salt,"), "{table}");
}

#[test]
fn roles_are_saved_undone_and_reverted_like_any_step() {
    let scratch = Scratch::new();
    scratch.write("in.csv", lines(STOCK));
    let plain = scratch.ok(&["in.csv"], "reading");
    let told = scratch.ok(&["in.csv"], format!("{ALL}save told\nreading"));
    assert_ne!(told, plain);
    assert_eq!(scratch.ok(&["told"], "reading"), told);
    assert_eq!(scratch.ok(&["told"], "undo 4\nreading"), plain);
    assert_eq!(scratch.ok(&["told"], "undo 4\nredo 4\nreading"), told);
    let reverted = scratch.ok(&["told"], "revert 3\nreading");
    assert!(row_roles(&reverted).contains(&(5, "data".into())));
    assert!(reverted.contains("note"), "{reverted}");
}

#[test]
fn of_two_roles_for_a_row_the_later_stands() {
    let (reading, _) = after(STOCK, "ROLE ROW 4:5 note\nROLE ROW 4 data", "tidy");
    assert!(reading.contains("4 data salt 5 note oil"), "{reading}");
}

#[test]
fn a_role_that_makes_no_sense_is_refused() {
    for (role, words) in [
        ("ROLE ROW 3 label", "title, header, data"),
        ("ROLE COL B heading", "label, figure, total or note"),
        ("ROLE ROW 30 total", "outside the part of the table"),
        ("ROLE ROW 2:4 under 3", "row 3 cannot be under itself"),
        ("ROLE A1:C1 table", "two or more rows"),
    ] {
        refuses(&lines(STOCK), role, &[words]);
    }
}

#[test]
fn a_note_among_the_data_ends_no_table() {
    let sheet = "Visitors|k,a,b|North,40,44|York,15,17|South,25,29|Bath,11,13|Source: us";
    let script = ["ROLE ROW 4 note", "tidy", "export -"];
    let table = super::run(&super::lines(sheet), &script).stdout;
    assert_eq!(table, "k,a,b\nNorth,40,44\nSouth,25,29\nBath,11,13\n");
}

#[test]
fn rows_that_are_called_headings_stand_side_by_side() {
    let sheet = "Item,Qty|Food,1|tea,31|rice,58|Tools,2|saw,94|axe,17";
    let script = ["ROLE ROW 2,5 heading", "tidy --long", "export -"];
    let table = super::run(&super::lines(sheet), &script).stdout;
    assert!(
        table.ends_with("\nTools,saw,Qty,94\nTools,axe,Qty,17\n"),
        "{table}"
    );
}
