//! A [`Scenario`], its [`Step`]s, and the [`Suite`] of the file that it stands in.

use std::sync::Arc;

use super::call::Call;
use super::expect::Expect;
use super::world::WorldSpec;

/// A world, and the calls made in it.
#[derive(Debug, Clone)]
pub struct Scenario {
    pub suite: Arc<SuiteName>,
    /// One line, unique within its file.
    pub name: String,
    pub line: usize,
    pub world: Arc<WorldSpec>,
    pub steps: Vec<Step>,
}

impl Scenario {
    /// A scenario that stands in no file, and expects nothing.
    pub fn ad_hoc(name: &str, world: WorldSpec, calls: Vec<Call>) -> Self {
        Self {
            suite: Arc::new(SuiteName {
                file: String::new(),
                stem: String::new(),
            }),
            name: crate::text::one_line(name).into_owned(),
            line: 0,
            world: Arc::new(world),
            steps: calls.into_iter().map(Step::unchecked).collect(),
        }
    }

    /// Unique in the project, as in `git::a bare -f is refused`.
    pub fn id(&self) -> String {
        format!("{}::{}", self.suite.stem, self.name)
    }

    /// Its id, with the mark of the host that it was played under if that has one.
    pub fn title(&self, host: Option<&str>) -> String {
        host.map_or_else(|| self.id(), |host| format!("{} [{host}]", self.id()))
    }

    /// Its file and line, as in `scenarios/git.yaml:3`.
    pub fn place(&self) -> String {
        format!("{}:{}", self.suite.file, self.line)
    }

    /// The call of a step with its surroundings, as in "Bash: git push -f   (on main)".
    pub fn describe(&self, step: usize) -> String {
        let call = self.steps.get(step).map(|step| step.call.describe());
        let place = self.world.describe().unwrap_or_else(|| "on main".into());
        format!("{}   ({place})", call.unwrap_or_default())
    }
}

/// One call, with what is run before it and what must hold after it.
#[derive(Debug, Clone)]
pub struct Step {
    pub call: Call,
    pub setup: Option<String>,
    pub expect: Option<Arc<Expect>>,
}

/// The names of a scenario file.
#[derive(Debug, Clone)]
pub struct SuiteName {
    /// The file's path from the project's root.
    pub file: String,
    /// Its path under the scenario folder, without the extension.
    pub stem: String,
}

/// One scenario file.
#[derive(Debug)]
pub struct Suite {
    pub name: Arc<SuiteName>,
    pub scenarios: Vec<Scenario>,
}

impl Step {
    /// A step that expects nothing.
    pub fn unchecked(call: Call) -> Self {
        Self {
            call,
            setup: None,
            expect: None,
        }
    }
}
