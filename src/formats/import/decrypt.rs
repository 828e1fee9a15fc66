//! Decrypting an xlsx or xlsb file that was encrypted with Excel's built-in password.
//!
//! Excel does that to a workbook whose structure is protected, and opens it without asking. Such a
//! file is a compound file with the encrypted archive in it. Crates do the ciphers and the hashes;
//! here is how [MS-OFFCRYPTO] puts them together, in its "standard" and its "agile" way.

use aes::cipher::consts::U16;
use aes::cipher::{Array, BlockCipherDecrypt, BlockModeDecrypt, KeyInit, KeyIvInit};
use aes::{Aes128, Aes192, Aes256};
use base64::prelude::{BASE64_STANDARD, Engine};
use sha1::{Digest, Sha1};
use sha2::{Sha256, Sha384, Sha512};

use super::binary::Fields;
use super::workbook::protected;
use super::xml::{self, Next, Tag};
use crate::base::error::Result;
use crate::base::progress::Progress;

pub(super) const PASSWORD: &str = "VelvetSweatshop";
/// The most rounds of hashing that the format allows.
const MOST_ROUNDS: u32 = 10_000_000;
/// The agile way starts the cipher anew after so many bytes.
const SEGMENT: usize = 4096;
/// What is hashed with the password for the keys of a random check, of its hash, and of the real key.
const PURPOSES: [u64; 3] = [
    0xfea7_d276_3b4b_9e79,
    0xd7aa_0f6d_3061_344e,
    0x146e_0be7_abac_d0d6,
];

/// The archive, from the streams `EncryptionInfo` and `EncryptedPackage`.
pub(super) fn archive(info: &[u8], package: &[u8], progress: &Progress) -> Result<Vec<u8>> {
    let (size, encrypted) = package.split_first_chunk().ok_or_else(protected)?;
    let mut bytes = encrypted.to_vec();
    let decrypted = match info {
        [4, 0, 4, 0, _, _, _, _, xml @ ..] => agile(xml, &mut bytes, progress),
        [2..=4, 0, 2, 0, _, _, _, _, rest @ ..] => standard(Fields(rest), &mut bytes, progress),
        _ => None,
    };
    progress.check()?;
    decrypted.ok_or_else(protected)?;
    bytes.truncate(u64::from_le_bytes(*size).try_into().unwrap_or(usize::MAX));
    Ok(bytes)
}

