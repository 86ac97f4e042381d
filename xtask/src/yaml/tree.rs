//! Builds the tree from the parser's events, within fixed limits.
//!
//! [`parse`] gives the root [`Node`]. Aliases and `<<` are resolved here, so readers never see them.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, Span};

use super::Error;

const MAX_DEPTH: usize = 64;
/// How much aliases may add to a file, counting each value as `NODE_COST` plus its text.
const MAX_ALIAS_BYTES: usize = 64 << 20;
const NODE_COST: usize = 64;

/// A value, and where it stands.
#[derive(Debug, Clone)]
pub struct Node {
    pub value: Value,
    /// Byte offsets into the source.
    pub span: Range<usize>,
    /// From 1.
    pub line: usize,
}

/// What a node holds. A map keeps its order, as pairs of a key and a value.
#[derive(Debug, Clone)]
pub enum Value {
    /// `plain` is set when it is unquoted, and so may also be read as a number, boolean or null.
    Scalar {
        text: String,
        plain: bool,
    },
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

impl Node {
    /// A scalar as it was written.
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    /// Whether it is empty, `~` or `null`, without quotes.
    pub fn is_null(&self) -> bool {
        matches!(&self.value, Value::Scalar { text, plain: true }
            if matches!(text.as_str(), "" | "~" | "null"))
    }

    /// The items of a list; none for anything else.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            _ => &[],
        }
    }

    /// The entries of a map; none for anything else.
    pub fn entries(&self) -> &[(Node, Node)] {
        match &self.value {
            Value::Map(entries) => entries,
            _ => &[],
        }
    }

    /// The key and the value of an entry.
    pub fn entry(&self, key: &str) -> Option<&(Node, Node)> {
        self.entries().iter().find(|(k, _)| k.text() == Some(key))
    }

    /// The items of the list under a key; none where there is no such list.
    pub fn items_of(&self, key: &str) -> &[Node] {
        self.get(key).map_or(&[], Node::items)
    }

    /// The entries of the map under a key; none where there is no such map.
    pub fn entries_of(&self, key: &str) -> &[(Node, Node)] {
        self.get(key).map_or(&[], Node::entries)
    }

    /// The value under a key.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|(_, value)| value)
    }

    /// A map that stands where this node does.
    pub fn with_entries(&self, entries: Vec<(Node, Node)>) -> Node {
        Node {
            value: Value::Map(entries),
            span: self.span.clone(),
            line: self.line,
        }
    }

    /// This map, with only the named keys.
    pub fn select(&self, keys: &[&str]) -> Node {
        let entries = self.entries().iter();
        let wanted = entries.filter(|(key, _)| key.text().is_some_and(|key| keys.contains(&key)));
        self.with_entries(wanted.cloned().collect())
    }

    fn children(&self) -> impl Iterator<Item = &Node> {
        let in_map = self.entries().iter().flat_map(|(key, value)| [key, value]);
        self.items().iter().chain(in_map)
    }

    /// About how many bytes a copy takes.
    fn cost(&self) -> usize {
        let own = NODE_COST + self.text().map_or(0, str::len);
        own + self.children().map(Node::cost).sum::<usize>()
    }

    /// How many levels lie under it.
    fn depth(&self) -> usize {
        let depths = self.children().map(|child| child.depth() + 1);
        depths.max().unwrap_or_default()
    }
}

/// Parses one document. An empty file gives a null.
pub fn parse(source: &str) -> Result<Node, Error> {
    let mut builder = Builder::default();
    for item in Parser::new_from_str(source) {
        let (event, span) = item.map_err(|error| {
            let at = error.marker().byte_offset().unwrap_or(source.len());
            Error {
                span: Some(at..at + 1),
                ..Error::new(format!("invalid YAML: {}", error.info())).help(syntax_help(source))
            }
        })?;
        builder.take(event, span)?;
    }
    Ok(builder.root.unwrap_or(Node {
        value: Value::Scalar {
            text: String::new(),
            plain: true,
        },
        span: 0..0,
        line: 1,
    }))
}

/// Names what text commonly brings along when it is pasted from a web page or a chat.
fn syntax_help(source: &str) -> &'static str {
    if has_line_starting(source, "```") {
        "remove the Markdown fences (```)"
    } else if source.contains(":\u{a0}") || has_line_starting(source, "\u{a0}") {
        "replace the no-break spaces (U+00A0) with ordinary ones"
    } else if source
        .lines()
        .any(|line| line.trim_start().starts_with("// "))
    {
        "a comment starts with `#`, not `//`"
    } else {
        "indent with spaces, and quote a value that holds `: ` or starts with a symbol"
    }
}

fn has_line_starting(source: &str, start: &str) -> bool {
    source.lines().any(|line| line.starts_with(start))
}

