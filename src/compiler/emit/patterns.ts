import { isCatchAll } from "../check/coverage.js";
import type { OperatorDeclaration } from "../ir/declarations.js";
import type { Expression, Local, Pattern } from "../ir/expressions.js";
import { subpatternsOf } from "../ir/tree.js";
import { fieldPath } from "./file.js";
import type { Scope } from "./scope.js";
import { capitalized, quote } from "./text.js";

/** A pattern as conditions, all of which must hold, and then the code for each name that it binds. */
export interface Test {
  readonly conditions: readonly string[];
  readonly bindings: readonly (readonly [Local, string])[];
}

const PASSES: Test = { conditions: [], bindings: [] };

function all(...tests: Test[]): Test {
  return {
    conditions: tests.flatMap((test) => test.conditions),
    bindings: tests.flatMap((test) => test.bindings),
  };
}

function requiring(...conditions: string[]): Test {
  return { conditions, bindings: [] };
}

export function conjunction(conditions: readonly string[]): string {
  return conditions.join(" && ") || "true";
}

export function isOperatorTest(operator: OperatorDeclaration, node: string, scope: Scope): string {
  return operator.isDeclared
    ? `rt.isOperator(${node}, ${scope.file.value(operator)})`
    : `${node}.kind === ${quote(operator.name)}`;
}

/** `subject` is a variable, or a path from one, so that TypeScript narrows it. A relation is tested by `node`. */
export function testOf(pattern: Pattern, subject: string, scope: Scope, node = `${subject}.node`): Test {
  const present = pattern.type.kind === "optional" ? requiring(`${subject} !== undefined`) : PASSES;
  switch (pattern.kind) {
    case "any":
      return PASSES;
    case "bind": {
      const unwraps = pattern.local.type.kind !== "optional" && !pattern.pattern;
      const inner = pattern.pattern
        ? testOf(pattern.pattern, subject, scope, node)
        : unwraps
          ? present
          : PASSES;
      return all(inner, { conditions: [], bindings: [[pattern.local, subject]] });
    }
    case "constant":
      return requiring(`${subject} === ${constantOf(pattern.value)}`);
    case "or":
      return eitherOf(pattern.alternatives.map((alternative) => testOf(alternative, subject, scope, node)));
    case "list": {
      const elements = pattern.elements.map((element, i) => {
        const test = testOf(element, `${subject}[${i}]`, scope);
        return element.kind === "any" || element.type.kind === "optional"
          ? test
          : all(requiring(`${subject}[${i}] !== undefined`), test);
      });
      return all(present, requiring(`${subject}.length === ${elements.length}`), ...elements);
    }
    case "variant": {
      const fields = pattern.fields.map((field) => testOf(field.pattern, `${subject}.${field.name}`, scope));
      return all(present, requiring(`${subject}.kind === ${quote(pattern.name)}`), ...fields);
    }
    case "operator": {
      const { operator } = pattern;
      const fields = pattern.fields.map((field) =>
        testOf(field.pattern, `${node}.${fieldPath(operator, field.name)}`, scope),
      );
      const isOwn = node === `${subject}.node` && !operator.isDeclared;
      const test = isOwn ? `${subject}.is(${quote(operator.name)})` : isOperatorTest(operator, node, scope);
      return all(present, requiring(test), ...fields);
    }
  }
}

/** For a subject that no test has narrowed yet. A list of all but one member of an enum names that one. */
export function firstTestOf(pattern: Pattern, subject: string, scope: Scope): Test {
  const test = testOf(pattern, subject, scope);
  const listed = tagsOf(pattern, true);
  const members = pattern.type.kind === "enum" ? pattern.type.declaration.members.map(quote) : [];
  const [only, other] = members.filter((member) => !listed.includes(member));
  const isAllButOne = only && !other && listed.length > 1 && !isCatchAll(pattern);
  return isAllButOne ? { ...test, conditions: [`${subject} !== ${only}`] } : test;
}

