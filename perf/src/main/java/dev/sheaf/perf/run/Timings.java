package dev.sheaf.perf.run;

import dev.sheaf.perf.engine.FlightConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// How long each of some calls took. Safe for many threads.
final class Timings {
  private static final int CLIENT_WARM_UPS = 3000;

  private final List<Long> nanos = new ArrayList<>();

  interface Call {
    void run() throws Exception;
  }

  interface Variant {
    void run(int run) throws Exception;
  }

  /// The median of five runs, after two.
  static double warmMillis(Variant variant) throws Exception {
    return warmMillisInTurn(List.of(variant))[0];
  }

  /// The same for several, which take turns so that the machine's moods touch them alike.
  static double[] warmMillisInTurn(List<Variant> variants) throws Exception {
    return warmMillisInTurn(variants, 2, 5);
  }

  static double[] warmMillisInTurn(List<Variant> variants, int untimed, int timed)
      throws Exception {
    List<Timings> timings = Stream.generate(Timings::new).limit(variants.size()).toList();
    for (int run = 0; run < untimed + timed; run++) {
      int number = run;
      for (int i = 0; i < variants.size(); i++) {
        Variant variant = variants.get(i);
        (run < untimed ? new Timings() : timings.get(i)).time(() -> variant.run(number));
      }
    }
    return timings.stream().mapToDouble(Timings::medianMillis).toArray();
  }

  /// An interpreted client would add milliseconds to whatever is timed first. The connections take
  /// turns.
  static void warmClient(FlightConnection... connections) throws Exception {
    for (int run = 0; run < CLIENT_WARM_UPS; run++) {
      var _ = connections[run % connections.length].run("SELECT " + run);
    }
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
