package dev.sheaf.exec.function;

import com.google.common.base.Utf8;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.value.Int128;
import java.nio.ByteBuffer;
import java.security.DigestException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.random.RandomGeneratorFactory;
import javax.crypto.BadPaddingException;
import javax.crypto.Cipher;
import javax.crypto.IllegalBlockSizeException;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/// Digests, ciphers and random identifiers.
final class CryptographicFunctions {
  private static final String OF_TEXT = "VARCHAR -> VARCHAR";
  private static final String OF_BYTES = "VARBINARY -> VARCHAR";
  private static final int AES_BLOCK = 16;

  private CryptographicFunctions() {}

  /// The digests of one thread.
  private static final class Digests {
    private final Map<String, MessageDigest> byName = new HashMap<>();
    private final ByteBuffer result = ByteBuffer.allocate(64);

    /// Replaces the text with its digest in hexadecimal.
    TextBuilder digest(String algorithm, TextBuilder text) {
      try {
        MessageDigest digest = byName.get(algorithm);
        if (digest == null) {
          digest = MessageDigest.getInstance(algorithm);
          byName.put(algorithm, digest);
        }
        digest.update(text.bytes(), 0, text.length());
        int length = digest.digest(result.array(), 0, result.capacity());
        text.clear();
        for (int at = 0; at < length; at += Integer.BYTES) {
          Words.appendHex(text, result.getInt(at), 'a');
        }
        return text;
      } catch (NoSuchAlgorithmException | DigestException e) {
        throw SheafException.from(e);
      }
    }
  }

  /// One thread's AES, in the mode that is MySQL's default.
  private static final class Aes {
    private final byte[] key = new byte[AES_BLOCK];
    private final byte[] nextKey = new byte[AES_BLOCK];
    private final TextBuilder input = new TextBuilder();
    private @Nullable Cipher cipher;

    /// Null if the bytes are not of this key's making.
    @SuppressWarnings("InsecureCryptoUsage") // ECB is what this function means.
    @Nullable TextBuilder apply(int mode, Text bytes, Text secret, TextBuilder out) {
      Arrays.fill(nextKey, (byte) 0);
      for (int at = 0; at < secret.length(); at++) {
        nextKey[at % AES_BLOCK] ^= secret.byteAt(at);
      }
      try {
        if (cipher == null || !Arrays.equals(key, nextKey)) {
          cipher = cipher == null ? Cipher.getInstance("AES/ECB/PKCS5Padding") : cipher;
          System.arraycopy(nextKey, 0, key, 0, AES_BLOCK);
          cipher.init(mode, new SecretKeySpec(key, "AES"));
        }
        out.extend((long) bytes.length() + AES_BLOCK);
        return out.truncate(
            cipher.doFinal(input.clear().append(bytes).bytes(), 0, bytes.length(), out.bytes()));
      } catch (BadPaddingException | IllegalBlockSizeException _) {
        cipher = null;
        return null;
      } catch (GeneralSecurityException e) {
        throw SheafException.from(e);
      }
    }
  }

  @Scalar(
      name = "md5",
      type = {OF_TEXT, OF_BYTES},
      doc = "The MD5 digest, as 32 hexadecimal digits.")
  static TextBuilder md5(Text x, Invocation call) {
    return digest("MD5", call.builder().append(x), call);
  }

  @Scalar(name = "md5sum", type = "VARCHAR... -> VARCHAR", doc = "`md5` of the arguments, joined.")
  static TextBuilder md5OfAll(Invocation call) {
    return digest("MD5", StringFunctions.concat(call), call);
  }

  @Scalar(
      name = {"sha1", "sha"},
      type = {OF_TEXT, OF_BYTES},
      doc = "The SHA-1 digest, in hexadecimal.")
  static TextBuilder sha1(Text x, Invocation call) {
    return digest("SHA-1", call.builder().append(x), call);
  }

  @Scalar(
      name = "sha2",
      type = {"VARCHAR, BIGINT -> VARCHAR", "VARBINARY, BIGINT -> VARCHAR"},
      doc = "The SHA-2 digest of 224, 256, 384 or 512 `bits`, in hexadecimal. 0 means 256.")
  static @Nullable TextBuilder sha2(Text x, long bits, Invocation call) {
    String algorithm =
        switch (Math.clamp(bits, -1, 513)) {
          case 224 -> "SHA-224";
          case 0, 256 -> "SHA-256";
          case 384 -> "SHA-384";
          case 512 -> "SHA-512";
          default -> null;
        };
    return algorithm == null ? call.failText() : digest(algorithm, call.builder().append(x), call);
  }

  @Scalar(
      name = "aes_encrypt",
      type = {"VARCHAR, VARCHAR -> VARBINARY", "VARBINARY, VARCHAR -> VARBINARY"},
      doc =
          "Encrypts as MySQL does, with AES-128 in ECB mode. Equal blocks stay equal, so this hides little.")
  static @Nullable TextBuilder encrypt(Text x, Text key, Invocation call) {
    return call.state(Aes.class, Aes::new).apply(Cipher.ENCRYPT_MODE, x, key, call.builder());
  }

  @Scalar(
      name = "aes_decrypt",
      type = "VARBINARY, VARCHAR -> VARCHAR",
      doc = "The text that `aes_encrypt` was given. NULL if the key does not lead to a text.")
  static @Nullable TextBuilder decrypt(Text x, Text key, Invocation call) {
    TextBuilder out =
        call.state(Aes.class, Aes::new).apply(Cipher.DECRYPT_MODE, x, key, call.builder());
    return out != null && Utf8.isWellFormed(out.bytes(), 0, out.length()) ? out : null;
  }

  @Scalar(
      name = "uuid",
      type = "-> VARCHAR",
      volatility = Volatility.VOLATILE,
      doc = "A random UUID of version 4. It is unique, but no secret.")
  static TextBuilder uuid(Invocation call) {
    Int128 id = uuidNumber(call);
    long middle = Words.hexDigits((int) id.high(), 'a');
    long late = Words.hexDigits((int) (id.low() >>> 32), 'a');
    TextBuilder out = Words.appendHex(call.builder(), (int) (id.high() >>> 32), 'a').append('-');
    Words.append(Words.append(out, middle, 4).append('-'), middle >>> 32, 4).append('-');
    Words.append(Words.append(out, late, 4).append('-'), late >>> 32, 4);
    return Words.appendHex(out, (int) id.low(), 'a');
  }

  @Scalar(
      name = "uuid_numeric",
      type = "-> LARGEINT",
      volatility = Volatility.VOLATILE,
      doc = "The 128 bits of a `uuid`.")
  static Int128 uuidNumber(Invocation call) {
    RandomGenerator random =
        call.state(RandomGenerator.class, CryptographicFunctions::newGenerator);
    return call.spareNumber()
        .set((random.nextLong() & ~0xF000L) | 0x4000, random.nextLong() >>> 2 | Long.MIN_VALUE);
  }

  /// Its state is large enough that no two threads of any node ever repeat each other.
  private static RandomGenerator newGenerator() {
    byte[] seed = new byte[32];
    new SecureRandom().nextBytes(seed);
    return RandomGeneratorFactory.of("Xoshiro256PlusPlus").create(seed);
  }

  private static TextBuilder digest(String algorithm, TextBuilder text, Invocation call) {
    return call.state(Digests.class, Digests::new).digest(algorithm, text);
  }
}
