//! Finding one's way without the view: `describe`, `values`, `find`, `show`, `diff` and searching the history.

use crate::scratch::Scratch;

const BAD_MERGE: &str =
    "SET A1 rice\nSET B1 noodle\nSET C3 salt\nMERGE A1:B1\nSET B1 bap\nSET C4 pepper\n";

/// What `script` prints about a CSV file, with each run of spaces as one.
fn about(csv: &str, script: &str) -> Vec<String> {
    let scratch = Scratch::new();
    scratch.write("t.csv", csv);
    let tidy = |line: &str| {
        line.split(' ')
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
    };
    scratch.ok(&["t.csv"], script).lines().map(tidy).collect()
}

/// The steps that `query` lists after `script`.
fn steps(script: &str, query: &str) -> Vec<u32> {
    let listed = Scratch::new().ok(&[], format!("{script}\n{query}"));
    listed
        .lines()
        .map(|line| line.split(' ').next().unwrap().parse().unwrap())
        .collect()
}

#[test]
fn describe_tells_each_columns_kind_counts_ends_spread_and_oddities() {
    let csv = "Status,Qty,Day,Price,None\nopen,5,2026-01-09,\"1,200\",\nopen ,940,2026-01-01T09:30:00,3,\nOpen,n/a,soon,4, \nclosed,-17,,,\n";
    assert_eq!(
        about(csv, "describe"),
        [
            r#"A Status text 4 values 0 empty 4 distinct ████ "closed" to "Open" 1 in another letter case: "Open" 1 padded: "open␣""#,
            r#"B Qty number 4 values 0 empty 4 distinct █▁▁▁▁▁▁▅ -17 to 940 sum 928 1 text among numbers: "n/a""#,
            r#"C Day date 3 values 1 empty 3 distinct █▁▁▁▁▁▁█ 2026-01-01T09:30:00 to 2026-01-09 1 text among dates: "soon""#,
            r#"D Price number 3 values 1 empty 3 distinct █▁▁▁▁▁▁█ 3 to 4 sum 1207 1 number written as text: "1,200""#,
            r#"E None empty 1 value 3 empty 1 distinct 1 padded: "␣""#,
        ]
    );
    let chosen = about(csv, "describe [price],A");
    assert!(
        chosen.len() == 2 && chosen[0].starts_with("D Price") && chosen[1].starts_with("A Status")
    );
}

#[test]
fn values_are_counted_commonest_first_with_every_member_of_a_group() {
    let csv = "Status\nb\nopen\nopen \nopen\u{a0}\na\n\nopen\nopen\n";
    assert_eq!(
        about(csv, "MERGE A6:A7\nvalues [Status]"),
        [
            r#"3 "open""#,
            r#"2 "a""#,
            r#"1 "b""#,
            r#"1 "open␣""#,
            r#"1 "open\u{a0}""#
        ]
    );
}

