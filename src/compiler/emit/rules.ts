import type { RuleDeclaration } from "../ir/declarations.js";
import { expressionOfClause } from "../ir/tree.js";
import { prepare, emit, returning } from "./expressions.js";
import type { OutputFile, Statement } from "./file.js";
import { RuleBody } from "./matching.js";
import { inputKindsOf, joinKindsOf, rootsOf } from "./outline.js";
import { Frame } from "./scope.js";
import { constants, exportedClass, type Method, method, MODEL } from "./structures.js";
import { quote } from "./text.js";

export function isScalarRule(rule: RuleDeclaration): boolean {
  return rule.self.type.kind !== "rel";
}

/** A `rewrite` or an `explore`, as a class. */
export function ruleClass(rule: RuleDeclaration, file: OutputFile): Statement {
  const role = rule.kind === "explore" ? "ExploreRule" : isScalarRule(rule) ? "ScalarRule" : "RewriteRule";
  return exportedClass(file.names.exported(rule), file.docs(rule), {
    implements: [`rt.${role}<Context>`],
    properties: constants({
      name: quote(rule.name),
      place: file.place(rule.module, rule.nameSpan),
      roots: JSON.stringify(rootsOf(rule.pattern)),
      joinKinds: JSON.stringify(joinKindsOf(rule)),
      ...(rule.kind === "rewrite" && {
        over: JSON.stringify(inputKindsOf(rule)),
        phase: quote(rule.phase),
      }),
    }),
    methods: [applyMethod(rule, file)],
  });
}

function applyMethod(rule: RuleDeclaration, file: OutputFile): Method {
  const { clauses, to } = rule;
  const tests = clauses.filter(({ kind }) => kind !== "let").map(expressionOfClause);
  const scope = new Frame(
    file,
    [...tests, to],
    clauses.filter((clause) => clause.kind === "let"),
  ).scope("self", "node", "memo");
  const explores = rule.kind === "explore";
  const body = explores
    ? new RuleBody(scope, { giveUp: "return;", nodesOf: (rel, kind) => `memo.nodesOf(${rel}, ${kind})` })
    : new RuleBody(scope, { giveUp: "return undefined;" });
  body.matchRoot(rule.self, rule.pattern);
  body.clauses(clauses);
  if (explores) {
    body.add(...prepare(to, scope), `memo.add(${emit(to, scope)});`);
    return method(
      "apply",
      [MODEL, ["self", "rt.Rel"], ["node", "rt.Node"], ["memo", "rt.Exploration"]],
      "void",
      body.finish(),
    );
  }
  body.add(...returning(to, scope));
  const statements = body.finish("return undefined;");
  return isScalarRule(rule)
    ? method("apply", [MODEL, ["self", "rt.Scalar"]], "rt.Scalar | undefined", statements)
    : method("apply", [MODEL, ["self", "rt.Rel"], ["node", "rt.Node"]], "rt.Rel | undefined", statements);
}
