//! Any bytes as a web page.
#![no_main]

mod table_file;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    table_file::check(&[b"<html><body>", bytes].concat());
});
