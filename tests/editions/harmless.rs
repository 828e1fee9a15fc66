//! Changes that cannot make the result wrong, and so cause no stop.

use crate::recipes::{checked, gives, importing, outcome, stops};

const MARCH: &str = "Report for March,,,\nState,Pop,Arson,Rate\nOhio,1200,31,2.5\nIowa,830,17,2.1\n\
                     Utah,940,22,2.3\nTotal,2970,70,2.4\nSource: the office\n";

#[test]
fn what_does_not_reach_the_result_may_change() {
    let script = checked(MARCH, "DELETE ROW 6:7\nDELETE ROW 1\nDELETE COL C");
    let table = "State,Pop,Rate\nOhio,1200,2.5\nIowa,830,2.1\nUtah,940,2.3\n";
    for (old, new) in [
        ("Arson", "Fires set"),
        (",17,", ",n/a,"),
        ("Iowa", ",,,\nIowa"),
        ("State", "STATE:"),
        ("Pop", "Pop (1)"),
        ("Pop", "Pop¹"),
        ("Pop", "\"Pop2, 3\""),
        ("Report for March,,,\n", ""),
        ("March", "April\nProvisional\n"),
        ("Total,2970,70,2.4\n", ""),
        ("Total", "TOTAL*"),
        ("Source: the office\n", ""),
    ] {
        gives(&script, &MARCH.replace(old, new), table);
    }
}

#[test]
fn a_landmark_that_was_typed_may_be_absent_or_in_capitals() {
    let table = "k,n\na,11\nb,22\n";
    let first = format!("Title\n{table}Total,33\nSource: x\n");
    let script = checked(
        &first,
        "DELETE ROWS BEFORE A = k\nDELETE ROWS FROM A = Total",
    );
    gives(&script, table, table);
    gives(&script, "Title\nK,N\na,11\nb,22\nSource: x\n", table);
}

#[test]
fn a_total_that_does_not_add_up_is_known_by_its_label() {
    let table = "k,n\na,11\nb,22\nc,15\n";
    let script = checked(&format!("{table}Total,93\n"), "DELETE ROW 5");
    gives(&script, &format!("{table}TOTAL*,90\n"), table);
    stops(&script, &format!("{table}Nation,93\n"), "no row is like it");
}

#[test]
fn a_large_row_that_was_kept_may_turn_out_to_add_up() {
    let file = |total: u32| {
        let rows: String = (1..=10)
            .map(|n| format!("s{n},{}\n", 111_111 * n + 7))
            .collect();
        format!("k,n\nNation,{total}\n{rows}")
    };
    let script = checked(&file(7_000_003), "TRIM");
    gives(&script, &file(6_111_175), &file(6_111_175));
}

#[test]
fn text_that_became_data_may_be_any() {
    let typed = "INSERT COL A\nCOPY B1 A2:A4\nDELETE ROW 1\nSET A1 what\nUNPIVOT C: AS shop n";
    let script = checked("Beer in Ohio\nk,North,South\na,11,20\nb,23,54\n", typed);
    gives(
        &script,
        "Imports of wine\nk,East,West\na,1,5\n",
        "what,k,shop,n\nImports of wine,a,East,1\nImports of wine,a,West,5\n",
    );
}

#[test]
fn unpivoted_names_may_be_any_beside_one_that_was_renamed() {
    let typed = "RENAME D Unclear\nUNPIVOT [Yes]: AS answer n";
    let script = checked("k,Yes,No,Not clear\nx,11,25,4\n", typed);
    let table = "k,answer,n\nx,For,1\nx,Against,5\nx,Unclear,9\n";
    gives(&script, "k,For,Against,Not clear\nx,1,5,9\n", table);
}

#[test]
fn a_step_that_rewrites_unpivoted_names_meets_the_editions_own() {
    let typed = "SUB \" count$\" \"\" 1:1\nUNPIVOT B: AS answer n";
    let script = checked("k,Yes count,No count\nx,11,25\n", typed);
    let table = "k,answer,n\nx,YES,1\nx,No*,5\n";
    gives(&script, "k,YES count,No* count\nx,1,5\n", table);
}

#[test]
fn periods_that_are_unpivoted_come_and_go() {
    let script = checked("k,Jan,Feb\nx,11,20\n", "UNPIVOT B:C AS m n");
    gives(&script, "k,Jan\nx,1\n", "k,m,n\nx,Jan,1\n");
    let longer = "k,m,n\nx,Jan,1\nx,Feb,2\nx,Mar,3\n";
    gives(&script, "k,Jan,Feb,Mar\nx,1,2,3\n", longer);
}

