package io.github.elic4j.imageio;

import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;

/** Records what a read or write listener hears, and runs an action on each progress past the start. */
final class Events {
    final List<String> names = new ArrayList<>();
    final List<Float> percentages = new ArrayList<>();
    private final Runnable onProgress;

    Events(Runnable onProgress) {
        this.onProgress = onProgress;
    }

    <T> T as(Class<T> listener) {
        return listener.cast(Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {listener}, (self, method, args) -> {
                    if (!method.getName().equals("imageProgress")) {
                        names.add(method.getName());
                    } else if (percentages.add((Float) args[1]) && (Float) args[1] > 0) {
                        onProgress.run();
                    }
                    return null;
                }));
    }
}
