//! `cellog diff`. A file is written with `|` between its lines, and so is an answer.

use std::collections::BTreeSet;

use rust_xlsxwriter::{Format, Workbook};

use crate::scratch::Scratch;

fn with(old: &str, new: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("a.csv", old.replace('|', "\n") + "\n");
    scratch.write("b.csv", new.replace('|', "\n") + "\n");
    scratch
}

/// What it prints. The status must agree with that.
#[track_caller]
fn said(scratch: &Scratch, args: &[&str]) -> String {
    let ran = scratch.run(&[&["diff"], args].concat(), "");
    assert_eq!(
        ran.status,
        Some(i32::from(!ran.stdout.is_empty())),
        "{}",
        ran.stderr
    );
    Vec::from_iter(ran.stdout.lines()).join("|")
}

#[track_caller]
fn changes(old: &str, new: &str) -> String {
    said(&with(old, new), &["a.csv", "b.csv"])
}

#[test]
fn the_same_table_in_another_order_or_notation_is_no_change() {
    let table = "Shop,Qty,Day|Quay,1200,2026-03-02T09:30:00|Café,0.5,|Pier,7,";
    for other in [
        "Qty,Day,Shop|7,,Pier|0.5,,Café|1200,2026-03-02T09:30:00,Quay",
        "Shop,Qty,Day|Quay,\"1,200.00\",2026-03-02 09:30|Cafe\u{301} ,50%,|,,|Pier,$7,",
        "Shop;Qty;Day|Quay;1.200;2026-03-02T09:30:00|Café;0,5;|Pier;7;",
    ] {
        assert_eq!(changes(table, other), "", "{other}");
    }
    let days = changes(
        "k,Day|a,2026-03-04|b,2026-03-05",
        "k,Day|a,3/4/2026|b,3/6/2026",
    );
    assert_eq!(days, "b, Day: 2026-03-05 -> 3/6/2026");
    assert_eq!(changes("1,2|3,4|5,6", "5,6|1,2|3,4"), "");
}

#[test]
fn a_row_is_known_by_its_code_when_the_label_before_it_changes() {
    let old = "Region,Shop,Qty,Sum|North,Quay,1,10|North,Pier,2,20|South,Park,3,30";
    let new = "Region,Shop,Qty,Sum|North,Quay,1,10|South,Park,3,30|South,Pier,5,50";
    assert_eq!(
        changes(old, new),
        "South, Pier, Region: North -> South|South, Pier, Qty: 2 -> 5|South, Pier, Sum: 20 -> 50"
    );
}

#[test]
fn a_change_is_told_by_its_labels() {
    let old = "Shop,Qty,Zip|Quay,56,007|Beach,17,1|Park,$3,2";
    for (new, wanted) in [
        (
            "Shop,Qty,Zip|Pier,8,9|Quay,56,007|Beach,71,1|Park,$3,2",
            "+ Pier (row 2)|Beach, Qty: 17 -> 71",
        ),
        (
            "Shop,Qty,Zip|Quay,56,7|Park,€3,",
            "Quay, Zip: 007 -> 7|- Beach (old row 3)|Park, Qty: $3 -> €3|Park, Zip: 2 -> EMPTY",
        ),
        (
            "Shop,Units,Zip|Quay,56,007|Beach,17,1|Park,$3,2",
            "column renamed: Qty -> Units",
        ),
        (
            "Code,Shop,Qty|1,Beach,17|007,Quay,56|2,Park,$3",
            "column renamed: Zip -> Code",
        ),
        (
            "Shop,Qty,Boss|Quay,56,Kim|Beach,17,Lee|Park,$3,Cho",
            "- column Zip|+ column Boss",
        ),
    ] {
        assert_eq!(changes(old, new), wanted);
    }
}

#[test]
fn a_row_is_the_same_only_if_what_tells_rows_apart_says_so() {
    let other_shop = changes("Shop,Qty|Quay,56|Park,3", "Shop,Qty|Pier,56|Park,3");
    assert_eq!(other_shop, "- Quay (old row 2)|+ Pier (row 2)");
    let all_figures = changes(
        "Shop,Jan,Feb,Mar|Quay,1,2,3|Park,4,5,6",
        "Shop,Jan,Feb,Mar|Park,4,5,6|Quay,7,8,9",
    );
    assert_eq!(
        all_figures,
        "Quay, Jan: 1 -> 7|Quay, Feb: 2 -> 8|Quay, Mar: 3 -> 9"
    );
    let renumbered = changes(
        "No,Item,Qty|1,tea,30|2,rice,40",
        "No,Item,Qty|1,jam,20|2,tea,30|3,rice,40",
    );
    assert_eq!(renumbered.matches("No: ").count(), 2, "{renumbered}");
    assert!(!renumbered.contains("Item:"), "{renumbered}");
}

