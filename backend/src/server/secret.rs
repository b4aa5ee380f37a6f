//! The secret that tells the user of `cutaway open` from others who can reach its port.

use std::fs::File;
use std::io::{self, Read};

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use cutaway_core::protocol::TOKEN;

use crate::digest::Digest;

#[derive(Clone)]
pub struct Secret(String);

impl Secret {
    pub fn new() -> io::Result<Self> {
        let mut bytes = [0; 24];
        File::open("/dev/urandom")?.read_exact(&mut bytes)?;
        Ok(Self(BASE64_URL_SAFE_NO_PAD.encode(bytes)))
    }

    /// Hashes are compared, so that the time that it takes tells nothing.
    pub fn is(&self, token: &str) -> bool {
        Digest::of_bytes(token.as_bytes()) == Digest::of_bytes(self.0.as_bytes())
    }

    /// The app's address, with the secret in it.
    pub fn address(&self, app: &str) -> String {
        format!("{app}?{TOKEN}={}", self.0)
    }
}
