package io.millrace.installer.credentials;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.grpc.stub.StreamObserver;
import io.millrace.proto.UserException;
import io.millrace.proto.endpoint.Caller;
import io.millrace.proto.endpoint.Replies;
import io.millrace.v1.RenewReply;
import io.millrace.v1.RenewRequest;
import io.millrace.v1.RenewalGrpc;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.spec.X509EncodedKeySpec;

/** Certifies a new key for an agent, under the name and the enrolment that it already has. */
final class RenewalService extends RenewalGrpc.RenewalImplBase {
    private final Authority authority;

    RenewalService(Authority authority) {
        this.authority = authority;
    }

    @Override
    public void renew(RenewRequest request, StreamObserver<RenewReply> reply) {
        Replies.one(reply, () -> {
            try {
                PublicKey key = KeyFactory.getInstance("EC")
                        .generatePublic(
                                new X509EncodedKeySpec(request.getPublicKey().toByteArray()));
                return RenewReply.newBuilder()
                        .setCertificate(ByteString.copyFrom(authority
                                .renew(requireNonNull(Caller.CERTIFICATE.get()), key)
                                .getEncoded()))
                        .build();
            } catch (GeneralSecurityException e) {
                throw new UserException("Invalid public key.", "Send an elliptic-curve key in X.509 form.", e);
            }
        });
    }
}
