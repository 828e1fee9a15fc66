//! Seeded sheets of many layouts: whatever `tidy` makes of one, every row of data is still there.
//! It may stop in doubt only where a line around the table could be a part of it, and seldom then.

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
    /// Whether a title or a note could be a row of the table: the table has only text, a title has
    /// a cell over the figures, or a note touches the data.
    is_ambiguous: bool,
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
        is_ambiguous: is_text,
    };
    for _ in 0..rng.usize(..4) {
        sheet.lines.push(pick(rng, TITLES));
    }
    sheet.is_ambiguous |= sheet.lines.iter().any(|title| title.contains(','));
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
    let notes = Vec::from_iter((0..rng.usize(..4)).map(|_| pick(rng, NOTES)));
    sheet.is_ambiguous |= notes.first().is_some_and(|note| !note.is_empty());
    sheet.lines.extend(notes);
    sheet
}

#[test]
fn no_row_of_data_is_lost_and_one_tidy_is_enough() {
    let cases = std::env::var("PROPTEST_CASES").map_or(150, |cases| cases.parse().unwrap());
    let (mut faults, mut stops) = (Vec::new(), 0);
    for seed in 0..cases {
        let sheet = sheet(&mut Rng::with_seed(seed));
        let text = sheet.lines.join("\n") + "\n";
        let merges = sheet.merges.join("\n");
        let scratch = Scratch::new();
        scratch.write("in.csv", &text);
        let run = |script| {
            scratch.run(
                &["in.csv", "--delimiter", ","],
                format!("{merges}\n{script}"),
            )
        };
        let mut ran = run("tidy\nexport - --verbatim\ntidy --dry-run");
        // Its best guess must keep every row too.
        if sheet.is_ambiguous && ran.status == Some(1) && ran.stderr.contains("ROLE") {
            stops += 1;
            ran = run("tidy --accept\nexport - --verbatim");
        }
        let (printed, said) = (ran.stdout, ran.stderr);
        let mut rows = printed
            .lines()
            .map(|line| line.split(',').filter(|cell| !cell.is_empty()));
        let is_whole = sheet.data.iter().all(|data| rows.any(|row| row.eq(data)));
        let is_done = printed
            .lines()
            .all(|line| !line.starts_with("DELETE") && !line.starts_with("HEADER"));
        if ran.status != Some(0) || !is_whole || !is_done {
            faults.push(format!(
                "seed {seed}:\n{text}{merges}\n-- became --\n{printed}{said}"
            ));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(stops * 5 <= cases, "{stops} of {cases} stopped");
}
