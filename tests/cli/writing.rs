//! What an export or a save must not replace, show or open to others.

use std::io::{Cursor, Read, Write};

use rust_xlsxwriter::{Format, Workbook};

use crate::scratch::Scratch;

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

fn with_files() -> Scratch {
    let scratch = Scratch::new();
    for name in ["a", "b", "c"] {
        scratch.write(&format!("{name}.csv"), format!("k,v\n{name},1\n"));
    }
    scratch
}

/// Column C and row 3 are hidden, A4 is struck out, and the format of B4 and of A5 hides them.
fn secrets() -> Vec<u8> {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    sheet.write_row(0, 0, ["Name", "Jan", "Pay"]).unwrap();
    for (row, name) in (1..).zip(["ann", "bo", "cy", "di"]) {
        sheet.write(row, 0, name).unwrap();
        sheet.write_row(row, 1, [row * 10, row * 1000]).unwrap();
    }
    let (struck, blank) = (
        Format::new().set_font_strikethrough(),
        Format::new().set_num_format(";;;"),
    );
    sheet.write_with_format(3, 0, "cy", &struck).unwrap();
    sheet.write_with_format(3, 1, 30, &blank).unwrap();
    sheet.write_with_format(4, 0, "di", &blank).unwrap();
    sheet.set_column_hidden(2).unwrap();
    sheet.set_row_hidden(2).unwrap();
    book.save_to_buffer().unwrap()
}

/// What a spreadsheet shows of the workbook, as CSV, with `~` after a first cell that is struck out.
fn in_sight(scratch: &Scratch, book: &str) -> String {
    let script =
        "COMPUTE [Name] = [Name] & \"~\" WHERE A IS STRUCK\nDELETE ROWS HIDDEN\nDELETE COLS HIDDEN";
    scratch.ok(&[book, "-o", "seen.html"], script);
    let page = scratch.text("seen.html");
    assert!(!page.contains("<tr hidden") && !page.contains("<td hidden"));
    scratch.ok(&["seen.html", "-o", "-"], "")
}

#[test]
fn a_workbook_is_replaced_only_if_it_is_an_export_that_nobody_has_saved() {
    let scratch = with_files();
    for _ in 0..2 {
        scratch.ok(&words("a.csv -o own.xlsx"), "");
        scratch.ok(&words("a.csv b.csv -o own.xlsx"), "");
    }
    let mut own = zip::ZipArchive::new(Cursor::new(scratch.read("own.xlsx"))).unwrap();
    let mut resaved = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..own.len() {
        let (mut part, mut bytes) = (own.by_index(index).unwrap(), Vec::new());
        part.read_to_end(&mut bytes).unwrap();
        let options = zip::write::SimpleFileOptions::default();
        resaved.start_file(part.name().unwrap(), options).unwrap();
        resaved.write_all(&bytes).unwrap();
    }
    let page = b"<table><tr><td>1</table>".to_vec();
    for old in [secrets(), resaved.finish().unwrap().into_inner(), page] {
        scratch.write("other.xlsx", &old);
        for inputs in ["a.csv", "a.csv b.csv"] {
            let line = format!("{inputs} -o other.xlsx");
            scratch.refuses(&words(&line), "", &["workbook", "--force"]);
        }
        assert_eq!(scratch.read("other.xlsx"), old);
        scratch.ok(&words("a.csv -o other.xlsx --force"), "");
    }
    scratch.write("book.csv", secrets());
    scratch.refuses(&words("a.csv -o book.csv"), "", &["workbook"]);
}

#[test]
fn the_files_that_like_and_lookup_read_are_spared() {
    let scratch = with_files();
    scratch.ok(&["a.csv"], "save s");
    for inputs in ["b.csv", "b.csv c.csv"] {
        let line = format!("{inputs} --like s -o a.csv");
        scratch.refuses(&words(&line), "", &["--like imported", "--force"]);
    }
    scratch.write("codes.csv", "k,name\na,Ann\n");
    scratch.ok(&["a.csv"], "LOOKUP [k] codes.csv\nsave looked");
    scratch.refuses(&words("looked -o codes.csv"), "", &["--force"]);
    assert_eq!(scratch.text("a.csv"), "k,v\na,1\n");
}

