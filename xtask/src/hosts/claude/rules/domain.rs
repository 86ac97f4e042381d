//! `WebFetch(domain:…)` rules, and the URL patterns of `allowedHttpHookUrls`.

use super::wildcard;

/// Whether `pattern`, the text after `domain:`, covers the host of `url`.
///
/// A leading `*.` stands for any subdomains. Any other `*` stays within one label.
pub fn covers(pattern: &str, url: &str) -> bool {
    let (pattern, host) = (plain(pattern), plain(host_of(url)));
    let labels: Vec<&str> = host.split('.').collect();
    match pattern.strip_prefix("*.") {
        _ if pattern == "*" => true,
        Some(parent) => (1..labels.len()).any(|skipped| covers_labels(parent, &labels[skipped..])),
        None => covers_labels(&pattern, &labels),
    }
}

/// Whether an entry of `allowedHttpHookUrls` admits `url`. One without a path admits any path.
pub fn admits(pattern: &str, url: &str) -> bool {
    let has_path = (pattern.split_once("://")).is_some_and(|(_, rest)| rest.contains('/'));
    wildcard::matches(pattern, url)
        || (!has_path && wildcard::matches(&format!("{pattern}/*"), url))
}

fn covers_labels(pattern: &str, labels: &[&str]) -> bool {
    pattern.split('.').count() == labels.len()
        && (pattern.split('.').zip(labels)).all(|(part, label)| wildcard::matches(part, label))
}

fn plain(name: &str) -> String {
    name.trim_end_matches('.').to_lowercase()
}

/// The host as a browser reads it. `http::Uri` will not do: it refuses spaces and other letters
/// than ASCII anywhere in the URL, and Claude Code fetches those.
fn host_of(url: &str) -> &str {
    let rest = url.trim().split_once(':').map_or("", |(_, rest)| rest);
    let rest = rest.trim_start_matches(['/', '\\']);
    let authority = rest.split(['/', '\\', '?', '#']).next().unwrap_or(rest);
    let place = authority.rsplit('@').next().unwrap_or(authority);
    match place.rsplit_once(':') {
        Some((host, port)) if !port.ends_with(']') => host,
        _ => place,
    }
}
