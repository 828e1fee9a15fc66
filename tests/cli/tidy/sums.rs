//! Totals beside figures that happen to fit, and the levels that totals prove.

use super::{after_on_workbook, lines, refuses, run};

/// The rows of the long form without its totals.
fn leaves(sheet: &str) -> Vec<String> {
    let table = run(&lines(sheet), &["tidy --long --leaves", "export -"]).stdout;
    table.lines().skip(1).map(Into::into).collect()
}

fn sums(sheet: &str) -> String {
    run(&lines(sheet), &["sums"]).stdout
}

#[test]
fn a_total_that_is_called_so_comes_before_a_sum_by_chance() {
    let sheet = "Contact,Current,Total|Cafes|Basket,250,250|Bayside,250,250|City,500,500|Marine,500,500|\
        Total Cafes,1500,1500|Retail|Stores,4994.25,4994.25|Smith,452.75,452.75|Total Retail,5447,5447";
    let said = sums(sheet);
    assert!(
        said.contains(r#"("Total Cafes") adds up rows 3:6"#),
        "{said}"
    );
    assert!(!said.contains("City"), "{said}");
}

#[test]
fn a_row_that_a_total_counts_is_no_sum_of_the_others() {
    let sheet = "Supplier,Invoices,Spend|Airbus,17,4528.1|Depot,10,13754.78|Sum Up Payments,12,33043.28|\
        Security,8,33015.65|Energies,4,35694.07|Total,51,120035.88";
    assert_eq!(leaves(sheet).len(), 10);
}

#[test]
fn the_profit_in_a_balance_sheet_is_a_part_of_the_equity() {
    let sheet = "Item,2025|Assets|   Checking,36779.92|   Savings,8000|Total Assets,44779.92|Liabilities|\
        \x20  Payable,1602.67|   Notes,25000|Total Liabilities,26602.67|Equity|   Opening,9337.5|\
        \x20  Retained,7196.79|   Net Income,1642.96|Total Equity,18177.25";
    let rows = leaves(sheet);
    assert_eq!(
        (rows.len(), &*rows[6]),
        (7, "Equity,Net Income,2025,1642.96")
    );
}

#[test]
fn an_account_with_postings_of_its_own_stays_beside_those_under_it() {
    let sheet = "Account,2025|Advertising,74.86|Automobile,113.96|   Fuel,349.41|Total Automobile,463.37|\
        Rent,900|Total Expenses,1438.23";
    assert!(leaves(sheet).contains(&"Automobile,,2025,113.96".into()));
}

#[test]
fn equal_months_add_up_to_their_own_quarter() {
    let row =
        |name: &str, it: u32| format!("|{name},{it},{it},{it},{0},{it},{it},{it},{0}", 3 * it);
    let rows = [
        ("Rent", 4031),
        ("Power", 2757),
        ("Water", 3713),
        ("Phone", 1019),
    ];
    let rows = String::from_iter(rows.map(|(name, amount)| row(name, amount)));
    let said = sums(&format!("Item,Jan,Feb,Mar,Q1,Apr,May,Jun,Q2{rows}"));
    assert_eq!(
        said,
        "column E (\"Q1\") adds up columns B:D\ncolumn I (\"Q2\") adds up columns F:H\n"
    );
}

#[test]
fn a_grand_total_adds_up_small_parents() {
    let sheet = "Agent,Tickets|Maria,7|  Closed,4|  Open,3|James,11|  Closed,6|  Open,4|  Pending,1|\
        Lucy,5|  Closed,1|  Open,4|Omar,2|  Closed,2|Grand Total,25";
    let rows = leaves(sheet);
    assert_eq!((rows.len(), &*rows[6]), (8, "Lucy,Open,Tickets,4"));
}

#[test]
fn an_average_leaves_out_the_points_that_could_be_had() {
    let sheet = "Student,Quiz,Exam|Points possible,20,100|Maria,15,58|James,20,74|Priya,20,93|Tom,19,67|\
        Lucy,17,56|Class average,18.2,69.6";
    assert_eq!(leaves(sheet).len(), 12);
}

#[test]
fn rows_that_add_up_to_the_whole_are_not_under_its_last_part() {
    let sheet = "Area,2024,2025|Country,9137422,9201873|East,5120311,5161002|West,4017111,4040871|\
        .Alba,3100200,3120900|.Bree,2937111,2950873|.Cove,3100111,3130100";
    refuses(
        &lines(sheet),
        "tidy --long",
        &["rows 5:7 are read as under row 2"],
    );
}

#[test]
fn the_rows_that_share_a_merged_label_with_their_total_are_its_parts() {
    let sheet = "*Province,District,Firms,Staff|*The whole of the nation,Total,411980,272347|\
        Seoul,Total,300406,180220|^,Jongno,179791,106193|^,Jung,120615,74027|Busan,Total,111574,92127|\
        ^,Seo,87717,21381|^,Dong,23857,70746";
    let table = after_on_workbook(sheet, "tidy --long --leaves");
    assert_eq!(table.lines().count(), 9, "{table}");
}

#[test]
fn the_subtotal_of_a_group_of_zeros_is_no_leaf_and_no_parent() {
    let rows = leaves("Item,Cases|  A,0|  B,0|North total,0|  C,13|  D,4|South total,17|Total,17");
    assert_eq!(rows, ["A,Cases,0", "B,Cases,0", "C,Cases,13", "D,Cases,4"]);
}

#[test]
fn of_two_equal_rows_neither_is_the_total_of_the_other() {
    let sheet = "Item,Sales,Visits|Moss,23154,10309|  Pine,6094,7189|  Zulu,8530,1560|  Romeo,8530,1560|\
        Nova,8162,10116|  Fox,7394,2800|  Coral,768,7316|Kilo,9008,7914|  Echo,8284,4501|  Yew,724,3413";
    assert_eq!(leaves(sheet).len(), 14);
}

#[test]
fn a_first_row_is_no_parent_for_being_named_in_a_total() {
    let sheet =
        "Item,2025|Sales,100|Fees,45|Interest,12|Total sales,157|Rent,30|Wages,41|Total costs,71";
    assert_eq!(leaves(sheet)[1], "Fees,2025,45");
}

#[test]
fn sales_are_no_total_of_the_costs_and_the_profit() {
    for (sheet, figures) in [
        (
            "Item,2024,2025|Sales,12450,13720|Rent,1200,1250|Travel,0,0|Training,0,0|Wages,4310,4475|Net profit,6940,7995",
            12,
        ),
        (
            "Item,2024,2025|Total revenue,12450,13720|Cost of sales,7200,7950|Gross profit,5250,5770",
            6,
        ),
    ] {
        assert_eq!(leaves(sheet).len(), figures, "{sheet}");
    }
}

#[test]
fn a_negative_change_in_percent_makes_no_difference_of_a_row() {
    let sheet = "Offence,2022,2023,2024,% change|Drugs,438422,378440,380698,1|  Trafficking,305401,241545,255426,6|\
        \x20 Possession,133021,136895,125272,-8";
    let said = sums(sheet);
    assert!(!said.contains("less the rest"), "{said}");
}

#[test]
fn a_row_of_zeros_is_not_taken_for_an_account_with_postings_of_its_own() {
    let sheet = "Item,Staff,Visits|  Dune,0,0|  Nook,0,0|Cedar,0,0|  Yew,398,366|  Glen,242,850|  Oak,383,453|\
        Jade,1023,1669|Total,1023,1669";
    refuses(&lines(sheet), "tidy --long --leaves", &["Cedar"]);
}
