package dev.sheaf.server.access;

import java.nio.file.Path;
import java.security.KeyPair;
import java.util.Collection;

/// The PEM files with which a node serves TLS.
///
/// @param trusted what a client needs in order to verify the chain
public record Certificate(Path chain, Path key, Path trusted) {
  private static final String CHAIN_FILE = "certificate.pem";
  private static final String KEY_FILE = "certificate.key";
  private static final String AUTHORITY_FILE = "authority.pem";
  private static final String ISSUED_CHAIN_FILE = "issued.pem";
  private static final String ISSUED_KEY_FILE = "issued.key";
  private static final String NAME = "Sheaf";

  public Certificate(Path chain, Path key) {
    this(chain, key, chain);
  }

  /// The folder's self-signed certificate, which is made if there is none. Clients pin it, so it is
  /// never replaced.
  ///
  /// @param hosts the names and addresses that a new one is valid for
  public static Certificate generated(AccessFolder folder, Collection<String> hosts) {
    if (folder.read(CHAIN_FILE).isEmpty()) {
      KeyPair keys = Certificates.newKeys();
      folder.write(KEY_FILE, Certificates.pem(keys.getPrivate()));
      folder.write(
          CHAIN_FILE,
          Certificates.pem(
              Certificates.sign(NAME, keys.getPublic(), hosts, NAME, keys.getPrivate())));
    }
    return new Certificate(folder.file(CHAIN_FILE), folder.file(KEY_FILE));
  }

  /// A new certificate from a cluster's authority, which is all that clients need to trust.
  public static Certificate issued(
      AccessFolder folder, Authority authority, Collection<String> hosts) {
    Authority.Issued own = authority.issue(hosts);
    folder.write(AUTHORITY_FILE, Certificates.pem(authority.certificate()));
    folder.write(ISSUED_KEY_FILE, Certificates.pem(own.key()));
    folder.write(ISSUED_CHAIN_FILE, Certificates.pem(own.certificate()));
    return new Certificate(
        folder.file(ISSUED_CHAIN_FILE), folder.file(ISSUED_KEY_FILE), folder.file(AUTHORITY_FILE));
  }
}
