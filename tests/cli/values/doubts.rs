//! With no option given, an edit gives the right table or is refused. Here a table is a file, with
//! `|` between its lines.

use std::fs;

use cellog::ErrorKind;
use rust_xlsxwriter::{Format, Workbook};

use crate::scratch::{BINARY, Scratch};

fn with(file: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("in.csv", file.replace('|', "\n") + "\n");
    scratch
}

fn opened(scratch: &Scratch, name: &str) -> cellog::Session {
    let mut session = cellog::Session::new();
    session
        .run(&format!("import {:?}", scratch.path(name)))
        .unwrap();
    session
}

/// Below the header.
fn last_column(session: &mut cellog::Session) -> String {
    let table = session.snapshot().unwrap();
    let (rows, cols) = table.used();
    let values = (2..=rows).map(|row| table.get(row, cols).unwrap_or_default());
    values.collect::<Vec<_>>().join("|")
}

/// What the script gives, which must be what its saved session has too.
#[track_caller]
fn result(file: &str, script: &str) -> String {
    let scratch = with(file);
    let mut session = opened(&scratch, "in.csv");
    if let Err(error) = session.run(script) {
        panic!("{script}: {error}");
    }
    session.save(scratch.path("s.cellog")).unwrap();
    let mut stored = cellog::Session::open(scratch.path("s.cellog")).unwrap();
    assert_eq!(
        last_column(&mut stored),
        last_column(&mut session),
        "{script}"
    );
    last_column(&mut session)
}

/// The cause and the hint of the doubt that stops the script.
#[track_caller]
fn doubt(file: &str, script: &str) -> String {
    let Err(error) = opened(&with(file), "in.csv").run(script) else {
        panic!("{script} was not refused");
    };
    assert_eq!(error.kind(), ErrorKind::Doubt, "{script}: {error}");
    format!("{error}\n{}", error.hint().unwrap())
}

/// Standard output, or else standard error, of the program.
fn run(scratch: &Scratch, args: &[&str]) -> Result<String, String> {
    let output = scratch.command(BINARY).args(args).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap().replace("\r\n", "\n");
    match output.status.success() {
        true => Ok(text(output.stdout).trim_end().replace('\n', "|")),
        false => Err(text(output.stderr)),
    }
}

#[test]
fn sort_goes_by_value_however_that_is_written() {
    for (file, sorted) in [
        (
            r#"k,v|a,"1,200"|b,950|c,n/a|d,"(2,000)""#,
            "(2,000)|950|1,200|n/a",
        ),
        ("k;v|a;12,5|b;1.200|c;3,25", "3,25|12,5|1.200"),
        ("k,v|a,$100|b,$25|c,7", "7|$25|$100"),
        ("k,v|a,CHF 1'200|b,CHF 950", "CHF 950|CHF 1'200"),
        (
            "k,v|a,120:00:00|b,36:00:00|c,9:00:00",
            "9:00:00|36:00:00|120:00:00",
        ),
        ("k,v|a,12%|b,9.5%", "9.5%|12%"),
        ("k,v|a,12 kg|b,5 kg", "5 kg|12 kg"),
        ("k,v|a,5.00|b,14.20-", "14.20-|5.00"),
        ("k;v|a;12.000|b;1.234", "1.234|12.000"),
        // These are no numbers, and stay in their order as text.
        (
            "k,v|a,192.168.100.200|b,10.0.0.1",
            "10.0.0.1|192.168.100.200",
        ),
        ("k,v|a,(2)|b,(1)", "(1)|(2)"),
        ("k,v|a,4K|b,12A", "12A|4K"),
        ("k,v|a,1.2.10|b,1.10.3|c,2.0.1", "1.10.3|1.2.10|2.0.1"),
        ("k,v|a,2026/03/24|b,2025/12/01", "2025/12/01|2026/03/24"),
        (
            "k,v|a,2026-03-24 09:30|b,2025-12-01 10:00",
            "2025-12-01 10:00|2026-03-24 09:30",
        ),
    ] {
        assert_eq!(result(file, "SORT [v]"), sorted);
    }
    let made_plain = "NUMBER [v] --decimal ,\nSORT [v]";
    assert_eq!(result("k;v|a;20|b;1,234", made_plain), "1.234|20");
}

