use super::{after, hinted, refusal, session, warnings};

#[test]
fn pivot_makes_a_column_of_each_name_in_order_of_first_appearance() {
    for (long, wide) in [
        ("k|id|v;b|x|1;a|x|2;a|y|3", "id|b|a;x|1|2;y||3"),
        ("v|k;1|b;2|a", "b|a;1|2"),
        ("id|k|v;x|a|;x|a|1;y||;||;z|b|", "id|a|b;x|1|;y||;z||"),
        ("id|k|v;||;|a|1", "id|a;|1"),
        ("id|k|v", "id"),
    ] {
        assert_eq!(after(long, "PIVOT [k] [v]"), wide, "{long}");
    }
    assert!(warnings("id|k|v;x|id|1", "PIVOT B C").contains("two columns"));
}

#[test]
fn pivot_reverses_unpivot() {
    let table = "id|Jan|Feb;x|1|;y|3|4";
    let script = "UNPIVOT [Jan]: AS k v --keep-empty\nPIVOT [k] [v]";
    assert_eq!(after(table, script), table);
}

#[test]
fn pivot_loses_no_value() {
    for (table, line, cause) in [
        (
            "k|id|v;a|x|1;a|x|2",
            "PIVOT [k] [v]",
            r#"C2 "1" and C3 "2""#,
        ),
        ("k|id|v;a|x|5;a|x|5", "PIVOT [k] [v]", "rows 2 and 3"),
        ("k|id|v;|x|1", "PIVOT [k] [v]", "A2 is empty"),
        ("k|v;a|1", "PIVOT [k] A", "given twice"),
        ("k|v;a|1", "PIVOT [k] F", "not in use"),
    ] {
        let error = refusal(table, line);
        assert!(error.to_string().contains(cause), "{error}");
    }
    let table = "k|id|v;|x|1";
    let script = hinted(table, "PIVOT [k] [v]").concat() + "\nPIVOT [k] [v]";
    assert_eq!(after(table, &script), "id|other;x|1");
}

#[test]
fn an_edit_of_a_pivoted_cell_keeps_to_it_when_an_earlier_step_is_reverted() {
    let script = "DELETE ROW 2\nPIVOT [k] [v]\nSET B2 new\nrevert 4";
    assert_eq!(after("k|id|v;a|x|1;b|y|2", script), "id|a|b;x|1|;y||new");
}

#[test]
fn explode_gives_each_piece_a_row() {
    let table = "Id|Tags|n;1|tea/ rice|a;2||b;3| jam |c;4|x//|d";
    assert_eq!(
        after(table, "RESIZE 5 3\nEXPLODE [Tags] /"),
        "Id|Tags|n;1|tea|a;1|rice|a;2||b;3|jam|c;4|x|d;4||d;4||d"
    );
    assert!(warnings(table, "EXPLODE [Tags] ;").contains("no value"));
    let merged = after("a|b;1|x,y;2|", "MERGE B2:B3\nEXPLODE [b] ,\nSET B2 z");
    assert_eq!(merged, "a|b;1|z;1|y;2|x;2|y");
    let blame = session(table).run("EXPLODE B /\nblame B3").unwrap().output;
    assert!(
        blame.contains(r#"made "rice" from "tea/ rice" in B2"#),
        "{blame}"
    );
}

#[test]
fn too_many_pieces_or_columns_are_refused() {
    let script = format!("SET A2:A40 {}\nEXPLODE A ,", ",".repeat(30_000));
    let error = session("a").run(&script).unwrap_err();
    assert!(error.to_string().contains("1,048,576"), "{error}");
    let names: Vec<String> = (0..17_000).map(|n| n.to_string()).collect();
    let (first, rest) = (names[..5000].join(","), names[5000..].chunks(4000));
    let mut script = format!("SET A2 {first}\n");
    for (row, names) in (3..).zip(rest) {
        script += &format!("SET A{row} {}\n", names.join(","));
    }
    let error = session("k|v")
        .run(&(script + "EXPLODE A ,\nPIVOT A B"))
        .unwrap_err();
    assert!(error.to_string().contains("16,384"), "{error}");
}

#[test]
fn duplicates_are_found_by_some_columns() {
    let table = "Id|Note;1|first;Id|again;2|only;1|again";
    for (line, wanted) in [
        (
            "DELETE ROWS DUPLICATE [Id]",
            "Id|Note;1|first;Id|again;2|only",
        ),
        ("DELETE ROWS DUPLICATE A", "Id|Note;1|first;2|only"),
        ("DELETE ROWS DUPLICATE [Note],A", table),
    ] {
        assert_eq!(after(table, line), wanted, "{line}");
    }
    let error = refusal(table, "DELETE ROWS DUPLICATE F");
    assert!(error.to_string().contains("nothing to compare"), "{error}");
}

#[test]
fn a_header_row_without_a_name_is_a_doubt_for_unpivot() {
    let scratch = crate::scratch::Scratch::new();
    scratch.write("a.csv", "Farm,2025,2026\n,Kg,Kg\nHill,30,40\n");
    let script = |names| format!("MERGE A1:A2\nUNPIVOT B: AS {names}");
    scratch.refuses(&["a.csv"], script("year value"), &["row 2 looks like"]);
    let long = scratch.ok(&["a.csv", "-o", "-"], script("year unit value"));
    assert!(long.ends_with("Hill,2026,Kg,40\n"), "{long}");
}
