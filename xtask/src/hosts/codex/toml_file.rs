//! Reads a `config.toml`, both into strict types and as a [`Document`] that knows its lines.

use std::ops::Range;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::host::Problem;
use crate::hosts::common::document::Document;
use crate::outcome::Origin;
use crate::yaml::{Node, Value};

/// Fails on bad syntax, and on a value that does not fit `T`.
pub fn parse<T: DeserializeOwned>(text: &str, file: &str) -> Result<(Document, T), Problem> {
    read(text, file).map_err(|error| {
        let origin = Origin {
            file: file.into(),
            line: line_at(text, error.span().map_or(0, |span| span.start)),
        };
        Problem::dropped(
            origin,
            format!("invalid TOML ({})", error.message()),
            "correct it",
        )
    })
}

fn read<T: DeserializeOwned>(text: &str, file: &str) -> Result<(Document, T), toml::de::Error> {
    let table = DeTable::parse(text)?;
    let root = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
    let document = Document {
        file: file.into(),
        value: toml::from_str(text)?,
        lines: Some(lines(&root, text)),
    };
    Ok((document, toml::from_str(text)?))
}

/// The shape of a value, with the line of each part.
fn lines(value: &Spanned<DeValue<'_>>, text: &str) -> Node {
    let shape = match value.get_ref() {
        DeValue::Array(items) => Value::List(items.iter().map(|item| lines(item, text)).collect()),
        DeValue::Table(table) => {
            let entries = table
                .iter()
                .map(|(key, value)| (leaf(key.get_ref(), key.span(), text), lines(value, text)));
            Value::Map(entries.collect())
        }
        _ => return leaf("", value.span(), text),
    };
    Node {
        value: shape,
        ..leaf("", value.span(), text)
    }
}

fn leaf(word: &str, span: Range<usize>, text: &str) -> Node {
    Node {
        value: Value::Scalar {
            text: word.into(),
            plain: false,
        },
        line: line_at(text, span.start),
        span,
    }
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text
        .bytes()
        .take(offset)
        .filter(|byte| *byte == b'\n')
        .count()
}
