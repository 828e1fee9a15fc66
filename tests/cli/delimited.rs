//! Importing csv, tsv and txt as people save them.

use serde_json::json;

use crate::scratch::Scratch;

fn rows(name: &str, bytes: impl AsRef<[u8]>, options: &[&str]) -> serde_json::Value {
    let scratch = Scratch::new();
    scratch.write(name, bytes);
    scratch.table(&[&[name], options].concat(), "")["rows"].take()
}

#[test]
fn every_dialect_gives_the_same_table() {
    for (name, text) in [
        ("a.csv", "id,note\n007,\"1,5; x\"\n"),
        ("a.CSV", "\u{feff}\"id\",\"note\"\r\n\"007\",\"1,5; x\""),
        ("a.csv", "id;note\r007;\"1,5; x\"\r"),
        ("a.csv", "sep=|\r\nid|note\r\n007|1,5; x\r\n\r\n"),
        ("a.csv", "\"sep=|\"\nid|note\n007|1,5; x\n"),
        ("a.csv", "\u{feff}\u{feff}id,note\n007,\"1,5; x\"\n"),
        ("a.csv", "sep=|\rid|note\r007|1,5; x\r"),
        ("a.csv", "sep=;;\nid;note\n007;\"1,5; x\"\n"),
        ("a.dat", "id|note\n007|1,5; x\n"),
        ("a.xls", "id\tnote\n007\t1,5; x\n"),
        ("a", "id, \"note\" \n007,  \"1,5; x\"\n"),
        ("a.txt", "id\tnote\n007\t1,5; x\n"),
        ("a.tsv", "id\tnote\t\n007\t1,5; x\t\n"),
        ("a.tsv", "id,note\n007,\"1,5; x\"\n"),
    ] {
        assert_eq!(
            rows(name, text, &[]),
            json!([["id", "note"], ["007", "1,5; x"]]),
            "{text:?}"
        );
    }
}

#[test]
fn titles_blank_rows_and_ragged_rows_keep_their_places() {
    let wanted = json!([
        [null, null],
        ["Sales, 2026", null],
        [null, null],
        ["a", "b"],
        ["1,5", "2"],
        [null, null],
        ["3,5", null]
    ]);
    assert_eq!(
        rows(
            "a.csv",
            "\r\nSales, 2026\r\n\r\na;b\r\n1,5;2\r\n\r\n3,5\r\n",
            &[]
        ),
        wanted
    );
    assert_eq!(
        rows("a.csv", "1,5;2,5\n3,5;4,5\n", &[]),
        json!([["1,5", "2,5"], ["3,5", "4,5"]])
    );
}

#[test]
fn text_is_never_retyped_trimmed_or_split_by_a_stray_character() {
    let wanted = json!([["EMPTY", " 1e5 ", "5\" disk", "\"Best\" shop", "a\r\n\"b\""]]);
    assert_eq!(
        rows(
            "a.csv",
            "EMPTY, 1e5 ,5\" disk,\"Best\" shop,\"a\r\n\"\"b\"\"\"\n",
            &[]
        ),
        wanted
    );
    assert_eq!(
        rows("a.csv", "note\nyes; no\nfine\n", &[]),
        json!([["note"], ["yes; no"], ["fine"]])
    );
    assert_eq!(
        rows("a.csv", "tags\nred\na;b\n", &[]),
        json!([["tags"], ["red"], ["a;b"]])
    );
    assert_eq!(
        rows("a.csv", "id,tags\n1,a;b\n2,c;d,x\n3,e;f\n", &[])[1],
        json!(["1", "a;b", null])
    );
    assert_eq!(
        rows("a.tsv", "name\nAirport, T2\nMall\n", &[]),
        json!([["name"], ["Airport, T2"], ["Mall"]])
    );
}

#[test]
fn a_mark_or_an_option_gives_the_encoding() {
    let utf16: Vec<u8> = "\u{feff}이름\t값"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(rows("a.txt", utf16, &[]), json!([["이름", "값"]]));
    let korean = encoding_rs::EUC_KR.encode("이름|값").0;
    assert_eq!(
        rows(
            "a.csv",
            korean,
            &["--encoding", "CP949", "--delimiter", "|"]
        ),
        json!([["이름", "값"]])
    );
}

#[test]
fn a_bad_file_names_its_cause() {
    let scratch = Scratch::new();
    for (bytes, words) in [
        (&b"a,b\ncaf\xe9,c\n"[..], &["line 2", "--encoding"][..]),
        (b"a\0,\0b\0", &["NUL", "--encoding"]),
        (b"a,b\n\"c,d\ne,f\n", &["line 2", "quote"]),
        (b"a,b\n\"c,d\ne,\"f\"\n", &["line 2", "quote"]),
        (b"a,b;c\nd,e;f\n", &["--delimiter"]),
        (b"", &["empty"]),
        (b"\n,,\n", &["empty"]),
        (&[b'x'; 40_000], &["line 1", "32,767"]),
        ("a,".repeat(17_000).as_bytes(), &["16,384"]),
    ] {
        scratch.write("bad.csv", bytes);
        scratch.refuses(&["bad.csv"], "", words);
    }
}

