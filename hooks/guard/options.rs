//! The command line: which policies are enforced, and on which branches and paths.

use std::path::{Path, PathBuf};

use clap::{Parser, ValueEnum};

use crate::effect::with_links_resolved;
use crate::pattern::PathPattern;

/// A kind of call that can be refused.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Policy {
    /// Forced, mirrored or deleting pushes to a protected branch
    ForcePush,
    /// Any recursive `rm`, `find -delete` and their like
    RecursiveDelete,
    /// Writes to protected paths
    ProtectedPath,
    /// Reads of secret files
    SecretRead,
}

/// A hook for Claude Code, Codex, Copilot CLI and Gemini CLI that refuses a few kinds of costly
/// accident before a tool runs.
///
/// Reads the hook's JSON on stdin. Exits 0 in silence, or 2 with the reason on stderr.
/// Each flag can be repeated, and replaces its default.
#[derive(Parser)]
#[command(name = "hookproof-guard", version)]
pub struct Options {
    /// The policies to enforce [default: all]
    #[arg(value_name = "POLICY")]
    policies: Vec<Policy>,

    /// A protected branch, such as `release/*`
    #[arg(long = "branch", value_name = "GLOB", value_parser = branch,
        default_values = ["main", "master"])]
    pub branches: Vec<String>,

    /// A path that may not be written, at any depth; end a folder with `/`
    #[arg(long = "protect", value_name = "GLOB", default_values = ["migrations/", "schema.prisma"])]
    pub protected: Vec<PathPattern>,

    /// A path that may not be read, at any depth; end a folder with `/`
    #[arg(long = "secret", value_name = "GLOB", default_values = [".env", ".env.*"])]
    pub secrets: Vec<PathPattern>,

    /// A path that may be read although --secret matches it
    #[arg(long = "not-secret", value_name = "GLOB",
        default_values = ["*.example", "*.sample", "*.template"])]
    pub not_secrets: Vec<PathPattern>,

    /// Guard only sessions in this folder or below it [default: everywhere]
    #[arg(long = "only-under", value_name = "FOLDER", value_parser = folder)]
    folders: Vec<PathBuf>,
}

impl Options {
    /// Whether the policy was asked for.
    pub fn enforces(&self, policy: Policy) -> bool {
        self.policies.is_empty() || self.policies.contains(&policy)
    }

    /// Whether sessions in this folder are guarded.
    pub fn covers(&self, place: &Path) -> bool {
        let mut folders = self.folders.iter();
        self.folders.is_empty() || folders.any(|top| with_links_resolved(place).starts_with(top))
    }
}

fn branch(text: &str) -> Result<String, &'static str> {
    if text.is_empty() || text.contains([',', ' ']) {
        return Err("name one branch, and repeat the flag for more");
    }
    Ok(text.trim_start_matches("refs/heads/").to_owned())
}

fn folder(text: &str) -> Result<PathBuf, &'static str> {
    let path = match (Path::new(text).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => PathBuf::from(text),
    };
    if !path.is_absolute() {
        return Err("give an absolute path, or one that starts with ~/");
    }
    Ok(with_links_resolved(&path))
}
