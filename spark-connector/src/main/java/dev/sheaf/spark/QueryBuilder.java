package dev.sheaf.spark;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.expressions.aggregate.Aggregation;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownAggregates;
import org.apache.spark.sql.connector.read.SupportsPushDownLimit;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownTopN;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.types.StructType;

/** Takes over as much of a query as Sheaf answers in the same way. */
final class QueryBuilder
    implements SupportsPushDownRequiredColumns,
        SupportsPushDownV2Filters,
        SupportsPushDownAggregates,
        SupportsPushDownLimit,
        SupportsPushDownTopN {
  private final Client client;
  private final Options options;
  private final String table;
  private final Translator translator;
  private Predicate[] pushed = {};
  private List<String> columns;
  private boolean isAggregated;
  private String where = "";
  private String groupBy = "";
  private String orderBy = "";
  private String limit = "";

  QueryBuilder(Client client, Options options, String table, List<Field> fields) {
    this.client = client;
    this.options = options;
    this.table = table;
    this.translator = new Translator(fields);
    this.columns = fields.stream().map(field -> Sql.name(field.getName())).toList();
  }

  @Override
  public void pruneColumns(StructType required) {
    if (!isAggregated) {
      columns = Stream.of(required.fieldNames()).map(Sql::name).toList();
    }
  }

  @Override
  public Predicate[] pushPredicates(Predicate[] predicates) {
    List<Predicate> taken = new ArrayList<>();
    List<Predicate> left = new ArrayList<>();
    for (Predicate predicate : predicates) {
      (translator.of(predicate).isPresent() ? taken : left).add(predicate);
    }
    pushed = taken.toArray(Predicate[]::new);
    where = clause(" WHERE ", " AND ", translator.all(pushed).orElseThrow());
    return left.toArray(Predicate[]::new);
  }

  @Override
  public Predicate[] pushedPredicates() {
    return pushed.clone();
  }

  @Override
  public boolean supportCompletePushDown(Aggregation aggregation) {
    return Stream.of(aggregation.groupByExpressions()).allMatch(translator::isColumn)
        && translator.all(aggregation.aggregateExpressions()).isPresent();
  }

  @Override
  public boolean pushAggregation(Aggregation aggregation) {
    if (!supportCompletePushDown(aggregation)) {
      return false;
    }
    List<String> keys = translator.all(aggregation.groupByExpressions()).orElseThrow();
    columns =
        Stream.concat(
                keys.stream(),
                translator.all(aggregation.aggregateExpressions()).orElseThrow().stream())
            .toList();
    groupBy = clause(" GROUP BY ", ", ", keys);
    isAggregated = true;
    return true;
  }

  @Override
  public boolean pushLimit(int rows) {
    limit = " LIMIT " + rows;
    return true;
  }

  @Override
  public boolean pushTopN(SortOrder[] orders, int rows) {
    Optional<List<String>> keys = translator.all(orders);
    keys.ifPresent(translated -> orderBy = clause(" ORDER BY ", ", ", translated));
    return keys.isPresent() && pushLimit(rows);
  }

  /** Spark keeps its own sort and limit, which then see only those rows. */
  @Override
  public boolean isPartiallyPushed() {
    return true;
  }

  @Override
  public Scan build() {
    String query =
        "SELECT "
            + (columns.isEmpty() ? "TRUE" : String.join(", ", columns))
            + " FROM "
            + table
            + where
            + groupBy
            + orderBy
            + limit;
    StructType schema =
        columns.isEmpty() ? new StructType() : Types.toSpark(client.schemaOf(query).getFields());
    return new SheafScan(client, options, query, schema);
  }

  private static String clause(String start, String separator, List<String> parts) {
    return parts.isEmpty() ? "" : start + String.join(separator, parts);
  }
}
