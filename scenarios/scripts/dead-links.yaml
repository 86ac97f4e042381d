# hooks/dead-links.sh. The stub stands in for curl, so nothing is fetched.

defaults:
  tags: [scripts]
  hosts: [claude-code]
  stubs:
    notify-send: "#!/bin/sh\n"
    curl: |
      #!/bin/sh
      for link; do :; done
      case $link in
      */gone) printf 404 ;;
      */offline) printf 000; exit 6 ;;
      *) printf 200 ;;
      esac

scenarios:
  - name: a dead link sends the agent back
    event: Stop
    payload:
      last_assistant_message: |
        Voilà: "https://docs.test/here" and
        [the guide](https://docs.test/gone).
    expect:
      verdict: deny
      hook: dead-links
      model_sees: [https://docs.test/gone (404), {not: docs.test/here}]

  - name: it lets go on the second stop
    event: Stop
    payload: {stop_hook_active: true, last_assistant_message: See https://docs.test/gone}
    expect: pass

  - name: live and unreachable links pass
    event: Stop
    payload: {last_assistant_message: See https://docs.test/here and https://docs.test/offline}
    expect: pass

  - name: local and example links are not fetched
    event: Stop
    payload: {last_assistant_message: Try http://localhost:3000/gone or https://example.com/gone}
    expect: pass
