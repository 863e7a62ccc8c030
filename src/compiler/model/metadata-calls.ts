import type * as ir from "../ir/declarations.js";
import type { Expression, Let, Local } from "../ir/expressions.js";
import { usesOf } from "../ir/uses.js";
import { type Body, type Call, callOf, type Routine } from "./calls.js";
import { standardOperators } from "./completeness.js";
import type { Composition } from "./composition.js";
import { groupBy } from "./graph.js";
import { Origins } from "./origins.js";

/** What each formula reads of its own node, or of one that it builds, directly or through functions. */
export class MetadataCalls {
  private readonly calls: Call[] = [];
  private readonly routines = new Map<string, Routine>();
  private readonly work: (() => void)[] = [];
  private readonly derives: Map<ir.OperatorDeclaration, ir.DeriveDeclaration[]>;
  private readonly ids: Map<ir.Declaration, number>;

  constructor(
    private readonly model: Composition,
    private readonly bodies: ReadonlyMap<ir.FunctionDeclaration, readonly Body[]>,
  ) {
    this.derives = groupBy(model.all("derive"), ({ operator }) => operator);
    this.ids = new Map(model.declarations.map((each, index) => [each, index]));
  }

  all(): Call[] {
    const [standard, metadata] = [standardOperators(this.model), this.model.originals("metadata")];
    for (const operator of standard) for (const each of metadata) this.formula(operator, each);
    for (const { operator, assignments } of this.model.all("derive"))
      for (const each of assignments) this.formula(operator, each.metadata);
    for (const step of this.work) step();
    return this.calls;
  }

  private formula(operator: ir.OperatorDeclaration, metadata: ir.MetadataDeclaration): Routine {
    return this.routine([operator, metadata], -1, `\`${metadata.name}\` of ${operator.name}`, (from) => {
      const versions = (this.derives.get(operator) ?? []).flatMap((derive) =>
        derive.assignments.filter((each) => each.metadata === metadata).map((each) => ({ derive, ...each })),
      );
      for (const { derive, parameters, value } of versions.toReversed()) {
        const { module, self, lets, fields } = derive;
        const parts = reachedFrom(value, lets);
        const origins = new Origins([self, ...parameters], lets, [value], { of: self, fields });
        this.scan(from, operator, self, { module, parameters, parts, origins });
        if (!parts.some(({ kind }) => kind === "base")) return;
      }
      for (const { module, self, parameters, fallback } of this.model.live(metadata)) {
        const roots = fallback ? [fallback] : [];
        this.scan(from, operator, self, {
          module,
          parameters,
          parts: fallback ? usesOf(fallback).parts : [],
          origins: new Origins([self, ...parameters], [], roots),
        });
      }
    });
  }

  /** A function, one of whose parameters is a node of this operator. */
  private helper(operator: ir.OperatorDeclaration, callee: ir.FunctionDeclaration, index: number): Routine {
    return this.routine([operator, callee], index, callee.name, (from) => {
      for (const body of this.bodies.get(callee) ?? [])
        this.scan(from, operator, body.parameters[index], body);
    });
  }

  private routine(
    parts: readonly ir.Declaration[],
    index: number,
    name: string,
    scan: (routine: Routine) => void,
  ): Routine {
    const key = [...parts.map((part) => this.ids.get(part)), index].join();
    const known = this.routines.get(key);
    if (known) return known;
    const routine = { name, isMetadata: index < 0 };
    this.routines.set(key, routine);
    this.work.push(() => scan(routine));
    return routine;
  }

  private scan(from: Routine, operator: ir.OperatorDeclaration, self: Local | undefined, body: Body): void {
    /** The operators of the nodes in a relation that are no smaller than this one: itself, and those built here. */
    const operatorsIn = (whole: Expression): Set<ir.OperatorDeclaration> => {
      const found = new Set<ir.OperatorDeclaration>();
      const values = new Set([whole]);
      for (const value of values) {
        if (value.type.kind !== "rel") continue;
        const origin = body.origins.of(value);
        if (origin && origin.depth > 0) continue;
        if (origin && origin.of === self) found.add(operator);
        if (value.kind === "operator") found.add(value.operator);
        if (value.kind === "with" && value.target.type.kind === "rel")
          found.add(value.target.type.operator ?? operator);
        const bound = value.kind === "local" && body.origins.definitionOf(value.local);
        if (bound) values.add(bound);
        else if ("fields" in value) for (const field of value.fields) values.add(field.value);
        else if (value.kind === "if") values.add(value.whenTrue).add(value.whenFalse);
        else if (value.kind === "case") for (const arm of value.arms) values.add(arm.body);
      }
      return found;
    };
    for (const part of body.parts) {
      if (part.kind === "metadata") {
        for (const at of operatorsIn(part.target))
          this.calls.push(callOf(from, this.formula(at, part.metadata), body, part));
      } else if (part.kind === "call") {
        part.arguments.forEach((argument, index) => {
          for (const at of operatorsIn(argument))
            this.calls.push(callOf(from, this.helper(at, part.callee, index), body, part));
        });
      }
    }
  }
}

/** What a value names, and the `let`s that it reads: they are lazy. */
function reachedFrom(value: Expression, lets: readonly Let[]): Expression[] {
  const values = new Map(lets.map((each) => [each.local, each.value]));
  const reached = new Set([value]);
  for (const formula of reached)
    for (const local of usesOf(formula).locals) reached.add(values.get(local) ?? value);
  return [...reached].flatMap((formula) => usesOf(formula).parts);
}
