use rust_xlsxwriter::{Format, Workbook};

use super::{after, hinted, refusal, session, warnings};
use crate::scratch::Scratch;

const BANK: &str = "Who|Side|Qty|Price;ada kim|Debit|3|0.1;BO O'LEE|Credit||2.5;cy|Debit| 1 |0.125";

/// The new column that an expression makes of `BANK`, below its header.
fn results(expression: &str) -> String {
    let table = after(
        BANK,
        &format!("COMPUTE [T] = {expression}\nKEEP COLS [T]\nSET A5 end"),
    );
    table["T;".len()..table.len() - ";end".len()].into()
}

#[test]
fn expressions_are_worked_out_as_in_a_spreadsheet_but_exactly() {
    for (expression, wanted) in [
        ("[Qty] * [Price] + 0.2", "0.5;;0.325"),
        ("2+3*4-6/4-1", "11.5;11.5;11.5"),
        ("(2 + 3) * -[price]", "-0.5;-12.5;-0.625"),
        ("--[Qty] + +.5e1", "8;;6"),
        ("1 / [Qty]", "0.333333333333333;;1"),
        ("ROUND(-[Price], 2)", "-0.1;-2.5;-0.13"),
        ("round([Price]) & ROUND(1250, -[Qty])", "01000;3;01250"),
        ("007.50", "7.5;7.5;7.5"),
        ("[Qty]", "3;; 1 "),
        ("EMPTY / 0", ";;"),
        (
            r#"[Qty] + 1 & " WHERE " & EMPTY"#,
            "4 WHERE ; WHERE ;2 WHERE ",
        ),
        (r#""a""b\"c""#, r#"a"b"c;a"b"c;a"b"c"#),
        ("PROPER([Who])", "Ada Kim;Bo O'Lee;Cy"),
        (
            r#"UPPER("é" & [Who]) & LOWER("É")"#,
            "ÉADA KIMé;ÉBO O'LEEé;ÉCYé",
        ),
        (
            "PROPER(\"e\u{301}TE ΟΔΟΣ\")",
            &["E\u{301}te Οδος"; 3].join(";"),
        ),
        (r#""<" & MATCH([Who], " (\w+)") & ">""#, "<kim>;<O>;<>"),
        (r#"MATCH([Who], "\w\w$")"#, "im;EE;cy"),
        (r#"MATCH([Who], "(ada)|(c)|B")"#, "ada;;c"),
        (r#"MATCH([Price], "\.(\d+)") * 2"#, "2;10;250"),
    ] {
        assert_eq!(results(expression), wanted, "{expression}");
    }
}

#[test]
fn it_sets_the_rows_that_match_from_the_table_as_it_was() {
    let table = "a|b;1|x;2|y;3|x";
    for (line, wanted) in [
        ("COMPUTE [a] = -[a] WHERE [b] = x", "a|b;-1|x;2|y;-3|x"),
        ("COMPUTE A=[a]*2 where B != y", "a|b;2|x;2|y;6|x"),
        ("compute [C d]=[b] WHERE A > 2", "a|b|C d;1|x|;2|y|;3|x|x"),
        ("COMPUTE D = 1", "a|b||;1|x||1;2|y||1;3|x||1"),
        ("RESIZE 4 2\nCOMPUTE [c] = 1", "a|b|c;1|x|1;2|y|1;3|x|1"),
    ] {
        assert_eq!(after(table, line), wanted, "{line}");
    }
    assert_eq!(after("a", "COMPUTE [b] = [a] + 1"), "a|b");
    assert!(warnings(table, "COMPUTE [c] = 1 WHERE [b] = z").contains("no row matches"));
}

#[test]
fn a_merged_cell_that_cannot_hold_each_result_is_refused() {
    let (table, merge) = ("a|b;1|5;2|5", "MERGE B2:B3");
    assert_eq!(
        warnings(table, &format!("{merge}\nCOMPUTE [b] = [b] * 2")),
        ""
    );
    for line in ["COMPUTE [b] = [a]", "COMPUTE [b] = 0 WHERE [a] = 1"] {
        let error = session(table).run(&format!("{merge}\n{line}")).unwrap_err();
        assert!(error.to_string().contains("B2 is merged"));
    }
}

#[test]
fn a_refusal_points_at_the_cell_or_at_the_place_in_the_expression() {
    let deep = format!("{}1{}", "(".repeat(101), ")".repeat(101));
    for (expression, cause) in [
        ("[Who] + 1", r#"A2 "ada kim" is not a plain number"#),
        ("EMPTY * UPPER([Side])", r#"is "DEBIT" (from B2 "Debit")"#),
        (
            "1 / ([Qty] - 1)",
            r#"row 4 divides by zero, since [Qty] - 1 is 0 (from C4 " 1 ")"#,
        ),
        ("ROUND(1, [Price])", "D2"),
        ("[Cost] * 2", "no column is named [Cost]"),
        ("[T] + 1", "no column is named [T]"),
        ("1e600 * 1e600", "limit of 1,000 digits"),
        ("1e1000", "limit of 1,000 digits"),
        ("FILE()", "was not imported"),
        ("[Qty] ^ 2", "character 7 of the expression, `^ 2`"),
        (
            "2 * (1 + [Qty]",
            "`(1 + [Qty]`: this bracket is never closed",
        ),
        ("1 + 2)", "closes nothing"),
        ("1 +", "at the end of the expression: a value is missing"),
        ("", "a value is missing"),
        ("Qty * 2", "Qty has neither brackets nor quotes"),
        ("1 & \"a", "`\"a`: this quote is never closed"),
        ("[Qty * 2", "never closed"),
        ("ROUND(1; 2)", "parted by commas"),
        ("AVERAGE([Qty])", "there is no function AVERAGE"),
        ("ROUND(1, 2, 3)", "`, 3)`: ROUND takes other arguments"),
        ("MATCH([Who], [Side])", "MATCH takes other arguments"),
        (r#"MATCH([Who], "(")"#, "is not a pattern"),
        (&deep, "limit of 100 levels"),
        (&"-".repeat(100_000), "limit of 100 levels"),
    ] {
        let error = refusal(BANK, &format!("COMPUTE [T] = {expression}"));
        assert!(error.to_string().contains(cause), "{error}");
    }
    let long = format!("a;{}", "x".repeat(20_000));
    let error = refusal(&long, "COMPUTE [b] = [a] & [a]");
    assert!(error.to_string().contains("32,767 characters"), "{error}");
}

#[test]
fn the_deepest_and_the_longest_expressions_are_worked_out() {
    let deepest = format!("{}1{}", "ROUND(1 + 1 * ".repeat(100), ")".repeat(100));
    assert_eq!(results(&deepest), "101;101;101");
    assert_eq!(results(&["1"; 50_000].join("+")), "50000;50000;50000");
}

#[test]
fn a_hint_mends_the_command() {
    let table = "a|b;0.0|1,200;n/a|2;4|3";
    assert_eq!(hinted(table, "COMPUTE [c] = [b] * 2"), ["NUMBER [b]"]);
    let address = refusal(table, "COMPUTE [c] = A2 * 2");
    assert!(address.hint().unwrap().contains("by its header"));
    let mut line = String::from("COMPUTE [c] = 1 / [a]");
    for addition in ["WHERE [a] != 0.0", "AND [a] IS NUMBER"] {
        assert_eq!(hinted(table, &line), [addition]);
        line = format!("{line} {addition}");
    }
    assert_eq!(after(table, &line), "a|b|c;0.0|1,200|;n/a|2|;4|3|0.25");
}

#[test]
fn blame_follows_every_cell_that_a_value_was_worked_out_from() {
    let script = "SET C2 1,000\nNUMBER C2\nSET A2 z\nCOMPUTE [T] = [Qty] * [Price]\nblame E2";
    let blame = session(BANK).run(script).unwrap().output;
    let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(
        blame.lines().map(words).collect::<Vec<_>>(),
        [
            r#"8 COMPUTE [T] = [Qty] * [Price] worked out "100" in E2 from "1000" in C2, "0.1" in D2"#,
            r#"6 NUMBER C2 for C2, turned "1,000" into "1000""#,
            r#"5 SET C2 1,000 wrote "1,000" in C2"#,
            r#"2 PUT A2 "ada kim" Debit 3 0.1 wrote "0.1" in D2"#,
        ]
    );
}

#[test]
fn a_blame_through_columns_that_feed_each_other_stays_short() {
    let script = "COMPUTE [a] = [a] + [b]\nCOMPUTE [b] = [a] - [b]\n".repeat(40) + "blame A2";
    let blame = session("a|b;1|1").run(&script).unwrap().output;
    assert_eq!(blame.lines().count(), 81);
}

#[test]
fn it_reads_the_title_the_names_and_the_look_of_the_import() {
    let scratch = Scratch::new();
    let mut book = Workbook::new();
    let sheet = book.add_worksheet().set_name("May").unwrap();
    let look = Format::new().set_num_format("\"£\"0").set_indent(2);
    sheet.write(0, 1, "Sales in May 2026").unwrap();
    sheet.write_row(1, 0, ["Cost in pounds", "Note"]).unwrap();
    sheet
        .write_with_format(2, 0, 900, &look.set_background_color("#FFFF00"))
        .unwrap();
    book.save(scratch.path("in.xlsx")).unwrap();
    let script = r#"
        DELETE ROW 1
        RENAME A c
        COMPUTE [T] = FILE() & SHEET() & FORMAT([c]) & FILL([c]) & " " & INDENT([c]) * 2
        COMPUTE [Month] = TITLE("in (.*)")
        PRINT C2
        PRINT D2
        blame D2"#;
    let output = scratch.ok(&["./in.xlsx"], script);
    assert!(
        output.starts_with("in.xlsxMay\"£\"0#FFFF00 4\nMay 2026\n"),
        "{output}"
    );
    assert!(
        output.ends_with("wrote \"Sales in May 2026\" in B1\n"),
        "{output}"
    );
    scratch.refuses(&["in.xlsx"], r#"COMPUTE [T] = TITLE("June")"#, &["June"]);
}

#[test]
fn a_column_can_be_given_by_its_letter() {
    assert_eq!(results("C * D & LOWER(B)"), "0.3debit;credit;0.125debit");
    assert_eq!(results("SUM(C:D) + SUM(D:)"), "3.2;5;1.25");
    let report = "Sales||;Item|Qty|Price;tea|3|2";
    let table = after(report, "COMPUTE D = B * C WHERE B IS NUMBER");
    assert!(table.ends_with(";tea|3|2|6"), "{table}");
    // The letters stay on their columns when an earlier step is taken back.
    let script = "INSERT COL A\nCOMPUTE [T] = C * D WHERE C IS NUMBER\nrevert 4";
    assert!(after(report, script).ends_with(";tea|3|2|6"));
}

#[test]
fn letters_that_may_be_meant_otherwise_are_a_doubt() {
    let scratch = Scratch::new();
    for (table, script, words) in [
        ("a,b\n1,2\n", "COMPUTE t = [a]", ["17 empty columns", "[T]"]),
        ("a,b\n1,2\n", "COMPUTE [T] = Y", ["column Y is", "\"Y\""]),
        (
            "B,A\n1,2\n",
            "COMPUTE [T] = A * 2",
            ["name of column B", "[A]"],
        ),
        (
            "1,2\n3,4\n",
            "COMPUTE C = A + B",
            ["A1 is a number", "INSERT ROW 1"],
        ),
    ] {
        scratch.write("a.csv", table);
        scratch.refuses(&["a.csv", "-c", "RESIZE 9 30", "-c", script], "", &words);
    }
    scratch.write("a.csv", "2025,2026\n3,4\n");
    let years = scratch.ok(&["a.csv", "-o", "-"], "COMPUTE [both] = A + B");
    assert_eq!(years, "2025,2026,both\n3,4,7\n");
}

#[test]
fn like_follows_a_column_that_was_given_by_its_letter() {
    let scratch = Scratch::new();
    scratch.write("may.csv", "Sales,,\nItem,Qty,Price\ntea,3,20\nrice,4,30\n");
    scratch.write("june.csv", "Sales,,\nItem,Price,Qty\ntea,40,5\nrice,50,6\n");
    for script in [
        "COMPUTE C = C - SUM(B:B) WHERE B IS NUMBER\nDELETE ROW 1",
        "DELETE ROW 1\nCOMPUTE [Price] = C - B",
    ] {
        scratch.ok(&["may.csv"], format!("{script}\nsave may --force"));
        let june = scratch.ok(
            &["june.csv", "--like", "may", "-o", "-"],
            "KEEP COLS [Item],[Qty],[Price]",
        );
        assert_eq!(june, "Item,Qty,Price\ntea,5,35\nrice,6,44\n", "{script}");
    }
}

#[test]
fn title_sees_the_text_of_a_page_outside_the_table() {
    let scratch = Scratch::new();
    let table = "<tr><td>Item<td>Qty<tr><td>tea<td>3</table>";
    let page = format!(
        "<html><head><title>Shop  7</title><script>'Sales in Script'</script></head>\
         <p hidden>Sales in Hiding<h2>Sales in <b>May</b>&nbsp;2026<sup>1</sup></h2><table>{table}\
         <h2>Sales in <del>May</del> June</h2><table><caption>List 2</caption>{table}\
         <table><tr><td>Account 12</table><p>Printed on Monday</html>"
    );
    scratch.write("a.html", page);
    for (sheet, pattern, wanted) in [
        (1, r"Sales in (\w+ \d+)", "May 2026"),
        (2, r"Sales in +(\w+)", "June"),
        (2, r"List (\d)", "2"),
        (1, r"Shop (\d)", "7"),
        (1, r"Printed on (.*)", "Monday"),
        (1, r"Account (\d+)", "12"),
        (1, r"(?:Sales|Item)", "Item"),
    ] {
        // A saved session has the text too.
        scratch.ok(
            &["a.html", "--sheet", &sheet.to_string()],
            "save page --force",
        );
        let script = format!("COMPUTE [T] = TITLE(\"{pattern}\")\nPRINT C2");
        assert_eq!(scratch.ok(&["page"], script).trim(), wanted);
    }
}
