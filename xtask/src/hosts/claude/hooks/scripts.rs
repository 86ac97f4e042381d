//! The script files that a handler's command names.

use std::path::PathBuf;

use crate::host::Script;
use crate::hosts::claude::session::state::Session;
use crate::hosts::claude::settings::handler::{Action, Handler};
use crate::{files, shell};

const EXTENSIONS: [&str; 11] = [
    "sh", "bash", "zsh", "py", "js", "mjs", "cjs", "ts", "rb", "pl", "php",
];

/// Fills in the `${…}` paths that Claude Code replaces in an exec-form handler.
pub fn substitute(text: &str, handler: &Handler, session: &Session) -> String {
    folders(handler, session).fold(text.to_owned(), |text, (name, folder)| {
        text.replace(&format!("${{{name}}}"), &folder.to_string_lossy())
    })
}

fn folders<'a>(
    handler: &'a Handler,
    session: &'a Session,
) -> impl Iterator<Item = (&'static str, &'a PathBuf)> {
    let plugin = handler.plugin.iter();
    [("CLAUDE_PROJECT_DIR", &session.places.project)]
        .into_iter()
        .chain(plugin.flat_map(|p| {
            [
                ("CLAUDE_PLUGIN_ROOT", &p.root),
                ("CLAUDE_PLUGIN_DATA", &p.data),
            ]
        }))
}

/// The scripts that the command starts, whether or not they exist.
pub fn named_by(handler: &Handler, session: &Session) -> Vec<Script> {
    let commands: Vec<Vec<String>> = match &handler.action {
        Action::Command {
            command,
            args: Some(args),
        } => vec![[command].into_iter().chain(args).cloned().collect()],
        Action::Command {
            command,
            args: None,
        } => (shell::parse(command).into_iter())
            .flat_map(|script| script.commands)
            .map(|command| command.words.into_iter().map(|word| word.text).collect())
            .collect(),
        _ => Vec::new(),
    };
    let home = &session.places.home;
    let expand = |word: &str| {
        let variables = folders(handler, session).chain([("HOME", home)]);
        variables.fold(word.to_owned(), |word, (name, folder)| {
            let folder = folder.to_string_lossy();
            word.replace(&format!("${{{name}}}"), &folder)
                .replace(&format!("${name}"), &folder)
        })
    };
    let script_of = |words: &Vec<String>| {
        let is_script = |word: &str| {
            word.rsplit_once('.')
                .is_some_and(|(_, end)| EXTENSIONS.contains(&end))
        };
        let by_name = words.iter().position(|word| is_script(word));
        let at = by_name.or(words.first().filter(|word| word.contains('/')).map(|_| 0))?;
        let word = expand(&words[at]);
        if word.contains(['$', '*', '`']) || (at == 0 && !word.contains('/')) {
            return None;
        }
        let path = files::absolute(&word, &session.cwd, home);
        let in_plugin = |p: &std::sync::Arc<crate::world::layout::Plugin>| {
            Some(files::normalize(
                &p.source.join(path.strip_prefix(&p.root).ok()?),
            ))
        };
        let name = (handler.plugin.as_ref().and_then(in_plugin))
            .or_else(|| {
                path.strip_prefix(&session.places.project)
                    .ok()
                    .map(Into::into)
            })
            .or_else(|| Some(PathBuf::from("~").join(path.strip_prefix(home).ok()?)));
        Some(Script {
            name: name
                .as_ref()
                .unwrap_or(&path)
                .to_string_lossy()
                .into_owned(),
            path,
            direct: at == 0,
            relative: !word.starts_with(['/', '~']),
        })
    };
    commands.iter().filter_map(script_of).collect()
}

/// A short name for the handler: its script, or else its command.
pub fn short_name(handler: &Handler, session: &Session) -> String {
    match named_by(handler, session).into_iter().next() {
        Some(script) => script.name,
        None => format!(
            "`{}`",
            crate::text::one_line(&crate::text::shorten(&handler.label(), 80))
        ),
    }
}
