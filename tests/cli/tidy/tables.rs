//! Sheets with several tables: `tables` and `tidy --table`.

use super::{lines, refuses, run};
use crate::scratch::Scratch;

#[track_caller]
fn check(sheet: &str, ranges: &str) {
    let listed = run(&lines(sheet), &["tables"]).stdout;
    let found: Vec<&str> = listed
        .lines()
        .filter_map(|it| it.split("  ").nth(1))
        .collect();
    assert_eq!(found.join(" "), ranges, "{sheet}\n{listed}");
}

const BESIDE: &str =
    "Stock and hours||Item,Qty,,Name,Hours|tea,3,,Ada,30|rice,5,,Bo,12|salt,1|jam,9";
const STACKED: &str = "Sales|Store,2025,2026|Harbor,5,6|Market,7,8||Source: the tills||\
    Staff|Store,2025,2026|Harbor,2,3|Market,1,1||Rent|Store,2025,2026|Harbor,9,9|Beach,4,4";

#[test]
fn a_line_says_what_each_table_has() {
    let listed = run(
        &lines("Sales||,Qty|Store,May,June|Aby,1,2|Bod,4,4|Total,5,6||* rough"),
        &["tables"],
    );
    assert_eq!(
        listed.stdout,
        "1  A3:C7  \"Sales\"; header in rows 3:4; labels in column A; a total in row 7\n"
    );
}

#[test]
fn tables_above_and_beside_each_other_are_told_apart() {
    check(BESIDE, "A3:B7 D3:E5");
    check(STACKED, "A2:C4 A9:C11 A14:C16");
    check(
        "Item,Qty,,Name,Hours|tea,3,,Ada,30|rice,5,,Bo,12",
        "A1:B3 D1:E3",
    );
    check(
        "Town,Q1,Q2|Aby,1,2|Bod,3,4|Kind,Plan,Actual|Rent,10,12|Food,5,6",
        "A1:C3 A4:C6",
    );
    check(
        "a,b,,c,d|x,1,,p,5|y,2,,q,6|z,3|w,4,,e,f|v,8,,r,7|u,9,,s,8",
        "A1:B7 D1:E3 D5:E7",
    );
    check(
        "Name,Team|Ari,Red|Bo,Blue|Cy,Red||Code,Meaning,Since|R,red,May|B,blue,June",
        "A1:B4 A6:C8",
    );
}

#[test]
fn a_table_may_number_its_rows_again_or_have_its_names_in_pairs() {
    check(
        "No,Qty,,No,Hours|1,30,,1,12|2,50,,2,14|3,70,,3,11",
        "A1:B4 D1:E4",
    );
    check(
        "Town,a,b,c,d,e,f|Aby,1,2,3,4,5,6|Bod,6,5,4,3,2,1||Kind,n,%,n,%,n,%|Rent,9,8,7,6,5,4|Food,1,3,5,7,9,2",
        "A1:G3 A5:G7",
    );
}

#[test]
fn gaps_within_one_table_do_not_split_it() {
    check(
        "Town,2025,2026,,2025,2026|Aby,1,2,,3,4|Bod,5,6,,7,8",
        "A1:F3",
    );
    check(
        "Town,,Qty,,Unit,,Price|Aby,,1,,kg,,3|Bod,,5,,box,,7",
        "A1:G3",
    );
    check(
        "Item,a,b|Fruit|fig,1,2|pear,3,4|||Nuts|pecan,5,6||Total,9,12",
        "A1:C10",
    );
    check(
        "Town,In,Out|Aby,1,2|Alm,2,2|Bod,closed,moved|Cyl,3,4|Dun,5,6|Town,In,Out|Eke,7,8",
        "A1:C8",
    );
    check(
        "Name,Phone,,Team,Lead|Ari,55-12,,Red,Kim|Bo,55-13,,Blue,Lee|Cy,55-14",
        "A1:E4",
    );
}

#[test]
fn a_list_is_not_split_at_a_row_that_is_thin_or_lacks_a_figure() {
    check(
        "Name,Team,Town,Room,Note|Ari,Red,Oslo,East,new|Bo,Blue,Alta,West||Cy,Red||Di,Red,Oslo,East|Ed,Blue,Oslo,West|Flo,Red,Alta,West",
        "A1:E9",
    );
    check(
        "Name,Team,Phone|Ari,Red,5512|Bo,Red,5513||Cy,Red,unlisted|Di,Blue,5514|Ed,Red,5515",
        "A1:C7",
    );
}

