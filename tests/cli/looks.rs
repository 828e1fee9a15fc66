//! The look of a cell: reading it from each kind of file, keeping it, testing it and drawing it.

use rust_xlsxwriter::{Color, Format, FormatScript, Workbook, Worksheet};
use serde_json::json;

use crate::scratch::Scratch;
use crate::workbook_files::*;
use crate::workbooks::with;

fn workbook(fill: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let mut book = Workbook::new();
    fill(book.add_worksheet());
    book.save_to_buffer().unwrap()
}

fn write_marked(sheet: &mut Worksheet, (row, col): (u32, u16), text: &str, mark: &str) {
    let raised = Format::new().set_font_script(FormatScript::Superscript);
    let runs = [(&Format::new(), text), (&raised, mark)];
    sheet.write_rich_string(row, col, &runs).unwrap();
}

/// Each `fruit_*` is this sheet. Row 6 is hidden.
///
/// ```text
/// Item
/// Fruit      bold
///   Pear¹    indented by 2, with a raised 1
/// 640²       with a raised 2
/// Quince     italic, struck out, and on yellow
/// Old
/// ```
fn fruit_xlsx() -> Vec<u8> {
    workbook(|sheet| {
        let raised = Format::new().set_font_script(FormatScript::Superscript);
        let quince = Format::new().set_italic().set_font_strikethrough();
        sheet
            .write_column(0, 0, ["Item", "", "", "", "", "Old"])
            .and_then(|sheet| sheet.write_with_format(1, 0, "Fruit", &Format::new().set_bold()))
            .and_then(|sheet| {
                let runs = [(&Format::new(), "Pear"), (&raised, "1")];
                sheet.write_rich_string_with_format(2, 0, &runs, &Format::new().set_indent(2))
            })
            .and_then(|sheet| {
                sheet.write_with_format(4, 0, "Quince", &quince.set_background_color("#FFFF00"))
            })
            .and_then(|sheet| sheet.set_row_hidden(5))
            .unwrap();
        write_marked(sheet, (3, 0), "640", "2");
    })
}

fn fruit_xls() -> Vec<u8> {
    let font = |flags, weight, script| biff(0x0031, &[&words(&[200, flags, 0, weight, script])]);
    let style = |font, indent, pattern: u16| {
        biff(
            0x00e0,
            &[&words(&[font, 0, 0, 0, indent, 0, 0, 0, pattern << 10, 8])],
        )
    };
    // The fifth font has the number 5.
    let marked = |text: &str| {
        let length = text.len() as u16;
        [
            &words(&[length]),
            &[8, 1, 0][..],
            text.as_bytes(),
            &words(&[length - 1, 5]),
        ]
        .concat()
    };
    let shared = [
        [
            font(0, 400, 0),
            font(0, 700, 0),
            font(2 | 8, 400, 0),
            font(0, 400, 0),
            font(0, 400, 1),
        ]
        .concat(),
        [
            style(0, 0, 0),
            style(1, 0, 0),
            style(0, 2, 0),
            style(2, 0, 1),
        ]
        .concat(),
        biff(0x0092, &[&words(&[1]), &[255, 255, 0, 0]]),
        biff(0x00fc, &[&longs(&[1, 1]), &marked("Pear1")]),
    ];
    let text = |row, style, text: &str| {
        biff(
            0x0204,
            &[
                &words(&[row, 0, style, text.len() as u16]),
                &[0],
                text.as_bytes(),
            ],
        )
    };
    // The cells are not in the order of their rows.
    let sheet = [
        biff(0x0208, &[&words(&[5, 0, 1, 255, 0, 0, 0x20, 0])]),
        text(4, 3, "Quince"),
        text(0, 0, "Item"),
        text(1, 1, "Fruit"),
        biff(0x00fd, &[&words(&[2, 0, 2]), &longs(&[0])]),
        biff(
            0x00d6,
            &[&words(&[3, 0, 0, 4]), b"\x006402", &words(&[1, 3, 5])],
        ),
        text(5, 0, "Old"),
    ];
    biff_book(0x0600, &shared.concat(), &sheet.concat())
}

