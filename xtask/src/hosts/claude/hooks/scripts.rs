//! A handler's command as an [`Invocation`], with the paths that Claude Code gives it.

use crate::hosts::claude::session::state::Session;
use crate::hosts::claude::settings::handler::{Action, Handler};
use crate::hosts::common::scripts::Invocation;

/// What the handler runs in this session, and where.
pub fn invocation<'a>(handler: &'a Handler, session: &'a Session) -> Invocation<'a> {
    let (command, args) = match &handler.action {
        Action::Command { command, args } => (Some(command.as_str()), args.as_deref()),
        _ => (None, None),
    };
    let mut paths = vec![("CLAUDE_PROJECT_DIR", session.places.project.clone())];
    if let Some(plugin) = &handler.plugin {
        paths.push(("CLAUDE_PLUGIN_ROOT", plugin.root.clone()));
        paths.push(("CLAUDE_PLUGIN_DATA", plugin.data.clone()));
    }
    Invocation {
        label: handler.label(),
        command,
        args,
        paths,
        cwd: session.cwd.clone(),
        project: &session.places.project,
        home: &session.places.home,
        plugin: handler.plugin.as_deref(),
    }
}

/// A short name for the handler: its script, or else its command.
pub fn short_name(handler: &Handler, session: &Session) -> String {
    invocation(handler, session).short_name()
}
