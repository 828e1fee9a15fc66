//! Files that are huge, endless or broken: each is read, or refused with its cause, and none does harm.

use std::io::{Cursor, Read};

use crate::report;
use crate::scratch::Scratch;
use crate::workbook_files::*;

#[test]
fn past_a_limit_comes_a_refusal_that_names_it() {
    let shared = |text: String| {
        let book = Xlsx {
            texts: format!("<si><t>{text}</t></si>"),
            sheet: r#"<sheetData><row r="2"><c t="s"><v>0</v></c></row></sheetData>"#.into(),
            ..Xlsx::default()
        };
        book.bytes()
    };
    let repeated = |attributes: &str| {
        ods(&format!(
            r#"<table:table><table:table-row table:number-rows-repeated="1000000"><table:table-cell {attributes}><text:p>x</text:p></table:table-cell></table:table-row></table:table>"#
        ))
    };
    for (bytes, words) in [
        (shared("x".repeat(17 << 20)), "16 MiB"),
        (shared("x".repeat(300_000)), "A2: a value is longer"),
        (xlsx(&"<a>".repeat(2000), &[]), "1,000 elements"),
        (
            xlsx(r#"<row><c r="XFE1"><v>1</v></c></row>"#, &[]),
            "16,384 columns",
        ),
        (
            repeated(r#"table:number-columns-repeated="49""#),
            "repeated cells",
        ),
        (
            repeated(r#"table:number-columns-spanned="2""#),
            "repeated cells",
        ),
        ("<table><td>".repeat(101).into(), "100 inside"),
        (
            format!(
                "<table><td colspan=1000 rowspan=0>x{}",
                "<tr>".repeat(60_000)
            )
            .into(),
            "50 million",
        ),
        (
            format!("<table><td>{}</table>", "x".repeat(200_000)).into(),
            "A1: a value is longer",
        ),
        (
            format!("{}x", "\n".repeat(1 << 20)).into(),
            "1,048,576 rows",
        ),
        (format!("a\n\"{}", "x\n".repeat(1 << 20)).into(), "line 2"),
    ] {
        let scratch = Scratch::new();
        scratch.write("file", bytes);
        scratch.refuses(&["file"], "", &[words, "limit"]);
    }
}

#[test]
fn an_endless_line_or_field_is_refused_as_it_is_read() {
    for piece in ["x", "x,"] {
        let mut child = Scratch::new().start(&["-", "-o", "-"]);
        let (mut input, block) = (child.stdin.take().unwrap(), piece.repeat(4096));
        while std::io::Write::write_all(&mut input, block.as_bytes()).is_ok() {}
        let said = child.wait_with_output().unwrap().stderr;
        assert!(String::from_utf8(said).unwrap().contains("limit"));
    }
}

#[cfg(unix)]
#[test]
fn a_named_pipe_is_read_if_it_has_a_writer_and_never_hangs() {
    let scratch = Scratch::new();
    assert!(
        scratch
            .command("mkfifo")
            .arg("pipe.csv")
            .status()
            .unwrap()
            .success()
    );
    scratch.refuses(&["pipe.csv"], "", &["nothing writes"]);
    let pipe = scratch.path("pipe.csv");
    std::thread::spawn(move || std::fs::write(pipe, "a,b\n"));
    assert_eq!(scratch.ok(&["pipe.csv"], "PRINT B1"), "b\n");
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_an_import_from_a_silent_pipe_and_a_long_export_and_leaves_no_trace() {
    use crate::prompt::{ask, start};

    let scratch = Scratch::new();
    assert!(
        scratch
            .command("mkfifo")
            .arg("pipe.csv")
            .status()
            .unwrap()
            .success()
    );
    let mut both_ends = std::fs::File::options();
    let _writer = both_ends
        .read(true)
        .write(true)
        .open(scratch.path("pipe.csv"))
        .unwrap();
    let (mut terminal, _) = start(&scratch, &["--size", "1000000x50"]);
    ask(&mut terminal, "SET A1:AX1000000 x\r", "step 1");
    for (command, bar) in [("import pipe.csv\r", "working"), ("export a.xlsx\r", "%")] {
        terminal.press(command);
        terminal.expect(bar);
        ask(&mut terminal, "\x03", "interrupted");
    }
    ask(&mut terminal, "SET A1 y\r", "step 2");
    let is_left = |name: &String| name.ends_with(".xlsx") || name.starts_with(".cellog");
    assert!(!scratch.files(".").iter().any(is_left));
}

/// Changes a few bytes, or cuts out, doubles or cuts off a stretch.
fn mutate(bytes: &mut Vec<u8>, random: &mut fastrand::Rng) {
    for _ in 0..random.usize(1..4) {
        let start = random.usize(..bytes.len().max(1));
        let end = bytes.len().min(start + random.usize(1..24));
        let new: Vec<u8> = match random.u8(..12) {
            0 => return bytes.truncate(start),
            1 | 2 => Vec::new(),
            3 | 4 => bytes[start..end].repeat(2),
            5 => b"99999999999".into(),
            _ => {
                let mut same = bytes[start..end].to_vec();
                if let Some(first) = same.first_mut() {
                    *first = random.choice(*b"\0\x01\x7f\xff09<>\"/,\t\n").unwrap();
                }
                same
            }
        };
        bytes.splice(start..end, new);
    }
}

/// An archive's checksums and a compound file's tables would stop nearly every change, so what is
/// inside them is changed instead.
fn mutated(file: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    let mut bytes = Vec::new();
    if let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(file)) {
        let mut parts = Vec::new();
        for index in 0..archive.len() {
            let mut part = archive.by_index(index).unwrap();
            part.read_to_end(&mut bytes).unwrap();
            if random.u8(..3) == 0 {
                mutate(&mut bytes, random);
            }
            parts.push((
                part.name().unwrap().into_owned(),
                std::mem::take(&mut bytes),
            ));
        }
        let parts: Vec<_> = parts
            .iter()
            .map(|(name, bytes)| (&name[..], &bytes[..]))
            .collect();
        return zip(&parts);
    }
    match cfb::CompoundFile::open(Cursor::new(file)) {
        Ok(mut file) if random.u8(..4) > 0 => {
            file.open_stream("Workbook")
                .unwrap()
                .read_to_end(&mut bytes)
                .unwrap();
        }
        _ => bytes = file.into(),
    }
    mutate(&mut bytes, random);
    bytes
}

#[test]
fn a_mutated_file_of_any_kind_is_read_or_refused_and_never_panics() {
    let ods = ods(
        r#"<table:table><table:table-row table:number-rows-repeated="2"><table:table-cell office:value-type="float" office:value="7"
        table:number-columns-spanned="2"><text:p>007<text:s text:c="2"/></text:p></table:table-cell>
        <table:table-cell office:value-type="time" office:time-value="PT9H"/></table:table-row></table:table>"#,
    );
    let page = "<style>.a{display:none}</style><table><caption>c</caption><tr><td rowspan=2 colspan=2>é<br>b<td class=a>\
        <table><td><pre>x</table><tfoot><tr><th rowspan=0>y</table>";
    let samples: [Vec<u8>; 9] = [
        report::november(),
        xlsx(
            r#"<row r="1"><c r="A1" t="d"><v>2026-11-17T09:30:00</v></c><c r="B1"><v>1.5</v></c></row>"#,
            &["A1:B2"],
        ),
        xlsb(),
        xls(),
        ods,
        encoding_rs::EUC_KR.encode(EXCEL_XML).0.into(),
        page.into(),
        r#"{"rows": [["é", null], [1, "\n"]], "merges": [["A1:B1", "C3"]]}"#.into(),
        "sep=\t\né\t \"b\"\"\r\nc\"\t\"d\n1\t2\"\t3\n".into(),
    ];
    let (scratch, mut random) = (Scratch::new(), fastrand::Rng::with_seed(1));
    let rounds = std::env::var("PROPTEST_CASES").map_or(100, |rounds| rounds.parse().unwrap());
    let import = format!("import {:?}", scratch.path("file"));
    for sample in samples {
        let (mut session, mut read) = (cellog::Session::new(), 0);
        for _ in 0..rounds {
            scratch.write("file", mutated(&sample, &mut random));
            let step = session.step();
            let is_read = session.run(&import).is_ok();
            assert_eq!(session.step(), step + u32::from(is_read));
            read += u32::from(is_read);
        }
        assert!(read > 0, "no mutation gets past the first checks");
    }
}
