package dev.sheaf.server.http;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Rights;
import dev.sheaf.server.history.LoadRecord;
import dev.sheaf.server.ingest.LoadJob;
import dev.sheaf.server.ingest.LoadJobs;
import dev.sheaf.server.statement.Cancellation;
import dev.sheaf.server.statement.Session;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Function;

/// The HTTP interface by which users of StarRocks and Doris load rows. As theirs does, it answers a
/// load that fails with 200, and says so in the JSON.
final class StreamLoad {
  static final String ERROR_LOG = "/api/_load_error_log";

  /// Marks a call whose client has been told to send its body.
  private static final String BEGUN = "begun";

  private static final int PIECE_BYTES = 256 << 10;
  private static final Duration OPEN_TRANSACTION = Duration.ofMinutes(10);

  private final LoadJobs jobs;
  private final Function<Context, Session> logins;

  StreamLoad(LoadJobs jobs, Function<Context, Session> logins) {
    this.jobs = jobs;
    this.logins = logins;
  }

  void addTo(RoutesConfig routes) {
    routes.put("/api/{db}/{table}/_stream_load", this::load);
    routes.put("/api/{db}/_stream_load_2pc", this::decide);
    routes.put("/api/{db}/{table}/_stream_load_2pc", this::decide);
    routes.put("/api/transaction/{step}", this::transact);
    routes.post("/api/transaction/{step}", this::transact);
    routes.get(ERROR_LOG, this::sendErrorLog);
  }

  private void load(Context call) {
    Session session = logins.apply(call);
    LoadHeaders headers = new LoadHeaders(call);
    LoadReply reply = new LoadReply(call, headers.text("label"), "Success", "Fail");
    answer(
        call,
        reply,
        () -> {
          boolean inTwoPhases = headers.flag("two_phase_commit");
          // Only a label lets a commit that is sent again be recognised.
          String label =
              inTwoPhases && headers.text("label").isEmpty()
                  ? UUID.randomUUID().toString()
                  : headers.text("label");
          reply.put("Label", label);
          reply.put("TwoPhaseCommit", Boolean.toString(inTwoPhases));
          headers
              .timeoutSeconds()
              .ifPresent(seconds -> session.set("query_timeout", seconds.toString()));
          LoadJob job =
              reply.about(
                  jobs.begin(
                      session,
                      headers.request(call.pathParam("db"), call.pathParam("table"), label),
                      LoadRecord.Kind.STREAM));
          receive(call, job);
          if (inTwoPhases) {
            job.prepare(session, new Cancellation());
          } else {
            var _ = job.commit(session, new Cancellation());
          }
        });
  }

  /// Doris's second phase.
  private void decide(Context call) {
    Session session = logins.apply(call);
    LoadHeaders headers = new LoadHeaders(call);
    String name = headers.text("txn_id").isEmpty() ? headers.text("label") : headers.text("txn_id");
    String operation = Names.key(headers.text("txn_operation"));
    try {
      if (!operation.matches("commit|abort")) {
        throw new SheafException(
            ErrorCode.INVALID_VALUE, "The header txn_operation takes commit or abort");
      }
      end(session, call.pathParam("db"), name, operation.equals("commit"));
      LoadReply.send(
          call,
          ImmutableMap.of(
              "status",
              "Success",
              "msg",
              "transaction [%s] %s successfully.".formatted(name, operation)));
    } catch (RuntimeException e) {
      LoadReply.send(
          call,
          ImmutableMap.of("status", "Fail", "msg", LoadReply.describe(SheafException.from(e))));
    }
  }

