//! A [`Target`]: one handler as probing sees it, with what it uses, what it says, and the calls that
//! start it.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::call::{self, Door, FILLER, HOLE, MCP, Probe};
use super::clues::Clues;
use super::tree::{Source, Tree};
use super::uses::Uses;
use super::{programs, sample};
use crate::host::{Handler, HandlerKind, Loaded, Selects, ToolShape, harmless};
use crate::json::Object;
use crate::outcome::{Mode, PartId};
use crate::scenario::{Act, Call, Moment};
use crate::text;

/// The file that a call is about when only its content matters.
const PLAIN_FILE: &str = "src/sample.txt";
/// The fields that an MCP tool is given when the guard names none.
const USUAL_FIELDS: [&str; 2] = ["query", "path"];
/// The most MCP tools that are made from a matcher.
const MAX_TOOLS: usize = 12;
/// A guard that has none of these words has no way to refuse, approve or rewrite.
const DECIDING: [&str; 9] = [
    "2",
    "deny",
    "block",
    "ask",
    "allow",
    "approve",
    "defer",
    "updatedinput",
    "continue",
];

/// One handler of a set-up.
pub struct Target<'a> {
    pub handler: &'a Handler,
    pub uses: Uses,
    /// The permission mode to probe it in, if not the settings' own.
    pub mode: Option<Mode>,
    /// Its command, its condition and its variables, and then the files that it uses.
    pub sources: Vec<Source>,
    pub(super) clues: Clues,
    /// For each way to start it, a frame whose hole is the whole command, content, prompt or input.
    pub(super) doors: Vec<Probe>,
    /// A text that meets its condition, if it has one.
    pub(super) condition: Option<String>,
    loaded: &'a Loaded,
    tree: &'a Tree,
}

impl<'a> Target<'a> {
    /// Reads the handler's files from `tree`, and launches nothing.
    pub fn new(loaded: &'a Loaded, tree: &'a Tree, handler: &'a Handler) -> Self {
        Self::with_files(loaded, tree, handler, &[])
    }

    /// The same, with further files that the handler may use.
    pub fn with_files(
        loaded: &'a Loaded,
        tree: &'a Tree,
        handler: &'a Handler,
        more: &[PathBuf],
    ) -> Self {
        let uses = Self::uses_of(loaded, tree, handler);
        let (file, line) = (&handler.origin.file, handler.origin.line);
        let mut sources = vec![Source::inline(handler.command.clone(), file, line)];
        let pattern = handler.condition.as_deref().and_then(specifier);
        sources.extend((pattern.iter()).map(|it| Source::inline(text::shell_word(it), file, line)));
        sources.extend(variables(loaded, handler, &uses.sources));
        sources.extend(uses.sources.iter().cloned());
        let further = more.iter().filter(|path| !uses.files.contains(*path));
        sources.extend(further.filter_map(|path| tree.read(path)));
        let mut target = Self {
            handler,
            uses,
            mode: None,
            clues: Clues::harvest(&sources),
            sources,
            doors: Vec::new(),
            condition: pattern.and_then(|it| Some(sample::of(&it).into_iter().next()?.text)),
            loaded,
            tree,
        };
        target.doors = target.find_doors();
        target
    }

    /// What a handler uses, for one who needs no probes.
    pub fn uses_of(loaded: &Loaded, tree: &Tree, handler: &Handler) -> Uses {
        let command = Source::inline(
            handler.command.clone(),
            &handler.origin.file,
            handler.origin.line,
        );
        let scripts: Vec<PathBuf> = handler
            .scripts
            .iter()
            .map(|it| it.name.clone().into())
            .collect();
        let uses = Uses::of(tree, std::slice::from_ref(&command), &scripts);
        // A variable may name a further file.
        let mut inline = variables(loaded, handler, &uses.sources);
        if inline.is_empty() {
            return uses;
        }
        inline.insert(0, command);
        Uses::of(tree, &inline, &scripts)
    }

