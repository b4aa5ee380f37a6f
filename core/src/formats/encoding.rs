//! Why some bytes are not text.

/// The reason that an input is not UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotUtf8 {
    /// It starts with the byte-order mark of a wider encoding.
    #[error("the input is UTF-{bits} text; save it as UTF-8")]
    Wide {
        /// 16 or 32.
        bits: u8,
    },
    /// It is MLIR's binary form.
    #[error("this is MLIR bytecode; `mlir-opt` turns it into text")]
    MlirBytecode,
    /// It has NUL bytes, and is in no binary format that is read.
    #[error("the input is not UTF-8 text, nor a binary that Cutaway reads")]
    Binary,
    /// It is text in an encoding of single bytes, or one that was cut inside a character.
    #[error(
        "line {line}, column {column}: the byte {byte:#04X} is not UTF-8; save the text as UTF-8"
    )]
    Byte {
        /// The line of the first such byte, from 1.
        line: usize,
        /// Its column in bytes, from 1.
        column: usize,
        /// Its value.
        byte: u8,
    },
}

impl NotUtf8 {
    /// What is wrong with `bytes`, of which the one at `offset` is the first that is not UTF-8.
    pub fn at(bytes: &[u8], offset: usize) -> Self {
        match bytes {
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Self::Wide { bits: 32 },
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Self::Wide { bits: 16 },
            [b'M', b'L', 0xef, b'R', ..] => Self::MlirBytecode,
            _ if bytes.contains(&0) => Self::Binary,
            _ => {
                let before = &bytes[..offset];
                let line_start = memchr::memrchr(b'\n', before).map_or(0, |end| end + 1);
                let line = memchr::memchr_iter(b'\n', before).count() + 1;
                Self::Byte { line, column: offset - line_start + 1, byte: bytes[offset] }
            }
        }
    }
}
