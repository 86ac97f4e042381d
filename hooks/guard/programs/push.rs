//! Which remote branches a `git push` would rewrite or delete.

use crate::args::Args;
use crate::effect::Effect;
use crate::pattern::UNKNOWN;
use crate::repository::Checkout;
use crate::walk::Walker;

const EVERY_BRANCH: &str = "*";
#[rustfmt::skip]
const VALUED: &[&str] = &[
    "-o", "--push-option", "--repo", "--receive-pack", "--exec", "--recurse-submodules",
];
/// The long options that matter here. git takes any start of one for the whole.
#[rustfmt::skip]
const LONG: &[&str] = &[
    "--all", "--branches", "--delete", "--dry-run", "--exec", "--force", "--force-with-lease",
    "--mirror", "--prune", "--push-option", "--receive-pack", "--recurse-submodules", "--repo",
    "--tags",
];

/// Records the branches that `git push` with these arguments would endanger.
pub fn run(walker: &mut Walker, checkout: &Checkout, words: &[String]) {
    let args = Args::abbreviated(words, VALUED, LONG);
    if args.is_on(&["-n", "--dry-run"], &["--no-dry-run"]) || args.has(&["-h", "--help"]) {
        return;
    }
    for head in walker.heads.current(checkout) {
        let push = Push {
            args: &args,
            checkout,
            head: &head,
        };
        walker
            .effects
            .extend(push.endangered().into_iter().map(Effect::ForcePush));
    }
}

/// One push, from one of the branches that may be current.
struct Push<'a> {
    args: &'a Args<'a>,
    checkout: &'a Checkout,
    head: &'a str,
}

impl Push<'_> {
    fn endangered(&self) -> Vec<String> {
        let args = self.args;
        let mirrors = self.setting(&format!("remote.{}.mirror", self.remote()));
        if args.has(&["--mirror"]) || mirrors.as_deref() == Some("true") {
            return vec![EVERY_BRANCH.into()];
        }
        let forces_all = args.is_on(&["-f", "--force"], &["--no-force"])
            || args.is_on(&["--force-with-lease"], &["--no-force-with-lease"])
            || args.has(&["-d", "--delete"]);
        let mut endangered = Vec::new();
        for refspec in self.refspecs() {
            let plain = refspec.trim_start_matches('+');
            let deletes = plain.len() > 1 && plain.starts_with(':')
                || args.has(&["--prune"]) && plain.contains('*');
            if forces_all || deletes || refspec.starts_with('+') {
                endangered.push(self.destination(plain));
            }
        }
        endangered
    }

    fn refspecs(&self) -> Vec<String> {
        let given = self.args.after(1);
        if !given.is_empty() {
            return given.iter().map(|&refspec| refspec.to_owned()).collect();
        }
        if self.args.has(&["--all", "--branches"]) {
            return vec![EVERY_BRANCH.into()];
        }
        if self.args.has(&["--tags"]) {
            return Vec::new();
        }
        let configured = self
            .checkout
            .config(&format!("remote.{}.push", self.remote()));
        if !configured.is_empty() {
            return configured;
        }
        match self.setting("push.default").as_deref() {
            Some("matching") => vec![EVERY_BRANCH.into()],
            _ => vec![self.head.to_owned()],
        }
    }

    fn destination(&self, refspec: &str) -> String {
        let name = match refspec.rsplit_once(':') {
            Some(("", "")) => EVERY_BRANCH.to_owned(),
            Some((_, destination)) => destination.to_owned(),
            None if refspec == "HEAD" || refspec == "@" => self.head.to_owned(),
            None => self.upstream(refspec).unwrap_or_else(|| refspec.to_owned()),
        };
        if name == "refs/*" {
            return EVERY_BRANCH.into();
        }
        let short = name
            .strip_prefix("refs/heads/")
            .or(name.strip_prefix("heads/"));
        short.unwrap_or(&name).to_owned()
    }

    /// Where `push.default=upstream` sends a branch.
    fn upstream(&self, branch: &str) -> Option<String> {
        let mode = self.setting("push.default")?;
        let follows = (mode == "upstream" || mode == "tracking") && !branch.contains(UNKNOWN);
        follows.then(|| self.setting(&format!("branch.{branch}.merge")))?
    }

    fn remote(&self) -> String {
        let given = self
            .args
            .operands
            .first()
            .copied()
            .or(self.args.value(&["--repo"]));
        (given.map(str::to_owned))
            .or_else(|| self.setting(&format!("branch.{}.pushRemote", self.head)))
            .or_else(|| self.setting("remote.pushDefault"))
            .or_else(|| self.setting(&format!("branch.{}.remote", self.head)))
            .unwrap_or_else(|| "origin".into())
    }

    fn setting(&self, key: &str) -> Option<String> {
        self.checkout.config(key).pop()
    }
}
