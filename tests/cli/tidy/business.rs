//! Everyday sheets in which a wrong guess would lose data, or file it under the wrong label.

use rust_xlsxwriter::Workbook;

use super::{after_on_workbook, lines, run};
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

#[test]
fn a_figure_beside_its_difference_is_no_total() {
    for name in ["Variance", "Gap"] {
        check(
            &format!(
                "Item,Actual,Plan,{name}|Rent,41870,39500,2370|Power,15212,16900,-1688|Post,9321,9975,-654"
            ),
            LEAVES,
            &format!(
                "Item,column,value|Rent,Actual,41870|Rent,Plan,39500|Rent,{name},2370|\
                 Power,Actual,15212|Power,Plan,16900|Power,{name},-1688|\
                 Post,Actual,9321|Post,Plan,9975|Post,{name},-654"
            ),
        );
    }
    check(
        "Year,Exports,Imports,Balance,Total trade|2024,26707,23059,3648,49766|2025,30078,25833,4245,55911",
        LEAVES,
        "Year,column,value|2024,Exports,26707|2024,Imports,23059|2024,Balance,3648|\
         2025,Exports,30078|2025,Imports,25833|2025,Balance,4245",
    );
}

#[test]
fn a_subtotal_after_its_rows_does_not_head_the_next_group() {
    check(
        "Item,Cost|  Rent,41871|  Power,15212|Premises,57083|  Wages,93215|  Pensions,9977|Staff,103192",
        LEAVES,
        "Item,column,value|Rent,Cost,41871|Power,Cost,15212|Wages,Cost,93215|Pensions,Cost,9977",
    );
}

#[test]
fn a_total_with_no_word_for_it_is_found_past_a_row_that_is_part_of_another() {
    check(
        "User,Trips|Walkers,412871|of which children,90210|Cyclists,152127|Drivers,932155|Everyone,1497153",
        LEAVES,
        "User,column,value|Walkers,Trips,412871|Cyclists,Trips,152127|Drivers,Trips,932155",
    );
}

#[test]
fn amounts_with_a_currency_or_a_side_are_figures() {
    check(
        "Item,Fee,Balance|a,CHF 120.50,20.50 Cr|b,CHF 80.00,100.00 Dr|Total,CHF 200.50,79.50 Dr",
        LEAVES,
        "Item,column,value,mark|a,Fee,120.5,CHF|a,Balance,20.5,Cr|b,Fee,80,CHF|b,Balance,100,Dr",
    );
}

#[test]
fn an_average_that_is_proved_goes_with_the_totals() {
    let leaves = "Shop,column,value|Quay,Sales,4128|Park,Sales,6425|Mill,Sales,1579";
    for end in ["Total,12132|Average,4044", "Average,4044|Total,12132"] {
        check(
            &format!("Shop,Sales|Quay,4128|Park,6425|Mill,1579|{end}"),
            LEAVES,
            leaves,
        );
    }
    check(
        "Shop,Sales|Quay,4128|Park,6425|Mill,1579|National average,3900",
        LEAVES,
        &format!("{leaves}|National average,Sales,3900"),
    );
    let sheet = "Shop,Sales,Staff|Quay,4128,9|Park,6425,12|Mill,1579,7|Average,4044,9";
    let sums = run(&lines(sheet), &["sums"]).stdout;
    assert_eq!(sums, "row 5 (\"Average\") is the average of rows 2:4\n");
}

#[test]
fn a_bare_subtotal_says_whose_it_is() {
    check(
        "Client,Task,Hours|Kestrel,Design,129|,Meetings,672|Subtotal,,801|Iris,Copy,164|,Design,157|Subtotal,,321",
        "tidy --long",
        "Client,Task,column,value|Kestrel,Design,Hours,129|Kestrel,Meetings,Hours,672|\
         Kestrel,Subtotal,Hours,801|Iris,Copy,Hours,164|Iris,Design,Hours,157|Iris,Subtotal,Hours,321",
    );
}

