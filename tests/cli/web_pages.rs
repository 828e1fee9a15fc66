//! Importing the tables of a web page.

use serde_json::{Value, json};

use crate::scratch::Scratch;

fn with(page: impl AsRef<[u8]>) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("a.xls", page);
    scratch
}

fn table(page: &str) -> Value {
    with(page).table(&["a.xls"], "")
}

#[test]
fn text_is_as_a_browser_shows_it() {
    let rules = "<style><!-- .no, i.x {display: none} /* {} */ @media print { b {display: none} } #keep {white-space: pre} --></style>";
    for (html, shown) in [
        (
            "\n a \t <b>b</b><i>c </i> &amp; &eacute;&nbsp;",
            Some("a bc & é\u{a0}"),
        ),
        ("a <br> b<br><br>c<br>", Some("a\nb\n\nc")),
        ("<p>a<p>b</p><div><div>c</div></div>d", Some("a\nb\nc\nd")),
        ("<pre>\n a\n  b</pre>", Some(" a\n  b")),
        ("<span id=keep> a </span>", Some(" a ")),
        (
            "a<script>x = '<td>'</script><!-- <td> --><template><td>t</template>",
            Some("a"),
        ),
        (
            "<u hidden>x</u><u style='DISPLAY:none'>x</u><u class='a no'>x</u><b>a</b>",
            Some("a"),
        ),
        ("<ruby>東京<rt>とうきょう</ruby>", Some("東京")),
        ("<select><option>a<option selected>b</select>", Some("b")),
        ("a</div></span>b", Some("ab")),
        (" &nbsp; <br>", None),
    ] {
        let page = format!("{rules}<div><TABLE><td>{html}<td>next</TABLE></div>");
        assert_eq!(table(&page)["rows"], json!([[shown, "next"]]), "{html}");
    }
}

#[test]
fn spans_are_merges_that_keep_to_their_group_and_never_overlap() {
    let page = "<table><tfoot><tr><td>foot</tfoot>
        <tr><td>a<td rowspan=0>b<td colspan=0>c
        <tr><td colspan='2px'>d<td rowspan=9>e
        <thead><tr><th colspan=2 rowspan=2>head</table>";
    assert_eq!(
        table(page),
        json!({
            "rows": [["head", "head", null], ["a", "b", "c"], ["d", "b", "e"], ["foot", null, null]],
            "merges": [["A1:B1"], ["B2:B3"]]
        })
    );
    assert_eq!(
        table("<table><td colspan=99999999999999>x")["merges"],
        json!([["A1:ALL1"]])
    );
}

#[test]
fn each_table_is_a_sheet_even_inside_another() {
    let scratch = with(
        "Report<table hidden><td>unseen</table><table><td>
         <table><caption>Sales</caption><td>inner</table>
         </table><table><td>before<table><td>x</table>after</table>",
    );
    let ran = scratch.run(&["a.xls"], "PRINT A1");
    assert_eq!(ran.stdout, "inner\n");
    assert!(
        ran.stderr.contains(r#"sheet "Sales""#) && ran.stderr.contains(r#"1 "Table 1" (hidden)"#)
    );
    assert_eq!(
        scratch.ok(&["a.xls", "--sheet", "4"], "PRINT A1"),
        "before\nafter\n"
    );
}

#[test]
fn what_is_hidden_or_cut_short_is_pointed_out() {
    let page = "<table><tr><td hidden>id<td>a<tr style='display:none'><td>b";
    let ran = with(page).run(&["a.xls"], "export -");
    assert_eq!(ran.stdout, "a\nb\n");
    for words in ["1 cell", "1 hidden row", "cut short"] {
        assert!(ran.stderr.contains(words), "{}", ran.stderr);
    }
}

#[test]
fn digits_that_run_into_a_number_are_pointed_out() {
    for (html, is_joined) in [
        ("640<sub><a>1</a></sub>", true),
        ("<del>20</del>15", true),
        ("<sup>1</sup>15", true),
        ("640<sup>1</sup>", false),
        ("5 m<sup>2</sup>", false),
        ("640 <sup>1</sup>", false),
        ("<b>6</b>40<sup>a</sup>", false),
    ] {
        let ran = with(format!("<table><td>k<td>{html}</table>")).run(&["a.xls"], "");
        assert_eq!(
            ran.stderr.contains("B1") && ran.stderr.contains("digits"),
            is_joined,
            "{html}"
        );
    }
}

#[test]
fn the_charset_of_the_page_counts_unless_an_option_names_another() {
    let korean = |head: &str| {
        with(
            encoding_rs::EUC_KR
                .encode(&format!("{head}<table><td>서울</table>"))
                .0,
        )
    };
    for head in [
        "<meta charset=EUC-KR>",
        "<html><META http-equiv=Content-Type content='text/html; charset=ks_c_5601-1987'>",
        "<?xml version='1.0' encoding='euc-kr'?>",
    ] {
        assert_eq!(korean(head).ok(&["a.xls"], "PRINT A1"), "서울\n");
    }
    let mislabelled = korean("<meta charset=utf-8>");
    mislabelled.refuses(&["a.xls"], "", &["--encoding"]);
    assert_eq!(
        mislabelled.ok(&["a.xls", "--encoding", "cp949"], "PRINT A1"),
        "서울\n"
    );
}

#[test]
fn delimited_text_with_tags_in_it_is_no_page() {
    let scratch = Scratch::new();
    for text in [
        "<table>,<td>\n",
        "<5,<b>x</b>\n",
        "html,more\n<table><td>x,y\n",
        "<b>x</b>,y\n",
    ] {
        scratch.write("a.csv", text);
        let second = text.lines().next().unwrap().split(',').nth(1).unwrap();
        assert_eq!(scratch.ok(&["a.csv"], "PRINT B1").trim(), second);
    }
}
