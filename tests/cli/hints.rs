//! A message says what happened, and the command in its hint works exactly as it is printed.

use crate::scratch::Scratch;

const SALES: &str = "Region,Store,Qty\nSeoul,Harbor,\"1,200\"\n,Station,3\n";

fn with_sales() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("sales.csv", SALES);
    scratch
}

/// The first command in backticks after `hint:`.
fn hinted(said: &str) -> &str {
    let (_, hint) = said.split_once("hint:").expect(said);
    hint.split('`').nth(1).expect(said)
}

#[test]
fn the_command_in_a_hint_can_be_typed_as_it_stands() {
    for (slip, wanted) in [
        ("save", "save sales"),
        ("save \"my table.csv\"", "export \"my table.csv\""),
        ("load sales.csv", "import sales.csv"),
        ("UPDATE A2 New York", "SET A2 \"New York\""),
        ("UPDATE EMPTY none", "REPLACE EMPTY none"),
        ("delete [Qty]", "DELETE COLS [Qty]"),
        ("DELETE 1 1", "SET A1 EMPTY"),
        ("DELETE B2:C3", "SET B2:C3 EMPTY"),
        ("clear A1", "SET A1 EMPTY"),
        ("insert 2 3", "INSERT ROWS 2 3"),
        ("b2=New York", "SET B2 \"New York\""),
        ("redo", "history --tree"),
    ] {
        let scratch = with_sales();
        let said = scratch.run(&["sales.csv"], slip).stderr;
        assert_eq!(hinted(&said), wanted, "{said}");
        scratch.ok(&["sales.csv"], wanted);
    }
}

#[test]
fn a_command_of_the_prompt_that_is_typed_in_the_shell_gets_a_line_that_works_there() {
    let scratch = with_sales();
    scratch.ok(&[], "SET A1 x\nsave menu");
    for (slip, wanted) in [
        (["load", "menu"], "cellog menu"),
        (["import", "sales.csv"], "cellog sales.csv"),
        (["history", "menu"], "cellog menu -c history"),
        (["sales.csv", "tidy"], "cellog sales.csv -c tidy"),
        (["export", "out.csv"], "cellog"),
    ] {
        let said = scratch.run(&slip, "").stderr;
        assert!(said.contains(&format!("\n  {wanted}\n")), "{said}");
        scratch.ok(&wanted.split(' ').skip(1).collect::<Vec<_>>(), "");
    }
}

#[test]
fn a_diff_of_files_at_the_prompt_points_to_the_shell() {
    with_sales().refuses(&[], "diff sales.csv new.csv", &["`cellog diff OLD NEW`"]);
}

#[test]
fn the_name_that_is_offered_for_a_session_is_free() {
    let scratch = with_sales();
    scratch.ok(&[], "SET A1 x\nsave sales");
    scratch.refuses(&["sales.csv"], "save", &["`save sales-2`"]);
    scratch.refuses(&[], "load other", &["the sessions there are sales"]);
}

#[test]
fn a_missing_file_is_explained() {
    let scratch = with_sales();
    scratch.refuses(&[], "import sale.csv", &["did you mean sales.csv?"]);
    scratch.refuses(&[], "import sales", &["did you mean sales.csv?"]);
    scratch.refuses(
        &["sales.csv"],
        "export out/a.csv",
        &["there is no folder out"],
    );
}