#[test]
fn a_heading_of_several_cells_is_one_label() {
    check(
        "Date,Ref,Details,Amount|Account:,7200,Power|2026-03-03,A17,Bill,484.44|2026-03-09,A21,Meter,680.76|\
         ,,Total,1165.2|Account:,7502,Paper|2026-03-12,A25,Toner,888.43|2026-03-17,A30,Pads,100.68|,,Total,989.11",
        LEAVES,
        "Date,Ref,Details,Details 2,column,value|2026-03-03,A17,Account: 7200 Power,Bill,Amount,484.44|\
         2026-03-09,A21,Account: 7200 Power,Meter,Amount,680.76|2026-03-12,A25,Account: 7502 Paper,Toner,Amount,888.43|\
         2026-03-17,A30,Account: 7502 Paper,Pads,Amount,100.68",
    );
}

#[test]
fn the_second_line_of_a_label_may_hang() {
    check(
        "Item,2026|Sales,912|Income from continuing|  operations,415|Earnings before tax and|  Minority interest,377|Dividends,58",
        "tidy --long",
        "Item,column,value|Sales,2026,912|Income from continuing operations,2026,415|\
         Earnings before tax and Minority interest,2026,377|Dividends,2026,58",
    );
}

#[test]
fn a_profit_with_no_label_does_not_make_a_total_of_the_sales() {
    check(
        "Item,2025,2026|Sales,1537869,1498180|Costs,1360112,1325870|,177757,172310",
        LEAVES,
        "Item,column,value|Sales,2025,1537869|Sales,2026,1498180|Costs,2025,1360112|\
         Costs,2026,1325870|,2025,177757|,2026,172310",
    );
}

#[test]
fn an_inner_heading_may_have_the_indent_of_its_rows() {
    check(
        "Site,Visits|Quay|  Adults|  2024,410|  2025,385|Park|  Adults|  2024,97|  2025,120",
        "tidy --long",
        "Site,Site 2,Site 3,column,value|Quay,Adults,2024,Visits,410|Quay,Adults,2025,Visits,385|\
         Park,Adults,2024,Visits,97|Park,Adults,2025,Visits,120",
    );
}

#[test]
fn a_column_is_no_total_of_a_change_or_a_balance() {
    for sheet in [
        "Region,2024,Change,2025|North,4130,350,4480|South,2570,420,2990",
        "Item,Budget,Actual,Over/under|Rent,4000,3800,200|Power,1500,1320,180",
        "Details,Debit,Credit,Balance|Post,12.15,0,12.15|Refund,0,3.02,9.13",
    ] {
        let table = run(&lines(sheet), &[LEAVES, "export -"]).stdout;
        assert_eq!(table.lines().count(), 7, "{table}");
    }
}

#[test]
fn a_part_of_a_total_is_no_leaf() {
    check(
        "Item,2025|Wages,4100|Rent,2000|Total,6100|  of which abroad,320",
        LEAVES,
        "Item,column,value|Wages,2025,4100|Rent,2025,2000",
    );
}

#[test]
fn a_point_beside_whole_hundreds_may_part_thousands() {
    let sheet = "Item,Amount|Fee,1.200|Pay,350|Tax,12.000";
    super::refuses(&lines(sheet), "tidy --long", &["between its thousands"]);
    let table = "Item,column,value|Fee,Amount,1200|Pay,Amount,350|Tax,Amount,12000";
    check(sheet, "tidy --long --decimal ,", table);
}

#[test]
fn no_section_is_offered_that_would_lose_a_part_of_a_heading() {
    let sheet = "Date,Ref,Details,Amount|Account:,4920,Telephone|2026-01-03,A1,Line,120.5|2026-01-09,A2,Calls,40.25|\
        Account:,4930,Postage|2026-01-04,A3,Stamps,12.1|2026-01-12,A4,Parcel,33";
    let said = run(&lines(sheet), &["tidy"]).stderr;
    assert!(
        said.contains("like headings") && !said.contains("SECTION"),
        "{said}"
    );
}

