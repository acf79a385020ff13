package dev.sheaf.server.catalog;

import static dev.sheaf.server.catalog.Codec.BOOLEAN;
import static dev.sheaf.server.catalog.Codec.INT;
import static dev.sheaf.server.catalog.Codec.LONG;
import static dev.sheaf.server.catalog.Codec.STRING;
import static dev.sheaf.server.catalog.Codec.variant;
import static dev.sheaf.server.catalog.DefinitionCodecs.PARTITION;
import static dev.sheaf.server.catalog.DefinitionCodecs.TABLE;
import static dev.sheaf.server.catalog.RowCodecs.ROWS;
import static dev.sheaf.server.catalog.RowCodecs.SEGMENT;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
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

  private static final Codec<TabletId> TABLET =
      new Codec<>(
          (out, tablet) -> out.put(LONG, tablet.partitionId()).put(INT, tablet.bucket()),
          in -> new TabletId(in.get(LONG), in.get(INT)));

  private static final Codec<Entry.Addition> ADDITION =
      Codec.oneOf(
          Entry.Addition.class,
          List.of(
              variant(
                  0,
                  Entry.Addition.InEntry.class,
                  (out, added) -> out.put(TABLET, added.tablet()).put(ROWS, added.rows()),
                  in -> new Entry.Addition.InEntry(in.get(TABLET), in.get(ROWS))),
              variant(
                  1,
                  Entry.Addition.InFiles.class,
                  (out, added) -> out.put(TABLET, added.tablet()).putAll(SEGMENT, added.segments()),
                  in -> new Entry.Addition.InFiles(in.get(TABLET), in.getAll(SEGMENT)))));

  private static final Codec<Entry.Flushed> FLUSHED =
      new Codec<>(
          (out, flushed) ->
              out.put(TABLET, flushed.tablet())
                  .put(LONG, flushed.firstVersion())
                  .put(LONG, flushed.lastVersion())
                  .putAll(SEGMENT, flushed.segments()),
          in -> new Entry.Flushed(in.get(TABLET), in.get(LONG), in.get(LONG), in.getAll(SEGMENT)));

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
                  (out, entry) -> out.put(STRING, entry.name()),
                  in -> new Entry.DropDatabase(in.get(STRING))),
              variant(
                  2,
                  Entry.CreateTable.class,
                  (out, entry) -> out.put(NEW_TABLE, entry.table()),
                  in -> new Entry.CreateTable(in.get(NEW_TABLE))),
              variant(
                  3,
                  Entry.DropTable.class,
                  (out, entry) -> out.put(STRING, entry.database()).put(STRING, entry.name()),
                  in -> new Entry.DropTable(in.get(STRING), in.get(STRING))),
              variant(
                  4,
                  Entry.BeginWrite.class,
                  (out, entry) -> out.put(Codec.UUID, entry.node()).put(LONG, entry.tableId()),
                  in -> new Entry.BeginWrite(in.get(Codec.UUID), in.get(LONG))),
              variant(
                  5,
                  Entry.BeginTable.class,
                  (out, entry) ->
                      out.put(Codec.UUID, entry.node())
                          .put(NEW_TABLE, entry.table())
                          .put(BOOLEAN, entry.replaces()),
                  in ->
                      new Entry.BeginTable(in.get(Codec.UUID), in.get(NEW_TABLE), in.get(BOOLEAN))),
              variant(
                  6,
                  Entry.AddPartitions.class,
                  (out, entry) ->
                      out.put(LONG, entry.writeId()).putAll(PARTITION, entry.partitions()),
                  in -> new Entry.AddPartitions(in.get(LONG), in.getAll(PARTITION))),
              variant(
                  7,
                  Entry.Commit.class,
                  (out, entry) ->
                      out.put(LONG, entry.writeId())
                          .put(LONG, entry.tableId())
                          .put(LONG, entry.layoutEpoch())
                          .putAll(Codec.UUID, entry.holders())
                          .putAll(ADDITION, entry.additions())
                          .put(SummaryCodecs.SUMMARY, entry.summary()),
                  in ->
                      new Entry.Commit(
                          in.get(LONG),
                          in.get(LONG),
                          in.get(LONG),
                          in.getAll(Codec.UUID),
                          in.getAll(ADDITION),
                          in.get(SummaryCodecs.SUMMARY))),
              variant(
                  8,
                  Entry.Flush.class,
                  (out, entry) ->
                      out.put(LONG, entry.writeId())
                          .put(LONG, entry.tableId())
                          .put(LONG, entry.layoutEpoch())
                          .putAll(Codec.UUID, entry.holders())
                          .putAll(FLUSHED, entry.rowsets()),
                  in ->
                      new Entry.Flush(
                          in.get(LONG),
                          in.get(LONG),
                          in.get(LONG),
                          in.getAll(Codec.UUID),
                          in.getAll(FLUSHED))),
              variant(
                  9,
                  Entry.Abort.class,
                  (out, entry) -> out.put(LONG, entry.writeId()),
                  in -> new Entry.Abort(in.get(LONG))),
              variant(
                  10,
                  Entry.ForgetFiles.class,
                  (out, entry) -> out.put(LONG, entry.throughIndex()),
                  in -> new Entry.ForgetFiles(in.get(LONG))),
              variant(
                  11,
                  Entry.PutView.class,
                  (out, entry) ->
                      out.put(DefinitionCodecs.VIEW, entry.view())
                          .put(BOOLEAN, entry.mayCreate())
                          .put(BOOLEAN, entry.mayReplace()),
                  in ->
                      new Entry.PutView(
                          in.get(DefinitionCodecs.VIEW), in.get(BOOLEAN), in.get(BOOLEAN))),
              variant(
                  12,
                  Entry.DropView.class,
                  (out, entry) -> out.put(STRING, entry.database()).put(STRING, entry.name()),
                  in -> new Entry.DropView(in.get(STRING), in.get(STRING)))));

  private static final Codec<Proposal> PROPOSAL =
      new Codec<>(
          (out, proposal) -> out.put(Codec.UUID, proposal.id()).put(ENTRY, proposal.entry()),
          in -> new Proposal(in.get(Codec.UUID), in.get(ENTRY)));

  private static final Codec<ErrorCode> ERROR_CODE = Codec.named(ErrorCode.class);

  static final Codec<Outcome> OUTCOME =
      Codec.oneOf(
          Outcome.class,
          List.of(
              variant(
                  0,
                  Outcome.Applied.class,
                  (out, applied) -> out.put(LONG, applied.writeId()),
                  in -> new Outcome.Applied(in.get(LONG))),
              variant(
                  1,
                  Outcome.Refused.class,
                  (out, refused) ->
                      out.put(ERROR_CODE, refused.code()).put(STRING, refused.message()),
                  in -> new Outcome.Refused(in.get(ERROR_CODE), in.get(STRING)))));

  private EntryFormat() {}

  public static byte[] encode(Proposal proposal) {
    return seal(PROPOSAL, proposal);
  }

  public static byte[] encode(Outcome outcome) {
    return seal(OUTCOME, outcome);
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

  private static <T> byte[] seal(Codec<T> codec, T value) {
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
    ByteBuffer bytes = sealed.slice();
    int end = bytes.limit() - Integer.BYTES;
    if (end < 1 || bytes.getInt(end) != checksum(bytes.slice(0, end))) {
      throw new SheafException(ErrorCode.CORRUPT_DATA, "A log entry fails its checksum");
    }
    checkVersion("A log entry", bytes.get(0), VERSION);
    try {
      return new Codec.Input(CodedInputStream.newInstance(bytes.slice(1, end - 1))).get(codec);
    } catch (IOException e) {
      throw new SheafException(ErrorCode.CORRUPT_DATA, "A log entry cannot be read: " + e, e);
    }
  }

  private static int checksum(ByteBuffer bytes) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes);
    return (int) checksum.getValue();
  }
}
