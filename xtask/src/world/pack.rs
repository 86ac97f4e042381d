//! Writes git objects without compressing them: many small ones as a pack, a large one by itself.
//!
//! A file for each object takes most of a short run's time, and git2's own packs are compressed,
//! which takes longer still. The formats are gitformat-pack(5), version 2, and gitformat-loose(5).

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use flate2::write::ZlibEncoder;
use flate2::{Compression, Crc};
use git2::{ObjectType, Oid};
use serde::{Deserialize, Serialize};
use sha1_smol::Sha1;

use crate::process::interrupt;

/// How much of a large object is in memory at once.
const CHUNK: usize = 1 << 18;

/// An object's SHA-1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Id([u8; 20]);

impl Id {
    /// The id that a file with this content has.
    pub fn of_blob(content: &[u8]) -> Self {
        let mut hash = Sha1::from(blob_header(content.len() as u64));
        hash.update(content);
        Self(hash.digest().bytes())
    }

    /// The id that git2 gave.
    pub fn from_git(id: Oid) -> Result<Self> {
        Ok(Self(id.as_bytes().try_into()?))
    }

    /// The id as git2 takes it.
    pub fn to_git(self) -> Result<Oid, git2::Error> {
        Oid::from_bytes(&self.0)
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// Where the object is when it is stored by itself, in an `objects` folder.
    pub fn loose_path(self, objects: &Path) -> PathBuf {
        let hex: String = self.0.iter().map(|byte| format!("{byte:02x}")).collect();
        objects.join(&hex[..2]).join(&hex[2..])
    }
}

/// An object that waits to be packed.
pub struct Object {
    pub kind: ObjectType,
    pub content: Vec<u8>,
}

/// A pack on disk.
#[derive(Debug, Serialize, Deserialize)]
pub struct Pack {
    /// Its file's name, without the extension.
    name: String,
    pub size: usize,
    pub ids: Vec<Id>,
}

impl Pack {
    /// Writes the objects, which must take under 2 GiB, into an `objects` folder.
    pub fn write(contents: BTreeMap<Id, Object>, objects: &Path) -> Result<Self> {
        let count = u32::try_from(contents.len())?;
        let mut pack = [*b"PACK", 2_u32.to_be_bytes(), count.to_be_bytes()].concat();
        let (mut ids, mut crcs, mut offsets) = (Vec::new(), Vec::new(), Vec::new());
        let mut zlib = ZlibEncoder::new(Vec::new(), Compression::none());
        for (id, object) in contents {
            *zlib.get_mut() = entry_header(object.kind, object.content.len());
            zlib.write_all(&object.content)?;
            let entry = zlib.reset(Vec::new())?;
            let mut crc = Crc::new();
            crc.update(&entry);
            crcs.extend(crc.sum().to_be_bytes());
            offsets.extend(i32::try_from(pack.len())?.to_be_bytes());
            pack.extend(entry);
            ids.push(id);
        }
        let checksum = Sha1::from(&pack).digest();
        pack.extend(checksum.bytes());

        let mut index = b"\xfftOc\0\0\0\x02".to_vec();
        for first in 0..=u8::MAX {
            index.extend((ids.partition_point(|id| id.0[0] <= first) as u32).to_be_bytes());
        }
        index.extend(ids.iter().flat_map(|id| id.0));
        index.extend([&crcs, &offsets, &checksum.bytes()[..]].concat());
        index.extend(Sha1::from(&index).digest().bytes());

        let written = Self {
            name: format!("pack-{checksum}"),
            size: pack.len(),
            ids,
        };
        fs::write(written.path(objects, "pack"), pack)?;
        fs::write(written.path(objects, "idx"), index)?;
        Ok(written)
    }

    /// Removes its files from an `objects` folder.
    pub fn remove(self, objects: &Path) -> io::Result<()> {
        fs::remove_file(self.path(objects, "idx"))?;
        fs::remove_file(self.path(objects, "pack"))
    }

    fn path(&self, objects: &Path, extension: &str) -> PathBuf {
        objects.join(format!("pack/{}.{extension}", self.name))
    }
}

/// The kind and four bits of the size, then seven bits a byte. The top bit says that more follow.
fn entry_header(kind: ObjectType, size: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    let (mut byte, mut rest) = ((kind.raw() as u8) << 4 | (size & 0xf) as u8, size >> 4);
    while rest > 0 {
        bytes.push(byte | 0x80);
        (byte, rest) = ((rest & 0x7f) as u8, rest >> 7);
    }
    bytes.push(byte);
    bytes
}

fn blob_header(size: u64) -> String {
    format!("blob {size}\0")
}

/// Streams a file of `size` bytes into an `objects` folder, as an object by itself.
pub fn write_loose(file: File, size: u64, objects: &Path) -> Result<Id> {
    let header = blob_header(size);
    let mut source = BufReader::with_capacity(CHUNK, header.as_bytes().chain(file.take(size)));
    let temporary = tempfile::NamedTempFile::new_in(objects)?;
    let mut zlib = ZlibEncoder::new(temporary, Compression::none());
    let mut hash = Sha1::new();
    while let chunk @ [_, ..] = source.fill_buf()? {
        interrupt::check()?;
        hash.update(chunk);
        zlib.write_all(chunk)?;
        let length = chunk.len();
        source.consume(length);
    }
    let unread = source.get_ref().get_ref().1.limit();
    ensure!(unread == 0, "it shrank while it was read");
    let id = Id(hash.digest().bytes());
    let path = id.loose_path(objects);
    fs::create_dir_all(path.parent().unwrap_or(objects))?;
    zlib.finish()?.persist(path)?;
    Ok(id)
}

/// The content of what [`write_loose`] wrote, as a stream.
pub fn read_loose(id: Id, objects: &Path) -> io::Result<impl Read + use<>> {
    let stored = BufReader::with_capacity(CHUNK, File::open(id.loose_path(objects))?);
    let mut content = BufReader::with_capacity(CHUNK, flate2::bufread::ZlibDecoder::new(stored));
    content.skip_until(0)?;
    Ok(content)
}
