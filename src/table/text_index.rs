//! The hash table by which a set of texts finds the number of a text.
//!
//! With a million texts, the time goes into waiting for memory, and into branches that the processor
//! guesses wrongly. So this is a plain array of buckets, each of which is one cache line and is
//! searched without a branch. Unlike a library's table, it can fetch many buckets at once.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;

/// How many texts a bucket holds.
const WIDTH: usize = 4;
/// A text of up to this many bytes is its own key.
const LONGEST_WHOLE: usize = 12;
/// The last part of a key that is a hash. UTF-8 has no such byte, and no 0xff to fill up a short text.
const HASHED: u32 = 0xfe;

#[derive(Clone)]
pub(super) struct TextIndex {
    /// Their number is a power of two, and some always have room. A text whose own bucket is full
    /// is in the next one that is not.
    buckets: Vec<Bucket>,
    hasher: RandomState,
}

/// It fills from the front.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket {
    /// For each of the three parts of a key, that part of each text's.
    keys: [[u32; WIDTH]; 3],
    /// The number of each text, from 1; 0 where there is none.
    numbers: [u32; WIDTH],
}

/// A short text itself, or else its hash. Most values are short, and finding one then reads no
/// memory but the index. Growing the index never does.
#[derive(Clone, Copy, Default)]
struct TextKey([u32; 3]);

/// The search for one text. It holds until the index grows.
#[derive(Clone, Copy, Default)]
pub(super) struct Probe {
    key: TextKey,
    bucket: u32,
}

impl Default for TextIndex {
    fn default() -> TextIndex {
        TextIndex {
            buckets: vec![Bucket::default(); 4],
            hasher: RandomState::default(),
        }
    }
}

impl TextIndex {
    /// The search for the first `length` bytes of `bytes`, which is quickest if more follow them.
    #[inline]
    pub(super) fn probe(&self, bytes: &[u8], length: usize) -> Probe {
        let key = if length > LONGEST_WHOLE {
            let hash = self.hasher.hash_one(&bytes[..length]);
            [hash as u32, (hash >> 32) as u32, HASHED]
        } else {
            let whole = first_bytes(bytes) | u128::MAX << (8 * length);
            [whole as u32, (whole >> 32) as u32, (whole >> 64) as u32]
        };
        self.probe_for(TextKey(key))
    }

    /// It goes by the top bits of the hash, so that texts keep their order as the index grows.
    #[inline]
    fn probe_for(&self, key: TextKey) -> Probe {
        let [a, b, c] = key.0;
        let hash = self.hasher.hash_one((u64::from(a) << 32 | u64::from(b), c));
        let bucket = (hash >> (u64::BITS - self.buckets.len().trailing_zeros())) as u32;
        Probe { key, bucket }
    }

    /// Brings the buckets of these searches into the cache. The reads wait for nothing, so the
    /// processor has them all under way together.
    pub(super) fn fetch(&self, probes: &[Probe]) {
        let numbers = probes
            .iter()
            .map(|it| self.buckets[it.bucket as usize].numbers[0]);
        std::hint::black_box(numbers.fold(0, |any, number| any | number));
    }

    /// The number of the text, or else the search where it has ended, for [`TextIndex::add`].
    /// `is_it` tells by its number whether a long text with the same hash is the one.
    #[inline]
    pub(super) fn find(&self, mut probe: Probe, is_it: impl Fn(u32) -> bool) -> Result<u32, Probe> {
        let [a, b, c] = probe.key.0;
        loop {
            let bucket = &self.buckets[probe.bucket as usize];
            let [all_a, all_b, all_c] = &bucket.keys;
            let mut matching = bucket.numbers;
            for at in 0..WIDTH {
                matching[at] *= u32::from((all_a[at] == a) & (all_b[at] == b) & (all_c[at] == c));
            }
            let number = match c {
                HASHED => matching
                    .into_iter()
                    .find(|&it| it > 0 && is_it(it))
                    .unwrap_or(0),
                _ => matching[0] | matching[1] | matching[2] | matching[3],
            };
            if number > 0 {
                return Ok(number);
            } else if bucket.numbers[WIDTH - 1] == 0 {
                return Err(probe);
            }
            probe.bucket = (probe.bucket + 1) & (self.buckets.len() as u32 - 1);
        }
    }

    /// Puts a text where its search has ended.
    #[inline]
    pub(super) fn add(&mut self, Probe { key, bucket }: Probe, number: u32) {
        let bucket = &mut self.buckets[bucket as usize];
        let [first, second, third, _] = bucket.numbers;
        let at = usize::from(first > 0) + usize::from(second > 0) + usize::from(third > 0);
        for part in 0..3 {
            bucket.keys[part][at] = key.0[part];
        }
        bucket.numbers[at] = number;
    }

    /// Grows until it has room for `count` texts. A small index stays half full, so that nearly
    /// every search ends in its first bucket. A large one is three quarters full, to save memory.
    #[inline]
    pub(super) fn make_room(&mut self, count: usize) {
        const LARGE: usize = 1 << 14;
        let capacity = |buckets: usize| buckets * if buckets < LARGE { 2 } else { 3 };
        while count > capacity(self.buckets.len()) {
            self.rebuild(2 * self.buckets.len(), u32::MAX);
        }
    }

    /// Forgets the texts whose numbers are above `last`.
    pub(super) fn truncate(&mut self, last: u32) {
        self.rebuild(self.buckets.len(), last);
    }

    #[cold]
    fn rebuild(&mut self, buckets: usize, last: u32) {
        for old in std::mem::replace(&mut self.buckets, vec![Bucket::default(); buckets]) {
            for at in (0..WIDTH).filter(|&at| (1..=last).contains(&old.numbers[at])) {
                let [a, b, c] = &old.keys;
                let mut probe = self.probe_for(TextKey([a[at], b[at], c[at]]));
                while self.buckets[probe.bucket as usize].numbers[WIDTH - 1] > 0 {
                    probe.bucket = (probe.bucket + 1) & (buckets as u32 - 1);
                }
                self.add(probe, old.numbers[at]);
            }
        }
    }
}

/// The first 16 bytes as a little-endian number, with zeros for those that are missing.
#[inline]
fn first_bytes(bytes: &[u8]) -> u128 {
    // The reads of a shorter text overlap, so that they cover it.
    let length = bytes.len();
    if let Some(&all) = bytes.first_chunk() {
        u128::from_le_bytes(all)
    } else if let Some((&start, &end)) = bytes.first_chunk().zip(bytes.last_chunk()) {
        let [start, end] = [start, end].map(|it| u128::from(u64::from_le_bytes(it)));
        start | end << (8 * (length - 8))
    } else if let Some((&start, &end)) = bytes.first_chunk().zip(bytes.last_chunk()) {
        let [start, end] = [start, end].map(|it| u64::from(u32::from_le_bytes(it)));
        (start | end << (8 * (length - 4))).into()
    } else {
        let byte = |at: usize| bytes.get(at).map_or(0, |&it| u32::from(it) << (8 * at));
        (byte(0) | byte(1) | byte(2)).into()
    }
}
