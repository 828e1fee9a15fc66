//! `tidy --long`: from a report to one value a row.

use rust_xlsxwriter::{Format, FormatScript, Workbook};

use super::{lines, run};
use crate::scratch::Scratch;

const HOUSEHOLDS: &str = "Households|Type,2025,2026|Couples,\"1,500\",1700|.Young,500,600E|\
    .Old,\"1,000\",1100|Singles,..,40||Source: ours";

#[track_caller]
fn check(sheet: &str, options: &str, table: &str) {
    let command = format!("tidy --long {options}");
    let printed = run(
        &lines(sheet),
        &[&command, "export - --verbatim", "tidy --long --dry-run"],
    );
    assert_eq!(printed.stdout, lines(table), "{sheet}");
}

#[test]
fn each_figure_gets_a_row_with_its_labels_and_its_mark() {
    check(
        HOUSEHOLDS,
        "",
        "Type,Type 2,column,value,mark|Couples,,2025,1500,|Couples,,2026,1700,|Couples,Young,2025,500,|\
         Couples,Young,2026,600,E|Couples,Old,2025,1000,|Couples,Old,2026,1100,|Singles,,2025,,..|Singles,,2026,40,",
    );
}

#[test]
fn a_value_leads_back_to_its_cell_and_a_wrong_guess_is_one_revert_away() {
    let blame = run(&lines(HOUSEHOLDS), &["tidy --long", "blame D6"]).stdout;
    assert!(blame.contains("B5"), "{blame}");
    let flat = run(&lines(HOUSEHOLDS), &["tidy --long", "revert 4", "export -"]).stdout;
    assert!(flat.contains("\n.Young,2025,500,\n"), "{flat}");
}

#[test]
fn each_row_of_the_header_gives_a_column() {
    check(
        ",Men,,Women|,2019,2020,2019,2020|N *,1,2,3,4|S,5,7,,9",
        "",
        "label,column,column 2,value|N,Men,2019,1|N,Men,2020,2|N,Women,2019,3|N,Women,2020,4|\
         S,Men,2019,5|S,Men,2020,7|S,Women,2020,9",
    );
    check("column,value|a,1|b,2", "", "column,value|a,1|b,2");
    check(
        "column,n|a,1|b,2",
        "",
        "column,column (2),value|a,n,1|b,n,2",
    );
}

#[test]
fn years_ranks_and_codes_are_labels() {
    check(
        "Rank,Code,Item,Year,Qty,Zip|1,87,cars,2020,5,007|2,27,oil,2021,9,120",
        "",
        "Rank,Code,Item,Year,Zip,column,value|1,87,cars,2020,007,Qty,5|2,27,oil,2021,120,Qty,9",
    );
    check(
        "Item,2020,2021|a,1950,2004|b,2010,1999",
        "",
        "Item,column,value|a,2020,1950|a,2021,2004|b,2020,2010|b,2021,1999",
    );
}

#[test]
fn headings_dashes_groups_and_sums_all_show_nesting() {
    let nested = "k,k 2,column,value|In,tax,n,1|In,fee,n,5|Out,rent,n,4";
    check("k,n|In|tax,1|fee,5|Out|rent,4", "", nested);
    check("k,n|In|- tax,1|- fee,5|Out|- rent,4", "", nested);
    check("k,,n|In,tax,1|,fee,5|Out,rent,4", "", nested);
    check("k,,n|In|,tax,1|,fee,5|Out|,rent,4", "", nested);
    check(
        "k,a,b|Asia,30246,70468|Japan,10123,30234|China,20123,40234|Europe,91353,35793|Spain,40121,12341|Italy,51232,23452",
        "--leaves",
        "k,k 2,column,value|Asia,Japan,a,10123|Asia,Japan,b,30234|Asia,China,a,20123|Asia,China,b,40234|\
         Europe,Spain,a,40121|Europe,Spain,b,12341|Europe,Italy,a,51232|Europe,Italy,b,23452",
    );
}

#[test]
fn a_centred_name_belongs_to_its_whole_group() {
    let sheet = "k,,Men,,,Women,|,2024,2025,2026,2024,2025,2026|N,1,2,4,8,16,32";
    check(
        sheet,
        "",
        "k,column,column 2,value|N,Men,2024,1|N,Men,2025,2|N,Men,2026,4|N,Women,2024,8|N,Women,2025,16|N,Women,2026,32",
    );
    let plain = run(&lines(sheet), &["tidy", "export -"]).stdout;
    assert!(
        plain.starts_with("k,Men / 2024,Men / 2025,Men / 2026,Women / 2024,"),
        "{plain}"
    );
}

