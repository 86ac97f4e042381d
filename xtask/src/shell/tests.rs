//! The parser on small lines, at its limits, and on random text.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rstest::rstest;

use super::*;

fn commands(line: &str) -> Vec<Command> {
    parse(line).unwrap().commands
}

fn spell(command: &Command) -> String {
    let words: Vec<_> = command.words.iter().map(|w| w.text.as_str()).collect();
    words.join(" ")
}

#[rstest]
#[case("a 1 && b || c; d | e & f\ng", "a 1;b;c;d;e;f;g")]
#[case(r#"\rm 'a b' "c\"d" $'e\x41' # f"#, "rm a b c\"d eA")]
#[case("time -p a; ! b; time { c; }", "a;b;c")]
#[case("( (a) ); ((x > 1)); ((b); c)", "a;((x > 1));b;c")]
#[case("if a; then b; elif c; then d; else e; fi", "a;b;c;d;e")]
#[case("for x in $(a); do b; done; for ((;;)) do c; done", "a;b;c")]
#[case("x=$(case $y in (a|b) c;; if) d; esac)", ";c;d")]
#[case("f() { a; }; function g { b; }", "a;b")]
#[case(
    "a `b \\`c\\`` <(d) ${x:-$(e)}",
    "a `b \\`c\\`` <(d) ${x:-$(e)};b `c`;c;d;e"
)]
#[case("a <<E; b <<'F'\n$(c)\nE\n$(d)\nF\ne", "a;c;b;e")]
#[case("x=\"$(a <<'E'\ndon't `b` )\nE\n)\"", ";a")]
#[case("[[ a < b && $(c) ]] && d", "[[ a < b && $(c) ]];c;d")]
#[case("x=(a $(b)) c !(d|e) done", "c !(d|e) done;b")]
#[case("bash -c 'a; b'", "bash -c a; b")]
#[case("if [[ a ]] then { b; } fi; time; c", "[[ a ]];b;c")]
#[case("for x do a; done; for y in 1; { b; }; f() ((1))", "a;b;((1))")]
#[case("case a in\n a) ;;\n b) c ;&\n *) d\nesac", "c;d")]
#[case("a |& b &&\n c 2>&1 >f 3", "a;b;c 3")]
#[case("", "")]
fn lists_every_simple_command(#[case] line: &str, #[case] expected: &str) {
    let found: Vec<_> = commands(line).iter().map(spell).collect();
    assert_eq!(found.join(";"), expected);
}

#[test]
fn says_what_encloses_a_command() {
    let places: Vec<_> = commands("a; (b); { c $(d); }")
        .iter()
        .map(|c| [c.in_subshell, c.in_compound, c.in_substitution].map(u8::from))
        .collect();
    assert_eq!(places, [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 1, 1]]);
}

#[test]
fn describes_words_and_assignments() {
    let command = &commands(r#"A="x y" run "$B"/*.${C:-$D} '*' E=1"#)[0];
    let (name, value) = &command.assignments[0];
    assert_eq!(
        (&**name, &*value.text, &*value.raw),
        ("A", "x y", "\"x y\"")
    );
    assert_eq!(command.words[1].variables, ["B", "C", "D"]);
    assert!(command.words[1].has_glob && !command.words[2].has_glob);
    assert_eq!(command.words[3].text, "E=1");
}

#[test]
fn keeps_the_redirects_of_a_compound_command() {
    use RedirectKind::*;
    let found = commands("{ a; } <i >o 2>>e 2>&1 >&f <<<s <<-E\n\tbody\n\tE");
    let redirects = found[1].redirects.iter();
    let (kinds, targets): (Vec<_>, Vec<_>) = redirects.map(|r| (r.kind, &*r.target.text)).unzip();
    let expected = [Read, Write, Append, Duplicate, Write, HereString, HereDoc];
    assert_eq!(kinds, expected);
    assert_eq!(targets, ["i", "o", "e", "1", "f", "s", "body\n"]);
}

#[test]
fn gives_each_heredoc_its_own_text() {
    let found = commands("{ a <<A; } <<B | b <<C $(c <<D\nd\nD\n)\na\nA\nb\nB\nc\nC");
    let texts: Vec<_> = found.iter().map(|c| &c.redirects[0].target.text).collect();
    assert_eq!(texts, ["a\n", "b\n", "c\n", "d\n"]);
}

#[rstest]
#[case("a 'b", Error::Unclosed("single quote"))]
#[case("a $(b", Error::Unclosed("`$(`"))]
#[case("if a; then b", Error::Syntax)]
#[case("a && && b", Error::Syntax)]
#[case("{ }", Error::Syntax)]
#[case("a; done", Error::Syntax)]
#[case("a (b)", Error::Syntax)]
#[case("(a) b", Error::Syntax)]
#[case("f() a", Error::Syntax)]
#[case("[[ a", Error::Syntax)]
#[case("a >", Error::Syntax)]
fn refuses_malformed_lines(#[case] line: &str, #[case] expected: Error) {
    assert_eq!(parse(line).err(), Some(expected));
}

#[rstest]
fn refuses_deep_nesting(
    #[values("(", "{ ", "$(", "\"$(", "${a:-", "<(", "a=(", "if ", "case a in a) ")] opener: &str,
) {
    assert_eq!(parse(&opener.repeat(50_000)).err(), Some(Error::TooDeep));
}

#[test]
fn parses_up_to_its_limits() {
    let deep = format!("{}a{}", "\"$(".repeat(MAX_DEPTH), ")\"".repeat(MAX_DEPTH));
    assert_eq!(commands(&deep).len(), MAX_DEPTH + 1);
    let text = "some words\n".repeat(100_000);
    assert_eq!(commands(&format!("a \"{text}\" <<E\n{text}E\nb")).len(), 2);
    assert_eq!(
        parse(&" ".repeat(MAX_BYTES + 1)).err(),
        Some(Error::TooLong)
    );
}

/// macOS's `sh` is Bash 3.2, which finds the end of `$( )` by counting brackets and quotes. What
/// else it lacks is not POSIX, and shellcheck refuses that.
#[test]
fn the_reference_hooks_keep_to_what_bash_3_reads_in_a_substitution() {
    let hooks = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/hooks")).unwrap();
    let paths = hooks.map(|entry| entry.unwrap().path());
    let scripts: Vec<_> = paths
        .filter(|path| path.extension() == Some("sh".as_ref()))
        .collect();
    assert!(!scripts.is_empty());
    for path in scripts {
        let text = std::fs::read_to_string(&path).unwrap();
        assert!(text.starts_with("#!/bin/sh\n"), "{path:?}");
        for command in commands(&text) {
            let values = command.assignments.iter().map(|(_, value)| value);
            for word in values
                .chain(&command.words)
                .filter(|word| word.has_substitution)
            {
                let misread = ["case ", "<<", " # "]
                    .into_iter()
                    .find(|it| word.raw.contains(it));
                assert_eq!(misread, None, "{path:?}: {}", word.raw);
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn quoting_any_text_gives_it_back(text in "[ -~\né]{0,30}") {
        let line = format!("a '{}'", text.replace('\'', r"'\''"));
        prop_assert_eq!(&commands(&line)[0].words[1].text, &text);
        // Unquoted it may well be refused, but must not panic.
        let _ = parse(&text);
    }
}
