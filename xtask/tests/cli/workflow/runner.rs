//! A stand-in for GitHub's runner, as far as hookproof's workflows use it. It runs their `run`
//! steps as they are written, and acts the part of `actions/checkout` and `actions/cache`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use granit_parser::{Event, Parser};
use regex::{Captures, Regex};
use serde_json::{Value, json};

use crate::support::Project;

/// YAML as JSON, with every scalar as text.
pub fn parse(yaml: &str) -> Value {
    let mut open: Vec<Vec<Value>> = vec![Vec::new()];
    for event in Parser::new_from_str(yaml) {
        let done = match event.unwrap().0 {
            Event::SequenceStart { .. } | Event::MappingStart { .. } => {
                open.push(Vec::new());
                continue;
            }
            Event::Scalar { value, .. } => json!(value),
            Event::SequenceEnd { .. } => Value::Array(open.pop().unwrap()),
            Event::MappingEnd { .. } => {
                let items = open.pop().unwrap();
                items
                    .chunks(2)
                    .map(|pair| (text(&pair[0]), pair[1].clone()))
                    .collect()
            }
            _ => continue,
        };
        open.last_mut().unwrap().push(done);
    }
    open.remove(0).remove(0)
}

/// The steps of a workflow's one job, or of an action.
pub fn steps(file: &Value) -> &[Value] {
    let steps = file
        .pointer("/jobs/hooks/steps")
        .or(file.pointer("/runs/steps"));
    steps.unwrap().as_array().unwrap()
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn is_true(value: &Value) -> bool {
    !(value.is_null() || *value == false || *value == "")
}

/// Splits at the first `operator` that stands outside parentheses.
fn split<'a>(expression: &'a str, operator: &str) -> Option<(&'a str, &'a str)> {
    let mut sides = expression
        .match_indices(operator)
        .map(|(at, _)| expression.split_at(at));
    let (left, right) =
        sides.find(|(left, _)| left.matches('(').count() == left.matches(')').count())?;
    Some((left, &right[operator.len()..]))
}

/// The value of one of GitHub's expressions. It panics on a form that it does not know.
fn evaluate(expression: &str, context: &Value) -> Value {
    let expression = expression.trim();
    for operator in ["||", "&&", "==", "!="] {
        if let Some((left, right)) = split(expression, operator) {
            let (left, right) = (evaluate(left, context), evaluate(right, context));
            return match operator {
                "==" => json!(text(&left) == text(&right)),
                "!=" => json!(text(&left) != text(&right)),
                _ if is_true(&left) == (operator == "||") => left,
                _ => right,
            };
        }
    }
    if expression == "!cancelled()" {
        json!(true)
    } else if let Some(inner) = expression.strip_prefix('(') {
        evaluate(inner.strip_suffix(')').unwrap(), context)
    } else if let Some(inner) = expression.strip_prefix("contains(") {
        let (list, wanted) = inner
            .strip_suffix(')')
            .unwrap()
            .split_once(".*.name,")
            .unwrap();
        let (list, wanted) = (evaluate(list, context), evaluate(wanted, context));
        json!(
            list.as_array()
                .into_iter()
                .flatten()
                .any(|item| item["name"] == wanted)
        )
    } else if let Some(inner) = expression.strip_prefix('\'') {
        json!(inner.strip_suffix('\'').unwrap())
    } else {
        assert!(!expression.contains(['(', '!', ' ', '*']), "{expression}");
        expression
            .split('.')
            .fold(context, |value, key| &value[key])
            .clone()
    }
}

/// Fills in each `${{ }}`.
fn fill(template: &Value, context: &Value) -> String {
    let expression = Regex::new(r"\$\{\{(.*?)\}\}").unwrap();
    let template = text(template);
    expression
        .replace_all(&template, |found: &Captures| {
            text(&evaluate(&found[1], context))
        })
        .into_owned()
}

/// What starts a run.
pub struct Trigger {
    /// The `github` context.
    pub github: Value,
    /// The ref on the server that is checked out.
    pub reference: String,
}

/// One run of a job, on a new machine.
pub struct Job {
    machine: Project,
    context: Value,
    /// What steps have put in front of PATH, as GITHUB_PATH's file.
    path_file: PathBuf,
    /// The paths that are saved, by key, if the job succeeds.
    to_save: BTreeMap<String, String>,
    pub passed: bool,
    /// What the steps printed.
    pub log: String,
}

