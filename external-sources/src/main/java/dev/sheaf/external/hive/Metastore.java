package dev.sheaf.external.hive;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.net.HostAndPort;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.ClientCapabilities;
import org.apache.hadoop.hive.metastore.api.ClientCapability;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransportException;

/// A Hive metastore, over Thrift. Each question has a connection of its own.
public final class Metastore {
  private static final int PARTITIONS_AT_ONCE = 500;
  private static final int USUAL_PORT = 9083;
  private final String catalog;
  private final List<HostAndPort> servers;
  private final Duration timeout;

  private interface Question<T> {
    T ask(ThriftHiveMetastore.Client client) throws TException;
  }

  /// @param uris between commas, to be tried in turn
  public Metastore(String catalog, String uris, Duration timeout) {
    this.catalog = catalog;
    this.timeout = timeout;
    this.servers =
        Splitter.on(',').trimResults().splitToStream(uris).map(Metastore::addressOf).toList();
  }

  List<String> databases() {
    return ask(ThriftHiveMetastore.Client::get_all_databases, List.of());
  }

  List<String> tables(String database) {
    return ask(client -> client.get_all_tables(database), List.of());
  }

  /// The metastore ignores case, and takes `@` for the start of a catalog's name, but rights go by
  /// the name.
  Optional<Table> table(String database, String name) {
    GetTableRequest request = new GetTableRequest(database, name);
    // Otherwise a transactional table is refused in words that do not say so.
    request.setCapabilities(new ClientCapabilities(List.of(ClientCapability.INSERT_ONLY_TABLES)));
    return ask(
            client -> Optional.of(client.get_table_req(request).getTable()),
            Optional.<Table>empty())
        .filter(table -> table.getDbName().equals(database) && table.getTableName().equals(name));
  }

  List<Partition> partitions(Table table) {
    return ask(
        client -> {
          List<Partition> all = new ArrayList<>();
          for (List<String> names :
              Lists.partition(
                  client.get_partition_names(table.getDbName(), table.getTableName(), (short) -1),
                  PARTITIONS_AT_ONCE)) {
            all.addAll(
                client.get_partitions_by_names(table.getDbName(), table.getTableName(), names));
          }
          return all;
        },
        List.of());
  }

  private <T> T ask(Question<T> question, T ifAbsent) {
    TException failure = null;
    for (HostAndPort server : servers) {
      int millis = (int) timeout.dividedBy(servers.size()).toMillis();
      try (TSocket socket = new TSocket(server.getHost(), server.getPort(), millis)) {
        socket.open();
        return question.ask(new ThriftHiveMetastore.Client(new TBinaryProtocol(socket)));
      } catch (NoSuchObjectException _) {
        return ifAbsent;
      } catch (TException e) {
        failure = e;
        if (!(e instanceof TTransportException)) {
          break;
        }
      }
    }
    throw new SheafException(
        ErrorCode.IO_ERROR,
        "The metastore of catalog %s failed: %s"
            .formatted(catalog, requireNonNull(failure).getMessage()),
        failure);
  }

  private static HostAndPort addressOf(String uri) {
    try {
      if (uri.matches("thrift://[^/@]+")) {
        return HostAndPort.fromString(uri.substring("thrift://".length()))
            .withDefaultPort(USUAL_PORT);
      }
    } catch (IllegalArgumentException _) {
      // Reported below.
    }
    throw new SheafException(
        ErrorCode.INVALID_VALUE, "hive.metastore.uris takes addresses such as thrift://host:9083");
  }
}
