//! Sheets as people lay them out, each with the table that is in it.

use super::{lines, tidied};

#[track_caller]
fn check(sheet: &str, table: &str) {
    assert_eq!(tidied(&lines(sheet)), lines(table));
}

#[test]
fn a_clean_table_stays_as_it_is() {
    for table in [
        "id,name,age|1,Ari,unknown|2,Bo,3|3,Cy,4|4,,",
        "title,director|Up,Docter|Heat,Mann|Alien: Covenant,Scott",
        "title,year|Up,2009|Heat,|Big,1988|Alien: Covenant,",
        "dc:title,dc:creator|Up,Docter|Heat,Mann",
        "name,|a,|b,|c,x|d,|e,y|f,",
        "Region,1,2,3,4|N,10,20,30,5|S,5,6,7,9",
        "a,1,2.5|b,3,4.5|c,9,7",
        ",Founded|Acme,1990|Bolt,2004",
        ",Capital|France,Paris|Peru,Lima",
        "x,y|NA,NA|1,2|3,4",
        "Town,Men,Women|Aby,1,2|Bod,3,4|Cyl,x,x",
        "only|one|column",
        "Name,,Phone|Ari,Kim,home|Bo,Lee,home|Cy,Orr,work|Di,Poe,home|Ed,Roy,home",
        "name,age,score|Ari,unknown,absent|Bo,31,7|Cy,44,9",
        "Name:,Age:,Town:|Ari,unknown,Oslo|Bo,31,Alta|Cy,44,Bodo",
        "task,owner,note|Paint,Ari,|Wire,Bo,soon|Step 3: plaster,,",
        "Question,Answer|Where?,Here|When?,Now|Who do I call when the printer is out of toner?,",
        "time,level,message|10:00,INFO,started|10:01,WARN,full|,,retrying: attempt 2",
        "tag,count|rust,5|go,3|c,9|#misc,",
        "team,r1,r2,r3|Aby,1,2,3|Bod,100,250,300|Cyl,4,5,6",
    ] {
        check(table, table);
    }
}

#[test]
fn chinese_titles_units_and_signatures_go() {
    check(
        "表3 各地区人口,,,|,,,单位：万人|地区,人口,,出生率|,城镇,乡村,(‰)|北京,1916,273,6.99|天津,1174,212,5.99|注：抽样推算。,,,|负责人：张三,,填表人：李四,",
        "地区,人口 / 城镇,人口 / 乡村,出生率 / (‰)|北京,1916,273,6.99|天津,1174,212,5.99",
    );
    check(
        "资产负债表,,,|编制单位：某公司,2023年12月,,单位：元|项目,行次,期末,年初|资金,1,12,9|账款,2,3,2",
        "项目,行次,期末,年初|资金,1,12,9|账款,2,3,2",
    );
}

#[test]
fn a_last_row_with_a_colon_and_no_figures_is_data_if_it_has_a_unit() {
    let table = "指标,单位,2021年,2022年|人口,万人,14,15|产值,亿元,11,12|其中：农业,亿元,,";
    check(
        &format!("主要指标,,,|{table}|注：按当年价格计算。,,,"),
        table,
    );
}

#[test]
fn a_last_row_without_figures_is_data_if_it_reads_as_those_above() {
    for table in [
        "기업,인원,금액|한빛,12,500|푸른,30,700|대한,8,300|(주)새롬,,",
        "项目,去年,今年|税收,5,6|其中：增值税,2,3|非税,1,1|借款,7,9|捐赠,4,4|其中：国外,,",
        "Author,Title,Shelf|Austen,Emma,A|,Persuasion,A|Herbert,Dune,C|,Dune: Messiah,",
        "Stage,Time,Work|One,spring,plan|,,ask|Two,summer,draw|,,tell all the neighbours what is coming",
    ] {
        check(&format!("Title of the list,,|,,|{table}"), table);
    }
}

#[test]
fn a_row_that_numbers_the_columns_is_header() {
    check(
        "投资,,,|指标,本月,累计,增长|甲,1,2,3|总额,1200,15000,5.6|建筑,800,9000,4.1",
        "指标 / 甲,本月 / 1,累计 / 2,增长 / 3|总额,1200,15000,5.6|建筑,800,9000,4.1",
    );
    check(
        "Item,Wage,Hours|,(1),(2)|Age,0.12,0.4|Sex,0.3,0.1",
        "Item,Wage / (1),Hours / (2)|Age,0.12,0.4|Sex,0.3,0.1",
    );
}

