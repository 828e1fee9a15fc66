//! Changes that would make the result wrong, and so must stop a recipe.

use crate::recipes::{checked, gives, importing, outcome, stops};

#[test]
fn a_column_keeps_the_kind_of_its_values() {
    let first = "k,n,day,at\nx,1,2026-03-02,2026-03-02 10:00\ny,2,2026-03-09,2026-03-02 11:00\n";
    let script = checked(first, "SORT [k]");
    for (old, new) in [
        ("y,2,", "y,n/a,"),
        ("y,2,", "y,*,"),
        ("2026-03-09", "09/03/2026"),
        ("2026-03-02 11:00", "late"),
    ] {
        stops(&script, &first.replace(old, new), "the session had only");
    }
}

#[test]
fn a_column_that_a_step_depends_on_is_checked_before_that_step() {
    let (first, next) = ("k,m,n\na,x,100\nb,y,2\n", "k,m,n\na,x,\"1,000\"\nb,y,60\n");
    for typed in [
        "KEEP ROWS WHERE [n] > 50",
        "SORT [n]\nDELETE COL C",
        "PIVOT [m] [n]",
    ] {
        stops(&checked(first, typed), next, r#"C2 under "n" is "1,000""#);
    }
}

#[test]
fn stray_cells_make_no_new_columns() {
    let script = checked("k,n\na,1\nb,2\n", "TRIM");
    stops(&script, "k,n,,\na,1,,x\nb,2,y,\n", "no name");
}

#[test]
fn a_new_total_is_not_unpivoted() {
    let script = checked("k,North,South\nx,11,20\ny,23,54\n", "UNPIVOT B: AS shop n");
    for name in ["Total", "Both", "Total 2026", "Average"] {
        let next = format!("k,North,South,{name}\nx,11,20,31\ny,23,54,77\n");
        stops(&script, &next, "looks like a new total");
    }
    stops(&script, "k,North\nx,11\n", r#""South" is missing"#);

    let script = checked("k,Jan,Feb\nx,11,20\ny,23,54\n", "UNPIVOT B: AS month n");
    for name in ["Q1", "Jan-Feb", "2026"] {
        let next = format!("k,Jan,Feb,{name}\nx,11,20,31\ny,23,54,77\n");
        stops(&script, &next, "looks like a new total");
    }
}

#[test]
fn renamed_columns_are_found_by_their_old_names() {
    let script = checked("Store,Qty,Amount\nx,1,20\n", "PUT A1 shop first second");
    gives(
        &script,
        "Store,Amount,Qty\nx,20,1\n",
        "shop,second,first\nx,20,1\n",
    );
    stops(&script, "Store,Cost,Margin\nx,20,1\n", "stands where");

    let script = checked("First,Last,n\nAda,Kim,1\n", "PUT A1 given family n");
    stops(&script, "Surname,Forename,n\nKim,Ada,1\n", "stands where");

    let script = checked("k,March,April\na,1,2\n", "PUT A1 k last this");
    gives(
        &script,
        "k,December,January\na,1,2\n",
        "k,last,this\na,1,2\n",
    );
    stops(&script, "k,May,April\na,2,1\n", "run the other way");
}

#[test]
fn the_column_that_is_kept_under_a_header_of_two_rows_is_the_same_one() {
    let script = checked("k,Sales,\n,Qty,Amount\na,1,20\nb,2,50\n", "DELETE COL C");
    let swapped = "k,Sales,\n,Amount,Qty\na,20,1\nb,50,2\n";
    gives(&script, swapped, "k,\n,Qty\na,1\nb,2\n");
}

#[test]
fn a_row_of_data_is_not_taken_for_a_note() {
    let script = checked("k,m,n\na,1,2\nb,3,4\nSource: x\n", "DELETE ROW 4");
    stops(&script, "k,m,n\na,1,2\nb,3,4\n(주)새롬,,\n", "(주)새롬");
    let table = "k,m,n\na,1,2\n(주)새롬,5,\n";
    gives(&script, table, table);
}

#[test]
fn no_row_is_left_of_a_kind_that_was_pointed_at() {
    let first = "Ref,Type,n\nA-1,Sale,120\nV-0301,Void,4\nA-2,Sale,310\nA-3,Sale,20\n";
    let script = checked(first, "DELETE ROW 3");
    stops(&script, &format!("{first}B-9,Void,9\n"), "B-9");
    stops(
        &script,
        &first.replace("V-0301,Void", "V-0402,Cancelled"),
        "V-0301",
    );

    let groups = "g,k,n\nA,a,11\nA,b,22\nA,Subtotal,33\nB,c,5\nB,d,70\nB,Subtotal,75\n";
    let script = checked(groups, "DELETE ROW 4,7");
    stops(&script, &groups.replace("B,Subtotal", "B,All B"), "All B");
}

#[test]
fn a_row_that_lacks_its_label_is_not_taken_for_a_total_that_had_none() {
    let first = "k,m,n\na,11,20\nb,23,54\n,34,74\n";
    let script = checked(first, "DELETE ROW 4");
    stops(&script, &first.replace("b,", ","), "this may be one");
}

#[test]
fn a_column_that_is_worked_out_overwrites_none_of_the_file() {
    let script = checked("k,n\na,1\n", "COMPUTE [twice] = [n] * 2");
    gives(&script, "N*,k\n4,a\n", "n,k,twice\n4,a,8\n");
    stops(&script, "k,n,twice\na,1,5\n", r#"column C has "twice""#);
}

#[test]
fn a_guard_that_was_typed_twice_is_there_twice() {
    let typed = "EXPECT [n] > 0\nCOMPUTE [n] = [n] - 1\nEXPECT [n] > 0";
    stops(
        &checked("k,n\na,5\n", typed),
        "k,n\na,1\n",
        "expected [n] > 0",
    );
}

#[test]
fn nothing_is_smoothed_over_that_a_typed_guard_is_about() {
    let first = "k,n\na,1\nb,2\n";
    stops(&checked(first, "EXPECT HEADER k n"), "K,n\na,1\n", "header");
    let script = checked(first, "EXPECT NO ROWS BLANK\ntidy");
    stops(&script, "k,n\na,1\n,\nb,2\n", "row 3 is blank");
}

const SHOPS: &str = "Shop,Qty\nQuay,56\nPark,43\nMill,17\n";

#[test]
fn a_word_that_was_typed_from_the_title_is_not_written_under_another_title() {
    let first = format!("Sales of the Leeds branch\n{SHOPS}");
    for typed in [
        "SET C1 Branch\nSET C2:C4 Leeds",
        "SET C1 Branch\nREPLACE EMPTY Leeds C2:C4",
        "COMPUTE [Branch] = \"Leeds\"",
    ] {
        let script = checked(&first, &format!("DELETE ROW 1\n{typed}"));
        let table = "Shop,Qty,Branch\nPier,9,Leeds\n";
        gives(&script, "LEEDS, revised\nShop,Qty\nPier,9\n", table);
        stops(&script, &first.replace("Leeds", "York"), r#"typed "Leeds""#);
    }
}

#[test]
fn a_month_that_was_computed_from_nothing_is_not_written_into_another_month() {
    let script = checked(SHOPS, "COMPUTE [Month] = \"2026-03\"");
    stops(&script, &SHOPS.replace("56", "61"), "an edit by hand");
}

#[test]
fn what_was_deleted_without_figures_is_not_deleted_with_some() {
    for none in ["", "0", "-"] {
        let months = format!("k,Jan,Feb\nx,11,{none}\ny,25,{none}\n");
        let script = checked(&months, "DELETE COL C");
        gives(&script, &months, "k,Jan\nx,11\ny,25\n");
        stops(&script, "k,Jan,Feb\nx,11,4\ny,25,0\n", "has values");

        let shops = format!("k,a,b\nQuay,11,25\nPark,{none},{none}\nMill,31,47\n");
        let script = checked(&shops, "DELETE ROW 3");
        gives(
            &script,
            &shops.replace("11", "9"),
            "k,a,b\nQuay,9,25\nMill,31,47\n",
        );
        stops(&script, "k,a,b\nQuay,11,25\nPark,5,6\n", r#"is now "5""#);
    }
}

#[test]
fn an_average_or_a_row_below_the_grand_total_is_not_taken_for_data() {
    stops(
        &checked(SHOPS, "TRIM"),
        &format!("{SHOPS}Average,38.7\n"),
        "Average",
    );
    let first = format!("{SHOPS}Total,116\n");
    let next = format!("{first}Previous month,104\n");
    stops(&checked(&first, "DELETE ROW 5"), &next, "Previous month");
}

#[test]
fn a_number_in_a_name_is_no_period_or_mark_where_it_names_a_class() {
    for (was, now) in [("1-30", "1-15"), ("<5", "<10"), ("PM10", "PM25")] {
        let file = |name| format!("Site,Other,{name}\nQuay,11,25\nPark,31,47\n");
        stops(
            &checked(&file(was), "RENAME C n"),
            &file(now),
            "stands where",
        );
    }
    let file =
        |mark| format!("Site,Arson{mark}\nQuay,11\nPark,31\n{mark} Not all sites report this.\n");
    gives(
        &checked(&file(2), "DELETE ROW 4"),
        &file(3),
        "Site,Arson2\nQuay,11\nPark,31\n",
    );
}

#[test]
fn periods_in_digits_may_not_run_the_other_way() {
    for [a, b, c] in [["Q1", "Q2", "Q3"], ["2026-02", "2026-03", "2026-04"]] {
        let script = checked(&format!("k,{a},{b}\nx,1,3\n"), "PUT B1 before now");
        gives(
            &script,
            &format!("k,{b},{c}\nx,3,4\n"),
            "k,before,now\nx,3,4\n",
        );
        stops(&script, &format!("k,{c},{b}\nx,4,3\n"), "run the other way");
    }
}

#[test]
fn another_measure_is_seen_in_a_note_a_rate_and_a_percent_sign() {
    for (first, old, new) in [
        (format!("{SHOPS}\nAll values are in USD.\n"), "USD", "CAD"),
        (format!("Sales in $m\n{SHOPS}"), "$m", "$k"),
        (
            "k,Rate per 1000 in 2025\na,7\nb,9\n".into(),
            "1000",
            "100000",
        ),
        ("k,Share\na,12%\nb,45%\n".into(), "%", ""),
    ] {
        stops(
            &checked(&first, "tidy"),
            &first.replace(old, new),
            "and is now",
        );
    }
    let script = checked("k,Share\na,12%\nb,45%\n", "NUMBER [Share]");
    let fractions = "k,Share\na,0.12\nb,0.45\n";
    gives(&script, fractions, fractions);
}

#[test]
fn a_further_column_is_not_deleted_in_place_of_the_total() {
    let file = |names| format!("k,{names}\nx,11,20,31\ny,23,54,77\nz,5,9,14\n");
    for (was, now) in [("a,b,Total", "a,b,c"), ("Jan,Feb,Rest", "Jan,Feb,Mar")] {
        let script = checked(&file(was), "DELETE COL D");
        stops(
            &script,
            &file(now).replace("77", "6").replace("31", "8"),
            "stands where the deleted",
        );
    }
    let script = checked(&file("a,b,Total"), "DELETE COL D");
    gives(
        &script,
        &file("a,b,Both"),
        "k,a,b\nx,11,20\ny,23,54\nz,5,9\n",
    );
}

#[test]
fn another_table_with_the_same_header_is_neither_taken_nor_lost() {
    let (sales, returns) = (
        format!("Sales\n{SHOPS}"),
        "Returns\nShop,Qty\nQuay,2\nPark,1\n",
    );
    let script = checked(&format!("{sales}\n{returns}"), "tidy --table 1");
    gives(&script, &format!("{returns}\n{sales}"), SHOPS);
    stops(&script, returns, "caption");

    let staff = "Staff\nName,Age\nAnn,31\nBo,45\n";
    let script = checked(&format!("{sales}\n{staff}"), "tidy --table 1");
    let more = "Sales continued\nShop,Qty\nPier,5\nYard,7\n";
    stops(&script, &format!("{sales}\n{more}\n{staff}"), "repeated");
}

#[test]
fn headings_that_are_no_longer_read_as_such_are_not_kept() {
    let first = "k,n\nNorth,\nQuay,5\nPark,7\nSouth,\nMill,9\nDock,4\n";
    let outcome = outcome(
        &checked(first, "DELETE ROW 2,5"),
        &first.replace("Quay,5", "Quay,"),
    );
    assert!(
        !outcome.as_ref().is_ok_and(|it| it.contains("South")),
        "{outcome:?}"
    );
}

#[test]
fn the_month_is_not_copied_in_place_of_another_line_of_the_title() {
    let typed = "COPY A1 C4:C6\nSET C3 Branch\nDELETE ROW 1:2";
    let script = checked(&format!("Leeds\nMarch 2026\n{SHOPS}"), typed);
    stops(
        &script,
        &format!("April 2026\nYork\n{SHOPS}"),
        "no line like",
    );
}

#[test]
fn another_measure_is_seen_in_any_text_about_the_whole_table() {
    let pivot = "Sum of Sales,Column Labels,\nRow Labels,Jan,Feb\nBikes,1200,1350\nLocks,41,52\n";
    let script = checked(pivot, "DELETE ROW 1\nUNPIVOT B: AS month sales");
    for name in ["Count of Sales", "Sum of Quantity"] {
        stops(&script, &pivot.replace("Sum of Sales", name), name);
    }
    for (old, new) in [
        ("personas", "miles de personas"),
        ("excl. VAT", "incl. VAT"),
        ("2015=100", "2020=100"),
        ("per 100 000", "per 1.000"),
        ("to 31/03/2026", "to 04/30/2026"),
    ] {
        let file = |words| format!("Sales ({words})\n{SHOPS}");
        stops(&checked(&file(old), "DELETE ROW 1"), &file(new), new);
    }
    let first = "Campaign,Currency,Cost\nSpring,USD,120.50\nSummer,USD,80.10\n";
    stops(
        &checked(first, "DELETE COL B"),
        &first.replace("USD", "EUR"),
        "EUR",
    );
}

#[test]
fn a_name_that_follows_the_title_keeps_its_percent_sign() {
    let first = "Period: March 2026\nName,Weight (%)\nApple,60.5\nFord,39.5\n";
    let script = checked(
        first,
        "DELETE ROW 1\nCOMPUTE [Month] = TITLE(\"Period: (.*)\")",
    );
    stops(&script, &first.replace(" (%)", ""), "stands where");
}

#[test]
fn a_number_that_was_typed_from_the_title_is_not_written_under_another_title() {
    let first = format!("Branch 417\n{SHOPS}");
    let script = checked(&first, "DELETE ROW 1\nSET C1 Branch\nSET C2:C4 417");
    stops(&script, &first.replace("417", "522"), r#"typed "417""#);
}

#[test]
fn the_rows_of_an_unpivoted_header_may_not_change_places() {
    let rows = "Quay,11,25,31,47\nPark,13,29,37,41\nMill,17,23,43,53\n";
    let first = format!("Shop,Tea,,Rice,\n,Sold,Lost,Sold,Lost\n{rows}");
    let script = checked(&first, "tidy --long\nRENAME B product");
    let next = format!("Shop,Sold,,Lost,\n,Tea,Rice,Tea,Rice\n{rows}");
    stops(&script, &next, "changed places");
}

#[test]
fn names_that_come_twice_are_told_apart_by_a_row_that_was_deleted() {
    let first = ",Mar 2026,,Year to date,\nItem,Actual,Plan,Actual,Plan\nSales,120,110,350,330\nRent,45,40,131,120\n";
    let script = checked(first, "DELETE ROW 1\nDELETE COL D:E");
    let next = ",Year to date,,Apr 2026,\nItem,Actual,Plan,Actual,Plan\nSales,480,440,130,110\nRent,178,160,47,40\n";
    gives(
        &script,
        next,
        "Item,Actual,Plan\nSales,130,110\nRent,47,40\n",
    );
    let more = first
        .replace("date,\n", "date,,Remark\n")
        .replace("330", "330,late");
    stops(&script, &more, "no name");
}

#[test]
fn a_new_column_beyond_the_total_is_not_unpivoted() {
    let first = "k,a,b,Total\nx,110,205,315\ny,230,541,771\n";
    let next = "k,a,b,Total,Limit\nx,110,205,315,900\ny,230,541,771,800\n";
    stops(&checked(first, "tidy --long --leaves"), next, "Limit");
    gives(
        &checked(first, "DELETE COL D\nUNPIVOT B:C AS m n"),
        next,
        "k,Limit,m,n\nx,900,a,110\nx,900,b,205\ny,800,a,230\ny,800,b,541\n",
    );
}

#[test]
fn a_row_that_is_worked_out_does_not_pass_where_the_totals_were_left_out() {
    let first =
        "k,n\nSales,900\nGrants,150\nTotal income,1050\nWages,400\nRent,120\nTotal costs,520\n";
    for typed in ["DELETE ROWS WHERE A ~ ^Total", "tidy --long --leaves"] {
        let script = checked(first, typed);
        stops(&script, &format!("{first}Net profit,530\n"), "Net profit");
    }
}

#[test]
fn a_code_in_other_capitals_does_not_slip_through_a_condition() {
    let first = "k,n,side\na,10,Debit\nb,25,Credit\nc,31,Debit\nd,47,Credit\n";
    for typed in [
        "KEEP ROWS WHERE [side] = Debit",
        "COMPUTE [n] = -[n] WHERE [side] = Debit",
    ] {
        stops(
            &checked(first, typed),
            &first.replace("31,Debit", "31,DEBIT"),
            "DEBIT",
        );
    }
}

#[test]
fn a_pattern_that_every_value_had_must_be_in_some() {
    let first = "k,n\nStore: Quay,5\nStore: Park,7\n";
    for typed in [r#"SUB "Store: " "" [k]"#, r#"SPLIT [k] ": " kind name"#] {
        let script = checked(first, typed);
        stops(&script, &first.replace("Store: ", "Shop - "), "Shop - Quay");
        assert!(outcome(&script, &first.replace("Store: Park", "Web")).is_ok());
    }
}

#[test]
fn years_that_were_spread_one_by_one_follow_the_months_as_those_roll_on() {
    let first = "k,2025,,,2026,\n,Oct,Nov,Dec,Jan,Feb\nx,490,500,510,520,530\ny,41,37,53,29,61\n";
    let next = "k,2025,,2026,,\n,Nov,Dec,Jan,Feb,Mar\nx,500,510,520,530,540\ny,37,53,29,61,47\n";
    for spread in [
        "FILL RIGHT B1:D1\nFILL RIGHT E1:F1",
        "COPY B1 C1:D1\nCOPY E1 F1",
    ] {
        let script = checked(first, &format!("{spread}\nUNPIVOT B:F AS year month n"));
        let table = outcome(&script, next).unwrap();
        for row in ["x,2025,Dec,510", "x,2026,Jan,520", "x,2026,Mar,540"] {
            assert!(table.contains(row), "{table}");
        }
    }
}

#[test]
fn a_column_that_was_left_out_is_not_unpivoted_once_it_adds_up_nothing() {
    let first =
        "k,Jan,Feb,So far\nRent,5001,5102,10103\nPower,4217,4138,8355\nWages,3109,3226,6335\n";
    let next = "k,Jan,So far\nRent,520,520\nPower,45,45\nWages,330,330\n";
    stops(
        &checked(first, "tidy --long --leaves"),
        next,
        "was left out",
    );
}

#[test]
fn one_row_of_which_stands_for_any() {
    let first = "k,n\nIncome tax,900\nof which PAYE,700\nVAT,650\nDuties,210\n";
    let next = first.replace("Duties", "of which imports,90\nDuties");
    gives(
        &checked(first, "DELETE ROW 3"),
        &next,
        "k,n\nIncome tax,900\nVAT,650\nDuties,210\n",
    );
}

#[test]
fn a_new_heading_is_not_deleted_where_each_was_typed_beside_its_rows() {
    let first = "k,n\nIncome,\nSales,900\nFees,120\nExpenses,\nRent,400\nWages,310\n";
    let typed =
        "INSERT COL A\nPUT A1 kind\nCOPY B2 A2\nCOPY B5 A5\nFILL DOWN A2:A7\nDELETE ROW 2,5";
    let script = checked(first, typed);
    assert!(outcome(&script, &first.replace("900", "950")).is_ok());
    let next = first.replace("Expenses", "Cost of sales,\nGoods,200\nExpenses");
    stops(&script, &next, "found 3 rows");
}

#[test]
fn an_old_name_does_not_bring_back_a_raised_mark_as_a_digit() {
    let page = |name: &str| {
        format!("<table><tr><th>City<th>{name}<tr><td>Akron<td>54<tr><td>Provo<td>35</table>")
    };
    let mut first = importing("first.html", &page("Arson<sup>2</sup>"));
    let script = first
        .run("TRIM all --marks\nrecipe --checked")
        .unwrap()
        .output;
    gives(&script, "City,Arson\nAkron,51\n", "City,Arson\nAkron,51\n");
}

#[test]
fn only_a_page_number_may_differ_between_pages_and_a_footnote_heads_nothing() {
    let (north, west) = (
        "North,,\na,3,120\nb,5,340\n",
        "c,6,34\nd,19,75\nWest,,\ng,1,2\nh,8,31\n",
    );
    let file = |one, foot, two| {
        format!("{one},,\nStore,Qty,Amt\n{north}{foot},,\n{two},,\nStore,Qty,Amt\n{west}")
    };
    let table = outcome("tidy --long", &file("Sales", "* provisional,,\n", "Sales")).unwrap();
    assert!(table.contains("North,c,Qty,6"), "{table}");
    for [one, two] in [
        ["Web page views March", "Web page views May"],
        ["Page 1 - Actual", "Page 2 - Budget"],
    ] {
        stops("tidy", &file(one, "", two), "2 tables");
    }
}

#[test]
fn the_title_of_the_next_page_is_no_heading_even_if_a_total_names_it() {
    let top = "Sales,,\nMarch 2026,,\nStore,Qty,Amt\n";
    let file =
        format!("{top}North,,\na,3,120\nb,5,340\n{top}c,6,34\nd,19,75\nTotal Sales,33,569\n");
    let table = outcome("tidy --long", &file).unwrap();
    assert!(table.contains("North,c,Qty,6"), "{table}");
}

#[test]
fn figures_must_be_worked_out_in_the_same_way() {
    for (old, new, words) in [
        ("NZ$ millions", "US$ millions", "dollar"),
        ("Current prices", "Constant 2015 prices", "valuation"),
        (
            "Seasonally adjusted",
            "Not seasonally adjusted",
            "adjustment",
        ),
        ("Cases", "Cases per 100,000", "rate"),
    ] {
        let file = |title| format!("\"{title}\"\nk,n\na,11\nb,25\n");
        stops(&checked(&file(old), "DELETE ROW 1"), &file(new), words);
    }
}

#[test]
fn a_last_row_that_only_mentions_a_total_stays() {
    let next = "Store,Qty,Amount\nA,30,300\nB,41,515\nTotal Wine,11,15\n";
    for typed in ["DELETE ROWS WHERE [Store] = Total", "DELETE ROW 4"] {
        let script = checked(
            "Store,Qty,Amount\nA,31,305\nB,42,510\nTotal,73,815\n",
            typed,
        );
        gives(&script, next, next);
        stops(
            &script,
            &next.replace("Total Wine", "Esso Total"),
            "Esso Total",
        );
    }
}

#[test]
fn a_deletion_of_pivoted_columns_takes_no_further_one() {
    let script = checked(
        "k,on,n\na,Food,11\na,Test,1\na,Void,2\n",
        "PIVOT [on] [n]\nDELETE COLS [Test]:[Void]",
    );
    gives(
        &script,
        "k,on,n\na,Food,11\na,Test,1\na,Void,2\na,Wine,7\n",
        "k,Food,Wine\na,11,7\n",
    );
}

#[test]
fn rows_may_not_follow_a_grand_total_of_parents() {
    let first = "Offence,2024\nTheft,960\n  Burglary,320\n  Vehicle,640\nViolence,655\n  Homicide,15\n  Injury,640\nTotal,1615\n";
    let script = checked(first, "DELETE ROW 8\nOUTLINE A Group Offence --leaves");
    let next = format!("{first}\nRailways,\n  Luggage,57\n  Trespass,48\n");
    stops(&script, &next, "follows the grand total");
}

#[test]
fn the_name_of_the_file_excuses_no_other_name_of_a_column() {
    let first = "Sales in March\nk,Net amount\na,11\nb,25\n";
    let script = checked(first, "DELETE ROW 1\nCOMPUTE [m] = TITLE(\"in (.*)\")");
    let mut session = importing("april-gross.csv", &first.replace("Net", "Gross"));
    let stop = session.run(&script).unwrap_err().to_string();
    assert!(stop.contains("Gross amount"), "{stop}");
}