#[test]
fn find_takes_its_first_word_as_the_text_and_points_to_a_match_in_another_case() {
    let csv = "Étude,--regex\na.c,abc \n";
    assert_eq!(about(csv, "find --regex"), [r#"B1 "--regex""#]);
    assert_eq!(about(csv, "find a.c"), [r#"A2 "a.c""#]);
    assert_eq!(
        about(csv, "find ^A.C B:B --regex --ignore-case"),
        [r#"B2 "abc␣""#]
    );
    assert_eq!(about(csv, "find éTUDE --ignore-case"), [r#"A1 "Étude""#]);

    let scratch = Scratch::new();
    let ran = scratch.run(&[], "SET A1 Rice\nfind rice\nfind bread");
    assert_eq!(
        (
            ran.stdout.as_str(),
            ran.stderr.matches("--ignore-case").count()
        ),
        ("", 1)
    );
    scratch.refuses(&[], "find ( --regex", &["unclosed group"]);
}

#[test]
fn the_history_is_searched_by_text_by_cell_and_by_loss() {
    for (options, wanted) in [
        ("--find merge", &[4][..]),
        ("--find NOODLE", &[2, 4]),
        ("--find rice", &[1, 4, 5]),
        ("--cell B1", &[2, 4, 5]),
        ("--cell 1 1", &[1, 4, 5]),
        ("--lost", &[4, 5]),
        ("1 --lost", &[5]),
        ("--lost --find noodle", &[4]),
        ("--cell Z9", &[]),
    ] {
        assert_eq!(
            steps(BAD_MERGE, &format!("history {options}")),
            wanted,
            "{options}"
        );
    }
}

#[test]
fn a_search_of_the_history_follows_the_cell_and_counts_only_real_losses() {
    let script =
        "SET A2 a\nSET A3 b\nDELETE ROW 2\nMERGE A2:A4\nDELETE ROW 2\nUNMERGE A3\nSET A3 b";
    assert_eq!(steps(script, "history --lost"), [3]);
    let cleaning = "PUT A1 \" a\" 1,200\nPUT A2 b 3\nTRIM\nNUMBER B:B\nUPDATE b c\nTRANSPOSE\nHEADER 1:2\nREPLACE \"c / 3\" EMPTY";
    assert_eq!(steps(cleaning, "history --lost"), [8]);
    for (heading, lost) in [("Fruit", &[][..]), ("Fruit 7", &[4])] {
        let script =
            format!("PUT A1 k n\nPUT A2 {heading}\nPUT A3 fig 1\nSECTION A s WHERE A = Fruit");
        assert_eq!(steps(&script, "history --lost"), lost);
    }
    assert_eq!(
        steps("SET A1 a\nundo\nSET A1 b", "history --tree --cell A1"),
        [1, 2]
    );
    assert_eq!(
        steps("SET A2 a\nSET A3 b\nDELETE ROW 2", "history --cell A2"),
        [2]
    );
}

#[test]
fn show_keeps_the_header_over_a_later_range_and_tells_its_labels_apart() {
    let header = ["Sales of the month / Qty", "Sales of the month / Amount"]
        .repeat(20)
        .join(",");
    let rows = format!("{}\n", ["1"; 40].join(",")).repeat(300);
    let grid = about(&format!("{header}\n{rows}"), "show A200:AN201").join("\n");
    assert!(
        ["Qty", "Amount", "\n200 ", "\n201 "]
            .iter()
            .all(|part| grid.contains(part)),
        "{grid}"
    );
}

#[test]
fn diff_lists_a_range_edit_as_a_range() {
    let scratch = Scratch::new();
    let listed = scratch.ok(
        &["--size", "1000000x50"],
        "SET C7 old\nSET A1:AX1000000 x\ndiff",
    );
    let places: Vec<&str> = listed
        .lines()
        .flat_map(|line| line.split(' ').next())
        .collect();
    assert_eq!(
        places,
        ["A1:B1000000", "C1:C6", "D1:AX1000000", "C7", "C8:C1000000"]
    );
}

#[test]
fn the_obvious_short_forms_work() {
    let scratch = Scratch::new();
    assert_eq!(scratch.ok(&[], "?"), scratch.ok(&[], "help"));
    assert_eq!(scratch.ok(&[], "show --help"), scratch.ok(&[], "? show"));
    assert_eq!(
        scratch.ok(&[], "SET A1 --help\nfind --help\nq\nPRINT A1"),
        "A1  \"--help\"\n"
    );
    scratch.refuses(&[], "view", &["terminal"]);
}

#[test]
fn help_starts_with_the_tables_own_commands_and_fits_a_screen() {
    let help = Scratch::new().ok(&[], "help");
    let first = help.lines().take(6).collect::<Vec<_>>().join("\n");
    let places = [
        "UPDATE", "MERGE", "PRINT", "undo", "history", "save", "load",
    ]
    .map(|it| first.find(it));
    assert!(places[0].is_some() && places.is_sorted(), "{first}");
    assert!(
        help.contains("cellog replay") && help.lines().count() <= 22,
        "{help}"
    );
}
