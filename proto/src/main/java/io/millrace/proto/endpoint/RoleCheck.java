package io.millrace.proto.endpoint;

import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import java.security.cert.X509Certificate;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;

/** Lets a call through only if its certificate has one of these roles, and tells the service who is calling. */
record RoleCheck(Set<Caller.Role> allowed) implements ServerInterceptor {
    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
        Optional<Caller> caller = Optional.ofNullable(call.getAttributes().get(Grpc.TRANSPORT_ATTR_SSL_SESSION))
                .flatMap(RoleCheck::caller)
                .filter(known -> allowed.contains(known.role()));
        if (caller.isPresent()) {
            return Contexts.interceptCall(
                    Context.current().withValue(Caller.CURRENT, caller.get()), call, headers, next);
        }
        String fix = allowed.contains(Caller.Role.ADMIN)
                ? "Use admin.pem from the service's folder."
                : "Use the file that `millrace enroll NAME` writes on the collector.";
        String problem = "Cannot call " + call.getMethodDescriptor().getServiceName() + " with these credentials.";
        call.close(Status.PERMISSION_DENIED.withDescription(problem + "\n" + fix), new Metadata());
        return new ServerCall.Listener<>() {};
    }

    private static Optional<Caller> caller(SSLSession session) {
        try {
            return Subjects.caller((X509Certificate) session.getPeerCertificates()[0]);
        } catch (SSLPeerUnverifiedException e) {
            return Optional.empty();
        }
    }
}
