//! Follows a shell script without running it, keeping track of folder, variables and pipes.
//!
//! Each step returns what it would print, with [`UNKNOWN`] for what cannot be told. That is how
//! `ls migrations/* | xargs rm` and `echo … | sh` are seen through.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, anyhow, ensure};

use crate::args::Args;
use crate::effect::{Effect, Target};
use crate::pattern::UNKNOWN;
use crate::repository::Heads;
use crate::shell::{self, Command, Compound, Node, Redirect, RedirectKind};

/// The deepest chain of wrappers, functions, shells and compound commands that is followed.
const MAX_DEPTH: usize = 64;
/// The work allowed for one call, in bytes of text handled.
const BUDGET: usize = 64 << 20;
/// What one command costs of the budget, beyond its text.
const COMMAND_COST: usize = 200;

/// What a subshell inherits and cannot change for its parent.
#[derive(Clone, Default)]
pub struct Scope {
    pub cwd: PathBuf,
    /// Where `cd -` and `popd` lead.
    pub earlier: Vec<PathBuf>,
    /// A scalar has one value. The positional parameters are under `@`.
    pub variables: HashMap<String, Rc<[String]>>,
    functions: HashMap<String, Rc<[Node]>>,
    /// What is piped or redirected in, if anything is.
    pub stdin: Option<Rc<str>>,
}

/// The state of the shell, part of the way through one call.
#[derive(Default)]
pub struct Walker {
    pub scope: Scope,
    /// What the commands so far would do.
    pub effects: Vec<Effect>,
    pub heads: Heads,
    /// Files written earlier in the same call, in case it goes on to run them.
    written: HashMap<PathBuf, String>,
    depth: usize,
    spent: usize,
}

impl Walker {
    /// What a command line would do if it were run in `cwd`.
    pub fn effects_of(command: &str, cwd: &Path) -> Result<Vec<Effect>> {
        let mut walker = Self::default();
        walker.scope.cwd = cwd.to_owned();
        walker.script(command)?;
        Ok(walker.effects)
    }

    /// Parses and follows shell code.
    pub fn script(&mut self, text: &str) -> Result<String> {
        self.spend(text.len())?;
        let tree = shell::parse_tree(text).map_err(|error| {
            anyhow!("the command cannot be parsed, as {error}. Correct it, or split it up.")
        })?;
        self.nodes(&tree)
    }

    /// Follows a list of commands.
    pub fn nodes(&mut self, nodes: &[Node]) -> Result<String> {
        self.deeper(|walker| nodes.iter().map(|node| walker.node(node)).collect())
    }

    fn node(&mut self, node: &Node) -> Result<String> {
        self.spend(COMMAND_COST)?;
        match node {
            Node::Simple(command) => self.command(command),
            Node::Fallback(node) => self
                .perhaps(std::slice::from_ref(node))
                .map(|_| String::new()),
            Node::Pipeline(stages) => {
                let mut piped = self.scope.stdin.clone();
                for stage in stages {
                    let output = self.subshell(|walker| {
                        walker.scope.stdin = piped;
                        walker.node(stage)
                    })?;
                    piped = Some(output.into());
                }
                Ok(piped.as_deref().unwrap_or_default().to_owned())
            }
            Node::Compound {
                kind,
                body,
                redirects,
            } => self.redirected(redirects, |walker| walker.compound(kind, body)),
        }
    }

    fn compound(&mut self, kind: &Compound, body: &[Node]) -> Result<String> {
        match kind {
            Compound::Subshell => self.subshell(|walker| walker.nodes(body)),
            Compound::Arm => self.perhaps(body),
            Compound::Case(words) => self.fields(words).and_then(|_| self.nodes(body)),
            Compound::Function(name) => {
                self.scope.functions.insert(name.clone(), body.into());
                Ok(String::new())
            }
            Compound::For { variable, values } => {
                let mut values = self.fields(values)?;
                if values.is_empty() {
                    values = self.variable("@").unwrap_or_else(|| vec![UNKNOWN.into()]);
                }
                let mut output = String::new();
                for value in values {
                    self.set(variable, vec![value]);
                    output += &self.nodes(body)?;
                }
                Ok(output)
            }
            Compound::Group | Compound::Loop if starts_with_read(body) => {
                let mut output = String::new();
                for line in self.input().trim_end().split(['\n', '\0']) {
                    self.scope.stdin = Some(line.into());
                    output += &self.nodes(body)?;
                }
                Ok(output)
            }
            Compound::Group | Compound::Loop | Compound::If => self.nodes(body),
        }
    }

