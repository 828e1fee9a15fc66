use calamine::{Data, Reader};
use rust_xlsxwriter::{Format, Workbook};

use crate::scratch::Scratch;

const CODES: &str = "Name,Code,Zone\nKorea,KR,Asia\nFrance, FR,\nNowhere,,x\nKorea ,KR,Asia\n";

fn folder() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("in.csv", "code,n\nFR,1\nJP,2\nKR ,3\n,4\n");
    scratch.write("codes.csv", CODES);
    scratch
}

fn csv(scratch: &Scratch, start: &[&str], script: &str) -> String {
    scratch
        .ok(start, format!("{script}\nexport -"))
        .replace("\r\n", "\n")
}

#[test]
fn it_adds_the_columns_of_the_row_with_that_key() {
    let scratch = folder();
    for (line, wanted) in [
        (
            "LOOKUP [code] codes.csv",
            "code,n,Name,Zone\nFR,1,France,\nJP,2,,\nKR ,3,Korea,Asia\n,4,,\n",
        ),
        (
            "LOOKUP A codes.csv --take [Zone] --take name",
            "code,n,Zone,Name\nFR,1,,France\nJP,2,,\nKR ,3,Asia,Korea\n,4,,\n",
        ),
        (
            "PUT A1 c\nPUT A2 Korea\nKEEP ROWS 1:2\nLOOKUP [c] codes.csv",
            "c,n,Code,Zone\nKorea,1,KR,Asia\n",
        ),
        (
            "PUT A2 Asia\nKEEP ROWS 1:2\nLOOKUP A codes.csv --key Zone --take Name",
            "code,n,Name\nAsia,1,Korea\n",
        ),
    ] {
        assert_eq!(csv(&scratch, &["in.csv"], line), wanted, "{line}");
    }
    let warning = scratch.run(&["in.csv"], "LOOKUP A codes.csv").stderr;
    assert!(warning.contains(r#"no "JP" under [Code]"#), "{warning}");
}

#[test]
fn a_file_that_leaves_a_doubt_is_refused() {
    let scratch = folder();
    for (file, options, cause) in [
        (
            "code,x\nKR,1\nKR ,2\n",
            "",
            r#""KR" is there twice, with B2 "1" and B3 "2""#,
        ),
        ("code,N\nKR,1\n", "", "already has a column [N]"),
        ("code,x,x\nKR,1,2\n", "", "two of the new columns"),
        ("code\nKR\n", "", "nothing to take"),
        (
            "Country codes\ncode,x\nKR,1\n",
            "",
            r#"has only "Country codes""#,
        ),
        (CODES, "--take Zome", "did you mean [Zone]?"),
        (CODES, "--key Id", "other.csv: no column is named [Id]"),
    ] {
        scratch.write("other.csv", file);
        scratch.refuses(
            &["in.csv"],
            format!("LOOKUP A other.csv {options}"),
            &[cause],
        );
    }
    scratch.refuses(&["in.csv"], "LOOKUP A gone.csv", &["gone.csv"]);
    scratch.refuses(
        &["in.csv"],
        "LOOKUP A codes.csv\nexport codes.csv",
        &["--force"],
    );
}

#[test]
fn the_step_outlives_the_file_and_a_recipe_reads_it_again() {
    let scratch = folder();
    let script =
        "KEEP ROWS 1:2\nSET B2 5\nLOOKUP A codes.csv --take Name\nsave s\nrevert 3\nsave t";
    scratch.ok(&["in.csv"], format!("{script}\nrecipe r.txt"));
    scratch.write("codes.csv", "Code;Name\nFR;Frankreich\n");
    let newer = "code,n,Name\nFR,1,Frankreich\n";
    assert_eq!(csv(&scratch, &["in.csv"], "source r.txt"), newer);
    assert_eq!(csv(&scratch, &["in.csv", "--like", "t"], ""), newer);

    std::fs::remove_file(scratch.path("codes.csv")).unwrap();
    assert_eq!(
        csv(&scratch, &["s"], "revert 3"),
        "code,n,Name\nFR,1,France\n"
    );
    let picked = csv(&scratch, &["s"], "goto 3\nSET B2 7\npick 4\nsave u");
    assert_eq!(csv(&scratch, &["u"], ""), picked);
}

#[test]
fn a_workbooks_values_keep_their_types() {
    let scratch = folder();
    let mut book = Workbook::new();
    book.add_worksheet().write(0, 0, "cover").unwrap();
    let sheet = book.add_worksheet().set_name("Rates").unwrap();
    sheet.write_row(0, 0, ["code", "since", "zip"]).unwrap();
    sheet.write_row(1, 0, ["FR", "", "75001"]).unwrap();
    let date = Format::new().set_num_format("yyyy-mm-dd");
    sheet.write_with_format(1, 1, 46_083, &date).unwrap();
    book.save(scratch.path("rates.xlsx")).unwrap();
    scratch.ok(&["in.csv"], "LOOKUP A rates.xlsx --sheet Rates\nsave s");
    scratch.ok(&["s", "-o", "out.xlsx"], "");
    let mut book = calamine::open_workbook_auto(scratch.path("out.xlsx")).unwrap();
    let cells = book.worksheet_range_at(0).unwrap().unwrap();
    assert!(matches!(cells[(1, 2)], Data::DateTime(_)));
    assert_eq!(cells[(1, 3)], Data::String("75001".into()));
}
