package io.millrace.testing;

import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** A server in a container. Its client tools run there too, so give them files on standard input. */
final class ContainerPostgres implements PostgresHost {
    private final PostgreSQLContainer container = new PostgreSQLContainer("postgres:17");

    ContainerPostgres(String password, List<String> settings) {
        List<String> command = new ArrayList<>(List.of("postgres"));
        settings.forEach(setting -> command.addAll(List.of("-c", setting)));
        PortBinding loopback =
                new PortBinding(Ports.Binding.bindIp(ADDRESS), ExposedPort.tcp(PostgreSQLContainer.POSTGRESQL_PORT));
        container
                .withUsername(SUPERUSER)
                .withPassword(password)
                .withEnv("POSTGRES_INITDB_ARGS", "--encoding=UTF8 --locale=C")
                .withCommand(command.toArray(String[]::new))
                .withCreateContainerCmdModifier(create -> create.getHostConfig().withPortBindings(loopback))
                .start();
    }

    /** Looks for a socket first, because Testcontainers is slow and loud in finding that there is no engine. */
    static boolean isAvailable() {
        boolean likely = System.getenv().getOrDefault("DOCKER_HOST", "").startsWith("unix:")
                || Stream.of("/var/run/docker.sock", System.getProperty("user.home") + "/.docker/run/docker.sock")
                        .anyMatch(socket -> Files.exists(Path.of(socket)));
        return likely && DockerClientFactory.instance().isDockerAvailable();
    }

    @Override
    public int port() {
        return container.getMappedPort(PostgreSQLContainer.POSTGRESQL_PORT);
    }

    @Override
    public ProcessBuilder tool(String name, List<String> arguments, Map<String, String> environment) {
        ProcessBuilder tool = new ProcessBuilder("docker", "exec", "--interactive", "--env", "PGHOST=" + ADDRESS);
        environment.keySet().forEach(variable -> tool.command().addAll(List.of("--env", variable)));
        tool.environment().putAll(environment);
        tool.command().addAll(List.of(container.getContainerId(), name));
        tool.command().addAll(arguments);
        return tool;
    }

    @Override
    public void close() {
        container.stop();
    }
}
