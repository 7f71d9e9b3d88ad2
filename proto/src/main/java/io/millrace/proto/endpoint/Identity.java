package io.millrace.proto.endpoint;

import java.security.PrivateKey;
import java.security.cert.X509Certificate;

/** A private key, its certificate, and the one authority that its holder trusts. */
public record Identity(PrivateKey key, X509Certificate certificate, X509Certificate authority) {
    /** Clients check this name and not the host's, so a server may be reached by any address. No source can bear it. */
    public static final String SERVER_NAME = "server.millrace.internal";

    @Override
    public String toString() {
        return certificate.getSubjectX500Principal().getName();
    }
}
