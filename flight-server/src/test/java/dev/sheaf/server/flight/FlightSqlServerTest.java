package dev.sheaf.server.flight;

import static dev.sheaf.server.statement.IngestMode.APPEND;
import static dev.sheaf.server.statement.IngestMode.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.server.access.AccessFolder;
import dev.sheaf.server.access.RootPassword;
import dev.sheaf.server.demo.EventGenerator;
import dev.sheaf.server.node.Node;
import dev.sheaf.server.node.NodeConfig;
import dev.sheaf.server.statement.IngestMode;
import dev.sheaf.server.statement.PreparedStatement;
import dev.sheaf.server.statement.Session;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.flight.AsyncPutListener;
import org.apache.arrow.flight.CallHeaders;
import org.apache.arrow.flight.CallOption;
import org.apache.arrow.flight.CancelFlightInfoRequest;
import org.apache.arrow.flight.CancelStatus;
import org.apache.arrow.flight.CloseSessionRequest;
import org.apache.arrow.flight.FlightCallHeaders;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightClient.ClientStreamListener;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.flight.auth2.Auth2Constants;
import org.apache.arrow.flight.sql.FlightSqlClient;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// What the stock drivers cannot show: the node's memory, tickets, tokens and broken streams.
@Timeout(120)
@SuppressWarnings("try")
class FlightSqlServerTest {
  private static final String ENDLESS_ROWS = "SELECT * FROM generate_series(1, 1000000000000)";
  private static final String ENDLESS_WORK =
      "SELECT sum(n % 7) FROM generate_series(1, 1000000000000000) AS t(n)";

  @TempDir static Path data;
  private static Node node;
  private static RootPassword root;
  private static String password;
  private static FlightSqlServer server;
  private static BufferAllocator allocator;
  private static FlightClient flight;
  private static FlightSqlClient sql;
  private static CallOption login;

  @BeforeAll
  static void start() {
    node = Node.start(NodeConfig.of(data).withMemory(256 << 20));
    AccessFolder access = new AccessFolder(data);
    root = RootPassword.open(access, null);
    password = RootPassword.generated(access).orElseThrow();
    server =
        FlightSqlServer.start(node, node.openGate(root), InetAddress.getLoopbackAddress(), 0, null);
    allocator = new RootAllocator();
    flight =
        FlightClient.builder(allocator, Location.forGrpcInsecure("127.0.0.1", server.port()))
            .build();
    sql = new FlightSqlClient(flight);
    login = flight.authenticateBasicToken("root", password).orElseThrow();
  }

  @AfterAll
  static void stop() throws InterruptedException {
    flight.close();
    server.close();
    node.close();
  }

  @Test
  void everyCallNeedsALogin() {
    FlightInfo info = sql.execute("SELECT 1", login);
    assertFails(() -> sql.execute("SELECT 1"), "UNAUTHENTICATED");
    assertFails(() -> sql.executeUpdate("CREATE DATABASE intruder"), "UNAUTHENTICATED");
    assertFails(() -> sql.getStream(ticket(info)).next(), "UNAUTHENTICATED");
    assertFails(() -> flight.authenticateBasicToken("root", "wrong"), "UNAUTHENTICATED");
  }

  @Test
  void aClosedSessionsTokenIsRefused() {
    CallOption other = flight.authenticateBasicToken("root", password).orElseThrow();
    sql.closeSession(new CloseSessionRequest(), other);
    assertFails(() -> sql.execute("SELECT 1", other), "UNAUTHENTICATED");
  }

  @Test
  void aTokenExpiresOnlyWhenItIsIdle() {
    FakeClock clock = new FakeClock();
    Logins logins =
        new Logins(
            node.openGate(root),
            node::openSession,
            () -> new Links.Link("", false),
            Origins.ALONE,
            clock);
    CallHeaders headers = new FlightCallHeaders();
    byte[] credentials = ("root:" + password).getBytes(StandardCharsets.UTF_8);
    headers.insert(
        Auth2Constants.AUTHORIZATION_HEADER,
        "Basic " + Base64.getEncoder().withoutPadding().encodeToString(credentials));
    String token = logins.authenticate(headers).getPeerIdentity();
    for (int i = 0; i < 3; i++) {
      clock.advance(Logins.IDLE_LIMIT.minusSeconds(1));
      assertThat(logins.find(token).session().database()).isEqualTo("main");
    }
    clock.advance(Logins.IDLE_LIMIT);
    assertThatThrownBy(() -> logins.find(token)).hasMessageContaining("session has ended");
  }