#[test]
fn a_total_is_proved_on_the_outermost_rows() {
    let sheet = "k,a,b|North,4000,4400|  Leeds,2500,2700|  York,1500,1700|South,2500,2900|  Bath,1100,1300|  Hove,1400,1600|Total,6500,7400";
    let sums = run(&lines(sheet), &["sums"]).stdout;
    assert!(
        sums.contains("adds up rows 2, 5") && sums.contains("100 more"),
        "{sums}"
    );
}

#[test]
fn a_row_that_only_lacks_its_figures_is_no_heading() {
    let sheet = "k,n|Aby,1|Bod|Cyl,4|Dun|Eke,9";
    check(sheet, "", "k,column,value|Aby,n,1|Cyl,n,4|Eke,n,9");
    let said = run(&lines(sheet), &["tidy --long"]).stderr;
    assert!(said.contains("rows 3 and 5"), "{said}");
}

#[test]
fn it_says_so_if_plain_tidy_has_trimmed_the_indents_away() {
    let sheet = lines("k,n|In,3|  tax,1|Out,9");
    super::refuses(&sheet, "tidy\ntidy --long", &["were indented in the file"]);
    assert_eq!(run(&sheet, &["tidy --long"]).stderr, "");
}

#[test]
fn small_figures_nest_if_the_whole_table_falls_into_groups_that_add_up() {
    check(
        "k,n|World,1370|Asia,700|Japan,300|China,400|Europe,670|Spain,250|Italy,420",
        "--leaves",
        "k,k 2,column,value|Asia,Japan,n,300|Asia,China,n,400|Europe,Spain,n,250|Europe,Italy,n,420",
    );
    check(
        "k,n|a,1|b,2|c,3|d,4",
        "--leaves",
        "k,column,value|a,n,1|b,n,2|c,n,3|d,n,4",
    );
}

#[test]
fn flags_in_a_column_of_their_own_are_marks() {
    check(
        "Country,2025,,2026,|Aby,5,e,6,p|Bod,7,,8,|Cyl,:,c,9,",
        "",
        "Country,column,value,mark|Aby,2025,5,e|Aby,2026,6,p|Bod,2025,7,|Bod,2026,8,|Cyl,2025,,: c|Cyl,2026,9,",
    );
}

#[test]
fn a_total_below_its_rows_heads_nothing() {
    check(
        "k,n|In|tax,11|fee,25|Subtotal,36|Out|rent,47|Subtotal,47|gift,3|Total,86",
        "",
        "k,k 2,column,value|In,tax,n,11|In,fee,n,25|In,Subtotal,n,36|Out,rent,n,47|Out,Subtotal,n,47|gift,,n,3|Total,,n,86",
    );
    check(
        "k,j,n|In,tax,11|,fee,25|Out,rent,47|,Total,83",
        "",
        "k,j,column,value|In,tax,n,11|In,fee,n,25|Out,rent,n,47|,Total,n,83",
    );
}

#[test]
fn leaves_count_nothing_twice_and_lose_nothing() {
    check(
        "k,n|a,10|  of which x,2|b,5",
        "--leaves",
        "k,column,value|a,n,10|b,n,5",
    );
    check(
        "k,a,b,Total|Power,30,50,80|  Hydro,21,32,53|    of which pumped,2,3,5|  Wind,9,18,27|Heat,7,4,11|Total,37,54,91",
        "--leaves",
        "k,k 2,column,value|Power,Hydro,a,21|Power,Hydro,b,32|Power,Wind,a,9|Power,Wind,b,18|Heat,,a,7|Heat,,b,4",
    );
    check(
        "k,Total,Private,Share|a,500,20,4|b,900,90,10",
        "--leaves",
        "k,column,value|a,Total,500|a,Private,20|a,Share,4|b,Total,900|b,Private,90|b,Share,10",
    );
}

