//! `--junit FILE`. Whatever becomes of a run, the file is about that run.
//!
//! CI publishes it even when the job fails, so the last green report must not be left in place.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files::Output;
use crate::report::{Run, junit};

/// Where the JUnit report goes, if one was asked for.
pub struct JunitFile {
    /// None once a report is written.
    output: Option<Output>,
}

impl JunitFile {
    /// Makes sure that nothing is lost at the path, and says there that the run is not finished.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let output = path.map(|it| Output::claim(it, junit::KIND)).transpose()?;
        if let Some(output) = &output {
            output.reserve(junit::render_error("the run did not finish")?)?;
        }
        Ok(Self { output })
    }

    /// For `args` that could not be parsed, as after a flag was mistyped in a workflow. It only
    /// replaces an earlier report: what follows `--junit` there may not be meant as its file.
    pub fn void(args: &[OsString], why: &str) {
        let Some(Ok(output)) = named_in(args).map(|path| Output::claim(&path, junit::KIND)) else {
            return;
        };
        // The usage error matters more than one in this.
        drop(junit::render_error(why).and_then(|report| output.reserve(report)));
    }

    /// Writes the results.
    pub fn write(&mut self, run: &Run<'_>) -> Result<()> {
        match self.output.take() {
            Some(output) => output.write(junit::render(run)?),
            None => Ok(()),
        }
    }

    /// Writes why there are no results.
    pub fn write_error(&mut self, error: &anyhow::Error) {
        if let (Some(output), Ok(report)) = (
            self.output.take(),
            junit::render_error(&format!("{error:#}")),
        ) {
            // The error that is being reported matters more than this one.
            drop(output.write(report));
        }
    }
}

/// The value of `--junit`, in either spelling.
fn named_in(args: &[OsString]) -> Option<PathBuf> {
    let separate = args.iter().skip_while(|arg| *arg != "--junit").nth(1);
    let joined = (args.iter()).find_map(|arg| arg.to_str()?.strip_prefix("--junit="));
    separate.map(Into::into).or(joined.map(Into::into))
}
