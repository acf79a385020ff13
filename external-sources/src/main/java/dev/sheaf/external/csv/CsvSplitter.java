package dev.sheaf.external.csv;

import static java.util.Objects.requireNonNull;

import dev.sheaf.external.file.Faults;
import dev.sheaf.external.text.Block;
import dev.sheaf.external.text.Splitter;
import dev.sheaf.external.value.Cells;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Takes CSV rows apart, and checks that they have the fields that they should.
final class CsvSplitter implements Splitter<CsvFile> {
  static final String MISQUOTED =
      "text follows a closing quote; write a quote inside quotes twice, or set the option escape or enclose";

  private static final Faults.Fault NULL_OR_NOTHING =
      new Faults.Fault(
          null,
          null,
          "an empty line in a file of one column may be a NULL or no row; set the option keep_empty_rows");

  private final List<String> columns;
  private @Nullable Rows rows;

  CsvSplitter(List<String> columns) {
    this.columns = columns;
  }

  @Override
  public void start(Block block, CsvFile file) {
    rows = new Rows(block, file);
  }

  @Override
  public boolean next(Cells cells, Faults faults) {
    return requireNonNull(rows).next(cells, faults);
  }

  @Override
  public List<String> columns() {
    return columns;
  }

  private static final class Rows {
    private final Block block;
    private final CsvFile file;
    private final Fields fields;
    private final int width;
    private final boolean isUtf8;

    Rows(Block block, CsvFile file) {
      this.block = block;
      this.file = file;
      this.fields = new Fields(block, file.layout().dialect());
      this.width = file.positions().length;
      this.isUtf8 = block.isUtf8(0, block.length());
    }

    boolean next(Cells cells, Faults faults) {
      cells.reset(width, file.positions());
      boolean any = fields.hasNext();
      while (fields.hasNext() && !cells.isFull()) {
        int start = fields.position();
        int first = cells.nextRow();
        fields.next(cells.array(), first, width);
        if (isEmpty(cells.array(), first)
            && !(file.emptyRows() == EmptyRows.KEPT && fields.count() >= width)) {
          if (file.emptyRows() == EmptyRows.AMBIGUOUS) {
            cells.endBadRow(start, fields.rowEnd(), faults, NULL_OR_NOTHING);
          } else if (fields.count() >= width) {
            faults.addEmptyRow();
          }
        } else if (fields.count() < width
            || fields.overflowed()
            || fields.isMisquoted()
            || (!isUtf8 && !block.isUtf8(start, fields.rowEnd()))) {
          cells.endBadRow(start, fields.rowEnd(), faults, new Faults.Fault(null, null, problem()));
        } else {
          cells.endRow(start, fields.rowEnd());
        }
      }
      return any;
    }

    private boolean isEmpty(long[] cells, int first) {
      for (int at = first; at < first + Math.min(width, fields.count()); at++) {
        if (!fields.isBlank(cells[at])) {
          return false;
        }
      }
      return !fields.overflowed();
    }

    private String problem() {
      if (fields.isMisquoted()) {
        return MISQUOTED;
      }
      if (fields.count() >= width && !fields.overflowed()) {
        return "the row is not UTF-8; name the file's character set in the option encoding";
      }
      byte[] separator = file.layout().dialect().separator();
      return "the row has %d %s, but should have %d, separated by %s"
          .formatted(
              fields.count(),
              fields.count() == 1 ? "field" : "fields",
              width,
              separator[0] == '\t' && separator.length == 1
                  ? "tabs"
                  : "'" + new String(separator, StandardCharsets.UTF_8) + "'");
    }
  }
}
