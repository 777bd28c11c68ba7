package io.github.elic4j.rate.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.params.provider.ArgumentsSource;

/** Runs a parameterised test once for each picture, which it takes as a {@code BufferedImage}. */
@Documented
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@ArgumentsSource(PictureArguments.class)
public @interface PictureSource {
    /** Picture files and folders of them, relative to the working directory. A folder with no picture is an error. */
    String[] value();
}
