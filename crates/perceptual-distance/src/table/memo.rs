//! A bounded store of what has been worked out for each phone, which threads share without a lock.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use phono_rules::Phone;
use rustc_hash::FxBuildHasher;

/// Several times the phones in a narrow transcription of any one language.
const SLOTS: usize = 2048;

/// The slots in which a phone may be kept.
const PROBES: usize = 8;

type Slot<T> = OnceLock<Box<(Phone, T)>>;

/// Each slot is filled once and never emptied, so memory is bounded whatever phones are asked for.
pub(super) struct Memo<T>(Box<[Slot<T>]>);

impl<T> Memo<T> {
    pub fn new() -> Self {
        Self((0..SLOTS).map(|_| OnceLock::new()).collect())
    }

    /// The value for `phone`, computed on first use; `None` if there is no room for it.
    #[inline]
    pub fn get(&self, phone: Phone, compute: impl Fn() -> T) -> Option<&T> {
        let first = FxBuildHasher.hash_one(phone) as usize % SLOTS;
        (first..first + PROBES).find_map(|slot| {
            let (owner, value) =
                &**self.0[slot % SLOTS].get_or_init(|| Box::new((phone, compute())));
            (*owner == phone).then_some(value)
        })
    }
}
