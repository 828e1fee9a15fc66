//! Everyday sheets in which a wrong guess would lose data, or file it under the wrong label.

use rust_xlsxwriter::Workbook;

use super::{lines, run};
use crate::scratch::Scratch;

pub(super) const LEDGER: &str = "Account,Date,Memo,Amount|Cash|,2026-01-03,Sale,500|\
    ,2026-01-09,Rent,-120|Total Cash,,,380|Bank|,2026-01-04,Loan,2000|,2026-01-20,Fee,-15|\
    Total Bank,,,1985|Total,,,2365";

/// Checks the table after `commands`, which are parted by `|` as its rows are.
#[track_caller]
fn check(sheet: &str, commands: &str, table: &str) {
    let ran = run(&lines(sheet), &[&lines(commands), "export -"]);
    assert_eq!(ran.stdout, lines(table));
}

const LEAVES: &str = "tidy --long --leaves";

#[test]
fn credit_is_no_total_of_debit() {
    check(
        "Entry,Debit,Credit|Sale,500,500|Rent,120,120|Wages,1310,1310",
        LEAVES,
        "Entry,column,value|Sale,Debit,500|Sale,Credit,500|Rent,Debit,120|Rent,Credit,120|\
         Wages,Debit,1310|Wages,Credit,1310",
    );
    check(
        "Date,Account,Debit,Credit|2026-01-03,Cash,500,|2026-01-03,Sales,,500|\
         2026-01-09,Rent,120,|2026-01-09,Cash,,120|Total,,620,620",
        LEAVES,
        "Date,Account,column,value|2026-01-03,Cash,Debit,500|2026-01-03,Sales,Credit,500|\
         2026-01-09,Rent,Debit,120|2026-01-09,Cash,Credit,120",
    );
}

#[test]
fn each_entry_of_a_ledger_keeps_the_name_of_its_account() {
    check(
        LEDGER,
        LEAVES,
        "Account,Date,Memo,column,value|Cash,2026-01-03,Sale,Amount,500|\
         Cash,2026-01-09,Rent,Amount,-120|Bank,2026-01-04,Loan,Amount,2000|\
         Bank,2026-01-20,Fee,Amount,-15",
    );
}

#[test]
fn a_region_with_no_towns_is_not_in_the_region_above() {
    let table = "Area,Area 2,column,value|East Midlands,Derby,Sales,261|\
        East Midlands,Leicester,Sales,227|London,,Sales,880|South East,Oxford,Sales,162|\
        South East,Reading,Sales,174";
    for sheet in [
        "Area,Sales|East Midlands,|Derby,261|Leicester,227|Total East Midlands,488|London,880|\
         South East,|Oxford,162|Reading,174|Total South East,336",
        "Area,Sales|East Midlands,488|  Derby,261|  Leicester,227|London,880|South East,336|  \
         Oxford,162|  Reading,174",
        "Area,Area 2,Sales|East Midlands,Derby,261|,Leicester,227|London,,880|\
         South East,Oxford,162|,Reading,174",
    ] {
        check(sheet, LEAVES, table);
    }
}

#[test]
fn a_column_in_which_every_figure_has_a_mark_is_figures() {
    check(
        "Country,2025,2026|France,12.4,13.1 (p)|Spain,9.8,10.2 (p)|Italy,7.5,7.9 (p)",
        "tidy --long",
        "Country,column,value,mark|France,2025,12.4,|France,2026,13.1,(p)|Spain,2025,9.8,|\
         Spain,2026,10.2,(p)|Italy,2025,7.5,|Italy,2026,7.9,(p)",
    );
}

#[test]
fn figures_that_happen_to_count_up_are_no_second_header() {
    let sheet = "Town,Men,Women|Ash,41210,42877|Elm,18345,19002|Oak,35066,35067|\
        Fir,27410,28119|Yew,9120,9544";
    check(sheet, "tidy", sheet);
    assert_eq!(
        run(&lines(sheet), &["tables"]).stdout,
        "1  A1:C6  header in row 1; labels in column A\n"
    );
}

#[test]
fn a_last_row_with_a_colon_in_its_name_is_no_note() {
    for sheet in [
        "title,year|Up,2009|Heat,1995|Big,1988|Alien: Covenant,",
        "title|Up|Heat|Big|Alien: Covenant",
    ] {
        check(sheet, "tidy", sheet);
    }
}

#[test]
fn any_number_of_different_limits_become_marks() {
    let (mut sheet, mut table) = ("Site,Lead".to_owned(), "Site,column,value,mark".to_owned());
    for n in 1..=100 {
        let figure = n * 7 % 53;
        sheet += &format!("|well {n},<{n}|pond {n},{figure}.5");
        table += &format!("|well {n},Lead,,<{n}|pond {n},Lead,{figure}.5,");
    }
    check(&sheet, "tidy --long", &table);
}

#[test]
fn labels_that_are_given_once_are_offered_a_fill() {
    let sheet = "Region,Town,Sales|North,Leeds,261|,York,227|,Hull,324|South,Bath,162|,Hove,174";
    check(sheet, "tidy", sheet);
    let offers = run(&lines(sheet), &["offers"]).stdout;
    assert!(offers.contains("FILL DOWN [Region]\n"), "{offers}");
    check(
        sheet,
        "tidy|apply 1",
        "Region,Town,Sales|North,Leeds,261|North,York,227|North,Hull,324|South,Bath,162|\
         South,Hove,174",
    );
}

#[test]
fn the_groups_of_a_workbook_are_levels_where_nothing_else_shows_them() {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    sheet.write_row(0, 0, ["Team", "Score"]).unwrap();
    let rows = [
        ("Sales", 71),
        ("Retail", 64),
        ("Online", 83),
        ("Legal", 58),
        ("Works", 77),
        ("Paint", 92),
    ];
    for (row, (team, score)) in (1..).zip(rows) {
        sheet.write(row, 0, team).unwrap();
        sheet.write(row, 1, score).unwrap();
    }
    sheet.group_rows(2, 3).unwrap().group_rows(6, 6).unwrap();
    sheet.group_symbols_above(true);
    let scratch = Scratch::new();
    scratch.write("in.xlsx", book.save_to_buffer().unwrap());
    assert_eq!(
        scratch.ok(&["in.xlsx"], "tidy --long\nexport -"),
        lines(
            "Team,Team 2,column,value|Sales,,Score,71|Sales,Retail,Score,64|Sales,Online,Score,83|\
             Legal,,Score,58|Works,,Score,77|Works,Paint,Score,92"
        )
    );
}
