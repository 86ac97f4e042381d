//! [`Hooks`]: what a hooks-only host has loaded. It says which hooks an occasion starts.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::contract::Model;
use super::hook::Hook;
use super::loader::Loader;
use super::occasion::Occasion;
use crate::host::identity::{self, Surroundings};
use crate::host::{Handler, HandlerKind, Matcher, Problem, Scene, Switch, Wiring};
use crate::hosts::common::scripts::{GIT_ROOT, Invocation};
use crate::outcome::{Fault, Note, PartId};

/// The ways in which a command names the project under one host or another.
const PROJECT_WORDS: [&str; 4] = [
    "$CLAUDE_PROJECT_DIR",
    "$COPILOT_PROJECT_DIR",
    "$GEMINI_PROJECT_DIR",
    GIT_ROOT,
];

/// All that the host `M` has loaded.
pub struct Hooks<M: Model> {
    pub model: M,
    /// In the order in which they run.
    pub hooks: Vec<Hook<M::Extra>>,
    pub problems: Vec<Problem>,
    pub disabled: Option<Switch>,
    pub notes: Vec<Note>,
}

/// Why a hook is not started for an occasion.
#[derive(Debug, PartialEq)]
pub enum Miss<'a> {
    OtherEvent,
    /// Its matcher does not take this name.
    Matcher(String),
    /// The hook is switched off, for the reason in these words.
    Off(&'a str),
    /// The setting with this key switches all hooks off.
    Disabled(&'static str),
    /// An earlier one is the same.
    Repeat,
}

impl fmt::Display for Miss<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OtherEvent => write!(f, "it is on another event"),
            Self::Matcher(name) => write!(f, "its matcher does not take {name}"),
            Self::Off(why) => write!(f, "it {why}"),
            Self::Disabled(key) => write!(f, "`{key}` switches all hooks off"),
            Self::Repeat => write!(f, "an earlier hook is the same, and runs in its place"),
        }
    }
}

/// A hook, and why it is not started, if it is not.
pub struct Choice<'a, X> {
    pub hook: &'a Hook<X>,
    pub miss: Option<Miss<'a>>,
}

impl<M: Model> Hooks<M> {
    /// Reads the host's files, and leaves out the hooks in `scene.spec.omit`.
    pub fn load(scene: &Scene) -> Arc<Self> {
        let mut loader = Loader::new(scene, M::TERMS.title);
        let model = M::load(&mut loader);
        let mut hooks = loader.hooks;
        identify(&mut hooks, scene);
        hooks.retain(|hook| !scene.spec.omit.contains(&hook.id));
        Arc::new(Self {
            model,
            hooks,
            problems: loader.problems,
            disabled: loader.disabled,
            notes: loader.notes,
        })
    }

    /// Weighs every hook for an occasion.
    pub fn choose(&self, occasion: &Occasion) -> Vec<Choice<'_, M::Extra>> {
        let mut choices: Vec<Choice<'_, M::Extra>> = Vec::new();
        for hook in &self.hooks {
            let mut started = choices.iter().filter(|earlier| earlier.miss.is_none());
            let miss = if hook.event.point != occasion.point {
                Some(Miss::OtherEvent)
            } else if !M::takes(hook, occasion) {
                let field = hook.event.matched_on.unwrap_or_default();
                Some(Miss::Matcher(occasion.names(field)[0].into()))
            } else if let Some(why) = &hook.off {
                Some(Miss::Off(&why.advice.cause))
            } else if let Some(switch) = &self.disabled {
                Some(Miss::Disabled(switch.key))
            } else {
                (started.any(|earlier| M::repeats(earlier.hook, hook))).then_some(Miss::Repeat)
            };
            choices.push(Choice { hook, miss });
        }
        choices
    }

    /// The hook's command, with what is needed to find its scripts.
    pub fn invocation<'a>(hook: &'a Hook<M::Extra>, scene: &'a Scene) -> Invocation<'a> {
        Invocation {
            label: hook.label(),
            command: (hook.kind == HandlerKind::Command).then_some(&hook.command),
            args: hook.args.as_deref(),
            paths: M::paths(hook, scene),
            cwd: M::folder(hook, scene),
            project: &scene.checkout,
            home: &scene.places.home,
            plugin: hook.plugin.as_ref(),
        }
    }

    /// The set-up in neutral terms. A hook that is switched off by itself counts as a problem.
    pub(super) fn neutral(&self, scene: &Scene) -> Wiring {
        let mut wiring = Wiring {
            problems: self.problems.clone(),
            disabled: self.disabled.clone(),
            ..Wiring::default()
        };
        for hook in &self.hooks {
            let invocation = Self::invocation(hook, scene);
            let name = invocation.short_name();
            if let Some(why) = &hook.off {
                let advice = why.clone().after(name).advice;
                (wiring.problems).push(Problem::hint(
                    hook.origin.clone(),
                    advice.cause,
                    advice.fix,
                ));
                continue;
            }
            wiring.problems.extend_from_slice(&hook.hints);
            wiring.handlers.push(Handler {
                id: hook.id.clone(),
                origin: hook.origin.clone(),
                event: hook.event.name.into(),
                moment: Some(hook.event.point.moment()),
                matcher: hook.matcher.clone(),
                matched_on: hook.event.matched_on,
                condition: None,
                agent: None,
                skill: None,
                kind: hook.kind,
                command: hook.label(),
                name,
                scripts: invocation.scripts(),
                timeout: hook.timeout,
                background: hook.background,
                fails_closed: hook.fails_closed,
                defect: hook.defect.clone(),
            });
        }
        wiring
    }

    /// What is broken about the loading.
    pub(super) fn load_faults(&self) -> Vec<Fault> {
        Problem::faults_of_load(&self.problems, self.hooks.is_empty(), M::HOW_TO_WIRE)
    }
}

/// Gives each hook its id. Those that are alike in all else are numbered.
fn identify<X>(hooks: &mut [Hook<X>], scene: &Scene) {
    let surroundings = Surroundings {
        places: &scene.places,
        session: &scene.names.session,
        project_variables: &PROJECT_WORDS,
    };
    let mut seen: BTreeMap<PartId, usize> = BTreeMap::new();
    for hook in hooks {
        let matcher: &dyn Matcher = hook.matcher.as_ref();
        hook.id = PartId {
            job: format!(
                "{} {}",
                hook.event.name,
                surroundings.command(&hook.label())
            ),
            slot: format!("{}|{}", hook.origin.file, identity::matcher(matcher)),
        };
        let count = seen.entry(hook.id.clone()).or_default();
        *count += 1;
        if *count > 1 {
            hook.id.slot = format!("{} #{count}", hook.id.slot);
        }
    }
}
