//! The small files in which one run tells the next what it has kept.
//!
//! A record that is missing, damaged or from another release reads as none, and the work that it
//! stood for is done again.

use std::fs;
use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Raise the number with any change to a record, or to how a store or a world is written.
const FORMAT: &str = concat!("hookproof ", env!("CARGO_PKG_VERSION"), " cache 1\n");

/// Writes the format, a checksum and the value.
pub fn save(path: &Path, value: &impl Serialize) -> Result<()> {
    let body = postcard::to_stdvec(value)?;
    let record = [FORMAT.as_bytes(), &checksum(&body), &body].concat();
    Ok(fs::write(path, record)?)
}

/// Reads what [`save`] wrote.
pub fn load<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let record = fs::read(path).ok()?;
    let (sum, body) = record
        .strip_prefix(FORMAT.as_bytes())?
        .split_first_chunk()?;
    (*sum == checksum(body)).then(|| postcard::from_bytes(body).ok())?
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum().to_be_bytes()
}
