//! What must hold for every edit in the list, tried with the example from its help.

use std::collections::BTreeSet;

use super::{EDITS, read_stored};
use crate::command::{self, Command};
use crate::table::Pool;
use crate::{Area, Session, Snapshot};

/// A table on which every example has something to do.
const SAMPLE: &str = r#"
PUT A1 Region Item Store Date Month Note Qty "Sales / Qty" Apr Dec
PUT A2 Seoul " tea (1)" "Gangnam, Mall" 01/12/2026 EMPTY a 3 "1,200" 5 EMPTY
PUT A3 EMPTY rice Harbor 02/12/2026 EMPTY b 12 n/a 6 7
PUT A4 Pusan " Total" EMPTY EMPTY EMPTY c 15 "2,400" 11 7
PUT A5 EMPTY Drinks
MERGE A2:A3
"#;

fn examples() -> impl Iterator<Item = String> {
    let examples = EDITS.iter().map(|edit| edit.signature.example);
    examples.map(|example| example.replace("regions.csv", "tests/fixtures/format-2/regions.csv"))
}

fn sample() -> Session {
    let mut session = Session::with_size(12, 14).unwrap();
    session.run(SAMPLE).unwrap();
    session
}

fn after(example: &str) -> Session {
    let mut session = sample();
    let reply = session
        .run(example)
        .unwrap_or_else(|error| panic!("{example}: {error}"));
    // SECTION needs a row with no figures, and UNPIVOT rightly warns that it drops that row.
    let warnings = usize::from(example.starts_with("UNPIVOT"));
    assert_eq!(reply.warnings.len(), warnings, "{example}");
    session
}

type TableDump = ((u32, u32), Vec<Vec<Option<String>>>, Vec<Vec<Area>>);

fn contents(table: &Snapshot) -> TableDump {
    let (rows, cols) = table.used();
    let row = |row| (1..=cols).map(|col| table.get(row, col)).collect();
    (table.size(), (1..=rows).map(row).collect(), table.merges())
}

fn now(session: &mut Session) -> TableDump {
    contents(&session.snapshot().unwrap())
}

#[test]
fn every_edit_is_one_step_that_undo_and_revert_take_back() {
    for example in examples() {
        let (mut before, mut session) = (sample(), after(&example));
        let (step, made) = (session.step(), now(&mut session));
        assert_eq!(step, before.step() + 1, "{example}");
        assert_eq!(
            made == now(&mut before),
            example.starts_with("EXPECT") || example.starts_with("ROLE"),
            "{example}"
        );
        for (command, wanted) in [
            ("undo".into(), now(&mut before)),
            ("redo".into(), made.clone()),
            (format!("revert {step}"), now(&mut before)),
            (format!("revert {}", step + 1), made),
        ] {
            session.run(&command).unwrap();
            assert_eq!(now(&mut session), wanted, "{example}, then {command}");
        }
    }
}

#[test]
fn every_edit_survives_a_reload_and_is_rebuilt_by_its_recipe() {
    let folder = tempfile::tempdir().unwrap();
    for (index, example) in examples().enumerate() {
        let (mut session, path) = (after(&example), folder.path().join(index.to_string()));
        session.save(&path).unwrap();
        assert_eq!(
            now(&mut Session::open(&path).unwrap()),
            now(&mut session),
            "{example}"
        );

        let mut fresh = Session::with_size(12, 14).unwrap();
        fresh.run(&session.run("recipe").unwrap().output).unwrap();
        assert_eq!(now(&mut fresh), now(&mut session), "{example}");
    }
}

#[test]
fn every_edit_has_a_checked_recipe_that_follows_its_columns_or_stops() {
    let folder = tempfile::tempdir().unwrap();
    let importing = |name: &str, edit: &str| {
        let path = folder.path().join(name).display().to_string();
        sample()
            .run(&format!("{edit}\nexport {path:?} --force"))
            .unwrap();
        let mut session = Session::with_size(12, 14).unwrap();
        session.run(&format!("import {path:?}")).unwrap();
        session
    };
    let by_name = |session: &mut Session| {
        let (_, rows, _) = now(session);
        let column = |col: usize| BTreeSet::from_iter(rows.iter().map(|row| row[col].clone()));
        BTreeSet::from_iter((0..rows.first().map_or(0, Vec::len)).map(column))
    };
    for example in examples() {
        let mut session = importing("first.json", "");
        session.run(&example).unwrap();
        let recipe = session.run("recipe --checked").unwrap().output;
        let mut same = importing("same.json", "");
        same.run(&recipe).unwrap();
        assert_eq!(by_name(&mut same), by_name(&mut session), "{recipe}");

        let mut swapped = importing("swapped.json", "KEEP COLS A,C,B,E,D,G,F,H:J");
        if swapped.run(&recipe).is_ok() {
            assert_eq!(by_name(&mut swapped), by_name(&mut session), "{recipe}");
        }
    }
}

#[test]
fn every_edit_is_spelled_as_its_example_is_and_reads_back_from_that() {
    let pool = Pool::default();
    for example in examples() {
        let Ok(Some(Command::Edit(edit))) = command::parse(&example, &pool) else {
            panic!("{example} is no edit")
        };
        let spelled = edit.spell(&pool.texts());
        assert_eq!(spelled.replace('"', ""), example.replace('"', ""));
        let stored = edit.stored(&pool.texts());
        let (name, arguments) = stored.split_once(' ').unwrap_or((&stored, ""));
        let read = read_stored(name, arguments, &pool).unwrap();
        assert_eq!(read.spell(&pool.texts()), spelled);
        assert_eq!(read.stored(&pool.texts()), stored);
    }
}

#[test]
fn blame_leads_through_every_edit_to_a_write() {
    for example in examples() {
        let (before, mut session) = (sample().snapshot().unwrap(), after(&example));
        let (table, step) = (session.snapshot().unwrap(), session.step());
        let (rows, cols) = table.used();
        for (row, col) in (1..=rows).flat_map(|row| (1..=cols).map(move |col| (row, col))) {
            let Some(value) = table.get(row, col) else {
                continue;
            };
            let blame = session.run(&format!("blame {row} {col}")).unwrap().output;
            assert!(blame.contains(" wrote \""), "{example}: {blame}");
            if before.get(row, col) != Some(value) {
                assert!(blame.starts_with(&format!("{step} ")), "{example}: {blame}");
            }
        }
    }
}

#[test]
fn every_edit_has_help_a_row_in_the_manual_and_a_fixture() {
    let manual = include_str!("../../docs/commands.md");
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-2");
    let files = std::fs::read_dir(folder).unwrap();
    let fixtures: String = files
        .map(|file| file.unwrap().path())
        .filter(|path| path.extension().is_some_and(|ending| ending == "txt"))
        .map(|script| std::fs::read_to_string(script).unwrap())
        .collect();
    for edit in EDITS {
        let name = edit.signature.name;
        let help = Session::new().run(&format!("help {name}")).unwrap().output;
        assert!(
            help.starts_with(name) && help.contains(edit.signature.example),
            "{help}"
        );
        assert!(
            manual.contains(&format!("| `{name}")),
            "{name} has no row in docs/commands.md"
        );
        let is_used = |line: &str| line.split(' ').next() == Some(name);
        assert!(fixtures.lines().any(is_used), "{name} is in no fixture");
    }
}
