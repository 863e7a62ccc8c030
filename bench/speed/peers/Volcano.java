import java.util.*;
import org.apache.calcite.adapter.enumerable.*;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.plan.*;
import org.apache.calcite.plan.volcano.*;
import org.apache.calcite.prepare.RelOptTableImpl;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.*;
import org.apache.calcite.rel.logical.*;
import org.apache.calcite.rel.rules.*;
import org.apache.calcite.rel.type.*;
import org.apache.calcite.rex.*;
import org.apache.calcite.schema.*;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * Times Calcite's VolcanoPlanner on one join graph, and prints one line of JSON.
 * Arguments: rows of each table ("10000,100"), edges ("0-1"), whether cross products are allowed, time-out in ms.
 */
public class Volcano {
  static final int WARM_UP_MS = 3000;

  record Graph(double[] rows, List<int[]> edges) {
    /** The columns of a table, named by the tables that they join to. */
    List<Integer> neighbours(int table) {
      return edges.stream().filter(e -> e[0] == table || e[1] == table).map(e -> e[0] + e[1] - table).toList();
    }

    /** Its first tables, with the edges among them. */
    Graph prefix(int size) {
      return new Graph(Arrays.copyOf(rows, size), edges.stream().filter(e -> e[1] < size).toList());
    }

    boolean connected(int set) {
      int reached = set & -set;
      for (int before = 0; before != reached; ) {
        before = reached;
        for (int[] edge : edges) {
          int ends = 1 << edge[0] | 1 << edge[1];
          if ((ends & set) == ends && (ends & reached) != 0) reached |= ends;
        }
      }
      return reached == set;
    }
  }

  static class Stored extends AbstractTable implements ScannableTable {
    final Graph graph;
    final int index;

    Stored(Graph graph, int index) {
      this.graph = graph;
      this.index = index;
    }

    public RelDataType getRowType(RelDataTypeFactory types) {
      var row = types.builder();
      for (int other : graph.neighbours(index)) row.add("c" + other, SqlTypeName.INTEGER);
      return row.build();
    }

    public Statistic getStatistic() {
      return Statistics.of(graph.rows[index], List.of());
    }

    public Enumerable<Object[]> scan(org.apache.calcite.DataContext context) {
      throw new UnsupportedOperationException("the table is only planned");
    }
  }

  /** A left-deep tree of logical scans: over Enumerable ones, Calcite reorders nothing. */
  static RelNode query(Graph graph, RelOptCluster cluster) {
    RexBuilder rex = cluster.getRexBuilder();
    RelDataType integer = cluster.getTypeFactory().createSqlType(SqlTypeName.INTEGER);
    int[] offsets = new int[graph.rows.length];
    RelNode tree = null;
    for (int i = 0; i < offsets.length; i++) {
      Stored stored = new Stored(graph, i);
      RelOptTable table = RelOptTableImpl.create(null, stored.getRowType(cluster.getTypeFactory()),
          List.of("t" + i), stored, org.apache.calcite.linq4j.tree.Expressions.constant(null));
      RelNode scan = LogicalTableScan.create(cluster, table, List.of());
      if (tree == null) {
        tree = scan;
        continue;
      }
      offsets[i] = tree.getRowType().getFieldCount();
      List<RexNode> on = new ArrayList<>();
      for (int[] edge : graph.edges) {
        if (edge[1] != i) continue;
        on.add(rex.makeCall(SqlStdOperatorTable.EQUALS,
            rex.makeInputRef(integer, offsets[edge[0]] + graph.neighbours(edge[0]).indexOf(i)),
            rex.makeInputRef(integer, offsets[i] + graph.neighbours(i).indexOf(edge[0]))));
      }
      tree = LogicalJoin.create(tree, scan, List.of(), RexUtil.composeConjunction(rex, on), Set.of(), JoinRelType.INNER);
    }
    return tree;
  }

