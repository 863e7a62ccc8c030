import { borrowsEstimates, isOptional } from "../check/logicals.js";
import { showType } from "../check/types.js";
import type { Module, OperatorDeclaration, Span } from "../ir/declarations.js";
import type { Pattern } from "../ir/expressions.js";
import { subpatternsOf, unbound } from "../ir/tree.js";
import { listed } from "../../runtime/suggest.js";
import type { Composition } from "./composition.js";

export function standardOperators(model: Composition): OperatorDeclaration[] {
  return model.all("operator").filter(({ isDeclared }) => !isDeclared);
}

/** What a planner cannot do without. */
export function checkComplete(model: Composition, entry: Module): void {
  const top: Span = { start: 0, end: 0 };
  const priced = new Set(model.all("cost").map(({ target }) => target));
  for (const each of model.originals("physical", "enforcer")) {
    if (priced.has(each) || model.isExcused(each.name)) continue;
    const component = model.all("component")[0]?.name ?? "cpu";
    model.error(each, `the ${each.kind} \`${each.name}\` has no cost`, {
      help: `add \`cost ${each.name} { ${component} = … }\``,
    });
  }
  if (model.all("objective").length === 0 && !model.isExcused("minimize") && !model.isExcused("prefer")) {
    const help = 'add `minimize …`, or import a model such as "std/models/hive"';
    model.report("error", entry, top, "this is not a whole model: it has no `minimize` or `prefer`", {
      help,
    });
    return;
  }
  const rows = model.originals("metadata").findLast(({ name }) => name === "rows");
  if (!rows && !model.isExcused("rows")) {
    model.report("error", entry, top, "a model must estimate row counts", {
      help: "add `metadata rows: Number`, and derive it",
    });
  }
  for (const each of model.originals("metadata")) {
    const wanted = each.name === "rows" ? "Number" : each.name === "bytes" ? "Bytes" : undefined;
    if (
      wanted &&
      each.type.kind !== "error" &&
      (each.parameters.length > 0 || showType(each.type) !== wanted)
    ) {
      model.error(
        each,
        `plans show \`${each.name}\`, so it must be declared as \`metadata ${each.name}: ${wanted}\``,
      );
    }
  }
  checkImplemented(model, entry);
  checkDeclaredImplemented(model);
  checkAnswered(model);
}

function checkImplemented(model: Composition, entry: Module): void {
  const roots = model.originals("physical").map((physical) => unbound(model.latest(physical).pattern));
  if (roots.some(({ kind }) => kind !== "operator") || model.isExcused("physical")) return;
  const implemented = new Set(roots.map((root) => root.kind === "operator" && root.operator));
  const missing = standardOperators(model).filter(
    (operator) => !implemented.has(operator) && !isOptional(operator),
  );
  const [first] = missing;
  if (!first) return;
  const gone = [...model.removed]
    .filter((each) => each.kind === "physical")
    .find(({ self }) => self.type.kind === "rel" && self.type.operator === first);
  const disable = gone && model.contexts.find(({ disabled }) => disabled.has(gone));
  const span = disable?.references.findLast(({ symbol }) => symbol === gone)?.span ?? { start: 0, end: 0 };
  model.report(
    "error",
    disable?.module ?? entry,
    span,
    `no physical implements ${listed(missing.map(({ name }) => name))}`,
    {
      help: `a query may use any standard operator: add \`physical … { match ${first.name}() }\` and its cost, or \`disable logical ${first.name}\``,
    },
  );
}

/** Only a physical puts a declared operator into a plan. Without one, its meaning or a rule must take its place. */
function checkDeclaredImplemented(model: Composition): void {
  if (model.isExcused("physical")) return;
  const operatorsIn = (pattern: Pattern): OperatorDeclaration[] => [
    ...(pattern.kind === "operator" ? [pattern.operator] : []),
    ...subpatternsOf(pattern).flatMap(operatorsIn),
  ];
  const matched = (...kinds: ("physical" | "rewrite" | "explore")[]): Set<OperatorDeclaration> =>
    new Set(model.originals(...kinds).flatMap((rule) => operatorsIn(model.latest(rule).pattern)));
  const own = model.all("operator").filter(({ isDeclared, name }) => isDeclared && !model.isExcused(name));
  if (own.length === 0) return;
  const [implemented, replaced] = [matched("physical"), matched("rewrite", "explore")];
  for (const operator of own.filter((each) => !implemented.has(each))) {
    const { name, module, nameSpan } = operator;
    const help = `add \`physical … { match ${name} }\` and its cost`;
    if (!operator.means && !replaced.has(operator))
      model.error(operator, `no physical implements \`${name}\`, and it has no \`means\``, { help });
    else if (operator.sql.size > 0)
      model.report(
        "warning",
        module,
        nameSpan,
        `no physical implements \`${name}\`, so no plan is written with its SQL`,
        { help },
      );
  }
}

function checkAnswered(model: Composition): void {
  const derives = model.all("derive");
  for (const metadata of model.originals("metadata")) {
    if (model.latest(metadata).fallback || model.isExcused(metadata.name)) continue;
    const answered = new Set(
      derives
        .filter(({ assignments }) => assignments.some((each) => each.metadata === metadata))
        .map(({ operator }) => operator),
    );
    const lacking = model
      .all("operator")
      .filter(
        (each) =>
          !answered.has(each) && !each.means && !borrowsEstimates(each) && !model.isExcused(each.name),
      );
    for (const leaf of lacking.filter(({ isDeclared }) => isDeclared)) {
      const parameters = metadata.parameters.map(({ name }) => name).join(", ");
      model.error(
        leaf,
        `\`${leaf.name}\` has no \`means\` and no input from which to take \`${metadata.name}\``,
        {
          help: `add \`${metadata.name}${parameters && `(${parameters})`} = …\` to \`derive ${leaf.name}\``,
        },
      );
    }
    const missing = lacking.filter(({ isDeclared }) => !isDeclared);
    if (missing.length === 0) continue;
    model.error(
      model.latest(metadata),
      `\`${metadata.name}\` is not derived for ${listed(missing.map(({ name }) => name))}`,
      {
        help: "derive it for each, or give it a default with `= …`",
      },
    );
  }
}
