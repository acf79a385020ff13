package dev.sheaf.spark;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.Detachable;
import io.grpc.MethodDescriptor;
import io.grpc.StatusException;
import io.grpc.stub.BlockingClientCall;
import io.grpc.stub.ClientCalls;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flight.grpc.StatusUtils;
import org.apache.arrow.flight.impl.Flight;
import org.apache.arrow.flight.impl.FlightServiceGrpc;
import org.apache.arrow.memory.ArrowBuf;
import org.jspecify.annotations.Nullable;

/**
 * The messages of one DoGet, which the thread that reads them copies into one reused buffer.
 * Arrow's own stream makes a new array and a new buffer for each, on another thread.
 */
final class Download implements AutoCloseable {
  private static final MethodDescriptor<Flight.Ticket, InputStream> DO_GET =
      FlightServiceGrpc.getDoGetMethod().toBuilder(
              FlightServiceGrpc.getDoGetMethod().getRequestMarshaller(), new Unparsed())
          .build();

  /** Small enough to stay in the nearest cache. */
  private static final int TRANSFER_BYTES = 16 << 10;

  private final BlockingClientCall<Flight.Ticket, InputStream> call;
  private final byte[] transfer = new byte[TRANSFER_BYTES];
  private ArrowBuf memory = Server.MEMORY.getEmpty();

  /** Valid until the next one is read. */
  record Piece(Message header, ArrowBuf body) {}

  Download(Channel channel, byte[] ticket) {
    this.call =
        ClientCalls.blockingV2ServerStreamingCall(
            channel,
            DO_GET,
            CallOptions.DEFAULT,
            Flight.Ticket.newBuilder().setTicket(ByteString.copyFrom(ticket)).build());
  }

  /** Null after the last. */
  @Nullable Piece next() {
    try (InputStream wire = call.read()) {
      return wire == null ? null : parse(copy(wire));
    } catch (StatusException e) {
      throw StatusUtils.fromGrpcStatusAndTrailers(e.getStatus(), e.getTrailers())
          .toRuntimeException();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UncheckedIOException(new InterruptedIOException("The task was killed"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Stops the query, if it has not ended. */
  @Override
  public void close() {
    call.cancel("The reader was closed", null);
    memory.close();
  }

  private ByteBuffer copy(InputStream wire) throws IOException {
    int length = wire.available();
    if (memory.capacity() < length) {
      ArrowBuf larger = Server.MEMORY.buffer(length);
      memory.close();
      memory = larger;
    }
    ByteBuffer message = memory.nioBuffer(0, length);
    for (int count; (count = wire.read(transfer)) > 0; ) {
      message.put(transfer, 0, count);
    }
    return message.flip();
  }

  private Piece parse(ByteBuffer message) throws IOException {
    CodedInputStream fields = CodedInputStream.newInstance(message);
    byte[] header = {};
    ArrowBuf body = memory.slice(0, 0);
    for (int tag = fields.readTag(); tag != 0; tag = fields.readTag()) {
      switch (WireFormat.getTagFieldNumber(tag)) {
        case Flight.FlightData.DATA_HEADER_FIELD_NUMBER -> header = fields.readByteArray();
        case Flight.FlightData.DATA_BODY_FIELD_NUMBER -> {
          int length = fields.readRawVarint32();
          body = memory.slice(fields.getTotalBytesRead(), length);
          fields.skipRawBytes(length);
        }
        default -> fields.skipField(tag);
      }
    }
    return new Piece(Message.getRootAsMessage(ByteBuffer.wrap(header)), body);
  }

  /** Leaves a message in the network's buffers. */
  private static final class Unparsed implements MethodDescriptor.Marshaller<InputStream> {
    @Override
    public InputStream stream(InputStream message) {
      return message;
    }

    @Override
    public InputStream parse(InputStream wire) {
      return ((Detachable) wire).detach();
    }
  }
}