#[test]
fn it_says_which_reading_of_a_figure_it_took() {
    for (figures, numbers, doubt) in [
        (["1.234", "2.500"], "1.234\n2.5\n", ""),
        (["1.234", "\"2,5\""], "1234\n2.5\n", ""),
        (["(3)", "4"], "-3\n4\n", ""),
        (
            ["<5", "4"],
            "EMPTY\n4\n",
            "no number could be made of \"<5\"",
        ),
    ] {
        let sheet = format!("k,n\na,{}\nb,{}\n", figures[0], figures[1]);
        let ran = run(&sheet, &["tidy --long", "PRINT C2", "PRINT C3"]);
        assert_eq!(ran.stdout, numbers);
        assert!(
            ran.stderr.contains(doubt) && ran.stderr.is_empty() == doubt.is_empty(),
            "{}",
            ran.stderr
        );
    }
    check(
        "k,n|a,22.1|b,\"22,0\"|c,3.5",
        "",
        "k,column,value|a,n,22.1|b,n,22|c,n,3.5",
    );
}

#[test]
fn a_header_that_comes_again_goes_and_other_tables_need_a_choice() {
    check(
        "k,n,m|a,1,2|b,3,5||k,n,m|c,6,9",
        "",
        "k,column,value|a,n,1|a,m,2|b,n,3|b,m,5|c,n,6|c,m,9",
    );
    let two = "Sales|k,n|a,1|b,3||Staff|k,n|a,7|b,9";
    check(two, "--table 2", "k,column,value|a,n,7|b,n,9");
    let scratch = Scratch::new();
    scratch.write("two.csv", lines(two));
    scratch.refuses(&["two.csv"], "tidy --long", &["2 tables", "--table 1"]);
    scratch.write("words.csv", lines("a,b|x,y|z,w"));
    scratch.refuses(&["words.csv"], "tidy --long", &["no column of figures"]);
    scratch.refuses(&["words.csv"], "tidy --leaves", &["--long"]);
}

#[test]
fn bold_and_indents_nest_and_raised_footnotes_leave_the_labels() {
    let (plain, bold) = (Format::new(), Format::new().set_bold());
    let (indented, raised) = (
        Format::new().set_indent(1),
        Format::new().set_font_script(FormatScript::Superscript),
    );
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    let rows = [
        ("Total", &bold),
        ("Farms", &bold),
        ("Pigs", &plain),
        ("Boars", &indented),
        ("Shops", &bold),
        ("Tea", &plain),
    ];
    for (row, (label, format)) in (1..).zip(rows) {
        sheet.write_with_format(row, 0, label, format).unwrap();
        sheet.write(row, 1, row * row + 10).unwrap();
    }
    sheet
        .write_rich_string(0, 1, &[(&plain, "Count"), (&raised, "a")])
        .unwrap();
    sheet
        .write_rich_string(6, 0, &[(&plain, "Tea"), (&raised, "1, 2")])
        .unwrap();
    sheet
        .write_rich_string(6, 1, &[(&plain, "640"), (&raised, "2")])
        .unwrap();
    sheet
        .write_rich_string(5, 1, &[(&raised, "1"), (&plain, " 234")])
        .unwrap();
    let scratch = Scratch::new();
    scratch.write("in.xlsx", book.save_to_buffer().unwrap());
    assert_eq!(
        scratch.ok(&["in.xlsx"], "tidy --long\nexport -"),
        lines(
            "label,label 2,label 3,column,value,mark|Total,,,Count,11,|Farms,,,Count,14,|Farms,Pigs,,Count,19,|\
             Farms,Pigs,Boars,Count,26,|Shops,,,Count,234,¹|Shops,Tea,,Count,640,²"
        )
    );
}

#[test]
fn costs_that_are_indented_under_sales_are_no_parts_of_them() {
    check(
        "k,n|Sales,1100|  Returns,-70|  Costs,-610|Fees,45",
        "--leaves",
        "k,k 2,column,value|Sales,,n,1100|Sales,Returns,n,-70|Sales,Costs,n,-610|Fees,,n,45",
    );
}

#[test]
fn an_indented_item_without_figures_is_data() {
    let sheet = lines("k,a,b|In|  Sales,1,2|  Fees|Out|  Rent,5,6");
    let said = run(&sheet, &["tidy --long"]).stderr;
    assert!(said.contains("nothing of row 4"), "{said}");
}

#[test]
fn a_label_that_is_one_space_off_is_no_parent() {
    check(
        "k,n| Aby ,1200|Bod,950|Cyl,77|Dun,18",
        "",
        "k,column,value|Aby,n,1200|Bod,n,950|Cyl,n,77|Dun,n,18",
    );
    check(
        "k,n|Adult|      Token,70|     Pass,5|      Cash,31|      Card,18",
        "",
        "k,k 2,column,value|Adult,Token,n,70|Adult,Pass,n,5|Adult,Cash,n,31|Adult,Card,n,18",
    );
}

