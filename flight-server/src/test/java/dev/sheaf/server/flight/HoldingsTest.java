package dev.sheaf.server.flight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Iterators;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.sun.management.UnixOperatingSystemMXBean;
import dev.sheaf.exec.arrow.ArrowTypes;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.server.access.AccessFolder;
import dev.sheaf.server.access.RootPassword;
import dev.sheaf.server.node.Node;
import dev.sheaf.server.node.NodeConfig;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.arrow.flight.Action;
import org.apache.arrow.flight.AsyncPutListener;
import org.apache.arrow.flight.CallHeaders;
import org.apache.arrow.flight.CallOption;
import org.apache.arrow.flight.CancelFlightInfoRequest;
import org.apache.arrow.flight.CancelStatus;
import org.apache.arrow.flight.FlightCallHeaders;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightClient.ClientStreamListener;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.HeaderCallOption;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.flight.sql.FlightSqlClient;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// What a server keeps between calls: stages, split results and sessions, and how it lets go.
@Timeout(120)
@SuppressWarnings("try")
class HoldingsTest {
  private static final int CONNECTIONS = Integer.getInteger("sheaf.connections", 500);
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Schema PAIRS =
      ArrowTypes.toArrow(
          List.of(new Field("k", DataType.BIGINT, true), new Field("v", DataType.BIGINT, true)));

  private final FakeClock clock = new FakeClock();
  private final BufferAllocator allocator = new RootAllocator();
  @TempDir Path data;
  private Node node;
  private String password;
  private FlightSqlServer server;
  private FlightClient flight;
  private FlightSqlClient sql;
  private CallOption login;

  @BeforeEach
  void start() {
    node = Node.start(NodeConfig.of(data).withMemory(256 << 20));
    AccessFolder access = new AccessFolder(data);
    RootPassword root = RootPassword.open(access, null);
    password = RootPassword.generated(access).orElseThrow();
    server =
        FlightSqlServer.start(
            node, node.openGate(root), InetAddress.getLoopbackAddress(), 0, null, clock);
    flight = connect(server.port());
    sql = new FlightSqlClient(flight);
    login = flight.authenticateBasicToken("root", password).orElseThrow();
  }

  @AfterEach
  void stop() throws InterruptedException {
    flight.close();
    server.close();
    node.close();
  }

  @Test
  void aCommitPublishesThePartsThatItNamesInTheirOrder() throws Exception {
    update("CREATE TABLE t (k BIGINT PRIMARY KEY, v BIGINT) DISTRIBUTED BY HASH (k) BUCKETS 1");
    String stage = begin(Map.of("table", "t"));
    send(stage, "late", 2, 4, 20);
    send(stage, "early", 0, 3, 10);
    send(stage, "retried", 0, 9, 99);
    assertThatThrownBy(() -> send(stage, "early", 0, 1, 0)).hasMessageContaining("ALREADY_EXISTS");
    ClientStreamListener stalled = open(stage, "stalled", 0, 9, 99);
    assertThat(query("SELECT * FROM t")).isEmpty();

    assertThat(commit(stage, "early", "late")).isEqualTo(5);

    stalled.completed();
    assertThatThrownBy(stalled::getResult)
        .hasMessageMatching("(CANCELLED|NOT_FOUND): The stage has.*");
    awaitSegments(2);
    stop();
    start();
    assertThat(query("SELECT * FROM t ORDER BY k")).containsExactly("0 10", "1 10", "2 20", "3 20");
  }

  @Test
  void partsOfAnAggregateTableAddUpAndALabelCommitsOnce() throws Exception {
    update("CREATE TABLE t (k BIGINT, v BIGINT SUM) AGGREGATE KEY (k) PARTITION BY (k)");
    for (long written : new long[] {4, 0}) {
      String stage = begin(Map.of("table", "t", "label", "night"));
      send(stage, "a", 0, 2, 1);
      send(stage, "b", 1, 3, 10);
      assertThat(commit(stage, "a", "b")).isEqualTo(written);
    }
    assertThat(query("SELECT * FROM t ORDER BY k")).containsExactly("0 1", "1 11", "2 10");
  }

  @Test
  void aCommitOfAMissingPartWritesNothing() throws Exception {
    String stage = begin(Map.of("definition", "CREATE TABLE t (k BIGINT, v BIGINT)"));
    send(stage, "a", 0, 2, 1);
    assertThatThrownBy(() -> commit(stage, "a", "b")).hasMessageContaining("no finished part 'b'");
    assertThatThrownBy(() -> commit(stage, "a")).hasMessageContaining("has ended");
    assertThat(query("SHOW TABLES")).isEmpty();
    awaitSegments(0);
  }

