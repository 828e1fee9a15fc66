//! The doubts of `tidy`: they stop a script, are shown at the prompt, and yield to `--accept`.

use super::{lines, refuses, run};
use crate::scratch::Scratch;

const COSTS: &str = "Item,Cost|Rent,4000|Power,1500|Water,1000|Total,9900";
const PARTS: &str = "Item,column,value|Rent,Cost,4000|Power,Cost,1500|Water,Cost,1000";
const TWO_TABLES: &str = "Name,Hours|Ada,30|Bo,12||Item,Qty|tea,3|rice,5|salt,2";
const LEAVES: &str = "tidy --long --leaves";

fn with(sheet: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("in.csv", lines(sheet));
    scratch
}

#[test]
fn a_total_that_adds_up_nowhere_stops_a_script_before_it_writes() {
    let scratch = with(COSTS);
    let words = ["B5", "3400", "`ROLE ROW 5 total`", "`ROLE ROW 5 data`"];
    scratch.refuses(&["in.csv", "-o", "out.csv"], LEAVES, &words);
    assert!(!scratch.path("out.csv").exists());
}

#[test]
fn either_role_settles_it_and_so_does_deleting_the_row() {
    for (line, rest) in [
        ("ROLE ROW 5 total", ""),
        ("ROLE ROW 5 data", "|Total,Cost,9900"),
        ("DELETE ROW 5", ""),
    ] {
        let ran = run(&lines(COSTS), &[line, LEAVES, "export -"]);
        assert_eq!(ran.stdout, lines(&format!("{PARTS}{rest}")), "{line}");
        assert_eq!(ran.stderr, "", "{line}");
    }
}

#[test]
fn it_is_no_doubt_where_the_total_stays_anyway() {
    let ran = run(&lines(COSTS), &["tidy --long", "export -"]);
    assert_eq!(ran.stdout, lines(&format!("{PARTS}|Total,Cost,9900")));
}

#[test]
fn accept_takes_the_best_guess_and_says_so() {
    let scratch = with(COSTS);
    for ran in [
        scratch.run(&["in.csv", "-o", "-"], format!("{LEAVES} --accept")),
        scratch.run(&["in.csv", "-o", "-", "--accept"], LEAVES),
    ] {
        assert_eq!((ran.status, ran.stdout), (Some(0), lines(PARTS)));
        assert!(ran.stderr.contains("warning: row 5"), "{}", ran.stderr);
    }
}

#[test]
fn a_total_that_is_off_in_one_column_only_goes_with_a_warning() {
    let sheet = "Item,May,June|Rent,4000,4100|Power,1530,1210|Total,5530,5900";
    let ran = run(&lines(sheet), &[LEAVES, "export -"]);
    assert!(ran.stdout.ends_with("Power,June,1210\n"), "{}", ran.stdout);
    assert!(ran.stderr.contains("C4 is 590 more"), "{}", ran.stderr);
}

#[test]
fn rows_that_fall_short_of_their_parent_are_a_doubt_unless_they_say_so() {
    let sheet = |part: &str| {
        lines(&format!(
            "Source,GWh|Coal,530|Hydro,300|  {part},40|Wind,210"
        ))
    };
    let table = lines("Source,column,value|Coal,GWh,530|Hydro,GWh,300|Wind,GWh,210");
    let said = run(&sheet("of which pumped"), &[LEAVES, "export -"]);
    assert_eq!(said.stdout, table);
    refuses(&sheet("Pumped"), LEAVES, &["Hydro", "260 more"]);
    let accepted = [&format!("{LEAVES} --accept"), "export -"];
    assert_eq!(run(&sheet("Pumped"), &accepted).stdout, table);
}

#[test]
fn no_remedy_for_rows_that_fall_short_counts_them_twice() {
    let sheet = lines("Source,GWh|Coal,530|Hydro,300|  Pumped,40|  River,25|Wind,210");
    for (line, figures) in [
        ("DELETE ROW 4:5", "530 300 210"),
        ("ROLE ROW 3 total", "530 40 25 210"),
        ("ROLE ROW 4:5 top", "530 300 40 25 210"),
    ] {
        refuses(&sheet, LEAVES, &[&format!("`{line}`")]);
        let table = run(&sheet, &[line, LEAVES, "KEEP COLS [value]", "export -"]).stdout;
        assert_eq!(table, format!("value {figures} ").replace(' ', "\n"));
    }
}

#[test]
fn of_tables_that_differ_accept_takes_the_largest() {
    refuses(&lines(TWO_TABLES), "tidy", &["2 tables", "--table 2"]);
    let ran = run(&lines(TWO_TABLES), &["tidy --accept", "export -"]);
    assert_eq!(ran.stdout, lines("Item,Qty|tea,3|rice,5|salt,2"));
}

#[test]
fn a_point_that_may_part_thousands_needs_the_decimal_mark() {
    let scratch = with("Region;Qty|North;12.000|South;3.500");
    scratch.refuses(&["in.csv"], "tidy --long", &["12.000", "--decimal ,"]);
    let first = |mark| {
        scratch.ok(
            &["in.csv"],
            format!("tidy --long --decimal {mark}\nPRINT C2"),
        )
    };
    assert_eq!([first(','), first('.')], ["12000\n", "12\n"]);
}

#[cfg(unix)]
#[test]
fn at_the_prompt_the_steps_are_made_unless_a_table_must_be_chosen() {
    use crate::emulator::Emulator;

    let scratch = with(COSTS);
    let mut user = Emulator::at_prompt(&scratch, &["in.csv"]);
    let shown = [
        "(totals): deleted row 5",
        "doubt: row 5",
        "`undo 3`",
        "[4]>",
    ];
    user.press(&format!("{LEAVES}\r"), &shown);

    let scratch = with(TWO_TABLES);
    let mut user = Emulator::at_prompt(&scratch, &["in.csv"]);
    user.press("tidy\r", &["error: the sheet has 2 tables", "--table 2"]);
    user.press("SET A1 Who\r", &["step 2: set A1"]);
}
