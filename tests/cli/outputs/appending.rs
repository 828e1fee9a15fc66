//! `--append`, `--replace` and `--union`.

use super::{GROWING, held, with_files, words};
use crate::scratch::Scratch;

fn months() -> Scratch {
    with_files(&[
        ("may.csv", "month,qty\nMay,1\nMay,2.5\n"),
        ("june.csv", "Qty,month\n3,June\n"),
        ("july.csv", "month,shop\nJuly,Quay\n"),
    ])
}

#[test]
fn a_month_is_added_once_and_can_be_run_again() {
    for output in GROWING {
        let scratch = months();
        let line = |rest: &str| format!("{rest} -o {output}");
        scratch.ok(&words(&line("may.csv --append")), "");
        scratch.ok(&["june.csv"], format!("export {output} --append"));
        let before = held(&scratch, output);
        assert_eq!(before.len(), 3);
        for (rest, cause) in [
            ("may.csv --append", "already has the 2 rows"),
            ("june.csv --append --force", "already has the 1 row"),
            ("july.csv --append", "it lacks [qty], and it adds [shop]"),
            ("june.csv --replace moth", "[moth], which is no column"),
        ] {
            scratch.refuses(&words(&line(rest)), "", &[cause]);
        }
        assert_eq!(held(&scratch, output), before);

        scratch.write("may.csv", "month,qty\nMay,9.5\n");
        scratch.ok(&words(&line("may.csv --replace MONTH")), "");
        scratch.ok(&["may.csv"], format!("export {output} --replace [month]"));
        assert_eq!(held(&scratch, output), [&before[2], "May,9.5"]);
    }
}

#[test]
fn a_stack_is_refused_if_one_of_its_inputs_is_there_already() {
    for output in GROWING {
        let scratch = months();
        scratch.ok(&["may.csv", "-o", output], "");
        let both = ["may.csv", "june.csv", "-o", output];
        scratch.refuses(
            &[&both[..], &["--append"]].concat(),
            "",
            &["2 rows of may.csv"],
        );
        scratch.ok(&[&both[..], &["--replace", "month"]].concat(), "");
        assert_eq!(held(&scratch, output).len(), 3);
        scratch.refuses(&[output, "june.csv", "-o", output], "", &["--append"]);
    }
}

#[test]
fn a_union_takes_the_columns_of_both() {
    for output in GROWING {
        let scratch = months();
        scratch.ok(&["june.csv", "-o", output], "");
        let line = ["july.csv", "-o", output, "--append", "--union"];
        scratch.ok(&line, "");
        assert_eq!(held(&scratch, output), ["3,June,", ",July,Quay"]);
        scratch.refuses(&line, "", &["already has"]);
    }
}

#[test]
fn only_the_very_values_of_the_new_rows_are_replaced() {
    for output in GROWING {
        let old = "key,n\n007,1\n7,2\nMAY,3\nCafe\u{301},4\n,5\n";
        let new = "key,n\n7,6\nMay,7\nCaf\u{e9},8\n";
        let scratch = with_files(&[
            ("old.csv", old),
            ("new.csv", new),
            ("gap.csv", "key,n\n,9\n"),
        ]);
        scratch.ok(&["old.csv", "-o", output], "");
        scratch.ok(&["new.csv", "-o", output, "--replace", "key"], "");
        assert_eq!(
            held(&scratch, output),
            ["007,1", "MAY,3", ",5", "7,6", "May,7", "Café,8"]
        );
        scratch.refuses(
            &["gap.csv", "-o", output, "--replace", "key"],
            "",
            &["empty in [key]"],
        );
    }
}

