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
        table("<table><td colspan=99999999999999>x</table>")["merges"],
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
fn what_is_hidden_is_pointed_out() {
    let page = "<table><tr><td hidden>id<td>a<tr style='display:none'><td>b</table>";
    let ran = with(page).run(&["a.xls"], "export -");
    assert_eq!(ran.stdout, "a\nb\n");
    for words in ["1 cell", "1 hidden row"] {
        assert!(ran.stderr.contains(words), "{}", ran.stderr);
    }
}

/// The value of a cell with this markup, in a page with these rules.
fn value(rules: &str, cell: &str) -> Value {
    let page = format!("<table><tr><td>k<td>{cell}</table><style>{rules}</style>");
    table(&page)["rows"][0][1].take()
}

#[test]
fn digits_that_the_eye_tells_apart_never_make_one_number() {
    for (cell, wanted) in [
        ("640<sub><a>1</a></sub>", "640₁"),
        ("H<sub>2</sub>O", "H2O"),
        ("<del>20</del>15", "20 15"),
        ("15<s>20</s>", "15 20"),
        ("<del>20</del> 15", "20 15"),
        ("<del>120</del> 100", "120\n100"),
        ("<del>$20</del>$15", "$20$15"),
        ("<sup>1</sup>15", "¹15"),
        ("<sup>1</sup> 640", "¹ 640"),
        ("<sup>1</sup> 2019 figures", "1 2019 figures"),
        ("640<sup>1</sup>", "640¹"),
        ("640.<sup>1</sup>", "640.¹"),
        ("-<sup>3</sup>", "-³"),
        ("5 m<sup>2</sup>", "5 m2"),
        ("<b>6</b>40<sup>a</sup>", "640a"),
        ("640<small style='vertical-align:top'>2</small>", "640²"),
        (
            "640<font size=1 style='vertical-align:.3em'>2</font>",
            "640²",
        ),
        (
            "640<i style='font:8pt serif;position:relative;bottom:3pt'>2</i>",
            "640²",
        ),
        (
            "640<i style='font-size:70%;position:relative;top:2px'>2</i>",
            "640₂",
        ),
        ("640<i style='font-size:70%;top:-3pt'>2</i>", "6402"),
        (
            "<i style='font-size:8pt'>6</i><i style='font-size:8pt;vertical-align:top'>4</i>",
            "64",
        ),
        ("12<span style='float:right'>34</span>", "12\n34"),
        (
            "<div style='display:flex'><b>$</b><b>12</b><b>34</b></div>",
            "$12\n34",
        ),
        ("1<span style='margin-left:.25em'>200</span>", "1200"),
    ] {
        assert_eq!(value("", cell), wanted, "{cell}");
    }
}

#[test]
fn the_css_is_applied_as_on_a_wide_screen() {
    let cell = "<span class='v Key' data-sort='0012'>99</span><b>12</b>";
    for rules in [
        ".Key {display: none ! important} td span.v {display: inline}",
        "@media screen and (min-width: 768px) { .Key {display: none} }",
        "@supports (display: grid) { @layer base { .v {display: none} } }",
        "span {display: none} @layer base { td > .v.Key {display: inline} }",
        "[data-sort^='00'] {display: none}",
        "td > :first-child {display: none}",
        "td:last-child :not(b, :hover) {display: none}",
        "td + td span:has(+ b) {display: none}",
        "html > body td:nth-child(2) span {visibility: hidden}",
        "td { color: red; .v { display: none } }",
        "a:lang(en), a::marker, .v {background: url(a;b.png); /* } */ display: none}",
        ".v {position: absolute; clip: rect(0, 0, 0, 0)}",
        ".v {position: absolute; left: -9999px}",
        ".v {font-size: 0}",
    ] {
        assert_eq!(value(rules, cell), "12", "{rules}");
    }
    for rules in [
        ".key {display: none}",
        ".v {display: none} @media (min-width: 40em) { .v {display: inline} }",
        "@media print, (max-width: 600px) { .v {display: none} }",
        "</style><style media='(max-width: 600px)'>.v {display: none}",
        "span:hover, span:last-child, span::before {display: none}",
        "body {opacity: 0} table {font-size: 0}",
        "span::before {content: '▲'} b::after {content: 'more'}",
    ] {
        assert_eq!(value(rules, cell), "9912", "{rules}");
    }
    let signs = ".loss::before {content: '\\2212'} .loss:after {content: '%'}";
    assert_eq!(value(signs, "<b class=loss>12</b>"), "−12%");
    assert_eq!(value(signs, "<b class=loss>none</b>"), "none");
    let inline = "<i style='display: inline'>1</i><u style='display: inline !important'>2</u>";
    assert_eq!(value("i, u {display: none !important}", inline), "2");
}