#[test]
fn a_column_outside_a_kept_span_is_left_out_but_a_further_period_is_not() {
    let script = checked("k,2024,2025,note\nx,1,2,a\n", "KEEP COLS A:C");
    let table = "k,2024,2025\nx,1,2\n";
    gives(
        &script,
        "new,k,2024,2025,note,,more\nq,x,1,2,a,b,c\n",
        table,
    );
    let further = "k,2024,2025,2026,note\nx,1,2,4,a\n";
    gives(&script, further, "k,2024,2025,2026\nx,1,2,4\n");
}

#[test]
fn an_edition_gets_what_tidy_did_not_need_but_nothing_that_was_reverted() {
    let next = "k,n\nEast ,\"1,300.5\"\n\nWest,3\n";
    let script = checked("k,n\nNorth,12\nSouth,3\n", "tidy");
    gives(&script, next, "k,n\nEast,1300.5\nWest,3\n");

    let first = "k,n\nNorth ,\"1,200.5\"\nSouth,3\n";
    let untrimmed = checked(first, "tidy\nrevert 2");
    gives(&untrimmed, next, "k,n\nEast ,1300.5\nWest,3\n");
    let as_text = checked(first, "tidy\nrevert 3");
    gives(&as_text, next, "k,n\nEast,\"1,300.5\"\nWest,3\n");
}

#[test]
fn the_long_form_loses_footnote_marks_that_the_first_file_did_not_have() {
    let script = checked("k,East,West\na,11,20\nb,23,54\n", "tidy --long");
    let table = "k,column,value\na,East,1\na,West,5\n";
    gives(&script, "k,East*,West\na†,1,5\n", table);
}

#[test]
fn totals_that_were_listed_by_their_labels_go_with_a_new_one() {
    let first = "k,n\nAna,3368\nRui,3040\nOps total,6408\nEva,2894\nIan,2750\nLab total,5644\n";
    let script = checked(
        first,
        "DELETE ROWS WHERE [k] IN \"Ops total\" \"Lab total\"",
    );
    let table = "k,n\nAna,3368\nRui,3040\nEva,2894\nIan,2750\n";
    gives(&script, &first.replace("Lab", "Sales"), table);
}

#[test]
fn a_bound_may_keep_no_row_but_a_label_must_keep_one() {
    let (first, next) = ("k,n\nopen,70\nshut,2\n", "k,n\nOPEN,7\nshut,2\n");
    gives(&checked(first, "KEEP ROWS WHERE [n] > 50"), next, "k,n\n");
    let script = checked(first, "KEEP ROWS WHERE [k] = open");
    stops(&script, next, "found 0 rows");
}

#[test]
fn a_role_takes_effect_before_the_edits_that_follow_it() {
    let file = "g,k,n\nA,tea,12\n,jam,35\nB,oil,71\n,rye,9\n";
    let script = checked(file, "ROLE COL B label\nFILL DOWN all\nDELETE ROW 3");
    gives(&script, file, "g,k,n\nA,tea,12\nB,oil,71\nB,rye,9\n");
}

#[test]
fn the_top_of_a_sorted_table_is_the_editions_own() {
    let first = "k,n\nQuay,56\nPark,43\nMill,17\nDock,81\n";
    for cut in ["KEEP ROWS 1:3", "DELETE ROW 4:"] {
        let script = checked(first, &format!("SORT [n] DESC\n{cut}"));
        gives(
            &script,
            &format!("{first}Pier,70\n"),
            "k,n\nDock,81\nPier,70\n",
        );
    }
}

#[test]
fn one_row_that_was_there_twice_stands_for_any_duplicate() {
    let script = checked("k,n\nQuay,56\nPark,43\nPark,43\n", "DELETE ROW 4");
    gives(
        &script,
        "k,n\nMill,7\nMill,7\nPark,9\n",
        "k,n\nMill,7\nPark,9\n",
    );
}

#[test]
fn a_new_blank_row_does_not_end_a_section() {
    let first = "k,n\nIn,\nSales,12\nFees,35\nOut,\nRent,71\n";
    let script = checked(first, "SECTION [k] s WHERE [n] = EMPTY");
    let table = "s,k,n\nIn,Sales,12\nIn,Fees,35\nOut,Rent,71\n";
    gives(&script, &first.replace("Fees", ",\nFees"), table);
}

