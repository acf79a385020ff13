package dev.sheaf.server.vitals;

import com.google.common.collect.EvictingQueue;
import com.google.common.primitives.Doubles;
import dev.sheaf.server.peer.Call;
import dev.sheaf.server.peer.Neighbours;
import java.time.Duration;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The last hour of every node's measures. Each node keeps its own, in memory.
public final class Timeline implements AutoCloseable {
  private static final Logger LOGGER = LoggerFactory.getLogger(Timeline.class);
  private static final Duration PERIOD = Duration.ofSeconds(5);
  private static final Duration KEPT = Duration.ofHours(1);
  private static final Call<Long, Series> READ =
      new Call<>("read timeline", Long.class, Series.class);

  private final UUID node;
  private final Vitals vitals;
  private final Neighbours neighbours;
  private final InstantSource clock;
  private final Queue<Sample> samples = EvictingQueue.create((int) KEPT.dividedBy(PERIOD));
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().name("sheaf-timeline").daemon().factory());

  /// @param values in the order of [Measure]
  private record Sample(long millis, List<Double> values) {}

  /// One node's measures over time.
  ///
  /// @param millis since 1970
  /// @param measures by their keys, with a value for each time
  public record Series(UUID node, List<Long> millis, Map<String, List<Double>> measures) {}

  public Timeline(UUID node, Vitals vitals, Neighbours neighbours, InstantSource clock) {
    this.node = node;
    this.vitals = vitals;
    this.neighbours = neighbours;
    this.clock = clock;
    neighbours.answer(READ, this::own);
  }

  /// A node that only runs one command has no need to.
  public void start() {
    var _ = timer.scheduleWithFixedDelay(this::keepSample, 0, PERIOD.toSeconds(), TimeUnit.SECONDS);
  }

  /// Those of the nodes that are up, this one first.
  public List<Series> ofLast(Duration time) {
    return Stream.concat(
            Stream.of(own(time.toMillis())), neighbours.askAll(READ, time.toMillis()).stream())
        .toList();
  }

  @Override
  public void close() {
    timer.close();
  }

  private void keepSample() {
    try {
      Sample sample =
          new Sample(
              clock.millis(),
              Doubles.asList(Stream.of(Measure.values()).mapToDouble(vitals::read).toArray()));
      synchronized (samples) {
        samples.add(sample);
      }
    } catch (RuntimeException e) {
      LOGGER.warn("The node's measures could not be read", e);
    }
  }

  private Series own(long lastMillis) {
    long from = clock.millis() - lastMillis;
    List<Sample> wanted;
    synchronized (samples) {
      wanted = samples.stream().filter(each -> each.millis >= from).toList();
    }
    Map<String, List<Double>> measures = new LinkedHashMap<>();
    for (Measure measure : Measure.values()) {
      int place = measures.size();
      measures.put(measure.key(), wanted.stream().map(each -> each.values.get(place)).toList());
    }
    return new Series(node, wanted.stream().map(Sample::millis).toList(), measures);
  }
}
