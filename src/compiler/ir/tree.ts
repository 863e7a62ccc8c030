import type {
  Clause,
  Declaration,
  EnforcerDeclaration,
  PhysicalDeclaration,
  Property,
} from "./declarations.js";
import type { Expression, Local, Pattern } from "./expressions.js";

/** The expressions directly inside one, in source order. */
export function childrenOf(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case "number":
    case "string":
    case "bool":
    case "none":
    case "local":
    case "param":
    case "enum":
    case "inputCost":
    case "wanted":
    case "error":
      return [];
    case "list":
      return expression.elements;
    case "record":
    case "variant":
    case "operator":
      return expression.fields.map(({ value }) => value);
    case "with":
      return [expression.target, ...expression.fields.map(({ value }) => value)];
    case "field":
    case "statistic":
      return [expression.target];
    case "chain":
      return [expression.target, expression.body];
    case "member":
    case "metadata":
      return present(expression.target, ...expression.arguments);
    case "listMethod":
      return present(expression.target, expression.argument);
    case "lambda":
      return [expression.body];
    case "math":
    case "call":
    case "base":
      return expression.arguments;
    case "unary":
      return [expression.operand];
    case "binary":
      return [expression.left, expression.right];
    case "if":
      return [expression.condition, expression.whenTrue, expression.whenFalse];
    case "case":
      return [expression.subject, ...expression.arms.flatMap(({ guard, body }) => present(guard, body))];
    case "is":
      return [expression.subject];
  }
}

/** These expressions and all within them, each before its children. */
export function descendantsOf(roots: readonly Expression[]): Expression[] {
  const found: Expression[] = [];
  const visit = (expression: Expression): void => {
    found.push(expression);
    childrenOf(expression).forEach(visit);
  };
  roots.forEach(visit);
  return found;
}

/** The outermost expressions of a declaration. */
export function expressionsOf(declaration: Declaration): readonly Expression[] {
  const values = (items: readonly { readonly value: Expression }[]): Expression[] =>
    items.map(({ value }) => value);
  switch (declaration.kind) {
    case "enum":
    case "alias":
    case "component":
    case "reorder":
      return [];
    case "param":
      return present(declaration.value, declaration.range?.low, declaration.range?.high);
    case "property":
      return present(declaration.byDefault, declaration.satisfies?.value);
    case "weighting":
      return values(declaration.settings);
    case "operator":
      return [...present(declaration.means), ...values(declaration.facts)];
    case "function":
      return declaration.body.kind === "extern"
        ? []
        : [...values(declaration.body.lets), declaration.body.value];
    case "metadata":
      return present(declaration.atLeast, declaration.fallback);
    case "derive":
      return [...values(declaration.lets), ...values(declaration.assignments)];
    case "cost":
      return [
        ...values(declaration.lets),
        ...values(declaration.assignments),
        ...values(declaration.least?.assignments ?? []),
        ...present(declaration.inputs, declaration.least?.inputs),
      ];
    case "objective":
      return declaration.form.kind === "prefer"
        ? [declaration.form.value]
        : [...declaration.form.terms, ...present(declaration.form.tolerance)];
    case "rewrite":
    case "explore":
    case "physical":
    case "enforcer": {
      const clauses = declaration.clauses.map(expressionOfClause);
      if ("to" in declaration) return [...clauses, declaration.to];
      const repeat = declaration.kind === "physical" ? declaration.repeat : undefined;
      return [
        ...(repeat ? [...repeat.clauses.map(expressionOfClause), ...values(repeat.lists)] : []),
        ...clauses,
        ...declaration.properties.flatMap((clause) => (clause.kind === "keep" ? [] : [clause.value])),
      ];
    }
  }
}

export function expressionOfClause(clause: Clause): Expression {
  return clause.kind === "let" ? clause.value : clause.kind === "when" ? clause.condition : clause.source;
}

export function inputsOf(rule: PhysicalDeclaration | EnforcerDeclaration): readonly Local[] {
  return rule.kind === "physical" ? rule.inputs : [rule.input];
}

/** The names that a pattern gives the fields of the operator at its root, each with its field. */
export function fieldNamesOf(pattern: Pattern): Map<Local, string> {
  const root = unbound(pattern);
  const fields = root.kind === "operator" ? root.fields : [];
  return new Map(
    fields.flatMap(({ name, pattern: own }) => (own.kind === "bind" ? [[own.local, name]] : [])),
  );
}

/** Its inputs are exactly the two sides of a join. */
export function isBinaryJoin({ pattern, inputs, repeat }: PhysicalDeclaration): boolean {
  const root = unbound(pattern);
  if (repeat || root.kind !== "operator" || root.operator.isDeclared || root.operator.name !== "Join")
    return false;
  const fields = fieldNamesOf(pattern);
  return inputs.map((input) => fields.get(input)).join() === "left,right";
}

export function nameOfProperty(property: Property): string {
  return typeof property === "string" ? property : property.name;
}

export function subpatternsOf(pattern: Pattern): readonly Pattern[] {
  switch (pattern.kind) {
    case "any":
    case "constant":
      return [];
    case "bind":
      return present(pattern.pattern);
    case "or":
      return pattern.alternatives;
    case "list":
      return pattern.elements;
    case "variant":
    case "operator":
      return pattern.fields.map((field) => field.pattern);
  }
}

/** The names that a pattern binds, each once. */
export function localsOf(pattern: Pattern): Local[] {
  return [
    ...new Set([
      ...(pattern.kind === "bind" ? [pattern.local] : []),
      ...subpatternsOf(pattern).flatMap(localsOf),
    ]),
  ];
}

/** A pattern without the names bound to the whole of it. */
export function unbound(pattern: Pattern): Pattern {
  return pattern.kind === "bind" && pattern.pattern ? unbound(pattern.pattern) : pattern;
}

function present<Item>(...items: (Item | undefined)[]): Item[] {
  return items.filter((item) => item !== undefined);
}

/** An assignment that reads the inputs' costs gives the whole plan's component, and not the operator's own. */
export function isWhole({ value }: { readonly value: Expression }): boolean {
  return descendantsOf([value]).some(({ kind }) => kind === "inputCost");
}
