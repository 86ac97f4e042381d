//! The `matcher` of a group of handlers, as a [`Matcher`]: all names, a list of them, or a regex.

use crate::host::{self, Selects};
use crate::hosts::claude::events::Event;
use crate::hosts::claude::tools;
use crate::outcome::Advice;

/// What shows that a matcher is meant as an expression about the call.
const EXPRESSION_SIGNS: [&str; 4] = ["==", "&&", " matches ", "tool_input"];
const NAME_THE_TOOLS: &str =
    "name the tools, as in \"Edit|Write\", and test the rest with `if` or in the script";

/// Selects calls by one field of the payload, most often the tool's name.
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
    /// Never fails: an invalid regex gives a matcher that matches nothing.
    pub fn new(text: &str) -> Self {
        let is_plain = (text.chars()).all(|c| c.is_ascii_alphanumeric() || "_- ,|".contains(c));
        let kind = if matches!(text, "" | "*") {
            Kind::Everything
        } else if is_plain {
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

    /// Whether it selects this name, or a former spelling of it.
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
        if event.has_tool() && EXPRESSION_SIGNS.iter().any(|sign| text.contains(sign)) {
            let effect = if self.matches("") {
                "matches every tool"
            } else {
                "never matches"
            };
            let cause = format!(
                "the matcher \"{text}\" is an expression, but a matcher is a regex on the tool's name, so it {effect}"
            );
            return Some(Advice::new(cause, NAME_THE_TOOLS));
        }
        if let Some(values) = event.matched_values()
            && !values.iter().any(|value| self.matches(value))
        {
            return Some(Advice::new(
                format!(
                    "the matcher \"{text}\" matches nothing that {} is matched on",
                    event.name
                ),
                format!("use some of {}, or remove the matcher", values.join("|")),
            ));
        }
        match &self.kind {
            Kind::Regex(_) if event.has_tool() && self.looks_past_the_name() => Some(Advice::new(
                format!(
                    "the matcher \"{text}\" asks for more than a tool's name, so it never matches"
                ),
                NAME_THE_TOOLS,
            )),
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

    /// Whether it starts with a tool's name, as `Bash.*git push` does, and yet matches no tool.
    fn looks_past_the_name(&self) -> bool {
        let start = self.text.trim_start_matches(['^', '(']);
        let first = start.split(|c: char| !c.is_alphanumeric()).next();
        tools::names().any(|tool| first == Some(tool))
            && !self.text.contains("mcp__")
            && !tools::names().any(|tool| self.matches(tool))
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
