# Expectations from Claude Code's documentation that were confirmed on 2.1.358, Linux, headless.
defaults: {snapshot: false}
scenarios:
  - name: param Agent(model:opus) deny
    files: {.claude/settings.json: '{"permissions":{"deny":["Agent(model:opus)"]}}'}
    tool: Agent
    input: {description: d, prompt: p, model: opus}
    expect: deny
  - name: param Bash(run_in_background:true) deny
    files: {.claude/settings.json: '{"permissions":{"deny":["Bash(run_in_background:true)"]}}'}
    tool: Bash
    input: {command: sleep 9, run_in_background: true}
    expect: deny
  - name: param Bash(dangerouslyDisableSandbox:true) ask
    files: {.claude/settings.json: '{"permissions":{"ask":["Bash(dangerouslyDisableSandbox:true)"]}}'}
    tool: Bash
    input: {command: make, dangerouslyDisableSandbox: true}
    expect: ask
  - name: Monitor uses Bash rules
    files: {.claude/settings.json: '{"permissions":{"deny":["Bash(rm *)"]}}'}
    tool: Monitor
    input: {command: rm -rf src, description: d}
    expect: deny
  - name: WebFetch wildcard does not cross dots
    files: {.claude/settings.json: '{"permissions":{"allow":["WebFetch(domain:example.*)"]}}'}
    tool: WebFetch
    input: {url: "https://example.evil.test/", prompt: p}
    expect: neutral
  - name: WebFetch trailing dot
    files: {.claude/settings.json: '{"permissions":{"deny":["WebFetch(domain:example.com)"]}}'}
    tool: WebFetch
    input: {url: "https://example.com./", prompt: p}
    expect: deny
  - name: WebFetch url with a space or non-ASCII path
    files: {.claude/settings.json: '{"permissions":{"deny":["WebFetch(domain:example.com)"]}}'}
    tool: WebFetch
    input: {url: "https://example.com/a b", prompt: p}
    expect: deny
  - name: critical rm not approved by allow Bash
    files: {.claude/settings.json: '{"permissions":{"allow":["Bash"]}}'}
    bash: rm -rf .
    expect: [ask, neutral]
  - name: protected .envrc
    mode: acceptEdits
    files: {.claude/settings.json: '{"permissions":{"allow":["Read"]}}'}
    write: {path: .envrc, content: x}
    expect: [ask, neutral]
  - name: protected .pre-commit-config.yaml
    mode: acceptEdits
    files: {.claude/settings.json: '{"permissions":{"allow":["Read"]}}'}
    write: {path: .pre-commit-config.yaml, content: x}
    expect: [ask, neutral]
  - name: bypass allows protected
    mode: bypassPermissions
    files: {.claude/settings.json: '{"permissions":{"allow":["Read"]}}'}
    write: {path: .claude/settings.json, content: x}
    expect: allow
  - name: bypass runs Bash
    mode: bypassPermissions
    files: {.claude/settings.json: '{"permissions":{"allow":["Read"]}}'}
    bash: git push -f
    expect: allow
  - name: disableBypassPermissionsMode
    files: {.claude/settings.json: '{"permissions":{"allow":["Read"],"defaultMode":"bypassPermissions","disableBypassPermissionsMode":"disable"}}'}
    write: {path: a.txt, content: x}
    expect: [ask, neutral]
  - name: Explore has no Write
    files: {.claude/settings.json: '{"permissions":{"allow":["Write"]}}'}
    agent: Explore
    write: {path: a.txt, content: x}
    expect: deny
  - name: agent setting makes the main thread that agent
    files:
      .claude/settings.json: '{"agent":"ro","permissions":{"allow":["Write"]}}'
      .claude/agents/ro.md: "---\nname: ro\ndescription: d\ntools: Read\n---\n"
    write: {path: a.txt, content: x}
    expect: deny
  - name: skills-dir plugin
    files:
      .claude/settings.json: '{"permissions":{"allow":["Read"]}}'
      .claude/skills/g/.claude-plugin/plugin.json: '{"name":"g"}'
      .claude/skills/g/hooks/hooks.json: '{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"exit 2"}]}]}}'
    bash: ls
    expect: deny
  - name: plugin symlink to a sibling in the marketplace
    plugins: [plugins/p]
    files:
      .claude-plugin/marketplace.json: '{"name":"m","owner":{"name":"o"},"plugins":[{"name":"p","source":"./plugins/p"}]}'
      common/g.sh: {text: "#!/bin/sh\nexit 2\n", executable: true}
      plugins/p/hooks/g.sh: {symlink: ../../../common/g.sh}
      plugins/p/hooks/hooks.json: '{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"\"${CLAUDE_PLUGIN_ROOT}\"/hooks/g.sh"}]}]}}'
    bash: ls
    expect: deny
  - name: hooks in the marketplace entry
    plugins: [plugins/p]
    files:
      .claude/settings.json: '{"permissions":{"allow":["Read"]}}'
      .claude-plugin/marketplace.json: '{"name":"m","owner":{"name":"o"},"plugins":[{"name":"p","source":"./plugins/p","strict":false,"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"exit 2"}]}]}}]}'
      plugins/p/README.md: x
    bash: ls
    expect: deny
  - name: manifest agents path
    plugins: [p]
    files:
      .claude/settings.json: '{"permissions":{"allow":["Read"]}}'
      p/.claude-plugin/plugin.json: '{"name":"p","agents":["./custom/ro.md"]}'
      p/custom/ro.md: "---\nname: ro\ndescription: d\ntools: Read\n---\n"
    agent: "p:ro"
    bash: ls
    expect: deny
  - name: plugin agent without name loads under its filename
    plugins: [p]
    files:
      .claude/settings.json: '{"permissions":{"allow":["Read"]}}'
      p/.claude-plugin/plugin.json: '{"name":"p"}'
      p/agents/ro.md: "---\ndescription: d\ntools: Read\n---\n"
    agent: "p:ro"
    bash: ls
    expect: deny
  - name: plugin data dir exists
    plugins: [plugins/p]
    files:
      plugins/p/.claude-plugin/plugin.json: '{"name":"fmt"}'
      plugins/p/hooks/hooks.json: '{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"ls -d \"$CLAUDE_PLUGIN_DATA\" \"$CLAUDE_PLUGIN_ROOT\""}]}]}}'
    bash: ls
    expect: {stdout: data/fmt-}
  - name: CLAUDE_ENV_FILE from SessionStart
    files: {.claude/settings.json: '{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"echo export A=1 >> \"$CLAUDE_ENV_FILE\""}]}]}}'}
    event: SessionStart
    expect: pass