function eitherOf(alternatives: readonly Test[]): Test {
  // TypeScript refuses an alternative that an earlier one covers.
  const covering = new Set<string>();
  const tests = alternatives.filter(({ conditions }) => {
    const isCovered = conditions.some((_, i) => covering.has(conjunction(conditions.slice(0, i + 1))));
    covering.add(conjunction(conditions));
    return !isCovered;
  });
  const conditions = tests.map((test) => conjunction(test.conditions));
  const bindings = (tests[0]?.bindings ?? []).map(([local, first]) => {
    const codes = tests.map((test) => test.bindings.find(([other]) => other === local)?.[1]);
    if (codes.every((code) => code === first)) return [local, first] as const;
    return [
      local,
      `${codes.map((code, i) => `${conditions[i]} ? ${code} : `).join("")}rt.unreachable()`,
    ] as const;
  });
  return { conditions: [`(${conditions.join(" || ")})`], bindings };
}

/** The constants and constructors at its root; if `whole`, only those of which it matches every value. */
export function tagsOf(pattern: Pattern, whole: boolean): string[] {
  const parts = subpatternsOf(pattern);
  if (pattern.kind === "bind" || pattern.kind === "or") return parts.flatMap((part) => tagsOf(part, whole));
  if (pattern.kind === "constant") return pattern.value.kind === "none" ? [] : [constantOf(pattern.value)];
  if (whole && !parts.every(isCatchAll)) return [];
  return pattern.kind === "variant"
    ? [pattern.name]
    : pattern.kind === "operator"
      ? [pattern.operator.name]
      : [];
}

/** Whether each of its alternatives is a single test of the subject. */
export function isShallow(pattern: Pattern): boolean {
  if (pattern.kind === "or") return pattern.alternatives.every(isShallow);
  if (pattern.kind === "constant") return true;
  return pattern.type.kind !== "optional" && subpatternsOf(pattern).every(({ kind }) => kind === "any");
}

export function constantOf(e: Expression): string {
  switch (e.kind) {
    case "number":
    case "bool":
      return String(e.value);
    case "string":
      return quote(e.value);
    case "enum":
      return quote(e.member);
    case "unary":
      return `-${constantOf(e.operand)}`;
    default:
      return "undefined";
  }
}

/** Notes the tests of some patterns, and says whether an earlier test may have narrowed their subject. */
export function retests(patterns: readonly Pattern[], scope: Scope): boolean {
  const tested = (pattern: Pattern): Pattern[] => [
    ...(pattern.kind === "any" || pattern.kind === "bind" ? [] : [pattern]),
    ...subpatternsOf(pattern).flatMap(tested),
  ];
  const [root] = patterns;
  // A Bool is narrowed by any use as a condition.
  const again = root !== undefined && (scope.frame.retests(root.type) || root.type.kind === "bool");
  for (const { type } of patterns.flatMap(tested)) scope.frame.retests(type);
  return again;
}

/** Declares those of a test's names that are read. */
export function declareBindings({ bindings }: Test, scope: Scope): string[] {
  return bindings.flatMap(([local, code]) =>
    scope.frame.usesOf(local) > 0 ? [`const ${scope.name(local)} = ${code};`] : [],
  );
}

/** What a function that tests for it is called, after "is": `InnerJoin`, `ValuesWithoutTuples`. */
export function nameOf(pattern: Pattern): string {
  const parts = subpatternsOf(pattern).map(nameOf);
  switch (pattern.kind) {
    case "constant":
      return capitalized(constantOf(pattern.value).replace(/\W/g, ""));
    case "or":
      return parts.join("Or");
    case "list":
      return parts.length === 0 ? "Empty" : `ListOf${parts.join("") || parts.length}`;
    case "variant":
      return parts.join("") + pattern.name;
    case "operator": {
      const empty = pattern.fields
        .filter((_, i) => parts[i] === "Empty")
        .map(({ name }) => `Without${capitalized(name)}`);
      return [...parts.filter((part) => part !== "Empty"), pattern.operator.name, ...empty].join("");
    }
    default:
      return parts.join("");
  }
}
