//! Rewriting JSON objects as their arrays, and a line `key: value` for each other member.
//! A carriage return parts lines that have the same number.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::value::RawValue;
use serde_json::{Deserializer, from_str};

use super::rows::DEEPEST;
use super::{Result, line_of};

type Written = Result<(), Box<dyn std::error::Error>>;

struct Writer<'a> {
    /// What is left of the source.
    rest: &'a str,
    text: String,
}

pub(super) fn flatten(source: &str) -> Result<Cow<'_, str>> {
    let mut writer = Writer { rest: source, text: String::new() };
    while let Some(found) = pattern!(r#"(\[\s*)*\{\s*"[^"\n]*"\s*:"#).find(writer.rest) {
        let (before, json) = writer.rest.split_at(found.start());
        (writer.rest, writer.text) = (json, writer.text + before);
        let mut first = Deserializer::from_str(json).into_iter::<&RawValue>().take(1);
        if let Err(cause) = first.try_for_each(|value| writer.write(value?.get(), 0)) {
            refuse!(line_of(json, source), "in this JSON, {cause}");
        }
    }
    Ok(if writer.text.is_empty() { source.into() } else { (writer.text + writer.rest).into() })
}

impl Writer<'_> {
    /// Puts `text` in place of `part` of the source, and keeps only the line ends of what came before.
    fn put(&mut self, part: &str, text: &str) -> Written {
        let (passed, rest) = self.rest.split_at(part.as_ptr().addr() - self.rest.as_ptr().addr());
        self.text.extend(passed.matches('\n').chain(["\r", text, "\r"]));
        self.rest = &rest[part.len()..];
        if passed.matches("\":").count() > 1 { Err("a key is repeated".into()) } else { Ok(()) }
    }

    fn write(&mut self, json: &str, depth: usize) -> Written {
        // The rules of `dialects` know an object that has only numbered columns, or one square.
        let numbers = pattern!(r#"\A\{(\s*"([a-z_]*\d+|row|col\w*|[xy])"\s*:\s*\d+\s*,?){2,}\}\z"#);
        if depth > 2 * DEEPEST {
            return Err("values nest too deep".into());
        } else if numbers.is_match(json) || !json.contains('{') || json.starts_with('"') {
            return self.put(json, json);
        } else if json.starts_with('[') {
            self.put(&json[..1], "[")?;
            let items: Vec<&RawValue> = from_str(json)?;
            items.iter().try_for_each(|item| self.write(item.get(), depth + 1))?;
            return self.put(&json[json.len() - 1..], "]");
        }
        let mut members = Vec::from_iter(from_str::<BTreeMap<String, &RawValue>>(json)?);
        members.sort_by_key(|(_, value)| value.get().as_ptr());
        let is_size =
            |key: &str, value: &str| key.eq_ignore_ascii_case("n") && value.parse::<u32>().is_ok();
        let size = members.iter().find(|(key, value)| is_size(key, value.get()));
        self.put(&json[..1], &size.map_or("¤".to_owned(), |(_, size)| format!("§{size}")))?;
        for (key, value) in members.iter().map(|(key, value)| (key, value.get())) {
            match value {
                _ if is_size(key, value) => self.put(value, "¤")?,
                _ if value.starts_with(['[', '{']) => self.write(value, depth + 1)?,
                _ => self.put(value, &format!("{}: {value}", key.escape_debug()))?,
            }
        }
        self.put(&json[json.len() - 1..], size.map_or("¤", |_| "§"))
    }
}
