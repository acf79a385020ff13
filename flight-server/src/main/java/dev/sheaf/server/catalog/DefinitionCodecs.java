package dev.sheaf.server.catalog;

import static dev.sheaf.server.catalog.Codec.BOOLEAN;
import static dev.sheaf.server.catalog.Codec.BYTES;
import static dev.sheaf.server.catalog.Codec.FIXED_LONG;
import static dev.sheaf.server.catalog.Codec.INT;
import static dev.sheaf.server.catalog.Codec.LONG;
import static dev.sheaf.server.catalog.Codec.STRING;
import static dev.sheaf.server.catalog.Codec.variant;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.Compression;
import dev.sheaf.planner.catalog.Distribution;
import dev.sheaf.planner.catalog.IndexDefinition;
import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.PartitionKeys;
import dev.sheaf.planner.catalog.PartitionScheme;
import dev.sheaf.planner.catalog.Period;
import dev.sheaf.planner.catalog.TableDefinition;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;

/// The stored form of the definitions of tables and partitions.
final class DefinitionCodecs {
  private static final Codec<Value> VALUE =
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
      new Codec<>(
          (out, type) ->
              out.put(TYPE_KIND, type.kind()).put(INT, type.precision()).put(INT, type.scale()),
          in -> new DataType(in.get(TYPE_KIND), in.get(INT), in.get(INT)));

  private static final Codec<ColumnDefinition> COLUMN =
      new Codec<>(
          (out, column) ->
              out.put(INT, column.id())
                  .put(STRING, column.name())
                  .put(TYPE, column.type())
                  .put(BOOLEAN, column.nullable())
                  .putOptional(STRING, column.defaultSql())
                  .put(STRING, column.comment()),
          in ->
              new ColumnDefinition(
                  in.get(INT),
                  in.get(STRING),
                  in.get(TYPE),
                  in.get(BOOLEAN),
                  in.getOptional(STRING),
                  in.get(STRING)));

  private static final Codec<IndexDefinition> INDEX =
      new Codec<>(
          (out, index) ->
              out.put(STRING, index.name()).put(INT, index.columnId()).put(STRING, index.comment()),
          in -> new IndexDefinition(in.get(STRING), in.get(INT), in.get(STRING)));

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

  static final Codec<TableDefinition> TABLE =
      new Codec<>(
          (out, table) ->
              out.put(STRING, table.name())
                  .putAll(COLUMN, table.columns())
                  .putAll(INT, table.keyColumnIds())
                  .putAll(INT, table.sortColumnIds())
                  .put(SCHEME, table.partitioning())
                  .putAll(INT, table.distribution().columnIds())
                  .put(INT, table.distribution().buckets())
                  .putAll(INDEX, table.indexes())
                  .putAll(INT, table.bloomFilterColumnIds())
                  .put(COMPRESSION, table.compression())
                  .put(INT, table.replicas())
                  .put(STRING, table.comment()),
          in ->
              new TableDefinition(
                  in.get(STRING),
                  in.getAll(COLUMN),
                  in.getAll(INT),
                  in.getAll(INT),
                  in.get(SCHEME),
                  new Distribution(in.getAll(INT), in.get(INT)),
                  in.getAll(INDEX),
                  in.getAll(INT),
                  in.get(COMPRESSION),
                  in.get(INT),
                  in.get(STRING)));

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
}
