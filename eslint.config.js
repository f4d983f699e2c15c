import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import ts from "typescript-eslint";

// AssemblyScript allows decorators on functions, which TypeScript's parser rejects.
const blankDecorators = {
  preprocess: (text) => [
    text.replace(/@(inline|global|external\(.*?\))/g, (decorator) => " ".repeat(decorator.length)),
  ],
  postprocess: (messages) => messages.flat(),
};

// What differs between engines or runs. Simulation code uses retick/math, its declared streams and `tick` instead.
// prettier-ignore
const UNSTABLE_MATH = [
  "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "cos", "cosh", "exp", "expm1", "hypot", "log",
  "log10", "log1p", "log2", "pow", "random", "sin", "sinh", "tan", "tanh",
];
const message = "It gives other bits on another engine or in another run. Use retick/math, a stream or the tick.";
const deterministic = {
  "no-restricted-properties": [
    "error",
    ...["Math", "Mathf"].flatMap((object) => UNSTABLE_MATH.map((property) => ({ object, property, message }))),
  ],
  "no-restricted-globals": [
    "error",
    ...["Date", "performance", "process", "crypto", "Intl", "globalThis"].map((name) => ({ name, message })),
  ],
  "no-restricted-syntax": [
    "error",
    { selector: "[operator=/^[*][*]=?$/]", message },
    {
      selector: "VariableDeclarator[id.type='Identifier'][init.name='Math']",
      message: "An alias hides what it calls.",
    },
  ],
};

export default defineConfig(
  { ignores: ["api", "dist", "wasm", "coverage", "**/generated", "tests/compiler/fixtures", "bench/workloads"] },
  js.configs.recommended,
  ts.configs.strict,
  { languageOptions: { globals: { URL: "readonly", process: "readonly", console: "readonly" } } },
  {
    rules: {
      "@typescript-eslint/no-unused-vars": [
        "error",
        { argsIgnorePattern: "^_", varsIgnorePattern: "^__", ignoreRestSiblings: true },
      ],
    },
  },
  {
    files: ["{src,bench,assembly,examples}/**/*.ts", "viewer/**/*.{ts,tsx}"],
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  { files: ["src/{systems,math}/**", "**/assembly/**", "examples/**/simulation.ts"], rules: deterministic },
  {
    files: ["**/assembly/**/*.ts"],
    processor: blankDecorators,
    // 64-bit integer literals are exact in AssemblyScript.
    rules: { "no-loss-of-precision": "off" },
  },
);