#[test]
fn values_tell_which_of_two_columns_with_one_name_is_gone() {
    assert_eq!(changes("k,%,%|a,1,5|b,2,6", "k,%|a,5|b,6"), "- column %");
    let mended = changes("k,v,w|Qay,1,5|Park,2,6", "k,v,w|Quay,1,5|Park,2,6");
    assert_eq!(mended, "Quay, k: Qay -> Quay");
}

#[test]
fn repeated_rows_and_repeated_keys_are_counted() {
    let row = "|tea,1,x";
    let (old, new) = (
        format!("k,v,w{}", row.repeat(9)),
        format!("k,v,w{}|tea,2,x{}", row.repeat(4), row.repeat(5)),
    );
    assert_eq!(changes(&old, &new), "+ tea (row 6)");
    let scratch = with("id,k,v|1,a,10|1,b,20|2,c,30", "id,k,v|1,b,21|1,a,10|3,c,30");
    let keyed = said(&scratch, &["a.csv", "b.csv", "--key", "id"]);
    assert!(
        keyed.contains("1, v: 20 -> 21") && keyed.contains("- 2") && keyed.contains("+ 3"),
        "{keyed}"
    );
}

#[test]
fn titles_notes_and_each_table_of_a_sheet_are_compared_on_their_own() {
    let old = "Sales in March,|,|Shop,Qty|Quay,56|Beach,17|,|Source: head office,";
    let new = "Sales in April,|provisional,|,|Qty,Shop|56,Quay|17,Beach|,|Source: head office,";
    assert_eq!(
        changes(old, new),
        "row 1: Sales in March -> Sales in April|+ provisional (row 2)"
    );
    let old = "Shop,Qty,,Item,Price|Quay,56,,tea,3|Beach,17,,rice,4";
    let new = "Shop,Qty,,Item,Price|Pier,8,,tea,3|Quay,56,,rice,5|Beach,17,,,";
    assert_eq!(changes(old, new), "+ Pier (row 2)|rice, Price: 4 -> 5");
}

#[test]
fn a_row_that_looks_like_a_header_is_only_a_row() {
    let rows = |from: u32| {
        String::from_iter((from..from + 30).map(|n| format!("|shop {n},{n},{}", n * 7)))
    };
    let (top, bottom) = (format!("Shop,Qty,Sum{}", rows(0)), rows(30));
    assert_eq!(
        changes(
            &format!("{top}{bottom}"),
            &format!("{top}|,,|a,b,c{bottom}")
        ),
        "+ a (row 33)"
    );
}

#[test]
fn workbooks_go_by_sheet_and_show_their_merges() {
    let scratch = Scratch::new();
    for (file, other, region) in [("a.xlsx", "Old", "Seoul"), ("b.xlsx", "New", "Soul")] {
        let mut book = Workbook::new();
        book.add_worksheet()
            .set_name(other)
            .unwrap()
            .write(0, 0, "x")
            .unwrap();
        let sheet = book.add_worksheet().set_name("Sales").unwrap();
        sheet
            .write_column(0, 0, ["Region", "", "", "Busan", "Busan"])
            .unwrap();
        sheet
            .write_column(0, 1, ["Shop", "Quay", "Park", "Pier", "Beach"])
            .unwrap();
        sheet
            .write_column(0, 2, ["Boss", "Kim", "Lee", "Cho", "Han"])
            .unwrap();
        sheet
            .merge_range(1, 0, 2, 0, region, &Format::new())
            .unwrap();
        if other == "New" {
            sheet
                .merge_range(3, 0, 4, 0, "Busan", &Format::new())
                .unwrap();
        }
        book.save(scratch.path(file)).unwrap();
    }
    let all = said(&scratch, &["a.xlsx", "b.xlsx"]);
    assert_eq!(all.matches("Region: Seoul -> Soul").count(), 1, "{all}");
    assert!(
        all.starts_with("+ sheet New|sheet Sales|") && all.ends_with("|  merged A4:A5|- sheet Old"),
        "{all}"
    );
    let table = said(
        &scratch,
        &["a.xlsx", "b.xlsx", "--sheet", "Sales", "-o", "-"],
    );
    assert!(
        table.starts_with("sheet,change,old row,new row,label,column,old,new|Sales,changed,2,2,")
    );
    assert!(
        table.ends_with(",Region,Seoul,Soul|Sales,merged,,4,A4:A5,,,"),
        "{table}"
    );
}

