//! The bytes of a message's large arrays, which travel beside its JSON.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::sync::Arc;

/// The protocol's limit on the arrays of one message.
pub(crate) const MAX_ARRAYS: usize = 64 << 20;

/// Where the arrays of one run are.
///
/// Shared memory is read and not mapped. A component owns its `Vec`, so it needs one copy either
/// way, and a read needs no `unsafe` and sees all of a file that has grown since it was opened.
pub enum Arrays {
    Sent(Vec<u8>),
    Shared {
        file: Arc<File>,
        at: u64,
        size: usize,
    },
}

impl Arrays {
    pub(crate) fn read(&self, offset: usize, length: usize) -> Result<Vec<u8>, String> {
        let size = match self {
            Arrays::Sent(bytes) => bytes.len(),
            Arrays::Shared { size, .. } => MAX_ARRAYS.min(*size),
        };
        if offset > size || length > size - offset {
            return Err(format!("it is not within the {size} bytes that were sent"));
        }
        match self {
            Arrays::Sent(bytes) => Ok(bytes[offset..][..length].to_vec()),
            Arrays::Shared { file, at, .. } => {
                let mut bytes = vec![0; length];
                file.read_exact_at(&mut bytes, at.saturating_add(offset as u64))
                    .map_err(|error| format!("reading shared memory: {error}"))?;
                Ok(bytes)
            }
        }
    }
}

const BASE64: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// Reads a short list of bytes, which the robot leaves in the JSON.
pub(crate) fn from_base64(text: &str) -> Option<Vec<u8>> {
    let (mut bytes, mut bits, mut count) = (Vec::new(), 0usize, 0);
    for letter in text.trim_end_matches('=').bytes() {
        bits = (bits << 6) | BASE64.iter().position(|&known| known == letter)?;
        count += 6;
        if count >= 8 {
            count -= 8;
            bytes.push((bits >> count) as u8);
        }
    }
    Some(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn base64_is_read_with_each_padding() {
        assert_eq!(from_base64("").unwrap(), []);
        assert_eq!(from_base64("/w==").unwrap(), [255]);
        assert_eq!(from_base64("+/8=").unwrap(), [251, 255]);
        assert_eq!(from_base64("Y29nbmV0IHJvYm90").unwrap(), b"cognet robot");
        assert_eq!(from_base64("a b"), None);
    }

    #[test]
    fn an_array_lies_within_what_was_sent() {
        let arrays = Arrays::Sent(vec![1, 2, 3]);
        assert_eq!(arrays.read(1, 2).unwrap(), [2, 3]);
        for (offset, length) in [(1, 3), (4, 0), (1, usize::MAX), (usize::MAX, 2)] {
            assert!(arrays.read(offset, length).is_err());
        }
    }
}
