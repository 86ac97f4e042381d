//! What programs do with their arguments. Each returns what it would print.

mod builtins;
mod files;
mod git;
mod inline;
mod push;
mod search;
mod wrappers;

use anyhow::Result;

use crate::effect::UNKNOWN;
use crate::walk::Walker;

/// Takes a program's name and arguments. `None` leaves the program to the next family.
type Family = fn(&mut Walker, &str, &[String]) -> Result<Option<String>>;

const FAMILIES: [Family; 6] = [
    builtins::run,
    wrappers::run,
    git::run,
    search::run,
    inline::run,
    files::run,
];

impl Walker {
    /// Follows one command, given as its expanded words.
    pub fn run(&mut self, words: &[String]) -> Result<String> {
        let Some((program, arguments)) = words.split_first() else {
            return Ok(String::new());
        };
        self.spend(words.iter().map(|word| word.len() + 1).sum())?;
        self.spend(self.scope.stdin.as_ref().map_or(0, |input| input.len()))?;
        self.deeper(|walker| {
            let name = plain_name(program);
            for family in FAMILIES {
                if let Some(output) = family(walker, name, arguments)? {
                    return Ok(output);
                }
            }
            if name == UNKNOWN {
                // As in `$SUDO rm …`, where the variable is a wrapper or nothing.
                return walker.run(arguments);
            }
            let script = walker.contents(program);
            if program.contains('/') && wrappers::is_shell_script(&script) {
                return wrappers::shell_script(walker, &script, arguments);
            }
            if let Some(command) = wrappers::embedded(name, arguments) {
                return walker.subshell(|walker| walker.run(command));
            }
            files::unfamiliar(walker, arguments);
            Ok(unknown_output())
        })
    }
}

/// `/usr/bin/gsed` is `sed`, and `rimraf@5` is `rimraf`.
fn plain_name(program: &str) -> &str {
    let name = base_name(program);
    match name.split('@').next().unwrap_or(name) {
        gnu @ ("gsed" | "grm" | "gfind" | "gcp" | "gmv" | "gcat" | "ggrep" | "gxargs"
        | "gtimeout" | "gawk" | "mawk" | "nawk" | "egrep" | "fgrep" | "zgrep") => &gnu[1..],
        name => name,
    }
}

fn base_name(path: &str) -> &str {
    let path = path.trim_end_matches('/');
    path.rsplit('/').next().unwrap_or(path)
}

fn unknown_output() -> String {
    lines([UNKNOWN])
}

fn lines<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let ended = |item: T| item.as_ref().to_owned() + "\n";
    items.into_iter().map(ended).collect()
}
