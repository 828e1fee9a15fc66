//! `tidy`: its steps, its numbers and its advice. The layouts that it knows have a file of their own.

mod generated;
mod layouts;

use crate::report;
use crate::scratch::{Ran, Scratch};

const REPORT: &str = "\
Sales in May,,,
,,,
Region,,Sales,
,,Qty,Amount
North ,,12,\"1,200.50\"
,,,
South,,3,80.00
Source: the tills,,,
";

/// Runs `commands` on a CSV file.
fn run(text: &str, commands: &[&str]) -> Ran {
    let scratch = Scratch::new();
    scratch.write("in.csv", text);
    let ran = scratch.run(&["in.csv", "--delimiter", ","], commands.join("\n"));
    assert_eq!(ran.status, Some(0), "{text}{commands:?}: {}", ran.stderr);
    ran
}

/// The table after `tidy`, and after it whatever a second one would do.
fn tidied(text: &str) -> String {
    run(text, &["tidy", "export - --verbatim", "tidy --dry-run"]).stdout
}

/// The table after `tidy` and each command that it offers.
fn advised(text: &str) -> String {
    let warnings = run(text, &["tidy"]).stderr;
    let offered = warnings
        .lines()
        .filter_map(|line| line.splitn(4, ": ").nth(3));
    let commands: Vec<&str> = ["tidy"]
        .into_iter()
        .chain(offered)
        .chain(["export -"])
        .collect();
    run(text, &commands).stdout
}

#[test]
fn a_dry_run_prints_the_steps_that_tidy_makes_and_changes_nothing() {
    let script = run(REPORT, &["tidy", "recipe"]).stdout;
    assert_eq!(script.lines().count(), 8, "{script}");
    assert_eq!(run(REPORT, &["tidy --dry-run", "recipe"]).stdout, script);
}

#[test]
fn each_step_can_be_reverted_alone() {
    let clean = run(REPORT, &["tidy", "export -"]).stdout;
    for step in 2..=9 {
        let without = run(REPORT, &["tidy", &format!("revert {step}"), "export -"]).stdout;
        assert_ne!(without, clean, "step {step}");
    }
}

#[test]
fn the_steps_are_in_the_log() {
    let scratch = Scratch::new();
    scratch.write("in.csv", REPORT);
    let table = scratch.table(&["in.csv"], "tidy\nsave may");
    assert_eq!(scratch.table(&["may"], ""), table);
    assert_eq!(
        scratch.table(&["may"], "undo 8"),
        scratch.table(&["in.csv"], "")
    );
}

#[test]
fn the_recipe_takes_another_title_other_notes_and_other_rows() {
    let recipe = run(REPORT, &["tidy", "recipe"]).stdout;
    let table = "Region,,Sales,\n,,Qty,Amount\nEast,,1,\"2,000\"\nWest,,x,\nMid,,7,\n";
    for (title, notes) in [
        ("", ""),
        (
            "June\nby Region\nUnit: €\n\n",
            "\n* estimated\nAsk Kim in 2026\n",
        ),
    ] {
        assert_eq!(
            run(&format!("{title}{table}{notes}"), &[&recipe, "export -"]).stdout,
            "Region,Sales / Qty,Sales / Amount\nEast,1,2000\nWest,x,\nMid,7,\n"
        );
    }
}

#[test]
fn the_recipe_stops_if_codes_have_moved_into_a_column_of_numbers() {
    let recipe = run(
        "Title,,\nk,zip,v\na,007,\"1,200.5\"\nb,008,3\n",
        &["tidy", "recipe"],
    )
    .stdout;
    let scratch = Scratch::new();
    scratch.write("next.csv", "k,v,zip\na,2.5,007\n");
    scratch.refuses(&["next.csv"], recipe, &["007"]);
}

#[test]
fn a_workbook_comes_out_as_if_cleaned_by_hand() {
    let scratch = Scratch::new();
    scratch.write("in.xlsx", report::november());
    let by_hand = "DELETE ROW 1\nHEADER 1:2\nUNMERGE all fill";
    assert_eq!(
        scratch.table(&["in.xlsx"], "tidy"),
        scratch.table(&["in.xlsx"], by_hand)
    );
}

#[test]
fn a_label_on_two_rows_does_not_double_its_merged_values() {
    let text = "Year,Land,Sea\n2020,1,2\n2021,3,4\n\"Change,\",200,100\nall years,,\n";
    let ran = run(text, &["MERGE B4:B5", "MERGE C4:C5", "tidy", "export -"]);
    assert!(
        ran.stdout
            .ends_with("2021,3,4\n\"Change, all years\",200,100\n"),
        "{}",
        ran.stdout
    );
}

/// The two values of a column after `tidy`.
fn column(first: &str, second: &str) -> String {
    let text = format!("key,value\na,\"{first}\"\nb,\"{second}\"\n");
    run(&text, &["tidy", "PRINT B2", "PRINT B3"]).stdout
}

#[test]
fn numbers_beyond_doubt_are_made_plain() {
    for (first, second, plain) in [
        ("1,234.50", "2,000", "1234.5\n2000\n"),
        ("1.234,5", "2.000", "1234.5\n2000\n"),
        ("1,234,567", "1,234", "1234567\n1234\n"),
        ("1,234", "950", "1234\n950\n"),
        ("₩8,000", "₩9,500", "8000\n9500\n"),
        ("12 500", "7", "12500\n7\n"),
        ("($300)", "$45", "-300\n45\n"),
        ("12%", "+0.5%", "0.12\n0.005\n"),
    ] {
        assert_eq!(column(first, second), plain);
    }
}

