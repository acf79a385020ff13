package dev.sheaf.server.access;

import com.google.common.net.InetAddresses;
import dev.sheaf.exec.error.SheafException;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Date;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemWriter;

/// The PEM files with which a node serves TLS.
public record Certificate(Path chain, Path key) {
  private static final String CHAIN_FILE = "certificate.pem";
  private static final String KEY_FILE = "certificate.key";
  private static final Duration LIFE = Duration.ofDays(3650);

  /// The folder's self-signed certificate, which is made if there is none. Clients pin it, so it is
  /// never replaced.
  ///
  /// @param hosts the names and addresses that a new one is valid for
  public static Certificate generated(AccessFolder folder, Collection<String> hosts) {
    if (folder.read(CHAIN_FILE).isEmpty()) {
      try {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(new ECGenParameterSpec("secp256r1"));
        KeyPair keys = generator.generateKeyPair();
        folder.write(KEY_FILE, pem("PRIVATE KEY", keys.getPrivate().getEncoded()));
        folder.write(CHAIN_FILE, pem("CERTIFICATE", sign(keys, hosts)));
      } catch (GeneralSecurityException | OperatorCreationException | IOException e) {
        throw SheafException.from(e);
      }
    }
    return new Certificate(folder.file(CHAIN_FILE), folder.file(KEY_FILE));
  }

  private static byte[] sign(KeyPair keys, Collection<String> hosts)
      throws IOException, OperatorCreationException {
    X500Name name = new X500Name("CN=Sheaf");
    // A client's clock may be behind.
    Instant start = Instant.now().minus(Duration.ofDays(1));
    GeneralName[] names = hosts.stream().map(Certificate::nameOf).toArray(GeneralName[]::new);
    return new JcaX509v3CertificateBuilder(
            name,
            new BigInteger(1, Secrets.randomBytes()),
            Date.from(start),
            Date.from(start.plus(LIFE)),
            name,
            keys.getPublic())
        .addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names))
        .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()))
        .getEncoded();
  }

  private static GeneralName nameOf(String host) {
    return new GeneralName(
        InetAddresses.isInetAddress(host) ? GeneralName.iPAddress : GeneralName.dNSName, host);
  }

  private static String pem(String label, byte[] content) throws IOException {
    StringWriter text = new StringWriter();
    try (PemWriter writer = new PemWriter(text)) {
      writer.writeObject(new PemObject(label, content));
    }
    return text.toString();
  }
}
