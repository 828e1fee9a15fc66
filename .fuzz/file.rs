//! Any bytes as a table file: delimited text, JSON, Excel 2003 XML, flat ods, or the records of an xls.
#![no_main]

mod table_file;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| table_file::check(bytes));
