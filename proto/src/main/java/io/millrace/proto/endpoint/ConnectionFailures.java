package io.millrace.proto.endpoint;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.ForwardingClientCall.SimpleForwardingClientCall;
import io.grpc.ForwardingClientCallListener.SimpleForwardingClientCallListener;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import javax.net.ssl.SSLException;

/** Rewords the transport's failures, which gRPC describes as "io exception", to name their cause and fix. */
record ConnectionFailures(String server, String distrustFix) implements ClientInterceptor {
    @Override
    public <Q, R> ClientCall<Q, R> interceptCall(MethodDescriptor<Q, R> method, CallOptions options, Channel next) {
        return new SimpleForwardingClientCall<>(next.newCall(method, options)) {
            @Override
            public void start(Listener<R> listener, Metadata headers) {
                super.start(
                        new SimpleForwardingClientCallListener<>(listener) {
                            @Override
                            public void onClose(Status status, Metadata trailers) {
                                super.onClose(
                                        status.getCode() == Status.Code.UNAVAILABLE ? explain(status) : status,
                                        trailers);
                            }
                        },
                        headers);
            }
        };
    }

    private Status explain(Status status) {
        String reason = "the connection was closed";
        for (Throwable cause = status.getCause(); cause != null; cause = cause.getCause()) {
            String message = String.valueOf(cause.getMessage());
            if (cause instanceof CertificateException
                    || message.contains("ALERT_CERTIFICATE")
                    || message.contains("ALERT_UNKNOWN_CA")) {
                return Status.UNAUTHENTICATED.withDescription("Cannot connect to " + server
                        + ": the credentials are from another authority, or have expired.\n" + distrustFix);
            }
            if (cause instanceof UnknownHostException) {
                reason = "unknown host";
            } else if (cause instanceof ConnectException) {
                reason = message.contains("refused") ? "connection refused" : "no answer";
            } else if (cause instanceof SSLException) {
                reason = "the TLS handshake failed";
            }
        }
        return status.withDescription(
                "Cannot reach " + server + ": " + reason + ".\nCheck that it is running, and listens at that address.");
    }
}
