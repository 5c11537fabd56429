import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["generated", "pages/vendor"] },
  js.configs.recommended,
  { files: ["pages/**"], languageOptions: { globals: globals.browser } },
  // A test runs in Node, and hands functions to the page.
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      // Users' text must stay text.
      "no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property }))],
    },
  },
];
