package io.millrace.proto.endpoint;

import java.security.cert.X509Certificate;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.security.auth.x500.X500Principal;

/** How a certificate's subject names a caller: {@code CN=shop,OU=AGENT}. */
public final class Subjects {
    private static final Pattern CALLER = Pattern.compile("CN=(\\w+),OU=(AGENT|ADMIN)");

    private Subjects() {}

    public static X500Principal of(Caller caller) {
        return new X500Principal("CN=" + caller.name() + ",OU=" + caller.role());
    }

    /** Empty for a certificate that is not a client's. */
    public static Optional<Caller> caller(X509Certificate certificate) {
        Matcher subject = CALLER.matcher(certificate.getSubjectX500Principal().getName());
        return subject.matches()
                ? Optional.of(new Caller(Caller.Role.valueOf(subject.group(2)), subject.group(1)))
                : Optional.empty();
    }
}
