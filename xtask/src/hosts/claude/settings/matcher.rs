//! The `matcher` of a group of handlers.

use crate::host::{self, Selects};
use crate::hosts::claude::events::Event;
use crate::hosts::claude::tools;
use crate::outcome::Advice;

#[derive(Debug, Clone)]
pub struct Matcher {
    pub text: String,
    kind: Kind,
}

#[derive(Debug, Clone)]
enum Kind {
    Everything,
    Names(Vec<String>),
    Regex(Box<regress::Regex>),
    Invalid(String),
}

impl Matcher {
    pub fn new(text: &str) -> Self {
        let plain = |c: char| c.is_ascii_alphanumeric() || "_- ,|".contains(c);
        let kind = if matches!(text, "" | "*") {
            Kind::Everything
        } else if text.chars().all(plain) {
            let names = text
                .split(['|', ','])
                .map(str::trim)
                .filter(|name| !name.is_empty());
            Kind::Names(names.map(Into::into).collect())
        } else {
            match regress::Regex::new(text) {
                Ok(regex) => Kind::Regex(Box::new(regex)),
                Err(error) => Kind::Invalid(error.to_string()),
            }
        };
        Self {
            text: text.into(),
            kind,
        }
    }

    pub fn matches(&self, subject: &str) -> bool {
        tools::spellings(subject).any(|name| match &self.kind {
            Kind::Everything => true,
            Kind::Names(names) => names.iter().any(|listed| listed == name),
            Kind::Regex(regex) => regex.find(name).is_some(),
            Kind::Invalid(_) => false,
        })
    }

    /// Why the matcher, or one name in it, can never select a call of `event`.
    pub fn defect(&self, event: &Event) -> Option<Advice> {
        let text = &self.text;
        event.matched_on?;
        if let Some((tool, _)) = text.split_once('(')
            && event.has_tool()
            && tools::is_known(tool)
            // Anything else before the bracket makes it a regex with a group.
            && tool.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
            && !tool.ends_with('_')
            && !self.matches(tool)
        {
            return Some(Advice::new(
                format!(
                    "the matcher \"{text}\" is a permission rule, but a matcher sees only the tool's name"
                ),
                format!("use \"matcher\": \"{tool}\", and put \"if\": \"{text}\" on the handler"),
            ));
        }
        match &self.kind {
            Kind::Invalid(error) => Some(Advice::new(
                format!(
                    "the matcher \"{text}\" is not a valid JavaScript regex ({error}), so it never matches"
                ),
                "list names as \"Edit|Write\", and write `.*` for any text",
            )),
            Kind::Names(names) if names.is_empty() => Some(Advice::new(
                format!("the matcher \"{text}\" names nothing"),
                "use \"*\" to match everything",
            )),
            Kind::Names(names) if event.has_tool() => {
                names.iter().find_map(|name| name_defect(name))
            }
            _ => None,
        }
    }
}

fn name_defect(name: &str) -> Option<Advice> {
    let (cause, better) = if name
        .strip_prefix("mcp__")
        .is_some_and(|rest| !rest.contains("__"))
    {
        (
            "names a server, and a plain name must equal the whole tool name",
            format!("{name}__.*"),
        )
    } else if name.contains(' ') {
        (
            "is read as one name",
            name.split_whitespace().collect::<Vec<_>>().join("|"),
        )
    } else if tools::is_known(name) || name == "MultiEdit" {
        return None;
    } else {
        let meant = crate::text::closest(name, tools::names())?;
        (
            "is no tool: names are exact and case-sensitive",
            meant.to_owned(),
        )
    };
    Some(Advice::new(
        format!("\"{name}\" in the matcher {cause}"),
        format!("write \"{better}\""),
    ))
}

impl host::Matcher for Matcher {
    fn text(&self) -> &str {
        &self.text
    }

    fn selects(&self) -> Selects<'_> {
        match &self.kind {
            Kind::Everything => Selects::Everything,
            Kind::Names(names) => Selects::Names(names),
            Kind::Regex(_) | Kind::Invalid(_) => Selects::Pattern,
        }
    }

    fn matches(&self, subject: &str) -> bool {
        Self::matches(self, subject)
    }
}
