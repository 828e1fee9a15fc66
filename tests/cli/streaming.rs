//! Answers of any length leave as they are made, and never before the log has their event.

use std::io::Read;

use crate::scratch::Scratch;

#[test]
fn an_answer_far_larger_than_memory_starts_at_once_and_after_its_event_is_on_disk() {
    // 50 million cells of 30 kB each.
    let fill = format!("SET A1:AX1000000 {}", "x".repeat(30_000));
    for query in ["find x", "export -"] {
        let scratch = Scratch::new();
        let options = ["--size", "1000000x50", "--log", "s.cellog"];
        let mut child = scratch.start(&[&options[..], &["-c", &fill, "-c", query]].concat());
        let mut output = child.stdout.take().unwrap();
        output.read_exact(&mut [0]).unwrap();
        scratch.write("copy.cellog", scratch.read("s.cellog"));
        assert!(scratch.ok(&["copy.cellog"], "log 2").contains(query));

        output.read_exact(&mut vec![0; 5_000_000]).unwrap();
        drop(output);
        assert!(child.wait().unwrap().success(), "{query}");
    }
}

#[test]
fn long_and_short_answers_come_whole_and_in_order() {
    let value = "x".repeat(1000);
    let script = format!("SET A1:B2000 {value}\nPRINT C1\nfind x\nPRINT C1");
    let output = Scratch::new().ok(&["--size", "2000x3"], script);
    let firsts: Vec<&str> = output
        .lines()
        .flat_map(|line| line.split(' ').next())
        .collect();
    let cells = (1..=2000).flat_map(|row| [format!("A{row}"), format!("B{row}")]);
    let wanted: Vec<String> = ["EMPTY".into()]
        .into_iter()
        .chain(cells)
        .chain(["EMPTY".into()])
        .collect();
    assert_eq!(firsts, wanted);
}

#[test]
fn a_script_with_lone_carriage_returns_may_be_longer_than_a_line() {
    let script = format!("# {}\r", "x".repeat(1000)).repeat(3000) + "SET A1 end\rPRINT A1\r";
    assert_eq!(Scratch::new().ok(&[], script), "end\n");
}

#[test]
fn merges_lists_each_group_once_however_far_it_reaches() {
    let script = "MERGE A1:A1000000\nMERGE B5 C900000\nMERGE B800000:C800000\nmerges\nmerges C:C";
    let listed = Scratch::new().ok(&["--size", "1000000x3"], script);
    let places: Vec<&str> = listed
        .lines()
        .map(|line| line.trim_end_matches("EMPTY").trim())
        .collect();
    let (far, late) = ("B5 + C900000", "B800000:C800000");
    assert_eq!(places, ["A1:A1000000", far, late, far, late]);
}
