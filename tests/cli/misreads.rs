//! Files whose stored values are not what a spreadsheet or a browser shows, or not all of it.

use std::fs;

use serde_json::json;

use crate::looks::fods;
use crate::scratch::project;
use crate::workbook_files::*;
use crate::workbooks::with;

/// The table as CSV, and the warnings.
fn read(name: &str, bytes: impl Into<Vec<u8>>) -> (String, String) {
    let ran = with(name, bytes.into()).run(&[name], "export - --verbatim");
    assert_eq!(ran.status, Some(0), "{}", ran.stderr);
    (ran.stdout, ran.stderr)
}

#[test]
fn an_ods_cell_is_the_error_or_the_time_that_it_shows() {
    for (attributes, shown, wanted) in [
        (
            r#"formula="1/0" value-type="float" value="0""#,
            "#DIV/0!",
            "#DIV/0!",
        ),
        (
            r#"formula="NA()" value-type="string" string-value="""#,
            "#N/A",
            "#N/A",
        ),
        (r#"value-type="percentage" value="0""#, "#WERT!", "#WERT!"),
        (
            r#"formula="x" value-type="date" date-value="1899-12-30""#,
            "Err:502",
            "Err:502",
        ),
        (r#"formula="5" value-type="float" value="5""#, "###", "5"),
        (r#"formula="0" value-type="float" value="0""#, "#N0", "0"),
        (r#"formula="T(1)""#, "", ""),
        (
            r#"value-type="date" date-value="2026-11-17""#,
            "17.11.26 00:00",
            "2026-11-17T00:00:00",
        ),
        (
            r#"value-type="date" date-value="2026-11-17T00:00:00""#,
            "17.11.26",
            "2026-11-17",
        ),
        (r#"value-type="float" value="1234""#, "0.1234万", "1234"),
        (r#"value-type="float" value="0.05""#, "005/100", "0.05"),
    ] {
        let row = format!(
            "<table-row><table-cell {attributes}><p>{shown}</p></table-cell><table-cell><p>x</p></table-cell></table-row>"
        );
        assert_eq!(
            read("a.fods", fods("", &row)),
            (format!("{wanted},x\n"), String::new())
        );
    }
}

#[test]
fn a_page_that_excel_saved_has_its_whole_texts_and_its_real_numbers() {
    let page = r#"<html xmlns:x="urn:schemas-microsoft-com:office:excel"><style><!--
        td {mso-number-format:General} .day {mso-number-format:"Short Date"} .zip {mso-number-format:00000}
        .cost {mso-number-format:"\0022$\0022\#\,\#\#0\;\\\(0\\\)"} --></style><table>
        <col span=3><col width=0 style='display:none'>
        <tr><td colspan=2 style='mso-ignore:colspan'>A long title<td>Harbor Trad<span style='display:none'>ing</span><td>old
        <tr><td x:num="8801234567893">8.80123E+12<td x:num="1234567.5">#####<td x:num>12
        <tr><td class=day x:num="46343">11/17/2026<td class=zip x:num="8629">08629<td class=cost x:num="-5.25">(5)
        <tr><td class=elsewhere x:num="46343">Nov-26<td>####</table>"#;
    let scratch = with("a.xls", page.into());
    assert_eq!(
        scratch.table(&["a.xls", "--accept"], "DELETE COLS HIDDEN"),
        json!({"merges": [], "rows": [
            ["A long title", null, "Harbor Trading"],
            ["8801234567893", "1234567.5", "12"],
            ["2026-11-17", "08629", "-5.25"],
            ["Nov-26", "####", null],
        ]})
    );
    scratch.refuses(&["a.xls"], "", &["#### in B4"]);
}

#[test]
fn display_decides_the_line_breaks_of_a_page() {
    let page = "<style>.line {display: block} td div {display: inline-block}</style>
        <table><td><span class=line>12</span><span style='display:flex'>34</span><td><div>1</div><div>,200</div></table>";
    assert_eq!(read("a.html", page).0, "\"12\n34\",\"1,200\"\n");
}

#[test]
fn a_page_may_start_with_any_amount_that_is_no_table() {
    let filler = ".a, .b {color: red}\n".repeat(5000);
    for (start, end) in [
        ("<style>", "</style>"),
        ("<!--", "-->"),
        ("<script>", "</script>"),
    ] {
        let page = format!("{start}{filler}{end}<meta charset=latin1><table><td>caf#</table>");
        let bytes = page
            .bytes()
            .map(|byte| if byte == b'#' { 0xe9 } else { byte });
        assert_eq!(
            read("a.xls", bytes.collect::<Vec<u8>>()).0,
            "café\n",
            "{start}"
        );
    }
}

#[test]
fn a_number_is_an_early_date_a_duration_or_itself_as_its_format_says() {
    for (code, number, wanted) in [
        ("yyyy-mm-dd", "-18260", "1850-01-01"),
        ("yyyy-mm-dd hh:mm", "-1.25", "1899-12-28T18:00:00"),
        ("yyyy-mm-dd", "-900000", "-900000"),
        ("d\"d\" hh:mm", "1.5", "36:00:00"),
        ("0\\.0000\"万\"", "56", "56"),
        ("h:mm", "46343.375", "2026-11-17T09:00:00"),
        ("[h]:mm", "46343.375", "1112241:00:00"),
        ("0/100", "3", "3"),
        ("0_x0020__x0022_days_x0022_", "3", "3"),
        ("yyyy_x002D_mm", "46343", "2026-11-17"),
        ("_x0030_000", "7", "0007"),
    ] {
        let book = Xlsx {
            formats: vec![code],
            sheet: format!(r#"<sheetData><row><c s="1"><v>{number}</v></c></row></sheetData>"#),
            ..Xlsx::default()
        };
        assert_eq!(
            read("a.xlsx", book.bytes()).0,
            format!("{wanted}\n"),
            "{code}"
        );
    }
}

/// The files are one workbook in each cipher of the format. msoffcrypto-tool decrypts them too.
#[test]
fn an_xls_with_the_built_in_password_opens_and_one_with_another_does_not() {
    for name in [
        "xor.xls",
        "rc4.xls",
        "cryptoapi-40.xls",
        "cryptoapi-128.xls",
    ] {
        let mut bytes = fs::read(project().join("tests/fixtures/protected").join(name)).unwrap();
        assert_eq!(read(name, bytes.clone()).0, "tea,3.5\n", "{name}");
        // The password record follows the first, and ends in the check of the password.
        let record = 512 + 20;
        let end = record + 4 + usize::from(bytes[record + 2]);
        bytes[end - 1] ^= 1;
        with(name, bytes).refuses(&[name], "", &["password-protected"]);
    }
}

#[test]
fn an_exported_column_is_wide_enough_for_its_format_and_for_its_last_number() {
    let mut rows =
        r#"<row><c s="1"><v>46281</v></c><c s="2"><v>5</v></c><c s="3"><v>1</v></c></row>"#
            .to_owned();
    rows += r#"<row r="5000"><c r="C5000" s="3"><v>-123456789012</v></c></row>"#;
    let book = Xlsx {
        formats: vec!["dddd, mmmm d, yyyy", "0.000000\" kilograms\"", "#,##0.00"],
        sheet: format!("<sheetData>{rows}</sheetData>"),
        ..Xlsx::default()
    };
    let scratch = with("a.xlsx", book.bytes());
    scratch.ok(&["a.xlsx", "-o", "b.xlsx"], "");
    let sheet = part(&scratch.read("b.xlsx"), "xl/worksheets/sheet1.xml");
    let widths = sheet.split(" width=\"").skip(1);
    let widths: Vec<usize> = widths
        .map(|rest| rest.split('.').next().unwrap().parse().unwrap())
        .collect();
    let shown = [
        "Wednesday, September 16, 2026",
        "5.000000 kilograms",
        "-123,456,789,012.00",
    ];
    assert_eq!(widths.len(), shown.len());
    for (width, shown) in widths.into_iter().zip(shown) {
        assert!(
            (shown.len()..shown.len() + 8).contains(&width),
            "{shown}: {width}"
        );
    }
}

#[test]
fn the_hint_for_other_text_than_utf_8_goes_by_language() {
    let scratch = with("a.csv", b"\xa3\xf3d\x9f\n".into());
    scratch.refuses(&["a.csv"], "", &["windows-1250 for Polish"]);
    assert_eq!(
        scratch.ok(&["a.csv", "--encoding", "windows-1250"], "PRINT A1"),
        "Łódź\n"
    );
}

#[test]
fn a_code_fence_around_delimited_text_is_no_row() {
    for text in ["```csv\na,b\n1,2\n```\n", "```\r\na|b\r\n1|2\r\n```"] {
        assert_eq!(read("a.csv", text), ("a,b\n1,2\n".into(), String::new()));
    }
}

#[test]
fn an_ods_date_that_is_shown_as_a_time_of_day_is_a_date() {
    for (overflow, wanted) in [
        ("true", "2026-11-17T09:00:00\n"),
        ("false", "1112241:00:00\n"),
    ] {
        let styles = format!(
            r#"<time-style name="t" truncate-on-overflow="{overflow}"><hours/><text>:</text><minutes/></time-style>
            <style name="in" family="table-cell" data-style-name="t"/>"#
        );
        let row = r#"<table-row><table-cell style-name="in" value-type="time" time-value="PT1112241H"/></table-row>"#;
        assert_eq!(read("a.fods", fods(&styles, row)).0, wanted);
    }
}

#[test]
fn lowered_and_struck_out_digits_of_a_workbook_stay_apart() {
    let book = Xlsx {
        texts: r#"<si><r><rPr><strike/></rPr><t>20</t></r><r><t>15</t></r></si>
            <si><r><t>10</t></r><r><rPr><vertAlign val="subscript"/></rPr><t>2</t></r></si>"#
            .into(),
        sheet: r#"<sheetData><row><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row></sheetData>"#
            .into(),
        ..Xlsx::default()
    };
    assert_eq!(read("a.xlsx", book.bytes()).0, "20 15,10₂\n");
}

/// They are encrypted as Excel 2007, 2010 and 2013 do it. msoffcrypto-tool decrypts them too.
#[test]
fn an_xlsx_with_the_built_in_password_opens_and_one_with_another_does_not() {
    let bytes = |name| fs::read(project().join("tests/fixtures/protected").join(name)).unwrap();
    for name in ["standard.xlsx", "agile-sha1.xlsx", "agile-sha512.xlsx"] {
        assert_eq!(read(name, bytes(name)).0, "tea,3.5\n", "{name}");
    }
    with("a.xlsx", bytes("own-password.xlsx")).refuses(&["a.xlsx"], "", &["password-protected"]);
}
