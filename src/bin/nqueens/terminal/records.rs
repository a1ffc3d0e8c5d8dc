//! Results on standard output, as text, JSON lines or CSV.

use std::fmt::Display;
use std::io::{self, Write};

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

pub struct Records {
    format: Format,
    has_header: bool,
}

impl Records {
    pub fn new(format: Format) -> Self {
        Self { format, has_header: false }
    }

    /// Writes one result: `text`, or `record`, whose fields are the keys and the columns. Empty text writes nothing.
    pub fn write(&mut self, text: impl Display, record: &impl Serialize) -> io::Result<()> {
        let line = match self.format {
            Format::Text => Some(text.to_string())
                .filter(|text| !text.is_empty())
                .map_or_else(Vec::new, |text| (human::harmless(&text) + "\n").into()),
            Format::Json => (serde_json::to_string(record)? + "\n").into(),
            Format::Csv => self.csv(&serde_json::to_value(record)?)?,
        };
        let mut out = io::stdout().lock();
        out.write_all(&line)?;
        out.flush()
    }

    /// Writes a line that only text has.
    pub fn heading(&mut self, text: &str) -> io::Result<()> {
        if self.format == Format::Text { self.write(text, &()) } else { Ok(()) }
    }

    fn csv(&mut self, fields: &Value) -> io::Result<Vec<u8>> {
        let fields = || fields.as_object().into_iter().flatten();
        let mut writer = csv::Writer::from_writer(Vec::new());
        if !std::mem::replace(&mut self.has_header, true) {
            writer.write_record(fields().map(|(key, _)| key))?;
        }
        writer.write_record(fields().map(|(_, value)| match value {
            // A spreadsheet would run it as a formula.
            Value::String(text) if text.starts_with(['=', '+', '-', '@', '\t', '\r', '\0']) => {
                format!("'{text}")
            }
            Value::String(text) => text.clone(),
            Value::Null => String::new(),
            other => other.to_string(),
        }))?;
        writer.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}
