package dev.sheaf.perf.engine;

import com.google.protobuf.Any;
import dev.sheaf.perf.suite.Table;
import dev.sheaf.server.access.AccessFolder;
import dev.sheaf.server.access.RootPassword;
import dev.sheaf.server.cli.IngestCall;
import dev.sheaf.server.flight.IngestCommands;
import dev.sheaf.server.statement.IngestMode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.flight.CallOption;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.sql.FlightSqlClient;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlInfo;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.util.AutoCloseables;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeStampMicroTZVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.jspecify.annotations.Nullable;

/// A server in another process, with default settings, seen through Arrow's Flight SQL client.
///
/// @param launcher the command that `server` and its options are added to
/// @param jvmOptions further flags for the server's JVM, such as a profiler's
public record SheafEngine(List<String> launcher, List<String> jvmOptions) implements Engine {
  @Override
  public String name() {
    return "Sheaf";
  }

  @Override
  public FlightConnection start(Path folder, Limits limits) throws IOException {
    ProcessBuilder command = new ProcessBuilder(new ArrayList<>(launcher));
    command.command().addAll(List.of("server", "--data", folder.toString(), "--port", "0"));
    command.command().addAll(List.of("--memory", limits.memoryMebibytes() + "m"));
    command.environment().remove("SHEAF_PASSWORD");
    command
        .environment()
        .merge(
            "JDK_JAVA_OPTIONS",
            "-XX:ActiveProcessorCount=" + limits.threads() + " " + String.join(" ", jvmOptions),
            (inherited, added) -> inherited + " " + added);
    return FlightConnection.owning(
        new ServerProcess(command), () -> RootPassword.generated(new AccessFolder(folder)).orElseThrow());
  }

}
