# hooks/format.mjs. The stub stands in for prettier: it adds the missing spaces around `=`.

defaults:
  tags: [scripts]
  hosts: [claude-code]
  requires: [node]
  stubs:
    prettier: |
      #!/bin/sh
      if grep -q '(((' "$2"; then echo "SyntaxError: unexpected token" >&2; exit 2; fi
      text=$(sed 's/=/ = /' "$2") && printf '%s\n' "$text" > "$2"

scenarios:
  - name: a written file is formatted
    event: PostToolUse
    write: {path: web/my app.js, content: "let a=1;\n"}
    expect:
      verdict: neutral
      files: {web/my app.js: let a = 1;}

  - name: an edited file is formatted
    files: {web/app.ts: "let a=1;\n"}
    event: PostToolUse
    edit: {path: web/app.ts, old: "1", new: "2"}
    expect:
      verdict: neutral
      files: {web/app.ts: let a = 2;}

  - name: the model hears of a file that does not parse
    event: PostToolUse
    write: {path: web/app.js, content: "let a=(((;\n"}
    expect:
      verdict: feedback
      model_sees: [could not format web/app.js, SyntaxError]

  - name: a file with no formatter is left as it is
    event: PostToolUse
    write: {path: notes.txt, content: "a=1\n"}
    expect:
      verdict: neutral
      hooks: 1
      files: {notes.txt: a=1}
