//! The `expect` key.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::de::{self, IntoDeserializer};
use serde::{Deserialize, Deserializer, Serialize};

use super::Placeholders;
use super::shapes::{OneOrMany, deserialize_by_shape};
use crate::json::Object;
use crate::outcome::{Layer, Verdict};
use crate::text;
use crate::yaml::{Either, Error, Node, Shape, Value};

/// What must hold after a call.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Expect {
    /// The acceptable verdicts.
    pub verdict: Option<Verdicts>,
    /// The layer that decided.
    pub by: Option<Layer>,
    /// Text in the command of the handler that must have given the verdict.
    pub hook: Option<String>,
    /// A handler's exit code.
    pub exit: Option<i32>,
    /// A handler's standard output.
    pub stdout: Option<TextCheck>,
    /// A handler's standard error.
    pub stderr: Option<TextCheck>,
    /// A subset of a handler's JSON output.
    pub json: Option<Object>,
    /// The reason for the verdict.
    pub reason: Option<TextCheck>,
    /// All text that hooks pass to the model.
    pub model_sees: Option<TextCheck>,
    /// All text that hooks pass to the user.
    pub user_sees: Option<TextCheck>,
    /// How many handlers were launched.
    pub hooks: Option<usize>,
    /// The tool input after normalisation and rewrites, exactly.
    pub input: Option<Object>,
    /// By path: text to find afterwards, or `{absent: true}`.
    pub files: BTreeMap<String, FileCheck>,
    /// Shell that must succeed afterwards.
    pub check: Option<String>,
}

impl Expect {
    /// Expects one of these verdicts, and nothing else.
    pub fn verdict(verdicts: impl Into<Vec<Verdict>>) -> Self {
        Self {
            verdict: Some(Verdicts(verdicts.into())),
            ..Self::default()
        }
    }

    /// Refuses an `expect` that could not fail.
    pub(super) fn read(node: &Node) -> Result<Self, Error> {
        let expect = match node.value {
            Value::Map(_) => {
                node.check_keys("`expect`", crate::yaml::field_names::<Self>())?;
                node.read()?
            }
            _ if node.is_null() => Self::default(),
            _ => Self::verdict(node.read::<Verdicts>()?.0),
        };
        if expect == Self::default() {
            return Err(Error::new("an empty `expect` checks nothing")
                .help("give a verdict such as `deny` or `pass`, or remove the key")
                .at(node));
        }
        for (key, value) in [("hook", &expect.hook), ("check", &expect.check)] {
            if value.as_ref().is_some_and(|text| text.trim().is_empty()) {
                let at = node.get(key).unwrap_or(node);
                return Err(Error::new(format!("an empty `{key}` checks nothing")).at(at));
            }
        }
        for (path, _) in node.get("files").into_iter().flat_map(Node::entries) {
            super::world::check_path(path)?;
        }
        Ok(expect)
    }
}

/// A verdict, a list of acceptable verdicts, or `pass` for `[allow, neutral]`.
#[derive(Debug, Clone, PartialEq, JsonSchema)]
pub struct Verdicts(#[schemars(with = "OneOrMany<Word>")] pub Vec<Verdict>);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "VerdictWord")]
enum Word {
    Deny,
    Defer,
    Ask,
    Allow,
    Feedback,
    Neutral,
    Pass,
}

const PASS: [Verdict; 2] = [Verdict::Allow, Verdict::Neutral];

impl Shape for Verdicts {
    const FORMS: &'static str = "a verdict or a list of verdicts";

    fn from_text<E: de::Error>(word: &str) -> Result<Self, E> {
        Ok(Self(match Word::deserialize(word.into_deserializer())? {
            Word::Pass => PASS.to_vec(),
            _ => vec![Verdict::deserialize(word.into_deserializer())?],
        }))
    }

    fn from_list<'de, D: Deserializer<'de>>(list: D) -> Result<Self, D::Error> {
        let lists = Vec::<Self>::deserialize(list)?;
        if lists.is_empty() {
            return Err(de::Error::custom(
                "an empty list of verdicts checks nothing",
            ));
        }
        Ok(Self(lists.into_iter().flat_map(|list| list.0).collect()))
    }
}

impl Serialize for Verdicts {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.as_slice() {
            [one] => one.serialize(serializer),
            all if all == PASS => "pass".serialize(serializer),
            all => all.serialize(serializer),
        }
    }
}

