//! The structure of a sheet, which no command prints as it is.

use rust_xlsxwriter::{Format, FormatBorder, Workbook};

use super::formula::Version;
use super::*;
use crate::table::{Cell, Dimension, Formula, Import, Pool, Sum, Table};

fn table_of(name: &str, bytes: &[u8]) -> Table {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    let read = import(
        path.to_str().unwrap(),
        &ImportOptions::default(),
        &Progress::default(),
    );
    let Imported { source, sheet, .. } = read.unwrap();
    Import::new(source, sheet, &Pool::default()).unwrap().table
}

/// For each row, its level and then each of three cells: `^` and `_` for borders, `v` and `>` for sums.
fn structure(table: &Table) -> Vec<String> {
    let of_cell = |cell| {
        let (borders, sum) = (table.borders(cell), table.sum_in(cell));
        let signs = [
            (borders.top, '^'),
            (borders.bottom, '_'),
            (sum == Some(Sum::Down), 'v'),
            (sum == Some(Sum::Across), '>'),
        ];
        let signs = signs.iter().filter(|(holds, _)| *holds);
        signs.map(|&(_, sign)| sign).collect::<String>()
    };
    let of_row = |row| {
        let cells = [1, 2, 3].map(|col| of_cell(Cell { row, col })).join("|");
        format!("{}|{cells}", table.outline_level(Dimension::Row, row))
    };
    (1..=table.used().rows).map(of_row).collect()
}

#[test]
fn a_workbook_gives_its_groups_borders_and_sums_and_those_are_no_look() {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    let ruled = Format::new().set_border_top(FormatBorder::Thin);
    let formula = |text| rust_xlsxwriter::Formula::new(text).set_result("3");
    sheet
        .write_row_matrix(0, 0, [[1, 2], [2, 1]])
        .and_then(|sheet| sheet.write_formula(0, 2, formula("A1+B1")))
        .and_then(|sheet| sheet.write_formula(1, 2, formula("A2*B2")))
        .and_then(|sheet| sheet.write_formula_with_format(2, 0, formula("SUM(A1:A2)"), &ruled))
        .and_then(|sheet| sheet.write_blank(2, 1, &ruled.set_border_bottom(FormatBorder::Double)))
        .and_then(|sheet| sheet.group_rows(0, 1))
        .and_then(|sheet| sheet.group_rows(1, 1))
        .and_then(|sheet| sheet.group_columns(0, 1))
        .unwrap()
        .group_symbols_above(true);
    let table = table_of("a.xlsx", &book.save_to_buffer().unwrap());
    assert_eq!(structure(&table), ["1|||>", "2|||", "0|^v|^_|"]);
    assert!(table.has_borders() && !table.has_look());
    assert!(table.sum_in(Cell::header(3)).is_some());
    assert_eq!(
        Dimension::BOTH.map(|lines| table.has_outline(lines)),
        [true; 2]
    );
    assert_eq!(
        Dimension::BOTH.map(|lines| table.summary_comes_first(lines)),
        [true, false]
    );
    assert_eq!(
        [2, 3].map(|col| table.outline_level(Dimension::Col, col)),
        [1, 0]
    );
}

#[test]
fn open_documents_and_excel_2003_xml_give_theirs() {
    let fods = r#"<office:document office:mimetype="application/vnd.oasis.opendocument.spreadsheet">
        <style:style style:name="box" style:family="table-cell">
        <style:table-cell-properties fo:border-top="none" fo:border="1pt solid #000000"/></style:style>
        <office:body><office:spreadsheet><table:table><table:table-row-group>
        <table:table-row table:number-rows-repeated="2"><table:table-cell office:value-type="float" office:value="1"/></table:table-row>
        </table:table-row-group><table:table-row>
        <table:table-cell table:style-name="box" table:formula="of:=SUM([.A1:.A2])" office:value-type="float" office:value="2"/>
        </table:table-row></table:table></office:spreadsheet></office:body></office:document>"#;
    assert_eq!(
        structure(&table_of("a.fods", fods.as_bytes())),
        ["1|||", "1|||", "0|_v||"]
    );

    let xml = r#"<?xml version="1.0"?><?mso-application progid="Excel.Sheet"?>
        <Workbook xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet"><Styles><Style ss:ID="rule">
        <Borders><Border ss:Position="Top" ss:LineStyle="Continuous"/></Borders><NumberFormat ss:Format="0.0"/></Style></Styles>
        <Worksheet ss:Name="One"><Table><Row><Cell ss:Index="3" ss:StyleID="rule" ss:Formula="=RC[-2]+RC[-1]">
        <Data ss:Type="Number">0</Data></Cell></Row></Table></Worksheet></Workbook>"#;
    assert_eq!(structure(&table_of("a.xml", xml.as_bytes())), ["0|||^>"]);
}

#[test]
fn a_compiled_sum_is_known_in_each_version() {
    let (down, across) = (Formula::Sum(Sum::Down), Formula::Sum(Sum::Across));
    let sum = [0x19, 0x10, 0, 0];
    let cases: [(Version, &[&[u8]], Formula); 5] = [
        // SUM(D2:D8)
        (
            Version::Excel5,
            &[&[0x25, 1, 0xc0, 7, 0xc0, 3, 3], &sum],
            down,
        ),
        (
            Version::Xlsb,
            &[&[0x25, 1, 0, 0, 0, 7, 0, 0, 0, 3, 0xc0, 3, 0xc0], &sum],
            down,
        ),
        // SUBTOTAL(9,D2:D8)
        (
            Version::Excel97,
            &[&[
                0x1e, 9, 0, 0x25, 1, 0, 7, 0, 3, 0xc0, 3, 0xc0, 0x42, 2, 0x58, 1,
            ]],
            down,
        ),
        // The two cells to the left, added and multiplied, as a shared formula has them.
        (
            Version::Excel97,
            &[&[0x4c, 0, 0, 0xfe, 0xc0, 0x4c, 0, 0, 0xff, 0xc0, 0x03]],
            across,
        ),
        (
            Version::Excel97,
            &[&[0x4c, 0, 0, 0xfe, 0xc0, 0x4c, 0, 0, 0xff, 0xc0, 0x05]],
            Formula::Other,
        ),
    ];
    for (version, tokens, wanted) in cases {
        let tokens = tokens.concat();
        let width = if version == Version::Xlsb { 4 } else { 2 };
        let fields = [&tokens.len().to_le_bytes()[..width], &tokens].concat();
        let found = version
            .gist(binary::Fields(&fields), Cell { row: 9, col: 4 })
            .formula;
        assert_eq!(found, wanted, "{tokens:x?}");
    }
}

#[test]
fn a_source_says_what_parted_its_fields() {
    for (text, wanted) in [("a;b\n1;2\n", Some(b';')), ("a,b\n1,2\n", None)] {
        let table = table_of("a.csv", text.as_bytes());
        assert_eq!(table.source().unwrap().dialect.delimiter, wanted);
    }
}
