//! Seeded scripts and reports.

use std::path::Path;

use fastrand::Rng;
use rust_xlsxwriter::{Format, Formula, Workbook, XlsxError};

/// What cleans a [`report`].
pub(crate) const RECIPE: &str =
    "DELETE ROW 1\nHEADER 1:2\nUNMERGE all fill\nREPLACE \"부산 Pusan\" \"부산 Busan\" A2:A\n";

/// Six columns: a unique id, one of 5,000 padded names, a kind that is `Total` in a fifth of the rows,
/// and three amounts with thousands marks.
pub(crate) fn ledger(rows: usize) -> String {
    let row = |n, rng: &mut Rng| {
        let [jan, feb, mar] =
            [(); 3].map(|()| format!("\"{},{:03}\"", rng.u32(1..200), rng.u32(..1000)));
        let kind = ["a", "b", "c", "d", "Total"][rng.usize(..5)];
        format!("r{n}, store {} ,{kind},{jan},{feb},{mar}", rng.u32(..5000))
    };
    format!("id,store,kind,jan,feb,mar\n{}", lines(rows, row))
}

/// A month of a shop's orders, with long names, dates, prices, gaps and a note that needs quotes.
pub(crate) fn orders(month: u32, rows: usize) -> String {
    let row = |n, rng: &mut Rng| {
        let name = [
            "Müller & Söhne GmbH",
            "Harbour Trading Company",
            "서울 상사",
        ][rng.usize(..3)];
        let note = ["", "", "", "\"late, but \"\"paid\"\"\""][rng.usize(..4)];
        let (branch, day, qty) = (rng.usize(..rows / 10), rng.u32(1..29), rng.u32(1..40));
        let price = format!("${}.{:02}", rng.u32(..900), rng.u32(..100));
        format!(
            "2026-{month:02}/{n},{name} {branch} ,2026-{month:02}-{day:02},{qty},{price},{note}"
        )
    };
    format!("Order,Customer,Day,Qty,Price,Note\n{}", lines(rows, row))
}

pub(crate) fn lines(count: usize, mut line: impl FnMut(usize, &mut Rng) -> String) -> String {
    let mut rng = Rng::with_seed(1);
    (0..count)
        .map(|index| line(index, &mut rng) + "\n")
        .collect()
}

/// 35% writes, 10% replaces, 25% merges, 10% unmerges and 20% prints.
pub(crate) fn puzzle(count: usize, side: u32, distinct: usize) -> String {
    let words = lines(distinct, |_, rng| {
        (0..rng.usize(1..=10)).map(|_| rng.lowercase()).collect()
    });
    let words: Vec<&str> = words.lines().collect();
    lines(count, |_, rng| {
        let [here, there] =
            [(); 2].map(|()| format!("{} {}", rng.u32(1..=side), rng.u32(1..=side)));
        let [old, new] = [(); 2].map(|()| words[rng.usize(..distinct)]);
        match rng.u8(..100) {
            0..35 => format!("UPDATE {here} {new}"),
            35..45 => format!("UPDATE {old} {new}"),
            45..70 => format!("MERGE {here} {there}"),
            70..80 => format!("UNMERGE {here}"),
            _ => format!("PRINT {here}"),
        }
    })
}

/// Ten columns under a title and two header rows, with a region merged down every five rows.
pub(crate) fn report(path: &Path, rows: u32) -> Result<(), XlsxError> {
    let (mut book, mut rng) = (Workbook::new(), Rng::with_seed(1));
    let sheet = book.add_worksheet();
    let plain = Format::new();
    let formats = ["00000", "yyyy-mm-dd", "#,##0", "\"₩\"#,##0", "0.0%"]
        .map(|code| Format::new().set_num_format(code));
    sheet
        .merge_range(0, 0, 0, 9, "Sales", &plain)?
        .merge_range(1, 0, 2, 0, "Region", &plain)?
        .merge_range(1, 1, 1, 9, "Store", &plain)?;
    sheet.write_row(
        2,
        1,
        [
            "Zip", "Date", "Qty", "Amount", "Margin", "ID", "Name", "Status", "Note",
        ],
    )?;
    for row in 3..rows + 3 {
        if row % 5 == 3 {
            sheet.merge_range(
                row,
                0,
                row + 4,
                0,
                ["서울 Seoul", "부산 Pusan", ""][rng.usize(..3)],
                &plain,
            )?;
        }
        let numbers = [
            rng.u32(1000..9999),
            rng.u32(46_300..46_330),
            rng.u32(1..5000),
            rng.u32(10..90_000) * 100,
        ]
        .map(f64::from);
        for ((col, number), format) in (1..)
            .zip(
                numbers
                    .into_iter()
                    .chain([f64::from(rng.u32(10..400)) / 1000.0]),
            )
            .zip(&formats)
        {
            sheet.write_with_format(row, col, number, format)?;
        }
        sheet.write_row(
            row,
            6,
            [
                &format!("{row:07}"),
                ["강남점", "Harbor, T2"][rng.usize(..2)],
                "open",
                ["", "", "check"][rng.usize(..3)],
            ],
        )?;
    }
    book.save(path)
}

/// An amount in each row, which reads that row and the rate in E1, and their total.
pub(crate) fn formulas(path: &Path, rows: u32) -> Result<(), XlsxError> {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    sheet
        .write_row(0, 0, ["Qty", "Price", "Amount", "Rate"])?
        .write(0, 4, 2)?;
    for row in 1..=rows {
        let amount = Formula::new(format!("A{0}*B{0}*$E$1", row + 1)).set_result("30");
        sheet.write_row(row, 0, [5, 3])?.write(row, 2, amount)?;
    }
    let total = Formula::new(format!("SUM(C2:C{})", rows + 1));
    sheet.write(rows + 1, 2, total.set_result((30 * rows).to_string()))?;
    book.save(path)
}
