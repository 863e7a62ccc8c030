import { TEMPORARY } from "../../catalog/lookup.js";
import type { Query } from "../../runtime/algebra/operators.js";
import { type Catalog, plainTable, type Table } from "../../runtime/algebra/table.js";
import { CostcError, orNothing } from "../../runtime/errors.js";
import type { BinderOptions } from "../bind/context.js";
import { QueryBinder, type ScriptView } from "../bind/index.js";
import { words } from "../dialect.js";
import { tablesIn } from "../parse/children.js";
import { parse, parserOf } from "../parse/query.js";
import type { Statement } from "../parse/syntax.js";
import { LIMITS, type Piece, Source, type Span } from "../source.js";
import type { System } from "../system.js";
import { writeQuery } from "../write/index.js";
import { slice, textOf } from "./pieces.js";
import { assignmentIn, Settings } from "./settings.js";
import { statementsIn, type Stretch } from "./split.js";
import { type Effect, type Place, readEffect } from "./statements.js";
import { declaredTable, mentions, type Parts, resultTable, Tables, withEarlier } from "./tables.js";
import { Variables } from "./variables.js";

export interface ScriptOptions {
  readonly system: System;
  readonly catalog: Catalog;
  readonly models?: BinderOptions["models"];
  readonly file: string;
  readonly define: ReadonlyMap<string, string>;
  /** Whether plans will be written for the script's own system. */
  readonly staysHome: boolean;
  /** Whether they go back into the script, and so keep its variables. */
  readonly goesBack: boolean;
  /** The rows of a query, for the table that it makes. */
  estimate?(query: Query): number | undefined;
}

/** A statement's query. */
export interface ScriptQuery {
  /** Its text, with its variables filled in. Unless it goes back, it needs no earlier statement. */
  readonly sql: string;
  readonly bound: Query;
  /** The statement in the script, and its text around the query and before the query's SELECT. */
  readonly at: Span;
  readonly around: { readonly before: string; readonly head: string; readonly after: string };
  /** The variables that a plan cannot keep. */
  readonly filled: readonly Piece[];
  readonly settings: Settings;
}

/** A statement that cannot be read. It takes a query's number unless it is known to hold none. */
export interface Mistake {
  readonly error: CostcError;
  readonly isQuery: boolean;
}

/** These hold no query that costc plans. Any other word is a query's, or a mistake. */
const PASSED_ON =
  words(`abort add analyze attach begin checkpoint clear close cluster comment commit deallocate declare desc
  describe detach dfs discard end explain export fetch grant install list listen load lock msck notify optimize pragma prepare
  refresh reindex release reload reset revoke rollback savepoint set show start uncache unlock use vacuum`);
