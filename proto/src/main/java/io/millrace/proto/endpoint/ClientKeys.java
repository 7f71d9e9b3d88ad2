package io.millrace.proto.endpoint;

import io.grpc.util.AdvancedTlsX509KeyManager;
import java.security.cert.X509Certificate;
import javax.net.ssl.KeyManager;

/** The identity that channels present whenever they connect. It can be replaced by another of the same authority. */
public final class ClientKeys {
    private final AdvancedTlsX509KeyManager manager = new AdvancedTlsX509KeyManager();
    private volatile Identity identity;

    public ClientKeys(Identity identity) {
        this.identity = identity;
        replace(identity);
    }

    public Identity identity() {
        return identity;
    }

    public void replace(Identity next) {
        manager.updateIdentityCredentials(new X509Certificate[] {next.certificate()}, next.key());
        identity = next;
    }

    KeyManager manager() {
        return manager;
    }
}
