//! The types and names of columns in Parquet, SQLite and xlsx.

use std::fs::File;
use std::io::Read;

use calamine::{Data, Reader, Xlsx};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;

use super::{database, select, with_files, words};
use crate::scratch::Scratch;

const TABLE: &str = "Zip,Qty,Price,Day,\"a \"\"b\"\"); --\",,Id,None\n\
                     007,3,2.5,2026-03-02,x,,123456789012345678901\n\
                     120,,10,1969-12-31,,,1\n";

fn parquet(scratch: &Scratch, name: &str) -> Vec<Vec<(String, Field)>> {
    let reader = SerializedFileReader::new(File::open(scratch.path(name)).unwrap()).unwrap();
    let rows = reader.get_row_iter(None).unwrap();
    rows.map(|row| row.unwrap().into_columns()).collect()
}

#[test]
fn parquet_has_a_type_for_each_column_that_loses_nothing_by_it() {
    use Field::{Date, Double, Long, Null};
    let scratch = with_files(&[("a.csv", TABLE)]);
    scratch.ok(&words("a.csv -o a.parquet"), "");
    let rows = parquet(&scratch, "a.parquet");
    let names: Vec<&str> = rows[0].iter().map(|(name, _)| name.as_str()).collect();
    assert_eq!(
        names,
        ["Zip", "Qty", "Price", "Day", "a \"b\"); --", "Id", "None"]
    );
    let values = |row: usize| Vec::from_iter(rows[row].iter().map(|(_, value)| value.clone()));
    let text = |text: &str| Field::Str(text.into());
    let id = text("123456789012345678901");
    assert_eq!(
        values(0),
        [
            text("007"),
            Long(3),
            Double(2.5),
            Date(20_514),
            text("x"),
            id,
            Null
        ]
    );
    assert_eq!(
        values(1),
        [
            text("120"),
            Null,
            Double(10.0),
            Date(-1),
            Null,
            text("1"),
            Null
        ]
    );
}

#[test]
fn sqlite_has_the_same_types_and_takes_any_name_as_a_name() {
    let scratch = with_files(&[("a.csv", TABLE)]);
    let name = "x\"; DROP TABLE a; --";
    scratch.ok(&words("a.csv -o a.db"), "");
    scratch.ok(&["a.csv", "-o", "a.db", "--into", name], "");
    let base = database(&scratch, "a.db");
    let wanted = [
        "'007',3,2.5,'2026-03-02','x','123456789012345678901',",
        "'120',,10.0,'1969-12-31',,'1',",
    ];
    assert_eq!(select(&base, "SELECT * FROM a"), wanted);
    assert_eq!(
        select(&base, r#"SELECT * FROM "x""; DROP TABLE a; --""#),
        wanted
    );
    let types = select(&base, "SELECT type FROM pragma_table_info('a')").join(" ");
    assert_eq!(types, "'TEXT' 'INTEGER' 'REAL' 'DATE' 'TEXT' 'TEXT' ''");
}

#[test]
fn a_column_without_a_name_of_its_own_is_refused() {
    for (script, cause) in [
        ("PUT A1 a EMPTY b\nPUT A2 1 2 3", "B1 is empty"),
        ("PUT A1 Qty b QTY", "A1 and C1"),
        ("PUT A1 \"a\\u{0}b\"", "NUL"),
        ("SET A1 EMPTY", "no columns"),
    ] {
        let scratch = Scratch::new();
        for output in ["a.parquet", "a.db"] {
            scratch.refuses(&["-o", output], script, &[cause]);
        }
        assert_eq!(scratch.files(""), ["sessions"]);
    }
}

#[test]
fn a_stack_has_the_types_of_all_its_inputs() {
    let scratch = with_files(&[
        ("a.csv", "k,n\n1,1\n"),
        ("b.csv", "n,day,k\n2.5,2026-01-31,02\n"),
    ]);
    scratch.ok(&words("a.csv b.csv --union -o all.db"), "");
    let rows = select(&database(&scratch, "all.db"), r#"SELECT * FROM "all""#);
    assert_eq!(rows, ["'1',1.0,", "'02',2.5,'2026-01-31'"]);
    scratch.ok(&words("a.csv b.csv --union -o all.parquet"), "");
    let first = parquet(&scratch, "all.parquet")
        .remove(0)
        .into_iter()
        .map(|it| it.1);
    assert!(first.eq([Field::Str("1".into()), Field::Double(1.0), Field::Null]));
}

#[test]
fn a_stack_may_have_more_rows_than_a_table() {
    let rows = |last: &str| format!("n\n{}{last}\n", "1\n".repeat(530_000));
    let scratch = with_files(&[("a.csv", &rows("2")), ("b.csv", &rows("2.5"))]);
    scratch.ok(&words("a.csv b.csv -o all.parquet"), "");
    let file = File::open(scratch.path("all.parquet")).unwrap();
    let reader = SerializedFileReader::new(file).unwrap();
    assert_eq!(reader.metadata().file_metadata().num_rows(), 1_060_002);
    let last = reader.get_row_group(reader.num_row_groups() - 1).unwrap();
    let row = last.get_row_iter(None).unwrap().last().unwrap().unwrap();
    assert_eq!(row.into_columns()[0].1, Field::Double(2.5));
}

#[test]
fn a_plain_table_in_xlsx_has_a_bold_frozen_header_with_a_filter() {
    let scratch = with_files(&[("a.csv", "Shop,Qty\nQuay,3\nPark,5\n")]);
    let sheet = |script: &str| {
        // The second run shows that cellog knows the workbook for its own.
        for _ in 0..2 {
            scratch.ok(&words("a.csv -o a.xlsx"), script);
        }
        let mut archive =
            zip::ZipArchive::new(File::open(scratch.path("a.xlsx")).unwrap()).unwrap();
        let (mut part, mut xml) = (
            archive.by_name("xl/worksheets/sheet1.xml").unwrap(),
            String::new(),
        );
        part.read_to_string(&mut xml).unwrap();
        xml
    };
    let plain = sheet("COMPUTE [Month] = \"2026-03-01\"");
    assert!(plain.contains(r#"<autoFilter ref="A1:C3"/>"#) && plain.contains("frozen"));
    let bold = scratch.table(&["a.xlsx"], "KEEP ROWS WHERE A IS BOLD");
    assert_eq!(bold["rows"], serde_json::json!([["Shop", "Qty", "Month"]]));
    let mut book: Xlsx<_> = calamine::open_workbook(scratch.path("a.xlsx")).unwrap();
    let cells = book.worksheet_range("Sheet1").unwrap();
    assert!(matches!(&cells[(1, 2)], Data::DateTime(day) if day.as_f64() == 46_082.0));

    for script in ["SET B1 EMPTY", "MERGE A2:A3"] {
        let other = sheet(script);
        assert!(
            !other.contains("autoFilter") && !other.contains("frozen"),
            "{script}"
        );
    }
}
