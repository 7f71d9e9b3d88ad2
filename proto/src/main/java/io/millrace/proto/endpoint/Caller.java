package io.millrace.proto.endpoint;

import io.grpc.Context;
import java.security.cert.X509Certificate;

/** Who is calling, as the client's certificate says. */
public record Caller(Role role, String name) {
    /** Set for every call before a service sees it. */
    public static final Context.Key<Caller> CURRENT = Context.key("millrace.caller");

    public static final Context.Key<X509Certificate> CERTIFICATE = Context.key("millrace.certificate");

    /** What a certificate lets its holder do. */
    public enum Role {
        /** Writes the one source that it is named after. */
        AGENT,
        ADMIN
    }
}
