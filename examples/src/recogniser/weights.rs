//! A safetensors file, read one tensor at a time so that it is never held whole.

use std::io::{Read, Seek, SeekFrom};

use anyhow::{Context, Result, bail, ensure};
use npyz::half::f16;
use safetensors::Dtype;
use safetensors::tensor::Metadata;

/// No model's header is near this long.
const MAX_HEADER_BYTES: u64 = 1 << 24;

pub(super) trait Source: Read + Seek {}
impl<T: Read + Seek> Source for T {}

pub(super) struct Weights {
    source: Box<dyn Source>,
    header: Metadata,
    /// Where the tensors begin.
    start: u64,
}

impl Weights {
    pub fn new(mut source: impl Source + 'static) -> Result<Self> {
        let mut read = || {
            let mut length = [0; 8];
            source.read_exact(&mut length)?;
            let length = u64::from_le_bytes(length);
            ensure!(length <= MAX_HEADER_BYTES, "it has no header");
            let mut header = vec![0; length as usize];
            source.read_exact(&mut header)?;
            Ok((serde_json::from_slice(&header)?, 8 + length))
        };
        let (header, start): (Metadata, _) = read().context("this is no safetensors file")?;
        ensure!(
            source.seek(SeekFrom::End(0))? >= start + header.data_len() as u64,
            "the file is cut short; download it again"
        );
        Ok(Self {
            source: Box::new(source),
            header,
            start,
        })
    }

    /// A text that was stored with the tensors.
    pub fn note(&self, key: &str) -> Result<&str> {
        let notes = self.header.metadata().as_ref();
        notes
            .and_then(|notes| Some(notes.get(key)?.as_str()))
            .with_context(|| format!("its header lacks `{key}`"))
    }

    pub fn shape(&self, name: &str) -> Option<&[usize]> {
        Some(&self.header.info(name)?.shape)
    }

    /// The values of a tensor, which must have this shape.
    pub fn read(&mut self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        let info = self.header.info(name);
        let info = info.with_context(|| format!("it has no tensor `{name}`"))?;
        ensure!(
            info.shape == shape,
            "`{name}` has the shape {:?}, and must have {shape:?}",
            info.shape
        );
        let (first, end) = info.data_offsets;
        self.source
            .seek(SeekFrom::Start(self.start + first as u64))?;
        let mut bytes = Vec::with_capacity(end - first);
        (&mut self.source)
            .take((end - first) as u64)
            .read_to_end(&mut bytes)?;
        Ok(match info.dtype {
            Dtype::F32 => decode(&bytes, f32::from_le_bytes),
            Dtype::F16 => decode(&bytes, |own| f16::from_le_bytes(own).into()),
            other => bail!("`{name}` holds {other}, and must hold F32 or F16"),
        })
    }
}

fn decode<const N: usize>(bytes: &[u8], value: impl Fn([u8; N]) -> f32) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|&own| value(own)).collect()
}
