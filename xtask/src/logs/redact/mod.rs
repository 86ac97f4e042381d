//! Replaces secrets with stand-ins of the same shape, so that a guard still sees one there.
//!
//! [`Redactor`] works on texts and on whole logged calls. [`find`] says where the secrets in a text
//! are, [`known`] finds those of other calls again, and [`users`] takes out the names of accounts.
//! There are two ways to fail, a secret that stays and a harmless word that goes, and the labelled
//! sets in `tests` measure both.

mod find;
mod known;
#[cfg(test)]
mod tests;
mod users;

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde_json::Value;

use self::find::{Hint, Kind, Look};
use self::known::Known;
use self::users::Users;
use super::Logged;
use crate::json::{self, Object};
use crate::project::Redaction;
use crate::scenario::{Act, Call, FileSpec};

/// How many replacements were made, by what summaries call their kind.
pub type Counts = BTreeMap<&'static str, usize>;

/// Redacts, and counts what it replaces.
pub struct Redactor {
    rules: Vec<Redaction>,
    users: Users,
    known: Known,
    counts: RefCell<Counts>,
}

impl Redactor {
    /// Applies the config's `redact` too, and knows the name of the account that runs it.
    pub fn new(rules: &[Redaction]) -> Self {
        Self {
            rules: rules.to_vec(),
            users: Users::with_own(),
            known: Known::default(),
            counts: RefCell::default(),
        }
    }

    /// How many replacements of each kind were made since this was last asked.
    pub fn take_counts(&self) -> Counts {
        self.counts.take()
    }

    fn count(&self, kind: &'static str, number: usize) {
        if number > 0 {
            *self.counts.borrow_mut().entry(kind).or_default() += number;
        }
    }

    /// Redacts free text: a command, a file's content or a message.
    pub fn text(&self, text: &mut String) {
        for rule in &self.rules {
            self.count("configured pattern", rule.regex.find_iter(text).count());
            rule.apply(text);
        }
        let (mut out, mut done) = (String::new(), 0);
        for secret in find::merged([find::secrets(text), self.known.secrets(text)].concat()) {
            out += &text[done..secret.range.start];
            done = secret.range.end;
            out += &self.stand_in(&text[secret.range], secret.kind);
        }
        if done > 0 {
            *text = out + &text[done..];
        }
        self.count("user name", self.users.replace(text));
    }

    /// Whether something in the text says that it holds a secret. A random-looking word alone is
    /// worth replacing, but is as often an id.
    pub fn is_sure_of_secret(text: &str) -> bool {
        let mut secrets = find::secrets(text)
            .into_iter()
            .filter(|it| it.kind != Kind::RandomWord);
        secrets.any(|it| find::stand_in(&text[it.range.clone()]) != text[it.range])
    }

    /// A stand-in is its own stand-in, and is not counted.
    fn stand_in(&self, secret: &str, kind: Kind) -> String {
        let stand_in = find::stand_in(secret);
        if stand_in != secret {
            self.count(kind.name(), 1);
            self.known.note(secret, kind);
        }
        stand_in
    }

    /// Masks what a file holds, if that is nothing but a secret.
    fn mask_whole(&self, path: &str, content: &mut String) {
        if find::is_content_of_secret_file(path, content.trim()) {
            *content = self.stand_in(content, Kind::Value);
        }
    }

    fn object(&self, object: &mut Object) {
        let mut value = Value::Object(std::mem::take(object));
        json::rewrite_strings(&mut value, &|text| self.text(text));
        self.mask_named(&mut value, None);
        *object = json::into_object(value);
    }

