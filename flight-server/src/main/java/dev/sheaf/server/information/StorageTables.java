package dev.sheaf.server.information;

import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.DATETIME;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.ColumnStatistics;
import dev.sheaf.planner.catalog.IndexDefinition;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.PartitionScheme;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.explain.TableText;
import dev.sheaf.server.catalog.PartitionState;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.store.segment.SegmentInfo;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The system tables about how stored tables are laid out, and what they hold.
final class StorageTables {
  private record Part(Table table, int position, PartitionState state) {
    long bytes() {
      return state.segments().mapToLong(SegmentInfo::bytes).sum();
    }

    String keyNames() {
      return table.definition().namesOf(table.definition().partitioning().columnIds());
    }

    /// As in MySQL, a table that is not partitioned has one row, with NULLs in these places.
    <V> @Nullable V ifPartitioned(V value) {
      return table.definition().partitioning() instanceof PartitionScheme.Single ? null : value;
    }
  }

  private record Index(Table table, IndexDefinition definition, int position) {
    ColumnDefinition column() {
      return table.definition().column(definition.columnIds().get(position));
    }
  }

  private record Figures(Table table, ColumnDefinition column, long rows, ColumnStatistics of) {
    /// A string's bound may have been cut in the middle of a character.
    @Nullable String text(Value bound) {
      if (bound instanceof Value.Bytes bytes && column.type().isText()) {
        return bytes.text();
      }
      return bound.isNull() ? null : ValueText.format(bound, column.type());
    }
  }

  private StorageTables() {}

  static List<SystemTable<?>> all() {
    return List.of(partitions(), indexes(), columnStatistics());
  }

  private static SystemTable<?> partitions() {
    return StorageTables.<Part>perTable("partitions", StorageTables::partsOf, Part::table)
        .text("PARTITION_NAME", part -> part.ifPartitioned(part.state.partition().name()))
        .absent(VARCHAR, "SUBPARTITION_NAME")
        .number("PARTITION_ORDINAL_POSITION", part -> part.ifPartitioned(part.position + 1))
        .absent(BIGINT, "SUBPARTITION_ORDINAL_POSITION")
        .text("PARTITION_METHOD", part -> method(part.table.definition().partitioning()))
        .absent(VARCHAR, "SUBPARTITION_METHOD")
        .text("PARTITION_EXPRESSION", part -> part.ifPartitioned(part.keyNames()))
        .absent(VARCHAR, "SUBPARTITION_EXPRESSION")
        .text(
            "PARTITION_DESCRIPTION",
            part ->
                part.ifPartitioned(
                    TableText.keys(part.table.definition(), part.state.partition().keys())))
        .number("TABLE_ROWS", part -> part.state.rows())
        .number("AVG_ROW_LENGTH", part -> part.bytes() / Math.max(1, part.state.rows()))
        .number("DATA_LENGTH", Part::bytes)
        .absent(BIGINT, "MAX_DATA_LENGTH", "INDEX_LENGTH", "DATA_FREE")
        .absent(DATETIME, "CREATE_TIME", "UPDATE_TIME", "CHECK_TIME")
        .absent(BIGINT, "CHECKSUM")
        .absent(VARCHAR, "PARTITION_COMMENT", "NODEGROUP", "TABLESPACE_NAME");
  }

  /// MySQL's name for its list of indexes.
  private static SystemTable<?> indexes() {
    return StorageTables.<Index>perTable("statistics", StorageTables::indexesOf, Index::table)
        .number("NON_UNIQUE", index -> index.definition.unique() ? 0 : 1)
        .text("INDEX_SCHEMA", index -> index.table.database())
        .text("INDEX_NAME", index -> index.definition.name())
        .number("SEQ_IN_INDEX", index -> index.position + 1)
        .text("COLUMN_NAME", index -> index.column().name())
        .absent(VARCHAR, "COLLATION")
        .absent(BIGINT, "CARDINALITY", "SUB_PART")
        .absent(VARCHAR, "PACKED")
        .text("NULLABLE", index -> index.column().nullable() ? "YES" : "")
        .constant("INDEX_TYPE", "BITMAP")
        .constant("COMMENT", "")
        .text("INDEX_COMMENT", index -> index.definition.comment())
        .absent(VARCHAR, "EXPRESSION");
  }

  private static SystemTable<?> columnStatistics() {
    return StorageTables.<Figures>perTable(
            "column_statistics", StorageTables::figuresOf, Figures::table)
        .text("COLUMN_NAME", figures -> figures.column.name())
        .number("ROW_COUNT", Figures::rows)
        .number("NULL_COUNT", figures -> Math.round(figures.of.nullFraction() * figures.rows))
        .number("DISTINCT_COUNT", figures -> figures.of.distinct())
        .text("MIN_VALUE", figures -> figures.text(figures.of.min()))
        .text("MAX_VALUE", figures -> figures.text(figures.of.max()))
        .real("AVG_LENGTH", figures -> figures.of.averageBytes());
  }

  private static <T> SystemTable<T> perTable(
      String name, Function<TableState, Stream<T>> things, Function<T, Table> owner) {
    return new SystemTable<T>(name, here -> here.readableTables().flatMap(things))
        .tableName(
            owner.andThen(Table::database), owner.andThen(table -> table.definition().name()));
  }

  private static Stream<Part> partsOf(TableState state) {
    List<Partition> partitions = state.table().partitions().list();
    return IntStream.range(0, partitions.size())
        .mapToObj(at -> new Part(state.table(), at, state.partition(partitions.get(at).id())));
  }

  private static Stream<Index> indexesOf(TableState state) {
    Table table = state.table();
    return table.definition().indexes().stream()
        .flatMap(
            index ->
                IntStream.range(0, index.columnIds().size())
                    .mapToObj(at -> new Index(table, index, at)));
  }

  private static Stream<Figures> figuresOf(TableState state) {
    return state.table().definition().columns().stream()
        .map(
            column ->
                new Figures(
                    state.table(), column, state.rows(), state.statistics().column(column.id())));
  }

  private static @Nullable String method(PartitionScheme scheme) {
    return switch (scheme) {
      case PartitionScheme.Single _ -> null;
      case PartitionScheme.ByRange _, PartitionScheme.ByTime _ -> "RANGE";
      case PartitionScheme.ByList _ -> "LIST";
    };
  }
}
