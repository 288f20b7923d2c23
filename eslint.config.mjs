import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", "**/dist/", "editors/studio/site/", "editors/studio/.stage/"] },
  js.configs.recommended,
  { files: ["interpreter/**", "tests/tabletop/**", "tests/studio/**", "editors/studio/src/**"], languageOptions: { globals: globals.browser } },
  { files: ["editors/studio/src/**"], languageOptions: { globals: { BUILD: "readonly", FILES: "readonly" } } },
  { ignores: ["interpreter/**", "editors/studio/src/**"], languageOptions: { globals: globals.node } },
];
