package dev.sheaf.external.export;

import dev.sheaf.exec.pipeline.Crew;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/// Writes a text file. Pieces of it are put into words and compressed side by side.
final class TextOutput implements Output {
  private final Supplier<Lines> newLines;
  private final FileCodec codec;
  private final OutputStream stream;
  private final Crew crew;
  private final Rounds rounds;
  private final Queue<Lines> idle = new ConcurrentLinkedQueue<>();

  TextOutput(
      Supplier<Lines> newLines,
      FileCodec codec,
      OutputStream stream,
      Crew crew,
      Workspace workspace)
      throws IOException {
    this.newLines = newLines;
    this.codec = codec;
    this.stream = stream;
    this.crew = crew;
    this.rounds = new Rounds(crew.threads(), workspace, this::encode);
    idle.add(newLines.get());
    stream.write(codec.pack(idle.element().header()));
  }

  @Override
  public void write(Batch batch) throws IOException {
    rounds.add(batch);
  }

  @Override
  public void finish() throws IOException {
    rounds.flush();
  }

  private void encode(List<Batch> pieces) throws IOException {
    byte[][] packed = new byte[pieces.size()][];
    crew.run(
        IntStream.range(0, packed.length)
            .<Runnable>mapToObj(at -> () -> packed[at] = pack(pieces.get(at)))
            .toList(),
        () -> {});
    for (byte[] piece : packed) {
      stream.write(piece);
    }
  }

  private byte[] pack(Batch piece) {
    Lines lines = Objects.requireNonNullElseGet(idle.poll(), newLines);
    byte[] text = lines.of(piece);
    idle.add(lines);
    return codec.pack(text);
  }
}
