import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", "**/dist/"] },
  js.configs.recommended,
  { files: ["interpreter/**", "tests/tabletop/**"], languageOptions: { globals: globals.browser } },
  { ignores: ["interpreter/**"], languageOptions: { globals: globals.node } },
];