  @Test
  void aStageExpiresUnlessItIsRenewed() throws Exception {
    update("CREATE TABLE t (k BIGINT, v BIGINT)");
    String renewed = begin(Map.of("table", "t"));
    String abandoned = begin(Map.of("table", "t"));
    send(renewed, "a", 0, 1, 1);
    send(abandoned, "a", 5, 6, 2);
    for (int i = 0; i < 2; i++) {
      clock.advance(Stages.IDLE_LIMIT.minusSeconds(1));
      act("sheaf.stage.renew", Map.of("stage", renewed));
      server.sweep();
    }
    awaitSegments(1);
    assertThatThrownBy(() -> commit(abandoned, "a")).hasMessageContaining("expired");
    assertThat(commit(renewed, "a")).isEqualTo(1);
  }

  @Test
  void aSplitResultKeepsItsOwnFilesUntilItIsCancelledOrExpires() throws Exception {
    update(
        "CREATE TABLE t DISTRIBUTED BY HASH (n) BUCKETS 4 AS SELECT * FROM generate_series(1, 400000) AS t(n)");
    FlightInfo cancelled = split("SELECT n FROM t", 9);
    FlightInfo idle = split("SELECT n FROM t WHERE n % 100000 = 0", 2);
    FlightInfo whole = split("SELECT count(*) FROM t JOIN t AS u USING (n)", 9);
    assertThat(Stream.of(cancelled, idle, whole).map(info -> info.getEndpoints().size()))
        .containsExactly(4, 2, 1);
    update("DROP TABLE t FORCE");
    update("CREATE TABLE other AS SELECT n * n AS m FROM generate_series(1, 400000) AS t(n)");
    update("DROP TABLE other FORCE");
    awaitSegments(4);

    assertThat(sql.cancelFlightInfo(new CancelFlightInfoRequest(cancelled), login).getStatus())
        .isEqualTo(CancelStatus.CANCELLING);
    assertThatThrownBy(() -> rows(cancelled)).hasMessageContaining("was released");
    for (int i = 0; i < 2; i++) {
      clock.advance(SplitResults.IDLE_LIMIT.minusSeconds(1));
      server.sweep();
      assertThat(rows(idle)).containsExactlyInAnyOrder("100000", "200000", "300000", "400000");
      assertThat(rows(whole)).containsExactly("400000");
    }
    clock.advance(SplitResults.IDLE_LIMIT);
    server.sweep();
    awaitSegments(0);
    assertThatThrownBy(() -> split("SELECT 1", 0)).hasMessageContaining("from 1 to 10000");
  }

  @Test
  void aClientThatStallsHoldsLittleAndNothingOnceItHasVanished() throws Exception {
    long before = node.budget().committed();
    try (ServerSocket relay = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        FlightClient relayed = connect(relay.getLocalPort());
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      Ticket endless =
          new Ticket(
              "SELECT * FROM generate_series(1, 1000000000000)".getBytes(StandardCharsets.UTF_8));
      Future<FlightStream> result = threads.submit(() -> relayed.getStream(endless, login));
      try (Socket near = relay.accept();
          Socket far = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
        var _ = threads.submit(() -> near.getInputStream().transferTo(far.getOutputStream()));
        var _ = threads.submit(() -> far.getInputStream().transferTo(near.getOutputStream()));
        assertThat(result.get().next()).isTrue();
        long read = awaitStandstill();
        assertThat(8 * read).as("The bytes that the query has made").isLessThan(64 << 20);
        assertThat(node.budget().committed() - before).isBetween(1L, 16L << 20);
        far.setSoLinger(true, 0);
      }
      while (node.budget().committed() > before) {
        Thread.sleep(10);
      }
      result.get().close();
    }
  }

