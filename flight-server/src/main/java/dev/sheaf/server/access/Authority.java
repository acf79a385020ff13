package dev.sheaf.server.access;

import dev.sheaf.exec.error.SheafException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPublicKey;
import java.security.spec.ECParameterSpec;
import java.security.spec.ECPoint;
import java.security.spec.ECPrivateKeySpec;
import java.security.spec.ECPublicKeySpec;
import java.util.Collection;
import java.util.List;
import org.bouncycastle.asn1.nist.NISTNamedCurves;

/// A certificate authority whose key follows from a seed, so that every node can be it.
public final class Authority {
  private final String name;
  private final KeyPair keys;

  public record Issued(PrivateKey key, X509Certificate certificate) {}

  /// @param seed far longer than a key, so that every key is as likely
  Authority(String name, byte[] seed) {
    var curve = NISTNamedCurves.getByName("P-256");
    BigInteger secret =
        new BigInteger(1, seed).mod(curve.getN().subtract(BigInteger.ONE)).add(BigInteger.ONE);
    var point = curve.getG().multiply(secret).normalize();
    this.name = name;
    try {
      ECParameterSpec parameters = ((ECPublicKey) Certificates.newKeys().getPublic()).getParams();
      KeyFactory factory = KeyFactory.getInstance("EC");
      this.keys =
          new KeyPair(
              factory.generatePublic(
                  new ECPublicKeySpec(
                      new ECPoint(
                          point.getAffineXCoord().toBigInteger(),
                          point.getAffineYCoord().toBigInteger()),
                      parameters)),
              factory.generatePrivate(new ECPrivateKeySpec(secret, parameters)));
    } catch (GeneralSecurityException e) {
      throw SheafException.from(e);
    }
  }

  /// Its own. Any of these verifies all that it has issued.
  public X509Certificate certificate() {
    return Certificates.sign(name, keys.getPublic(), List.of(), name, keys.getPrivate());
  }

  /// A new key, with a certificate for these names and addresses.
  public Issued issue(Collection<String> hosts) {
    KeyPair own = Certificates.newKeys();
    return new Issued(
        own.getPrivate(),
        Certificates.sign("Sheaf node", own.getPublic(), hosts, name, keys.getPrivate()));
  }
}
