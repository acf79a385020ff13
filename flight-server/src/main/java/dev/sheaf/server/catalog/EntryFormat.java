package dev.sheaf.server.catalog;

import static dev.sheaf.server.catalog.ChangeCodecs.CHANGE;
import static dev.sheaf.server.catalog.ChangeCodecs.DELETION;
import static dev.sheaf.server.catalog.Codec.BOOLEAN;
import static dev.sheaf.server.catalog.Codec.LONG;
import static dev.sheaf.server.catalog.Codec.STRING;
import static dev.sheaf.server.catalog.Codec.TIME;
import static dev.sheaf.server.catalog.Codec.variant;
import static dev.sheaf.server.catalog.DefinitionCodecs.PARTITION;
import static dev.sheaf.server.catalog.DefinitionCodecs.TABLE;
import static dev.sheaf.server.catalog.RowCodecs.SEGMENT;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.store.rowset.Part;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.CRC32C;

/// The bytes of proposals and outcomes: a version byte, the body, and the CRC32C of both. A test
/// pins them, and changing them needs a new version.
public final class EntryFormat {
  private static final byte VERSION = 1;
  private static final int WRITE_BUFFER_BYTES = 256;

  private static final Codec<Entry.NewTable> NEW_TABLE =
      new Codec<>(
          (out, table) ->
              out.put(STRING, table.database())
                  .put(TABLE, table.definition())
                  .putAll(PARTITION, table.partitions()),
          in -> new Entry.NewTable(in.get(STRING), in.get(TABLE), in.getAll(PARTITION)));

