/** Serving and calling gRPC, always under mutual TLS. */
@NullMarked
package io.millrace.proto.endpoint;

import org.jspecify.annotations.NullMarked;
