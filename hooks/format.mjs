#!/usr/bin/env node
// PostToolUse, Write and Edit. Formats the file, and tells the model when the formatter rejects it.
// A file whose formatter is not installed is left as it is.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import process from "node:process";
import { text } from "node:stream/consumers";

const FORMATTERS = [
  { files: /\.([cm]?[jt]sx?|json|s?css|html|vue|md|ya?ml)$/, program: "prettier", args: ["--write"] },
  { files: /\.pyi?$/, program: "ruff", args: ["format"] },
  { files: /\.go$/, program: "gofmt", args: ["-w"] },
];
const MAX_REPORT_CHARACTERS = 2000;

/**
 * The nearest folder above `start` that holds `entry`.
 * @param {string} start
 * @param {string} entry
 * @returns {string | undefined}
 */
function folderWith(start, entry) {
  const folder = path.dirname(start);
  if (folder === start) return undefined;
  return existsSync(path.join(folder, entry)) ? folder : folderWith(folder, entry);
}

/**
 * @param {string} file An absolute path.
 * @returns {string | undefined} What went wrong.
 */
function format(file) {
  const formatter = FORMATTERS.find(({ files }) => files.test(file));
  // Formatters look for their ignore files at the top of the checkout, wherever the agent is.
  const checkout = folderWith(file, ".git");
  if (!formatter || !checkout || !existsSync(file)) return undefined;

  const local = path.join("node_modules", ".bin", formatter.program);
  const owner = folderWith(file, local);
  const program = owner ? path.join(owner, local) : formatter.program;
  const result = spawnSync(program, [...formatter.args, file], {
    cwd: checkout,
    encoding: "utf8",
    stdio: ["ignore", "ignore", "pipe"],
  });
  const isMissing = result.error && "code" in result.error && result.error.code === "ENOENT";
  if (result.status === 0 || isMissing) return undefined;
  const detail = (result.error?.message ?? result.stderr).trim().slice(0, MAX_REPORT_CHARACTERS);
  return `${formatter.program} could not format ${path.relative(checkout, file)}. Fix this:\n${detail}`;
}

const payload = JSON.parse(await text(process.stdin));
const problem = format(path.resolve(payload.tool_input.file_path));
if (problem) {
  process.stdout.write(`${JSON.stringify({ decision: "block", reason: problem })}\n`);
}
