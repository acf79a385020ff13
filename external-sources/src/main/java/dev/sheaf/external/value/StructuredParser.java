package dev.sheaf.external.value;

import com.google.common.base.Suppliers;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.format.NestedParser;
import dev.sheaf.exec.json.JsonPrinter;
import dev.sheaf.exec.nested.NestedBuilder;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.file.VectorWriter;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Parses a column's binary, JSON or nested values. Used by one thread.
final class StructuredParser {
  private final DataType type;
  private final Supplier<NestedBuilder> builder;
  private final Supplier<NestedParser> nested;

  private final TextBuilder scratch = new TextBuilder();

  StructuredParser(DataType type, ZoneId zone, Workspace workspace) {
    this.type = type;
    this.builder = Suppliers.memoize(() -> new NestedBuilder(type, workspace));
    this.nested = Suppliers.memoize(() -> new NestedParser(zone));
  }

  /// Adds the value, or else returns what is wrong with it.
  @Nullable String add(long cell, byte[] bytes, VectorWriter writer) {
    int start = Cells.start(cell);
    int end = start + Cells.length(cell);
    try {
      if (type.kind() == TypeKind.JSON) {
        return Cells.kind(cell) == Cells.STRING
            ? addJsonString(bytes, start, end, writer)
            : addJson(bytes, start, end, writer);
      }
      if (!type.isNested()) {
        return addBinary(bytes, start, end, writer);
      }
      if (!nested.get().parse(bytes, start, end, builder.get())) {
        return "is not a value of type " + type;
      }
      writer.add(builder.get());
      return null;
    } catch (SheafException e) {
      if (e.code() != ErrorCode.LIMIT_EXCEEDED) {
        throw e;
      }
      return "is past a limit. " + e.getMessage();
    }
  }

  private @Nullable String addJsonString(byte[] bytes, int start, int end, VectorWriter writer) {
    JsonPrinter.closeString(1, scratch.clear().append('"').append(bytes, start, end));
    return addJson(scratch.bytes(), 0, scratch.length(), writer);
  }

  private static @Nullable String addJson(byte[] bytes, int start, int end, VectorWriter writer) {
    return writer.addJson(bytes, start, end) ? null : "is not JSON";
  }

  /// Hexadecimal digits after `\x`, as exports have them, and otherwise the text's own bytes.
  private @Nullable String addBinary(byte[] bytes, int start, int end, VectorWriter writer) {
    byte[] value = Arrays.copyOfRange(bytes, start, end);
    if (value.length >= 2 && value[0] == '\\' && value[1] == 'x') {
      try {
        value =
            HexFormat.of()
                .parseHex(new String(value, 2, value.length - 2, StandardCharsets.US_ASCII));
      } catch (IllegalArgumentException _) {
        return "starts with \\x, but is not hexadecimal";
      }
    }
    if (type.precision() > 0 && value.length > type.precision()) {
      return "is too long for " + type;
    }
    writer.add(value, 0, value.length);
    return null;
  }
}
