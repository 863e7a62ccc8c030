import { join } from "node:path";
import { checkModel } from "../check/index.js";
import { mentions, showType } from "../check/types.js";
import { CompileError } from "../diagnostics.js";
import { fieldPath } from "../emit/file.js";
import type { GeneratedFile } from "../build/output.js";
import type { Declaration, OperatorDeclaration } from "../ir/declarations.js";
import type { Field, Type } from "../ir/types.js";
import { groupBy } from "../model/graph.js";
import { packageRoot } from "../package-root.js";
import { PRELUDE } from "../resolve/imports.js";
import type { ReadFile } from "../resolve/sources.js";

// The runtime's types and traversals of the standard operators, from their declarations. Each operator has its own
// lines, since a loop over fields or a spread over many shapes would take the JavaScript engine's slow path.

export const OPERATORS_FOLDER = join(packageRoot, "src/runtime/algebra/generated");

/** What a traversal looks for. */
type Part = "Rel" | "Scalar" | "Column";

/** Where the runtime defines the types of fields. */
const HOMES: Readonly<Record<string, string>> = {
  Column: "../column.js",
  SortKey: "../column.js",
  Scalar: "../scalar.js",
  Table: "../table.js",
  Value: "../value.js",
};

/** Types that only the runtime knows add fields to these nodes. `mapInputs` drops them. */
const ANNOTATIONS: Readonly<Record<string, string>> = { Join: "Pinned", Scan: "Hinted" };

export function emitOperators(readFile?: ReadFile): GeneratedFile[] {
  const { model, diagnostics } = checkModel(PRELUDE, { library: true, readFile });
  if (!model) throw new CompileError(diagnostics);
  const { declarations } = model.entry;
  const operators = declarations.filter((each) => each.kind === "operator");
  const enums = declarations.filter((each) => each.kind === "enum");
  const files = {
    "enums.ts": enums.map(
      (each) => `${docOf(each)}export type ${each.name} = "${each.members.join('" | "')}";`,
    ),
    "operators.ts": types(
      operators,
      enums.map(({ name }) => name),
    ),
    "traversals.ts": traversals(operators),
  };
  return Object.entries(files).map(([path, parts]) => ({
    path,
    source: `${PRELUDE}.cost`,
    text: parts.join("\n\n"),
  }));
}

function docOf({ doc }: Declaration): string {
  if (doc === undefined) return "";
  return doc.includes("\n") ? `/**\n * ${doc.replaceAll("\n", "\n * ")}\n */\n` : `/** ${doc} */\n`;
}

function fieldsOf(operator: OperatorDeclaration): Field[] {
  return operator.fields.map(({ name, type }) => ({ name: fieldPath(operator, name), type }));
}

function holds(type: Type, part: Part): boolean {
  return mentions(type, (inner) => showType(inner) === part);
}

function typeImports(names: ReadonlySet<string>, enums: readonly string[] = []): string {
  const homeOf = (name: string): string =>
    enums.includes(name) ? "./enums.js" : (HOMES[name] ?? "../records.js");
  const homes = groupBy([...names].sort(), homeOf);
  return [...homes].map(([home, own]) => `import type { ${own.join()} } from "${home}";`).join("\n");
}

