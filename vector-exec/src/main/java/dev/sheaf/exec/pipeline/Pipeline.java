package dev.sheaf.exec.pipeline;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/// Sources, operators and a sink, run by as many threads as the sources can feed. Each thread goes
/// through the legs in order, with one writer and one instance of each operator for all of them.
public final class Pipeline extends Task {
  final List<Leg> legs;
  final Stage<Sink> sink;
  final AtomicInteger driversLeft = new AtomicInteger();

  /// The low bits of the sink's morsel numbers are the source's, and the rest count the legs.
  private final int morselBits;

  Pipeline(List<Leg> legs, Stage<Sink> sink) {
    super(legs.getFirst().prerequisites);
    this.legs = legs;
    this.sink = sink;
    this.morselBits = Long.numberOfLeadingZeros(legs.size() - 1) - 1;
  }

  /// How many drivers to start. Legs that are due may run side by side.
  int drivers(int maxThreads) {
    long sideBySide = 0;
    int alone = 1;
    for (int i = 0; i < legs.size() && Math.max(sideBySide, alone) < maxThreads; i++) {
      Leg leg = legs.get(i);
      if (leg.awaited == 0 && !leg.onOneThread) {
        sideBySide += leg.demand();
      } else {
        alone = Math.max(alone, leg.demand());
      }
    }
    return Math.clamp(Math.max(sideBySide, alone), 1, maxThreads);
  }

  /// The place of a leg's morsel among those of all legs.
  long morsel(int leg, long morsel) {
    return (long) leg << morselBits | Math.min(morsel, (1L << morselBits) - 1);
  }
}
