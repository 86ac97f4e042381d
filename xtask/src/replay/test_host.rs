//! A whole host in one file, which shows that the engine needs to know none.
//!
//! Its set-up is a file with one shell command a line. Each gets the agent's command on stdin,
//! one after another, and the first that exits with 3 refuses it. It has no other tool.

use std::collections::BTreeMap;
use std::fs;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::{Options, Replay};
use crate::host::{
    Cue, End, Host, HostFiles, Job, Played, Problem, Runner, Scene, Session, Setup, Wiring,
};
use crate::outcome::{Fault, Layer, PartId, Status, StepOutcome, Verdict};
use crate::process::Launch;
use crate::project::Project;
use crate::scenario::{self, Call};
use crate::yaml::Source;

const FILE: &str = "guards.txt";

struct Tiny;

impl Host for Tiny {
    fn name(&self) -> &'static str {
        "tiny"
    }

    fn title(&self) -> &'static str {
        "Tiny"
    }

    fn version(&self) -> &'static str {
        "1"
    }

    fn files(&self) -> &'static HostFiles {
        &HostFiles {
            settings: FILE,
            folder: ".tiny",
            definitions: &[FILE],
            marks: &[FILE],
        }
    }

    fn load(&self, scene: &Scene) -> Arc<dyn Setup> {
        Arc::new(Guards::read(scene))
    }
}

#[derive(Clone)]
struct Guards(Vec<String>);

impl Guards {
    fn read(scene: &Scene) -> Self {
        let text = fs::read_to_string(scene.places.project.join(FILE)).unwrap_or_default();
        Self(text.lines().map(Into::into).collect())
    }
}

impl Setup for Guards {
    fn wiring(&self, _: &Scene) -> Wiring {
        Wiring::default()
    }

    fn faults(&self) -> Vec<Fault> {
        Problem::faults_of_load(&[], self.0.is_empty(), "list commands in guards.txt")
    }

    fn starts(&self, _: &Call, _: &Scene) -> Vec<PartId> {
        Vec::new()
    }

    fn start(self: Arc<Self>, _: &Scene) -> Result<Box<dyn Session>> {
        Ok(Box::new(Self::clone(&self)))
    }
}

impl Session for Guards {
    fn play(&mut self, cue: &Cue<'_>, runner: &mut dyn Runner) -> Result<Played> {
        let Some(command) = cue.call.command() else {
            return Ok(Played::NoSuchCall("Tiny has only a shell".into()));
        };
        let mut step = StepOutcome::default();
        for guard in &self.0 {
            let launch = Launch {
                program: "/bin/sh".into(),
                args: vec!["-c".into(), guard.clone()],
                cwd: cue.scene.cwd.clone(),
                env: runner.environment(&BTreeMap::new())?,
                stdin: command.into(),
                timeout: runner.default_timeout(),
            };
            let output = runner.run(vec![Job::Process(launch)])?.outputs.remove(0);
            if output.end == End::Exit(3) {
                (step.verdict, step.by) = (Verdict::Deny, Some(Layer::Hook));
                step.reason = output.stdout;
                break;
            }
        }
        Ok(Played::Judged(Box::new(step)))
    }

    fn reload(&mut self, scene: &Scene) -> Arc<dyn Setup> {
        *self = Self::read(scene);
        Arc::new(self.clone())
    }
}

const SCENARIOS: &str = "
scenarios:
  - {bash: git push -f, expect: {verdict: deny, reason: '{{project}}', files: {seen: push}}}
  - {bash: git status, expect: deny}
  - {read: notes.txt, expect: pass}
  - steps:
      - {bash: git status, expect: pass}
      - {setup: echo exit 3 > guards.txt, bash: git status, expect: deny}
  - {name: empty, files: {guards.txt: ''}, bash: git status, expect: pass}
";

#[test]
fn the_engine_plays_scenarios_under_a_host_that_it_does_not_know() {
    let (root, work) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let guards = "cat > seen\nif grep -q push; then pwd; exit 3; fi\n";
    fs::write(root.path().join(FILE), guards).unwrap();
    let mut project = Project::open(root.path()).unwrap();
    project.config.work_dir = Some(work.path().to_string_lossy().into());
    let options = Options {
        jobs: 1,
        timeout: Duration::from_secs(30),
        keep: false,
        trace: false,
        sandbox: None,
    };
    let suite = scenario::parse(&Source::new("a.yaml", SCENARIOS), "a", &|_| Ok(())).unwrap();
    let scenarios: Vec<_> = suite.scenarios.iter().collect();

    let replay = Replay::start(&project, &Tiny, options).unwrap();
    let outcomes = replay.run(&scenarios, &|| ()).unwrap();

    use Status::{Failed, NoSuchCall, Passed};
    let statuses: Vec<Status> = outcomes.iter().map(|outcome| outcome.status()).collect();
    assert_eq!(
        statuses,
        [Passed, Failed, NoSuchCall, Passed, Failed],
        "{outcomes:#?}"
    );
    assert_eq!(outcomes[0].steps[0].changed_in_project, ["seen"]);
}
