package dev.sheaf.external.json;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.json.JsonBuilder;
import dev.sheaf.exec.json.JsonKind;
import dev.sheaf.exec.json.JsonMembers;
import dev.sheaf.exec.json.JsonPath;
import dev.sheaf.exec.json.JsonPrinter;
import dev.sheaf.exec.json.JsonReader;
import dev.sheaf.exec.json.JsonValue;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.external.file.ColumnNames;
import dev.sheaf.external.file.Faults;
import dev.sheaf.external.text.Block;
import dev.sheaf.external.text.Splitter;
import dev.sheaf.external.value.Cells;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Takes JSON objects apart: into their members, or into what some paths lead to.
final class JsonSplitter implements Splitter<JsonFile> {
  private final Keys keys;
  private final List<JsonPath> paths;
  private final @Nullable JsonPath root;
  private final JsonMembers members = new JsonMembers();
  private final JsonReader reader = new JsonReader();
  private final JsonBuilder found = new JsonBuilder();
  private final TextBuilder text = new TextBuilder();
  private int[] positions = new int[0];
  private @Nullable Source source;

  /// Whether the current record is yet to be read, since it widened the rows.
  private boolean isPending;

  private record Source(Block block, JsonFile file, Records records) {}

  /// @param paths one for each of the columns of `keys`, or none
  JsonSplitter(Keys keys, List<JsonPath> paths, @Nullable JsonPath root) {
    this.keys = keys;
    this.paths = paths;
    this.root = root;
  }

  @Override
  public void start(Block block, JsonFile file) {
    source = new Source(block, file, new Records(block, file.hasLines(), root, reader));
  }

  @Override
  public List<String> columns() {
    return keys.columns();
  }

  @Override
  public boolean next(Cells cells, Faults faults) {
    Source from = requireNonNull(source);
    Records records = from.records;
    reset(cells);
    while (!cells.isFull() && (isPending || nextRecord(from))) {
      String problem = read(from.block, records, cells);
      isPending = columns().size() > cells.width();
      if (isPending) {
        ColumnNames.checkCount(from.file.input(), columns().size());
        if (cells.rows() > 0) {
          break;
        }
        reset(cells);
      } else if (problem == null) {
        cells.endRow(records.documentStart(), records.documentEnd());
      } else {
        cells.endBadRow(
            records.documentStart(),
            records.documentEnd(),
            faults,
            new Faults.Fault(null, null, problem));
      }
    }
    return cells.rows() > 0;
  }

  private void reset(Cells cells) {
    if (positions.length != columns().size()) {
      positions = IntStream.range(0, columns().size()).toArray();
    }
    cells.reset(positions.length, positions);
  }

  private static boolean nextRecord(Source from) {
    try {
      return from.records.next();
    } catch (SheafException e) {
      throw from.file
          .input()
          .error(e.code(), from.block.lineAt(from.records.documentStart()), e.getMessage());
    }
  }

  /// Fills the next row's cells, or else returns what is wrong with it.
  private @Nullable String read(Block block, Records records, Cells cells) {
    int first = cells.nextRow();
    Arrays.fill(cells.array(), first, first + cells.width(), Cells.ABSENT);
    if (records.start() == records.end()) {
      return "the document is not JSON, or has nothing at json_root";
    }
    try {
      return paths.isEmpty()
          ? readMembers(block, records, cells, first)
          : readPaths(block, records, cells.array(), first);
    } catch (SheafException e) {
      if (e.code() != ErrorCode.LIMIT_EXCEEDED) {
        throw e;
      }
      return e.getMessage();
    }
  }

  private @Nullable String readMembers(Block block, Records records, Cells cells, int first) {
    long[] row = cells.array();
    if (!members.start(block.bytes(), records.start(), records.end())) {
      return "the row is not a JSON object";
    }
    for (int place = 0; ; place++) {
      int column = keys.next(members, place);
      if (column == Keys.END
          || !members.nextValue()
          || (column == Keys.NEW && columns().size() > ColumnNames.MAX_COLUMNS)) {
        break;
      }
      if (column >= 0 && column < cells.width()) {
        if (row[first + column] != Cells.ABSENT) {
          return "the row has two members named '%s'".formatted(columns().get(column));
        }
        row[first + column] = cell(block);
      }
    }
    return members.isWhole() && members.position() == records.end()
        ? null
        : malformed(block, records);
  }

  private String malformed(Block block, Records records) {
    int at = members.position();
    return at == records.end()
        ? "the row is not JSON: it ends too soon"
        : "the row is not JSON in UTF-8, from '%s'"
            .formatted(block.text(at, Math.min(records.end(), at + 20)));
  }

  private long cell(Block block) {
    int start = members.valueStart();
    int length = members.valueEnd() - start;
    return switch (block.bytes()[start]) {
      case 'n' -> Cells.ABSENT;
      case '{', '[' -> Cells.of(start, length, Cells.NESTED);
      case '"' ->
          members.valueHasEscapes()
              ? kept(block, members.appendString(text.clear()), Cells.STRING)
              : Cells.of(start + 1, length - 2, Cells.STRING);
      default -> Cells.of(start, length, Cells.BARE);
    };
  }

  private @Nullable String readPaths(Block block, Records records, long[] row, int first) {
    JsonValue document = reader.read(block.bytes(), records.start(), records.end());
    if (document == null) {
      return "the row is not JSON in UTF-8";
    }
    for (int column = 0; column < paths.size(); column++) {
      JsonValue value = paths.get(column).find(document, 0, found);
      if (value != null && value.kind() != JsonKind.NULL) {
        int kind =
            value.kind().isContainer()
                ? Cells.NESTED
                : value.kind() == JsonKind.STRING ? Cells.STRING : Cells.BARE;
        row[first + column] = kept(block, JsonPrinter.printUnquoted(value, text.clear()), kind);
      }
    }
    return null;
  }

  private static long kept(Block block, TextBuilder value, int kind) {
    return Cells.of(block.add(value), value.length(), kind);
  }
}
