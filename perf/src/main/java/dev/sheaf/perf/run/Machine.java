package dev.sheaf.perf.run;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import jdk.incubator.vector.VectorShape;

/// The hardware and software on which figures were taken.
public final class Machine {
  private Machine() {}

  public static String describe() throws IOException {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    return "%s, %d cores, %d-bit vectors, %d GiB; %s %s; %s %s"
        .formatted(
            Footprint.procField("cpuinfo", "model name").orElse(system.getArch()),
            system.getAvailableProcessors(),
            VectorShape.preferredShape().vectorBitSize(),
            Math.round(system.getTotalMemorySize() / 0x1p30),
            system.getName(),
            system.getVersion(),
            System.getProperty("java.vendor"),
            Runtime.version());
  }
}