#[test]
fn rows_are_added_in_the_dialect_in_which_the_file_was_saved() {
    for (old, wanted) in [
        ("b,a\n1,x", "b,a\n1,x\n2,\"y;z\"\n"),
        (
            "\u{feff}a;b\r\n\"x\";1\r\n\r\n",
            "\u{feff}a;b\r\n\"x\";1\r\n\"y;z\";2\r\n",
        ),
        (
            "sep=|\ra|b\r\"x\nx\"|1\r",
            "sep=|\ra|b\r\"x\nx\"|1\r\"y;z\"|2\r",
        ),
        ("a\tb", "a\tb\ny;z\t2\n"),
        ("", "a,b\n\"y;z\",2\n"),
    ] {
        let scratch = with_files(&[("all.csv", old), ("new.csv", "a,b\n\"y;z\",2\n")]);
        let line = words("-o all.csv --append new.csv");
        scratch.ok(&line, "");
        assert_eq!(scratch.text("all.csv"), wanted);
        scratch.refuses(&line, "", &["already has"]);
    }
}

#[test]
fn a_guarded_value_is_known_again() {
    let scratch = with_files(&[("new.csv", "=a,b\n=1+1,2\n")]);
    scratch.ok(&words("new.csv -o all.csv --append"), "");
    scratch.refuses(&words("new.csv -o all.csv --append"), "", &["already has"]);
    scratch.ok(&words("new.csv -o all.csv --replace =a"), "");
    assert_eq!(scratch.text("all.csv"), "'=a,b\n'=1+1,2\n");
}

#[test]
fn a_file_that_cannot_be_added_to_safely_stays_as_it_is() {
    let new = "day,n\n2026-03-01,2.5\n";
    for (old, option, cause) in [
        (&b"day,n\n\"open,1\n"[..], "--append", "never closed"),
        (b"day,n\nCaf\xe9,1\n", "--append", "UTF-8"),
        (b"\xff\xfed\0a\0y\0", "--append", "UTF-16"),
        (b"<html><table><td>day", "--append", "no csv or tsv"),
        (b"day;n\n2026-02-01;1,5\n", "--append", "decimal points"),
        (b"day,n\n01/03/2026,1\n", "--replace=day", "ISO dates"),
        (b"day\nx,stray\n", "--append", "where a new column would go"),
    ] {
        let scratch = with_files(&[("new.csv", new)]);
        scratch.write("all.csv", old);
        scratch.refuses(
            &["new.csv", "-o", "all.csv", option, "--union", "--force"],
            "",
            &[cause],
        );
        assert_eq!(scratch.read("all.csv"), old);
    }
}

#[test]
fn a_long_file_keeps_every_row() {
    let rows: String = (0..60_000)
        .map(|n| format!("m{},\"é {n}\nand more\"\r\n", n % 3))
        .collect();
    let scratch = with_files(&[
        ("all.csv", &format!("m,t\r\n{rows}")),
        ("new.csv", "m,t\nm9,x\n"),
    ]);
    scratch.ok(&words("new.csv -o all.csv --replace m"), "");
    assert!(scratch.text("all.csv") == format!("m,t\r\n{rows}m9,x\r\n"));
}

#[test]
fn an_option_that_the_output_has_no_use_for_is_refused() {
    let scratch = months();
    for (line, cause) in [
        (
            "may.csv -o all.xlsx --append",
            "only to csv, tsv and sqlite",
        ),
        (
            "may.csv june.csv -o all.parquet --replace month",
            "only to csv, tsv and sqlite",
        ),
        ("may.csv -o all.csv --into sales", "--into names a table"),
        ("may.csv -o - --append", "needs a file"),
        ("may.csv -o - --format sqlite", "needs a file"),
        ("may.csv -o may.csv --append", "its own rows"),
        ("--append -o june.csv may.csv", "may be one of them"),
    ] {
        scratch.refuses(&words(line), "", &[cause]);
    }
    scratch.refuses(&["may.csv"], "export all.csv --union", &["--append"]);
    assert_eq!(
        scratch.files(""),
        ["july.csv", "june.csv", "may.csv", "sessions"]
    );
}
