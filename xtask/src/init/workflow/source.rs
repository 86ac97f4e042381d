//! Where the workflow installs hookproof from. A [`Source`] is given with `--from`, or is what this
//! binary knows of its own origin.

use std::fmt;
use std::fs;
use std::path::Path;
use std::str::FromStr;

use serde_json::Value;

const FORMS: &str = "write a git repository as URL#TAG or URL#COMMIT, or a release archive as URL.tar.gz#sha256=CHECKSUM";

/// An address, and what pins its content. It prints in the form that the workflow's script reads.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    url: String,
    pin: Pin,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Pin {
    /// A tag or commit of a git repository, which is built with Cargo.
    Revision(String),
    /// The SHA-256 of a release archive, in hexadecimal.
    Checksum(String),
}

impl Source {
    /// Where this binary came from, if it was packaged for a release or installed from a git URL.
    pub fn of_this_binary() -> Option<Self> {
        if let Some(packaged) = option_env!("HOOKPROOF_SOURCE") {
            return packaged.parse().ok();
        }
        let binary = std::env::current_exe().ok()?.canonicalize().ok()?;
        Self::installed_by_cargo(binary.parent()?.parent()?)
    }

    /// Reads Cargo's record, whose keys are like `hookproof 0.1.0 (git+URL?rev=v1#COMMIT)`.
    fn installed_by_cargo(root: &Path) -> Option<Self> {
        let record: Value =
            serde_json::from_slice(&fs::read(root.join(".crates2.json")).ok()?).ok()?;
        let start = concat!("hookproof ", env!("CARGO_PKG_VERSION"), " (git+");
        let mut keys = record["installs"].as_object()?.keys();
        let source = keys.find_map(|key| key.strip_prefix(start)?.strip_suffix(')'))?;
        let (address, commit) = source.rsplit_once('#')?;
        let url = address.split_once('?').map_or(address, |(url, _)| url);
        format!("{url}#{commit}").parse().ok()
    }

    /// Why GitHub's runner may be unable to install it.
    pub fn doubt(&self) -> Option<String> {
        let name = self.url.rsplit('/').next().unwrap_or_default();
        let is_foreign = name.contains("darwin") || name.contains("aarch64");
        if !self.url.starts_with("https://") && !self.url.starts_with("http://") {
            Some(format!(
                "GitHub's runner has neither your files nor your keys, so it may not reach {}. Use an https URL",
                self.url
            ))
        } else if is_foreign && matches!(self.pin, Pin::Checksum(_)) {
            Some(format!(
                "the workflow runs on x86-64 Linux, and {name} is named for another platform"
            ))
        } else {
            None
        }
    }
}

impl FromStr for Source {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.strip_prefix("git+").unwrap_or(text);
        let Some((url, pin)) = text.split_once('#').filter(|(_, pin)| !pin.is_empty()) else {
            return Err(format!("it names no revision or checksum: {FORMS}"));
        };
        let Some((scheme, rest)) = url.split_once("://") else {
            return Err(format!(
                "it does not start with a scheme such as https://: {FORMS}"
            ));
        };
        // GitHub reads `${{ }}` even inside quotes, and refuses a cache key with a comma.
        if let Some(odd) = format!("{url}{pin}")
            .chars()
            .find(|c| !c.is_ascii_graphic() || "{},#".contains(*c))
        {
            return Err(format!(
                "the workflow cannot hold {odd:?} there: percent-encode it in a URL, and name a revision by its commit"
            ));
        }
        let authority = rest.split('/').next().unwrap_or_default();
        if scheme.starts_with("http") && authority.contains('@') {
            return Err(
                "it holds a login, which would be committed with the workflow: take that out"
                    .into(),
            );
        }
        let pin = match pin.strip_prefix("sha256=") {
            Some(sum) if sum.len() == 64 && sum.bytes().all(|byte| byte.is_ascii_hexdigit()) => {
                Pin::Checksum(sum.to_ascii_lowercase())
            }
            Some(_) => {
                return Err(
                    "a checksum has 64 hexadecimal digits: copy it from the release's SHA256SUMS"
                        .into(),
                );
            }
            None if url.ends_with(".tar.gz") => {
                return Err(format!("an archive needs its checksum: {FORMS}"));
            }
            None => Pin::Revision(pin.to_owned()),
        };
        Ok(Self {
            url: url.to_owned(),
            pin,
        })
    }
}

impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.pin {
            Pin::Revision(revision) => write!(out, "{}#{revision}", self.url),
            Pin::Checksum(sum) => write!(out, "{}#sha256={sum}", self.url),
        }
    }
}
