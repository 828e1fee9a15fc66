//! Several files and sheets, cleaned side by side and stacked by header name.

use rust_xlsxwriter::Workbook;

use crate::report;
use crate::scratch::Scratch;

/// A folder with `a.csv`, `b.csv` and so on.
fn folder(texts: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    for (letter, text) in ('a'..).zip(texts) {
        scratch.write(&format!("{letter}.csv"), text);
    }
    scratch
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[test]
fn columns_are_matched_by_name_and_rows_say_where_they_are_from() {
    let scratch = folder(&["t\nkey,n\nx,1\n", "t\n N ,,KEY\n2,,y\n3,,\n", "t\nkey,n\n"]);
    let args = words("a.csv c.csv ./b.csv --file-column from --bom -o -");
    assert_eq!(
        scratch.ok(&args, "DELETE ROW 1"),
        "\u{feff}from,key,n\na.csv,x,1\n./b.csv,y,2\n./b.csv,,3\n"
    );
}

#[test]
fn many_inputs_of_unequal_size_and_what_they_print_come_in_order() {
    let (scratch, mut names) = (Scratch::new(), Vec::new());
    let (mut printed, mut rows) = (String::new(), String::new());
    for n in 0..40 {
        let body = format!("{n}\n").repeat(if n % 7 == 0 { 3000 } else { 1 });
        scratch.write(&format!("{n}.csv"), format!("n\n{body}"));
        names.push(format!("{n}.csv"));
        printed += &format!("{n}\n");
        rows += &body;
    }
    let line = names.join(" ") + " -f - -o all.tsv";
    assert_eq!(scratch.ok(&words(&line), "PRINT A2"), printed);
    assert_eq!(scratch.text("all.tsv"), format!("n\n{rows}"));
}

#[test]
fn a_failure_names_its_input_and_nothing_is_written() {
    let scratch = folder(&["k,n\nx,1\n", "k,other\ny,2\n", "k,n\nz,oops\n", "\nk,n\n"]);
    scratch.write("all.csv", "old");
    for (input, script, cause) in [
        ("b.csv", "", "it lacks [n], and it adds [other]"),
        ("c.csv", "NUMBER [n]", "<stdin>:1: B2"),
        ("d.csv", "", "row 1 is empty"),
        ("none.csv", "", "cannot read"),
    ] {
        scratch.refuses(&["a.csv", input, "-o", "all.csv"], script, &[input, cause]);
        assert_eq!(scratch.run(&["a.csv", input, "-o", "-"], script).stdout, "");
    }
    let args = words("a.csv b.csv c.csv --keep-going -o all.csv");
    scratch.refuses(&args, "NUMBER B2:B", &["b.csv", "c.csv", "2 inputs failed"]);
    assert_eq!(scratch.text("all.csv"), "old");
    assert_eq!(scratch.files(".").len(), 6);
}

#[test]
fn a_warning_names_its_input() {
    let ran = folder(&["k\nx\n", "k\ny\n"]).run(&words("a.csv b.csv -o -"), "REPLACE x z");
    assert_eq!(ran.stdout, "k\nz\ny\n");
    assert!(
        ran.stderr.starts_with("b.csv: <stdin>:1: warning: "),
        "{}",
        ran.stderr
    );
}

#[test]
fn a_warning_that_several_inputs_share_is_said_once_with_their_number() {
    let scratch = folder(&["k\ny\n", "k\nx\n", "k\ny\n", "k\ny\n"]);
    let ran = scratch.run(&words("a.csv b.csv c.csv d.csv -o -"), "REPLACE x z");
    assert_eq!(ran.stderr.matches("warning").count(), 1, "{}", ran.stderr);
    let start = "3 inputs (a.csv, c.csv and 1 more): <stdin>:1: warning: ";
    assert!(ran.stderr.starts_with(start), "{}", ran.stderr);
}

#[test]
fn a_union_has_every_column_in_order_of_first_appearance() {
    let scratch = folder(&[
        "Id\n\"two\n\"\"lines\"\"\"\n",
        "Name,Id\n",
        "Shop,ID\nnorth,2\n",
        "name,Qty,Shop\ntea,3,south\n",
    ]);
    let args = words("a.csv b.csv c.csv d.csv --union --file-column f");
    let csv = scratch.ok(&[&args[..], &["--bom", "-o", "-"]].concat(), "");
    assert_eq!(
        csv,
        "\u{feff}f,Id,Name,Shop,Qty\na.csv,\"two\n\"\"lines\"\"\",,,\nc.csv,2,,north,\nd.csv,,tea,south,3\n"
    );
    scratch.write("all.csv", csv);
    let wanted = scratch.table(&["all.csv"], "");
    assert_eq!(scratch.table(&args, ""), wanted);
    scratch.ok(&[&args[..], &["-o", "all.tsv"]].concat(), "");
    assert!(scratch.text("all.tsv").contains("c.csv\t2\t\tnorth\t\n"));
}

#[test]
fn a_union_does_not_guess_which_of_two_columns_with_one_name_is_meant() {
    let scratch = folder(&[
        "k,n,n\nx,1,2\n",
        "k,n,n,m\ny,3,4,5\n",
        "k\nz\n",
        "k,n\nw,6\n",
    ]);
    assert_eq!(
        scratch.ok(&words("a.csv b.csv c.csv --union -o -"), ""),
        "k,n,n,m\nx,1,2,\ny,3,4,5\nz,,,\n"
    );
    let cause = ["d.csv", "several are named [n]"];
    scratch.refuses(&words("a.csv d.csv --union -o -"), "", &cause);
}

#[test]
fn refused_inputs_can_be_skipped_and_leave_no_column_behind() {
    let scratch = folder(&["n,odd\noops,1\n", "n\n1\n", "n,f\n2,x\n", "n,m\n3,y\n"]);
    let inputs = "a.csv b.csv none.csv c.csv d.csv --skip-refused --file-column f";
    let lacks = "2 of the 5 inputs, and lacks a.csv, none.csv, c.csv";
    let line = format!("{inputs} --union -o all.csv");
    scratch.refuses(&words(&line), "NUMBER [n]", &["A2", "[f] already", lacks]);
    assert_eq!(scratch.text("all.csv"), "f,n,m\nb.csv,1,\nd.csv,3,y\n");

    let line = format!("{inputs} -o all.csv");
    scratch.refuses(&words(&line), "KEEP COLS [x]", &["nothing was written"]);
    scratch.refuses(&words(&line), "NUMBER [n]", &["it adds [m]"]);
    assert_eq!(scratch.text("all.csv"), "f,n\nb.csv,1\n");
    assert_eq!(
        scratch.ok(&words("b.csv --skip-refused -o -"), ""),
        "n\n1\n"
    );
}

#[test]
fn the_owner_file_of_an_open_workbook_is_left_out() {
    let scratch = folder(&["k\nx\n"]);
    scratch.write("~$a.xlsx", b"\x03kim    \x03\0k\0i\0m\0");
    let ran = scratch.run(&words("./~$a.xlsx a.csv --sheets all -o -"), "");
    assert_eq!((ran.status, &*ran.stdout), (Some(0), "k\nx\n"));
    assert!(
        ran.stderr.starts_with("./~$a.xlsx: warning"),
        "{}",
        ran.stderr
    );
}

#[cfg(windows)]
#[test]
fn windows_expands_wildcards_among_the_files_and_nowhere_else() {
    let scratch = folder(&["k\n1\n", "k\n2\n"]);
    let args = words("*.CSV --file-column * -o -");
    assert_eq!(scratch.ok(&args, ""), "*,k\na.csv,1\nb.csv,2\n");
}

#[test]
fn repeated_and_missing_names_stack_only_in_the_same_order() {
    let scratch = folder(&[
        ",n,n,\nx,1,2,!\n",
        ",n,n\ny,3,4\n",
        "n,,n\n5,z,6\n",
        ",n,n,,\nw,7,8,,?\n",
    ]);
    assert_eq!(
        scratch.ok(&words("a.csv b.csv -o -"), ""),
        ",n,n,\nx,1,2,!\ny,3,4,\n"
    );
    scratch.refuses(
        &words("b.csv c.csv -o -"),
        "",
        &["c.csv", "several are named [n]"],
    );
    scratch.refuses(&words("b.csv d.csv -o -"), "", &["d.csv", "several"]);
}

#[test]
fn merges_stay_with_their_cells_when_columns_change_places() {
    let scratch = folder(&["p,q,r\n1,,2\n", "p,r,q\n3,,4\n"]);
    let stacked = scratch.table(&words("a.csv b.csv"), "MERGE A2:B2");
    scratch.write("both.csv", "p,q,r\n1,,2\n3,4,\n");
    assert_eq!(
        stacked,
        scratch.table(&["both.csv"], "MERGE A2:B2\nMERGE 3 1 3 3")
    );
}

#[test]
fn a_workbook_keeps_types_and_formats_as_one_input_alone_does() {
    let scratch = Scratch::new();
    scratch.write("11.xlsx", report::november());
    scratch.write("12.xlsx", report::december());
    scratch.ok(&["11.xlsx"], "tidy\nsave november");
    scratch.ok(&words("11.xlsx 12.xlsx --like november -o all.xlsx"), "");
    scratch.ok(&words("12.xlsx -c tidy -o one.xlsx"), "");
    let cells = |name: &str| {
        use calamine::Reader;
        let mut book = calamine::open_workbook_auto(scratch.path(name)).unwrap();
        let sheet = book.worksheet_range_at(0).unwrap().unwrap();
        sheet.rows().map(<[_]>::to_vec).collect::<Vec<_>>()
    };
    assert_eq!(cells("all.xlsx")[7..], cells("one.xlsx")[1..]);
    // The zip codes have their zeros from a format.
    let [all, one] = ["all.xlsx", "one.xlsx"].map(|name| scratch.ok(&[name, "-o", "-"], ""));
    assert!(all.ends_with(one.split_once('\n').unwrap().1), "{all}");
}

fn year() -> Vec<u8> {
    let mut book = Workbook::new();
    for (n, name) in ["3", "Feb", "1", "Empty", "Secret"].into_iter().enumerate() {
        let sheet = book
            .add_worksheet()
            .set_name(name)
            .unwrap()
            .set_hidden(name == "Secret");
        if name != "Empty" {
            sheet
                .write(0, 0, "qty")
                .unwrap()
                .write(1, 0, n as u32)
                .unwrap();
        }
    }
    book.save_to_buffer().unwrap()
}

#[test]
fn sheets_are_chosen_by_their_place_and_all_leaves_out_hidden_and_empty_ones() {
    let scratch = Scratch::new();
    scratch.write("y.xlsx", year());
    let run = |sheets| {
        scratch.run(
            &[
                "y.xlsx",
                "--sheets",
                sheets,
                "--sheet-column",
                "s",
                "-o",
                "-",
            ],
            "",
        )
    };
    let all = run("all");
    assert_eq!(all.stdout, "s,qty\n3,0\nFeb,1\n1,2\n");
    assert!(
        all.stderr.contains("\"Empty\": warning: it is empty"),
        "{}",
        all.stderr
    );
    assert!(
        all.stderr.contains("\"Secret\": warning: it is hidden"),
        "{}",
        all.stderr
    );
    assert_eq!(run("3:,1").stdout, "s,qty\n1,2\nSecret,4\n3,0\n");
    assert!(run("2:6").stderr.contains("y.xlsx: it has 5 sheets"));
    assert!(run("4").stderr.contains("nothing to stack"));
    assert_eq!(
        scratch.ok(&words("- --sheets 1:2 -o -"), year()),
        "qty\n0\n1\n"
    );
}

#[test]
fn sheets_are_chosen_by_name_too() {
    let (scratch, mut book) = (Scratch::new(), Workbook::new());
    for (n, name) in (1..).zip(["Jan", "Feb", "North, East", "2026", "North"]) {
        let sheet = book.add_worksheet().set_name(name).unwrap();
        sheet.write(0, 0, "n").unwrap().write(1, 0, n).unwrap();
    }
    scratch.write("y.xlsx", book.save_to_buffer().unwrap());
    let args = |sheets| ["y.xlsx", "--sheets", sheets, "-o", "-"];
    for (sheets, wanted) in [
        ("feb, Jan", "n21"),
        ("North, East,North,1", "n351"),
        ("Feb:2026", "n234"),
        ("2026:", "n45"),
    ] {
        assert_eq!(scratch.ok(&args(sheets), "").replace('\n', ""), wanted);
    }
    scratch.refuses(&args("Jan,Mar"), "", &["no sheet `Mar`", "2 \"Feb\""]);
    scratch.refuses(&args("Feb:Jan"), "", &["comes after"]);
}

#[test]
fn what_makes_no_sense_with_several_inputs_is_refused() {
    let scratch = folder(&["k\nx\n", "k\ny\n"]);
    for (line, word) in [
        ("a.csv b.csv", "-o"),
        ("bal 1,2,3 2", "cellog ball 1,2,3 2"),
        ("a.csv b.csv -o - --log l", "--log"),
        ("a.csv -o - --sheets 3:2", "2:11"),
        ("a.csv -o - --sheets all --sheet 1", "--sheet"),
    ] {
        let ran = scratch.run(&words(line), "");
        assert!(
            ran.status == Some(2) && ran.stderr.contains(word),
            "{line}: {}",
            ran.stderr
        );
    }
    scratch.refuses(
        &words("a.csv b.csv -o -"),
        "export each.csv",
        &["several inputs"],
    );
    scratch.refuses(
        &words("a.csv b.csv -o - --file-column K"),
        "",
        &["column [K] already"],
    );
    assert_eq!(scratch.files("."), ["a.csv", "b.csv", "sessions"]);
}

#[test]
fn delimited_text_may_pass_the_row_limit_and_a_workbook_may_not() {
    let scratch = folder(&["k\nx\n"; 2]);
    let script = "RESIZE 600000 1\nSET A600000 x";
    scratch.ok(&words("a.csv b.csv -o all.csv"), script);
    assert_eq!(scratch.text("all.csv").lines().count(), 1_199_999);
    scratch.refuses(
        &words("a.csv b.csv -o all.xlsx"),
        script,
        &["1,048,576", "csv"],
    );
}
