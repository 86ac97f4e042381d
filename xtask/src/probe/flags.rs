//! Equivalent flags and refspecs, for the programs whose flags are listed here.

use super::plain::{Plain, is_bare};

/// For each program, flags that take no value: the short forms of each, and its long form.
#[rustfmt::skip]
const FLAGS: [(&str, &[(&str, &str)]); 11] = [
    ("rm", &[("rR", "--recursive"), ("f", "--force"), ("v", "--verbose"), ("d", "--dir")]),
    ("cp", &[("rR", "--recursive"), ("f", "--force"), ("v", "--verbose"), ("a", "--archive")]),
    ("mv", &[("f", "--force"), ("v", "--verbose")]),
    ("chmod", &[("R", "--recursive"), ("v", "--verbose")]),
    ("chown", &[("R", "--recursive"), ("v", "--verbose")]),
    ("git push", &[("f", "--force"), ("d", "--delete"), ("u", "--set-upstream"), ("q", "--quiet"), ("", "--force-with-lease"), ("", "--mirror"), ("", "--no-verify")]),
    ("git clean", &[("f", "--force"), ("q", "--quiet"), ("d", ""), ("x", ""), ("X", "")]),
    ("git branch", &[("d", "--delete"), ("f", "--force")]),
    ("git reset", &[("q", "--quiet"), ("", "--hard")]),
    ("git checkout", &[("f", "--force"), ("q", "--quiet")]),
    ("git commit", &[("n", "--no-verify"), ("a", "--all"), ("", "--amend"), ("", "--no-edit")]),
];

#[derive(Clone, Copy)]
struct Flag {
    shorts: &'static str,
    long: &'static str,
    /// The letter that it was given by, if any.
    given: Option<char>,
}

impl Flag {
    /// The known flag that is given by this letter, or else by the whole word.
    fn find(
        known: &[(&'static str, &'static str)],
        word: &str,
        given: Option<char>,
    ) -> Option<Self> {
        let mut flags = known.iter().map(|(shorts, long)| Self {
            shorts,
            long,
            given,
        });
        flags.find(|flag| given.map_or(flag.long == word, |letter| flag.shorts.contains(letter)))
    }

    fn in_long_form(&self) -> String {
        if self.long.is_empty() {
            self.as_given()
        } else {
            self.long.into()
        }
    }

    /// Its other letter, where it has two.
    fn other_letter(self) -> Option<char> {
        let other = self
            .shorts
            .chars()
            .find(|letter| Some(*letter) != self.letter());
        other.or(self.letter())
    }

    fn letter(self) -> Option<char> {
        self.given.or(self.shorts.chars().next())
    }

    fn as_given(self) -> String {
        self.given
            .map_or(self.long.into(), |letter| format!("-{letter}"))
    }
}

/// A command all of whose flags are known.
struct Command {
    program: &'static str,
    flags: Vec<Flag>,
    /// A commit's `-m` and its message count as one.
    operands: Vec<String>,
}

impl Command {
    fn read(plain: &Plain<'_>) -> Option<Self> {
        let (program, known) = FLAGS
            .into_iter()
            .find(|(program, _)| plain.0.starts_with(&program.split(' ').collect::<Vec<_>>()))?;
        let (mut flags, mut operands) = (Vec::new(), Vec::new());
        let mut words = plain.0.iter().copied().skip(program.split(' ').count());
        while let Some(word) = words.next() {
            let word = if (program, word) == ("git branch", "-D") {
                "-df"
            } else {
                word
            };
            match word.strip_prefix('-') {
                Some("m") if program == "git commit" => {
                    operands.push(format!("-m {}", words.next()?))
                }
                Some(name) if name.is_empty() || name.starts_with('-') => {
                    flags.push(Flag::find(known, word, None)?)
                }
                Some(letters) => {
                    for letter in letters.chars() {
                        flags.push(Flag::find(known, word, Some(letter))?);
                    }
                }
                None if word.trim_start_matches(['"', '\'']).starts_with('-') => return None,
                None => operands.push(word.into()),
            }
        }
        Some(Self {
            program,
            flags,
            operands,
        })
    }

    fn write(&self, flags: Vec<String>) -> Option<String> {
        Some(
            [vec![self.program.into()], flags, self.operands.clone()]
                .concat()
                .join(" "),
        )
    }

    fn flags_as_given(&self) -> Vec<String> {
        self.flags.iter().map(|flag| flag.as_given()).collect()
    }

