//! Properties of a session, against a naive model.

mod commands;
mod history;
mod table;

use std::collections::BTreeSet;

use cellog::{Session, Snapshot};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use commands::{Command, any_script, puzzle_script, spell};
use history::{History, Made};
use table::{Pair, Table};

const SIDE: u32 = 7;

/// A session and the model, given the same commands.
struct Twins {
    session: Session,
    model: History,
}

impl Twins {
    fn after(script: &[Command]) -> Twins {
        let mut twins = Twins {
            session: Session::with_size(SIDE, SIDE).unwrap(),
            model: History::new(Table::new([SIDE; 2])),
        };
        script.iter().for_each(|command| twins.run(command));
        twins
    }

    fn run(&mut self, command: &Command) {
        let steps = self.model.tables.len();
        match *command {
            Command::Edit(ref edit) => self.make(&spell(edit), Made::Edit(edit.clone())),
            Command::Undo(count) => self.go(&format!("undo {count}"), self.model.back(count)),
            Command::Redo(count) => self.go(&format!("redo {count}"), self.model.forward(count)),
            Command::Goto(step) => self.go(
                &format!("goto {}", step.index(steps)),
                Some(step.index(steps)),
            ),
            Command::Revert(step) => self.revert(step.index(steps)),
            Command::RevertRecent(back) => self.revert(self.model.back(back).unwrap_or(0)),
        }
        assert_eq!(self.session.step() as usize, self.model.head);
        assert_same(&self.session.snapshot().unwrap(), self.model.table());
    }

    fn revert(&mut self, step: usize) {
        self.make(&format!("revert {step}"), Made::Revert(step));
    }

    fn make(&mut self, line: &str, made: Made) {
        match (self.session.run(line), self.model.after(&made)) {
            (Ok(_), Some(table)) => self.model.add(made, table),
            (Err(_), None) => {}
            (Err(error), Some(table)) => {
                assert!(
                    table.was_split && error.to_string().contains("side by side"),
                    "{line}: {error}"
                )
            }
            (Ok(_), None) => panic!("{line} was accepted"),
        }
    }

    fn go(&mut self, line: &str, step: Option<usize>) {
        assert_eq!(self.session.run(line).is_ok(), step.is_some(), "{line}");
        step.into_iter().for_each(|step| self.model.go(step));
    }

    fn ask(&mut self, query: &str) -> String {
        self.session.run(query).unwrap().output
    }

    fn reload(&mut self) {
        let folder = tempfile::tempdir().unwrap();
        self.session
            .save(folder.path().join("twin.cellog"))
            .unwrap();
        self.session = Session::open(folder.path().join("twin.cellog")).unwrap();
    }
}

fn cells(size: Pair) -> impl Iterator<Item = Pair> {
    (1..=size[0]).flat_map(move |row| (1..=size[1]).map(move |col| [row, col]))
}

fn assert_same(snapshot: &Snapshot, model: &Table) {
    assert_eq!(
        (snapshot.size(), snapshot.used()),
        (model.size.into(), model.used().into())
    );
    cells(model.size)
        .for_each(|at| assert_eq!(snapshot.get(at[0], at[1]), model.get(at), "at {at:?}"));
    let members = |areas: Vec<cellog::Area>| {
        areas
            .into_iter()
            .flat_map(|area| {
                area.rows
                    .flat_map(move |row| area.cols.clone().map(move |col| [row, col]))
            })
            .collect()
    };
    assert_eq!(
        snapshot
            .merges()
            .into_iter()
            .map(members)
            .collect::<BTreeSet<BTreeSet<Pair>>>(),
        model.merges()
    );
}

/// `PROPTEST_CASES` asks for more.
fn seeded() -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(96, |cases| cases.parse().unwrap());
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_puzzles_edits_with_moves_and_reverts_agree_with_the_model(script in puzzle_script()) {
        let mut twins = Twins::after(&script);
        prop_assert_eq!(twins.ask("PRINT 1 1"), twins.model.table().get([1, 1]).unwrap_or("EMPTY".into()) + "\n");
    }

    #[test]
    fn an_old_snapshot_never_changes(script in any_script()) {
        let mut twins = Twins::after(&[]);
        let mut taken = Vec::new();
        for command in &script {
            twins.run(command);
            taken.push((twins.session.snapshot().unwrap(), twins.model.head));
        }
        for (snapshot, step) in taken {
            assert_same(&snapshot, &twins.model.tables[step]);
        }
    }

    #[test]
    fn a_reloaded_session_equals_the_live_one(before in any_script(), after in any_script()) {
        let mut twins = Twins::after(&before);
        let tree = twins.ask("history --tree");
        twins.reload();
        prop_assert_eq!(twins.ask("history --tree"), tree);
        after.iter().for_each(|command| twins.run(command));
        twins.reload();
        for (step, table) in twins.model.tables.iter().enumerate().rev() {
            assert_same(&twins.session.snapshot_at(step as u32).unwrap(), table);
        }
    }

    #[test]
    fn a_recipe_rebuilds_the_table(script in any_script()) {
        let mut twins = Twins::after(&script);
        let mut fresh = Session::with_size(SIDE, SIDE).unwrap();
        fresh.run(&twins.ask("recipe")).unwrap();
        assert_same(&fresh.snapshot().unwrap(), twins.model.table());
        prop_assert_eq!(fresh.run("recipe").unwrap().output, twins.ask("recipe"));
    }

    #[test]
    fn a_diff_lists_just_the_cells_that_differ(script in any_script()) {
        let mut twins = Twins::after(&script);
        for step in 0..twins.model.tables.len() {
            let diff = twins.ask(&format!("diff {step}"));
            let listed = diff.lines().filter(|line| line.contains(" -> ") && !line.starts_with("size")).count();
            prop_assert_eq!(listed, twins.model.tables[step].differences(twins.model.table()), "{}", diff);
        }
    }

    #[test]
    fn blame_finds_where_every_value_was_written(script in any_script()) {
        let mut twins = Twins::after(&script);
        let table = twins.model.table().clone();
        for [row, col] in cells(table.size).filter(|&at| table.get(at).is_some()) {
            let blame = twins.ask(&format!("blame {row} {col}"));
            prop_assert!(blame.contains("wrote \"") || blame.contains("turned EMPTY"), "{}", blame);
            prop_assert!(blame.contains(&format!("\"{}\"", table.get([row, col]).unwrap())), "{}", blame);
        }
    }

    #[test]
    fn the_lines_of_a_grid_are_equally_wide(script in any_script()) {
        let grid = Twins::after(&script).ask("show A1:D4");
        let widths: BTreeSet<usize> = grid.lines().skip(1).take(9).map(|line| line.chars().count()).collect();
        prop_assert_eq!(widths.len(), 1, "{}", grid);
    }
}

/// Long enough that most steps hold no table, and that checkpoints are thinned out.
#[test]
fn every_step_of_a_long_history_has_its_table() {
    let mut session = Session::with_size(200, 200).unwrap();
    let script: String = (1..=20_000).map(|n| format!("UPDATE 1 1 {n}\n")).collect();
    session.run(&script).unwrap();
    (20_001..=20_300).for_each(|n| drop(session.run(&format!("SET A1:GR200 {n}")).unwrap()));
    for step in (19_900..20_300).rev() {
        assert_eq!(
            session.run("undo\nPRINT 1 1").unwrap().output,
            format!("{step}\n")
        );
    }
    for step in (1..20_300).step_by(997) {
        assert_eq!(
            session.snapshot_at(step).unwrap().get(1, 1),
            Some(step.to_string())
        );
    }
}
