package dev.sheaf.server.flight;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.UnsafeByteOperations;
import com.google.protobuf.WireFormat;
import io.grpc.BinaryLog;
import io.grpc.Channel;
import io.grpc.HasByteBuffer;
import io.grpc.MethodDescriptor;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.arrow.flight.impl.Flight;
import org.apache.arrow.flight.impl.FlightServiceGrpc;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/// Copies the body of an uploaded message straight from the network's buffers to Arrow's. Arrow's
/// own reader goes by way of one array, so a large record batch would exhaust the heap.
///
/// It is a "binary log" because that is gRPC's one hook for replacing how a method is read.
final class UploadBodies extends BinaryLog {
  private static final String DO_PUT = FlightServiceGrpc.getDoPutMethod().getFullMethodName();

  private final BufferAllocator allocator;

  UploadBodies(BufferAllocator allocator) {
    this.allocator = allocator;
  }

  @Override
  public <Q, A> ServerMethodDefinition<?, ?> wrapMethodDefinition(
      ServerMethodDefinition<Q, A> definition) {
    MethodDescriptor<Q, A> method = definition.getMethodDescriptor();
    if (!method.getFullMethodName().equals(DO_PUT)) {
      return definition;
    }
    return ServerMethodDefinition.create(
        method.toBuilder()
            .setRequestMarshaller(new Reader<>(method.getRequestMarshaller()))
            .build(),
        definition.getServerCallHandler());
  }

  @Override
  public Channel wrapChannel(Channel channel) {
    return channel;
  }

  @Override
  public void close() {}

  private final class Reader<Q> implements MethodDescriptor.Marshaller<Q> {
    private final MethodDescriptor.Marshaller<Q> arrow;

    Reader(MethodDescriptor.Marshaller<Q> arrow) {
      this.arrow = arrow;
    }

    @Override
    public InputStream stream(Q message) {
      return arrow.stream(message);
    }

    @Override
    @SuppressWarnings("unchecked")
    public Q parse(InputStream wire) {
      ArrowBuf body = null;
      try {
        UnknownFieldSet.Builder others = UnknownFieldSet.newBuilder();
        int room = MessageMeter.LARGEST_REQUEST;
        for (int first = wire.read(); first >= 0; first = wire.read()) {
          int tag = CodedInputStream.readRawVarint32(first, wire);
          int field = WireFormat.getTagFieldNumber(tag);
          int length = CodedInputStream.readRawVarint32(wire.read(), wire);
          if (WireFormat.getTagWireType(tag) != WireFormat.WIRETYPE_LENGTH_DELIMITED
              || length < 0) {
            throw new IOException("A field is not one of Flight's");
          } else if (field == Flight.FlightData.DATA_BODY_FIELD_NUMBER
              && body == null
              && length > 0) {
            body = allocator.buffer(length);
            fill(body, length, wire);
          } else if ((room -= length) < 0) {
            throw new IOException(
                "All but a message's body may have up to %d MiB"
                    .formatted(MessageMeter.LARGEST_REQUEST >> 20));
          } else {
            ByteString value = UnsafeByteOperations.unsafeWrap(wire.readNBytes(length));
            others.mergeLengthDelimitedField(field, value);
          }
        }
        Q message = arrow.parse(others.build().toByteString().newInput());
        return body == null ? message : (Q) ArrowMessages.withBody(message, body);
      } catch (IOException | RuntimeException e) {
        if (body != null) {
          body.close();
        }
        throw Status.INVALID_ARGUMENT
            .withDescription(e.getMessage())
            .withCause(e)
            .asRuntimeException();
      }
    }
  }

  private static void fill(ArrowBuf body, int length, InputStream wire) throws IOException {
    // Asked once, since the answer takes a walk over all the pieces.
    HasByteBuffer pieces =
        wire instanceof HasByteBuffer buffers && buffers.byteBufferSupported() ? buffers : null;
    while (body.writerIndex() < length) {
      int left = (int) (length - body.writerIndex());
      int count;
      ByteBuffer piece = pieces == null ? null : pieces.getByteBuffer();
      if (piece != null) {
        count = Math.min(left, piece.remaining());
        body.setBytes(body.writerIndex(), piece, piece.position(), count);
        wire.skipNBytes(count);
      } else {
        // A compressed message is a plain stream.
        count = body.setBytes(body.writerIndex(), wire, Math.min(left, 1 << 16));
      }
      if (count <= 0) {
        throw new EOFException("A message ends within its body");
      }
      body.writerIndex(body.writerIndex() + count);
    }
  }
}
