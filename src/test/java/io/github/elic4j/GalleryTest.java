package io.github.elic4j;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.github.elic4j.files.Picture;
import io.github.elic4j.testing.Pictures;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the service of docs/servers.md on loopback. */
class GalleryTest {
    private final HttpClient client =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();

    @TempDir
    Path classes;

    @TempDir
    Path photos;

    private HttpServer server;

    @Test
    void itStoresUploadsAndServesThemSmallAndWithoutTheirLocation() throws Exception {
        String page = Files.readString(Path.of("docs/servers.md"));
        Path source = Files.writeString(
                classes.resolve("Gallery.java"), page.split("```java\n")[1].split("```")[0]);
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()))
                .isZero();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
            server = (HttpServer) loader.loadClass("Gallery")
                    .getMethod("start", InetSocketAddress.class, Path.class)
                    .invoke(null, new InetSocketAddress("127.0.0.1", 0), photos);
            try {
                useTheService();
            } finally {
                server.stop(0);
                ((ExecutorService) server.getExecutor()).shutdown();
            }
        }
    }

    private void useTheService() throws Exception {
        byte[] rocket = Files.readAllBytes(Path.of("testdata/photos/rocket.jpg"));
        String id = stored(rocket);
        assertThat(served("/thumbnail/" + id).samples().getWidth()).isEqualTo(300);
        assertThat(served("/photo/" + id).samples().getWidth()).isEqualTo(640);

        String located = stored(Files.readAllBytes(Pictures.readable("camera.jpg")));
        assertThat(Elic.metadata(photos.resolve(located + ".elic")).exif()).isPresent();
        assertThat(served("/photo/" + located).metadata()).isEqualTo(Metadata.none());

        assertThat(send("/upload", Arrays.copyOf(rocket, 5000)).statusCode()).isEqualTo(400);
        assertThat(send("/upload", "some words".getBytes(UTF_8)).statusCode()).isEqualTo(415);
        assertThat(send("/photo/" + id.replace('-', '0'), null).statusCode()).isEqualTo(404);
        Files.write(photos.resolve(id + ".elic"), new byte[9]);
        assertThat(send("/photo/" + id, null).statusCode()).isEqualTo(500);
    }

    private String stored(byte[] upload) throws Exception {
        HttpResponse<byte[]> answer = send("/upload", upload);
        assertThat(answer.statusCode()).isEqualTo(201);
        return new String(answer.body(), UTF_8);
    }

    private Picture served(String path) throws Exception {
        return Picture.read(send(path, null).body(), Long.MAX_VALUE);
    }

    private HttpResponse<byte[]> send(String path, byte[] body) throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(
                URI.create("http://127.0.0.1:" + server.getAddress().getPort() + path));
        if (body != null) {
            request.POST(HttpRequest.BodyPublishers.ofByteArray(body));
        }
        return client.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    }
}
