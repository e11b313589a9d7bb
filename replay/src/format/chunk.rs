//! The preamble and the chunks. Each check is seeded with the one before it, so a chunk is valid only
//! in its place.

use std::io::{self, Read, Seek, Write};

use tickwright::BEHAVIOUR;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::pack::Unreadable;
use crate::ReplayError;

const MAGIC: &[u8; 8] = b"TWPLAY\r\n";
const VERSION: u32 = 1;
const SKIPPABLE: u8 = 0x80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Rules = 1,
    Start = 2,
    Frames = 3,
    End = 4,
    Tail = 5,
    Snapshot = 0x81,
    Label = 0x82,
    Answers = 0x83,
}

impl Kind {
    /// A label is skipped, as a release that does not know it skips it.
    const PLAYED: [Self; 7] = [
        Self::Rules,
        Self::Start,
        Self::Frames,
        Self::End,
        Self::Tail,
        Self::Snapshot,
        Self::Answers,
    ];

    /// The most bytes that a chunk may hold once they are decompressed.
    pub fn limit(self) -> usize {
        match self {
            Self::Start | Self::Snapshot => 1 << 30,
            Self::Rules | Self::Frames | Self::End | Self::Tail | Self::Label | Self::Answers => {
                64 << 20
            }
        }
    }
}

pub(crate) struct ChunkWriter<W> {
    /// Gone once it has failed, since nothing after half a chunk could be read.
    writer: Option<W>,
    chain: u64,
}

impl<W: Write> ChunkWriter<W> {
    pub fn new(mut writer: W) -> io::Result<Self> {
        let preamble = [&MAGIC[..], &VERSION.to_le_bytes(), &BEHAVIOUR.to_le_bytes()].concat();
        let chain = xxh3_64(&preamble);
        writer.write_all(&[&preamble[..], &chain.to_le_bytes()].concat())?;
        Ok(Self { writer: Some(writer), chain })
    }

    /// Writes a whole chunk and flushes it, so that a crash cannot take it back.
    pub fn write(&mut self, kind: Kind, payload: &[u8]) -> io::Result<()> {
        let mut writer = self.take()?;
        let mut chunk = vec![kind as u8];
        chunk.extend(u32::try_from(payload.len()).map_err(io::Error::other)?.to_le_bytes());
        let header_check = xxh3_64_with_seed(&chunk, self.chain);
        self.chain = xxh3_64_with_seed(payload, header_check);
        chunk.extend((header_check as u32).to_le_bytes());
        chunk.extend(payload);
        chunk.extend(self.chain.to_le_bytes());
        writer.write_all(&chunk)?;
        writer.flush()?;
        self.writer = Some(writer);
        Ok(())
    }

    pub fn take(&mut self) -> io::Result<W> {
        self.writer.take().ok_or_else(|| io::Error::other("an earlier write failed"))
    }
}

/// For the command line: a replay's behaviour number and label, from its first bytes alone.
///
/// # Errors
///
/// If the reader fails, or the preamble is not that of a replay that this release reads.
#[doc(hidden)]
pub fn peek(reader: impl Read) -> Result<(u32, Option<u64>), ReplayError> {
    let (mut chunks, behaviour) = ChunkReader::new(reader)?;
    let label = chunks.next_of_any_kind().ok().flatten().filter(|it| it.0 == Kind::Label as u8);
    Ok((behaviour, label.and_then(|it| it.1.try_into().ok()).map(u64::from_le_bytes)))
}

/// A place between two chunks.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mark {
    offset: u64,
    chain: u64,
}

pub(super) struct ChunkReader<R> {
    reader: R,
    at: Mark,
    /// Where the latest chunk begins.
    latest: u64,
}