fn fruit_xlsb() -> Vec<u8> {
    let font = |flags, weight, script| xlsb_record(43, &[&words(&[200, flags, weight, script])]);
    let fill = |pattern| xlsb_record(45, &[&longs(&[pattern]), &[5, 0, 0, 0, 255, 255, 0, 255]]);
    let style = |font, fill, indent: u16| {
        xlsb_record(47, &[&words(&[0, 0, font, fill, 0, indent << 8, 0, 0])])
    };
    let styles = [
        [
            font(0, 400, 0),
            font(0, 700, 0),
            font(2 | 8, 400, 0),
            font(0, 400, 1),
        ]
        .concat(),
        [fill(0), fill(1)].concat(),
        [
            style(0, 0, 0),
            style(1, 0, 0),
            style(0, 0, 2),
            style(2, 1, 0),
        ]
        .concat(),
    ];
    let mut sheet = Vec::new();
    let cells = [
        ("Item", 0),
        ("Fruit", 1),
        ("Pear1", 2),
        ("6402", 0),
        ("Quince", 3),
        ("Old", 0),
    ];
    for (row, (text, style)) in (0..).zip(cells) {
        let flags = if row == 5 { 0x10 } else { 0 };
        sheet.extend(xlsb_record(0, &[&longs(&[row, 0]), &[0, 1, 0, flags]]));
        let has_mark = u8::from(text.ends_with(['1', '2']));
        let run = [longs(&[1]), words(&[text.len() as u16 - 1, 3])].concat();
        sheet.extend(xlsb_record(
            62,
            &[&longs(&[0, style]), &[has_mark], &xlsb_text(text), &run],
        ));
    }
    xlsb_book(&styles.concat(), &sheet)
}

const FRUIT_XML: &str = r##"<Workbook><Styles><Style ss:ID="b"><Font ss:Bold="1"/></Style>
<Style ss:ID="in"><Alignment ss:Indent="2"/></Style>
<Style ss:ID="y"><Interior ss:Color="#FFFF00" ss:Pattern="Solid"/></Style>
<Style ss:ID="q" ss:Parent="y"><Font ss:Italic="1" ss:StrikeThrough="1"/><NumberFormat/></Style></Styles>
<Worksheet ss:Name="One"><Table><Row><Cell><Data ss:Type="String">Item</Data></Cell></Row>
<Row ss:StyleID="b"><Cell><Data ss:Type="String">Fruit</Data></Cell></Row>
<Row><Cell ss:StyleID="in"><Data ss:Type="String"><Font>Pear</Font><Sup><Font>1</Font></Sup></Data></Cell></Row>
<Row><Cell><Data ss:Type="String">640<Sup>2</Sup></Data></Cell></Row>
<Row><Cell ss:StyleID="q"><Data ss:Type="String">Quince</Data></Cell></Row>
<Row ss:Hidden="1"><Cell><Data ss:Type="String">Old</Data></Cell></Row></Table></Worksheet></Workbook>"##;

/// A flat ods file with these styles and this one sheet.
pub(crate) fn fods(styles: &str, sheet: &str) -> Vec<u8> {
    format!(
        r#"<office:document xmlns:office="opendocument"><office:styles>{styles}</office:styles><office:body>
        <office:spreadsheet><table:table table:name="One">{sheet}</table:table></office:spreadsheet></office:body></office:document>"#
    )
    .into()
}

fn fruit_ods() -> Vec<u8> {
    let styles = r##"<style name="b" family="table-cell"><text-properties font-weight="bold"/></style>
        <style name="in" family="table-cell"><paragraph-properties margin-left="0.706cm"/></style>
        <style name="y" family="table-cell"><table-cell-properties background-color="#ffff00"/></style>
        <style name="q" family="table-cell" parent-style-name="y"><text-properties font-style="italic" text-line-through-style="solid"/></style>
        <style name="Default" family="table-cell"/>
        <style name="up" family="text"><text-properties text-position="33% 58%"/></style>"##;
    let sheet = r#"<table-column default-cell-style-name="b"/>
        <table-row><table-cell style-name="Default"><p>Item</p></table-cell></table-row>
        <table-row><table-cell><p>Fruit</p></table-cell></table-row>
        <table-row><table-cell style-name="in"><p>Pear<span style-name="up">1</span></p></table-cell></table-row>
        <table-row><table-cell style-name="Default"><p>640<span style-name="up">2</span></p></table-cell></table-row>
        <table-row default-cell-style-name="q"><table-cell><p>Quince</p></table-cell></table-row>
        <table-row visibility="collapse"><table-cell style-name="Default"><p>Old</p></table-cell></table-row>"#;
    fods(styles, sheet)
}