  /// StarRocks's transactions, which may have several bodies.
  private void transact(Context call) {
    Session session = logins.apply(call);
    LoadHeaders headers = new LoadHeaders(call);
    String database = headers.text("db");
    String label = headers.text("label");
    LoadReply reply = new LoadReply(call, label, "OK", "FAILED");
    answer(
        call,
        reply,
        () -> {
          if (label.isEmpty() || database.isEmpty()) {
            throw new SheafException(
                ErrorCode.INVALID_STATEMENT, "A transaction's calls need the headers label and db");
          }
          switch (call.pathParam("step")) {
            case "begin" ->
                jobs.endAfter(
                    reply.about(
                        jobs.begin(
                            session,
                            headers.request(database, headers.text("table"), label),
                            LoadRecord.Kind.STREAM)),
                    headers.timeoutSeconds().map(Duration::ofSeconds).orElse(OPEN_TRANSACTION));
            case "load" -> {
              LoadJob job = reply.about(open(session, database, label));
              job.settle(
                  () ->
                      headers.request(
                          job.request().database(),
                          headers.text("table").isEmpty()
                              ? job.request().table()
                              : headers.text("table"),
                          label));
              receive(call, job);
            }
            case "prepare" ->
                reply.about(open(session, database, label)).prepare(session, new Cancellation());
            case "commit", "rollback" -> {
              jobs.find(session.rights(), database, label).ifPresent(reply::about);
              end(session, database, label, call.pathParam("step").equals("commit"));
            }
            default ->
                throw new SheafException(
                    ErrorCode.NOT_FOUND,
                    "A transaction's steps are begin, load, prepare, commit and rollback");
          }
        });
  }

  /// Either may be sent again, and then gives the same answer.
  private void end(Session session, String database, String name, boolean commits) {
    LoadJob job = jobs.find(session.rights(), database, name).orElse(null);
    if (job != null && commits) {
      var _ = job.commit(session, new Cancellation());
      return;
    }
    boolean hasCommitted =
        job != null
            ? !job.abort(session, "It was aborted")
            : jobs.hasCommitted(session, database, name);
    if (hasCommitted != commits) {
      throw new SheafException(
          ErrorCode.INVALID_STATEMENT,
          "transaction [%s] is already %s"
              .formatted(name, hasCommitted ? "VISIBLE, could not abort." : "aborted."));
    }
  }

  private LoadJob open(Session session, String database, String label) {
    return jobs.find(session.rights(), database, label)
        .orElseThrow(
            () ->
                new SheafException(
                    ErrorCode.NOT_FOUND, "No open transaction has the label " + label));
  }

  private void sendErrorLog(Context call) throws IOException {
    Rights rights = logins.apply(call).rights();
    Path file =
        jobs.history()
            .find(rights, null, Strings.nullToEmpty(call.queryParam("file")))
            .flatMap(jobs.history()::rejectedFile)
            .orElseThrow(() -> new NotFoundResponse("No recent load of that id has bad rows"));
    call.contentType("text/plain; charset=utf-8").result(Files.newInputStream(file));
  }

  private static void receive(Context call, LoadJob job) {
    job.receive(
        "the body",
        receiver -> {
          call.attribute(BEGUN, true);
          InputStream body = call.req().getInputStream();
          byte[] piece =
              new byte
                  [Math.clamp(
                      call.req().getContentLengthLong() < 0
                          ? PIECE_BYTES
                          : call.req().getContentLengthLong(),
                      1,
                      PIECE_BYTES)];
          for (int count; (count = body.readNBytes(piece, 0, piece.length)) > 0; ) {
            receiver.accept(ByteBuffer.wrap(piece, 0, count));
          }
        });
  }

  private static void answer(Context call, LoadReply reply, Runnable work) {
    try {
      work.run();
    } catch (RuntimeException e) {
      reply.fail(e);
      discardBody(call);
    }
    reply.send();
  }

  /// A client that is still sending would not hear the answer. One that awaits leave to send is
  /// spared.
  private static void discardBody(Context call) {
    try {
      if (call.header("Expect") == null || call.attribute(BEGUN) != null) {
        call.req().getInputStream().transferTo(OutputStream.nullOutputStream());
      }
    } catch (IOException _) {
      // It has gone.
    }
  }
}
