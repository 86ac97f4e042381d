//! Every YAML example in the README and the docs is run. Its first line says what it is.

use std::fs;

use crate::support::{Project, repository, stderr};

/// Each example's first line, its text, and the page that it is on.
fn examples() -> Vec<(String, String, String)> {
    let pages = fs::read_dir(repository("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = pages
        .chain([repository("README.md")])
        .filter(|path| path.extension().is_some_and(|end| end == "md"));
    let mut examples = Vec::new();
    for page in pages {
        for block in fs::read_to_string(&page)
            .unwrap()
            .split("```yaml\n")
            .skip(1)
        {
            let text = block.split("```").next().unwrap();
            let name = text.lines().next().unwrap().trim_start_matches("# ");
            examples.push((name.to_owned(), text.to_owned(), page.display().to_string()));
        }
    }
    examples
}

/// A project with this repository's hooks.
fn project() -> Project {
    let project = Project::new();
    project.copy("hooks", "hooks");
    project
}

#[test]
fn scenario_examples_pass() {
    let project = project();
    let scenarios = examples()
        .into_iter()
        .filter(|(name, ..)| name.starts_with("scenarios/"));
    for (index, (name, text, _)) in scenarios.enumerate() {
        project.write(
            &name.replace("scenarios/", &format!("scenarios/{index}/")),
            text,
        );
    }
    project.run(&["test", "--no-snapshots"]).success();
}

#[test]
fn config_examples_run() {
    let configs: Vec<_> = examples()
        .into_iter()
        .filter(|(name, ..)| name == "hookproof.yaml")
        .collect();
    assert!(!configs.is_empty());
    for (_, text, page) in configs {
        // What the examples name, and a guard that loads whether or not the project is placed.
        let project = Project::new();
        let rules = r#"{"permissions": {"deny": ["Bash(rm *)"]}}"#;
        project
            .write(".claude/settings.json", rules)
            .write("settings.json", rules)
            .write("plugins/a/x", "");
        project
            .write("node_modules/x", "")
            .write(".venv/x", "")
            .write("target/debug/x", "");
        project
            .script("bin/npm", "")
            .script("bin/cargo", "")
            .write("hookproof.yaml", text);
        let mut explain = project.command(&["explain", "--bash", "rm x"]);
        let done = explain
            .env(
                "PATH",
                format!("{}/bin:/usr/bin:/bin", project.root.display()),
            )
            .assert();
        assert!(
            done.get_output().status.success(),
            "{page}: {}",
            stderr(&done)
        );
    }
}

#[test]
fn every_example_is_of_a_kind_that_is_run() {
    for (name, text, page) in examples() {
        if name.starts_with(".github/workflows/") {
            // .ci/lint-workflows gives these to actionlint.
            assert!(
                text.contains("\njobs:\n"),
                "{page}: {name} is not a whole workflow"
            );
        } else {
            assert!(
                name == "hookproof.yaml" || name.starts_with("scenarios/"),
                "{page}: no test runs `{name}`"
            );
        }
    }
}
