package io.millrace.installer.credentials;

import io.millrace.proto.endpoint.Caller;
import io.millrace.proto.endpoint.Identity;
import io.millrace.proto.endpoint.Subjects;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.UUID;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/**
 * Issues certificates. Each is good for clients or for servers, never both. One that is written to a file lasts a year;
 * one whose key never leaves its process lasts as long as the authority.
 *
 * @param root the authority's own key and certificate
 */
public record Authority(Identity root) {
    private static final Duration LIFE = Duration.ofDays(20 * 365);
    private static final Duration STORED_LIFE = Duration.ofDays(365);
    private static final Duration RENEWED_BEFORE = Duration.ofDays(335);
    private static final Duration CLOCK_SKEW = Duration.ofDays(2);
    private static final int SERIAL_BITS = 127;
    private static final SecureRandom RANDOM = new SecureRandom();

    public static Authority create() {
        X500Principal name = new X500Principal("CN=Millrace authority " + UUID.randomUUID());
        try {
            KeyPair keys = newKeys();
            X509Certificate certificate = sign(
                    draft(name, name, keys.getPublic(), Instant.now().plus(LIFE))
                            .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
                            .addExtension(
                                    Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign | KeyUsage.cRLSign)),
                    keys.getPrivate());
            return new Authority(new Identity(keys.getPrivate(), certificate, certificate));
        } catch (GeneralSecurityException | IOException | OperatorCreationException e) {
            throw new IllegalStateException("Cannot create a certificate authority", e);
        }
    }

    /** Whether stored credentials should be renewed, as they are every month. */
    static boolean isDue(Identity identity) {
        Instant end = identity.certificate().getNotAfter().toInstant();
        return Instant.now().isAfter(end.minus(RENEWED_BEFORE))
                && end.isBefore(identity.authority().getNotAfter().toInstant());
    }

    /** For use within this process. */
    public Identity local(Caller caller) {
        return issue(Subjects.of(caller, Enrolments.LOCAL), Instant.MAX, KeyPurposeId.id_kp_clientAuth);
    }

    /** For a file, as if it were issued at {@code now}. */
    public Identity stored(Caller caller, String enrolment, Instant now) {
        return issue(Subjects.of(caller, enrolment), now.plus(STORED_LIFE), KeyPurposeId.id_kp_clientAuth);
    }

    X509Certificate renew(X509Certificate old, PublicKey key) {
        return certify(
                old.getSubjectX500Principal(), key, Instant.now().plus(STORED_LIFE), KeyPurposeId.id_kp_clientAuth);
    }

    /** Also good for localhost, so that other gRPC clients need only admin.pem. */
    public Identity server() {
        return issue(
                new X500Principal("CN=" + Identity.SERVER_NAME),
                Instant.MAX,
                KeyPurposeId.id_kp_serverAuth,
                new GeneralName(GeneralName.dNSName, Identity.SERVER_NAME),
                new GeneralName(GeneralName.dNSName, "localhost"),
                new GeneralName(GeneralName.iPAddress, "127.0.0.1"),
                new GeneralName(GeneralName.iPAddress, "::1"));
    }

    boolean issued(Identity identity) {
        return identity.authority().equals(root.certificate());
    }

    private Identity issue(X500Principal subject, Instant end, KeyPurposeId purpose, GeneralName... hosts) {
        try {
            KeyPair keys = newKeys();
            return new Identity(
                    keys.getPrivate(), certify(subject, keys.getPublic(), end, purpose, hosts), root.certificate());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Cannot make a key for " + subject, e);
        }
    }

    private X509Certificate certify(
            X500Principal subject, PublicKey key, Instant end, KeyPurposeId purpose, GeneralName... hosts) {
        X509Certificate issuer = root.certificate();
        try {
            X509v3CertificateBuilder draft = draft(
                            issuer.getSubjectX500Principal(),
                            subject,
                            key,
                            Collections.min(List.of(end, issuer.getNotAfter().toInstant())))
                    .addExtension(
                            Extension.authorityKeyIdentifier,
                            false,
                            new JcaX509ExtensionUtils().createAuthorityKeyIdentifier(issuer.getPublicKey()))
                    .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
                    .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
                    .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purpose));
            if (hosts.length > 0) {
                draft.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(hosts));
            }
            return sign(draft, root.key());
        } catch (GeneralSecurityException | IOException | OperatorCreationException e) {
            throw new IllegalStateException("Cannot issue a certificate to " + subject, e);
        }
    }

    private static X509v3CertificateBuilder draft(
            X500Principal issuer, X500Principal subject, PublicKey key, Instant end)
            throws GeneralSecurityException, IOException {
        return new JcaX509v3CertificateBuilder(
                        issuer,
                        new BigInteger(SERIAL_BITS, RANDOM),
                        Date.from(Instant.now().minus(CLOCK_SKEW)),
                        Date.from(end),
                        subject,
                        key)
                .addExtension(
                        Extension.subjectKeyIdentifier,
                        false,
                        new JcaX509ExtensionUtils().createSubjectKeyIdentifier(key));
    }

    private static X509Certificate sign(X509v3CertificateBuilder draft, PrivateKey key)
            throws GeneralSecurityException, OperatorCreationException {
        return new JcaX509CertificateConverter()
                .getCertificate(draft.build(new JcaContentSignerBuilder("SHA256withECDSA").build(key)));
    }

    static KeyPair newKeys() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(new ECGenParameterSpec("secp256r1"));
        return generator.generateKeyPair();
    }
}
