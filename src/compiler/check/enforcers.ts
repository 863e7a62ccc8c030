import type { EnforcerDeclaration } from "../ir/declarations.js";
import type { Local } from "../ir/expressions.js";
import { nameOfProperty } from "../ir/tree.js";
import type { Type } from "../ir/types.js";
import type { Context, Draft } from "./context.js";
import {
  clausesOf,
  findOverridden,
  type Header,
  named,
  noteAt,
  type Pending,
  type Syntax,
} from "./declaring.js";
import { openScope } from "./expressions.js";
import { checkOwnClause } from "./physical-clauses.js";
import { checkProperty, typeOfProperty } from "./properties.js";
import { checkClause } from "./rules.js";
import { REL } from "./types.js";

export function declareEnforcer(context: Context, node: Syntax<"enforcer">, header: Header): Pending {
  const overrides = findOverridden(context, node, "enforcer");
  const property = node.qualifier && checkProperty(context, node.qualifier);
  const local = (name: string, type: Type): Local => ({ name, type, span: node.name.span });
  const [self, input, wanted] = [
    local("self", REL),
    local("input", REL),
    local("wanted", typeOfProperty(context, property)),
  ];
  const scope = openScope(context, {
    readsWanted: wanted,
    base: node.isOverride ? "an enforcer is replaced whole" : undefined,
  });
  for (const each of [self, input, wanted]) scope.add(each);
  const declaration: Draft<EnforcerDeclaration> = {
    kind: "enforcer",
    ...named(header, node.name),
    overrides,
    property: property ?? "order",
    self,
    input,
    wanted,
    visible: [],
    clauses: [],
    properties: [],
    hints: [],
  };
  if (overrides && property && overrides.property !== property) {
    context.error(node.name.span, `an override keeps its property: ${nameOfProperty(overrides.property)}`, {
      notes: [noteAt(overrides, "it is declared")],
    });
  }
  const define = (): void => {
    const kinds = ["let", "when", "for", "require", "provide", "keep", "hint"] as const;
    declaration.clauses = clausesOf(context, node.body, "an enforcer", kinds).flatMap((clause) => {
      const common = checkClause(scope, clause);
      if (!common && property) checkOwnClause(scope, declaration, clause);
      return common ?? [];
    });
    declaration.visible = scope.all();
    if (context.damaged) context.excused.add(node.name.text);
  };
  return { declaration, define };
}