const FRUIT_PAGE: &str =
    "<style>td {padding: 4px 8px; font-weight: normal} tr.sum > td {font-weight: 700}
    .in {padding-left: 1em} td.in {padding-left: 40px} td:hover {font-weight: bold}</style>
    <table><tr><td>Item<tr class=sum><td>Fruit<tr><td class=in>Pear<sup><a>1</a></sup>
    <tr><td><b>6</b>40<span style='vertical-align: super'>2</span>
    <tr bgcolor=yellow><td> <em><del>Quince</del></em> <tr hidden><td>Old</table>";

/// The values of column A below the header, after a script.
fn labels(scratch: &Scratch, file: &str, script: &str) -> Vec<String> {
    let printed = scratch.ok(&[file], format!("{script}\nKEEP COLS A\nexport -"));
    printed.lines().skip(1).map(String::from).collect()
}

#[test]
fn every_kind_of_file_gives_the_same_look_and_the_session_keeps_it() {
    for (name, bytes) in [
        ("a.xlsx", fruit_xlsx()),
        ("a.xls", fruit_xls()),
        ("a.xlsb", fruit_xlsb()),
        ("a.xml", FRUIT_XML.into()),
        ("a.fods", fruit_ods()),
        ("a.html", FRUIT_PAGE.into()),
    ] {
        let scratch = with(name, bytes);
        let warnings = scratch.run(&[name], "save s").stderr;
        for words in ["struck-out text came along (A5)", "1 hidden row (6)"] {
            assert!(warnings.contains(words), "{name}: {warnings}");
        }
        std::fs::remove_file(scratch.path(name)).unwrap();
        for (test, wanted) in [
            ("BOLD", &["Fruit"][..]),
            ("ITALIC", &["Quince"]),
            ("STRUCK", &["Quince"]),
            ("FILLED", &["Quince"]),
            ("NOT INDENTED", &["Fruit", "640²", "Quince", "Old"]),
        ] {
            let script = format!("KEEP ROWS WHERE [Item] IS {test}");
            assert_eq!(labels(&scratch, "s", &script), wanted, "{name} {test}");
        }
        let script = "DELETE ROWS HIDDEN\nTRIM --marks\nCOMPUTE [Item] = [Item] & INDENT([Item]) & FILL([Item])";
        let wanted = ["Fruit0", "Pear2", "6400", "Quince0#FFFF00"];
        assert_eq!(labels(&scratch, "s", script), wanted, "{name}");
    }
}

#[test]
fn the_look_stays_with_its_cell_and_no_new_cell_has_one() {
    let scratch = with("a.xlsx", fruit_xlsx());
    let bold = |script: &str| {
        labels(
            &scratch,
            "a.xlsx",
            &format!("{script}\nKEEP ROWS WHERE [Item] IS BOLD"),
        )
    };
    assert_eq!(
        bold("INSERT ROW 2\nSET A2 New\nSORT [Item] DESC\nUPDATE Fruit Food"),
        ["Food"]
    );
    assert_eq!(
        bold("COPY A2 A3\nDELETE ROW 4\nINSERT COL A\nDELETE COL A"),
        ["Fruit"]
    );
    assert_eq!(bold("DELETE ROW 2\nrevert 2"), ["Fruit"]);
    assert_eq!(bold("SET A2 EMPTY"), [""; 0]);
    for script in ["UNPIVOT A AS key Item", "INSERT ROW 3\nCOPY A2 A3"] {
        let script = format!("{script}\nKEEP ROWS WHERE [Item] IS BOLD");
        scratch.refuses(&["a.xlsx"], script, &["has no look for IS BOLD"]);
    }
    let turned =
        "TRANSPOSE\nDELETE COLS HIDDEN\nDELETE COLS WHERE 1 IS ITALIC\nTRIM --marks\nexport -";
    assert_eq!(scratch.ok(&["a.xlsx"], turned), "Item,Fruit,Pear,640\n");
    scratch.ok(
        &["a.xlsx"],
        "EXPECT A2 IS BOLD\nHEADER 2\nEXPECT A2 IS NOT BOLD\nundo 2\nEXPECT A2 IS BOLD",
    );
}