#[test]
fn a_total_that_was_kept_may_get_a_plainer_label() {
    let first = "k,n\nWorld,1167\nPeru,561\nChad,433\nMali,173\n";
    let next = first.replace("World", "Total");
    gives(&checked(first, "TRIM"), &next, &next);
}

#[test]
fn a_name_that_was_copied_into_the_data_may_change_with_the_title() {
    let file = |name| format!("Brewers by size in 2010\n{name},n\nLarge,16\nSmall,35\n");
    let typed = "SET C2 what\nCOPY A2 C3:C4\nDELETE ROW 1\nRENAME A size";
    let table = "size,n,what\nLarge,16,Brewers by size 2010\nSmall,35,Brewers by size 2010\n";
    gives(
        &checked(&file("Size 2010"), typed),
        &file("Brewers by size 2010"),
        table,
    );
}

#[test]
fn a_total_of_zeros_adds_up() {
    let script = checked("Day,Rain\n1,2.5\n2,0.0\n3,4.1\nTotal,6.6\n", "DELETE ROW 5");
    let table = "Day,Rain\n1,0.0\n2,0.0\n3,0.0\n";
    gives(&script, &format!("{table}Total,0.0\n"), table);
    let wet = table.replace("2,0.0", "2,3.5");
    stops(&script, &format!("{wet}Total,0.0\n"), "is now wrong");
}

#[test]
fn the_total_of_a_single_month_is_still_a_total() {
    let first = "k,Jan,Feb,Grand Total\nBikes,1200,1350,2550\nLocks,410,520,930\n";
    gives(
        &checked(first, "tidy --long --leaves"),
        "k,Jan,Grand Total\nBikes,1250,1250\nLocks,430,430\n",
        "k,column,value\nBikes,Jan,1250\nLocks,Jan,430\n",
    );
}

#[test]
fn one_amount_in_the_title_is_no_scale() {
    let table = "Name,Value\nApple,600\nFord,310\n";
    let script = checked(
        &format!("Net assets: $912 million\n{table}"),
        "DELETE ROW 1",
    );
    gives(
        &script,
        &format!("Net assets: $1.02 billion\n{table}"),
        table,
    );
}

