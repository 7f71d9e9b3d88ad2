package io.millrace.proto.endpoint;

import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import java.security.cert.X509Certificate;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;

/**
 * Lets a call through only if its certificate has one of these roles, and tells the service who is calling. A stream may
 * outlast its certificate, so each message asks again whether that is {@code admitted}.
 */
record RoleCheck(Set<Caller.Role> allowed, Predicate<X509Certificate> admitted) implements ServerInterceptor {
    private static final Status WITHDRAWN = Status.UNAUTHENTICATED.withDescription(
            "Cannot use these credentials: they have been revoked, or have expired.\n"
                    + "For an agent, run `millrace enroll NAME` on the collector, copy the file that it writes, and restart the agent.");

    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
        Optional<X509Certificate> certificate = Optional.ofNullable(
                        call.getAttributes().get(Grpc.TRANSPORT_ATTR_SSL_SESSION))
                .flatMap(RoleCheck::certificate);
        Optional<Caller> caller = certificate.flatMap(Subjects::caller).filter(known -> allowed.contains(known.role()));
        if (caller.isEmpty() || !admitted.test(certificate.orElseThrow())) {
            call.close(caller.isEmpty() ? denied(call) : WITHDRAWN, new Metadata());
            return new ServerCall.Listener<>() {};
        }
        Closable<Q, R> closable = new Closable<>(call);
        Context context =
                Context.current().withValues(Caller.CURRENT, caller.get(), Caller.CERTIFICATE, certificate.get());
        return new SimpleForwardingServerCallListener<>(Contexts.interceptCall(context, closable, headers, next)) {
            private boolean withdrawn;

            @Override
            public void onMessage(Q message) {
                if (!withdrawn && !admitted.test(certificate.orElseThrow())) {
                    withdrawn = true;
                    closable.close(WITHDRAWN, new Metadata());
                    super.onCancel();
                }
                if (!withdrawn) {
                    super.onMessage(message);
                }
            }
        };
    }

    private Status denied(ServerCall<?, ?> call) {
        String fix = allowed.contains(Caller.Role.ADMIN)
                ? "Use admin.pem from the service's folder."
                : "Use the file that `millrace enroll NAME` writes on the collector.";
        String problem = "Cannot call " + call.getMethodDescriptor().getServiceName() + " with these credentials.";
        return Status.PERMISSION_DENIED.withDescription(problem + "\n" + fix);
    }

    private static Optional<X509Certificate> certificate(SSLSession session) {
        try {
            return Optional.of((X509Certificate) session.getPeerCertificates()[0]);
        } catch (SSLPeerUnverifiedException e) {
            return Optional.empty();
        }
    }

    /** A call that can be closed while its service is still writing to it. */
    private static final class Closable<Q, R> extends SimpleForwardingServerCall<Q, R> {
        private boolean closed;

        Closable(ServerCall<Q, R> call) {
            super(call);
        }

        @Override
        public synchronized void sendHeaders(Metadata headers) {
            if (!closed) {
                super.sendHeaders(headers);
            }
        }

        @Override
        public synchronized void sendMessage(R message) {
            if (!closed) {
                super.sendMessage(message);
            }
        }

        @Override
        public synchronized void close(Status status, Metadata trailers) {
            if (!closed) {
                closed = true;
                super.close(status, trailers);
            }
        }
    }
}
