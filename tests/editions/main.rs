//! A checked recipe gives the right table or stops, whatever the report, the cleaning and the drift.
//!
//! `FAMILIES=45 cargo test --test editions -- --nocapture` tries more, and prints the counts.

mod cases;
mod harmful;
mod harmless;
mod own_file;
mod person;
mod recipes;
mod report;

use std::collections::BTreeMap;

use cellog::Session;
use fastrand::Rng;
use person::{Person, Wishes};
use recipes::importing;
use report::Drift::{self, *};
use report::{Edition, Family};

const SAME: &[Drift] = &[NextMonth, MoreRows, FewerRows, NewGroup, EmptyCell];
const DRIFTED: &[Drift] = &[
    LongerTitle,
    NoTitle,
    NewColumn,
    MovedColumn,
    MoreNotes,
    NoNotes,
    ShiftedRight,
    AnotherPeriod,
    AllAtOnce,
];
const TRAPS: &[Drift] = &[
    StoreNamedTotal,
    Respelled,
    OneRespelled,
    NewSubtotals,
    DataAfterTotal,
    NoTotal,
    UnitsRow,
    FlatHeader,
    NewTotalColumn,
    LastRowWithoutNumbers,
];
const BROKEN: &[Drift] = &[MissingColumn, AnotherReport];

/// Each column's values, by its name.
type Columns = BTreeMap<String, Vec<String>>;

#[derive(Debug, Default)]
struct Counts {
    right: u32,
    refused: u32,
    wrong: u32,
}

fn columns(session: &mut Session) -> Columns {
    let table = session.snapshot().unwrap();
    let (rows, cols) = table.used();
    let value = |row, col| table.get(row, col).unwrap_or_default();
    let column = |col| {
        (
            value(1, col),
            (2..=rows).map(|row| value(row, col)).collect(),
        )
    };
    (1..=cols).map(column).collect()
}

fn cleaned(edition: &Edition, script: &str) -> Result<Session, cellog::Error> {
    let mut session = importing("report.json", &edition.json());
    session.run(script).map(|_| session)
}

#[test]
fn every_edition_comes_out_right_or_is_refused() {
    let families = std::env::var("FAMILIES").map_or(10, |count| count.parse().unwrap());
    let mut counts: BTreeMap<String, Counts> = BTreeMap::new();
    let mut faults = Vec::new();
    for seed in 0..families {
        let rng = &mut Rng::with_seed(seed);
        let family = Family::new(rng);
        let wishes = Wishes::new(&family, rng);
        let first = family.edition(None, rng);
        let typed = Person::clean(&family, wishes, &first, rng);
        let mut session =
            cleaned(&first, &typed).unwrap_or_else(|error| panic!("{typed}\n{error}"));
        let script = session.run("recipe --checked").unwrap().output;
        assert_eq!(
            columns(&mut cleaned(&first, &script).unwrap()),
            columns(&mut session)
        );

        for (kind, drifts) in [
            ("same", SAME),
            ("drifted", DRIFTED),
            ("traps", TRAPS),
            ("broken", BROKEN),
        ] {
            // A new column is kept, unless it would be taken for one of values.
            for &drift in drifts
                .iter()
                .filter(|&&drift| drift != NewTotalColumn || wishes.unpivot)
            {
                let edition = family.edition(Some(drift), rng);
                let by_hand = Person::clean(&family, wishes, &edition, rng);
                // Periods that are unpivoted may be fewer, as when a new year begins.
                let lacks_only_a_period =
                    drift == MissingColumn && wishes.unpivot && family.periods.is_some();
                let wanted = cleaned(&edition, &by_hand)
                    .ok()
                    .filter(|_| kind != "broken" || lacks_only_a_period);
                let wanted = wanted.map(|mut session| columns(&mut session));
                let made = cleaned(&edition, &script).map(|mut session| columns(&mut session));
                for key in [kind.to_owned(), format!("{kind}: {drift:?}")] {
                    let counts = counts.entry(key).or_default();
                    match &made {
                        Ok(made) if Some(made) == wanted.as_ref() => counts.right += 1,
                        Ok(_) => counts.wrong += 1,
                        Err(_) => counts.refused += 1,
                    }
                }
                let fault = match made {
                    Ok(made) if Some(&made) != wanted.as_ref() => {
                        format!("wrong: {made:?}\nwanted: {wanted:?}")
                    }
                    Err(error) if kind == "same" => format!("refused: {error}"),
                    _ => continue,
                };
                faults.push(format!(
                    "FAULT seed {seed}, {drift:?}, {fault}\n{family:?}\n{typed}\n{script}"
                ));
            }
        }
    }
    for (key, counts) in &counts {
        println!("{key:32} {counts:?}");
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(counts["drifted"].right >= 3 * counts["drifted"].refused);
}
