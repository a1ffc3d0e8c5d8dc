//! Pictures in files, or on standard output.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::Context;

/// Enough for what may come before an SVG's first element.
const PROLOGUE_BYTES: u64 = 4096;

/// A place to write an SVG. It is checked with the arguments, before any long work.
#[derive(Clone)]
pub struct SvgFile(PathBuf);

impl FromStr for SvgFile {
    type Err = String;

    /// A slip of the name must not cost a checkpoint, or the board being drawn.
    fn from_str(text: &str) -> Result<Self, String> {
        let file = Self(PathBuf::from(text));
        if file.is_stdout() {
            return Ok(file);
        }
        match may_write(&file.0) {
            Ok(true) => {}
            Ok(false) => return Err("this file exists and is no SVG; name a new file".to_owned()),
            Err(error) => return Err(format!("cannot write it: {error}")),
        }
        if file.0.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("svg")) {
            super::warn(format_args!("{text} will be an SVG, whatever its name says"));
        }
        Ok(file)
    }
}

/// It leaves nothing behind.
fn may_write(path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    if path.is_file() || path.is_dir() {
        File::options()
            .read(true)
            .write(true)
            .open(path)?
            .take(PROLOGUE_BYTES)
            .read_to_end(&mut start)?;
    } else if path.symlink_metadata().is_err() {
        File::create_new(path)?;
        fs::remove_file(path)?;
    }
    Ok(start.is_empty() || is_svg(&encoding_rs::UTF_8.decode(&start).0))
}

/// Only declarations and comments come before the `<svg>`, as they would not in a page that has one.
fn is_svg(text: &str) -> bool {
    let is_prologue =
        |tag: &&str| ["?", "!--", "!DOCTYPE svg"].iter().any(|start| tag.starts_with(start));
    let tags = text.trim_start().strip_prefix('<').map(|tags| tags.split('<'));
    tags.and_then(|mut tags| tags.find(|tag| !is_prologue(tag)))
        .is_some_and(|tag| tag.starts_with("svg"))
}

impl SvgFile {
    /// The picture then stands in for the command's other output.
    pub fn is_stdout(&self) -> bool {
        self.0 == Path::new("-")
    }

    pub fn write(&self, svg: &str) -> anyhow::Result<()> {
        if self.is_stdout() {
            return Ok(io::stdout().write_all(svg.as_bytes())?);
        }
        fs::write(&self.0, svg).with_context(|| format!("cannot write {}", self.0.display()))
    }
}
