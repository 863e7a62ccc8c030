/** The mutants of mutants.ts that are still right rules: by rule, the guard that is gone or the join kind that is new. */
export const RIGHT_MUTANTS: readonly {
  readonly why: string;
  readonly mutants: Readonly<Record<string, readonly string[]>>;
}[] = [
  {
    why: `The guard only spares work. Where it is false, the rest of the rule finds nothing to change,
      gives back the same tree, or does what other rules would.`,
    mutants: {
      FactorOr: ["common.nonEmpty"],
      CleanFilter: ["clean != where"],
      DropImpliedConjuncts: ["where.size > 1", "kept.size < where.size"],
      PushFilterIntoProject: ["moved.nonEmpty"],
      PushFilterIntoAggregate: ["moved.nonEmpty"],
      PushFilterIntoGroupingSets: ["moved.nonEmpty"],
      PushFilterIntoWindow: ["moved.nonEmpty"],
      PushFilterIntoUnion: ["moved.nonEmpty"],
      PushFilterIntoGenerate: ["moved.nonEmpty"],
      LiftProjectOutOfJoin: ["left is Project() or right is Project()", "lifted.nonEmpty"],
      PushJoinKeyToSource: ["left is Project(input: Join()) or right is Project(input: Join())"],
      CleanJoinCondition: [
        "on.any(c => c is And(_) | Or(_) | Not(_) | IsNull(_) | Literal(_) | Compare(Same, _, _))",
      ],
      PushFilterIntoInnerJoin: ["moved.nonEmpty"],
      PushConditionIntoBothSides: ["on.nonEmpty", "placed.left.nonEmpty or placed.right.nonEmpty"],
      PushConditionIntoRightSide: ["on.nonEmpty", "all.nonEmpty"],
      PushFilterIntoPreservedSide: ["moved.nonEmpty"],
      PushFilterIntoApply: ["moved.nonEmpty"],
      SimplifyCase: ["conditions.any(c => c is Literal(_) | Null)"],
      PushFiltersIntoDefinition: ["wanted.nonEmpty"],
      ConvertLeftToInnerBelowProject: ["define.any(d => d.value.canFail)"],
      PruneScan: ["reads.size > self.needed.size"],
      PruneCteScan: ["reads.size > self.needed.size"],
      PruneValues: ["names.size > self.needed.size"],
      PruneDefinitions: ["not (define.outputs within self.needed)"],
      PruneAggregateCalls: ["not (calls.outputs within self.needed) or keys.isEmpty and calls.isEmpty"],
      PruneGroupingSetsCalls: ["not (calls.outputs within self.needed)"],
      PruneUnion: ["merge.size > self.needed.size"],
    },
  },
  {
    why: `A later clause asks the same or more. No foreign key matches an empty condition, 'withoutParent'
      checks the reference itself, a scan with no filter wants nothing of a column, and rows that read
      an outer column exist.`,
    mutants: {
      CompareWithExtremes: ["not keys.any(c => c.type.isOpaque)"],
      ConvertDistinctJoinToSemi: ["left is Aggregate(calls: []) or right is Aggregate(calls: [])"],
      EliminateForeignKeyJoin: ["on.nonEmpty"],
      EliminateEarlierForeignKeyJoin: ["right.references(left, [key.conjunct])"],
      PushFiltersIntoDefinition: ["uses.nonEmpty", "uses.all(use => use.where.nonEmpty)"],
      NumberCorrelatedValues: ["tuples.nonEmpty"],
    },
  },
  {
    why: `The step holds for any operands, and the guard only keeps rewriting from going on for ever: '1 <
      2' would be mirrored again, one term of an OR factored again, a marker lifted again, and a join
      with the copy added again.`,
    mutants: {
      MoveLiteralRight: ["not (b is Literal(_))"],
      FactorOr: ["terms.size > 1"],
      LiftProjectOutOfApply: ["not define.all(d => d.value is Literal(_) and kind is Left | Single)"],
      CompareWithSubqueryEarly: ["moved.nonEmpty"],
    },
  },
  {
    why: `The step holds without the guard, which leaves the input to another rule that makes a better plan
      of it.`,
    mutants: {
      CleanFilter: ["where.any(c => c is And(_) | Literal(_)) or not (input is Join(kind: Inner))"],
      DropImpliedConjuncts: ["not (input is Join(kind: Inner) | Filter())"],
      DetectContradiction: ["not (input is Join(kind: Inner))"],
      ConvertForeignKeyLeftToInner: ["suppliesAny(right, self.needed)"],
      JoinApplyWithDomain: ["not yieldsToHoisting(right, left, on)"],
      LiftFilterOutOfApply: ["not (kind is Left | Single)", "isOneRow(input)"],
      NumberCorrelatedValues: ["self.free.nonEmpty"],
    },
  },
  {
    why: `The guard asks whether the step pays. A definition may be computed twice, a CTE inlined, and a
      relation grouped or reduced though it does not shrink. 'matchesOnce' alone makes an inner join a
      semi join.`,
    mutants: {
      CombineTotals: ["not calls.any(call => call.distinct)"],
      ConvertPointRange: ["low.columns.nonEmpty"],
      CompareWithExtremes: ["(keys & test.inner.columns).isEmpty", "not right.unique(keys)"],
      CombineProjects: ["lower.all(d => d.value.size == 1 or not twice.has(d.column))"],
      ConvertDistinctJoinToSemi: ["sides.tested is Aggregate(calls: [])", "on.nonEmpty"],
      ReduceAggregateBySemiJoin: ["shared.nonEmpty", "tableCount(left) <= 2", "isSelective(left)"],
      InlineUnfilteredCte: [
        "tableCount(self.definition) <= 2",
        "onlyJoins(self.definition)",
        "not isSelective(self.definition)",
      ],
    },
  },
  {
    why: `The volatile scalar is still drawn once for each row or pair that can reach the result, so every
      result keeps its chance.`,
    mutants: {
      PushFilterIntoProject: ["not c.isVolatile"],
      PushFilterIntoUnion: ["not c.isVolatile"],
      PushLimitIntoProject: ["not define.any(d => d.value.isVolatile)"],
      LiftFilterOutOfApply: ["not where.any(c => c.isVolatile)"],
      CompareWithSubqueryEarly: ["not c.isVolatile"],
    },
  },
  {
    why: `The scalar that can fail stays within a conjunct, which an engine may test on any rows of its
      tables. The guard keeps later rules from moving it further.`,
    mutants: {
      FactorOr: ["not s.canFail"],
      CompareWithSubqueryEarly: ["not c.canFail"],
      LiftProjectOutOfApply: ["not readsFailing(on, define)"],
    },
  },
  {
    why: `SQL lets an engine compute one side of a comparison for every row, though the other input is empty. The guard
      is for the engines that do not.`,
    mutants: { CompareWithExtremes: ["keys.nonEmpty or not test.outer.canFail", "not test.outer.canFail"] },
  },
  {
    why: `It is right in DuckDB, whose SQL verify writes. The guard is for other systems, where IN or BETWEEN converts
      otherwise than '=', and for types that a catalog names alike though they differ.`,
    mutants: {
      ConvertPointRange: [
        "not a.type.isOpaque",
        "not low.type.isOpaque",
        "(a.type == low.type or not self.canFail)",
        "not self.canFail",
      ],
      EliminateCast: ["not type.isOpaque", 'not (type.contains("char") or type.contains("time"))'],
      ConvertSingleIn: ["not self.canFail"],
    },
  },
  {
    why: `'pushedInto' enters only an inner join. Over any other it puts the filter back.`,
    mutants: {
      PushFilterIntoInnerJoin: ["Left", "Full", "Single", "Semi", "Anti", "Mark"],
    },
  },
  {
    why: `The rule's reason holds for this kind of join too, which another rule serves or which is not worth
      it.`,
    mutants: {
      CombineTotals: ["Semi"],
      PushConditionIntoRightSide: ["Inner", "Semi"],
      PushFilterIntoPreservedSide: ["Inner"],
      ConvertOneRowLeftToInner: ["Single", "Semi"],
      ConvertForeignKeyLeftToInner: ["Single"],
      EliminateUnusedLeftJoin: ["Single"],
      GroupCorrelatedAggregate: ["Semi"],
      ReduceAggregateBySemiJoin: ["Single", "Mark"],
      LiftFilterOverGenerate: ["Left", "Single", "Semi", "Anti", "Mark"],
    },
  },
  {
    why: `It avoids the failure on a second match only for left rows that do not reach the result.`,
    mutants: {
      ConvertLeftToAnti: ["Single"],
      PushLimitIntoLeftJoin: ["Single"],
    },
  },
  {
    why: `A filter over a semi or anti join cannot read the right input. So one that rejects its nulls
      passes no row at all.`,
    mutants: {
      ConvertLeftToInner: ["Semi", "Anti"],
    },
  },
  {
    why: `It turns a join into the kind that it has, and so never changes a plan.`,
    mutants: {
      ConvertLeftToInner: ["Inner"],
      ConvertSingleToLeft: ["Left"],
      ConvertOneRowLeftToInner: ["Inner"],
      ConvertForeignKeyLeftToInner: ["Inner"],
    },
  },
  {
    why: `It cannot fire. Such a join gives no right column, has no mark or is not 'detached', and an Apply
      is never full.`,
    mutants: {
      CompareWithSubqueryEarly: ["Semi", "Anti", "Mark"],
      ConvertForeignKeyLeftToInner: ["Semi", "Anti", "Mark"],
      ConvertLeftToAnti: ["Semi", "Anti", "Mark"],
      ConvertMarkToSemiOrAnti: ["Inner", "Left", "Full", "Single", "Semi", "Anti"],
      EliminateEarlierForeignKeyJoin: ["Left", "Full", "Single", "Semi", "Anti", "Mark"],
      EliminateLimitUnderExists: ["Full"],
      GroupCorrelatedAggregate: ["Full"],
      LiftFilterOverGenerate: ["Full"],
    },
  },
];
