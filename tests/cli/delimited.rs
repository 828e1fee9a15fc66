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
        (b"a\0,\0b\0", &["--encoding"]),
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
