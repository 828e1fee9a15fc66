//! Seeded properties of `pick` and `pull`, over every edit. `PROPTEST_CASES` runs more.

mod people;

use cellog::Session;
use people::{EDITS, Office, Room, Seen};

/// Each seed with ample room, and with none.
fn cases(usual: u64) -> impl Iterator<Item = (u64, Room)> {
    let count = std::env::var("PROPTEST_CASES").map_or(usual, |cases| cases.parse().unwrap());
    (0..count).flat_map(|seed| [(seed, Room::Ample), (seed, Room::Tight)])
}

/// Two people who have each worked and published.
fn after_work(case: (u64, Room)) -> Office {
    let mut office = Office::new(case, 2);
    for person in 0..2 {
        office.work(person, 4);
        office.publish(person);
    }
    office
}

#[test]
fn every_edit_is_tried() {
    let help = Session::new().run("help").unwrap().output;
    let names = help.split(|c: char| !c.is_alphabetic());
    let is_edit = |name: &&str| {
        let mut session = Session::new();
        let page = session.run(&format!("help {name}"));
        name.len() > 2
            && *name == name.to_uppercase()
            && *name != "PRINT"
            && page.is_ok_and(|page| page.output.starts_with(name))
    };
    let names: Vec<&str> = names.filter(is_edit).collect();
    assert!(names.len() > 20, "{names:?}");
    for name in names {
        assert!(
            EDITS
                .iter()
                .any(|edit| edit.starts_with(&format!("{name} ")) || *edit == name),
            "{name}"
        );
    }
}

#[test]
fn both_sides_get_one_table_or_both_a_conflict_which_either_settles_alike() {
    let mut clean = 0;
    for case @ (seed, _) in cases(50) {
        let mut office = after_work(case);
        let before = [0, 1].map(|person| (office.seen(person), office.people[person].step()));
        let went_through = office.pull(0, 1, "");
        assert_eq!(office.pull(1, 0, ""), went_through);
        if !went_through {
            assert_eq!(
                [0, 1].map(|person| (office.seen(person), office.people[person].step())),
                before
            );
            let options = if seed % 2 == 0 {
                ["--ours", "--theirs"]
            } else {
                ["--theirs", "--ours"]
            };
            assert!(office.pull(0, 1, options[0]) && office.pull(1, 0, options[1]));
        }
        assert_eq!(office.seen(0), office.seen(1));
        assert_eq!(office.size(0), office.size(1));
        clean += u32::from(went_through);
    }
    assert!(clean > 30, "only {clean} pulls had no conflict");
}

#[test]
fn pulling_back_gives_the_same_table_and_then_nothing_comes_twice() {
    for case @ (seed, _) in cases(50) {
        let mut office = after_work(case);
        office.pull(0, 1, if seed % 2 == 0 { "--ours" } else { "--theirs" });
        office.publish(0);
        assert!(office.pull(1, 0, ""));
        assert_eq!(office.seen(0), office.seen(1));
        for person in [0, 1, 0, 1] {
            office.publish(1 - person);
            let step = office.people[person].step();
            assert!(office.pull(person, 1 - person, ""));
            assert_eq!(office.people[person].step(), step);
        }
    }
}

#[test]
fn a_pull_can_be_saved_over_their_file_loaded_replayed_as_a_recipe_and_undone() {
    for case @ (seed, room) in cases(40) {
        let mut office = after_work(case);
        let (start, before, theirs) = (office.people[0].step(), office.seen(0), office.seen(1));
        office.pull(0, 1, if seed % 2 == 0 { "--ours" } else { "--theirs" });
        let (file, after) = (office.file_of(1), office.seen(0));
        office.people[0].save(&file).unwrap();

        let mut loaded = Session::open(&file).unwrap();
        assert_eq!(Seen::of(&loaded.snapshot().unwrap()), after);
        let steps: Vec<Seen> = (0..)
            .map_while(|step| Some(Seen::of(&loaded.snapshot_at(step).ok()?)))
            .collect();
        assert!(steps.contains(&theirs));
        for (step, seen) in (0..).zip(&steps) {
            assert_eq!(
                &Seen::of(&office.people[0].snapshot_at(step).unwrap()),
                seen,
                "step {step}"
            );
        }

        if !loaded
            .run("history --tree")
            .unwrap()
            .output
            .contains("import")
        {
            let (recipe, mut fresh) = (office.run(0, "recipe").unwrap(), room.session());
            fresh
                .run(&format!("{recipe}\n"))
                .unwrap_or_else(|error| panic!("{error} in\n{recipe}"));
            assert_eq!(Seen::of(&fresh.snapshot().unwrap()), after, "{recipe}");
        }
        office.run(0, "blame B2").unwrap();
        while office.people[0].step() > start {
            office.run(0, "undo").unwrap();
        }
        assert_eq!(office.seen(0), before);
    }
}