#[test]
fn dates_and_signatures_around_the_table_go() {
    let table = "姓名,工资,津贴,扣款,实发|张三,30,5,1,34|李四,32,5,1,36";
    for (above, below) in [
        ("工资表|,,2023年6月", "2023年7月1日"),
        ("工资表|,（六月）,,,单位：元", "|制表人,张伟,,审核人,李华"),
        ("工资表,,담당,과장,사장|", "______|© 统计局"),
    ] {
        check(&format!("{above}|{table}|{below}"), table);
    }
    let table = "产品,产量|原煤,456|原油,204";
    check(&format!("产量表|2022年,单位：万吨|{table}"), table);
}

#[test]
fn korean_units_and_footnotes_go() {
    check(
        "시도별 인구,,|,,(단위: 명)|구분,2019년,2020년|서울,97,96|부산,34,-|주) 잠정치,,|자료 통계청,,",
        "구분,2019년,2020년|서울,97,96|부산,34,-",
    );
}

#[test]
fn a_table_of_text_keeps_its_short_rows() {
    check(
        "Glossary,|,|Term,Meaning|cell,one box|row,several|merge,|,|Compiled by the office,",
        "Term,Meaning|cell,one box|row,several|merge,",
    );
    check(
        "Staff,,,|Name,Contact,,Team|,Phone,Mail,|Ari,55-12,a@b,Red|Bo,55-99,b@b,Blue|Note: private,,,",
        "Name,Contact / Phone,Contact / Mail,Team|Ari,55-12,a@b,Red|Bo,55-99,b@b,Blue",
    );
}

#[test]
fn years_and_units_below_the_names_are_header() {
    check(
        ",Men,,Women,|Region,2019,2020,2019,2020|N,1,2,3,4|S,5,6,7,9",
        "Region,Men / 2019,Men / 2020,Women / 2019,Women / 2020|N,1,2,3,4|S,5,6,7,9",
    );
    check(
        "Item,Mass,Length|,kg,m|a,1,2|b,3,4",
        "Item,Mass / kg,Length / m|a,1,2|b,3,4",
    );
}

#[test]
fn a_name_centred_over_its_columns_is_spread_to_just_those() {
    check(
        ",,Men,,,Women,|Region,a,b,c,a,b,c|N,1,2,3,4,5,6|S,5,6,7,9,1,1",
        "Region,Men / a,Men / b,Men / c,Women / a,Women / b,Women / c|N,1,2,3,4,5,6|S,5,6,7,9,1,1",
    );
}

#[test]
fn a_preamble_of_several_cells_goes() {
    let table = "Date,Text,Amount,Balance|2024-01-02,Tea,3,96|2024-01-03,Pay,10,106";
    check(
        &format!("Account:,12345678,,|Opening balance,100,,|,,,|{table}"),
        table,
    );
    check(&format!("Table 1,Payments,,|{table}"), table);
    let wide = "Name,Job,Age,Kids,Born,Died|Ari,cook,69,no,1947,2016|Bo,actor,60,yes,1956,2016";
    check(
        &format!("people,do,write,,on,top|of,it,,,,all|{wide}|,,and,below,,"),
        wide,
    );
}

#[test]
fn notes_of_several_cells_go() {
    let table = "Town,Men,Women,All|Aby,1,2,3|Bod,3,4,7";
    for notes in [
        "1,Without the islands in the north.,,|2,Estimated.,,",
        "Sources:,1990-2007,The office,|,1960-1989,Our own count,",
        ",,,|Prepared by,Kim,,",
    ] {
        check(&format!("People,,,|{table}|{notes}"), table);
    }
    check(
        "Title,|,People|Aby,1999|Bod,5|Source:,Town hall",
        ",People|Aby,1999|Bod,5",
    );
}

#[test]
fn a_smaller_table_above_or_below_is_no_title_and_no_note() {
    let wide = "Item,a,b,c,d|x,1,2,3,4|y,1,2,3,6";
    let figures = "Town,Sales,,,|Aby,10,,,|Bod,20,,,";
    let words = "Code,Meaning,,,|A,active and in good standing with the office,,,|B,blocked,,,";
    for sheet in [
        format!("{figures}|,,,,|{wide}"),
        format!("{wide}|,,,,|{words}"),
    ] {
        super::refuses(&super::lines(&sheet), "tidy", &["2 tables", "--table"]);
    }
}
