package dev.sheaf.server.catalog;

import static dev.sheaf.server.catalog.Codec.BOOLEAN;
import static dev.sheaf.server.catalog.Codec.BYTES;
import static dev.sheaf.server.catalog.Codec.FIXED_LONG;
import static dev.sheaf.server.catalog.Codec.INT;
import static dev.sheaf.server.catalog.Codec.LONG;
import static dev.sheaf.server.catalog.Codec.STRING;
import static dev.sheaf.server.catalog.Codec.map;
import static dev.sheaf.server.catalog.Codec.variant;

import com.google.common.collect.ImmutableSortedMap;
import dev.sheaf.exec.scan.ColumnOrigin;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.ColumnMerge;
import dev.sheaf.planner.catalog.Compression;
import dev.sheaf.planner.catalog.Distribution;
import dev.sheaf.planner.catalog.IndexDefinition;
import dev.sheaf.planner.catalog.KeyModel;
import dev.sheaf.planner.catalog.Materialization;
import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.PartitionKeys;
import dev.sheaf.planner.catalog.PartitionScheme;
import dev.sheaf.planner.catalog.Period;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.catalog.TableKey;
import dev.sheaf.planner.catalog.TableOptions;
import dev.sheaf.planner.catalog.View;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;

/// The stored form of the definitions of tables, views and partitions.
final class DefinitionCodecs {
  static final Codec<Value> VALUE =
      Codec.oneOf(
          Value.class,
          List.of(
              variant(0, Value.Null.class, (_, _) -> {}, _ -> (Value.Null) Value.NULL),
              variant(
                  1,
                  Value.Int.class,
                  (out, value) -> out.put(LONG, value.value()),
                  in -> new Value.Int(in.get(LONG))),
              variant(
                  2,
                  Value.Wide.class,
                  (out, value) -> out.put(BYTES, ByteBuffer.wrap(value.value().toByteArray())),
                  in -> new Value.Wide(new BigInteger(in.get(BYTES).array()))),
              variant(
                  3,
                  Value.Real.class,
                  (out, value) -> out.put(FIXED_LONG, Double.doubleToLongBits(value.value())),
                  in -> new Value.Real(Double.longBitsToDouble(in.get(FIXED_LONG)))),
              variant(
                  4,
                  Value.Bytes.class,
                  (out, value) -> out.put(BYTES, ByteBuffer.wrap(value.value())),
                  in -> new Value.Bytes(in.get(BYTES).array()))));

  private static final Codec<TypeKind> TYPE_KIND = Codec.named(TypeKind.class);

  private static final Codec<DataType> TYPE =
      new Codec<>(DefinitionCodecs::writeType, DefinitionCodecs::readType);

  private static final Codec<Field> FIELD =
      new Codec<>(
          (out, field) ->
              out.put(STRING, field.name()).put(TYPE, field.type()).put(BOOLEAN, field.nullable()),
          in -> new Field(in.get(STRING), in.get(TYPE), in.get(BOOLEAN)));

  private static final Codec<Materialization.Source> SOURCE =
      new Codec<>(
          (out, source) ->
              out.put(STRING, source.name().database())
                  .put(STRING, source.name().relation())
                  .put(STRING, source.name().catalog())
                  .putAll(FIELD, source.fields()),
          in ->
              new Materialization.Source(
                  Securable.of(in.get(STRING), in.get(STRING)).in(in.get(STRING)),
                  in.getAll(FIELD)));

  static final Codec<View.Column> VIEW_COLUMN =
      new Codec<>(
          (out, column) -> out.put(FIELD, column.field()).put(STRING, column.comment()),
          in -> new View.Column(in.get(FIELD), in.get(STRING)));

  private static final Codec<ColumnOrigin> ORIGIN =
      new Codec<>(DefinitionCodecs::writeOrigin, DefinitionCodecs::readOrigin);

  private static final Codec<ColumnMerge> MERGE = Codec.named(ColumnMerge.class);