    /// Follows commands that may not run, so that a branch they leave may still be current.
    fn perhaps(&mut self, nodes: &[Node]) -> Result<String> {
        let before = self.heads.clone();
        let output = self.nodes(nodes)?;
        self.heads.merge(&before);
        Ok(output)
    }

    fn command(&mut self, command: &Command) -> Result<String> {
        let words = self.fields(&command.words)?;
        let mut shadowed = Vec::new();
        for (name, value) in &command.assignments {
            let values = self.values(value)?;
            shadowed.push((
                name,
                self.scope.variables.insert(name.clone(), values.into()),
            ));
        }
        if words.is_empty() {
            // `$(<file)` prints the file.
            let prints = command.assignments.is_empty();
            return self.redirected(&command.redirects, |walker| {
                Ok(if prints {
                    walker.input()
                } else {
                    String::new()
                })
            });
        }
        let output = self.redirected(&command.redirects, |walker| {
            let Some(body) = walker.scope.functions.get(&words[0]).cloned() else {
                return walker.run(&words);
            };
            let outer = walker.variable("@");
            walker.set("@", words[1..].to_vec());
            let output = walker.nodes(&body);
            walker.set("@", outer.unwrap_or_else(|| vec![UNKNOWN.into()]));
            output
        });
        self.set("_", words[words.len() - 1..].to_vec());
        for (name, earlier) in shadowed.into_iter().rev() {
            match earlier {
                Some(values) => self.scope.variables.insert(name.clone(), values),
                None => self.scope.variables.remove(name),
            };
        }
        output
    }

    fn redirected(
        &mut self,
        redirects: &[Redirect],
        run: impl FnOnce(&mut Self) -> Result<String>,
    ) -> Result<String> {
        let outer_stdin = self.scope.stdin.clone();
        let mut stdout = None;
        for redirect in redirects {
            let text = self.string(&redirect.target)?;
            match redirect.kind {
                RedirectKind::HereDoc | RedirectKind::HereString => {
                    self.scope.stdin = Some(text.into());
                }
                RedirectKind::Read => {
                    self.reads([&*text]);
                    self.scope.stdin = Some(self.contents(&text).into());
                }
                RedirectKind::Write | RedirectKind::Append => {
                    self.writes([&*text]);
                    if matches!(redirect.descriptor, None | Some(1)) {
                        stdout = Some((self.target(&text).path(), redirect.kind));
                    }
                }
                RedirectKind::Duplicate => {}
            }
        }
        let output = run(self)?;
        self.spend(output.len())?;
        self.scope.stdin = outer_stdin;
        let Some((path, kind)) = stdout else {
            return Ok(output);
        };
        let contents = self.written.entry(path).or_default();
        if kind == RedirectKind::Write {
            contents.clear();
        }
        contents.push_str(&output);
        Ok(String::new())
    }

    /// Runs `run`, and then undoes its changes to the [`Scope`].
    pub fn subshell<T>(&mut self, run: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let scope = &self.scope;
        self.spend(32 * (scope.variables.len() + scope.functions.len() + scope.earlier.len()))?;
        let outer = self.scope.clone();
        let result = run(self);
        self.scope = outer;
        result
    }

    /// Runs `run` one level deeper, or fails at [`MAX_DEPTH`].
    pub fn deeper<T>(&mut self, run: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        ensure!(
            self.depth < MAX_DEPTH,
            "the command nests or recurses more than {MAX_DEPTH} levels deep. Flatten it."
        );
        self.depth += 1;
        let result = run(self);
        self.depth -= 1;
        result
    }