  @Test
  void aTicketThatNobodyFetchesExpires() {
    FakeClock clock = new FakeClock();
    Tickets tickets = new Tickets(Origins.ALONE, node::openSession, clock);
    Session session = node.openSession();
    Owned id =
        new Owned(
            tickets.issue(new Tickets.Entry(session.prepare("SELECT 1").bind(List.of())), session),
            session);
    clock.advance(Tickets.LIFE);
    assertThatThrownBy(() -> tickets.claim(id)).hasMessageContaining("has expired");
  }

  @Test
  void aTicketIsGoodOnce() throws Exception {
    FlightInfo info = sql.execute("SELECT 1", login);
    assertThat(countRows(info)).isEqualTo(1);
    assertFails(() -> countRows(info), "NOT_FOUND");
  }

  @Test
  void theLongestUnusedStatementMakesWay() {
    FakeClock clock = new FakeClock();
    Handles handles = new Handles(clock, Logins.IDLE_LIMIT);
    PreparedStatement statement = node.openSession().prepare("SELECT 1");
    ByteString used = handles.add(statement, 8);
    ByteString unused = handles.add(statement, 8);
    for (int i = 0; i < Handles.MAX_STATEMENTS; i++) {
      handles.add(statement, 8);
      assertThat(handles.find(used).statement()).isSameAs(statement);
    }
    assertThatThrownBy(() -> handles.find(unused)).hasMessageContaining("prepare it again");
    clock.advance(Logins.IDLE_LIMIT);
    assertThatThrownBy(() -> handles.find(used)).hasMessageContaining("has expired");
  }

  @Test
  void slowReadersHoldNoThreadAndLittleMemoryAndMissNoRow() throws Exception {
    long before = node.budget().used();
    List<FlightStream> stalled = new ArrayList<>();
    for (int i = 0; i <= Runtime.getRuntime().availableProcessors() && i < 4; i++) {
      stalled.add(sql.getStream(ticket(sql.execute(ENDLESS_ROWS, login)), login));
      assertThat(stalled.getLast().next()).isTrue();
    }
    assertThat(countRows(sql.execute("SELECT * FROM generate_series(1, 20000000)", login)))
        .isEqualTo(20_000_000);
    FlightStream resumed = stalled.getFirst();
    for (long next = 1; next < 10_000_000; assertThat(resumed.next()).isTrue()) {
      assertThat(resumed.getRoot().getVector(0).getObject(0)).isEqualTo(next);
      next += resumed.getRoot().getRowCount();
    }
    for (FlightStream stream : stalled) {
      stream.close();
    }
    awaitMemory(before);
  }

  @Test
  void cancellingTheCallStopsTheQuery() throws Exception {
    long before = node.budget().used();
    try (FlightStream stream = sql.getStream(ticket(sql.execute(ENDLESS_WORK, login)), login)) {
      assertThat(stream.getSchema().getFields()).hasSize(1);
      while (node.budget().used() == before) {
        Thread.sleep(1);
      }
    }
    awaitMemory(before);
  }

  @Test
  void cancellingByFlightInfoEndsTheStreamWithAnError() throws Exception {
    FlightInfo info = sql.execute(ENDLESS_WORK, login);
    try (FlightStream stream = sql.getStream(ticket(info), login)) {
      assertThat(sql.cancelFlightInfo(new CancelFlightInfoRequest(info), login).getStatus())
          .isEqualTo(CancelStatus.CANCELLING);
      assertFails(stream::next, "CANCELLED");
    }
  }

