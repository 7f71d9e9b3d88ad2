package io.millrace.proto.endpoint;

import java.net.InetSocketAddress;

/**
 * A host and port.
 *
 * @param port 0 lets a server take any free one
 */
public record Address(String host, int port) {
    public static final Address FREE_LOOPBACK = new Address("localhost", 0);

    /** Where a client on the same machine finds a server that listens here. */
    public Address fromThisMachine() {
        InetSocketAddress socket = new InetSocketAddress(host, port);
        return !socket.isUnresolved() && socket.getAddress().isAnyLocalAddress()
                ? new Address("localhost", port)
                : this;
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