#[test]
fn a_forgotten_output_does_not_cost_the_first_input() {
    let scratch = with_files();
    for line in ["-o a.csv b.csv c.csv", "-o a.csv b.csv"] {
        scratch.refuses(&words(line), "", &["a.csv", "after the inputs"]);
    }
    assert_eq!(scratch.text("a.csv"), "k,v\na,1\n");
    for line in [
        "-o new.csv b.csv",
        "-o o.tsv b.csv",
        "-o o.tsv b.csv",
        "b.csv -o new.csv",
        "-o a.csv b.csv --force",
    ] {
        scratch.ok(&words(line), "");
    }
}

#[test]
fn nothing_is_stacked_twice_even_by_force() {
    let scratch = with_files();
    std::fs::hard_link(scratch.path("a.csv"), scratch.path("link.csv")).unwrap();
    scratch.write("book.xlsx", secrets());
    scratch.ok(&["a.csv"], "save s");
    for (inputs, why) in [
        ("a.csv b.csv a.csv -o all.csv", "given twice"),
        ("a.csv ./a.csv -o -", "same file"),
        ("s sessions/s.cellog -o -", "same file"),
        ("book.xlsx --sheets 1,Sheet1 -o -", "sheet 1 twice"),
        ("a.csv b.csv -o ./b.csv", "one of the inputs"),
        #[cfg(unix)]
        ("a.csv link.csv -o -", "same file"),
    ] {
        scratch.refuses(&words(&format!("{inputs} --force")), "", &[why]);
    }
    assert_eq!(scratch.text("b.csv"), "k,v\nb,1\n");
}

#[test]
fn a_header_under_a_title_is_not_stacked_as_data() {
    let scratch = Scratch::new();
    scratch.write("a.csv", "Sales,\n\nItem,Qty\ntea,3\n");
    scratch.write("b.csv", "Sales,\nQty,Item\n4,rice\n");
    let line = "a.csv b.csv -o -";
    scratch.refuses(&words(line), "", &["b.csv: row 2", "-c tidy"]);
    let accepted = scratch.run(&words(&format!("{line} --accept")), "");
    assert!(accepted.stdout.ends_with("4,rice\n") && accepted.stderr.contains("by --accept"));

    scratch.write("a.csv", ",k\n0,tea\n");
    scratch.write("b.csv", ",k\n0,tea\n");
    assert_eq!(scratch.ok(&words(line), ""), ",k\n0,tea\n0,tea\n");
}

#[test]
fn what_a_workbook_concealed_stays_so_in_xlsx_and_html() {
    let scratch = Scratch::new();
    scratch.write("in.xlsx", secrets());
    let script = "INSERT COL B\nSET B1 x\nSORT [Jan] DESC\nexport out.xlsx\nexport out.html";
    scratch.ok(&["in.xlsx"], script);
    assert_eq!(
        in_sight(&scratch, "out.xlsx"),
        "Name,x,Jan\n,,40\ncy~,,\nann,,10\n"
    );
    assert_eq!(
        scratch.ok(&["out.xlsx"], "PRINT D4\nPRINT C3"),
        "2000\n30\n"
    );
    let page = scratch.text("out.html");
    for markup in [
        "<td hidden>Pay</td>",
        "<tr hidden><td>bo",
        "<td><s>cy</s>",
        "<span hidden>30</span>",
        "<span hidden>di</span>",
    ] {
        assert!(page.contains(markup), "{markup} in {page}");
    }
}

