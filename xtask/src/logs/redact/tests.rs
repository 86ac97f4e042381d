//! Misses and needless rewrites, measured together on model-labelled sets.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rstest::rstest;
use serde_json::json;

use super::*;

/// One that knows no account, so that results do not depend on who runs the tests.
fn redactor() -> Redactor {
    Redactor {
        users: Users::default(),
        ..Redactor::new(&[])
    }
}

fn redacted(text: &str) -> String {
    let mut text = text.to_owned();
    redactor().text(&mut text);
    text
}

/// The lines of a set that redaction gets wrong.
#[derive(Debug, Default)]
struct Mistakes<'a> {
    /// A letter or digit of a secret is still there.
    missed: Vec<&'a str>,
    /// A character outside every secret has changed.
    rewritten: Vec<&'a str>,
}

/// A stand-in has as many characters as its secret, so the texts can be compared one by one.
fn mistakes(set: &str) -> Mistakes<'_> {
    let mut mistakes = Mistakes::default();
    for line in set
        .lines()
        .filter(|it| !it.is_empty() && !it.starts_with("# "))
    {
        let labelled = line.replace('⏎', "\n");
        let result = redacted(&labelled.replace(['«', '»'], ""));
        let mut result = result.chars();
        let (mut is_missed, mut is_rewritten) = (false, false);
        for (index, part) in labelled.split(['«', '»']).enumerate() {
            for before in part.chars() {
                let stays = result.next() == Some(before);
                match index % 2 {
                    0 => is_rewritten |= !stays,
                    _ => is_missed |= stays && before.is_alphanumeric() && !"xX0".contains(before),
                }
            }
        }
        mistakes.missed.extend(is_missed.then_some(line));
        mistakes.rewritten.extend(is_rewritten.then_some(line));
    }
    mistakes
}

/// The counts are those in docs/recording.md.
#[rstest]
#[case::first(include_str!("../../../tests/data/redaction/round-1.txt"), 0, 0)]
#[case::second(include_str!("../../../tests/data/redaction/round-2.txt"), 1, 0)]
#[case::third(include_str!("../../../tests/data/redaction/round-3.txt"), 1, 1)]
#[case::fourth(include_str!("../../../tests/data/redaction/round-4.txt"), 8, 1)]
#[case::fifth(include_str!("../../../tests/data/redaction/round-5.txt"), 1, 0)]
fn the_labelled_sets(#[case] set: &str, #[case] missed: usize, #[case] rewritten: usize) {
    let found = mistakes(set);
    let counts = (found.missed.len(), found.rewritten.len());
    assert_eq!(counts, (missed, rewritten), "{found:#?}");
}

#[rstest]
#[case("ssh -i keys/deploy_key admin@web01")]
#[case("docker run -i db --password «p@ssw0rd»")]
#[case("docker run -i app --token «ab@cd12»")]
#[case("ssh -i k host mysql --password \"«p@ss1»\"")]
#[case("consul kv put app/api_key «Lq9@Xw2Zr7»")]
fn after_a_path_a_host_stays_and_a_secret_goes(#[case] line: &str) {
    let found = mistakes(line);
    assert_eq!((found.missed.len(), found.rewritten.len()), (0, 0));
}

#[test]
fn the_measure_sees_both_mistakes() {
    let found = mistakes("echo «hello»\nPASSWORD=unlabelled\nPASSWORD=«right»");
    assert_eq!(found.missed, ["echo «hello»"]);
    assert_eq!(found.rewritten, ["PASSWORD=unlabelled"]);
}

#[rstest]
#[case(json!({"options": {"password": "hunter"}}), json!({"options": {"password": "xxxxxx"}}))]
#[case(json!({"credentials": {"region": "eu-west-1", "pin": "Lq9Xw2Zr7"}}), json!({"credentials": {"region": "eu-west-1", "pin": "Xx0Xx0Xx0"}}))]
#[case(json!({"element": "Password field", "text": "hunter"}), json!({"element": "Password field", "text": "xxxxxx"}))]
#[case(json!({"args": ["--token", "abc1", "main"]}), json!({"args": ["--token", "xxx0", "main"]}))]
#[case(json!({"file_path": "a/.db_password", "content": "hunter2\n"}), json!({"file_path": "a/.db_password", "content": "xxxxxx0\n"}))]
#[case(json!({"key": "Enter", "max_tokens": 9, "page_token": "b"}), json!({"key": "Enter", "max_tokens": 9, "page_token": "b"}))]
fn keys_tell_of_their_values(#[case] input: Value, #[case] expected: Value) {
    let mut call = Call::tool("Write", input);
    redactor().call(&mut call);
    assert_eq!(call, Call::tool("Write", expected));
}

#[rstest]
#[case("Samira", "cp /tmp/samira.txt samiras", "cp /tmp/user.txt samiras")]
#[case(
    "max",
    "git log --max-count=1 /home/max max",
    "git log --max-count=1 /home/user max"
)]
#[case("node", "node /home/node/a.js", "node /home/node/a.js")]
fn an_account_name_goes_but_a_command_stays(
    #[case] name: &str,
    #[case] text: &str,
    #[case] expected: &str,
) {
    let (mut redactor, mut text) = (redactor(), text.to_owned());
    redactor.users.add(name);
    redactor.text(&mut text);
    assert_eq!(text, expected);
}

#[rustfmt::skip]
const PIECES: [&str; 32] = [
    "password", "TOKEN", "--api-key", "=", ":", " ", "\"", "'", "\\", "\n", "é", "`", "(", ")", "$",
    "{", "<", ">", "curl -u ", "mysql -p", "echo ", " | sudo -S", "Lq9Xw2Zr7Km4Pn8Vb3Td6", "a1!B", "://",
    "@", "Cookie: a=", "\"\"\"", "ghp_", "openssl pass:", ",", "zip -P",
];

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn only_letters_and_digits_change(pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..12)) {
        let text = pieces.concat();
        prop_assert_eq!(redacted(&text).replace(char::is_alphanumeric, "a"), text.replace(char::is_alphanumeric, "a"));
    }
}