pub(super) fn password_bytes() -> Vec<u8> {
    PASSWORD.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// Excel 2007's way. The fields are a header with its length, a salt, and a check with its hash.
fn standard(mut fields: Fields, bytes: &mut [u8], progress: &Progress) -> Option<()> {
    let length = fields.u32().ok()?;
    let key_bits = Fields(fields.bytes(length as usize).ok()?).number_at(16, 4);
    let rest = fields.bytes(72).ok()?;
    let secret = Hash::Sha1.stretched(&rest[4..20], 50_000, progress)?;
    let secret = fitted(Hash::Sha1.of(&[&secret, &[0; 4]]), 64, 0);
    let half =
        |pad: u8| Hash::Sha1.of(&[&secret.iter().map(|byte| byte ^ pad).collect::<Vec<u8>>()]);
    let key = [half(0x36), half(0x5c)].concat();
    let key = key.get(..key_bits as usize / 8)?;

    let mut check = [&rest[20..36], &rest[40..]].concat();
    aes(key, None, &mut check)?;
    (Hash::Sha1.of(&[&check[..16]]) == check[16..36]).then(|| aes(key, None, bytes))?
}

/// The way of Excel 2010 and later. Its XML describes the key of the data, and that of the password.
fn agile(info: &[u8], bytes: &mut [u8], progress: &Progress) -> Option<()> {
    let (mut data, mut password, mut secrets, mut rounds) = (None, None, None, None);
    let mut visitor = |tag: &Tag| {
        match tag.name() {
            "keyData" => data = Keying::of(tag),
            "encryptedKey" if tag.get("spinCount").is_some() => {
                let names = [
                    "encryptedVerifierHashInput",
                    "encryptedVerifierHashValue",
                    "encryptedKeyValue",
                ];
                secrets = Some(names.map(|name| decoded(tag, name).unwrap_or_default()));
                (password, rounds) = (Keying::of(tag), tag.number("spinCount"));
            }
            _ => {}
        }
        Next::Enter
    };
    xml::walk(info, None, &mut visitor).ok()?;
    let (data, password, mut secrets) = (data?, password?, secrets?);
    let stretched = password.hash.stretched(&password.salt, rounds?, progress)?;
    for (secret, purpose) in secrets.iter_mut().zip(PURPOSES) {
        let key = password.hash.of(&[&stretched, &purpose.to_be_bytes()]);
        aes(
            &fitted(key, password.key_length, 0x36),
            Some(&password.salt),
            secret,
        )?;
    }
    let [check, hash_of_check, key] = secrets;
    if !hash_of_check.starts_with(&password.hash.of(&[check.get(..password.salt.len())?])) {
        return None;
    }
    for (segment, index) in bytes.chunks_mut(SEGMENT).zip(0u32..) {
        progress.check().ok()?;
        let start = data.hash.of(&[&data.salt, &index.to_le_bytes()]);
        aes(key.get(..data.key_length)?, Some(&start), segment)?;
    }
    Some(())
}

struct Keying {
    hash: Hash,
    salt: Vec<u8>,
    key_length: usize,
}

impl Keying {
    fn of(tag: &Tag) -> Option<Keying> {
        Some(Keying {
            hash: match &*tag.get("hashAlgorithm")? {
                "SHA1" | "SHA-1" => Hash::Sha1,
                "SHA256" => Hash::Sha256,
                "SHA384" => Hash::Sha384,
                "SHA512" => Hash::Sha512,
                _ => return None,
            },
            salt: decoded(tag, "saltValue")?,
            key_length: tag.number("keyBits").filter(|&bits| bits <= 256)? as usize / 8,
        })
    }
}

fn decoded(tag: &Tag, name: &str) -> Option<Vec<u8>> {
    BASE64_STANDARD.decode(&*tag.get(name)?).ok()
}

#[derive(Clone, Copy)]
enum Hash {
    Sha1,
    Sha256,
    Sha384,
    Sha512,
}

impl Hash {
    fn of(self, parts: &[&[u8]]) -> Vec<u8> {
        let bytes = parts.concat();
        match self {
            Hash::Sha1 => Sha1::digest(bytes).to_vec(),
            Hash::Sha256 => Sha256::digest(bytes).to_vec(),
            Hash::Sha384 => Sha384::digest(bytes).to_vec(),
            Hash::Sha512 => Sha512::digest(bytes).to_vec(),
        }
    }

    /// The password with its salt, hashed again and again to make guessing slow.
    fn stretched(self, salt: &[u8], rounds: u32, progress: &Progress) -> Option<Vec<u8>> {
        let mut hash = (rounds <= MOST_ROUNDS).then(|| self.of(&[salt, &password_bytes()]))?;
        for round in 0..rounds {
            progress.check().ok()?;
            hash = self.of(&[&round.to_le_bytes(), &hash]);
        }
        Some(hash)
    }
}

fn fitted(mut bytes: Vec<u8>, length: usize, pad: u8) -> Vec<u8> {
    bytes.resize(length, pad);
    bytes
}

/// Decrypts the whole blocks of `bytes`: chained from `start` if there is one, and else each alone.
fn aes(key: &[u8], start: Option<&[u8]>, bytes: &mut [u8]) -> Option<()> {
    fn with<C: BlockCipherDecrypt<BlockSize = U16> + KeyInit>(
        key: &[u8],
        start: Option<&[u8]>,
        bytes: &mut [u8],
    ) -> Option<()> {
        let (blocks, _) = Array::slice_as_chunks_mut(bytes);
        match start.map(|start| fitted(start.into(), 16, 0x36)) {
            Some(start) => cbc::Decryptor::<C>::new_from_slices(key, &start)
                .ok()?
                .decrypt_blocks(blocks),
            None => C::new_from_slice(key).ok()?.decrypt_blocks(blocks),
        }
        Some(())
    }
    match key.len() {
        16 => with::<Aes128>(key, start, bytes),
        24 => with::<Aes192>(key, start, bytes),
        _ => with::<Aes256>(key, start, bytes),
    }
}
