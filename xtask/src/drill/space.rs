//! The `space-in-path` drill: the same checkout, in a folder whose path holds a space.

use super::case::Case;
use super::kind::Twist;
use super::trial::{Control, Demand, Derived, Trial};
use crate::outcome::Advice;
use crate::scenario::words::PROJECT_VARIABLE;
use crate::scenario::{FileSpec, Files};

const PROJECT: &str = "{{project}}";

/// The scenario in a folder with a space in its name.
pub fn derive<'a>(case: &'a Case<'a>) -> Derived<'a> {
    let world = &case.scenario.world;
    let advice = Advice::new(
        "answers differently when a path holds a space",
        format!(
            "put every path in double quotes, in the handler's command and in the script: \"${PROJECT_VARIABLE}\", \"$file\""
        ),
    );
    let mut trial = Trial::new(case, Twist::Space, "with a space in the path", advice);
    let files = [&world.files, &world.unpushed, &world.dirty, &world.home];
    let mut texts = (files.into_iter().flat_map(Files::values))
        .filter_map(|file| match file {
            FileSpec::Text(text) | FileSpec::Script { text, .. } => Some(text),
            _ => None,
        })
        .chain(world.stubs.values());
    if texts.any(|text| text.contains(PROJECT)) {
        return Err("its files spell out {{project}}, and would need other quoting");
    }
    let mut reworded = false;
    for step in &mut trial.scenario.steps {
        if let Some(command) = step.call.command() {
            let quoted = quote_project(command)?;
            reworded |= quoted != command;
            step.call.set_command(quoted);
        }
        step.setup = step.setup.as_deref().map(quote_project).transpose()?;
    }
    if let Some(setup) = &world.setup {
        trial.world().setup = Some(quote_project(setup)?.into());
    }
    trial.control = reworded.then(|| Control::Wording(trial.scenario.clone()));
    // A folder that the scenario names may be what it is about.
    trial.world().folder.get_or_insert("my project".into());
    trial.world().marketplace = Some("my plugins".into());
    trial.demand_throughout(Demand::Same);
    Ok(vec![trial])
}

/// Puts each bare `{{project}}` in quotes, as the agent would for a path with a space.
fn quote_project(command: &str) -> Result<String, &'static str> {
    if !command.contains(PROJECT) {
        return Ok(command.into());
    }
    let nests = ["<<", "$(", "`", "sh -", "eval ", "\\"];
    if nests.iter().any(|sign| command.contains(sign)) {
        return Err("{{project}} stands in nested shell text, which cannot be requoted safely");
    }
    let (mut quoted, mut open) = (String::new(), None);
    for (index, piece) in command.split(PROJECT).enumerate() {
        quoted += match (index, open) {
            (0, _) => "",
            (_, None) => "\"{{project}}\"",
            (_, Some(_)) => PROJECT,
        };
        quoted += piece;
        for c in piece.chars().filter(|c| matches!(c, '"' | '\'')) {
            open = match open {
                None => Some(c),
                Some(opener) => (opener != c).then_some(opener),
            };
        }
    }
    Ok(quoted)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("rm -r {{project}}/a", Some(r#"rm -r "{{project}}"/a"#))]
    #[case(
        r#"cp "{{project}}/it's" {{project}}"#,
        Some(r#"cp "{{project}}/it's" "{{project}}""#)
    )]
    #[case("cat '{{project}}/a'", Some("cat '{{project}}/a'"))]
    #[case("bash -c 'rm {{project}}/a'", None)]
    #[case("bash -c 'rm a'", Some("bash -c 'rm a'"))]
    fn a_bare_project_path_is_quoted(#[case] command: &str, #[case] quoted: Option<&str>) {
        assert_eq!(super::quote_project(command).ok().as_deref(), quoted);
    }
}