#[test]
fn a_test_compares_by_value() {
    for (file, test, kept) in [
        (r#"k,v|a,"1,200"|b,950|c,80|d,n/a"#, "> 100", "1,200|950"),
        (r#"k,v|a,"1,200"|b,950"#, ">= 1,000", "1,200"),
        ("k;v|a;12,5|b;1.200|c;3,25", "> 12.4", "12,5|1.200"),
        ("k,v|a,120:00:00|b,9:00:00", "> 36:00", "120:00:00"),
        ("k,v|a,12%|b,9%", "> 10%", "12%"),
        ("k,v|a,12%|b,9%", "> 0.1", "12%"),
        (
            "k,v|a,2026-03-24 09:30|b,2025-12-01 10:00",
            "> 2026-01-01",
            "2026-03-24 09:30",
        ),
        ("k,v|a,<5|b,7", "> 1 AND [k] = b", "7"),
    ] {
        assert_eq!(result(file, &format!("KEEP ROWS WHERE [v] {test}")), kept);
    }
}

#[test]
fn an_order_that_may_be_wrong_is_refused_with_the_line_to_type() {
    let dates = "k,v|a,24/03/2026|b,01/12/2026";
    for (file, line, remedy) in [
        (dates, "SORT [v]", "`DATE [v] %d/%m/%Y`"),
        (
            dates,
            "KEEP ROWS WHERE [v] > 2026-01-01",
            "`DATE [v] %d/%m/%Y`",
        ),
        (dates, "show WHERE B < 2026-01-01", "`DATE B2:B %d/%m/%Y`"),
        (
            "k,v|a,2026-01-05|b,3/24/2026|c,2026-02-01|d,4/25/2026",
            "SORT [v]",
            "%m/%d/%Y",
        ),
        ("k,v|a,Apr 2026|b,Jan 2026", "SORT [v]", "%b %Y"),
        ("k,v|a,2026/10/1|b,2026/9/1", "SORT [v]", "%Y/%m/%d"),
        ("k,v|a,9:30 AM|b,10:00 AM", "SORT [v]", "%I:%M %p"),
        (
            "k,v|a,7|b,about 3.5",
            "DELETE ROWS WHERE B > 1",
            "`NUMBER B2:B`",
        ),
        ("k,v|a,$5|b,€7", "SORT [v]", "--marks sign"),
        ("k,v|a,900K|b,1.2M", "SORT [v]", "--unit"),
        ("k,v|a,59:30|b,1:02:03", "SORT [v]", "0:$0"),
        ("k;v|a;1.234|b;987", "SORT [v]", "--decimal ,"),
        (
            "k;v|a;1.234|b;12.000",
            "DELETE ROWS FROM [v] > 5",
            "--decimal ,",
        ),
        (
            "k;v|a;1.234|b;12.000",
            "COMPUTE [w] = [v] * 2",
            "--decimal ,",
        ),
        ("k,v|a,12%|b,9%", "KEEP ROWS WHERE [v] > 10", "10%"),
        (
            "k,v|a,7.35K|b,900",
            "KEEP ROWS WHERE [v] > 1000",
            "`NUMBER [v]`",
        ),
        (
            "k,v|a,2026-03-24",
            "SECTION [k] s WHERE [v] > 2025",
            "2026-01-01",
        ),
        ("k,v|a,120:00:00", "KEEP ROWS WHERE [v] > 100", "36:00:00"),
    ] {
        let doubt = doubt(file, line);
        assert!(doubt.contains(remedy), "{line}: {doubt}");
    }
}

#[test]
fn number_asks_where_a_point_could_part_thousands() {
    for file in [
        "k;v|a;1.234|b;12.000",
        r#"k,p,v|a,"3,50",1.234|b,"4,25",12.000"#,
        "k;p;v|a;3,50;1,234|b;4,25;12,000",
    ] {
        assert!(doubt(file, "NUMBER [v]").contains("`NUMBER [v] --decimal .`"));
    }
    let german = "k;p;v|a;3,50;1.234|b;4,25;12.000";
    assert!(doubt(german, "DELETE COL [p]\nNUMBER [v]").contains("3,50"));
    assert_eq!(result(german, "NUMBER [v] --decimal ,"), "1234|12000");
    assert_eq!(result(german, "NUMBER [v] --decimal ."), "1.234|12");
    assert_eq!(result("k,v|a,1.234|b,12.000", "NUMBER [v]"), "1.234|12");
    assert_eq!(result("k;v|a;1.234|b;0.125", "NUMBER [v]"), "1.234|0.125");
    assert_eq!(result("k;v|a;1,200|b;950", "NUMBER [v]"), "1200|950");
}

#[test]
fn accepting_makes_the_step_with_the_guessed_option() {
    let scratch = with("k;d;v|a;03/04/62;12.000");
    let lines = ["NUMBER [v]", "DATE [d] %d/%m/%y", "PRINT B2", "recipe"];
    let args = lines.map(|line| ["-c", line]).concat();
    let said = run(&scratch, &[&["in.csv", "--accept"], &args[..]].concat()).unwrap();
    let wanted = "1962-04-03|NUMBER [v] --decimal ,|DATE [d] %d/%m/%y --before 20";
    assert!(said.starts_with(wanted), "{said}");
}

#[test]
fn signs_that_differ_are_kept_or_dropped_on_purpose() {
    let file = "k,v|a,$5|b,€7*|c,9";
    assert_eq!(result(file, "NUMBER [v] --marks m"), "$|€ *|");
    assert_eq!(result("k,v|a,$5|b,$7*", "NUMBER [v] --marks m"), "|*");
    let file = "k,v|a,$5|b,€7";
    assert!(doubt(file, "NUMBER [v]").contains("`NUMBER [v] --unit $ --unit €`"));
    assert!(doubt(file, "NUMBER [v] --unit $").contains("€7"));
    assert_eq!(result(file, "NUMBER [v] --unit $ --unit €"), "5|7");
    assert_eq!(result("k,v|USD,$5|EUR,€7", "NUMBER [v]\nexport -"), "5|7");
    let unpivoted = "NUMBER [a],[b]\nUNPIVOT B: AS k v\nexport -";
    assert!(doubt("id,a,b|x,$5,€7", unpivoted).contains("--marks sign"));
}

#[test]
fn signs_that_only_formats_show_are_not_lost() {
    let (scratch, mut book) = (Scratch::new(), Workbook::new());
    let sheet = book.add_worksheet();
    sheet.write_row(0, 0, ["v"]).unwrap();
    for (row, code) in (1..).zip([r#"0" Dr""#, r#"0" Cr""#]) {
        let format = Format::new().set_num_format(code);
        sheet.write_with_format(row, 0, 100, &format).unwrap();
    }
    book.save(scratch.path("in.xlsx")).unwrap();
    let after = |line| run(&scratch, &["in.xlsx", "-c", line, "-o", "-"]);
    assert!(after("TRIM").unwrap_err().contains("--marks sign"));
    assert_eq!(after("NUMBER [v] --marks m").unwrap(), "v,m|100,Dr|100,Cr");
    assert_eq!(
        after("NUMBER [v] --unit Dr=-1 --unit Cr").unwrap(),
        "v|-100|100"
    );
    run(&scratch, &["in.xlsx", "-o", "out.xlsx"]).unwrap();
}

#[test]
fn a_stack_does_not_mix_currencies() {
    let scratch = with("k,v|a,$100");
    scratch.write("yen.csv", "k,v\nb,¥300\n");
    scratch.write("more.csv", "k,v\nb,$300\n");
    let stack = |other, script| run(&scratch, &["in.csv", other, "-c", script, "-o", "-"]);
    let refusal = stack("yen.csv", "NUMBER [v]").unwrap_err();
    assert!(
        refusal.contains("in.csv") && refusal.contains('¥'),
        "{refusal}"
    );
    assert_eq!(stack("more.csv", "NUMBER [v]").unwrap(), "k,v|a,100|b,300");
    let dropped = stack("yen.csv", "NUMBER [v]\nNUMBER [v] --unit $ --unit ¥");
    assert_eq!(dropped.unwrap(), "k,v|a,100|b,300");
    let kept = stack(
        "yen.csv",
        "COMPUTE [s] = MATCH([v], \"\\p{Sc}\")\nNUMBER [v]",
    );
    assert_eq!(kept.unwrap(), "k,v,s|a,100,$|b,300,¥");
}

#[test]
fn a_century_or_a_zone_is_not_guessed() {
    let born = "k,v|a,03/04/69|b,29/02/00";
    assert!(doubt(born, "DATE [v] %d/%m/%y").contains("--before"));
    assert_eq!(
        result(born, "DATE [v] %d/%m/%y --before 2001"),
        "1969-04-03|2000-02-29"
    );
    assert_eq!(
        result(born, "DATE [v] %d/%m/%y --before 2070"),
        "2069-04-03|2000-02-29"
    );

    let (zoned, line) = (
        "k,v|a,1/3/2026 23:30 -0800|b,2/3/2026 08:00 +0900",
        r#"DATE [v] "%d/%m/%Y %H:%M %z""#,
    );
    assert!(doubt(zoned, line).contains("--utc"));
    assert_eq!(
        result(zoned, &format!("{line} --utc")),
        "2026-03-02T07:30:00|2026-03-01T23:00:00"
    );

    let line = r#"DATE [v] "%H:%M %Z""#;
    assert!(doubt("k,v|a,09:30 KST|b,09:30 EST", line).contains("SUB KST"));
    assert_eq!(
        result("k,v|a,09:30 KST|b,10:30 KST", line),
        "09:30:00|10:30:00"
    );
    let error = opened(&with("k,v|a,09:30 CST"), "in.csv").run(&format!("{line} --utc"));
    assert!(error.unwrap_err().hint().unwrap().contains("SUB CST"));
}

#[test]
fn letters_in_parts_equal_whole_ones() {
    let file = "k,v|Cafe\u{301},1|Café,2|Tea,3";
    for test in ["= Café", "IN x Cafe\u{301}", "LIKE café", "~ é$"] {
        assert_eq!(result(file, &format!("DELETE ROWS WHERE [k] {test}")), "3");
    }
    assert_eq!(result(file, "DELETE ROWS DUPLICATE [k]"), "1|3");
    assert_eq!(
        result("id,k,v|a,Cafe\u{301},1|b,Café,2", "PIVOT [k] [v]"),
        "1|2"
    );
}

#[test]
fn commas_between_the_values_of_in_are_refused_unless_a_cell_has_one() {
    let said = doubt("k,v|a,1|b,2|c,3", "DELETE ROWS WHERE [k] IN a, b");
    assert!(said.contains(r#""a,""#), "{said}");
    let with_comma = r#"k,v|"a,",1|b,2|c,3"#;
    assert_eq!(result(with_comma, "DELETE ROWS WHERE [k] IN a, b"), "3");
    assert_eq!(
        result(with_comma, r#"KEEP ROWS WHERE [k] IN "x, y" b"#),
        "2"
    );
}

#[test]
fn a_command_that_cannot_do_what_was_meant_is_refused() {
    for (line, cause) in [
        ("KEEP ROWS WHERE [k] IS BOLD", "IS BOLD"),
        ("DELETE ROWS HIDDEN", "text file"),
        ("COMPUTE [f] = FILL([k])", "FILL"),
        ("MERGE B2:B3\nCOMPUTE [v] = [k]", "B2"),
        (r"DELETE ROWS WHERE [v] ~ \<", r"\b{start}"),
        (r"SUB \<5 0", r"\b{start}"),
    ] {
        assert!(doubt("k,v|a,<5|b,2", line).contains(cause), "{line}");
    }
    assert_eq!(
        result("k,v| a,1|b,2", "KEEP ROWS WHERE [k] IS INDENTED"),
        "1"
    );
    assert_eq!(result("k,v|a b,1|cb,2", r"KEEP ROWS WHERE [k] ~ \<b"), "1");
    for line in [
        "NUMBER A --decimal , --decimal .",
        "NUMBER A --marks a --marks b",
        "export - --format csv --format md",
    ] {
        let error = cellog::Session::new().run(line).unwrap_err();
        assert!(error.to_string().contains("twice"), "{line}");
    }
}

#[test]
fn sum_adds_what_is_there() {
    let file = "k,a,b,c|w,4,5,|x,1,,0.5|y,,,";
    for sum in [
        "SUM([a]:[c])",
        "SUM([c], [a]:[b])",
        "SUM([a]:)",
        "SUM([a],[b] * 1,[c])",
    ] {
        assert_eq!(result(file, &format!("COMPUTE [s] = {sum}")), "9|1.5|");
    }
    let error = opened(&with("a,b,c|1,x,2"), "in.csv").run("COMPUTE [s] = SUM([a]:[c])");
    assert!(error.unwrap_err().to_string().contains("B2 \"x\""));
}

#[test]
fn lookup_takes_several_keys_and_doubts_what_it_does_not_find() {
    let scratch = with("Order,Item|32,a|031,B");
    let permits = "No,Item,Permit\n31,A,P1\n31,B,P2\n32,A,P3\n";
    scratch.write("p.csv", permits);
    let after = |line: &str| run(&scratch, &["in.csv", "-c", line, "-o", "-"]);
    let line = "LOOKUP [Order],[Item] p.csv --key No --key Item";
    assert!(after(line).unwrap_err().contains("--loose`"));
    let found = after(&format!("{line} --loose")).unwrap();
    assert_eq!(found, "Order,Item,Permit|32,a,P3|031,B,P2");
    for (line, cause) in [
        ("LOOKUP [Order],[Item] p.csv", "no column [Order]"),
        ("LOOKUP [Order],[Item] p.csv --key No", "one --key for each"),
        (
            "LOOKUP [Item] p.csv --key Permit --take No",
            "none of the values",
        ),
    ] {
        assert!(after(line).unwrap_err().contains(cause), "{line}");
    }
}

#[test]
fn lookup_stores_only_the_rows_that_it_took() {
    let scratch = with("Id|2|9");
    scratch.write("pay.csv", "Id,Pay\n1,91000\n2,55123\n");
    let script = "SET A2 1\nLOOKUP [Id] pay.csv\nsave ./s.cellog";
    run(&scratch, &["in.csv", "-c", script]).unwrap();
    let stored = scratch.read("s.cellog");
    assert!(!stored.windows(5).any(|bytes| bytes == b"55123"));
    assert_eq!(
        run(&scratch, &["./s.cellog", "-o", "-"]).unwrap(),
        "Id,Pay|1,91000|9,"
    );
    let refusal = run(&scratch, &["./s.cellog", "-c", "revert 2"]).unwrap_err();
    assert!(refusal.contains("never looked up \"2\""), "{refusal}");
}

/// Standard input can be read only once.
#[test]
fn a_stack_reads_the_file_of_a_lookup_once() {
    let scratch = with("Id|1");
    scratch.write("b.csv", "Id\n2\n");
    scratch.write("names.csv", "Id,Name\n1,tea\n2,rice\n");
    let mut command = scratch.command(BINARY);
    command.args(["in.csv", "b.csv", "-c", "LOOKUP [Id] -", "-o", "-"]);
    let output = command
        .stdin(fs::File::open(scratch.path("names.csv")).unwrap())
        .output();
    let stacked = String::from_utf8(output.unwrap().stdout).unwrap();
    assert_eq!(
        Vec::from_iter(stacked.lines()),
        ["Id,Name", "1,tea", "2,rice"]
    );
}

/// A long column is surveyed by its distinct texts, and after a filter it is read by its ids.
#[test]
fn one_late_value_tells_how_a_long_filtered_column_is_written() {
    let rows: String = (0..40_000)
        .map(|n| format!("k{},\"{},{:03}\"|", n % 3, n % 900 + 1, n % 1000))
        .collect();
    for (last, smallest) in [("\"1,5\"", "1,000"), ("1.5", "1.5")] {
        let scratch = with(&format!("k,v|{rows}k0,{last}"));
        let script = "DELETE ROWS WHERE [k] = k1\nSORT [v]\nPRINT B2";
        assert_eq!(scratch.ok(&["in.csv"], script).trim(), smallest);
    }
}