    /// For each way to start the handler, a call that no guard has a reason to refuse.
    pub fn harmless(&self) -> Vec<Probe> {
        let calls = self.doors.iter().filter_map(|door| {
            let plain = if door.door() == Door::Shell {
                "ls"
            } else {
                FILLER
            };
            let mut texts = [plain].into_iter().chain(self.condition.as_deref());
            texts.find_map(|text| self.admit(door.fill(text)))
        });
        let everyday = harmless::samples(self.loaded, self.handler).take(1);
        everyday
            .filter_map(|it| self.admit(it.call.into()))
            .chain(calls)
            .collect()
    }

    /// The probe as this handler needs it: at its event, by its subagent, and under its skill. None if it would not
    /// start the handler even so.
    pub fn admit(&self, mut probe: Probe) -> Option<Probe> {
        if let (Some(Moment::Tool(when)), true) = (&self.handler.moment, probe.call.act.uses_tool())
        {
            probe.call.when = when.clone();
        }
        probe.world.agent = self.handler.agent.clone().or(probe.world.agent);
        probe.world.plugins = self.loaded.scene.spec.plugins.clone();
        probe.world.skill = self.handler.skill.clone().or(probe.world.skill);
        probe.world.mode = probe.world.mode.or(self.mode);
        // An edit of a file that is there has to quote it.
        if let Act::Edit { path, old, .. } = &mut probe.call.act
            && let Some(file) = self
                .tree
                .read(Path::new(path.as_str()))
                .filter(|_| !path.starts_with('/'))
        {
            let mut lines = file
                .text
                .lines()
                .map(str::trim)
                .filter(|line| !line.is_empty());
            *old = lines
                .find(|line| file.text.matches(line).count() == 1)?
                .into();
        }
        (probe.is_sound() && self.is_started_by(&probe)).then_some(probe)
    }

    /// Whether the call, as it is, starts the handler.
    pub fn is_started_by(&self, probe: &Probe) -> bool {
        let started = self.loaded.starts(&probe.call, &probe.world);
        started.iter().any(|handler| handler.id == self.handler.id)
    }

    /// Every other handler and every rule, to play this one without.
    pub fn others(&self) -> Vec<PartId> {
        let wiring = &self.loaded.wiring;
        let handlers = wiring.handlers.iter().map(|handler| &handler.id);
        let all = handlers.chain(wiring.rules.iter().map(|rule| &rule.id));
        all.filter(|id| **id != self.handler.id).cloned().collect()
    }

    /// False where all of its code was read, and has no way to decide anything.
    pub fn may_decide(&self) -> bool {
        self.is_unread()
            || self.handler.fails_closed
            || self.clues.mentions(&DECIDING)
            || self.clues.has_word_with(&["deny", "block"])
    }

    /// Whether it may approve a call, as far as its code tells.
    pub fn may_approve(&self) -> bool {
        self.is_unread() || self.clues.mentions(&["allow", "approve"])
    }

    /// Whether it may give the tool another input, as far as its code tells.
    pub fn may_rewrite(&self) -> bool {
        self.is_unread() || self.clues.mentions(&["updatedinput", "modifiedargs"])
    }

    /// Whether its work is done by a program or a server whose code is not at hand.
    fn is_unread(&self) -> bool {
        let is_own_program = self.uses.programs.iter().any(|it| !programs::is_common(it));
        let is_elsewhere =
            is_own_program || !self.handler.scripts.is_empty() || !self.uses.files.is_empty();
        self.uses.sources.is_empty() && is_elsewhere || self.handler.kind != HandlerKind::Command
    }

    /// Whether it may ask git for the branch.
    pub fn reads_branch(&self) -> bool {
        self.is_unread() || self.clues.mentions(&["branch", "abbrev", "symbolic"])
    }