#[test]
fn three_people_who_work_and_pull_in_any_order_end_with_one_table() {
    for case in cases(30) {
        let mut office = Office::new(case, 3);
        for _ in 0..8 {
            let person = office.rng.usize(..3);
            let other = (person + office.rng.usize(1..3)) % 3;
            match office.rng.u8(..4) {
                0 => assert!(office.pull(person, other, "--ours")),
                1 => assert!(office.pull(person, other, "--theirs")),
                _ => office.work(person, 2),
            }
            office.publish(person);
        }
        // The second may bring a step that the first has undone, which only the first can tell.
        for other in [1, 2, 1] {
            office.pull(0, other, "--theirs");
        }
        office.publish(0);
        for person in [1, 2] {
            assert!(office.pull(person, 0, ""));
            assert_eq!(office.seen(person), office.seen(0));
            office.publish(person);
        }
        for (person, other) in [(0, 1), (1, 2), (2, 1), (0, 2)] {
            let step = office.people[person].step();
            assert!(office.pull(person, other, ""));
            assert_eq!(office.people[person].step(), step);
        }
    }
}

/// Each person owns some rows, and marks, deletes and inserts only among those.
#[test]
fn edits_land_on_their_own_rows_with_three_copies() {
    for case in cases(10) {
        let mut office = Office::new(case, 3);
        let names: Vec<String> = (0..12).map(|n| format!("row{n}")).collect();
        let rows = (1..)
            .zip(&names)
            .map(|(row, name)| format!("\nSET A{row} {name}"));
        office
            .run(
                0,
                &format!("DELETE ROW 1:6\nRESIZE 12 4{}", rows.collect::<String>()),
            )
            .unwrap();
        office.publish(0);
        let mut wanted: Vec<[String; 2]> = names
            .iter()
            .map(|name| [name.clone(), String::new()])
            .collect();
        for person in [1, 2] {
            assert!(office.pull(person, 0, ""));
        }
        let mut order: Vec<usize> = (0..12).collect();
        office.rng.shuffle(&mut order);
        for owned in order {
            let (person, name) = (owned % 3, &names[owned]);
            let row = 1 + office
                .seen(person)
                .rows
                .iter()
                .position(|row| row[0].as_ref() == Some(name))
                .unwrap();
            let index = wanted.iter().position(|row| row[0] == *name).unwrap();
            let line = match office.rng.u8(..3) {
                0 => {
                    wanted[index][1] = format!("mark{owned}");
                    format!("SET B{row} mark{owned}")
                }
                1 => {
                    wanted.remove(index);
                    format!("DELETE ROW {row}")
                }
                _ => {
                    wanted.insert(index, [format!("new{owned}"), String::new()]);
                    format!("INSERT ROW {row}\nSET A{row} new{owned}")
                }
            };
            office.run(person, &line).unwrap();
            let other = office.rng.usize(..3);
            assert!(office.pull(person, other, ""));
            office.publish(person);
        }
        for other in [1, 2] {
            assert!(office.pull(0, other, ""));
        }
        let cell = |row: &[Option<String>], col: usize| {
            row.get(col).cloned().flatten().unwrap_or_default()
        };
        let got: Vec<[String; 2]> = office
            .seen(0)
            .rows
            .iter()
            .map(|row| [cell(row, 0), cell(row, 1)])
            .collect();
        assert_eq!(got, wanted);
    }
}

/// With a new row above and a new column before it, a picked step gives what it gave, shifted.
#[test]
fn a_picked_step_acts_on_the_same_cells_or_is_refused() {
    let mut picked = 0;
    for case @ (seed, _) in cases(EDITS.len() as u64 * 3) {
        let mut office = Office::new(case, 1);
        let line = office.fill_in(EDITS[seed as usize % EDITS.len()], 0);
        if line.starts_with("import") || office.run(0, &line).is_err() {
            continue;
        }
        let (step, there) = (office.people[0].step(), office.seen(0));
        office.run(0, &format!("undo\npick {step}")).unwrap();
        assert_eq!(office.seen(0), there);
        assert!(office.run(0, &format!("pick {step}")).is_err());

        let shift = if seed % 3 == 0 {
            "INSERT ROW 1\nINSERT COL A"
        } else {
            "INSERT COL A"
        };
        office.run(0, &format!("undo\n{shift}")).unwrap();
        let before = office.seen(0);
        if office.run(0, &format!("pick {step}")).is_err() {
            assert_eq!(office.seen(0), before);
            continue;
        }
        let back = if seed % 3 == 0 {
            "DELETE ROW 1\nDELETE COL A"
        } else if line == "TRANSPOSE" {
            "DELETE ROW 1"
        } else {
            "DELETE COL A"
        };
        office.run(0, back).unwrap();
        assert_eq!(office.seen(0), there);
        picked += 1;
    }
    assert!(picked > 100, "only {picked} were picked");
}
