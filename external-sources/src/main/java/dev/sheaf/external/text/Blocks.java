package dev.sheaf.external.text;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.external.file.InputFile;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/// Deals out text files as blocks of whole rows, in order. Only reading and cutting happen here, by
/// one thread at a time, so a compressed file is parsed on all cores too.
final class Blocks<F extends TextFile> implements AutoCloseable {
  /// What a compressed file's size is multiplied by, to size its blocks.
  private static final int USUAL_COMPRESSION = 8;

  private final Iterator<F> files;
  private final @Nullable Charset encoding;
  private final int blockBytes;
  private final BiConsumer<InputFile, Charset> guesses;
  private @Nullable Open current;

  /// A failure leaves the file in the middle of a row, where no other thread may read on.
  private @Nullable SheafException failure;

  /// @param bytes about how many of the file's own the block took
  record Taken<F>(F file, long bytes) {}

  Blocks(
      List<F> files,
      @Nullable Charset encoding,
      int blockBytes,
      BiConsumer<InputFile, Charset> guesses) {
    this.files = files.iterator();
    this.encoding = encoding;
    this.blockBytes = blockBytes;
    this.guesses = guesses;
  }

  /// Fills the block, or returns null after the last.
  synchronized @Nullable Taken<F> next(Block block) {
    if (failure != null) {
      throw failure;
    }
    if (isExhausted()) {
      return null;
    }
    F file = current == null ? files.next() : current.file;
    try {
      current = current == null ? new Open(file) : current;
      return current.fill(block);
    } catch (IOException e) {
      failure = Decoded.failure(file.input(), e);
    } catch (SheafException e) {
      failure = e;
    }
    throw failure;
  }

  synchronized boolean isExhausted() {
    return failure == null && current == null && !files.hasNext();
  }

  @Override
  public synchronized void close() {
    if (current != null) {
      current.text.close();
      current = null;
    }
  }

  private final class Open {
    private final F file;
    private final Decoded text;
    private final TextFile.Cutter cutter;
    private byte[] rest = new byte[0];
    private long line;
    private long consumed;
    private int unskipped;

    Open(F file) throws IOException {
      this.file = file;
      this.cutter = file.newCutter();
      this.line = file.firstLine();
      this.unskipped = file.preambleBytes();
      this.text =
          new Decoded(file.input(), encoding, charset -> guesses.accept(file.input(), charset));
    }

    Taken<F> fill(Block block) throws IOException {
      var _ = text.readNBytes(unskipped);
      unskipped = 0;
      block.reset(rest, rest.length, line);
      long expected = (file.input().size() + 1) * (text.isCompressed() ? USUAL_COMPRESSION : 1);
      int size = rest.length + (int) Math.min(blockBytes, expected);
      while (true) {
        boolean isLast = !block.fill(text, Math.min(size, Block.MAX_ROW_BYTES + 1));
        int end = cutter.cut(block, isLast);
        if (end > 0 || isLast) {
          return take(block, end, isLast);
        }
        if (block.length() > Block.MAX_ROW_BYTES) {
          throw file.input()
              .error(
                  ErrorCode.LIMIT_EXCEEDED,
                  line,
                  "the row is over %d MiB, or a quote is opened and never closed"
                      .formatted(Block.MAX_ROW_BYTES >> 20));
        }
        size *= 2;
      }
    }

    private Taken<F> take(Block block, int end, boolean isLast) {
      line = block.lineAt(end);
      rest = Arrays.copyOfRange(block.bytes(), end, block.length());
      block.truncate(end);
      long before = consumed;
      consumed = isLast ? file.input().size() : text.consumed();
      if (isLast) {
        file.input().checkUnchanged();
        close();
      }
      return new Taken<>(file, consumed - before);
    }
  }
}