    /// Takes from the [`BUDGET`], and fails once it is used up.
    pub fn spend(&mut self, bytes: usize) -> Result<()> {
        self.spent += bytes;
        ensure!(
            self.spent <= BUDGET,
            "the command expands to more than can be followed. Split it into smaller calls."
        );
        Ok(())
    }

    /// Assigns to a variable.
    pub fn set(&mut self, name: &str, values: Vec<String>) {
        self.scope.variables.insert(name.to_owned(), values.into());
    }

    /// A variable set in the command, or else in the environment that hooks share with it.
    pub fn variable(&self, name: &str) -> Option<Vec<String>> {
        let variables = &self.scope.variables;
        let value = match (name, name.parse::<usize>()) {
            ("*", _) => return self.variable("@"),
            ("PWD", _) => self.scope.cwd.display().to_string(),
            ("OLDPWD", _) => self.scope.earlier.last()?.display().to_string(),
            (_, Ok(position @ 1..)) => variables.get("@")?.get(position - 1)?.clone(),
            _ if variables.contains_key(name) => return Some(variables[name].to_vec()),
            _ => std::env::var(name).ok()?,
        };
        Some(vec![value])
    }

    /// Sets the variables of the `read` builtin from the first line of input.
    pub fn read_variables(&mut self, words: &[String]) {
        let names = Args::parse(words, &["-d", "-n", "-N", "-p", "-t", "-u"]).operands;
        let input = self.input();
        let line = input.lines().next().unwrap_or(UNKNOWN).trim();
        let mut values = line.splitn(names.len(), ' ');
        for name in names {
            self.set(name, vec![values.next().unwrap_or(UNKNOWN).to_owned()]);
        }
    }

    /// What the current command reads on stdin.
    pub fn input(&self) -> String {
        self.scope.stdin.as_deref().unwrap_or(UNKNOWN).to_owned()
    }

    /// What a file holds, if this call put it there.
    pub fn contents(&self, file: &str) -> String {
        if file == "-" || file == "/dev/stdin" {
            return self.input();
        }
        let known = self.written.get(&self.target(file).path());
        known.cloned().unwrap_or_else(|| format!("{UNKNOWN}\n"))
    }

    /// Names a file that holds `output`, as `<( )` does.
    pub fn pipe_holding(&mut self, output: String) -> String {
        let name = format!("/dev/fd/{}", 63 + self.written.len());
        self.written.insert(name.clone().into(), output);
        name
    }

    /// Does what `cd` does.
    pub fn change_folder(&mut self, folder: &str) {
        let folder = self.target(folder).path();
        let left = std::mem::replace(&mut self.scope.cwd, folder);
        self.scope.earlier.push(left);
    }

    /// A path or glob, from the current folder.
    pub fn target(&self, text: &str) -> Target {
        Target::glob(&self.scope.cwd, text)
    }

    /// Records that these files are shown.
    pub fn reads<'a>(&mut self, files: impl IntoIterator<Item = &'a str>) {
        for file in files {
            self.record(Effect::Read, file);
        }
    }

    /// Records that these files are changed.
    pub fn writes<'a>(&mut self, files: impl IntoIterator<Item = &'a str>) {
        for file in files {
            self.record(Effect::Write, file);
        }
    }

    /// Records that these files are put where others can read them.
    pub fn shares<'a>(&mut self, files: impl IntoIterator<Item = &'a str>) {
        for file in files {
            self.record(Effect::Share, file);
        }
    }

    /// Records a recursive delete, by the name that the model is told.
    pub fn deletes_tree(&mut self, how: &'static str) {
        self.effects.push(Effect::RecursiveDelete(how));
    }

    fn record(&mut self, effect: fn(Target) -> Effect, file: &str) {
        // The budget is checked at the next command.
        self.spent += self.scope.cwd.as_os_str().len();
        self.effects.push(effect(self.target(file)));
    }
}

fn starts_with_read(body: &[Node]) -> bool {
    let Some(Node::Simple(first)) = body.first() else {
        return false;
    };
    first.words.first().is_some_and(|word| word.text == "read")
}