impl<R: Read> ChunkReader<R> {
    /// Reads the preamble, and gives its behaviour number too.
    pub fn new(reader: R) -> Result<(Self, u32), ReplayError> {
        let mut chunks = Self { reader, at: Mark::default(), latest: 0 };
        let bytes = chunks.up_to(24)?;
        if bytes.is_empty() || !MAGIC.starts_with(&bytes[..bytes.len().min(8)]) {
            return Err(ReplayError::NotAReplay);
        }
        let (&[_, _, version, behaviour, low, high], _) = bytes.as_chunks() else {
            return Err(ReplayError::CutShort { intact_to: None });
        };
        chunks.at.chain = xxh3_64(&bytes[..16]);
        // Every version has this check, so damage is never mistaken for a later version.
        if [low, high].as_flattened() != chunks.at.chain.to_le_bytes() {
            return Err(chunks.damaged("the preamble does not match its check"));
        }
        match u32::from_le_bytes(version) {
            0 => Err(chunks.damaged("there is no format version 0")),
            1..=VERSION => Ok((chunks, u32::from_le_bytes(behaviour))),
            version => Err(ReplayError::TooNew {
                cause: format!(
                    "it has format version {version}, and this release reads up to {VERSION}"
                ),
            }),
        }
    }

    /// The next chunk of a kind that this release knows; none if the bytes run out first.
    pub fn next(&mut self) -> Result<Option<(Kind, Vec<u8>)>, ReplayError> {
        while let Some((kind, payload)) = self.next_of_any_kind()? {
            match Kind::PLAYED.into_iter().find(|&known| known as u8 == kind) {
                Some(kind) => return Ok(Some((kind, payload))),
                None if kind & SKIPPABLE != 0 => {}
                None => {
                    let cause = format!("it needs a chunk of kind {kind}");
                    return Err(ReplayError::TooNew { cause });
                }
            }
        }
        Ok(None)
    }

    fn next_of_any_kind(&mut self) -> Result<Option<(u8, Vec<u8>)>, ReplayError> {
        self.latest = self.at.offset;
        let header = self.up_to(9)?;
        let [kind, a, b, c, d, _, _, _, _] = header[..] else { return Ok(None) };
        // The header has a check of its own, so that a damaged length is not taken for a cut.
        let header_check = xxh3_64_with_seed(&header[..5], self.at.chain);
        if header[5..] != (header_check as u32).to_le_bytes() {
            return Err(self.damaged("a chunk's header is changed or out of place"));
        }
        let payload = self.up_to(u32::from_le_bytes([a, b, c, d]).into())?;
        let Ok(check) = self.up_to(8)?.try_into() else { return Ok(None) };
        let chain = xxh3_64_with_seed(&payload, header_check);
        if u64::from_le_bytes(check) != chain {
            return Err(self.damaged("a chunk does not match its check"));
        }
        self.at.chain = chain;
        Ok(Some((kind, payload)))
    }

    pub fn expect_end(&mut self) -> Result<(), ReplayError> {
        self.latest = self.at.offset;
        if self.up_to(1)?.is_empty() { Ok(()) } else { Err(self.damaged("bytes follow its end")) }
    }

    /// Memory grows only as bytes are really read, whatever length was claimed.
    fn up_to(&mut self, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(length.min(1 << 16) as usize);
        let read = self.reader.by_ref().take(length).read_to_end(&mut bytes);
        self.at.offset += bytes.len() as u64;
        read.map(|_| bytes)
    }

    pub fn damaged(&self, cause: impl ToString) -> ReplayError {
        ReplayError::Damaged { offset: self.latest, cause: cause.to_string() }
    }

    /// The error for the latest chunk, whose check held.
    pub fn refuse(&self, why: Unreadable) -> ReplayError {
        match why {
            Unreadable::Nonsense => self.damaged("a chunk's contents make no sense"),
            Unreadable::UnknownVariant => {
                let offset = self.latest;
                let cause =
                    format!("the chunk at byte {offset} holds an unknown kind of command or start");
                ReplayError::TooNew { cause }
            }
        }
    }

    pub fn mark(&self) -> Mark {
        self.at
    }
}

impl<R: Read + Seek> ChunkReader<R> {
    pub fn return_to(&mut self, mark: Mark) -> io::Result<()> {
        self.reader.seek_relative(mark.offset as i64 - self.at.offset as i64)?;
        self.at = mark;
        Ok(())
    }
}