  private static final Codec<Entry> ENTRY =
      Codec.oneOf(
          Entry.class,
          List.of(
              variant(
                  0,
                  Entry.CreateDatabase.class,
                  (out, entry) -> out.put(STRING, entry.name()),
                  in -> new Entry.CreateDatabase(in.get(STRING))),
              variant(
                  1,
                  Entry.DropDatabase.class,
                  (out, entry) -> out.put(STRING, entry.name()).put(BOOLEAN, entry.force()),
                  in -> new Entry.DropDatabase(in.get(STRING), in.get(BOOLEAN))),
              variant(
                  2,
                  Entry.RecoverDatabase.class,
                  (out, entry) -> out.put(STRING, entry.name()),
                  in -> new Entry.RecoverDatabase(in.get(STRING))),
              variant(
                  3,
                  Entry.CreateTable.class,
                  (out, entry) -> out.put(NEW_TABLE, entry.table()),
                  in -> new Entry.CreateTable(in.get(NEW_TABLE))),
              variant(
                  4,
                  Entry.DropTable.class,
                  (out, entry) ->
                      out.put(STRING, entry.database())
                          .put(STRING, entry.name())
                          .put(BOOLEAN, entry.force()),
                  in -> new Entry.DropTable(in.get(STRING), in.get(STRING), in.get(BOOLEAN))),
              variant(
                  5,
                  Entry.RecoverTable.class,
                  (out, entry) -> out.put(STRING, entry.database()).put(STRING, entry.name()),
                  in -> new Entry.RecoverTable(in.get(STRING), in.get(STRING))),
              variant(
                  6,
                  Entry.RenameTable.class,
                  (out, entry) -> out.put(LONG, entry.tableId()).put(STRING, entry.name()),
                  in -> new Entry.RenameTable(in.get(LONG), in.get(STRING))),
              variant(
                  7,
                  Entry.SwapTables.class,
                  (out, entry) -> out.put(LONG, entry.tableId()).put(LONG, entry.otherId()),
                  in -> new Entry.SwapTables(in.get(LONG), in.get(LONG))),
              variant(
                  8,
                  Entry.PutView.class,
                  (out, entry) ->
                      out.put(DefinitionCodecs.VIEW, entry.view())
                          .put(BOOLEAN, entry.mayCreate())
                          .put(BOOLEAN, entry.mayReplace()),
                  in ->
                      new Entry.PutView(
                          in.get(DefinitionCodecs.VIEW), in.get(BOOLEAN), in.get(BOOLEAN))),
              variant(
                  9,
                  Entry.DropView.class,
                  (out, entry) -> out.put(STRING, entry.database()).put(STRING, entry.name()),
                  in -> new Entry.DropView(in.get(STRING), in.get(STRING))),
              variant(
                  10,
                  Entry.BeginWrite.class,
                  (out, entry) -> out.put(Codec.UUID, entry.node()).put(LONG, entry.tableId()),
                  in -> new Entry.BeginWrite(in.get(Codec.UUID), in.get(LONG))),
              variant(
                  11,
                  Entry.BeginTable.class,
                  (out, entry) ->
                      out.put(Codec.UUID, entry.node())
                          .put(NEW_TABLE, entry.table())
                          .put(BOOLEAN, entry.replaces()),
                  in ->
                      new Entry.BeginTable(in.get(Codec.UUID), in.get(NEW_TABLE), in.get(BOOLEAN))),
              variant(
                  12,
                  Entry.Change.class,
                  (out, entry) ->
                      out.put(LONG, entry.writeId())
                          .put(LONG, entry.tableId())
                          .put(CHANGE, entry.change()),
                  in -> new Entry.Change(in.get(LONG), in.get(LONG), in.get(CHANGE))),
              variant(
                  13,
                  Entry.StageDeletions.class,
                  (out, entry) ->
                      out.put(LONG, entry.writeId()).putAll(DELETION, entry.deletions()),
                  in -> new Entry.StageDeletions(in.get(LONG), in.getAll(DELETION))),
              variant(
                  14,
                  Entry.Commit.class,
                  (out, entry) ->
                      out.put(LONG, entry.writeId())
                          .put(LONG, entry.tableId())
                          .put(CHANGE, entry.change())
                          .put(STRING, entry.label()),
                  in ->
                      new Entry.Commit(in.get(LONG), in.get(LONG), in.get(CHANGE), in.get(STRING))),
              variant(
                  15,
                  Entry.ArchiveEra.class,
                  (out, entry) ->
                      out.put(LONG, entry.writeId())
                          .put(LONG, entry.tableId())
                          .put(TIME, entry.start())
                          .put(SEGMENT, entry.file()),
                  in ->
                      new Entry.ArchiveEra(
                          in.get(LONG), in.get(LONG), in.get(TIME), in.get(SEGMENT))),
              variant(
                  16,
                  Entry.Abort.class,
                  (out, entry) -> out.put(LONG, entry.writeId()),
                  in -> new Entry.Abort(in.get(LONG))),
              variant(17, Entry.Expire.class, (_, _) -> {}, _ -> new Entry.Expire()),
              variant(
                  18,
                  Entry.ForgetFiles.class,
                  (out, entry) -> out.put(LONG, entry.throughIndex()),
                  in -> new Entry.ForgetFiles(in.get(LONG))),
              variant(
                  19,
                  Entry.FreeSegments.class,
                  (out, entry) ->
                      out.put(LONG, entry.writeId()).putAll(Codec.INT, entry.ordinals()),
                  in -> new Entry.FreeSegments(in.get(LONG), in.getAll(Codec.INT))),
              variant(
                  20,
                  Entry.OfCluster.class,
                  (out, entry) -> out.put(ClusterCodecs.CHANGE, entry.change()),
                  in -> new Entry.OfCluster(in.get(ClusterCodecs.CHANGE))),
              variant(
                  21,
                  Entry.Checked.class,
                  (out, entry) ->
                      out.put(LONG, entry.tableId())
                          .put(Codec.FIXED_LONG, entry.stamp())
                          .put(EntryFormat.ENTRY, entry.entry()),
                  in ->
                      new Entry.Checked(
                          in.get(LONG), in.get(Codec.FIXED_LONG), in.get(EntryFormat.ENTRY))),
              variant(
                  22,
                  Entry.OfAccess.class,
                  (out, entry) -> out.put(AccessCodecs.CHANGE, entry.change()),
                  in -> new Entry.OfAccess(in.get(AccessCodecs.CHANGE))),
              variant(
                  23,
                  Entry.By.class,
                  (out, entry) ->
                      out.put(LONG, entry.userId()).put(EntryFormat.ENTRY, entry.entry()),
                  in -> new Entry.By(in.get(LONG), in.get(EntryFormat.ENTRY))),
              variant(
                  24,
                  Entry.Together.class,
                  (out, entry) -> out.putAll(EntryFormat.ENTRY, entry.entries()),
                  in -> new Entry.Together(in.getAll(EntryFormat.ENTRY))),
              variant(
                  25,
                  Entry.StoreView.class,
                  (out, entry) ->
                      out.put(DefinitionCodecs.VIEW, entry.view())
                          .putAll(DefinitionCodecs.VIEW_COLUMN, entry.columns())
                          .put(TABLE, entry.storage())
                          .put(LONG, entry.driverId())
                          .put(Codec.FIXED_LONG, entry.fingerprint()),
                  in ->
                      new Entry.StoreView(
                          in.get(DefinitionCodecs.VIEW),
                          in.getAll(DefinitionCodecs.VIEW_COLUMN),
                          in.get(TABLE),
                          in.get(LONG),
                          in.get(Codec.FIXED_LONG))),
              variant(26, Entry.FillView.class, ViewCodecs.FILL.writer(), ViewCodecs.FILL.reader()),
              variant(
                  27,
                  Entry.WithViews.class,
                  (out, entry) ->
                      out.put(EntryFormat.ENTRY, entry.commit())
                          .putAll(ViewCodecs.FILL, entry.views()),
                  in -> new Entry.WithViews(in.get(EntryFormat.ENTRY), in.getAll(ViewCodecs.FILL))),
              variant(
                  28,
                  Entry.RefreshFailed.class,
                  (out, entry) -> out.put(LONG, entry.storageId()).put(STRING, entry.error()),
                  in -> new Entry.RefreshFailed(in.get(LONG), in.get(STRING)))));

