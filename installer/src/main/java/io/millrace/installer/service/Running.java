package io.millrace.installer.service;

import io.grpc.Channel;
import io.millrace.proto.UserException;
import io.millrace.proto.endpoint.Address;
import java.util.function.Supplier;

/**
 * A service that others can reach.
 *
 * @param here whether this process hosts it
 * @param admin opens a channel to its admin services
 */
public record Running(String service, Address address, boolean here, Supplier<Channel> admin) {
    /** Refuses to be a second service in the folder. */
    public Running requireHere() {
        if (!here) {
            throw new UserException(
                    "Cannot start the " + service + ": one is already running in this folder, at " + address + ".",
                    "Stop it first. `millrace status` shows what it is doing.");
        }
        return this;
    }
}