#[test]
fn a_form_field_gives_its_value() {
    for (cell, wanted) in [
        ("<input value='12'> kg", Some("12 kg")),
        (
            "<input value=12><input type=number value=34>",
            Some("12\n34"),
        ),
        (
            "<input type=hidden value=1><input type=password value=x><input type=submit value=Go>",
            None,
        ),
        (
            "<input type=checkbox value=no><input type=radio value=yes checked>",
            Some("yes"),
        ),
        (
            "<select><option disabled>Pick<optgroup><option> kg <option>g</select>",
            Some("kg"),
        ),
        (
            "<select multiple><option selected>a<option>b<option selected>c",
            Some("a\nc"),
        ),
        ("<textarea>\na  <b></textarea>", Some("a  <b>")),
    ] {
        let page = format!("<table><td>{cell}<td>next</table>");
        assert_eq!(table(&page)["rows"], json!([[wanted, "next"]]), "{cell}");
    }
}

#[test]
fn a_page_that_may_be_read_wrongly_is_a_doubt() {
    let linked = "<link rel=stylesheet href=site.css><style>.cents {color: grey}</style>";
    for (page, words, guess) in [
        (
            "<table><tr><td>tea<td>1200<tr><td>rice<td>34".into(),
            "cut short after B2",
            "tea,1200\nrice,34\n",
        ),
        (
            "<table><td>tea<td>#####<td>####</table>".into(),
            "B1 and 1 more cell",
            "tea,#####,####\n",
        ),
        (
            format!("{linked}<table><td><i class=key>9</i>12</table>"),
            "A1, the digits",
            "912\n",
        ),
    ] {
        let scratch = with(page);
        scratch.refuses(&["a.xls"], "", &["a.xls", words, "--accept"]);
        let ran = scratch.run(&["a.xls", "--accept", "-o", "-"], "");
        assert_eq!(ran.stdout, guess);
        assert!(ran.stderr.contains(words), "{}", ran.stderr);
    }
    for page in [
        "<body><table><td>12</body>".into(),
        "<table><td>##<td>###</table>".into(),
        format!(
            "{linked}<table><td>1<i class=cents>2</i><td><i class=key>a</i>12<sup class=ref>1</sup></table>"
        ),
    ] {
        assert_eq!(with(page).run(&["a.xls"], "").stderr, "");
    }
}

#[test]
fn a_doubt_of_a_file_stops_an_import_a_stack_and_a_lookup_alike() {
    let scratch = with("<table><tr><td>k<td>v<tr><td>tea<td>12");
    scratch.write("b.csv", "k,v\ntea,1\n");
    scratch.refuses(&[], "import a.xls", &["cut short"]);
    assert_eq!(scratch.ok(&[], "import a.xls --accept\nPRINT B2"), "12\n");
    scratch.refuses(
        &[],
        "import a.xls --accept\nimport --sheet 1",
        &["cut short"],
    );
    for (args, wanted) in [
        (&["b.csv", "a.xls"][..], "k,v\ntea,1\ntea,12\n"),
        (&["a.xls", "--sheets", "all"], "k,v\ntea,12\n"),
        (
            &["b.csv", "-c", "KEEP COLS A", "-c", "LOOKUP [k] a.xls"],
            "k,v\ntea,12\n",
        ),
    ] {
        scratch.refuses(&[args, &["-o", "-"]].concat(), "", &["a.xls", "cut short"]);
        assert_eq!(
            scratch.ok(&[args, &["--accept", "-o", "-"]].concat(), ""),
            wanted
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
