//! Decrypting a workbook that was encrypted with Excel's built-in password. See [MS-OFFCRYPTO].
//!
//! Excel does that to a workbook whose structure is protected, and every spreadsheet program opens
//! it without asking. A workbook with a password of its own is refused.

use rc4::{KeyInit, Rc4, StreamCipher};
use sha1::{Digest, Sha1};

use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::formats::import::binary::Fields;
use crate::formats::import::decrypt::{PASSWORD, password_bytes};
use crate::formats::import::workbook::protected;

/// The key and the check that the oldest cipher derives from that password.
const XOR_KEY_AND_CHECK: [u8; 4] = [0x59, 0xb3, 0x0a, 0x9a];
/// RC4 gets a new key for each block of this many bytes of the stream.
const BLOCK: usize = 1024;

/// These records are never encrypted: the beginning of a part, the password, and marks of sharing.
const PLAIN_RECORDS: [u16; 7] = [0x0809, 0x002f, 0x0194, 0x0195, 0x00e1, 0x0196, 0x0138];
/// Nor are the first four bytes of this one, which say where a sheet starts.
const SHEET: u16 = 0x0085;

pub(super) enum Cipher {
    Xor([u8; 16]),
    /// RC4, with keys that are MD5 hashes of this secret.
    Rc4Md5([u8; 5]),
    /// RC4, with keys of so many bytes from SHA-1 hashes of this secret.
    Rc4Sha1([u8; 20], usize),
}

impl Cipher {
    /// From the fields of the password record. Fails unless the built-in password fits them.
    pub(super) fn of(fields: Fields) -> Result<Cipher> {
        let cipher = match fields.0 {
            [0, 0, key @ ..] if *key == XOR_KEY_AND_CHECK => Some(Cipher::xor()),
            key if *key == XOR_KEY_AND_CHECK => Some(Cipher::xor()),
            [1, 0, 1, 0, 1, 0, rest @ ..] => Cipher::with_md5(rest),
            [1, 0, 2..=4, 0, 2, 0, rest @ ..] => Cipher::with_sha1(Fields(rest)),
            _ => None,
        };
        cipher.ok_or_else(protected)
    }

    fn xor() -> Cipher {
        let mut key = [0xbb; 16];
        key[..PASSWORD.len()].copy_from_slice(PASSWORD.as_bytes());
        for (index, byte) in key.iter_mut().enumerate() {
            *byte = (*byte ^ XOR_KEY_AND_CHECK[index % 2]).rotate_left(2);
        }
        Cipher::Xor(key)
    }

    /// The fields are a salt, and then 16 bytes and their hash, both encrypted.
    fn with_md5(fields: &[u8]) -> Option<Cipher> {
        let (salt, check) = fields.get(..48)?.split_at(16);
        let seed = [&md5::compute(password_bytes())[..5], salt].concat();
        let cipher = Cipher::Rc4Md5(*md5::compute(seed.repeat(16)).first_chunk()?);
        let check = cipher.decrypted_check(check.to_vec());
        (md5::compute(&check[..16])[..] == check[16..]).then_some(cipher)
    }

    /// The fields are flags, a header with its length, and then much the same as for MD5.
    fn with_sha1(mut fields: Fields) -> Option<Cipher> {
        let (_flags, length) = (fields.u32().ok()?, fields.u32().ok()?);
        let key_bits = Fields(fields.bytes(length as usize).ok()?).number_at(16, 4);
        let rest = fields.bytes(60).ok()?;
        let secret = sha1(&[&rest[4..20], &password_bytes()].concat());
        let cipher = Cipher::Rc4Sha1(secret, (key_bits as usize / 8).clamp(5, 16));
        let check = cipher.decrypted_check([&rest[20..36], &rest[40..]].concat());
        (sha1(&check[..16])[..] == check[16..]).then_some(cipher)
    }

    fn decrypted_check(&self, mut check: Vec<u8>) -> Vec<u8> {
        for (byte, mask) in check.iter_mut().zip(self.masks(0)) {
            *byte ^= mask;
        }
        check
    }

    /// Decrypts the fields of the records from the offset `start` on. Their kinds and lengths are plain.
    pub(super) fn decrypt(
        &self,
        stream: &mut [u8],
        start: usize,
        progress: &Progress,
    ) -> Result<()> {
        let (mut at, mut block, mut masks) = (start, 0, self.masks(0));
        while let Some(head) = stream.get(at..at + 4).map(Fields) {
            progress.check()?;
            let (kind, length) = (head.number_at(0, 2) as u16, head.number_at(2, 2) as usize);
            let end = stream.len().min(at + 4 + length);
            let first = match kind {
                _ if PLAIN_RECORDS.contains(&kind) => end,
                SHEET => end.min(at + 8),
                _ => at + 4,
            };
            for (offset, byte) in (first..).zip(&mut stream[first..end]) {
                if let Cipher::Xor(key) = self {
                    *byte = byte.rotate_left(3) ^ key[(offset + length) % key.len()];
                    continue;
                }
                if offset / BLOCK != block {
                    block = offset / BLOCK;
                    masks = self.masks(block as u32);
                }
                *byte ^= masks[offset % BLOCK];
            }
            at = end;
        }
        Ok(())
    }

    /// What RC4 combines with the bytes of one block.
    fn masks(&self, block: u32) -> [u8; BLOCK] {
        let seed = |secret: &[u8]| [secret, &block.to_le_bytes()].concat();
        let key = match self {
            Cipher::Xor(_) => return [0; BLOCK],
            Cipher::Rc4Md5(secret) => md5::compute(seed(secret)).to_vec(),
            // A key of 40 bits is filled up to 128 with zeros.
            Cipher::Rc4Sha1(secret, 5) => [&sha1(&seed(secret))[..5], &[0; 11]].concat(),
            Cipher::Rc4Sha1(secret, length) => sha1(&seed(secret))[..*length].to_vec(),
        };
        let mut masks = [0; BLOCK];
        if let Ok(mut rc4) = Rc4::new_from_slice(&key) {
            rc4.apply_keystream(&mut masks);
        }
        masks
    }
}

fn sha1(bytes: &[u8]) -> [u8; 20] {
    Sha1::digest(bytes).into()
}