#[test]
fn pipes_split_only_where_they_split_every_record_alike() {
    assert_eq!(
        rows("a.csv", "Stock\n\na|b\n1|2\n  \n3|4,5\n", &[])[3],
        json!(["1", "2"])
    );
    assert_eq!(rows("a.csv", "a|b,c\n1|2,3\n", &[])[1], json!(["1|2", "3"]));
    let scratch = Scratch::new();
    scratch.write("a.csv", "tags\na|b\nc|d\n");
    scratch.refuses(&["a.csv"], "", &["--delimiter '|'"]);
    assert_eq!(scratch.ok(&["a.csv", "--accept"], "PRINT A2"), "a|b\n");
}

#[test]
fn commas_under_a_header_with_none_belong_to_their_values() {
    let long = format!("n\n{}1,5\n", "7\n".repeat(300));
    for (text, columns) in [
        ("Betrag\n1,5\n3\n-1.202,75 €\n", 1),
        ("Report\r\n\r\nAmount\r\n$1,200.50\r\n12,000,000\r\n", 1),
        ("Betrag\n\n\"1,5\"\n", 1),
        ("Town\nSalem, OR\nBonn\nSeoul\n", 1),
        (&long, 1),
        ("a,b\n1,5\n", 2),
        ("1,5\n2,25\n", 2),
        ("Title\na,b\n1,5\n", 2),
        ("Title\nQ1,5\nQ2,7\n", 2),
        ("Title\n2026-01-31,5\n", 2),
        ("Title\n1,2.5\n", 2),
        ("Title\n\nname, qty\ntea, 3\n", 2),
        ("Title\n1,2,3\n", 3),
    ] {
        let table = rows("a.csv", text, &[]);
        assert_eq!(table[0].as_array().unwrap().len(), columns, "{text}");
    }
    let scratch = Scratch::new();
    for text in ["Town\nSalem, OR\nDover, DE\n", "Title\n\n1,5\n2,7\n"] {
        scratch.write("a.csv", text);
        scratch.refuses(&["a.csv"], "", &["one value or two", "--delimiter"]);
    }
}

#[test]
fn in_tab_separated_text_a_quote_that_would_swallow_rows_is_text() {
    for others in [
        "2\tplain\t6\n3\t12\"\t7\n",
        "2\t12\"\t6\n",
        "2\t\"Hits\t6\n",
        "2\tplain\t6\n3\t12\"\n",
        "",
    ] {
        let text = format!("id\titem\tqty\n1\t\"Best of\t5\n{others}");
        let table = rows("a.txt", &text, &[]);
        assert_eq!(table[1], json!(["1", "\"Best of", "5"]), "{text:?}");
        assert_eq!(table.as_array().unwrap().len(), text.lines().count());
    }
    assert_eq!(
        rows("a.tsv", "1\t\"two\nlines\"\t\"a\tb\"\n", &[]),
        json!([["1", "two\nlines", "a\tb"]])
    );
}

#[test]
fn a_long_file_is_read_the_same_wherever_its_reads_end() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut value = || -> String {
        let length = if random.u8(..) == 0 {
            9000
        } else {
            random.usize(1..9)
        };
        (0..length)
            .map(|_| {
                random
                    .choice(['a', '밥', '😀', ',', '"', '\r', '\n', ' '])
                    .unwrap()
            })
            .collect()
    };
    let wanted: Vec<[String; 3]> = (0..12_000).map(|_| [value(), value(), value()]).collect();
    let line = |row: &[String; 3]| {
        row.each_ref()
            .map(|value| format!("\"{}\"", value.replace('"', "\"\"")))
            .join(",")
            + "\r\n"
    };
    let text: String = wanted.iter().map(line).collect();
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(text.len() > 2 << 20);
    assert!(rows("a.csv", &text, &[]) == json!(wanted));
    assert!(rows("a.csv", utf16, &["--encoding", "utf-16le"]) == json!(wanted));

    let scratch = Scratch::new();
    scratch.write(
        "a.csv",
        ["a,b\r".repeat(300_000).as_bytes(), b"\xe9"].concat(),
    );
    scratch.refuses(&["a.csv"], "", &["line 300001", "--encoding"]);
}

#[test]
fn standard_input_is_a_table_unless_it_is_the_script() {
    let scratch = Scratch::new();
    assert_eq!(
        scratch.ok(&["-c", "import -", "-c", "PRINT B1"], "a;b\n"),
        "b\n"
    );
    assert_eq!(scratch.ok(&["-", "-o", "-"], "a;b\n"), "a,b\n");
    scratch.refuses(&[], "import -\nPRINT A1\n", &["holds the script"]);
}

#[test]
fn a_session_is_known_by_its_first_bytes_or_its_name() {
    let scratch = Scratch::new();
    scratch.ok(&[], "SET A1 saved\nsave both\nsave ./kept.dat");
    scratch.write("both", "text");
    scratch.write("not.cellog", "text");
    for name in ["both", "kept.dat"] {
        assert_eq!(scratch.ok(&[name], "PRINT A1"), "saved\n");
    }
    assert_eq!(scratch.ok(&["./both"], "PRINT A1"), "text\n");
    scratch.refuses(&["not.cellog"], "", &["not a cellog session"]);
}
