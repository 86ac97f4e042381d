//! `{{project}}` and the like: filled in on the way to a hook, put back afterwards.

use std::sync::LazyLock;

use serde_json::Value;

use crate::json::{self, Object};
use crate::text;

/// What `{{megabyte}}` stands for: 1 MiB of lines that are comments to a shell.
static MEGABYTE: LazyLock<String> =
    LazyLock::new(|| format!("# {}\n", ".".repeat(125)).repeat(8192));

/// What the placeholders stand for in one world.
#[derive(Debug, Clone)]
pub struct Placeholders {
    pub project: String,
    pub home: String,
    pub session: String,
}

impl Placeholders {
    fn pairs(&self) -> [(&'static str, &str); 4] {
        [
            ("{{megabyte}}", &MEGABYTE),
            ("{{project}}", &self.project),
            ("{{home}}", &self.home),
            ("{{session}}", &self.session),
        ]
    }

    /// The text with each placeholder replaced by its value.
    pub fn fill(&self, text: &str) -> String {
        let mut text = text.to_owned();
        if text.contains("{{") {
            for (name, value) in self.pairs() {
                text = text.replace(name, value);
            }
        }
        text
    }

    /// Fills them in as literal text inside a regular expression.
    pub fn fill_regex(&self, pattern: &str) -> String {
        let escaped = Self {
            project: regex::escape(&self.project),
            home: regex::escape(&self.home),
            session: regex::escape(&self.session),
        };
        escaped.fill(pattern)
    }

    /// Fills them in throughout an object, in its keys too.
    pub fn fill_object(&self, object: &Object) -> Object {
        let mut value = Value::Object(object.clone());
        json::rewrite_strings(&mut value, &|text| *text = self.fill(text));
        json::into_object(value)
    }

    /// The reverse of [`Self::fill`].
    pub fn restore(&self, text: &mut String) {
        for (name, value) in self.pairs() {
            text::replace(text, value, name);
        }
    }
}