function types(operators: readonly OperatorDeclaration[], enums: readonly string[]): string[] {
  const names = new Set<string>();
  const imported = (name: string): string => {
    names.add(name);
    return name;
  };
  const spelled = (type: Type): string => {
    if (type.kind === "list") return `readonly (${spelled(type.element)})[]`;
    if (type.kind === "optional") return `${spelled(type.value)} | undefined`;
    if (type.kind === "number" || type.kind === "string") return type.kind;
    if (type.kind === "bool") return "boolean";
    return type.kind === "rel" ? "R" : imported(showType(type));
  };
  const generic = (operator: OperatorDeclaration, parameter: string): string =>
    operator.fields.some(({ type }) => holds(type, "Rel")) ? `${operator.name}<${parameter}>` : operator.name;
  const interfaces = operators.map((operator) => {
    const annotation = ANNOTATIONS[operator.name];
    const head =
      generic(operator, "R = LogicalPlan") + (annotation ? ` extends ${imported(annotation)}` : "");
    const fields = fieldsOf(operator).map(({ name, type }) => `readonly ${name}: ${spelled(type)};`);
    return `${docOf(operator)}export interface ${head} {\nreadonly kind: "${operator.name}";\n${fields.join("\n")}\n}`;
  });
  return [
    `import type { Extension } from "../extension.js";\n${typeImports(names, enums)}`,
    ...interfaces,
    "/** `R` is the type of an input: a `LogicalPlan` outside the planner, and a `Rel` inside it. */\n" +
      `export type Operator<R> = ${operators.map((operator) => generic(operator, "R")).join(" | ")} | Extension<object, R>;`,
    `export type LogicalPlan = ${operators.map(({ name }) => name).join(" | ")} | Extension<object, LogicalPlan>;`,
  ];
}

function traversals(operators: readonly OperatorDeclaration[]): string[] {
  /** Operators with the same statements share a case. */
  const traversal = (
    doc: string,
    signature: string,
    body: (operator: OperatorDeclaration) => string,
  ): string => {
    const cases = [...groupBy(operators, body)].map(
      ([statements, alike]) => alike.map(({ name }) => `case "${name}":\n`).join("") + statements,
    );
    const operands = ["node", ...(/, (change|inputs):/.exec(signature)?.slice(1) ?? [])].join();
    cases.push(`case "Extension":\nreturn declared.${signature.replace(/<.*/, "")}(${operands});`);
    return `/** ${doc} */\nexport function ${signature} {\nswitch (node.kind) {\n${cases.join("\n")}\n}\n}`;
  };
  const listing = (part: Part) => (operator: OperatorDeclaration) =>
    `return ${listOfFields(fieldsOf(operator), "node", part)};`;
  const records = new Map<string, string>();
  const mapping = (part: Part) => (operator: OperatorDeclaration) =>
    rebuilt(fieldsOf(operator), "node", part, records);
  const functions = [
    traversal("In the order of its fields.", "inputsOf<R>(node: Operator<R>): readonly R[]", listing("Rel")),
    traversal(
      "The same operator over other inputs, which are in the order of `inputsOf`.",
      "withInputs<R>(node: Operator<unknown>, inputs: readonly R[]): Operator<R>",
      (operator) => {
        const fields = fieldsOf(operator);
        const inputs = fields.filter(({ type }) => type.kind === "rel");
        if (inputs.length === 0) return "return node;";
        const values = fields.map((field) => {
          const at = inputs.indexOf(field);
          return `${field.name}: ${at < 0 ? `node.${field.name}` : `inputs[${at}] as R`}`;
        });
        return `return { kind: "${operator.name}", ${values.join()} };`;
      },
    ),
    traversal(
      "Its own, not those of its inputs.",
      "scalarsOf<R>(node: Operator<R>): readonly Scalar[]",
      listing("Scalar"),
    ),
    traversal(
      "The node with its own scalars changed; the same object if none changes.",
      "mapScalars<R>(node: Operator<R>, change: Change<Scalar>): Operator<R>",
      mapping("Scalar"),
    ),
    traversal(
      "The columns that its fields name outside scalars, whether it reads or defines them.",
      "listedColumns<R>(node: Operator<R>): readonly Column[]",
      listing("Column"),
    ),
    traversal(
      "The node with its `listedColumns` changed; the same object if none changes.",
      "mapColumns<R>(node: Operator<R>, change: Change<Column>): Operator<R>",
      mapping("Column"),
    ),
  ];
  const imports = [
    'import { flatMap, listOf } from "../../lists/methods.js";',
    'import { concat, mapShared } from "../../lists/short.js";',
    'import * as declared from "../extension.js";',
    typeImports(new Set(["Column", "Scalar", ...[...records.keys()].map((key) => key.replace(/ .*/, ""))])),
    'import type { Operator } from "./operators.js";',
  ];
  const preamble = "type Change<T> = (part: T) => T;\n\nconst NONE: readonly never[] = [];";
  const names = [...operators.map(({ name }) => name), "Extension"];
  const kinds = [
    `export const KINDS: readonly Operator<never>["kind"][] = ${JSON.stringify(names)};`,
    "/** A kind's place in `KINDS`, which indexes tables of rules and formulas. */\n" +
      'export function kindIndexOf(kind: Operator<never>["kind"]): number {\nswitch (kind) {\n' +
      `${names.map((name, at) => `case "${name}":\nreturn ${at};`).join("\n")}\n}\n}`,
  ];
  return [imports.join("\n"), preamble, ...kinds, ...functions, ...records.values()];
}

