//! `tidy`: its steps and its numbers. Layouts, offers and sheets of several tables have files of their own.

mod business;
mod doubts;
mod generated;
#[cfg(unix)]
mod keys;
mod layouts;
mod long;
mod offers;
mod outline;
mod reading;
mod roles;
mod sums;
mod tables;

use rust_xlsxwriter::{Format, Workbook};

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

/// The table after `command` on a workbook. Its rows are parted by `|`, and one that starts with `*` is
/// bold. A cell `<` is merged with the one on its left, and `^` with the one above.
fn after_on_workbook(text: &str, command: &str) -> String {
    let grid = Vec::from_iter(text.split('|').map(|row| Vec::from_iter(row.split(','))));
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    for (row, values) in grid.iter().enumerate() {
        let format = if values[0].starts_with('*') {
            Format::new().set_bold()
        } else {
            Format::new()
        };
        for (col, value) in values
            .iter()
            .map(|it| it.trim_start_matches('*'))
            .enumerate()
        {
            if matches!(value, "" | "<" | "^") {
                continue;
            }
            let right = values[col + 1..]
                .iter()
                .take_while(|&&it| it == "<")
                .count() as u16;
            let down = grid[row + 1..]
                .iter()
                .take_while(|it| it.get(col) == Some(&"^"))
                .count() as u32;
            let (row, col) = (row as u32, col as u16);
            if (right, down) != (0, 0) {
                sheet
                    .merge_range(row, col, row + down, col + right, "", &format)
                    .unwrap();
            }
            match value.parse::<f64>() {
                Ok(number) => sheet.write_with_format(row, col, number, &format).unwrap(),
                Err(_) => sheet.write_with_format(row, col, value, &format).unwrap(),
            };
        }
    }
    let scratch = Scratch::new();
    scratch.write("in.xlsx", book.save_to_buffer().unwrap());
    let ran = scratch.run(&["in.xlsx", "-o", "-"], command);
    assert_eq!(ran.status, Some(0), "{}", ran.stderr);
    ran.stdout
}

/// Runs `script` on a CSV file, which must stop with all of `words`.
fn refuses(text: &str, script: &str, words: &[&str]) {
    let scratch = Scratch::new();
    scratch.write("in.csv", text);
    scratch.refuses(&["in.csv", "--delimiter", ","], script, words);
}

/// A sheet whose lines are parted by `|`.
fn lines(text: &str) -> String {
    text.replace('|', "\n") + "\n"
}

/// The table after `tidy`, and after it whatever a second one would do.
fn tidied(text: &str) -> String {
    run(text, &["tidy", "export - --verbatim", "tidy --dry-run"]).stdout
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
fn an_empty_table_and_a_far_cell_are_no_trouble() {
    let scratch = Scratch::new();
    assert_eq!(scratch.ok(&[], "tidy\nrecipe"), "");
    let script = "SET A1 a\nSET XFD1048576 b\ntidy\nexport -";
    assert_eq!(scratch.ok(&["--size", "1048576x16384"], script), "a,\n,b\n");
}

#[test]
fn a_word_that_is_merged_over_columns_of_numbers_keeps_them_all_as_text() {
    let text = "Year,Games,Yards\n2019,12,\"1,631.5\"\n2020,injured,\n2021,14,965\n";
    let ran = run(text, &["MERGE B3:C3", "tidy", "PRINT C2", "PRINT C3"]);
    assert_eq!(ran.stdout, "1,631.5\ninjured\n");
}
