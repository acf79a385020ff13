package dev.sheaf.external.iceberg;

import dev.sheaf.exec.domain.Bounds;
import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.type.Value;
import dev.sheaf.external.lake.DataFile;
import dev.sheaf.external.lake.DeleteFiles;
import dev.sheaf.external.lake.Deletions;
import dev.sheaf.external.lake.Snapshots;
import dev.sheaf.external.slice.TableColumn;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// A data file of an Iceberg snapshot, with the delete files that apply to it.
record IcebergFile(FileScanTask task, Context table) implements DataFile {
  private static final int MOST_HASHED_VALUES = 1000;

  private static final List<TableColumn> OF_POSITIONS =
      Stream.of(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS)
          .map(new IcebergColumns(null)::of)
          .toList();

  /// What a snapshot's files have in common.
  ///
  /// @param schemas all that the table has had, the snapshot's first
  record Context(IcebergFiles files, IcebergColumns columns, List<Schema> schemas) {}

  @Override
  public String location() {
    return parquet(task.file());
  }

  @Override
  public boolean hasChanges() {
    return !task.deletes().isEmpty()
        || task.file().format() != FileFormat.PARQUET
        || task.file().keyMetadata() != null;
  }

  @Override
  public long rows() {
    return task.file().recordCount();
  }

  @Override
  public Optional<Value> constant(TableColumn column) {
    List<PartitionField> fields = task.spec().fields();
    return IntStream.range(0, fields.size())
        .filter(
            at ->
                fields.get(at).sourceId() == column.id() && fields.get(at).transform().isIdentity())
        .mapToObj(at -> IcebergColumns.valueOf(task.partition().get(at, Object.class)))
        .findFirst();
  }

  /// NaN is outside a float's bounds, and writers order UUIDs in two ways.
  @Override
  public Optional<Bounds> bounds(TableColumn column) {
    Type type = table.schemas.getFirst().findType(column.id());
    if (type == null
        || type.isNestedType()
        || column.type().isFloatingPoint()
        || type.typeId() == Type.TypeID.UUID) {
      return Optional.empty();
    }
    org.apache.iceberg.DataFile file = task.file();
    Optional<Long> nulls = of(file.nullValueCounts(), column);
    if (nulls.equals(Optional.of(file.recordCount()))) {
      return Optional.of(Bounds.ALL_NULL);
    }
    Function<ByteBuffer, Value> decode =
        bytes -> IcebergColumns.valueOf(Conversions.fromByteBuffer(type, bytes));
    return of(file.lowerBounds(), column)
        .map(decode)
        .flatMap(
            min ->
                of(file.upperBounds(), column)
                    .map(decode)
                    .map(max -> new Bounds.Between(min, max, !nulls.equals(Optional.of(0L)))));
  }

  @Override
  public boolean mayHave(TableColumn column, Domain domain) {
    List<PartitionField> fields = task.spec().fields();
    return DataFile.super.mayHave(column, domain)
        && IntStream.range(0, fields.size())
            .filter(at -> fields.get(at).sourceId() == column.id())
            .allMatch(at -> mayBeInPartition(at, column, domain));
  }

  @Override
  public Deletions deletions(DeleteFiles files) {
    RoaringBitmap positions = new RoaringBitmap();
    List<Deletions.Keys> keys = new ArrayList<>();
    for (DeleteFile file : task.deletes()) {
      if (file.content() == FileContent.EQUALITY_DELETES) {
        keys.add(
            files.keys(
                parquet(file), file.equalityFieldIds().stream().map(this::keyColumn).toList()));
      } else if (file.format() == FileFormat.PUFFIN) {
        byte[] bytes =
            table
                .files
                .lake()
                .storage()
                .get(table.files.relocation().apply(file.location()))
                .read(file.contentOffset(), Math.toIntExact(file.contentSizeInBytes()));
        Snapshots.reading(file.location(), () -> PositionDeleteIndex.deserialize(bytes, file))
            .forEach(position -> positions.add(Math.toIntExact(position)));
      } else {
        positions.or(
            files
                .positions(parquet(file), OF_POSITIONS)
                .getOrDefault(task.file().location(), Deletions.NONE.positions()));
      }
    }
    return new Deletions(positions, keys);
  }

  /// Only a hash needs this: the file's own bounds are as close as those of a day or a prefix.
  @SuppressWarnings("unchecked")
  private boolean mayBeInPartition(int position, TableColumn column, Domain domain) {
    Transform<Object, Object> transform =
        (Transform<Object, Object>) task.spec().fields().get(position).transform();
    boolean isText =
        column.type().isText()
            && table.schemas.getFirst().findType(column.id()).typeId() == Type.TypeID.STRING;
    if (!transform.toString().startsWith("bucket[") || !(isText || column.type().isInteger())) {
      return true;
    }
    Function<Object, Object> bucketOf =
        transform.bind(isText ? Types.StringType.get() : Types.LongType.get());
    Object own = task.partition().get(position, Object.class);
    return domain
        .values(MOST_HASHED_VALUES)
        .map(
            values ->
                values.stream()
                    .anyMatch(
                        value ->
                            switch (value) {
                              case Value.Int(long number) -> bucketOf.apply(number).equals(own);
                              case Value.Bytes text -> bucketOf.apply(text.text()).equals(own);
                              default -> own == null;
                            }))
        .orElse(true);
  }

  /// It may have been dropped since.
  private TableColumn keyColumn(int id) {
    return table.schemas.stream()
        .flatMap(schema -> Stream.ofNullable(schema.asStruct().field(id)))
        .findFirst()
        .map(table.columns::of)
        .filter(column -> column.unsupported().isEmpty())
        .orElseThrow(
            () ->
                new SheafException(
                    ErrorCode.NOT_SUPPORTED,
                    "%s: Sheaf does not support equality deletes by a field inside a struct, or of a type that it lacks"
                        .formatted(task.file().location())));
  }

  private String parquet(ContentFile<?> file) {
    if (file.format() != FileFormat.PARQUET || file.keyMetadata() != null) {
      throw new SheafException(
          ErrorCode.NOT_SUPPORTED,
          "%s: Sheaf does not support %s files in an Iceberg table"
              .formatted(
                  file.location(), file.keyMetadata() == null ? file.format() : "encrypted"));
    }
    return table.files.relocation().apply(file.location());
  }

  private static <T> Optional<T> of(@Nullable Map<Integer, T> byId, TableColumn column) {
    return Optional.ofNullable(byId).map(known -> known.get(column.id()));
  }
}
