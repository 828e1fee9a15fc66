//! `solve` and `ball`, on the official examples of the two Programmers puzzles.

use crate::examples::checkout;
use crate::scratch::Scratch;

#[test]
fn solve_gives_the_official_answers() {
    let scratch = checkout();
    for (name, answers) in [
        ("sessions/puzzle-1.txt", "[\"EMPTY\",\"group\"]\n"),
        ("sessions/puzzle-2.txt", "[\"d\",\"EMPTY\"]\n"),
    ] {
        let json = serde_json::to_string(&scratch.text(name).lines().collect::<Vec<_>>()).unwrap();
        scratch.write("in.json", format!("\u{feff}{json}"));
        assert_eq!(scratch.ok(&["solve"], json), answers);
        assert_eq!(scratch.ok(&["solve", "in.json"], ""), answers);
    }
}

#[test]
fn solve_names_a_bad_command_and_touches_no_file() {
    let scratch = Scratch::new();
    scratch.refuses(
        &["solve"],
        r#"["PRINT 1 1", "PRINT 51 1"]"#,
        &["command 2", "row 51"],
    );
    scratch.refuses(&["solve"], r#"["save x"]"#, &["only edits and PRINT"]);
    scratch.refuses(&["solve"], "PRINT 1 1", &["JSON array"]);
    assert!(scratch.files("sessions").is_empty());
}

#[test]
fn ball_gives_the_official_answers_however_it_is_typed() {
    let scratch = Scratch::new();
    for (args, answer) in [
        (&["[1, 2, 3, 4]", "2"][..], "3\n"),
        (&["1,2,3,4,5,6", "5"], "3\n"),
        (&["1", "2", "3", "3"], "2\n"),
        (&["-1,-2,-3", "18446744073709551615"], "-2\n"),
        (
            &["1,2,3", "2", "--trace"],
            "throw 1: 1 -> 3\nthrow 2: 3 -> 2\n3\n",
        ),
    ] {
        assert_eq!(scratch.ok(&[&["ball"], args].concat(), ""), answer);
        assert_eq!(scratch.ok(&[], format!("ball {}", args.join(" "))), answer);
    }
    assert_eq!(scratch.files("."), ["sessions"]);
    assert!(scratch.files("sessions").is_empty());
}

#[test]
fn ball_refuses_nonsense() {
    let scratch = Scratch::new();
    for (players, k, cause) in [
        ("1,2", "0", "from 1"),
        ("[]", "1", "one player"),
        ("1,x", "1", "`x`"),
        ("1", "18446744073709551616", "2^64"),
    ] {
        scratch.refuses(&["ball", players, k], "", &[cause]);
    }
}
