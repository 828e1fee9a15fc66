//! Knowing a workbook that cellog exported, and that no program has saved since.

use std::fs::File;
use std::io::{BufReader, Read};

use zip::ZipArchive;

use super::{DECLARATION, SHEET, STYLES, TEXTS, fixed_parts};

/// In the flags of a zip entry, the bit that says that its sizes follow its data.
const STREAMED: u8 = 1 << 3;
/// An export's `workbook.xml` has fewer bytes than this.
const LONGEST_WORKBOOK: u64 = 1 << 12;

/// A spreadsheet program saves parts of its own, and in its own words. A script that changes one
/// part keeps the others, but writes its archive to a file and not as a stream.
pub(in crate::formats::export) fn is_own_export(mut file: File) -> bool {
    let mut start = [0; 7];
    if file.read_exact(&mut start).is_err() || start[6] & STREAMED == 0 {
        return false;
    }
    let Ok(mut archive) = ZipArchive::new(BufReader::new(file)) else {
        return false;
    };
    let mut workbook = String::new();
    if let Ok(part) = archive.by_name("xl/workbook.xml") {
        // A part that cannot be read fails the comparison below.
        let _ = part.take(LONGEST_WORKBOOK).read_to_string(&mut workbook);
    }
    let filter = workbook.split_once("Sheet1!");
    let fixed = fixed_parts(filter.and_then(|(_, rest)| rest.split('<').next()));
    let has_part = |(name, xml): &(&str, String)| {
        let checksum = crc32fast::hash(format!("{DECLARATION}{xml}").as_bytes());
        let part = archive.by_name(name);
        part.is_ok_and(|part| part.crc32() == checksum)
    };
    fixed.iter().all(has_part) && archive.len() == fixed.len() + [SHEET, STYLES, TEXTS].len()
}