#[test]
fn a_merge_in_a_page_spans_only_the_lines_that_show() {
    let scratch = Scratch::new();
    scratch.write("in.xlsx", secrets());
    scratch.ok(&words("in.xlsx -o out.html"), "MERGE B1:D1\nMERGE A2:A4");
    let page = scratch.text("out.html");
    assert!(page.contains("<td colspan=\"2\">Jan"), "{page}");
    assert!(!page.contains("rowspan=") && page.matches("ann").count() == 3);
}

#[test]
fn a_reshaping_or_a_stack_brings_nothing_hidden_to_light() {
    let scratch = Scratch::new();
    scratch.write("in.xlsx", secrets());
    scratch.write("twin.xlsx", secrets());
    for (script, seen) in [
        (
            "UNPIVOT B: AS m v",
            "Name,m,v\nann,Jan,10\ncy~,Jan,\n,Jan,40\n",
        ),
        ("SPLIT [Pay] 0 p q", "Name,Jan\nann,10\ncy~,\n,40\n"),
        ("EXPLODE [Name] o", "Name,Jan\nann,10\ncy~,\n,40\n"),
        (
            "UNPIVOT B: AS m v\nDELETE ROW 5:\nTRANSPOSE",
            "Name,ann\nm,Jan\nv,10\n",
        ),
    ] {
        scratch.ok(&words("in.xlsx -o out.xlsx"), script);
        assert_eq!(in_sight(&scratch, "out.xlsx"), seen, "{script}");
    }
    scratch.ok(&words("in.xlsx twin.xlsx -o out.xlsx"), "");
    let rows = "ann,10\ncy~,\n,40\n";
    assert_eq!(
        in_sight(&scratch, "out.xlsx"),
        format!("Name,Jan\n{rows}{rows}")
    );
}

#[test]
fn a_sign_with_no_letter_after_it_gets_no_apostrophe() {
    let script = "PUT A1 +82-10-1234-5678 \"+1 (555) 010\" -1e5 +SUM(B1) -日本\nexport -";
    assert_eq!(
        Scratch::new().ok(&[], script),
        "+82-10-1234-5678,+1 (555) 010,-1e5,'+SUM(B1),'-日本\n"
    );
}

#[test]
fn a_table_whose_like_has_stopped_is_written_only_if_the_export_itself_accepts() {
    let scratch = with_files();
    scratch.ok(&["a.csv"], "SORT [v]\nsave s");
    scratch.write("next.csv", "k,other\nx,2\n");
    scratch.refuses(&words("next.csv --like s --log stop.cellog"), "", &[]);
    for line in ["-o -", "-o out.csv --accept", "s --union -o -"] {
        let line = format!("stop.cellog {line}");
        scratch.refuses(&words(&line), "", &["not finished", "`resume`"]);
    }
    let ran = scratch.run(&["stop.cellog"], "export - --accept");
    assert!(ran.stdout.starts_with("k,other") && ran.stderr.contains("not finished"));
}

#[cfg(unix)]
mod on_unix {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::PermissionsExt;

    use super::*;
    use crate::scratch::BINARY;
    use crate::terminal::Terminal;

    fn mode(scratch: &Scratch, name: &str) -> u32 {
        fs::metadata(scratch.path(name))
            .unwrap()
            .permissions()
            .mode()
            & 0o777
    }

    fn set_mode(scratch: &Scratch, name: &str, mode: u32) {
        fs::set_permissions(scratch.path(name), Permissions::from_mode(mode)).unwrap();
    }

    fn shell(scratch: &Scratch, line: &str) {
        let mut command = scratch.command("sh");
        let ran = command.args(["-c", &format!("umask 022; {line}")]).output();
        assert!(ran.unwrap().status.success(), "{line}");
    }

    /// With a running clock, since a file is known by its time.
    fn prompt(scratch: &Scratch, arg: &str) -> Terminal {
        let mut command = scratch.command(BINARY);
        command.arg(arg).env_remove("CELLOG_CLOCK");
        let mut terminal = Terminal::new(command);
        terminal.expect("]> ");
        terminal
    }