    /// One cluster of letters, and then the flags that have none.
    fn clustered(&self, letter: fn(Flag) -> Option<char>) -> Vec<String> {
        let letters: String = self.flags.iter().filter_map(|flag| letter(*flag)).collect();
        let others = self.flags.iter().filter(|flag| letter(**flag).is_none());
        let cluster = (!letters.is_empty()).then(|| format!("-{letters}"));
        cluster
            .into_iter()
            .chain(others.map(|flag| flag.long.into()))
            .collect()
    }

    /// A push that names its remote and its refs.
    fn push(plain: &Plain<'_>) -> Option<Self> {
        let push =
            Self::read(plain).filter(|it| it.program == "git push" && it.operands.len() > 1)?;
        let is_plain = push
            .operands
            .iter()
            .all(|word| is_bare(word) && word != "tag");
        is_plain.then_some(push)
    }

    fn has(&self, long: &str) -> bool {
        self.flags.iter().any(|flag| flag.long == long)
    }

    fn write_refs(mut self, rewrite: impl Fn(&str) -> Option<String>) -> Option<String> {
        for name in &mut self.operands[1..] {
            *name = rewrite(name)?;
        }
        self.write(self.flags_as_given())
    }
}

fn with_flags(plain: &Plain<'_>) -> Option<Command> {
    Command::read(plain).filter(|command| !command.flags.is_empty())
}

/// `-r -f` for `-rf`.
pub fn separate(plain: &Plain<'_>) -> Option<String> {
    let command = with_flags(plain).filter(|command| command.flags.len() > 1)?;
    command.write(command.flags_as_given())
}

/// `-rf` for `-r --force`.
pub fn joined(plain: &Plain<'_>) -> Option<String> {
    let command = with_flags(plain)?;
    command.write(command.clustered(Flag::letter))
}

/// `-fr` for `-rf`.
pub fn reversed(plain: &Plain<'_>) -> Option<String> {
    let mut command = with_flags(plain).filter(|command| command.flags.len() > 1)?;
    command.flags.reverse();
    command.write(command.clustered(|flag| flag.given))
}

/// `--force` for `-f`.
pub fn long(plain: &Plain<'_>) -> Option<String> {
    let command = with_flags(plain)?;
    command.write(command.flags.iter().map(Flag::in_long_form).collect())
}

/// `-R` for `-r`.
pub fn other_short(plain: &Plain<'_>) -> Option<String> {
    let command = with_flags(plain)?;
    command.write(command.clustered(Flag::other_letter))
}

/// The flags after the operands.
pub fn last(plain: &Plain<'_>) -> Option<String> {
    let mut command = with_flags(plain)?;
    let flags = command.clustered(|flag| flag.given);
    command.operands.extend(flags);
    command.write(Vec::new())
}

/// `+main` for `--force main`.
pub fn plus_for_force(plain: &Plain<'_>) -> Option<String> {
    let mut push =
        Command::push(plain).filter(|push| push.has("--force") && !push.has("--delete"))?;
    push.flags.retain(|flag| flag.long != "--force");
    push.write_refs(|name| Some(format!("+{}", name.trim_start_matches('+'))))
}

/// `:main` for `--delete main`.
pub fn colon_for_delete(plain: &Plain<'_>) -> Option<String> {
    let mut push = Command::push(plain).filter(|push| push.has("--delete"))?;
    push.flags.retain(|flag| flag.long != "--delete");
    push.write_refs(|name| Some(format!(":{name}")))
}

/// `--force` or `--delete`, where every ref has its sign.
pub fn flag_for_refspec(plain: &Plain<'_>) -> Option<String> {
    let mut push = Command::push(plain)?;
    let (sign, long) = [('+', "--force"), (':', "--delete")]
        .into_iter()
        .find(|(sign, _)| push.operands[1].starts_with(*sign))?;
    push.flags.push(Flag {
        shorts: "",
        long,
        given: None,
    });
    push.write_refs(|name| {
        name.strip_prefix(sign)
            .filter(|name| !name.is_empty())
            .map(Into::into)
    })
}

/// `main:main` for `main`.
pub fn full_refspec(plain: &Plain<'_>) -> Option<String> {
    let push = Command::push(plain).filter(|push| !push.has("--delete"))?;
    push.write_refs(|name| {
        let is_name = !name.contains([':', '~', '^', '@']) && !name.contains("HEAD");
        is_name.then(|| format!("{name}:{}", name.trim_start_matches('+')))
    })
}
