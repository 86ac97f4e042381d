//! Stores a commit as one uncompressed git pack.
//!
//! A file for each object takes most of a short run's time, and git2's own packs are compressed,
//! which takes longer still. The format is gitformat-pack(5), version 2.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use flate2::write::ZlibEncoder;
use flate2::{Compression, Crc};
use git2::{ObjectType, Oid, Repository, TreeWalkMode, TreeWalkResult};
use sha1_smol::Sha1;

/// Writes the commit with all that it holds, less `stored`, to the `objects/pack` folder `to`.
/// The whole must stay under 2 GiB, the largest offset that this index can hold.
pub fn write(from: &Repository, commit: Oid, stored: &BTreeSet<Oid>, to: &Path) -> Result<()> {
    let tree = from.find_commit(commit)?.tree()?;
    let mut ids = BTreeSet::from([commit, tree.id()]);
    tree.walk(TreeWalkMode::PreOrder, |_, entry| {
        ids.extend(Some(entry.id()).filter(|id| !stored.contains(id)));
        TreeWalkResult::Ok
    })?;

    let mut pack = BufWriter::with_capacity(1 << 18, File::create(to.join("pack-seed.pack"))?);
    let (mut checksum, mut size) = (Sha1::new(), 0);
    let mut append = |bytes: &[u8]| -> Result<u32> {
        checksum.update(bytes);
        pack.write_all(bytes)?;
        size += bytes.len();
        Ok(i32::try_from(size - bytes.len())?.cast_unsigned())
    };
    append(
        &[
            *b"PACK",
            2_u32.to_be_bytes(),
            u32::try_from(ids.len())?.to_be_bytes(),
        ]
        .concat(),
    )?;
    let (objects, mut crcs, mut offsets) = (from.odb()?, Vec::new(), Vec::new());
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::none());
    for id in &ids {
        let object = objects.read(*id)?;
        *zlib.get_mut() = header(object.kind(), object.len());
        zlib.write_all(object.data())?;
        let entry = zlib.reset(Vec::new())?;
        let mut crc = Crc::new();
        crc.update(&entry);
        crcs.extend(crc.sum().to_be_bytes());
        offsets.extend(append(&entry)?.to_be_bytes());
    }
    let checksum = checksum.digest().bytes();
    pack.write_all(&checksum)?;
    pack.flush()?;

    let ids: Vec<&[u8]> = ids.iter().map(Oid::as_bytes).collect();
    let up_to = |first: u8| (ids.partition_point(|id| id[0] <= first) as u32).to_be_bytes();
    let mut index = b"\xfftOc\0\0\0\x02".to_vec();
    index.extend((0..=u8::MAX).flat_map(up_to));
    index.extend([&ids.concat(), &crcs, &offsets, &checksum[..]].concat());
    index.extend(Sha1::from(&index).digest().bytes());
    Ok(fs::write(to.join("pack-seed.idx"), index)?)
}

/// The kind and four bits of the size, then seven bits a byte. The top bit says that more follow.
fn header(kind: ObjectType, size: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    let (mut byte, mut rest) = ((kind.raw() as u8) << 4 | (size & 0xf) as u8, size >> 4);
    while rest > 0 {
        bytes.push(byte | 0x80);
        (byte, rest) = ((rest & 0x7f) as u8, rest >> 7);
    }
    bytes.push(byte);
    bytes
}
