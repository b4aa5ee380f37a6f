//! Short links: workspaces stored under the hash of their text.
//!
//! A stored document is never rewritten, so its id stays true, and two servers that are given the
//! same workspace agree on its id without talking to each other.

mod location;
mod store;

use std::time::{SystemTime, UNIX_EPOCH};

use cutaway_core::workspace::Workspace;
use serde::{Deserialize, Serialize};

pub use self::location::Location;
pub use self::store::{Store, StoreError};
use crate::digest::Digest;

/// One stored link. It is also one line of an export.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    pub id: String,
    /// When it was first stored, in seconds since 1970.
    pub created: i64,
    /// Whether this server's own compiler gave the outputs in it.
    pub made_here: bool,
    /// The workspace's JSON, in the format version that was current when it was stored.
    pub document: String,
}

impl Link {
    pub fn new(workspace: &Workspace, made_here: bool) -> Self {
        let document = workspace.to_json();
        let created = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        Self { id: id_of(&document), created: created as i64, made_here, document }
    }
}

const ALPHABET: &[u8; 32] = b"abcdefghijklmnopqrstuvwxyz234567";
const ID_LENGTH: u32 = 16;

/// The first 80 bits of the document's SHA-256, in lower-case Base32.
pub fn id_of(document: &str) -> String {
    let Digest(hash) = Digest::of_bytes(document.as_bytes());
    let bits = hash[..16].iter().fold(0_u128, |bits, &byte| bits << 8 | u128::from(byte));
    (1..=ID_LENGTH)
        .map(|nth| char::from(ALPHABET[(bits >> (128 - 5 * nth)) as usize & 31]))
        .collect()
}

fn is_id(text: &str) -> bool {
    text.len() == ID_LENGTH as usize && text.bytes().all(|byte| ALPHABET.contains(&byte))
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_id_is_the_start_of_the_hash_in_base32() {
        // `printf abc | openssl sha256 -binary | base32` begins with these, in capitals.
        assert_eq!(super::id_of("abc"), "xj4bnp4pahh6uqkb");
    }
}