#[test]
fn a_form_and_a_side_note_are_no_tables() {
    check(
        "Account:,123|Opened:,2019|Branch:,7||Day,In,Out|Mon,5,6|Tue,7,8",
        "A5:C7",
    );
    check("Town,Qty,,Checked|Aby,1|Bod,2|Cyl,4", "A1:B4");
}

#[test]
fn plain_tidy_never_joins_tables_that_stand_side_by_side() {
    refuses(&lines(BESIDE), "tidy", &["2 tables", "tidy --table 1"]);
}

#[test]
fn a_second_table_below_needs_a_choice() {
    let text =
        "Town,Q1,Q2\nAby,1,2\nBod,3,4\n,,\nCosts,,\nKind,Plan,Actual\nRent,10,12\nFood,5,6\n";
    refuses(text, "tidy", &["2 tables", "ROLE A1:C8 table"]);
    let second = run(text, &["tidy --table 2", "export -"]).stdout;
    assert_eq!(second, "Kind,Plan,Actual\nRent,10,12\nFood,5,6\n");
}

#[test]
fn the_steps_find_their_table_again_when_the_others_have_grown() {
    let untitled = "Store,a,b|Harbor,5,6|Market,7,8||Store,a,b|Harbor,2,3|Market,1,1";
    for (sheet, number, grown, table) in [
        (
            BESIDE,
            1,
            ("Bo,12", "Bo,12|fig,2,,Cy,4"),
            "Item,Qty|tea,3|rice,5|fig,2|salt,1|jam,9",
        ),
        (
            BESIDE,
            2,
            ("Stock", "More|Stock"),
            "Name,Hours|Ada,30|Bo,12",
        ),
        (
            STACKED,
            1,
            ("Market,7,8", "Quay,7,8|Pier,1,1"),
            "Store,2025,2026|Harbor,5,6|Quay,7,8|Pier,1,1",
        ),
        (
            STACKED,
            2,
            ("Market,7,8", "Quay,7,8|Pier,1,1"),
            "Store,2025,2026|Harbor,2,3|Market,1,1",
        ),
        (
            STACKED,
            3,
            ("Market,1,1", "Quay,7,8|Pier,1,1"),
            "Store,2025,2026|Harbor,9,9|Beach,4,4",
        ),
        (
            untitled,
            1,
            ("Market,7,8", "Quay,7,8|Pier,1,1"),
            "Store,a,b|Harbor,5,6|Quay,7,8|Pier,1,1",
        ),
        (
            untitled,
            2,
            ("Market,7,8", "Quay,7,8|Pier,1,1"),
            "Store,a,b|Harbor,2,3|Market,1,1",
        ),
    ] {
        let recipe = run(
            &lines(sheet),
            &[&format!("tidy --table {number}"), "recipe"],
        )
        .stdout;
        let next = lines(&sheet.replace(grown.0, grown.1));
        assert_eq!(
            run(&next, &[&recipe, "export -"]).stdout,
            lines(table),
            "{recipe}"
        );
    }
}

#[test]
fn a_table_that_is_not_there_is_refused() {
    let scratch = Scratch::new();
    scratch.write("in.csv", lines(STACKED));
    scratch.refuses(&["in.csv"], "tidy --table 4", &["no table 4", "3 tables"]);
}

#[test]
fn a_small_table_in_the_margin_is_no_part_of_a_long_one() {
    let margin = [
        ",,Path,,MW",
        ",,East,,",
        ",,,hourly,24",
        ",,,daily,44",
        ",,,weekly,71",
    ];
    let rows = (0..16).map(|n| match (n, margin.get(n).unwrap_or(&"")) {
        (0, beside) => format!("Day,Use{beside}"),
        (_, beside) => format!("d{n}x,{}{beside}", 500 + n * n),
    });
    let sheet = Vec::from_iter(rows).join("\n");
    refuses(&sheet, "tidy", &["2 tables", "A1:B16"]);
}

#[test]
fn a_table_may_touch_another_and_start_far_down() {
    let beside = |n: usize| match n {
        ..10 => "",
        10 => ",Bid,Ask",
        _ => ",41.5,43",
    };
    let rows = (0..15).map(|n| format!("d{n}x,{}{}\n", 500 + n * n, beside(n)));
    let sheet = format!("Day,Use\n{}", String::from_iter(rows));
    refuses(&sheet, "tidy", &["2 tables", "A1:B16"]);
}