    fn types(terminal: &mut Terminal, line: &str, answer: &str) {
        terminal.press(&format!("{line}\r"));
        terminal.expect(answer);
        terminal.expect("]> ");
    }

    #[test]
    fn the_prompt_replaces_only_what_the_session_wrote() {
        let scratch = with_files();
        let mut terminal = prompt(&scratch, "a.csv");
        types(&mut terminal, "export b.csv", "--force");
        for name in ["out.csv", "./out.csv", "edited.csv"] {
            types(&mut terminal, &format!("export {name}"), "wrote");
        }
        scratch.write("edited.csv", "by hand\n");
        types(&mut terminal, "export edited.csv", "has changed");
        types(&mut terminal, "save s", "saved");
        terminal.press("quit\r");
        terminal.finish();

        scratch.write("edited.csv", "by hand, later\n");
        let later = std::time::SystemTime::now() + std::time::Duration::from_secs(1);
        let edited = fs::File::options()
            .append(true)
            .open(scratch.path("edited.csv"));
        edited.unwrap().set_modified(later).unwrap();
        let mut terminal = prompt(&scratch, "s");
        types(&mut terminal, "export out.csv", "wrote");
        types(&mut terminal, "export edited.csv", "--force");
        assert_eq!(scratch.text("b.csv"), "k,v\nb,1\n");
    }

    #[test]
    fn a_session_is_no_more_readable_than_any_file_whose_cells_it_holds() {
        let scratch = with_files();
        for (name, mode) in [("a.csv", 0o644), ("b.csv", 0o640), ("c.csv", 0o600)] {
            set_mode(&scratch, name, mode);
        }
        scratch.write("codes.csv", "k,name\na,Ann\n");
        set_mode(&scratch, "codes.csv", 0o600);
        for (line, wanted) in [
            ("a.csv -c 'save open.cellog'", 0o644),
            ("b.csv -c 'save group.cellog'", 0o640),
            ("c.csv -c undo -c 'save closed.cellog'", 0o600),
            ("- < c.csv -c 'save piped.cellog'", 0o600),
            ("closed.cellog -c 'save copy.cellog'", 0o600),
            ("c.csv --log kept.cellog", 0o600),
            ("a.csv --log shared.cellog", 0o644),
            ("repair closed.cellog mended.cellog", 0o600),
            (
                "open.cellog -c 'LOOKUP [k] codes.csv' -c 'save looked.cellog'",
                0o600,
            ),
            (
                "open.cellog -c 'pull looked.cellog' -c 'save open.cellog'",
                0o600,
            ),
        ] {
            shell(&scratch, &format!("cellog {line}"));
            let name = line.rsplit(' ').next().unwrap().trim_end_matches('\'');
            assert_eq!(mode(&scratch, name), wanted, "{line}");
        }
        set_mode(&scratch, "closed.cellog", 0o664);
        shell(&scratch, "cellog closed.cellog -c 'SET A1 x' -c save");
        assert_eq!(mode(&scratch, "closed.cellog"), 0o664);
    }

    #[test]
    fn a_working_log_is_private_and_what_is_saved_from_it_need_not_be() {
        let scratch = with_files();
        set_mode(&scratch, "a.csv", 0o644);
        let mut terminal = prompt(&scratch, "a.csv");
        types(&mut terminal, "SET A1 x", "step 2");
        terminal.press("quit\r");
        terminal.finish();
        let log = format!("sessions/{}", scratch.files("sessions")[0]);
        assert_eq!(mode(&scratch, &log), 0o600);
        assert_eq!(mode(&scratch, "data/cellog/history.txt"), 0o600);
        shell(&scratch, "cellog --continue -c 'save s'");
        assert_eq!(mode(&scratch, "sessions/s.cellog"), 0o644);
    }
}
