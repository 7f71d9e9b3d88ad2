package io.millrace.installer.credentials;

import io.millrace.installer.file.FileFailures;
import io.millrace.installer.file.PrivateFiles;
import io.millrace.proto.UserException;
import io.millrace.proto.endpoint.Identity;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import org.bouncycastle.util.encoders.DecoderException;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;
import org.bouncycastle.util.io.pem.PemWriter;

/** An identity in one file: its key, its certificate, then the authority's. */
public final class PemFiles {
    private PemFiles() {}

    /** Reads a file. If it is damaged, the error gives {@code fix}. */
    public static Identity read(Path file, String fix) {
        String text;
        try {
            text = Files.readString(file, StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            throw FileFailures.cannot("read", file, e);
        }
        PrivateFiles.closeToOthers(file);
        try (PemReader reader = new PemReader(new StringReader(text.substring(Math.max(0, text.indexOf('-')))))) {
            return new Identity(
                    KeyFactory.getInstance("EC").generatePrivate(new PKCS8EncodedKeySpec(next(reader))),
                    certificate(next(reader)),
                    certificate(next(reader)));
        } catch (IOException | GeneralSecurityException | DecoderException e) {
            throw new UserException(
                    "Invalid credentials in " + file + ": it does not hold a key and two certificates.", fix, e);
        }
    }

    /** Writes a file that only its owner can read, with {@code more} after the certificates. */
    public static void write(Path file, Identity identity, String more) {
        StringWriter text = new StringWriter();
        try (PemWriter writer = new PemWriter(text)) {
            writer.writeObject(new PemObject("PRIVATE KEY", identity.key().getEncoded()));
            writer.writeObject(
                    new PemObject("CERTIFICATE", identity.certificate().getEncoded()));
            writer.writeObject(new PemObject("CERTIFICATE", identity.authority().getEncoded()));
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException("Cannot encode the credentials of " + identity, e);
        }
        PrivateFiles.write(file, text + more);
    }

    private static byte[] next(PemReader reader) throws IOException {
        PemObject block = reader.readPemObject();
        if (block == null) {
            throw new EOFException();
        }
        return block.getContent();
    }

    static X509Certificate certificate(byte[] encoded) throws GeneralSecurityException {
        return (X509Certificate)
                CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(encoded));
    }
}