#[test]
fn values_may_lack_the_marks_that_a_pattern_took_off() {
    let script = checked("k,n\n..Quay,5\n..Park,7\n", r#"SUB "^[. ]+" "" [k]"#);
    gives(&script, "k,n\nQuay,5\n", "k,n\nQuay,5\n");
}

#[test]
fn a_row_that_was_taken_for_a_part_of_the_header_may_change() {
    let first = "Region,Code,Provider,Weeks,,Total\n,,,0-18,18 plus,\n,-,England,900,600,1500\n\n\
        London,RBA,Barts,500,250,750\nLondon,RCR,Croydon,300,210,510\nNorth,RBO,Bolton,100,140,240\n";
    let script = checked(first, "DELETE ROW 3:4\nFILL RIGHT D1:E1\nHEADER 1:2");
    let next = first
        .replace("900,600,1500", "910,600,1510")
        .replace("500,250,750", "510,250,760");
    assert_eq!(
        outcome(&script, &next).unwrap().lines().nth(1),
        Some("London,RBA,Barts,510,250,760")
    );

    let first = "Project:,Riverside School\nCost report no.,7\n\nWBS,Description,Budget,Committed,Spent,Remarks\n\
        1,SITE WORKS\n1.1,Demolition,1727,776,2487\n1.2,Excavation,636,1187,1021,Awaiting quote\n\
        2,STRUCTURE\n2.1,Frame,2406,1180,1426\n2.2,Roof,745,98,1728\n";
    let script = checked(
        first,
        "DELETE ROW 1:3\nSECTION B Package WHERE C = EMPTY\nKEEP COLS A:D",
    );
    let table = outcome(&script, &first.replace("SITE WORKS", "SERVICES")).unwrap();
    assert!(table.contains("1.1,SERVICES,Demolition,1727"), "{table}");
}

#[test]
fn a_column_of_marks_that_was_deleted_may_be_missing() {
    let first = "Crop,2025,2026\nWheat,510,456\nRye,240,..\n";
    gives(
        &checked(first, "tidy --long\nDELETE COL [mark]"),
        "Crop,2026,2027\nWheat,456,470\n",
        "Crop,column,value\nWheat,2026,456\nWheat,2027,470\n",
    );
}

#[test]
fn a_group_of_one_row_is_counted_once() {
    let file = |south| format!("Area,N,M\nNORTH,4212,771\nLeeds,3005,410\nYork,1207,361\n{south}");
    let script = checked(
        &file("SOUTH,5134,953\nBath,2811,521\nHove,2323,432\n"),
        "tidy --long --leaves",
    );
    let table = outcome(&script, &file("SOUTH,2817,524\nBath,2817,524\n")).unwrap();
    assert_eq!(table.matches("2817").count(), 1, "{table}");
}

#[test]
fn a_group_of_one_that_has_no_total_may_come_last() {
    let (lone, group) = (
        "Leeds,Mill,173\n",
        "York,Quay,561\nYork,Park,433\nYork,Total,994\n",
    );
    let other = "Bath,Dock,812\nBath,Pier,705\nBath,Total,1517\n";
    let script = checked(
        &format!("g,k,n\n{group}{other}"),
        "DELETE ROWS WHERE [k] = Total",
    );
    let table = outcome(&script, &format!("g,k,n\n{group}{other}{lone}")).unwrap();
    assert!(table.ends_with(lone), "{table}");
}

#[test]
fn a_printed_report_may_have_more_pages_or_fewer() {
    let rows = |page| format!("A{page},Kim,90{page}\nB{page},Lee,85{page}\nC{page},Ray,7{page}5\n");
    let file = |day, pages| {
        let page = |page| {
            format!(
                "Rent Roll,,Page {page}\nAs of {day}\nUnit,Tenant,Rent\n{}",
                rows(page)
            )
        };
        String::from_iter((1..=pages).map(page))
    };
    for typed in ["DELETE ROW 1:2,7:9", "tidy\napply 1"] {
        let script = checked(&file("1 March", 2), typed);
        for pages in 1..=3 {
            let table = format!(
                "Unit,Tenant,Rent\n{}",
                String::from_iter((1..=pages).map(rows))
            );
            gives(&script, &file("1 April", pages), &table);
        }
    }
}

#[test]
fn a_heading_at_the_foot_of_a_page_heads_the_rows_of_the_next() {
    let top = |page| format!("Rent Roll,,Page {page}\nAs of 1 April\nUnit,Tenant,Rent\n");
    let maple = "Property: Maple\nA1,Kim,901\nA2,Lee,851\nTotal Maple,,1752\n";
    let oak = "Property: Oak\nB1,Ray,715\nB2,Fox,640\nTotal Oak,,1355\n";
    let pine = "C1,Day,702\nC2,Orr,655\nC3,Wu,810\nTotal Pine,,2167\n";
    let file = format!("{}{maple}{oak}Property: Pine\n\n{}{pine}", top(1), top(2));
    let table = outcome("tidy --long", &file).unwrap();
    assert!(table.contains("Property: Pine,C1,Day"), "{table}");
}

#[test]
fn the_subtotal_of_a_group_with_no_rows_goes_with_the_others() {
    let group = "Group,Make,Jan,Feb\nFiat,Panda,750,640\n,Tipo,310,280\nTotal Fiat,,1060,920\n";
    let first =
        format!("{group}VW,Golf,420,390\n,Polo,170,155\nTotal VW,,590,545\nTotal,,1650,1465\n");
    let next = format!("{group}Total VW,,0,0\nTotal,,1060,920\n");
    let table = outcome(&checked(&first, "tidy --long --leaves"), &next).unwrap();
    assert_eq!(table.lines().count(), 5, "{table}");
}

#[test]
fn a_total_that_a_role_names_goes_with_the_others() {
    let first = "k,n\nSales,900\nFees,410\nTotal,1310\n";
    let script = checked(first, "DELETE ROW 4");
    let next = "k,n\nSales,900\nFees,410\nTakings,1310\n";
    gives(
        &format!("ROLE ROW 4 total\n{script}"),
        next,
        "k,n\nSales,900\nFees,410\n",
    );
}

#[test]
fn a_name_that_every_row_has_is_no_measure() {
    let table = |name| format!("Customer,Invoice,Amount\n{name},A-1,120\n{name},A-2,133\n");
    let script = checked(
        &format!("Statement in USD\n{}", table("Acme Ltd")),
        "DELETE ROW 1",
    );
    for name in ["Euro Car Parts", "Thousand Oaks", "CC-000"] {
        gives(
            &script,
            &format!("Statement in USD\n{}", table(name)),
            &table(name),
        );
    }
}

#[test]
fn a_month_beyond_the_total_of_a_quarter_is_unpivoted() {
    let script = checked(
        "k,Jan,Feb,Total\na,1,20,21\nb,15,6,21\n",
        "DELETE COL D\nUNPIVOT B:C AS m n",
    );
    gives(
        &script,
        "k,Jan,Feb,Total,Mar\na,1,20,21,4\n",
        "k,m,n\na,Jan,1\na,Feb,20\na,Mar,4\n",
    );
}

#[test]
fn what_only_looks_like_a_deleted_row_stays() {
    let (north, south) = ("Region,Store,Qty\nN,a,31\nN,b,52\n", "S,c,93\nS,d,24\n");
    let script = checked(
        &format!("{north}Total N,,83\n{south}Total S,,117\n"),
        "DELETE ROW 4,7",
    );
    let next = format!("{north}Total N,,83\nS,Total Wine,0\n{south}Total S,,117\n");
    gives(&script, &next, &format!("{north}S,Total Wine,0\n{south}"));

    let script = checked("Name,Qty\nAnn,10\nDavon Smith,3\nBob,8\n", "DELETE ROW 3");
    gives(
        &script,
        "Name,Qty\nDavon Smith,3\nDavon Lee,2\n",
        "Name,Qty\nDavon Lee,2\n",
    );
}

#[test]
fn a_corrected_cell_lets_there_be_more_headings() {
    let first = "Item,Qty\nFruit,\napple,3\npear,5\nVeg,\nleek,9\nkale,2\n";
    gives(
        &checked(first, "SET A4 pears\nDELETE ROW 2,5"),
        &format!("{first}Nuts,\npecan,1\nalmond,4\n"),
        "Item,Qty\napple,3\npears,5\nleek,9\nkale,2\npecan,1\nalmond,4\n",
    );
}

#[test]
fn a_total_that_equals_a_net_amount_is_a_figure() {
    let table = outcome(
        "tidy --long --leaves",
        "k,Net,Total\na,10,10\nb,25,25\nc,40,40\n",
    )
    .unwrap();
    assert!(table.contains("a,Total,10"), "{table}");
}

#[test]
fn a_fix_may_not_be_needed_and_a_code_may_have_a_sibling() {
    let script = checked(
        "day,n\n3/4/2026,5\n3/15/2026,7\n",
        r#"SUB "^(\d)/" "0$1/" [day]"#,
    );
    gives(&script, "day,n\n10/4/2026,5\n", "day,n\n10/4/2026,5\n");

    let first = "site,n\nLine 1,3\nPacking,5\nLine 1,7\nPacking,11\n";
    let script = checked(first, r#"DELETE ROWS WHERE [site] = "Line 1""#);
    gives(
        &script,
        &format!("{first}Line 2,4\n"),
        "site,n\nPacking,5\nPacking,11\nLine 2,4\n",
    );
}

#[test]
fn a_single_group_may_stand_below_a_total_that_it_equals() {
    let (head, north) = ("g,k,a,b\n", "North,Quay,5611,3207\nNorth,Park,4332,1958\n");
    let (sum, south) = (
        "North,Subtotal,9943,5165\n",
        "South,Subtotal,3000,900\nSouth,Dock,1770,512\nSouth,Pier,1230,388\n",
    );
    let script = checked(
        &format!("{head}Nation,,12943,6065\n{sum}{north}{south}"),
        "DELETE ROW 2,3,6",
    );
    gives(
        &script,
        &format!("{head}Nation,,9943,5165\n{sum}{north}"),
        &format!("{head}{north}"),
    );
}

#[test]
fn the_subtotal_of_an_empty_group_adds_up_none_of_the_next() {
    let (north, south) = (
        "g,k,n\nNorth,Rye,561\n,Oats,433\n",
        "South,Rye,177\n,Oats,123\n",
    );
    let file = |between| format!("{north},Total,994\n{between}{south},Total,300\n");
    let script = checked(&file(""), "DELETE ROW 4,7");
    gives(&script, &file("East,Total,0\n"), &format!("{north}{south}"));
}

#[test]
fn a_new_column_between_two_groups_gets_the_name_of_neither() {
    let first = "k,Sales,,Cost,\n,Plan,Actual,Plan,Actual\na,1,20,33,4\nb,15,6,71,8\n";
    let script = checked(first, "FILL RIGHT B1:C1\nFILL RIGHT D1:E1\nHEADER 1:2");
    let next = "k,Sales,,,Cost,\n,Plan,Actual,Staff,Plan,Actual\na,1,20,3,33,4\nb,15,6,5,71,8\n";
    let table = outcome(&script, next).unwrap();
    assert!(
        table.contains("Sales / Actual,Staff,Cost / Plan"),
        "{table}"
    );
}

#[test]
fn a_total_that_was_deleted_by_its_label_may_gain_a_footnote_mark() {
    let table = "k,n\na,1100\nb,2210\nc,1512\n";
    for typed in [
        "DELETE ROWS FROM A = Nation",
        "DELETE ROWS WHERE A = Nation",
    ] {
        let script = checked(&format!("{table}Nation,4822\n"), typed);
        gives(&script, &format!("{table}Nation 4),4822\n"), table);
    }
}

#[test]
fn a_total_that_a_pattern_took_may_lose_some_of_its_parts() {
    let first =
        "Code,Jobs,Pay\nE92,48221,70337\nE06,11003,20110\nE07,22101,30107\nE08,15117,20120\n";
    let script = checked(first, "DELETE ROWS WHERE [Code] ~ ^E9");
    let next = "Code,Jobs,Pay\nE92,48221,70337\nE06,11003,20110\nE07,22101,30107\n";
    gives(
        &script,
        next,
        "Code,Jobs,Pay\nE06,11003,20110\nE07,22101,30107\n",
    );
    stops(&script, &format!("{next}E93,5,7\n"), "data would be lost");
}

#[test]
fn an_upper_name_gets_its_old_spelling() {
    let first = "k,Stays,,Guests,\n,Count,Change,Count,Change\na,11,2,30,4\nb,25,1,52,3\n";
    let script = checked(first, "tidy");
    for name in ["Stays 2)", "STAYS [note 3]"] {
        assert_eq!(
            outcome(&script, &first.replace("Stays", name)),
            outcome(&script, first)
        );
    }
    assert!(
        outcome(&script, first)
            .unwrap()
            .starts_with("k,Stays / Count,Stays / Change,")
    );
}

#[test]
fn names_and_labels_that_were_merged_may_be_given_once() {
    let first = "<table><tr><th rowspan=2>Team<th rowspan=2>Name<th colspan=2>Pay<tr><th>Base<th>Extra\
        <tr><td rowspan=2>Sales<td>Kim<td>5400<td>210<tr><td>Lee<td>4100<td>350\
        <tr><td rowspan=2>Plant<td>Park<td>3900<td>120<tr><td>Choi<td>4400<td>570</table>";
    let mut session = importing("first.html", first);
    session.run("HEADER 1:2\nUNMERGE all fill").unwrap();
    let script = session.run("recipe --checked").unwrap().output;
    gives(
        &script,
        "Team,Name,Pay,\n,,Base,Extra\nSales,Kim,5500,200\n,Lee,4200,340\nPlant,Park,3950,110\n,Choi,4450,560\n",
        "Team,Name,Pay / Base,Pay / Extra\nSales,Kim,5500,200\nSales,Lee,4200,340\nPlant,Park,3950,110\nPlant,Choi,4450,560\n",
    );
}

#[test]
fn a_sum_of_all_pivoted_columns_takes_a_further_one() {
    let typed = "PIVOT [on] [n]\nCOMPUTE [All] = SUM([Phone]:[Tablet])";
    let script = checked("k,on,n\na,Phone,11\na,Tablet,25\n", typed);
    gives(
        &script,
        "k,on,n\na,Phone,11\na,Tablet,25\na,TV,7\n",
        "k,Phone,Tablet,TV,All\na,11,25,7,43\n",
    );
}

#[test]
fn an_unpivoted_series_may_be_discontinued() {
    let script = checked(
        "k,Beer,Wine,Cider,Gin\nx,11,20,7,3\ny,23,54,9,5\n",
        "UNPIVOT B: AS drink n",
    );
    gives(
        &script,
        "k,Beer,Cider,Gin\nx,12,8,3\n",
        "k,drink,n\nx,Beer,12\nx,Cider,8\nx,Gin,3\n",
    );
    stops(&script, "k,Beer,Gin\nx,12,3\n", "is missing");
}

#[test]
fn a_ticker_is_no_word_for_a_total() {
    let first = "Ticker,Name,Value\nAAPL,APPLE INC,5200\nXOM,EXXON MOBIL,3100\nKO,COCA-COLA,1750\n";
    let next = first.replace("KO,", "ALL,ALLSTATE CORP,2040\nKO,");
    gives(&checked(first, "TRIM"), &next, &next);
}
