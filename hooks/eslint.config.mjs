import { createRequire } from "node:module";
import process from "node:process";

// The tools are installed outside this folder, by .ci/lint-scripts.
const js = createRequire(`${process.env.LINT_TOOLS}/`)("@eslint/js");

export default [js.configs.recommended, { rules: { eqeqeq: "error", "prefer-const": "error" } }];
