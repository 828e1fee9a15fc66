//! A workbook's other sheets: listing them, reading another, and not losing them to an export.

use rust_xlsxwriter::{Formula, Workbook};

use crate::scratch::Scratch;

/// `year.xlsx`, whose sheet "Feb" has `feb` in A2.
fn write_year(scratch: &Scratch, feb: u32) {
    let mut book = Workbook::new();
    let cover = book.add_worksheet().set_name("Cover").unwrap();
    cover.write(0, 0, " ").unwrap();
    cover.write(2, 0, "later").unwrap();
    cover.write(1, 1, "Sales in\n2026").unwrap();
    book.add_worksheet().set_name("Blank").unwrap();
    for (name, qty) in [("Jan", 1), ("Feb", feb)] {
        let sheet = book.add_worksheet().set_name(name).unwrap();
        sheet.write(0, 0, "qty").unwrap().write(1, 0, qty).unwrap();
        let sum = Formula::new("=SUM(A2)").set_result(qty.to_string());
        sheet.write(2, 0, sum).unwrap().set_hidden(name == "Jan");
    }
    scratch.write("year.xlsx", book.save_to_buffer().unwrap());
}

#[test]
fn sheets_lists_the_number_name_size_and_first_text_of_each() {
    let scratch = Scratch::new();
    write_year(&scratch, 2);
    let listed = r#"1  Cover         3 rows, 2 columns  "Sales in 2026"
2  Blank         empty
3  Jan (hidden)  3 rows, 1 column   "qty"
4  Feb           3 rows, 1 column   "qty"
"#;
    assert_eq!(scratch.ok(&["year.xlsx"], "sheets"), listed);
    assert_eq!(scratch.ok(&[], "sheets year.xlsx"), listed);
    scratch.write("a.csv", "x;y\n");
    assert_eq!(
        scratch.ok(&["a.csv"], "sheets"),
        "1  a.csv  1 row, 2 columns  \"x\"\n"
    );
    scratch.refuses(&[], "sheets", &["has not imported a file"]);
}

#[test]
fn import_with_no_path_reads_the_same_file_as_an_ordinary_step() {
    let scratch = Scratch::new();
    write_year(&scratch, 2);
    let script = "import --sheet feb\nPRINT A2\nundo 2\nimport --sheet 3\nPRINT A2\nsave s";
    assert_eq!(scratch.ok(&["year.xlsx"], script), "2\n1\n");
    assert!(
        scratch
            .ok(&["s"], "history")
            .contains("import year.xlsx --sheet 3")
    );

    write_year(&scratch, 7);
    let ran = scratch.run(&["s"], "import --sheet Feb\nPRINT A2");
    assert_eq!(ran.stdout, "7\n");
    assert!(
        ran.stderr.contains("year.xlsx has changed"),
        "{}",
        ran.stderr
    );

    scratch.write("a.csv", "1,5\n");
    assert_eq!(
        scratch.ok(&["a.csv"], "import --delimiter ;\nPRINT A1"),
        "1,5\n"
    );
    scratch.refuses(&["s"], "import --sheet May", &["no sheet `May`", "Feb"]);
    scratch.refuses(&["s"], "import", &["needs a path"]);
    scratch.refuses(&[], "import --sheet 2", &["has not imported a file"]);
    scratch.refuses(
        &["-", "-c", "import --sheet 1"],
        "a,b\n",
        &["standard input"],
    );
}

#[test]
fn an_export_over_the_imported_workbook_names_the_sheets_and_formulas_that_go() {
    let scratch = Scratch::new();
    write_year(&scratch, 2);
    let lost =
        r#"the sheets "Cover", "Blank", "Jan", and 2 formulas (the first is in A3 of "Jan")"#;
    let args = ["year.xlsx", "--sheet", "Feb"];
    scratch.refuses(&args, "export year.xlsx", &[lost, "--force"]);
    let ran = scratch.run(&args, "export year.xlsx --force");
    assert!(ran.stderr.contains(lost), "{}", ran.stderr);
    scratch.refuses(
        &["year.xlsx"],
        "export year.xlsx",
        &["only values and merges"],
    );
}
