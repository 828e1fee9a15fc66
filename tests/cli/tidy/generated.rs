//! Seeded sheets of many layouts: whatever `tidy` makes of one, every row of data is still there.
//! It may stop in doubt instead, but seldom.

use fastrand::Rng;

use crate::scratch::Scratch;

const TITLES: &[&str] = &[
    "Report",
    "表1 人口",
    "(단위: 명)",
    "Period:,May",
    "Table 2,People",
    "",
    ",Figures for the whole of the last year",
];
const NOTES: &[&str] = &[
    "Source: ours",
    "注：估计。",
    "* rounded",
    "",
    "1,Without the islands in the north.",
    "Notes:,see above",
];
const LABELS: &[&str] = &[
    "Aby",
    "서울",
    "北京",
    "Bod (new)",
    "A rather long name for a town",
    "Part II: east",
    "2024",
];
const MARKS: &[&str] = &["", "", "-", "..", "x", "closed"];

struct Sheet {
    lines: Vec<String>,
    merges: Vec<String>,
    /// The rows of data, without their empty cells.
    data: Vec<Vec<String>>,
}

fn pick(rng: &mut Rng, texts: &[&str]) -> String {
    texts[rng.usize(..texts.len())].into()
}

fn sheet(rng: &mut Rng) -> Sheet {
    let (cols, is_text) = (rng.usize(1..6), rng.u8(..4) == 0);
    let mut sheet = Sheet {
        lines: Vec::new(),
        merges: Vec::new(),
        data: Vec::new(),
    };
    for _ in 0..rng.usize(..4) {
        sheet.lines.push(pick(rng, TITLES));
    }
    if cols > 1 && rng.bool() {
        sheet.lines.push(",Group".into());
        if rng.bool() {
            sheet
                .merges
                .push(format!("MERGE B{0}:C{0}", sheet.lines.len()));
        }
    }
    let has_years = !is_text && rng.bool();
    let name = |col| {
        if has_years {
            format!(",{}", 2000 + col)
        } else {
            format!(",name {col}")
        }
    };
    sheet
        .lines
        .push(pick(rng, &["Town", "地区", ""]) + &(0..cols).map(name).collect::<String>());
    for row in 0..rng.usize(3..9) {
        if row > 0 && rng.u8(..8) == 0 {
            sheet.lines.push(pick(rng, &["", "A section"]));
        }
        let mut cells = vec![pick(rng, LABELS)];
        let surely_filled = rng.usize(..cols);
        for col in 0..cols {
            cells.push(match is_text {
                _ if col != surely_filled && rng.u8(..5) == 0 => pick(rng, MARKS),
                true => format!("word {}", rng.u16(..)),
                false => rng.u16(..3000).to_string(),
            });
        }
        sheet.lines.push(cells.join(","));
        cells.retain(|cell| !cell.is_empty());
        sheet.data.push(cells);
    }
    for _ in 0..rng.usize(..4) {
        sheet.lines.push(pick(rng, NOTES));
    }
    sheet
}

#[test]
fn no_row_of_data_is_lost_and_one_tidy_is_nearly_always_enough() {
    let cases = std::env::var("PROPTEST_CASES").map_or(150, |cases| cases.parse().unwrap());
    let (mut faults, mut stops, mut undone) = (Vec::new(), 0, 0);
    for seed in 0..cases {
        let sheet = sheet(&mut Rng::with_seed(seed));
        let text = sheet.lines.join("\n") + "\n";
        let merges = sheet.merges.join("\n");
        let scratch = Scratch::new();
        scratch.write("in.csv", &text);
        let script = format!("{merges}\ntidy\nexport - --verbatim\ntidy --dry-run");
        let ran = scratch.run(&["in.csv", "--delimiter", ","], script);
        if ran.status == Some(1) && ran.stderr.contains("ROLE") {
            stops += 1;
            continue;
        }
        let printed = ran.stdout;
        let mut rows = printed
            .lines()
            .map(|line| line.split(',').filter(|cell| !cell.is_empty()));
        let is_whole = sheet.data.iter().all(|data| rows.any(|row| row.eq(data)));
        let is_done = printed
            .lines()
            .all(|line| !line.starts_with("DELETE") && !line.starts_with("HEADER"));
        undone += u64::from(!is_done);
        if !is_whole {
            faults.push(format!(
                "seed {seed}:\n{text}{merges}\n-- became --\n{printed}"
            ));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(stops * 5 <= cases, "{stops} of {cases} stopped");
    assert!(undone * 50 <= cases, "{undone} of {cases} took two runs");
}