#[test]
fn sessions_cleaned_files_and_imports_are_compared_too() {
    let scratch = with(
        "March,|Shop,Qty|Quay,56|Beach,17",
        "April,|Shop,Qty|Beach,71|Quay,56",
    );
    scratch.ok(&["a.csv"], "DELETE ROW 1\nsave s");
    let change = "Beach, Qty: 17 -> 71";
    assert_eq!(said(&scratch, &["a.csv", "b.csv", "--like", "s"]), change);
    assert_eq!(said(&scratch, &["s", "b.csv", "--like", "s"]), change);
    assert!(
        scratch
            .ok(&["a.csv"], "import b.csv\ndiff")
            .contains(change)
    );
    scratch.write("empty.csv", "");
    assert!(said(&scratch, &["empty.csv", "s"]).contains("+ Quay (row 2)"));
}

#[test]
fn a_failure_has_the_status_2_and_writes_nothing() {
    let scratch = with("k,v|a,1", "k,v|a,2");
    for (args, cause) in [
        (&["a.csv", "gone.csv", "-o", "out.csv"][..], "gone.csv"),
        (
            &["a.csv", "b.csv", "--key", "id", "-o", "out.csv"],
            "key id",
        ),
        (&["a.csv", "b.csv", "-o", "./b.csv"], "one of the two"),
    ] {
        let ran = scratch.run(&[&["diff"], args].concat(), "");
        assert_eq!(ran.status, Some(2));
        assert!(ran.stderr.contains(cause), "{}", ran.stderr);
    }
    assert!(!scratch.path("out.csv").exists());
    assert_eq!(scratch.text("b.csv"), "k,v\na,2\n");
}

#[test]
fn no_value_acts_on_the_terminal() {
    let said = changes("k,v\x07|a\x1b[2J,1", "k,v\x07|a\x1b[2J,\"\x1b]0;x\n\"");
    assert!(
        said.contains("->") && !said.contains(['\x1b', '\x07', '|']),
        "{said}"
    );
}

/// No one column tells these rows apart.
#[test]
fn random_changes_are_found_and_nothing_else() {
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let row = |n: usize, figure: u32| {
            format!(
                "area {},{},kind {},{figure}",
                n / 20,
                2000 + n / 4 % 5,
                n % 4
            )
        };
        let old: Vec<String> = (0..200).map(|n| row(n, random.u32(..50))).collect();
        let mut new: Vec<(usize, String)> = (2..).zip(old.iter().cloned()).collect();
        random.shuffle(&mut new);
        let removed: Vec<usize> = new.drain(..3).map(|(was, _)| was).collect();
        for (was, text) in &mut new[..4] {
            *text = row(*was - 2, 777);
        }
        new.push((0, "far,1999,other,888".into()));
        if seed % 2 == 0 {
            new.sort();
        }
        let mut wanted = BTreeSet::from_iter(removed.iter().map(|was| format!("removed,{was},")));
        for (now, (was, text)) in (2..).zip(&new) {
            wanted.extend((*was == 0).then(|| format!("added,,{now}")));
            wanted.extend(
                text.ends_with("777")
                    .then(|| format!("changed,{was},{now}")),
            );
        }
        let file = |rows: Vec<String>| format!("Area,Year,Kind,Count|{}", rows.join("|"));
        let scratch = with(&file(old), &file(new.into_iter().map(|it| it.1).collect()));
        let table = said(&scratch, &["a.csv", "b.csv", "-o", "-"]);
        let found = table
            .split('|')
            .skip(1)
            .map(|line| Vec::from_iter(line.split(',').skip(1).take(3)).join(","));
        assert_eq!(BTreeSet::from_iter(found), wanted, "seed {seed}");
    }
}

#[cfg(unix)]
#[test]
fn at_a_terminal_it_starts_with_a_summary_and_pages() {
    let file = |by: u32| {
        "k,v".to_owned() + &String::from_iter((0..60).map(|n| format!("|shop {n},{}", n + by)))
    };
    let scratch = with(&file(0), &file(100));
    let mut command = scratch.command(crate::scratch::BINARY);
    command
        .args(["diff", "a.csv", "b.csv"])
        .env("TERM", "xterm");
    let mut screen = crate::emulator::Emulator::new(command);
    let first = screen.sees(&["more:"]);
    assert!(
        first.starts_with("60 cells changed\nshop 0, v: 0 -> 100"),
        "{first}"
    );
    screen.press(" ", &["shop 40,", "more:"]);
    screen.press("\x1b[F", &["shop 59,"]);
}
