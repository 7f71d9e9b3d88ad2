package io.millrace.installer.credentials;

import com.google.protobuf.ByteString;
import io.grpc.Channel;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import io.millrace.proto.UserException;
import io.millrace.proto.endpoint.ClientKeys;
import io.millrace.proto.endpoint.Identity;
import io.millrace.v1.RenewReply;
import io.millrace.v1.RenewRequest;
import io.millrace.v1.RenewalGrpc;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Keeps an agent's credentials file from expiring. The new key is made here, and only its public half is sent. */
public record Renewer(Path file, ClientKeys keys, List<ManagedChannel> collectors) {
    private static final int PATIENCE_SECONDS = 5;
    private static final Logger LOG = System.getLogger(Renewer.class.getName());

    /** A failure is only logged, since there are months in which to try again. */
    public void renewIfDue() {
        for (ManagedChannel collector : collectors) {
            Identity old = keys.identity();
            if (Authority.isDue(old)) {
                try {
                    renew(old, collector);
                } catch (StatusRuntimeException | UserException | GeneralSecurityException e) {
                    LOG.log(
                            Level.WARNING,
                            "Cannot renew " + file + ", which expires at "
                                    + old.certificate().getNotAfter().toInstant() + ": " + e.getMessage());
                }
            }
        }
    }

    private void renew(Identity old, Channel collector) throws GeneralSecurityException {
        KeyPair pair = Authority.newKeys();
        RenewReply reply = RenewalGrpc.newBlockingStub(collector)
                .withDeadlineAfter(PATIENCE_SECONDS, TimeUnit.SECONDS)
                .renew(RenewRequest.newBuilder()
                        .setPublicKey(ByteString.copyFrom(pair.getPublic().getEncoded()))
                        .build());
        Identity renewed = new Identity(
                pair.getPrivate(), PemFiles.certificate(reply.getCertificate().toByteArray()), old.authority());
        PemFiles.write(file, renewed, "");
        keys.replace(renewed);
        // A stream that is open goes on. The next one gets a new connection, with the new certificate.
        collectors.forEach(ManagedChannel::enterIdle);
        LOG.log(
                Level.INFO,
                "renewed " + file + " until "
                        + renewed.certificate().getNotAfter().toInstant());
    }
}
