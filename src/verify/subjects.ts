import { placeOf } from "../compiler/diagnostics.js";
import type {
  Model,
  OperatorDeclaration,
  PhysicalDeclaration,
  RuleDeclaration,
} from "../compiler/ir/declarations.js";
import type { Pattern } from "../compiler/ir/expressions.js";
import { orNothing, type Place } from "../runtime/errors.js";
import type { Query } from "../runtime/algebra/operators.js";
import type { RewriteOptions } from "../runtime/optimizer/choose-rules.js";
import type { ParamValue, Planner, Variant } from "../runtime/planner.js";
import { operatorsOf } from "../sql/columns.js";
import { type Hints, hintsIn } from "./generate/hints.js";

/** Something to verify: it says, of any query, which others give the same rows. */
export interface Subject {
  readonly name: string;
  readonly kind: "rewrite" | "explore" | "physical" | "operator" | "fact";
  readonly place: Place | undefined;
  readonly pattern: Pattern | undefined;
  readonly hints: Hints;
  /** Whether it comes with costc. */
  readonly shipped: boolean;
  /** Settings of the params that it reads, other than their defaults. */
  readonly variants: readonly Variant[];
  claims(query: Query, variant: Variant | undefined): readonly Claim[];
}

export interface Claim {
  /** It should give the same rows as the query, or as `before` if there is one. */
  readonly after: Query;
  readonly before?: Query;
  /** What is wrong if the rows differ, where that is more than "it changes the rows". */
  readonly statement?: string;
}

/** Every rule that the planner has. An enforcer only sorts or moves rows, so there is nothing to compare. */
export function rulesOf(model: Model, planner: Planner): readonly Subject[] {
  const declarations = new Map<string, RuleDeclaration | PhysicalDeclaration>();
  const all = model.modules.flatMap((module) => module.declarations);
  for (const declaration of all) {
    const { kind } = declaration;
    if (kind !== "rewrite" && kind !== "explore" && kind !== "physical") continue;
    if (!model.removed.has(declaration.overrides ?? declaration))
      declarations.set(`${kind} ${declaration.name}`, declaration);
  }
  return planner.model.rules.flatMap(({ name, kind, place }): Subject[] => {
    const declaration = declarations.get(`${kind} ${name}`);
    if (!declaration) return [];
    const hints = hintsIn([
      declaration.clauses,
      "to" in declaration ? declaration.to : declaration.repeat?.clauses,
    ]);
    const inPattern = hintsIn([declaration.pattern]);
    return [
      {
        name,
        kind: declaration.kind,
        place,
        pattern: declaration.pattern,
        shipped: declaration.module.standard,
        hints: {
          ...hints,
          operators: hints.readsWanted ? [...hints.operators, declaration.pattern] : hints.operators,
          numbers: [...hints.numbers, ...inPattern.numbers],
          strings: [...hints.strings, ...inPattern.strings],
        },
        variants: variantsOf(planner, hints.params),
        claims: (query, variant) => planner.fire(name, query, variant).map((after) => ({ after })),
      },
    ];
  });
}

export function operatorsIn(model: Model): OperatorDeclaration[] {
  return model.modules.flatMap(({ declarations }) => declarations.filter((each) => each.kind === "operator"));
}

export function anyUseOf(operator: OperatorDeclaration): Pattern {
  return { kind: "operator", operator, fields: [], type: { kind: "rel", operator }, span: operator.span };
}

/** Each operator that has both a meaning and SQL of its own for DuckDB. */
export function ownSqlOf(model: Model, planner: Planner): readonly Subject[] {
  const withNoRules: RewriteOptions = { rewrites: [] };
  const hasSql = (name: string): boolean =>
    planner.model.operators.some((each) => each.name === name && each.sql?.duckdb);
  return operatorsIn(model)
    .filter(({ name, means }) => means && hasSql(name))
    .map((operator) => ({
      name: operator.name,
      kind: "operator",
      place: placeOf({ path: operator.module.path, source: operator.module.text, span: operator.nameSpan }),
      pattern: anyUseOf(operator),
      hints: hintsIn([operator.means]),
      shipped: operator.module.standard,
      variants: [],
      claims: (query) =>
        operatorsOf(query.root).some(
          (node) => node.kind === "Extension" && node.operator.name === operator.name,
        )
          ? [
              {
                after: planner.rewrite(query, withNoRules),
                statement: "its SQL does not give the rows that it means",
              },
            ]
          : [],
    }));
}

/** A rule may be off by default, or wait for inputs larger than any here: so try its params at small values too. */
function variantsOf(planner: Planner, names: readonly string[]): readonly Variant[] {
  const accepts = (variant: Variant): unknown => orNothing(() => planner.params(variant));
  const choices = planner.model.params
    .filter(({ name }) => names.includes(name))
    .map(({ name, type }) => {
      const values: readonly ParamValue[] =
        type.kind === "enum" ? type.members : type.kind === "bool" ? [true, false] : [1, 2];
      return values.map((value) => ({ [name]: value })).filter((settings) => accepts({ settings }));
    });
  const together = [0, 1].map(
    (i) => Object.assign({}, ...choices.map((values) => values[i])) as Variant["settings"],
  );
  return [...choices.flat(), ...(choices.length > 1 ? together : [])]
    .map((settings) => ({ settings }))
    .filter(accepts);
}
