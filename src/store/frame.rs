//! The outer layer of a session file: a header, then checksummed frames. See `docs/internals/format.md`.

use super::error::{Damage, ReadError};

const MAGIC: &[u8; 8] = b"\x89cellog\n";
/// The format that new sessions have.
pub(super) const VERSION: u32 = 2;
pub(super) const CRC: usize = 4;
pub(super) const HEADER: usize = MAGIC.len() + 4 + CRC;
/// A frame starts with its payload's length and that length's own checksum. Without the latter, a
/// damaged length could pass for a cut-off tail.
pub(super) const FRAME_HEAD: usize = 8 + CRC;

pub(super) fn header(version: u32) -> Vec<u8> {
    let mut header = [&MAGIC[..], &version.to_le_bytes()].concat();
    header.extend(crc32fast::hash(&header).to_le_bytes());
    header
}

/// The format of the file that starts with `bytes`, if it is one that can be read.
pub(super) fn check_header(bytes: &[u8]) -> Result<u32, ReadError> {
    if bytes.is_empty() {
        return Err(ReadError::Empty);
    }
    if !bytes.starts_with(MAGIC) && !MAGIC.starts_with(bytes) {
        return Err(ReadError::NotASession);
    }
    let Some(&[.., a, b, c, d, _, _, _, _]) = bytes.first_chunk::<HEADER>() else {
        return Err(ReadError::NoEvents);
    };
    match u32::from_le_bytes([a, b, c, d]) {
        version if !bytes.starts_with(&header(version)) || version == 0 => {
            Err(ReadError::DamagedHeader)
        }
        version @ ..=VERSION => Ok(version),
        newer => Err(ReadError::Newer(newer)),
    }
}

/// Starts a frame at the end of `bytes`.
pub(super) fn open(bytes: &mut Vec<u8>) {
    bytes.extend([0; FRAME_HEAD]);
}

/// Completes the frame that was opened at `start` and runs to the end of `bytes`.
pub(super) fn seal(bytes: &mut Vec<u8>, start: usize) {
    let length = ((bytes.len() - start - FRAME_HEAD) as u64).to_le_bytes();
    bytes[start..start + 8].copy_from_slice(&length);
    bytes[start + 8..start + FRAME_HEAD].copy_from_slice(&crc32fast::hash(&length).to_le_bytes());
    bytes.extend(checksum(bytes, start, &bytes[start + FRAME_HEAD..]));
}

/// Gives a header and whole frames another version. Only checksums change, so nothing moves.
pub(super) fn set_version(bytes: &mut [u8], version: u32) {
    bytes[..HEADER].copy_from_slice(&header(version));
    let mut start = HEADER;
    while let Some(&length) = bytes[start..].first_chunk() {
        let end = start + FRAME_HEAD + u64::from_le_bytes(length) as usize;
        let check = checksum(bytes, start, &bytes[start + FRAME_HEAD..end]);
        bytes[end..end + CRC].copy_from_slice(&check);
        start = end + CRC;
    }
}

/// A frame's checksum continues the one just before the frame, so a missing or repeated frame shows too.
fn checksum(bytes: &[u8], start: usize, payload: &[u8]) -> [u8; CRC] {
    let previous = bytes[..start].last_chunk().copied().unwrap_or_default();
    let mut hasher = crc32fast::Hasher::new_with_initial(u32::from_le_bytes(previous));
    hasher.update(payload);
    hasher.finalize().to_le_bytes()
}

pub(super) struct LogFrame<'a> {
    pub(super) payload: &'a [u8],
    /// The offset just past it.
    pub(super) end: usize,
}

/// The frame at `start`; `None` at the end of the file, or if only the beginning of a frame is there.
pub(super) fn read(bytes: &[u8], start: usize) -> Result<Option<LogFrame<'_>>, Damage> {
    let Some((length, rest)) = bytes[start..].split_first_chunk::<8>() else {
        return Ok(None);
    };
    let Some((length_check, rest)) = rest.split_first_chunk::<CRC>() else {
        return Ok(None);
    };
    if *length_check != crc32fast::hash(length).to_le_bytes() {
        // After a power cut, a file may have grown without its new bytes having arrived.
        return if bytes[start..].iter().all(|&byte| byte == 0) {
            Ok(None)
        } else {
            Err(Damage::Length)
        };
    }
    let length = usize::try_from(u64::from_le_bytes(*length)).unwrap_or(usize::MAX);
    let Some((payload, rest)) = rest.split_at_checked(length) else {
        return Ok(None);
    };
    match rest.first_chunk::<CRC>() {
        None => Ok(None),
        Some(check) if *check != checksum(bytes, start, payload) => Err(Damage::Checksum),
        Some(_) => Ok(Some(LogFrame {
            payload,
            end: start + FRAME_HEAD + length + CRC,
        })),
    }
}
