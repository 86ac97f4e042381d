//! What programs do with their arguments. Each returns what it would print.
//!
//! Each file knows a family of programs. [`Walker::run`] offers a command to each in turn, and
//! makes a careful guess about a program that none of them knows.

mod builtins;
mod editors;
mod files;
mod git;
mod inline;
mod push;
mod remote;
mod search;
mod shells;
mod text;
mod transfer;
mod wrappers;

use anyhow::Result;

use crate::pattern::UNKNOWN;
use crate::walk::Walker;
use text::{plain_name, unknown_output};

/// Takes a program's name and arguments. `None` leaves the program to the next family.
type Family = fn(&mut Walker, &str, &[String]) -> Result<Option<String>>;

const FAMILIES: [Family; 10] = [
    builtins::run,
    shells::run,
    wrappers::run,
    git::run,
    search::run,
    inline::run,
    editors::run,
    transfer::run,
    remote::run,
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
        self.deeper(|walker| walker.program(program, arguments))
    }

    fn program(&mut self, program: &str, arguments: &[String]) -> Result<String> {
        let name = plain_name(program);
        for family in FAMILIES {
            if let Some(output) = family(self, &name, arguments)? {
                return Ok(output);
            }
        }
        if name == UNKNOWN {
            // As in `$SUDO rm …`, where the variable is a wrapper or nothing.
            return self.run(arguments);
        }
        let script = self.contents(program);
        if program.contains('/') && shells::is_shell_script(&script) {
            return shells::shell_script(self, &script, arguments);
        }
        if let Some(command) = wrappers::embedded(&name, arguments) {
            return self.subshell(|walker| walker.run(command));
        }
        files::unfamiliar(self, arguments);
        Ok(unknown_output())
    }
}
