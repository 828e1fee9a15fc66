//! Making a checked recipe of a small CSV, and running it on another.

use std::fs;

use cellog::Session;

/// A session that has imported a file with this name and text.
pub(crate) fn importing(name: &str, text: &str) -> Session {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, text).unwrap();
    let mut session = Session::new();
    session
        .run(&format!("import {:?}", path.display().to_string()))
        .unwrap();
    session
}

/// The checked recipe of a session that typed `commands` on the file `first`.
pub(crate) fn checked(first: &str, commands: &str) -> String {
    let mut session = importing("first.csv", first);
    session.run(commands).unwrap();
    session.run("recipe --checked").unwrap().output
}

/// The table that `script` makes of the file, or its refusal.
pub(crate) fn outcome(script: &str, file: &str) -> Result<String, String> {
    let mut session = importing("next.csv", file);
    match session.run(&format!("{script}\nexport -")) {
        Ok(reply) => Ok(reply.output.replace("\r\n", "\n")),
        Err(error) => Err(error.to_string()),
    }
}

#[track_caller]
pub(crate) fn gives(script: &str, file: &str, table: &str) {
    assert_eq!(outcome(script, file), Ok(table.into()), "{script}");
}

#[track_caller]
pub(crate) fn stops(script: &str, file: &str, words: &str) {
    let outcome = outcome(script, file);
    assert!(
        outcome.as_ref().is_err_and(|error| error.contains(words)),
        "{script}\n{outcome:?}"
    );
}
