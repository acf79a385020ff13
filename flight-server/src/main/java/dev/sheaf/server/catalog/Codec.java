package dev.sheaf.server.catalog;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// How values of one type are written and read back. The primitives are protobuf's, without tags:
/// varints, and strings that follow their length.
record Codec<T>(Writer<T> writer, Reader<T> reader) {
  static final Codec<Long> LONG =
      new Codec<>((out, value) -> out.stream.writeSInt64NoTag(value), in -> in.stream.readSInt64());
  static final Codec<Integer> INT = LONG.map(Math::toIntExact, Integer::longValue);
  static final Codec<Boolean> BOOLEAN = INT.map(value -> value != 0, value -> value ? 1 : 0);
  static final Codec<Long> FIXED_LONG =
      new Codec<>(
          (out, value) -> out.stream.writeFixed64NoTag(value), in -> in.stream.readFixed64());
  static final Codec<String> STRING =
      new Codec<>((out, value) -> out.stream.writeStringNoTag(value), in -> in.stream.readString());
  static final Codec<ByteBuffer> BYTES =
      new Codec<>(
          (out, value) -> {
            out.stream.writeUInt32NoTag(value.remaining());
            out.stream.writeRawBytes(
                value.array(), value.arrayOffset() + value.position(), value.remaining());
          },
          in -> ByteBuffer.wrap(in.stream.readByteArray()));

  /// Microseconds since 1970.
  static final Codec<Instant> TIME =
      LONG.map(
          micros -> Instant.EPOCH.plus(micros, ChronoUnit.MICROS),
          time -> ChronoUnit.MICROS.between(Instant.EPOCH, time));

  static final Codec<UUID> UUID =
      new Codec<>(
          (out, id) ->
              out.put(FIXED_LONG, id.getMostSignificantBits())
                  .put(FIXED_LONG, id.getLeastSignificantBits()),
          in -> new UUID(in.get(FIXED_LONG), in.get(FIXED_LONG)));

  interface Writer<T> {
    void write(Output out, T value) throws IOException;
  }

  interface Reader<T> {
    T read(Input in) throws IOException;
  }

  record Output(CodedOutputStream stream) {
    <T> Output put(Codec<T> codec, T value) throws IOException {
      codec.writer.write(this, value);
      return this;
    }

    <T> Output putAll(Codec<T> codec, Collection<T> values) throws IOException {
      put(INT, values.size());
      for (T value : values) {
        put(codec, value);
      }
      return this;
    }

    <T> Output putOptional(Codec<T> codec, @Nullable T value) throws IOException {
      return putAll(codec, value == null ? List.of() : List.of(value));
    }
  }

  static final class Input {
    /// Far more than any value has, and far less than a stack holds.
    private static final int DEEPEST = 500;

    private final CodedInputStream stream;
    private int depth;

    Input(CodedInputStream stream) {
      this.stream = stream;
    }

    CodedInputStream stream() {
      return stream;
    }

    <T> T get(Codec<T> codec) throws IOException {
      if (++depth > DEEPEST) {
        throw new IOException("its values are nested too deeply");
      }
      T value = codec.reader.read(this);
      depth--;
      return value;
    }

    <T> List<T> getAll(Codec<T> codec) throws IOException {
      List<T> values = new ArrayList<>();
      for (int left = get(INT); left > 0; left--) {
        values.add(get(codec));
      }
      return List.copyOf(values);
    }

    <T> @Nullable T getOptional(Codec<T> codec) throws IOException {
      return get(INT) == 0 ? null : get(codec);
    }
  }

  /// One of the forms of a sealed type, under a tag that never changes.
  record Variant<T>(int tag, Class<T> type, Writer<T> writer, Reader<T> reader) {
    private void write(Output out, Object value) throws IOException {
      writer.write(out.put(INT, tag), type.cast(value));
    }
  }

  static <T> Variant<T> variant(int tag, Class<T> type, Writer<T> writer, Reader<T> reader) {
    return new Variant<>(tag, type, writer, reader);
  }

  static <T> Codec<T> oneOf(Class<T> sealed, List<Variant<? extends T>> variants) {
    Map<Class<?>, Variant<? extends T>> byType = Maps.uniqueIndex(variants, Variant::type);
    Map<Integer, Variant<? extends T>> byTag = Maps.uniqueIndex(variants, Variant::tag);
    checkArgument(byType.keySet().equals(Set.of(sealed.getPermittedSubclasses())), sealed);
    return new Codec<>(
        (out, value) -> requireNonNull(byType.get(value.getClass())).write(out, value),
        in -> requireNonNull(byTag.get(in.get(INT)), "an unknown tag").reader.read(in));
  }

  /// By name, so that constants may be added anywhere.
  static <T extends Enum<T>> Codec<T> named(Class<T> type) {
    return STRING.map(name -> Enum.valueOf(type, name), Enum::name);
  }

  /// In ascending order of keys.
  static <K extends Comparable<K>, V> Codec<Map<K, V>> map(Codec<K> keys, Codec<V> values) {
    Codec<Map.Entry<K, V>> pair =
        new Codec<>(
            (out, entry) -> out.put(keys, entry.getKey()).put(values, entry.getValue()),
            in -> Map.entry(in.get(keys), in.get(values)));
    return new Codec<>(
        (out, map) -> out.putAll(pair, new TreeMap<>(map).entrySet()),
        in -> ImmutableMap.copyOf(in.getAll(pair)));
  }

  Codec<List<T>> list() {
    return new Codec<>((out, values) -> out.putAll(this, values), in -> in.getAll(this));
  }

  <U> Codec<U> map(Function<T, U> decode, Function<U, T> encode) {
    return new Codec<>(
        (out, value) -> out.put(this, encode.apply(value)), in -> decode.apply(in.get(this)));
  }
}
