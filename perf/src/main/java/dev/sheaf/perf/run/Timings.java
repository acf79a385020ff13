package dev.sheaf.perf.run;

import java.util.ArrayList;
import java.util.List;

/// How long each of some calls took. Safe for many threads.
final class Timings {
  private final List<Long> nanos = new ArrayList<>();

  interface Call {
    void run() throws Exception;
  }

  interface Variant {
    void run(int run) throws Exception;
  }

  /// The median of five runs, after two.
  static double warmMillis(Variant variant) throws Exception {
    Timings timings = new Timings();
    for (int run = 0; run < 7; run++) {
      int number = run;
      (run < 2 ? new Timings() : timings).time(() -> variant.run(number));
    }
    return timings.medianMillis();
  }

  static double seconds(Call call) throws Exception {
    long start = System.nanoTime();
    call.run();
    return (System.nanoTime() - start) / 1e9;
  }

  void time(Call call) throws Exception {
    long start = System.nanoTime();
    call.run();
    long taken = System.nanoTime() - start;
    synchronized (this) {
      nanos.add(taken);
    }
  }

  double medianMillis() {
    return percentileMillis(50);
  }

  synchronized double percentileMillis(int percent) {
    return com.google.common.math.Quantiles.percentiles().index(percent).compute(nanos) / 1e6;
  }
}
