//! A compound file, which has the records of an xls workbook in it, or an encrypted archive.

use std::io::Read;

use super::decrypt;
use super::input::Bytes;
use super::workbook::{damaged, no_workbook};
use crate::base::error::Result;

pub(super) enum Inside {
    Records(Vec<u8>),
    Archive(Bytes),
}

pub(super) fn open(bytes: Bytes) -> Result<Inside> {
    // Some programs write the records with no compound file around them.
    if bytes.all().starts_with(&[0x09, 0x08]) {
        return Ok(Inside::Records(bytes.all().into()));
    }
    let (size, progress) = (bytes.all().len() as u64, bytes.progress().clone());
    let mut file = cfb::CompoundFile::open(bytes).map_err(damaged)?;
    let names = ["EncryptedPackage", "Workbook", "Book"];
    let name = names.into_iter().find(|name| file.is_stream(name));
    let mut read = |name: &str| -> Result<Vec<u8>> {
        let mut part = file.open_stream(name).map_err(damaged)?.take(size);
        let mut stream = Vec::new();
        part.read_to_end(&mut stream).map_err(damaged)?;
        Ok(stream)
    };
    match name.ok_or_else(no_workbook)? {
        name @ "EncryptedPackage" => {
            let info = read("EncryptionInfo").unwrap_or_default();
            let archive = decrypt::archive(&info, &read(name)?, &progress)?;
            Ok(Inside::Archive(Bytes::new(archive, &progress)))
        }
        name => read(name).map(Inside::Records),
    }
}
