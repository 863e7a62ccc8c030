import { expect, test } from "vitest";
import { parse } from "../../grammar/parser.js";
import type { Expression } from "../../grammar/syntax.js";
import { lexer } from "../../grammar/tokens.js";
import { readQuantity } from "../../grammar/units.js";

function grouped(code: string) {
  const text = `param a = ${code}`;
  const show = (node: Expression): string => {
    if (node.kind === "binary") return `(${show(node.left)} ${node.operator.text} ${show(node.right)})`;
    if (node.kind === "unary") return `(${node.operator} ${show(node.operand)})`;
    if (node.kind === "is") return `(${show(node.subject)} is …)`;
    if (node.kind === "if")
      return `(if ${[node.condition, node.whenTrue, node.whenFalse].map(show).join(", ")})`;
    return text.slice(node.span.start, node.span.end);
  };
  const { declarations, problems } = parse(text);
  expect(problems).toEqual([]);
  return declarations[0]?.kind === "param" && show(declarations[0].value);
}

test.each([
  ["a or b and not c == d", "(a or (b and (not (c == d))))"],
  ["a ?? 1 / 3 < b", "((a ?? (1 / 3)) < b)"],
  ["a - b - c & d", "((a - b) - (c & d))"],
  ["n ^ 0.5 ^ i", "(n ^ (0.5 ^ i))"],
  ["-a ^ -b * c", "((- (a ^ (- b))) * c)"],
  ["a is B | C and d within e + f", "((a is …) and (d within (e + f)))"],
  ["1 + if a then b else c + d", "(1 + (if a, b, (c + d)))"],
  ["150ns/B / 1ms/size", "((150ns/B / 1ms) / size)"],
  ["a.if?.then with { to } * cost", "(a.if?.then with { to } * cost)"],
])("%s groups as %s", (code, expected) => {
  expect(grouped(code)).toBe(expected);
});

test.each([
  ["10MB", 1e7, 1, 0],
  ["2KiB", 2048, 1, 0],
  ["1.5e3us/KB", 1500, -1, 1],
  ["1_000B*B/s", 1e-6, 2, -1],
])("%s is a quantity", (text, value, bytes, time) => {
  expect(readQuantity(text)).toEqual({ value, dimension: { bytes, time } });
});

test("the lexer drops no character", () => {
  const text = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code)).join("\n");
  expect(lexer.tokenize(text).errors).toEqual([]);
});

test("an error costs only its own clause or declaration", () => {
  const { declarations, problems } = parse(
    "cost A {\n  x = (1 +\n  y = 2\n  keep 3\n  z = 4\n}\nfn f(: Number = 1\nparam b = 2\n",
  );
  expect(problems).toHaveLength(3);
  expect(declarations).toMatchObject([
    { body: { clauses: [{ value: { kind: "error" } }, { name: { text: "y" } }, { name: { text: "z" } }] } },
    { kind: "broken" },
    { kind: "param" },
  ]);
});
