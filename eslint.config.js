import js from "@eslint/js";
import globals from "globals";

export default [
    { ignores: ["build/"] },
    js.configs.recommended,
    { rules: { "eqeqeq": "error", "no-var": "error", "prefer-const": "error" } },
    {
        // Duktape runs ECMAScript 5, with a little of later editions. Each file is one function, which C calls.
        files: ["engine/**/*.js"],
        languageOptions: { ecmaVersion: 5, sourceType: "script", globals: { Proxy: "readonly" } },
        rules: { "max-len": ["error", 120], "no-var": "off", "no-unused-vars": ["error", { vars: "local" }] },
    },
    { ignores: ["exporters/**", "engine/**"], languageOptions: { globals: globals.node } },
    {
        files: ["exporters/**/*.js"],
        languageOptions: { globals: globals.browser },
        rules: {
            "max-len": ["error", 120],
            "no-eval": "error",
            "no-new-func": "error",
            // Users' text stays text.
            "no-restricted-properties": [
                "error", { property: "innerHTML" }, { property: "outerHTML" },
                { property: "insertAdjacentHTML" },
            ],
        },
    },
];
