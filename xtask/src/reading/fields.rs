//! Payload fields that a handler reads, and that its event does not have.

use super::{Kind, Mistake, Offer, Source, jq, scan};

/// The fields that a handler's sources read from the payload.
pub struct Reads<'a> {
    sources: &'a [Source],
    reads: Vec<Read<'a>>,
}

struct Read<'a> {
    source: &'a Source,
    path: String,
}

impl<'a> Reads<'a> {
    /// Finds each place where the sources read the payload.
    pub fn of(sources: &'a [Source]) -> Self {
        let mut reads = Vec::new();
        for source in sources {
            let paths = jq::fields(source.commands()).into_iter();
            let paths = paths.chain(scan::fields(&source.code));
            reads.extend(paths.map(|path| Read { source, path }));
        }
        Self { sources, reads }
    }

    /// Whether the sources may read the field, in a form that is understood here or in another.
    pub fn may_include(&self, field: &str) -> bool {
        field.split('.').all(|key| self.has_key(key))
    }

    fn has_key(&self, key: &str) -> bool {
        let mut paths = self.reads.iter().map(|read| &read.path);
        paths.any(|path| path.split('.').any(|step| step == key))
            || self.sources.iter().any(|source| is_key_in(source, key))
    }

    /// Whether something that does exist is read from the same object inside the payload.
    fn has_sound_neighbour(&self, path: &str, offer: &Offer) -> bool {
        path.rsplit_once('.').is_some_and(|(parent, _)| {
            (self.under(parent)).any(|it| it.path != parent && offer.fields.contains(&it.path))
        })
    }

    /// The reads of a field, or of something inside it.
    fn under(&self, field: &str) -> impl Iterator<Item = &Read<'a>> {
        let inside = format!("{field}.");
        let all = self.reads.iter();
        all.filter(move |read| format!("{}.", read.path).starts_with(&inside))
    }
}

/// Whether the word stands after a dot or a quote, as a key does and a variable does not.
fn is_key_in(source: &Source, key: &str) -> bool {
    let code = &source.code;
    code.match_indices(key).any(|(at, _)| {
        code[..at].ends_with(['.', '"', '\''])
            && !code[at + key.len()..].starts_with(|c: char| c.is_alphanumeric() || c == '_')
    })
}

impl Read<'_> {
    fn mistake(&self, kind: Kind, lacker: &str, fix: String) -> Mistake {
        let cause = format!("reads .{}, which {lacker} does not have", self.path);
        let key = self.path.rsplit('.').next().unwrap_or_default();
        let written = [
            format!(".{}", self.path),
            format!("{key}\""),
            format!("{key}'"),
        ];
        let found = written.iter().find(|text| self.source.code.contains(*text));
        let text = found.map_or(key, String::as_str);
        self.source.mistake(text, kind, cause, fix)
    }
}

/// The fields that are read and never sent.
pub fn mistakes(reads: &Reads<'_>, offer: &Offer) -> Vec<Mistake> {
    let payload = format!("the payload of {}", offer.event);
    let mut found = Vec::new();
    for read in &reads.reads {
        if let Some(fix) = remedy(&read.path, reads, offer) {
            let kind = match reads.has_sound_neighbour(&read.path, offer) {
                true => Kind::PartOfInput,
                false => Kind::Input,
            };
            found.push(read.mistake(kind, &payload, fix));
        }
    }
    for twin in offer.twins.iter().filter(|t| !reads.may_include(t.has)) {
        // A script that names the tool has thought of it.
        if let Some(read) = reads.under(twin.lacks).next()
            && !reads.has_key(twin.tool)
        {
            let fix = format!(
                "also read .{}, or take {} out of the matcher",
                twin.has, twin.tool
            );
            let call = format!("a call of {}", twin.tool);
            found.push(read.mistake(Kind::PartOfInput, &call, fix));
        }
    }
    found
}

/// What to do about reading `path`. None if it exists, or is only one of the names that are tried.
fn remedy(path: &str, reads: &Reads<'_>, offer: &Offer) -> Option<String> {
    let (parent, key) = first_missing(path, offer)?;
    let missing = &path[..parent.len() + key.len()];
    if let Some(right) = meant_by(missing, key, offer) {
        let rest = &path[missing.len()..];
        return (!reads.may_include(right)).then(|| format!("read .{right}{rest}"));
    }
    // A script that asks for the event or the tool may serve others, which have the field.
    if reads.may_include(offer.event_field) {
        return None;
    }
    if let Some(absent) = offer.absent.iter().find(|absent| absent.field == missing) {
        return Some(absent.fix.into());
    }
    let siblings = offer
        .fields
        .iter()
        .filter(|field| field.starts_with(parent));
    let siblings: Vec<&str> = siblings.map(String::as_str).collect();
    let reads_none = !parent.is_empty() && !siblings.iter().any(|field| reads.may_include(field));
    reads_none.then(|| {
        format!(
            "read one of .{}, or change the matcher",
            siblings.join(", .")
        )
    })
}

/// The first key of the path that cannot be there, after its parent's path and dot.
fn first_missing<'a>(path: &'a str, offer: &Offer) -> Option<(&'a str, &'a str)> {
    let mut start = 0;
    for key in path.split('.') {
        let (parent, field) = (&path[..start], &path[..start + key.len()]);
        if !offer.fields.contains(field) {
            return Some((parent, key));
        }
        if !offer.closed.contains(field) {
            return None;
        }
        start += key.len() + 1;
    }
    None
}

/// The real field that a missing one stands for: by a known alias, in another case or one level down.
fn meant_by<'a>(missing: &str, key: &str, offer: &'a Offer) -> Option<&'a str> {
    let aliases = offer.aliases.iter().filter(|a| a.wrong.contains(&missing));
    let mut rights = aliases.map(|alias| alias.right);
    let mut fields = offer.fields.iter().map(String::as_str);
    rights
        .find(|right| offer.fields.contains(*right))
        .or_else(|| {
            fields.find(|field| loosely(field.rsplit('.').next().unwrap_or(field)) == loosely(key))
        })
}

fn loosely(key: &str) -> String {
    key.replace('_', "").to_lowercase()
}
