//! Every command that a message offers can be typed as it stands.

use std::fs;
use std::path::Path;

use regex::Regex;

use super::{lookup, parse, signatures};
use crate::table::Pool;

/// The commands in backticks that have arguments, and no capital word that stands for one.
fn commands_in(text: &str) -> impl Iterator<Item = &str> {
    const PLACEHOLDERS: [&str; 6] = ["NAME", "STEP", "PATH", "SESSION", "...", "…"];
    text.split('`').skip(1).step_by(2).filter(|quoted| {
        let name = quoted.split_once(' ').map(|(name, _)| name);
        name.and_then(lookup).is_some() && !PLACEHOLDERS.iter().any(|it| quoted.contains(it))
    })
}

fn failing<'a>(commands: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let pool = Pool::default();
    commands
        .filter(|line| parse(line, &pool).is_err())
        .collect()
}

#[test]
fn the_hint_for_any_slip_has_only_commands_that_parse() {
    let words = [
        "", "1", "0", "A1", "B", "2:3", "A1:B2", "[Qty]", "x", "EMPTY", "ROW", "\"a b\"",
    ];
    let habits = ["clear", "del", "filter", "open", "B2", "=", "sheet"];
    let mut offered = 0;
    for name in signatures().map(|it| it.name).chain(habits) {
        for pair in words.iter().flat_map(|a| words.map(|b| format!("{a} {b}"))) {
            for line in ["", " 1", " x"].map(|last| format!("{name} {pair}{last}")) {
                let Err(error) = parse(&line, &Pool::default()) else {
                    continue;
                };
                let hint = error.hint().unwrap_or_default();
                offered += commands_in(hint).count();
                assert!(failing(commands_in(hint)).is_empty(), "{line}: {hint}");
            }
        }
    }
    assert!(offered > 500, "only {offered} commands were offered");
}

/// It reads the source as text, so it covers the messages that no test brings about.
#[test]
fn each_command_that_a_message_spells_out_parses() {
    let mut messages = Vec::new();
    collect_strings(Path::new("src"), &mut messages);
    let commands = messages.iter().flat_map(|message| commands_in(message));
    let fixed: Vec<&str> = commands.filter(|line| !line.contains('{')).collect();
    assert!(fixed.len() > 50, "only {} were found", fixed.len());
    assert_eq!(failing(fixed.into_iter()), [""; 0]);
}

/// The string literals of the code in `folder`, without its comments and tests.
fn collect_strings(folder: &Path, strings: &mut Vec<String>) {
    let token = Regex::new(r##"(?s)//[^\n]*|'\\?"'|r#".*?"#|"((?:[^"\\]|\\.)*)""##).unwrap();
    let continued = Regex::new(r"\\\r?\n\s*").unwrap();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            collect_strings(&path, strings);
        } else if path.extension().is_some_and(|it| it == "rs")
            && !path.to_string_lossy().ends_with("tests.rs")
        {
            let source = fs::read_to_string(&path).unwrap();
            let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
            for literal in token.captures_iter(code).filter_map(|found| found.get(1)) {
                let text = continued.replace_all(literal.as_str(), "");
                strings.push(text.replace("\\\"", "\"").replace("\\\\", "\\"));
            }
        }
    }
}
