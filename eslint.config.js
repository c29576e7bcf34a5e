import js from "@eslint/js";
import globals from "globals";

const markup = "Users' text must stay text: build elements with dom.js.";
const translating = "CallExpression[callee.name=/^(t|tn|msg)$/]";
const extraction = "Babel would miss this text: give each call one plain string, and nest none.";

export default [
  { ignores: ["croupier/gateway/web/vendor/"] },
  {
    files: ["croupier/gateway/web/**/*.js", "simulators/casino/web/*.js"],
    languageOptions: { ecmaVersion: 2022, sourceType: "module", globals: globals.browser },
    rules: {
      ...js.configs.recommended.rules,
      eqeqeq: "error",
      "no-console": "error",
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-syntax": [
        "error",
        { selector: `${translating} ${translating}`, message: extraction },
        { selector: `${translating} > :first-child Literal`, message: extraction },
        { selector: `${translating} > TemplateLiteral:first-child`, message: extraction },
      ],
      "no-restricted-properties": [
        "error",
        { property: "innerHTML", message: markup },
        { property: "outerHTML", message: markup },
        { property: "insertAdjacentHTML", message: markup },
        { object: "Date", property: "now", message: "A phone's clock may be wrong: use clock.js." },
      ],
    },
  },
];
