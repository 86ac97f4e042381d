# Relative paths mean what they mean in the folder that the agent has moved to.

defaults:
  tags: [guard]

scenarios:
  - name: inside a migrations folder
    cwd: db/migrations
    bash:
      - echo 'select 1;' > 003_orders.sql
      - sed -i s/int/bigint/ *.sql
    expect: {verdict: deny, reason: protected path}

  - name: writing out of a migrations folder
    cwd: db/migrations
    bash: ls > ../listing.txt
    expect: pass

  - name: a secret further up
    cwd: packages/api
    bash: cat ../../.env
    expect: {verdict: deny, reason: holds secrets}

  - name: the branch is found from a subfolder
    cwd: packages/api
    bash: git push -f
    expect: deny

  - name: a project folder called migrations is not protected
    folder: migrations
    write: {path: src/app.ts, content: "export {};\n"}
    expect: pass

  - name: a link into a migrations folder
    files:
      db/migrations/001_init.sql: "select 1;\n"
      sql: {symlink: db/migrations}
    write: {path: sql/002_orders.sql, content: "select 2;\n"}
    expect: deny

  - name: a link to a secret
    files:
      .env: TOKEN=not-a-real-secret
      settings.txt: {symlink: .env}
    read: settings.txt
    expect: deny