/** These may do anything. */
const OPAQUE = /^(call|do|execute|import|source|\\i\w*|[!.](run|read))\b|^create\b[^]*\binherits\s*\(/i;
const USE = /^use\s+(?:(?:schema|database|namespace)\s+)?(catalog\s+)?([^]+)$/i;

/** Follows a script's statements in order, without running any. */
export class ScriptReader {
  readonly statements: readonly Stretch[];
  /** The stored tables that its statements name. */
  readonly mentioned: Parts[] = [];
  private readonly script: Source;
  private readonly variables: Variables;
  private readonly tables: Tables;
  /** The schema of the last USE. */
  private used: string | undefined;
  /** Whether it is known what the statement at hand changes, even if its query has a mistake. */
  private isFollowed = false;
  private settings = new Settings();
  /** Where each name that costc lost track of was changed. */
  private readonly lost = new Map<string, Span>();

  constructor(
    text: string,
    readonly options: ScriptOptions,
  ) {
    const { system, define, goesBack, catalog } = options;
    const { dialect } = system;
    this.script = new Source(text, options.file);
    if (text.length > LIMITS.characters)
      throw this.script.pastLimit({ start: 0, end: 1 }, "the file has too many characters", "characters");
    this.statements = statementsIn(text, dialect.lexis);
    this.variables = new Variables(this.script, dialect, define, goesBack);
    this.tables = new Tables(
      catalog,
      goesBack ? (view) => this.tableFor(view) : undefined,
      dialect.lexis.foldsNames,
    );
  }

  read(): (ScriptQuery | Mistake)[] {
    const found: (ScriptQuery | Mistake)[] = [];
    for (const statement of this.statements) {
      const text = this.script.text.slice(statement.start, statement.end);
      if (/^begin\s+(?!transaction|work|isolation|read)\w|^create\b[^]*\bbegin\s+atomic\b/i.test(text))
        throw this.script.unsupported(statement, "a block of BEGIN … END");
      const word = /^\w*/.exec(text)?.[0].toLowerCase() ?? "";
      const isCommand =
        (PASSED_ON.has(word) && !/^load\s+data/i.test(text)) ||
        OPAQUE.test(text) ||
        /^[\\!.]|^delete\s+(jar|file)/i.test(text);
      const reads =
        /^(select|with|from|values|)$/.test(word) && !/\b(insert|update|delete|into)\b/i.test(text);
      this.isFollowed = false;
      try {
        const pieces = this.variables.fill(statement, !isCommand || word === "use");
        const query = isCommand ? undefined : this.statement(statement, pieces);
        if (query) found.push(query);
        this.follow(pieces, text);
      } catch (error) {
        if (!(error instanceof CostcError)) throw error;
        if (!reads && !this.isFollowed) this.tables.doubt();
        const isQuery =
          !isCommand && /\b(select|from)\b/i.test(text) && !/^create\b[^(]*\bview\b/i.test(text);
        found.push({ error: this.explained(error), isQuery });
      }
    }
    return found;
  }

  /** An unknown table may be one that an earlier statement has changed. */
  private explained(error: CostcError): CostcError {
    const [, name = ""] = /^unknown table `(?:.*\.)?(.*)`$/.exec(error.message) ?? [];
    const at = this.lost.get(name.toLowerCase());
    if (!at) return error;
    const help = `costc cannot follow what line ${this.script.error(at, "").place?.line} does to it`;
    return new CostcError(error.message, { ...error, help });
  }

  private sourceOf(pieces: readonly Piece[]): Source {
    return new Source(textOf(pieces), this.options.file, { script: this.script.text, pieces });
  }

  /** What a statement does to the session. */
  private follow(pieces: readonly Piece[], written: string): void {
    const { tables } = this;
    const text = textOf(pieces);
    const [assignment, use] = [assignmentIn(text), USE.exec(text)];
    this.settings = assignment ? this.settings.with(assignment, written) : this.settings.after(text);
    if (assignment) {
      const name = this.variables.assign(assignment.key, assignment.value);
      const isNamed = ({ piece }: { piece: Piece }): boolean =>
        piece.variable?.replace(/^\$\{(\w+:)?|\}$/g, "") === name;
      tables.freeze(({ source }) => source?.variables.some(isNamed) ?? false);
    }
    const path = /^(search_path|schema)$/i.test(assignment?.key ?? "") ? assignment?.value : use?.[2];
    const schema = path
      ?.split(",")
      .map((name) => name.trim().replace(/["'`]/g, ""))
      .find((name) => !/\$user|pg_catalog|^$/.test(name));
    const isReset = this.used !== undefined && /^(reset\s+(all|search_path|schema)|discard)\b/i.test(text);
    if (use?.[1] || isReset || OPAQUE.test(text)) tables.doubt();
    else if (schema) tables.use((this.used = schema), !pieces.some(({ variable }) => variable));
    else if (/^(begin|start)\b/i.test(text)) tables.begin();
    else if (/^(rollback|abort)\b/i.test(text)) tables.rollBack();
  }

  private statement(at: Stretch, pieces: readonly Piece[]): ScriptQuery | undefined {
    const { tables } = this;
    const source = this.sourceOf(pieces);
    const effect = readEffect(parserOf(source, this.options.system.dialect));
    this.isFollowed = effect.kind !== "query" || effect.writes.length > 0;
    if (effect.kind === "query") {
      try {
        return effect.query && this.query(at, source, effect.query);
      } finally {
        for (const name of effect.writes) tables.written(name);
      }
    }
    if (effect.kind === "nothing") return undefined;
    if (effect.kind !== "drop") this.lost.set(effect.name.at(-1)?.toLowerCase() ?? "", at);
    if ("like" in effect) return this.create(at, source, effect);
    const item = tables.find(effect.name);
    if (effect.kind === "function") tables.addFunction(effect.name.join(".").toLowerCase());
    else if (effect.kind === "cache") tables.freeze((view) => view === item);
    else tables.drop(effect.name, effect.kind === "reshape");
    if (effect.kind === "rename") {
      const schema = effect.to.length > 1 ? [] : (item?.schema?.split(".") ?? []);
      // Hive moves a table to the current database, and the others leave it in its own.
      const isClear =
        effect.name.length === 1 ||
        effect.to.length > 1 ||
        !this.options.system.dialect.features.has("hiveClauses");
      tables.put([...schema, ...effect.to], isClear ? item : undefined);
    }
    return undefined;
  }

  private create(
    at: Stretch,
    source: Source,
    effect: Extract<Effect, { like: unknown }>,
  ): ScriptQuery | undefined {
    const { tables } = this;
    const { kind, query, columns, like, optional } = effect;
    const name = tables.whole(effect.name, effect.temporary);
    const exists = optional && tables.find(effect.name) !== undefined;
    if (kind !== "table") {
      if (exists) return undefined;
      const own = query && this.sourceOf(slice(source.origin.pieces, query.whole));
      const { defaultSchema } = this.options.goesBack ? {} : tables.catalog;
      const view = own && { name: "", definition: own.text, source: own, columns, defaultSchema };
      // A view that exists already may have another definition, and one may hide the table that it reads.
      const isOpaque = kind !== "view" || optional || mentions(own?.text ?? "", name);
      tables.put(name, view && isOpaque && this.options.goesBack ? this.tableFor(view) : view);
      if (own) this.noted(parse(own, this.options.system.dialect));
      return undefined;
    }
    let table: Table | undefined;
    try {
      const found = query && this.query(at, source, query);
      const model = like && tables.find(like);
      if (found)
        table = resultTable(found.bound, columns, effect.partitions, this.options.estimate?.(found.bound));
      else if (model && "rows" in model) table = plainTable("like", model.columns);
      else if (columns.length > 0) table = orNothing(() => declaredTable(source.text));
      return found;
    } finally {
      // Where the statement does not show its columns, the last run's table is the best guess.
      const earlier = name[0] === TEMPORARY ? undefined : new Tables(this.options.catalog).find(name);
      const stored = earlier && "rows" in earlier ? earlier : undefined;
      if (!exists) tables.put(name, table ? withEarlier(table, stored) : query ? undefined : stored);
    }
  }

  private tableFor(view: ScriptView): Table | undefined {
    return orNothing(() => {
      const { bound } = this.bind(view.source ?? new Source(view.definition, `<view ${view.name}>`));
      const table = resultTable(bound, view.columns ?? [], [], this.options.estimate?.(bound));
      return table && { ...table, volatile: true };
    });
  }

  private noted(syntax: Statement): Statement {
    const whole = (name: Parts): Parts =>
      this.used && name.length === 1 ? [...this.used.split("."), ...name] : name;
    for (const { cte, parts } of tablesIn(syntax))
      if (!cte) this.mentioned.push(whole(parts.map(({ key }) => key)));
    return syntax;
  }

  private bind(source: Source): { binder: QueryBinder; bound: Query } {
    const { system, staysHome, goesBack, models } = this.options;
    const options = { models, staysHome, qualifies: this.used !== undefined && !goesBack };
    const binder = new QueryBinder(source, this.tables.catalog, system.dialect, options);
    return { binder, bound: binder.bind(this.noted(binder.parse())) };
  }

  private query(at: Span, statement: Source, { parts, whole, head, namesMatter }: Place): ScriptQuery {
    const setting = this.settings.foreignTo(this.options.system.dialect);
    if (setting) throw statement.unsupported(whole, `a query under the setting \`${setting}\``);
    const source = this.sourceOf(parts.flatMap((part) => slice(statement.origin.pieces, part)));
    const { binder, bound } = this.bind(source);
    const unnamed = bound.output.find(({ name }) => binder.unnamed.has(name));
    if (namesMatter && unnamed && this.options.goesBack)
      throw statement.error(
        whole,
        `the engine makes up a name for \`${unnamed.name}\`, which a plan would change`,
        "give it an alias",
      );
    const around = {
      before: statement.keep({ start: 0, end: whole.start }),
      head: head ? statement.keep(head) : "",
      after: statement.keep({ start: whole.end, end: statement.text.length }),
    };
    const sources = [statement, source, ...binder.inlined];
    const variables = new Set(sources.flatMap((each) => each.variables.map(({ piece }) => piece)));
    const filled = [...variables].filter((piece) => !sources.some(({ kept }) => kept.has(piece)));
    const standsAlone = this.options.goesBack || (binder.inlined.size === 0 && this.used === undefined);
    const sql = standsAlone ? source.text : writeQuery(bound, this.options.system, undefined);
    return { sql, bound, at, around, filled, settings: this.settings };
  }
}