  private static final Codec<ColumnDefinition> COLUMN =
      new Codec<>(
          (out, column) ->
              out.put(INT, column.id())
                  .put(STRING, column.name())
                  .put(TYPE, column.type())
                  .put(BOOLEAN, column.nullable())
                  .putOptional(STRING, column.defaultSql())
                  .put(STRING, column.comment())
                  .put(MERGE, column.merge())
                  .put(LONG, column.autoIncrementFrom())
                  .put(ORIGIN, column.origin()),
          in ->
              new ColumnDefinition(
                  in.get(INT),
                  in.get(STRING),
                  in.get(TYPE),
                  in.get(BOOLEAN),
                  in.getOptional(STRING),
                  in.get(STRING),
                  in.get(MERGE),
                  in.get(LONG),
                  in.get(ORIGIN)));

  private static final Codec<IndexDefinition> INDEX =
      new Codec<>(
          (out, index) ->
              out.put(STRING, index.name())
                  .putAll(INT, index.columnIds())
                  .put(BOOLEAN, index.unique())
                  .put(STRING, index.comment()),
          in ->
              new IndexDefinition(in.get(STRING), in.getAll(INT), in.get(BOOLEAN), in.get(STRING)));

  private static final Codec<KeyModel> MODEL = Codec.named(KeyModel.class);

  private static final Codec<TableKey> KEY =
      new Codec<>(
          (out, key) ->
              out.put(MODEL, key.model()).putAll(INT, key.columnIds()).putAll(INT, key.sequence()),
          in -> new TableKey(in.get(MODEL), in.getAll(INT), in.getAll(INT)));

  private static final Codec<Distribution> DISTRIBUTION =
      new Codec<>(
          (out, distribution) ->
              out.putAll(INT, distribution.columnIds()).put(INT, distribution.buckets()),
          in -> new Distribution(in.getAll(INT), in.get(INT)));

  private static final Codec<Period> PERIOD = Codec.named(Period.class);

  private static final Codec<PartitionScheme> SCHEME =
      Codec.oneOf(
          PartitionScheme.class,
          List.of(
              variant(
                  0, PartitionScheme.Single.class, (_, _) -> {}, _ -> new PartitionScheme.Single()),
              variant(
                  1,
                  PartitionScheme.ByRange.class,
                  (out, scheme) -> out.putAll(INT, scheme.columnIds()),
                  in -> new PartitionScheme.ByRange(in.getAll(INT))),
              variant(
                  2,
                  PartitionScheme.ByList.class,
                  (out, scheme) ->
                      out.putAll(INT, scheme.columnIds()).put(BOOLEAN, scheme.automatic()),
                  in -> new PartitionScheme.ByList(in.getAll(INT), in.get(BOOLEAN))),
              variant(
                  3,
                  PartitionScheme.ByTime.class,
                  (out, scheme) ->
                      out.put(INT, scheme.columnId())
                          .put(PERIOD, scheme.unit())
                          .put(INT, scheme.count()),
                  in -> new PartitionScheme.ByTime(in.get(INT), in.get(PERIOD), in.get(INT)))));

  private static final Codec<Compression> COMPRESSION = Codec.named(Compression.class);

  private static final Codec<Duration> SECONDS = LONG.map(Duration::ofSeconds, Duration::toSeconds);

  private static final Codec<TableOptions> OPTIONS =
      new Codec<>(
          (out, options) ->
              out.put(COMPRESSION, options.compression())
                  .put(INT, options.replicas())
                  .put(STRING, options.colocateWith())
                  .put(BOOLEAN, options.rowCopy())
                  .put(SECONDS, options.history())
                  .put(map(STRING, STRING), options.partitionRules()),
          in ->
              new TableOptions(
                  in.get(COMPRESSION),
                  in.get(INT),
                  in.get(STRING),
                  in.get(BOOLEAN),
                  in.get(SECONDS),
                  ImmutableSortedMap.copyOf(in.get(map(STRING, STRING)))));

  private static final Codec<Materialization.Refresh> REFRESH =
      Codec.named(Materialization.Refresh.class);

  private static final Codec<Materialization> MATERIALIZATION =
      new Codec<>(
          (out, stored) ->
              out.put(REFRESH, stored.refresh())
                  .put(STRING, stored.table())
                  .put(SECONDS, stored.every())
                  .put(STRING, stored.zone().getId())
                  .putAll(INT, stored.sortColumns())
                  .put(OPTIONS, stored.options())
                  .putAll(SOURCE, stored.sources())
                  .put(LONG, stored.storage().tableId())
                  .put(LONG, stored.storage().driverId())
                  .put(FIXED_LONG, stored.storage().fingerprint()),
          in ->
              new Materialization(
                  in.get(REFRESH),
                  in.get(STRING),
                  in.get(SECONDS),
                  ZoneId.of(in.get(STRING)),
                  in.getAll(INT),
                  in.get(OPTIONS),
                  in.getAll(SOURCE),
                  new Materialization.Storage(in.get(LONG), in.get(LONG), in.get(FIXED_LONG))));

