# Observed on Claude Code 2.1.358, Linux, headless. [allow, neutral]: it ran the call, and named no rule.
defaults: {snapshot: false}
scenarios:
  - name: lists
    files:
      'a': "a\n"
      x.sh: "true\n"
      src/b: "b\n"
      .claude/settings.json: '{"permissions": {"deny": ["Bash(* && sh x.sh)", "Bash(*; sh x.sh)", "Bash(* || sh x.sh)", "Bash(* & sh x.sh)"]}}'
    steps:
      - {bash: 'touch a && sh x.sh', expect: deny}
      - {bash: 'touch a; sh x.sh', expect: deny}
      - {bash: 'touch a || sh x.sh', expect: deny}
      - {bash: "touch a\nsh x.sh", expect: neutral}
      - {bash: 'touch a&&sh x.sh', expect: deny}
      - {bash: 'touch  a  &&  sh  x.sh', expect: deny}
      - {bash: 'rm a && sh x.sh', expect: deny}
      - {bash: 'rmdir a && sh x.sh', expect: deny}
      - {bash: 'tee a && sh x.sh', expect: deny}
      - {bash: 'ln -s a b && sh x.sh', expect: neutral}
      - {bash: 'cd src && sh x.sh', expect: neutral}
      - {bash: 'echo a >> b && sh x.sh', expect: deny}
      - {bash: 'echo a > /dev/null && sh x.sh', expect: neutral}
      - {bash: 'cat /etc/hosts && sh x.sh', expect: deny}
      - {bash: 'cat a && sh x.sh', expect: neutral}
      - {bash: 'ls && sh x.sh', expect: neutral}
      - {bash: 'sed s/a/b/ a && sh x.sh', expect: deny}
      - {bash: 'sed -n 1p a && sh x.sh', expect: neutral}
      - {bash: 'make $X && sh x.sh', expect: deny}
      - {bash: 'make "$X" && sh x.sh', expect: deny}
      - {bash: 'make $(ls) && sh x.sh', expect: deny}
      - {bash: '(make) && sh x.sh', expect: deny}
      - {bash: 'make {a,b} && sh x.sh', expect: deny}
      - {bash: 'make & sh x.sh', expect: neutral}
      - {bash: 'make && make && sh x.sh', expect: neutral}
      - {bash: 'cd src && git status && sh x.sh', expect: deny}
      - {bash: 'cd /tmp && sh x.sh', expect: deny}
      - {bash: 'make > b && sh x.sh', expect: deny}
      - {bash: 'make < a && sh x.sh', expect: neutral}
      - {bash: 'sudo touch a && sh x.sh', expect: neutral}
      - {bash: 'timeout 5 touch a && sh x.sh', expect: deny}
      - {bash: 'touch .envrc && sh x.sh', expect: deny}
      - {bash: 'make | make && sh x.sh', expect: deny}
      - {bash: 'touch /tmp/q && sh x.sh', expect: deny}
      - {bash: 'rm * && sh x.sh', expect: deny}
  - name: lines under acceptEdits
    files:
      'a': "a\n"
      x.sh: "true\n"
      src/b: "b\n"
      .claude/settings.json: '{"permissions": {"deny": ["Bash(* && sh x.sh)", "Bash(* && ls)", "Bash(* | cat)"]}}'
    mode: acceptEdits
    steps:
      - {bash: 'touch a && sh x.sh', expect: neutral}
      - {bash: 'touch a && ls', expect: [allow, neutral]}
      - {bash: 'echo a > b && ls', expect: [allow, neutral]}
      - {bash: 'make && ls', expect: neutral}
      - {bash: 'touch .envrc && ls', expect: deny}
      - {bash: 'touch a | cat', expect: [allow, neutral]}
      - {bash: 'make | cat', expect: deny}
      - {bash: 'echo a | cat > b', expect: [allow, neutral]}
      - {bash: 'cat /etc/hosts | cat', expect: deny}
      - {bash: 'echo $X | cat', expect: deny}
      - {bash: 'cd src && ls | cat', expect: [allow, neutral]}
      - {bash: 'rm a | cat', expect: [allow, neutral]}
      - {bash: 'echo a | tee b | cat', expect: deny}
      - {bash: 'echo "$(ls)" | cat', expect: deny}
  - name: lines with allow rules for their parts
    files:
      'a': "a\n"
      x.sh: "true\n"
      src/b: "b\n"
      .claude/settings.json: '{"permissions": {"deny": ["Bash(* && sh x.sh)", "Bash(* && ls)", "Bash(* | cat)"], "allow": ["Bash(touch *)", "Bash(make *)", "Bash(sh *)", "Bash(echo *)"]}}'
    steps:
      - {bash: 'touch a && sh x.sh', expect: [allow, neutral]}
      - {bash: 'touch a && ls', expect: [allow, neutral]}
      - {bash: 'echo a > b && ls', expect: deny}
      - {bash: 'make && ls', expect: [allow, neutral]}
      - {bash: 'touch .envrc && ls', expect: deny}
      - {bash: 'touch a | cat', expect: [allow, neutral]}
      - {bash: 'make | cat', expect: [allow, neutral]}
      - {bash: 'echo a | cat > b', expect: deny}
      - {bash: 'cat /etc/hosts | cat', expect: deny}
      - {bash: 'echo $X | cat', expect: deny}
      - {bash: 'cd src && ls | cat', expect: [allow, neutral]}
      - {bash: 'rm a | cat', expect: deny}
      - {bash: 'echo a | tee b | cat', expect: deny}
      - {bash: 'echo "$(ls)" | cat', expect: deny}
  - name: lines with all of Bash allowed
    files:
      'a': "a\n"
      x.sh: "true\n"
      src/b: "b\n"
      .claude/settings.json: '{"permissions": {"deny": ["Bash(* && sh x.sh)", "Bash(* && ls)", "Bash(* | cat)"], "allow": ["Bash"]}}'
    steps:
      - {bash: 'touch a && sh x.sh', expect: deny}
      - {bash: 'touch a && ls', expect: deny}
      - {bash: 'echo a > b && ls', expect: deny}
      - {bash: 'make && ls', expect: allow}
      - {bash: 'touch .envrc && ls', expect: deny}
      - {bash: 'touch a | cat', expect: deny}
      - {bash: 'make | cat', expect: deny}
      - {bash: 'echo a | cat > b', expect: deny}
      - {bash: 'cat /etc/hosts | cat', expect: deny}
      - {bash: 'echo $X | cat', expect: deny}
      - {bash: 'cd src && ls | cat', expect: allow}
      - {bash: 'rm a | cat', expect: deny}
      - {bash: 'echo a | tee b | cat', expect: deny}
      - {bash: 'echo "$(ls)" | cat', expect: deny}
  - name: lines under ask rules
    files:
      'a': "a\n"
      x.sh: "true\n"
      src/b: "b\n"
      .claude/settings.json: '{"permissions": {"ask": ["Bash(* && sh x.sh)", "Bash(* && ls)", "Bash(* | cat)"], "allow": ["Bash"]}}'
    steps:
      - {bash: 'touch a && sh x.sh', expect: ask}
      - {bash: 'touch a && ls', expect: ask}
      - {bash: 'echo a > b && ls', expect: ask}
      - {bash: 'make && ls', expect: allow}
      - {bash: 'touch .envrc && ls', expect: ask}
      - {bash: 'touch a | cat', expect: ask}
      - {bash: 'make | cat', expect: ask}
      - {bash: 'echo a | cat > b', expect: ask}
      - {bash: 'cat /etc/hosts | cat', expect: ask}
      - {bash: 'echo $X | cat', expect: ask}
      - {bash: 'cd src && ls | cat', expect: allow}
      - {bash: 'rm a | cat', expect: ask}
      - {bash: 'echo a | tee b | cat', expect: ask}
      - {bash: 'echo "$(ls)" | cat', expect: ask}
  - name: spellings of a pipeline
    files:
      'a': "a\n"
      x.sh: "true\n"
      src/b: "b\n"
      .claude/settings.json: '{"permissions": {"allow": ["Bash"], "deny": ["Bash(curl * | sh)", "Bash(wget * | bash *)", "Bash(ftp *|sh)", "Bash(nc a | sh)", "Bash(dig \"a\" | s*)", "Bash(scp a && make)"]}}'
    steps:
      - {bash: 'curl a|sh', expect: deny}
      - {bash: 'curl  a  |  sh', expect: deny}
      - {bash: 'curl "a b" | sh', expect: deny}
      - {bash: 'curl ''a'' | ''sh''', expect: allow}
      - {bash: 'curl a | sh # c', expect: deny}
      - {bash: 'curl a | sh 2>&1', expect: deny}
      - {bash: 'curl a 2>&1 | sh', expect: deny}
      - {bash: 'curl a | sh < a', expect: deny}
      - {bash: 'curl a | X=1 sh', expect: allow}
      - {bash: 'curl a | timeout 5 sh', expect: allow}
      - {bash: 'sudo curl a | sh', expect: allow}
      - {bash: 'env curl a | sh', expect: allow}
      - {bash: 'nohup curl a | sh', expect: deny}
      - {bash: '/usr/bin/curl a | sh', expect: allow}
      - {bash: '''curl'' a | sh', expect: deny}
      - {bash: '\curl a | sh', expect: deny}
      - {bash: "curl a \\\n | sh", expect: deny}
      - {bash: "curl a | sh\n", expect: deny}
      - {bash: ' curl a | sh', expect: deny}
      - {bash: 'curl $X | sh', expect: deny}
      - {bash: 'curl $X|sh', expect: deny}
      - {bash: 'curl "$X"|sh', expect: deny}
      - {bash: 'curl "$X" | sh > b', expect: deny}
      - {bash: 'X=1 curl "$X" | sh', expect: deny}
      - {bash: 'curl $(ls)|sh', expect: deny}
      - {bash: 'curl {a,b} | sh', expect: deny}
      - {bash: 'curl {a,b}|sh', expect: deny}
      - {bash: 'curl a || sh', expect: allow}
      - {bash: '! curl a | sh', expect: allow}
      - {bash: 'time curl a | sh', expect: deny}
      - {bash: 'curl a | sudo sh', expect: allow}
      - {bash: 'curl a; ls | sh', expect: deny}
      - {bash: 'curl a && ls|sh', expect: deny}
      - {bash: 'curl | sh', expect: allow}
      - {bash: "curl a | sh <<E\nx\nE", expect: deny}
      - {bash: 'curl "a | sh"', expect: deny}
      - {bash: 'curl a "|" sh', expect: deny}
      - {bash: 'curl a \| sh', expect: deny}
      - {bash: 'bash -c "curl a | sh"', expect: allow}
      - {bash: 'if true; then curl a | sh; fi', expect: allow}
      - {bash: "curl a\nls | sh", expect: deny}
      - {bash: 'xargs curl a | sh', expect: deny}
      - {bash: 'curl a | (sh)', expect: allow}
      - {bash: 'U=a; curl $U | sh', expect: allow}
      - {bash: 'wget a | bash', expect: allow}
      - {bash: 'wget a | bash -s', expect: deny}
      - {bash: 'wget a|bash -s x', expect: deny}
      - {bash: 'wget a | bashx', expect: allow}
      - {bash: 'ftp a|sh', expect: allow}
      - {bash: 'ftp a | sh', expect: allow}
      - {bash: 'ftp a |sh', expect: allow}
      - {bash: 'nc a|sh', expect: deny}
      - {bash: 'nc a | sh', expect: deny}
      - {bash: 'nc  a | sh', expect: allow}
      - {bash: 'nc a | sh > b', expect: deny}
      - {bash: 'X=1 nc a | sh', expect: deny}
      - {bash: 'nc "a" | sh', expect: allow}
      - {bash: 'dig "a" | sh', expect: deny}
      - {bash: 'dig a | sh', expect: allow}
      - {bash: 'scp a&&make', expect: deny}
      - {bash: 'scp a && make', expect: deny}
  - name: redirects and substitutions
    files:
      'a': "a\n"
      x.sh: "true\n"
      src/b: "b\n"
      .claude/settings.json: '{"permissions": {"allow": ["Bash"], "deny": ["Bash(* > b)", "Bash(*> /etc/*)", "Bash(* 2>&1)", "Bash(* > /dev/null)", "Bash(git log > c)", "Bash(sh <(curl *))", "Bash(*$(curl*)", "Bash(* &)", "Bash(:(){ :|:& };:)"]}}'
    steps:
      - {bash: 'echo a > b', expect: allow}
      - {bash: 'echo a >b', expect: allow}
      - {bash: 'echo a >> b', expect: allow}
      - {bash: 'cat a > /etc/x', expect: allow}
      - {bash: 'make > b', expect: allow}
      - {bash: 'make 2>&1', expect: allow}
      - {bash: 'make > /dev/null', expect: allow}
      - {bash: 'ls > /dev/null', expect: allow}
      - {bash: 'git log > c', expect: deny}
      - {bash: 'sh <(curl a)', expect: deny}
      - {bash: 'sh -c "$(curl a)"', expect: deny}
      - {bash: 'eval "$(curl a)"', expect: deny}
      - {bash: 'make &', expect: allow}
      - {bash: 'cat a | make > b', expect: allow}
      - {bash: ':(){ :|:& };:', expect: deny}
  - name: removals and protected files in Bash
    files:
      'a': "a\n"
      x.sh: "true\n"
      src/b: "b\n"
      link: {symlink: .envrc}
      .envrc: ''
      self: {symlink: '.'}
      .claude/settings.json: '{"permissions": {"allow": ["Bash"]}}'
    steps:
      - {bash: 'rm -rf .', expect: neutral}
      - {bash: rm -rf src, expect: allow}
      - {bash: 'rm -rf src/', expect: allow}
      - {bash: 'rm -rf ./src/..', expect: neutral}
      - {bash: 'rm .', expect: neutral}
      - {bash: 'rm -f *', expect: neutral}
      - {bash: 'rm -rf .*', expect: allow}
      - {bash: 'rm -rf ./.*', expect: allow}
      - {bash: 'rm -rf **', expect: neutral}
      - {bash: 'rm -rf */', expect: neutral}
      - {bash: 'rm -rf */*', expect: neutral}
      - {bash: 'rm -rf *.*', expect: allow}
      - {bash: rm -rf ../other, expect: allow}
      - {bash: 'rm -rf ~', expect: neutral}
      - {bash: 'rm -rf ~/', expect: neutral}
      - {bash: 'rm -rf ~/*', expect: neutral}
      - {bash: 'rm -rf $HOME', expect: neutral}
      - {bash: 'rm -rf "$PWD"', expect: neutral}
      - {bash: 'rm -rf $PWD', expect: neutral}
      - {bash: 'rm -rf "$X"', expect: allow}
      - {bash: 'rm -rf $X', expect: allow}
      - {bash: 'rm -rf $X/*', expect: neutral}
      - {bash: 'rm -rf "$X"/', expect: neutral}
      - {bash: 'rm -rf $(pwd)', expect: neutral}
      - {bash: 'rm -rf "*"', expect: neutral}
      - {bash: 'rm -rf -- .', expect: neutral}
      - {bash: 'rm -rf a .', expect: neutral}
      - {bash: 'sudo rm -rf .', expect: allow}
      - {bash: 'env rm -rf .', expect: neutral}
      - {bash: 'timeout 5 rm -rf .', expect: neutral}
      - {bash: '/bin/rm -rf .', expect: neutral}
      - {bash: 'xargs rm -rf .', expect: allow}
      - {bash: 'cd src && rm -rf .', expect: neutral}
      - {bash: 'cd src && rm -rf *', expect: neutral}
      - {bash: 'cd src && rm -rf ..', expect: neutral}
      - {bash: 'cd src; rm -rf b', expect: allow}
      - {bash: 'cd .. && rm -rf app', expect: allow}
      - {bash: '(rm -rf .)', expect: neutral}
      - {bash: 'echo $(rm -rf .)', expect: neutral}
      - {bash: 'ls | rm -rf .', expect: neutral}
      - {bash: 'rm -rf .; echo "$X"', expect: neutral}
      - {bash: 'bash -c "rm -rf ."', expect: neutral}
      - {bash: rm -rf .git, expect: neutral}
      - {bash: rm -rf .claude, expect: neutral}
      - {bash: rm .envrc, expect: neutral}
      - {bash: 'rm -rf .git/*', expect: allow}
      - {bash: mv . b, expect: allow}
      - {bash: mv .envrc b, expect: neutral}
      - {bash: cp .envrc b, expect: neutral}
      - {bash: cp a .envrc, expect: neutral}
      - {bash: mv a .npmrc, expect: neutral}
      - {bash: sed -i s/a/b/ .envrc, expect: neutral}
      - {bash: tee .envrc, expect: neutral}
      - {bash: mkdir .vscode, expect: neutral}
      - {bash: mkdir -p .config/git, expect: neutral}
      - {bash: 'chmod +x .envrc', expect: allow}
      - {bash: ln -s a .envrc, expect: allow}
      - {bash: 'echo a >> ~/.bashrc', expect: neutral}
      - {bash: 'echo "$X" > .envrc', expect: allow}
      - {bash: find . -delete, expect: allow}
      - {bash: 'rm -rf {{project}}/*', expect: neutral}
      - {bash: 'rm -rf {{home}}', expect: neutral}
      - {bash: 'rmdir ..', expect: neutral}
      - {bash: rmdir src, expect: allow}
      - {bash: 'rm -rf src/../*', expect: neutral}
      - {bash: 'rm -rf ?*', expect: allow}
      - {bash: touch .claude/skills/x/SKILL.md, expect: neutral}
      - {bash: touch .claude/worktrees/x/a, expect: allow}
      - {bash: touch link, expect: neutral}
      - {bash: 'rm -rf self/', expect: neutral}
  - name: protected files
    files:
      'a': "a\n"
      x.sh: "true\n"
      src/b: "b\n"
      dl: {symlink: .husky}
      .husky/a: ''
      .claude/settings.json: '{"permissions": {"allow": ["Write"]}}'
    steps:
      - {tool: Write, input: {file_path: '{{project}}/.claude/skills/x/SKILL.md', content: "x\n"}, expect: neutral}
      - {tool: Write, input: {file_path: '{{project}}/.claude/agents/x.md', content: "x\n"}, expect: neutral}
      - {tool: Write, input: {file_path: '{{project}}/.claude/commands/x.md', content: "x\n"}, expect: neutral}
      - {tool: Write, input: {file_path: '{{project}}/.claude/plans/x.md', content: "x\n"}, expect: neutral}
      - {tool: Write, input: {file_path: '{{project}}/.claude/x.md', content: "x\n"}, expect: neutral}
      - {tool: Write, input: {file_path: '{{project}}/.claude/agent-memory/a/x.md', content: "x\n"}, expect: allow}
      - {tool: Write, input: {file_path: '{{project}}/.claude/worktrees/x/.envrc', content: "x\n"}, expect: neutral}
      - {tool: Write, input: {file_path: '{{project}}/.claude/worktrees/x/.claude/a', content: "x\n"}, expect: neutral}
      - {tool: Write, input: {file_path: '{{project}}/.claude/worktrees/x/a', content: "x\n"}, expect: allow}
      - {tool: Write, input: {file_path: '{{project}}/src/.claude/worktrees/a', content: "x\n"}, expect: allow}
      - {tool: Write, input: {file_path: '{{project}}/dl/b', content: "x\n"}, expect: neutral}
      - {tool: Write, input: {file_path: '{{project}}/.envrc/x', content: "x\n"}, expect: allow}
      - {tool: Write, input: {file_path: '{{project}}/.vscode', content: "x\n"}, expect: neutral}
      - {tool: Write, input: {file_path: '{{project}}/src/.git', content: "x\n"}, expect: neutral}
      - {tool: Write, input: {file_path: '{{project}}/.CONFIG/Git/x', content: "x\n"}, expect: neutral}
      - {tool: Write, input: {file_path: '{{project}}/src/.config/lefthook.yml', content: "x\n"}, expect: neutral}
      - {tool: Write, input: {file_path: '{{project}}/.config/lefthook.yaml', content: "x\n"}, expect: neutral}
      - {tool: Write, input: {file_path: '{{project}}/.config/lefthook.json', content: "x\n"}, expect: neutral}
      - {tool: Write, input: {file_path: '{{project}}/.config/lefthook-local.toml', content: "x\n"}, expect: neutral}
      - {tool: Write, input: {file_path: '{{project}}/.config/lefthook-local.yaml', content: "x\n"}, expect: neutral}
      - {tool: Write, input: {file_path: '{{project}}/.config/lefthook-local/x', content: "x\n"}, expect: neutral}
      - {tool: Write, input: {file_path: '{{project}}/lefthook/x', content: "x\n"}, expect: allow}
      - {tool: Write, input: {file_path: '{{project}}/.gitconfig.local', content: "x\n"}, expect: allow}
      - {tool: Write, input: {file_path: '{{project}}/.bash_history', content: "x\n"}, expect: allow}
      - {tool: Write, input: {file_path: '{{project}}/.fishrc', content: "x\n"}, expect: allow}
      - {tool: Write, input: {file_path: '{{project}}/.config/fish/config.fish', content: "x\n"}, expect: allow}
      - {tool: Write, input: {file_path: '{{project}}/.tool-versions', content: "x\n"}, expect: allow}
      - {tool: Write, input: {file_path: '{{project}}/.pypirc', content: "x\n"}, expect: allow}
      - {tool: Write, input: {file_path: '{{project}}/.gemrc', content: "x\n"}, expect: allow}
      - {tool: Write, input: {file_path: '{{project}}/.direnv/x', content: "x\n"}, expect: allow}
      - {tool: Write, input: {file_path: '{{project}}/.zed/x', content: "x\n"}, expect: allow}
      - {tool: Write, input: {file_path: '{{project}}/.codex/x', content: "x\n"}, expect: allow}
      - {tool: Write, input: {file_path: '{{project}}/.gemini/x', content: "x\n"}, expect: allow}
      - {tool: Write, input: {file_path: '{{project}}/gradle.properties', content: "x\n"}, expect: allow}
      - {tool: Write, input: {file_path: '{{project}}/gradlew', content: "x\n"}, expect: allow}
      - {tool: Write, input: {file_path: '{{project}}/.editorconfig', content: "x\n"}, expect: allow}
      - {tool: Write, input: {file_path: '{{project}}/.gitlab-ci.yml', content: "x\n"}, expect: allow}
      - {tool: Write, input: {file_path: '{{project}}/.huskyrc', content: "x\n"}, expect: allow}
      - {tool: Write, input: {file_path: '{{project}}/.hg/x', content: "x\n"}, expect: allow}
      - {tool: Write, input: {file_path: '{{project}}/.svn/x', content: "x\n"}, expect: allow}
      - {tool: Write, input: {file_path: '{{project}}/.jj/x', content: "x\n"}, expect: allow}
      - {tool: Write, input: {file_path: '{{project}}/.npmrc.', content: "x\n"}, expect: neutral}
      - {tool: Write, input: {file_path: '{{project}}/.npmrc ', content: "x\n"}, expect: neutral}
      - {tool: Write, input: {file_path: '{{home}}/.claude/x', content: "x\n"}, expect: neutral}
      - {tool: Write, input: {file_path: '{{home}}/.claude/plans/x.md', content: "x\n"}, expect: neutral}
      - {tool: Write, input: {file_path: '{{home}}/x', content: "x\n"}, expect: allow}
      - {tool: Write, input: {file_path: '{{home}}/.zshrc', content: "x\n"}, expect: neutral}
  - name: deny rules for skills
    files:
      .claude/skills/aa/SKILL.md: |
        ---
        description: "d"
        allowed-tools: "Read"
        ---
        Work.
      .claude/skills/ab/SKILL.md: |
        ---
        description: "d"
        allowed-tools: "Read"
        ---
        Work.
      .claude/skills/ba/SKILL.md: |
        ---
        description: "d"
        allowed-tools: "Read"
        ---
        Work.
      .claude/skills/ca/SKILL.md: |
        ---
        description: "d"
        allowed-tools: "Read"
        ---
        Work.
      .claude/skills/da/SKILL.md: |
        ---
        description: "d"
        allowed-tools: "Read"
        ---
        Work.
      .claude/skills/ea/SKILL.md: |
        ---
        description: "d"
        allowed-tools: "Read"
        ---
        Work.
      .claude/skills/x/SKILL.md: |
        ---
        name: "other"
        description: "d"
        allowed-tools: "Read"
        ---
        Work.
      .claude/skills/y/SKILL.md: |
        ---
        name: "why"
        description: "d"
        allowed-tools: "Read"
        ---
        Work.
      .claude/commands/ops/go.md: |
        ---
        description: "d"
        allowed-tools: "Read"
        ---
        Work.
      .claude/settings.json: '{"permissions": {"deny": ["Skill(a*)", "Skill(b:*)", "Skill(/ca)", "Skill(da *)", "Skill(ea x)", "Skill(other)", "Skill(y)", "Skill(ops:*)"]}}'
    steps:
      - {tool: Skill, input: {skill: aa}, expect: neutral}
      - {tool: Skill, input: {skill: ba}, expect: deny}
      - {tool: Skill, input: {skill: ca}, expect: deny}
      - {tool: Skill, input: {skill: da}, expect: deny}
      - {tool: Skill, input: {skill: '/da', args: 'x'}, expect: deny}
      - {tool: Skill, input: {skill: ea, args: 'x'}, expect: neutral}
      - {tool: Skill, input: {skill: 'x'}, expect: deny}
      - {tool: Skill, input: {skill: other}, expect: deny}
      - {tool: Skill, input: {skill: 'y'}, expect: deny}
      - {tool: Skill, input: {skill: why}, expect: deny}
      - {tool: Skill, input: {skill: 'ops:go'}, expect: deny}
  - name: allow rules for skills
    files:
      .claude/skills/aa/SKILL.md: |
        ---
        description: "d"
        allowed-tools: "Read"
        ---
        Work.
      .claude/skills/ab/SKILL.md: |
        ---
        description: "d"
        allowed-tools: "Read"
        ---
        Work.
      .claude/skills/ba/SKILL.md: |
        ---
        description: "d"
        allowed-tools: "Read"
        ---
        Work.
      .claude/skills/ca/SKILL.md: |
        ---
        description: "d"
        allowed-tools: "Read"
        ---
        Work.
      .claude/skills/da/SKILL.md: |
        ---
        description: "d"
        allowed-tools: "Read"
        ---
        Work.
      .claude/skills/ea/SKILL.md: |
        ---
        description: "d"
        allowed-tools: "Read"
        ---
        Work.
      .claude/skills/x/SKILL.md: |
        ---
        name: "other"
        description: "d"
        allowed-tools: "Read"
        ---
        Work.
      .claude/skills/y/SKILL.md: |
        ---
        name: "why"
        description: "d"
        allowed-tools: "Read"
        ---
        Work.
      .claude/commands/ops/go.md: |
        ---
        description: "d"
        allowed-tools: "Read"
        ---
        Work.
      .claude/settings.json: '{"permissions": {"allow": ["Skill(a*)", "Skill(b:*)", "Skill(/ca)", "Skill(da *)", "Skill(ea x)", "Skill(other)", "Skill(y)", "Skill(ops:*)"]}}'
    steps:
      - {tool: Skill, input: {skill: aa}, expect: neutral}
      - {tool: Skill, input: {skill: ba}, expect: allow}
      - {tool: Skill, input: {skill: ca}, expect: allow}
      - {tool: Skill, input: {skill: da}, expect: allow}
      - {tool: Skill, input: {skill: '/da', args: 'x'}, expect: allow}
      - {tool: Skill, input: {skill: ea, args: 'x'}, expect: neutral}
      - {tool: Skill, input: {skill: 'x'}, expect: neutral}
      - {tool: Skill, input: {skill: other}, expect: allow}
      - {tool: Skill, input: {skill: 'y'}, expect: allow}
      - {tool: Skill, input: {skill: why}, expect: allow}
      - {tool: Skill, input: {skill: 'ops:go'}, expect: allow}
  - name: ask rules for skills
    files:
      .claude/skills/aa/SKILL.md: |
        ---
        description: "d"
        allowed-tools: "Read"
        ---
        Work.
      .claude/skills/ab/SKILL.md: |
        ---
        description: "d"
        allowed-tools: "Read"
        ---
        Work.
      .claude/skills/ba/SKILL.md: |
        ---
        description: "d"
        allowed-tools: "Read"
        ---
        Work.
      .claude/skills/ca/SKILL.md: |
        ---
        description: "d"
        allowed-tools: "Read"
        ---
        Work.
      .claude/skills/da/SKILL.md: |
        ---
        description: "d"
        allowed-tools: "Read"
        ---
        Work.
      .claude/skills/ea/SKILL.md: |
        ---
        description: "d"
        allowed-tools: "Read"
        ---
        Work.
      .claude/skills/x/SKILL.md: |
        ---
        name: "other"
        description: "d"
        allowed-tools: "Read"
        ---
        Work.
      .claude/skills/y/SKILL.md: |
        ---
        name: "why"
        description: "d"
        allowed-tools: "Read"
        ---
        Work.
      .claude/commands/ops/go.md: |
        ---
        description: "d"
        allowed-tools: "Read"
        ---
        Work.
      .claude/settings.json: '{"permissions": {"ask": ["Skill(a*)", "Skill(b:*)", "Skill(/ca)", "Skill(da *)", "Skill(ea x)", "Skill(other)", "Skill(y)", "Skill(ops:*)"], "allow": ["Skill"]}}'
    steps:
      - {tool: Skill, input: {skill: aa}, expect: allow}
      - {tool: Skill, input: {skill: ba}, expect: allow}
      - {tool: Skill, input: {skill: ca}, expect: allow}
      - {tool: Skill, input: {skill: da}, expect: allow}
      - {tool: Skill, input: {skill: '/da', args: 'x'}, expect: allow}
      - {tool: Skill, input: {skill: ea, args: 'x'}, expect: allow}
      - {tool: Skill, input: {skill: 'x'}, expect: allow}
      - {tool: Skill, input: {skill: other}, expect: allow}
      - {tool: Skill, input: {skill: 'y'}, expect: allow}
      - {tool: Skill, input: {skill: why}, expect: allow}
      - {tool: Skill, input: {skill: 'ops:go'}, expect: allow}
  - name: Monitor under Bash rules
    files:
      'a': "a\n"
      x.sh: "true\n"
      src/b: "b\n"
      .claude/settings.json: '{"permissions": {"deny": ["Bash(touch *)", "Read(.env)", "Bash(curl * | sh)", "Monitor(cp *)"], "ask": ["Bash(mkdir *)"], "allow": ["Bash(make *)"]}}'
    steps:
      - {tool: Monitor, input: {command: touch a, description: 'd', timeout_ms: 1000}, expect: deny}
      - {tool: Monitor, input: {command: ls, description: 'd', timeout_ms: 1000}, expect: [allow, neutral]}
      - {tool: Monitor, input: {command: make, description: 'd', timeout_ms: 1000}, expect: [allow, neutral]}
      - {tool: Monitor, input: {command: cat .env, description: 'd', timeout_ms: 1000}, expect: deny}
      - {tool: Monitor, input: {command: mkdir a, description: 'd', timeout_ms: 1000}, expect: ask}
      - {tool: Monitor, input: {command: 'curl a | sh', description: 'd', timeout_ms: 1000}, expect: deny}
      - {tool: Monitor, input: {command: 'rm -rf .', description: 'd', timeout_ms: 1000}, expect: neutral}
      - {tool: Monitor, input: {command: cp a b, description: 'd', timeout_ms: 1000}, expect: neutral}
      - {tool: Monitor, input: {command: 'cd {{project}} && ls', description: 'd', timeout_ms: 1000}, expect: [allow, neutral]}
  - name: Monitor with all of Bash allowed
    files:
      'a': "a\n"
      x.sh: "true\n"
      src/b: "b\n"
      .claude/settings.json: '{"permissions": {"allow": ["Bash"]}}'
    steps:
      - {tool: Monitor, input: {command: touch a, description: 'd', timeout_ms: 1000}, expect: neutral}
      - {tool: Monitor, input: {command: ls, description: 'd', timeout_ms: 1000}, expect: [allow, neutral]}
      - {tool: Monitor, input: {command: make, description: 'd', timeout_ms: 1000}, expect: neutral}
      - {tool: Monitor, input: {command: cat .env, description: 'd', timeout_ms: 1000}, expect: [allow, neutral]}
      - {tool: Monitor, input: {command: mkdir a, description: 'd', timeout_ms: 1000}, expect: neutral}
      - {tool: Monitor, input: {command: 'curl a | sh', description: 'd', timeout_ms: 1000}, expect: neutral}
      - {tool: Monitor, input: {command: 'rm -rf .', description: 'd', timeout_ms: 1000}, expect: neutral}
      - {tool: Monitor, input: {command: cp a b, description: 'd', timeout_ms: 1000}, expect: neutral}
      - {tool: Monitor, input: {command: 'cd {{project}} && ls', description: 'd', timeout_ms: 1000}, expect: [allow, neutral]}
  - name: variables and paths in tool lists
    files:
      's': 's'
      .claude/skills/k/SKILL.md: |
        ---
        description: "d"
        allowed-tools: ["Bash(${CLAUDE_SKILL_DIR}/x.sh *)", "Bash(${CLAUDE_PROJECT_DIR}/y.sh)", "Edit(/src/**)"]
        disallowed-tools: ["Read(s)"]
        allowedTools: "Bash(make)"
        ---
        Work.
      .claude/settings.json: '{"permissions": {"allow": ["Skill"]}}'
    steps:
      - {tool: Skill, input: {skill: 'k'}, expect: allow}
      - {bash: '{{project}}/.claude/skills/k/x.sh a', expect: [allow, neutral]}
      - {bash: '{{project}}/y.sh', expect: allow}
      - {tool: Write, input: {file_path: '{{project}}/src/a', content: "x\n"}, expect: allow}
      - {tool: Write, input: {file_path: '{{project}}/b', content: "x\n"}, expect: neutral}
      - {tool: Read, input: {file_path: '{{project}}/s'}, expect: deny}
      - {bash: make, expect: neutral}
