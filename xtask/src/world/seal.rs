//! Proof that a folder's files still hold what they held when an earlier run left them.
//!
//! [`Seals`] has a checksum for each file, and a stamp that spares reading it again. The stamp
//! alone would not do: git touches the packs that it borrows.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::stamp::Stamp;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Seal {
    stamp: Stamp,
    size: u64,
    checksum: u32,
}

/// The seal of every file under a folder, by its path there.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Seals(BTreeMap<OsString, Seal>);

impl Seals {
    /// The seals of what the folder holds now.
    pub fn renew(&self, folder: &Path) -> Result<Self> {
        let mut seals = BTreeMap::new();
        for entry in walkdir::WalkDir::new(folder) {
            let entry = entry?;
            if entry.file_type().is_dir() {
                continue;
            }
            ensure!(entry.file_type().is_file(), "it holds a special file");
            let name = entry.path().strip_prefix(folder)?.as_os_str();
            let meta = entry.metadata()?;
            let stamp = Stamp::of_file(&meta);
            let seal = match self.0.get(name) {
                Some(seal) if seal.stamp == stamp => *seal,
                _ => Seal {
                    stamp,
                    size: meta.len(),
                    checksum: checksum_of(entry.path())?,
                },
            };
            seals.insert(name.to_owned(), seal);
        }
        Ok(Self(seals))
    }

    /// The renewed seals, unless a file has come, gone or got other content.
    pub fn verify(&self, folder: &Path) -> Option<Self> {
        let now = self.renew(folder).ok()?;
        now.contents().eq(self.contents()).then_some(now)
    }

    fn contents(&self) -> impl Iterator<Item = impl PartialEq> {
        (self.0.iter()).map(|(name, seal)| (name, seal.size, seal.checksum))
    }

    /// The bytes in all the files.
    pub fn total_size(&self) -> u64 {
        self.0.values().map(|seal| seal.size).sum()
    }
}

fn checksum_of(path: &Path) -> io::Result<u32> {
    let mut summed = flate2::CrcWriter::new(io::sink());
    let mut file = io::BufReader::with_capacity(1 << 18, File::open(path)?);
    io::copy(&mut file, &mut summed)?;
    Ok(summed.crc().sum())
}
