import { type Dialect, words } from "../dialect.js";

/** The aggregates of DuckDB, PostgreSQL, Hive and Spark. A name that is not here is taken for a scalar function. */
export const AGGREGATES = words(`
  any_value approx_count_distinct approx_percentile approx_quantile approx_top_k approx_top_k_accumulate
  approx_top_k_combine arg_max arg_max_null arg_max_nulls_last arg_min arg_min_null arg_min_nulls_last argmax argmin
  array_agg avg bit_and bit_or bit_xor bitmap_and_agg bitmap_construct_agg bitmap_or_agg bitstring_agg bloom_filter
  bool_and bool_or collect_list collect_set combine_aggr compute_stats context_ngrams corr count count_if
  count_min_sketch countif covar_pop covar_samp decimal_average entropy favg first fsum geomean geometric_mean
  histogram histogram_exact histogram_numeric hll_sketch_agg hll_union_agg json_agg json_arrayagg json_group_array
  json_group_object json_group_structure json_object_agg json_objectagg jsonb_agg jsonb_object_agg kahan_sum
  kll_sketch_agg_bigint kll_sketch_agg_double kll_sketch_agg_float kurtosis kurtosis_pop last list lttb mad max max_by
  median min min_by mode ngrams percentile percentile_approx percentile_cont percentile_disc product quantile
  quantile_cont quantile_disc range_agg range_intersect_agg regr_avgx regr_avgy regr_count regr_intercept regr_r2
  regr_slope regr_sxx regr_sxy regr_syy reservoir_quantile schema_of_variant_agg sem skewness stddev_pop stddev_samp
  string_agg sum sum_no_overflow sumkahan theta_intersection_agg theta_sketch_agg theta_union_agg try_avg try_sum
  var_pop var_samp variant_group_array variant_group_object wavg weighted_avg xmlagg`);

/** They give NULL rows a place in their result, so FILTER cannot become a NULL argument. */
export const KEEPS_NULLS = /^(first|last|list|array_agg|arg_m.._null.*|json.*|variant.*|entropy)$/;

export const WINDOW_FUNCTIONS = words(
  "cume_dist dense_rank fill first_value lag last_value lead nth_value ntile percent_rank rank row_number",
);

/** Without an ORDER BY of their own, they show the order in which rows reach them. */
export const SHOWS_ORDER = words(
  "array_agg collect_list first first_value lag last last_value lead list nth_value ntile row_number string_agg",
);

/** They make rows, which no scalar can. */
export const GENERATORS =
  words(`explode explode_outer generate_subscripts inline inline_outer json_array_elements
  json_each json_tuple jsonb_array_elements jsonb_each parse_url_tuple posexplode posexplode_outer
  regexp_split_to_table stack unlist unnest`);

/** The least and greatest number of arguments, for the calls whose rules count on it. */
export const ARITY = new Map<string, readonly [number, number]>([
  ...[
    ...words(
      "sum avg min max any_value bool_and bool_or median stddev_pop stddev_samp var_pop var_samp ntile",
    ),
  ].map((name) => [name, [1, 1]] as const),
  ...[...words("row_number rank dense_rank percent_rank cume_dist")].map((name) => [name, [0, 0]] as const),
  ["count", [0, 1]],
  ["lag", [1, 3]],
  ["lead", [1, 3]],
  ["coalesce", [1, Infinity]],
  ["nullif", [2, 2]],
  ["if", [3, 3]],
]);

function renames(pairs: string): Map<string, string> {
  return new Map([...words(pairs)].map((pair) => pair.split(":") as [string, string]));
}

const COMMON = `mean:avg stddev:stddev_samp variance:var_samp every:bool_and count_star:count rank_dense:dense_rank
  arbitrary:first group_concat:string_agg listagg:string_agg ifnull:coalesce`;
const SPARK = `${COMMON} nvl:coalesce rand:random std:stddev_samp some:bool_or any:bool_or array_agg:collect_list
  dateadd:date_add date_diff:datediff curdate:current_date rlike:regexp_matches regexp_like:regexp_matches`;

const RENAMES: Readonly<Record<Dialect, ReadonlyMap<string, string>>> = {
  duckdb: renames(COMMON),
  postgres: renames(`${COMMON} btrim:trim`),
  spark: renames(SPARK),
  hive: renames(`${SPARK} std:stddev_pop stddev:stddev_pop variance:var_pop`),
};

/** One name for each meaning. */
export function canonicalName(dialect: Dialect, name: string): string {
  return RENAMES[dialect].get(name) ?? name;
}
