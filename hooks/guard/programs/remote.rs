//! Clients of other machines: `curl` and `wget`, GitHub's `gh`, and those of cloud storage.

use anyhow::Result;

use super::files;
use super::text::{base_name, unknown_output};
use crate::args::{Args, Names};
use crate::effect::Effect;
use crate::pattern::UNKNOWN;
use crate::walk::Walker;

/// The options of `curl` whose value may name a file after `@` or `<`.
#[rustfmt::skip]
const CURL_FORMS: &[&str] = &[
    "-d", "-F", "-H", "--data", "--data-binary", "--data-urlencode", "--form", "--header", "--json",
];
const METHOD: &[&str] = &["-X", "--method", "--request"];
/// The options of `gh api` that give a field of the request.
const GH_FIELDS: &[&str] = &["-f", "-F", "--field", "--raw-field"];
/// The options of `gh` that name a file to post.
const GH_FILES: &[&str] = &["-F", "--body-file", "--notes-file", "--input", "--add"];
#[rustfmt::skip]
const GH_TEXTS: &[&str] = &[
    "-b", "-d", "-t", "-n", "-H", "-R", "--body", "--branch", "--desc", "--title", "--notes",
    "--filename", "--repo",
];

/// Follows the program if it is of this family.
pub fn run(walker: &mut Walker, name: &str, words: &[String]) -> Result<Option<String>> {
    match name {
        "curl" | "wget" => download(walker, name, words),
        "gh" => github(walker, words),
        "aws" | "gsutil" | "gcloud" | "rclone" | "s3cmd" => storage(walker, name, words),
        _ => return Ok(None),
    }
    Ok(Some(unknown_output()))
}

fn download(walker: &mut Walker, name: &str, words: &[String]) {
    let (outputs, uploads): (Names, Names) = match name {
        "curl" => (
            &["-o", "--output", "--output-dir"],
            &["-T", "--upload-file"],
        ),
        _ => (
            &["-O", "-P", "--output-document", "--directory-prefix"],
            &["--post-file", "--body-file"],
        ),
    };
    let args = Args::parse(words, &[outputs, uploads, CURL_FORMS, METHOD].concat());
    walker.writes(args.values(outputs));
    if !args.has(outputs) && (name == "wget" || args.has(&["-O", "--remote-name"])) {
        let urls = args.operands.iter().filter(|word| word.contains("://"));
        walker.writes(urls.map(|url| base_name(url)));
    }
    walker.reads(args.values(uploads));
    walker.reads(
        args.values(CURL_FORMS)
            .into_iter()
            .filter_map(attached_file),
    );
    for url in &args.operands {
        walker.reads(url.strip_prefix("file://"));
        request(walker, url, deletes(&args));
    }
}

/// The file in `@FILE`, `name=@FILE;type=…` or `name=<FILE`.
fn attached_file(form: &str) -> Option<&str> {
    let (_, file) = form.split_once('@').or(form.split_once("=<"))?;
    file.split(';').next()
}

fn deletes(args: &Args) -> bool {
    let method = args.value(METHOD);
    method.is_some_and(|method| method.eq_ignore_ascii_case("delete"))
}

/// A request to GitHub's API, which deletes or force-updates a branch if it is `destructive`.
fn request(walker: &mut Walker, endpoint: &str, destructive: bool) {
    if destructive && let Some((_, branch)) = endpoint.split_once("/git/refs/heads/") {
        walker.effects.push(Effect::ForcePush(branch.to_owned()));
    }
}

fn github(walker: &mut Walker, words: &[String]) {
    let args = Args::parse(words, &[METHOD, GH_FIELDS, GH_FILES, GH_TEXTS].concat());
    match args.operands[..] {
        ["api", endpoint] => {
            let fields = args.values(GH_FIELDS);
            request(
                walker,
                endpoint,
                deletes(&args) || fields.contains(&"force=true"),
            );
            walker.shares(fields.into_iter().filter_map(attached_file));
        }
        // With no repository named, it syncs the local one.
        ["repo", "sync", _] if args.has(&["--force"]) => {
            let branch = args.value(&["-b", "--branch"]).unwrap_or(UNKNOWN);
            walker.effects.push(Effect::ForcePush(branch.to_owned()));
        }
        ["gist", ..] | ["release", "create" | "upload", ..] => {
            // An asset may be followed by `#` and its label.
            walker.shares(
                args.after(2)
                    .iter()
                    .filter_map(|file| file.split('#').next()),
            );
        }
        _ => {}
    }
    walker.shares(args.values(GH_FILES));
}

fn storage(walker: &mut Walker, name: &str, words: &[String]) {
    let args = Args::parse(words, &["--exclude", "--include"]);
    let mut verbs = args.operands.iter();
    let deletes_tree = verbs.any(|verb| match (name, *verb) {
        ("rclone", verb) => matches!(verb, "purge" | "delete" | "sync"),
        (_, "rm" | "del") => args.has(&["-r", "-R", "--recursive"]),
        (_, "rb") => args.has(&["--force"]),
        (_, "sync") => args.has(&["--delete", "--delete-removed"]),
        (_, "rsync") => args.has(&["-d", "--delete-unmatched-destination-objects"]),
        _ => false,
    });
    if deletes_tree && !args.has(&["-n", "--dryrun", "--dry-run"]) {
        walker.deletes_tree("emptying a folder in cloud storage");
    }
    files::unfamiliar(walker, words);
}
