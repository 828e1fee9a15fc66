//! Properties of a session, against a naive model.

mod commands;
mod diff;
mod edit;
mod history;
mod places;
mod rules;
mod table;
mod twins;

use std::collections::BTreeSet;

use cellog::Session;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use commands::{any_script, puzzle_script};
use places::address;
use twins::{SIDE, Twins, assert_same, cells};

/// The rows of a `blame` that gave the cell its value, oldest first, each as its step and its reason.
fn makers(blame: &str) -> Vec<(u32, &str)> {
    let verbs = [
        "  wrote ",
        "  turned ",
        "  carried ",
        "  copied ",
        "  made ",
        "  worked out ",
    ];
    let maker = |row: &'_ str| {
        let (step, rest) = row.split_once(' ')?;
        let at = verbs
            .iter()
            .find_map(|verb| rest.find(verb))
            .filter(|_| !rest.trim().starts_with("revert"))?;
        Some((step.parse().unwrap(), row.len() - rest.len() + at))
    };
    blame
        .lines()
        .rev()
        .filter_map(|row| maker(row).map(|(step, at)| (step, &row[at..])))
        .collect()
}

/// `PROPTEST_CASES` asks for more.
fn seeded() -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(64, |cases| cases.parse().unwrap());
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 400,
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
        for command in &after {
            twins.run(command);
        }
        twins.reload();
        for (step, table) in twins.model.tables.iter().enumerate().rev() {
            assert_same(&twins.session.snapshot_at(step as u32).unwrap(), table);
        }
    }

    #[test]
    fn a_recipe_rebuilds_the_table(script in any_script()) {
        let mut twins = Twins::after(&script);
        let import = twins.model.last_import();
        let [rows, cols] = import.map_or([SIDE; 2], |(_, size)| size);
        let mut fresh = Session::with_size(rows, cols).unwrap();
        fresh.run(&import.map(|(import, _)| twins.spell(import)).unwrap_or_default()).unwrap();
        fresh.run(&twins.ask("recipe")).unwrap();
        assert_same(&fresh.snapshot().unwrap(), twins.model.table());
        prop_assert_eq!(fresh.run("recipe").unwrap().output, twins.ask("recipe"));
    }

    #[test]
    fn a_diff_lists_just_the_cells_that_differ(script in any_script()) {
        let mut twins = Twins::after(&script);
        for step in 0..twins.model.tables.len() {
            let (old, new) = (&twins.model.tables[step], twins.model.table());
            // Across an import, two tables with values are compared by what they hold.
            if old.origin != new.origin && old.used()[0] > 0 && new.used()[0] > 0 {
                continue;
            }
            let diff = twins.ask(&format!("diff {step}"));
            let wanted = diff::changes(&twins.model.tables[step], twins.model.table());
            assert_eq!(diff::listed(&diff), wanted, "diff {step}:\n{diff}");
        }
    }

    #[test]
    fn blame_lists_just_the_steps_that_made_each_value(script in any_script()) {
        let mut twins = Twins::after(&script);
        let table = twins.model.table().clone();
        for at in cells(table.used()).filter(|&at| table.get(at).is_some()).take(30) {
            let (blame, story) = (twins.ask(&format!("blame {}", address(at))), table.story(at));
            for merge in table.merged_by(at) {
                assert!(blame.lines().any(|row| row.starts_with(&format!("{merge} "))), "step {merge}:\n{blame}");
            }
            // A merge that holds the cell is listed even if what it carried has been written over.
            // So is an amend that changed the value by way of another edit.
            let is_amend = |step: u32| blame.lines().any(|row| row.split_whitespace().take(2).eq([&step.to_string(), "amend"]));
            let counts = |(step, reason): &(u32, &str)| story.steps.contains(step) || !(reason.contains("carried") || is_amend(*step));
            let (steps, reasons): (Vec<u32>, Vec<&str>) = makers(&blame).into_iter().filter(counts).unzip();
            assert_eq!(steps, story.steps, "blame {}:\n{blame}", address(at));
            if let Some(origin) = story.imported_at {
                assert!(reasons[0].ends_with(&format!(" in {}", address(origin))), "{blame}");
            }
        }
    }

    #[test]
    fn the_lines_of_a_grid_are_equally_wide(script in any_script()) {
        let grid = Twins::after(&script).ask("RESIZE 300 300\nshow A1:D4");
        let widths: BTreeSet<usize> = grid.lines().skip(1).filter(|line| line.ends_with(['│', '┐', '┤', '┘'])).map(|line| line.chars().count()).collect();
        prop_assert_eq!(widths.len(), 1, "{}", grid);
    }
}

/// Long enough that most steps hold no table, and that checkpoints are thinned out.
#[test]
fn every_step_of_a_long_history_has_its_table() {
    let mut session = Session::with_size(200, 200).unwrap();
    let script: String = (1..=20_000).map(|n| format!("UPDATE 1 1 {n}\n")).collect();
    session.run(&script).unwrap();
    for n in 20_001..=20_300 {
        session.run(&format!("SET A1:GR200 {n}")).unwrap();
    }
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
