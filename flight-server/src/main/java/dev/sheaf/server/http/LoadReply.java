package dev.sheaf.server.http;

import com.google.common.base.Stopwatch;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.external.scan.Tally;
import dev.sheaf.server.history.Json;
import dev.sheaf.server.history.LoadRecord;
import dev.sheaf.server.ingest.LabelInUse;
import dev.sheaf.server.ingest.LoadJob;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The JSON that the peers answer a load with.
final class LoadReply {
  private final Map<String, Object> fields = new LinkedHashMap<>();
  private final Stopwatch clock = Stopwatch.createStarted();
  private final Context call;
  private final String failed;
  private @Nullable LoadJob job;

  /// @param succeeded the `Status` unless it fails; likewise `failed`
  LoadReply(Context call, String label, String succeeded, String failed) {
    this.call = call;
    this.failed = failed;
    fields.put("TxnId", -1);
    fields.put("Label", label);
    fields.put("Status", succeeded);
    fields.put("Message", "OK");
  }

  void put(String name, Object value) {
    fields.put(name, value);
  }

  LoadJob about(LoadJob load) {
    job = load;
    return load;
  }

  void fail(RuntimeException failure) {
    put("Status", failed);
    put(
        "Message",
        failure instanceof LabelInUse
            ? String.valueOf(failure.getMessage())
            : describe(SheafException.from(failure)));
    if (failure instanceof LabelInUse used) {
      put("Status", failed.equals("Fail") ? "Label Already Exists" : "LABEL_ALREADY_EXISTS");
      put(
          "ExistingJobStatus",
          switch (used.state()) {
            case LOADING -> "RUNNING";
            case PREPARED -> "PRECOMMITTED";
            case FINISHED, CANCELLED -> "FINISHED";
          });
    }
  }

  void send() {
    LoadRecord record = job == null ? null : job.record();
    Tally.Counts counts = record == null ? Tally.Counts.NONE : record.counts();
    if (record != null) {
      put("TxnId", record.id());
      fields.replace("Label", "", Long.toString(record.id()));
    }
    put("NumberTotalRows", counts.rows());
    put(
        "NumberLoadedRows",
        record == null || record.state() == LoadRecord.State.CANCELLED ? 0 : counts.accepted());
    put("NumberFilteredRows", counts.rejected());
    put("NumberUnselectedRows", counts.unselected());
    put("LoadBytes", record == null ? 0 : record.bytes());
    put("LoadTimeMs", clock.elapsed().toMillis());
    if (record != null && counts.rejected() > 0) {
      put(
          "ErrorURL",
          URI.create(call.url()).resolve(StreamLoad.ERROR_LOG + "?file=" + record.id()).toString());
    }
    send(call, fields);
  }

  static void send(Context call, Map<String, ?> fields) {
    call.contentType(ContentType.APPLICATION_JSON)
        .result((Json.write(fields) + "\n").getBytes(StandardCharsets.UTF_8));
  }

  static String describe(SheafException failure) {
    return failure.code() + ": " + failure.getMessage();
  }
}
