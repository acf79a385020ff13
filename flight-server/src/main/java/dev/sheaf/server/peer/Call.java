package dev.sheaf.server.peer;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;

/// A kind of request from one node to another: a Flight action with one answer, or a DoGet with any
/// number.
public record Call<Q, A>(String name, Class<Q> request, Class<A> answer, Wire wire) {
  public Call(String name, Class<Q> request, Class<A> answer) {
    this(name, request, answer, Wire.PLAIN);
  }

  ByteString encode(Object message) {
    return message instanceof byte[] bytes
        ? UnsafeByteOperations.unsafeWrap(bytes)
        : message instanceof ByteString bytes ? bytes : wire.encode(message);
  }

  /// Bytes go as they are.
  <T> T decode(ByteString bytes, Class<T> type) {
    return type == byte[].class
        ? type.cast(bytes.toByteArray())
        : type == ByteString.class ? type.cast(bytes) : wire.decode(bytes, type);
  }
}
