//! Pictures in files.

use std::fs::{self, File};
use std::io::Read;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::Context;

/// A place to write an SVG. It is checked with the arguments, before any long work.
#[derive(Clone)]
pub struct SvgFile(PathBuf);

impl FromStr for SvgFile {
    type Err = &'static str;

    /// A slip of the name must not cost a checkpoint, or the board being drawn.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (path, mut start) = (PathBuf::from(text), Vec::new());
        if path.is_file() {
            let read = File::open(&path).and_then(|file| file.take(1024).read_to_end(&mut start));
            if read.is_err()
                || !start.is_empty() && !String::from_utf8_lossy(&start).contains("<svg")
            {
                return Err("this file exists and is no SVG; name a new file");
            }
        }
        Ok(Self(path))
    }
}

impl SvgFile {
    pub fn write(&self, svg: &str) -> anyhow::Result<()> {
        fs::write(&self.0, svg).with_context(|| format!("cannot write {}", self.0.display()))
    }
}
