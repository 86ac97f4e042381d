//! Which remote branches a `git push` would rewrite or delete.

use crate::args::Args;
use crate::effect::{Effect, UNKNOWN};
use crate::repository::Checkout;
use crate::walk::Walker;

const EVERY_BRANCH: &str = "*";

pub fn run(walker: &mut Walker, checkout: &Checkout, words: &[String]) {
    let valued = "-o --pu[sh-option] --rep[o] --rece[ive-pack] --e[xec] --recu[rse-submodules]";
    let args = Args::parse(words, valued);
    if args.is_on("-n --dr[y-run]", "--no-dry-run") || args.has("-h --help") {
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

/// `gh api` deleting or force-updating a branch.
pub fn through_api(walker: &mut Walker, words: &[String]) {
    let fields = "-f -F --field --raw-field";
    let args = Args::parse(words, &format!("-X --method -H {fields}"));
    let deletes = args
        .value("-X --method")
        .is_some_and(|verb| verb.eq_ignore_ascii_case("delete"));
    if let ["api", endpoint] = args.operands[..]
        && let Some((_, branch)) = endpoint.split_once("/git/refs/heads/")
        && (deletes || args.values(fields).contains(&"force=true"))
    {
        walker.effects.push(Effect::ForcePush(branch.to_owned()));
    }
}

struct Push<'a> {
    args: &'a Args<'a>,
    checkout: &'a Checkout,
    head: &'a str,
}

impl Push<'_> {
    fn endangered(&self) -> Vec<String> {
        let args = self.args;
        let mirrors = self.setting(&format!("remote.{}.mirror", self.remote()));
        if args.has("--m[irror]") || mirrors.as_deref() == Some("true") {
            return vec![EVERY_BRANCH.into()];
        }
        let forces_all = args.is_on("-f --f[orce]", "--no-force")
            || args.is_on("--force-w[ith-lease]", "--no-force-with-lease")
            || args.has("-d --de[lete]");
        let mut endangered = Vec::new();
        for refspec in self.refspecs() {
            let plain = refspec.trim_start_matches('+');
            let deletes = plain.len() > 1 && plain.starts_with(':')
                || args.has("--pru[ne]") && plain.contains('*');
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
        if self.args.has("--al[l] --b[ranches]") {
            return vec![EVERY_BRANCH.into()];
        }
        if self.args.has("--ta[gs]") {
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
            .or(self.args.value("--rep[o]"));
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