function variableFor(type: Type): string {
  return type.kind === "list"
    ? "list"
    : showType(type)
        .replace(/\W/g, "")
        .replace(/^./, (first) => first.toLowerCase());
}

/** Code for the list of the parts in a value. */
function listed(type: Type, value: string, part: Part): string {
  if (type.kind === "record") return listOfFields(type.fields, value, part);
  if (type.kind === "optional")
    return listed({ kind: "list", element: type.value }, `listOf(${value})`, part);
  if (type.kind !== "list") return `[${value}]`;
  const element = variableFor(type.element);
  const inner = listed(type.element, element, part);
  if (inner === `[${element}]`) return value;
  const single = /^\[([\w.]+)\]$/.exec(inner)?.[1];
  return single ? `${value}.map((${element}) => ${single})` : `flatMap(${value}, (${element}) => ${inner})`;
}

function listOfFields(fields: readonly Field[], value: string, part: Part): string {
  const lists = fields
    .filter(({ type }) => holds(type, part))
    .map(({ name, type }) => listed(type, `${value}.${name}`, part));
  const [first = "NONE", ...rest] = lists;
  if (rest.length === 0) return first;
  return lists.every((list) => list.startsWith("["))
    ? `[${lists.map((list) => list.slice(1, -1)).join()}]`
    : lists.reduce((before, list) => `concat(${before}, ${list})`);
}

/** Code for a value with its parts changed. The function for each record that it meets goes into `records`. */
function mapped(type: Type, value: string, part: Part, records: Map<string, string>): string {
  if (!holds(type, part)) return value;
  if (type.kind === "optional") return `${value} && ${mapped(type.value, value, part, records)}`;
  if (type.kind === "list") {
    const element = variableFor(type.element);
    const inner = mapped(type.element, element, part, records);
    const change = inner === `change(${element})` ? "change" : `(${element}) => ${inner}`;
    return `mapShared(${value}, ${change})`;
  }
  if (type.kind !== "record") return `change(${value})`;
  const [record, variable] = [showType(type), variableFor(type)];
  const name = `map${record}${part}s`;
  const body = rebuilt(type.fields, variable, part, records);
  records.set(
    `${record} ${part}`,
    `export function ${name}(${variable}: ${record}, change: Change<${part}>): ${record} ${body}`,
  );
  return `${name}(${value}, change)`;
}

/** Statements that return a node or a record with its parts changed. The spread keeps what only the runtime knows. */
function rebuilt(fields: readonly Field[], value: string, part: Part, records: Map<string, string>): string {
  const changing = fields.filter(({ type }) => holds(type, part));
  if (changing.length === 0) return `return ${value};`;
  const variable = (name: string): string => (name === "arguments" ? "operands" : name);
  const lets = changing.map(
    ({ name, type }) => `const ${variable(name)} = ${mapped(type, `${value}.${name}`, part, records)};`,
  );
  const same = changing.map(({ name }) => `${variable(name)} === ${value}.${name}`).join(" && ");
  const changed = changing.map(({ name }) => (variable(name) === name ? name : `${name}: ${variable(name)}`));
  return `{\n${lets.join("\n")}\nreturn ${same} ? ${value} : { ...${value}, ${changed.join()} };\n}`;
}
