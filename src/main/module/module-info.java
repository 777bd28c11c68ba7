/**
 * A learned image codec. Training, the Spark job and the command line run from the class path, since ND4J and Spark
 * cannot be modules.
 */
module io.github.elic4j {
    requires transitive java.desktop;
    requires java.management;
    requires jdk.management;
    requires com.google.gson;
    requires org.slf4j;
    requires static org.junit.jupiter.api;
    requires static org.junit.jupiter.params;

    exports io.github.elic4j;
    exports io.github.elic4j.files;
    exports io.github.elic4j.imageio;
    exports io.github.elic4j.rate;
    exports io.github.elic4j.rate.junit;

    opens io.github.elic4j.rate.junit to org.junit.platform.commons;

    provides javax.imageio.spi.ImageReaderSpi with io.github.elic4j.imageio.ElicImageReaderSpi;
    provides javax.imageio.spi.ImageWriterSpi with io.github.elic4j.imageio.ElicImageWriterSpi;
}