    fn find_doors(&self) -> Vec<Probe> {
        let calls: Vec<Call> = match &self.handler.moment {
            Some(Moment::Tool(_)) => self.tool_acts().into_iter().map(Call::new).collect(),
            _ => harmless::samples(self.loaded, self.handler)
                .take(1)
                .map(|it| it.call)
                .collect(),
        };
        let mut doors = Vec::new();
        for call in calls {
            let plain = Probe::from(call);
            let frame = if plain.door() == Door::Tool {
                plain
            } else {
                plain.with_text(HOLE)
            };
            let by_condition = self.condition.as_deref().unwrap_or(FILLER);
            let ways = [frame.with_path(PLAIN_FILE), frame.with_path(by_condition)];
            doors.extend(
                ways.into_iter()
                    .find(|way| self.admit(way.fill(by_condition)).is_some()),
            );
        }
        doors
    }

    /// The usual acts, the other tools that the guard names, and MCP tools for its matcher.
    fn tool_acts(&self) -> Vec<Act> {
        let (path, matcher) = (String::new(), &self.handler.matcher);
        let mut acts = vec![
            Act::Shell {
                command: String::new(),
            },
            Act::Write {
                path: path.clone(),
                content: String::new(),
            },
            Act::Read { path: path.clone() },
            Act::Edit {
                path,
                old: "old".into(),
                new: String::new(),
            },
        ];
        let takes_all = matcher.selects() == Selects::Everything || matcher.matches(FILLER);
        let shapes = self.loaded.setup.tools();
        let named = shapes
            .iter()
            .filter(|it| !takes_all || self.clues.mentions(&[&it.name.to_lowercase()]));
        acts.extend(named.map(ToolShape::act_with_hole));

        let from_matcher = sample::of(matcher.text())
            .into_iter()
            .filter(|it| !it.minor);
        let mut names: IndexSet<String> = from_matcher
            .map(|it| call::whole_tool_name(&it.text))
            .collect();
        names.extend(
            matcher
                .samples(FILLER)
                .iter()
                .map(|name| call::whole_tool_name(name)),
        );
        names.retain(|name| name.starts_with(MCP));
        if names.is_empty() && (!takes_all || self.clues.mentions(&["mcp"])) {
            names.insert(call::whole_tool_name(MCP));
        }
        let mut fields: Vec<&str> = self.clues.fields.iter().map(String::as_str).collect();
        if fields.is_empty() {
            fields.extend(USUAL_FIELDS);
        }
        let input: Object = fields
            .into_iter()
            .map(|key| (key.into(), HOLE.into()))
            .collect();
        let tools = names.into_iter().take(MAX_TOOLS);
        acts.extend(tools.map(|name| Act::Tool {
            name,
            input: input.clone(),
        }));
        acts
    }
}

impl ToolShape {
    fn act_with_hole(&self) -> Act {
        let open = self
            .telling
            .iter()
            .map(|key| (key.to_string(), HOLE.into()));
        let fixed = self
            .required
            .iter()
            .map(|key| (key.to_string(), FILLER.into()));
        Act::Tool {
            name: self.name.into(),
            input: open.chain(fixed).collect(),
        }
    }
}

/// The glob in a condition such as `Tool(git push:*)`.
fn specifier(condition: &str) -> Option<String> {
    let inner = condition.split_once('(')?.1.strip_suffix(')')?;
    Some(inner.replace(":*", "*").replace(" *", "*"))
}

/// The variables of the settings that the handler's command or files name, as assignments.
fn variables(loaded: &Loaded, handler: &Handler, files: &[Source]) -> Vec<Source> {
    let mut set = loaded.setup.variables();
    set.retain(|it| {
        handler.command.contains(&it.name) || files.iter().any(|file| file.text.contains(&it.name))
    });
    let assignments = set.iter().map(|it| {
        let assignment = format!("{}={}", it.name, text::shell_word(&it.value));
        Source::inline(assignment, &it.origin.file, it.origin.line)
    });
    assignments.collect()
}
