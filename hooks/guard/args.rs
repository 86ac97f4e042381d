//! Splits a program's arguments into options and operands, as getopt would.
//!
//! [`Args`] is told only which options take a value. Any other option is taken for a flag.

/// Names of options, dashes included.
pub type Names<'n> = &'n [&'n str];

/// The arguments of one program.
#[derive(Default)]
pub struct Args<'a> {
    options: Vec<Given<'a>>,
    pub operands: Vec<&'a str>,
    /// How many operands came before `--`, if there was one.
    pub separator: Option<usize>,
}

/// One option on the command line.
struct Given<'a> {
    name: String,
    value: Option<&'a str>,
}

impl Given<'_> {
    fn is(&self, names: Names) -> bool {
        names.contains(&self.name.as_str())
    }
}

impl<'a> Args<'a> {
    /// Options may stand anywhere. Those in `valued` take a value.
    pub fn parse(words: &'a [String], valued: Names) -> Self {
        Self::abbreviated(words, valued, &[])
    }

    /// The same, for a program that takes any start of a name in `long` for that name.
    pub fn abbreviated(words: &'a [String], valued: Names, long: Names) -> Self {
        let mut args = Self::default();
        let mut rest = args.take_options(words, valued, long);
        while let Some((operand, more)) = rest.split_first() {
            args.operands.push(operand);
            rest = match args.separator {
                Some(_) => more,
                None => args.take_options(more, valued, long),
            };
        }
        args
    }

    /// The options before the first operand, and all the words from there on.
    pub fn leading(words: &'a [String], valued: Names) -> (Self, &'a [String]) {
        let mut args = Self::default();
        let rest = args.take_options(words, valued, &[]);
        (args, rest)
    }

    fn take_options(
        &mut self,
        mut words: &'a [String],
        valued: Names,
        long: Names,
    ) -> &'a [String] {
        while let Some((word, rest)) = words.split_first() {
            if word.len() < 2 || !word.starts_with('-') {
                break;
            }
            words = rest;
            if word == "--" {
                self.separator = Some(self.operands.len());
                break;
            }
            let wants_next = if word.starts_with("--") {
                self.take_long(word, valued, long)
            } else {
                self.take_cluster(&word[1..], valued)
            };
            if let (true, Some(option), Some((value, rest))) =
                (wants_next, self.options.last_mut(), words.split_first())
            {
                option.value = Some(value);
                words = rest;
            }
        }
        words
    }

    /// Takes `--name` or `--name=value`. True when it still needs its value.
    fn take_long(&mut self, word: &'a str, valued: Names, long: Names) -> bool {
        let (name, value) = match word.split_once('=') {
            Some((name, value)) => (name, Some(value)),
            None => (word, None),
        };
        let whole = long.iter().find(|whole| whole.starts_with(name));
        let name = whole.map_or(name, |whole| whole);
        self.push(name, value);
        value.is_none() && valued.contains(&name)
    }

    /// Takes the letters of `-abc`. True when the last one still needs its value.
    fn take_cluster(&mut self, letters: &'a str, valued: Names) -> bool {
        for (at, letter) in letters.char_indices() {
            let name = format!("-{letter}");
            if valued.contains(&name.as_str()) {
                let value = &letters[at + letter.len_utf8()..];
                self.push(&name, Some(value));
                return value.is_empty();
            }
            // What follows is a value that this program attaches, as in `-i.bak`.
            if !letter.is_ascii_alphanumeric() {
                break;
            }
            self.push(&name, None);
        }
        false
    }

    fn push(&mut self, name: &str, value: Option<&'a str>) {
        let name = name.to_owned();
        self.options.push(Given { name, value });
    }

    /// Whether any of these options is given.
    pub fn has(&self, names: Names) -> bool {
        self.options.iter().any(|given| given.is(names))
    }

    /// Whether one of `on` is given, with none of `off` after it.
    pub fn is_on(&self, on: Names, off: Names) -> bool {
        let mut options = self.options.iter().rev();
        let last = options.find(|given| given.is(on) || given.is(off));
        last.is_some_and(|given| given.is(on))
    }

    /// Every value that these options are given, in order.
    pub fn values(&self, names: Names) -> Vec<&'a str> {
        let options = self.options.iter().filter(|given| given.is(names));
        options.filter_map(|given| given.value).collect()
    }

    /// The last of those, which is the one in force.
    pub fn value(&self, names: Names) -> Option<&'a str> {
        self.values(names).pop()
    }

    /// The operands after the first `count`.
    pub fn after(&self, count: usize) -> &[&'a str] {
        self.operands.get(count..).unwrap_or_default()
    }
}
