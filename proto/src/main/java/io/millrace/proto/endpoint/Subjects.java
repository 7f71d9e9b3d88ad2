package io.millrace.proto.endpoint;

import java.security.cert.X509Certificate;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.security.auth.x500.X500Principal;

/** How a certificate's subject names a caller and its enrolment, which a renewal keeps: {@code CN=shop,OU=AGENT,UID=1f}. */
public final class Subjects {
    private static final Pattern CALLER = Pattern.compile("CN=(\\w+),OU=(AGENT|ADMIN),UID=(\\w+)");

    private Subjects() {}

    public static X500Principal of(Caller caller, String enrolment) {
        return new X500Principal("CN=" + caller.name() + ",OU=" + caller.role() + ",UID=" + enrolment);
    }

    /** Empty for a certificate that is not a client's. */
    public static Optional<Caller> caller(X509Certificate certificate) {
        return parse(certificate).map(subject -> new Caller(Caller.Role.valueOf(subject.group(2)), subject.group(1)));
    }

    public static Optional<String> enrolment(X509Certificate certificate) {
        return parse(certificate).map(subject -> subject.group(3));
    }

    private static Optional<Matcher> parse(X509Certificate certificate) {
        return Optional.of(CALLER.matcher(certificate.getSubjectX500Principal().getName()))
                .filter(Matcher::matches);
    }
}
