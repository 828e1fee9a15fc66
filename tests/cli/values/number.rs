use super::{after, hinted, refusal, session, shown, warnings};

#[test]
fn units_multiply_exactly_and_go_with_any_decimal_mark() {
    assert_eq!(
        after(
            "v;7.35K;4.20 DR;NGN 5;8000원;9;0.1-",
            "NUMBER [v] --unit K=1,000 --unit DR=-1 --unit NGN --unit 원"
        ),
        "v;7350;-4.2;5;8000;9;-0.1"
    );
    assert_eq!(
        after(
            "v;1,5 Mio.;250 g",
            "NUMBER [v] --decimal , --unit Mio.=1e6 --unit g=0,001"
        ),
        "v;1500000;0.25"
    );
}

#[test]
fn a_unit_that_makes_no_sense_is_refused() {
    for (options, cause) in [
        ("--unit =5", "has no text"),
        ("--unit K=many", "no plain number"),
        ("--unit K=1.000 --decimal ,", "no plain number"),
        ("--unit 0", "take digits off"),
        ("--unit K --unit K=1000", "given twice"),
        ("--marks EMPTY", "needs a name"),
    ] {
        let error = refusal("v;5", &format!("NUMBER [v] {options}"));
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn marks_go_to_a_new_column_on_the_right() {
    let table = "v|w;12.5E|a;..|b;640²|c;4.20-|d;n/a|e;2K*|f";
    let wanted = "v|m|w;12.5|E|a;|..|b;640|²|c;-4.2||d;||e;2000|*|f";
    for range in ["[v]", "A", "A2:A"] {
        let line = format!("NUMBER {range} --marks m --missing n/a --unit K=1000");
        assert_eq!(after(table, &line), wanted);
    }
    assert_eq!(after("v|w", "NUMBER [v] --marks m"), "v|m|w");
    assert_eq!(
        after("v;1x;2", "MERGE A2:A3\nRESIZE 3 1\nNUMBER [v] --marks m"),
        "v|m;1|x;1|x"
    );
    let error = refusal(table, "NUMBER [v]: --marks m");
    assert!(error.to_string().contains("one column"), "{error}");
}

#[test]
fn blame_leads_from_a_mark_to_its_figure() {
    let blame = session("v;12.5E").run("NUMBER [v] --marks m\nblame B2");
    assert!(blame.unwrap().output.contains("wrote \"12.5E\" in A2"));
}

#[test]
fn currencies_that_are_apart_or_converted_leave_no_doubt() {
    assert_eq!(warnings("v|w;$5|€7;＄6|€8", "NUMBER [v]:"), "");
    assert_eq!(warnings("v;$5;€7", "NUMBER [v] --unit €=1.1"), "");
}

#[test]
fn each_line_of_a_hint_keeps_the_meaning_of_the_values() {
    for (table, results) in [
        (
            "v;7.35K;2M;9",
            &["v;7350;2000000;9", "v|mark;7.35|K;2|M;9|"][..],
        ),
        ("v;4.20 DR;5 CR", &["v;-4.2;5", "v|mark;4.2|DR;5|CR"]),
        ("v;NGN 5K", &["v;5000"]),
        ("v;8kg;9 kg", &["v;8;9", "v|mark;8|kg;9|kg"]),
        ("v;8kg;900 g", &["v|mark;8|kg;900|g"]),
        ("v;12.5E;640²", &["v|mark;12.5|E;640|²"]),
        ("v;n/a;..;1", &["v;;;1", "v|mark;|n/a;|..;1|"]),
        ("v;1,5;2.000", &["v;1.5;2000"]),
        ("v;1,5;2.5", &["v;1.5;2.5"]),
        ("v;1 to 19", &[]),
    ] {
        let typed = |line: &String| {
            let mut session = session(table);
            session.run(line).unwrap();
            shown(&mut session)
        };
        let lines = hinted(table, "NUMBER [v]");
        assert_eq!(lines.iter().map(typed).collect::<Vec<_>>(), results);
    }
    assert_eq!(hinted("v;1", "NUMBER A"), ["NUMBER A2:A"]);
    assert_eq!(hinted("7K;1", "NUMBER A")[0], "NUMBER A:A --unit K=1000");
}
