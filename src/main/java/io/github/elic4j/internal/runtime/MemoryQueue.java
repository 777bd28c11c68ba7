package io.github.elic4j.internal.runtime;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The line in which calls wait for memory, first come first served.
 *
 * <p>A call first reads its input, whose length may be unknown and whose sender may stall, and then waits once for all its working
 * memory. Input has a small part of the budget to itself, so a stalled sender holds only the bytes that it has sent. When that part is
 * full, one reader at a time may overdraw it. Nothing can deadlock, since neither that reader nor a running call ever waits for input.
 */
final class MemoryQueue {
    /** Input's part of the budget is one in this many. */
    private static final int INPUT_PART = 8;

    private final ReentrantLock lock = new ReentrantLock();

    /** Each of these is in the order of arrival. */
    private final Set<Ticket> waitingToRead = new LinkedHashSet<>();

    private final Set<Ticket> waitingToRun = new LinkedHashSet<>();

    private final Map<Object, Integer> sharers = new HashMap<>();

    /** Its input is not in {@link #inputBytes}. */
    private @Nullable Ticket overdrawn;

    private long inputBytes;
    private long workingBytes;
    private volatile long budget;
    private final AtomicInteger running = new AtomicInteger();

    MemoryQueue(long budget) {
        this.budget = budget;
    }

    long budget() {
        return budget;
    }

    void setBudget(long bytes) {
        lock.lock();
        try {
            budget = bytes;
            wakeFirsts();
        } finally {
            lock.unlock();
        }
    }

    /** The calls that have their working memory. */
    int running() {
        return running.get();
    }

    /** Gives a running call more than it asked for, if that is free and no call waits. */
    boolean lend(long bytes) {
        lock.lock();
        try {
            boolean free = waitingToRun.isEmpty() && workingBytes + bytes <= budget - budget / INPUT_PART;
            workingBytes += free ? bytes : 0;
            return free;
        } finally {
            lock.unlock();
        }
    }

    void takeBack(long bytes) {
        lock.lock();
        try {
            workingBytes -= bytes;
            wakeFirsts();
        } finally {
            lock.unlock();
        }
    }

    Ticket newTicket() {
        return new Ticket();
    }

    private void wakeFirsts() {
        for (Set<Ticket> line : List.of(waitingToRead, waitingToRun)) {
            if (!line.isEmpty()) {
                line.iterator().next().turn.signal();
            }
        }
    }

    /** One call's place in the line, and then its memory. */
    final class Ticket implements AutoCloseable {
        private final Condition turn = lock.newCondition();
        private final Map<Object, Long> shared = new HashMap<>();
        private long input;
        private long working;
        private boolean admitted;

        /** Waits until this many more bytes of input may be held. */
        void addInput(long bytes) throws InterruptedException {
            lock.lock();
            try {
                if (admitted) {
                    workingBytes += bytes;
                } else if (overdrawn != this) {
                    if (!hasRoomForInput(bytes)) {
                        await(
                                waitingToRead,
                                () -> hasRoomForInput(bytes) || (overdrawn == null && isFirstIn(waitingToRead)));
                    }
                    if (hasRoomForInput(bytes)) {
                        inputBytes += bytes;
                    } else {
                        overdrawn = this;
                        inputBytes -= input;
                    }
                }
                input += bytes;
            } finally {
                lock.unlock();
            }
        }

        private boolean hasRoomForInput(long bytes) {
            return inputBytes + bytes <= budget / INPUT_PART;
        }

        private void stopReading() {
            if (overdrawn == this) {
                overdrawn = null;
            } else {
                inputBytes -= input;
            }
        }

        /** Waits until the need fits, or until no other call runs. A call that runs already only has its share raised. */
        void admit(Need need) throws InterruptedException {
            lock.lock();
            try {
                if (!admitted) {
                    await(waitingToRun, () -> isFirstIn(waitingToRun) && (running() == 0 || fits(need)));
                    admitted = true;
                    running.incrementAndGet();
                    stopReading();
                    workingBytes += input;
                    wakeFirsts();
                }
                workingBytes += Math.max(0, need.most() - working);
                working = Math.max(working, need.most());
                need.shared().forEach((key, bytes) -> {
                    if (shared.putIfAbsent(key, bytes) == null && sharers.merge(key, 1, Integer::sum) == 1) {
                        workingBytes += bytes;
                    }
                });
            } finally {
                lock.unlock();
            }
        }

        private boolean fits(Need need) {
            long bytes = workingBytes + input + need.most();
            for (Map.Entry<Object, Long> part : need.shared().entrySet()) {
                bytes += sharers.containsKey(part.getKey()) ? 0 : part.getValue();
            }
            return bytes <= budget - budget / INPUT_PART;
        }

        private boolean isFirstIn(Set<Ticket> line) {
            return line.iterator().next() == this;
        }

        private void await(Set<Ticket> line, BooleanSupplier mayGo) throws InterruptedException {
            line.add(this);
            try {
                while (!mayGo.getAsBoolean()) {
                    turn.await();
                }
            } finally {
                line.remove(this);
                wakeFirsts();
            }
        }

        @Override
        public void close() {
            lock.lock();
            try {
                if (admitted) {
                    running.decrementAndGet();
                    workingBytes -= input + working;
                } else {
                    stopReading();
                }
                shared.forEach((key, bytes) -> {
                    sharers.merge(key, -1, Integer::sum);
                    workingBytes -= sharers.remove(key, 0) ? bytes : 0;
                });
                wakeFirsts();
            } finally {
                lock.unlock();
            }
        }
    }
}