  /// Run it with `-Dsheaf.connections=100000` for the long form.
  @Test
  @Timeout(1800)
  void droppedConnectionsLeaveNothingAndPushOutNoOther() throws Exception {
    update("SET time_zone = 'Asia/Tokyo'");
    UnixOperatingSystemMXBean system =
        (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    dropConnections(50);
    long heap = liveHeap();
    long files = system.getOpenFileDescriptorCount();
    long committed = node.budget().committed();

    dropConnections(CONNECTIONS);

    assertThat(query("SHOW VARIABLES LIKE 'time_zone'")).containsExactly("time_zone Asia/Tokyo");
    long held = liveHeap() - heap;
    clock.advance(Logins.IDLE_LIMIT);
    server.sweep();
    long left = liveHeap() - heap;
    System.out.printf(
        "%d connections: %d bytes of heap until their sessions expire, then %d%n",
        CONNECTIONS, held, left);
    assertThat(held).isLessThan(64 << 20);
    assertThat(left).isLessThan(Math.min(held - (500 << 10), 8 << 20));
    assertThat(system.getOpenFileDescriptorCount()).isLessThan(files + 20);
    assertThat(node.budget().committed()).isEqualTo(committed);
  }

  /// Each leaves a session, a prepared statement and a ticket behind.
  private void dropConnections(int count) throws InterruptedException {
    for (int i = 0; i < count; i++) {
      try (FlightClient dropped = connect(server.port())) {
        CallOption own = dropped.authenticateBasicToken("root", password).orElseThrow();
        var _ = new FlightSqlClient(dropped).prepare("SELECT " + i, own).execute(own);
      }
    }
  }

  private static long liveHeap() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  /// Returns the rows that the session's statement has read by then.
  private long awaitStandstill() throws Exception {
    for (long rows = -1; ; Thread.sleep(200)) {
      long now = act(OwnActions.PROGRESS, Map.of()).get("rows").asLong();
      if (now == rows) {
        return rows;
      }
      rows = now;
    }
  }

  private void awaitSegments(int count) throws Exception {
    for (long found = -1; found != count; Thread.sleep(20)) {
      try (Stream<Path> files = Files.list(data.resolve("segments"))) {
        found = files.count();
      }
    }
  }

  private FlightClient connect(int port) {
    return FlightClient.builder(allocator, Location.forGrpcInsecure("127.0.0.1", port)).build();
  }

  private String begin(Map<String, ?> request) throws IOException {
    return act("sheaf.stage.begin", request).get("stage").asText();
  }

  private long commit(String stage, String... parts) throws IOException {
    return act("sheaf.stage.commit", Map.of("stage", stage, "parts", parts)).get("rows").asLong();
  }

  private JsonNode act(String type, Map<String, ?> request) throws IOException {
    Action action = new Action(type, JSON.writeValueAsBytes(request));
    return JSON.readTree(Iterators.getOnlyElement(flight.doAction(action, login)).getBody());
  }

  private void send(String stage, String part, long from, long to, long value) {
    ClientStreamListener upload = open(stage, part, from, to, value);
    upload.completed();
    upload.getResult();
  }

  /// Sends the keys from `from` up to `to`, and leaves the upload open.
  private ClientStreamListener open(String stage, String part, long from, long to, long value) {
    var command =
        CommandStatementIngest.newBuilder()
            .setTransactionId(ByteString.copyFromUtf8(stage))
            .putOptions("part", part)
            .build();
    try (VectorSchemaRoot root = VectorSchemaRoot.create(PAIRS, allocator)) {
      for (int row = 0; row < to - from; row++) {
        ((BigIntVector) root.getVector(0)).setSafe(row, from + row);
        ((BigIntVector) root.getVector(1)).setSafe(row, value);
      }
      root.setRowCount((int) (to - from));
      ClientStreamListener upload =
          flight.startPut(
              FlightDescriptor.command(Any.pack(command).toByteArray()),
              root,
              new AsyncPutListener(),
              login);
      upload.putNext();
      return upload;
    }
  }

  private FlightInfo split(String query, int most) {
    CallHeaders headers = new FlightCallHeaders();
    headers.insert(SplitResults.HEADER, Integer.toString(most));
    return sql.execute(query, login, new HeaderCallOption(headers));
  }

  private void update(String statement) {
    sql.executeUpdate(statement, login);
  }

  private List<String> query(String query) throws Exception {
    return rows(sql.execute(query, login));
  }

  private List<String> rows(FlightInfo info) throws Exception {
    List<String> rows = new ArrayList<>();
    for (FlightEndpoint endpoint : info.getEndpoints()) {
      try (FlightStream stream = sql.getStream(endpoint.getTicket(), login)) {
        while (stream.next()) {
          stream
              .getRoot()
              .contentToTSVString()
              .lines()
              .skip(1)
              .forEach(line -> rows.add(line.replace('\t', ' ')));
        }
      }
    }
    return rows;
  }
}