#[test]
fn codes_and_doubtful_numbers_stay_as_they_are() {
    for (first, second) in [
        ("007", "1,200.5"),
        ("1,234", "2,345"),
        ("1.234", "2.500"),
        ("1,5", "2.5"),
        ("+4712345678", "+4787654321"),
        ("555 123 456", "555 654 321"),
        ("12E5", "13E2"),
        ("(1)", "(2)"),
        ("0.12", "(0.01)"),
        ("$5", "€6"),
        ("$5%", "€6%"),
        ("5%", "6"),
        ("192.168.100.200", "192.168.100.201"),
        ("1 234 567 890 123 456", "5"),
        ("1,200.5", "-"),
    ] {
        assert_eq!(column(first, second), format!("{first}\n{second}\n"));
    }
}

#[test]
fn a_comma_that_reads_both_ways_goes_with_the_other_columns() {
    assert_eq!(tidied("k,v,w\na,\"1,234\",2.5\n"), "k,v,w\na,1234,2.5\n");
    assert_eq!(
        tidied("k,v,w\na,\"1,234\",\"2,5\"\n"),
        "k,v,w\na,1.234,2.5\n"
    );
    assert_eq!(
        tidied("k,v,w\na,\"1,234\",\"2,5\"\nb,950,1\n"),
        "k,v,w\na,\"1,234\",2.5\nb,950,1\n"
    );
}

#[test]
fn subtotals_above_their_members_are_pointed_out() {
    let asia = "Japan,10123,30234\nChina,20123,40234\n";
    let europe = "Spain,40121,12341\nItaly,51232,23452\n";
    let text = format!("Place,Men,Women\nAsia,30246,70468\n{asia}Europe,91353,35793\n{europe}");
    assert_eq!(tidied(&text), text);
    assert_eq!(advised(&text), format!("Place,Men,Women\n{asia}{europe}"));
}

#[test]
fn totals_and_headings_stay_until_the_offered_commands_are_typed() {
    let text = "Post,Plan,Ist\nEin,,\nLohn,10,11\nGabe,5,4\nZusammen,15,15\nAus,,\nMiete,7,7\nBrot,2,3\nZusammen,9,10\n";
    assert_eq!(tidied(text), text);
    assert_eq!(
        advised(text),
        "section,Post,Plan,Ist\nEin,Lohn,10,11\nEin,Gabe,5,4\nAus,Miete,7,7\nAus,Brot,2,3\n"
    );
}

#[test]
fn a_cross_tab_with_marks_is_offered_its_numbers_and_its_long_form() {
    let text = "Town,2020,2021\nAby,1 200,..\nBod,5,3 400\n";
    assert_eq!(
        advised(text),
        "Town,period,value\nAby,2020,1200\nBod,2020,5\nBod,2021,3400\n"
    );
}

#[test]
fn a_number_that_reads_two_ways_is_offered_both() {
    for number in ["1.234 €", "\"1,234\""] {
        let warnings = run(&format!("k,n\na,{number}\n"), &["tidy"]).stderr;
        let proviso = "if the point is the decimal mark (if the comma is, add --decimal ,)";
        assert!(warnings.contains(proviso), "{warnings}");
    }
}

#[test]
fn a_third_rank_is_no_total() {
    let text = "Rank,Name,Score\n1,Ari,90\n2,Bo,70\n3,Cy,40\n";
    assert_eq!(advised(text), text);
}

#[test]
fn marks_among_plain_numbers_are_offered_as_missing() {
    let text = "k,n\na,1\nb,-\nc,3\nd,5\n";
    assert_eq!(advised(text), text.replace('-', ""));
}

#[test]
fn a_side_note_and_a_repeated_header_are_offered_for_deletion() {
    let noted = "Town,Qty,,Checked\nAby,1,,\nBod,2,,\nCyl,4,,\n";
    assert_eq!(tidied(noted), "Town,Qty,Checked\nAby,1,\nBod,2,\nCyl,4,\n");
    for text in [noted, "Town,Qty\nAby,1\nBod,2\nTown,Qty\nCyl,4\n"] {
        assert_eq!(advised(text), "Town,Qty\nAby,1\nBod,2\nCyl,4\n");
    }
}

#[test]
fn a_second_table_is_kept_and_pointed_out() {
    let text =
        "Town,Q1,Q2\nAby,1,2\nBod,3,4\n,,\nCosts,,\nKind,Plan,Actual\nRent,10,12\nFood,5,6\n";
    assert_eq!(tidied(text), text.replace("\n,,\n", "\n"));
    let warnings = run(text, &["tidy"]).stderr;
    assert!(
        warnings.contains("DELETE ROWS FROM * = Costs"),
        "{warnings}"
    );
    assert!(
        warnings.contains("DELETE ROWS BEFORE * = Kind"),
        "{warnings}"
    );
}

#[test]
fn an_empty_table_and_a_far_cell_are_no_trouble() {
    let scratch = Scratch::new();
    assert_eq!(scratch.ok(&[], "tidy\nrecipe"), "");
    let script = "SET A1 a\nSET XFD1048576 b\ntidy\nexport -";
    assert_eq!(scratch.ok(&["--size", "1048576x16384"], script), "a,\n,b\n");
}
