//! The variables that every hook starts with, and PATH with programs hidden from it.

use std::collections::HashMap;
use std::env;
use std::fs;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, ensure};

use crate::process::Env;
use crate::project::{self, CONFIG_FILE, Project};
use crate::world::RunDir;

/// Variables that tell a toolchain where it is installed, each with its default under the real
/// home. They are passed on, or set where that folder exists, since HOME is not the real one.
const TOOLCHAINS: [(&str, Option<&str>); 20] = [
    ("ASDF_DATA_DIR", Some(".asdf")),
    ("ASDF_DIR", None),
    ("BUN_INSTALL", Some(".bun")),
    ("CARGO_HOME", Some(".cargo")),
    ("CONDA_PREFIX", None),
    ("DEVELOPER_DIR", None),
    ("GOROOT", None),
    ("JAVA_HOME", None),
    ("MISE_CONFIG_DIR", Some(".config/mise")),
    ("MISE_DATA_DIR", Some(".local/share/mise")),
    ("NODENV_ROOT", Some(".nodenv")),
    ("NVM_DIR", Some(".nvm")),
    ("PYENV_ROOT", Some(".pyenv")),
    ("PYENV_VERSION", None),
    ("RBENV_ROOT", Some(".rbenv")),
    ("RUSTUP_HOME", Some(".rustup")),
    ("SDKROOT", None),
    ("UV_PYTHON_INSTALL_DIR", Some(".local/share/uv/python")),
    ("VIRTUAL_ENV", None),
    ("VOLTA_HOME", Some(".volta")),
];

/// What the hooks of every scenario in a run start from.
pub struct Environment {
    /// Without the variables that name a world.
    pub variables: Env,
    /// For a folder and the programs hidden from it: a folder of links to all its others.
    mirrors: Mutex<HashMap<(PathBuf, Vec<String>), PathBuf>>,
}

impl Environment {
    /// Fails where the config's `path` names no folder.
    pub fn new(project: &Project) -> Result<Self> {
        let locale = if cfg!(target_os = "macos") {
            "en_US.UTF-8"
        } else {
            "C.UTF-8"
        };
        let fixed = [
            ("LANG", locale),
            ("SHELL", "/bin/bash"),
            ("USER", "dev"),
            ("LOGNAME", "dev"),
        ];
        let mut variables: Env = fixed
            .into_iter()
            .map(|(name, value)| (name.into(), value.into()))
            .collect();
        for (name, default) in TOOLCHAINS {
            variables.extend(
                project
                    .variable(name)
                    .or_else(|| installed_in_home(default?).map(Into::into))
                    .map(|value| (name.into(), value)),
            );
        }
        for name in &project.config.pass_env {
            variables.extend(project.variable(name).map(|value| (name.into(), value)));
        }

        let mut path = Vec::new();
        for entry in &project.config.path {
            let folder = project::real_path(&project.root, entry)?;
            ensure!(
                folder.is_dir(),
                "`path: {entry}` in {CONFIG_FILE} is not a folder. Build it in `prepare`, or remove it"
            );
            path.push(folder);
        }
        let inherited = project
            .variable("PATH")
            .unwrap_or_else(|| "/usr/bin:/bin".into());
        path.extend(env::split_paths(&inherited).filter(|folder| folder.is_absolute()));
        variables.insert("PATH".into(), env::join_paths(path)?);
        Ok(Self {
            variables,
            mirrors: Mutex::default(),
        })
    }

    /// The real paths that the variables name, such as the folders of PATH.
    pub fn paths(&self) -> Vec<PathBuf> {
        let named = self.variables.values().flat_map(env::split_paths);
        named.filter(|path| path.is_absolute()).collect()
    }

    /// `folder`, or a stand-in for it that lacks the `hidden` programs.
    pub fn without(&self, folder: PathBuf, hidden: &[String], run_dir: &RunDir) -> Result<PathBuf> {
        let hidden: Vec<String> = hidden
            .iter()
            .filter(|name| folder.join(name).exists())
            .cloned()
            .collect();
        if hidden.is_empty() {
            return Ok(folder);
        }
        let key = (crate::files::resolve(&folder), hidden);
        let mut mirrors = self.mirrors.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(mirror) = mirrors.get(&key) {
            return Ok(mirror.clone());
        }
        let mirror = run_dir.fresh("path");
        fs::create_dir(&mirror)?;
        for entry in fs::read_dir(&folder)?.flatten() {
            if !key.1.iter().any(|name| entry.file_name() == name.as_str()) {
                std::os::unix::fs::symlink(entry.path(), mirror.join(entry.file_name()))?;
            }
        }
        mirrors.insert(key, mirror.clone());
        Ok(mirror)
    }
}

/// The folder under the real home, if it exists.
fn installed_in_home(folder: &str) -> Option<PathBuf> {
    Some(project::home_dir().ok()?.join(folder)).filter(|folder| folder.is_dir())
}
