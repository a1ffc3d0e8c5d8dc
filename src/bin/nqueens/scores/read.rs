//! Reading saved results, as JSON or CSV.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, ensure};
use csv::StringRecord;
use serde_json::{Deserializer, Value};

use super::Row;

/// Thousands of times a sweep's rows.
const MOST_BYTES: u64 = 50_000_000;

/// The sweeps in a file, each in ascending order of threads. `-` is standard input.
pub fn read(path: &Path) -> anyhow::Result<Vec<Vec<Row>>> {
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(std::io::stdin())
    } else {
        Box::new(File::open(path)?)
    };
    let mut bytes = Vec::new();
    source.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MOST_BYTES, "saved results may have at most {MOST_BYTES} bytes");
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let rows = rows(&text).context("this is no result of bench with --format json or csv")?;
    ensure!(!rows.is_empty(), "there is no result here; save one with bench --format json or csv");

    // One sweep's rows differ only in their figures, and have each number of threads once.
    let mut sweeps: Vec<Vec<Row>> = Vec::new();
    for row in rows {
        let threads = if row.device.is_some() { 0..=0 } else { 1..=nqueens::MAX_THREADS };
        let is_sound = threads.contains(&row.threads) && (1e-9..1e15).contains(&row.score());
        ensure!(is_sound, "the row for {} threads has an impossible figure", row.threads);
        let key = |row: &Row| {
            (row.workload(), row.machine(), row.simd.clone(), row.version.clone(), row.date.clone())
        };
        match sweeps.last_mut() {
            Some(sweep)
                if key(&sweep[0]) == key(&row)
                    && sweep.iter().all(|other| other.threads != row.threads) =>
            {
                sweep.push(row)
            }
            _ => sweeps.push(vec![row]),
        }
    }
    sweeps.iter_mut().for_each(|sweep| sweep.sort_by_key(|row| row.threads));
    Ok(sweeps)
}

/// CSV with any delimiter that a spreadsheet saves it with, or else JSON.
fn rows(text: &str) -> anyhow::Result<Vec<Row>> {
    let as_csv = [b',', b';', b'\t'].into_iter().find_map(|it| from_csv(text, it).transpose());
    as_csv.unwrap_or_else(|| from_json(text))
}

/// Objects one after another, or in an array.
fn from_json(text: &str) -> anyhow::Result<Vec<Row>> {
    let mut rows = Vec::new();
    for value in Deserializer::from_str(text).into_iter::<Value>() {
        match value? {
            array @ Value::Array(_) => rows.extend(serde_json::from_value::<Vec<Row>>(array)?),
            object => rows.push(serde_json::from_value(object)?),
        }
    }
    Ok(rows)
}

/// `None` if it has no header with this delimiter. Titles may come before that, and appending a result repeats it.
fn from_csv(text: &str, delimiter: u8) -> anyhow::Result<Option<Vec<Row>>> {
    const COLUMN: &str = "median_seconds";
    let mut reader = csv::ReaderBuilder::new();
    reader
        .delimiter(delimiter)
        .comment(Some(b'#'))
        .trim(csv::Trim::All)
        .has_headers(false)
        .flexible(true);
    let (mut header, mut rows) = (None, Vec::new());
    for record in reader.from_reader(text.as_bytes()).records() {
        let record = record?;
        let (line, found) = (record.position().map_or(0, csv::Position::line), record.len());
        if record.iter().any(|field| field.eq_ignore_ascii_case(COLUMN)) {
            header = Some(record.iter().map(str::to_lowercase).collect::<StringRecord>());
        } else if let Some(header) = header.as_ref().filter(|_| !record.as_slice().is_empty()) {
            ensure!(
                found == header.len(),
                "line {line} has {found} of {} columns; is a decimal comma unquoted?",
                header.len()
            );
            let row = with_decimal_points(header, &record).deserialize(Some(header));
            rows.push(row.with_context(|| format!("line {line}"))?);
        }
    }
    Ok(header.map(|_| rows))
}

/// A figure's comma is a decimal one, unless another figure of its row has a point.
fn with_decimal_points(header: &StringRecord, record: &StringRecord) -> StringRecord {
    let cells = || header.iter().map(|key| Row::FIGURES.contains(&key)).zip(record);
    if cells().any(|(is_figure, cell)| is_figure && cell.contains('.')) {
        return record.clone();
    }
    cells()
        .map(|(is_figure, cell)| if is_figure { cell.replace(',', ".") } else { cell.to_owned() })
        .collect()
}