  private static final Codec<Proposal> PROPOSAL =
      new Codec<>(
          (out, proposal) ->
              out.put(Codec.UUID, proposal.id())
                  .put(TIME, proposal.time())
                  .put(LONG, proposal.after())
                  .put(ENTRY, proposal.entry()),
          in -> new Proposal(in.get(Codec.UUID), in.get(TIME), in.get(LONG), in.get(ENTRY)));

  private static final Codec<ErrorCode> ERROR_CODE = Codec.named(ErrorCode.class);

  static final Codec<Outcome> OUTCOME =
      Codec.oneOf(
          Outcome.class,
          List.of(
              variant(
                  0,
                  Outcome.Applied.class,
                  (out, applied) -> out.put(LONG, applied.number()),
                  in -> new Outcome.Applied(in.get(LONG))),
              variant(
                  1,
                  Outcome.Refused.class,
                  (out, refused) ->
                      out.put(ERROR_CODE, refused.code()).put(STRING, refused.message()),
                  in -> new Outcome.Refused(in.get(ERROR_CODE), in.get(STRING))),
              variant(2, Outcome.Repeated.class, (_, _) -> {}, _ -> new Outcome.Repeated())));

  private EntryFormat() {}

  public static byte[] encode(Proposal proposal) {
    return seal(PROPOSAL, proposal);
  }

  public static byte[] encode(Outcome outcome) {
    return seal(OUTCOME, outcome);
  }

  public static byte[] encode(Part part) {
    return seal(RowCodecs.PART, part);
  }

  public static Part decodePart(byte[] bytes) {
    return unseal(RowCodecs.PART, ByteBuffer.wrap(bytes));
  }

  public static Proposal decodeProposal(ByteBuffer bytes) {
    return unseal(PROPOSAL, bytes);
  }

  public static Outcome decodeOutcome(ByteBuffer bytes) {
    return unseal(OUTCOME, bytes);
  }

  static void checkVersion(String what, int found, int known) {
    if (found != known) {
      throw new SheafException(
          ErrorCode.CORRUPT_DATA,
          "%s has format version %d, and this Sheaf reads only %d".formatted(what, found, known));
    }
  }

  static <T> byte[] seal(Codec<T> codec, T value) {
    ByteArrayOutputStream sealed = new ByteArrayOutputStream(WRITE_BUFFER_BYTES);
    CodedOutputStream stream = CodedOutputStream.newInstance(sealed, WRITE_BUFFER_BYTES);
    try {
      stream.writeRawByte(VERSION);
      new Codec.Output(stream).put(codec, value);
      stream.writeFixed32NoTag(0);
      stream.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    ByteBuffer bytes = ByteBuffer.wrap(sealed.toByteArray());
    int end = bytes.limit() - Integer.BYTES;
    return bytes.putInt(end, checksum(bytes.slice(0, end))).array();
  }

  private static <T> T unseal(Codec<T> codec, ByteBuffer sealed) {
    return unseal(codec, sealed, "A log entry");
  }

  static <T> T unseal(Codec<T> codec, ByteBuffer sealed, String what) {
    ByteBuffer bytes = sealed.slice();
    int end = bytes.limit() - Integer.BYTES;
    if (end < 1 || bytes.getInt(end) != checksum(bytes.slice(0, end))) {
      throw new SheafException(ErrorCode.CORRUPT_DATA, what + " fails its checksum");
    }
    checkVersion(what, bytes.get(0), VERSION);
    try {
      return new Codec.Input(CodedInputStream.newInstance(bytes.slice(1, end - 1))).get(codec);
    } catch (IOException | RuntimeException e) {
      throw new SheafException(ErrorCode.CORRUPT_DATA, what + " cannot be read: " + e, e);
    }
  }

  private static int checksum(ByteBuffer bytes) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes);
    return (int) checksum.getValue();
  }
}
