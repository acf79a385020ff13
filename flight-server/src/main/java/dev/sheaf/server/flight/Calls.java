package dev.sheaf.server.flight;

import static java.util.Objects.requireNonNull;

import dev.sheaf.server.statement.Cancellation;
import io.grpc.Context;
import org.apache.arrow.flight.CallHeaders;
import org.apache.arrow.flight.FlightConstants;
import org.apache.arrow.flight.FlightProducer.CallContext;

/// What a handler can know of the call that it is serving.
final class Calls {
  private Calls() {}

  /// Cancels a statement if the client gives up on the present call.
  static Cancellation cancellation() {
    Cancellation cancellation = new Cancellation();
    cancelWithCall(cancellation);
    return cancellation;
  }

  static void cancelWithCall(Cancellation cancellation) {
    Context.current().addListener(_ -> cancellation.cancel(), Runnable::run);
  }

  static CallHeaders headers(CallContext context) {
    return requireNonNull(context.getMiddleware(FlightConstants.HEADER_KEY)).headers();
  }
}