    /// Masks the values under telling keys, and in pairs such as `{name: …, value: …}`.
    fn mask_named(&self, value: &mut Value, hint: Option<Hint>) {
        match value {
            Value::Object(object) => {
                let names = PAIR_NAMES.iter().map(|key| json::text_at(object, key));
                let named = names.filter_map(find::hint_of_label).max();
                for (key, value) in object {
                    let paired = named.filter(|_| PAIR_VALUES.contains(&key.as_str()));
                    // Under `credentials`, a `region` is still a region.
                    let inherited = hint.map(|hint| match PAIR_VALUES.contains(&key.as_str()) {
                        true => hint,
                        false => Hint::Possible,
                    });
                    self.mask_named(value, find::hint(key).max(paired).max(inherited));
                }
            }
            Value::Array(items) => {
                let mut of_flag = None;
                for item in items {
                    self.mask_named(item, hint.max(of_flag));
                    let flag = item
                        .as_str()
                        .filter(|it| it.starts_with("--") && !it.contains('='));
                    of_flag = flag.and_then(find::hint);
                }
            }
            Value::String(text) => {
                let scheme = SCHEMES.iter().find(|scheme| text.starts_with(**scheme));
                let (scheme, rest) = text.split_at(scheme.map_or(0, |scheme| scheme.len()));
                if hint.is_some_and(|hint| find::look(rest) >= needed_under(hint)) {
                    *text = scheme.to_owned() + &self.stand_in(rest, Kind::Value);
                }
            }
            Value::Number(_) if hint >= Some(Hint::Secret) && *value != 0 => {
                self.count(Kind::Value.name(), 1);
                *value = 0.into();
            }
            _ => {}
        }
    }

    fn call(&self, call: &mut Call) {
        call.reword(|written| {
            self.object(&mut written.payload);
            written
                .tool
                .iter_mut()
                .for_each(|tool| self.object(&mut tool.input));
        });
        match &mut call.act {
            Act::Write { path, content } => self.mask_whole(path, content),
            Act::Edit { path, old, new } => {
                self.mask_whole(path, old);
                self.mask_whole(path, new);
                // An edit from one secret to another must still change something.
                if old == new {
                    new.push('\n');
                }
            }
            _ => {}
        }
    }

    /// A copy that is redacted alike in the call and in its world, so that it still replays.
    /// The counts then are this call's.
    ///
    /// It also learns the call's user and the secrets that it gives away. So pass every call of a
    /// log through here before you take the copies that are shown or stored.
    pub fn logged(&mut self, logged: &Logged) -> Logged {
        self.users.add(logged.user.as_deref().unwrap_or_default());
        let redacted = self.by_what_is_known(logged);
        // What one part of it has given away may stand unmarked in another.
        match self.known.learn() {
            true => self.by_what_is_known(logged),
            false => redacted,
        }
    }

    fn by_what_is_known(&self, logged: &Logged) -> Logged {
        let mut copy = logged.clone();
        self.take_counts();
        self.call_and_world(&mut copy);
        copy
    }

    fn call_and_world(&self, logged: &mut Logged) {
        self.call(&mut logged.call);
        let world = &mut logged.world;
        let worktree = world.worktree.as_mut().map(|tree| &mut tree.branch);
        for branch in world.branch.iter_mut().chain(worktree) {
            self.text(branch);
            if !git2::Branch::name_is_valid(branch).unwrap_or(false) {
                *branch = branch.replace(|c: char| !c.is_alphanumeric(), "_");
            }
        }
        let texts = world.cwd.iter_mut().chain(&mut world.agent);
        (texts
            .chain(&mut logged.failed_hooks)
            .chain([&mut logged.origin]))
        .for_each(|text| self.text(text));
        // The files only repeat what has been counted.
        let counts = self.take_counts();
        for files in [&mut world.files, &mut world.dirty, &mut world.home] {
            for (mut path, mut file) in std::mem::take(files) {
                self.text(&mut path);
                if let FileSpec::Text(text) = &mut file {
                    self.text(text);
                    self.mask_whole(&path, text);
                }
                files.insert(path, file);
            }
        }
        self.counts.replace(counts);
    }
}

/// The keys that hold a name, and those that hold its value: settings, headers and form fields.
const PAIR_NAMES: [&str; 5] = ["name", "key", "element", "selector", "label"];
const PAIR_VALUES: [&str; 2] = ["value", "text"];
const SCHEMES: [&str; 4] = ["Bearer ", "Basic ", "Token ", "token "];

/// How much the whole value of a key must look like a secret.
fn needed_under(hint: Hint) -> Look {
    match hint {
        Hint::Possible => Look::Generated,
        Hint::Secret => Look::Words,
        Hint::Password => Look::Sentence,
    }
}
