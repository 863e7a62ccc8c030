import type * as syntax from "../../../grammar/syntax.js";
import { isScanHint, POSTGRES_HINTS } from "../../runtime/algebra/hints.js";
import type { EnforcerDeclaration, PhysicalDeclaration, PropertyClause } from "../ir/declarations.js";
import type { Local } from "../ir/expressions.js";
import { inputsOf, localsOf, nameOfProperty } from "../ir/tree.js";
import type { Draft } from "./context.js";
import { expectType } from "./expect.js";
import { checkProperty, typeOfProperty } from "./properties.js";
import type { Scope } from "./scope.js";
import { localSymbol, word } from "./symbols.js";

const HINT_TARGETS = ["spark", "hive", "postgres"].map((target) =>
  word(target, `hint ${target}`, `A hint in the SQL that is written for \`--target ${target}\`.`),
);

const POSTGRES_NAMES = [...POSTGRES_HINTS].map(([name, { node }]) => word(name, name, `Asks for a ${node}.`));

/** A clause that only a physical or an enforcer has. */
export function checkOwnClause(
  scope: Scope,
  physical: Draft<PhysicalDeclaration> | Draft<EnforcerDeclaration>,
  clause: syntax.Clause,
): void {
  const { context } = scope;
  const input = (name: syntax.Name, among = inputsOf(physical), what = "an input of"): Local | undefined => {
    const local = scope.find(name.text);
    if (local) context.refer(name, localSymbol(local));
    if (local && among.includes(local)) return local;
    if (context.isExcused(physical.name)) return undefined;
    const unnamed = among.some((each) => each.name === name.text) && !local;
    const help = unnamed ? `name it in the pattern` : undefined;
    context.unknown(
      name,
      `\`${name.text}\` is not ${what} ${physical.name}`,
      () => among.filter((each) => scope.find(each.name) === each).map(localSymbol),
      help,
    );
    return undefined;
  };
  const add = (added: PropertyClause): void => {
    const property = nameOfProperty(added.property);
    if (physical.kind === "enforcer" && added.property === physical.property && added.kind !== "require") {
      context.error(
        "property" in clause ? clause.property.span : clause.span,
        `an enforcer for ${property} supplies it, and can ${added.kind} only other properties`,
      );
      return;
    }
    const clash = physical.properties.find(
      (other) => other.property === added.property && excludes(other, added),
    );
    if (!clash) physical.properties = [...physical.properties, added];
    else if (clash.kind === added.kind)
      context.error(clause.span, `this repeats an earlier \`${clash.kind}\` of ${property}`);
    else {
      context.error(
        clause.span,
        `\`${added.kind}\` and \`${clash.kind}\` of ${property} exclude each other`,
        {
          help: `\`keep\` already asks the input for whatever ${property} is wanted, and provides it`,
        },
      );
    }
  };
  switch (clause.kind) {
    case "require":
    case "provide": {
      const of = clause.kind === "require" ? input(clause.input) : undefined;
      const property = checkProperty(context, clause.property);
      const value = expectType(
        scope,
        clause.value,
        typeOfProperty(context, property),
        `the ${clause.property.text}`,
      );
      if (property && clause.kind === "provide") add({ kind: "provide", property, value });
      if (property && of && clause.kind === "require")
        add({ kind: "require", existing: clause.existing, input: of, property, value });
      break;
    }
    case "keep": {
      const [property, from] = [checkProperty(context, clause.property), input(clause.input)];
      if (from?.type.kind === "list") {
        const help = `write \`require ${from.name}.${clause.property.text} = wanted.${clause.property.text}\`, and \`provide\` it`;
        context.error(clause.input.span, "a property is kept from one input, but this is a list", { help });
      } else if (property && from) add({ kind: "keep", existing: clause.existing, property, input: from });
      break;
    }
    case "build":
      if (physical.kind === "enforcer") break;
      if (physical.build) context.error(clause.span, `${physical.name} has a second \`build\``);
      physical.build = input(clause.input);
      break;
    case "hint": {
      const target = context.choose(clause.target, "an engine that takes hints", HINT_TARGETS);
      const name =
        target === "postgres"
          ? context.choose(clause.name, "a hint of PostgreSQL", POSTGRES_NAMES)
          : clause.name.text;
      const inputs = inputsOf(physical);
      const named =
        physical.kind === "enforcer" || physical.repeat
          ? []
          : localsOf(physical.pattern).filter(({ type }) => type.kind === "rel");
      const on =
        name && isScanHint({ target: target ?? "", name })
          ? input(
              clause.input,
              [physical.self, ...named].filter((local) => !inputs.includes(local)),
              "a scan in the pattern of",
            )
          : input(clause.input, [...new Set([...named, ...inputs])], "a relation in the pattern of");
      if (target && name && on) physical.hints = [...physical.hints, { target, name, input: on }];
      break;
    }
    default:
  }
}

/** Of two clauses about one property. */
function excludes(a: PropertyClause, b: PropertyClause): boolean {
  if (a.kind !== "require" && b.kind !== "require") return true;
  return a.kind !== "provide" && b.kind !== "provide" && a.input === b.input;
}
