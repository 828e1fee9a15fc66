//! Small reports with one trait each, and what becomes of their next edition.

use cellog::Session;

use crate::recipes::{checked, gives, importing, outcome, stops};

#[test]
fn a_corrected_cell_is_guarded_by_its_value_and_its_row() {
    let script = checked("k,n\nx,1\ny,999\n", "UPDATE 3 2 9");
    gives(&script, "k,n\nx,5\ny,999\nz,7\n", "k,n\nx,5\ny,9\nz,7\n");
    stops(&script, "k,n\nx,1\ny,4\n", r#"B3 was "999" and is now "4""#);
    stops(&script, "k,n\nx,1\nz,999\n", r#"no row has the label "y""#);
    gives(&script, "k,n\ny,999\nx,5\n", "k,n\ny,9\nx,5\n");
}

#[test]
fn a_refusal_names_the_place_in_the_file() {
    let script = checked("Title\nk,n\nx,1\n", "DELETE ROW 1");
    stops(
        &script,
        "Title\nMore\nk,n\nx,1\nTotal,1\n",
        r#"row 3 (row 5 in the file) has "Total", "1""#,
    );
    stops(
        &script,
        "Title\nk,m\nx,1\n",
        r#""m" in B2 stands where the column "n" was"#,
    );
}

#[test]
fn a_title_rule_eats_no_data() {
    let script = checked("Title\nk,m,n\nx,1,2\n", "DELETE ROW 1");
    let twice = "K,M,N\nx,1,2\nk,m,n\ny,3,4\n";
    stops(&script, twice, r#"row 3 has "k", "m", "n""#);
    stops(&script, "x,1,2\nk,m,n\ny,3,4\n", "would be lost");
}

#[test]
fn the_same_fix_in_each_cell_is_a_rule_for_the_column() {
    let script = checked("g,k,n\nA,x,1\n,y,2\nB,z,3\n,w,4\n", "SET A3 A\nSET A5 B");
    gives(
        &script,
        "g,k,n\nC,x,1\n,y,2\n,z,3\n",
        "g,k,n\nC,x,1\nC,y,2\nC,z,3\n",
    );
    let script = checked("k,n\nx,-\ny,2\nz,-\n", "SET B2 0\nSET B4 0");
    gives(&script, "k,n\nx,1\ny,-\n", "k,n\nx,1\ny,0\n");
    stops(&script, "k,n\nx,1\ny,nil\n", r#"B3 under "n" is "nil""#);
}

#[test]
fn a_month_that_was_typed_is_not_written_into_another_month() {
    let script = checked("k,n\nx,1\ny,2\n", "SET C1 month\nSET C2:C3 March");
    stops(&script, "k,n\nx,5\ny,6\n", "an edit by hand");
    let script = checked("k,n\nx,1\ny,2\n", "SET C1 unit\nSET C2:C3 kg");
    gives(&script, "k,n\nx,5\n", "k,n,unit\nx,5,kg\n");
    gives(&script, "k,n,new\nx,5,a\n", "k,n,new,unit\nx,5,a,kg\n");
}

#[test]
fn a_header_with_a_period_is_found_for_any_period() {
    let script = checked(
        "k,Sales March,Plan 2026\nx,1,2\n",
        "SET B1 sales\nDELETE COL C",
    );
    gives(
        &script,
        "k,Plan 2027,Sales April\nx,4,3\n",
        "k,sales\nx,3\n",
    );
    stops(
        &script,
        "k,Sales April,Plan 2027,Plan 2028\nx,3,4,5\n",
        r#"2 columns named like "Plan 2026""#,
    );
}

#[test]
fn an_unpivot_takes_a_new_year_on_either_side() {
    let script = checked("k,2026,2025\nx,1,2\n", "UNPIVOT [2026]: AS year n");
    gives(
        &script,
        "k,2027,2026,2025\nx,3,1,2\n",
        "k,year,n\nx,2027,3\nx,2026,1\nx,2025,2\n",
    );
    stops(
        &script,
        "k,2026,2025,Sum\nx,1,2,3\n",
        r#""Sum" in D1 looks like a new total"#,
    );
}

#[test]
fn one_of_several_periods_goes_by_its_position() {
    let script = checked("k,2025,2026\nx,1,2\n", "DELETE COL B");
    gives(&script, "k,2026,2027\nx,2,3\n", "k,2027\nx,3\n");
    stops(&script, "k,2027,2026\nx,3,2\n", "run the other way");
    stops(
        &script,
        "k,2025,2026,2027\nx,1,2,3\n",
        "3 columns named like",
    );
}

#[test]
fn a_new_row_that_adds_up_others_stops_a_list_of_labels() {
    let first = "k,a,b\nAsia,30246,70468\nJapan,10123,30234\nChina,20123,40234\nEurope,9135,3579\nSpain,4012,1234\nItaly,5123,2345\n";
    let script = checked(first, "DELETE ROW 2,5");
    let kept = "k,a,b\nJapan,10123,30234\nChina,20123,40234\nSpain,4012,1234\nItaly,5123,2345\n";
    gives(
        &script,
        &format!("{first}Malta,1,2\n"),
        &format!("{kept}Malta,1,2\n"),
    );
    stops(
        &script,
        &format!("{first}Africa,3457,9753\nMali,1234,4321\nChad,2223,5432\n"),
        r#"row 8 has "Africa""#,
    );
}

#[test]
fn the_lowest_rows_of_a_sorted_table_are_not_deleted_by_their_names() {
    let script = checked("k,n\nx,1\ny,3\nz,2\n", "SORT B DESC\nDELETE ROW 4");
    stops(&script, "k,n\nx,9\ny,3\nz,2\n", "an edit by hand");
}

#[test]
fn a_header_that_was_replaced_still_guards_the_columns() {
    let script = checked(
        "Title\nNom,Prix\nx,1\ny,2\n",
        "DELETE ROW 1:2\nINSERT ROW 1\nPUT A1 name price",
    );
    gives(&script, "Title\nMore\nNom,Prix\nz,3\n", "name,price\nz,3\n");
    gives(&script, "Title\nPrix,Nom\n3,z\n", "price,name\n3,z\n");
    stops(&script, "Title\nNom,Taxe\nz,3\n", r#""Taxe" in B2 stands"#);
}

#[test]
fn a_table_with_no_header_may_have_other_values() {
    let script = checked("tea,10\nrice,25\n", "INSERT ROW 1\nPUT A1 item n");
    gives(&script, "salt,7\n", "item,n\nsalt,7\n");
    stops(&script, "7,salt\n", r#"under "n" is "salt""#);
}

#[test]
fn a_table_on_its_side_may_have_other_records() {
    let script = checked(
        "Title\nname,Kim,Lee\ncity,Seoul,Jeju\nage,30,41\n",
        "DELETE ROW 1\nTRANSPOSE\nDELETE COL B",
    );
    gives(
        &script,
        "Title\nname,Park\nage,52\ncity,Busan\n",
        "name,age\nPark,52\n",
    );
    stops(
        &script,
        "Title\nname,Park\ncity,Busan\n",
        r#""age" is missing"#,
    );
}

#[test]
fn notes_that_are_new_go_and_a_bare_label_stops() {
    let script = checked("Title\nk,m,n\nx,1,2\n", "DELETE ROW 1");
    for notes in ["\nPrepared by us", "* provisional", "Source: the shop"] {
        let next = format!("Title\nk,m,n\ny,3,4\n{notes}\n");
        gives(&script, &next, "k,m,n\ny,3,4\n");
    }
    stops(
        &script,
        "Title\nk,m,n\ny,3,4\nz\n",
        r#"row 4 in the file) has "z""#,
    );
}

#[test]
fn a_total_may_be_missing_or_have_another_word() {
    let first = "id,name,n\na1,tea,1\na2,rice,2\na4,oil,2\nTotal,,5\nSource: us\n";
    let script = checked(first, "DELETE ROW 5:6");
    let table = "id,name,n\na3,salt,4\n";
    gives(&script, &format!("{table}Source: us\n"), table);
    gives(&script, &format!("{table}All,,4\n"), table);
}

#[test]
fn the_one_column_without_a_header_is_found_wherever_it_stands() {
    let script = checked("k,,n\nx,a,1\ny,b,2\n", "DELETE COL B");
    gives(&script, "new,k,,n\nq,x,a,1\n", "new,k,n\nq,x,1\n");
    stops(&script, "k,,,n\nx,a,b,1\n", "a new column has no name");
    gives(&script, "k,n\nx,1\n", "k,n\nx,1\n");
}

#[test]
fn months_that_were_deleted_empty_are_not_deleted_with_values() {
    for typed in ["DELETE COL C:D", "KEEP COLS A:B"] {
        let script = checked("k,Jan,Feb,Mar\nx,1,,\n", typed);
        gives(&script, "k,Jan,Feb,Mar\nx,2,,\n", "k,Jan\nx,2\n");
        stops(
            &script,
            "k,Jan,Feb,Mar\nx,1,7,\n",
            r#""Feb" in C1 has values"#,
        );
    }
}

#[test]
fn rows_that_had_no_amount_do_not_stand_for_one_with_a_rare_amount() {
    let head = "Date,Text,Debit,Credit,Ref\n";
    let first = "1.3.,Rent,500,,\n,by post,,,x\n2.3.,Food,20,,\n,card,,,y\n3.3.,Pay,,900,\n4.3.,Fuel,30,,\n";
    let script = checked(&format!("{head}{first}"), "DELETE ROW 3,5");
    gives(
        &script,
        &format!("{head}1.4.,Rent,500,,\n,online,,,z\n,Refund,,75,\n"),
        &format!("{head}1.4.,Rent,500,,\n,Refund,,75,\n"),
    );
}

#[test]
fn the_negative_rows_are_not_deleted_by_their_labels_alone() {
    let script = checked("k,n\nx,3\ny,-2\nz,4\nw,(5)\nv,9\n", "DELETE ROW 3,5");
    gives(&script, "k,n\nx,1\ny,-7\nw,-1\nv,2\n", "k,n\nx,1\nv,2\n");
    gives(&script, "k,n\nx,-1\ny,7\nw,-1\nv,2\n", "k,n\ny,7\nv,2\n");
}

#[test]
fn a_signature_below_the_total_makes_no_room_for_a_row_of_data() {
    let first = "k,n\nTaxi,30\nHotel,200\nTotal,230\nApproved by,Kim\n";
    let script = checked(first, "DELETE ROW 4:5");
    let next = "k,n\nBus,3\nTotal,3\nApproved by,Lee\n";
    gives(&script, next, "k,n\nBus,3\n");
    let late = "k,n\nBus,3\nTotal,3\nParking,12\nApproved by,Lee\n";
    stops(&script, late, r#"(row 4 in the file) has "Parking""#);
}

#[test]
fn the_start_of_a_second_table_is_guarded_though_its_signature_looks_like_it() {
    let rows: String = (10..20).map(|n| format!("c{n},d{n},{n}\n")).collect();
    let second = format!("Costs,all,77\n{rows}Costs,checked by Kim,yes\n");
    let first = "k,g,n\nx,a,1\ny,b,2\nz,c,4\n";
    let script = checked(&format!("{first}{second}"), "DELETE ROW 5:16");
    gives(&script, &format!("{first}{second}"), first);
    let more = format!("{first}Costs,d,8\nw,e,9\n{second}");
    gives(&script, &more, &format!("{first}Costs,d,8\nw,e,9\n"));
}

#[test]
fn sums_are_seen_in_any_notation() {
    let notations: [fn(&str, &str) -> String; 2] = [
        |thousands, rest| format!("{thousands}.{rest},50"),
        |thousands, rest| format!("${thousands},{rest}.50"),
    ];
    for write in notations {
        let rows = |rows: &str| -> String {
            let row = |row: &str| {
                let [label, a, b] = row.split(' ').collect::<Vec<_>>()[..] else {
                    panic!("{row}");
                };
                let [a, b] = [a, b].map(|n| write(&n[..n.len() - 3], &n[n.len() - 3..]));
                format!("{label},\"{a}\",\"{b}\"\n")
            };
            rows.split('|').map(row).collect()
        };
        let first = rows("Nord 7037 9370|Kiel 2012 3123|Ulm 3012 4123|Hof 2012 2123");
        let first = format!("k,a,b\n{first}");
        let script = checked(&first, "DELETE ROW 2");
        let more = rows("West 6371 7705|Bonn 1123 2234|Gera 2124 2235|Jena 3123 3235");
        let table = outcome(&script, &format!("{first}{more}")).unwrap();
        assert!(table.contains("Bonn") && !table.contains("West"), "{table}");
    }
}

#[test]
fn an_item_without_figures_is_no_heading() {
    let first = "k,a,b\nIn,,\n  Sales,1,2\n  Fees,3,4\nOut,,\n  Rent,5,6\n";
    let section = "SECTION [k] s WHERE [a] = EMPTY";
    for typed in [section, &format!("TRIM\n{section}"), "DELETE ROW 2,5"] {
        let script = checked(first, typed);
        assert!(outcome(&script, &first.replace("Out", "Tax")).is_ok());
    }
}

#[test]
fn headings_are_found_when_the_months_roll_on() {
    let typed = "SECTION [k] s WHERE [Jan] = EMPTY";
    let script = checked("k,Jan,Feb\nIn,,\nSales,1,2\n", typed);
    gives(
        &script,
        "k,Feb,Mar\nIn,,\nSales,2,3\n",
        "s,k,Feb,Mar\nIn,Sales,2,3\n",
    );
}

#[test]
fn the_second_of_two_tables_is_found_below_a_first_of_any_length() {
    for header in ["k,n", "j,m"] {
        let file = |rows: &str| format!("Sales\n{header}\n{rows}\nReturns\nk,n\nx,5\n");
        let script = checked(&file("x,1\ny,2\n"), "DELETE ROW 1:6");
        gives(&script, &file("x,1\ny,2\nz,3\n"), "k,n\nx,5\n");
        assert!(outcome(&script, &format!("Sales\n{header}\nx,1\n")).is_err());
    }
}

#[test]
fn a_size_that_was_just_enough_does_not_stop_a_longer_table() {
    let script = checked("k,n\nx,1\n", "RESIZE 2 60\nSET BH1 far");
    assert!(
        outcome(&script, "k,n\nx,1\ny,2\n")
            .unwrap()
            .contains(",far\n")
    );
}

#[test]
fn keeping_a_span_keeps_a_new_column_and_keeping_a_list_does_not() {
    let (first, next) = ("a,b,c\nx,1,2\n", "a,new,b,c\nx,y,1,2\n");
    gives(&checked(first, "KEEP COLS A:B"), next, "a,new,b\nx,y,1\n");
    gives(&checked(first, "KEEP COLS B,A"), next, "b,a\n1,x\n");
}

#[test]
fn every_form_of_expect_is_spelled_as_it_was_typed_and_refuses_a_table_that_differs() {
    let good = "k,m,n\nx,1,2\ny,3,4\nall,4,6\n";
    for (form, bad) in [
        ("SOME [k] = y", "k,m,n\nx,1,2\n"),
        ("SOME [k] = z OR ALL IN x y all", "k,m,n\nZ.,1,2\n"),
        ("B2:C IS NUMBER", "k,m,n\nx,1,2 kg\n"),
        ("B2:C2 WAS 1 2", "k,m,n\nx,1,3\n"),
        ("ROW 1 HAS n k", "k,m,n,k\nx,1,2,y\n"),
        ("ROWS 1:2 HAVE \"k / x\"", "k,m,n\ny,1,2\n"),
        ("ROW 1 STARTS k m", "k,n,m\nx,1,2\n"),
        ("NO ROWS BLANK", "k,m,n\n,,\nx,1,2\n"),
        ("1 ROW FROM [k] = all", "k,m,n\nall,1,2\nx,1,2\n"),
        ("2 COLS WHERE 2 > 0", "k,m,n\nx,1,0\n"),
        ("SOME COLS WHERE 1 LIKE K", "j,m,n\nx,1,2\n"),
        (
            "NOTES WIDTH 2 EXCEPT 1 AFTER [k] = y",
            "k,m,n\ny,1,2\nx,1,2\nz,1,2\n",
        ),
        ("NOTES APART AFTER [n] > 0", "k,m,n\ny,1,2\nsoup\n"),
        ("SUMS WHERE [k] = all", "k,m,n\nx,1,2\nall,5,7\n"),
        ("NO NOTES WIDTH 2 HEADERS", "k,m,n\nx,1,2\nk,m,n\n"),
        ("TOTALS WHERE [k] = all", "k,m,n\nx,1,2\ny,3,4\nSum,4,6\n"),
        ("NO DATA AFTER [k] = all", "k,m,n\nall,1,2\nx,3,4\n"),
        ("NUMBERS IN m n", "k,m,n\nx,1,\"1,200\"\n"),
        ("WRITTEN NUMBERS IN m", "k,m,n\nx,n/a,2\n"),
        ("DATES IN day", "k,day\nx,09/03/2026\n"),
        ("NAMES", "k,,n\nx,1,2\n"),
        ("NO COLS BESIDES A:C", "k,m,n,o\nx,1,2,y\n"),
        ("NO NUMBERS BESIDES [m],[n]", "k,m,n,o\nx,1,2,3\n"),
    ] {
        let line = format!("EXPECT {form}\n");
        let mut session = importing("good.csv", good);
        assert_eq!(session.run(&format!("{line}recipe")).unwrap().output, line);
        assert!(outcome(&line, bad).is_err(), "{form}");
    }
    let no_totals = "EXPECT NO TOTALS SUMS";
    assert!(outcome(no_totals, "k,m,n\nx,1,2\ny,3,4\n").is_ok());
    stops(no_totals, "k,m,n\nx,1,2\n합계,1,2\n", "합계");
}

#[test]
fn columns_whose_letters_are_keywords_can_still_be_tested() {
    let mut session = Session::with_size(2, 13_000).unwrap();
    session
        .run("SET NO1 x\nSET ROW1 y\nEXPECT NO = x\nEXPECT ROW = y\nEXPECT 1 379 = x")
        .unwrap();
    assert!(session.run("EXPECT NO = y").is_err());
}

#[test]
fn hundreds_of_rows_deleted_one_by_one_after_other_edits_are_one_rule() {
    let rows: String = (0..600)
        .map(|n| format!("x{n},a,1\nSubtotal,,1\n"))
        .collect();
    let deletions: String = (1..=600)
        .rev()
        .map(|n| format!("DELETE ROW {}\n", 2 * n + 2))
        .collect();
    let typed = format!("TRIM\nREPLACE a b B:B\n{deletions}DELETE ROW 1");
    let script = checked(&format!("Title\nk,m,n\n{rows}"), &typed);
    gives(&script, "k,m,n\ny,a,2\nSubtotal,,2\n", "k,m,n\ny,b,2\n");
}

#[test]
fn the_users_own_guards_are_kept_and_follow_their_columns() {
    let typed = "EXPECT A1 ~ KRW\nEXPECT B3:B > 0\nDELETE ROW 1";
    let script = checked("In KRW\nk,n\nx,1\ny,2\n", typed);
    gives(&script, "In KRW\nk,new,n\nx,a,1\n", "k,new,n\nx,a,1\n");
    stops(&script, "In won\nk,n\nx,1\n", "expected A1 ~ KRW");
    stops(&script, "In KRW\nk,new,n\nx,5,-1\n", r#"C3 is "-1""#);
}

#[test]
fn a_session_made_by_a_checked_recipe_has_one_that_does_not_grow() {
    let file = "Title\nk,m,n\nx,a,1\nSubtotal,,1\ny,a,2\nSubtotal,,2\nSource: x\n";
    let first = checked(file, "DELETE ROW 1,4,6,7\nDELETE COL B");
    let second = checked(file, &first);
    assert_eq!(
        checked(file, &second).lines().count(),
        second.lines().count(),
        "{second}"
    );
    gives(&second, "k,m,n\nz,a,3\nSubtotal,,3\n", "k,n\nz,3\n");
}

#[test]
fn a_rate_or_one_slip_does_not_make_a_total_wrong() {
    let first = "k,n,m,rate\nNorth,110,17,50\nSouth,230,41,70\nEast,570,29,60\nTotal,910,87,62\n";
    let (script, table) = (
        checked(first, "DELETE ROW 5"),
        first.replace("Total,910,87,62\n", ""),
    );
    gives(&script, &first.replace(",62", ",71"), &table);
    stops(&script, &first.replace(",910", ",990"), "is off by 80");

    let row = |n: u32| {
        format!(
            "shop {n},{},{},{}\n",
            n * n * 7,
            900 - n * 13,
            n * n * 7 + 900 - n * 13
        )
    };
    let first = format!("k,a,b,Total\n{}", String::from_iter((1..=20).map(row)));
    let slipped = first.replace(",894\n", ",984\n");
    assert_ne!(first, slipped);
    gives(&checked(&first, "TRIM"), &slipped, &slipped);
}

#[test]
fn a_grand_total_that_went_alone_goes_under_any_label() {
    let first =
        "k,n\nTotal,1070\nTea,110\nRice,230\nFood total,340\nSoap,570\nOil,160\nHome total,730\n";
    let next = first.replace("Total,1070", "All goods,1070");
    gives(
        &checked(first, "DELETE ROW 2"),
        &next,
        &first.replace("Total,1070\n", ""),
    );
}

#[test]
fn tidy_keeps_to_the_table_with_the_header_when_another_outgrows_it() {
    let sheet =
        |ours: &str, other: &str| format!("Shop,Qty,Cost\n{ours}\nStaff\nName,Age,Pay\n{other}");
    let (few, many) = (
        "Ann,31,870\nBo,45,910\n",
        "Ann,31,870\nBo,45,910\nCy,28,640\nDi,52,990\nEd,39,720\n",
    );
    let ours = "Quay,12,50\nPark,3,71\nMill,8,19\n";
    let script = checked(&sheet(ours, few), "tidy --accept");
    gives(
        &script,
        &sheet(ours, many),
        &format!("Shop,Qty,Cost\n{ours}"),
    );
}

#[test]
fn figures_are_not_taken_for_a_header_of_years() {
    let table =
        "agency,2017,2018\nFarms,202,195\nEnergy,2740,2930\nScience,0,0\nOthers,1536,1656\n";
    let sheet = format!("Spending by agency\n{table}");
    gives(
        &checked(&sheet, "tidy"),
        &sheet.replace("2017,2018", "2018,2019"),
        &table.replace("2017,2018", "2018,2019"),
    );
}

#[test]
fn a_name_that_an_earlier_step_gave_twice_in_a_wide_sheet_is_refused() {
    let names = Vec::from_iter((0..100).map(|n| format!("name{n}x"))).join(",");
    let file = format!("{names}\n{names}\n");
    assert!(outcome("RENAME [name1x] a\nRENAME [a] b\nDELETE COL [b]", &file).is_ok());
    let twice = "RENAME [name1x] name2x\nRENAME [name2x] b";
    stops(twice, &file, "names 2 columns");
}

#[test]
fn a_line_lists_only_the_columns_that_its_edit_gives() {
    let script = checked("k,a,b,c\nx,1,2,3\n", "DELETE COL B\nRENAME C last");
    let line = "fit place FROM C COLS D THEN RENAME C last\n";
    assert!(script.contains(line), "{script}");
    gives(&script, "c,k,a,b\n3,x,1,2\n", "last,k,b\n3,x,2\n");
}

#[test]
fn a_stop_names_what_is_left_after_a_mend() {
    let script = "mend 1 REPLACE n/a EMPTY\nmend for check NUMBERS IN n\n";
    let said = outcome(script, "k,n\na,n/a\nb,tbd\nc,3\n").unwrap_err();
    assert!(said.contains("tbd") && !said.contains("n/a"), "{said}");
}
