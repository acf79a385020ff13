package dev.sheaf.exec.function;

import com.google.common.primitives.Bytes;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.text.Text;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/// A LIKE pattern: `%` is any characters, `_` is one, and a backslash takes the next as it is.
///
/// The pieces between the `%`s are found from left to right, each at its first place, so matching
/// never backtracks.
public final class LikePattern {
  /// Stands for `_` in a piece. UTF-8 never has this byte.
  private static final byte ANY_CHARACTER = (byte) 0xFF;

  private static final int NO_MATCH = -1;

  /// The first piece starts the string and the last ends it. Either may be empty.
  private final Piece[] pieces;

  private LikePattern(Piece[] pieces) {
    this.pieces = pieces;
  }

  public static LikePattern compile(String pattern) {
    byte[] bytes = pattern.getBytes(StandardCharsets.UTF_8);
    List<Piece> pieces = new ArrayList<>();
    ByteArrayOutputStream piece = new ByteArrayOutputStream();
    for (int at = 0; at < bytes.length; at++) {
      if (bytes[at] == '\\' && at + 1 < bytes.length) {
        piece.write(bytes[++at]);
      } else if (bytes[at] != '%') {
        piece.write(bytes[at] == '_' ? ANY_CHARACTER : bytes[at]);
      } else if (piece.size() > 0 || pieces.isEmpty()) {
        pieces.add(new Piece(piece.toByteArray()));
        piece.reset();
      }
    }
    pieces.add(new Piece(piece.toByteArray()));
    return new LikePattern(pieces.toArray(Piece[]::new));
  }

  /// What every match starts with.
  public byte[] prefix() {
    return pieces[0].lead.clone();
  }

  public boolean hasWildcards() {
    return pieces.length > 1 || !pieces[0].isLiteral();
  }

  /// Whether everything that starts with the prefix matches.
  public boolean isPrefixTest() {
    return pieces.length == 2 && pieces[0].isLiteral() && pieces[1].bytes.length == 0;
  }

  boolean matches(Text text, Kernels kernels) {
    int at = pieces[0].matchAt(text, 0);
    if (pieces.length == 1) {
      return at == text.length();
    }
    for (int i = 1; i < pieces.length - 1 && at != NO_MATCH; i++) {
      at = pieces[i].find(text, at, kernels);
    }
    if (at == NO_MATCH) {
      return false;
    }
    Piece last = pieces[pieces.length - 1];
    int start = text.skipBack(text.length(), last.characters);
    return start >= at && last.matchAt(text, start) != NO_MATCH;
  }

  private static final class Piece {
    private final byte[] bytes;

    /// The bytes before the first `_`.
    private final byte[] lead;

    private final int characters;

    Piece(byte[] bytes) {
      int wildcard = Bytes.indexOf(bytes, ANY_CHARACTER);
      this.bytes = bytes;
      this.lead = wildcard < 0 ? bytes : Arrays.copyOf(bytes, wildcard);
      this.characters =
          (int) IntStream.range(0, bytes.length).filter(at -> (bytes[at] & 0xC0) != 0x80).count();
    }

    boolean isLiteral() {
      return lead.length == bytes.length;
    }

    /// The end of the match that starts at `start`.
    int matchAt(Text text, int start) {
      int at = start;
      for (byte expected : bytes) {
        if (at == text.length() || (expected != ANY_CHARACTER && expected != text.byteAt(at))) {
          return NO_MATCH;
        }
        at = expected == ANY_CHARACTER ? text.skip(at, 1) : at + 1;
      }
      return at;
    }

    /// The end of the first match that starts at `from` or later.
    int find(Text text, int from, Kernels kernels) {
      for (int start = from; start < text.length(); start = text.skip(start, 1)) {
        start = text.indexOf(lead, lead.length, start, kernels);
        if (start < 0) {
          return NO_MATCH;
        }
        int end = isLiteral() ? start + lead.length : matchAt(text, start);
        if (end != NO_MATCH) {
          return end;
        }
      }
      return NO_MATCH;
    }
  }
}
