//! What `tidy` leaves to the user: `offers` and `apply`.

use super::{run, tidied};
use crate::scratch::Scratch;

/// The table after `tidy` and each command that it offers.
fn advised(text: &str) -> String {
    let listed = run(text, &["tidy", "offers"]).stdout;
    let offered = listed.lines().filter_map(|line| line.strip_prefix("   "));
    let commands: Vec<&str> = ["tidy"]
        .into_iter()
        .chain(offered)
        .chain(["export -"])
        .collect();
    run(text, &commands).stdout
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
fn a_row_that_is_very_nearly_the_sum_of_many_is_a_total() {
    let states: String = (31..=54)
        .map(|n| format!("s{n}x,{},{}\n", 1009 * n, 317 * n))
        .collect();
    let table = format!("State,Men,Women\n{states}");
    assert_eq!(advised(&format!("{table}Nation,1025000,322000\n")), table);
    let only_near = format!("{table}Nation,1012000,300000\n");
    assert_eq!(advised(&only_near), only_near);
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
    let noted = "Town,Qty,,\nAby,1,,Checked by Kim\nBod,2,,\nCyl,4,,\n";
    assert!(tidied(noted).contains("Aby,1,Checked by Kim"));
    for text in [noted, "Town,Qty\nAby,1\nBod,2\nTown,Qty\nCyl,4\n"] {
        assert_eq!(advised(text), "Town,Qty\nAby,1\nBod,2\nCyl,4\n");
    }
}

#[test]
fn all_the_totals_are_offered_by_their_labels_and_no_row_of_data() {
    let text = "Mode,2016,2017\nBUS,261113,252899\nSUB-TOTAL,261113,252899\nSubway,213012,221622\n\
        Total Wine,3177,2951\nTOTAL rail,216189,224573\nSystem total,477302,477472\n";
    let listed = run(text, &["offers"]).stdout;
    let command = r#"DELETE ROWS WHERE [Mode] IN SUB-TOTAL "System total" "TOTAL rail""#;
    assert!(listed.contains(&format!("\n   {command}\n")), "{listed}");
}

#[test]
fn a_row_that_a_total_adds_up_is_data_whatever_its_name() {
    let text = "Shop,Qty\nAldi,17\nTotal Wine,23\nLidl,31\nTotal,71\n";
    let listed = run(text, &["offers"]).stdout;
    assert!(
        listed.contains("DELETE ROWS WHERE [Shop] = Total\n"),
        "{listed}"
    );
    assert!(!listed.contains("Wine"), "{listed}");
}

#[test]
fn rounded_figures_still_add_up() {
    let text =
        "Place,a,b\nAll places,1046.3,2270.1\nAby,523.1,1100.4\nBod,401.7,969.3\nCyl,121.4,200.5\n";
    assert!(!advised(text).contains("All places"));
}

#[test]
fn a_cross_tab_takes_every_period_and_loses_its_total() {
    let text = "Town,2017,2016p,2015 *,Total\nAby,10,25,31,66\nBod,47,53,68,168\n";
    let long = advised(text);
    assert!(
        long.starts_with("Town,period,value\nAby,2017,10\nAby,2016p,25\nAby,2015 *,31\nBod,"),
        "{long}"
    );
}

#[test]
fn apply_goes_by_the_list_that_was_shown_and_the_table_as_it_is() {
    let text = "Town,2020,2021\nAby,11,25\nBod,32,47\nTotal,43,72\n";
    let ran = run(
        text,
        &["offers", "apply 1", "INSERT COL A", "apply 2", "export -"],
    );
    assert!(
        ran.stdout.ends_with(",Bod,2020,32\n,Bod,2021,47\n"),
        "{}",
        ran.stdout
    );

    let scratch = Scratch::new();
    scratch.write("in.csv", text);
    scratch.refuses(
        &["in.csv"],
        "tidy\napply 1\napply 1",
        &["no longer applies"],
    );
    scratch.refuses(&["in.csv"], "apply 3", &["no offer 3", "2 offers"]);
}

#[test]
fn a_first_row_of_data_is_treated_as_data() {
    let text =
        "02-03-2026,Bager,\"-42,50\"\n05-03-2026,Løn,\"18500,00\"\n09-03-2026,Bil,\"-617,25\"\n";
    let ran = run(text, &["tidy", "PRINT C1", "apply 1", "PRINT C2"]);
    assert_eq!(ran.stdout, "-42.5\n-42.5\n");
    assert!(ran.stderr.contains("there is no header"), "{}", ran.stderr);
    for named in [
        "Age,18,25,40\nMen,5,3,9\nWomen,7,4,1\n",
        "Town,2020,2021\nAby,5,3\nBod,7,4\n",
    ] {
        assert!(
            !run(named, &["tidy"]).stderr.contains("no header"),
            "{named}"
        );
    }
}

#[test]
fn the_offers_after_tidy_know_the_indents_that_it_has_trimmed() {
    let text = "Part,Qty\nBolts,7\n  short,3\n  long,4\nNuts,9\n";
    let ran = run(text, &["tidy", "apply 1", "export -"]);
    assert_eq!(ran.stdout, "Part,Qty\nshort,3\nlong,4\nNuts,9\n");
}

#[test]
fn totals_go_by_the_letters_of_columns_whose_names_are_too_long_to_type() {
    let name = "What was taken out of the brewery in barrels of 31 gallons each";
    let text = format!(
        "{name} 1,{name} 2,n\nCans,small,71\n,large,53\n,Subtotal,124\nKegs,oak,1907\nVats,tin,450\nTotal,,2481\n"
    );
    let listed = run(&text, &["offers"]).stdout;
    assert!(
        listed.contains("WHERE A = Total OR B = Subtotal\n"),
        "{listed}"
    );
}
