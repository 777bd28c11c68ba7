package io.github.elic4j.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.elic4j.testing.Fixtures;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.junit.jupiter.api.Test;

class WorkersTest {
    @Test
    void everyTaskRunsOnceWhateverTheExecutorDoes() {
        Executor refusing = task -> {
            throw new RejectedExecutionException();
        };
        Executor exhausted = task -> {
            throw new OutOfMemoryError("unable to create native thread");
        };
        for (Executor executor :
                List.<Executor>of(Workers.daemonExecutor(), Runnable::run, task -> {}, refusing, exhausted)) {
            AtomicIntegerArray runs = new AtomicIntegerArray(50);
            AtomicIntegerArray busy = new AtomicIntegerArray(3);
            try (Workers workers = new Workers(executor, 3)) {
                for (int round = 0; round < 100; round++) {
                    workers.forEach(runs.length(), (index, worker) -> {
                        assertThat(busy.getAndSet(worker, 1)).isZero();
                        runs.incrementAndGet(index);
                        busy.set(worker, 0);
                    });
                }
            }
            for (int i = 0; i < runs.length(); i++) {
                assertThat(runs.get(i)).isEqualTo(100);
            }
        }
    }

    @Test
    void aTasksExceptionReachesTheCaller() {
        RuntimeException failure = new IllegalStateException();
        try (Workers workers = new Workers(Workers.daemonExecutor(), 2)) {
            assertThatThrownBy(() -> workers.forEach(9, (index, worker) -> {
                        if (index == 5) {
                            throw failure;
                        }
                    }))
                    .isSameAs(failure);
        }
    }

    @Test
    void aCheckedExceptionStillWaitsForTheOtherThreads() {
        Exception failure = new TimeoutException();
        Thread caller = Thread.currentThread();
        CompletableFuture<Object> helperBegan = new CompletableFuture<>();
        AtomicBoolean thrown = new AtomicBoolean();
        AtomicBoolean returned = new AtomicBoolean();
        AtomicBoolean helperEnded = new AtomicBoolean();
        try (Workers workers = new Workers(Workers.daemonExecutor(), 2)) {
            assertThatThrownBy(() -> workers.forEach(2, (index, worker) -> {
                        if (Thread.currentThread() == caller) {
                            helperBegan.join();
                            thrown.set(true);
                            Fixtures.throwUndeclared(failure);
                        }
                        helperBegan.complete(true);
                        // It works on until the caller is seen to wait for it, or has wrongly left.
                        while (!returned.get() && !(thrown.get() && caller.getState() == Thread.State.TIMED_WAITING)) {
                            Thread.onSpinWait();
                        }
                        helperEnded.set(!returned.get());
                    }))
                    .isSameAs(failure);
            returned.set(true);
        }
        assertThat(helperEnded).isTrue();
    }

    @Test
    void anInterruptCancels() {
        Thread caller = Thread.currentThread();
        try (Workers workers = new Workers(Workers.daemonExecutor(), 1)) {
            assertThatThrownBy(() -> workers.forEach(2, (index, worker) -> caller.interrupt()))
                    .isInstanceOf(CancellationException.class);
        }
        assertThat(Thread.interrupted()).isTrue();
    }
}
