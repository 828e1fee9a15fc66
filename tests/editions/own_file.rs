//! Whatever was done to a file, its checked recipe takes that file and gives the session's table.

use cellog::Session;
use fastrand::Rng;

use crate::recipes::importing;
use crate::report::{Family, letter, pick};

/// Every edit, with a letter in braces for each part that is left to chance: a column by its letter
/// (`C`) or in any way (`X`), a row (`R`), a value (`V`), and a range (`G`).
const COMMANDS: &[&str] = &[
    "tidy",
    "tidy --long",
    "tidy --long --leaves",
    "DELETE ROW {R}",
    "DELETE ROW {R}",
    "DELETE ROW 1",
    "DELETE ROW {R}:{R},{R}",
    "DELETE COL {X}",
    "DELETE ROWS WHERE {X} = {V}",
    "DELETE ROWS WHERE {X} ~ [a-m]$ OR {X} = EMPTY",
    "DELETE ROWS BEFORE * = {V}",
    "DELETE ROWS FROM {X} = {V}",
    "DELETE ROWS AFTER {X} IS NUMBER",
    "DELETE COLS WHERE {R} = EMPTY",
    "DELETE ROWS BLANK",
    "DELETE COLS BLANK",
    "DELETE ROWS DUPLICATE {X}",
    "KEEP ROWS {R}:",
    "KEEP ROWS {R},{R},{R}",
    "KEEP ROWS WHERE {X} != EMPTY",
    "KEEP COLS {X},{X}:",
    "KEEP COLS {C}:{C}",
    "INSERT ROW {R}",
    "INSERT COL {C}",
    "SET {G} {V}",
    "SET {C}{R} {V}",
    "SET {C}1 name",
    "PUT {C}{R} {V} x 5",
    "UPDATE {V} other",
    "REPLACE {V} new {G}",
    "COPY {C}{R} {G}",
    "COPY {G} {C}{R}",
    "FILL DOWN {G}",
    "FILL RIGHT {G}",
    "MERGE {C}{R}:{C}{R}",
    "MERGE {R} 1 {R} 2",
    "UNMERGE {G} fill",
    "TRIM {G}",
    "SUB a o {G}",
    "NUMBER {G} --missing {V}",
    "SORT {X} DESC",
    "RENAME {X} {V}",
    "HEADER 1:2",
    "COMPUTE [made] = {N} & \"x\"",
    "SPLIT {X} \" \" left right",
    "EXPLODE {X} \" \"",
    "SECTION {X} part WHERE {X} = EMPTY",
    "UNPIVOT {X}: AS key value",
    "PIVOT {X} {X}",
    "TRANSPOSE",
    "RESIZE 70 30",
    "EXPECT {G} != zzz",
    "ROLE ROW {R} total",
    "ROLE ROW {R} header",
    "ROLE COL {X} label",
    "revert {R}",
    "undo",
];

fn fill_in(template: &str, session: &mut Session, rng: &mut Rng) -> String {
    let table = session.snapshot().unwrap();
    let (rows, cols) = table.used();
    let row = |rng: &mut Rng| rng.u32(1..=rows + 1);
    let col = |rng: &mut Rng| rng.u32(1..=cols.clamp(1, 25) + 1);
    let mut parts = template.split(['{', '}']);
    let mut line = String::new();
    while let (Some(text), slot) = (parts.next(), parts.next()) {
        let (col, row, last) = (col(rng), row(rng), row(rng));
        let (name, left) = (table.get(1, col), letter(col as usize - 1));
        let name = name.map_or(left.to_string(), |name| format!("[{name:?}]"));
        line += text;
        line += &match slot {
            None => String::new(),
            Some("R") => row.to_string(),
            Some("V") => format!("{:?}", table.get(row, col).unwrap_or_default()),
            Some("G") => {
                let (part, rest) = (
                    format!("{left}{row}:{left}{last}"),
                    format!("A{row}:{left}"),
                );
                let all = [&*part, &rest, &name, "all", "1:1"];
                pick(rng, &all).to_owned()
            }
            Some("N") => name,
            Some("X") if rng.bool() => name,
            Some(_) => left.to_string(),
        };
    }
    line
}

#[test]
fn a_session_of_any_edits_takes_its_own_file_and_gives_its_own_table() {
    let sessions = std::env::var("SESSIONS").map_or(300, |count| count.parse().unwrap());
    let mut faults = Vec::new();
    for seed in 0..sessions {
        let rng = &mut Rng::with_seed(seed);
        let file = Family::new(rng).edition(None, rng).json();
        let (mut session, mut typed) = (importing("report.json", &file), Vec::new());
        for _ in 0..rng.usize(1..12) {
            let line = fill_in(pick(rng, COMMANDS), &mut session, rng);
            let takes_import_back = line == "revert 1" || (line == "undo" && typed.len() < 6);
            if !takes_import_back && session.run(&line).is_ok() {
                typed.push(line);
            }
        }
        let table = |session: &mut Session| {
            session
                .run("export - --format json --accept")
                .map(|it| it.output)
        };
        let wanted = table(&mut session).ok();
        let script = session.run("recipe --checked");
        let script = script
            .unwrap_or_else(|it| panic!("seed {seed}: {it}\n{typed:?}"))
            .output;
        let mut again = importing("report.json", &file);
        let made = again.run(&script).and_then(|_| table(&mut again));
        if script.starts_with('#') && made.as_ref().ok() != wanted.as_ref() {
            let outcome = made.map_or_else(|it| it.to_string(), |_| "another table".into());
            faults.push(format!(
                "FAULT seed {seed}: {outcome}\n{}\n{script}",
                typed.join("\n")
            ));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
