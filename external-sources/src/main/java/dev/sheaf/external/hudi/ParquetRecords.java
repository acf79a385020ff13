package dev.sheaf.external.hudi;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.avro.HoodieAvroUtils;
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.util.ConfigUtils;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.common.util.collection.CloseableMappingIterator;
import org.apache.hudi.io.storage.HoodieAvroFileReader;
import org.apache.hudi.io.storage.HoodieIOFactory;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/// Reads a base file, or a log's Parquet block, for Hudi's merge. Hudi's own way takes a decimal
/// that Spark has stored as an integer for a whole number.
final class ParquetRecords {
  private ParquetRecords() {}

  static ClosableIterator<IndexedRecord> read(
      StoragePath file, HoodieStorage storage, Schema wanted) throws IOException {
    HoodieAvroFileReader reader =
        (HoodieAvroFileReader)
            HoodieIOFactory.getIOFactory(storage)
                .getReaderFactory(HoodieRecord.HoodieRecordType.AVRO)
                .getFileReader(
                    ConfigUtils.DEFAULT_HUDI_CONFIG_FOR_READER,
                    file,
                    HoodieFileFormat.PARQUET,
                    Option.empty());
    return new CloseableMappingIterator<>(
        reader.getIndexedRecordIterator(reader.getSchema(), reader.getSchema()),
        row -> fitted(row, wanted));
  }

  private static IndexedRecord fitted(IndexedRecord row, Schema wanted) {
    GenericData.Record result = new GenericData.Record(wanted);
    for (Schema.Field field : wanted.getFields()) {
      Schema.Field stored = row.getSchema().getField(field.name());
      result.put(
          field.pos(),
          stored == null ? null : fitted(row.get(stored.pos()), stored.schema(), field.schema()));
    }
    return result;
  }

  private static @Nullable Object fitted(
      @Nullable Object value, Schema storedOrNull, Schema wantedOrNull) {
    Schema stored = withoutNull(storedOrNull);
    Schema wanted = withoutNull(wantedOrNull);
    return switch (value) {
      case null -> null;
      case IndexedRecord row -> fitted(row, wanted);
      case Collection<?> items ->
          items.stream()
              .map(item -> fitted(item, stored.getElementType(), wanted.getElementType()))
              .toList();
      case Map<?, ?> entries -> {
        Map<Object, @Nullable Object> result = new HashMap<>();
        entries.forEach(
            (key, item) ->
                result.put(key, fitted(item, stored.getValueType(), wanted.getValueType())));
        yield result;
      }
      case Number unscaled when wanted.getLogicalType() instanceof LogicalTypes.Decimal type -> {
        BigDecimal number = BigDecimal.valueOf(unscaled.longValue(), type.getScale());
        Conversions.DecimalConversion decimals = new Conversions.DecimalConversion();
        yield wanted.getType() == Schema.Type.FIXED
            ? decimals.toFixed(number, wanted, type)
            : decimals.toBytes(number, wanted, type);
      }
      default -> HoodieAvroUtils.rewritePrimaryType(value, stored, wanted);
    };
  }

  private static Schema withoutNull(Schema schema) {
    return schema.isUnion()
        ? schema.getTypes().stream()
            .filter(each -> each.getType() != Schema.Type.NULL)
            .findFirst()
            .orElse(schema)
        : schema;
  }
}