  @Test
  void anUploadThatBreaksOffLeavesNothing() throws Exception {
    sql.executeUpdate(EventGenerator.createTable("broken"), login);
    long before = node.budget().used();
    try (VectorSchemaRoot events = VectorSchemaRoot.create(EventGenerator.SCHEMA, allocator)) {
      ClientStreamListener upload =
          flight.startPut(ingest("broken", APPEND), events, new AsyncPutListener(), login);
      for (int i = 0; i < 10; i++) {
        new EventGenerator(500_000, 1).fill(events, 50_000L * i, 50_000);
        upload.putNext();
      }
      assertThat(node.budget().used()).isGreaterThan(before);
      upload.error(new IOException("The client's disk failed"));
    }
    awaitMemory(before);
    assertThat(countRows(sql.execute("SELECT * FROM broken", login))).isZero();
  }

  @Test
  void anUploadThatTheBudgetCannotHoldSaysSo() {
    try (MemoryScope others = node.budget().newScope();
        VectorSchemaRoot events = VectorSchemaRoot.create(EventGenerator.SCHEMA, allocator)) {
      others.reserve(node.budget().limit() - node.budget().used() - (1 << 20));
      new EventGenerator(100_000, 1).fill(events, 0, 100_000);
      ClientStreamListener upload =
          flight.startPut(ingest("large", CREATE), events, new AsyncPutListener(), login);
      upload.putNext();
      upload.completed();
      assertFails(upload::getResult, "OUT_OF_MEMORY");
    }
  }

  @Test
  void anUploadWithoutASchemaIsRefused() {
    ClientStreamListener upload =
        flight.startPut(ingest("nothing", CREATE), new AsyncPutListener(), login);
    upload.completed();
    assertFails(upload::getResult, "INVALID_INPUT");
  }

  @Test
  void questionsAboutTheServerThatHaveNoAnswerAreLeftOut() throws Exception {
    int[] everything = IntStream.range(0, 1000).toArray();
    assertThat(countRows(sql.getSqlInfo(everything, login))).isEqualTo(87);
    assertThat(countRows(sql.getSqlInfo(new int[0], login))).isEqualTo(87);
    assertThat(countRows(sql.getSqlInfo(new int[] {0, 8, 99_999}, login))).isEqualTo(2);
    assertThat(countRows(sql.getSqlInfo(new int[] {99_999}, login))).isZero();
  }

  @Test
  void everyTypeIsDescribed() throws Exception {
    assertThat(countRows(sql.getXdbcTypeInfo(login))).isEqualTo(TypeKind.values().length - 1);
    try (FlightStream stream =
        sql.getStream(ticket(sql.getXdbcTypeInfo(Types.DECIMAL, login)), login)) {
      assertThat(stream.next()).isTrue();
      assertThat(stream.getRoot().contentToTSVString().lines().skip(1))
          .singleElement()
          .asString()
          .startsWith("DECIMAL\t3\t38\tnull\tnull\t[\"precision\",\"scale\"]\t1\t");
    }
  }

  @Test
  void aHugeErrorMessageStillArrives() {
    assertThatThrownBy(() -> sql.execute("SELECT * FROM `" + "€".repeat(20_000) + "`", login))
        .hasMessageMatching("(?s)[A-Z_]+: .*€€€.*");
  }

  private static FlightDescriptor ingest(String table, IngestMode mode) {
    return FlightDescriptor.command(Any.pack(IngestCommands.of(null, table, mode)).toByteArray());
  }

  private static Ticket ticket(FlightInfo info) {
    return info.getEndpoints().getFirst().getTicket();
  }

  private static long countRows(FlightInfo info) throws Exception {
    long rows = 0;
    try (FlightStream stream = sql.getStream(ticket(info), login)) {
      while (stream.next()) {
        rows += stream.getRoot().getRowCount();
      }
    }
    return rows;
  }

  /// The test's time limit ends the wait if memory has leaked.
  private static void awaitMemory(long bytes) throws InterruptedException {
    while (node.budget().used() > bytes) {
      Thread.sleep(10);
    }
  }

  private static void assertFails(ThrowingCallable call, String code) {
    assertThatThrownBy(call).hasStackTraceContaining(code + ": ");
  }
}