#[test]
fn marks_go_after_other_edits_and_never_from_a_cell_that_had_none() {
    let scratch = with(
        "a.xlsx",
        workbook(|sheet| {
            sheet.write_row(0, 0, ["Item", "Code"]).unwrap();
            write_marked(sheet, (1, 0), "  ..Wild   pear ", "3, 4 ");
            sheet.merge_range(2, 0, 3, 0, "", &Format::new()).unwrap();
            write_marked(sheet, (2, 0), "Plum", "a");
            write_marked(sheet, (4, 0), "40 m", "2");
            sheet.write_column(5, 0, ["Fig *", "*"]).unwrap();
            sheet.write(1, 1, "Pluma").unwrap();
        }),
    );
    let script =
        "TRIM\nSUB ^[.]+ EMPTY\nUNMERGE A:A fill\nTRIM [Item] --marks\nTRIM [Item] --marks";
    let wanted = ["Wild pear", "Plum", "Plum", "40 m2", "Fig", "*"];
    assert_eq!(labels(&scratch, "a.xlsx", script), wanted);
    let ran = scratch.run(
        &["a.xlsx"],
        "SET A2 \"Grade 3, 4\"\nTRIM --marks\nPRINT A2\nPRINT B2\nblame A3",
    );
    assert!(
        ran.stdout.starts_with("Grade 3, 4\nPluma\n"),
        "{}",
        ran.stdout
    );
    assert!(ran.stdout.contains("TRIM --marks"), "{}", ran.stdout);
    scratch.refuses(&["a.xlsx"], "COPY A2 B5\nTRIM --marks", &["B5 is a copy"]);
}

#[test]
fn fills_come_from_themes_and_from_whole_lines_and_white_is_none() {
    let fill = |colour: Color| Format::new().set_background_color(colour);
    let scratch = with(
        "a.xlsx",
        workbook(|sheet| {
            sheet.write_row(0, 0, ["a", "b", "c"]).unwrap();
            sheet
                .write_column(1, 0, ["white", "theme", "row", "none"])
                .unwrap();
            sheet
                .write_with_format(1, 1, 1, &fill(Color::White))
                .unwrap();
            sheet
                .write_with_format(2, 1, 2, &fill(Color::Theme(4, 1)))
                .unwrap();
            sheet.set_row_format(3, &fill(Color::Red)).unwrap();
        }),
    );
    assert_eq!(
        labels(&scratch, "a.xlsx", "KEEP ROWS WHERE [b] IS FILLED"),
        ["theme", "row"]
    );
    let fills = labels(
        &scratch,
        "a.xlsx",
        "COMPUTE [a] = FILL([b])\nDELETE ROWS 2,5",
    );
    assert_eq!(fills, ["#DCE6F2", "#FF0000"]);
}

