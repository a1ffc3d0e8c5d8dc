//! Rewriting JSON objects as their arrays, and a line `key: value` for each other member.
//! A carriage return parts lines that have the same number.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::value::RawValue;
use serde_json::{Deserializer, from_str};

use super::refusal::{Result, line_of};
use super::tokens::DEEPEST;

type Written = Result<(), Box<dyn std::error::Error>>;

pub(super) fn flatten(source: &str) -> Result<Cow<'_, str>> {
    let (mut rest, mut text) = (source, String::new());
    while let Some(found) = pattern!(r#"(\[\s*)*\{\s*"[^"\n]*"\s*:"#).find(rest) {
        let (before, json) = rest.split_at(found.start());
        (rest, text) = (json, text + before);
        // Of what comes between the parts that are replaced, only the line ends are kept.
        let mut put = |part: &str, plain: &str| {
            let (passed, from_part) = rest.split_at(part.as_ptr().addr() - rest.as_ptr().addr());
            text.extend(passed.matches('\n').chain(["\r", plain, "\r"]));
            rest = &from_part[part.len()..];
            if passed.matches("\":").count() > 1 { Err("a key is repeated".into()) } else { Ok(()) }
        };
        let mut first = Deserializer::from_str(json).into_iter::<&RawValue>().take(1);
        if let Err(cause) = first.try_for_each(|value| write(value?.get(), 0, &mut put)) {
            refuse!(line_of(json, source), "in this JSON, {cause}");
        }
    }
    Ok(if text.is_empty() { source.into() } else { (text + rest).into() })
}

/// Calls `put` with each part of `json` that says something, and the text to put in its place.
fn write(json: &str, depth: usize, put: &mut impl FnMut(&str, &str) -> Written) -> Written {
    // The rules of `dialects` know an object that has only numbered columns, or one square.
    let numbers = pattern!(r#"\A\{(\s*"([a-z_]*\d+|row|col\w*|[xy])"\s*:\s*\d+\s*,?){2,}\}\z"#);
    if depth > 2 * DEEPEST {
        return Err("values nest too deep".into());
    } else if numbers.is_match(json) || !json.contains('{') || json.starts_with('"') {
        return put(json, json);
    } else if json.starts_with('[') {
        put(&json[..1], "[")?;
        let items: Vec<&RawValue> = from_str(json)?;
        items.iter().try_for_each(|item| write(item.get(), depth + 1, put))?;
        return put(&json[json.len() - 1..], "]");
    }
    let mut members = Vec::from_iter(from_str::<BTreeMap<String, &RawValue>>(json)?);
    members.sort_by_key(|(_, value)| value.get().as_ptr());
    let is_size = |key: &str, value: &str| matches!(key, "n" | "N") && value.parse::<u32>().is_ok();
    let size = members.iter().find(|(key, value)| is_size(key, value.get()));
    put(&json[..1], &size.map_or("¤".to_owned(), |(_, size)| format!("§{size}")))?;
    for (key, value) in members.iter().map(|(key, value)| (key, value.get())) {
        match value {
            _ if is_size(key, value) => put(value, "¤")?,
            _ if value.starts_with(['[', '{']) => write(value, depth + 1, put)?,
            _ => put(value, &format!("{}: {value}", key.escape_debug()))?,
        }
    }
    put(&json[json.len() - 1..], size.map_or("¤", |_| "§"))
}