#[test]
fn a_subtotal_ends_its_group() {
    check(
        "k,n|Adult|    Token,70|    Cash,31|  Subtotal,101|    Pass,8|    Day,15",
        "--leaves",
        "k,k 2,column,value|Adult,Token,n,70|Adult,Cash,n,31|Pass,,n,8|Day,,n,15",
    );
}

#[test]
fn a_row_with_only_a_figure_is_no_heading() {
    let sheet =
        lines("k,,a,b,c|In|,tax,1,2,7|,fee,5,9,4|,,,,0|,,,,0|,  Sum in,6,11,11|Out|,rent,4,3,1");
    let read = run(&sheet, &["reading", "tidy --long --accept"]).stdout;
    assert_eq!(read.matches("heading").count(), 2, "{read}");
}

#[test]
fn totals_whose_labels_are_too_many_to_type_go_by_their_positions() {
    let script = |label: &str| {
        let mut sheet = "k,n".to_owned();
        for (nth, word) in (1..).zip(["Sum", "Total", "Summe", "Totale", "Gesamt"]) {
            let (first, second) = (1013 * nth + 7, 2029 * nth * nth);
            let sum = first + second;
            sheet += &format!("|a{nth}x,{first}|b{nth}x,{second}|{word}{label},{sum}");
        }
        let roles = "ROLE ROW 4,7,10,13,16 total";
        run(&lines(&sheet), &[roles, "tidy --long --leaves --dry-run"]).stdout
    };
    let short = script("");
    assert!(
        short.contains("IN Gesamt Sum Summe Total Totale\n"),
        "{short}"
    );
    let long = script(" of all that stands in the two rows above");
    assert!(long.contains("DELETE ROW 4,7,10,13,16\n"), "{long}");
}

#[test]
fn a_part_that_has_parts_of_its_own_leaves_no_empty_level() {
    check(
        "k,n|Coal,530|Hydro,300|  of which pumped,40|    North,15|    South,25|Wind,210",
        "--leaves",
        "k,column,value|Coal,n,530|Hydro,n,300|Wind,n,210",
    );
}

#[test]
fn the_hint_for_a_value_that_is_no_number_keeps_it_whole_as_a_mark() {
    let sheet = lines("k,n|a,<5|b,4E");
    for option in ["--as-mark <5", "--any-mark"] {
        let line = format!("NUMBER [n] --marks mark {option}");
        super::refuses(&sheet, "NUMBER [n] --marks mark", &[&format!("`{line}`")]);
        let table = run(&sheet, &[&line, "export -"]).stdout;
        assert_eq!(table, lines("k,n,mark|a,,<5|b,4,E"));
    }
}

#[test]
fn a_label_that_plainly_runs_over_two_rows_is_joined() {
    for (rows, label) in [
        (
            "Surplus at the start of|the year,40",
            "Surplus at the start of the year",
        ),
        (
            "Surplus at the start of,40|the year",
            "Surplus at the start of the year",
        ),
        (
            "Changed their starting times|within limits,40",
            "Changed their starting times within limits",
        ),
    ] {
        let sheet = lines(&format!("k,n|Fees,7|Rent,11|{rows}|Wages,23|Tax,5"));
        let ran = run(&sheet, &["tidy --long", "KEEP COLS A,C", "export -"]);
        let table = format!("k,value|Fees,7|Rent,11|{label},40|Wages,23|Tax,5");
        assert_eq!((ran.stdout, ran.stderr), (lines(&table), String::new()));
        assert_eq!(super::tidied(&sheet).lines().count(), 7, "{sheet}");
    }
}

#[test]
fn a_row_that_may_be_half_a_label_is_a_doubt() {
    let sheet =
        lines("k,n|Farms,7|Mines,11|Professional Scientific Technical|Services,40|Shops,23");
    let roles = ["`ROLE ROW 4 data`", "`ROLE ROW 4 heading`"];
    super::refuses(&sheet, "tidy --long", &roles);
    let kept = run(
        &sheet,
        &["ROLE ROW 4 heading", "tidy --long --accept", "export -"],
    )
    .stdout;
    assert!(kept.contains("Technical,Services,n,40"), "{kept}");
    let left_out = run(&sheet, &["ROLE ROW 4 data", "tidy --long"]).stderr;
    assert!(left_out.contains("nothing of row 4"), "{left_out}");
}