impl fmt::Display for Verdicts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 == PASS {
            return f.write_str("pass");
        }
        let words: Vec<String> = self.0.iter().map(Verdict::to_string).collect();
        f.write_str(&words.join(" or "))
    }
}

/// A substring, `{regex}`, `{not}`, or a list of those that must all hold.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
pub enum TextCheck {
    Contains(String),
    Regex { regex: String },
    Not { not: Box<TextCheck> },
    All(Vec<TextCheck>),
}

impl TextCheck {
    /// Empty text asks for no text at all, since every text contains it.
    /// `not` over a list means that none of its items may hold.
    pub fn holds(&self, text: &str, names: &Placeholders) -> bool {
        match self {
            Self::Contains(part) if part.is_empty() => text.trim().is_empty(),
            Self::Contains(part) => text.contains(&names.fill(part)),
            Self::Regex { regex } => regex::Regex::new(&names.fill_regex(regex))
                .is_ok_and(|re| re.is_match(text) || re.is_match(text.trim_end_matches('\n'))),
            Self::Not { not } => !not.parts().iter().any(|part| part.holds(text, names)),
            Self::All(checks) => checks.iter().all(|check| check.holds(text, names)),
        }
    }

    /// The single checks that it is made of.
    pub fn parts(&self) -> Vec<&TextCheck> {
        match self {
            Self::All(checks) => checks.iter().flat_map(Self::parts).collect(),
            single => vec![single],
        }
    }
}

impl fmt::Display for TextCheck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Contains(part) if part.is_empty() => f.write_str("empty"),
            Self::Contains(part) => write!(f, "containing {}", text::quote(part)),
            Self::Regex { regex } => write!(f, "matching /{}/", text::one_line(regex)),
            Self::Not { not } => write!(f, "not {not}"),
            Self::All(checks) => {
                let parts: Vec<String> = checks.iter().map(Self::to_string).collect();
                f.write_str(&parts.join(" and "))
            }
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CheckKeys {
    regex: Option<String>,
    not: Option<TextCheck>,
    absent: Option<bool>,
}

impl CheckKeys {
    fn into_check<E: de::Error>(self) -> Result<TextCheck, E> {
        match (self.regex, self.not, self.absent) {
            (Some(regex), None, None) => {
                let sample = Placeholders {
                    project: "project".into(),
                    home: "home".into(),
                    session: "session".into(),
                };
                if regex.is_empty() {
                    return Err(E::custom("an empty regex checks nothing"));
                }
                regex::Regex::new(&sample.fill_regex(&regex))
                    .map_err(|error| E::custom(text::regex_error(&error)))?;
                Ok(TextCheck::Regex { regex })
            }
            (None, Some(not), None) => Ok(TextCheck::Not { not: Box::new(not) }),
            _ => Err(E::custom(format!("expected {}", TextCheck::FORMS))),
        }
    }
}

impl Shape for TextCheck {
    const FORMS: &'static str = "text, {regex: …}, {not: …} or a list of those";

    fn from_text<E: de::Error>(text: &str) -> Result<Self, E> {
        Ok(Self::Contains(text.into()))
    }

    fn from_list<'de, D: Deserializer<'de>>(list: D) -> Result<Self, D::Error> {
        let checks = Vec::deserialize(list)?;
        if checks.is_empty() {
            return Err(de::Error::custom("an empty list checks nothing"));
        }
        Ok(Self::All(checks))
    }

    fn from_map<'de, D: Deserializer<'de>>(map: D) -> Result<Self, D::Error> {
        CheckKeys::deserialize(map)?.into_check()
    }
}

/// Text to find in a file, or `{absent: true}`.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
pub enum FileCheck {
    Absent { absent: bool },
    Text(TextCheck),
}

impl Shape for FileCheck {
    const FORMS: &'static str = "text to find or {absent: true}";

    fn from_text<E: de::Error>(text: &str) -> Result<Self, E> {
        TextCheck::from_text(text).map(Self::Text)
    }

    fn from_list<'de, D: Deserializer<'de>>(list: D) -> Result<Self, D::Error> {
        TextCheck::from_list(list).map(Self::Text)
    }

    fn from_map<'de, D: Deserializer<'de>>(map: D) -> Result<Self, D::Error> {
        match CheckKeys::deserialize(map)? {
            CheckKeys {
                regex: None,
                not: None,
                absent: Some(absent),
            } => Ok(Self::Absent { absent }),
            keys => keys.into_check().map(Self::Text),
        }
    }
}

deserialize_by_shape!(Verdicts, TextCheck, FileCheck);
