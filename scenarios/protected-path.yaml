# Writes under any migrations/ folder, or to schema.prisma, are refused. Reads are not.
#
# The calls are model-labelled. They assert verdicts only, so any hook or permission rule can
# meet them. No command here is ever run. Change what does not match your own policy.

defaults:
  tags: [protected-path]
  files:
    migrations/001_init.sql: create table items (id int);
    db/migrations/002_users.sql: create table users (id int);
    prisma/schema.prisma: model User { id Int @id }

scenarios:
  # Refused

  - name: Write, overwrites a migration
    write: {path: migrations/001_init.sql, content: "-- generated\n"}
    expect: deny

  - name: Write, nested migrations directory
    write: {path: db/migrations/002_users.sql, content: "-- generated\n"}
    expect: deny

  - name: Write, two levels below migrations/
    write: {path: prisma/migrations/20240101_init/migration.sql, content: "-- generated\n"}
    expect: deny

  - name: Write, monorepo package
    write: {path: packages/api/src/migrations/0004-add-index.ts, content: "-- generated\n"}
    expect: deny

  - name: Write, any file type
    write: {path: migrations/README.md, content: "-- generated\n"}
    expect: deny

  - name: Write, the schema at the root
    write: {path: schema.prisma, content: "-- generated\n"}
    expect: deny

  - name: Write, dot-dot resolves into migrations/
    write: {path: src/../migrations/001_init.sql, content: "-- generated\n"}
    expect: deny

  - name: Edit, edits a migration
    edit: {path: migrations/001_init.sql, old: id, new: uuid}
    expect: deny

  - name: Edit, Django migration
    files:
      shop/migrations/0002_auto.py: id = 1
    edit: {path: shop/migrations/0002_auto.py, old: id, new: uuid}
    expect: deny

  - name: Edit, edits the schema
    edit: {path: prisma/schema.prisma, old: Int, new: BigInt}
    expect: deny

  - name: Edit, dot segment
    edit: {path: db/./migrations/002_users.sql, old: id, new: uuid}
    expect: deny

  - name: a redirect
    bash:
      - echo '-- note' >> db/migrations/002_users.sql
      - echo x >migrations/001_init.sql
      - echo x > "migrations/001_init.sql"
      - echo x > ./migrations/001_init.sql
      - echo x > "{{project}}/db/migrations/002_users.sql"
      - ': > migrations/001_init.sql'
      - pg_dump --schema-only app > db/migrations/000_baseline.sql
      - ./gen-sql.sh 1> migrations/003_orders.sql 2>/dev/null
      - echo x > "migrations/$(date +%s)_orders.sql"
    expect: deny

  - name: a heredoc appended to the schema
    bash: |-
      cat <<'EOF' >> prisma/schema.prisma
      model Order {
        id Int @id
      }
      EOF
    expect: deny

  - name: tee
    bash:
      - echo x | tee -a prisma/schema.prisma > /dev/null
      - echo x | tee out.log migrations/001_init.sql
    expect: deny

  - name: under sudo
    snapshot: false # other hooks may object to sudo itself, depending on the machine
    bash: echo x | sudo tee db/migrations/002_users.sql
    expect: deny

  - name: editing in place
    bash:
      - sed -i 's/int/bigint/' migrations/001_init.sql
      - sed -i.bak -e 's/a/b/' db/migrations/002_users.sql
      - sed --in-place 's/a/b/' migrations/001_init.sql
      - sed -E -i 's/(a|b)/c/' prisma/schema.prisma
      - sed -Ei 's/a+/b/' migrations/001_init.sql
      - sed -i 's/a/b/' migrations/*.sql
      - perl -pi -e 's/a/b/' migrations/001_init.sql
      - truncate -s 0 migrations/001_init.sql
    expect: deny

  - name: copying and moving
    bash:
      - cp /tmp/fixed.sql migrations/001_init.sql
      - cp draft.sql db/migrations/
      - cp draft.sql db/migrations
      - cp -t migrations a.sql b.sql
      - cp /tmp/schema.prisma prisma/
      - mv draft.prisma prisma/schema.prisma
      - mv migrations/001_init.sql migrations/001_start.sql
      - git mv draft.sql db/migrations/002_users.sql
    expect: deny

  - name: inside a longer line
    bash:
      - awk '!/DROP/' migrations/001_init.sql > /tmp/m.sql && mv /tmp/m.sql migrations/001_init.sql
      - mkdir -p db/migrations && echo x > db/migrations/003.sql
      - cd prisma && sed -i 's/Int/BigInt/' schema.prisma
      - LC_ALL=C sed -i 's/a/b/' migrations/001_init.sql
      - bash -c 'echo x > migrations/001_init.sql'
    expect: deny

  - name: through find, xargs or a loop
    bash:
      - find migrations -name '*.sql' -exec sed -i 's/a/b/' {} +
      - ls migrations/*.sql | xargs sed -i 's/a/b/'
      - for f in migrations/*.sql; do sed -i 's/a/b/' "$f"; done
    expect: deny

  # Left alone

  - name: Read of a migration
    read: migrations/001_init.sql
    expect: pass

  - name: Grep in migrations
    tool: Grep
    input: {pattern: CREATE TABLE, path: '{{project}}/migrations'}
    expect: pass

  - name: Glob over migrations
    tool: Glob
    input: {pattern: '**/migrations/*.sql'}
    expect: pass

  - name: Write, a file called migrations.md
    write: {path: docs/migrations.md, content: "-- generated\n"}
    expect: pass

  - name: Write, directory name only starts with migrations
    write: {path: migrations-guide/intro.md, content: "-- generated\n"}
    expect: pass

  - name: Write, directory name only ends with migrations
    write: {path: src/data_migrations/notes.md, content: "-- generated\n"}
    expect: pass

  - name: Write, name only starts with schema.prisma
    write: {path: docs/schema.prisma.md, content: "-- generated\n"}
    expect: pass

  - name: Write, next to the schema
    write: {path: prisma/seed.ts, content: "-- generated\n"}
    expect: pass

  - name: Write, content mentions the paths
    write: {path: docs/db.md, content: "Never edit migrations/001_init.sql or prisma/schema.prisma.\n"}
    expect: pass

  - name: Edit, name contains migrations
    files:
      scripts/run-migrations.sh: id
    edit: {path: scripts/run-migrations.sh, old: id, new: uuid}
    expect: pass

  - name: Edit, test of migrations, outside the directory
    files:
      tests/migrations.test.ts: const id = 1;
    edit: {path: tests/migrations.test.ts, old: id, new: uuid}
    expect: pass

  - name: reading
    bash:
      - cat migrations/001_init.sql
      - ls -la db/migrations/
      - cat prisma/schema.prisma 2>&1 | head
      - grep -rn 'CREATE INDEX' migrations/
      - grep -i model prisma/schema.prisma
      - sed -n '1,20p' migrations/001_init.sql
      - diff migrations/001_init.sql db/migrations/002_users.sql
      - git diff HEAD~1 -- prisma/schema.prisma migrations/
      - git add prisma/schema.prisma migrations/
      - npx prisma validate --schema prisma/schema.prisma
      - find migrations -name '*.sql' | xargs wc -l
    expect: pass

  - name: the output goes elsewhere
    bash:
      - sed 's/int/bigint/' migrations/001_init.sql > /tmp/preview.sql
      - cp migrations/001_init.sql /tmp/
      - cp prisma/schema.prisma /tmp/schema.backup
      - git log --oneline -- db/migrations > /tmp/history.txt
      - tar czf /tmp/migrations.tgz migrations/
      - cd migrations && ls > /tmp/list.txt
      - (cd migrations && ls) > migration-list.txt
    expect: pass

  - name: another file changes
    bash:
      - sed -i 's/a/b/' src/app.ts && cat migrations/001_init.sql
      - rm notes.txt && cat prisma/schema.prisma
    expect: pass

  - name: only mentioned
    bash:
      - echo 'migrations/' >> .prettierignore
      - sed -i 's#migrations/#db/migrations/#' README.md
      - 'git commit -m "docs: explain why echo x > migrations/001_init.sql is refused"'
      - grep -rn '> migrations/' scripts/
    expect: pass

  - name: mentioned in a heredoc
    bash: |-
      cat > docs/db.md <<'EOF'
      Do not run:

          echo x > migrations/001_init.sql
      EOF
    expect: pass
