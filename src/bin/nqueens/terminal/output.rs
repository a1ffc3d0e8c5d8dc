//! Results on standard output, as text, JSON lines or CSV.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use clap::ValueEnum;
use serde::Serialize;
use serde_json::Value;

use super::human;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Csv,
}

pub struct Output {
    format: Format,
    /// The keys of the first record, which are the columns of all.
    header: Option<Vec<String>>,
    /// Whether a person reads it. JSON and CSV that go to a file or a pipe keep every character.
    is_shown: bool,
}

impl Output {
    pub fn new(format: Format) -> Self {
        let is_shown = format == Format::Text || io::stdout().is_terminal();
        Self { format, header: None, is_shown }
    }

    /// Writes one result: `text`, or `record`, whose fields are the keys and the columns. Empty text writes nothing.
    pub fn write(&mut self, text: impl Display, record: &impl Serialize) -> io::Result<()> {
        let (lines, mut out) = (self.lines(text, record)?, io::stdout().lock());
        out.write_all(lines.as_bytes())?;
        out.flush()
    }

    /// Writes a line that only text has.
    pub fn heading(&mut self, text: &str) -> io::Result<()> {
        if self.format == Format::Text { self.write(text, &()) } else { Ok(()) }
    }

    fn lines(&mut self, text: impl Display, record: &impl Serialize) -> io::Result<String> {
        let lines = match self.format {
            Format::Text => Some(text.to_string())
                .filter(|text| !text.is_empty())
                .map_or_else(String::new, |text| text + "\n"),
            Format::Json => serde_json::to_string(record)? + "\n",
            Format::Csv => self.csv(&serde_json::to_value(record)?)?,
        };
        Ok(if self.is_shown { human::harmless(&lines) } else { lines })
    }

    fn csv(&mut self, fields: &Value) -> io::Result<String> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        if self.header.is_none() {
            let keys = fields.as_object().into_iter().flat_map(|it| it.keys().cloned());
            writer.write_record(&*self.header.insert(keys.collect()))?;
        }
        writer.write_record(self.header.iter().flatten().map(|key| match &fields[key] {
            // A spreadsheet would run it as a formula.
            Value::String(text) if text.starts_with(['=', '+', '-', '@', '\t', '\r', '\0']) => {
                format!("'{text}")
            }
            Value::String(text) => text.clone(),
            Value::Null => String::new(),
            other => other.to_string(),
        }))?;
        let bytes = writer.into_inner().map_err(csv::IntoInnerError::into_error)?;
        String::from_utf8(bytes).map_err(io::Error::other)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_control_character_reaches_a_file_but_no_terminal() {
        let record = serde_json::json!({ "cpu": "a\u{9b}" });
        let lines = |format, is_shown| {
            Output { format, header: Some(vec!["cpu".to_owned()]), is_shown }
                .lines("", &record)
                .unwrap()
        };
        assert_eq!(lines(Format::Csv, false), "a\u{9b}\n");
        assert_eq!(lines(Format::Csv, true), "a\u{fffd}\n");
        assert_eq!(lines(Format::Json, true), "{\"cpu\":\"a\u{fffd}\"}\n");
    }
}