  static int tablesOf(RelNode node, Map<RelNode, Integer> known) {
    if (node instanceof RelSubset subset) {
      return tablesOf(subset.getOriginal() != null ? subset.getOriginal() : subset.getBest(), known);
    }
    if (node instanceof TableScan scan) return 1 << scan.getTable().unwrap(Stored.class).index;
    if (!known.containsKey(node)) {
      int set = 0;
      for (RelNode input : node.getInputs()) set |= tablesOf(input, known);
      known.put(node, set);
    }
    return known.get(node);
  }

  /** Milliseconds in the search, or -1 past the time-out. Fills `reached` with the table sets of its joins. */
  static double plan(Graph graph, boolean crossProducts, long timeoutMs, Set<Integer> reached) {
    long deadline = System.nanoTime() + timeoutMs * 1_000_000;
    Map<RelNode, Integer> known = new IdentityHashMap<>();
    VolcanoPlanner planner = new VolcanoPlanner() {
      @Override
      public void checkCancel() {
        if (System.nanoTime() > deadline) throw new VolcanoTimeoutException();
      }

      @Override
      public RelSubset register(RelNode node, RelNode equivalent) {
        if (reached != null && node instanceof Join) reached.add(tablesOf(node, known));
        return super.register(node, equivalent);
      }
    };
    planner.addRelTraitDef(ConventionTraitDef.INSTANCE);
    for (RelOptRule rule : List.of(
        CoreRules.JOIN_COMMUTE,
        JoinAssociateRule.Config.DEFAULT.withAllowAlwaysTrueCondition(crossProducts).toRule(),
        CoreRules.PROJECT_MERGE,
        EnumerableRules.ENUMERABLE_JOIN_RULE,
        EnumerableRules.ENUMERABLE_PROJECT_RULE,
        EnumerableRules.ENUMERABLE_TABLE_SCAN_RULE)) planner.addRule(rule);
    RelNode query = query(graph, RelOptCluster.create(planner, new RexBuilder(new JavaTypeFactoryImpl())));

    long start = System.nanoTime();
    try {
      planner.setRoot(planner.changeTraits(query, query.getTraitSet().replace(EnumerableConvention.INSTANCE)));
      planner.findBestExp();
    } catch (RuntimeException error) {
      if (System.nanoTime() <= deadline) throw error;
    }
    long end = System.nanoTime();
    return end > deadline ? -1 : (end - start) / 1e6;
  }

  public static void main(String[] arguments) {
    Graph graph = new Graph(
        Arrays.stream(arguments[0].split(",")).mapToDouble(Double::parseDouble).toArray(),
        Arrays.stream(arguments[1].split(","))
            .map(edge -> Arrays.stream(edge.split("-")).mapToInt(Integer::parseInt).toArray()).toList());
    boolean crossProducts = Boolean.parseBoolean(arguments[2]);
    long timeoutMs = Long.parseLong(arguments[3]);

    Set<Integer> reached = new HashSet<>();
    double first = plan(graph, crossProducts, timeoutMs, reached);
    if (first < 0) {
      System.out.println("{\"timedOut\": true}");
      return;
    }
    int missed = 0;
    for (int set = 1; set < 1 << graph.rows.length; set++) {
      if (Integer.bitCount(set) > 1 && graph.connected(set) && !reached.contains(set)) missed++;
    }

    // Small graphs take the JIT through the same code many more times.
    long warm = System.currentTimeMillis() + WARM_UP_MS;
    while (System.currentTimeMillis() < warm) plan(graph.prefix(5), crossProducts, timeoutMs, null);
    List<Double> times = new ArrayList<>();
    long end = System.currentTimeMillis() + WARM_UP_MS / 2;
    do {
      double ms = plan(graph, crossProducts, timeoutMs, null);
      times.add(ms < 0 ? timeoutMs : ms);
    } while (System.currentTimeMillis() < end);
    Collections.sort(times);
    System.out.printf(Locale.ROOT, "{\"firstMs\": %f, \"warmMs\": %f, \"missedSets\": %d}%n",
        first, times.get(times.size() / 2), missed);
  }
}
