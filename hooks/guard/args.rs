//! Splits a program's arguments into options and operands, as getopt would.
//!
//! Options are named in space-separated lists, where `--r[ecursive]` also takes abbreviations.

#[derive(Default)]
pub struct Args<'a> {
    options: Vec<(String, Option<&'a str>)>,
    pub operands: Vec<&'a str>,
    /// How many operands came before `--`, if there was one.
    pub separator: Option<usize>,
}

impl<'a> Args<'a> {
    /// Options may stand anywhere. Those in `valued` take a value.
    pub fn parse(words: &'a [String], valued: &str) -> Self {
        let mut args = Self::default();
        let mut rest = args.take_options(words, valued);
        while let Some((operand, more)) = rest.split_first() {
            args.operands.push(operand);
            rest = match args.separator {
                Some(_) => more,
                None => args.take_options(more, valued),
            };
        }
        args
    }

    /// The options before the first operand, and all the words from there on.
    pub fn leading(words: &'a [String], valued: &str) -> (Self, &'a [String]) {
        let mut args = Self::default();
        let rest = args.take_options(words, valued);
        (args, rest)
    }

    fn take_options(&mut self, mut words: &'a [String], valued: &str) -> &'a [String] {
        while let Some((word, rest)) = words.split_first() {
            if word.len() < 2 || !word.starts_with('-') {
                break;
            }
            words = rest;
            if word == "--" {
                self.separator = Some(self.operands.len());
                break;
            }
            let wants_next = if !word.starts_with("--") {
                self.take_cluster(&word[1..], valued)
            } else if let Some((name, value)) = word.split_once('=') {
                self.options.push((name.to_owned(), Some(value)));
                false
            } else {
                self.options.push((word.clone(), None));
                is_option(valued, word)
            };
            if let (true, Some(option), Some((value, rest))) =
                (wants_next, self.options.last_mut(), words.split_first())
            {
                option.1 = Some(value);
                words = rest;
            }
        }
        words
    }

    /// Takes the letters of `-abc`. True when the last one still needs its value.
    fn take_cluster(&mut self, letters: &'a str, valued: &str) -> bool {
        for (at, letter) in letters.char_indices() {
            let name = format!("-{letter}");
            if is_option(valued, &name) {
                let value = &letters[at + letter.len_utf8()..];
                self.options.push((name, Some(value)));
                return value.is_empty();
            }
            // What follows is a value that this program attaches, as in `-i.bak`.
            if !letter.is_ascii_alphanumeric() {
                break;
            }
            self.options.push((name, None));
        }
        false
    }

    pub fn has(&self, names: &str) -> bool {
        self.options.iter().any(|(name, _)| is_option(names, name))
    }

    /// Whether one of `on` is given, with none of `off` after it.
    pub fn is_on(&self, on: &str, off: &str) -> bool {
        let mut names = self.options.iter().rev().map(|(name, _)| name);
        let last = names.find(|name| is_option(on, name) || is_option(off, name));
        last.is_some_and(|name| is_option(on, name))
    }

    pub fn values(&self, names: &str) -> Vec<&'a str> {
        let given = self
            .options
            .iter()
            .filter(|(name, _)| is_option(names, name));
        given.filter_map(|(_, value)| *value).collect()
    }

    pub fn value(&self, names: &str) -> Option<&'a str> {
        self.values(names).pop()
    }

    /// The operands after the first `count`.
    pub fn after(&self, count: usize) -> &[&'a str] {
        self.operands.get(count..).unwrap_or_default()
    }
}

fn is_option(names: &str, given: &str) -> bool {
    names.split(' ').any(|name| match name.split_once('[') {
        Some((least, rest)) => {
            (given.strip_prefix(least)).is_some_and(|more| rest.starts_with(more))
        }
        None => name == given,
    })
}

/// Whether `name` is in a space-separated list.
pub fn is_among(list: &str, name: &str) -> bool {
    list.split(' ').any(|entry| entry == name)
}
