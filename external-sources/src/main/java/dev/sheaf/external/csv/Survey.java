package dev.sheaf.external.csv;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.file.OpenFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The first pass over CSV files, on all cores: it checks their structure, splits them into chunks
/// of whole rows, and gathers evidence of the columns' types.
///
/// A file is split at line breaks, any of which may turn out to lie inside quotes. The piece before
/// such a break then ends in an open quote, and is surveyed again together with those after it. So
/// each chunk starts where a sound one ended, and only the parser ever decides what a row is.
final class Survey {
  private final boolean[] inferred;
  private final List<Chunk> chunks = new ArrayList<>();
  private final TypeEvidence[] evidence;
  private final @Nullable InputFile[] firstOddFiles;
  private long nextLine;

  /// The bytes from `cuts[index]` to `cuts[index + 1]`, which are presumed to be whole rows.
  private record Piece(CsvFile file, long[] cuts, int index) {}

  private record Findings(long end, long rows, long lines, TypeEvidence[] evidence) {}

  /// @param findings null if the piece has a fault, or seems to
  private record Attempt(Piece piece, @Nullable Findings findings) {}

  /// @param inferred which of the table's columns need evidence
  Survey(List<CsvFile> files, boolean[] inferred, long chunkBytes) {
    this.inferred = inferred;
    this.evidence = noEvidence();
    this.firstOddFiles = new InputFile[inferred.length];
    files.stream()
        .flatMap(file -> pieces(file, chunkBytes))
        .gather(Gatherers.mapConcurrent(Runtime.getRuntime().availableProcessors(), this::attempt))
        .forEachOrdered(this::accept);
  }

  List<Chunk> chunks() {
    return List.copyOf(chunks);
  }

  TypeEvidence evidence(int column) {
    return evidence[column];
  }

  /// Refuses a column of numbers or dates that are spelt in a way that could only be read as text,
  /// where they would silently sort and compare wrongly.
  void requirePlainSpelling(int column, String name) {
    Optional<String> example = evidence[column].oddSpelling();
    if (example.isPresent()) {
      throw requireNonNull(firstOddFiles[column])
          .error(
              ErrorCode.INVALID_INPUT,
              """
      column '%s' has values such as '%s'. Write numbers as -1234.5 and dates as 2026-12-31; or, \
      to keep them as text, load into a table where the column is VARCHAR, or name it in \
      the 'csv.text_columns' property of FILES"""
                  .formatted(name, example.get()));
    }
  }

  private static Stream<Piece> pieces(CsvFile file, long chunkBytes) {
    long size = file.input().size();
    LongStream.Builder builder = LongStream.builder().add(0);
    try (OpenFile open = file.input().open()) {
      for (long cut = 0; cut < size; builder.add(cut)) {
        cut = afterLineFeed(open, cut + chunkBytes);
      }
    }
    long[] cuts = builder.build().toArray();
    return IntStream.range(0, cuts.length - 1).mapToObj(index -> new Piece(file, cuts, index));
  }

  /// The end of the file will do if no line feed is near: it may have none.
  private static long afterLineFeed(OpenFile open, long from) {
    byte[] block = new byte[4096];
    long limit = Math.min(open.file().size(), from + Records.MAX_ROW_BYTES);
    for (long position = from; position < limit; ) {
      int count = open.read(position, block, 0, block.length);
      for (int i = 0; i < count; i++) {
        if (block[i] == '\n') {
          return position + i + 1;
        }
      }
      position += count;
    }
    return open.file().size();
  }

  private Attempt attempt(Piece piece) {
    try {
      return new Attempt(piece, survey(piece, piece.cuts()[piece.index() + 1], 1));
    } catch (SheafException _) {
      // If the fault is real, it is met again in order, when its line number is known.
      return new Attempt(piece, null);
    }
  }

  private void accept(Attempt attempt) {
    Piece piece = attempt.piece();
    long[] cuts = piece.cuts();
    long start = cuts[piece.index()];
    if (start == 0) {
      nextLine = 1;
    } else if (start < chunks.getLast().end()) {
      return;
    }
    Findings findings = attempt.findings();
    for (int pieces = 1; findings == null; pieces *= 2) {
      findings = survey(piece, cuts[Math.min(piece.index() + pieces, cuts.length - 1)], nextLine);
    }
    chunks.add(new Chunk(piece.file(), start, findings.end(), nextLine, findings.rows()));
    nextLine += findings.lines();
    for (int column = 0; column < evidence.length; column++) {
      evidence[column].add(findings.evidence()[column]);
      if (firstOddFiles[column] == null && evidence[column].oddSpelling().isPresent()) {
        firstOddFiles[column] = piece.file().input();
      }
    }
  }

  /// Null if `end` is not the end of a row.
  private @Nullable Findings survey(Piece piece, long end, long firstLine) {
    CsvFile file = piece.file();
    long start = piece.cuts()[piece.index()];
    TypeEvidence[] found = noEvidence();
    Records records = new Records(file.input(), start, end, firstLine);
    try (records) {
      if (start == 0 && !records.nextNotBlank()) {
        return null;
      }
      long rows = 0;
      for (; records.nextRow(found.length); rows++) {
        examine(records, file, found);
      }
      return new Findings(end, rows, records.line() - firstLine, found);
    } catch (SheafException e) {
      if (records.isExhausted() && end < file.input().size()) {
        return null;
      }
      throw e;
    }
  }

  private void examine(Records row, CsvFile file, TypeEvidence[] found) {
    for (int column = 0; column < found.length; column++) {
      int field = file.positions()[column];
      if (!row.isUtf8(field) || row.isQuotedAfterSpaces(field)) {
        String problem = row.isUtf8(field) ? Header.SPACE_BEFORE_QUOTE : Header.NOT_UTF_8;
        throw row.error(
            ErrorCode.INVALID_INPUT, field, file.header().columns().names().get(field), problem);
      }
      if (inferred[column] && !row.isBlank(field)) {
        found[column].add(row.bytes(), row.start(field), row.length(field));
      }
    }
  }

  private TypeEvidence[] noEvidence() {
    return Stream.generate(TypeEvidence::new).limit(inferred.length).toArray(TypeEvidence[]::new);
  }
}
