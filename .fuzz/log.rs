//! Any bytes as a session file, and as the records of a frame whose checksums are good.
#![no_main]

fn framed(payload: &[u8]) -> Vec<u8> {
    let header = b"\x89cellog\n\x02\0\0\0";
    let (header_check, length) = (
        crc32fast::hash(header),
        (payload.len() as u64).to_le_bytes(),
    );
    let mut check = crc32fast::Hasher::new_with_initial(header_check);
    check.update(payload);
    let [header_check, length_check, check] =
        [header_check, crc32fast::hash(&length), check.finalize()].map(u32::to_le_bytes);
    [
        header,
        &header_check[..],
        &length,
        &length_check,
        payload,
        &check,
    ]
    .concat()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(
        &file,
        if bytes.starts_with(b"\x89") {
            bytes.to_vec()
        } else {
            framed(bytes)
        },
    )
    .unwrap();
    let Ok(mut session) = cellog::Session::open(&file) else {
        return;
    };
    for line in [
        "show A1:C3",
        "history --tree",
        "log",
        "blame A1",
        "recipe",
        "revert 1 --dry-run",
        "undo",
        "goto 2",
        "redo",
    ] {
        let _ = session.run(line);
    }
});
