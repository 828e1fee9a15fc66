//! `pull` where one copy has given the table another shape.

use crate::scratch::Scratch;

const WIDE: &str = "k,Jan,Feb\na;b,10,20\nc,30,40\n";
const LONG: &str = "k,m,v\na,Jan,10\na,Feb,20\nc,Jan,30\n";
const UNPIVOT: &str = "UNPIVOT B: AS m v";

/// The sessions `ours` and `theirs`, which have each run a script after `shared`.
fn copies(table: &str, shared: &str, ours: &str, theirs: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("in.csv", table);
    scratch.ok(&["in.csv"], format!("{shared}\nsave base"));
    for (name, script) in [("ours", ours), ("theirs", theirs)] {
        scratch.ok(&["base"], format!("tag {name}\n{script}\nsave {name}"));
    }
    scratch
}

fn csv(scratch: &Scratch, session: &str, script: &str) -> String {
    let table = scratch.ok(&[session, "-o", "-"], script);
    table.replace('"', "")
}

#[test]
fn a_changed_cell_reaches_every_cell_that_came_from_it_whoever_pulls() {
    for (table, ours, theirs, wanted) in [
        (
            WIDE,
            "SET B2 99",
            UNPIVOT,
            "k,m,v|a;b,Jan,99|a;b,Feb,20|c,Jan,30|c,Feb,40",
        ),
        (
            WIDE,
            "SET A3 z\nSET C1 Mar",
            UNPIVOT,
            "k,m,v|a;b,Jan,10|a;b,Mar,20|z,Jan,30|z,Mar,40",
        ),
        (
            WIDE,
            "RENAME A key",
            UNPIVOT,
            "key,m,v|a;b,Jan,10|a;b,Feb,20|c,Jan,30|c,Feb,40",
        ),
        (
            WIDE,
            "SET B2 \" 9\"",
            "UNPIVOT B AS m v\nTRIM",
            "k,Feb,m,v|a;b,20,Jan,9|c,40,Jan,30",
        ),
        (
            WIDE,
            "SET B2 99",
            "EXPLODE [k] ;",
            "k,Jan,Feb|a,99,20|b,99,20|c,30,40",
        ),
        (
            WIDE,
            "DELETE ROW 3",
            "EXPLODE [k] ;",
            "k,Jan,Feb|a,10,20|b,10,20",
        ),
        (
            WIDE,
            "SET A2 x;y",
            "SPLIT [k] ; l r",
            "l,r,Jan,Feb|x,y,10,20|c,,30,40",
        ),
        (
            WIDE,
            "PUT A4 d 5 6",
            "TRANSPOSE",
            "k,a;b,c,d|Jan,10,30,5|Feb,20,40,6",
        ),
        (
            LONG,
            "SET C3 99",
            "PIVOT [m] [v]",
            "k,Jan,Feb|a,10,99|c,30,",
        ),
    ] {
        let scratch = copies(table, "", ours, theirs);
        let wanted = wanted.replace('|', "\n") + "\n";
        assert_eq!(csv(&scratch, "theirs", "pull ours"), wanted, "{ours}");
        assert_eq!(csv(&scratch, "ours", "pull theirs\nsave"), wanted, "{ours}");
        assert_eq!(csv(&scratch, "theirs", "pull ours"), wanted, "{ours}");
    }
}

#[test]
fn what_cannot_be_carried_is_a_conflict_about_the_whole_table() {
    let compute = format!("{UNPIVOT}\nundo\nCOMPUTE [t] = [Jan] + [Feb]");
    let overwrite = format!("{UNPIVOT}\nSET C2 7");
    for (table, shared, ours, theirs) in [
        (WIDE, "", "PUT A4 d 5 6", UNPIVOT),
        (WIDE, "", "DELETE ROW 2", UNPIVOT),
        (WIDE, "", "DELETE COL C", UNPIVOT),
        (WIDE, "", "SORT [Jan] DESC", UNPIVOT),
        (WIDE, "", "SET B2 EMPTY", UNPIVOT),
        (WIDE, "", "SET B2 99", &overwrite),
        (WIDE, "", &compute, UNPIVOT),
        (WIDE, "", "UNPIVOT C AS m v", UNPIVOT),
        (WIDE, "", "DELETE ROW 2", "EXPLODE [k] ;"),
        (WIDE, "SET B2 99", "undo", UNPIVOT),
        (WIDE, UNPIVOT, "SET C2 99", "undo"),
        (WIDE, UNPIVOT, "SET C2 99", "revert 2"),
        (LONG, "", "PUT A5 c Feb 40", "PIVOT [m] [v]"),
        (LONG, "", "SET A2 z", "PIVOT [m] [v]"),
    ] {
        let scratch = copies(table, shared, ours, theirs);
        for (own, other) in [("ours", "theirs"), ("theirs", "ours")] {
            scratch.refuses(&[own], format!("pull {other}"), &["the whole table"]);
            for (option, winner) in [("--ours", own), ("--theirs", other)] {
                let pull = format!("pull {other} {option}\nsave decided --force");
                let tables = [
                    csv(&scratch, own, &pull),
                    csv(&scratch, other, "pull decided"),
                ];
                let wanted = csv(&scratch, winner, "");
                assert_eq!(tables, [&*wanted; 2], "{ours} and {theirs}: {own} {option}");
            }
        }
    }
}