#[test]
fn a_table_with_no_look_says_so_and_is_stored_as_older_releases_store_it() {
    let scratch = with("a.xlsx", xlsx(r#"<row><c><v>1</v></c></row>"#, &[]));
    scratch.ok(&["a.xlsx"], "save plain.cellog");
    assert!(
        !scratch
            .read("plain.cellog")
            .windows(6)
            .any(|name| name == b"styled")
    );
    scratch.write("a.csv", "Item\n  Pear\n2026-11-17\n");
    for (script, left, is_refused) in [
        ("DELETE ROWS WHERE [Item] IS NOT BOLD", "", true),
        (
            "DELETE ROWS WHERE [Item] IS INDENTED",
            "Item\n2026-11-17\n",
            false,
        ),
        ("DELETE ROWS HIDDEN", "", true),
        (
            "DELETE ROWS WHERE [Item] is not date",
            "Item\n2026-11-17\n",
            false,
        ),
        (
            "DELETE ROWS WHERE [Item] IS NOT NUMBER",
            "Item\n2026-11-17\n",
            false,
        ),
    ] {
        let ran = scratch.run(&["a.csv"], format!("{script}\nexport -"));
        assert_eq!(
            (&*ran.stdout, ran.stderr.contains("has no look")),
            (left, is_refused),
            "{script}"
        );
    }
    let dates =
        "PUT A1 2026-02-30 2024-02-29T09:30:00.250\nEXPECT A1 IS NOT DATE\nEXPECT B1 IS DATE";
    scratch.ok(&[], dates);
    scratch.refuses(&["a.csv"], "DELETE ROWS BEFORE A IS BOLD", &["has no look"]);
    scratch.refuses(
        &["a.csv"],
        "DELETE ROWS WHERE A IS NOT EMPTY",
        &["!= EMPTY"],
    );
}

#[test]
fn a_column_with_several_currencies_or_sides_is_pointed_out() {
    let sides = "0\" Dr\";0\" Cr\"";
    for (cells, words) in [
        (
            [("\"€\"0", 5), ("[$£-809]0", 5)],
            Some("A1 shows € and that of A2 shows £"),
        ),
        (
            [(sides, 5), (sides, -5)],
            Some("A1 shows Dr and that of A2 shows Cr"),
        ),
        ([("\"€\"0", 5), ("0.00 [$€-407]", -5)], None),
        ([("\"€\"0", 5), ("0.00", 5)], None),
    ] {
        let bytes = workbook(|sheet| {
            for (row, (code, number)) in (0..).zip(cells) {
                let format = Format::new().set_num_format(code);
                sheet.write_with_format(row, 0, number, &format).unwrap();
            }
        });
        let warnings = with("a.xlsx", bytes).run(&["a.xlsx"], "").stderr;
        assert!(
            words.map_or(warnings.is_empty(), |words| warnings.contains(words)),
            "{warnings}"
        );
    }
}

#[test]
fn the_formats_of_an_ods_file_are_spelled_as_codes() {
    let styles = r#"<currency-style name="plus"><currency-symbol>€</currency-symbol><number decimal-places="2" min-integer-digits="1" grouping="true"/></currency-style>
        <currency-style name="euro"><text>-</text><currency-symbol>€</currency-symbol><number decimal-places="0" min-integer-digits="1"/><map condition="value()&gt;=0" apply-style-name="plus"/></currency-style>
        <number-style name="side"><number decimal-places="0" min-integer-digits="1"/><text> Cr</text></number-style>
        <date-style name="day"><day style="long"/><text>.</text><month textual="true"/><text> </text><year style="long"/></date-style>
        <style name="a" family="table-cell" data-style-name="euro"/><style name="b" family="table-cell" data-style-name="side"/>
        <style name="c" family="table-cell" data-style-name="day"/>"#;
    let sheet = r#"<table-row><table-cell><p>n</p></table-cell></table-row>
        <table-row><table-cell style-name="a" value-type="currency" value="5"/></table-row>
        <table-row><table-cell style-name="b" value-type="float" value="5"/></table-row>
        <table-row><table-cell style-name="c" value-type="date" date-value="2026-11-17"/></table-row>"#;
    let scratch = with("a.fods", fods(styles, sheet));
    assert!(scratch.run(&["a.fods"], "").stderr.contains("shows Cr"));
    assert_eq!(
        scratch.table(&["a.fods"], "COMPUTE [n] = FORMAT([n])")["rows"],
        json!([
            ["n"],
            ["[$€]#,##0.00;-[$€]0"],
            ["0\" Cr\""],
            ["dd.mmm yyyy"]
        ])
    );
}

#[test]
fn letters_in_parts_are_joined_by_trim_and_named_either_way() {
    let scratch = with("a.csv", "n,Cafe\u{301}\n1,Cre\u{300}me\n".into());
    let ran = scratch.run(
        &["a.csv"],
        "KEEP COLS [Café]\nTRIM\nKEEP COLS [cafe\u{301}]\nexport -",
    );
    assert_eq!(ran.stdout, "Café\nCrème\n");
}

#[test]
fn show_draws_indents_and_raised_marks_even_in_a_pipe() {
    let shown = with("a.xlsx", fruit_xlsx()).ok(&["a.xlsx"], "show\nPRINT A3");
    assert!(
        shown.contains("│     Pear¹ │") && shown.ends_with("\nPear1\n"),
        "{shown}"
    );
}

#[cfg(unix)]
#[test]
fn show_and_view_draw_the_look_in_a_terminal() {
    use crate::emulator::Emulator;

    let scratch = with("a.xlsx", fruit_xlsx());
    let mut command = scratch.command(crate::scratch::BINARY);
    command.arg("a.xlsx").env_remove("NO_COLOR");
    let mut user = Emulator::new(command);
    user.sees(&["]>"]);
    for (keys, last_words) in [("show\r", "└"), ("view\r", "? keys")] {
        let screen = user.press(keys, &["    Pear¹", last_words]);
        let cell_at = |text: &str| {
            let mut lines = screen.lines().enumerate();
            let (row, before) = lines
                .find_map(|(row, line)| Some((row, line.split_once(text)?.0)))
                .unwrap();
            user.screen()
                .cell(row as u16, before.chars().count() as u16)
                .unwrap()
        };
        assert!(cell_at("Fruit").bold() && !cell_at("Pear").bold(), "{keys}");
        assert!(cell_at("Quince").italic() && cell_at("Old").dim(), "{keys}");
        assert_eq!(
            cell_at("Quince").bgcolor(),
            vt100::Color::Idx(226),
            "{keys}"
        );
    }
}
