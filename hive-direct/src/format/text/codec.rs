//! Decompresses a text file. As in Hadoop, only the end of its name says how.

use std::io::{self, BufRead, ErrorKind, Read};

use flate2::{Decompress, FlushDecompress, Status};

use crate::error::Error;

/// The extensions of the codecs that Hadoop has or is often given, and that are not read here.
const OTHER_EXTENSIONS: [&str; 8] = ["lz4", "lzo", "lzo_deflate", "br", "xz", "lzma", "4mc", "4mz"];
/// The most bytes in a chunk of Snappy. Hadoop's are at most 256 KiB unless it is told otherwise.
const MAX_SNAPPY_CHUNK: usize = 64 << 20;

/// How files start that are no text, with what each is.
const SIGNATURES: [(&[u8], &str); 9] = [
    (b"\x1f\x8b\x08", "gzip, and its name does not end in .gz"),
    (b"\x28\xb5\x2f\xfd", "Zstandard, and its name does not end in .zst"),
    (b"BZh91AY&SY", "bzip2, and its name does not end in .bz2"),
    (b"\xff\x06\0\0sNaPpY", "Snappy, and is not framed as Hadoop frames it"),
    (b"\x78\x9c", "zlib, and its name does not end in .deflate"),
    (b"\xff\xfe", "in UTF-16"),
    (b"\xfe\xff", "in UTF-16"),
    (b"PK\x03\x04", "a zip archive"),
    (b"PAR1\x15", "Parquet"),
];
pub(super) const LONGEST_SIGNATURE: u64 = 10;

/// Fails if a file that has the name of plain text starts as another kind of file does.
pub(super) fn check_is_plain(start: &[u8]) -> Result<(), Error> {
    SIGNATURES.iter().filter(|(signature, _)| start.starts_with(signature)).try_for_each(
        |(_, it)| Err(Error::refused(format!("the table is text, but a file is {it}"))),
    )
}

#[derive(Clone, Copy)]
pub(super) enum Codec {
    Gzip,
    Bzip2,
    Deflate,
    Zstandard,
    Snappy,
}

impl Codec {
    /// The codec of the file at `path`, or `None` for plain text.
    pub(super) fn of(path: &str) -> Result<Option<Codec>, Error> {
        Ok(Some(match path.rsplit_once('.').map_or("", |(_, extension)| extension) {
            "gz" => Codec::Gzip,
            "bz2" => Codec::Bzip2,
            "deflate" => Codec::Deflate,
            "zst" => Codec::Zstandard,
            "snappy" => Codec::Snappy,
            other if OTHER_EXTENSIONS.contains(&other) => {
                return Err(Error::refused(format!("text compressed as .{other} is not read")));
            }
            _ => return Ok(None),
        }))
    }

    /// Reads every member of the input, and fails if the last one is cut short.
    pub(super) fn decoder<'a>(self, input: impl BufRead + 'a) -> io::Result<Box<dyn Read + 'a>> {
        Ok(match self {
            Codec::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(input)),
            Codec::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(input)),
            Codec::Deflate => Box::new(ZlibMembers { input, member: None }),
            Codec::Zstandard => Box::new(zstd::Decoder::with_buffer(input)?),
            Codec::Snappy => {
                Box::new(SnappyBlocks { input, left_in_block: 0, chunk: io::Cursor::default() })
            }
        })
    }
}

/// Any number of zlib streams, one after another. The library's reader stops after the first.
struct ZlibMembers<R> {
    input: R,
    member: Option<Decompress>,
}

impl<R: BufRead> Read for ZlibMembers<R> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        loop {
            let input = self.input.fill_buf()?;
            if output.is_empty() || (input.is_empty() && self.member.is_none()) {
                return Ok(0);
            }
            let member = self.member.get_or_insert_with(|| Decompress::new(true));
            let before = (member.total_in(), member.total_out());
            let status = member.decompress(input, output, FlushDecompress::None)?;
            let (taken, given) = (member.total_in() - before.0, member.total_out() - before.1);
            self.input.consume(taken as usize);
            if status == Status::StreamEnd {
                self.member = None;
            } else if taken == 0 && given == 0 {
                return Err(ErrorKind::UnexpectedEof.into());
            }
            if given > 0 {
                return Ok(given as usize);
            }
        }
    }
}

/// Hadoop's own framing of Snappy. A block is its length once decompressed, and then chunks that
/// each start with their compressed length.
struct SnappyBlocks<R> {
    input: R,
    left_in_block: usize,
    chunk: io::Cursor<Vec<u8>>,
}

impl<R: BufRead> SnappyBlocks<R> {
    fn length(&mut self) -> io::Result<usize> {
        let mut bytes = [0; 4];
        self.input.read_exact(&mut bytes)?;
        Ok(u32::from_be_bytes(bytes) as usize)
    }

    /// Returns `None` at the end of the input.
    fn next_chunk(&mut self) -> io::Result<Option<Vec<u8>>> {
        if self.left_in_block == 0 {
            if !self.input.fill_buf()?.is_empty() {
                self.left_in_block = self.length()?;
            }
            // Hadoop takes an empty block for the end, so it would lose whatever follows one.
            if self.left_in_block == 0 {
                let is_last = self.input.fill_buf()?.is_empty();
                return if is_last { Ok(None) } else { Err(ErrorKind::InvalidData.into()) };
            }
        }
        let too_large = || {
            let reason = "a chunk of Snappy is over 64 MiB, or is not framed as Hadoop frames it";
            io::Error::other(Error::refused(reason))
        };
        let length = self.length()?;
        if length > MAX_SNAPPY_CHUNK {
            return Err(too_large());
        }
        let mut compressed = Vec::new();
        self.input.by_ref().take(length as u64).read_to_end(&mut compressed)?;
        let size = snap::raw::decompress_len(&compressed)?;
        if size > MAX_SNAPPY_CHUNK {
            return Err(too_large());
        }
        let left = self.left_in_block.checked_sub(size).filter(|_| compressed.len() == length);
        self.left_in_block = left.ok_or(ErrorKind::InvalidData)?;
        Ok(Some(snap::raw::Decoder::new().decompress_vec(&compressed)?))
    }
}

impl<R: BufRead> Read for SnappyBlocks<R> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        while self.chunk.fill_buf()?.is_empty() {
            let Some(chunk) = self.next_chunk()? else { return Ok(0) };
            self.chunk = io::Cursor::new(chunk);
        }
        self.chunk.read(output)
    }
}
