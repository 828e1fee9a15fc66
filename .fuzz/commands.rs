//! Any text as commands, except those that touch files. Whatever was accepted must open again.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut session = cellog::Session::new();
    for line in text.lines() {
        let lower = line.to_lowercase();
        if ![
            "import", "export", "save", "load", "source", "recipe", "pull",
        ]
        .iter()
        .any(|name| lower.contains(name))
        {
            let _ = session.run(line);
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fuzz.cellog");
    session.save(&path).unwrap();
    let mut again = cellog::Session::open(&path).unwrap();
    for query in ["history --tree", "show A1:F9", "recipe"] {
        assert_eq!(session.run(query).ok(), again.run(query).ok());
    }
});
