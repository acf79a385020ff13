package dev.sheaf.perf.suite;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableMap;
import com.google.common.io.Resources;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/// Every function and operator, each on all the rows of [ArgumentTable]. They are listed in this
/// package's resources, a line each: `name ;; Sheaf's expression ;; DuckDB's [;; unchecked]`, where
/// DuckDB's is `=` if it is the same, and `-` if there is none.
public final class FunctionsSuite {
  private static final Map<String, Shape> FILES =
      ImmutableMap.of(
          "functions", Shape.BY_ROW,
          "types", Shape.BY_ROW,
          "sketch", Shape.BY_ROW,
          "aggregate", Shape.BY_GROUP,
          "window", Shape.BY_ROW);

  private enum Shape {
    BY_ROW("SELECT id AS n, %s AS e FROM calls WHERE %s", 2_000),
    BY_GROUP("SELECT g AS n, %s AS e FROM calls WHERE %s GROUP BY g", 20_000);

    private final String select;
    private final int checkedRows;

    Shape(String select, int checkedRows) {
      this.select = select;
      this.checkedRows = checkedRows;
    }

    String summary(String expression, String reader, int run) {
      return "SELECT count(e), %s FROM (%s) results"
          .formatted(reader, select.formatted(expression, "id >= " + run));
    }

    String detail(String expression) {
      return select.formatted(expression, "id < " + checkedRows) + " ORDER BY n";
    }
  }

  private FunctionsSuite() {}

  public static Suite of(long rows) {
    List<Query> queries = new ArrayList<>();
    FILES.forEach((file, shape) -> lines(file).forEach(line -> queries.add(queryOf(line, shape))));
    String size = String.format(Locale.ROOT, "%,d rows", rows);
    return new Suite(
        "functions", size, List.of(ArgumentTable.flat(rows)), ArgumentTable.nest(), queries);
  }

  private static Query queryOf(String line, Shape shape) {
    List<String> fields = Splitter.on(";;").trimResults().splitToList(line);
    checkArgument(fields.size() == 3 || fields.size() == 4, "Not three or four fields: %s", line);
    String name = fields.get(0);
    String ours = fields.get(1);
    String theirs = fields.get(2).equals("=") ? ours : fields.get(2);
    Supplier<DataType> type = Suppliers.memoize(() -> typeOf(ours));
    IntFunction<String> text = run -> shape.summary(ours, reader(type.get(), false), run);
    if (theirs.equals("-")) {
      return new Query(name, text, null, new Query.Check.Never());
    }
    return new Query(
        name,
        text,
        run -> shape.summary(theirs, reader(type.get(), true), run),
        fields.size() == 4
            ? new Query.Check.Never()
            : new Query.Check.Also(Query.fixed(name, shape.detail(ours), shape.detail(theirs))));
  }

  /// The cheapest aggregate for which an engine must compute every value.
  private static String reader(DataType type, boolean forPeer) {
    return switch (type.kind()) {
      case CHAR, VARCHAR -> forPeer ? "sum(strlen(CAST(e AS VARCHAR)))" : "sum(length(e))";
      case VARBINARY -> forPeer ? "sum(octet_length(e))" : "sum(length(e))";
      case ARRAY -> (forPeer ? "sum(len(e))" : "sum(cardinality(e))") + ", count(e[1])";
      case MAP -> "sum(cardinality(e)), count(map_keys(e)[1]), count(map_values(e)[1])";
      case STRUCT ->
          type.fields().stream()
              .map(field -> readerOfField(field, forPeer))
              .collect(Collectors.joining(", "));
      case NULL, JSON, HLL, BITMAP -> "count(*)";
      default -> "max(e)";
    };
  }

  /// A count or a maximum of a bare column would come from its statistics.
  private static String readerOfField(Field field, boolean forPeer) {
    String length = field.type().isText() ? (forPeer ? "strlen" : "length") : "";
    return "sum(%s(e.%s))".formatted(length, field.name());
  }

  private static DataType typeOf(String expression) {
    return EmptyCatalog.typeOfFirstColumn(
        "SELECT " + expression + " FROM " + ArgumentTable.likeCalls());
  }

  private static List<String> lines(String file) {
    try {
      return Resources.readLines(
              Resources.getResource(FunctionsSuite.class, "functions/" + file + ".txt"),
              StandardCharsets.UTF_8)
          .stream()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
