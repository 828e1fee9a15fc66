//! A made-up monthly report: a merged title, a two-row header, and regions merged down column A.

use rust_xlsxwriter::{ExcelDateTime, Format, FormatAlign, Formula, Workbook};

/// A merged region with no name. Filling down would wrongly give it the one above.
const UNNAMED: &str = "";

pub(crate) fn report(month: u8, name: &str, regions: &[(&str, u32)]) -> Vec<u8> {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet().set_name("Sales").unwrap();
    let heading = Format::new()
        .set_bold()
        .set_align(FormatAlign::Center)
        .set_align(FormatAlign::VerticalCenter);
    sheet
        .merge_range(0, 0, 0, 4, &format!("Sales in {name} 2026"), &heading)
        .unwrap();
    for ((top, left, bottom, right), text) in [
        ((1, 0, 2, 0), "Region"),
        ((1, 1, 2, 1), "Zip"),
        ((1, 2, 2, 2), "Date"),
        ((1, 3, 1, 4), "Sales"),
    ] {
        sheet
            .merge_range(top, left, bottom, right, text, &heading)
            .unwrap();
    }
    sheet
        .write_row_with_format(2, 3, ["Qty", "Amount"], &heading)
        .unwrap()
        .set_column_range_width(0, 4, 13)
        .unwrap();

    let format = |code| Format::new().set_num_format(code);
    let mut row = 3;
    for &(region, stores) in regions {
        sheet
            .merge_range(
                row,
                0,
                row + stores - 1,
                0,
                region,
                &Format::new().set_align(FormatAlign::VerticalCenter),
            )
            .unwrap();
        for row in row..row + stores {
            let seed = row * u32::from(month);
            let date = ExcelDateTime::from_ymd(2026, month, (seed % 28 + 1) as u8).unwrap();
            sheet
                .write_with_format(row, 1, 1000 + row * 1237 % 9000, &format("00000"))
                .unwrap();
            sheet
                .write_with_format(row, 2, &date, &format("d mmm"))
                .unwrap();
            sheet.write(row, 3, seed * 7 % 90 + 5).unwrap();
            sheet
                .write_with_format(
                    row,
                    4,
                    (seed * 311 % 900 + 40) * 1000,
                    &format("\"₩\"#,##0"),
                )
                .unwrap();
        }
        row += stores;
    }
    book.save_to_buffer().unwrap()
}

pub(crate) fn november() -> Vec<u8> {
    report(
        11,
        "November",
        &[("서울 Seoul", 2), ("부산 Pusan", 2), (UNNAMED, 2)],
    )
}

pub(crate) fn december() -> Vec<u8> {
    report(
        12,
        "December",
        &[("부산 Pusan", 3), (UNNAMED, 2), ("제주 Jeju", 2)],
    )
}

/// An order with formulas, in which somebody has merged the quantities of two items.
pub(crate) fn order() -> Vec<u8> {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet().set_name("Order").unwrap();
    let (bold, money) = (
        Format::new().set_bold(),
        Format::new().set_num_format("$0.00"),
    );
    sheet
        .write_row_with_format(0, 0, ["Item", "Qty", "Price", "Amount"], &bold)
        .unwrap();
    sheet.merge_range(2, 1, 3, 1, "", &Format::new()).unwrap();
    for (row, (item, qty, price)) in (1..).zip([("tea", 2, 3), ("rice", 4, 5), ("salt", 0, 2)]) {
        let amount =
            Formula::new(format!("B{0}*C{0}", row + 1)).set_result((qty * price).to_string());
        sheet
            .write(row, 0, item)
            .and_then(|sheet| sheet.write(row, 1, Some(qty).filter(|&qty| qty > 0)))
            .and_then(|sheet| sheet.write_with_format(row, 2, price, &money))
            .and_then(|sheet| sheet.write_with_format(row, 3, amount, &money))
            .unwrap();
    }
    let total = Formula::new("SUM(D2:D4)").set_result("26");
    sheet
        .write_with_format(4, 0, "Total", &bold)
        .and_then(|sheet| sheet.write_with_format(4, 3, total, &money.clone().set_bold()))
        .unwrap();
    book.save_to_buffer().unwrap()
}
