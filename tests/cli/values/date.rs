use super::{after, hinted, refusal, session, shown, warnings};

#[test]
fn each_value_is_read_by_whichever_format_fits() {
    assert_eq!(
        after(
            "v;24/03/2026;7 Okt 2026;46083;2026-01-02;05/05/2026",
            r#"DATE [v] %d/%m/%Y --or "%d %b %Y" --or serial --or %m/%d/%Y"#
        ),
        "v;2026-03-24;2026-10-07;2026-03-02;2026-01-02;2026-05-05"
    );
}

#[test]
fn a_value_with_two_readings_is_refused_with_both() {
    for (table, line, cause) in [
        (
            "v;01/02/2026",
            "DATE [v] %d/%m/%Y --or %m/%d/%Y",
            r#"A2 "01/02/2026" can be 2026-02-01 by %d/%m/%Y or 2026-01-02 by %m/%d/%Y"#,
        ),
        (
            "v;170326;10126",
            "DATE [v] %d%m%y",
            r#"A3 "10126" can be 2026-01-10 or 2026-01-01, since the fields of %d%m%y touch"#,
        ),
    ] {
        assert_eq!(refusal(table, line).to_string(), cause);
    }
}

#[test]
fn each_line_of_a_hint_gives_the_date_that_it_says() {
    const LINE: &str = "DATE [v] %d/%m/%Y";
    for (table, line, results) in [
        (
            "v;01/02/2026;03/25/2026",
            LINE,
            &["v;2026-01-02;2026-03-25"][..],
        ),
        (
            "v;25/03/2026;7 Okt. 2026",
            LINE,
            &["v;2026-03-25;2026-10-07"],
        ),
        ("v;25/03/2026;46083", LINE, &["v;2026-03-25;2026-03-02"]),
        ("v;1.2.26", LINE, &["v;2026-02-01", "v;2026-01-02"]),
        ("v;Q3 2026", LINE, &["v;2026-07-01"]),
        (
            "v;Mon, 2 March 2026 9:30:00.5 PM",
            LINE,
            &["v;2026-03-02T21:30:00.500"],
        ),
        ("v;2026-03-02 09:30", LINE, &["v;2026-03-02T09:30:00"]),
        ("v;n/a;25/03/2026", LINE, &["v;;2026-03-25"]),
        ("v;31/02/2026", LINE, &[]),
        ("v;week 3 2026", LINE, &[]),
        ("v;Mar 26", LINE, &[]),
        (
            "v;170326;10126",
            "DATE [v] %d%m%y",
            &[
                "v;170326;010126",
                "v;170326;2026-01-10",
                "v;170326;2026-01-01",
            ],
        ),
    ] {
        let typed = |line: &String| {
            let mut session = session(table);
            session.run(line).unwrap();
            shown(&mut session)
        };
        let lines = hinted(table, line);
        let lines = lines.iter().filter(|line| !line.starts_with("help"));
        assert_eq!(lines.map(typed).collect::<Vec<_>>(), results, "{table}");
    }
    let both = "DATE [v] %d/%m/%Y --or %m/%d/%Y";
    assert_eq!(hinted("v;01/02/2026;25/03/2026", both)[0], LINE);
    let error = refusal("v", r#"DATE [v] "DD.MM.YYYY hh:mm""#);
    assert_eq!(error.hint(), Some(r#"write it as "%d.%m.%Y %H:%M""#));
}

#[test]
fn a_year_in_four_digits_and_one_offset_leave_no_doubt() {
    let line = "DATE [v] %m-%d-%y --or %m-%d-%Y";
    assert_eq!(warnings("v;04-12-2069", line), "");
    let line = r#"DATE [v] "%d/%m/%Y %H:%M %z""#;
    assert_eq!(
        warnings("v;1/3/2026 23:30 +0900;2/3/2026 09:00 +09:00", line),
        ""
    );
}