#[test]
fn all_between_a_heading_and_the_total_that_names_it_is_under_it() {
    let sheet = "Account,2025|Expenses|Advertising,869.36|Automobile|Fuel,733.90|Parking,389.90|\
        Total for Automobile,1123.80|Insurance,1496.02|Total for Expenses,3489.18";
    let table = "Account,Account 2,Account 3,column,value|Expenses,Advertising,,2025,869.36|\
        Expenses,Automobile,Fuel,2025,733.9|Expenses,Automobile,Parking,2025,389.9|\
        Expenses,Insurance,,2025,1496.02";
    check(sheet, LEAVES, table);
}

#[test]
fn a_parent_goes_by_its_name_and_not_by_a_kind_that_repeats() {
    let sheet = "Name,Geography,Persons|NORTH,Region,614142|Leeds,Authority,263466|\
        York,Authority,350676|SOUTH,Region,542511|Bath,Authority,288025|\
        Hove,Authority,254486";
    let table = run(&lines(sheet), &[LEAVES, "export -"]).stdout;
    assert!(table.contains("NORTH,York,"), "{table}");
}

#[test]
fn the_subtotal_of_one_row_is_no_parent_of_the_next() {
    let sheet = "*Region,Rep,Item,Sales|Central,Maria,Binder,85.87|*,Maria Total,,85.87|\
        Central,James,Binder,629.48|*,James Total,,629.48|Central,Priya,Binder,474.92|\
        Central,Priya,Desk,387.46|*,Priya Total,,862.38|*Central Total,,,1577.73";
    let table = after_on_workbook(sheet, LEAVES);
    assert!(
        table.ends_with("\nCentral,Priya,Desk,Sales,387.46\n"),
        "{table}"
    );
}

#[test]
fn a_grand_total_that_looks_like_a_year_is_no_note() {
    let sheet = "*Sales by Customer,<,<,<,<||*,Date,Qty,Amount,Balance|*Amy|,03/02/2025,4,1505,1505|\
        *Total for Amy,,,1505|*Jeff|,03/04/2025,7,525,525|*Total for Jeff,,,525|*TOTAL,,,2030||||\
        Printed on Tuesday,<,<,<,<";
    let table = after_on_workbook(sheet, "tidy");
    assert!(table.ends_with("TOTAL,,,2030,\n"), "{table}");
}

#[test]
fn the_first_of_several_headings_over_the_figures_is_no_part_of_the_header() {
    let sheet = "*Employed persons|*Age,2022,2023,2024|*,Both sexes,<,<|*Total,3764,5039,900|\
        15-24,789,2902,400|25-44,2975,2137,500|*,Men,<,<|*Total,1898,2684,430|15-24,512,1201,200|\
        25-44,1386,1483,230";
    let table = after_on_workbook(sheet, "tidy --long");
    assert!(table.ends_with("\nMen,25-44,2024,230\n"), "{table}");
}

#[test]
fn months_to_come_that_have_only_marks_are_no_notes() {
    let sheet = "*Table A.1 Money,<,<,<,<,<||*Year,Month,Money,<,Credit,<|*^,^,M1,M2,Homes,Firms|\
        2024,Nov,140065,206125,287764,265774|,Dec,110189,354228,385175,163277|\
        2025,Jan,262485,382281,129107,247325|,Feb,106488,266056,374917,295704|\
        ,Mar,373362,129090,339519,243915|,Apr (p),236479,317663,173225,213975|,May,..,..,..,..|\
        ,Jun,..,..,..,..||(p) Provisional. (r) Revised.|Source: Reserve Bank balance sheet survey.";
    let table = after_on_workbook(sheet, "tidy");
    assert!(table.ends_with("\n,Jun,..,..,..,..\n"), "{table}");
}
