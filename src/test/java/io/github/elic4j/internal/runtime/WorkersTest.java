package io.github.elic4j.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.elic4j.testing.Fixtures;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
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
    void aWorkerWithoutATaskTakesAPieceOfAnothers() {
        // Each piece ends only once the other has begun, so one thread cannot do both.
        CyclicBarrier both = new CyclicBarrier(2);
        Set<Integer> workersOfPieces = ConcurrentHashMap.newKeySet();
        Thread caller = Thread.currentThread();
        CompletableFuture<Object> helperBegan = new CompletableFuture<>();
        try (Workers workers = new Workers(Workers.daemonExecutor(), 2)) {
            workers.forEachInShares(2, (task, worker) -> {
                if (Thread.currentThread() == caller) {
                    helperBegan.join();
                    return;
                }
                helperBegan.complete("");
                workers.forEachPiece(worker, 2, (piece, pieceWorker) -> {
                    workersOfPieces.add(pieceWorker);
                    assertThatCode(() -> both.await(1, TimeUnit.MINUTES)).doesNotThrowAnyException();
                });
            });
        }
        assertThat(workersOfPieces).containsExactlyInAnyOrder(0, 1);
    }

    @Test
    void everyPieceRunsOnceAndBeforeItsTaskGoesOn() {
        AtomicIntegerArray busy = new AtomicIntegerArray(4);
        try (Workers workers = new Workers(Workers.daemonExecutor(), 4)) {
            for (int round = 0; round < 300; round++) {
                workers.forEachInShares(1 + round % 6, (task, worker) -> {
                    AtomicIntegerArray runs = new AtomicIntegerArray(20);
                    workers.forEachPiece(worker, runs.length(), (piece, pieceWorker) -> {
                        assertThat(busy.getAndSet(pieceWorker, 1)).isZero();
                        Thread.yield();
                        runs.incrementAndGet(piece);
                        busy.set(pieceWorker, 0);
                    });
                    assertThat(IntStream.range(0, runs.length()).map(runs::get)).containsOnly(1);
                });
            }
        }
    }

    @Test
    void aPiecesExceptionReachesTheCaller() {
        RuntimeException failure = new IllegalStateException();
        try (Workers workers = new Workers(Workers.daemonExecutor(), 2)) {
            assertThatThrownBy(() -> workers.forEachInShares(
                            2,
                            (task, worker) -> workers.forEachPiece(worker, 9, (piece, pieceWorker) -> {
                                if (piece == 5) {
                                    throw failure;
                                }
                            })))
                    .isSameAs(failure);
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

    @Test
    void errandsRunEachTaskOnceAndNeverShareAWorker() {
        AtomicIntegerArray done = new AtomicIntegerArray(8);
        try (Workers workers = new Workers(Workers.daemonExecutor(), 5);
                Errands errands =
                        Errands.begin(workers, new Spread(3, 2, 0), 7, (index, team) -> steps(team, done, index))) {
            steps(workers, done, 7);
            errands.finish();
        }
        assertThat(done).containsOnly(200 * 9);
    }

    private static void steps(Workers team, AtomicIntegerArray done, int index) {
        AtomicIntegerArray busy = new AtomicIntegerArray(team.threads());
        for (int step = 0; step < 200; step++) {
            team.forEachInShares(9, (task, worker) -> {
                assertThat(busy.incrementAndGet(worker)).isOne();
                Thread.yield();
                done.incrementAndGet(index);
                busy.decrementAndGet(worker);
            });
            assertThat(done.get(index)).isEqualTo(9 * (step + 1));
        }
    }

    @Test
    void errandsNeedNoHelperAndPassOnAFailure() {
        List<Integer> begun = new ArrayList<>();
        try (Workers workers = new Workers(task -> {}, 4)) {
            assertThatThrownBy(() -> Errands.run(workers, new Spread(2, 2, 0), 5, (index, team) -> {
                        begun.add(index);
                        team.forEach(
                                3,
                                (task, worker) ->
                                        assertThat(index).as("the errand").isLessThan(2));
                    }))
                    .hasMessageContaining("the errand");
        }
        assertThat(begun).containsExactly(0, 1, 2);
    }

    @Test
    void closingStopsErrandsAndWaitsForThem() {
        CompletableFuture<Boolean> began = new CompletableFuture<>();
        AtomicBoolean ended = new AtomicBoolean();
        try (Workers workers = new Workers(Workers.daemonExecutor(), 2);
                Errands errands = Errands.begin(workers, new Spread(1, 1, 0), 1, (index, team) -> {
                    try {
                        while (true) {
                            team.forEach(1, (task, worker) -> began.complete(true));
                        }
                    } finally {
                        ended.set(true);
                    }
                })) {
            began.join();
            errands.close();
            assertThat(ended).isTrue();
        }
    }

    @Test
    void aSpreadBorrowsOnlyWhatIsFreeAndGivesItBack() {
        long third = MemoryBudget.bytes() / 3;
        for (int round = 0; round < 2; round++) {
            try (Spread first = Spread.borrow(8, 16, 0, threads -> third);
                    Spread second = Spread.borrow(8, 16, 0, threads -> third)) {
                assertThat(List.of(first.atOnce(), second.atOnce())).containsExactly(2, 0);
            }
        }
    }
}
