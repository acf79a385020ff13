package dev.sheaf.server.cli;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.UnknownHostException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/// Host names and addresses.
final class Hosts {
  private Hosts() {}

  static InetAddress resolve(String host) {
    try {
      return InetAddress.getAllByName(host)[0];
    } catch (UnknownHostException e) {
      throw new SheafException(ErrorCode.NOT_FOUND, "There is no host '" + host + "'", e);
    }
  }

  /// What a client might call a server that listens on `host`.
  static Set<String> namesOfThisMachine(String host) {
    Set<String> names = new LinkedHashSet<>(List.of(host, "localhost"));
    try {
      NetworkInterface.networkInterfaces()
          .flatMap(NetworkInterface::inetAddresses)
          .filter(address -> !address.isLinkLocalAddress())
          .forEach(address -> names.add(address.getHostAddress().replaceFirst("%.*", "")));
      names.add(InetAddress.getLocalHost().getHostName());
    } catch (UnknownHostException _) {
      // A name that the machine itself cannot resolve is of no use to its clients.
    } catch (IOException e) {
      throw SheafException.from(e);
    }
    return names;
  }

  static String ownName() {
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      throw new SheafException(
          ErrorCode.NOT_FOUND, "This machine cannot resolve its own name; give --advertise", e);
    }
  }
}
