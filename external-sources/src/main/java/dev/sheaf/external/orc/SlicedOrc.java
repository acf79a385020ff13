package dev.sheaf.external.orc;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.slice.Slice;
import dev.sheaf.external.slice.SlicedFile;
import dev.sheaf.external.slice.TableColumn;
import dev.sheaf.external.storage.Blob;
import dev.sheaf.planner.catalog.Names;
import java.util.List;
import java.util.TreeMap;
import org.apache.orc.Reader;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/// An ORC file of a lake table.
public final class SlicedOrc implements SlicedFile {
  /// The format's reader starts with so many of a file's last bytes.
  private static final int TAIL_BYTES = 16 << 10;

  private static final int BYTES_PER_PART = 300;
  private final String name;
  private final List<Field> fields;
  private final List<OrcRows.Stripe> stripes;
  private final Blob.Span tail;

  /// Reads its footer.
  public SlicedOrc(Blob blob) {
    OrcRows rows = new OrcRows(List.of(blob.asFile()), 1);
    this.name = blob.name();
    this.fields = rows.fields();
    this.stripes = rows.stripes();
    this.tail =
        new Blob.Span(
            stripes.isEmpty() ? 0 : spanOf(stripes.getLast()).end() - TAIL_BYTES, blob.size());
  }

  @Override
  public List<Slice> slices(List<TableColumn> columns) {
    int[] positions = columns.stream().mapToInt(this::find).toArray();
    return stripes.stream().<Slice>map(stripe -> new StripeSlice(stripe, positions, tail)).toList();
  }

  public static DataType typeOf(TypeDescription type) {
    return OrcColumn.typeOf(type, "", InputFile.ofSpans("", 0, new TreeMap<>()));
  }

  @Override
  public long weight() {
    return (long) BYTES_PER_PART * (fields.size() + stripes.size());
  }

  /// Its position, or -1.
  private int find(TableColumn column) {
    if (fields.stream().allMatch(field -> field.name().matches("_col\\d+"))
        && !column.field().name().matches("_col\\d+")) {
      throw new SheafException(
          ErrorCode.NOT_SUPPORTED,
          name + ": Sheaf does not support ORC files without column names, as Hive 1 wrote them");
    }
    int at =
        Iterables.indexOf(
            fields,
            field -> column.storedNames().stream().anyMatch(field.name()::equalsIgnoreCase));
    if (at >= 0
        && !column.takes(fields.get(at).type())
        && !Names.same(column.type().toString(), fields.get(at).type().toString())) {
      throw column.refusal(name, fields.get(at).type());
    }
    return at;
  }

  private static Blob.Span spanOf(OrcRows.Stripe stripe) {
    return new Blob.Span(
        stripe.place().getOffset(), stripe.place().getOffset() + stripe.place().getLength());
  }

  private record StripeSlice(OrcRows.Stripe stripe, int[] positions, Blob.Span tail)
      implements Slice {
    @Override
    public long firstRow() {
      return stripe.firstRow();
    }

    @Override
    public long rows() {
      return stripe.rows();
    }

    @Override
    public boolean has(int column) {
      return positions[column] >= 0;
    }

    @Override
    public List<Blob.Span> spans(List<Integer> read) {
      return read.isEmpty() ? List.of() : List.of(spanOf(stripe), tail);
    }

    @Override
    public Reader newReader(Workspace workspace) {
      return new SliceReader(workspace);
    }
  }

  private static final class SliceReader implements Slice.Reader {
    private final Workspace workspace;
    private OrcRows.@Nullable StripeReader rows;

    SliceReader(Workspace workspace) {
      this.workspace = workspace;
    }

    @Override
    public void open(Slice slice, List<Integer> read, InputFile fetched) {
      close();
      StripeSlice own = (StripeSlice) slice;
      OrcRows.Stripe stripe = own.stripe;
      rows = new OrcRows.StripeReader(read, workspace);
      rows.open(
          new OrcRows.Stripe(
              fetched,
              own.positions,
              stripe.place(),
              stripe.firstRow(),
              stripe.rows(),
              stripe.stride(),
              stripe.isGregorian()));
    }

    @Override
    public @Nullable Batch next() {
      return requireNonNull(rows).next();
    }

    @Override
    public void close() {
      if (rows != null) {
        rows.close();
      }
    }
  }
}
