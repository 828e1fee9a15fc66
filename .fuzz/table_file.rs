//! What must hold for any file: it is read or refused, and what was read survives an export.

const MOST_CELLS: u64 = 10_000;

pub fn check(bytes: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    std::fs::write(path("file"), bytes).unwrap();
    let mut session = cellog::Session::new();
    if session.run(&format!("import {}", path("file"))).is_err() {
        return;
    }
    let table = session.snapshot().unwrap();
    let (rows, cols) = table.used();
    if rows == 0 || u64::from(rows) * u64::from(cols) > MOST_CELLS {
        return;
    }
    let json = path("again.json");
    session
        .run(&format!("export {json}\nimport {json}"))
        .unwrap();
    let again = session.snapshot().unwrap();
    assert_eq!(again.merges(), table.merges());
    for row in 1..=rows {
        for col in 1..=cols {
            assert_eq!(again.get(row, col), table.get(row, col));
        }
    }
}
