# Observed on Claude Code 2.1.358, Linux, headless, with a scripted model and MCP server.
defaults: {snapshot: false}
scenarios:
  - name: a prompt handler blocks a call and ends the turn
    files:
      .claude/settings.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "prompt", "prompt": "Judge."}]}]}}'
    answers: {Judge: {ok: false, reason: BECAUSE}}
    steps:
      - {bash: ls, expect: {verdict: deny, model_sees: ''}}
  - name: with continueOnBlock the model is told
    files:
      .claude/settings.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "prompt", "prompt": "Judge.", "continueOnBlock": true}]}]}}'
    answers: {Judge: {ok: false, reason: BECAUSE}}
    steps:
      - {bash: ls, expect: {verdict: deny, model_sees: 'PreToolUse:Bash hook error: [Judge.]: BECAUSE'}}
  - name: ok approves nothing
    files:
      .claude/settings.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "prompt", "prompt": "Judge."}]}]}}'
    answers: {Judge: {ok: true}}
    steps:
      - {bash: make, expect: neutral}
  - name: an answer in a code fence counts
    files:
      .claude/settings.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "prompt", "prompt": "Judge."}]}]}}'
    answers: {Judge: "```json\n{\"ok\": false, \"reason\": \"BECAUSE\"}\n```"}
    steps:
      - {bash: ls, expect: deny}
  - name: an answer in the form of a command hook does not
    tolerate: [output-invalid]
    files:
      .claude/settings.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "prompt", "prompt": "Judge."}]}]}}'
    answers: {Judge: {decision: block, reason: BECAUSE}}
    steps:
      - {bash: ls, expect: neutral}
  - name: after a call a prompt handler only ends the turn
    files:
      .claude/settings.json: '{"hooks": {"PostToolUse": [{"hooks": [{"type": "prompt", "prompt": "Judge."}]}]}}'
    answers: {Judge: {ok: false, reason: BECAUSE}}
    steps:
      - {event: PostToolUse, bash: ls, expect: {verdict: neutral, model_sees: ''}}
  - name: after a call continueOnBlock gives feedback
    files:
      .claude/settings.json: '{"hooks": {"PostToolUse": [{"hooks": [{"type": "prompt", "prompt": "Judge.", "continueOnBlock": true}]}]}}'
    answers: {Judge: {ok: false, reason: BECAUSE}}
    steps:
      - {event: PostToolUse, bash: ls, expect: {verdict: feedback, model_sees: '[Judge.]: BECAUSE'}}
  - name: a prompt handler drops a prompt
    files:
      .claude/settings.json: '{"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "prompt", "prompt": "Judge."}]}]}}'
    answers: {Judge: {ok: false, reason: BECAUSE}}
    steps:
      - {prompt: 'Go.', expect: {verdict: deny, user_sees: BECAUSE}}
  - name: a prompt handler blocks a stop
    files:
      .claude/settings.json: '{"hooks": {"Stop": [{"hooks": [{"type": "prompt", "prompt": "Judge."}]}]}}'
    answers: {Judge: {ok: false, reason: BECAUSE}}
    steps:
      - {event: Stop, expect: {verdict: deny, model_sees: '[Judge.]: BECAUSE'}}
  - name: an agent handler blocks a call
    files:
      .claude/settings.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "agent", "prompt": "Judge."}]}]}}'
    answers: {Judge: {ok: false, reason: BECAUSE}}
    steps:
      - {bash: ls, expect: {verdict: deny, model_sees: 'Agent hook condition was not met: BECAUSE'}}
  - name: an agent handler gives feedback
    files:
      .claude/settings.json: '{"hooks": {"PostToolUse": [{"hooks": [{"type": "agent", "prompt": "Judge."}]}]}}'
    answers: {Judge: {ok: false, reason: BECAUSE}}
    steps:
      - {event: PostToolUse, bash: ls, expect: feedback}
  - name: the text of an MCP tool is read as hook output
    files:
      .claude/settings.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "mcp_tool", "server": "db", "tool": "say"}]}]}}'
    answers: {db/say: {decision: block, reason: BECAUSE}}
    steps:
      - {bash: ls, expect: {verdict: deny, reason: BECAUSE}}
  - name: its plain text is context for a prompt
    files:
      .claude/settings.json: '{"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "mcp_tool", "server": "db", "tool": "say"}]}]}}'
    answers: {db/say: BECAUSE plain}
    steps:
      - {prompt: 'Go.', expect: {model_sees: BECAUSE plain}}
