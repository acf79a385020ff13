package dev.sheaf.server.http;

import dev.sheaf.server.vitals.Measure;
import dev.sheaf.server.vitals.Vitals;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;

/// A node's measures, and its JVM's, for Prometheus. It is made at the first scrape, which spares
/// the node's start.
final class Metrics {
  static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

  Metrics(Vitals vitals) {
    for (Measure measure : Measure.values()) {
      String name = "sheaf_" + measure.key();
      if (measure.kind() == Measure.Kind.GAUGE) {
        Gauge.builder(name, vitals, each -> each.read(measure))
            .description(measure.description())
            .register(registry);
      } else {
        FunctionCounter.builder(name, vitals, each -> each.read(measure))
            .description(measure.description())
            .register(registry);
      }
    }
    List.of(
            new JvmMemoryMetrics(),
            new JvmThreadMetrics(),
            new ProcessorMetrics(),
            new FileDescriptorMetrics(),
            new UptimeMetrics())
        .forEach(binder -> binder.bindTo(registry));
  }

  String scrape() {
    return registry.scrape();
  }
}
