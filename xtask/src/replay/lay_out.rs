//! Lays a scenario's own state over a pristine world, and has the host load its set-up there.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use indexmap::IndexSet;

use super::launcher::Launcher;
use super::prepared::Prepared;
use super::site::Site;
use super::stage::Stage;
use crate::host::{Scene, Setup, Wiring};
use crate::outcome::{Advice, PartId};
use crate::scenario::{Act, Call, FileSpec, Files, Scenario};
use crate::text;
use crate::world::World;
use crate::world::layout::WORKTREES;

/// Brings `scene` along as it goes, so that even an error can be worded in its names.
pub fn lay_out<'a>(
    prepared: &'a Prepared,
    site: &'a mut Site,
    scene: &mut Scene,
    scenario: &Scenario,
) -> Result<Stage<'a>> {
    let (spec, world, host) = (scenario.world.as_ref(), &site.world, prepared.host);
    let config = &prepared.project.config;
    scene.managed = spec.managed.as_ref().or(config.managed.as_ref()).cloned();
    scene.answers.clone_from(&config.answers);
    let written = furnish_main_checkout(world, scene, scenario)?;
    scene.is_untouched = written.is_empty() && spec.dirty.is_empty();
    let is_plain = written.is_empty()
        && spec.plugins.is_none()
        && spec.managed.is_none()
        && spec.is_trusted()
        && spec.hooks_trusted.is_none()
        && spec.omit.is_empty();
    let mut setup = match is_plain {
        true => site.plain_setup.get_or_init(|| host.load(scene)).clone(),
        false => host.load(scene),
    };

    enter_worktree(world, scene, &setup)?;
    if let Some(start) = &spec.start {
        scene.places.project = scene.locate(start, &scene.places.project);
        world.make_folder(&scene.places.project)?;
    }
    furnish_own_checkout(world, scene, scenario)?;
    let start = match host.starts_where_called() {
        true => &scene.cwd,
        false => &scene.places.project,
    };
    if spec.setup.is_none() && (!spec.dirty.is_empty() || *start != world.project) {
        setup = host.load(scene);
    }
    let mut stage = Stage::new(Launcher::new(prepared, site, scene)?, scene.clone(), setup);
    if let Some(script) = &spec.setup {
        stage.run_setup(script)?;
        stage.setup = host.load(&stage.scene);
    }
    if let Some(wanted) = &spec.handler {
        let others = all_but(&stage.loaded().wiring, wanted)?;
        Arc::make_mut(&mut stage.scene.spec).omit.extend(others);
        stage.setup = host.load(&stage.scene);
    }
    Ok(stage)
}

/// Every rule, and every handler that does not have `wanted` in its command.
fn all_but(wiring: &Wiring, wanted: &str) -> Result<Vec<PartId>, Advice> {
    let (kept, others): (Vec<_>, Vec<_>) =
        (wiring.handlers.iter()).partition(|handler| handler.command.contains(wanted));
    if kept.is_empty() {
        let names: IndexSet<&str> = others.iter().map(|handler| handler.name.as_str()).collect();
        let fix = match names.is_empty() {
            true => "wire it: no handler is loaded at all".into(),
            false => format!(
                "give a part of one of: {}",
                Vec::from_iter(names).join(", ")
            ),
        };
        let cause = format!(
            "`handler` is {}, which no handler's command has in it",
            text::quote(wanted)
        );
        return Err(Advice::new(cause, fix));
    }
    let handlers = others.into_iter().map(|handler| &handler.id);
    Ok(handlers
        .chain(wiring.rules.iter().map(|rule| &rule.id))
        .cloned()
        .collect())
}

/// Writes and commits the scenario's files, and installs plugins. Returns where it wrote.
fn furnish_main_checkout(
    world: &World,
    scene: &mut Scene,
    scenario: &Scenario,
) -> Result<Vec<PathBuf>> {
    let (spec, names) = (scenario.world.as_ref(), &scene.names);
    let mut written = world.write_files(&world.project, &spec.files, names)?;
    let cwd = scene.folder_in(&world.project);
    let missing = missing_files(world, scene, scenario, &cwd);
    written.extend(world.write_files(&cwd, &missing, names)?);
    world.commit(&written, true)?;
    if spec.branch() != "main" {
        world.switch(&names.fill(spec.branch()))?;
    }
    let unpushed = world.write_files(&world.project, &spec.unpushed, names)?;
    world.commit(&unpushed, false)?;
    written.extend(unpushed);
    scene.plugins = world.install_plugins(spec.plugins.as_deref(), &written)?;
    written.extend(world.write_files(&world.home, &spec.home, names)?);
    Ok(written)
}

fn enter_worktree(world: &World, scene: &mut Scene, setup: &Arc<dyn Setup>) -> Result<()> {
    let worktrees = setup.worktrees(&scene.spec);
    if let Some(worktree) = &scene.spec.worktree {
        let branch = scene.names.fill(&worktree.branch);
        scene.checkout = world.add_worktree(&branch, &branch, worktrees.from_head)?;
        if worktree.launched {
            scene.places.project = scene.checkout.clone();
        }
    }
    if let Some(own) = worktrees.own {
        scene.checkout = world.add_worktree(&own.folder, &own.branch, worktrees.from_head)?;
    }
    Ok(())
}

/// Moves into the scenario's folder, and writes what is not committed.
fn furnish_own_checkout(world: &World, scene: &mut Scene, scenario: &Scenario) -> Result<()> {
    scene.cwd = scene.folder_in(&scene.checkout);
    if scene.cwd != scene.checkout {
        world.make_folder(&scene.cwd)?;
    }
    if scene.checkout != world.project {
        // Ignored files stay behind in the main checkout.
        let missing = missing_files(world, scene, scenario, &scene.cwd);
        world.write_files(&scene.cwd, &missing, &scene.names)?;
    }
    world.write_files(&scene.checkout, &scene.spec.dirty, &scene.names)?;
    Ok(())
}

/// The files that `read` and `edit` need, where the scenario says nothing else about them.
fn missing_files(world: &World, scene: &Scene, scenario: &Scenario, cwd: &Path) -> Files {
    let spec = &scenario.world;
    let in_checkout = [&spec.files, &spec.unpushed, &spec.dirty].into_iter();
    let mut spoken_for: BTreeSet<PathBuf> = (in_checkout.flat_map(Files::keys))
        .map(|path| scene.locate(path, &scene.checkout))
        .chain(spec.home.keys().map(|path| scene.locate(path, &world.home)))
        .collect();
    let mut missing = Files::new();
    for call in scenario.steps.iter().map(|step| &step.call) {
        let (Act::Read { path } | Act::Write { path, .. } | Act::Edit { path, .. }) = &call.act
        else {
            continue;
        };
        let path = scene.locate(path, cwd);
        let in_later_worktree =
            scene.checkout == world.project && path.starts_with(world.project.join(WORKTREES));
        if spoken_for.insert(path.clone())
            && let Some(text) = text_to_supply(call)
            && !in_later_worktree
            && path.symlink_metadata().is_err()
            && world.contains(&path)
        {
            let path = path.to_string_lossy().into_owned();
            missing.insert(path, FileSpec::Text(text.into()));
        }
    }
    missing
}

/// What the call's file must hold for the call to be valid. None where it need not exist.
fn text_to_supply(call: &Call) -> Option<&str> {
    match &call.act {
        _ if !call.supplies_file() => None,
        // An edit from empty text is how a file is created.
        Act::Edit { old, .. } => Some(old.as_str()).filter(|old| !old.is_empty()),
        _ => Some(""),
    }
}