impl Job {
    /// `server` is a bare repository. `store` outlives the run: it has the cache, and `bin/` for stubs.
    pub fn run(workflow: &Value, trigger: &Trigger, server: &Path, store: &Path) -> Self {
        let machine = Project::new();
        let temp = machine.outside.join("temp");
        fs::create_dir(&temp).unwrap();
        let mut job = Self {
            context: json!({
                "github": trigger.github, "env": workflow["env"], "inputs": workflow["with"], "steps": {},
                "runner": {"os": "Linux", "arch": "X64", "temp": temp},
            }),
            path_file: machine.outside.join("path"),
            machine,
            to_save: BTreeMap::new(),
            passed: true,
            log: String::new(),
        };
        fs::write(&job.path_file, format!("{}/bin\n", store.display())).unwrap();
        let folder = workflow
            .pointer("/jobs/hooks/defaults/run/working-directory")
            .map(text);
        for step in steps(workflow) {
            let mut outcome = "skipped";
            if job.reaches(step) {
                let passed = match step["uses"].as_str() {
                    Some(action) => job.act(action, step, &trigger.reference, server, store),
                    None => job.script(step, folder.as_deref().unwrap_or(".")),
                };
                job.passed &= passed;
                outcome = if passed { "success" } else { "failure" };
            }
            job.context["steps"][text(&step["id"])]["outcome"] = json!(outcome);
        }
        if job.passed {
            for (key, path) in &job.to_save {
                job.copy(Path::new(path), &cached(store, key));
            }
        }
        job
    }

    fn reaches(&self, step: &Value) -> bool {
        let condition = step["if"].as_str().unwrap_or("'always'");
        let condition = condition.trim_start_matches("${{").trim_end_matches("}}");
        (self.passed || condition.contains("cancelled()"))
            && is_true(&evaluate(condition, &self.context))
    }

    fn act(
        &mut self,
        action: &str,
        step: &Value,
        reference: &str,
        server: &Path,
        store: &Path,
    ) -> bool {
        let with = &step["with"];
        let key = fill(&with["key"], &self.context);
        let path =
            fill(&with["path"], &self.context).replace('~', self.machine.home.to_str().unwrap());
        match action.split_once('@').unwrap().0 {
            "actions/checkout" => self.check_out(with, reference, server),
            "actions/cache/save" => drop(self.copy(Path::new(&path), &cached(store, &key))),
            "actions/cache/restore" => {
                let hit = self.copy(&cached(store, &key), Path::new(&path));
                self.context["steps"][text(&step["id"])]["outputs"] =
                    json!({"cache-hit": hit, "cache-primary-key": key});
            }
            "actions/cache" => {
                if !self.copy(&cached(store, &key), Path::new(&path)) {
                    self.to_save.insert(key, path);
                }
            }
            other => panic!("{other} is not acted here"),
        }
        true
    }

    /// Leaves a detached HEAD and no local branch. With `fetch-depth: 0` it has origin's branches and tags.
    fn check_out(&self, with: &Value, reference: &str, server: &Path) {
        let machine = &self.machine;
        machine.git(&["init", "-q"]);
        machine.git(&["remote", "add", "origin", server.to_str().unwrap()]);
        let wanted = format!("+{reference}:refs/remotes/event");
        if with["fetch-depth"] == "0" {
            machine.git(&[
                "fetch",
                "-q",
                "--tags",
                "origin",
                "+refs/heads/*:refs/remotes/origin/*",
                &wanted,
            ]);
        } else {
            machine.git(&["fetch", "-q", "--depth=1", "origin", &wanted]);
        }
        machine.git(&["checkout", "-q", "--detach", "refs/remotes/event"]);
        if with["submodules"] == "recursive" {
            machine.git(&["submodule", "update", "-q", "--init", "--recursive"]);
        }
    }

    /// False if there is nothing to copy.
    fn copy(&self, from: &Path, to: &Path) -> bool {
        from.exists()
            && self
                .machine
                .program("cp")
                .arg("-R")
                .args([from, to])
                .status()
                .unwrap()
                .success()
    }

    fn script(&mut self, step: &Value, folder: &str) -> bool {
        let added = fs::read_to_string(&self.path_file).unwrap();
        let inherited = std::env::var_os("PATH").unwrap();
        // hookproof is found only where a step has put it.
        let system =
            std::env::split_paths(&inherited).filter(|folder| !folder.join("hookproof").exists());
        let path = std::env::join_paths(added.lines().rev().map(PathBuf::from).chain(system));
        let mut bash = self.machine.program("bash");
        bash.args([
            "--noprofile",
            "--norc",
            "-eo",
            "pipefail",
            "-c",
            &fill(&step["run"], &self.context),
        ])
        .current_dir(self.machine.root.join(folder))
        .env("PATH", path.unwrap())
        .envs([("CI", "true"), ("GITHUB_ACTIONS", "true")])
        .env("GITHUB_PATH", &self.path_file)
        .env(
            "GITHUB_EVENT_NAME",
            text(&self.context["github"]["event_name"]),
        )
        .env("GITHUB_BASE_REF", text(&self.context["github"]["base_ref"]))
        .env("RUNNER_TEMP", text(&self.context["runner"]["temp"]));
        for variables in [&self.context["env"], &step["env"]] {
            for (name, value) in variables.as_object().into_iter().flatten() {
                bash.env(name, fill(value, &self.context));
            }
        }
        let output = bash.output().unwrap();
        self.log += &String::from_utf8_lossy(&[output.stdout, output.stderr].concat());
        output.status.success()
    }
}

fn cached(store: &Path, key: &str) -> PathBuf {
    store.join(sha1_smol::Sha1::from(key).digest().to_string())
}
