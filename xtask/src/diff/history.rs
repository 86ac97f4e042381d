//! Logged calls as scenarios, each distinct one once.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Result, ensure};

use crate::logs::{self, Logged, Redactor};
use crate::project::Project;
use crate::scenario::{Scenario, SuiteName};

/// Each is held in memory, with what both trees made of it.
const MAX_CALLS: usize = 100_000;

pub struct History<'a> {
    project: &'a Project,
    redactor: Redactor,
    suite: Arc<SuiteName>,
    seen: HashSet<u64>,
    pub scenarios: Vec<Scenario>,
}

impl<'a> History<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self {
            project,
            redactor: Redactor::new(&project.config.redact),
            suite: Arc::new(SuiteName {
                file: String::new(),
                stem: "history".into(),
            }),
            seen: HashSet::new(),
            scenarios: Vec::new(),
        }
    }

    /// Hooks get the call redacted, so that what they print cannot bring a secret into the report.
    pub fn add(&mut self, mut logged: Logged) -> Result<()> {
        logged.fit(&self.project.root);
        self.redactor.logged(&mut logged);
        if self
            .seen
            .insert(logs::fingerprint(&logged.call, &logged.world))
        {
            self.scenarios.push(Scenario {
                suite: self.suite.clone(),
                ..Scenario::ad_hoc(&logged.origin, logged.world, vec![logged.call.into()])
            });
        }
        ensure!(
            self.scenarios.len() <= MAX_CALLS,
            "the logs hold more than {MAX_CALLS} different calls. Give --history fewer of them"
        );
        Ok(())
    }
}
