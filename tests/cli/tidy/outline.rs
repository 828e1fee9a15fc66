//! `OUTLINE`, and the other edits that `tidy --long` needs.

use super::{lines, run};
use crate::scratch::Scratch;

#[track_caller]
fn check(sheet: &str, command: &str, table: &str) {
    let printed = run(&lines(sheet), &[command, "export - --verbatim"]).stdout;
    assert_eq!(printed, lines(table), "{command}");
}

#[test]
fn a_row_gets_its_ancestors_and_a_bare_parent_goes() {
    check(
        "n,Field|7,Sciences|4,  Biology|1,…Botany|2,..Physics|,Arts|3, Music|9,",
        "OUTLINE [Field] a b c",
        "n,a,b,c|7,Sciences,,|4,Sciences,Biology,|1,Sciences,Biology,Botany|2,Sciences,Physics,|3,Arts,Music,|9,,,",
    );
}

#[test]
fn more_levels_than_names_are_refused() {
    let scratch = Scratch::new();
    scratch.write("in.csv", lines("k,n|a,1| b,2|  c,3"));
    scratch.refuses(&["in.csv"], "OUTLINE A x y", &["3 levels", "A4", "\"c\""]);
    scratch.refuses(&["in.csv"], "OUTLINE A x y z --parent q", &["\"q\""]);
    scratch.refuses(
        &["in.csv"],
        "OUTLINE A x y z --by colour",
        &["bold, headings or dashes"],
    );
}

#[test]
fn a_column_with_no_indents_is_refused() {
    let scratch = Scratch::new();
    scratch.write("in.csv", lines("k,n|a,1|b,2"));
    scratch.refuses(&["in.csv"], "OUTLINE A x y", &["one level"]);
}

#[test]
fn each_option_adds_one_sign() {
    for (sheet, options, table) in [
        (
            "k,n|Fuel,5|- Oil,2|-5 to 0,1",
            "--by dashes",
            "a,b,n|Fuel,,5|Fuel,Oil,2|-5 to 0,,1",
        ),
        (
            "k,n|Men|young,1|Women|old,2",
            "--by headings",
            "a,b,n|Men,young,1|Women,old,2",
        ),
        (
            "k,n|,Number|young,1|,Share|young,2",
            "--by headings",
            "a,b,n|Number,young,1|Share,young,2",
        ),
        (
            "k,n|Asia,3|Laos,3|All,3",
            "--parent Asia --top All",
            "a,b,n|Asia,,3|Asia,Laos,3|All,,3",
        ),
        (
            "k,n|In|  tax,1| Sum,1|  gift,2",
            "--subtotal Sum",
            "a,b,n|In,tax,1|In,Sum,1|gift,,2",
        ),
        (
            "k,n|In|   tax,1|    fee,2",
            "--slack 1",
            "a,b,n|In,tax,1|In,fee,2",
        ),
        (
            "k,n|,kg|In*,3| tax²,1",
            "--header 2 --marks",
            "a,b,n|,,kg|In,,3|In,tax,1",
        ),
        ("k,n|In,3| tax,1|Out,2", "--leaves", "a,b,n|In,tax,1|Out,,2"),
    ] {
        check(sheet, &format!("OUTLINE A a b {options}"), table);
    }
}

#[test]
fn of_two_headings_in_a_row_the_first_is_the_outer() {
    check(
        "k,n|2025|Men|young,1|Women|old,2|2026|Men|young,3",
        "OUTLINE A a b c --by headings",
        "a,b,c,n|2025,Men,young,1|2025,Women,old,2|2026,Men,young,3",
    );
}

#[test]
fn blame_leads_from_an_ancestor_to_its_own_row() {
    let blame = run(
        &lines("k,n|In,3| tax,1| fee,2"),
        &["OUTLINE A a b", "blame A4"],
    )
    .stdout;
    assert!(blame.contains("A2"), "{blame}");
}

#[test]
fn unpivot_can_give_what_is_merged_once() {
    check(
        "k,j,All,Men|,,,young|Sum,,9,|a,b,1,2",
        "MERGE C1:C2\nMERGE A3:B3\nMERGE C3:D3\nUNPIVOT C: AS x y v --once",
        "k,j,x,y,v|Sum,,All,,9|a,b,All,,1|a,b,Men,young,2",
    );
}

#[test]
fn attach_joins_columns_to_the_one_on_their_left() {
    check(
        "k,a,,b|x,1,e,2|y,,p,|z,3,,4",
        "MERGE B1:C1\nATTACH C",
        "k,a,b|x,1 e,2|y,p,|z,3,4",
    );
    check("a,b,c|1,2,3", "ATTACH B:C", "a b c|1 2 3");
    Scratch::new().refuses(&[], "SET A1 x\nATTACH A", &["no column on its left"]);
}

#[test]
fn a_value_with_digits_can_be_a_mark_as_a_whole() {
    check(
        "v|<5|7e",
        "NUMBER [v] --marks m --as-mark <5",
        "v,m|,<5|7,e",
    );
}

#[test]
fn a_row_can_be_put_under_any_other() {
    check(
        "k,n|a,1|,2024|b,2|c,3|d,4",
        "OUTLINE A x y z --under 4,6=3 --under 5=6",
        "x,y,z,n|a,,,1|2024,b,,2|2024,d,c,3|2024,d,,4",
    );
    let scratch = Scratch::new();
    scratch.write("in.csv", lines("k,n|a,1|b,2"));
    let circle = "OUTLINE A x y --under 2=3 --under 3=2";
    scratch.refuses(&["in.csv"], circle, &["under itself"]);
    scratch.refuses(&["in.csv"], "OUTLINE A x y --under 2", &["7:9=4"]);
}

#[test]
fn a_nested_fill_ends_a_group_with_the_group_that_it_is_in() {
    check(
        "k,j,n|a,x,1|,,2|b,,3|,,4|,y,5|,,6",
        "FILL DOWN A2:B --nested",
        "k,j,n|a,x,1|a,x,2|b,,3|b,,4|b,y,5|b,y,6",
    );
}
