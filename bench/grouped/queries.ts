import { Random } from "../../src/verify/random.js";

interface Table {
  /** The columns that hold a user's or a post's id. `Id` is the table's key. */
  readonly ids: Readonly<Record<string, "user" | "post">>;
  /** `@` stands for the table's alias. */
  readonly keys: readonly string[];
  readonly values: readonly string[];
  readonly filters: readonly string[];
}

const since = (column: string): string[] =>
  ["2011", "2013", "2014"].flatMap((year) =>
    [">=", "<"].map((op) => `@.${column} ${op} TIMESTAMP '${year}-03-01 00:00:00'`),
  );

const TABLES: Readonly<Record<string, Table>> = {
  users: {
    ids: { Id: "user" },
    keys: ["@.DownVotes", "@.Reputation", "@.Id", "year(@.CreationDate)"],
    values: ["@.Reputation", "@.Views", "@.UpVotes", "@.DownVotes"],
    filters: ["@.Reputation > 100", "@.Reputation < 2000", "@.DownVotes = 0", ...since("CreationDate")],
  },
  posts: {
    ids: { Id: "post", OwnerUserId: "user", LastEditorUserId: "user" },
    keys: ["@.PostTypeId", "@.AnswerCount", "@.CommentCount", "@.Score", "year(@.CreationDate)"],
    values: ["@.Score", "@.ViewCount", "@.CommentCount", "@.FavoriteCount"],
    filters: [
      "@.Score >= 3",
      "@.Score > 20",
      "@.PostTypeId = 1",
      "@.ViewCount < 500",
      ...since("CreationDate"),
    ],
  },
  badges: {
    ids: { UserId: "user" },
    keys: ["@.UserId", "year(@.Date)"],
    values: ["@.Id"],
    filters: since("Date"),
  },
  postLinks: {
    ids: { PostId: "post", RelatedPostId: "post" },
    keys: ["@.LinkTypeId", "year(@.CreationDate)"],
    values: ["@.LinkTypeId", "@.Id"],
    filters: ["@.LinkTypeId = 1", ...since("CreationDate")],
  },
  tags: { ids: { ExcerptPostId: "post" }, keys: ["@.Count"], values: ["@.Count"], filters: ["@.Count > 10"] },
};

/** Excerpts are seldom linked to, so most joins with `tags` are empty. */
const NAMES = [...Array<string[]>(3).fill(["users", "posts", "posts", "badges", "postLinks"]).flat(), "tags"];

/** Grouped sums over a random tree of four to six tables of STATS. At least one of its joins is many-to-many. */
export function groupedQuery(seed: number): string {
  const random = new Random(seed);
  const several = (most: number, make: () => string): string[] => [
    ...new Set(random.times(1 + random.below(most), make)),
  ];
  const size = random.pick([4, 5, 6]);
  let names: string[];
  let joins: string[];
  const tableAt = (at: number): Table => TABLES[names[at] as string] as Table;
  const anyTable = (): number => random.below(names.length);
  do {
    [names, joins] = [[random.pick(NAMES)], []];
    while (names.length < size) {
      const [at, name] = [anyTable(), random.pick(NAMES)];
      const [old, domain] = random.pick(Object.entries(tableAt(at).ids));
      const [column, other] = random.pick(Object.entries((TABLES[name] as Table).ids));
      if (domain !== other || (old === "Id" && column === "Id")) continue;
      joins.push(`t${at}.${old} = t${names.push(name) - 1}.${column}`);
    }
  } while (joins.every((join) => /\.Id\b/.test(join)));

  const draw = (sort: "keys" | "values" | "filters", at = anyTable()): string =>
    random.pick(tableAt(at)[sort]).replaceAll("@", `t${at}`);
  const filters = names.flatMap((_, at) => (random.chance(0.4) ? draw("filters", at) : []));
  const keys = several(2, () => draw("keys"));
  const calls = several(
    3,
    () => `${random.pick(["sum", "sum", "avg", "min", "max", "count"])}(${draw("values")})`,
  );
  return [
    `SELECT ${[...keys, "count(*)", `sum(${draw("values")})`, ...calls].join(", ")}`,
    `FROM ${names.map((name, at) => `${name} AS t${at}`).join(", ")}`,
    `WHERE ${[...joins, ...filters].join(" AND ")}`,
    `GROUP BY ${keys.join(", ")}`,
  ].join("\n");
}
