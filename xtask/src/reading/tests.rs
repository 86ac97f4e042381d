use rstest::rstest;

use super::{Absent, Alias, Offer, Source, Twin, mistakes};

/// A made-up host, whose payload is `{event, tool, args: {line, path}, extra}`.
fn offer() -> Offer {
    let fields = ["event", "tool", "args", "args.line", "args.path", "extra"];
    Offer {
        event: "Before".into(),
        fields: fields.map(String::from).into(),
        closed: ["args".to_owned()].into(),
        aliases: &[Alias {
            wrong: &["params"],
            right: "args",
        }],
        absent: vec![Absent {
            field: "result".into(),
            fix: "use After",
        }],
        twins: vec![&Twin {
            tool: "Sheet",
            lacks: "args.path",
            has: "args.sheet",
        }],
        variables: ["HOOK_TOOL_SET".to_owned()].into(),
        imagined: &[Alias {
            wrong: &["HOOK_TOOL"],
            right: "tool",
        }],
        event_field: "event",
        tool_field: "tool",
        socket_host: Some("the host"),
        unselected: vec!["Open"],
    }
}

fn causes(name: &str, text: &str) -> String {
    let sources = [
        Source::command(&format!("./{name}")),
        Source::file(name, text),
    ];
    let found = mistakes(&sources, &offer()).into_iter();
    found
        .map(|it| format!("{}: {}; {}\n", it.line, it.cause, it.fix))
        .collect()
}

#[rstest]
#[case("a.sh", "x=$(jq -r '.params.line // empty')", "read .args.line")]
#[case("a.sh", "i=$(cat)\n\nx=$(echo \"$i\" | jq -r .line)", "3: reads .line")]
#[case("a.sh", "\u{feff}read -r i\r\njq -r .Tool <<<\"$i\"\r\n", "read .tool")]
#[case("a.sh", "jq -r .args.text", "read one of .args.line, .args.path")]
#[case("a.sh", "jq -r .result.code", "use After")]
#[case("a.sh", "jq -r .args.path", "also read .args.sheet")]
#[case(
    "a.sh",
    "python3 -c 'import json,sys; print(json.load(sys.stdin)[\"line\"])'",
    ".line"
)]
#[case(
    "a.py",
    "d = json.load(sys.stdin)\na = d.get('args', {})\na.get('text')",
    ".args.text"
)]
#[case(
    "a.py",
    "raw = sys.stdin.read()\nd = json.loads(raw) if raw else {}\nd['params']",
    ".params"
)]
#[case(
    "a.py",
    "def load():\n    return json.load(sys.stdin)\nd = load()\nd['line']",
    ".line"
)]
#[case(
    "a.js",
    "const { params: p } = JSON.parse(fs.readFileSync(0, 'utf8'));",
    ".params"
)]
#[case(
    "a.js",
    "process.stdin.on('data', c => s += c);\nconst d = JSON.parse(s);\nd?.params?.line",
    ".params.line"
)]
#[case("a.sh", "echo \"${HOOK_TOOL_NAME:-}\"", "reads $HOOK_TOOL_NAME")]
#[case("a.py", "os.environ.get('HOOK_TOOL', '')", "reads $HOOK_TOOL")]
#[case("a.sh", "echo \"$json\" | jq .tool", "json=$(cat)")]
#[case(
    "a.sh",
    "a=$(jq .tool)\nb=$(jq .args.line)",
    "2: reads stdin a second time"
)]
#[case(
    "a.sh",
    "python3 - <<'END'\nimport sys\nsys.stdin.read()\nEND",
    "heredoc"
)]
#[case("a.sh", "line=\"$1\"", "no arguments")]
#[case("a.js", "try { fs.readFileSync('/dev/stdin') } catch {}", "socket")]
#[case("a.py", "line = sys.argv[1]", "no arguments")]
#[case(
    "a.sh",
    "case $(jq -r .tool) in\n  Run|Open) check;;\nesac",
    "tool Open"
)]
#[case(
    "a.py",
    "if d['tool'] not in ('Run', 'Open'):\n    sys.exit(0)",
    "tool Open"
)]
#[case("a.js", "if (d.tool === 'Open') check();", "tool Open")]
fn a_mistake_is_found(#[case] name: &str, #[case] text: &str, #[case] expected: &str) {
    let found = causes(name, text);
    assert!(found.contains(expected), "{found}");
}

#[rstest]
#[case("a.sh", "jq -r '.args.line // .params.line // .line'")]
#[case("a.sh", "jq -r '.args | .line'")]
#[case("a.sh", "jq -r '.extra.anything, \"a .line\"'")]
#[case("a.sh", "jq -r .line config.json; cat a.json | jq .line; jq -n .line")]
#[case("a.sh", "i=$(cat)\ni=$(jq .args <<<\"$i\")\njq .line <<<\"$i\"")]
#[case("a.sh", "# jq -r .params\ntrue")]
#[case("a.sh", "i=$(cat); jq .event <<<\"$i\"; jq .result <<<\"$i\"")]
#[case("a.sh", "jq -r .conversation_id")]
#[case(
    "a.py",
    "d = json.load(sys.stdin)\nd = json.load(open('x'))\nd['line']"
)]
#[case(
    "a.py",
    "d = json.load(sys.stdin)\nc = json.load(f)\nc['line']\nd['params'] = 1"
)]
#[case("a.py", "HOOK_TOOL = 1\nf'${HOOK_TOOL}'")]
#[case("a.sh", "HOOK_TOOL=$(jq -r .tool); echo $HOOK_TOOL $HOOK_TOOL_SET")]
#[case("a.sh", "echo \"${HOOK_TOOL:-$(jq -r .tool)}\"")]
#[case("a.sh", "if a; then x=$(jq .tool); else x=$(cat); fi")]
#[case("a.sh", "say() { echo \"$1\"; }; say hello")]
#[case("a.sh", "[ \"$(jq -r .tool)\" = Open ] && exit 0")]
#[case(
    "a.py",
    "if d['tool'] in ('Run', 'Open'):\n    return\nprint('Open the file')"
)]
fn sound_code_is_left_alone(#[case] name: &str, #[case] text: &str) {
    assert_eq!(causes(name, text), "");
}