/// A list or a map that is being filled.
struct Open {
    node: Node,
    /// 0 for none.
    anchor: usize,
    children: Vec<Node>,
}

#[derive(Default)]
struct Builder {
    /// The innermost comes last.
    open: Vec<Open>,
    anchors: HashMap<usize, Node>,
    alias_bytes: usize,
    root: Option<Node>,
}

impl Builder {
    fn take(&mut self, event: Event<'_>, span: Span) -> Result<(), Error> {
        let mut node = Node {
            value: Value::List(Vec::new()),
            span: span.byte_range().unwrap_or(0..0),
            line: span.start.line(),
        };
        if event.tag().is_some() {
            if let Some(at) = span.tag_start().and_then(|mark| mark.byte_offset()) {
                node.span = at..at + 1;
            }
            return Err(Error::new("a value that starts with `!` is a YAML tag")
                .help("put the value in quotes")
                .at(&node));
        }
        let anchor = event.anchor_id().unwrap_or(0);
        match event {
            Event::Scalar { value, style, .. } => {
                node.value = Value::Scalar {
                    text: value.into_owned(),
                    plain: matches!(style, ScalarStyle::Plain { .. }),
                };
                self.add(node, anchor)
            }
            Event::SequenceStart { .. } | Event::MappingStart { .. } => {
                self.check_depth(1, &node)?;
                self.open.push(Open {
                    node,
                    anchor,
                    children: Vec::new(),
                });
                Ok(())
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some(Open {
                    mut node,
                    anchor,
                    mut children,
                }) = self.open.pop()
                else {
                    return Ok(());
                };
                children.shrink_to_fit();
                node.value = match event {
                    Event::SequenceEnd { .. } => Value::List(children),
                    _ => Value::Map(pair_up(children)?),
                };
                self.add(node, anchor)
            }
            Event::Alias { anchor_id, .. } => {
                let target = self.anchors.get(&anchor_id).cloned();
                let target = target
                    .ok_or_else(|| Error::new("an alias may not contain itself").at(&node))?;
                self.check_depth(target.depth(), &node)?;
                self.charge(&target, &node)?;
                node.value = target.value;
                self.add(node, 0)
            }
            _ => Ok(()),
        }
    }

    fn check_depth(&self, more: usize, at: &Node) -> Result<(), Error> {
        if self.open.len() + more > MAX_DEPTH {
            return Err(Error::new(format!("nested more than {MAX_DEPTH} levels deep")).at(at));
        }
        Ok(())
    }

    fn charge(&mut self, copy: &Node, at: &Node) -> Result<(), Error> {
        self.alias_bytes += copy.cost();
        if self.alias_bytes > MAX_ALIAS_BYTES {
            let limit = MAX_ALIAS_BYTES >> 20;
            return Err(
                Error::new(format!("YAML aliases expand to more than {limit} MiB"))
                    .help("move what is shared into `defaults`, or split the file")
                    .at(at),
            );
        }
        Ok(())
    }

    fn add(&mut self, node: Node, anchor: usize) -> Result<(), Error> {
        if anchor != 0 {
            self.charge(&node, &node)?;
            self.anchors.insert(anchor, node.clone());
        }
        match self.open.last_mut() {
            Some(parent) => parent.children.push(node),
            None if node.is_null() => {}
            None if self.root.is_none() => self.root = Some(node),
            None => {
                return Err(Error::new("the file holds a second YAML document")
                    .help("remove the `---` above, or move what follows to a file of its own")
                    .at(&node));
            }
        }
        Ok(())
    }
}

/// Turns alternating keys and values into entries, refusing repeats and applying `<<`.
fn pair_up(children: Vec<Node>) -> Result<Vec<(Node, Node)>, Error> {
    let mut entries = Vec::with_capacity(children.len() / 2);
    let mut inherited = Vec::new();
    let mut seen = HashSet::new();
    let mut children = children.into_iter();
    while let (Some(key), Some(value)) = (children.next(), children.next()) {
        let Some(name) = key.text() else {
            return Err(Error::new("a key must be text")
                .help("quote a value that starts with `{{`")
                .at(&key));
        };
        if !seen.insert(name.to_owned()) {
            return Err(Error::new(format!("the key `{name}` is repeated"))
                .help("remove one of them; a new scenario starts with `- `")
                .at(&key));
        }
        match (name, value.value) {
            ("<<", Value::Map(merged)) => inherited.extend(merged),
            ("<<", Value::List(maps)) if maps.iter().all(|map| !map.entries().is_empty()) => {
                inherited.extend(maps.iter().flat_map(|map| map.entries().iter().cloned()));
            }
            (_, inner) => entries.push((
                key,
                Node {
                    value: inner,
                    ..value
                },
            )),
        }
    }
    inherited.retain(|(key, _)| seen.insert(key.text().unwrap_or_default().to_owned()));
    entries.extend(inherited);
    Ok(entries)
}