  static final Codec<View> VIEW =
      new Codec<>(
          (out, view) ->
              out.put(STRING, view.database())
                  .put(STRING, view.name())
                  .putAll(VIEW_COLUMN, view.columns())
                  .put(STRING, view.sql())
                  .put(STRING, view.currentDatabase())
                  .put(BOOLEAN, view.ansiQuotes())
                  .put(STRING, view.comment())
                  .put(LONG, view.ownerId())
                  .putOptional(MATERIALIZATION, view.materialization()),
          in ->
              new View(
                  in.get(STRING),
                  in.get(STRING),
                  in.getAll(VIEW_COLUMN),
                  in.get(STRING),
                  in.get(STRING),
                  in.get(BOOLEAN),
                  in.get(STRING),
                  in.get(LONG),
                  in.getOptional(MATERIALIZATION)));

  static final Codec<TableDefinition> TABLE =
      new Codec<>(
          (out, table) ->
              out.put(STRING, table.name())
                  .putAll(COLUMN, table.columns())
                  .put(KEY, table.key())
                  .putAll(INT, table.sortColumnIds())
                  .put(SCHEME, table.partitioning())
                  .put(DISTRIBUTION, table.distribution())
                  .putAll(INDEX, table.indexes())
                  .putAll(INT, table.bloomFilterColumnIds())
                  .put(OPTIONS, table.options())
                  .put(STRING, table.comment())
                  .put(INT, table.nextColumnId()),
          in ->
              new TableDefinition(
                  in.get(STRING),
                  in.getAll(COLUMN),
                  in.get(KEY),
                  in.getAll(INT),
                  in.get(SCHEME),
                  in.get(DISTRIBUTION),
                  in.getAll(INDEX),
                  in.getAll(INT),
                  in.get(OPTIONS),
                  in.get(STRING),
                  in.get(INT)));

  private static final Codec<PartitionKeys> KEYS =
      Codec.oneOf(
          PartitionKeys.class,
          List.of(
              variant(
                  0,
                  PartitionKeys.Between.class,
                  (out, range) -> out.putAll(VALUE, range.lower()).putAll(VALUE, range.upper()),
                  in -> new PartitionKeys.Between(in.getAll(VALUE), in.getAll(VALUE))),
              variant(
                  1,
                  PartitionKeys.Listed.class,
                  (out, listed) -> out.putAll(VALUE.list(), listed.keys()),
                  in -> new PartitionKeys.Listed(in.getAll(VALUE.list())))));

  static final Codec<PartitionDefinition> PARTITION =
      new Codec<>(
          (out, partition) ->
              out.put(STRING, partition.name())
                  .put(KEYS, partition.keys())
                  .put(INT, partition.buckets()),
          in -> new PartitionDefinition(in.get(STRING), in.get(KEYS), in.get(INT)));

  private DefinitionCodecs() {}

  private static void writeType(Codec.Output out, DataType type) throws IOException {
    out.put(TYPE_KIND, type.kind())
        .put(INT, type.precision())
        .put(INT, type.scale())
        .putAll(FIELD, type.fields());
  }

  private static DataType readType(Codec.Input in) throws IOException {
    return new DataType(in.get(TYPE_KIND), in.get(INT), in.get(INT), in.getAll(FIELD));
  }

  private static void writeOrigin(Codec.Output out, ColumnOrigin origin) throws IOException {
    switch (origin) {
      case ColumnOrigin.Filled(Value value) -> out.put(BOOLEAN, false).put(VALUE, value);
      case ColumnOrigin.Converted(int columnId, DataType type, ColumnOrigin earlier) ->
          out.put(BOOLEAN, true).put(INT, columnId).put(TYPE, type).put(ORIGIN, earlier);
    }
  }

  private static ColumnOrigin readOrigin(Codec.Input in) throws IOException {
    return in.get(BOOLEAN)
        ? new ColumnOrigin.Converted(in.get(INT), in.get(TYPE), in.get(ORIGIN))
        : new ColumnOrigin.Filled(in.get(VALUE));
  }
}
